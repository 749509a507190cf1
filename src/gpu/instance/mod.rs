//! One run of a program: its uniforms, its resources, and how far its simulation has got.

mod once;
mod seek;

use std::sync::Arc;

use self::once::Signatures;
use super::bind_groups::BindGroups;
use super::costs::Costs;
use super::resource::{Allocated, Object};
use super::snapshots::Snapshots;
use super::step::{self, Part, Step};
use super::uniforms::Uniforms;
use super::watchdog::Watchdog;
use super::{Gpu, Program};
use crate::diagnostic::Diagnostic;
use crate::manifest::When;
use crate::params::{Feed, Inputs};
use crate::scene::count::Scope;
use crate::scene::plan::{Pass, Plan, ResourceKind};
use crate::shader::rewrite::placement::{self, Placement};
use crate::timeline::Position;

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
