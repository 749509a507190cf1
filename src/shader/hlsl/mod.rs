//! HLSL as Direct3D 11 has it, compiled by glslang.
//!
//! `code` → `outline` → `listing` → `glslang` → `spirv` → naga's IR.
//!
//! One run compiles every function of the file, none of them as an entry point; `entries` then makes those from the
//! semantics. glslang is given text alone, with includes and macros done, so it opens no file.

mod arithmetic;
mod code;
mod constant_buffers;
mod conversions;
mod entries;
mod glslang;
mod graft;
mod listing;
mod names;
mod notes;
mod opcodes;
mod outline;
mod resources;
mod spirv;
mod varyings;

use std::path::Path;

use naga::compact::{KeepUnused, compact};
use naga::{Module, TypeInner};

use self::code::Code;
use self::outline::Outline;
use super::Composed;
use super::frontend::{Conventions, Frontend, Parsed};
use super::glsl::preprocess;
use super::glsl::problem::Outcome;
use super::hints::HintTable;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::host::IS_DESKTOP;
use crate::sources::Reader;

#[derive(Debug)]
pub struct Hlsl;

impl Frontend for Hlsl {
    fn parse(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        let mut source = Composed::default();
        source.files.push(reader.text(path)?);
        if !IS_DESKTOP {
            let problem = source.error(None, "HLSL needs a compiler that a browser cannot run");
            return Err(problem.hint("open it in Sward's window, or turn it into WGSL with `sward translate`"));
        }
        let (mut warnings, mut assumptions) = (Vec::new(), Vec::new());
        let compiled = compile(reader, &mut source, &mut warnings, &mut assumptions);
        let (module, hints) = compiled.map_err(|problem| problem.locate(&source))?;
        let conventions = Conventions { has_terse_names: true, leaves_formats_open: true, ..Default::default() };
        Ok(Parsed { source, module, hints, conventions, manifest: None, warnings, assumptions })
    }

    fn extend(&self, module: Module, source: &Composed, wgsl: &str) -> Result<Module, Diagnostic> {
        graft::add_wgsl(module, wgsl).map_err(|message| source.error(None, message))
    }

    fn how_to_draw(&self) -> Option<&'static str> {
        Some("a pixel stage returns `: SV_Target`, and a compute stage with `[numthreads(…)]` writes an `RWTexture2D`")
    }

    fn keeps_declarations(&self) -> bool {
        true
    }

    /// glslang checks the types, so naga names one only for a limit of its own.
    fn type_name(&self, ty: &TypeInner, module: &Module) -> String {
        super::wgsl::Wgsl.type_name(ty, module)
    }
}

fn compile(
    reader: &mut Reader,
    source: &mut Composed,
    warnings: &mut Vec<Diagnostic>,
    assumptions: &mut Vec<Assumption>,
) -> Outcome<(Module, HintTable)> {
    let code = Code::new(preprocess::run_bare(reader, source)?.tokens)?;
    let outline = Outline::new(&code);
    let words = glslang::compile(&listing::write(&code, &outline, source)?, &code)?;
    let mut spirv = spirv::prepare(&words, &code)?;
    let mut module = spirv.read(&code)?;
    // naga gives each function an expression for every constant of the module.
    compact(&mut module, KeepUnused::Yes);
    let functions = names::restore(&mut module, &spirv, &code, &outline);
    arithmetic::use_literals(&mut module);
    let sizes = arithmetic::take_probed(&mut module, &outline);
    resources::bind(&mut module, &outline);
    let transposed = constant_buffers::lay_out(&mut module, &spirv.layouts);
    entries::add(&mut module, &outline, &functions, &sizes, assumptions)?;
    compact(&mut module, KeepUnused::Yes);
    let hints = notes::read(&module, &outline, transposed, source, warnings);
    Ok((module, hints))
}
