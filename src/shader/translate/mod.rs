//! One entry point in another language, written to be read.

mod loads;
mod names;
mod portable_hlsl;
mod writers;

use std::collections::HashMap;

use naga::valid::{Capabilities, Validator};
use naga::{AddressSpace, Expression, GlobalVariable, Handle, ImageClass, Module, ResourceBinding, TypeInner};

use super::rewrite::walk;
use super::{Shader, naga_mends};
use crate::diagnostic::{Diagnostic, causes};
use crate::jobs::on_compiler_stack;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    #[default]
    Hlsl,
    Glsl,
    Msl,
    Wgsl,
}

impl Target {
    pub const ALL: [Self; 4] = [Self::Hlsl, Self::Glsl, Self::Msl, Self::Wgsl];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hlsl => "HLSL",
            Self::Glsl => "GLSL",
            Self::Msl => "MSL",
            Self::Wgsl => "WGSL",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(name))
    }

    /// What a translation calls its entry point. A reserved word gets `_`.
    pub fn entry_name(self, translation: &str, own: &str) -> String {
        let spellings = [own.to_owned(), format!("{own}_"), naga::proc::Namer::default().call(own)];
        let written = spellings.into_iter().find(|name| translation.contains(&format!(" {name}(")));
        written.filter(|_| self != Self::Glsl).unwrap_or_else(|| "main".into())
    }
}

/// Where a translation has a variable bound, the same for every entry point of its shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// What counts by itself: HLSL's register letter, GLSL's kind of binding point, or MSL's attribute.
    pub class: &'static str,
    pub group: u32,
    pub index: u32,
}

impl Slot {
    /// WGSL and HLSL keep the author's numbers. GLSL and MSL have no groups, so there each class is numbered in order.
    pub fn of(module: &Module, variable: Handle<GlobalVariable>, target: Target) -> Option<Self> {
        let class_of = |own: &GlobalVariable| own.binding.map(|_| class(module, own, target));
        let own = &module.global_variables[variable];
        let (ResourceBinding { group, binding }, class) = own.binding.zip(class_of(own))?;
        if matches!(target, Target::Wgsl | Target::Hlsl) {
            return Some(Self { class, group, index: binding });
        }
        let before = module.global_variables.iter().take(variable.index());
        Some(Self { class, group: 0, index: before.filter(|(_, other)| class_of(other) == Some(class)).count() as u32 })
    }
}

fn class(module: &Module, variable: &GlobalVariable, target: Target) -> &'static str {
    let [hlsl, glsl, msl] = match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Storage { access }, _) => {
            [if access.contains(naga::StorageAccess::STORE) { "u" } else { "t" }, "storage buffer", "buffer"]
        }
        (_, TypeInner::Sampler { .. }) => ["s", "sampler", "sampler"],
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => ["u", "image", "texture"],
        (AddressSpace::Handle, _) => ["t", "texture", "texture"],
        _ => ["b", "uniform buffer", "buffer"],
    };
    [hlsl, glsl, msl, "binding"][target as usize]
}

/// The entry point with this index, and only what it uses, without the bounds checks that wgpu would add.
///
/// `overrides` gives the value of an `override` by its name; none leaves the shader's own.
pub fn translate(
    shader: &Shader,
    entry: usize,
    target: Target,
    overrides: impl Fn(&str) -> Option<f64> + Sync,
) -> Result<String, Diagnostic> {
    on_compiler_stack(|| {
        let name = &shader.module.entry_points[entry].name;
        translate_entry(&shader.module, entry, target, &overrides)
            .map_err(|cause| shader.error_at_function(name, format!("`{name}` has no {} form: {cause}", target.name())))
    })
}

/// The same for the only entry point of generated WGSL.
pub fn translate_generated(wgsl: &str, target: Target) -> Result<String, Diagnostic> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| Diagnostic::error(error.message()))?;
    translate_entry(&module, 0, target, &|_| None).map_err(Diagnostic::error)
}

fn translate_entry(
    whole: &Module,
    entry: usize,
    target: Target,
    overrides: &dyn Fn(&str) -> Option<f64>,
) -> Result<String, String> {
    let mut module = Module { entry_points: vec![whole.entry_points[entry].clone()], ..whole.clone() };
    if matches!(target, Target::Glsl | Target::Msl) {
        // Only the index is written, and a group for each keeps them apart until then.
        for (handle, variable) in module.global_variables.iter_mut() {
            let slot = Slot::of(whole, handle, target);
            variable.binding = slot.map(|slot| ResourceBinding { group: handle.index() as u32, binding: slot.index });
        }
    }
    flatten_uniforms(&mut module);
    drop_unused(&mut module);
    let module = naga_mends::resolve_overrides(module, overrides)?;
    let text = write(&module, target)?;
    // Metal converts a packed vector only as it is loaded.
    let text = if target == Target::Msl { text } else { loads::inline(&text) };
    Ok(names::restore(&text, &module, target))
}

fn write(module: &Module, target: Target) -> Result<String, String> {
    let cause = |error: &dyn std::error::Error| causes(error).pop().unwrap_or_default();
    let validated = Validator::new(naga_mends::VALIDATION, Capabilities::all()).validate(module);
    let info = validated.map_err(|error| cause(&error))?;
    match target {
        Target::Hlsl => writers::hlsl(module, &info).map_err(|error| cause(&error)),
        Target::Glsl => writers::glsl(module, &info).map_err(|error| cause(&error)),
        Target::Msl => writers::msl(module, &info).map_err(|error| cause(&error)),
        Target::Wgsl => writers::wgsl(module, &info).map_err(|error| cause(&error)),
    }
}

/// naga keeps every constant that has a name. Those that it has worked into the code still explain it, but tables go.
fn drop_unused(module: &mut Module) {
    let (spans, mut tables) = (module.constants.clone(), HashMap::new());
    for (handle, constant) in module.constants.iter_mut() {
        if let (TypeInner::Array { .. }, Some(bytes)) =
            (&module.types[constant.ty].inner, spans.get_span(handle).to_range())
        {
            tables.insert(bytes, constant.name.take());
        }
    }
    naga::compact::compact(module, naga::compact::KeepUnused::No);
    for (_, mut constant, span) in module.constants.take().drain() {
        constant.name = constant.name.or_else(|| tables.remove(&span.to_range()?)?);
        module.constants.append(constant, span);
    }
}

/// A uniform whose layout another language cannot declare becomes plain words. Each read of it keeps its field's name.
fn flatten_uniforms(module: &mut Module) {
    let mut flat = module.clone();
    naga_mends::flatten_uniforms(&mut flat);
    let is_flattened =
        |global: Handle<GlobalVariable>| flat.global_variables[global].ty != module.global_variables[global].ty;
    let read_fields = |function: &naga::Function| {
        let types = walk::types(module, function);
        let field = |mut pointer: Handle<Expression>| loop {
            let (Expression::AccessIndex { base, .. } | Expression::Access { base, .. }) =
                function.expressions[pointer]
            else {
                return None;
            };
            let owner = types.get(base.index())?.inner_with(&module.types).pointer_base_type()?;
            match (owner.inner_with(&module.types), &function.expressions[pointer]) {
                (TypeInner::Struct { members, .. }, &Expression::AccessIndex { index, .. }) => {
                    return members.get(index as usize)?.name.clone();
                }
                _ => pointer = base,
            }
        };
        let loads = function.expressions.iter().filter_map(|(load, expression)| {
            let Expression::Load { pointer } = *expression else { return None };
            let Expression::GlobalVariable(global) = *walk::pointer_root(&function.expressions, pointer) else {
                return None;
            };
            Some((load, is_flattened(global).then(|| field(pointer))??))
        });
        loads.collect::<Vec<_>>()
    };
    let all_reads: Vec<_> = walk::functions(module).map(read_fields).collect();
    for (function, reads) in walk::functions_mut(module).zip(all_reads) {
        for (load, name) in reads {
            function.named_expressions.entry(load).or_insert(name);
        }
    }
    naga_mends::flatten_uniforms(module);
}
