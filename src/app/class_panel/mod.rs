//! The class in the window: teaching one, or following one.

mod qr;
mod teaching;

pub use self::teaching::Teaching;
