//! What a published site is made of: a bundle of a course's files, and links that open a place in it.

#[cfg(feature = "native")]
pub mod app;
mod gather;
mod link;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};
use std::path::{Component, Path};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

pub use self::link::{Link, Work};
use crate::course::notes::without_notes;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::sources::SourceFile;

/// A browser holds all of it in memory.
const MAX_BUNDLE_BYTES: u64 = 256 << 20;

/// Files by their names: relative, and with forward slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bundle {
    /// The name of the shader that opens first.
    pub main: String,
    pub files: Files,
}

impl Bundle {
    pub fn pack(&self) -> io::Result<Vec<u8>> {
        deflate(&postcard::to_stdvec(self).map_err(io::Error::other)?, MAX_BUNDLE_BYTES)
    }

    pub fn unpack(packed: &[u8]) -> io::Result<Self> {
        postcard::from_bytes(&inflate(packed, MAX_BUNDLE_BYTES)?).map_err(io::Error::other)
    }
}

/// The files in a folder of this name, for Sward on a desktop, which sets formulas by itself.
pub fn zip(folder: &str, files: &Files) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files.iter().filter(|(name, _)| !FileKind::Formulas.matches(Path::new(name))) {
        zip.start_file(format!("{folder}/{name}"), zip::write::SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The text of a `course.ron`.
pub fn course_order(scenes: &[&String]) -> String {
    format!("(scenes: {})\n", ron::to_string(scenes).unwrap_or_default())
}

/// None for a path that does not lie plainly inside the folder.
pub fn name_in(folder: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(folder).ok()?.components().map(|part| match part {
        Component::Normal(part) => part.to_str().filter(|part| !part.contains(['\\', ':'])),
        _ => None,
    });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// A file as others may have it: a lesson loses its notes.
pub fn for_others(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    Ok(match FileKind::of(path) {
        Some(FileKind::Lesson) => without_notes(&SourceFile::decode(path, bytes)?.text).into(),
        _ => without_byte_order_mark(path, bytes).unwrap_or_else(|| bytes.into()),
    })
}

/// As UTF-8, which is all that the browser app reads. None for a file that has no such mark.
pub fn without_byte_order_mark(path: &Path, bytes: &[u8]) -> Option<Vec<u8>> {
    let is_raw = matches!(FileKind::of(path), Some(FileKind::Buffer | FileKind::Sound));
    let has_mark = !is_raw && encoding_rs::Encoding::for_bom(bytes).is_some();
    has_mark.then(|| crate::sources::decode(bytes).0.into_owned().into())
}

fn deflate(bytes: &[u8], limit: u64) -> io::Result<Vec<u8>> {
    check_size(bytes, limit)?;
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn inflate(packed: &[u8], limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(packed).take(limit + 1).read_to_end(&mut bytes)?;
    check_size(&bytes, limit).map(|()| bytes)
}

fn check_size(bytes: &[u8], limit: u64) -> io::Result<()> {
    let too_large = || io::Error::other(format!("together they pass the limit of {} MiB", limit >> 20));
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(()) }
}
