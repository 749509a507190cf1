//! `@name(a, b)` in running text: the syntax of hints and of a lesson's directions.

use std::ops::Range;

use super::lookalikes::{self, Lookalike};
use super::tokens::is_word_character;

#[derive(Clone, Debug, PartialEq)]
pub struct Directive<'a> {
    pub name: &'a str,
    /// What stands between the brackets; none if they are never closed.
    pub inside: Option<&'a str>,
    /// Bytes of the line, from the `@` on.
    pub range: Range<usize>,
}

impl<'a> Directive<'a> {
    /// The comma-separated arguments, without spaces or quotes around them.
    pub fn arguments(&self) -> Vec<&'a str> {
        self.inside.unwrap_or_default().split(',').map(unquote).filter(|argument| !argument.is_empty()).collect()
    }

    /// Everything between the brackets as one argument.
    pub fn text(&self) -> &'a str {
        unquote(self.inside.unwrap_or_default())
    }
}

fn unquote(text: &str) -> &str {
    text.trim().trim_matches('"')
}

/// The directives in one line. An `@` inside a word or after a backtick is just text.
pub fn directives(line: &str) -> impl Iterator<Item = Directive<'_>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let opens = |&at: &usize| {
            (at == from || line[..at].ends_with(char::is_whitespace)) && line[at + 1..].starts_with(char::is_alphabetic)
        };
        let start = line[from..].match_indices('@').map(|(at, _)| from + at).find(opens)?;
        let name = line[start + 1..].split(|c| !is_word_character(c)).next()?;
        from = start + 1 + name.len();
        let mut inside = Some("");
        if let Some(rest) = line[from..].strip_prefix('(') {
            let mut depth = 1;
            let close = rest.find(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth == 0
            });
            inside = close.map(|close| &rest[..close]);
            from = close.map_or(line.len(), |close| from + close + 2);
        }
        Some(Directive { name, inside, range: start..from })
    })
}

/// The first look-alike that hides a directive or its brackets, as in `＠fields` or `@range（0, 1）`.
pub fn disguised(line: &str) -> Option<(Range<usize>, Lookalike)> {
    /// Each try reads the line again.
    const MAX_TRIES: usize = 32;
    let shape = |line: &str| {
        // What follows `@ko` is prose.
        let found = directives(line).take_while(|directive| directive.name != "ko");
        let shapes = found.map(|directive| (directive.name.to_owned(), directive.inside.map(str::is_empty)));
        (shapes.collect::<Vec<_>>(), directives(line).any(|directive| directive.name == "ko"))
    };
    lookalikes::find(line).take(MAX_TRIES).find(|(bytes, found)| {
        let mut plain = line.to_owned();
        plain.replace_range(bytes.clone(), &String::from_iter(found.ascii));
        shape(&plain) != shape(line)
    })
}
