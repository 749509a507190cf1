//! The answer to the latest of a changing question, worked out elsewhere and never waited for.

use super::Task;

/// Gives the answer once it is there.
pub type Pending<T> = Box<dyn FnMut() -> Option<T> + Send>;

/// One question is under way at a time; those asked meanwhile are skipped, but for the last.
pub struct Latest<Question, Answer> {
    pending: Option<(Question, Pending<Answer>)>,
    answered: Option<(Question, Answer)>,
}

impl<Question, Answer> Default for Latest<Question, Answer> {
    fn default() -> Self {
        Self { pending: None, answered: None }
    }
}

impl<Question: PartialEq, Answer> Latest<Question, Answer> {
    /// Call it until [`Self::is_busy`] ends. Returns whether an answer has just arrived.
    pub fn ask<P: Into<Pending<Answer>>>(&mut self, question: Question, start: impl FnOnce() -> P) -> bool {
        let answer = self.pending.as_mut().and_then(|(_, pending)| pending());
        let has_arrived = answer.is_some();
        if let Some(answer) = answer {
            self.answered = self.pending.take().map(|(asked, _)| (asked, answer));
        }
        if !self.is_busy() && self.answered.as_ref().is_none_or(|(asked, _)| *asked != question) {
            self.pending = Some((question, start().into()));
        }
        has_arrived
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// The last answer, with the question that it is to.
    pub fn get(&self) -> Option<&(Question, Answer)> {
        self.answered.as_ref()
    }
}

impl<T: Send + 'static> From<Task<T>> for Pending<T> {
    fn from(task: Task<T>) -> Self {
        Box::new(move || task.poll())
    }
}
