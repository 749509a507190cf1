//! The loop guard: stops an endless or absurdly long loop, and says which one it was.
//!
//! Each loop that is not provably short burns its invocation's *fuel*, and breaks when that is gone.
//! All invocations of a pass share one word of a storage buffer, the *clock*. Each reads it as it
//! starts; a costly one ends by lowering it to what it read less what it spent. So the clock falls
//! by the longest chain of invocations that ran one after another, which follows elapsed time however
//! wide the GPU is. Once it has run out, invocations start without fuel and the frame is soon over.
//!
//! A stage that cannot write the clock reports through its [`checks`].

mod checks;

use naga::{
    AddressSpace, AtomicFunction, BinaryOperator as Op, Block, Expression, Function, Module, ResourceBinding, Scalar,
    ShaderStage, Span, Statement, StorageAccess, TypeInner,
};

pub use self::checks::{PIXEL_CHECK, VERTEX_CHECK, read_mark};
use super::code::{self, Code, Global, Value};
use super::cost::{self, Cost, Loop};
use super::walk;
use super::wrapper::Wrapper;

/// A tick of the clock is 2^18 steps. An invocation that takes fewer never writes to it.
const TICK_BITS: u32 = 18;
/// The clock's low bits hold the index of the loop to blame.
const LOOP_BITS: u32 = 8;
const LOOP_MASK: u32 = (1 << LOOP_BITS) - 1;
/// The steps that one invocation may take.
const FUEL: u32 = 1 << 27;
/// Of an invocation that cannot stop the clock, so that others run on though it ran away.
const FUEL_WITHOUT_CLOCK: u32 = 1 << 21;
/// Fuel is stored above this floor, so that overdrawing it cannot wrap.
const EMPTY: u32 = 1 << 31;
/// A loop that provably takes no more steps than this is left alone.
const SHORT: u64 = 1 << (TICK_BITS - 1);
/// The clock stops at 0 ticks for [`Cause::Endless`] and at 1 for [`Cause::TooSlow`].
const RUNNING: u32 = 2 << LOOP_BITS;
/// A count cut after one turn may read 2, as compilers hoist the next increment.
const CANARY_TURNS: u32 = 3;

/// What the adapter can do.
#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    /// Without this the clock is a texture, whose one texel is not 0 once a check has left a mark.
    pub stores: bool,
    /// Without this a vertex stage reports through its check.
    pub vertex_stores: bool,
    pub early_depth_test: bool,
    /// The driver leaves loops early without a word, as lavapipe does after 65,535 turns.
    pub cuts_loops: bool,
    /// The compiler refuses a barrier unless it can see that the whole workgroup reaches it, as a browser's does.
    pub proves_uniformity: bool,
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
    let has_barriers = costs.iter().any(|function| function.total.barriers);
    let guard = Guard::new(module, binding, abilities, &open, has_barriers);
    let mut places = Vec::new();
    for (function, cost) in walk::functions_mut(module).zip(&costs) {
        let Function { expressions, body, local_variables, .. } = function;
        let mut loops = cost.loops.iter();
        walk::rebuild(body, &mut |statement, span, block| {
            let mut code = Code::new(expressions, block);
            if matches!(statement, Statement::Loop { .. })
                && let Some(&found) = loops.next()
            {
                guard.meter(&mut code, local_variables, (statement, span), found, places.len());
                places.extend(found.is_open.then_some(span));
            } else if matches!(statement, Statement::Kill) && !abilities.stores {
                guard.discard_unless_marked(&mut code);
            } else {
                // A discarded pixel can no longer write.
                if matches!(statement, Statement::Kill) {
                    guard.report(&mut code);
                }
                block.push(statement, span);
            }
        });
        // What ended in `discard` may now run on.
        if !abilities.stores && cost.total.discards {
            code::end_with_return(function);
        }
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
    /// In place of that, where uniformity has to be proven: the workgroup's word that says one of it has no fuel.
    alarm: Option<Global>,
    word: naga::Handle<naga::Type>,
    /// The loop to blame, and what it spent, where there are several to choose from.
    blame: Option<(Global, Global)>,
    last_loop: u32,
    canary: Global,
}

impl Guard {
    fn new(
        module: &mut Module,
        binding: ResourceBinding,
        abilities: Abilities,
        open: &[Cost],
        has_barriers: bool,
    ) -> Self {
        let word = code::add_type(module, TypeInner::Scalar(Scalar::U32));
        let atomic = code::add_type(module, TypeInner::Atomic(Scalar::U32));
        let storage = AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE };
        let class = naga::ImageClass::Sampled { kind: naga::ScalarKind::Float, multi: false };
        let texture = TypeInner::Image { dim: naga::ImageDimension::D2, arrayed: false, class };
        let (space, ty) =
            if abilities.stores { (storage, atomic) } else { (AddressSpace::Handle, code::add_type(module, texture)) };
        let has_alarm = has_barriers && abilities.proves_uniformity;
        Self {
            abilities,
            word,
            alarm: has_alarm.then(|| code::add_global(module, AddressSpace::WorkGroup, None, word)),
            clock: code::add_global(module, space, Some(binding), ty),
            seen: code::add_private(module, word),
            fuel: code::add_private(module, word),
            workgroup: (!has_alarm && open.iter().any(|turn| turn.barriers)).then(|| {
                (code::add_private(module, word), code::add_global(module, AddressSpace::WorkGroup, None, atomic))
            }),
            blame: (open.len() > 1).then(|| (code::add_private(module, word), code::add_private(module, word))),
            last_loop: (open.len() as u32 - 1).min(LOOP_MASK),
            canary: code::add_private(module, word),
        }
    }

    fn fuels(&self) -> impl Iterator<Item = Global> {
        std::iter::once(self.fuel).chain(self.workgroup.map(|(fuel, _)| fuel))
    }

    /// Writes a loop that pays for each turn. A short one pays too, since it may leave long before its bound.
    fn meter(
        &self,
        code: &mut Code,
        locals: &mut naga::Arena<naga::LocalVariable>,
        (mut statement, span): (Statement, Span),
        Loop { turn, is_open }: Loop,
        index: usize,
    ) {
        let counter = self.workgroup.filter(|_| turn.barriers && is_open).map_or(self.fuel, |(fuel, _)| fuel);
        let before = code.get(counter);
        if let Statement::Loop { body, .. } = &mut statement {
            let payment = code.nested(|code| {
                let (fuel, price) = (code.get(counter), turn.own_steps.min(FUEL.into()) as u32);
                let fuel = code.binary_u32(fuel, Op::Subtract, price);
                code.set(counter, fuel);
                if !(is_open || (turn.open_loops && self.alarm.is_some())) {
                    return;
                }
                let empty = self.is_empty(code, counter);
                let leaves = match self.alarm {
                    Some(alarm) if turn.barriers => self.anywhere_in_workgroup(code, alarm, empty),
                    // What this loop works out may decide a barrier, so it must not depend on the fuel.
                    Some(_) if !turn.open_loops => self.has_spent_all(code, locals, price),
                    _ => empty,
                };
                code.when(leaves, |code| code.push(Statement::Break));
            });
            body.splice(0..0, payment);
        }
        code.block.push(statement, span);

        // A loop takes the blame from an inner one only by spending much more than it did.
        if let Some((culprit, most)) = self.blame.filter(|_| is_open) {
            let after = code.get(counter);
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

    fn is_empty(&self, code: &mut Code, counter: Global) -> Value {
        let fuel = code.get(counter);
        code.binary_u32(fuel, Op::Less, EMPTY)
    }

    /// Whether one loop alone has, in this call of its function.
    fn has_spent_all(&self, code: &mut Code, locals: &mut naga::Arena<naga::LocalVariable>, price: u32) -> Value {
        let local = locals.append(naga::LocalVariable { name: None, ty: self.word, init: None }, Span::UNDEFINED);
        let pointer = code.add(Expression::LocalVariable(local));
        let spent = code.load(pointer);
        let value = code.binary_u32(spent, Op::Add, price.max(1));
        code.push(Statement::Store { pointer, value });
        // However often that happens, the fuel must not wrap.
        let (fuel, least) = (code.get(self.fuel), code.u32(EMPTY - FUEL));
        let fuel = code.max(fuel, least);
        code.set(self.fuel, fuel);
        code.binary_u32(value, Op::Greater, FUEL)
    }

    fn anywhere_in_workgroup(&self, code: &mut Code, alarm: Global, condition: Value) -> Value {
        code.when(condition, |code| {
            let raised = code.u32(1);
            code.set(alarm, raised);
        });
        let (pointer, loaded) = (code.pointer(alarm), Expression::WorkGroupUniformLoadResult { ty: self.word });
        let result = code.add(loaded);
        code.push(Statement::WorkGroupUniformLoad { pointer, result });
        code.binary_u32(result, Op::Greater, 0)
    }

    fn wrap(&self, module: &mut Module, index: usize, cost: Cost) {
        let entry = &mut module.entry_points[index];
        let stage = entry.stage;
        // Writing to the clock would otherwise make hidden fragments run too.
        if stage == ShaderStage::Fragment
            && self.abilities.stores
            && self.abilities.early_depth_test
            && !cost.discards
            && !cost.writes_memory
            && returns_only_colours(&entry.function, &module.types)
        {
            entry.early_depth_test.get_or_insert(naga::EarlyDepthTest::Force);
        }
        let has_clock = self.abilities.stores && (stage != ShaderStage::Vertex || self.abilities.vertex_stores);
        let mut wrapper = Wrapper::new(module, index);
        self.start(&mut wrapper.code(), cost, has_clock);
        let outputs = wrapper.call(|_, _, _| None);
        if has_clock {
            self.report(&mut wrapper.code());
        }
        wrapper.finish(outputs);
        match stage {
            _ if has_clock => {}
            ShaderStage::Vertex => self.add_vertex_check(module, index),
            _ => self.add_pixel_check(module, index),
        }
    }

    /// Reads the clock, and gives the invocation its fuel unless that has run out.
    fn start(&self, code: &mut Code, cost: Cost, has_clock: bool) {
        let seen = match (has_clock, self.abilities.stores) {
            (true, _) => self.read(code, cost),
            (false, true) => code.u32(RUNNING),
            (false, false) => self.read_verdict(code),
        };
        code.set(self.seen, seen);
        let mut running = code.binary_u32(seen, Op::GreaterEqual, RUNNING);
        if let Some(alarm) = self.alarm {
            let stopped = code.binary_u32(seen, Op::Less, RUNNING);
            let stopped = self.anywhere_in_workgroup(code, alarm, stopped);
            code.when(stopped, |code| code.push(Statement::Return { value: None }));
        }
        if cost.derivatives {
            running = anywhere_in_quad(code, running);
        }
        let (full, empty) = (code.u32(EMPTY + if has_clock { FUEL } else { FUEL_WITHOUT_CLOCK }), code.u32(EMPTY));
        let fuel = code.select(running, full, empty);
        self.fuels().for_each(|counter| code.set(counter, fuel));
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

    /// As the word of a clock.
    fn read_verdict(&self, code: &mut Code) -> Value {
        let (image, value) = (code.pointer(self.clock), code.add(Expression::Literal(naga::Literal::I32(0))));
        let coordinate = code.add(Expression::Splat { size: naga::VectorSize::Bi, value });
        let texel =
            code.add(Expression::ImageLoad { image, coordinate, array_index: None, sample: None, level: Some(value) });
        let (mark, none) = (code.index(texel, 0), code.f32(0.0));
        let is_marked = code.binary(mark, Op::Greater, none);
        let (stopped, running) = (code.u32(0), code.u32(RUNNING));
        code.select(is_marked, stopped, running)
    }

    /// Charges the clock for what this invocation spent.
    fn report(&self, code: &mut Code) {
        let seen = code.get(self.seen);
        let mut spent = code.u32(0);
        for counter in self.fuels() {
            let (full, left) = (code.u32(EMPTY + FUEL), code.get(counter));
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
