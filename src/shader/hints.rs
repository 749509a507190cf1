//! Hints and tooltips from doc comments.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::directives::{Directive, directives, disguised};
use super::tokens::{Kind, Token};
use super::{Composed, lookalikes};
use crate::diagnostic::{Diagnostic, MAX_REPORTED};

/// `@key(Space)` is short for `@auto(key_Space)`.
pub const KEY_FEED: &str = "key_";

pub const NAMES: [&str; 17] = [
    "default",
    "range",
    "log",
    "angle",
    "color",
    "direction",
    "toggle",
    "choice",
    "choice_ko",
    "labels",
    "labels_ko",
    "group_label",
    "group_label_ko",
    "ko",
    "auto",
    "key",
    "manual",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hints {
    pub doc: String,
    pub doc_ko: String,
    pub widget: Widget,
    /// One for all components, or one for each.
    pub ranges: Vec<Bounds>,
    pub log: bool,
    pub labels: Vec<String>,
    /// None, or one for each label.
    pub labels_ko: Vec<String>,
    pub choices: Vec<String>,
    /// None, or one for each choice.
    pub choices_ko: Vec<String>,
    pub group_label: Option<String>,
    pub group_label_ko: Option<String>,
    /// One for all elements of an array, or one for each; with the bytes it was written at.
    #[serde(skip)]
    pub defaults: Vec<(Vec<f64>, Range<usize>)>,
    #[serde(skip)]
    pub auto: Option<(String, Range<usize>)>,
    #[serde(skip)]
    pub manual: bool,
    /// The shader multiplies by this matrix from the other side.
    #[serde(skip)]
    pub transposes_feed: bool,
    /// Where the widget was asked for.
    #[serde(skip)]
    pub widget_at: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Widget {
    #[default]
    Number,
    Angle,
    Color,
    Direction,
    Toggle,
    Choice,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    pub step: Option<f64>,
}

/// Hints by the name of their struct (empty at module scope) and of their member, variable or override.
pub type HintTable = HashMap<(String, String), Arc<Hints>>;

/// `comments` are in the source's text, each with the struct and the name that it belongs to.
pub fn read(source: &Composed, comments: Vec<((&str, &str), Token)>, warnings: &mut Vec<Diagnostic>) -> HintTable {
    let mut table = HintTable::new();
    for ((structure, name), comment) in comments {
        let hints = Arc::make_mut(table.entry((structure.into(), name.into())).or_default());
        for line in lines(&comment) {
            let offset = line.as_ptr().addr() - source.text.as_ptr().addr();
            if let Some((bytes, found)) = disguised(line).filter(|_| warnings.len() < MAX_REPORTED) {
                let message = format!("{found}, so this hint is not read");
                let problem = source.error(Some(offset + bytes.start..offset + bytes.end), message);
                warnings.push(problem.hint(found.cure()).into_warning());
            }
            hints.read_line(line, offset, &mut |directive, message| {
                if warnings.len() < MAX_REPORTED {
                    let place = offset + directive.range.start..offset + directive.range.end;
                    let problem = source.error(Some(place), message).into_warning();
                    let known = NAMES.contains(&directive.name);
                    warnings.push(if known { problem } else { problem.suggest(directive.name, NAMES) });
                }
            });
        }
    }
    table
}

/// A comment's text, without its marks.
pub fn lines<'a>(comment: &Token<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let body = &comment.text[if comment.kind == Kind::Doc { 3 } else { 2 }..];
    body.strip_suffix("*/").unwrap_or(body).lines().map(|line| line.trim_start().trim_start_matches('*'))
}

impl Hints {
    /// For their text: mistakes are passed over.
    pub fn of_comments(comments: &[Token]) -> Self {
        let mut hints = Self::default();
        comments.iter().flat_map(lines).for_each(|line| hints.read_line(line, 0, &mut |_, _| ()));
        hints
    }

    fn read_line(&mut self, line: &str, offset: usize, warn: &mut impl FnMut(&Directive, String)) {
        let mut prose_start = 0;
        for directive in directives(line) {
            append(&mut self.doc, &line[prose_start..directive.range.start]);
            prose_start = directive.range.end;
            if directive.name == "ko" {
                return append(&mut self.doc_ko, &line[directive.range.start + "@ko".len()..]);
            }
            if let Err(message) = self.apply(&directive, offset + directive.range.start..offset + directive.range.end) {
                warn(&directive, message);
            }
        }
        append(&mut self.doc, &line[prose_start..]);
    }

    fn apply(&mut self, hint: &Directive, at: Range<usize>) -> Result<(), String> {
        if hint.inside.is_none() {
            return Err(format!("`@{}(` has no closing bracket", hint.name));
        }
        let words = || hint.arguments().into_iter().map(str::to_owned).collect::<Vec<_>>();
        let numbers = || hint.arguments().into_iter().map(parse_number).collect::<Result<Vec<_>, _>>();
        let mut commas = lookalikes::find(hint.text()).map(|(_, found)| found).filter(|found| found.ascii == Some(','));
        let mut widget = |widget| (self.widget, self.widget_at) = (widget, at.clone());
        match hint.name {
            "default" | "choice" | "labels" | "group_label" | "group_label_ko" | "auto" | "key"
                if hint.text().is_empty() =>
            {
                return Err(format!("`@{0}` needs something in brackets: `@{0}(…)`", hint.name));
            }
            "choice" | "labels" if let Some(comma) = commas.next() => return Err(format!("{comma}; {}", comma.cure())),
            "default" => self.defaults.push((numbers()?, at)),
            "range" => self.ranges.push(match numbers()?[..] {
                [min, max] if min < max => Bounds { min, max, step: None },
                [min, max, step] if min < max && step > 0.0 => Bounds { min, max, step: Some(step) },
                _ => return Err("expected `@range(MIN, MAX)` with MIN below MAX, and perhaps a positive step".into()),
            }),
            "log" => self.log = true,
            "angle" => widget(Widget::Angle),
            "color" | "colour" => widget(Widget::Color),
            "direction" => widget(Widget::Direction),
            "toggle" => widget(Widget::Toggle),
            "choice" => {
                widget(Widget::Choice);
                (self.choices, self.choices_ko) = (words(), Vec::new());
            }
            "choice_ko" if words().len() == self.choices.len() => self.choices_ko = words(),
            "labels" => (self.labels, self.labels_ko) = (words(), Vec::new()),
            "labels_ko" if words().len() == self.labels.len() => self.labels_ko = words(),
            "choice_ko" | "labels_ko" => {
                let english = hint.name.trim_end_matches("_ko");
                return Err(format!("`@{english}_ko` must follow a `@{english}` with as many names"));
            }
            "group_label" => self.group_label = Some(hint.text().to_owned()),
            "group_label_ko" => self.group_label_ko = Some(hint.text().to_owned()),
            "auto" => self.auto = Some((hint.text().to_owned(), at)),
            "key" => self.auto = Some((format!("{KEY_FEED}{}", hint.text()), at)),
            "manual" => self.manual = true,
            name => return Err(format!("unknown hint `@{name}`")),
        }
        Ok(())
    }
}

fn append(text: &mut String, more: &str) {
    for word in more.split_whitespace() {
        text.extend([if text.is_empty() { "" } else { " " }, word]);
    }
}

/// A finite number as a hint or `--set` writes it: `2`, `0.5f`, `3u`, `true`.
pub fn parse_number(text: &str) -> Result<f64, String> {
    match text.trim() {
        "true" => Ok(1.0),
        "false" => Ok(0.0),
        text => (text.strip_suffix(['f', 'h', 'i', 'u']).unwrap_or(text).parse().ok())
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| {
                let cause = lookalikes::find(text).next().map(|(_, found)| format!(": {found}")).unwrap_or_default();
                format!("`{text}` is not a finite number{cause}")
            }),
    }
}
