//! Fragment shaders for Shadertoy, glslViewer and their like, rewritten into the Vulkan GLSL that naga reads.
//!
//! Every token keeps its place in the user's files, so naga's errors point at the user's own lines.

mod condition;
mod explain;
mod host;
mod items;
mod lexer;
mod macros;
mod preprocess;
mod repair;
mod rewrite;
mod uniforms;

use std::path::Path;

use self::lexer::{Problem, Token};
use super::frontend::{Conventions, Frontend, Parsed};
use super::{Composed, hints, limits};
use crate::diagnostic::Diagnostic;
use crate::sources::{self, Reader};

/// Starts every name that the rewrite adds.
const PREFIX: &str = "sward_";

#[derive(Debug)]
pub struct Glsl;

impl Frontend for Glsl {
    fn parse(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        let (source, module) = parse(reader, path)?;
        let mut warnings = Vec::new();
        let hints = hints::read(&source, uniforms::doc_comments(&source.text), &mut warnings);
        let conventions = Conventions { pointer_y_is_up: true, ..Default::default() };
        Ok(Parsed { source, module, hints, conventions, warnings })
    }

    fn type_name(&self, ty: &naga::TypeInner, module: &naga::Module) -> String {
        explain::type_name(ty, module)
    }
}

fn parse(reader: &mut Reader, path: &Path) -> Result<(Composed, naga::Module), Diagnostic> {
    let mut source = Composed::default();
    source.files.push(reader.text(path)?);
    let rewritten = preprocess::run(reader, &mut source.files).and_then(rewrite::for_naga);
    let tokens = rewritten.map_err(|problem| problem.locate(&source.files))?;
    write(&tokens, &mut source);
    limits::check_text(&source)?;
    let parsed = naga::front::glsl::Frontend::default().parse(&naga::ShaderStage::Fragment.into(), &source.text);
    let mut module = parsed.map_err(|failure| match failure.errors.first() {
        Some(error) => explain::parse_error(error, &source),
        None => source.error(None, "naga cannot read this"),
    })?;
    for (_, function) in module.functions.iter_mut() {
        repair::loop_tests(function);
        // The user's `main` gets its name back from the one that calls it.
        function.name = function.name.take().map(|name| match name.as_str() {
            "main" => "host".to_owned(),
            _ => name.replace(rewrite::USERS_MAIN, "main"),
        });
    }
    Ok((source, module))
}

fn write(tokens: &[Token], source: &mut Composed) {
    source.push_for("#version 460", None);
    let (mut end, mut separator) = (None, "\n");
    let mut last_place = None;
    for token in tokens {
        // Tokens that touched still do, so that a span is about as long here as in the file.
        if token.place.is_none() || token.place != end {
            source.text.push_str(separator);
        }
        // A problem in added text belongs with the user's text before it.
        last_place = token.place.or(last_place);
        source.push_for(&token.text, last_place);
        end = token.place.filter(|_| token.is_verbatim).map(|(file, start)| (file, start + token.text.len()));
        separator = if token.text.starts_with("//") || token.is(";") { "\n" } else { " " };
    }
}

impl Problem {
    fn locate(self, files: &[sources::SourceFile]) -> Diagnostic {
        match self.place {
            Some((file, bytes)) => self.diagnostic.at(&files[file].path, &files[file].text, bytes),
            None if self.diagnostic.file.is_some() => *self.diagnostic,
            None => self.diagnostic.in_file(&files[0].path),
        }
    }
}
