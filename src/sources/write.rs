//! Writing files so that nothing is lost: in one step, and with backups.

use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Reader, exists, is_embedded};
use crate::diagnostic::Diagnostic;
use crate::host::{File, host};

/// Replaces a file in one step: a crash or a full disk leaves the old contents whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut replacement = Replacement::begin(path)?;
    // The caller still has the bytes, so a failure need leave nothing behind.
    let written = replacement.write_all(bytes).and_then(|()| replacement.close());
    written
        .and_then(|()| host().rename(&replacement.temporary, &replacement.target))
        .map_err(|error| cannot_write(path, error))
}

/// A temporary file that takes another's place when it is committed, and vanishes if it is dropped before.
pub struct Replacement {
    /// None once it is closed.
    file: Option<Box<dyn File>>,
    temporary: PathBuf,
    /// As it was asked for, and with links resolved.
    path: PathBuf,
    target: PathBuf,
    is_finished: bool,
}

impl Replacement {
    pub fn begin(path: &Path) -> Result<Self, Diagnostic> {
        if is_embedded(path) {
            let problem = Diagnostic::error("the built-in course cannot be changed").in_file(path);
            return Err(problem.hint("make a copy to edit with `sward new DIR`"));
        }
        // Write through a symbolic link instead of replacing it.
        let target = host().real_path(path);
        let (temporary, file) = host().create_beside(&target).map_err(|error| cannot_write(path, error))?;
        Ok(Self { file: Some(file), temporary, path: path.to_owned(), target, is_finished: false })
    }

    /// For another program to write to.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    /// If the file cannot be replaced, what was written is kept beside it, and the error says where.
    pub fn commit(mut self) -> Result<(), Diagnostic> {
        self.close().map_err(|error| cannot_write(&self.path, error))?;
        self.is_finished = true;
        let Err(error) = host().rename(&self.temporary, &self.target) else { return Ok(()) };
        let extension = self.target.extension().unwrap_or_default().display();
        let mut names = (2..).map(|number| self.target.with_extension(format!("{number}.{extension}")));
        let beside = names.find(|name| !exists(name));
        let beside = beside.filter(|name| host().rename(&self.temporary, name).is_ok());
        Err(cannot_write(&self.path, error).hint(kept_as(beside.as_ref().unwrap_or(&self.temporary))))
    }

    fn close(&mut self) -> io::Result<()> {
        self.file.take().map_or(Ok(()), |mut file| file.sync())
    }

    fn file(&mut self) -> io::Result<&mut Box<dyn File>> {
        self.file.as_mut().ok_or(io::ErrorKind::BrokenPipe.into())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file()?.flush()
    }
}

impl Seek for Replacement {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(to)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        self.file = None;
        if !self.is_finished {
            _ = host().remove_file(&self.temporary);
        }
    }
}

pub fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write this: {cause}")).in_file(path)
}

/// The hint for finished work that could not take its place.
pub fn kept_as(path: &Path) -> String {
    format!("the finished work is kept as {}", path.display())
}

/// Copies a file to the first free name of the form `NAME.bak`, `NAME.2.bak`, …
pub fn back_up(path: &Path) -> Result<PathBuf, Diagnostic> {
    keep_backup(path, &Reader::default().bytes(path)?)
}

/// Like [`back_up`], for contents that the file never held.
pub fn keep_backup(path: &Path, bytes: &[u8]) -> Result<PathBuf, Diagnostic> {
    let mut backup = path.with_added_extension("bak");
    for number in 2.. {
        match host().read(&backup) {
            Ok(kept) if *kept != *bytes => backup = path.with_added_extension(format!("{number}.bak")),
            _ => break,
        }
    }
    write_atomically(&backup, bytes).map(|()| backup)
}
