//! One run of a program: its uniforms, its resources, and how far its simulation has got.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::encode::{Amount, Recorder, amounts};
use super::resource::{Allocated, Object};
use super::uniforms::Uniforms;
use super::view::Targets;
use super::watchdog::Watchdog;
use super::{Gpu, Program, Timer, View};
use crate::diagnostic::Diagnostic;
use crate::params::{Inputs, TICKS_PER_SECOND};
use crate::scene::count::Scope;
use crate::scene::manifest::When;
use crate::scene::plan::Source;

/// A replay waits for the GPU after this many ticks, so that work cannot pile up unseen.
const TICKS_PER_WAIT: u64 = 8;
/// For a caller that waits for the whole replay, which would otherwise look like a hang.
const MAX_REPLAYED_TICKS: u64 = 3600 * TICKS_PER_SECOND as u64;

/// How long a picture may wait for the simulation to reach its time.
#[derive(Clone, Copy, Debug)]
pub enum Pace<'a> {
    /// As long as it takes.
    Exact,
    /// The same, but [`Instance::check`] is left to the caller, who need not wait for the GPU at once.
    Unchecked,
    /// About this long; the next picture carries on.
    Within(Duration),
    /// As long as it takes, unless this is set.
    Unless(&'a AtomicBool),
}

/// Empty at first. It takes on whichever program it is rendered with, and keeps what still fits.
#[derive(Default)]
pub struct Instance {
    program: Option<Arc<Program>>,
    pub(super) resources: Vec<Allocated>,
    uniforms: Uniforms,
    /// One for each pass; emptied when anything in them is replaced.
    pub(super) bind_groups: Vec<wgpu::BindGroup>,
    /// For each once-pass by name, a hash of the code and the values that it last ran with.
    ran_once: HashMap<String, u64>,
    next_tick: u64,
    /// Only for a program with guarded loops.
    watchdog: Option<Watchdog>,
    /// A steady frame is one submit: each costs time, and lavapipe makes it wait for the one before.
    unsubmitted: Vec<wgpu::CommandBuffer>,
}

/// What stays the same while one picture is made.
struct Job<'a> {
    gpu: &'a Gpu,
    program: &'a Program,
    inputs: &'a Inputs<'a>,
    sizes: &'a [[u32; 3]],
}

impl Job<'_> {
    fn amounts(&self, when: When, inputs: &Inputs) -> Result<Vec<(usize, Amount)>, Diagnostic> {
        let scope = Scope { fields: &self.program.scene.fields, inputs, sizes: self.sizes };
        amounts(self.gpu, self.program, when, &scope)
    }
}

impl Instance {
    /// Brings the simulation to `inputs.time` and submits the picture. Returns whether it got there.
    ///
    /// A loop that runs away is an error: at [`Pace::Within`] or [`Pace::Unchecked`], of [`Self::check`] or a later call.
    pub fn render(
        &mut self,
        gpu: &Gpu,
        program: &Arc<Program>,
        inputs: &Inputs,
        view: &mut View,
        pace: Pace,
        mut timer: Option<&mut Timer>,
    ) -> Result<bool, Diagnostic> {
        let scene = &program.scene;
        let sizes = scene.sizes(inputs, &gpu.device.limits())?;
        let job = Job { gpu, program, inputs, sizes: &sizes };
        let frame = job.amounts(When::Frame, inputs)?;
        let rendered = gpu.catch(|| {
            let targets = view.prepare(gpu, program, inputs.size)?;
            self.adopt(&job, program);
            self.check_so_far(gpu)?;
            self.watchdog.iter().for_each(|watchdog| watchdog.start(gpu, pace));
            self.seek(&job);
            let recorded = self.run_once_passes(&job).and_then(|()| {
                let arrived = self.run_ticks(&job, pace, timer.as_deref_mut())?;
                self.run(&job, inputs, When::Frame, &frame, Some(targets), timer);
                self.show_offscreen(&job, targets).map(|()| arrived)
            });
            self.submit_with_clocks(gpu);
            if matches!(pace, Pace::Exact | Pace::Unless(_)) {
                self.check(gpu)?;
            }
            recorded
        });
        rendered.unwrap_or_else(|cause| {
            // Some of what was made is invalid.
            (*self, *view) = Default::default();
            Err(scene.shader.source.error(None, cause))
        })
    }

    /// Whether every loop so far has ended in time. Waits for the GPU, if the program has a loop that might not.
    pub fn check(&mut self, gpu: &Gpu) -> Result<(), Diagnostic> {
        self.watchdog.iter().for_each(|watchdog| watchdog.wait(gpu));
        self.check_so_far(gpu)
    }

    fn check_so_far(&mut self, gpu: &Gpu) -> Result<(), Diagnostic> {
        let Some((when, problem)) = self.watchdog.as_mut().and_then(|watchdog| watchdog.take_runaway(gpu)) else {
            return Ok(());
        };
        if when != When::Frame {
            // What the pass left half done would outlast the frame.
            *self = Self::default();
        }
        Err(problem)
    }

    /// A resource by its name in the plan, as the last render left it.
    pub fn resource(&self, name: &str) -> Option<&Object> {
        self.resources.iter().find(|resource| resource.name == name).map(|resource| &resource.current)
    }

    fn adopt(&mut self, job: &Job, program: &Arc<Program>) {
        let Job { gpu, sizes, .. } = *job;
        let wanted = || program.scene.plan.resources.iter().zip(sizes.iter().copied());
        if !self.program.as_ref().is_some_and(|current| Arc::ptr_eq(current, program)) {
            self.program = Some(program.clone());
            self.watchdog = Watchdog::new(gpu, program);
            self.uniforms = Uniforms::new(gpu, &program.scene);
        } else if self.resources.iter().zip(wanted()).all(|(held, (resource, size))| held.fits(resource, size)) {
            return;
        }
        let mut old = std::mem::take(&mut self.resources);
        let carry_over = |(resource, size)| {
            let kept = old.iter().position(|held| held.fits(resource, size)).map(|index| old.swap_remove(index));
            kept.unwrap_or_else(|| Allocated::new(gpu, resource, size)).follow(gpu, resource)
        };
        self.resources = wanted().map(carry_over).collect();
        self.bind_groups.clear();
    }

    fn empty(&mut self, job: &Job, index: usize) {
        let resource = &job.program.scene.plan.resources[index];
        if !self.resources[index].fresh {
            self.resources[index] = Allocated::new(job.gpu, resource, job.sizes[index]).follow(job.gpu, resource);
            self.bind_groups.clear();
        }
    }

    /// Starts the simulation afresh where it cannot get to the wanted tick by running on, or need not.
    fn seek(&mut self, job: &Job) {
        let Job { inputs, sizes, .. } = *job;
        let (plan, fields) = (&job.program.scene.plan, &job.program.scene.fields);
        let end = inputs.tick().saturating_add(1);
        let seconds = plan.history.as_ref().map(|history| history.value(&Scope { fields, inputs, sizes }));
        let start =
            seconds.map_or(0, |seconds| inputs.tick().saturating_sub((seconds * TICKS_PER_SECOND).ceil() as u64));
        let written = |when| (0..plan.resources.len()).filter(move |&index| plan.is_written(index, when));
        let is_all_new = || written(When::Tick).all(|index| self.resources[index].fresh);
        // A replay that has fallen a little behind a moving clock carries on, or it might never finish.
        let is_far_behind = self.next_tick.saturating_add(TICKS_PER_WAIT) < start;
        if end < self.next_tick || (plan.has_ticks() && seconds.is_some() && (is_far_behind || is_all_new())) {
            let feedback = written(When::Frame).filter(|&index| plan.resources[index].keeps_previous);
            written(When::Tick).chain(feedback).for_each(|index| self.empty(job, index));
            self.next_tick = start;
        }
        if !plan.has_ticks() {
            self.next_tick = end;
        }
    }

    fn run_once_passes(&mut self, job: &Job) -> Result<(), Diagnostic> {
        let (plan, fields) = (&job.program.scene.plan, &job.program.scene.fields);
        let inputs = job.inputs.at_tick(0);
        let mut runs = job.amounts(When::Once, &inputs)?;
        let signature = |index: usize| {
            let mut hasher = DefaultHasher::new();
            (job.program.passes[index].compiled.key, runs.iter().find(|(pass, _)| *pass == index)).hash(&mut hasher);
            let values = plan.passes[index].fields.iter().flat_map(|&field| fields.all[field].live_value(&inputs));
            values.for_each(|value| value.to_bits().hash(&mut hasher));
            hasher.finish()
        };
        let signatures: HashMap<_, _> =
            plan.passes_run(When::Once).map(|(index, pass)| (pass.name.clone(), signature(index))).collect();

        // A pass reruns on empty outputs, as it first did, so every other once-pass that uses them reruns too.
        let mut stale = vec![false; plan.passes.len()];
        while let Some((index, pass)) = plan.passes_run(When::Once).find(|(index, pass)| {
            let changed = self.ran_once.get(&pass.name) != signatures.get(&pass.name);
            !stale[*index] && (changed || pass.uses().any(|used| self.resources[used].fresh))
        }) {
            stale[index] = true;
            pass.writes().for_each(|written| self.empty(job, written));
        }
        self.ran_once = signatures;
        self.resources.iter_mut().for_each(|resource| resource.fresh = false);
        runs.retain(|(index, _)| stale[*index]);
        if !runs.is_empty() {
            self.run(job, &inputs, When::Once, &runs, None, None);
        }
        Ok(())
    }

    fn run_ticks(&mut self, job: &Job, pace: Pace, mut timer: Option<&mut Timer>) -> Result<bool, Diagnostic> {
        let (started, first, last) = (Instant::now(), self.next_tick, job.inputs.tick());
        if last.saturating_sub(first) > MAX_REPLAYED_TICKS && !matches!(pace, Pace::Within(_)) {
            let problem =
                job.program.scene.shader.source.error(None, "reaching this time takes more than an hour of ticks");
            return Err(problem.hint("in scene.ron, let `history` say how many seconds decide the state"));
        }
        for tick in first..=last {
            if tick > first && (tick - first) % TICKS_PER_WAIT == 0 {
                self.submit_with_clocks(job.gpu);
                job.gpu.wait();
                self.check(job.gpu)?;
                self.watchdog.iter().for_each(|watchdog| watchdog.start(job.gpu, pace));
                let gives_up = match pace {
                    Pace::Exact | Pace::Unchecked => false,
                    Pace::Within(limit) => started.elapsed() > limit,
                    Pace::Unless(cancelled) => cancelled.load(Ordering::Relaxed),
                };
                if job.gpu.is_lost() || gives_up {
                    return Ok(false);
                }
            } else if tick > first {
                // Before this tick's uniforms replace the last one's.
                job.gpu.queue.submit(self.unsubmitted.drain(..));
            }
            let inputs = job.inputs.at_tick(tick);
            let runs = job.amounts(When::Tick, &inputs)?;
            self.run(job, &inputs, When::Tick, &runs, None, timer.take_if(|_| tick == last));
            self.next_tick = tick.saturating_add(1);
        }
        Ok(true)
    }

    fn show_offscreen(&mut self, job: &Job, screen: &Targets) -> Result<(), Diagnostic> {
        let Some(index) = job.program.shown_offscreen() else { return Ok(()) };
        let pass = &job.program.scene.plan.passes[index];
        let run = job.amounts(pass.when, job.inputs)?.into_iter().find(|(run, _)| *run == index);
        if let Some(((_, amount), target)) = run.zip(pass.attachments().next()) {
            let recorder = Recorder::new(job.gpu, job.program, self, Some(screen), None);
            let commands = recorder.record_shown(index, amount, job.sizes[target]);
            self.unsubmitted.push(commands);
        }
        Ok(())
    }

    fn run(
        &mut self,
        job: &Job,
        inputs: &Inputs,
        when: When,
        runs: &[(usize, Amount)],
        screen: Option<&Targets>,
        timer: Option<&mut Timer>,
    ) {
        let Job { gpu, program, .. } = *job;
        self.uniforms.write(gpu, &program.scene, when, inputs);
        if self.bind_groups.is_empty() {
            self.bind_groups = (0..program.passes.len()).map(|index| self.bind_group(job, index)).collect();
        }
        let commands = Recorder::new(gpu, program, self, screen, timer).record(when, runs);
        self.unsubmitted.push(commands);
    }

    fn submit_with_clocks(&mut self, gpu: &Gpu) {
        let clocks = self.watchdog.as_mut().map(|watchdog| watchdog.finish(gpu));
        gpu.queue.submit(self.unsubmitted.drain(..).chain(clocks));
    }

    fn bind_group(&self, job: &Job, index: usize) -> wgpu::BindGroup {
        let built = &job.program.passes[index];
        let pass = &job.program.scene.plan.passes[built.index];
        let own = pass.bindings.iter().filter_map(|bound| match bound.source {
            Source::Uniform(block) => self.uniforms.buffer(pass.when, block).map(wgpu::Buffer::as_entire_binding),
            Source::Current(index) => Some(self.resources[index].current.binding()),
            Source::Previous(index) => {
                Some(self.resources[index].previous.as_ref().unwrap_or(&self.resources[index].current).binding())
            }
        });
        let clock = self.watchdog.as_ref().filter(|_| !built.loops.is_empty()).map(|watchdog| watchdog.clock(index));
        let numbers = built.compiled.numbers.as_ref().map(wgpu::Buffer::as_entire_binding);
        built.compiled.bind(job.gpu, own.chain(clock).chain(numbers))
    }
}
