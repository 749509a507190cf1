//! Hand-ins that the teacher has yet to confirm. They outlast a dropped connection and a reload.

use std::path::PathBuf;
use std::time::Duration;

use web_time::Instant;

use crate::state;
use crate::task::Submission;

/// After a refusal.
const RETRY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Unconfirmed {
    file: Option<PathBuf>,
    all: Vec<Submission>,
    /// Whether the file lacks any of them.
    has_failed_to_store: bool,
    /// The one that awaits its answer on this connection.
    sent: Option<Submission>,
    refused: Option<Instant>,
}

impl Unconfirmed {
    pub fn open(file: Option<PathBuf>) -> Self {
        Self { all: file.as_deref().and_then(state::read).unwrap_or_default(), file, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn add(&mut self, new: &Submission) {
        self.refused = None;
        self.change(|all| {
            all.retain(|old| (&old.name, &old.scene) != (&new.name, &new.scene));
            all.push(new.clone());
        });
    }

    /// One at a time, since an answer does not say which it is about.
    pub fn next_to_send(&mut self) -> Option<Submission> {
        self.refused.take_if(|at| at.elapsed() >= RETRY);
        let next = self.all.first().filter(|_| self.sent.is_none() && self.refused.is_none())?;
        Some(self.sent.insert(next.clone()).clone())
    }

    pub fn retry_in(&self) -> Option<Duration> {
        self.refused.map(|at| RETRY.saturating_sub(at.elapsed()))
    }

    /// Returns the name on it.
    pub fn confirm(&mut self) -> Option<String> {
        let sent = self.sent.take()?;
        self.change(|all| all.retain(|other| *other != sent));
        Some(sent.name)
    }

    /// It goes to the back, so that it holds up no other.
    pub fn refuse(&mut self) {
        let sent = self.sent.take();
        self.all.sort_by_key(|one| Some(one) == sent.as_ref());
        self.refused = Some(Instant::now());
    }

    /// Another tab may have handed in a later one meanwhile, which this one's must not replace.
    pub fn start_over(&mut self) {
        (self.sent, self.refused) = (None, None);
        if let Some(stored) = self.file.as_deref().filter(|_| !self.has_failed_to_store).and_then(state::read) {
            self.all = stored;
        }
    }

    /// Another tab may have some of its own in the file.
    fn change(&mut self, change: impl Fn(&mut Vec<Submission>)) {
        change(&mut self.all);
        let update = |stored: Option<_>| {
            let mut stored = stored.unwrap_or_default();
            change(&mut stored);
            stored
        };
        if let Some(Err(problem)) = self.file.as_ref().map(|file| state::update(file, update)) {
            self.has_failed_to_store = true;
            log::warn!("{}", problem.into_warning());
        }
    }
}
