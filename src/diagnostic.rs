//! A problem as data, for the terminal, the panels, the class page and JSON alike.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::host::{Folder, host};

/// Reports stop growing here, so that a file full of mistakes is refused as quickly as one with a few.
pub const MAX_REPORTED: usize = 100;

/// How many characters of a long line an excerpt keeps on each side of the place.
const EXCERPT_REACH: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub file: Option<PathBuf>,
    #[serde(flatten)]
    pub span: Option<Box<Span>>,
    pub hints: Vec<String>,
    /// Further problems that were found with this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more: Vec<Diagnostic>,
}

/// A place in a file. Lines and columns count from 1, in characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub line: usize,
    pub column: usize,
    /// Characters covered on that line, at least 1.
    pub length: usize,
    /// The line, cut down to the neighbourhood of the place if it is very long.
    pub excerpt: String,
    /// How many characters of the excerpt come before the place.
    pub excerpt_offset: usize,
}

impl Span {
    pub fn new(text: &str, bytes: Range<usize>) -> Self {
        let start = text.floor_char_boundary(bytes.start);
        let end = text.floor_char_boundary(bytes.end).max(start);
        let before = text[..start].rsplit('\n').next().unwrap_or_default();
        let after = text[start..].lines().next().unwrap_or_default();
        let column = before.chars().count();
        let excerpt_offset = column.min(EXCERPT_REACH);
        let excerpt = (before.chars().skip(column - excerpt_offset))
            .chain(after.chars().take(EXCERPT_REACH))
            // A control character would move the terminal's cursor.
            .map(|c| if c.is_control() { ' ' } else { c });
        Self {
            line: text[..start].matches('\n').count() + 1,
            column: column + 1,
            length: after[..after.len().min(end - start)].chars().count().max(1),
            excerpt: excerpt.collect(),
            excerpt_offset,
        }
    }
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            file: None,
            span: None,
            hints: Vec::new(),
            more: Vec::new(),
        }
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn in_file(self, path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }

    /// Places the problem at a range of bytes in a file's text.
    pub fn at(self, path: &Path, text: &str, bytes: Range<usize>) -> Self {
        Self { span: Some(Box::new(Span::new(text, bytes))), ..self.in_file(path) }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Adds the known names nearest to a wrong one.
    pub fn suggest<S: AsRef<str>>(self, wrong: &str, known: impl IntoIterator<Item = S>) -> Self {
        let wrong: String = wrong.to_lowercase().chars().take(64).collect();
        let likeness = |name: &S| strsim::jaro_winkler(&wrong, &name.as_ref().to_lowercase());
        let mut ranked: Vec<_> = known.into_iter().map(|name| (likeness(&name), name)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = std::collections::HashSet::new();
        ranked.retain(|(_, name)| seen.insert(name.as_ref().to_owned()));
        let near = ranked.iter().take(3).take_while(|(likeness, _)| *likeness > 0.78).count();
        let quoted = |count| ranked.iter().take(count).map(|(_, name)| format!("`{}`", name.as_ref()));
        match (near, ranked.len()) {
            (_, 0) => self,
            (0, _) => self.hint(format!("the nearest are {}", quoted(10).collect::<Vec<_>>().join(", "))),
            _ => self.hint(format!("did you mean {}?", quoted(near).collect::<Vec<_>>().join(" or "))),
        }
    }

    /// This problem, then those in [`Self::more`].
    pub fn into_all(mut self) -> impl Iterator<Item = Self> {
        let more = std::mem::take(&mut self.more);
        std::iter::once(self).chain(more)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// `file:line:column`, relative to the working folder where it lies inside it.
    pub fn location(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        let here = host().folder(Folder::Working).unwrap_or_default();
        let file = file.strip_prefix(here).unwrap_or(file).display();
        Some(match &self.span {
            Some(span) => format!("{file}:{}:{}", span.line, span.column),
            None => file.to_string(),
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location() {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}: {}", if self.is_error() { "error" } else { "warning" }, self.message)?;
        if let Some(span) = &self.span {
            let before: String = span.excerpt.chars().take(span.excerpt_offset).collect();
            let indent = unicode_width::UnicodeWidthStr::width(before.as_str());
            let marks = "^".repeat(span.length.min(EXCERPT_REACH));
            write!(f, "\n{:>5} | {}\n      | {:indent$}{marks}", span.line, span.excerpt, "")?;
        }
        self.hints.iter().try_for_each(|hint| write!(f, "\n      = {hint}"))?;
        self.more.iter().try_for_each(|problem| write!(f, "\n{problem}"))
    }
}

impl std::error::Error for Diagnostic {}

/// An error's message followed by those of its causes.
pub fn causes(error: &dyn std::error::Error) -> Vec<String> {
    std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let text = "a\r\n/* 풀 */ bad\r\n";
        let start = text.find("bad").unwrap();
        let span = Span::new(text, start..start + 3);
        assert_eq!((span.line, span.column, span.length), (2, 9, 3));
        assert_eq!(span.excerpt, "/* 풀 */ bad");
    }

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let text = "x".repeat(10_000);
        let span = Span::new(&text, 5_000..5_001);
        assert_eq!((span.column, span.excerpt.len()), (5_001, 2 * EXCERPT_REACH));
    }

    #[test]
    fn suggestions_put_the_nearest_name_first() {
        let problem = Diagnostic::error("").suggest("wnid", ["steps", "wind"]);
        assert_eq!(problem.hints, ["did you mean `wind`?"]);
    }
}
