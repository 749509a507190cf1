//! Telling a formula from other uses of the dollar sign.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser};
use serde::{Deserialize, Serialize};

const MAX_READINGS: usize = 4;

/// A formula as it is written, with its dollars.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tex(String);

impl Tex {
    pub fn written(&self) -> &str {
        &self.0
    }

    pub fn is_displayed(&self) -> bool {
        self.0.starts_with("$$")
    }

    pub fn source(&self) -> &str {
        let dollars = if self.is_displayed() { 2 } else { 1 };
        self.0.get(dollars..self.0.len().saturating_sub(dollars)).unwrap_or_default()
    }
}

/// With their bytes. A dollar that touches a digit or a Latin letter outside the pair makes none, as in `$5-$6`.
pub fn formulas(markdown: &str) -> Vec<(Range<usize>, Tex)> {
    if !markdown.contains('$') {
        return Vec::new();
    }
    let (mut text, mut found) = (with_displays_joined(markdown), Vec::new());
    for _ in 0..MAX_READINGS {
        let prices;
        (found, prices) = pairs(&text);
        if prices.is_empty() {
            break;
        }
        // The second dollar of such a pair may open a formula.
        prices.into_iter().for_each(|at| text.to_mut().replace_range(at..=at, "%"));
    }
    found
}

/// The formulas, and where the other pairs of dollars start.
fn pairs(text: &str) -> (Vec<(Range<usize>, Tex)>, Vec<usize>) {
    let (mut formulas, mut prices) = (Vec::new(), Vec::new());
    let is_word = |c: char| c.is_ascii_alphanumeric();
    for (event, bytes) in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_MATH).into_offset_iter() {
        match event {
            Event::InlineMath(_)
                if text[..bytes.start].ends_with(is_word) || text[bytes.end..].starts_with(is_word) =>
            {
                prices.push(bytes.start)
            }
            Event::InlineMath(source) => formulas.push((bytes, Tex(format!("${source}$")))),
            Event::DisplayMath(source) if !source.trim().is_empty() => {
                formulas.push((bytes, Tex(format!("$${source}$$"))))
            }
            _ => {}
        }
    }
    (formulas, prices)
}

/// A line of a formula may start with `+` or `-`, or be a lone `=`, which Markdown would take for a list or a heading.
/// Line ends become spaces, so every byte keeps its place.
fn with_displays_joined(markdown: &str) -> Cow<'_, str> {
    let (mut text, mut open, mut end) = (Cow::Borrowed(markdown), None, 0);
    for line in markdown.split_inclusive('\n') {
        let (start, trimmed) = (end, line.trim());
        end += line.len();
        if trimmed.is_empty() || ["```", "~~~"].iter().any(|fence| trimmed.starts_with(fence)) {
            open = None;
        } else if let Some(from) = open.take_if(|_| line.contains("$$")) {
            text.to_mut().replace_range(from..start, &markdown[from..start].replace(['\r', '\n'], " "));
        } else if open.is_none() && trimmed.strip_prefix("$$").is_some_and(|rest| !rest.contains("$$")) {
            open = Some(start);
        }
    }
    text
}
