//! One picture on its way: the once-passes, the ticks and earlier frames that lead up to it, and its own passes.
//!
//! It goes to the GPU in slices, one at a time, so that whatever else draws never waits for more than one.

mod slicing;

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::costs::Slice;
use super::encode::Run;
use super::instance::Job;
use super::step::Step;
use super::stopwatch::Stopwatch;
use super::{Gpu, Instance, Program, Readback, Tap, Timer, View};
use crate::diagnostic::Diagnostic;
use crate::manifest::When;
use crate::params::{Inputs, TICKS_PER_SECOND};
use crate::timeline::{FrameRequest, Timeline};

/// For a caller that waits for the whole replay, which would otherwise look like a hang.
const MAX_REPLAYED_TICKS: u64 = 3600 * TICKS_PER_SECOND as u64;

/// Who waits for the pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Someone who watches them move. After a jump in time, pictures show the simulation on its way.
    Live,
    /// A file. Each picture is of its own time, and loops get more patience.
    Exact,
    /// The same, for timing: a frame is cut only where a system might take it for a hang.
    Measured,
}

impl Pace {
    /// In seconds. On a software adapter the interface itself takes longer than this to draw.
    pub(super) fn slice_length(self, gpu: &Gpu) -> f64 {
        match self {
            Self::Measured => 0.3,
            _ if gpu.is_software() => 0.016,
            _ => 0.011,
        }
    }
}

/// What a frame draws with, and into.
pub struct Parts<'a> {
    pub gpu: &'a Gpu,
    pub instance: &'a mut Instance,
    pub view: &'a mut View,
    pub timeline: &'a Timeline,
    pub timer: Option<&'a mut Timer>,
    pub taps: Vec<&'a mut Tap>,
}

pub struct Frame {
    pub program: Arc<Program>,
    pub request: FrameRequest,
    /// Whether the picture is of the request's time.
    pub has_arrived: bool,
    pub effort: Effort,
    /// The time that the picture's passes are given, their step in time, and the count of frames. A replay has them
    /// from the recording.
    moment: (f64, f64, Option<u64>),
    pace: Pace,
    sizes: Vec<[u32; 3]>,
    /// The picture's own passes.
    steps: Vec<Step>,
    /// Whether the run that is under way is the picture's.
    run: Option<(Run, bool)>,
    on_gpu: Option<Submitted>,
    is_recorded: bool,
    /// It goes to a draft first, since it may be seen half done or turn out to have a runaway loop.
    is_drafted: bool,
    /// Estimated seconds, of the slices so far.
    spent: f64,
}

/// What a frame has taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub slices: u32,
    /// The most that one of them can have taken.
    pub longest_slice: Duration,
    /// For recording and submitting.
    pub host: Duration,
    /// None if some of it may have gone on compiling.
    pub gpu: Option<Duration>,
}

struct Submitted {
    slice: Slice,
    stopwatch: Stopwatch,
    /// The next step's indirect arguments.
    arguments: Option<Readback>,
}

impl Frame {
    pub fn new(
        parts: &mut Parts,
        program: Arc<Program>,
        request: FrameRequest,
        pace: Pace,
    ) -> Result<Self, Diagnostic> {
        let (started, gpu, inputs) = (Instant::now(), parts.gpu, request.inputs());
        let sizes = program.scene.sizes(&inputs, &gpu.device.limits())?;
        let job = Job { gpu, program: &program, inputs, sizes: &sizes };
        let steps = picture_steps(&job, &inputs)?;
        let once = guarded(parts, &program, |Parts { instance, view, timeline, .. }| {
            view.prepare(gpu, &program, inputs.size)?;
            instance.adopt(&job);
            instance.costs.follow_inputs(&program, &inputs);
            instance.seek(&job, timeline, request.replays_values, pace);
            instance.watchdog.iter_mut().for_each(|watchdog| watchdog.follow_inputs(&inputs, pace));
            let reached = if program.scene.counts_frames() { instance.frames_drawn } else { instance.next_tick };
            if pace != Pace::Live && inputs.tick().saturating_sub(reached) > MAX_REPLAYED_TICKS {
                let problem =
                    program.scene.shader.source.error(None, "reaching this time takes more than an hour of ticks");
                return Err(problem.hint("in scene.ron, let `history` say how many seconds decide the state"));
            }
            let once = instance.take_once_steps(&job)?;
            if !once.is_empty() {
                instance.write_inputs(gpu, &program, When::Once, &inputs.at_tick(0), &once);
            }
            Ok(once)
        })?;
        Ok(Self {
            run: (!once.is_empty()).then(|| (Run::new(When::Once, once), false)),
            effort: Effort { host: started.elapsed(), gpu: Some(Duration::ZERO), ..Effort::default() },
            has_arrived: true,
            moment: (request.time, request.delta_time, request.frame),
            on_gpu: None,
            is_recorded: false,
            is_drafted: false,
            spent: 0.0,
            program,
            request,
            pace,
            sizes,
            steps,
        })
    }

    /// Its program, and what its picture was drawn from.
    pub fn into_drawn(self) -> (Arc<Program>, FrameRequest) {
        let (time, delta_time, frame) = self.moment;
        (self.program, FrameRequest { time, delta_time, frame, ..self.request })
    }

    /// Whether the view's picture is this one, to anything that is submitted from now on.
    pub fn is_shown(&self) -> bool {
        self.is_recorded && !self.is_drafted
    }

    pub fn is_done(&self) -> bool {
        self.is_shown() && self.on_gpu.is_none()
    }

    /// Whether dropping it now would leave the instance as a whole tick or frame did.
    pub fn can_stop(&self) -> bool {
        let is_harmless = |&(_, is_picture): &(Run, bool)| is_picture && !self.program.scene.has_feedback();
        self.on_gpu.is_none() && self.run.as_ref().is_none_or(is_harmless)
    }

    /// Whether what is left of it is expected to be no more than a slice.
    pub fn is_nearly_done(&self, gpu: &Gpu, instance: &Instance) -> bool {
        let seconds = |step: &Step| instance.costs.seconds(&self.program, step);
        let left = match &self.run {
            _ if self.is_recorded => 0.0,
            Some((run, true)) => {
                let (index, done) = run.next;
                let step = &run.steps[index];
                let ran = seconds(step) * done as f64 / step.grid(&self.program).cells().max(1) as f64;
                run.steps[index..].iter().map(seconds).sum::<f64>() - ran
            }
            Some((run, false)) => run.steps.iter().chain(&self.steps).map(seconds).sum(),
            None => self.steps.iter().map(seconds).sum(),
        };
        instance.costs.slice(self.pace.slice_length(gpu)).holds(left)
    }

    /// Whether another like it is expected to be one slice.
    pub fn is_light(&self, gpu: &Gpu, instance: &Instance) -> bool {
        let seconds = self.steps.iter().map(|step| instance.costs.seconds(&self.program, step)).sum();
        instance.costs.slice(self.pace.slice_length(gpu)).holds(seconds)
    }

    /// Takes in the slice on the GPU, if it has ended. A loop that ran away in it is an error.
    pub fn poll(&mut self, parts: &mut Parts) -> Result<(), Diagnostic> {
        let (gpu, program) = (parts.gpu, self.program.clone());
        let Some(submitted) = &mut self.on_gpu else { return Ok(()) };
        let Some(took) = submitted.stopwatch.read(gpu) else { return Ok(()) };
        if let Some(cause) = gpu.take_late_error() {
            *parts.instance = Instance::default();
            return Err(program.scene.shader.source.error(None, cause));
        }
        if parts.instance.watchdog.as_ref().is_some_and(|watchdog| !watchdog.has_verdict()) {
            return Ok(());
        }
        let arguments = match submitted.arguments.as_ref().map(Readback::poll) {
            Some(None) => return Ok(()),
            arguments => arguments.flatten().transpose()?,
        };
        self.effort.longest_slice = self.effort.longest_slice.max(Duration::from_secs_f64(*took.end()));
        log::trace!("slice: {took:.4?} s for {:?}", submitted.slice);
        let seconds = parts.instance.costs.learn(&submitted.slice, took).map(Duration::from_secs_f64);
        self.effort.gpu = self.effort.gpu.zip(seconds).map(|(so_far, more)| so_far + more);
        self.spent += submitted.slice.seconds;
        self.on_gpu = None;

        if let Some((when, problem)) = parts.instance.watchdog.as_mut().and_then(|watchdog| watchdog.take_runaway(gpu))
        {
            self.drop_half_done(parts.instance, when);
            return Err(problem);
        }
        if let Some(((run, _), arguments)) = self.run.as_mut().zip(arguments) {
            let (counted, when) = (run.steps[run.next.0].count(gpu, &program, &arguments.words()), run.when);
            counted.inspect_err(|_| self.drop_half_done(parts.instance, when))?;
        }
        if self.is_recorded && std::mem::take(&mut self.is_drafted) {
            parts.view.publish(gpu);
        }
        Ok(())
    }

    /// What a pass of this kind left half done would outlast the frame.
    fn drop_half_done(&self, instance: &mut Instance, when: When) {
        if when != When::Frame || self.run.as_ref().is_some_and(|(run, _)| run.when != When::Frame) {
            *instance = Instance::default();
        }
    }

    /// Submits the next slice, unless one is on the GPU or none is left.
    pub fn submit(&mut self, parts: &mut Parts) -> Result<(), Diagnostic> {
        if self.on_gpu.is_some() || self.is_recorded {
            return Ok(());
        }
        let (started, program) = (Instant::now(), self.program.clone());
        let submitted = guarded(parts, &program, |parts| self.record_slice(parts));
        self.effort.host += started.elapsed();
        self.effort.slices += 1;
        submitted.map(|submitted| self.on_gpu = Some(submitted))
    }
}

/// The frame passes, and then those that are drawn once more to show a variable.
fn picture_steps(job: &Job, inputs: &Inputs) -> Result<Vec<Step>, Diagnostic> {
    let mut steps = job.steps(When::Frame, inputs)?;
    for pipeline in (0..job.program.passes.len()).filter(|&pipeline| job.program.is_shown_offscreen(pipeline)) {
        let shown = Step::again(job.gpu, job.program, (pipeline, None), &job.scope(inputs))?;
        steps.extend(shown);
    }
    Ok(steps)
}

/// An error that wgpu raises leaves some of what was made invalid, so all of it goes.
fn guarded<T>(
    parts: &mut Parts,
    program: &Program,
    work: impl FnOnce(&mut Parts) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let gpu = parts.gpu;
    gpu.catch(|| work(parts)).unwrap_or_else(|cause| {
        (*parts.instance, *parts.view) = Default::default();
        Err(program.scene.shader.source.error(None, cause))
    })
}
