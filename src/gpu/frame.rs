//! One picture on its way: the once-passes, the ticks and earlier frames that lead up to it, and its own passes.
//!
//! It goes to the GPU in slices, one at a time, so that whatever else draws never waits for more than one.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::costs::{Choice, Slice};
use super::encode::{Piece, Recorder, Run};
use super::instance::Job;
use super::step::Step;
use super::stopwatch::Stopwatch;
use super::{Gpu, Instance, Program, Readback, Tap, Timer, View};
use crate::diagnostic::Diagnostic;
use crate::manifest::When;
use crate::params::{Inputs, TICKS_PER_SECOND, tick_at};
use crate::timeline::{FrameRequest, Timeline};

/// For a caller that waits for the whole replay, which would otherwise look like a hang.
const MAX_REPLAYED_TICKS: u64 = 3600 * TICKS_PER_SECOND as u64;
/// The seconds of replay after which a live picture shows how far it has got.
const REPLAY_BETWEEN_PICTURES: f64 = 0.05;
/// What recording a run costs the host, in seconds. It keeps a slice of tiny ticks short.
const RECORDING: f64 = 1e-4;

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

    fn record_slice(&mut self, parts: &mut Parts) -> Result<Submitted, Diagnostic> {
        let gpu = parts.gpu;
        let mut slice = parts.instance.costs.slice(self.pace.slice_length(gpu));
        // A pass's allowance is for the whole of it.
        if self.run.as_ref().is_none_or(|(run, _)| run.next.1 == 0) {
            parts.instance.watchdog.iter().for_each(|watchdog| watchdog.start(gpu, self.pace));
        }
        // A steady frame is one submit: each costs time, and lavapipe makes it wait for the one before.
        let mut batch = Batch { gpu, commands: Vec::new(), kinds: Vec::new(), stopwatch: None };
        let mut needs_count = false;
        while !self.is_recorded && !slice.is_closed {
            let (mut run, is_picture) = match self.run.take() {
                Some(run) => run,
                None => self.next_run(parts, &mut batch).inspect_err(|_| batch.submit())?,
            };
            let pieces;
            (pieces, needs_count) = take_pieces(&mut run, &mut slice, &self.program, parts);
            if !pieces.is_empty() || run.is_done() || needs_count {
                let draws_to_screen = run.steps.iter().any(|step| self.program.draws_to_screen(step.pipeline));
                if (is_picture || draws_to_screen) && run.screen.is_none() {
                    let is_drafted = !is_picture || !run.is_done() || parts.instance.watchdog.is_some();
                    self.is_drafted = is_drafted;
                    run.screen = parts.view.screen(gpu, is_drafted);
                }
                let is_last_tick = run.when == When::Tick && parts.instance.next_tick > self.request.inputs().tick();
                let timer = parts.timer.as_deref_mut().filter(|_| is_picture || is_last_tick);
                batch.kinds.push(run.when);
                let mut taps: Vec<_> =
                    parts.taps.iter_mut().map(|tap| &mut **tap).filter(|tap| tap.when == run.when).collect();
                if !run.has_begun() {
                    taps.iter_mut().for_each(|tap| tap.is_filled = false);
                }
                taps.retain(|_| is_picture || is_last_tick || run.when == When::Once);
                batch
                    .commands
                    .push(Recorder::new(gpu, &self.program, parts.instance, &mut run, timer).record(&pieces, taps));
            }
            self.is_recorded = is_picture && run.is_done();
            self.run = Some((run, is_picture)).filter(|(run, _)| !run.is_done());
            slice.is_closed |= !slice.holds(slice.seconds.max(RECORDING * batch.runs()));
        }
        batch.commands.extend(parts.instance.watchdog.as_mut().map(|watchdog| watchdog.finish(gpu)));
        batch.submit();
        parts.timer.iter_mut().for_each(|timer| timer.end_slice());
        let arguments = self.run.as_ref().filter(|_| needs_count).and_then(|(run, _)| {
            let step = &run.steps[run.next.0];
            Some(step.read_arguments(gpu, &self.program, parts.instance.indirect(&self.program, step)?))
        });
        let mut stopwatch = batch.stopwatch.unwrap_or_else(|| Stopwatch::start(gpu));
        stopwatch.stop(gpu);
        Ok(Submitted { slice, stopwatch, arguments })
    }

    /// The next tick, or the next recorded frame, or else the picture. Returns whether it is that.
    fn next_run(&mut self, parts: &mut Parts, batch: &mut Batch) -> Result<(Run, bool), Diagnostic> {
        let (gpu, timeline, instance, request) = (parts.gpu, parts.timeline, &mut *parts.instance, &self.request);
        let job = Job { gpu, program: &self.program, inputs: request.inputs(), sizes: &self.sizes };
        let scene = &self.program.scene;
        let frames =
            Some(timeline.feedback_until(request.time)).filter(|frames| !frames.is_empty() && scene.has_feedback());
        // Within the recording, the picture is its last frame and not one more.
        let last_frame = frames.as_ref().filter(|_| timeline.end() >= Some(request.time)).map(|frames| frames.end - 1);
        let earlier = Some(instance.next_frame)
            .filter(|number| frames.as_ref().is_some_and(|frames| *number < last_frame.unwrap_or(frames.end)));
        let number = earlier.or(last_frame);
        let last_tick = tick_at(number.and_then(|number| timeline.moment(number)).map_or(request.time, |m| m.time));
        let own_seconds = || self.steps.iter().map(|step| instance.costs.seconds(&self.program, step)).sum::<f64>();
        let has_waited = self.pace == Pace::Live
            && self.spent.max(self.effort.host.as_secs_f64()) > REPLAY_BETWEEN_PICTURES.max(2.0 * own_seconds());

        let tick = instance.next_tick;
        if tick <= last_tick && (!has_waited || frames.is_some()) {
            let recalled = timeline.for_tick(tick, request);
            let inputs = recalled.inputs().at_tick(tick);
            let run = Run::new(When::Tick, job.steps(When::Tick, &inputs)?);
            batch.write_uniforms(instance, &self.program, &run, &inputs);
            instance.next_tick = tick.saturating_add(1);
            return Ok((run, false));
        }
        let recalled = number.and_then(|number| timeline.recall(number, request));
        let repeats = number.is_some_and(|number| number < instance.next_frame);
        let count = instance.frames_drawn.saturating_sub(repeats.into());
        let counts = scene.counts_frames() && request.frame.is_none();
        // Where nothing was recorded, a file shows what a frame at every tick would have led to.
        let runs_up = counts && self.pace != Pace::Live && frames.is_none() && count < last_tick;
        let inputs = match &recalled {
            None if runs_up => job.inputs.at_tick(count),
            Some(recalled) if earlier.is_some() => recalled.inputs(),
            Some(FrameRequest { time, delta_time, .. }) => {
                Inputs { time: *time, delta_time: *delta_time, ..job.inputs }
            }
            None => job.inputs,
        };
        let inputs = Inputs { frame: request.frame.or(counts.then_some(count)), ..inputs };
        let is_picture = (earlier.is_none() && !runs_up) || has_waited;
        let mut steps = if recalled.is_some() || counts {
            picture_steps(&job, &Inputs { size: request.size, ..inputs })?
        } else {
            self.steps.clone()
        };
        let leaves_something = |step: &Step| {
            !self.program.is_shown_offscreen(step.pipeline)
                && (step.turn.begins != 0 || self.program.pass(step.pipeline).writes().next().is_some())
        };
        steps.retain(|step| is_picture || leaves_something(step));
        let mut run = Run::new(When::Frame, steps);
        run.repeats = repeats;
        batch.write_uniforms(instance, &self.program, &run, &inputs);
        instance.next_frame = number.map_or(instance.next_frame, |number| number + 1);
        instance.frames_drawn = count + 1;
        self.moment = (inputs.time, inputs.delta_time, inputs.frame);
        self.has_arrived = earlier.is_none() && tick > last_tick;
        Ok((run, is_picture))
    }
}

/// Commands that have yet to be submitted.
struct Batch<'a> {
    gpu: &'a Gpu,
    commands: Vec<wgpu::CommandBuffer>,
    /// Of each run in the slice. Those that have commands here come last.
    kinds: Vec<When>,
    stopwatch: Option<Stopwatch>,
}

impl Batch<'_> {
    fn runs(&self) -> f64 {
        self.kinds.len() as f64
    }

    /// A write takes effect at the start of a submit, so what reads the old values has to go first.
    fn write_uniforms(&mut self, instance: &mut Instance, program: &Program, run: &Run, inputs: &Inputs) {
        let when = run.when;
        // Each kind has its own uniforms, but all share the fed textures.
        let reads_textures = |kind| program.scene.plan.inputs_read(kind).next().is_some();
        let pending = &self.kinds[self.kinds.len() - self.commands.len()..];
        if pending.iter().any(|&kind| kind == when || (reads_textures(kind) && reads_textures(when))) {
            self.submit();
        }
        instance.write_inputs(self.gpu, program, when, inputs, &run.steps);
    }

    fn submit(&mut self) {
        self.stopwatch.get_or_insert_with(|| Stopwatch::start(self.gpu));
        self.gpu.queue.submit(self.commands.drain(..));
    }
}

/// Moves the run on by as much as the slice has room for. Returns too whether its next step has to be counted first.
fn take_pieces(run: &mut Run, slice: &mut Slice, program: &Program, parts: &mut Parts) -> (Vec<Piece>, bool) {
    let mut pieces = Vec::new();
    while let Some(step) = run.steps.get(run.next.0) {
        let (index, done) = run.next;
        let part = match parts.instance.costs.fill(slice, program, step, done) {
            Choice::Whole => None,
            Choice::Part(part) => Some(part),
            Choice::Count => return (pieces, true),
            Choice::Later => break,
        };
        let reached = part.as_ref().map(|part| done + part.cells()).filter(|&cells| cells < step.grid(program).cells());
        run.next = reached.map_or((index + 1, 0), |cells| (index, cells));
        parts.instance.bind(parts.gpu, program, step);
        parts.instance.place(parts.gpu, program, step, part.as_ref());
        pieces.push(Piece { step: index, part, is_last: reached.is_none() });
    }
    (pieces, false)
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
