//! WGSL's constant expressions, of which naga evaluates only some (wgpu#4507).
//!
//! Whatever is not valid has no value here, and is left for naga to explain.

mod bits;
mod built_ins;
mod number;
mod operators;
mod value;

pub use self::bits::bitcast;
pub use self::built_ins::call;
pub use self::number::{from_float, integer, parse_literal};
pub use self::operators::{binary, unary};
pub use self::value::{Shape, Value};
