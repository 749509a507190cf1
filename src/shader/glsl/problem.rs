//! A diagnostic that has yet to be placed in a file.

use naga::Span;

use crate::diagnostic::Diagnostic;
use crate::shader::Composed;

pub type Outcome<T> = Result<T, Problem>;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    diagnostic: Box<Diagnostic>,
    /// In the composed text.
    span: Span,
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic: Box::new(diagnostic), span: Span::UNDEFINED }
    }
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, ..Diagnostic::error(message).into() }
    }

    /// Adds the known names that are like the wrong one, if any is.
    pub fn suggest<S: AsRef<str>>(self, wrong: &str, known: impl IntoIterator<Item = S>) -> Self {
        let mut diagnostic = self.diagnostic.suggest(wrong, known);
        diagnostic.hints.retain(|hint| hint.starts_with("did you mean"));
        Self { diagnostic: Box::new(diagnostic), ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { diagnostic: Box::new(self.diagnostic.hint(hint)), ..self }
    }

    pub fn locate(self, source: &Composed) -> Diagnostic {
        match self.diagnostic.file {
            Some(_) => *self.diagnostic,
            None => {
                let Diagnostic { message, hints, .. } = *self.diagnostic;
                Diagnostic { hints, ..source.error(self.span.to_range(), message) }
            }
        }
    }
}
