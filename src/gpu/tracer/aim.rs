//! From what is to be traced to the passes that have to run, and what they have to run on.

use naga::ShaderStage;

use crate::diagnostic::Diagnostic;
use crate::gpu::step::{self, Step};
use crate::gpu::tap::{Side, Tap};
use crate::gpu::{Gpu, Program};
use crate::manifest::When;
use crate::params::Inputs;
use crate::scene::Scene;
use crate::scene::count::Scope;
use crate::scene::plan::{Pass, Plan, ResourceKind, Source};
use crate::scene::selection::level_size;
use crate::trace::{Invocation, Target};

#[derive(Clone, Debug, PartialEq)]
pub struct Aim {
    pub stage: ShaderStage,
    /// The passes whose code has to record. They stay the same while a pixel moves or a pass is switched off.
    pub recording: Vec<usize>,
    /// Those of them that run. The invocation is one of the last, unless any may win the pixel.
    pub(super) passes: Vec<usize>,
    pub(super) is_named: bool,
    pub(super) turn: Option<u32>,
    /// The pixel; the vertex and its instance; or the thread.
    pub(super) place: [u32; 3],
    /// Of the texture that the pixel is in, if it is not the picture's.
    pub texture_size: Option<[u32; 2]>,
}

impl Aim {
    pub fn new(gpu: &Gpu, program: &Program, target: &Target, inputs: &Inputs) -> Result<Self, Diagnostic> {
        if gpu.is_webgl() {
            let problem = Diagnostic::error("tracing needs storage buffers, which WebGL2 lacks");
            return Err(problem.hint("open this in a browser with WebGPU, over https, or in the Sward window"));
        }
        let (scene, plan) = (&program.scene, &program.scene.plan);
        let sizes = scene.sizes(inputs, &gpu.device.limits())?;
        let scope = Scope::new(&scene.fields, inputs, &sizes);
        let steps = (0..plan.passes.len())
            .filter_map(|pass| Step::again(gpu, program, (pass, target.turn), &scope).transpose());
        let enabled = steps.collect::<Result<Vec<_>, _>>()?;
        let mut candidates = enabled.clone();
        if let Some(name) = &target.pass {
            if !plan.passes.iter().any(|pass| names(scene, pass).any(|own| own == name)) {
                let known = plan.passes.iter().flat_map(|pass| names(scene, pass));
                return Err(Diagnostic::error(format!("there is no pass or entry point `{name}`")).suggest(name, known));
            }
            candidates.retain(|step| names(scene, &plan.passes[step.pipeline]).any(|own| own == name));
            if candidates.is_empty() {
                return Err(switched_off(name));
            }
        }
        let pass = |step: &Step| &plan.passes[step.pipeline];
        let (stage, place) = match target.invocation {
            Invocation::Thread(id) => (ShaderStage::Compute, id),
            Invocation::Vertex { vertex, instance } => (ShaderStage::Vertex, [vertex, instance, 0]),
            Invocation::Pixel(at) => {
                let aim = Self::at_pixel(program, at, target.pass.is_some(), (&enabled, &candidates), &scope)?;
                return Ok(Self { turn: target.turn, ..aim });
            }
        };
        candidates.retain(|step| has_stage(scene, pass(step), stage));
        // The simulation before what sets it up; what is seen before its shadow, and a subject before its backdrop.
        let likeliest = match stage {
            ShaderStage::Compute => candidates
                .iter()
                .min_by_key(|step| (check(program, step, stage, place).is_err(), pass(step).when == When::Once)),
            _ => candidates.iter().max_by_key(|step| {
                let vertices = step.amount.map_or(u64::MAX, |amount| step::invocations(program, step.pipeline, amount));
                (check(program, step, stage, place).is_ok(), pass(step).draws_to_screen(), vertices)
            }),
        };
        let step = likeliest.ok_or_else(|| lacks_stage(target.pass.as_deref(), stage))?;
        Ok(Self { turn: target.turn, ..Self::alone(stage, step, place) })
    }

    fn alone(stage: ShaderStage, step: &Step, place: [u32; 3]) -> Self {
        Self {
            stage,
            recording: vec![step.pipeline],
            passes: vec![step.pipeline],
            is_named: true,
            turn: None,
            place,
            texture_size: None,
        }
    }

    fn at_pixel(
        program: &Program,
        mut at: [f64; 2],
        is_named: bool,
        (enabled, candidates): (&[Step], &[Step]),
        scope: &Scope,
    ) -> Result<Self, Diagnostic> {
        let (scene, plan) = (&program.scene, &program.scene.plan);
        let pass = |step: &Step| &plan.passes[step.pipeline];
        let size_of = |resource: usize| [scope.sizes[resource][0], scope.sizes[resource][1]];
        // A picture that is only a texture put on the screen is the work of what fills that.
        let output = plan.output.filter(|_| !is_named);
        let last = match output {
            Some(output) => {
                let zoom =
                    [0, 1].map(|axis| f64::from(scope.inputs.size[axis]) / f64::from(size_of(output.resource)[axis]));
                if output.keeps_shape {
                    at = [0, 1].map(|axis| (at[axis] - 0.5) * zoom[axis] / zoom[0].min(zoom[1]) + 0.5);
                }
                let fills = |step: &&Step| pass(step).writes().any(|written| written == output.resource);
                enabled.iter().filter(fills).max_by_key(|step| order(pass(step).when))
            }
            None => candidates.iter().rfind(|step| is_named || pass(step).draws_to_screen()),
        };
        let is_inside = at.iter().all(|at| (0.0..=1.0).contains(at));
        let last = last.filter(|_| is_inside).ok_or_else(nothing_drawn)?;
        let pixel = |size: [u32; 2]| {
            let [x, y] =
                [0, 1].map(|axis| ((at[axis] * f64::from(size[axis])) as u32).min(size[axis].saturating_sub(1)));
            [x, y, 0]
        };
        let own = pass(last);
        if own.raster().is_none() {
            let painted = own.writes().find(|&written| plan.resources[written].kind.format().is_some());
            let painted = output.map(|output| output.resource).or(painted);
            let painted = painted.ok_or_else(|| lacks_stage(Some(&own.name), ShaderStage::Fragment))?;
            let stored = own.bindings.iter().find(|bound| bound.writes && bound.resource() == Some(painted));
            let size =
                level_size(scope.sizes[painted], last.subresource(stored.and_then(|bound| bound.selection)).level);
            return Ok(Self { texture_size: Some(size), ..Self::alone(ShaderStage::Compute, last, pixel(size)) });
        }
        let is_beside = |other: &Pass| {
            other.when == own.when
                && other.attachments().eq(own.attachments())
                && has_stage(scene, other, ShaderStage::Fragment)
        };
        if !is_beside(own) {
            return Err(lacks_stage(Some(&own.name), ShaderStage::Fragment));
        }
        let recording: Vec<_> = (0..plan.passes.len()).filter(|&other| is_beside(&plan.passes[other])).collect();
        let targets = own.attachments().count();
        let passes = (enabled.iter())
            .filter(|step| step.turn.subresources[..targets] == last.turn.subresources[..targets])
            .map(|step| step.pipeline)
            .filter(|other| *other <= last.pipeline && recording.contains(other));
        Ok(Self {
            stage: ShaderStage::Fragment,
            passes: passes.collect(),
            recording,
            is_named,
            turn: None,
            place: pixel(last.target),
            texture_size: Some(last.target).filter(|_| !own.draws_to_screen()),
        })
    }

    /// One before each pass that reads something which is no longer the same when the frame is over.
    pub fn taps(&self, plan: &Plan) -> Vec<Tap> {
        let loses_input = |&index: &usize| {
            let pass = &plan.passes[index];
            let is_lost =
                |resource| plan.later_passes(index).any(|later| later.writes().any(|written| written == resource));
            let reads_lost = pass.bindings.iter().filter(|bound| bound.reads).any(|bound| match bound.source {
                Source::Uniform(_) => false,
                Source::Current(resource) => is_lost(resource),
                Source::LastTurn { .. } => true,
                Source::Previous(resource) => order(pass.when) < order(plan.previous_taken_at(resource)),
            });
            let depth = self.kept_depth(plan).filter(|_| self.passes.first() == Some(&index));
            let has_later_turns = pass.repeat.is_some() && self.turn.is_some();
            has_later_turns
                || reads_lost
                || depth.into_iter().chain(pass.indirect().map(|indirect| indirect.buffer)).any(is_lost)
        };
        let tap =
            |index: usize| Tap::new(plan, (index, self.turn), Side::Before, self.changing(plan, index).into_iter());
        self.passes.iter().copied().filter(loses_input).map(tap).collect()
    }

    /// What a pass runs on that may change while it is being traced.
    pub(super) fn changing(&self, plan: &Plan, index: usize) -> Vec<usize> {
        let pass = &plan.passes[index];
        let bound = pass.bindings.iter().filter_map(|bound| bound.resource());
        let depth = self.kept_depth(plan).filter(|_| self.passes.first() == Some(&index));
        let mut used: Vec<_> = bound.chain(pass.indirect().map(|indirect| indirect.buffer)).chain(depth).collect();
        used.retain(|&resource| {
            [pass.when, When::Tick, When::Frame].iter().any(|&when| plan.is_written(resource, when))
        });
        used.sort_unstable();
        used.dedup();
        used
    }

    /// The depth texture that the fragments are tested against, unless the first pass clears it.
    pub(super) fn kept_depth(&self, plan: &Plan) -> Option<usize> {
        let first = *self.passes.first().filter(|_| self.stage == ShaderStage::Fragment)?;
        let depth = plan.passes[first].raster()?.depth_target?;
        // For another level or layer, it is cleared again.
        let is_whole = plan.passes[first].selections.iter().all(|it| it.is_whole() || !it.may_write);
        let until = if is_whole {
            plan.taking_turns_with(first).end - usize::from(plan.passes[first].repeat.is_none())
        } else {
            0
        };
        let mut earlier = plan.passes_run(plan.passes[first].when).take_while(|&(index, _)| index < until);
        let is_cleared = matches!(plan.resources[depth].kind, ResourceKind::Texture { clear: Some(_), .. });
        (!is_cleared || earlier.any(|(_, pass)| pass.attachments().any(|target| target == depth))).then_some(depth)
    }
}

fn order(when: When) -> usize {
    Plan::ORDER.iter().position(|known| *known == when).unwrap_or_default()
}

fn names<'a>(scene: &'a Scene, pass: &'a Pass) -> impl Iterator<Item = &'a String> {
    std::iter::once(&pass.name)
        .chain(pass.entry_points.iter().map(|&entry| &scene.shader.module.entry_points[entry].name))
}

fn has_stage(scene: &Scene, pass: &Pass, stage: ShaderStage) -> bool {
    pass.entry_points.iter().any(|&entry| scene.shader.module.entry_points[entry].stage == stage)
}

/// Whether a step runs this vertex or thread. One that has yet to be counted may.
pub(super) fn check(program: &Program, step: &Step, stage: ShaderStage, place: [u32; 3]) -> Result<(), Diagnostic> {
    let (pass, Some(amount)) = (program.pass(step.pipeline), step.amount) else { return Ok(()) };
    let (name, [x, y, z]) = (&pass.name, place);
    let mesh = pass.raster().and_then(|raster| raster.mesh).map(|mesh| &program.scene.plan.resources[mesh].kind);
    let (first, vertices) = match mesh {
        Some(ResourceKind::Mesh(mesh)) => (0, mesh.0.vertices.len() as u32),
        _ => (step.starts[0], amount[0]),
    };
    let group = step::workgroup_size(program, step.pipeline);
    let [width, height, depth] = std::array::from_fn(|axis| u64::from(amount[axis]) * u64::from(group[axis]));
    let message = match stage {
        ShaderStage::Compute if u64::from(x) >= width || u64::from(y) >= height || u64::from(z) >= depth => {
            format!("`{name}` has no thread {x},{y},{z}: it runs {width}x{height}x{depth}")
        }
        ShaderStage::Vertex if x.wrapping_sub(first) >= vertices => {
            format!("`{name}` has no vertex {x}: it draws {vertices}")
        }
        ShaderStage::Vertex if y.wrapping_sub(step.starts[1]) >= amount[1] => {
            format!("`{name}` has no instance {y}: it draws {}", amount[1])
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(message))
}

pub(super) fn switched_off(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is switched off, so there is nothing to trace"))
}

pub(super) fn nothing_drawn() -> Diagnostic {
    Diagnostic::error("no fragment is drawn at this pixel")
}

fn lacks_stage(pass: Option<&str>, stage: ShaderStage) -> Diagnostic {
    let attribute = match stage {
        ShaderStage::Vertex => "@vertex",
        ShaderStage::Fragment => "@fragment",
        _ => "@compute",
    };
    Diagnostic::error(match pass {
        Some(pass) => format!("`{pass}` has no `{attribute}` function to trace"),
        None => format!("no pass that runs has a `{attribute}` function to trace"),
    })
}
