//! What Sward keeps between runs, apart from the user's own files.

mod late_writer;
mod store;

use std::path::Path;

pub use self::late_writer::LateWriter;
pub use self::store::Store;

/// A short name for a path that stays the same from one build of Sward to the next.
pub fn stable_name(path: &Path) -> String {
    stable_hash(path.as_os_str().as_encoded_bytes())
}

/// FNV-1a, in hexadecimal.
pub fn stable_hash(bytes: &[u8]) -> String {
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix))
}
