//! Runs a vertex stage on the CPU, roughly, to see where it puts its vertices and when it runs out of them.
//!
//! Whatever it does not model, such as a uniform, is unknown, and so is all that follows from it. At an unknown
//! condition it takes every way, and keeps only what they leave unchanged.

use std::collections::HashMap;

use glam::DVec2;
use naga::Literal::{Bool, F32, I32, U32};
use naga::{Binding, Block, BuiltIn, Expression, Function, Handle, Module};
use naga::{ScalarKind, Statement, SwitchValue, Type, TypeInner};

use super::entries::Entry;
use super::value::Value::{self, *};
use crate::shader::fold::{self, Scalar};
use crate::shader::{Shader, outputs};

/// Steps for all the vertices together.
const MAX_STEPS: u32 = 200_000;
/// Turns of loops for all the vertices together, after which it only finds out what a loop changes.
const MAX_TURNS: u32 = 1024;
const MAX_ELEMENTS: u32 = 1024;

/// A vertex's place in clip space, if it is known.
pub type Corner = Option<DVec2>;

/// The vertices from 0 on, until one reads past the end of a table.
pub fn corners(vertex: Entry<'_>) -> impl Iterator<Item = Corner> {
    let mut interpreter = Interpreter {
        shader: vertex.shader,
        variables: Vec::new(),
        steps_left: MAX_STEPS,
        turns_left: MAX_TURNS,
        is_unsure: false,
        overran: false,
    };
    let module = &vertex.shader.module;
    let is_position = |binding: &Binding| matches!(binding, Binding::BuiltIn(BuiltIn::Position { .. }));
    let member = outputs(module, vertex.point).iter().position(|output| is_position(output.binding));
    let is_struct = vertex.point.function.result.as_ref().is_some_and(|result| result.binding.is_none());
    (0..).map_while(move |index: u32| {
        interpreter.variables.clear();
        for (_, global) in module.global_variables.iter() {
            let is_private = global.space == naga::AddressSpace::Private;
            let value =
                if is_private { interpreter.initial(global.ty, global.init, &Frame::default()) } else { Unknown };
            interpreter.variables.push(value);
        }
        let arguments = vertex.point.function.arguments.iter();
        let arguments = arguments.map(|argument| input(module, argument.ty, &argument.binding, index)).collect();
        let result = interpreter.call(&vertex.point.function, arguments);
        let position = if is_struct { result.part(member?) } else { result };
        let axis = |axis| Some(position.part(axis).number()? / position.part(3).number()?);
        (!interpreter.overran).then(|| Some(DVec2::new(axis(0)?, axis(1)?)))
    })
}

fn input(module: &Module, ty: Handle<Type>, binding: &Option<Binding>, vertex: u32) -> Value {
    match (binding, &module.types[ty].inner) {
        (Some(Binding::BuiltIn(BuiltIn::VertexIndex)), _) => Known(U32(vertex)),
        (None, TypeInner::Struct { members, .. }) => {
            members.iter().map(|member| input(module, member.ty, &member.binding, vertex)).collect()
        }
        _ => Known(U32(0)),
    }
}

/// The ways in which code may end, as bits.
type Exits = u8;
const GOES_ON: Exits = 1;
const BREAKS: Exits = 2;
const CONTINUES: Exits = 4;
const RETURNS: Exits = 8;

struct Interpreter<'a> {
    shader: &'a Shader,
    /// The globals, then the locals of each call.
    variables: Vec<Value>,
    steps_left: u32,
    turns_left: u32,
    /// The code being run may or may not be reached.
    is_unsure: bool,
    overran: bool,
}

#[derive(Default)]
struct Frame<'a> {
    /// None at module scope.
    function: Option<&'a Function>,
    arguments: Vec<Value>,
    first_local: usize,
    emitted: HashMap<Handle<Expression>, Value>,
    returned: Option<Value>,
}

impl<'a> Interpreter<'a> {
    fn call(&mut self, function: &'a Function, arguments: Vec<Value>) -> Value {
        let first_local = self.variables.len();
        let mut frame = Frame { function: Some(function), arguments, first_local, ..Frame::default() };
        for (_, local) in function.local_variables.iter() {
            let value = self.initial(local.ty, local.init, &frame);
            self.variables.push(value);
        }
        self.run(&function.body, &mut frame);
        self.variables.truncate(first_local);
        frame.returned.filter(|_| self.steps_left > 0).unwrap_or(Unknown)
    }

    fn run(&mut self, block: &Block, frame: &mut Frame<'a>) -> Exits {
        let (was_unsure, mut exits) = (self.is_unsure, GOES_ON);
        for statement in block {
            exits = exits & !GOES_ON | self.step(statement, frame);
            if exits & GOES_ON == 0 {
                break;
            }
            self.is_unsure |= exits != GOES_ON;
        }
        self.is_unsure = was_unsure;
        exits
    }

    /// Runs blocks of which one is taken, and it is not known which.
    fn run_any<'b>(&mut self, blocks: impl IntoIterator<Item = &'b Block>, frame: &mut Frame<'a>) -> Exits {
        let was_unsure = std::mem::replace(&mut self.is_unsure, true);
        let exits = blocks.into_iter().fold(0, |exits, block| exits | self.run(block, frame));
        self.is_unsure = was_unsure;
        exits
    }

    fn step(&mut self, statement: &Statement, frame: &mut Frame<'a>) -> Exits {
        match *statement {
            _ if !self.count_step() => return RETURNS,
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    // A loop's last turn may have left one.
                    frame.emitted.remove(&handle);
                    let value = self.evaluate(handle, frame);
                    frame.emitted.insert(handle, value);
                }
            }
            Statement::Block(ref inner) => return self.run(inner, frame),
            Statement::If { condition, ref accept, ref reject } => {
                return match self.evaluate(condition, frame) {
                    Known(Bool(holds)) => self.run(if holds { accept } else { reject }, frame),
                    _ => self.run_any([accept, reject], frame),
                };
            }
            Statement::Switch { selector, ref cases } => {
                let exits = match self.evaluate(selector, frame) {
                    Known(chosen) => {
                        case_for(fold::number(chosen) as i64, cases).map_or(GOES_ON, |body| self.run(body, frame))
                    }
                    _ => self.run_any(cases.iter().filter(|case| !case.fall_through).map(|case| &case.body), frame),
                };
                return if exits & BREAKS == 0 { exits } else { exits & !BREAKS | GOES_ON };
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                return self.repeat(body, continuing, break_if, frame);
            }
            Statement::Store { pointer, value } => match (self.evaluate(pointer, frame), self.evaluate(value, frame)) {
                (Pointer(path), value) => self.store(&path, value),
                (Within(path), _) => self.store(&path, Unknown),
                _ => {}
            },
            Statement::Call { function, ref arguments, result } => {
                let arguments = arguments.iter().map(|&argument| self.evaluate(argument, frame)).collect();
                let value = self.call(&self.shader.module.functions[function], arguments);
                frame.emitted.extend(result.map(|result| (result, value)));
            }
            Statement::Return { value } => {
                let value = value.map_or(Unknown, |value| self.evaluate(value, frame));
                frame.returned = Some(frame.returned.as_ref().map_or(value.clone(), |earlier| earlier.or(&value)));
                return RETURNS;
            }
            Statement::Break => return BREAKS,
            Statement::Continue => return CONTINUES,
            _ => {}
        }
        GOES_ON
    }

    /// Once it is unsure how often a loop turns, it goes on until a turn makes nothing more unknown.
    fn repeat(
        &mut self,
        body: &Block,
        continuing: &Block,
        break_if: Option<Handle<Expression>>,
        frame: &mut Frame<'a>,
    ) -> Exits {
        let (was_unsure, mut exits) = (self.is_unsure, 0);
        loop {
            self.turns_left = self.turns_left.saturating_sub(1);
            self.is_unsure |= self.turns_left == 0;
            let before = self.is_unsure.then(|| self.variables.clone());
            let turn = self.run(body, frame);
            exits |= turn & RETURNS | if turn & BREAKS == 0 { 0 } else { GOES_ON };
            if turn & (GOES_ON | CONTINUES) == 0 {
                break;
            }
            self.is_unsure |= exits != 0;
            self.run(continuing, frame);
            let ends = break_if.map_or(Known(Bool(false)), |condition| self.evaluate(condition, frame));
            if ends != Known(Bool(false)) {
                exits |= GOES_ON;
                self.is_unsure = true;
            }
            if ends == Known(Bool(true)) || before.is_some_and(|before| before == self.variables) {
                break;
            }
        }
        self.is_unsure = was_unsure;
        exits
    }

    fn store(&mut self, path: &[usize], value: Value) {
        if let Some(old) =
            path[1..].iter().try_fold(&mut self.variables[path[0]], |whole, &index| whole.part_mut(index))
        {
            *old = if self.is_unsure { old.or(&value) } else { value };
        }
    }

    /// Returns whether any are left.
    fn count_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn initial(&mut self, ty: Handle<Type>, init: Option<Handle<Expression>>, frame: &Frame) -> Value {
        let zero = |of: naga::Scalar| Known(fold::convert(U32(0), scalar(of.kind)));
        match (init, &self.shader.module.types[ty].inner) {
            _ if !self.count_step() => Unknown,
            (Some(init), _) => self.evaluate(init, frame),
            (_, TypeInner::Struct { members, .. }) => members.iter().map(|m| self.initial(m.ty, None, frame)).collect(),
            (_, &TypeInner::Array { base, size: naga::ArraySize::Constant(len), .. }) if len.get() <= MAX_ELEMENTS => {
                (0..len.get()).map(|_| self.initial(base, None, frame)).collect()
            }
            (_, &TypeInner::Vector { size, scalar }) => (0..size as u8).map(|_| zero(scalar)).collect(),
            (_, &TypeInner::Scalar(scalar)) => zero(scalar),
            _ => Unknown,
        }
    }

    fn load(&self, path: &[usize]) -> Value {
        path[1..].iter().fold(self.variables[path[0]].clone(), |whole, &index| whole.part(index))
    }

    fn access(&mut self, base: Value, index: Value) -> Value {
        let Some(index) = index.number().map(|index| index as i64) else {
            return if let Pointer(path) | Within(path) = base { Within(path) } else { Unknown };
        };
        let len = if let Pointer(path) = &base { self.load(path).len() } else { base.len() };
        self.overran |= len.is_some_and(|len| index as usize >= len);
        match base {
            Pointer(path) => Pointer([path, vec![index as usize]].concat()),
            whole => whole.part(index as usize),
        }
    }

    fn evaluate(&mut self, handle: Handle<Expression>, frame: &Frame) -> Value {
        let module = &self.shader.module;
        if let Some(known) = frame.emitted.get(&handle) {
            return known.clone();
        }
        let expression = &frame.function.map_or(&module.global_expressions, |function| &function.expressions)[handle];
        let has_steps = self.count_step();
        let mut of = |operand| self.evaluate(operand, frame);
        match *expression {
            _ if !has_steps => Unknown,
            Expression::Literal(literal @ (F32(_) | U32(_) | I32(_) | Bool(_))) => Known(literal),
            Expression::Constant(constant) => self.evaluate(module.constants[constant].init, &Frame::default()),
            Expression::ZeroValue(ty) => self.initial(ty, None, frame),
            Expression::FunctionArgument(index) => frame.arguments[index as usize].clone(),
            Expression::GlobalVariable(global) => Pointer(vec![global.index()]),
            Expression::LocalVariable(local) => Pointer(vec![frame.first_local + local.index()]),
            Expression::Load { pointer } => match of(pointer) {
                Pointer(path) => self.load(&path),
                _ => Unknown,
            },
            Expression::Compose { ty, ref components } => {
                let parts = components.iter().map(|&component| of(component));
                let TypeInner::Vector { size, .. } = module.types[ty].inner else { return parts.collect() };
                let flat: Value =
                    parts.flat_map(|part| (0..part.len().unwrap_or(1)).map(move |i| part.part(i))).collect();
                if flat.len() == Some(size as usize) { flat } else { Unknown }
            }
            Expression::Splat { size, value } => std::iter::repeat_n(of(value), size as usize).collect(),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = of(vector);
                pattern[..size as usize].iter().map(|&component| vector.part(component as usize)).collect()
            }
            Expression::Access { base, index } => {
                let (base, index) = (of(base), of(index));
                self.access(base, index)
            }
            Expression::AccessIndex { base, index } => {
                let base = of(base);
                self.access(base, Known(U32(index)))
            }
            Expression::Unary { op, expr } => Value::by_component([of(expr)], &|[x]| Some(fold::unary(op, x))),
            Expression::Binary { op, left, right } => {
                Value::by_component([of(left), of(right)], &|[left, right]| Some(fold::binary(op, left, right)))
            }
            Expression::Select { condition, accept, reject } => {
                let (condition, arms) = (of(condition), [of(reject), of(accept)]);
                let pick =
                    |truth: &Value| truth.number().map_or(Unknown, |truth| arms[usize::from(truth != 0.0)].clone());
                let Parts(truths) = &condition else { return pick(&condition) };
                truths.iter().enumerate().map(|(at, truth)| pick(truth).part(at)).collect()
            }
            Expression::As { expr, kind, convert } => {
                let change = if convert.is_some() { fold::convert } else { fold::bitcast };
                Value::by_component([of(expr)], &|[x]| Some(change(x, scalar(kind))))
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let arguments = [Some(arg), arg1, arg2].map(|argument| argument.map_or(Known(U32(0)), &mut of));
                Value::by_component(arguments, &|arguments| fold::math(fun, &arguments))
            }
            _ => Unknown,
        }
    }
}

fn scalar(kind: ScalarKind) -> Scalar {
    match kind {
        ScalarKind::Bool => Scalar::Bool,
        ScalarKind::Sint => Scalar::Int,
        ScalarKind::Uint => Scalar::Uint,
        _ => Scalar::Float,
    }
}

fn case_for(chosen: i64, cases: &[naga::SwitchCase]) -> Option<&Block> {
    let values = [SwitchValue::U32(chosen as u32), SwitchValue::I32(chosen as i32), SwitchValue::Default];
    let first = values.iter().find_map(|value| cases.iter().position(|case| case.value == *value))?;
    cases[first..].iter().find(|case| !case.fall_through).map(|case| &case.body)
}
