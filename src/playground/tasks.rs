//! The task of the present step, and what the student has made of every task in the course.

use std::path::Path;
use std::sync::Arc;

use super::{Effect, Playground};
use crate::diagnostic::Diagnostic;
use crate::scene::{Answer, Scene};
use crate::task::{Attempt, Attempts, Status, Task, Verdict};

pub(super) struct OpenTask {
    task: Task,
    answer: Answer,
    /// On that answer.
    verdict: Option<Verdict>,
}

impl Playground {
    pub fn task(&self) -> Option<&Task> {
        self.open.task.as_ref().map(|open| &open.task)
    }

    /// What is built in place of the task's functions: the student's text, or else the starter.
    pub fn answer(&self) -> Option<&Answer> {
        self.open.task.as_ref().map(|open| &open.answer)
    }

    /// The scene, if it was built from the answer as it stands.
    pub fn answered_scene(&self) -> Option<&Arc<Scene>> {
        self.scene().filter(|scene| self.answer().is_some() && scene.options.answer.as_ref() == self.answer())
    }

    /// None while the answer has yet to build or to be judged.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.open.task.as_ref()?.verdict.as_ref()
    }

    pub fn attempts(&self) -> &Attempts {
        &self.attempts
    }

    /// At the present step's task.
    pub fn attempt(&self) -> Option<&Attempt> {
        self.attempts.get(&self.task()?.id)
    }

    /// With the answer as it stands.
    pub fn has_passed(&self, id: &str) -> bool {
        self.attempts.get(id).is_some_and(Attempt::is_passed)
    }

    pub fn status(&self) -> Status {
        if self.attempt().is_some_and(Attempt::is_passed) {
            Status::Passed
        } else if self.diagnostics.iter().any(Diagnostic::is_error) || matches!(self.verdict(), Some(Verdict::Error(_)))
        {
            Status::Stuck
        } else {
            Status::Working
        }
    }

    pub fn offers_solutions(&self) -> bool {
        self.offers_solutions
    }

    /// The functions in a file that the student is not to see: those of the open task, and while solutions are not
    /// offered those of every task. Passing a task frees its own.
    pub fn hidden_functions(&self, file: &Path) -> Vec<String> {
        let is_beside = |shader: &Path| shader.parent().is_some_and(|folder| file.starts_with(folder));
        let is_hidden = |task: &&Task| {
            let is_due = !self.offers_solutions || self.task().is_some_and(|open| open.id == task.id);
            let is_freed = self.attempts.get(&task.id).is_some_and(|attempt| attempt.passed.is_some());
            // Another scene's task can be in a shared file, and not in one of this scene's own.
            is_due && !is_freed && (is_beside(&task.place.shader) || !is_beside(&self.place.shader))
        };
        let tasks = self.catalog().tasks.iter().filter(|_| !Task::is_answer(file));
        tasks.filter(is_hidden).flat_map(|task| task.functions.clone()).collect()
    }

    /// Works out what follows from the step and the attempts. Returns whether another answer has to be built.
    pub(super) fn follow_task(&mut self) -> bool {
        let wanted = self.step().and_then(|(index, step)| Task::of(&self.place, index, step)).map(|shown| {
            let text = self.attempts.get(&shown.id).and_then(|attempt| attempt.text.clone());
            // The starter's comments are in the student's language.
            let text = text.unwrap_or(shown.starter.clone());
            let task = self.catalog().tasks.iter().find(|task| task.id == shown.id).cloned().unwrap_or(shown);
            OpenTask { answer: task.answer(text), task, verdict: None }
        });
        let is_same = wanted.as_ref().map(|open| (&open.task, &open.answer)) == self.task().zip(self.answer());
        if !is_same {
            self.open.task = wanted;
        }
        !is_same
    }

    pub(super) fn change_attempt(&mut self, id: String, change: impl FnOnce(&mut Attempt)) {
        let before = self.attempts.get(&id).cloned().unwrap_or_default();
        let mut attempt = before.clone();
        change(&mut attempt);
        if attempt != before {
            self.attempts.insert(id, attempt);
            self.effects.push_back(Effect::KeepAttempts);
        }
    }

    pub(super) fn take_verdict(&mut self, verdict: Verdict) {
        let Some(open) = &mut self.open.task else { return };
        let (id, text) = (open.task.id.clone(), Some(open.answer.file.text.clone()));
        open.verdict = Some(verdict.clone());
        self.change_attempt(id, |attempt| match verdict {
            Verdict::Passed => attempt.passed = text,
            // The task has changed since.
            Verdict::Differs(_) | Verdict::Error(_) if attempt.passed == text => attempt.passed = None,
            _ => {}
        });
        self.publish();
    }
}
