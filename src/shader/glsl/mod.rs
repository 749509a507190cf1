//! Fragment shaders in GLSL, from WebGL 1 to desktop 4.60.
//!
//! `lexer` → `preprocess` → `syntax` → `host` → `lower` → naga's IR, whose spans point into the user's own files.

pub(crate) mod fold;
mod host;
pub(super) mod lexer;
mod lower;
pub(super) mod preprocess;
pub(super) mod problem;
mod syntax;
pub(crate) mod types;

use std::path::Path;

use naga::{Module, TypeInner};

use self::host::{Export, Pass, Project, Resources};
pub use self::host::{add_common, exported_tab, shadertoy_in, tabs_after};
pub(super) use self::lower::Note;
pub use self::lower::functions_with_signatures;
use self::problem::Problem;
pub use self::syntax::{KEYWORDS, QUALIFIERS};
use super::Composed;
use super::frontend::{Conventions, Frontend, Parsed, Wanted};
use super::hints::{self, HintTable};
use super::tokens::{Kind, Token};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::manifest::Manifest;
use crate::sources::Reader;

#[derive(Debug)]
pub struct Glsl;

impl Frontend for Glsl {
    fn parse(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        self.parse_with(reader, path, Wanted::default())
    }

    fn choices(&self, reader: &mut Reader, path: &Path) -> Vec<String> {
        let file = FileKind::Json.matches(path).then(|| reader.text(path).ok()).flatten();
        file.and_then(|file| Export::parse(&file).ok()).map(|export| export.names()).unwrap_or_default()
    }

    fn parse_with(&self, reader: &mut Reader, path: &Path, wanted: Wanted) -> Result<Parsed, Diagnostic> {
        let mut source = Composed::default();
        source.files.push(reader.text(path)?);
        let mut project = Project::new(reader, &mut source);
        let compiled = compile(&mut project, wanted.choice);
        let Project { mut warnings, assumptions, .. } = project;
        let (module, notes, manifest) = compiled.map_err(|problems| {
            let mut located = problems.into_iter().map(|problem| problem.locate(&source));
            let first = located.next().unwrap_or_else(|| source.error(None, "cannot read this"));
            Diagnostic { more: located.collect(), ..first }
        })?;
        let hints = read_hints(&notes, &mut source, &mut warnings);
        let conventions = Conventions { pointer_y_is_up: true, ..Default::default() };
        Ok(Parsed { source, module, hints, conventions, manifest: Some(manifest), warnings, assumptions })
    }

    fn keeps_declarations(&self) -> bool {
        true
    }

    /// Types are checked before there is any IR, so naga names one only for a limit of its own.
    fn type_name(&self, ty: &TypeInner, module: &Module) -> String {
        super::wgsl::Wgsl.type_name(ty, module)
    }

    fn supplied(&self, _: &mut Reader, _: &Path) -> String {
        host::declarations()
    }
}

/// A lone pass that reads nothing of its host's is left out of the manifest, and inferred like any other shader.
fn compile(project: &mut Project, choice: Option<&str>) -> Result<(Module, Vec<Note>, Manifest), Vec<Problem>> {
    host::add_passes(project, choice).map_err(|problem| vec![problem])?;
    let Project { passes, assumptions, manifest, .. } = project;
    let (mut resources, mut programs, mut problems) = (Resources::default(), Vec::new(), Vec::new());
    for pass in &*passes {
        match host::surround(pass, resources.bind(pass, passes.len() == 1), assumptions) {
            Ok(program) => programs.push(program),
            // Each pass meets those of the code that they share.
            Err(own) => own.into_iter().for_each(|own| problems.extend((!problems.contains(&own)).then_some(own))),
        }
    }
    let (module, notes) = if problems.is_empty() { lower::lower(programs)? } else { return Err(problems) };
    let is_inferred = passes.iter().all(Pass::is_plain) && manifest.resources.0.is_empty();
    let manifest = std::mem::take(manifest);
    let manifest = if is_inferred { manifest } else { resources.complete(manifest, passes, &module) };
    Ok((module, notes, manifest))
}

/// Hints that nobody wrote, such as an initializer's, are added to the source's text.
pub(super) fn read_hints(notes: &[Note], source: &mut Composed, warnings: &mut Vec<Diagnostic>) -> HintTable {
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
