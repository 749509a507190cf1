//! The class in the window: teaching one, or following one.

mod following;
mod qr;
mod teaching;

pub use self::following::Following;
pub use self::teaching::Teaching;
