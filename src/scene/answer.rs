//! A student's functions in place of a scene's own.
//!
//! The scene's are blanked out, so nothing can call them, and the answer is included last as a file of its own, so its
//! problems have their own lines.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use naga::keywords::wgsl::BUILTIN_IDENTIFIERS;

use crate::diagnostic::Diagnostic;
use crate::shader::Composed;
use crate::shader::outline::declarations;
use crate::shader::tokens::{Kind, Token, declared_at, tokens};
use crate::sources::{Reader, SourceFile};

const MAX_BYTES: usize = 64 << 10;
/// These end a comment for WGSL, but not for an editor.
const UNSEEN_LINE_ENDS: [char; 5] = ['\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub functions: Vec<String>,
    /// Its path is beside the main shader, where no such file is.
    pub file: SourceFile,
}

/// Where a text declares these functions, attributes and all.
pub fn functions_in(text: &str, names: &[String]) -> Vec<Range<usize>> {
    declarations(text).into_iter().filter(|(name, _)| names.contains(name)).map(|(_, bytes)| bytes).collect()
}

impl Answer {
    /// From now on the reader gives the scene's files with the answer in them, even if that is refused.
    pub fn put_into(&self, reader: &mut Reader, main: &Path) -> Result<(), Diagnostic> {
        let mut rest = String::new();
        for (index, file) in Composed::read(reader, main)?.files.iter().enumerate() {
            let mut text = file.text.to_string();
            for bytes in functions_in(&file.text, &self.functions) {
                // Every other byte keeps its offset and its line.
                let blank = file.text[bytes.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
                text.replace_range(bytes, &blank.collect::<String>());
            }
            rest.extend([&text, "\n"]);
            if index == 0 {
                text += &self.include();
            }
            reader.cover(SourceFile::new(&file.path, text));
        }
        // What is refused must not be followed to other files.
        let checked = self.check_text();
        reader.cover(if checked.is_ok() { self.file.clone() } else { SourceFile::new(&self.file.path, "") });
        checked.and_then(|()| self.check_declarations(&rest))
    }

    fn include(&self) -> String {
        format!("\n#include \"{}\"\n", self.file.path.file_name().unwrap_or_default().display())
    }

    /// A file of the answered scene, without the line that was added to it.
    pub fn without_include<'a>(&self, text: &'a str) -> &'a str {
        text.strip_suffix(&self.include()).unwrap_or(text)
    }

    fn check_text(&self) -> Result<(), Diagnostic> {
        let file = &self.file;
        if file.text.len() > MAX_BYTES {
            return Err(file.error(0..0, format!("an answer is limited to {} KiB", MAX_BYTES >> 10)));
        }
        if let Some(at) = file.text.find(UNSEEN_LINE_ENDS) {
            return Err(file.error(at..at, "there is a line break here that cannot be seen").hint("delete it"));
        }
        let directive = tokens(&file.text).find(|token| token.kind == Kind::Directive);
        directive.map_or(Ok(()), |directive| Err(self.beyond_the_task(&directive)))
    }

    /// `rest` is the scene without the task's functions.
    fn check_declarations(&self, rest: &str) -> Result<(), Diagnostic> {
        let file = &self.file;
        if let Some(name) = self.functions.iter().find(|name| declared_at(&file.text, "fn", name).is_none()) {
            return Err(file.error(0..0, format!("the task asks for a function `{name}`")));
        }
        let taken: HashSet<_> = declarations(rest).into_iter().map(|(name, _)| name).collect();
        let used: HashSet<_> = code(rest).map(|token| token.text).collect();
        let (mut depth, mut previous, mut stage) = (0_usize, "", None);
        for token in code(&file.text) {
            let before = std::mem::replace(&mut previous, token.text);
            match (before, token.text) {
                (_, "{") => depth += 1,
                // The compiler refuses a stray one.
                (_, "}") if depth == 0 => break,
                (_, "}") => depth -= 1,
                _ if depth > 0 => {}
                (_, "var" | "override") => return Err(self.beyond_the_task(&token)),
                ("@", "vertex" | "fragment" | "compute") => stage = Some(token),
                ("fn", name) if self.functions.iter().any(|function| function == name) => stage = None,
                ("fn" | "const" | "struct" | "alias", name) if token.kind == Kind::Word => {
                    if let Some(stage) = &stage {
                        return Err(self.beyond_the_task(stage));
                    }
                    if taken.contains(name) || (is_built_in(name) && used.contains(name)) {
                        let problem = file.error(token.range(), format!("the scene already uses the name `{name}`"));
                        return Err(problem.hint("choose another name"));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn beyond_the_task(&self, token: &Token) -> Diagnostic {
        self.file.error(token.range(), "an answer may add only plain functions, constants and types")
    }

    /// For a problem that shows elsewhere in a scene which is sound without the answer, as a call does that no longer
    /// fits. `solution` is that scene's source.
    pub(super) fn blame(&self, problem: Diagnostic, solution: &Composed) -> Diagnostic {
        let text = &self.file.text;
        let changed = self.functions.iter().find_map(|name| {
            let wanted = heading(&solution.text, name)?;
            let words = |text| code(text).map(|token| token.text).filter(|word| *word != ",").collect::<Vec<_>>();
            (words(heading(text, name)?) != words(wanted)).then_some((name, wanted))
        });
        let name = changed.map(|(name, _)| name).or(self.functions.first());
        let place = name.and_then(|name| declared_at(text, "fn", name)).unwrap_or_default();
        let mut blamed = self.file.error(place, problem.message);
        let one_line = |heading: &str| heading.split_whitespace().collect::<Vec<_>>().join(" ");
        blamed.hints.extend(changed.map(|(_, wanted)| format!("the scene expects `{}`", one_line(wanted))));
        blamed
    }
}

fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| !token.is_comment())
}

/// A function up to its body.
fn heading<'a>(text: &'a str, name: &String) -> Option<&'a str> {
    let function = &text[functions_in(text, std::slice::from_ref(name)).pop()?];
    Some(&function[..code(function).find(|token| token.text == "{")?.start])
}

/// Declaring one of these would change its meaning in the whole scene.
fn is_built_in(name: &str) -> bool {
    // The list has `vec3`, and not `vec3f`.
    let stem = name.strip_suffix(['f', 'h', 'i', 'u']).filter(|stem| stem.ends_with(['2', '3', '4']));
    BUILTIN_IDENTIFIERS.contains(&stem.unwrap_or(name))
}
