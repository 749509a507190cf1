//! One picture and its simulation, and what becomes of them when a frame fails.
//!
//! The window's picture, the wipe's other half, a student's own view and an export each have a [`Player`]. It never
//! blocks: [`Player::start`] a frame, then [`Player::submit`] and [`Player::poll`] while it [`Player::is_busy`].

mod after_pass;
mod observing;
mod recovery;
mod shown;
mod taps;
mod timings;
mod tracing;

use std::sync::Arc;
use std::time::Duration;

use self::observing::Observers;
use self::recovery::Recovery;
use self::shown::Showing;
pub use self::timings::Timings;
use crate::diagnostic::Diagnostic;
use crate::gpu::{Effort, Frame, Gpu, Instance, Pace, Parts, PassStats, Program, Timer, View};
use crate::host::Wake;
use crate::playground::{Inspection, Outcome, Shown};
use crate::timeline::{FrameRequest, Timeline};

/// How often one who waits looks at the GPU, which is how finely slices are timed.
pub const POLL_INTERVAL: Duration = Duration::from_micros(500);

pub struct Player {
    gpu: Gpu,
    pace: Pace,
    program: Option<Arc<Program>>,
    instance: Instance,
    view: View,
    drawing: Option<Drawing>,
    /// Not yet taken by [`Self::poll`].
    outcome: Option<Outcome>,
    recovery: Recovery,
    showing: Option<Showing>,
    timings: Option<Timings>,
    observers: Observers,
    frames: u64,
    was_heavy: bool,
    /// Of the last frame that was done, until it is taken.
    effort: Option<Effort>,
}

struct Drawing {
    frame: Frame,
    /// What it shows in place of the picture.
    shown: Option<Shown>,
    is_reported: bool,
    is_wanted: bool,
}

impl Player {
    pub fn new(gpu: Gpu, pace: Pace) -> Self {
        let (program, instance, view, drawing, outcome, recovery, showing, timings, frames, effort) =
            Default::default();
        Self {
            gpu,
            pace,
            program,
            instance,
            view,
            drawing,
            outcome,
            recovery,
            showing,
            timings,
            observers: Observers::default(),
            frames,
            was_heavy: false,
            effort,
        }
    }

    /// Forgets the scene, but for its last picture.
    pub fn close_scene(&mut self) {
        let view = std::mem::take(&mut self.view);
        *self = Self { view, frames: self.frames, ..Self::new(self.gpu.clone(), self.pace) };
    }

    /// Carries on with nothing but the count of frames.
    pub fn replace_gpu(&mut self, gpu: Gpu) {
        *self = Self { frames: self.frames, ..Self::new(gpu, self.pace) };
    }

    pub fn clear_picture(&mut self) {
        self.view = View::default();
    }

    /// Draws with this from the next frame on. Resources that still fit it keep their contents.
    pub fn use_program(&mut self, program: Arc<Program>) {
        let is_same_scene = self.program.as_ref().is_some_and(|old| Arc::ptr_eq(&old.scene, &program.scene));
        let replaced = self.program.replace(program);
        if !is_same_scene {
            let recovery = &mut self.recovery;
            recovery.program = recovery.program.take().or(replaced.filter(|_| !recovery.has_failed));
            recovery.refused = None;
        }
    }

    /// The same for a caller that wants each failure as it is, with nothing drawn in its place.
    pub fn use_only(&mut self, program: Arc<Program>) {
        (self.program, self.recovery) = (Some(program), Recovery::default());
    }

    /// Does nothing while it is busy, or has no program.
    pub fn start(&mut self, mut request: FrameRequest, timeline: &Timeline) {
        let showing = self.showing.as_ref().and_then(Showing::program);
        let program = showing.map(|(program, _)| program).or(self.program.as_ref());
        let Some(program) = program.filter(|_| !self.is_busy()).cloned() else { return };
        let shown = showing.map(|(_, shown)| shown.clone());
        self.recovery.refused.take_if(|refused| *refused != request.values);
        if let Some(good) = self.recovery.values.as_ref().filter(|_| self.recovery.refused.is_some()) {
            (request.values, request.replays_values, request.animator) = (good.clone(), false, Default::default());
        }
        self.timings.iter_mut().for_each(|timings| timings.start(request.inputs().tick()));
        self.observers.take_frame(&self.gpu, &program, &request);
        let (pace, values) = (self.pace, request.values.clone());
        match Frame::new(&mut self.parts(shown.is_some(), timeline), program.clone(), request, pace) {
            Ok(frame) => self.drawing = Some(Drawing { frame, shown, is_reported: false, is_wanted: true }),
            Err(problem) => self.recover(problem, &program, shown.is_some(), values),
        }
        self.submit(timeline);
    }

    /// Gives the GPU the next slice, if it has finished the last.
    pub fn submit(&mut self, timeline: &Timeline) {
        self.advance(timeline, Frame::submit);
    }

    /// Takes in what the GPU has finished. Gives each frame's outcome once.
    pub fn poll(&mut self, timeline: &Timeline) -> Option<Outcome> {
        self.advance(timeline, Frame::poll);
        self.outcome.take()
    }

    /// Gives up the frame as soon as that does the simulation no harm.
    pub fn abandon(&mut self) {
        self.drawing.iter_mut().for_each(|drawing| drawing.is_wanted = false);
    }

    /// Blocks until the frame is done. For a thread that has nothing else to do; `check` may call it off.
    pub fn finish(
        &mut self,
        timeline: &Timeline,
        check: impl Fn() -> Result<(), Diagnostic>,
    ) -> Result<bool, Diagnostic> {
        let mut outcome = self.poll(timeline);
        while self.is_busy() {
            check()?;
            self.submit(timeline);
            self.gpu.wait_at_most(POLL_INTERVAL);
            outcome = self.poll(timeline).or(outcome);
        }
        match outcome {
            Some(Outcome::Shown { has_arrived, .. }) if !self.gpu.is_lost() => Ok(has_arrived),
            Some(Outcome::Failed(problem) | Outcome::ValuesRefused(problem) | Outcome::Reverted(problem, _)) => {
                Err(problem)
            }
            _ => Err(Diagnostic::error("the GPU stopped before the picture was drawn")),
        }
    }

    /// Starts and finishes a frame that has no recorded past. Returns whether the simulation reached its time.
    pub fn draw(&mut self, request: impl Into<FrameRequest>) -> Result<bool, Diagnostic> {
        self.start(request.into(), &Timeline::default());
        self.finish(&Timeline::default(), || Ok(()))
    }

    fn parts<'a>(&'a mut self, is_shown: bool, timeline: &'a Timeline) -> Parts<'a> {
        let keeps_depth = self.view.keeps_depth;
        let view = self.showing.as_mut().filter(|_| is_shown).map_or(&mut self.view, |showing| &mut showing.view);
        view.keeps_depth = keeps_depth;
        let timer = self.timings.as_mut().and_then(Timings::timer);
        Parts { gpu: &self.gpu, instance: &mut self.instance, view, timeline, timer, taps: self.observers.taps() }
    }

    fn advance(&mut self, timeline: &Timeline, step: fn(&mut Frame, &mut Parts) -> Result<(), Diagnostic>) {
        let Some(mut drawing) = self.drawing.take().filter(|_| !self.gpu.is_lost()) else { return };
        let stepped = step(&mut drawing.frame, &mut self.parts(drawing.shown.is_some(), timeline));
        if stepped.is_ok() && drawing.frame.is_shown() && !std::mem::replace(&mut drawing.is_reported, true) {
            self.accept(&drawing);
        }
        let frame = &drawing.frame;
        let timer = self.timings.as_mut().and_then(Timings::timer);
        if stepped.is_ok() && frame.is_done() {
            timer.into_iter().for_each(Timer::finish);
            self.was_heavy = !frame.is_light(&self.gpu, &self.instance);
            self.effort = Some(Effort { gpu: frame.effort.gpu.filter(|_| frame.has_arrived), ..frame.effort });
            self.observers.drawn = Some(drawing.frame.into_drawn());
        } else if stepped.is_err() || (!drawing.is_wanted && frame.can_stop()) {
            timer.into_iter().for_each(Timer::discard);
            match stepped {
                Err(problem) => {
                    self.recover(problem, &frame.program, drawing.shown.is_some(), frame.request.values.clone())
                }
                Ok(()) => self.outcome = Some(Outcome::Abandoned),
            }
        } else {
            self.drawing = Some(drawing);
        }
    }

    /// Follows what is being inspected, and takes in what has arrived for it. Returns whether there is something new
    /// for the panels, and whether there has to be another frame.
    pub fn inspect(&mut self, wanted: &Inspection, wake: &Wake) -> (bool, bool) {
        let (mut has_news, mut is_stale) = (false, wanted.keeps_depth && !self.view.keeps_depth);
        self.view.keeps_depth = wanted.keeps_depth;
        if wanted.is_timed != self.timings.is_some() {
            self.time_with(wanted.is_timed.then(|| Timer::new(&self.gpu)));
        }
        if let Some(timings) = &mut self.timings {
            has_news |= timings.collect();
            is_stale |= timings.owes_a_frame() && self.drawing.is_none();
        }
        match (&wanted.shown, &self.program) {
            (Some(shown), Some(program)) => {
                let showing = self.showing.get_or_insert_with(|| Showing::new(&self.gpu));
                let has_built = showing.follow(&self.gpu, program, shown, wake);
                if std::mem::replace(&mut showing.look, wanted.look) != wanted.look {
                    self.frames += u64::from(showing.repaint());
                }
                (has_news || has_built, is_stale || has_built)
            }
            // Its frame has to end in its own view.
            _ if self.drawing.as_ref().is_some_and(|drawing| drawing.shown.is_some()) => {
                self.abandon();
                (has_news, is_stale)
            }
            _ => (has_news, is_stale | self.showing.take().is_some()),
        }
    }

    pub fn time_with(&mut self, timer: Option<Timer>) {
        self.timings = timer.map(Timings::new);
    }

    /// Blocks until the last frame's times have come.
    pub fn wait_for_timings(&mut self) -> &[PassStats] {
        while let Some(timings) = self.timings.as_mut().filter(|timings| timings.is_waiting() && !self.gpu.is_lost()) {
            self.gpu.wait();
            timings.collect();
        }
        self.timings.as_ref().map_or(&[], Timings::passes)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        self.program.as_ref()
    }

    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// Whether a frame is under way, or still on the GPU.
    pub fn is_busy(&self) -> bool {
        self.drawing.is_some()
    }

    /// Whether it is one that has yet to become the picture.
    pub fn is_drawing(&self) -> bool {
        self.drawing.as_ref().is_some_and(|drawing| !drawing.is_reported)
    }

    /// Whether what is left of it, or else a frame like the last, would take no longer than a slice.
    pub fn is_light(&self) -> bool {
        self.drawing.as_ref().map_or(!self.was_heavy, |drawing| drawing.frame.is_nearly_done(&self.gpu, &self.instance))
    }

    pub fn take_effort(&mut self) -> Option<Effort> {
        self.effort.take()
    }

    /// What the last frame was drawn from, until the next one starts.
    pub fn last_request(&self) -> Option<&FrameRequest> {
        self.observers.drawn.as_ref().map(|(_, request)| request)
    }

    /// Goes up with every picture.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The last whole picture. While a scene is opening, it is still the previous scene's.
    pub fn picture(&self) -> Option<&wgpu::TextureView> {
        self.showing.as_ref().and_then(Showing::picture).or(self.view.picture())
    }

    /// The picture's depth, while it is kept.
    pub fn depth(&self) -> Option<&wgpu::TextureView> {
        self.showing.as_ref().and_then(Showing::view).unwrap_or(&self.view).depth()
    }

    /// While a variable is the picture: its exact values.
    pub fn shown_values(&self) -> Option<&wgpu::TextureView> {
        self.showing.as_ref()?.view()?.picture()
    }

    /// What those are the values of. It follows the inspection once a build has ended.
    pub fn shown(&self) -> Option<&Shown> {
        self.showing.as_ref()?.drawn.as_ref()
    }

    /// Why the variable is not the picture.
    pub fn shown_problem(&self) -> Option<&Diagnostic> {
        self.showing.as_ref()?.problem()
    }

    pub fn timings(&self) -> Option<&Timings> {
        self.timings.as_ref()
    }
}
