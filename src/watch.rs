//! Runs a job, and runs it again whenever a file that it read has changed.
//!
//! Events only say when to look; contents decide. So it does not matter how an editor saves, or which events a system
//! sends.

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use web_time::Instant;

use crate::host::{Stat, Wake, Watcher, host};
use crate::sources::{self, Content, Overlay, Reader};

/// How long files must rest before an error, or a file that looks half-written, is believed.
pub const QUIET: Duration = Duration::from_millis(150);
/// Network drives send no events, and nor does a folder whose parent is replaced.
const POLL: Duration = Duration::from_secs(1);
/// Under a stream of saves, show a result this often even though it is already out of date.
const LONGEST_SILENCE: Duration = Duration::from_millis(500);

pub trait Job: Send + 'static {
    type Request: Send + 'static;
    type Output: Send;

    /// Unsaved text that the request reads in place of files.
    fn overlay(_request: &Self::Request) -> Overlay {
        Overlay::new()
    }

    fn run(&mut self, request: &Self::Request, reader: &mut Reader) -> Self::Output;

    fn failed(output: &Self::Output) -> bool;

    /// Takes an output that can be believed, with what was read for it.
    fn deliver(&mut self, output: Self::Output, reader: &Reader);
}

/// A job that runs apart from the window, until this is dropped.
pub struct Watched<J: Job> {
    /// None stops it.
    requests: Sender<Option<J::Request>>,
    wake: Wake,
}

impl<J: Job> Watched<J> {
    pub fn spawn(job: J) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (mut job, mut runner) = (Some(job), None);
        let step = move |wake: &Wake| {
            if let Some(job) = job.take() {
                runner = Some(Runner::new(job, host().watcher(wake.clone())));
            }
            let request = inbox.try_iter().try_fold(None, |_, request: Option<_>| request.map(Some))?;
            let runner = runner.as_mut()?;
            runner.step(request);
            Some(runner.pause())
        };
        Self { requests, wake: host().repeat(Box::new(step)) }
    }

    /// Replaces the request. One that has not started yet is dropped.
    pub fn request(&self, request: J::Request) {
        _ = self.requests.send(Some(request));
        (self.wake)();
    }
}

impl<J: Job> Drop for Watched<J> {
    fn drop(&mut self) {
        _ = self.requests.send(None);
        (self.wake)();
    }
}

struct Runner<J: Job> {
    job: J,
    watcher: Box<dyn Watcher>,
    request: Option<J::Request>,
    /// What the last run read, and what the last one that was delivered did.
    read: Reader,
    delivered: Reader,
    /// A doubtful output, and when it will be believed.
    held: Option<(J::Output, Instant)>,
    /// Since when files have changed during every run.
    dropping_since: Option<Instant>,
    next_poll: Instant,
    stats: Vec<Option<Stat>>,
}

impl<J: Job> Runner<J> {
    fn new(job: J, watcher: Box<dyn Watcher>) -> Self {
        let (request, read, delivered, held, dropping_since, stats) = Default::default();
        Self { job, watcher, request, read, delivered, held, dropping_since, next_poll: Instant::now() + POLL, stats }
    }

    fn pause(&self) -> Duration {
        let due = self.dropping_since.or(self.held.as_ref().map(|(_, due)| *due)).unwrap_or(self.next_poll);
        due.saturating_duration_since(Instant::now())
    }

    fn step(&mut self, new: Option<J::Request>) {
        let (asked, is_dropping) = (new.is_some(), self.dropping_since.is_some());
        self.request = new.or(self.request.take());
        let mut touched = self.watcher.has_news() || is_dropping;
        if Instant::now() >= self.next_poll {
            let stats = on_disk(&self.read).iter().map(|path| host().stat(path).ok()).collect();
            touched |= std::mem::replace(&mut self.stats, stats) != self.stats;
            self.next_poll = Instant::now() + POLL;
        }
        let is_due = self.held.as_ref().is_some_and(|(_, due)| Instant::now() >= *due);
        if touched {
            self.watcher.watch(&on_disk(&self.read));
        }
        if asked || is_dropping || ((touched || is_due) && !self.read.is_current()) {
            self.run(asked);
        } else if let Some((output, _)) = self.held.take_if(|_| is_due) {
            self.deliver(output);
        }
    }

    fn run(&mut self, asked: bool) {
        let Some(request) = &self.request else { return };
        let overlay = J::overlay(request);
        let is_typed = !overlay.is_empty();
        self.read = Reader::with_overlay(overlay);
        let output = self.job.run(request, &mut self.read);
        // Watch first and compare after, so that no save falls between the two.
        self.watcher.watch(&on_disk(&self.read));
        let is_current = self.read.is_current();
        self.held = None;
        if (J::failed(&output) && (!asked || is_typed)) || looks_unfinished(&self.read, &self.delivered) {
            self.held = is_current.then(|| (output, Instant::now() + QUIET));
        } else if is_current || self.dropping_since.get_or_insert_with(Instant::now).elapsed() > LONGEST_SILENCE {
            self.deliver(output);
        } else {
            return;
        }
        self.dropping_since = (!is_current).then(Instant::now);
    }

    fn deliver(&mut self, output: J::Output) {
        self.job.deliver(output, &self.read);
        self.delivered = self.read.clone();
    }
}

fn on_disk(read: &Reader) -> Vec<PathBuf> {
    read.paths().filter(|path| !sources::is_embedded(path)).map(sources::locate).collect()
}

/// Whether a file has just vanished, or holds only the start of what it held: an editor may be midway through a save.
fn looks_unfinished(now: &Reader, before: &Reader) -> bool {
    now.seen().any(|(path, content)| match (content, before.content(path)) {
        (Content::Missing, Some(Content::File(_) | Content::Folder(_))) => true,
        (Content::File(new), Some(Content::File(old))) => new.len() < old.len() && old.starts_with(new),
        (Content::Folder(new), Some(Content::Folder(old))) => old.iter().any(|name| new.binary_search(name).is_err()),
        _ => false,
    })
}
