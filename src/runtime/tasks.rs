//! Judges the open task's answer between frames, and keeps the student's attempts in step with other windows.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use super::Runtime;
use crate::diagnostic::Diagnostic;
use crate::jobs::{self, Priority};
use crate::playground::Event;
use crate::scene::Scene;
use crate::scene::plan::Asset;
use crate::task::checker::{Reference, advance};
use crate::task::{Task, Verdict};

/// How often a check is taken further.
const POLL: Duration = Duration::from_millis(1);
/// How often, at most, the attempts are read again.
const LOOK: Duration = Duration::from_millis(500);

type Work<T> = Pin<Box<dyn Future<Output = T> + Send>>;

pub(super) struct Judging {
    task: Task,
    reference: Option<Arc<Reference>>,
    /// The build whose answer has been judged, or is being.
    scene: Option<Asset<Scene>>,
    /// It outlasts edits of the answer.
    drawing: Option<Work<Result<Arc<Reference>, Diagnostic>>>,
    /// Gives none if the reference is out of date.
    check: Option<Work<Option<Verdict>>>,
    alarm: Option<jobs::Task<()>>,
}

impl Runtime {
    pub(super) fn follow_attempts(&mut self) {
        if !self.catalog().tasks.is_empty() && self.now() >= self.attempts_read + LOOK {
            self.attempts_read = self.now();
            let attempts = self.attempts.refresh(self.playground.place());
            if attempts != *self.playground.attempts() {
                self.handle(Event::Attempts(attempts));
            }
        }
    }

    pub(super) fn judge_answer(&mut self) {
        let task = self.playground.task().filter(|_| self.draws_comparison && !self.player.gpu().is_lost());
        self.judging.take_if(|judging| Some(&judging.task) != task);
        let Some(task) = task else { return };
        let judging = self.judging.get_or_insert_with(|| {
            let (reference, scene, drawing, check, alarm) = Default::default();
            Judging { task: task.clone(), reference, scene, drawing, check, alarm }
        });
        // The student's own picture comes first, and leaves the pipelines compiled.
        let built = self.playground.answered_scene().cloned().map(Asset);
        if built != judging.scene {
            (judging.scene, judging.check) = (built, None);
            judging.start(self.player.gpu());
        }
        let verdict = judging.advance(self.player.gpu());
        judging.alarm.take_if(|alarm| alarm.poll().is_some());
        if judging.alarm.is_none() && (judging.drawing.is_some() || judging.check.is_some()) {
            let wake = self.outbox.1.clone();
            let ring = |done: Box<dyn FnOnce(()) + Send>| jobs::after(POLL, Priority::Normal, || done(()));
            judging.alarm = Some(jobs::Task::from_callback(ring, move || wake()));
        }
        if let Some(verdict) = verdict.filter(|_| !self.gpu().is_lost()) {
            self.handle(Event::Judged(verdict));
        }
    }
}

impl Judging {
    /// Starts whatever the built answer needs next.
    fn start(&mut self, gpu: &crate::gpu::Gpu) {
        let Some(answer) = self.scene.as_ref().and_then(|scene| scene.0.options.answer.as_ref()) else { return };
        let text = answer.file.text.clone();
        if let Some(reference) = self.reference.clone() {
            self.check = Some(Box::pin(async move {
                if reference.clone().is_current().await { Some(reference.judge(text).await) } else { None }
            }));
        } else if self.drawing.is_none() {
            self.drawing = Some(Box::pin(Reference::draw(gpu.clone(), self.task.clone())));
        }
    }

    fn advance(&mut self, gpu: &crate::gpu::Gpu) -> Option<Verdict> {
        if let Some(drawing) = &mut self.drawing {
            let drawn = advance(drawing.as_mut())?;
            self.drawing = None;
            match drawn {
                Ok(reference) => self.reference = Some(reference),
                Err(problem) => return self.scene.is_some().then_some(Verdict::Unjudged(problem)),
            }
            self.start(gpu);
        }
        let verdict = advance(self.check.as_mut()?.as_mut())?;
        self.check = None;
        if verdict.is_none() {
            self.reference = None;
            self.start(gpu);
        }
        verdict
    }
}
