//! Where naga 30 refuses valid WGSL or translates it wrongly. Each mend can go when naga no longer needs it.
//!
//! Those for the parser and the validator run only where naga needs them, and every span stays in the user's text.

mod browser;
mod constant;
mod expressions;
mod integers;
mod overrides;
mod pointers;
mod returns;
mod spill;
mod subgroups;
mod swizzles;
mod text;
mod uniforms;

use std::collections::HashSet;

use naga::back::{PipelineConstants, pipeline_constants};
use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, EntryPoint, Expression, Module, Scalar, ShaderStage, Span};

pub use self::browser::write_wgsl as write_for_browser;
pub(super) use self::expressions::replace as replace_expressions;
pub use self::spill::spill_arguments;
pub use self::text::Edited;
pub use self::uniforms::{flatten as flatten_uniforms, round_up as round_up_uniforms};
use super::tokens::is_word_character;
use crate::diagnostic::causes;
use crate::jobs;

/// [`flatten_uniforms`] lifts naga's rules for the layout of uniforms. Its parser checks the others.
pub const VALIDATION: ValidationFlags = ValidationFlags::all().difference(ValidationFlags::STRUCT_LAYOUTS);

/// Bounds the work where a text is parsed again for each thing that is found in it.
pub const MAX_REPARSED_BYTES: usize = 16 << 20;

/// A mistake that a mend has come upon.
pub type Refusal = (Span, String);

pub enum ParseFailure {
    /// With the place of its first label in the text that was given.
    Naga(Box<ParseError>, Span),
    Mend(Refusal),
}

impl ParseFailure {
    pub fn span(&self) -> Span {
        let (Self::Naga(_, span) | Self::Mend((span, _))) = self;
        *span
    }
}

pub fn parse_wgsl(text: &str) -> Result<Module, ParseFailure> {
    // naga panics on a constant `select` of vectors that are built from shorter ones.
    if !may_nest_zero_vector(text)
        && let Ok(Ok(module)) = jobs::catch(|| Ok(parse_str(text)))
        && !has_abstract_numbers(&module)
    {
        return Ok(module);
    }
    let mut swizzles = HashSet::new();
    loop {
        let text::Mended { edited, assigned, doubtful } = text::mend(text, &swizzles);
        let error = match parse_str(&edited.text) {
            Ok(mut module) => {
                edited.restore_spans(&mut module);
                return swizzles::spread_stores(&mut module, &assigned).map(|()| module).map_err(ParseFailure::Mend);
            }
            Err(error) => error,
        };
        let span = edited.original(error.labels().next().map(|(span, _)| span).unwrap_or_default());
        let place = span.to_range().unwrap_or_default();
        let is_target = error.message().contains("left-hand side") || error.message().starts_with("increment");
        match doubtful.into_iter().rfind(|accessor| is_target && place.contains(&accessor.start)) {
            Some(accessor) if swizzles.len() * text.len() < MAX_REPARSED_BYTES => swizzles.insert(accessor),
            _ => return Err(ParseFailure::Naga(Box::new(error), span)),
        };
    }
}

/// naga counts `vec2f()` as one component of `vec4f(vec2f(), 3, 1)`, and so swizzles that wrongly without a word.
fn may_nest_zero_vector(text: &str) -> bool {
    let ends_in_vector = |text: &str| {
        text.rsplit(|c| !is_word_character(c) && !"<>".contains(c)).next().is_some_and(|ty| ty.starts_with("vec"))
    };
    text.match_indices("()").filter(|&(at, _)| ends_in_vector(&text[..at])).any(|(at, _)| {
        let statement = text[text.floor_char_boundary(at.saturating_sub(200))..at].rsplit([';', '{']).next();
        let (statement, mut depth) = (statement.unwrap_or_default(), 0);
        let open = statement.rfind(|c| {
            depth += i32::from(c == ')') - i32::from(c == '(');
            depth < 0
        });
        statement.contains("const ") || open.is_some_and(|open| ends_in_vector(&statement[..open]))
    })
}

/// naga leaves a call that it cannot evaluate to the GPU, even if its numbers have no concrete type.
fn has_abstract_numbers(module: &Module) -> bool {
    let is_abstract = |scalar| matches!(scalar, Scalar::ABSTRACT_INT | Scalar::ABSTRACT_FLOAT);
    let mut expressions = super::all_functions(module).flat_map(|function| function.expressions.iter());
    expressions.any(|(_, found)| matches!(found, Expression::Literal(literal) if is_abstract(literal.scalar())))
        || module.types.iter().any(|(_, ty)| ty.inner.scalar().is_some_and(is_abstract))
}

/// For a module that the validator has refused.
pub fn for_validator(module: &mut Module) -> Result<(), Refusal> {
    returns::fill_unreachable(module);
    integers::hide_lets_from_validator(module);
    subgroups::make_lanes_unsigned(module);
    subgroups::count_lanes(module);
    pointers::specialise(module)
}

/// naga lets any stage use workgroup memory, and drivers then crash.
pub fn check_workgroup_use(module: &Module, info: &ModuleInfo) -> Result<(), Refusal> {
    let is_raster = |entry: &EntryPoint| matches!(entry.stage, ShaderStage::Vertex | ShaderStage::Fragment);
    for (index, entry) in module.entry_points.iter().enumerate().filter(|(_, entry)| is_raster(entry)) {
        for (handle, variable) in module.global_variables.iter() {
            if variable.space == AddressSpace::WorkGroup && !info.get_entry_point(index)[handle].is_empty() {
                let message = format!("only a compute stage has workgroup memory, and `{}` uses this", entry.name);
                return Err((module.global_variables.get_span(handle), message));
            }
        }
    }
    Ok(())
}

/// The last step before wgpu.
pub fn for_back_end(module: &mut Module, backend: wgpu::Backend) {
    integers::mask_shifts(module);
    if backend == wgpu::Backend::BrowserWebGpu {
        browser::restore_lets(module);
        // To naga a `discard` ends a function, and to WGSL it does not.
        super::rewrite::walk::functions_mut(module).for_each(super::rewrite::code::end_with_return);
    }
    if backend == wgpu::Backend::Gl {
        integers::define_division(module);
        integers::clamp_conversions(module);
        integers::drop_unsigned_abs(module);
        integers::split_selects(module);
    }
}

/// A valid module with the values of its overrides, looked up by name, in their place.
pub fn resolve_overrides(mut module: Module, value: impl Fn(&str) -> Option<f64>) -> Result<Module, String> {
    if module.overrides.is_empty() {
        return Ok(module);
    }
    let entry = |(_, declared): (_, &naga::Override)| Some((override_key(declared)?, value(declared.name.as_ref()?)?));
    let given: PipelineConstants = module.overrides.iter().filter_map(entry).collect();
    let cause = |error: &dyn std::error::Error| causes(error).pop().unwrap_or_default();
    let info = Validator::new(VALIDATION, Capabilities::all()).validate(&module).map_err(|error| cause(&error))?;
    overrides::evaluate(&mut module, &given);
    let resolved = pipeline_constants::process_overrides(&module, &info, None, &given);
    resolved.map(|(module, _)| module.into_owned()).map_err(|error| cause(&error))
}

fn override_key(declared: &naga::Override) -> Option<String> {
    declared.id.map(|id| id.to_string()).or_else(|| declared.name.clone())
}
