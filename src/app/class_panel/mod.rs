//! The teacher's side of a class, in the window.

mod qr;
mod teaching;

pub use self::teaching::Teaching;
