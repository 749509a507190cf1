//! Values of every type. A type is given by its zero value.

use std::rc::Rc;

use naga::{Literal, Scalar};

use super::number::{self, converts};

/// Constants share their parts, so a few lines could stand for any number of numbers.
const MAX_NUMBERS: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Vector,
    /// Of columns.
    Matrix,
    Array,
    /// With the names of its members.
    Struct(Rc<[String]>),
    /// What `modf` or `frexp` returns, which has no type name; the third item is the argument.
    ResultOf(&'static str),
}

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Literal),
    Composite { shape: Shape, items: Rc<[Value]>, numbers: usize },
}

impl Value {
    pub fn composite(shape: Shape, items: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let items: Rc<[Self]> = items.into_iter().take(MAX_NUMBERS + 1).collect::<Option<_>>()?;
        let count = |item: &Self| if let Self::Composite { numbers, .. } = item { *numbers } else { 1 };
        let numbers = items.iter().map(count).sum();
        (1..=MAX_NUMBERS).contains(&numbers).then_some(Self::Composite { shape, items, numbers })
    }

    /// A scalar, if there is only one.
    pub fn vector(components: impl IntoIterator<Item = Option<Literal>>) -> Option<Self> {
        match components.into_iter().collect::<Option<Vec<_>>>()?[..] {
            [only] => Some(Self::Scalar(only)),
            ref all => Self::composite(Shape::Vector, all.iter().map(|&literal| Some(Self::Scalar(literal)))),
        }
    }

    pub fn repeated(&self, shape: Shape, count: usize) -> Option<Self> {
        Self::composite(shape, std::iter::repeat_n(Some(self.clone()), count))
    }

    pub fn shape(&self) -> Option<&Shape> {
        if let Self::Composite { shape, .. } = self { Some(shape) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::Composite { items, .. } = self { items } else { &[] }
    }

    pub fn literal(&self) -> Option<Literal> {
        if let Self::Scalar(literal) = self { Some(*literal) } else { None }
    }

    /// Of a scalar or a vector.
    pub fn components(&self) -> Option<Vec<Literal>> {
        match self.shape() {
            Some(Shape::Vector) => self.items().iter().map(Self::literal).collect(),
            _ => Some(vec![self.literal()?]),
        }
    }

    /// The type of its numbers, if they all have one.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.shape() {
            Some(Shape::Vector | Shape::Matrix | Shape::Array) => self.items()[0].scalar(),
            _ => Some(self.literal()?.scalar()),
        }
    }

    pub fn has_shape_of(&self, other: &Self) -> bool {
        let mut pairs = self.items().iter().zip(other.items());
        (self.shape(), self.items().len()) == (other.shape(), other.items().len())
            && pairs.next().is_none_or(|(a, b)| a.has_shape_of(b))
    }

    pub fn map(&self, change: &impl Fn(Literal) -> Option<Literal>) -> Option<Self> {
        self.zip(self, &|literal, _| change(literal))
    }

    pub fn zip(&self, other: &Self, combine: &impl Fn(Literal, Literal) -> Option<Literal>) -> Option<Self> {
        match self.shape() {
            None => combine(self.literal()?, other.literal()?).map(Self::Scalar),
            Some(shape) if self.has_shape_of(other) => {
                Self::composite(shape.clone(), self.items().iter().zip(other.items()).map(|(a, b)| a.zip(b, combine)))
            }
            Some(_) => None,
        }
    }

    /// A scalar in every place of `other`; anything else as it is.
    pub fn spread_over(&self, other: &Self) -> Option<Self> {
        self.literal().map_or_else(|| Some(self.clone()), |literal| other.map(&|_| Some(literal)))
    }

    pub fn cast(&self, to: Scalar) -> Option<Self> {
        if self.scalar()? == to { Some(self.clone()) } else { self.map(&|literal| number::cast(literal, to)) }
    }

    /// As WGSL does by itself.
    pub fn convert(&self, to: Scalar) -> Option<Self> {
        converts(self.scalar()?, to).then(|| self.cast(to))?
    }

    pub fn convert_to_type(&self, ty: &Self) -> Option<Self> {
        self.has_shape_of(ty).then(|| ty.scalar().map_or(Some(self.clone()), |scalar| self.convert(scalar)))?
    }

    pub fn concrete(&self) -> Option<Self> {
        match self.scalar() {
            Some(Scalar::ABSTRACT_INT) => self.cast(Scalar::I32),
            Some(Scalar::ABSTRACT_FLOAT) => self.cast(Scalar::F32),
            _ => Some(self.clone()),
        }
    }

    /// All in the one type that they convert to, and that `least` converts to as well if it is given.
    pub fn unify(values: &[Self], least: Option<Scalar>) -> Option<Vec<Self>> {
        let scalars = least.into_iter().chain(values.iter().filter_map(Self::scalar));
        let Some(to) = scalars.reduce(|a, b| if converts(a, b) { b } else { a }) else { return Some(values.into()) };
        values.iter().map(|value| value.convert(to)).collect()
    }

    pub fn element(&self, index: &Self) -> Option<Self> {
        let element = self.items().get(usize::try_from(number::integer(index.literal()?)?).ok()?)?;
        matches!(self.shape()?, Shape::Vector | Shape::Matrix | Shape::Array).then(|| element.clone())
    }

    pub fn member(&self, name: &str) -> Option<Self> {
        let index = match (self.shape()?, name) {
            (Shape::Struct(names), _) => names.iter().position(|member| member == name)?,
            (Shape::ResultOf(_), "fract") => 0,
            (Shape::ResultOf("modf"), "whole") | (Shape::ResultOf("frexp"), "exp") => 1,
            _ => return None,
        };
        self.items().get(index).cloned()
    }

    pub fn swizzle(&self, pattern: &[usize]) -> Option<Self> {
        (*self.shape()? == Shape::Vector)
            .then(|| Self::vector(pattern.iter().map(|&index| self.items().get(index)?.literal())))?
    }

    /// Calls this type's constructor. One that `infers`, such as `vec3`, takes its numbers' type from the arguments.
    pub fn construct(&self, infers: bool, arguments: &[Self]) -> Option<Self> {
        let members = self.items();
        match (self.shape(), arguments) {
            (_, []) => return Some(self.clone()),
            (Some(shape @ (Shape::Array | Shape::Struct(_))), _) => {
                let items = arguments.iter().zip(members).map(|(item, ty)| item.convert_to_type(ty));
                return Self::composite(shape.clone(), items).filter(|_| arguments.len() == members.len());
            }
            (_, [only]) if only.has_shape_of(self) => {
                return if infers { Some(only.clone()) } else { only.cast(self.scalar()?) };
            }
            _ => {}
        }
        let arguments = match self.scalar()? {
            least if infers => Self::unify(arguments, (*self.shape()? == Shape::Matrix).then_some(least))?,
            scalar => arguments.iter().map(|argument| argument.convert(scalar)).collect::<Option<_>>()?,
        };
        let numbers = arguments.iter().map(Self::components).collect::<Option<Vec<_>>>()?.concat();
        let vector = |numbers: &[Literal]| Self::vector(numbers.iter().copied().map(Some));
        let built = match (self.shape()?, &numbers[..]) {
            (Shape::Vector, &[only]) => Self::Scalar(only).spread_over(self),
            (Shape::Vector, all) => vector(all),
            (_, all) if all.len() == arguments.len() => {
                Self::composite(Shape::Matrix, all.chunks(members[0].items().len()).map(vector))
            }
            _ => Self::composite(Shape::Matrix, arguments.into_iter().map(Some)),
        };
        built
            .filter(|built| built.has_shape_of(self) && built.items().iter().all(|item| item.has_shape_of(&members[0])))
    }

    /// What to call with its [`Self::written_arguments`] to make it; nothing for a scalar.
    pub fn constructor(&self) -> Option<String> {
        Some(match (self.shape(), self.items()) {
            (None, _) => String::new(),
            (Some(Shape::Vector), items) => format!("vec{}", items.len()),
            (Some(Shape::Matrix), items) => format!("mat{}x{}", items.len(), items[0].items().len()),
            (Some(Shape::ResultOf(function)), _) => (*function).into(),
            (Some(Shape::Array | Shape::Struct(_)), _) => return None,
        })
    }

    pub fn written_arguments(&self) -> Option<String> {
        match (self.shape(), self.items()) {
            (None, _) => number::write_literal(self.literal()?),
            (Some(Shape::ResultOf(_)), [.., argument]) => {
                Some(format!("{}({})", argument.constructor()?, argument.concrete()?.written_arguments()?))
            }
            (_, items) => Some(items.iter().map(Self::written_arguments).collect::<Option<Vec<_>>>()?.join(", ")),
        }
    }
}
