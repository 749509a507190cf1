//! Watches the files being edited. The scene's loader cannot: it never reads a file that unsaved text hides.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};

use super::Stored;
use crate::diagnostic::Diagnostic;
use crate::host::Wake;
use crate::jobs::Turn;
use crate::sources::Reader;
use crate::watch::{Job, Watched};

type Contents = Vec<(PathBuf, Result<Stored, Diagnostic>)>;

pub struct DiskWatch {
    job: Watched<ReadFiles>,
    inbox: Receiver<(Turn, Contents)>,
    /// So that what was read before a save is not taken for a change after it.
    request: Turn,
}

impl DiskWatch {
    pub fn new(wake: Wake) -> Self {
        let (sender, inbox) = mpsc::channel();
        Self { job: Watched::spawn(ReadFiles(sender, wake)), inbox, request: Turn::default() }
    }

    pub fn watch(&mut self, paths: Vec<PathBuf>) {
        self.request = self.request.next();
        self.job.request((self.request.clone(), paths));
    }

    /// What the files last held, if there is news.
    pub fn take(&mut self) -> Contents {
        let current = self.inbox.try_iter().filter(|(request, _)| request.is_current());
        current.last().map(|(_, contents)| contents).unwrap_or_default()
    }
}

struct ReadFiles(Sender<(Turn, Contents)>, Wake);

impl Job for ReadFiles {
    type Request = (Turn, Vec<PathBuf>);
    type Output = (Turn, Contents);

    fn run(&mut self, (request, paths): &Self::Request, reader: &mut Reader) -> Self::Output {
        (request.clone(), paths.iter().map(|path| (path.clone(), Stored::read(reader, path))).collect())
    }

    fn failed((_, contents): &Self::Output) -> bool {
        contents.iter().any(|(_, read)| read.is_err())
    }

    fn deliver(&mut self, output: Self::Output, _: &Reader) {
        _ = self.0.send(output);
        self.1();
    }
}
