//! Keeps a trace up with the target, the code and the frames.

use std::sync::Arc;

use naga::ShaderStage;

use super::taps::{Rest, Taps};
use crate::diagnostic::Diagnostic;
use crate::gpu::{Aim, BuildOptions, Gpu, Order, Pace, Program, Traced, Tracer};
use crate::host::Wake;
use crate::jobs::{Latest, Priority, Task};
use crate::params::Inputs;
use crate::scene::Scene;
use crate::scene::plan::Asset;
use crate::timeline::Timeline;
use crate::trace::{Invocation, Target, Trace};

/// All that recording code depends on. The invocation is not among it, so a new one compiles nothing.
type Recording = (Asset<Scene>, BuildOptions, ShaderStage, Vec<usize>);

pub(super) struct Tracing {
    /// Until there is one, the code for a pixel is only compiled, so that the first need not wait for that.
    target: Option<Target>,
    /// For the target and the latest inputs.
    aim: Option<Result<Aim, Diagnostic>>,
    pub taps: Taps,
    build: Latest<Recording, Result<Arc<Program>, Diagnostic>>,
    tracer: Option<Tracer>,
    /// No trace of the target and the last frame has been started.
    is_stale: bool,
    answer: Option<Result<Arc<Trace>, Diagnostic>>,
}

impl Tracing {
    pub fn new() -> Self {
        let (target, aim, taps, build, tracer, answer) = Default::default();
        Self { target, aim, taps, build, tracer, is_stale: true, answer }
    }

    pub fn retarget(&mut self, target: Option<&Target>) {
        if self.target.as_ref() != target {
            (self.target, self.aim, self.is_stale) = (target.cloned(), None, true);
        }
    }

    /// The latest trace, or why there is none.
    pub fn answer(&self) -> Option<&Result<Arc<Trace>, Diagnostic>> {
        self.answer.as_ref().filter(|_| self.target.is_some())
    }

    /// Before a frame, so that it fills the taps.
    pub fn take_frame(&mut self, gpu: &Gpu, program: &Program, inputs: &Inputs) {
        self.take_aim(gpu, program, inputs);
        self.taps.take_frame();
        self.is_stale = true;
    }

    fn take_aim(&mut self, gpu: &Gpu, program: &Program, inputs: &Inputs) {
        let middle = Invocation::Pixel([0.5; 2]).into();
        let aim = self.aim.insert(Aim::new(gpu, program, self.target.as_ref().unwrap_or(&middle), inputs));
        let aim = aim.as_ref().ok().filter(|_| self.target.is_some());
        self.taps.want(aim.map(|aim| aim.taps(&program.scene.plan)).unwrap_or_default());
    }

    pub fn is_on_gpu(&self) -> bool {
        self.taps.is_busy() || self.tracer.as_ref().is_some_and(Tracer::is_busy)
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// Returns whether there is a new answer.
    pub fn advance(&mut self, (gpu, pace): (&Gpu, Pace), rest: Option<Rest>, timeline: &Timeline, wake: &Wake) -> bool {
        let mut answer = self.collect(gpu).transpose();
        if let Some(rest) = rest.filter(|_| self.is_stale && !self.is_on_gpu()) {
            let started = self.start((gpu, pace), rest, timeline, wake);
            self.is_stale &= started.is_ok();
            answer = started.and_then(|()| self.collect(gpu)).transpose().or(answer);
        }
        let is_news = |answer: &Result<_, _>| {
            answer.is_ok() || answer.as_ref().err() != self.answer.as_ref().and_then(|old| old.as_ref().err())
        };
        let Some(answer) = answer.filter(|answer| self.target.is_some() && is_news(answer)) else { return false };
        self.answer = Some(answer);
        true
    }

    fn collect(&mut self, gpu: &Gpu) -> Result<Option<Arc<Trace>>, Diagnostic> {
        self.taps.advance(gpu).inspect_err(|_| self.is_stale = false)?;
        Ok(match self.tracer.as_mut().map(Tracer::advance).transpose()?.flatten() {
            Some(Traced::Done(trace)) => Some(trace.into()),
            Some(Traced::Outgrown) => {
                self.is_stale = true;
                None
            }
            None => None,
        })
    }

    /// Does as much towards a trace as can be done now.
    fn start(
        &mut self,
        (gpu, pace): (&Gpu, Pace),
        rest: Rest,
        timeline: &Timeline,
        wake: &Wake,
    ) -> Result<(), Diagnostic> {
        let Rest { program, instance, request, .. } = rest;
        if self.aim.is_none() {
            self.take_aim(gpu, program, &request.inputs());
        }
        let Some(aim) = self.aim.clone().transpose()? else { return Ok(()) };
        let wanted = (Asset(program.scene.clone()), program.options.clone(), aim.stage, aim.recording.clone());
        self.build.ask(wanted.clone(), || {
            let (gpu, (Asset(scene), options, stage, passes), wake) = (gpu.clone(), wanted.clone(), wake.clone());
            Task::spawn(
                Priority::Normal,
                move || Program::recording(&gpu, scene, options, (stage, &passes), pace),
                move || wake(),
            )
        });
        let Some(target) = &self.target else {
            (self.is_stale, self.answer) = (self.build.is_busy(), None);
            return Ok(());
        };
        let are_ready = self.taps.are_ready(gpu, rest)?;
        if let Some((_, built)) = self.build.get().filter(|(built, _)| *built == wanted && are_ready) {
            let (program, taps) = (&built.clone()?, &self.taps.all);
            let tracer = self.tracer.get_or_insert_with(|| Tracer::new(gpu, pace));
            tracer.start(&Order { target, aim: &aim, program, taps, instance, request, timeline })?;
            self.is_stale = false;
        }
        Ok(())
    }
}
