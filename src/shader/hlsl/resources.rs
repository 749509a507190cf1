//! Global variables as a scene wants them: named, numbered, and with the formats that HLSL leaves open.

use std::collections::{HashMap, HashSet};

use naga::{
    AddressSpace, Barrier, Expression, GlobalVariable, ImageClass, Module, ResourceBinding, Statement, StorageAccess,
    StorageFormat, Type, TypeInner,
};

use super::listing::BARRIERS;
use super::outline::{Outline, Variable};
use crate::shader::naga_mends::replace_expressions;
use crate::shader::rewrite::{textures, walk};

/// The struct of the uniforms that stand in no `cbuffer`.
pub const LOOSE: &str = "Uniforms";

pub fn bind(module: &mut Module, outline: &Outline) {
    let declared = name(module, outline);
    unwrap_buffers(module);
    choose_formats(module, &declared);
    restore_barriers(module);
}

/// Numbers them in the author's order too. Returns the declaration of each.
fn name<'a>(module: &mut Module, outline: &'a Outline) -> Vec<Option<&'a Variable<'a>>> {
    let places: HashMap<_, _> = outline.globals.iter().zip(0..).map(|(own, at)| (&*own.name.text, (own, at))).collect();
    let mut declared = Vec::new();
    for (handle, mut variable, _) in module.global_variables.take().drain() {
        let Type { name: type_name, inner } = module.types[variable.ty].clone();
        // A `cbuffer` has its name on its type.
        let name = variable.name.take().filter(|name| !name.is_empty()).or(type_name).unwrap_or_default();
        let is_loose = name == "$Global";
        let first_member = match &inner {
            TypeInner::Struct { members, .. } if is_loose => members.first().and_then(|first| first.name.as_deref()),
            _ => None,
        };
        let own = places.get(first_member.unwrap_or(name.trim_end_matches("@count"))).copied();
        let template =
            own.and_then(|(own, _)| own.words.strip_suffix(&[">"])?.last().filter(|_| own.has("ConstantBuffer")));
        if let Some(type_name) = if is_loose { Some(LOOSE) } else { template.copied() } {
            variable.ty = module.types.insert(Type { name: Some(type_name.into()), inner }, Default::default());
        }
        let binding = own.filter(|_| !name.contains('@')).map_or(places.len() + handle.index(), |(_, at)| at) as u32;
        let variable = GlobalVariable {
            name: (!is_loose).then(|| name.replace('@', "_")),
            binding: variable.binding.map(|_| ResourceBinding { group: 0, binding }),
            ..variable
        };
        module.global_variables.append(variable, own.map(|(own, _)| own.name.site).unwrap_or_default());
        declared.push(own.map(|(own, _)| own));
    }
    declared
}

/// glslang puts a structured buffer's array in a struct of its own.
fn unwrap_buffers(module: &mut Module) {
    let mut passed = HashSet::new();
    for function in walk::functions(module) {
        walk::statements(&function.body, &mut |statement, _| {
            if let Statement::Call { arguments, .. } = statement {
                passed.extend(arguments.iter().filter_map(|&argument| textures::global(function, argument)));
            }
        });
    }
    let mut unwrapped = HashSet::new();
    for (handle, variable) in module.global_variables.iter_mut().filter(|(handle, _)| !passed.contains(handle)) {
        if let (AddressSpace::Storage { .. }, TypeInner::Struct { members, .. }) =
            (variable.space, &module.types[variable.ty].inner)
            && let [only] = &members[..]
        {
            variable.ty = only.ty;
            unwrapped.insert(handle);
        }
    }
    for function in walk::functions_mut(module).filter(|_| !unwrapped.is_empty()) {
        let old = function.expressions.clone();
        replace_expressions(function, |_, handle, expression| match (&old[handle], expression) {
            (&Expression::AccessIndex { base: wrapper, .. }, &Expression::AccessIndex { base, .. }) => {
                matches!(old[wrapper], Expression::GlobalVariable(global) if unwrapped.contains(&global))
                    .then_some(base)
            }
            _ => None,
        });
    }
}

/// A texture of four floats gets the format that every GPU can filter. Each is readable only if something reads it.
fn choose_formats(module: &mut Module, declared: &[Option<&Variable>]) {
    let (mut read, mut written) = (HashSet::new(), HashSet::new());
    for function in walk::functions(module) {
        for (_, expression) in function.expressions.iter() {
            if let Expression::ImageLoad { image, .. } = *expression {
                read.insert(textures::global(function, image));
            }
        }
        walk::statements(&function.body, &mut |statement, _| {
            if let Statement::ImageStore { image, .. } = *statement {
                written.insert(textures::global(function, image));
            }
        });
    }
    textures::change_storage(module, |handle, _, class| {
        let ImageClass::Storage { format, access } = class else { return };
        // A parameter may stand for any of them.
        let is_in = |uses: &HashSet<_>| uses.contains(&Some(handle)) || uses.contains(&None);
        access.set(StorageAccess::LOAD, is_in(&read));
        access.set(StorageAccess::STORE, is_in(&written) || !is_in(&read));
        let has = |word| declared[handle.index()].is_some_and(|own| own.has(word));
        *format = match *format {
            StorageFormat::Rgba32Float if has("unorm") => StorageFormat::Rgba8Unorm,
            StorageFormat::Rgba32Float if has("snorm") => StorageFormat::Rgba8Snorm,
            StorageFormat::Rgba32Float => StorageFormat::Rgba16Float,
            other => other,
        };
    });
}

fn restore_barriers(module: &mut Module) {
    let barrier = |name: &str| {
        let memory = match name.split("Memory").next() {
            Some("Group") => Barrier::WORK_GROUP,
            Some("Device") => Barrier::STORAGE,
            _ => Barrier::WORK_GROUP | Barrier::STORAGE,
        };
        if name.ends_with("Sync") { Statement::ControlBarrier(memory) } else { Statement::MemoryBarrier(memory) }
    };
    let named = module.functions.iter().filter_map(|(handle, function)| Some((handle, function.name.as_deref()?)));
    let barriers: HashMap<_, _> =
        named.filter(|(_, name)| BARRIERS.contains(name)).map(|(handle, name)| (handle, barrier(name))).collect();
    for function in walk::functions_mut(module).filter(|_| !barriers.is_empty()) {
        walk::rebuild(&mut function.body, &mut |statement, span, block| match statement {
            Statement::Call { function, .. } if barriers.contains_key(&function) => {
                block.push(barriers[&function].clone(), span)
            }
            _ => block.push(statement, span),
        });
    }
}
