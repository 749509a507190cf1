//! Errors, hints and refusals in Korean.
//!
//! A diagnostic stays English, for the terminal and JSON, and is translated where a panel shows it. Each catalogue has
//! an English line, then its Korean line, indented. `{}` stands for any text, which is translated in its turn unless it
//! lies between backticks. In the Korean, `{}` is the next such text and `{2}` the second.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::Cx;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::shader::mistakes;

/// The messages in Sward's source.
pub const OWN: &str = include_str!("sward.txt");
/// The usual ones of naga, ron and the system.
pub const LIBRARIES: &str = include_str!("libraries.txt");

/// Matching runs every frame, so it is bounded.
const MAX_BYTES: usize = 4096;
const MAX_DEPTH: usize = 6;

/// The longest first, so that the most specific wins.
static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut all: Vec<_> = [OWN, LIBRARIES].into_iter().flat_map(entries).collect();
    all.extend(mistakes::all().map(|mistake| Entry { english: vec![mistake.english], korean: mistake.korean }));
    all.sort_by_key(|entry| std::cmp::Reverse(entry.english.iter().map(|part| part.len()).sum::<usize>()));
    all
});

pub struct Entry {
    /// What stands around and between the gaps.
    pub english: Vec<&'static str>,
    pub korean: &'static str,
}

pub fn entries(catalogue: &'static str) -> impl Iterator<Item = Entry> {
    let mut lines = catalogue.lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
    std::iter::from_fn(move || {
        Some(Entry { english: lines.next()?.split("{}").collect(), korean: lines.next()?.trim() })
    })
}

impl Cx<'_> {
    /// A diagnostic's message or hint in the interface's language.
    pub fn say<'a>(&self, english: &'a str) -> Cow<'a, str> {
        say(self.playground.language(), english)
    }

    /// The message, then a line for each hint.
    pub fn explain(&self, problem: &Diagnostic) -> String {
        let lines = [&problem.message].into_iter().chain(&problem.hints);
        lines.map(|line| self.say(line)).collect::<Vec<_>>().join("\n")
    }
}

pub fn say(language: Language, english: &str) -> Cow<'_, str> {
    (language == Language::Korean).then(|| translate(english)).flatten().map_or(english.into(), Cow::Owned)
}

/// None for a message that the catalogues lack.
pub fn translate(english: &str) -> Option<String> {
    (english.len() <= MAX_BYTES).then(|| nested(english, 0)).flatten()
}

fn nested(english: &str, depth: usize) -> Option<String> {
    ENTRIES.iter().filter(|_| depth < MAX_DEPTH).find_map(|entry| entry.translate(english, depth))
}

impl Entry {
    fn translate(&self, english: &str, depth: usize) -> Option<String> {
        let (first, parts) = self.english.split_first()?;
        let mut rest = english.strip_prefix(first)?;
        let mut gaps = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let fits = |&at: &usize| rest[..at].matches('`').count().is_multiple_of(2);
            let at = if index + 1 == parts.len() {
                rest.strip_suffix(part).map(str::len).filter(fits)?
            } else {
                rest.match_indices(part).map(|(at, _)| at).find(fits)?
            };
            gaps.push(&rest[..at]);
            rest = &rest[at + part.len()..];
        }
        if !rest.is_empty() {
            return None;
        }
        let mut is_code = false;
        let fill = |(gap, before): (&str, &&str)| {
            is_code ^= !before.matches('`').count().is_multiple_of(2);
            // A cause may stay English, but half a sentence must not.
            let may_stay = is_code || before.ends_with(": ") || !is_prose(gap);
            (!is_code).then(|| nested(gap, depth + 1)).flatten().or_else(|| may_stay.then(|| gap.to_owned()))
        };
        let gaps: Vec<_> = gaps.into_iter().zip(&self.english).map(fill).collect::<Option<_>>()?;
        Some(self.fill(&gaps))
    }

    fn fill(&self, gaps: &[String]) -> String {
        let (mut pieces, mut next) = (self.korean.split('{'), 0);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let gap = piece.split_once('}').and_then(|(number, after)| {
                let index = if number.is_empty() { next } else { number.parse::<usize>().ok()?.checked_sub(1)? };
                next = index + 1;
                Some([gaps.get(index)?.as_str(), after])
            });
            text.extend(gap.unwrap_or(["{", piece]));
        }
        text
    }
}

/// Whether two plain words follow each other, outside backticks.
pub fn is_prose(text: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let has_two = |text: &str| text.split(' ').zip(text.split(' ').skip(1)).any(|(a, b)| is_word(a) && is_word(b));
    text.split('`').step_by(2).any(has_two)
}
