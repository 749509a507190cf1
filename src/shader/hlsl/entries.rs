//! Finds the functions that are stages by their semantics, and makes an entry point of each.

use naga::proc::TypeResolution;
use naga::{
    Binding, Block, BuiltIn, EntryPoint, Expression, Function, FunctionArgument, FunctionResult, Handle, LocalVariable,
    Module, ShaderStage, Span, Statement, StructMember, Type, TypeInner,
};

use super::conversions::{Types, add_type, convert, gather, scatter, with_clip_w};
use super::listing::START;
use super::outline::{self, Outline, Variable};
use super::varyings::{Bound, Linker, Varying, flatten, stage_name};
use crate::assumption::Assumption;
use crate::shader::glsl::problem::Outcome;
use crate::shader::naga_mends::replace_expressions;
use crate::shader::rewrite::code::Code;
use crate::shader::rewrite::walk;

/// `functions` have their indices in the outline, as `sizes` has their workgroups.
pub fn add(
    module: &mut Module,
    outline: &Outline,
    functions: &[(Handle<Function>, usize)],
    sizes: &[[u32; 3]],
    assumptions: &mut Vec<Assumption>,
) -> Outcome<()> {
    let mut linker = Linker::new(outline);
    for &(handle, index) in functions {
        let declared = &outline.functions[index];
        let Some(signature) = Signature::of(module, outline, &module.functions[handle], declared)? else { continue };
        let Signature { stage, inputs, outputs } = &signature;
        let mut bind = |varyings: &[Varying], is_input| -> Outcome<Vec<_>> {
            let bind = |(place, varying)| linker.bind(varying, *stage, is_input, place);
            varyings.iter().enumerate().map(bind).collect()
        };
        let (arguments, results) = (bind(inputs, true)?, bind(outputs, false)?);
        if *stage == ShaderStage::Compute && sizes[index].contains(&0) {
            return Err(declared.head.name.problem("its `numthreads` needs three constant numbers above 0"));
        }
        let mut function = module.functions[handle].clone();
        let locals = take_inputs(&mut module.types, &mut function, declared, inputs, arguments);
        give_outputs(&mut module.types, &mut function, &locals, outputs, results);
        initialise_statics(module, &mut function);
        module.entry_points.push(EntryPoint {
            name: declared.head.name.text.to_string(),
            stage: *stage,
            early_depth_test: None,
            workgroup_size: sizes[index],
            workgroup_size_overrides: None,
            function,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
    }
    tell_namesakes_apart(module, assumptions);
    Ok(())
}

struct Signature<'a> {
    stage: ShaderStage,
    inputs: Vec<Varying<'a>>,
    outputs: Vec<Varying<'a>>,
}

impl<'a> Signature<'a> {
    /// None for a helper.
    fn of(
        module: &Module,
        outline: &'a Outline,
        function: &Function,
        declared: &'a outline::Function<'a>,
    ) -> Outcome<Option<Self>> {
        if let Some(attribute) = declared.attributes.iter().find(|name| name.is_any(&["maxvertexcount", "domain"])) {
            return Err(attribute.problem("WebGPU has no geometry, hull or domain stage"));
        }
        let (mut inputs, mut outputs, mut lacking) = (Vec::new(), Vec::new(), None);
        let mut add = |part, found: &mut _| lacking = lacking.or(flatten(&module.types, outline, part, found).err());
        if let Some(result) = &function.result {
            add((&declared.head, result.ty), &mut outputs);
        }
        for (parameter, argument) in declared.parameters.iter().zip(&function.arguments) {
            let part = (parameter, pointee(&module.types, argument.ty));
            if is_input(parameter) {
                add(part, &mut inputs);
            }
            if is_output(parameter) {
                add(part, &mut outputs);
            }
        }
        let has = |varyings: &[Varying], semantic| varyings.iter().any(|own| own.semantic.starts_with(semantic));
        let stage = match () {
            _ if !declared.threads.is_empty() => ShaderStage::Compute,
            _ if has(&outputs, "SV_TARGET") || has(&outputs, "SV_DEPTH") => ShaderStage::Fragment,
            _ if has(&outputs, "SV_POSITION") => ShaderStage::Vertex,
            _ if has(&inputs, "SV_POSITION") && function.result.is_none() && outputs.is_empty() => {
                ShaderStage::Fragment
            }
            _ => return Ok(None),
        };
        // A helper may well take or return a struct with semantics, but has none of its own.
        let is_plainly_stage = stage == ShaderStage::Compute
            || declared.parameters.iter().chain([&declared.head]).any(|own| own.semantic.is_some());
        let is_called = outline.called.contains(&*declared.head.name.text);
        match lacking {
            Some(variable) if is_plainly_stage || !is_called && !inputs.is_empty() => {
                let problem = variable.name.problem(format!("`{}` needs a semantic", variable.name.text));
                Err(problem.hint("stages pass values by semantic, as in `float2 uv : TEXCOORD0`"))
            }
            None if is_plainly_stage || !is_called => Ok(Some(Self { stage, inputs, outputs })),
            _ => Ok(None),
        }
    }
}

fn is_input(parameter: &Variable) -> bool {
    !parameter.has("out") || parameter.has("in")
}

fn is_output(parameter: &Variable) -> bool {
    parameter.has("out") || parameter.has("inout")
}

/// glslang passes all but `const` parameters by pointer.
fn pointee(types: &Types, ty: Handle<Type>) -> Handle<Type> {
    if let TypeInner::Pointer { base, .. } = types[ty].inner { base } else { ty }
}

/// Each parameter becomes a variable that starts with the stage's inputs. Returns those that are outputs.
fn take_inputs(
    types: &mut Types,
    function: &mut Function,
    declared: &outline::Function,
    inputs: &[Varying],
    arguments: Vec<Bound>,
) -> Vec<Handle<LocalVariable>> {
    let parameters = std::mem::take(&mut function.arguments);
    let declare = |(parameter, own): (&FunctionArgument, &Variable)| {
        let local = LocalVariable { name: parameter.name.clone(), ty: pointee(types, parameter.ty), init: None };
        function.local_variables.append(local, own.name.site)
    };
    let locals: Vec<_> = parameters.iter().zip(&declared.parameters).map(declare).collect();
    replace_expressions(function, |code, _, expression| {
        let Expression::FunctionArgument(index) = *expression else { return None };
        let (pointer, ty) =
            (code.add(Expression::LocalVariable(*locals.get(index as usize)?)), parameters[index as usize].ty);
        Some(if pointee(types, ty) == ty { code.load(pointer) } else { pointer })
    });

    let mut start = Block::new();
    let code = &mut Code::new(&mut function.expressions, &mut start);
    let mut values = Vec::new();
    for ((Bound { name, binding, ty }, input), index) in arguments.into_iter().zip(inputs).zip(0..) {
        let mut value = code.add(Expression::FunctionArgument(index));
        if matches!(binding, Binding::BuiltIn(BuiltIn::Position { .. })) {
            value = with_clip_w(code, add_type(types, &ty), value);
        }
        values.push(convert(code, types, value, &ty, &input.ty));
        function.arguments.push(FunctionArgument {
            name: Some(name),
            ty: add_type(types, &ty),
            binding: Some(binding),
        });
    }
    let (mut values, locals) = (values.into_iter(), locals.into_iter().zip(&declared.parameters));
    for (local, own) in locals.clone().filter(|(_, own)| is_input(own)) {
        let Some(value) = gather(code, types, &TypeResolution::Handle(function.local_variables[local].ty), &mut values)
        else {
            continue;
        };
        let pointer = code.add(Expression::LocalVariable(local));
        code.block.push(Statement::Store { pointer, value }, own.name.site);
    }
    function.body.splice(0..0, start);
    locals.filter(|(_, own)| is_output(own)).map(|(local, _)| local).collect()
}

/// Each `return` gives what it gave, and then the `out` parameters.
fn give_outputs(
    types: &mut Types,
    function: &mut Function,
    locals: &[Handle<LocalVariable>],
    outputs: &[Varying],
    results: Vec<Bound>,
) {
    let returned = function.result.take().map(|result| result.ty);
    let member = |(Bound { name, binding, ty }, index): (&Bound, u32)| {
        // The rows of a matrix, and a function's own result, have no names of their own.
        let is_shared = results.iter().filter(|other| other.name == *name).count() > 1;
        let name = Some(if is_shared { format!("{name}_{index}") } else { name.clone() });
        StructMember { name, ty: add_type(types, ty), binding: Some(binding.clone()), offset: 16 * index }
    };
    let members: Vec<_> = results.iter().zip(0..).map(member).collect();
    function.result = match &members[..] {
        [] => return,
        [only] => Some(FunctionResult { ty: only.ty, binding: only.binding.clone() }),
        _ => {
            let name = function.name.as_ref().map(|name| format!("{name}_output"));
            let inner = TypeInner::Struct { span: 16 * members.len() as u32, members };
            Some(FunctionResult { ty: types.insert(Type { name, inner }, Span::UNDEFINED), binding: None })
        }
    };
    let Function { expressions, local_variables, body, result: Some(result), .. } = function else { return };
    walk::rebuild(body, &mut |statement, span, block| {
        let Statement::Return { value } = statement else { return block.push(statement, span) };
        let (code, mut values) = (&mut Code::new(expressions, block), Vec::new());
        if let Some((value, ty)) = value.zip(returned) {
            scatter(code, types, value, &TypeResolution::Handle(ty), &mut values);
        }
        for &local in locals {
            let pointer = code.add(Expression::LocalVariable(local));
            let value = code.load(pointer);
            scatter(code, types, value, &TypeResolution::Handle(local_variables[local].ty), &mut values);
        }
        let each = values.into_iter().zip(outputs).zip(&results);
        let components: Vec<_> =
            each.map(|((value, own), bound)| convert(code, types, value, &own.ty, &bound.ty)).collect();
        let value = match components[..] {
            [only] => only,
            _ => code.add(Expression::Compose { ty: result.ty, components }),
        };
        block.push(Statement::Return { value: Some(value) }, span);
    });
}

fn initialise_statics(module: &Module, function: &mut Function) {
    let stores =
        |function: &Function| function.body.iter().any(|statement| matches!(statement, Statement::Store { .. }));
    if let Some(start) = module.functions.fetch_if(|own| own.name.as_deref() == Some(START) && stores(own)) {
        let call = Statement::Call { function: start, arguments: Vec::new(), result: None };
        function.body.splice(0..0, Block::from_vec(vec![call]));
    }
}

/// Listings that were files of their own each have a `main`.
fn tell_namesakes_apart(module: &mut Module, assumptions: &mut Vec<Assumption>) {
    let names: Vec<_> = module.entry_points.iter().map(|entry| entry.name.clone()).collect();
    for entry in &mut module.entry_points {
        if names.iter().filter(|name| **name == entry.name).count() > 1 {
            let (stage, old) = (stage_name(entry.stage), entry.name.clone());
            entry.name = format!("{old}_{stage}");
            assumptions.push(Assumption::new(
                &entry.name,
                format!("the {stage} stage's `{old}`, since several stages have that name"),
                format!("`{old}` 함수가 여럿이어서 붙인 이름입니다"),
            ));
        }
    }
}
