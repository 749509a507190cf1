//! One run of a program: its uniforms, its resources, and how far its simulation has got.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::costs::Costs;
use super::resource::{Allocated, Object};
use super::step::{self, Part, Step};
use super::uniforms::Uniforms;
use super::watchdog::Watchdog;
use super::{Gpu, Program};
use crate::diagnostic::Diagnostic;
use crate::params::{Feed, Inputs, TICKS_PER_SECOND, tick_at};
use crate::scene::count::Scope;
use crate::scene::manifest::When;
use crate::scene::plan::Source;
use crate::shader::rewrite::placement::{self, Placement};
use crate::timeline::Timeline;

/// A replay that is no more ticks than this behind a moving clock carries on, or it might never finish.
const NEARLY_THERE: u64 = 8;

/// Empty at first. It takes on whichever program a [`super::Frame`] brings, and keeps what still fits.
#[derive(Default)]
pub struct Instance {
    program: Option<Arc<Program>>,
    pub(super) resources: Vec<Allocated>,
    pub(super) uniforms: Uniforms,
    /// One for each pipeline; emptied when anything in them is replaced.
    pub(super) bind_groups: Vec<wgpu::BindGroup>,
    /// For each pipeline that asks where its workgroups are: the buffer that says so, and what it holds.
    placements: Vec<Option<(wgpu::Buffer, Placement)>>,
    /// For each once-pass by name, a hash of the code and the values that it last ran with.
    ran_once: HashMap<String, u64>,
    pub(super) next_tick: u64,
    /// The number on the timeline of the first frame that its feedback lacks.
    pub(super) next_frame: u64,
    /// Of the last frame: the timeline's revisions, and the picture's size.
    last: Option<(u64, [u32; 2])>,
    /// Only for a program with guarded loops.
    pub(super) watchdog: Option<Watchdog>,
    pub(super) costs: Costs,
}

/// What stays the same while one picture is made.
pub(super) struct Job<'a> {
    pub gpu: &'a Gpu,
    pub program: &'a Arc<Program>,
    pub inputs: Inputs<'a>,
    pub sizes: &'a [[u32; 3]],
}

impl Job<'_> {
    pub fn scope<'a>(&'a self, inputs: &'a Inputs) -> Scope<'a> {
        Scope { fields: &self.program.scene.fields, inputs, sizes: self.sizes }
    }

    pub fn steps(&self, when: When, inputs: &Inputs) -> Result<Vec<Step>, Diagnostic> {
        step::steps(self.gpu, self.program, when, &self.scope(inputs))
    }
}

impl Instance {
    /// A resource by its name in the plan, as the last frame left it.
    pub fn resource(&self, name: &str) -> Option<&Object> {
        self.resources.iter().find(|resource| resource.name == name).map(|resource| &resource.current)
    }

    /// Where an indirect step's arguments are.
    pub(super) fn indirect(&self, program: &Program, step: &Step) -> Option<(&wgpu::Buffer, u64)> {
        let indirect = program.pass(step.pipeline).indirect()?;
        Some((self.resources[indirect.buffer].current.buffer()?, indirect.offset))
    }

    pub(super) fn adopt(&mut self, job: &Job) {
        let Job { gpu, program, sizes, .. } = *job;
        let wanted = || program.scene.plan.resources.iter().zip(sizes.iter().copied());
        if !self.program.as_ref().is_some_and(|current| Arc::ptr_eq(current, program)) {
            self.program = Some(program.clone());
            self.watchdog = Watchdog::new(gpu, program);
            self.uniforms = Uniforms::new(gpu, &program.scene);
            let whole = || (gpu.uniform_buffer(bytemuck::cast_slice(&placement::WHOLE)), placement::WHOLE);
            self.placements = program.passes.iter().map(|built| built.is_placed.then(whole)).collect();
            self.costs.follow_program(gpu, program);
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

    /// Another instance, ready to draw the job's program over the same resources.
    pub(super) fn sharing_resources(&self, job: &Job) -> Self {
        let mut twin = Self { resources: self.resources.clone(), ..Self::default() };
        twin.adopt(job);
        twin.bind_groups = (0..job.program.passes.len()).map(|index| twin.bind_group(job, index)).collect();
        twin
    }

    fn empty(&mut self, job: &Job, index: usize) {
        let resource = &job.program.scene.plan.resources[index];
        if !self.resources[index].fresh {
            self.resources[index] = Allocated::new(job.gpu, resource, job.sizes[index]).follow(job.gpu, resource);
            self.bind_groups.clear();
        }
    }

    /// Starts the simulation afresh where it cannot get to the wanted time by running on, or need not.
    pub(super) fn seek(&mut self, job: &Job, timeline: &Timeline) {
        let (scene, inputs) = (&job.program.scene, &job.inputs);
        let (plan, frames) = (&scene.plan, timeline.feedback_until(inputs.time));
        let end = inputs.tick().saturating_add(1);
        let seconds = plan.history.as_ref().map(|history| history.value(&job.scope(inputs)));
        let start =
            seconds.map_or(0, |seconds| inputs.tick().saturating_sub((seconds * TICKS_PER_SECOND).ceil() as u64));
        let all = || 0..plan.resources.len();
        let now = (timeline.revisions(), inputs.size);
        let (revisions, size) = self.last.replace(now).unwrap_or(now);

        let went_back =
            end < self.next_tick || revisions != now.0 || (!frames.is_empty() && frames.end < self.next_frame);
        let is_all_new = || all().filter(|&index| plan.is_written(index, When::Tick)).all(|i| self.resources[i].fresh);
        let is_far_behind = self.next_tick.saturating_add(NEARLY_THERE) < start;
        // What the user drew must come back at the new size.
        let lost_strokes = size != now.1
            && all().any(|index| self.resources[index].fresh && scene.is_state(index))
            && scene.is_fed(inputs.values, Feed::follows_pointer);
        if went_back || lost_strokes || (plan.has_ticks() && seconds.is_some() && (is_far_behind || is_all_new())) {
            all().filter(|&index| scene.is_state(index)).for_each(|index| self.empty(job, index));
            (self.next_tick, self.next_frame) = (start, 0);
        }
        let is_forgotten = |&number: &u64| timeline.moment(number).is_some_and(|moment| tick_at(moment.time) < start);
        let pending = self.next_frame.max(frames.start)..frames.end;
        self.next_frame = pending.clone().find(|number| !is_forgotten(number)).unwrap_or(frames.end);
        if !plan.has_ticks() {
            self.next_tick = end;
        }
    }

    /// The once-passes that have to run again. From here on they count as run.
    pub(super) fn take_once_steps(&mut self, job: &Job) -> Result<Vec<Step>, Diagnostic> {
        let (plan, fields) = (&job.program.scene.plan, &job.program.scene.fields);
        let inputs = job.inputs.at_tick(0);
        let mut steps = job.steps(When::Once, &inputs)?;
        let signature = |index: usize| {
            let mut hasher = DefaultHasher::new();
            let amount = steps.iter().find(|step| step.pipeline == index).map(|step| step.amount);
            (job.program.passes[index].compiled.key, amount).hash(&mut hasher);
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
        steps.retain(|step| stale[step.pipeline]);
        if self.bind_groups.is_empty() {
            self.bind_groups = (0..job.program.passes.len()).map(|index| self.bind_group(job, index)).collect();
        }
        Ok(steps)
    }

    /// Tells a dispatch which part of the whole it is. Takes effect at the start of the next submit.
    pub(super) fn place(&mut self, gpu: &Gpu, program: &Program, step: &Step, part: Option<&Part>) {
        let Some((buffer, held)) = &mut self.placements[step.pipeline] else { return };
        let wanted = part.map_or(placement::WHOLE, |part| {
            let grid = step.grid(program);
            placement::part(part.0.clone().map(|range| range.start), grid.stride(), grid.sides)
        });
        if std::mem::replace(held, wanted) != wanted {
            gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&wanted));
        }
    }

    fn bind_group(&self, job: &Job, index: usize) -> wgpu::BindGroup {
        let (built, pass) = (&job.program.passes[index], job.program.pass(index));
        let own = pass.bindings.iter().filter_map(|bound| match bound.source {
            Source::Uniform(block) => self.uniforms.buffer(pass.when, block).map(wgpu::Buffer::as_entire_binding),
            Source::Current(index) => Some(self.resources[index].current.binding()),
            Source::Previous(index) => {
                Some(self.resources[index].previous.as_ref().unwrap_or(&self.resources[index].current).binding())
            }
        });
        let placement = self.placements[index].as_ref().map(|(buffer, _)| buffer.as_entire_binding());
        let clock = self.watchdog.as_ref().filter(|_| !built.loops.is_empty()).map(|watchdog| watchdog.clock(index));
        let numbers = built.compiled.numbers.as_ref().map(wgpu::Buffer::as_entire_binding);
        built.compiled.bind(job.gpu, own.chain(placement).chain(clock).chain(numbers))
    }
}
