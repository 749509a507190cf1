//! Fragment shaders in GLSL, from WebGL 1 to desktop 4.60.
//!
//! `lexer` → `preprocess` → `syntax` → `host` → `lower` → naga's IR, whose spans point into the user's own files.

pub(crate) mod fold;
mod host;
mod lexer;
mod lower;
mod preprocess;
mod problem;
mod syntax;
pub(crate) mod types;

use std::path::Path;

use naga::{Module, TypeInner};

use self::lower::Note;
pub use self::lower::functions_with_signatures;
use self::problem::Problem;
pub use self::syntax::{KEYWORDS, QUALIFIERS};
use super::Composed;
use super::frontend::{Conventions, Frontend, Parsed};
use super::hints::{self, HintTable};
use super::tokens::{Kind, Token};
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::sources::Reader;

#[derive(Debug)]
pub struct Glsl;

impl Frontend for Glsl {
    fn parse(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        let mut source = Composed::default();
        source.files.push(reader.text(path)?);
        let mut assumptions = Vec::new();
        let (module, notes) = compile(reader, &mut source, &mut assumptions).map_err(|problems| {
            let mut located = problems.into_iter().map(|problem| problem.locate(&source));
            let first = located.next().unwrap_or_else(|| source.error(None, "cannot read this"));
            Diagnostic { more: located.collect(), ..first }
        })?;
        let mut warnings = Vec::new();
        let hints = read_hints(&notes, &mut source, &mut warnings);
        let conventions = Conventions { pointer_y_is_up: true, ..Default::default() };
        Ok(Parsed { source, module, hints, conventions, manifest: None, warnings, assumptions })
    }

    fn keeps_declarations(&self) -> bool {
        true
    }

    /// Types are checked before there is any IR, so naga names one only for a limit of its own.
    fn type_name(&self, ty: &TypeInner, module: &Module) -> String {
        super::wgsl::Wgsl.type_name(ty, module)
    }

    fn supplied(&self) -> String {
        host::declarations()
    }
}

fn compile(
    reader: &mut Reader,
    source: &mut Composed,
    assumptions: &mut Vec<Assumption>,
) -> Result<(Module, Vec<Note>), Vec<Problem>> {
    let tokens = preprocess::run(reader, source).map_err(|problem| vec![problem])?;
    lower::lower(host::surround(&tokens, syntax::parse(&tokens)?, assumptions)?)
}

/// Hints that nobody wrote, such as an initializer's, are added to the source's text.
fn read_hints(notes: &[Note], source: &mut Composed, warnings: &mut Vec<Diagnostic>) -> HintTable {
    let place = |note: &Note| {
        note.doc.span.to_range().unwrap_or_else(|| {
            source.push_generated(&note.doc.text);
            source.text.len() - note.doc.text.len()..source.text.len()
        })
    };
    let places: Vec<_> = notes.iter().map(place).collect();
    let comments = notes.iter().zip(places).map(|(note, bytes)| {
        let comment = Token { kind: Kind::Doc, start: bytes.start, text: &source.text[bytes] };
        ((&*note.structure, &*note.member), comment)
    });
    hints::read(source, comments.collect(), warnings)
}
