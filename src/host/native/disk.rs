//! Files that other programs may be using.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use file_id::FileId;

use crate::host::{File, Lock};

const PAUSE: Duration = Duration::from_millis(2);

/// Tries again for as long as another program has the file open: Windows, and a drive that it shares, refuse then.
pub fn while_busy<T>(patience: Duration, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // Access denied, sharing violation, lock violation, and a file that is mapped into memory.
    let is_busy_on_windows =
        |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33 | 1224));
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error)
                if (error.kind() == io::ErrorKind::ResourceBusy || is_busy_on_windows(&error))
                    && started.elapsed() < patience =>
            {
                std::thread::sleep(PAUSE.max(started.elapsed() / 8));
            }
            result => return result,
        }
    }
}

/// A drive uses a deleted folder's number again, so the time of its making goes with it. The drive's own number is left
/// out, since it can change at a restart.
pub fn identity(folder: &Path) -> Option<String> {
    let number = match file_id::get_file_id(folder).ok()? {
        FileId::Inode { inode_number: number, .. } | FileId::LowRes { file_index: number, .. } => number.into(),
        FileId::HighRes { file_id, .. } => file_id,
    };
    let made = fs::metadata(folder).ok()?.created().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    (!made.is_zero()).then(|| format!("{number}@{}", made.as_nanos()))
}

pub fn create_beside(target: &Path) -> io::Result<(PathBuf, Box<dyn File>)> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    match fs::metadata(target) {
        Ok(old) if old.permissions().readonly() || !old.is_file() => {
            return Err(io::Error::other("it is read-only, or not a regular file"));
        }
        Ok(old) => file.as_file().set_permissions(old.permissions())?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let (file, path) = file.keep()?;
    Ok((path, Box::new(file)))
}

impl File for fs::File {
    fn sync(&mut self) -> io::Result<()> {
        self.sync_all()
    }
}

/// Where the drive has no locks, everybody gets one.
pub fn lock(name: &Path, patience: Duration) -> Option<Lock> {
    _ = name.parent().map(fs::create_dir_all);
    let file = fs::File::options().create(true).write(true).truncate(false).open(name).ok();
    let take = || match file.as_ref().map(fs::File::try_lock) {
        Some(Err(TryLockError::WouldBlock)) => Err(io::ErrorKind::ResourceBusy.into()),
        _ => Ok(()),
    };
    while_busy(patience, take).ok()?;
    Some(Box::new(file))
}
