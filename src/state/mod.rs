//! What Sward keeps between runs, apart from the user's own files.

mod key;
mod late_writer;
mod merge;
mod store;

use std::path::Path;
use std::time::Duration;

use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::key::Key;
pub use self::late_writer::LateWriter;
pub use self::merge::merge;
pub use self::store::Store;
use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::sources::{self, SourceFile};

/// For another window to finish its write. One that hangs must not stop this one's.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// None if it is missing or damaged.
pub fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    // Not through a `Reader`: a draft holds two texts, and may pass the limit for one.
    let text = SourceFile::decode(file, &host().read(file).ok()?).ok()?.text;
    // Nor through `ron_file`, whose dialect cannot read a struct in `Some` as `write` writes it.
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).from_str(&text).ok()
}

pub fn write(file: &Path, value: &impl Serialize) -> Result<(), Diagnostic> {
    let text = ron::ser::to_string_pretty(value, Default::default());
    sources::write_atomically(file, text.map_err(|error| sources::cannot_write(file, error))?.as_bytes())
}

/// Reads, changes and writes a file that other windows may be changing too.
pub fn update<T: Clone + PartialEq + Serialize + DeserializeOwned>(
    file: &Path,
    change: impl FnOnce(Option<T>) -> T,
) -> Result<(), Diagnostic> {
    let _lock = host().lock(&file.with_file_name(".lock"), LOCK_PATIENCE);
    let old = read(file);
    let new = change(old.clone());
    if old.as_ref() == Some(&new) { Ok(()) } else { write(file, &new) }
}

/// A short name for a path that stays the same from one build of Sward to the next.
pub fn stable_name(path: &Path) -> String {
    stable_hash(path.as_os_str().as_encoded_bytes())
}

/// FNV-1a, in hexadecimal.
pub fn stable_hash(bytes: &[u8]) -> String {
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix))
}
