//! Files in the state folder that only their owner can read.

use std::io::{self, Write};
use std::path::Path;

use crate::host::host;

/// Replaces it in one step, without waiting for the drive.
pub fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder)?;
    // Only its owner can read a temporary file, and it keeps that mode under its new name.
    let mut private = tempfile::NamedTempFile::new_in(folder)?;
    private.write_all(bytes)?;
    let temporary = private.into_temp_path();
    host().rename(&temporary, file)
}
