//! Estimates how much work code is, in steps of about one arithmetic instruction.

use naga::{Block, Expression, Function, MathFunction as Math, Module, SampleLevel, Statement};

use super::trips::TripCounter;
use super::walk;

/// Drivers write out a loop that turns no more often than this.
const UNROLLED_TRIPS: u64 = 16;

/// What one run of some code costs, with its callees.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// With short loops multiplied out, and each open loop turning once.
    pub steps: u64,
    /// Without the loops inside it, which pay for themselves.
    pub own_steps: u64,
    /// With the shortest loops unrolled: how much there is to compile.
    pub size: u64,
    pub open_loops: bool,
    pub barriers: bool,
    pub discards: bool,
    pub derivatives: bool,
    pub writes_memory: bool,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.steps = self.steps.saturating_add(other.steps);
        self.own_steps = self.own_steps.saturating_add(other.own_steps);
        self.size = self.size.saturating_add(other.size);
        self.open_loops |= other.open_loops;
        self.barriers |= other.barriers;
        self.discards |= other.discards;
        self.derivatives |= other.derivatives;
        self.writes_memory |= other.writes_memory;
    }
}

impl Cost {
    fn of(steps: u64) -> Self {
        Self::slow(steps, steps)
    }

    fn slow(steps: u64, size: u64) -> Self {
        Self { steps, own_steps: steps, size, ..Self::default() }
    }
}

pub struct FunctionCost {
    pub total: Cost,
    /// Inner ones first.
    pub loops: Vec<Loop>,
}

#[derive(Clone, Copy)]
pub struct Loop {
    pub turn: Cost,
    /// Not provably short.
    pub is_open: bool,
}

/// The cost of each of [`walk::functions`]. A loop is short if it provably takes at most `short` steps.
pub fn analyse(module: &Module, short: u64) -> Vec<FunctionCost> {
    let mut costs = Vec::new();
    for function in walk::functions(module) {
        let trips = TripCounter::new(module, function);
        let mut analyser = Analyser { module, function, callees: &costs, trips, short, loops: Vec::new() };
        let total = analyser.block(&function.body, false);
        let loops = analyser.loops;
        costs.push(FunctionCost { total, loops });
    }
    costs
}

/// The size of the entry points once a driver has inlined every call, which its compile time follows.
pub fn inlined_size(module: &Module) -> u64 {
    let entries = analyse(module, 0).into_iter().skip(module.functions.len());
    entries.fold(0, |sum, entry| sum.saturating_add(entry.total.size))
}

/// The steps of the vertex or compute stage, and of the fragment stage. A loop without a provable bound turns once.
pub fn stage_steps(module: &Module) -> [u64; 2] {
    let entries = analyse(module, u64::MAX).into_iter().skip(module.functions.len()).zip(&module.entry_points);
    entries.fold([0; 2], |mut steps, (cost, entry)| {
        steps[usize::from(entry.stage == naga::ShaderStage::Fragment)] = cost.total.steps;
        steps
    })
}

struct Analyser<'a> {
    module: &'a Module,
    function: &'a Function,
    callees: &'a [FunctionCost],
    trips: TripCounter<'a>,
    short: u64,
    loops: Vec<Loop>,
}

impl Analyser<'_> {
    fn block(&mut self, block: &Block, in_loop: bool) -> Cost {
        let mut total = Cost::default();
        for (index, statement) in block.iter().enumerate() {
            let mut cost = self.statement(statement);
            for child in walk::children(statement) {
                cost += self.block(child, in_loop || matches!(statement, Statement::Loop { .. }));
            }
            if let Statement::Loop { body, continuing, .. } = statement {
                let trips = self.trips.count(&block[..index], body, continuing, in_loop);
                let steps =
                    trips.map(|trips| cost.steps.saturating_mul(trips.most + 1)).filter(|&steps| steps <= self.short);
                self.loops.push(Loop { turn: cost, is_open: steps.is_none() });
                cost.own_steps = 0;
                let unrolled = trips.filter(|trips| trips.is_regular && trips.most <= UNROLLED_TRIPS);
                cost.size = cost.size.saturating_mul(unrolled.map_or(1, |trips| trips.most));
                cost.open_loops |= steps.is_none();
                cost.steps = steps.unwrap_or(cost.steps);
            }
            total += cost;
        }
        total
    }

    /// Without the blocks inside it.
    fn statement(&self, statement: &Statement) -> Cost {
        match statement {
            Statement::Emit(range) => range.clone().fold(Cost::default(), |mut sum, value| {
                sum += self.expression(&self.function.expressions[value]);
                sum
            }),
            Statement::Call { function, .. } => {
                let mut cost = Cost::of(1);
                cost += self.callees[function.index()].total;
                cost
            }
            Statement::Block(_) | Statement::Return { .. } => Cost::default(),
            Statement::Loop { .. } => Cost::of(8),
            Statement::Kill => Cost { discards: true, ..Cost::of(1) },
            Statement::ControlBarrier(_) | Statement::WorkGroupUniformLoad { .. } => {
                Cost { barriers: true, ..Cost::of(64) }
            }
            Statement::Store { pointer, .. } if !self.is_memory(*pointer) => Cost::default(),
            Statement::Store { .. }
            | Statement::Atomic { .. }
            | Statement::ImageStore { .. }
            | Statement::ImageAtomic { .. } => Cost { writes_memory: true, ..Cost::of(32) },
            _ => Cost::of(2),
        }
    }

    fn expression(&self, expression: &Expression) -> Cost {
        use Expression as E;
        match *expression {
            E::Load { pointer } if self.is_memory(pointer) => Cost::of(16),
            E::Load { .. } | E::AccessIndex { .. } | E::Swizzle { .. } | E::Splat { .. } | E::Compose { .. } => {
                Cost::default()
            }
            E::Derivative { .. } => Cost { derivatives: true, ..Cost::of(2) },
            E::ImageSample { level, .. } => {
                Cost { derivatives: matches!(level, SampleLevel::Auto | SampleLevel::Bias(_)), ..Cost::of(64) }
            }
            E::ImageLoad { .. } => Cost::of(32),
            E::Math {
                fun: Math::Sin | Math::Cos | Math::Tan | Math::Asin | Math::Acos | Math::Atan | Math::Atan2,
                ..
            }
            | E::Math { fun: Math::Exp | Math::Exp2 | Math::Log | Math::Log2 | Math::Pow | Math::Tanh, .. } => {
                Cost::slow(32, 16)
            }
            E::Math {
                fun: Math::Sqrt | Math::InverseSqrt | Math::Length | Math::Distance | Math::Normalize, ..
            } => Cost::slow(24, 3),
            E::Binary { op: naga::BinaryOperator::Divide | naga::BinaryOperator::Modulo, .. } => Cost::slow(8, 1),
            E::Math { .. } => Cost::of(3),
            _ => Cost::of(1),
        }
    }

    fn is_memory(&self, pointer: super::code::Value) -> bool {
        use naga::AddressSpace::{Storage, WorkGroup};
        matches!(*walk::pointer_root(&self.function.expressions, pointer), Expression::GlobalVariable(global)
            if matches!(self.module.global_variables[global].space, Storage { .. } | WorkGroup))
    }
}
