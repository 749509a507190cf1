//! A scalar, vector or matrix type, and its numbers as bytes and as text.

use half::f16;
use naga::{ScalarKind, TypeInner};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scalar {
    F32,
    F16,
    I32,
    U32,
    /// Only an override can be one.
    Bool,
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F16)
    }

    pub fn bytes(self) -> usize {
        if self == Self::F16 { 2 } else { 4 }
    }

    /// The lowest and highest finite values.
    pub fn limits(self) -> (f64, f64) {
        match self {
            Self::F32 => (f32::MIN.into(), f32::MAX.into()),
            Self::F16 => (f16::MIN.into(), f16::MAX.into()),
            Self::I32 => (i32::MIN.into(), i32::MAX.into()),
            Self::U32 => (0.0, u32::MAX.into()),
            Self::Bool => (0.0, 1.0),
        }
    }

    /// The nearest number that this type holds.
    pub fn nearest(self, number: f64) -> f64 {
        let (min, max) = self.limits();
        let number = if number.is_nan() { 0.0 } else { number.clamp(min, max) };
        match self {
            Self::F32 => (number as f32).into(),
            Self::F16 => f16::from_f64(number).into(),
            // Adding 0 turns -0 into 0.
            _ => number.round() + 0.0,
        }
    }

    /// Refuses a number that the type could only hold by changing its meaning.
    pub fn check(self, number: f64) -> Result<(), String> {
        let (min, max) = self.limits();
        let name = format!("{self:?}").to_lowercase();
        // The shortest text of f32::MAX lies just above it.
        let inside = (min..=max).contains(&number) || (self == Self::F32 && (number as f32).is_finite());
        match number {
            _ if !number.is_finite() => Err(format!("{number} is not a finite number")),
            _ if !inside => Err(format!("{number:?} does not fit in {name}")),
            _ if !self.is_float() && number.fract() != 0.0 => Err(format!("{name} needs a whole number, not {number}")),
            _ => Ok(()),
        }
    }

    /// The shortest text that reads back as the same value.
    pub fn format(self, number: f64) -> String {
        let short = format!("{:?}", number as f32);
        match self {
            Self::F32 | Self::F16 if short.parse().is_ok_and(|read| self.nearest(read) == number) => short,
            Self::F32 | Self::F16 => format!("{number:?}"),
            _ => format!("{number}"),
        }
    }

    /// The number at the start of `bytes`.
    pub fn read(self, bytes: &[u8]) -> f64 {
        let bytes = &bytes[..self.bytes()];
        match self {
            Self::F32 => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
            Self::F16 => f16::from_bits(bytemuck::pod_read_unaligned(bytes)).into(),
            Self::I32 => bytemuck::pod_read_unaligned::<i32>(bytes).into(),
            Self::U32 | Self::Bool => bytemuck::pod_read_unaligned::<u32>(bytes).into(),
        }
    }

    fn write(self, number: f64, bytes: &mut [u8]) {
        match self {
            Self::F32 => bytes.copy_from_slice(&(number as f32).to_le_bytes()),
            Self::F16 => bytes.copy_from_slice(&f16::from_f64(number).to_le_bytes()),
            Self::I32 => bytes.copy_from_slice(&(number as i32).to_le_bytes()),
            Self::U32 | Self::Bool => bytes.copy_from_slice(&(number as u32).to_le_bytes()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub scalar: Scalar,
    /// A vector's length; 1 for a scalar.
    pub rows: usize,
    /// 1 unless it is a matrix.
    pub columns: usize,
}

impl Shape {
    pub fn of(ty: &TypeInner) -> Option<Self> {
        let (scalar, rows, columns) = match *ty {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => (scalar, 1, 1),
            TypeInner::Vector { size, scalar } => (scalar, size as usize, 1),
            TypeInner::Matrix { columns, rows, scalar } => (scalar, rows as usize, columns as usize),
            _ => return None,
        };
        let scalar = match (scalar.kind, scalar.width) {
            (ScalarKind::Float, 4) => Scalar::F32,
            (ScalarKind::Float, 2) => Scalar::F16,
            (ScalarKind::Sint, 4) => Scalar::I32,
            (ScalarKind::Uint, 4) => Scalar::U32,
            (ScalarKind::Bool, _) => Scalar::Bool,
            _ => return None,
        };
        Some(Self { scalar, rows, columns })
    }

    pub fn count(self) -> usize {
        self.rows * self.columns
    }

    pub fn is_float_vector(self) -> bool {
        self.columns == 1 && self.rows > 1 && self.scalar.is_float()
    }

    /// Where a number sits, counting column by column. A column of three is padded to four.
    pub fn offset_of(self, index: usize) -> usize {
        (index / self.rows * self.rows.next_power_of_two() + index % self.rows) * self.scalar.bytes()
    }

    pub fn read(self, bytes: &[u8]) -> Vec<f64> {
        (0..self.count()).map(|index| self.scalar.read(&bytes[self.offset_of(index)..])).collect()
    }

    pub fn write(self, numbers: &[f64], bytes: &mut [u8]) {
        for (index, &number) in numbers.iter().take(self.count()).enumerate() {
            self.scalar.write(number, &mut bytes[self.offset_of(index)..][..self.scalar.bytes()]);
        }
    }

    /// Zero, or the identity for a square matrix.
    pub fn blank(self) -> Vec<f64> {
        let square = self.columns > 1 && self.columns == self.rows;
        (0..self.count()).map(|index| f64::from(square && index % (self.rows + 1) == 0)).collect()
    }
}
