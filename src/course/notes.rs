//! A lesson as students get it: without its comments, and without the text after `@teacher`.

use super::comments::{WithoutComments, finished_code};
use super::lesson::{fence_after, heading, is_well_formed, starts_part};
use crate::shader::directives::{Directive, directives};
use crate::shader::lookalikes::Lookalike;

const NOTE: &str = "teacher";

pub fn without_notes(file: &str) -> String {
    without_parts(file, &[NOTE])
}

/// Less its comments, and the text of the parts that these directions start. The other directions within such a part
/// stay, so that every step shows what the teacher's does.
pub fn without_parts(file: &str, parts: &[&str]) -> String {
    let text = WithoutComments::of(file).text;
    let starts_cut = |line| parts.iter().any(|part| starts(line, part));
    if !text.lines().any(starts_cut) {
        return text;
    }
    // A lesson is shared while it is typed, so a fence that is not closed yet must not make a note into code.
    let mut code = finished_code(&text).into_iter().peekable();
    let (mut left, mut end, mut is_cutting, mut fence) = (String::new(), 0, false, None);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        while code.next_if(|code| code.end <= start).is_some() {}
        let is_code = if is_cutting { fence.is_some() } else { code.peek().is_some_and(|code| code.start < start) };
        fence = fence_after(line, fence).filter(|_| is_cutting);
        is_cutting &= is_code || heading(line.trim_end_matches(['\r', '\n']), "##").is_none();
        if !is_cutting && (is_code || !starts_cut(line)) {
            left.push_str(line);
        } else if !is_code {
            let (mut rest, mut kept) = (line, Vec::new());
            is_cutting = true;
            for directive in leading(line) {
                rest = line[directive.range.end..].trim_start();
                if parts.iter().any(|part| is_meant(part, &directive)) {
                    is_cutting = true;
                } else if is_well_formed(&directive) {
                    is_cutting &= !starts_part(directive.name);
                    kept.push(&line[directive.range]);
                }
            }
            is_cutting |= starts_cut(rest);
            kept.extend(Some(rest.trim_end()).filter(|rest| !is_cutting && !rest.is_empty()));
            if !kept.is_empty() {
                left.extend([&kept.join(" "), "\n"]);
            }
        }
    }
    left
}

/// Also where it is mistyped, since a slip must not show the note to the class.
pub(super) fn starts_note(line: &str) -> bool {
    starts(line, NOTE)
}

/// Indented, quoted or in a list too, or with brackets or look-alike characters.
fn starts(line: &str, part: &str) -> bool {
    let plain = line.chars().filter_map(|c| Lookalike::of(c).map_or(Some(c), |found| found.ascii));
    let mut plain = plain.skip_while(|c| c.is_whitespace() || matches!(c, '>' | '-' | '*')).peekable();
    plain.peek() == Some(&'@') && leading(&plain.collect::<String>()).any(|directive| is_meant(part, &directive))
}

/// With capitals, an ending or one wrong letter too.
fn is_meant(part: &str, directive: &Directive) -> bool {
    let name = directive.name.to_lowercase();
    name.starts_with(part) || strsim::osa_distance(&name, part) <= 1
}

/// Those before the line's first other word.
fn leading(line: &str) -> impl Iterator<Item = Directive<'_>> {
    let mut end = 0;
    directives(line).take_while(move |directive| {
        let gap = &line[std::mem::replace(&mut end, directive.range.end)..directive.range.start];
        line.starts_with('@') && gap.trim().is_empty()
    })
}
