//! WGSL, with includes.

mod compute_toys;
mod doc_comments;
mod parse_errors;
mod recovery;

use std::path::Path;

use naga::common::wgsl::TypeContext;
use naga::valid::{
    EntryPointError, ExpressionError, FunctionError, GlobalVariableError, ValidationError, VaryingError,
};
use naga::{Module, TypeInner};

pub use self::compute_toys::ComputeToys;
use super::frontend::{Conventions, Frontend, Parsed};
use super::items::items;
use super::{Composed, hints, limits, mistakes, naga_mends, tokens};
use crate::diagnostic::Diagnostic;
use crate::sources::Reader;

#[derive(Debug)]
pub struct Wgsl;

impl Wgsl {
    fn parse_composed(mut source: Composed) -> Result<Parsed, Diagnostic> {
        // A video's frame, for which the test image stands in.
        if source.text.contains("texture_external")
            && tokens::declared_at(&source.text, "alias", "texture_external").is_none()
        {
            source.push_generated("alias texture_external = texture_2d<f32>;");
        }
        limits::check_text(&source)?;
        let module = naga_mends::parse_wgsl(&source.text).map_err(|first| recovery::with_further(first, &source))?;
        let mut warnings = Vec::new();
        let hints = hints::read(&source, doc_comments::find(&source.text), &mut warnings);
        let conventions = Conventions::default();
        Ok(Parsed { source, module, hints, conventions, manifest: None, warnings, assumptions: Vec::new() })
    }
}

impl Frontend for Wgsl {
    fn parse(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        Self::parse_composed(Composed::read(reader, path)?)
    }

    fn parse_outside_functions(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        let mut source = Composed::read(reader, path)?;
        let code: Vec<_> = tokens::tokens(&source.text).filter(|token| !token.is_comment()).collect();
        let mut text = " ".repeat(source.text.len());
        for item in items(&source.text, &code) {
            let word = code[item.keyword.unwrap_or(item.tokens.start)].text;
            if matches!(word, "enable" | "struct" | "alias" | "const" | "override" | "var") {
                text.replace_range(item.bytes(&code), &source.text[item.bytes(&code)]);
            }
        }
        source.text = text;
        Self::parse_composed(source)
    }

    fn parse_extended(&self, source: &Composed) -> Result<Module, Diagnostic> {
        limits::check_text(source)?;
        naga_mends::parse_wgsl(&source.text).map_err(|failure| parse_errors::explain(failure, source))
    }

    fn type_name(&self, ty: &TypeInner, module: &Module) -> String {
        let inner = match *ty {
            TypeInner::Pointer { base, .. } => return self.type_name(&module.types[base].inner, module),
            TypeInner::Struct { .. } => {
                let named = module.types.iter().find(|(_, declared)| declared.inner == *ty);
                return named.and_then(|(_, declared)| declared.name.clone()).unwrap_or("a struct".into());
            }
            TypeInner::ValuePointer { size: Some(size), scalar, .. } => TypeInner::Vector { size, scalar },
            TypeInner::ValuePointer { scalar, .. } => TypeInner::Scalar(scalar),
            _ => ty.clone(),
        };
        module.to_ctx().type_resolution_to_string(&naga::proc::TypeResolution::Value(inner))
    }

    fn cure(&self, error: &ValidationError, message: &str) -> Option<&'static str> {
        use ValidationError::{EntryPoint, Function, GlobalVariable};
        Some(match error {
            Function { source, .. } | EntryPoint { source: EntryPointError::Function(source), .. } => match source {
                FunctionError::PipelineInputRegularFunction { .. } => {
                    "is `@fragment`, `@vertex` or `@compute` missing before `fn`?"
                }
                FunctionError::Expression {
                    source: ExpressionError::InvalidBinaryOperandTypes { lhs_type, rhs_type, .. },
                    ..
                } if lhs_type.scalar() != rhs_type.scalar() => {
                    "WGSL converts nothing by itself; convert one side, as in `f32(n)`"
                }
                _ => return mistakes::explain(message),
            },
            GlobalVariable { source: GlobalVariableError::InvalidBinding, .. } => {
                "a uniform, buffer, texture or sampler needs `@group(0) @binding(N)` before `var`; nothing else takes them"
            }
            EntryPoint { source: EntryPointError::Argument(_, VaryingError::MissingBinding), .. } => {
                "put `@location(N)` or `@builtin(…)` before each argument's name"
            }
            EntryPoint { source: EntryPointError::Result(VaryingError::MissingBinding), .. } => {
                "write `-> @location(0) vec4f` for a colour, or `-> @builtin(position) vec4f` for a vertex"
            }
            _ => return mistakes::explain(message),
        })
    }
}
