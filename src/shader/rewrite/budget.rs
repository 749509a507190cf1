//! The loop guard: stops an endless or absurdly long loop, and says which one it was.
//!
//! Each loop that is not provably short burns its invocation's *fuel*, and breaks when that is gone.
//! All invocations of a pass share one word of a storage buffer, the *clock*. Each reads it as it
//! starts; a costly one ends by lowering it to what it read less what it spent. So the clock falls
//! by the longest chain of invocations that ran one after another, which follows elapsed time however
//! wide the GPU is. Once it has run out, invocations start without fuel and the frame is soon over.
//!
//! On some adapters a vertex stage cannot write the clock. Its pass then gets a second pair of entry points, the *loop
//! check*, to be drawn as points: a vertex that ran away lands on the target, where its fragment stops the clock.

use naga::{
    AddressSpace, AtomicFunction, BinaryOperator as Op, Binding, Block, EntryPoint, Expression, Function, Module,
    ResourceBinding, Scalar, ShaderStage, Span, Statement, StorageAccess, StructMember, TypeInner,
};

use super::code::{self, Code, Global, Value};
use super::cost::{self, Cost, Loop};
use super::walk;

/// A tick of the clock is 2^18 steps. An invocation that takes fewer never writes to it.
const TICK_BITS: u32 = 18;
/// The clock's low bits hold the index of the loop to blame.
const LOOP_BITS: u32 = 8;
const LOOP_MASK: u32 = (1 << LOOP_BITS) - 1;
/// The steps that one invocation may take.
const FUEL: u32 = 1 << 27;
/// Of a vertex that cannot see the clock, and so runs on though all before it ran away.
const FUEL_WITHOUT_CLOCK: u32 = 1 << 21;
/// Fuel is stored above this floor, so that overdrawing it cannot wrap.
const EMPTY: u32 = 1 << 31;
/// A loop that provably takes no more steps than this is left alone.
const SHORT: u64 = 1 << (TICK_BITS - 1);
/// The clock stops at 0 ticks for [`Cause::Endless`] and at 1 for [`Cause::TooSlow`].
const RUNNING: u32 = 2 << LOOP_BITS;
/// A count cut after one turn may read 2, as compilers hoist the next increment.
const CANARY_TURNS: u32 = 3;

/// The name of both entry points of the loop check. No shader can have it.
pub const LOOP_CHECK: &str = "loop check";

/// What the adapter can do.
#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    /// Without this a vertex stage reports through the loop check.
    pub vertex_stores: bool,
    pub early_depth_test: bool,
    /// The driver leaves loops early without a word, as lavapipe does after 65,535 turns.
    pub cuts_loops: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// One invocation ran out of fuel, or was cut by the driver.
    Endless,
    /// Every invocation ended, but together they took too long.
    TooSlow,
}

/// The word to start a pass with, so that it may take about `steps` steps one after another.
pub fn start_clock(steps: u64) -> u32 {
    let ticks = (steps >> TICK_BITS).clamp(2, u64::from(u32::MAX >> LOOP_BITS));
    (ticks as u32) << LOOP_BITS
}

/// Why the clock stopped, if it did, and the index of the loop to blame.
pub fn read_clock(word: u32) -> Option<(Cause, usize)> {
    let cause = if word <= LOOP_MASK { Cause::Endless } else { Cause::TooSlow };
    (word < RUNNING).then_some((cause, (word & LOOP_MASK) as usize))
}

/// Makes every loop of the module end, and returns the places of those that needed a guard.
/// If there are any, the module expects its clock at `binding`.
pub fn guard(module: &mut Module, binding: ResourceBinding, abilities: Abilities) -> Vec<Span> {
    // Short loops must be short in sum too, or a driver could cut them unnoticed.
    let mut short = SHORT;
    let mut costs = cost::analyse(module, short);
    while short > 0 && costs.iter().any(|function| function.total.steps > 2 * SHORT) {
        short /= 8;
        costs = cost::analyse(module, short);
    }
    let all_loops = costs.iter().flat_map(|function| &function.loops);
    let open: Vec<Cost> = all_loops.filter(|found| found.is_open).map(|found| found.turn).collect();
    if open.is_empty() {
        return Vec::new();
    }
    let guard = Guard::new(module, binding, abilities, &open);
    let mut places = Vec::new();
    for (function, cost) in walk::functions_mut(module).zip(&costs) {
        let Function { expressions, body, .. } = function;
        let mut loops = cost.loops.iter();
        walk::rebuild(body, &mut |statement, span, block| {
            let mut code = Code::new(expressions, block);
            if matches!(statement, Statement::Loop { .. })
                && let Some(&found) = loops.next()
            {
                guard.meter(&mut code, statement, found, places.len());
                places.extend(found.is_open.then_some(span));
            } else {
                // A discarded pixel can no longer write.
                if matches!(statement, Statement::Kill) {
                    guard.report(&mut code);
                }
                block.push(statement, span);
            }
        });
    }
    let entries = &costs[module.functions.len()..];
    for (index, cost) in entries.iter().enumerate().filter(|(_, cost)| cost.total.open_loops) {
        guard.wrap(module, index, cost.total);
    }
    places
}

struct Guard {
    abilities: Abilities,
    clock: Global,
    /// The clock as this invocation found it.
    seen: Global,
    fuel: Global,
    /// For loops with a barrier, which a workgroup must leave together: their own fuel, and the clock as all found it.
    workgroup: Option<(Global, Global)>,
    /// The loop to blame, and what it spent, where there are several to choose from.
    blame: Option<(Global, Global)>,
    last_loop: u32,
    canary: Global,
}

impl Guard {
    fn new(module: &mut Module, binding: ResourceBinding, abilities: Abilities, open: &[Cost]) -> Self {
        let word = code::add_type(module, TypeInner::Scalar(Scalar::U32));
        let atomic = code::add_type(module, TypeInner::Atomic(Scalar::U32));
        let storage = AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE };
        Self {
            abilities,
            clock: code::add_global(module, storage, Some(binding), atomic),
            seen: code::add_private(module, word),
            fuel: code::add_private(module, word),
            workgroup: open.iter().any(|turn| turn.barriers).then(|| {
                (code::add_private(module, word), code::add_global(module, AddressSpace::WorkGroup, None, atomic))
            }),
            blame: (open.len() > 1).then(|| (code::add_private(module, word), code::add_private(module, word))),
            last_loop: (open.len() as u32 - 1).min(LOOP_MASK),
            canary: code::add_private(module, word),
        }
    }

    fn tanks(&self) -> impl Iterator<Item = Global> {
        std::iter::once(self.fuel).chain(self.workgroup.map(|(fuel, _)| fuel))
    }

    /// Writes a loop that pays for each turn. A short one pays too, since it may leave long before its bound.
    fn meter(&self, code: &mut Code, mut statement: Statement, Loop { turn, is_open }: Loop, index: usize) {
        let tank = self.workgroup.filter(|_| turn.barriers && is_open).map_or(self.fuel, |(fuel, _)| fuel);
        let before = code.get(tank);
        if let Statement::Loop { body, .. } = &mut statement {
            let toll = code.nested(|code| {
                let fuel = code.get(tank);
                let fuel = code.binary_u32(fuel, Op::Subtract, turn.own_steps.min(FUEL.into()) as u32);
                code.set(tank, fuel);
                if is_open {
                    let empty = code.binary_u32(fuel, Op::Less, EMPTY);
                    code.when(empty, |code| code.push(Statement::Break));
                }
            });
            body.splice(0..0, toll);
        }
        code.push(statement);

        // A loop takes the blame from an inner one only by spending much more than it did.
        if let Some((culprit, most)) = self.blame.filter(|_| is_open) {
            let after = code.get(tank);
            let spent = code.binary(before, Op::Subtract, after);
            let half = code.binary_u32(spent, Op::ShiftRight, 1);
            let record = code.get(most);
            let worse = code.binary(half, Op::Greater, record);
            code.when(worse, |code| {
                let index = code.u32(index.min(LOOP_MASK as usize) as u32);
                code.set(culprit, index);
                code.set(most, spent);
            });
        }
    }

    fn wrap(&self, module: &mut Module, index: usize, cost: Cost) {
        let entry = &mut module.entry_points[index];
        let stage = entry.stage;
        // Writing to the clock would otherwise make hidden fragments run too.
        if stage == ShaderStage::Fragment
            && self.abilities.early_depth_test
            && !cost.discards
            && !cost.writes_memory
            && returns_only_colours(&entry.function, &module.types)
        {
            entry.early_depth_test.get_or_insert(naga::EarlyDepthTest::Force);
        }
        let has_clock = stage != ShaderStage::Vertex || self.abilities.vertex_stores;
        let allowance = if has_clock { FUEL } else { FUEL_WITHOUT_CLOCK };
        let start = |function: &mut Function| {
            let mut code = Code::at_end_of(function);
            let seen = if has_clock { self.read(&mut code, cost) } else { code.u32(RUNNING) };
            code.set(self.seen, seen);
            let mut running = code.binary_u32(seen, Op::GreaterEqual, RUNNING);
            if cost.derivatives {
                running = anywhere_in_quad(&mut code, running);
            }
            let (full, empty) = (code.u32(EMPTY + allowance), code.u32(EMPTY));
            let fuel = code.select(running, full, empty);
            self.tanks().for_each(|tank| code.set(tank, fuel));
        };
        code::wrap_entry(module, index, start, |function, result| {
            if has_clock {
                self.report(&mut Code::at_end_of(function));
            }
            result
        });
        if !has_clock {
            self.add_loop_check(module, index);
        }
    }

    /// `index` is a vertex stage that has been wrapped.
    fn add_loop_check(&self, module: &mut Module, index: usize) {
        let (word, vector) =
            (code::add_type(module, TypeInner::Scalar(Scalar::U32)), code::vec4_type(module, Scalar::F32));
        let interpolation = Some(naga::Interpolation::Flat);
        let culprit =
            Binding::Location { location: 0, interpolation, sampling: None, blend_src: None, per_primitive: false };
        let position = Binding::BuiltIn(naga::BuiltIn::Position { invariant: false });
        let member = |name: &str, ty, binding, offset| StructMember {
            name: Some(name.into()),
            ty,
            binding: Some(binding),
            offset,
        };
        let members = vec![member("position", vector, position, 0), member("culprit", word, culprit.clone(), 16)];
        let ty = code::add_type(module, TypeInner::Struct { members, span: 32 });

        let mut vertex = EntryPoint { name: LOOP_CHECK.into(), ..module.entry_points[index].clone() };
        let mut fragment = EntryPoint { stage: ShaderStage::Fragment, function: Function::default(), ..vertex.clone() };

        vertex.function.result = Some(naga::FunctionResult { ty, binding: None });
        let body = &mut vertex.function.body;
        body.cull(body.len() - 1..);
        let mut code = Code::at_end_of(&mut vertex.function);
        let left = code.get(self.fuel);
        let empty = code.binary_u32(left, Op::Less, EMPTY);
        let endless = self.or_was_cut(&mut code, empty, left);
        let [centre, outside, depth, one] = [0.0, 1e4, 0.5, 1.0].map(|number| code.f32(number));
        let x = code.select(endless, centre, outside);
        let position = code.add(Expression::Compose { ty: vector, components: vec![x, x, depth, one] });
        let components = vec![position, self.culprit(&mut code)];
        let value = Some(code.add(Expression::Compose { ty, components }));
        code.push(Statement::Return { value });

        fragment.function.arguments.push(naga::FunctionArgument { name: None, ty: word, binding: Some(culprit) });
        let mut code = Code::at_end_of(&mut fragment.function);
        let value = code.add(Expression::FunctionArgument(0));
        self.lower_clock(&mut code, value);
        code.push(Statement::Return { value: None });
        module.entry_points.extend([vertex, fragment]);
    }

    fn culprit(&self, code: &mut Code) -> Value {
        let Some((culprit, most)) = self.blame else { return code.u32(0) };
        let culprit = code.get(culprit);
        if !self.abilities.cuts_loops {
            return culprit;
        }
        // Such a driver cuts a runaway's neighbours too. The lowest index wins, so they name the highest.
        let (spent, last) = (code.get(most), code.u32(self.last_loop));
        let is_suspect = code.binary_u32(spent, Op::Greater, SHORT as u32);
        code.select(is_suspect, culprit, last)
    }

    fn lower_clock(&self, code: &mut Code, value: Value) {
        let pointer = code.pointer(self.clock);
        code.push(Statement::Atomic { pointer, fun: AtomicFunction::Min, value, result: None });
    }

    fn read(&self, code: &mut Code, cost: Cost) -> Value {
        let seen = code.get(self.clock);
        let Some((_, agreed)) = self.workgroup.filter(|_| cost.barriers) else {
            return seen;
        };
        let pointer = code.pointer(agreed);
        code.push(Statement::Atomic { pointer, fun: AtomicFunction::Max, value: seen, result: None });
        code.push(Statement::ControlBarrier(naga::Barrier::WORK_GROUP));
        code.get(agreed)
    }

    /// Charges the clock for what this invocation spent.
    fn report(&self, code: &mut Code) {
        let seen = code.get(self.seen);
        let mut spent = code.u32(0);
        for tank in self.tanks() {
            let (full, left) = (code.u32(EMPTY + FUEL), code.get(tank));
            let burnt = code.binary(full, Op::Subtract, left);
            spent = code.max(spent, burnt);
        }
        let overdrawn = code.binary_u32(spent, Op::Greater, FUEL);
        let endless = self.or_was_cut(code, overdrawn, seen);
        let ticks = code.binary_u32(spent, Op::ShiftRight, TICK_BITS);
        let costly = code.binary_u32(ticks, Op::Greater, 0);
        let notable = code.binary(costly, Op::LogicalOr, endless);
        let running = code.binary_u32(seen, Op::GreaterEqual, RUNNING);
        let charge = code.binary(notable, Op::LogicalAnd, running);
        code.when(charge, |code| {
            let had = code.binary_u32(seen, Op::ShiftRight, LOOP_BITS);
            let least = code.binary_u32(ticks, Op::Add, 1);
            let had = code.max(had, least);
            let left = code.binary(had, Op::Subtract, ticks);
            let none = code.u32(0);
            let left = code.select(endless, none, left);
            let (left, culprit) = (code.binary_u32(left, Op::ShiftLeft, LOOP_BITS), self.culprit(code));
            let value = code.binary(left, Op::InclusiveOr, culprit);
            self.lower_clock(code, value);
        });
    }

    /// A driver that has begun to cut loops cuts this one too, after its first turn.
    fn or_was_cut(&self, code: &mut Code, endless: Value, unknown: Value) -> Value {
        if !self.abilities.cuts_loops {
            return endless;
        }
        // A bound that the compiler cannot know keeps the loop from being unrolled.
        let unknown = code.binary_u32(unknown, Op::And, 1);
        let bound = code.binary_u32(unknown, Op::Add, CANARY_TURNS);
        let body = code.nested(|code| {
            let turns = code.get(self.canary);
            let turns = code.binary_u32(turns, Op::Add, 1);
            code.set(self.canary, turns);
            let done = code.binary(turns, Op::GreaterEqual, bound);
            code.when(done, |code| code.push(Statement::Break));
        });
        code.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
        let turns = code.get(self.canary);
        // Compared with the bound itself, the compiler would know the answer.
        let cut = code.binary_u32(turns, Op::Less, CANARY_TURNS);
        code.binary(endless, Op::LogicalOr, cut)
    }
}

/// The helper pixels beside a triangle's edge may read the clock as 0, yet derivatives need their loops to run.
fn anywhere_in_quad(code: &mut Code, condition: Value) -> Value {
    let mut any = code.float(condition);
    for axis in [naga::DerivativeAxis::X, naga::DerivativeAxis::Y] {
        let change = code.add(Expression::Derivative { axis, ctrl: naga::DerivativeControl::Fine, expr: any });
        let differs = code.binary(change, Op::Multiply, change);
        any = code.max(any, differs);
    }
    let zero = code.f32(0.0);
    code.binary(any, Op::Greater, zero)
}

fn returns_only_colours(function: &Function, types: &naga::UniqueArena<naga::Type>) -> bool {
    let is_colour = |binding: &Option<naga::Binding>| matches!(binding, Some(naga::Binding::Location { .. }));
    function.result.as_ref().is_none_or(|result| match &types[result.ty].inner {
        TypeInner::Struct { members, .. } => members.iter().all(|member| is_colour(&member.binding)),
        _ => is_colour(&result.binding),
    })
}
