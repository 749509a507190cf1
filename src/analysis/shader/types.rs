//! As much of a value's type as it takes to know its members and to name it.

use crate::shader::glsl::types as glsl;

/// Where two meet in an operator, the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    AbstractInt,
    AbstractFloat,
    Bool,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

/// With WGSL's name, and the letter of its literals and short type names.
const SCALARS: [(Scalar, &str, &str); 10] = [
    (Scalar::F32, "f32", "f"),
    (Scalar::I32, "i32", "i"),
    (Scalar::U32, "u32", "u"),
    (Scalar::F16, "f16", "h"),
    (Scalar::Bool, "bool", ""),
    (Scalar::I64, "i64", ""),
    (Scalar::U64, "u64", ""),
    (Scalar::F64, "f64", ""),
    (Scalar::AbstractInt, "AbstractInt", ""),
    (Scalar::AbstractFloat, "AbstractFloat", ""),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Unknown,
    /// A scalar, vector or matrix: its columns, then its rows.
    Numbers(Scalar, u8, u8),
    /// By its declaration.
    Struct(usize),
    /// An index into the [`Generic`]s.
    Generic(usize),
}

/// A type around another: an array, a pointer, an atomic, a texture, or the result of `modf` and its like.
pub struct Generic<'a> {
    pub name: &'a str,
    pub inner: Type,
    pub written: String,
}

impl Type {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Numbers(scalar, 1, 1)
    }

    /// A `vec3` or `mat2x2` without a letter is of abstract numbers, until its template or its arguments say more.
    pub fn in_wgsl(name: &str) -> Option<Self> {
        let (columns, rows, letter) = match *name.as_bytes() {
            [b'v', b'e', b'c', rows @ b'2'..=b'4', ..] => (b'1', rows, &name[4..]),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', ..] => (columns, rows, &name[6..]),
            _ => return SCALARS[..8].iter().find(|(_, own, _)| *own == name).map(|own| Self::scalar(own.0)),
        };
        let scalar = match letter {
            "" if columns == b'1' => Scalar::AbstractInt,
            "" => Scalar::AbstractFloat,
            _ => SCALARS.iter().find(|(.., own)| *own == letter)?.0,
        };
        Some(Self::Numbers(scalar, columns - b'0', rows - b'0'))
    }

    pub fn in_glsl(name: &str) -> Option<Self> {
        let Some(shape) = glsl::Type::named(name)?.shape() else { return Some(Self::Unknown) };
        let scalar = match shape.scalar {
            glsl::Scalar::Bool => Scalar::Bool,
            glsl::Scalar::Int => Scalar::I32,
            glsl::Scalar::Uint => Scalar::U32,
            glsl::Scalar::Float => Scalar::F32,
        };
        Some(Self::Numbers(scalar, shape.columns as u8, shape.rows as u8))
    }

    /// A matrix is indexed by its rows, so those count as columns here.
    pub fn in_hlsl(name: &str) -> Option<Self> {
        let (scalar, size) = name.split_at(name.trim_end_matches(['1', '2', '3', '4', 'x']).len());
        let Self::Numbers(scalar, 1, 1) = Self::in_glsl(if scalar == "half" { "float" } else { scalar })? else {
            return None;
        };
        match *size.as_bytes() {
            [] => Some(Self::scalar(scalar)),
            [rows @ b'1'..=b'4'] => Some(Self::Numbers(scalar, 1, rows - b'0')),
            [columns @ b'1'..=b'4', b'x', rows @ b'1'..=b'4'] => {
                Some(Self::Numbers(scalar, columns - b'0', rows - b'0'))
            }
            _ => None,
        }
    }

    pub fn of_literal(text: &str) -> Self {
        let is_hex = text.starts_with("0x") || text.starts_with("0X");
        let has_exponent = text.contains(if is_hex { ['p', 'P'] } else { ['e', 'E'] });
        let has_letter = |letter: &str| text.ends_with(letter) && (letter != "f" || !is_hex || has_exponent);
        Self::scalar(match SCALARS[..4].iter().find(|(.., letter)| has_letter(letter)) {
            Some((scalar, ..)) => *scalar,
            None if has_exponent || text.contains('.') => Scalar::AbstractFloat,
            None => Scalar::AbstractInt,
        })
    }

    pub fn component(self) -> Self {
        if let Self::Numbers(scalar, ..) = self { Self::scalar(scalar) } else { Self::Unknown }
    }

    /// Its shape, with the other's kind of number.
    pub fn of(self, other: Self) -> Self {
        match (self, other) {
            (Self::Numbers(_, columns, rows), Self::Numbers(scalar, ..)) => Self::Numbers(scalar, columns, rows),
            _ => Self::Unknown,
        }
    }

    /// As a `let` or a `var` holds it.
    pub fn concrete(self) -> Self {
        match self {
            Self::Numbers(Scalar::AbstractInt, ..) => self.of(Self::scalar(Scalar::I32)),
            Self::Numbers(Scalar::AbstractFloat, ..) => self.of(Self::scalar(Scalar::F32)),
            _ => self,
        }
    }

    /// Of an operator that works on each component. A vector tells the result even beside something unknown.
    pub fn joined(self, other: Self) -> Self {
        match (self, other) {
            (Self::Numbers(a, a_columns, a_rows), Self::Numbers(b, b_columns, b_rows)) => {
                Self::Numbers(a.max(b), a_columns.max(b_columns), a_rows.max(b_rows))
            }
            (Self::Numbers(_, 1, 2..), _) => self,
            (_, Self::Numbers(_, 1, 2..)) => other,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }

    pub fn times(self, other: Self) -> Self {
        match (self, other) {
            (Self::Numbers(a, 2.., rows), Self::Numbers(b, columns, 2..)) => Self::Numbers(a.max(b), columns, rows),
            (Self::Numbers(a, 1, 2..), Self::Numbers(b, columns @ 2.., _)) => Self::Numbers(a.max(b), 1, columns),
            _ => self.joined(other),
        }
    }

    pub fn swizzled(self, letters: &str) -> Option<Self> {
        let Self::Numbers(scalar, 1, rows) = self else { return None };
        let fits = |set: &&str| letters.chars().all(|letter| set[..rows.into()].contains(letter));
        (letters.len() <= 4 && ["xyzw", "rgba", "stpq"].iter().any(fits)).then_some(Self::Numbers(
            scalar,
            1,
            letters.len() as u8,
        ))
    }
}

pub fn glsl_name(scalar: Scalar, columns: u8, rows: u8) -> String {
    let scalar = match scalar {
        Scalar::Bool => glsl::Scalar::Bool,
        Scalar::I32 | Scalar::AbstractInt => glsl::Scalar::Int,
        Scalar::U32 => glsl::Scalar::Uint,
        _ => glsl::Scalar::Float,
    };
    glsl::Type::Basic(glsl::Shape { scalar, columns: columns.into(), rows: rows.into() }).to_string()
}

pub fn hlsl_name(scalar: Scalar, columns: u8, rows: u8) -> String {
    let name = glsl_name(scalar, 1, 1);
    match (columns, rows) {
        (1, 1) => name,
        (1, _) => format!("{name}{rows}"),
        _ => format!("{name}{columns}x{rows}"),
    }
}

pub fn wgsl_name(scalar: Scalar, columns: u8, rows: u8) -> String {
    let (_, name, letter) = SCALARS.into_iter().find(|(own, ..)| *own == scalar).unwrap_or(SCALARS[0]);
    let of = if letter.is_empty() { format!("<{name}>") } else { letter.into() };
    match (columns, rows) {
        (1, 1) => name.into(),
        (1, _) => format!("vec{rows}{of}"),
        _ => format!("mat{columns}x{rows}{of}"),
    }
}
