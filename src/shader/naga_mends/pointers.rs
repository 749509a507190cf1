//! naga lets no function take a pointer into a buffer or workgroup memory (wgpu#5158), or write to a storage
//! texture that it was passed.
//!
//! Such a function is copied for each place that it is called with, and takes only the indices on the way there.

use std::collections::HashMap;

use naga::{
    AddressSpace, Arena, Expression, Function, FunctionArgument, Handle, Module, Scalar, ScalarKind, Statement, Type,
    TypeInner,
};

use super::{Refusal, expressions};
use crate::shader::rewrite::code::{Code, Global, Value, add_type};
use crate::shader::rewrite::walk;

/// A variable, and the members and elements that lead into it: none for an index that is passed.
type Place = (Global, Vec<Option<u32>>);

pub fn specialise(module: &mut Module) -> Result<(), Refusal> {
    if !module.functions.iter().any(|(_, function)| takes_place(module, function)) {
        return Ok(());
    }
    let index_type = add_type(module, TypeInner::Scalar(Scalar::U32));
    let mut copier = Copier { module, index_type, functions: Arena::new(), copies: HashMap::new() };
    for (handle, function) in module.functions.iter() {
        if !takes_place(module, function) {
            copier.copy(handle, Vec::new())?;
        }
    }
    let entries = module.entry_points.iter().map(|entry| copier.rewrite(&entry.function, &[]));
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    module.functions = copier.functions;
    module.entry_points.iter_mut().zip(entries).for_each(|(entry, function)| entry.function = function);
    Ok(())
}

fn is_place(module: &Module, argument: &FunctionArgument) -> bool {
    let ty = &module.types[argument.ty].inner;
    matches!(ty, TypeInner::Image { class: naga::ImageClass::Storage { .. }, .. })
        || !matches!(ty.pointer_space(), None | Some(AddressSpace::Function | AddressSpace::Private))
}

fn takes_place(module: &Module, function: &Function) -> bool {
    function.arguments.iter().any(|argument| is_place(module, argument))
}

struct Copier<'a> {
    module: &'a Module,
    index_type: Handle<Type>,
    functions: Arena<Function>,
    copies: HashMap<(Handle<Function>, Vec<Place>), Handle<Function>>,
}

impl Copier<'_> {
    fn copy(&mut self, handle: Handle<Function>, places: Vec<Place>) -> Result<Handle<Function>, Refusal> {
        let key = (handle, places);
        if let Some(&copy) = self.copies.get(&key) {
            return Ok(copy);
        }
        let function = self.rewrite(&self.module.functions[handle], &key.1)?;
        let copy = self.functions.append(function, self.module.functions.get_span(handle));
        self.copies.insert(key, copy);
        Ok(copy)
    }

    fn rewrite(&mut self, original: &Function, places: &[Place]) -> Result<Function, Refusal> {
        let mut function = original.clone();
        if !places.is_empty() {
            self.bind(&mut function, places);
        }
        let types = expressions::types(self.module, &function).unwrap_or_default();
        let mut result = Ok(());
        walk::rebuild(&mut function.body, &mut |mut statement, span, block| {
            if result.is_ok() {
                result = self.redirect(&mut statement, span, &mut Code::new(&mut function.expressions, block), &types);
            }
            block.push(statement, span);
        });
        result.map(|()| function)
    }

    /// Each pointer parameter gives way to the indices of its place.
    fn bind(&self, function: &mut Function, places: &[Place]) {
        let (mut places, mut parameters) = (places.iter(), Vec::new());
        for argument in std::mem::take(&mut function.arguments) {
            let place = is_place(self.module, &argument).then(|| places.next()).flatten();
            parameters.push((function.arguments.len() as u32, place));
            let index = FunctionArgument { name: None, ty: self.index_type, binding: None };
            match place {
                Some((_, steps)) => {
                    function.arguments.extend(steps.iter().filter(|step| step.is_none()).map(|_| index.clone()))
                }
                None => function.arguments.push(argument),
            }
        }
        let is_argument = |value: &Value| matches!(function.expressions[*value], Expression::FunctionArgument(_));
        function.named_expressions.retain(|value, _| !is_argument(value));
        expressions::replace(function, |code, _, expression| {
            let Expression::FunctionArgument(old) = *expression else { return None };
            let (mut next, place) = parameters[old as usize];
            let mut argument = |code: &mut Code| {
                next += 1;
                code.add(Expression::FunctionArgument(next - 1))
            };
            let Some((variable, steps)) = place else { return Some(argument(code)) };
            Some(steps.iter().fold(code.pointer(*variable), |base, step| match *step {
                Some(index) => code.index(base, index),
                None => {
                    let index = argument(code);
                    code.add(Expression::Access { base, index })
                }
            }))
        });
    }

    /// Makes a call go to the copy for its arguments.
    fn redirect(
        &mut self,
        statement: &mut Statement,
        span: naga::Span,
        code: &mut Code,
        types: &[TypeInner],
    ) -> Result<(), Refusal> {
        let Statement::Call { function, arguments, result } = statement else { return Ok(()) };
        let (module, mut places) = (self.module, Vec::new());
        for (index, argument) in std::mem::take(arguments).into_iter().enumerate() {
            let parameter = module.functions[*function].arguments.get(index);
            let Some(parameter) = parameter.filter(|parameter| is_place(module, parameter)) else {
                arguments.push(argument);
                continue;
            };
            let wanted = &module.types[parameter.ty].inner;
            let fits = types.get(argument.index()).is_none_or(|ty| wanted.non_struct_equivalent(ty, &module.types));
            let place = fits.then(|| place(code, argument, arguments)).flatten();
            let wanted = naga::common::wgsl::TypeContext::type_to_string(&module.to_ctx(), parameter.ty);
            places.push(place.ok_or_else(|| (span, format!("argument {} must be {wanted}", index + 1)))?);
        }
        *function = self.copy(*function, places)?;
        if let Some(result) = *result {
            code.expressions[result] = Expression::CallResult(*function);
        }
        Ok(())
    }
}

/// Where a pointer leads. The indices that are known only when it runs are added to `indices`.
fn place(code: &mut Code, pointer: Value, indices: &mut Vec<Value>) -> Option<Place> {
    let (base, step) = match code.expressions[pointer] {
        Expression::GlobalVariable(variable) => return Some((variable, Vec::new())),
        Expression::AccessIndex { base, index } => (base, Ok(index)),
        Expression::Access { base, index } => (base, Err(index)),
        _ => return None,
    };
    let (variable, mut steps) = place(code, base, indices)?;
    if let Err(expr) = step {
        indices.push(code.add(Expression::As { expr, kind: ScalarKind::Uint, convert: Some(4) }));
    }
    steps.push(step.ok());
    Some((variable, steps))
}
