//! An animation as numbered pictures.

use std::path::{Path, PathBuf};

use image::DynamicImage;

use super::{Format, Sink};
use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::sources::{self, Replacement, cannot_write};

const MAX_DIGITS: usize = 12;

/// The frames wait in a temporary folder, so that an earlier sequence is never half replaced.
pub struct Sequence {
    pattern: PathBuf,
    format: Format,
    frames: u32,
    /// None once the frames in it are finished work.
    waiting: Option<PathBuf>,
    added: Vec<PathBuf>,
}

impl Sequence {
    pub fn new(pattern: &Path, format: Format, frames: u32) -> Result<Self, Diagnostic> {
        let paths = (0..frames).map(|frame| frame_path(pattern, frame, frames));
        paths.filter(|path| sources::exists(path)).try_for_each(|path| Replacement::begin(&path).map(drop))?;
        let waiting = Replacement::begin(pattern)?.temporary_path().with_extension("frames");
        Ok(Self { pattern: pattern.to_owned(), format, frames, waiting: Some(waiting), added: Vec::new() })
    }
}

impl Sink for Sequence {
    fn add(&mut self, frame: DynamicImage) -> Result<(), Diagnostic> {
        let name = frame_path(&self.pattern, self.added.len() as u32, self.frames);
        let path = self.waiting.clone().unwrap_or_default().join(name.file_name().unwrap_or_default());
        let write = || {
            let (temporary, file) = host().create_beside(&path)?;
            self.format.write(&frame, file)?;
            host().rename(&temporary, &path).map_err(image::ImageError::from)
        };
        write().map_err(|error| cannot_write(&self.pattern, error))?;
        self.added.push(path);
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<(), Diagnostic> {
        let waiting = self.waiting.take().unwrap_or_default();
        for (frame, added) in (0..).zip(&self.added) {
            let path = frame_path(&self.pattern, frame, self.frames);
            host().rename(added, &path).map_err(|error| cannot_write(&path, error).hint(sources::kept_as(&waiting)))?;
        }
        self.waiting = Some(waiting);
        let next = frame_path(&self.pattern, self.frames, self.frames);
        if sources::exists(&next) {
            let problem = Diagnostic::error("this frame and any after it are left from an earlier sequence");
            log::warn!("{}", problem.in_file(&next).into_warning());
        }
        Ok(())
    }
}

impl Drop for Sequence {
    fn drop(&mut self) {
        _ = self.waiting.as_ref().map(|waiting| host().remove_folder(waiting));
    }
}

/// The number replaces `%04d` or `####` in the file's name, or else follows the name.
pub fn frame_path(pattern: &Path, frame: u32, frames: u32) -> PathBuf {
    let stem = pattern.file_stem().unwrap_or_default().to_string_lossy();
    let printf = || {
        let (before, rest) = stem.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 1 } else { digits.parse().ok().filter(|&digits| digits <= MAX_DIGITS)? };
        Some((before.to_owned(), digits, after))
    };
    let hashes = || {
        let (before, after) = stem.rsplit_once("##")?;
        let text = before.trim_end_matches('#');
        Some((text.to_owned(), before.len() - text.len() + 2, after))
    };
    let appended = || (format!("{stem}-"), (frames - 1).to_string().len().max(4), "");
    let (before, digits, after) = printf().or_else(hashes).unwrap_or_else(appended);
    let extension = pattern.extension().unwrap_or_default().display();
    pattern.with_file_name(format!("{before}{frame:0digits$}{after}.{extension}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_goes_where_the_name_says() {
        for (pattern, frames, wanted) in [
            ("a/f%03d.png", 9, "a/f007.png"),
            ("%d풀.EXR", 9, "7풀.EXR"),
            ("f_###_x.jpg", 9, "f_007_x.jpg"),
            ("%d/take #2 100%.png", 9, "%d/take #2 100%-0007.png"),
            ("v1.2.png", 10_001, "v1.2-00007.png"),
        ] {
            assert_eq!(frame_path(Path::new(pattern), 7, frames), Path::new(wanted));
        }
    }
}
