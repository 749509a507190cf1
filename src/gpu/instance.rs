//! One run of a program: its uniforms, its resources, and how far its simulation has got.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::bind_groups::BindGroups;
use super::costs::Costs;
use super::resource::{Allocated, Object};
use super::snapshots::Snapshots;
use super::step::{self, Part, Step};
use super::uniforms::Uniforms;
use super::watchdog::Watchdog;
use super::{Gpu, Pace, Program};
use crate::diagnostic::Diagnostic;
use crate::manifest::When;
use crate::params::{Feed, Inputs, TICKS_PER_SECOND, tick_at};
use crate::scene::count::Scope;
use crate::scene::plan::{Pass, Plan, ResourceKind};
use crate::shader::rewrite::placement::{self, Placement};
use crate::timeline::{Position, Timeline};

/// A replay that is no more ticks than this behind a moving clock carries on, or it might never finish.
const NEARLY_THERE: u64 = 8;

/// For each once-pass by name, a hash of its code and its values.
type Signatures = HashMap<String, u64>;

/// Empty at first. It takes on whichever program a [`super::Frame`] brings, and keeps what still fits.
#[derive(Default)]
pub struct Instance {
    pub(super) program: Option<Arc<Program>>,
    pub(super) resources: Vec<Allocated>,
    pub(super) uniforms: Uniforms,
    pub(super) bind_groups: BindGroups,
    /// For each pipeline that asks where its workgroups are: the buffer that says so, and what it holds.
    pub(super) placements: Vec<Option<(wgpu::Buffer, Placement)>>,
    /// What the once-passes last ran with.
    ran_once: Signatures,
    pub(super) next_tick: u64,
    /// The number on the timeline of the first frame that its feedback lacks.
    pub(super) next_frame: u64,
    /// How many frames have gone into its feedback.
    pub(super) frames_drawn: u64,
    /// The tick at which the simulation started from nothing.
    since: u64,
    /// Where it has to be for the last frame's own tick and passes to run; none if it cannot be replayed.
    goal: Option<Position>,
    /// The last frame lay before the recording, so its feedback holds what no replay has.
    was_early: bool,
    snapshots: Snapshots,
    /// Of the last frame: the timeline's revisions, and the picture's size.
    last: Option<(u64, [u32; 2])>,
    /// Only for a program with guarded loops.
    pub(super) watchdog: Option<Watchdog>,
    pub(super) costs: Costs,
    /// The buffer that a recording program writes to.
    pub(super) recording: Option<wgpu::Buffer>,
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
        Scope::new(&self.program.scene.fields, inputs, self.sizes)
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
        let is_edited = self.program.as_ref().is_some_and(|old| changes_set_up(old, job));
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
        // Such a scene sets all of its state up in its frame 0.
        let state = || (0..sizes.len()).filter(|&index| program.scene.is_feedback(index));
        if program.scene.plan.counts_frames && (is_edited || state().any(|index| self.resources[index].fresh)) {
            state().for_each(|index| self.empty(job, index));
            self.frames_drawn = 0;
        }
    }

    /// Another instance, ready to draw the job's program over the same resources.
    pub(super) fn sharing_resources(&self, job: &Job) -> Self {
        let mut twin = Self { resources: self.resources.clone(), ..Self::default() };
        twin.adopt(job);
        twin
    }

    /// Another instance that goes on from here, and leaves this one as it is.
    pub(super) fn fork(&self, gpu: &Gpu, plan: &Plan) -> Self {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let fork = |(index, held): (usize, &Allocated)| match plan.is_written(index, When::Tick)
            || plan.is_written(index, When::Frame)
            || matches!(plan.resources[index].kind, ResourceKind::Input { .. })
        {
            true => held.copy(gpu, &plan.resources[index], &mut Vec::new(), &mut encoder),
            false => held.clone(),
        };
        let resources = self.resources.iter().enumerate().map(fork).collect();
        gpu.queue.submit([encoder.finish()]);
        Self {
            resources,
            ran_once: self.ran_once.clone(),
            next_tick: self.next_tick,
            frames_drawn: self.frames_drawn,
            since: self.since,
            ..Self::default()
        }
    }

    fn empty(&mut self, job: &Job, index: usize) {
        let resource = &job.program.scene.plan.resources[index];
        if !self.resources[index].fresh {
            self.resources[index] = Allocated::new(job.gpu, resource, job.sizes[index]).follow(job.gpu, resource);
            self.bind_groups.clear();
        }
    }

    /// Takes the simulation to a snapshot or to its start, where it cannot get to the wanted time by running on, or
    /// need not.
    pub(super) fn seek(&mut self, job: &Job, timeline: &Timeline, replays_values: bool, pace: Pace) {
        let (scene, inputs) = (&job.program.scene, &job.inputs);
        let (plan, frames) = (&scene.plan, timeline.feedback_until(inputs.time));
        let (has_ticks, has_feedback, end) = (plan.has_ticks(), scene.has_feedback(), inputs.tick().saturating_add(1));
        let seconds = plan.history.as_ref().map(|history| history.value(&job.scope(inputs)));
        let start =
            seconds.map_or(0, |seconds| inputs.tick().saturating_sub((seconds * TICKS_PER_SECOND).ceil() as u64));
        let all = || 0..plan.resources.len();
        let now = (timeline.revisions(), inputs.size);
        let (revisions, size) = self.last.replace(now).unwrap_or(now);

        let went_back = end < self.next_tick || (!frames.is_empty() && frames.end < self.next_frame);
        let is_all_new = || all().filter(|&index| plan.is_written(index, When::Tick)).all(|i| self.resources[i].fresh);
        let is_far_behind = self.next_tick.saturating_add(NEARLY_THERE) < start;
        let has_lost_state = all().any(|index| self.resources[index].fresh && scene.is_state(index));
        // What the user drew must come back at the new size.
        // One that counts its frames may take minutes to, and starts anew as it would in its host.
        let lost_strokes = size != now.1
            && has_lost_state
            && !plan.counts_frames
            && scene.is_fed(inputs.values, Feed::follows_controls);
        let is_early = has_feedback && frames.is_empty() && timeline.is_past(inputs.time);
        let enters_recording = std::mem::replace(&mut self.was_early, is_early) && !frames.is_empty();
        let mut starts_over = went_back
            || enters_recording
            || revisions != now.0
            || lost_strokes
            || (has_ticks && seconds.is_some() && (is_far_behind || is_all_new()));

        let at = |tick, frame| Position { tick: tick * u64::from(has_ticks), frame: frame * u64::from(has_feedback) };
        let here = at(self.next_tick, self.next_frame);
        let is_recorded = if has_feedback { !frames.is_empty() } else { has_ticks && timeline.end().is_some() };
        let goal = is_recorded.then(|| at(inputs.tick(), frames.end.saturating_sub(1)));
        let was_behind = std::mem::replace(&mut self.goal, goal).is_some_and(|last| here.runs() <= last.runs());
        self.snapshots.follow(scene, timeline, Some(inputs.values).filter(|_| !replays_values));
        if has_lost_state || revisions != now.0 {
            self.snapshots.forget();
        } else if let Some(goal) = goal.filter(|_| pace == Pace::Live) {
            if !enters_recording {
                self.snapshots.offer(job, &self.resources, here, self.since, was_behind);
            }
            let fits = |position: Position, since| {
                let is_of_use = if went_back { position.runs() < here.runs() } else { position.runs() > here.runs() };
                // A once-pass that ran now would start over what it writes, in the middle of the replay.
                is_of_use && position.leads_to(goal) && (since..=position.tick).contains(&start) && !self.owes_once(job)
            };
            if let Some((position, since)) = self.snapshots.restore(job, &self.resources, fits) {
                self.frames_drawn = (self.frames_drawn + position.frame).saturating_sub(self.next_frame);
                (self.next_tick, self.next_frame, self.since) = (position.tick, position.frame, since);
                starts_over = false;
            }
        }
        if starts_over {
            all().filter(|&index| scene.is_state(index)).for_each(|index| self.empty(job, index));
            (self.next_tick, self.next_frame, self.frames_drawn, self.since) = (start, 0, 0, start);
            self.snapshots.start_over();
        }

        let is_forgotten = |&number: &u64| timeline.moment(number).is_some_and(|moment| tick_at(moment.time) < start);
        let pending = self.next_frame.max(frames.start)..frames.end;
        self.next_frame = pending.clone().find(|number| !is_forgotten(number)).unwrap_or(frames.end);
        if !has_ticks {
            self.next_tick = end;
        }
        if !frames.is_empty() && (self.next_frame == frames.end || timeline.is_past(inputs.time)) {
            for index in all().filter(|&index| scene.is_feedback(index)) {
                self.resources[index].make_repeatable(job.gpu, &plan.resources[index]);
            }
        }
    }

    fn is_due(&self, pass: &Pass, signatures: &Signatures) -> bool {
        self.ran_once.get(&pass.name) != signatures.get(&pass.name) || pass.uses().any(|i| self.resources[i].fresh)
    }

    fn owes_once(&self, job: &Job) -> bool {
        let mut passes = job.program.scene.plan.passes_run(When::Once);
        !once_steps(job).is_ok_and(|(_, signatures)| passes.all(|(_, pass)| !self.is_due(pass, &signatures)))
    }

    /// The once-passes that have to run again. From here on they count as run.
    pub(super) fn take_once_steps(&mut self, job: &Job) -> Result<Vec<Step>, Diagnostic> {
        let (scene, plan) = (&job.program.scene, &job.program.scene.plan);
        let (mut steps, signatures) = once_steps(job)?;

        // A pass reruns on empty outputs, as it first did, so every other once-pass that uses them reruns too.
        let mut stale = vec![false; plan.passes.len()];
        while let Some((index, _)) =
            plan.passes_run(When::Once).find(|(index, pass)| !stale[*index] && self.is_due(pass, &signatures))
        {
            // The passes of a `Repeat` take turns, so they can only rerun together.
            for index in plan.taking_turns_with(index) {
                stale[index] = true;
                plan.passes[index].writes().for_each(|written| self.empty(job, written));
            }
        }
        if std::mem::replace(&mut self.ran_once, signatures) != self.ran_once {
            self.snapshots.forget();
        }
        // Drawing the last frame again would go by a `_previous` that is empty, and wipe out the new start.
        let is_new_feedback = |index: usize| self.resources[index].fresh && scene.is_feedback(index);
        if let Some(goal) = self.goal.filter(|_| (0..plan.resources.len()).any(is_new_feedback)) {
            self.next_frame = self.next_frame.min(goal.frame);
        }
        self.resources.iter_mut().for_each(|resource| resource.fresh = false);
        steps.retain(|step| stale[step.pipeline]);
        Ok(steps)
    }

    /// Its uniforms and its fed textures, for passes of one kind. Takes effect at the start of the next submit.
    pub(super) fn write_inputs(&mut self, gpu: &Gpu, program: &Program, when: When, inputs: &Inputs, steps: &[Step]) {
        self.write_uniforms(gpu, program, when, inputs, steps);
        super::input_textures::write(gpu, &program.scene.plan, &self.resources, when, inputs);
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
}

/// Whether the job's scene has other code than the old one in a pass that may set its feedback up in frame 0.
fn changes_set_up(old: &Program, Job { program, inputs, .. }: &Job) -> bool {
    let scene = &program.scene;
    let is_changed = |(pass, built): (&Pass, &super::program::BuiltPass)| {
        pass.writes().any(|index| scene.is_feedback(index))
            && old.passes.iter().all(|own| own.compiled.key != built.compiled.key)
    };
    !Arc::ptr_eq(&old.scene, scene)
        && scene.plan.counts_frames
        && scene.is_fed(inputs.values, |feed| feed == Feed::Frame)
        && scene.plan.passes.iter().zip(&program.passes).any(is_changed)
}

fn once_steps(job: &Job) -> Result<(Vec<Step>, Signatures), Diagnostic> {
    let (plan, fields) = (&job.program.scene.plan, &job.program.scene.fields);
    let inputs = job.inputs.at_tick(0);
    let steps = job.steps(When::Once, &inputs)?;
    let signature = |index: usize| {
        let mut hasher = DefaultHasher::new();
        job.program.passes[index].compiled.key.hash(&mut hasher);
        for Step { amount, turn, .. } in steps.iter().filter(|step| step.pipeline == index) {
            (amount, turn.number, turn.subresources).hash(&mut hasher);
        }
        for bound in &plan.passes[index].bindings {
            (std::mem::discriminant(&bound.source), bound.resource().map(|it| &plan.resources[it].name))
                .hash(&mut hasher);
        }
        let values = plan.passes[index].fields.iter().flat_map(|&field| fields.all[field].live_value(&inputs));
        values.for_each(|value| value.to_bits().hash(&mut hasher));
        hasher.finish()
    };
    let signatures = plan.passes_run(When::Once).map(|(index, pass)| (pass.name.clone(), signature(index))).collect();
    Ok((steps, signatures))
}
