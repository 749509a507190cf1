//! Typed values, and taking them apart and putting them together. What is made of constants is a constant.

use std::collections::HashMap;
use std::rc::Rc;

use naga::{AddressSpace, Expression, GlobalVariable, Handle, Literal, Statement, SwizzleComponent};

use super::Lowerer;
use super::code::Id;
use super::layout::{ir_scalar, vector_size};
use crate::shader::glsl::fold;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::types::{Scalar, Shape, Type};

#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    data: Data,
}

#[derive(Clone)]
enum Data {
    /// Every scalar in it, in order.
    Constant(Rc<[Literal]>),
    Computed(Id),
    /// Of a sampler with its companions, or an array or struct with samplers in it, which the IR has no type for.
    Apart(Rc<[Value]>),
}

/// The variables that hold constant arrays and structs, by their type and the address of their scalars. Each constant
/// is kept, so that no other gets its address.
pub type Tables = HashMap<(Type, usize), (Value, Handle<GlobalVariable>)>;

impl Value {
    pub fn new(ty: Type, handle: Id) -> Self {
        Self { ty, data: Data::Computed(handle) }
    }

    pub fn constant(ty: Type, scalars: impl IntoIterator<Item = Literal>) -> Self {
        Self { ty, data: Data::Constant(scalars.into_iter().collect()) }
    }

    pub fn literal(literal: Literal) -> Self {
        Self::constant(fold::scalar_of(literal).times(1), [literal])
    }

    pub fn int(number: usize) -> Self {
        Self::literal(Literal::I32(number as i32))
    }

    pub fn void() -> Self {
        Self::constant(Type::Void, [])
    }

    pub fn scalars(&self) -> Option<&[Literal]> {
        if let Data::Constant(scalars) = &self.data { Some(scalars) } else { None }
    }

    /// Empty for a value that the IR holds in one piece.
    pub fn apart(&self) -> &[Value] {
        if let Data::Apart(parts) = &self.data { parts } else { &[] }
    }

    /// Of a constant `int` or `uint`.
    pub fn whole_number(&self) -> Option<i64> {
        let is_integer = self.ty.shape().is_some_and(|shape| shape.is_scalar() && shape.scalar.is_integer());
        self.scalars().filter(|_| is_integer).map(|scalars| fold::number(scalars[0]) as i64)
    }

    /// Of a constant `bool`.
    pub fn truth(&self) -> Option<bool> {
        self.scalars().map(|scalars| scalars == [Literal::Bool(true)])
    }

    /// Of a scalar, a vector or a matrix.
    pub fn shape(&self) -> Shape {
        self.ty.shape().unwrap_or(Shape { scalar: Scalar::Bool, columns: 1, rows: 1 })
    }

    /// A constant with each scalar changed.
    pub fn map(&self, ty: &Type, change: impl Fn(Literal) -> Literal) -> Option<Self> {
        Some(Self::constant(ty.clone(), self.scalars()?.iter().copied().map(change)))
    }

    fn constant_part(&self, index: usize) -> Option<Self> {
        let (scalars, ty) = (self.scalars()?, self.ty.part(index));
        let own = &scalars[self.ty.count_before(index)..][..ty.count()];
        Some(Self::constant(ty, own.iter().copied()))
    }

    fn is_finite_constant(&self) -> bool {
        self.scalars().is_some_and(|scalars| scalars.iter().all(|&scalar| fold::number(scalar).is_finite()))
    }
}

impl Lowerer {
    pub(super) fn computed(&mut self, ty: Type, expression: Expression) -> Value {
        Value::new(ty, self.add(expression))
    }

    pub(super) fn zero(&mut self, ty: &Type) -> Value {
        match ty.shape() {
            Some(shape) => Value::constant(ty.clone(), vec![fold::convert(Literal::I32(0), shape.scalar); ty.count()]),
            None => {
                let zero = Expression::ZeroValue(self.ir_type(ty));
                self.computed(ty.clone(), zero)
            }
        }
    }

    /// The value in the IR.
    pub(super) fn handle(&mut self, value: &Value) -> Id {
        let scalars = match &value.data {
            Data::Computed(handle) => return *handle,
            Data::Constant(scalars) => scalars,
            Data::Apart(_) => unreachable!("nothing holds such a value, and a call passes it in parts"),
        };
        if let Some(pointer) = self.table(value) {
            return self.add(Expression::Load { pointer });
        }
        match (value.ty.parts(), scalars.first()) {
            // naga has no literal for an infinity or a NaN, and WGSL refuses any constant expression that gives one.
            (0, Some(&Literal::F32(number))) if !number.is_finite() => {
                let pointer = self.local(None, &Scalar::Uint.times(1));
                let value = self.add(Expression::Literal(Literal::U32(number.to_bits())));
                self.push(Statement::Store { pointer, value });
                let expr = self.add(Expression::Load { pointer });
                self.add(Expression::As { expr, kind: naga::ScalarKind::Float, convert: None })
            }
            (0, scalar) => self.add(Expression::Literal(scalar.copied().unwrap_or(Literal::Bool(false)))),
            _ => {
                let parts = self.parts(value);
                self.compose_now(&value.ty, &parts)
            }
        }
    }

    /// A pointer to a constant array or struct, which then stands in the module once however often it is used.
    pub(super) fn table(&mut self, value: &Value) -> Option<Id> {
        let scalars = value.scalars().filter(|_| value.ty.depth() > 0)?;
        let key = (value.ty.clone(), scalars.as_ptr().addr());
        let variable = match self.tables.get(&key) {
            Some(&(_, known)) => known,
            None => {
                let init = self.global_expression(value)?;
                self.private(None, &value.ty, Some(init))
            }
        };
        self.tables.insert(key, (value.clone(), variable));
        Some(self.add(Expression::GlobalVariable(variable)))
    }

    pub(super) fn private(&mut self, name: Option<&str>, ty: &Type, init: Option<Id>) -> Handle<GlobalVariable> {
        let variable = GlobalVariable {
            name: name.map(str::to_owned),
            space: AddressSpace::Private,
            binding: None,
            ty: self.ir_type(ty),
            init,
            memory_decorations: naga::MemoryDecorations::empty(),
        };
        self.module.global_variables.append(variable, self.span)
    }

    /// None unless it is a finite constant.
    pub(super) fn global_expression(&mut self, value: &Value) -> Option<Id> {
        let expression = match value.ty.parts() {
            _ if !value.is_finite_constant() => return None,
            0 => Expression::Literal(*value.scalars()?.first()?),
            _ => {
                let components: Option<_> = self.parts(value).iter().map(|part| self.global_expression(part)).collect();
                Expression::Compose { ty: self.ir_type(&value.ty), components: components? }
            }
        };
        Some(self.module.global_expressions.append(expression, self.span))
    }

    pub(super) fn part(&mut self, whole: &Value, index: usize) -> Value {
        if let Data::Apart(parts) = &whole.data {
            return parts[index].clone();
        }
        if let Some(part) = whole.constant_part(index) {
            self.work += 1 + (part.ty.count() + index) / 64;
            return part;
        }
        let base = self.handle(whole);
        self.computed(whole.ty.part(index), Expression::AccessIndex { base, index: index as u32 })
    }

    /// A scalar is its own only part.
    pub(super) fn parts(&mut self, whole: &Value) -> Vec<Value> {
        let Some(mut rest) = whole.scalars() else {
            return match whole.ty.parts() {
                0 => vec![whole.clone()],
                count => (0..count).map(|index| self.part(whole, index)).collect(),
            };
        };
        self.work += whole.ty.parts() + rest.len() / 64;
        let next = |ty: Type| {
            let own = rest.split_off(..ty.count()).unwrap_or_default();
            Value::constant(ty, own.iter().copied())
        };
        (0..whole.ty.parts().max(1)).map(|index| whole.ty.part(index)).map(next).collect()
    }

    /// From its parts; a vector also from shorter vectors.
    pub(super) fn compose(&mut self, ty: Type, parts: &[Value]) -> Value {
        match parts.iter().map(Value::scalars).collect::<Option<Vec<_>>>() {
            Some(scalars) => {
                self.work += ty.count() / 8;
                Value::constant(ty, scalars.concat())
            }
            None if ty.has_sampler() => Value { ty, data: Data::Apart(parts.into()) },
            None if matches!(parts, [only] if only.ty == ty) => parts[0].clone(),
            None => {
                let handle = self.compose_now(&ty, parts);
                Value::new(ty, handle)
            }
        }
    }

    fn compose_now(&mut self, ty: &Type, parts: &[Value]) -> Id {
        let components = parts.iter().map(|part| self.handle(part)).collect();
        let ty = self.ir_type(ty);
        self.add(Expression::Compose { ty, components })
    }

    /// A scalar in each of so many rows. A vector stays as it is.
    pub(super) fn splat(&mut self, value: Value, rows: usize) -> Value {
        let ty = value.shape().scalar.times(rows);
        match value.scalars() {
            _ if rows == 1 || !value.shape().is_scalar() => value,
            Some(scalars) => Value::constant(ty, scalars.repeat(rows)),
            None => {
                let value = self.handle(&value);
                self.computed(ty, Expression::Splat { size: vector_size(rows), value })
            }
        }
    }

    pub(super) fn swizzle(&mut self, vector: &Value, picks: &[usize]) -> Value {
        let ty = vector.shape().scalar.times(picks.len());
        match (vector.scalars(), picks) {
            _ if vector.shape().is_scalar() => self.splat(vector.clone(), picks.len()),
            (Some(scalars), _) => Value::constant(ty, picks.iter().map(|&pick| scalars[pick])),
            (_, &[only]) => self.part(vector, only),
            _ => {
                let vector = self.handle(vector);
                let pattern = std::array::from_fn(|at| SwizzleComponent::XYZW[*picks.get(at).unwrap_or(&0)]);
                self.computed(ty, Expression::Swizzle { size: vector_size(picks.len()), vector, pattern })
            }
        }
    }

    /// The same numbers as another kind of scalar.
    pub(super) fn cast(&mut self, value: Value, scalar: Scalar) -> Value {
        let ty = Type::Basic(Shape { scalar, ..value.shape() });
        if value.ty == ty {
            return value;
        }
        value.map(&ty, |literal| fold::convert(literal, scalar)).unwrap_or_else(|| {
            let (expr, naga::Scalar { kind, width }) = (self.handle(&value), ir_scalar(scalar));
            self.computed(ty, Expression::As { expr, kind, convert: Some(width) })
        })
    }

    /// As an assignment or a call converts it.
    pub(super) fn convert(&mut self, value: Value, ty: &Type) -> Outcome<Value> {
        let dimension =
            |ty: &Type| if let Type::Sampler(kind) = ty { Some(self.samplers.dimension(*kind)) } else { None };
        match (value.ty.distance_to(ty).filter(|_| dimension(&value.ty) == dimension(ty)), ty.shape()) {
            (None, _) => Err(self.problem(format!("this is {}, and cannot be assigned to {ty}", value.ty))),
            (_, Some(shape)) => Ok(self.cast(value, shape.scalar)),
            _ => Ok(Value { ty: ty.clone(), ..value }),
        }
    }
}
