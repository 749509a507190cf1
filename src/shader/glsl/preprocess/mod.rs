//! Directives and macros.

mod condition;
mod macros;

use std::collections::HashSet;

use self::macros::Macros;
use super::host;
use super::lexer::{Token, lex, whole_number};
use super::problem::Outcome;
use crate::shader::Composed;
use crate::shader::include::{Included, include};
use crate::sources::{Reader, SourceFile};

const EVERYWHERE: [(&str, u64); 3] = [("GL_FRAGMENT_PRECISION_HIGH", 1), ("__FILE__", 0), ("HW_PERFORMANCE", 0)];
const IN_WEBGL: [&str; 5] =
    ["GL_ES", "GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod", "GL_EXT_frag_depth", "GL_EXT_draw_buffers"];

/// What a shader's files come to.
#[derive(Clone, Default)]
pub struct Code {
    pub tokens: Vec<Token>,
    /// The lines that are meant for its host, each from the name after its `#`.
    pub directives: Vec<Vec<Token>>,
    /// The indices of the files that went into it, each once.
    pub files: HashSet<usize>,
}

struct Preprocessor<'a> {
    reader: &'a mut Reader,
    source: &'a mut Composed,
    macros: Macros,
    /// Code that has been read since the macros last changed.
    waiting: Vec<Token>,
    code: Code,
}

/// A file that is being read.
struct File {
    index: usize,
    /// Where it lies in the composed text.
    start: usize,
    /// It and the files that include it.
    depth: usize,
    /// What `#line` has added to its lines' numbers.
    renumbered: i64,
}

/// An `#if` that has not ended.
struct Open {
    directive: Token,
    is_on: bool,
    /// No later branch may be taken.
    is_settled: bool,
}

/// The code of these files of the source, one after another. Each is added to the source's text as it is written.
pub fn run(reader: &mut Reader, source: &mut Composed, files: &[usize], defines: &[(&str, u64)]) -> Outcome<Code> {
    let mut macros = Macros::default();
    let predefined = EVERYWHERE.into_iter().chain(IN_WEBGL.map(|name| (name, 1)));
    predefined.for_each(|(name, value)| macros.define_number(name, value));
    let version = files.iter().map(|&file| host::version(&source.files[file].text)).max();
    macros.define_number("__VERSION__", version.unwrap_or_default());
    defines.iter().for_each(|&(name, value)| macros.define_number(name, value));
    run_with(reader, source, files, macros)
}

/// The same for the first file of another language, which has none of OpenGL's macros.
pub fn run_bare(reader: &mut Reader, source: &mut Composed) -> Outcome<Code> {
    run_with(reader, source, &[0], Macros::default())
}

fn run_with(reader: &mut Reader, source: &mut Composed, files: &[usize], macros: Macros) -> Outcome<Code> {
    let (waiting, code) = Default::default();
    let mut preprocessor = Preprocessor { reader, source, macros, waiting, code };
    files.iter().try_for_each(|&file| preprocessor.file(file, 1))?;
    preprocessor.flush()?;
    Ok(preprocessor.code)
}

impl Preprocessor<'_> {
    fn file(&mut self, index: usize, depth: usize) -> Outcome<()> {
        if !self.code.files.insert(index) {
            return Ok(());
        }
        let SourceFile { path, text } = self.source.files[index].clone();
        // Another pass may have read it already.
        let start = self.source.offset_of(&path, 0).unwrap_or_else(|| {
            self.source.push_for(&text, Some((index, 0)));
            self.source.text.len() - text.len()
        });
        let mut file = File { index, start, depth, renumbered: 0 };
        let mut open: Vec<Open> = Vec::new();
        for line in lex(&text, file.start).chunk_by_mut(|_, next| !next.starts_line) {
            line.iter_mut().for_each(|token| token.line = token.line.wrapping_add(file.renumbered));
            let is_on = open.last().is_none_or(|innermost| innermost.is_on);
            match &*line {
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
                [hash, name, rest @ ..] if hash.is("#") => self.directive(name, rest, &mut file)?,
                code => self.waiting.extend_from_slice(code),
            }
        }
        open.pop().map_or(Ok(()), |unended| Err(unended.directive.problem("this has no `#endif`")))
    }

    fn holds(&mut self, directive: &Token, rest: &[Token]) -> Outcome<bool> {
        match (&*directive.text, rest.first()) {
            ("ifdef", Some(name)) => Ok(self.macros.is_defined(name)),
            ("ifndef", Some(name)) => Ok(!self.macros.is_defined(name)),
            ("ifdef" | "ifndef", None) => Err(directive.problem("expected a name after this")),
            _ => Ok(condition::value(directive, rest, &mut self.macros)? != 0),
        }
    }

    fn directive(&mut self, directive: &Token, rest: &[Token], file: &mut File) -> Outcome<()> {
        match (&*directive.text, rest) {
            ("define", [name, rest @ ..]) if name.is_name() => {
                self.flush().and_then(|()| self.macros.define(name, rest))?
            }
            ("undef", [name, ..]) => self.flush().map(|()| self.macros.undefine(&name.text))?,
            ("define" | "undef", _) => return Err(directive.problem("expected a name after this")),
            ("include", [path, ..]) if path.text.len() > 2 && path.text.starts_with('"') => self.include(path, file)?,
            ("include", [open, parts @ .., close]) if open.is("<") && close.is(">") && !parts.is_empty() => {
                self.include(&open.becomes(&parts.iter().map(|part| &*part.text).collect::<String>()), file)?
            }
            ("include", _) => return Err(directive.problem("expected `#include \"FILE\"`")),
            ("version", _) => self.version(directive, rest)?,
            ("line", [.., last]) => {
                let next = condition::value(directive, rest, &mut self.macros)?;
                file.renumbered = file.renumbered.wrapping_add(next.wrapping_sub(last.line).wrapping_sub(1));
            }
            ("extension" | "pragma", _) => {}
            ("error", words) => {
                return Err(directive.problem(words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" ")));
            }
            (name, _) if host::has_directive(name) => {
                self.code.directives.push([std::slice::from_ref(directive), rest].concat())
            }
            (name, _) => return Err(directive.problem(format!("unknown directive `#{name}`"))),
        }
        Ok(())
    }

    fn version(&mut self, directive: &Token, rest: &[Token]) -> Outcome<()> {
        let number = rest.first().and_then(|number| whole_number(&number.text));
        let number = number.ok_or_else(|| directive.problem("expected a number after this"))?;
        let has_profile = |name| rest.get(1).is_some_and(|profile| profile.is(name));
        self.macros.define_number("__VERSION__", number);
        if number != 100 && !has_profile("es") {
            IN_WEBGL.iter().for_each(|name| self.macros.undefine(name));
            if number >= 150 {
                self.macros.define_number("GL_core_profile", 1);
            }
            if has_profile("compatibility") {
                self.macros.define_number("GL_compatibility_profile", 1);
            }
        }
        Ok(())
    }

    fn include(&mut self, quoted: &Token, from: &File) -> Outcome<()> {
        let bytes = quoted.written.to_range().map_or(0..0, |bytes| bytes.start - from.start..bytes.end - from.start);
        match include(
            self.reader,
            &mut self.source.files,
            (from.index, bytes),
            quoted.text.trim_matches('"'),
            from.depth,
        )? {
            Included::New(index) | Included::Before(index) => self.file(index, from.depth + 1),
        }
    }

    fn flush(&mut self) -> Outcome<()> {
        let expanded = self.macros.expand(std::mem::take(&mut self.waiting))?;
        self.code.tokens.extend(expanded);
        Ok(())
    }
}
