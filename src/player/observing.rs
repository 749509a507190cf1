//! What looks into a frame after it has been drawn: a trace, and a resource after a pass.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::after_pass::Watching;
use super::taps::Rest;
use super::tracing::Tracing;
use super::{POLL_INTERVAL, Player};
use crate::diagnostic::Diagnostic;
use crate::gpu::{Gpu, Object, Program, Tap};
use crate::host::Wake;
use crate::jobs::{self, Priority};
use crate::playground::AfterPass;
use crate::timeline::{FrameRequest, Timeline};
use crate::trace::{Target, Trace};

/// How soon the front end is woken to look at the GPU again.
const PAUSE: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(super) struct Observers {
    tracing: Option<Box<Tracing>>,
    watching: Option<Box<Watching>>,
    /// The last frame, if the instance is as that left it.
    pub drawn: Option<(Arc<Program>, FrameRequest)>,
    is_alarm_set: Arc<AtomicBool>,
}

impl Observers {
    pub fn take_frame(&mut self, gpu: &Gpu, program: &Program, request: &FrameRequest) {
        self.drawn = None;
        self.tracing.iter_mut().for_each(|tracing| tracing.take_frame(gpu, program, &request.inputs()));
        self.watching.iter_mut().for_each(|watching| watching.take_frame(&program.scene.plan));
    }

    pub fn taps(&mut self) -> Vec<&mut Tap> {
        let traced = self.tracing.iter_mut().map(|tracing| &mut tracing.taps);
        traced
            .chain(self.watching.iter_mut().map(|watching| &mut watching.taps))
            .flat_map(|taps| &mut taps.all)
            .collect()
    }
}

impl Player {
    /// From now on, while `is_open`. Otherwise all that tracing needs is dropped.
    pub fn trace_while(&mut self, is_open: bool, target: Option<&Target>) {
        match is_open {
            true => self.observers.tracing.get_or_insert_with(|| Box::new(Tracing::new())).retarget(target),
            false => self.observers.tracing = None,
        }
    }

    pub fn keep_after_pass(&mut self, after_pass: Option<&AfterPass>) {
        let watching = &mut self.observers.watching;
        if watching.as_ref().map(|watching| &watching.wanted) != after_pass {
            let old = watching.take();
            *watching = after_pass.map(|wanted| Box::new(Watching::new(wanted.clone(), old.map(|old| *old))));
        }
    }

    /// Takes in what has arrived for them and starts what is due; `wake` is called when there is more to do. `is_moving`
    /// if another frame is about to start. Returns whether there is something new for the panels.
    pub fn advance_observers(&mut self, is_moving: bool, timeline: &Timeline, wake: &Wake) -> bool {
        let Observers { tracing, watching, drawn, is_alarm_set } = &mut self.observers;
        if self.gpu.is_lost() {
            return false;
        }
        let rest = self
            .program
            .as_ref()
            .zip(drawn.as_ref())
            .filter(|(program, (last, _))| Arc::ptr_eq(&program.scene, &last.scene));
        let rest = rest.map(|(program, (_, request))| Rest { program, instance: &self.instance, request, is_moving });
        let has_trace =
            tracing.as_mut().is_some_and(|tracing| tracing.advance((&self.gpu, self.pace), rest, timeline, wake));
        let has_resource = watching.as_mut().is_some_and(|watching| watching.advance(&self.gpu, rest));
        let is_on_gpu = tracing.iter().any(|tracing| tracing.is_on_gpu())
            || watching.iter().any(|watching| watching.taps.is_busy());
        if is_on_gpu && !is_alarm_set.swap(true, Ordering::Relaxed) {
            let (is_alarm_set, wake) = (is_alarm_set.clone(), wake.clone());
            jobs::after(PAUSE, Priority::Normal, move || {
                is_alarm_set.store(false, Ordering::Relaxed);
                wake();
            });
        }
        has_trace || has_resource
    }

    /// Blocks until the frame that has been drawn is traced.
    pub fn finish_trace(&mut self, timeline: &Timeline) -> Result<Arc<Trace>, Diagnostic> {
        let wake: Wake = Arc::new(|| ());
        while self.is_tracing() && !self.is_busy() && !self.gpu.is_lost() {
            self.advance_observers(false, timeline, &wake);
            jobs::sleep(POLL_INTERVAL);
        }
        let answer = self.trace().filter(|_| !self.is_tracing()).cloned();
        answer.unwrap_or_else(|| Err(Diagnostic::error("the GPU stopped before the picture was drawn")))
    }

    /// The latest trace, or why there is none. It stays while the next is on its way.
    pub fn trace(&self) -> Option<&Result<Arc<Trace>, Diagnostic>> {
        self.observers.tracing.as_ref()?.answer()
    }

    /// Whether a later one is on its way. None follows a frame that failed.
    pub fn is_tracing(&self) -> bool {
        let has_frame = self.is_busy() || self.observers.drawn.is_some();
        self.observers.tracing.iter().any(|tracing| tracing.is_on_gpu() || (tracing.is_stale() && has_frame))
    }

    /// The resource that is wanted after a pass. There is none after one that is switched off.
    pub fn resource_after_pass(&self) -> Option<&Object> {
        self.observers.watching.as_ref()?.object.as_ref()
    }
}
