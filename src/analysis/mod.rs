//! Language help, for the built-in editor and `sward lsp` alike: a file and a byte offset in, plain data out.
//!
//! It reads broken code as far as it goes, and keeps nothing between questions but who includes what.

mod answers;
mod includers;
mod ranking;
mod scene_files;
pub mod shader;

use std::path::{Path, PathBuf};

pub use self::answers::{Call, Completion, Completions, Edit, Hover, Kind, Location, Signature, Symbol, Uses};
pub use self::includers::Includers;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::params::{Fields, Inputs};
use crate::sources::{Reader, SourceFile};

/// What questions are asked of. Unsaved text comes through the reader's overlay.
pub struct Analysis<'a> {
    pub reader: &'a mut Reader,
    /// Keep one for many questions, and make a new one when a file is saved, made or deleted.
    pub includers: &'a Includers,
    /// Of the explanations. Diagnostics stay English.
    pub language: Language,
    /// The main shader of the open scene, if there is one. A file that it includes is read as a part of it.
    pub main: Option<PathBuf>,
}

/// The help for one kind of file. Offsets lie on character boundaries within the file.
trait Help {
    /// All that may stand there, the likeliest first. [`Analysis::complete`] keeps those that match what is typed.
    fn complete(&self, _analysis: &mut Analysis, _file: &SourceFile, _offset: usize) -> Option<Completions> {
        None
    }

    fn call(&self, _analysis: &mut Analysis, _file: &SourceFile, _offset: usize) -> Option<Call> {
        None
    }

    fn hover(&self, _analysis: &mut Analysis, _file: &SourceFile, _offset: usize) -> Option<Hover> {
        None
    }

    fn definition(&self, _analysis: &mut Analysis, _file: &SourceFile, _offset: usize) -> Option<Location> {
        None
    }

    /// Any place in a shader at which what is named here is named too.
    fn name_in_shader(&self, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Location> {
        self.definition(analysis, file, offset)
    }

    fn diagnostics(&self, _analysis: &mut Analysis, _file: &SourceFile) -> Vec<Diagnostic> {
        Vec::new()
    }
}

fn help_for(path: &Path) -> Option<&'static dyn Help> {
    match FileKind::of(path)? {
        kind if kind.is_shader_code() || kind == FileKind::Header => Some(&shader::ShaderHelp),
        _ => Some(scene_files::SceneFile::of(path)?),
    }
}

impl Analysis<'_> {
    /// What matches the text before the caret, the best first.
    pub fn complete(&mut self, path: &Path, offset: usize) -> Option<Completions> {
        let (help, file, offset) = self.open(path, offset)?;
        let mut found = help.complete(self, &file, offset)?;
        ranking::keep_matches(&mut found.items, file.text.get(found.bytes.start..offset)?);
        Some(found).filter(|found| !found.items.is_empty())
    }

    /// Signature help.
    pub fn call(&mut self, path: &Path, offset: usize) -> Option<Call> {
        let (help, file, offset) = self.open(path, offset)?;
        help.call(self, &file, offset)
    }

    pub fn hover(&mut self, path: &Path, offset: usize) -> Option<Hover> {
        let (help, file, offset) = self.open(path, offset)?;
        help.hover(self, &file, offset)
    }

    pub fn definition(&mut self, path: &Path, offset: usize) -> Option<Location> {
        let (help, file, offset) = self.open(path, offset)?;
        help.definition(self, &file, offset)
    }

    /// With the declaration, in every scene nearby that has it.
    pub fn references(&mut self, path: &Path, offset: usize) -> Vec<Location> {
        let Some(uses) = self.uses(path, offset) else { return Vec::new() };
        let mentions = scene_files::references(self, &uses);
        [uses.places, mentions].concat()
    }

    /// Refuses a name that is none, or that would change what any other name means.
    pub fn rename(&mut self, path: &Path, offset: usize, name: &str) -> Result<Vec<Edit>, Diagnostic> {
        let uses = self.uses(path, offset).ok_or_else(|| Diagnostic::error("there is nothing here to rename"))?;
        scene_files::rename(self, path, uses, name)
    }

    /// Errors and warnings, also those in other files of the same scene. It compiles, so it is for a job.
    pub fn diagnostics(&mut self, path: &Path) -> Vec<Diagnostic> {
        match (help_for(path), self.reader.text(path)) {
            (Some(help), Ok(file)) => help.diagnostics(self, &file),
            (_, read) => read.err().into_iter().collect(),
        }
    }

    /// Of what is named here, in any kind of file, if a shader declares it.
    pub fn uses(&mut self, path: &Path, offset: usize) -> Option<Uses> {
        let (help, file, offset) = self.open(path, offset)?;
        let named = help.name_in_shader(self, &file, offset)?;
        shader::uses(self, &named)
    }

    fn open(&mut self, path: &Path, offset: usize) -> Option<(&'static dyn Help, SourceFile, usize)> {
        let (help, file) = (help_for(path)?, self.reader.text(path).ok()?);
        let offset = file.text.floor_char_boundary(offset);
        Some((help, file, offset))
    }
}

/// What the shader now sees in the field at [`Hover::field`], as text. A struct or an array gives its first fields.
pub fn live_value(fields: &Fields, inputs: &Inputs, path: &str) -> Option<String> {
    const MAX_LINES: usize = 8;
    let node = fields.knows(path).then(|| fields.find(path).ok())??;
    let all = &fields.all[node.fields.clone()];
    let line = |field: &crate::params::Field| {
        let numbers: Vec<_> =
            field.live_value(inputs).iter().map(|&number| field.shape.scalar.format(number)).collect();
        format!("{} = {}", field.path, numbers.join(", "))
    };
    let more = (all.len() > MAX_LINES).then(|| "…".to_owned());
    Some(all.iter().take(MAX_LINES).map(line).chain(more).collect::<Vec<_>>().join("\n"))
}
