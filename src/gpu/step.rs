//! One pass as it is to run, and the parts that it can be cut into.

use std::ops::Range;

use super::pipeline::Pipeline;
use super::{Gpu, Program, Readback};
use crate::diagnostic::Diagnostic;
use crate::manifest::{Topology, When};
use crate::scene::count::Scope;
use crate::scene::plan::{Dispatch, Pass, ResourceKind, Work};
use crate::scene::schedule::Turn;
use crate::scene::selection::{Subresource, level_size};

/// Vertices or threads in one pass: seconds of work, where more would look like a hang.
const MAX_INVOCATIONS_ON_GPU: u64 = 2_000_000_000;
const MAX_INVOCATIONS_IN_SOFTWARE: u64 = 200_000_000;
/// The turns of a `Repeat` may together run so many times as many.
const MORE_IN_TURNS: u64 = 16;
/// In pixels. Lavapipe gives each of its threads 64 by 64 at a time.
const TILE: [u32; 2] = [64, 16];
/// Each tile runs all of an instance's vertices, so an instance with more is cut between its vertices.
const FEW_VERTICES: u32 = 256;

/// Workgroups along each axis; or vertices, instances and 1.
pub type Amount = [u32; 3];

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Among the program's pipelines.
    pub pipeline: usize,
    pub turn: Turn,
    /// None for an indirect pass, until its arguments have been read back.
    pub amount: Option<Amount>,
    /// The first vertex or index, the first instance, and the base vertex.
    pub starts: [u32; 3],
    /// The size of what it draws to.
    pub target: [u32; 2],
}

/// A box in a [`Grid`].
#[derive(Clone, Debug, PartialEq)]
pub struct Part(pub [Range<u32>; 3]);

/// The smallest parts of a step, in the order in which they run: x fastest. For a draw, z counts instances.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub cut: Cut,
    pub sides: [u32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Workgroups,
    Tiles,
    /// Each cell moves on by `step` vertices, and a part needs `overlap` more.
    Vertices {
        step: u32,
        overlap: u32,
    },
}

/// The enabled passes of one kind, each as often as it runs.
pub fn steps(gpu: &Gpu, program: &Program, when: When, scope: &Scope) -> Result<Vec<Step>, Diagnostic> {
    let (plan, limit) = (&program.scene.plan, MORE_IN_TURNS * most_invocations(gpu));
    let mut in_turns = 0;
    let step = |turn: Turn| {
        let step = Step::new(gpu, program, turn.pass, turn, scope)?;
        let Some(repeat) = plan.passes[turn.pass].repeat else { return Ok(step) };
        in_turns += invocations(program, turn.pass, step.amount.unwrap_or_default());
        if in_turns > limit {
            let message = format!("its turns would run over {limit} threads and vertices, the limit on this adapter");
            return Err(plan.repeats[repeat].place.error(message));
        }
        Ok(step)
    };
    plan.schedule(when, scope)?.into_iter().map(step).collect()
}

fn most_invocations(gpu: &Gpu) -> u64 {
    if gpu.is_software() { MAX_INVOCATIONS_IN_SOFTWARE } else { MAX_INVOCATIONS_ON_GPU }
}

impl Step {
    /// A pass in this turn, or else in its last, to run once more on what it had then. None if it is disabled.
    pub fn again(
        gpu: &Gpu,
        program: &Program,
        (pipeline, turn): (usize, Option<u32>),
        scope: &Scope,
    ) -> Result<Option<Self>, Diagnostic> {
        let turns = program.scene.plan.schedule(program.pass(pipeline).when, scope)?;
        let own = turns.into_iter().filter(|own| own.pass == program.passes[pipeline].index);
        let chosen = own.max_by_key(|own| Some(own.number) == turn);
        chosen.map(|turn| Self::new(gpu, program, pipeline, Turn { begins: 0, ..turn }, scope)).transpose()
    }

    fn new(gpu: &Gpu, program: &Program, pipeline: usize, turn: Turn, scope: &Scope) -> Result<Self, Diagnostic> {
        let (pass, scope) = (program.pass(pipeline), &Scope { turn: turn.number, ..*scope });
        let amount = match &pass.work {
            Work::Compute(Dispatch::Threads(threads)) => {
                let (threads, group) = (threads.size(scope), workgroup_size(program, pipeline));
                Some(std::array::from_fn(|axis| threads[axis].div_ceil(group[axis].max(1))))
            }
            Work::Compute(Dispatch::Workgroups(groups)) => Some(groups.size(scope)),
            Work::Raster(raster) if raster.indirect.is_none() => {
                Some([raster.vertices.size(scope)[0], raster.instances.size(scope)[0], 1])
            }
            _ => None,
        };
        let mut step = Self { pipeline, turn, amount, starts: [0; 3], target: scope.inputs.size };
        let drawn = program.passes[pipeline].drawn.map(|drawn| (drawn.target, step.subresource(drawn.selection)));
        if let Some((index, part)) = pass.attachments().zip(turn.subresources).chain(drawn).next() {
            step.target = level_size(scope.sizes[index], part.level);
        }
        if program.is_shown_offscreen(pipeline) {
            step.target = [0, 1].map(|axis| step.target[axis].min(scope.inputs.size[axis]));
        }
        step.check(gpu, program).map(|()| step)
    }

    /// What one of its pass's selections comes to.
    pub fn subresource(&self, selection: Option<usize>) -> Subresource {
        selection.map(|selection| self.turn.subresources[selection]).unwrap_or_default()
    }

    /// Sends for an indirect pass's arguments, which lie at this offset in a buffer.
    pub fn read_arguments(&self, gpu: &Gpu, program: &Program, (buffer, offset): (&wgpu::Buffer, u64)) -> Readback {
        let words = program.pass(self.pipeline).raster().map_or(3, |raster| 4 + u64::from(raster.mesh.is_some()));
        Readback::buffer(gpu, buffer, offset..offset + 4 * words)
    }

    /// Takes the amount from an indirect pass's arguments. Those that wgpu would not run come to nothing here too.
    pub fn count(&mut self, gpu: &Gpu, program: &Program, arguments: &[u32]) -> Result<(), Diagnostic> {
        let mesh = program.pass(self.pipeline).raster().and_then(|raster| raster.mesh);
        let indices = match mesh.map(|mesh| &program.scene.plan.resources[mesh].kind) {
            Some(ResourceKind::Mesh(mesh)) => mesh.0.indices.len() as u32,
            _ => u32::MAX,
        };
        let most_groups = gpu.device.limits().max_compute_workgroups_per_dimension;
        let (amount, starts) = match *arguments {
            [x, y, z] if x.max(y).max(z) <= most_groups => ([x, y, z], [0; 3]),
            [vertices, instances, vertex, instance] => ([vertices, instances, 1], [vertex, instance, 0]),
            [count, instances, index, base, instance] => ([count, instances, 1], [index, instance, base]),
            _ => Default::default(),
        };
        let fits = |axis: usize, limit| starts[axis].checked_add(amount[axis]).is_some_and(|end| end <= limit);
        (self.amount, self.starts) =
            (Some(if fits(0, indices) && fits(1, u32::MAX) { amount } else { [0; 3] }), starts);
        self.check(gpu, program)
    }

    fn check(&self, gpu: &Gpu, program: &Program) -> Result<(), Diagnostic> {
        let (pass, amount) = (program.pass(self.pipeline), self.amount.unwrap_or_default());
        let refuse = |message: String| Err(pass.place.error(message));
        let (name, invocations) = (&pass.name, invocations(program, self.pipeline, amount));
        let limit = most_invocations(gpu);
        let max_groups = gpu.device.limits().max_compute_workgroups_per_dimension;
        if invocations > limit {
            refuse(format!("`{name}` would run {invocations} times, and the limit on this adapter is {limit}"))
        } else if pass.raster().is_none() && !gpu.is_webgl() && amount.iter().any(|&groups| groups > max_groups) {
            refuse(format!("`{name}` needs {amount:?} workgroups, and this adapter allows {max_groups} along an axis"))
        } else {
            Ok(())
        }
    }

    pub fn grid(&self, program: &Program) -> Grid {
        let (pass, amount) = (program.pass(self.pipeline), self.amount.unwrap_or([1; 3]));
        let Some(raster) = pass.raster() else { return Grid { cut: Cut::Workgroups, sides: amount } };
        let [vertices, instances, _] = amount;
        // A vertex that stores something must run once.
        let stores =
            pass.bindings.iter().any(|bound| bound.writes && bound.stages.contains(wgpu::ShaderStages::VERTEX));
        if vertices <= FEW_VERTICES && !stores {
            let [x, y] = [0, 1].map(|axis| self.target[axis].div_ceil(TILE[axis]));
            return Grid { cut: Cut::Tiles, sides: [x, y, instances] };
        }
        let (step, overlap) = match raster.topology {
            Topology::Triangles => (3, 0),
            Topology::Lines => (2, 0),
            Topology::Points => (1, 0),
            // Two triangles at a time, since every second one is wound the other way.
            Topology::TriangleStrip => (2, 2),
            Topology::LineStrip => (1, 1),
        };
        let is_whole = (stores && overlap > 0) || numbers_primitives(program, pass);
        let (step, overlap) = if is_whole { (vertices.max(1), 0) } else { (step, overlap) };
        let cells = vertices.saturating_sub(overlap).div_ceil(step);
        Grid { cut: Cut::Vertices { step, overlap }, sides: [cells, 1, instances] }
    }

    /// The left, top, width and height in pixels of some tiles of a row.
    pub fn tiles(&self, columns: &Range<u32>, row: u32) -> [u32; 4] {
        let [left, top] = [columns.start * TILE[0], row * TILE[1]];
        [left, top, (columns.end * TILE[0]).min(self.target[0]) - left, TILE[1].min(self.target[1] - top)]
    }
}

/// Threads or vertices.
pub fn invocations(program: &Program, pipeline: usize, amount: Amount) -> u64 {
    let sides = amount.into_iter().chain(workgroup_size(program, pipeline));
    sides.fold(1, |product: u64, side| product.saturating_mul(side.into()))
}

pub fn workgroup_size(program: &Program, pipeline: usize) -> [u32; 3] {
    match program.passes[pipeline].compiled.pipeline {
        Pipeline::Compute { workgroup_size, .. } => workgroup_size,
        _ => program.passes[pipeline].drawn.map_or([1; 3], |drawn| drawn.workgroup_size),
    }
}

/// Such a pass would notice a cut, since each draw counts them from 0.
pub fn numbers_primitives(program: &Program, pass: &Pass) -> bool {
    let module = &program.scene.shader.module;
    let inputs = |&entry: &usize| crate::shader::inputs(module, &module.entry_points[entry]);
    let index = naga::Binding::BuiltIn(naga::BuiltIn::PrimitiveIndex);
    pass.entry_points.iter().flat_map(inputs).any(|input| *input.binding == index)
}

impl Grid {
    pub fn cells(&self) -> u64 {
        self.sides.iter().fold(1, |product: u64, &side| product.saturating_mul(side.into()))
    }

    /// The largest box that follows the first `done` cells and has at most `wanted`; never an empty one.
    pub fn part(&self, done: u64, wanted: u64) -> Part {
        let [width, height, depth] = self.sides.map(u64::from);
        let [x, y, z] = [done % width, done / width % height, done / (width * height)];
        let span = |start: u64, count: u64, side: u64| start as u32..(start + count.max(1).min(side - start)) as u32;
        Part(if x > 0 || wanted < width {
            [span(x, wanted, width), span(y, 1, height), span(z, 1, depth)]
        } else if y > 0 || wanted < width * height {
            [span(0, width, width), span(y, wanted / width, height), span(z, 1, depth)]
        } else {
            [span(0, width, width), span(0, height, height), span(z, wanted / (width * height), depth)]
        })
    }

    /// Rows are taken this far apart, round and round, so that any few of them cost what the whole does on average:
    /// sky first would say nothing about the ground.
    pub fn stride(&self) -> u32 {
        let rows = self.sides[1];
        let is_coprime = |&stride: &u32| {
            let remainders = std::iter::successors(Some((stride, rows)), |&(a, b)| Some((b, a.checked_rem(b)?)));
            remainders.last().is_some_and(|(divisor, _)| divisor == 1)
        };
        ((f64::from(rows) * 0.618) as u32..rows).find(is_coprime).unwrap_or(1).max(1)
    }
}

impl Part {
    pub fn cells(&self) -> u64 {
        self.0.iter().map(|range| range.len() as u64).product()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_any_size_cover_each_cell_once() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let grid = Grid { cut: Cut::Workgroups, sides: [(); 3].map(|()| random.u32(1..13)) };
            let (mut seen, rows) = (std::collections::HashSet::new(), grid.sides[1]);
            while (seen.len() as u64) < grid.cells() {
                let wanted = 1 << random.u32(..11);
                let Part([xs, ys, zs]) = grid.part(seen.len() as u64, wanted);
                assert!((1..=wanted).contains(&((xs.len() * ys.len() * zs.len()) as u64)));
                for (y, z) in ys.flat_map(|y| zs.clone().map(move |z| (y * grid.stride() % rows, z))) {
                    assert!(xs.clone().all(|x| x < grid.sides[0] && z < grid.sides[2] && seen.insert([x, y, z])));
                }
            }
        }
    }
}
