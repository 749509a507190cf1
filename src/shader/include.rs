//! `#include`: many files become one text, with a map from its bytes back to theirs.

use std::ops::Range;
use std::path::Path;

use super::tokens::{Kind, Token, tokens};
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::sources::{self, MAX_TEXT_BYTES, Reader, SourceFile};

const MAX_DEPTH: usize = 32;
const MAX_FILES: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct Composed {
    /// What naga parses.
    pub text: String,
    /// The main file, then its includes.
    pub files: Vec<SourceFile>,
    pieces: Vec<Piece>,
}

/// A stretch of the composed text, which lasts until the next one starts.
#[derive(Clone, Debug)]
struct Piece {
    start: usize,
    /// The file's index and the offset in it; none for generated text.
    origin: Option<(usize, usize)>,
    fit: Fit,
}

/// How a piece's bytes go with those of its file.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fit {
    /// Only their starts do.
    Loose,
    Copied,
    /// All of it stands for so many.
    Replaces(usize),
}

impl Piece {
    /// The file and the bytes in it that one byte of this came from.
    fn origin_of(&self, at: usize) -> Option<(usize, Range<usize>)> {
        let (file, offset) = self.origin?;
        let moved = offset + at - self.start;
        Some((file, if let Fit::Replaces(length) = self.fit { offset..offset + length } else { moved..moved + 1 }))
    }
}

impl Composed {
    /// With no text yet.
    pub(super) fn of_files(files: Vec<SourceFile>) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn read(reader: &mut Reader, path: &Path) -> Result<Self, Diagnostic> {
        let mut composed = Self::of_files(vec![reader.text(path)?]);
        composed.splice(reader, &mut vec![0], &|problem| Err(problem()))?;
        Ok(composed)
    }

    /// For code in any language and any state. A directive that cannot be followed stays in the text.
    pub fn read_loosely(reader: &mut Reader, path: &Path) -> Result<Self, Diagnostic> {
        let mut composed = Self::of_files(vec![reader.text(path)?]);
        composed.splice(reader, &mut vec![0], &|_| Ok(()))?;
        Ok(composed)
    }

    /// Appends text that stands in no file.
    pub fn push_generated(&mut self, text: &str) {
        self.pieces.push(Piece { start: self.text.len(), origin: None, fit: Fit::Loose });
        self.text.push('\n');
        self.text.push_str(text);
    }

    /// Appends text that stands for what is at an offset in a file, by its index.
    pub(super) fn push_for(&mut self, text: &str, origin: Option<(usize, usize)>) {
        self.pieces.push(Piece { start: self.text.len(), origin, fit: Fit::Loose });
        self.text.push_str(text);
    }

    /// Appends text in place of some bytes of a file, as a macro's value stands in place of its name.
    pub(super) fn push_instead(&mut self, text: &str, file: usize, bytes: Range<usize>) {
        let (origin, fit) = (Some((file, bytes.start)), Fit::Replaces(bytes.len()));
        self.pieces.push(Piece { start: self.text.len(), origin, fit });
        self.text.push_str(text);
    }

    /// Puts another file before all the text, as if the first line included it.
    pub(super) fn put_first(&mut self, file: SourceFile) {
        self.text = format!("{}\n{}", file.text, self.text);
        self.pieces.iter_mut().for_each(|piece| piece.start += file.text.len() + 1);
        self.pieces.insert(0, Piece { start: 0, origin: Some((self.files.len(), 0)), fit: Fit::Copied });
        self.files.push(file);
    }

    /// The file and the bytes in it that a range of the composed text came from.
    pub fn origin(&self, range: Range<usize>) -> Option<(&SourceFile, Range<usize>)> {
        let piece_at = |at: usize| self.pieces[..self.pieces.partition_point(|piece| piece.start <= at)].last();
        let (file, Range { start, .. }) = piece_at(range.start)?.origin_of(range.start)?;
        let last = range
            .clone()
            .next_back()
            .and_then(|at| piece_at(at).filter(|piece| piece.fit != Fit::Loose)?.origin_of(at));
        let end = last.filter(|(own, bytes)| *own == file && start < bytes.end).map(|(_, bytes)| bytes.end);
        Some((&self.files[file], start..end.unwrap_or(start + range.len())))
    }

    /// Where an offset in one of the files lies in the composed text. None within an `#include` that was followed.
    pub fn offset_of(&self, path: &Path, offset: usize) -> Option<usize> {
        let file = self.files.iter().position(|file| *file.path == *path)?;
        let ends = self.pieces.iter().skip(1).map(|next| next.start).chain([self.text.len()]);
        self.pieces.iter().zip(ends).find_map(|(piece, end)| {
            let (_, start) = piece.origin.filter(|(own, _)| *own == file)?;
            Some(piece.start + offset.checked_sub(start)?).filter(|at| *at <= end)
        })
    }

    pub fn error(&self, range: Option<Range<usize>>, message: impl Into<String>) -> Diagnostic {
        match range.and_then(|range| self.origin(range)) {
            Some((file, range)) => file.error(range, message),
            None => Diagnostic::error(message).in_file(&self.files[0].path),
        }
    }

    /// naga reads on from a file that stops halfway through a declaration, and blames the next file. This is the
    /// problem where it belongs. Once naga has `reached_the_end`, any file may be the one.
    pub(super) fn left_unfinished_before(&self, problem: &Diagnostic, reached_the_end: bool) -> Option<Diagnostic> {
        let unfinished = |file: &SourceFile| {
            let (mut open, mut last) = (Vec::new(), None);
            for token in tokens(&file.text).filter(|token| !token.is_comment() && token.kind != Kind::Directive) {
                match token.text {
                    "{" => open.push(token.range()),
                    "}" => drop(open.pop()),
                    _ => {}
                }
                last = Some(token);
            }
            match open.pop() {
                Some(brace) => Some(file.error(brace, "this `{` is never closed")),
                None => last
                    .filter(|token| !matches!(token.text, ";" | "}"))
                    .map(|token| file.error(token.range(), "the file ends in the middle of a declaration")),
            }
        };
        let mut others = self.files.iter().skip(1).filter(|file| problem.file.as_deref() != Some(&file.path));
        others.find_map(unfinished).or_else(|| self.files.iter().filter(|_| reached_the_end).find_map(unfinished))
    }

    /// Appends some bytes of a file, by its index.
    pub(super) fn push(&mut self, file: usize, range: Range<usize>) {
        self.pieces.push(Piece { start: self.text.len(), origin: Some((file, range.start)), fit: Fit::Copied });
        self.text.push_str(&self.files[file].text[range]);
    }

    /// Appends the last of the `open` files, each of which includes the next. `refuse` decides whether a bad
    /// directive ends it.
    fn splice(&mut self, reader: &mut Reader, open: &mut Vec<usize>, refuse: Refuse) -> Result<(), Diagnostic> {
        let index = open[open.len() - 1];
        let file = self.files[index].clone();
        let (mut copied, last_hash) = (0, file.text.rfind('#').unwrap_or(0));
        let head = tokens(&file.text).take_while(|token| token.start <= last_hash);
        let mut failures = 0;
        for directive in head.filter(|token| token.kind == Kind::Directive) {
            if failures == MAX_REPORTED {
                break;
            }
            let Some(written) = included_path(&directive) else {
                refuse(&|| not_an_include(&file, &directive))?;
                continue;
            };
            let included = match include(reader, &mut self.files, (index, directive.range()), written, open.len()) {
                Ok(included) => included,
                Err(problem) => {
                    refuse(&|| problem.clone())?;
                    failures += 1;
                    continue;
                }
            };
            self.push(index, copied..directive.start);
            copied = directive.range().end;
            match included {
                Included::Before(known) if open.contains(&known) => {
                    let message = format!("include cycle: `{written}` leads back to this file");
                    refuse(&|| file.error(directive.range(), &message))?
                }
                Included::Before(_) => {}
                Included::New(new) => {
                    open.push(new);
                    self.splice(reader, open, refuse)?;
                    open.pop();
                }
            }
        }
        self.push(index, copied..file.text.len());
        Ok(())
    }
}

/// The problem is made only if it is wanted, since placing it reads the file up to there.
type Refuse<'a> = &'a dyn Fn(&dyn Fn() -> Diagnostic) -> Result<(), Diagnostic>;

fn not_an_include(file: &SourceFile, directive: &Token) -> Diagnostic {
    let problem = file.error(directive.range(), "expected `#include \"FILE\"`");
    match directive.text.split_whitespace().next().filter(|name| !name.starts_with("#include")) {
        Some(name) => problem.hint(format!("`{name}` is for another host's preprocessor, and is not WGSL")),
        None => problem,
    }
}

/// A file by its index. Each is included once.
pub(super) enum Included {
    New(usize),
    Before(usize),
}

/// Follows an `#include` of any language, at these bytes of one of the `files`, of which `depth` are open.
pub(super) fn include(
    reader: &mut Reader,
    files: &mut Vec<SourceFile>,
    (from, bytes): (usize, Range<usize>),
    written: &str,
    depth: usize,
) -> Result<Included, Diagnostic> {
    let fail = |message| files[from].error(bytes.clone(), message);
    let file = reader.text(&sources::relative_to(&files[from].path, written)).map_err(|problem| {
        if problem.span.is_some() { problem } else { fail(format!("cannot include `{written}`: {}", problem.message)) }
    })?;
    if let Some(known) = files.iter().position(|known| known.path == file.path) {
        return Ok(Included::Before(known));
    }
    if depth == MAX_DEPTH || files.len() == MAX_FILES {
        return Err(fail(format!("includes are limited to {MAX_FILES} files, {MAX_DEPTH} deep")));
    }
    if files.iter().chain([&file]).map(|file| file.text.len() as u64).sum::<u64>() > MAX_TEXT_BYTES {
        return Err(fail(format!("with this include the shader passes {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    files.push(file);
    Ok(Included::New(files.len() - 1))
}

/// The path in an `#include` directive, as it is written.
pub fn included_path<'a>(directive: &Token<'a>) -> Option<&'a str> {
    let (path, rest) = directive.text.strip_prefix("#include")?.trim_start().strip_prefix('"')?.split_once('"')?;
    (!path.is_empty() && tokens(rest).all(|token| token.is_comment() || token.text == ";")).then_some(path)
}
