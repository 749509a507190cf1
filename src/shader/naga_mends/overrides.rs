//! Built-in functions of overrides, which naga must evaluate once their values are known (wgpu#4507).

use naga::back::PipelineConstants;
use naga::common::wgsl::TryToWgsl;
use naga::proc::TypeResolution;
use naga::{ArraySize, Expression, Function, Handle, Literal, Module, Scalar, Span, Statement, Type, TypeInner};

use super::constant::{self, Shape, Value};
use crate::shader::rewrite::code::{Code, add_type};
use crate::shader::rewrite::walk;

/// Works out what module scope computes from the overrides, and leaves what functions compute to the GPU.
pub fn evaluate(module: &mut Module, given: &PipelineConstants) {
    walk::functions_mut(module).for_each(initialise_when_run);
    if !module.global_expressions.iter().any(|(_, expression)| is_call(expression)) {
        return;
    }
    let mut values = Vec::new();
    for (_, expression) in module.global_expressions.iter() {
        values.push(value(module, expression, &values, given));
    }
    for ((_, expression), value) in module.global_expressions.iter_mut().zip(&values) {
        if let Some(Value::Scalar(literal)) = value {
            *expression = Expression::Literal(*literal);
        }
    }
    let variables = module.global_variables.iter().filter_map(|(handle, variable)| Some((handle, variable.init?)));
    for (handle, init) in variables.collect::<Vec<_>>() {
        let ty = module.global_variables[handle].ty;
        let written = values[init.index()].as_ref().and_then(|value| write(module, value, ty));
        module.global_variables[handle].init = written.or(Some(init));
    }
}

fn is_call(expression: &Expression) -> bool {
    matches!(expression, Expression::Math { .. } | Expression::As { convert: None, .. })
}

/// A variable's initial value must be a constant, but a store may hold anything.
fn initialise_when_run(function: &mut Function) {
    let mut has_call = Vec::new();
    for (_, expression) in function.expressions.iter_mut() {
        let inherits = walk::expression_operands(expression).iter().any(|operand| has_call[operand.index()]);
        has_call.push(inherits || is_call(expression));
    }
    for local in function.local_variables.iter().map(|(local, _)| local).collect::<Vec<_>>() {
        let Some(value) = function.local_variables[local].init.take_if(|init| has_call[init.index()]) else { continue };
        walk::rebuild(&mut function.body, &mut |statement, span, block| {
            let is_here = matches!(&statement, Statement::Emit(range) if range.clone().any(|emitted| emitted == value));
            block.push(statement, span);
            if is_here {
                let pointer = Code::new(&mut function.expressions, block).add(Expression::LocalVariable(local));
                block.push(Statement::Store { pointer, value }, function.local_variables.get_span(local));
            }
        });
    }
}

fn value(
    module: &Module,
    expression: &Expression,
    before: &[Option<Value>],
    given: &PipelineConstants,
) -> Option<Value> {
    let of = |operand: Handle<Expression>| before.get(operand.index())?.clone();
    match *expression {
        Expression::Literal(literal) => Some(Value::Scalar(literal)),
        Expression::Constant(handle) => of(module.constants[handle].init),
        Expression::Override(handle) => {
            let declared = &module.overrides[handle];
            match super::override_key(declared).and_then(|key| given.get(&key)) {
                Some(&x) => constant::from_float(module.types[declared.ty].inner.scalar()?, x).map(Value::Scalar),
                None => of(declared.init?),
            }
        }
        Expression::ZeroValue(ty) => zero(module, &module.types[ty].inner),
        Expression::Compose { ty, ref components } => {
            let parts = components.iter().map(|&part| of(part)).collect::<Option<Vec<_>>>()?;
            zero(module, &module.types[ty].inner)?.construct(false, &parts)
        }
        Expression::Splat { size, value } => of(value)?.repeated(Shape::Vector, size as usize),
        Expression::Swizzle { size, vector, pattern } => {
            of(vector)?.swizzle(&pattern.map(|at| at as usize)[..size as usize])
        }
        Expression::Access { base, index } => of(base)?.element(&of(index)?),
        Expression::AccessIndex { base, index } => of(base)?.items().get(index as usize).cloned(),
        Expression::Unary { op, expr } => constant::unary(op, &of(expr)?),
        Expression::Binary { op, left, right } => constant::binary(op, &of(left)?, &of(right)?),
        Expression::Select { condition, accept, reject } => {
            constant::call("select", &[of(reject)?, of(accept)?, of(condition)?])
        }
        Expression::Relational { fun, argument } => {
            constant::call(&format!("{fun:?}").to_lowercase(), &[of(argument)?])
        }
        Expression::Math { fun, arg, arg1, arg2, arg3 } => {
            let arguments = [Some(arg), arg1, arg2, arg3].into_iter().flatten().map(of);
            constant::call(fun.try_to_wgsl()?, &arguments.collect::<Option<Vec<_>>>()?)
        }
        Expression::As { expr, kind, convert: Some(width) } => of(expr)?.cast(Scalar { kind, width }),
        Expression::As { expr, kind, convert: None } => {
            let value = of(expr)?;
            constant::bitcast(&value, &value.map(&|_| Literal::zero(Scalar { kind, width: 4 }))?)
        }
        _ => None,
    }
}

fn zero(module: &Module, ty: &TypeInner) -> Option<Value> {
    let shape = match *ty {
        TypeInner::Scalar(scalar) => return Literal::zero(scalar).map(Value::Scalar),
        TypeInner::Vector { .. } => Shape::Vector,
        TypeInner::Matrix { .. } => Shape::Matrix,
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            return zero(module, &module.types[base].inner)?.repeated(Shape::Array, count.get() as usize);
        }
        _ => Shape::Struct([].into()),
    };
    let part = |index| zero(module, ty.component_type(index as usize)?.inner_with(&module.types));
    Value::composite(shape, (0..ty.components()?).map(part))
}

fn write(module: &mut Module, value: &Value, ty: Handle<Type>) -> Option<Handle<Expression>> {
    let mut components = Vec::new();
    for (index, item) in value.items().iter().enumerate() {
        let part = match module.types[ty].inner.component_type(index)? {
            TypeResolution::Handle(part) => part,
            TypeResolution::Value(inner) => add_type(module, inner),
        };
        components.push(write(module, item, part)?);
    }
    let expression = value.literal().map_or(Expression::Compose { ty, components }, Expression::Literal);
    Some(module.global_expressions.append(expression, Span::UNDEFINED))
}
