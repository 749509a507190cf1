//! Entry points that run a stage once more, only to tell whether a loop ran away in it.
//!
//! The *vertex check* is drawn as points, and a vertex that ran away lands on the target. There its fragment stops the
//! clock. Where no stage can write storage, that fragment is a *mark* instead, and so is each fragment of the *pixel
//! check*: a colour that names the loop, or is 0.

use naga::{
    BinaryOperator as Op, Binding, EntryPoint, Expression, Function, FunctionResult, Module, Scalar, ShaderStage,
    Statement, StructMember, TypeInner,
};

use super::super::code::{self, Code, Value};
use super::{Guard, LOOP_MASK, RUNNING};

/// The name of both entry points of the vertex check. No shader can have it.
pub const VERTEX_CHECK: &str = "vertex check";
/// The name of a fragment stage that goes with the pass's own vertex stage.
pub const PIXEL_CHECK: &str = "pixel check";

/// The index of the loop that a mark names. Of several marks, the greatest counts.
pub fn read_mark(mark: u8) -> Option<usize> {
    (mark > 0).then_some(usize::from(u8::MAX - mark))
}

impl Guard {
    /// `index` is a vertex stage that has been wrapped.
    pub(super) fn add_vertex_check(&self, module: &mut Module, index: usize) {
        let (word, vector) =
            (code::add_type(module, TypeInner::Scalar(Scalar::U32)), code::vec4_type(module, Scalar::F32));
        let culprit = code::location(0, naga::Interpolation::Flat);
        let position = Binding::BuiltIn(naga::BuiltIn::Position { invariant: false });
        let member = |name: &str, ty, binding, offset| StructMember {
            name: Some(name.into()),
            ty,
            binding: Some(binding),
            offset,
        };
        let members = vec![member("position", vector, position, 0), member("culprit", word, culprit.clone(), 16)];
        let ty = code::add_type(module, TypeInner::Struct { members, span: 32 });

        let mut vertex = without_return(&module.entry_points[index], VERTEX_CHECK);
        let mut fragment = EntryPoint { stage: ShaderStage::Fragment, function: Function::default(), ..vertex.clone() };

        vertex.function.result = Some(FunctionResult { ty, binding: None });
        let mut code = Code::at_end_of(&mut vertex.function);
        let endless = self.ran_away(&mut code);
        let [centre, outside, depth, one] = [0.0, 1e4, 0.5, 1.0].map(|number| code.f32(number));
        let x = code.select(endless, centre, outside);
        let position = code.add(Expression::Compose { ty: vector, components: vec![x, x, depth, one] });
        let components = vec![position, self.culprit(&mut code)];
        let value = Some(code.add(Expression::Compose { ty, components }));
        code.push(Statement::Return { value });

        fragment.function.arguments.push(naga::FunctionArgument { name: None, ty: word, binding: Some(culprit) });
        let mut code = Code::at_end_of(&mut fragment.function);
        let culprit = code.add(Expression::FunctionArgument(0));
        if self.abilities.stores {
            self.lower_clock(&mut code, culprit);
            code.push(Statement::Return { value: None });
        } else {
            let mark = mark(&mut code, culprit);
            return_mark(module, &mut fragment.function, mark);
        }
        module.entry_points.extend([vertex, fragment]);
    }

    /// `index` is a fragment stage that has been wrapped.
    pub(super) fn add_pixel_check(&self, module: &mut Module, index: usize) {
        let mut fragment = without_return(&module.entry_points[index], PIXEL_CHECK);
        let mut code = Code::at_end_of(&mut fragment.function);
        let (endless, culprit) = (self.ran_away(&mut code), self.culprit(&mut code));
        let (mark, none) = (mark(&mut code, culprit), code.f32(0.0));
        let mark = code.select(endless, mark, none);
        return_mark(module, &mut fragment.function, mark);
        module.entry_points.push(fragment);
    }

    /// A pixel that ran away stays, so as to leave its mark. It has no fuel, and soon ends.
    pub(super) fn discard_unless_marked(&self, code: &mut Code) {
        let condition = self.ran_away(code);
        let accept = code.nested(|code| {
            let overdrawn = code.u32(super::EMPTY - 1);
            code.set(self.fuel, overdrawn);
        });
        let reject = code.nested(|code| code.push(Statement::Kill));
        code.push(Statement::If { condition, accept, reject });
    }

    fn ran_away(&self, code: &mut Code) -> Value {
        let (empty, left) = (self.is_empty(code, self.fuel), code.get(self.fuel));
        let endless = self.or_was_cut(code, empty, left);
        let seen = code.get(self.seen);
        let had_fuel = code.binary_u32(seen, Op::GreaterEqual, RUNNING);
        code.binary(endless, Op::LogicalAnd, had_fuel)
    }
}

fn without_return(wrapped: &EntryPoint, name: &str) -> EntryPoint {
    let mut entry = EntryPoint { name: name.into(), ..wrapped.clone() };
    let body = &mut entry.function.body;
    body.cull(body.len() - 1..);
    entry
}

fn mark(code: &mut Code, culprit: Value) -> Value {
    let (full, least) = (code.u32(LOOP_MASK), code.u32(1));
    let mark = code.binary(full, Op::Subtract, culprit);
    let mark = code.max(mark, least);
    let (mark, full) = (code.float(mark), code.f32(LOOP_MASK as f32));
    code.binary(mark, Op::Divide, full)
}

fn return_mark(module: &mut Module, function: &mut Function, value: Value) {
    let binding = Some(code::location(0, naga::Interpolation::Perspective));
    function.result = Some(FunctionResult { ty: code::vec4_type(module, Scalar::F32), binding });
    let mut code = Code::at_end_of(function);
    let value = Some(code.add(Expression::Splat { size: naga::VectorSize::Quad, value }));
    code.push(Statement::Return { value });
}
