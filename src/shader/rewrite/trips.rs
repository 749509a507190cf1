//! Proves how often a counting loop, such as `for (var i = 0; i < 24; i++)`, can turn.

use std::collections::HashMap;

use naga::{
    BinaryOperator as Op, Block, Expression, Function, Handle, Literal, LocalVariable, MathFunction, Module, Statement,
};

use super::code::Value;
use super::walk;

type Local = Handle<LocalVariable>;

/// A loop that turns more often than this is not worth proving.
const MOST_TRIPS: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Trips {
    pub most: u64,
    /// The step is constant, so a driver can count the turns too.
    pub is_regular: bool,
}

pub struct TripCounter<'a> {
    module: &'a Module,
    function: &'a Function,
    /// How many statements may write to each local variable.
    writes: HashMap<Local, usize>,
}

impl<'a> TripCounter<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self { module, function, writes: walk::changes(function) }
    }

    /// The most turns of the loop that follows the statements `before`. `nested` if it is inside another loop.
    pub fn count(&self, before: &[Statement], body: &Block, continuing: &Block, nested: bool) -> Option<Trips> {
        self.requirements(body).into_iter().find_map(|condition| {
            let Expression::Binary { op: compare, left, right } = self.function.expressions[condition] else {
                return None;
            };
            let counter = self.loaded_in(body, left)?;
            let bound = self.constant(right).or_else(|| self.ceiling(compare, right))?;
            let (advance, step) = self.step(continuing, counter).or_else(|| self.step(body, counter))?;
            let is_regular = self.constant(step).is_some();
            let step = self.constant(step).or_else(|| self.floor(compare, advance, step))?;
            let start = self.start(before, counter, nested)?;
            Some(Trips { most: simulate(start, compare, bound, advance, step)?, is_regular })
        })
    }

    /// Conditions that must all hold for the loop to go on: the `a` and `b` of `while a && b`.
    fn requirements(&self, body: &Block) -> Vec<Value> {
        let mut conjunctions = Vec::new();
        for statement in body.iter().filter(|statement| !matches!(statement, Statement::Emit(_))) {
            let Statement::If { condition, accept, reject } = statement else {
                break;
            };
            match (accept.last(), &reject[..]) {
                (None, [Statement::Break]) => {
                    let mut required = vec![*condition];
                    for &(result, left, right) in conjunctions.iter().rev() {
                        if required.iter().any(|&value| self.loaded_in(body, value) == Some(result)) {
                            required.extend([left, right]);
                        }
                    }
                    return required;
                }
                // naga spells `a && b` as `if a { unnamed = b } else { unnamed = false }`.
                (
                    Some(&Statement::Store { pointer, value: right }),
                    &[Statement::Store { pointer: same, value: otherwise }],
                ) if pointer == same && self.constant(otherwise) == Some(Literal::Bool(false)) => {
                    let Some(result) =
                        self.local(pointer).filter(|result| self.writes.get(result).copied().unwrap_or(0) == 2)
                    else {
                        break;
                    };
                    if may_continue(statement) {
                        break;
                    }
                    conjunctions.push((result, *condition, right));
                }
                _ => break,
            }
        }
        Vec::new()
    }

    /// The `+` and `1` of an `i += 1` that no turn can skip.
    fn step(&self, block: &Block, counter: Local) -> Option<(Op, Value)> {
        let value = self.always_stored(block, counter)?;
        let Expression::Binary { op, left, right } = self.function.expressions[value] else { return None };
        (self.loaded_in(block, left)? == counter).then_some((op, right))
    }

    fn always_stored(&self, block: &Block, local: Local) -> Option<Value> {
        for statement in block {
            let stored = match statement {
                Statement::Block(inner) => self.always_stored(inner, local),
                _ => self.stored_in(statement, local),
            };
            if stored.is_some() || may_continue(statement) {
                return stored;
            }
        }
        None
    }

    /// The `0.01` of a ray march's `t += max(distance, 0.01)`.
    fn floor(&self, compare: Op, advance: Op, step: Value) -> Option<Literal> {
        let floor = match self.function.expressions[step] {
            Expression::Math { fun: MathFunction::Max, arg, arg1, .. } => self.constant(arg).or(self.constant(arg1?))?,
            Expression::Math { fun: MathFunction::Clamp, arg1, arg2, .. } => {
                let (low, high) = (self.constant(arg1?)?, self.constant(arg2?)?);
                (low <= high).then_some(low)?
            }
            _ => return None,
        };
        // A larger step could wrap an integer round.
        matches!((compare, advance, floor), (Op::Less | Op::LessEqual, Op::Add, Literal::F32(_))).then_some(floor)
    }

    /// The counter's value on entry, if nothing but that and the step ever writes to it.
    fn start(&self, before: &[Statement], counter: Local, nested: bool) -> Option<Literal> {
        let variable = &self.function.local_variables[counter];
        match (self.writes.get(&counter).copied().unwrap_or(0), variable.init) {
            (1, Some(init)) if !nested => self.constant(init),
            (1, None) if !nested => Literal::zero(self.module.types[variable.ty].inner.scalar()?),
            (2, _) => self.constant(self.stored_in(before.last()?, counter)?),
            _ => None,
        }
    }

    /// The `8` of `i < min(count, 8)`.
    fn ceiling(&self, compare: Op, bound: Value) -> Option<Literal> {
        let ceiling = match self.function.expressions[bound] {
            Expression::Math { fun: MathFunction::Min, arg, arg1, .. } => self.constant(arg).or(self.constant(arg1?)),
            Expression::Math { fun: MathFunction::Clamp, arg2, .. } => self.constant(arg2?),
            _ => None,
        };
        ceiling.filter(|ceiling| matches!(compare, Op::Less | Op::LessEqual) && !matches!(ceiling, Literal::F32(_)))
    }

    fn stored_in(&self, statement: &Statement, local: Local) -> Option<Value> {
        match *statement {
            Statement::Store { pointer, value } if self.local(pointer) == Some(local) => Some(value),
            _ => None,
        }
    }

    /// The variable that `value` reads, if it does so inside `block`. A `let` from before the loop never changes.
    fn loaded_in(&self, block: &Block, value: Value) -> Option<Local> {
        let Expression::Load { pointer } = self.function.expressions[value] else {
            return None;
        };
        let mut inside = false;
        walk::statements(block, &mut |statement, _| {
            inside |=
                matches!(statement, Statement::Emit(range) if range.index_range().contains(&(value.index() as u32)));
        });
        self.local(pointer).filter(|_| inside)
    }

    fn local(&self, pointer: Value) -> Option<Local> {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(local) => Some(local),
            _ => None,
        }
    }

    fn constant(&self, value: Value) -> Option<Literal> {
        let mut expression = &self.function.expressions[value];
        while let Expression::Constant(constant) = *expression {
            expression = &self.module.global_expressions[self.module.constants[constant].init];
        }
        match *expression {
            Expression::Literal(literal) => Some(literal),
            _ => None,
        }
    }
}

fn may_continue(statement: &Statement) -> bool {
    match statement {
        Statement::Continue => true,
        // Its own `continue`s stay inside it.
        Statement::Loop { .. } => false,
        _ => walk::children(statement).into_iter().flatten().any(may_continue),
    }
}

/// Runs the counter as the GPU would, wrapping and rounding included.
fn simulate(start: Literal, compare: Op, bound: Literal, advance: Op, step: Literal) -> Option<u64> {
    let mut counter = start;
    for trips in 0..=MOST_TRIPS {
        // GPUs need not round or flush a float alike, so its loop must not hang on one exact value.
        let is_float = matches!(counter, Literal::F32(_));
        let goes_on = match compare {
            Op::Less => counter < bound,
            Op::LessEqual => counter <= bound,
            Op::Greater => counter > bound,
            Op::GreaterEqual => counter >= bound,
            Op::NotEqual if !is_float => counter != bound,
            _ => return None,
        };
        if !goes_on {
            return Some(trips);
        }
        counter = match (counter, advance, step) {
            (Literal::I32(a), Op::Add, Literal::I32(b)) => Literal::I32(a.wrapping_add(b)),
            (Literal::I32(a), Op::Subtract, Literal::I32(b)) => Literal::I32(a.wrapping_sub(b)),
            (Literal::U32(a), Op::Add, Literal::U32(b)) => Literal::U32(a.wrapping_add(b)),
            (Literal::U32(a), Op::Subtract, Literal::U32(b)) => Literal::U32(a.wrapping_sub(b)),
            (Literal::U32(a), Op::Multiply, Literal::U32(b)) => Literal::U32(a.wrapping_mul(b)),
            (Literal::U32(a), Op::Divide, Literal::U32(b)) => Literal::U32(a.checked_div(b)?),
            (Literal::U32(a), Op::ShiftLeft, Literal::U32(b)) => Literal::U32(a.checked_shl(b)?),
            (Literal::U32(a), Op::ShiftRight, Literal::U32(b)) => Literal::U32(a.checked_shr(b)?),
            (Literal::F32(a), Op::Add, Literal::F32(b)) if b.is_normal() => Literal::F32(a + b),
            (Literal::F32(a), Op::Subtract, Literal::F32(b)) if b.is_normal() => Literal::F32(a - b),
            _ => return None,
        };
    }
    None
}
