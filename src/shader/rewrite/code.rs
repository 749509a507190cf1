//! Writing IR by hand.

use naga::{
    AddressSpace, Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal, MathFunction,
    Module, Range, ResourceBinding, Scalar, ScalarKind, Span, Statement, Type, TypeInner,
};

pub type Value = Handle<Expression>;
pub type Global = Handle<GlobalVariable>;

/// Appends to a block of a function. Each expression is evaluated where it is added.
pub struct Code<'a> {
    pub expressions: &'a mut Arena<Expression>,
    pub block: &'a mut Block,
}

impl<'a> Code<'a> {
    pub fn new(expressions: &'a mut Arena<Expression>, block: &'a mut Block) -> Self {
        Self { expressions, block }
    }

    pub fn at_end_of(function: &'a mut Function) -> Self {
        Self::new(&mut function.expressions, &mut function.body)
    }

    pub fn add(&mut self, expression: Expression) -> Value {
        let is_emitted = needs_emit(&expression);
        let value = self.expressions.append(expression, Span::UNDEFINED);
        if is_emitted {
            self.push(Statement::Emit(Range::new_from_bounds(value, value)));
        }
        value
    }

    pub fn push(&mut self, statement: Statement) {
        self.block.push(statement, Span::UNDEFINED);
    }

    /// A block for the caller to put inside a statement.
    pub fn nested(&mut self, write: impl FnOnce(&mut Code)) -> Block {
        let mut block = Block::new();
        write(&mut Code::new(self.expressions, &mut block));
        block
    }

    pub fn when(&mut self, condition: Value, write: impl FnOnce(&mut Code)) {
        let accept = self.nested(write);
        self.push(Statement::If { condition, accept, reject: Block::new() });
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.add(Expression::Literal(Literal::U32(value)))
    }

    pub fn f32(&mut self, value: f32) -> Value {
        self.add(Expression::Literal(Literal::F32(value)))
    }

    pub fn pointer(&mut self, global: Global) -> Value {
        self.add(Expression::GlobalVariable(global))
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.add(Expression::Load { pointer })
    }

    pub fn get(&mut self, global: Global) -> Value {
        let pointer = self.pointer(global);
        self.load(pointer)
    }

    pub fn set(&mut self, global: Global, value: Value) {
        let pointer = self.pointer(global);
        self.push(Statement::Store { pointer, value });
    }

    pub fn index(&mut self, base: Value, index: u32) -> Value {
        self.add(Expression::AccessIndex { base, index })
    }

    pub fn binary(&mut self, left: Value, op: BinaryOperator, right: Value) -> Value {
        self.add(Expression::Binary { op, left, right })
    }

    pub fn binary_u32(&mut self, left: Value, op: BinaryOperator, right: u32) -> Value {
        let right = self.u32(right);
        self.binary(left, op, right)
    }

    pub fn max(&mut self, arg: Value, other: Value) -> Value {
        self.add(Expression::Math { fun: MathFunction::Max, arg, arg1: Some(other), arg2: None, arg3: None })
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.add(Expression::Select { condition, accept, reject })
    }

    pub fn bitcast(&mut self, expr: Value, kind: ScalarKind) -> Value {
        self.add(Expression::As { expr, kind, convert: None })
    }

    pub fn float(&mut self, expr: Value) -> Value {
        self.add(Expression::As { expr, kind: ScalarKind::Float, convert: Some(4) })
    }
}

/// A result is made by its statement, and a literal or a variable is there from the start.
pub fn needs_emit(expression: &Expression) -> bool {
    use Expression::{AtomicResult, CallResult, WorkGroupUniformLoadResult};
    let is_result = matches!(expression, CallResult(_) | AtomicResult { .. } | WorkGroupUniformLoadResult { .. });
    !is_result && !expression.needs_pre_emit()
}

pub fn add_type(module: &mut Module, inner: TypeInner) -> Handle<Type> {
    module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
}

pub fn vec4_type(module: &mut Module, scalar: Scalar) -> Handle<Type> {
    add_type(module, TypeInner::Vector { size: naga::VectorSize::Quad, scalar })
}

pub fn location(location: u32, interpolation: naga::Interpolation) -> naga::Binding {
    let interpolation = Some(interpolation);
    naga::Binding::Location { location, interpolation, sampling: None, blend_src: None, per_primitive: false }
}

pub fn add_global(
    module: &mut Module,
    space: AddressSpace,
    binding: Option<ResourceBinding>,
    ty: Handle<Type>,
) -> Global {
    let memory_decorations = naga::MemoryDecorations::empty();
    let global = GlobalVariable { name: None, space, binding, ty, init: None, memory_decorations };
    module.global_variables.append(global, Span::UNDEFINED)
}

/// A variable of each invocation's own, starting at zero.
pub fn add_private(module: &mut Module, ty: Handle<Type>) -> Global {
    add_global(module, AddressSpace::Private, None, ty)
}

/// Appends a `return` of zero, unless the function ends in one.
pub fn end_with_return(function: &mut Function) {
    if !matches!(function.body.last(), Some(Statement::Return { .. })) {
        let ty = function.result.as_ref().map(|result| result.ty);
        let mut code = Code::at_end_of(function);
        let value = ty.map(|ty| code.add(Expression::ZeroValue(ty)));
        code.push(Statement::Return { value });
    }
}
