//! Help in WGSL, GLSL and HLSL.
//!
//! A compiler gives nothing for broken code, and most code is broken while it is typed. So each question reads the
//! scene's tokens anew into an `Index`, which takes a few milliseconds for thousands of lines.

mod built_ins;
mod complete;
mod describe;
mod expressions;
mod glsl;
mod index;
mod syntax;
mod types;
mod uses;
mod walk;
mod wgsl;

use std::ops::Range;
use std::path::{Path, PathBuf};

use self::index::Index;
pub use self::syntax::Syntax;
pub(super) use self::uses::{rename, uses};
use super::{Analysis, Call, Completions, Help, Hover, Location, Symbol};
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::jobs::on_compiler_stack;
use crate::scene::{LoadOptions, Scene};
use crate::shader::frontend::{self, Frontend};
use crate::shader::tokens::tokens;
use crate::shader::{Composed, Shader, included_path};
use crate::sources::{self, Reader, SourceFile};

pub(super) struct ShaderHelp;

/// A main shader with all that it includes, followed by what its host declares.
struct Unit {
    source: Composed,
    /// Where the host's declarations start.
    supplied: usize,
    syntax: Syntax,
}

impl Unit {
    fn read(reader: &mut Reader, main: &Path) -> Option<Self> {
        let mut source = Composed::read_loosely(reader, main).ok()?;
        let syntax = Syntax::of(main);
        let frontend: &dyn Frontend =
            if syntax == Syntax::Glsl { &crate::shader::glsl::Glsl } else { frontend::of_file(reader, main) };
        crate::shader::glsl::add_common(reader, &mut source);
        // After the line's end that comes first, so that the caret can stand at the end of the text.
        let supplied = source.text.len() + 1;
        source.push_generated(&frontend.supplied(reader, main));
        Some(Self { source, supplied, syntax })
    }

    /// The scene that a file is read in, and where an offset of the file lies in its text.
    fn around(analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<(Self, usize)> {
        let within = |reader: &mut Reader, main: &Path| {
            let unit = Self::read(reader, main)?;
            let offset = unit.source.offset_of(&file.path, offset)?;
            Some((unit, offset))
        };
        analysis.main.as_ref().and_then(|main| within(analysis.reader, main)).or_else(|| {
            let mains = includers_of(analysis, &file.path).into_iter().chain([file.path.to_path_buf()]);
            mains.into_iter().find_map(|main| within(analysis.reader, &main))
        })
    }

    fn index(&self) -> Index<'_> {
        Index::new(&self.source.text, self.supplied, self.syntax)
    }

    fn location(&self, bytes: Range<usize>) -> Option<Location> {
        let (file, bytes) = self.source.origin(bytes)?;
        Some(Location { file: file.clone(), bytes: bytes.start..file.text.floor_char_boundary(bytes.end) })
    }

    /// None for what the host declares.
    fn symbol(&self, index: &Index, declaration: usize, language: Language) -> Option<Symbol> {
        let own = &index.declarations[declaration];
        let at = self.location(index.code[own.name].range())?;
        let whole = self.location(index.bytes_of(declaration)).filter(|whole| whole.file.path == at.file.path);
        Some(Symbol {
            name: index.name(declaration).into(),
            kind: own.kind,
            owner: own.owner.map(|owner| index.name(owner).into()),
            whole: whole.map_or(at.bytes.clone(), |whole| whole.bytes),
            at,
            code: index.code_of(declaration),
            doc: index.doc_of(declaration, language),
        })
    }
}

/// A `main.wgsl` is taken to have none, which saves the search.
fn includers_of(analysis: &mut Analysis, file: &Path) -> Vec<PathBuf> {
    let is_main = file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
    let mut includers = if is_main { Default::default() } else { analysis.includers.of(analysis.reader, file) };
    includers.extend(crate::shader::glsl::tabs_after(analysis.reader, file));
    includers.into_iter().collect()
}

/// The main shaders of the scenes that a file is part of; itself if there is no other.
pub fn mains_of(analysis: &mut Analysis, file: &Path) -> Vec<PathBuf> {
    let mut mains = includers_of(analysis, file);
    let has_it = |source: Composed| source.files.iter().any(|own| *own.path == *file);
    match &analysis.main {
        Some(main) if mains.contains(main) => {}
        Some(main) if main == file || Composed::read_loosely(analysis.reader, main).is_ok_and(has_it) => {
            mains.push(main.clone())
        }
        _ if mains.is_empty() => mains.push(file.to_owned()),
        _ => {}
    }
    mains
}

/// All that a shader and its includes declare, with members and locals, in the order of the text.
pub fn symbols(analysis: &mut Analysis, shader: &Path) -> Vec<Symbol> {
    let Some(unit) = Unit::read(analysis.reader, shader) else { return Vec::new() };
    let index = unit.index();
    let mut all: Vec<_> = (0..index.declarations.len()).collect();
    all.sort_by_key(|&at| index.code[index.declarations[at].name].start);
    all.into_iter().filter_map(|at| unit.symbol(&index, at, analysis.language)).collect()
}

impl Help for ShaderHelp {
    fn complete(&self, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Completions> {
        complete::include(analysis.reader, file, offset).or_else(|| {
            let bytes = complete::word_around(&file.text, offset);
            let (unit, start) = Unit::around(analysis, file, bytes.start)?;
            let word = start..unit.source.text.floor_char_boundary(start + bytes.len());
            Some(Completions { items: unit.index().candidates(word, analysis.language)?, bytes })
        })
    }

    fn call(&self, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Call> {
        let (unit, offset) = Unit::around(analysis, file, offset)?;
        unit.index().call(offset, analysis.language)
    }

    fn hover(&self, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Hover> {
        let (unit, offset) = Unit::around(analysis, file, offset)?;
        let hover = unit.index().hover(offset, analysis.language)?;
        let place = unit.location(hover.bytes.clone()).filter(|place| place.file.path == file.path)?;
        Some(Hover { bytes: place.bytes, ..hover })
    }

    fn definition(&self, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Location> {
        let line = &file.text[file.text[..offset].rfind('\n').map_or(0, |end| end + 1)..];
        let first = tokens(line.lines().next().unwrap_or_default()).next();
        if let Some(written) = first.as_ref().and_then(included_path) {
            let file = analysis.reader.text(&sources::relative_to(&file.path, written)).ok()?;
            return Some(Location { file, bytes: 0..0 });
        }
        let (unit, offset) = Unit::around(analysis, file, offset)?;
        let index = unit.index();
        let declaration = index.declaration_of(index.word_at(offset)?)?;
        unit.location(index.code[index.declarations[declaration].name].range())
    }

    fn name_in_shader(&self, _: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Location> {
        Some(Location { file: file.clone(), bytes: complete::word_around(&file.text, offset) })
    }

    fn diagnostics(&self, analysis: &mut Analysis, file: &SourceFile) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for main in mains_of(analysis, &file.path) {
            let reader = &mut *analysis.reader;
            let found = match Scene::load(reader, &main, &LoadOptions::default(), None) {
                Ok(scene) => scene.warnings,
                Err(problem) => match on_compiler_stack(|| Shader::load(reader, &main)) {
                    // Shared code that nothing includes yet draws nothing, which is no mistake.
                    Ok(shader) if shader.module.entry_points.is_empty() => shader.warnings,
                    _ => problem.into_all().collect(),
                },
            };
            for problem in found {
                if !all.contains(&problem) {
                    all.push(problem);
                }
            }
        }
        all
    }
}
