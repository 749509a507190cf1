//! What goes into a frame's next slice.

use super::{Frame, Pace, Parts, Submitted, picture_steps};
use crate::diagnostic::Diagnostic;
use crate::gpu::costs::{Choice, Slice};
use crate::gpu::encode::{Piece, Recorder, Run};
use crate::gpu::instance::Job;
use crate::gpu::step::Step;
use crate::gpu::stopwatch::Stopwatch;
use crate::gpu::{Gpu, Instance, Program};
use crate::manifest::When;
use crate::params::{Inputs, tick_at};
use crate::timeline::FrameRequest;

/// The seconds of replay after which a live picture shows how far it has got.
const REPLAY_BETWEEN_PICTURES: f64 = 0.05;
/// What recording a run costs the host, in seconds. It keeps a slice of tiny ticks short.
const RECORDING: f64 = 1e-4;

impl Frame {
    pub(super) fn record_slice(&mut self, parts: &mut Parts) -> Result<Submitted, Diagnostic> {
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
        let is_redrawn = number.is_some_and(|number| number < instance.next_frame);
        let count = instance.frames_drawn.saturating_sub(is_redrawn.into());
        let counts = scene.counts_frames() && request.frame.is_none();
        // Where nothing was recorded, a file shows what a frame at every tick would have led to.
        let runs_up = counts && self.pace != Pace::Live && frames.is_none() && count < last_tick;
        let run_up = runs_up.then(|| request.clone().animated_at(job.inputs.at_tick(count).time));
        let inputs = match &recalled {
            None => run_up.as_ref().map_or(job.inputs, |run_up| run_up.inputs().at_tick(count)),
            Some(recalled) if earlier.is_some() => recalled.inputs(),
            Some(FrameRequest { time, delta_time, .. }) => {
                Inputs { time: *time, delta_time: *delta_time, ..job.inputs }
            }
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
        run.is_redrawn = is_redrawn;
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
