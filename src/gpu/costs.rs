//! How long each pass takes, learnt from the slices that have run, and so how much goes into the next.
//!
//! A pass's *work* is its invocations times the steps that its code is estimated at. What is learnt is the seconds that
//! a step takes in that pass, so an estimate follows a new size, count or edit before anything has been measured.

use std::ops::RangeInclusive;

use super::step::{self, Amount, Cut, Part, Step};
use super::{Gpu, Program};
use crate::params::{Inputs, Values};

/// A slice may run over by this much, rather than leave a little for another.
const LEEWAY: f64 = 1.5;
/// What an invocation costs beyond its own code, in steps.
const VERTEX_STEPS: f64 = 200.0;
const PIXEL_STEPS: f64 = 20.0;
/// A pass whose cost is in doubt is on trial: it starts with about so many invocations, and each part is so many times
/// all before it, until this share of it has run.
const TRIAL_INVOCATIONS: f64 = 16_384.0;
const TRIAL_GROWTH: f64 = 3.0;
const TRIAL_SHARE: f64 = 0.08;
/// A pass with fewer is not worth a trial.
const FEW_INVOCATIONS: f64 = 4096.0;
/// A value that changes by this factor at once may be the bound of a loop, or a count.
const JUMP: f64 = 2.0;
/// Of a slice. Recording more would hold up the host, however little they give the GPU to do.
const MOST_PIECES: usize = 1024;
/// In seconds.
const LONGEST_SLICE: f64 = 0.25;

#[derive(Default)]
pub struct Costs {
    /// One for each pipeline.
    passes: Vec<PassCost>,
    /// The seconds that even a small slice has lately taken, as on a machine that is busy with something else.
    overhead: f64,
    /// The last slice, if it ran over: its pipeline, its work and its seconds.
    overrun: Option<(usize, f64, f64)>,
    /// The numbers of the last frame's fields that are set, and its pixels.
    last: Option<(Values, f64)>,
}

#[derive(Clone)]
struct PassCost {
    name: String,
    key: u64,
    seconds_per_step: f64,
    /// Its pipeline has yet to run. Some drivers compile then, which says nothing about the pass.
    is_cold: bool,
    /// Something that decides its cost has changed, which its work does not show.
    is_in_doubt: bool,
    /// For an indirect pass, as last read back.
    amount: Option<Amount>,
}

/// What is to go into one submit.
#[derive(Debug)]
pub struct Slice {
    length: f64,
    /// Each piece's pipeline and work.
    pieces: Vec<(usize, f64)>,
    /// Estimated, so far.
    pub seconds: f64,
    pub is_closed: bool,
}

/// What to do with a step next.
pub enum Choice {
    Whole,
    Part(Part),
    /// Read its indirect arguments back, so that it can be cut.
    Count,
    /// Leave it to the next slice.
    Later,
}

impl Costs {
    /// Keeps what it knows of passes that have the same name.
    pub fn follow_program(&mut self, gpu: &Gpu, program: &Program) {
        let steps_per_second = match gpu.info.device_type {
            wgpu::DeviceType::Cpu => 8e9,
            wgpu::DeviceType::DiscreteGpu => 1e12,
            _ => 1e11,
        };
        let follow = |pipeline: usize| {
            let (name, built) = (&program.pass(pipeline).name, &program.passes[pipeline]);
            let known = self.passes.iter().find(|known| known.name == *name);
            let is_new = known.is_none_or(|known| known.key != built.compiled.key);
            PassCost {
                name: name.clone(),
                key: built.compiled.key,
                seconds_per_step: known.map_or(1.0 / steps_per_second, |known| known.seconds_per_step),
                is_cold: is_new || known.is_some_and(|known| known.is_cold),
                is_in_doubt: (is_new && !built.loops.is_empty()) || known.is_some_and(|known| known.is_in_doubt),
                amount: known.and_then(|known| known.amount),
            }
        };
        self.passes = (0..program.passes.len()).map(follow).collect();
    }

    /// Before each frame.
    pub fn follow_inputs(&mut self, program: &Program, inputs: &Inputs) {
        let pixels = f64::from(inputs.size[0]) * f64::from(inputs.size[1]);
        if self.last.as_ref().is_some_and(|(values, last)| values == inputs.values && *last == pixels) {
            return;
        }
        let Some((values, last_pixels)) = self.last.replace((inputs.values.clone(), pixels)) else { return };
        let jumps = |(a, b): (f64, f64)| a * b < 0.0 || a.abs().max(b.abs()) > JUMP * a.abs().min(b.abs());
        let fields = values.keys().chain(inputs.values.keys()).filter_map(|path| program.scene.fields.get(path));
        let has_jumped =
            fields.flat_map(|field| field.value(&values).into_iter().zip(field.value(inputs.values))).any(jumps);
        for (pipeline, cost) in self.passes.iter_mut().enumerate() {
            cost.is_in_doubt |= has_jumped && !program.passes[pipeline].loops.is_empty();
            cost.amount.take_if(|_| has_jumped);
            // Its work does not tell how many pixels a draw covers.
            if program.pass(pipeline).raster().is_some_and(|raster| raster.generated_vertex.is_none()) {
                cost.seconds_per_step *= (pixels / last_pixels).clamp(1.0, 64.0);
            }
        }
    }

    /// An empty one that is to take about so many seconds.
    pub fn slice(&self, seconds: f64) -> Slice {
        let length = seconds.max((2.0 * self.overhead).min(LONGEST_SLICE));
        Slice { length, pieces: Vec::new(), seconds: 0.0, is_closed: false }
    }

    /// Of the whole step.
    pub fn seconds(&self, program: &Program, step: &Step) -> f64 {
        self.measure(program, step).1 * self.passes[step.pipeline].seconds_per_step
    }

    /// Its invocations, and its work.
    fn measure(&self, program: &Program, step: &Step) -> (f64, f64) {
        let amount = step.amount.or(self.passes[step.pipeline].amount).unwrap_or_default();
        let invocations = step::invocations(program, step.pipeline, amount).max(1) as f64;
        let [first, fragment] = program.passes[step.pipeline].steps.map(|steps| steps as f64);
        if program.pass(step.pipeline).raster().is_none() {
            return (invocations, invocations * (first + PIXEL_STEPS));
        }
        let pixels = f64::from(step.target[0]) * f64::from(step.target[1]);
        (invocations + pixels, invocations * (first + VERTEX_STEPS) + pixels * (fragment + PIXEL_STEPS))
    }

    /// Adds as much of a step to the slice as fits, of which `done` cells have run. An empty slice always gets some.
    pub fn fill(&mut self, slice: &mut Slice, program: &Program, step: &Step, done: u64) -> Choice {
        let ((invocations, work), seconds) = (self.measure(program, step), self.seconds(program, step));
        let cost = &mut self.passes[step.pipeline];
        cost.amount = step.amount.or(cost.amount);
        let room = slice.length - slice.seconds;
        let is_on_trial = cost.is_in_doubt && invocations > FEW_INVOCATIONS;
        let fits = |share: f64| share * seconds <= room + (LEEWAY - 1.0) * slice.length;
        let least_room = slice.length * if is_on_trial { 0.9 } else { 0.25 };
        // A dispatch has one placement for each submit, which its other turns would share.
        let shares_placement = program.passes[step.pipeline].is_placed && program.pass(step.pipeline).repeat.is_some();
        let (choice, share) = if slice.is_closed {
            return Choice::Later;
        } else if done == 0 && fits(1.0) && !is_on_trial && cost.amount.is_some() {
            (Choice::Whole, 1.0)
        } else if step.amount.is_none()
            || (done == 0 && room < least_room)
            || (shares_placement && slice.pieces.iter().any(|&(pipeline, _)| pipeline == step.pipeline))
        {
            slice.is_closed = true;
            return if step.amount.is_none() { Choice::Count } else { Choice::Later };
        } else if step.grid(program).cells() <= 1 {
            (Choice::Whole, 1.0)
        } else {
            let grid = step.grid(program);
            let share_of = |cells: u64| cells as f64 / grid.cells() as f64;
            let first_trial = (TRIAL_SHARE / (1.0 + TRIAL_GROWTH)).min(TRIAL_INVOCATIONS / invocations);
            let trial = if is_on_trial { first_trial.max(TRIAL_GROWTH * share_of(done)) } else { 1.0 };
            let share = if fits(1.0 - share_of(done)) { trial } else { trial.min(room / seconds) };
            // A part of a row says little about the rest, and tiles of an instance each repeat its vertices.
            let [row, layer] = [u64::from(grid.sides[0]), u64::from(grid.sides[0]) * u64::from(grid.sides[1])];
            let keeps_instance = grid.cut == Cut::Tiles && (!is_on_trial || share_of(layer) < TRIAL_SHARE);
            let units = [(grid.sides[1] > 1, row), (keeps_instance && grid.sides[2] > 1, layer)];
            let least = units.into_iter().filter(|&(repeats, cells)| repeats && fits(share_of(cells)));
            let wanted = least.map(|(_, cells)| cells).fold((share * grid.cells() as f64).ceil() as u64, u64::max);
            let part = grid.part(done, wanted);
            slice.is_closed = shares_placement || done + part.cells() < grid.cells();
            cost.is_in_doubt &= share_of(done + part.cells()) < TRIAL_SHARE;
            let share = share_of(part.cells());
            (Choice::Part(part), share)
        };
        slice.pieces.push((step.pipeline, share * work));
        slice.seconds += share * seconds;
        slice.is_closed |= slice.pieces.len() >= MOST_PIECES;
        choice
    }

    /// Takes in the least and the most that a slice can have taken. Returns its seconds, unless a pipeline was cold.
    pub fn learn(&mut self, slice: &Slice, took: RangeInclusive<f64>) -> Option<f64> {
        let seconds = slice.seconds.max(*took.start()).min(*took.end());
        let is_cold = slice.pieces.iter().any(|&(pipeline, _)| self.passes[pipeline].is_cold);
        let work = slice.pieces.iter().map(|(_, work)| work).sum::<f64>();
        let overrun = slice.pieces.last().filter(|_| !is_cold && seconds > LEEWAY * slice.length);
        let overrun = overrun.map(|&(pipeline, _)| (pipeline, work, seconds));
        // Cutting smaller still would only make more slices that take as long.
        let is_overhead = std::mem::replace(&mut self.overrun, overrun)
            .zip(overrun)
            .is_some_and(|(before, now)| before.0 == now.0 && now.1 < 0.7 * before.1 && now.2 > 0.8 * before.2);
        self.overhead = if is_overhead { seconds } else { (0.97 * self.overhead).min(seconds) };

        let ratio = seconds.max(1e-6) / slice.seconds.max(1e-6);
        // A short slice is mostly the cost of having one.
        let is_telling = ratio < 1.0 || (!is_cold && !is_overhead && seconds > slice.length / 16.0);
        let mut pipelines: Vec<_> = slice.pieces.iter().map(|&(pipeline, _)| pipeline).collect();
        pipelines.sort_unstable();
        pipelines.dedup();
        for pipeline in pipelines {
            let cost = &mut self.passes[pipeline];
            cost.seconds_per_step *= if is_telling { ratio.max(1.0 / 8.0) } else { 1.0 };
            cost.is_cold = false;
        }
        (!is_cold).then_some(seconds)
    }
}

impl Slice {
    /// Whether so many seconds of work would be one slice.
    pub fn holds(&self, seconds: f64) -> bool {
        seconds <= LEEWAY * self.length
    }
}
