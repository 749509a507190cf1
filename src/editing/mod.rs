//! Editing text files, apart from any interface: the buffer, its file on disk, and the drafts of unsaved text.

mod brackets;
mod buffer;
mod disk_watch;
mod document;
mod drafts;
pub mod files;
mod hidden;
mod legacy;
mod linked;
mod motion;
mod number;
mod rows;
mod search;
mod stored;
#[cfg(test)]
mod tests;
mod typing;
mod workspace;

pub use self::buffer::{Buffer, Run, Selection};
pub use self::document::{Document, Saved};
pub use self::legacy::LegacyEncoding;
pub use self::motion::Motion;
pub use self::number::Number;
pub use self::rows::{Row, Rows, width};
pub use self::stored::{Encoding, Stored};
pub use self::workspace::{News, Workspace};
