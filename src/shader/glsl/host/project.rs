//! The passes that a host makes of a shader's files.

use std::path::Path;

use naga::Span;

use super::pass::Pass;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::manifest::Manifest;
use crate::shader::Composed;
use crate::shader::glsl::preprocess::{self, Code};
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::sources::{Reader, SourceFile};

/// More than any host has. Each may compile all the code again.
pub const MAX_PASSES: usize = 32;

pub struct Project<'a> {
    pub reader: &'a mut Reader,
    /// Its first file is the one that was opened.
    pub source: &'a mut Composed,
    /// In the order in which they run.
    pub passes: Vec<Pass>,
    /// What the passes do not say, such as the sound.
    pub manifest: Manifest,
    pub warnings: Vec<Diagnostic>,
    pub assumptions: Vec<Assumption>,
}

impl<'a> Project<'a> {
    pub fn new(reader: &'a mut Reader, source: &'a mut Composed) -> Self {
        let (passes, manifest, warnings, assumptions) = Default::default();
        Self { reader, source, passes, manifest, warnings, assumptions }
    }

    pub fn opened(&self) -> SourceFile {
        self.source.files[0].clone()
    }

    /// Its index among the source's files.
    pub fn add_file(&mut self, file: SourceFile) -> usize {
        let files = &mut self.source.files;
        files.iter().position(|known| known.path == file.path).unwrap_or_else(|| {
            files.push(file);
            files.len() - 1
        })
    }

    pub fn read_file(&mut self, path: &Path) -> Outcome<usize> {
        let file = self.reader.text(path)?;
        Ok(self.add_file(file))
    }

    pub fn code(&mut self, files: &[usize], defines: &[(&str, u64)]) -> Outcome<Code> {
        preprocess::run(self.reader, self.source, files, defines)
    }

    /// A thing that several passes meet is said once.
    pub fn warn(&mut self, problem: Problem) {
        let warning = problem.locate(self.source).into_warning();
        if self.warnings.iter().all(|known| known.message != warning.message) {
            self.warnings.push(warning);
        }
    }

    /// Says what stands in for an input.
    pub fn warn_of_substitute(&mut self, at: Span, missing: &str, substitute: &str, cure: &str) {
        self.warn(Problem::new(at, format!("{missing}, so {substitute} stands in for it")).hint(cure));
    }

    /// Adds the pass that draws the picture. If something reads that picture, it goes by way of a texture.
    pub fn add_last(&mut self, pass: Pass) {
        let shown = pass.target.as_ref().map(|target| target.name.clone());
        self.passes.push(pass);
        if let Some(shown) = shown {
            self.passes.push(Pass::showing(&shown));
            self.manifest.output = Some(shown.into());
        }
    }
}
