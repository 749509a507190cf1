//! Which lines did not run. A trace names only the line that a statement is on, so the text has to give the rest.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::shader::tokens::{Kind, tokens};

/// The lines, from 1, of a statement, a block or a function.
pub struct Extent {
    lines: RangeInclusive<usize>,
    /// A function that the entry point never calls has no place in a trace, and yet did not run.
    is_function: bool,
}

pub fn extents(text: &str) -> Vec<Extent> {
    let (mut extents, mut blocks) = (Vec::new(), Vec::new());
    let (mut line, mut counted, mut brackets) = (1, 0, 0_usize);
    // Of the statement or the head that is being read.
    let (mut first, mut has_brackets, mut is_type, mut is_switch) = (None, false, false, false);
    for token in tokens(text).filter(|token| !token.is_comment() && token.kind != Kind::Directive) {
        line += text[std::mem::replace(&mut counted, token.start)..token.start].matches('\n').count();
        let start = *first.get_or_insert(line);
        match token.text {
            "(" => (brackets, has_brackets) = (brackets + 1, true),
            ")" => brackets = brackets.saturating_sub(1),
            "struct" | "uniform" | "buffer" if brackets == 0 => is_type = true,
            ";" if brackets == 0 => extents.push(Extent { lines: start..=line, is_function: false }),
            "switch" => is_switch = true,
            // The case that was taken may be empty.
            "{" if is_switch => blocks.push(None),
            "{" if blocks.is_empty() && has_brackets && !is_type => blocks.push(Some((start, true))),
            "{" => blocks.push(Some((line + 1, false))),
            "}" => {
                extents.extend(blocks.pop().flatten().map(|(start, is_function)| Extent {
                    lines: start..=line - usize::from(!is_function),
                    is_function,
                }))
            }
            _ => {}
        }
        if brackets == 0 && matches!(token.text, ";" | "{" | "}") {
            (first, has_brackets, is_type, is_switch) = (None, false, false, false);
        }
    }
    extents.retain(|extent| !extent.lines.is_empty());
    extents
}

/// For each of so many lines, counted from 0. `runs` has those that could have run.
pub fn idle_lines(extents: &[Extent], runs: &BTreeMap<usize, usize>, count: usize) -> Vec<bool> {
    let mut is_idle: Vec<_> = (1..=count).map(|line| runs.get(&line) == Some(&0)).collect();
    for Extent { lines, is_function } in extents {
        let mut within = runs.range(lines.clone()).peekable();
        if (*is_function || within.peek().is_some()) && within.all(|(_, &runs)| runs == 0) {
            is_idle[lines.start() - 1..*lines.end()].fill(true);
        }
    }
    is_idle
}
