//! GLSL's types, their names, and which convert to which.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use indexmap::IndexMap;

pub const NO_DOUBLES: &str = "WebGPU has no 64-bit numbers; use `float`";
const IMAGE: &str = "uimage2D";

/// In the order in which one converts to the next, but for `Bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub scalar: Scalar,
    pub columns: usize,
    pub rows: usize,
}

/// How a sampler's coordinates are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sampler {
    Line,
    Flat,
    /// In texels.
    Rectangle,
    Layers,
    Volume,
    Cube,
    /// Vulkan's `sampler`, which has no texture.
    Filter,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Basic(Shape),
    /// A length of 0 is yet to be taken from an initializer.
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
    Sampler(Sampler),
    /// A `uimage2D`.
    Image,
}

/// Each declaration is a type of its own, whatever it holds.
#[derive(Debug)]
pub struct Struct {
    pub name: Rc<str>,
    pub members: IndexMap<Rc<str>, Type>,
    count: usize,
    depth: usize,
    has_sampler: bool,
}

const SCALARS: [(Scalar, &str, &str); 4] = [
    (Scalar::Float, "float", "vec"),
    (Scalar::Int, "int", "ivec"),
    (Scalar::Uint, "uint", "uvec"),
    (Scalar::Bool, "bool", "bvec"),
];

const SAMPLERS: [(Sampler, &str); 11] = [
    (Sampler::Flat, "sampler2D"),
    (Sampler::Line, "sampler1D"),
    (Sampler::Rectangle, "sampler2DRect"),
    (Sampler::Layers, "sampler2DArray"),
    (Sampler::Volume, "sampler3D"),
    (Sampler::Cube, "samplerCube"),
    (Sampler::Filter, "sampler"),
    (Sampler::Flat, "samplerExternalOES"),
    (Sampler::Flat, "texture2D"),
    (Sampler::Volume, "texture3D"),
    (Sampler::Cube, "textureCube"),
];

impl Scalar {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }

    /// What both become when they meet in an operator.
    pub fn common(self, other: Self) -> Option<Self> {
        (self == other || self.min(other) != Self::Bool).then_some(self.max(other))
    }

    /// A vector, or with one row a scalar.
    pub fn times(self, rows: usize) -> Type {
        Type::Basic(Shape { scalar: self, columns: 1, rows })
    }
}

impl Shape {
    pub fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }
}

impl Struct {
    pub fn new(name: Rc<str>, members: IndexMap<Rc<str>, Type>) -> Self {
        Self {
            count: members.values().map(Type::count).fold(0, usize::saturating_add),
            depth: 1 + members.values().map(Type::depth).max().unwrap_or(0),
            has_sampler: members.values().any(Type::has_sampler),
            name,
            members,
        }
    }
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Struct {}

impl Hash for Struct {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl Type {
    pub const BOOL: Self = Self::Basic(Shape { scalar: Scalar::Bool, columns: 1, rows: 1 });
    pub const USUAL_NAMES: [&str; 14] = [
        "void",
        "float",
        "int",
        "uint",
        "bool",
        "vec2",
        "vec3",
        "vec4",
        "ivec2",
        "uvec2",
        "mat2",
        "mat3",
        "mat4",
        "sampler2D",
    ];

    pub fn matrix(columns: usize, rows: usize) -> Self {
        Self::Basic(Shape { scalar: Scalar::Float, columns, rows })
    }

    /// One of the language's own.
    pub fn named(name: &str) -> Option<Self> {
        let size = |digit: u8| usize::from(digit - b'0');
        match *name.as_bytes() {
            [b'm', b'a', b't', both @ b'2'..=b'4'] => Some(Self::matrix(size(both), size(both))),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
                Some(Self::matrix(size(columns), size(rows)))
            }
            [.., rows @ b'2'..=b'4'] => {
                let found = SCALARS.iter().find(|(.., vector)| *vector == &name[..name.len() - 1]);
                found.map(|(scalar, ..)| scalar.times(size(rows)))
            }
            _ if name == IMAGE => Some(Self::Image),
            [b's' | b't', ..] => SAMPLERS.iter().find(|(_, own)| *own == name).map(|&(kind, _)| Self::Sampler(kind)),
            _ if name == "void" => Some(Self::Void),
            _ => SCALARS.iter().find(|(_, own, _)| *own == name).map(|(scalar, ..)| scalar.times(1)),
        }
    }

    /// For a type that GLSL has and Sward lacks.
    pub fn why_missing(name: &str) -> Option<String> {
        let is_double = name == "double" || name.starts_with("dvec") || name.starts_with("dmat");
        let stem = name.strip_prefix(['i', 'u']).filter(|_| !name.starts_with("image")).unwrap_or(name);
        let shape = stem.strip_prefix("sampler").or(stem.strip_prefix("image")).unwrap_or_default();
        match () {
            _ if is_double => Some(NO_DOUBLES.into()),
            _ if shape.starts_with(['1', '2', '3', 'C', 'B']) => Some(format!(
                "Sward has no `{name}`: it gives GLSL only `uimage2D` and samplers of colours, such as `sampler2D`"
            )),
            _ => None,
        }
    }

    pub fn shape(&self) -> Option<Shape> {
        if let Self::Basic(shape) = *self { Some(shape) } else { None }
    }

    /// The scalars and samplers in it.
    pub fn count(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Sampler(_) | Self::Image => 1,
            Self::Basic(shape) => shape.columns * shape.rows,
            Self::Array(element, length) => element.count().saturating_mul(*length),
            Self::Struct(own) => own.count,
        }
    }

    pub fn depth(&self) -> usize {
        match self {
            Self::Array(element, _) => 1 + element.depth(),
            Self::Struct(own) => own.depth,
            _ => 0,
        }
    }

    pub fn has_sampler(&self) -> bool {
        match self {
            Self::Array(element, _) => element.has_sampler(),
            Self::Struct(own) => own.has_sampler,
            other => matches!(other, Self::Sampler(_)),
        }
    }

    /// Whether it is or holds a sampler or an image, which only a uniform or a parameter can.
    pub fn is_opaque(&self) -> bool {
        self.has_sampler() || *self.innermost() == Self::Image
    }

    pub fn has_samplers_inside(&self) -> bool {
        self.has_sampler() && self.depth() > 0
    }

    /// It without any array around it.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// How many components, columns, elements or members it has. A scalar has none.
    pub fn parts(&self) -> usize {
        match self {
            Self::Basic(shape) if shape.is_matrix() => shape.columns,
            Self::Basic(shape) if !shape.is_scalar() => shape.rows,
            Self::Array(_, length) => *length,
            Self::Struct(own) => own.members.len(),
            _ => 0,
        }
    }

    pub fn part(&self, index: usize) -> Self {
        match self {
            Self::Basic(shape) => shape.scalar.times(if shape.is_matrix() { shape.rows } else { 1 }),
            Self::Array(element, _) => Self::clone(element),
            Self::Struct(own) => own.members[index].clone(),
            other => other.clone(),
        }
    }

    /// The scalars that come before a part.
    pub fn count_before(&self, index: usize) -> usize {
        match self {
            Self::Struct(own) => own.members.values().take(index).map(Self::count).sum(),
            _ => index * self.part(0).count(),
        }
    }

    /// It with its open lengths taken from another array.
    pub fn sized_like(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Array(element, length), Self::Array(other, given)) => {
                Self::Array(element.sized_like(other).into(), if *length == 0 { *given } else { *length })
            }
            _ => self.clone(),
        }
    }

    /// How far it is from a type that it converts to unasked; 0 from itself.
    ///
    /// WebGL converts nothing, so allowing what desktop GLSL does changes the meaning of none of its shaders.
    pub fn distance_to(&self, other: &Self) -> Option<usize> {
        match (self, other) {
            _ if self == other => Some(0),
            (Self::Basic(from), Self::Basic(to)) if (from.columns, from.rows) == (to.columns, to.rows) => {
                let is_allowed = from.scalar.common(to.scalar) == Some(to.scalar);
                is_allowed.then_some(if to.scalar == Scalar::Float { 2 } else { 1 })
            }
            // Shadertoy's channels take the type of what they show, and every texture here is flat.
            (Self::Sampler(from), Self::Sampler(to)) => (![*from, *to].contains(&Sampler::Filter)).then_some(1),
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => out.write_str("void"),
            Self::Image => out.write_str(IMAGE),
            Self::Basic(Shape { columns: 1, rows, scalar }) => {
                let (_, alone, vector) = SCALARS.iter().find(|(own, ..)| own == scalar).ok_or(fmt::Error)?;
                if *rows == 1 { out.write_str(alone) } else { write!(out, "{vector}{rows}") }
            }
            Self::Basic(Shape { columns, rows, .. }) if columns == rows => write!(out, "mat{columns}"),
            Self::Basic(Shape { columns, rows, .. }) => write!(out, "mat{columns}x{rows}"),
            Self::Array(..) => {
                write!(out, "{}", self.innermost())?;
                let mut array = self;
                while let Self::Array(element, length) = array {
                    if *length == 0 { write!(out, "[]") } else { write!(out, "[{length}]") }?;
                    array = element;
                }
                Ok(())
            }
            Self::Struct(own) => out.write_str(&own.name),
            Self::Sampler(kind) => out.write_str(SAMPLERS.iter().find(|(own, _)| own == kind).ok_or(fmt::Error)?.1),
        }
    }
}
