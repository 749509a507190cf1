//! A sound file, which is decoded only when somebody is to hear it: never on the way from a save to its picture.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Sound;
use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::jobs::Task;
use crate::sources::{MAX_SOUND_BYTES, Reader};

#[derive(Clone, Debug, PartialEq)]
pub struct SoundFile {
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
}

impl SoundFile {
    /// One that the user names. No scene depends on it, so it may be larger than a scene's own.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self { path: path.to_owned(), bytes: Reader::default().file(path, MAX_SOUND_BYTES)? })
    }

    /// May block, so it is for a job.
    pub fn decode(self, done: impl FnOnce(Result<Sound, Diagnostic>) + Send + 'static) {
        let refuse = move |cause| Diagnostic::error(cause).in_file(&self.path);
        let done = |decoded: Result<_, String>| done(decoded.map(super::Samples::from).map(Sound::new).map_err(refuse));
        host().audio().decode(self.bytes, Box::new(done));
    }

    /// Only for the desktop, where a job may wait.
    pub fn wait(self) -> Result<Sound, Diagnostic> {
        let unfinished = Diagnostic::error("a compiler or decoder failed on this input").in_file(&self.path);
        Task::from_callback(|done| self.decode(done), || ()).wait(Duration::MAX).unwrap_or(Err(unfinished))
    }
}
