//! Directives. naga has a preprocessor, but it has no includes and no limits, and the rewrite must come after it.

use super::condition;
use super::lexer::{Problem, Token, generated, lex};
use super::macros::Macros;
use crate::shader::include::{Included, include};
use crate::sources::{Reader, SourceFile};

const PREDEFINED: [&str; 5] =
    ["GL_ES 1", "GL_FRAGMENT_PRECISION_HIGH 1", "GL_OES_standard_derivatives 1", "__VERSION__ 300", "HW_PERFORMANCE 0"];

struct Preprocessor<'a> {
    reader: &'a mut Reader,
    files: &'a mut Vec<SourceFile>,
    macros: Macros,
    /// Code that has been read since the macros last changed.
    waiting: Vec<Token>,
    expanded: Vec<Token>,
}

/// An `#if` that has not ended.
struct Open {
    directive: Token,
    is_on: bool,
    /// No later branch may be taken.
    is_settled: bool,
}

/// The code of the first file, with its includes added to `files`.
pub fn run(reader: &mut Reader, files: &mut Vec<SourceFile>) -> Result<Vec<Token>, Problem> {
    let mut macros = Macros::default();
    PREDEFINED.map(generated).iter().try_for_each(|line| macros.define(&line[0], &line[1..]))?;
    let mut preprocessor = Preprocessor { reader, files, macros, waiting: Vec::new(), expanded: Vec::new() };
    preprocessor.file(0, 0)?;
    preprocessor.flush()?;
    Ok(preprocessor.expanded)
}

impl Preprocessor<'_> {
    fn file(&mut self, index: usize, depth: usize) -> Result<(), Problem> {
        let mut open: Vec<Open> = Vec::new();
        for line in lex(&self.files[index].text, Some(index)).chunk_by(|_, next| !next.starts_line) {
            let is_on = open.last().is_none_or(|innermost| innermost.is_on);
            match line {
                [hash, name, rest @ ..] if hash.is("#") && name.is_any(&["if", "ifdef", "ifndef"]) => {
                    let holds = is_on && self.holds(name, rest)?;
                    open.push(Open { directive: name.clone(), is_on: holds, is_settled: holds || !is_on });
                }
                [hash, name, rest @ ..] if hash.is("#") && name.is_any(&["elif", "else", "endif"]) => {
                    let last = open.pop().ok_or_else(|| name.problem(format!("this `#{}` has no `#if`", name.text)))?;
                    if !name.is("endif") {
                        let is_on = !last.is_settled && (name.is("else") || self.holds(name, rest)?);
                        open.push(Open { is_on, is_settled: is_on || last.is_settled, ..last });
                    }
                }
                _ if !is_on => {}
                [hash] if hash.is("#") => {}
                [hash, name, rest @ ..] if hash.is("#") => self.directive(name, rest, index, depth)?,
                code => self.waiting.extend_from_slice(code),
            }
        }
        open.pop().map_or(Ok(()), |unended| Err(unended.directive.problem("this has no `#endif`")))
    }

    fn holds(&mut self, directive: &Token, rest: &[Token]) -> Result<bool, Problem> {
        match (&*directive.text, rest.first()) {
            ("ifdef", Some(name)) => Ok(self.macros.is_defined(name)),
            ("ifndef", Some(name)) => Ok(!self.macros.is_defined(name)),
            ("ifdef" | "ifndef", None) => Err(directive.problem("expected a name after this")),
            _ => condition::holds(directive, rest, &mut self.macros),
        }
    }

    fn directive(&mut self, directive: &Token, rest: &[Token], file: usize, depth: usize) -> Result<(), Problem> {
        self.flush()?;
        match (&*directive.text, rest) {
            ("define", [name, rest @ ..]) if name.is_name() => self.macros.define(name, rest)?,
            ("undef", [name, ..]) => self.macros.undefine(name),
            ("define" | "undef", _) => return Err(directive.problem("expected a name after this")),
            ("include", [path, ..]) if path.text.len() > 2 && path.text.starts_with('"') => {
                self.include(path, file, depth)?;
            }
            ("include", _) => return Err(directive.problem("expected `#include \"FILE\"`")),
            ("version", [number, ..]) => {
                self.macros.define(&generated("__VERSION__")[0], &number.becomes(&number.text))?
            }
            ("extension" | "pragma" | "line", _) => {}
            // An editor's way to choose a channel's picture.
            (name, _) if name.starts_with("iChannel") => {}
            ("error", words) => {
                return Err(directive.problem(words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ")));
            }
            (name, _) => return Err(directive.problem(format!("unknown directive `#{name}`"))),
        }
        Ok(())
    }

    /// Once for each file, as in WGSL.
    fn include(&mut self, quoted: &Token, from: usize, depth: usize) -> Result<(), Problem> {
        let start = quoted.place.map_or(0, |(_, start)| start);
        let place = (from, start..start + quoted.text.len());
        match include(self.reader, self.files, place, quoted.text.trim_matches('"'), depth + 1)? {
            Included::New(file) => self.file(file, depth + 1),
            Included::Before(_) => Ok(()),
        }
    }

    fn flush(&mut self) -> Result<(), Problem> {
        let expanded = self.macros.expand(std::mem::take(&mut self.waiting))?;
        self.expanded.extend(expanded);
        Ok(())
    }
}
