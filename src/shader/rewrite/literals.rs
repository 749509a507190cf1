//! Moves a module's numbers into a uniform buffer. Modules that differ only in numbers become
//! the same module, so one pipeline can run them all.
//!
//! What shapes the code stays: array lengths, workgroup sizes, `case` values, constant indices,
//! texel offsets, booleans, and the numbers that [`folding`] finds.

use std::collections::{HashMap, HashSet};

use naga::{
    AddressSpace, Arena, Block, Constant, Expression, Function, GatherMode, Literal, Module, Range, ResourceBinding,
    Scalar, ScalarKind, Statement, TypeInner,
};

use super::code::{self, Code, Global, Value};
use super::{cost, folding, walk};

/// As many numbers as fit the smallest uniform buffer that any adapter allows. Later ones stay in the code.
pub const CAPACITY: usize = 4096;

/// Rewrites the numbers whose index `is_live` accepts, and returns the bits of all the numbers:
/// the contents of the buffer at `binding`, padded to a multiple of 16 bytes.
pub fn lift(module: &mut Module, binding: ResourceBinding, is_live: &dyn Fn(usize) -> bool) -> Vec<u32> {
    let mut folded = folding::folded_literals(module);
    let fixed_globals = folded.pop().unwrap_or_default();
    let row = code::vec4_type(module, Scalar::U32);
    // Its type is settled once the numbers are counted.
    let table = code::add_private(module, row);
    // A browser's compiler does not take a private copy to be the same throughout a workgroup.
    let is_copied = !cost::analyse(module, 0).iter().any(|function| function.total.barriers);
    let (constants, global_expressions) = (module.constants.clone(), module.global_expressions.clone());
    let mut lifter = Lifter {
        constants,
        global_expressions,
        fixed_globals,
        table,
        is_live,
        values: Vec::new(),
        slots: HashMap::new(),
    };
    for (function, folded) in walk::functions_mut(module).zip(folded) {
        lifter.lift_function(function, folded);
    }

    let initialised =
        module.global_variables.iter_mut().filter_map(|(global, variable)| Some((global, variable.init.take()?)));
    let initialised: Vec<_> = initialised.collect();
    let mut prologues = Vec::new();
    for entry in &mut module.entry_points {
        let mut prologue = Block::new();
        let mut code = Code::new(&mut entry.function.expressions, &mut prologue);
        for &(global, init) in &initialised {
            let value = lifter.copy_global(&mut code, init);
            code.set(global, value);
        }
        prologues.push(prologue);
    }

    let mut values = lifter.values;
    values.resize(values.len().next_multiple_of(4).max(4), 0);
    let rows = std::num::NonZeroU32::new(values.len() as u32 / 4).unwrap_or(std::num::NonZeroU32::MIN);
    let ty = code::add_type(module, TypeInner::Array { base: row, size: naga::ArraySize::Constant(rows), stride: 16 });
    module.global_variables[table].ty = ty;
    let buffer = if is_copied { code::add_private(module, ty) } else { table };
    let variable = &mut module.global_variables[buffer];
    (variable.space, variable.binding) = (AddressSpace::Uniform, Some(binding));
    for (entry, initialise) in module.entry_points.iter_mut().zip(prologues) {
        // Read once, at the start: a software rasteriser would repeat a read in a loop on every turn.
        let mut prologue = Block::new();
        let mut code = Code::new(&mut entry.function.expressions, &mut prologue);
        if is_copied {
            let numbers = code.get(buffer);
            code.set(table, numbers);
        }
        prologue.extend_block(initialise);
        entry.function.body.splice(0..0, prologue);
    }
    super::strip(module);
    values
}

struct Lifter<'a> {
    constants: Arena<Constant>,
    global_expressions: Arena<Expression>,
    fixed_globals: HashSet<Value>,
    table: Global,
    is_live: &'a dyn Fn(usize) -> bool,
    values: Vec<u32>,
    /// The slots of global literals, which all their uses share.
    slots: HashMap<Value, usize>,
}

impl Lifter<'_> {
    /// An expression's operands must come before it, so the reads go first and all else moves up.
    fn lift_function(&mut self, function: &mut Function, mut fixed: HashSet<Value>) {
        fixed.extend(required_constants(function));
        let mut old = function.expressions.take();
        let mut prologue = Block::new();
        let mut code = Code::new(&mut function.expressions, &mut prologue);
        let mut lifted = HashMap::new();
        for (value, expression) in old.iter().filter(|(value, _)| !fixed.contains(value)) {
            let read = match *expression {
                Expression::Literal(literal) => {
                    self.claim(literal).and_then(|slot| self.read(&mut code, slot, literal))
                }
                Expression::Constant(constant) => Some(self.copy_global(&mut code, self.constants[constant].init)),
                _ => None,
            };
            lifted.extend(read.map(|read| (value, read)));
        }

        let shift = code.expressions.len() as u32;
        let mut moved: Vec<Value> = Vec::with_capacity(old.len());
        for (value, mut expression, span) in old.drain() {
            for operand in walk::expression_operands(&mut expression) {
                *operand = moved[operand.index()];
            }
            let copy = code.expressions.append(expression, span);
            moved.push(lifted.get(&value).copied().unwrap_or(copy));
        }
        walk::rebuild(&mut function.body, &mut |mut statement, span, block| {
            if let Statement::Emit(range) = &mut statement {
                let indices = range.index_range();
                *range = Range::from_index_range(indices.start + shift..indices.end + shift, code.expressions);
            }
            for operand in walk::statement_operands(&mut statement) {
                *operand = moved[operand.index()];
            }
            block.push(statement, span);
        });
        // A variable's first value must be a constant, so it becomes a store.
        for (local, variable) in function.local_variables.iter_mut() {
            if let Some(init) = variable.init.take() {
                let value = copy_composite(&mut code, moved[init.index()], shift);
                let pointer = code.add(Expression::LocalVariable(local));
                code.push(Statement::Store { pointer, value });
            }
        }
        function.named_expressions.clear();
        function.body.splice(0..0, prologue);
    }

    /// Spells out a global constant expression inside a function.
    fn copy_global(&mut self, code: &mut Code, global: Value) -> Value {
        let mut expression = self.global_expressions[global].clone();
        match expression {
            Expression::Constant(constant) => {
                return self.copy_global(code, self.constants[constant].init);
            }
            Expression::Literal(literal) if !self.fixed_globals.contains(&global) => {
                let slot = self.slots.get(&global).copied().or_else(|| self.claim(literal));
                self.slots.extend(slot.map(|slot| (global, slot)));
                if let Some(read) = slot.and_then(|slot| self.read(code, slot, literal)) {
                    return read;
                }
            }
            _ => {}
        }
        for operand in walk::expression_operands(&mut expression) {
            *operand = self.copy_global(code, *operand);
        }
        code.add(expression)
    }

    fn claim(&mut self, literal: Literal) -> Option<usize> {
        let bits = match literal {
            Literal::F32(number) => number.to_bits(),
            Literal::I32(number) => number.cast_unsigned(),
            Literal::U32(number) => number,
            _ => return None,
        };
        (self.values.len() < CAPACITY).then(|| {
            self.values.push(bits);
            self.values.len() - 1
        })
    }

    fn read(&self, code: &mut Code, slot: usize, literal: Literal) -> Option<Value> {
        (self.is_live)(slot).then(|| {
            let table = code.pointer(self.table);
            let row = code.index(table, slot as u32 / 4);
            let pointer = code.index(row, slot as u32 % 4);
            let bits = code.load(pointer);
            match literal.scalar_kind() {
                ScalarKind::Uint => bits,
                kind => code.add(Expression::As { expr: bits, kind, convert: None }),
            }
        })
    }
}

/// The expressions that the language wants constant, with their operands.
fn required_constants(function: &Function) -> HashSet<Value> {
    let mut pending = Vec::new();
    for (_, expression) in function.expressions.iter() {
        if let Expression::ImageSample { offset: Some(offset), .. } = *expression {
            pending.push(offset);
        }
    }
    walk::statements(&function.body, &mut |statement, _| {
        if let Statement::SubgroupGather {
            mode: GatherMode::Broadcast(lane) | GatherMode::QuadBroadcast(lane), ..
        } = *statement
        {
            pending.push(lane);
        }
    });
    let mut fixed = HashSet::new();
    while let Some(value) = pending.pop() {
        if fixed.insert(value) {
            let mut expression = function.expressions[value].clone();
            pending.extend(walk::expression_operands(&mut expression).into_iter().map(|operand| *operand));
        }
    }
    fixed
}

/// Evaluates a constant expression in the prologue, whose own expressions are those below `prologue_len`.
fn copy_composite(code: &mut Code, value: Value, prologue_len: u32) -> Value {
    let mut expression = code.expressions[value].clone();
    if (value.index() as u32) < prologue_len || expression.needs_pre_emit() {
        return value;
    }
    for operand in walk::expression_operands(&mut expression) {
        *operand = copy_composite(code, *operand, prologue_len);
    }
    code.add(expression)
}
