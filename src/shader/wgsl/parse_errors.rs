//! naga's complaints about WGSL text, with the likely cure for what beginners get wrong.

use std::collections::BTreeSet;

use naga::keywords::wgsl::BUILTIN_IDENTIFIERS;

use crate::diagnostic::Diagnostic;
use crate::shader::naga_mends::ParseFailure;
use crate::shader::tokens::{Kind, Token, tokens};
use crate::shader::{Composed, mistakes};

/// Labels that only say the message again.
const ECHOES: [&str; 3] = ["invalid accessor", "unknown identifier", "see msg"];

pub fn explain(failure: ParseFailure, source: &Composed) -> Diagnostic {
    let range = failure.span().to_range();
    let error = match failure {
        ParseFailure::Naga(error, _) => error,
        ParseFailure::Mend((_, message)) => return source.error(range, message),
    };
    let message = error.message();
    let reached_the_end = message.ends_with("found \"\"");
    let mut problem = source.error(range.clone(), message.replace("found \"\"", "found the end of the file"));
    let labels = error.labels().map(|(_, label)| label);
    let is_new = |label: &&str| !message.contains(label) && !ECHOES.contains(label);
    let cure = match range {
        _ if source.text.contains("[[stage(") => {
            Some("this is WGSL as it was before 2022; `[[stage(fragment)]]` is now `@fragment`".into())
        }
        range => range.and_then(|range| cure(message, source, range.start)),
    };
    // The notes say at length what an explanation says in a line.
    let cure = cure.or_else(|| mistakes::explain(message).map(Into::into));
    let notes = error.notes().filter(|_| cure.is_none());
    let details: Vec<_> = labels.chain(notes).filter(is_new).map(str::to_owned).collect();
    problem.hints.extend(cure.into_iter().chain(details));
    source.left_unfinished_before(&problem, reached_the_end).unwrap_or(problem)
}

fn cure(message: &str, source: &Composed, at: usize) -> Option<String> {
    let code: Vec<_> = tokens(&source.text).filter(|token| !token.is_comment()).collect();
    let index = code.iter().position(|token| token.start == at)?;
    let found = &code[index];
    if message.starts_with("no definition in scope") {
        let declares = |pair: &[Token]| matches!(pair[0].text, "let" | "var" | "const") && pair[1].text == found.text;
        if code.windows(2).any(declares) {
            return Some(format!(
                "`{}` exists only from its declaration to the end of the braces around that",
                found.text
            ));
        }
        let words = code.iter().filter(|token| token.kind == Kind::Word).map(|token| token.text);
        let spelling = wgsl_spelling(found.text).map(|spelling| format!("WGSL writes this as `{spelling}`"));
        return spelling.or_else(|| nearest(found.text, words.chain(BUILTIN_IDENTIFIERS.iter().copied())));
    }
    if message.starts_with("invalid field accessor") {
        return nearest(found.text, code.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0].text));
    }
    let expected = message.strip_prefix("expected ")?;
    syntax_cure(expected, code[..index].last(), found, source)
}

fn syntax_cure(expected: &str, previous: Option<&Token>, found: &Token, source: &Composed) -> Option<String> {
    if found.kind == Kind::Symbol && !found.text.is_ascii() {
        return Some(format!("`{}` is not ASCII; type it again with the keyboard set to English", found.text));
    }
    if found.text == "?" {
        return Some("WGSL has no `?:`; write `select(if_false, if_true, condition)`".into());
    }
    let previous = previous?;
    if source.text[previous.start..found.start].contains('\n') {
        let mark = ["`;`", "`,`", "`)`"].into_iter().find(|mark| expected.starts_with(mark))?;
        let line = source.error(Some(previous.range()), "").span?.line;
        return Some(format!("is a {mark} missing at the end of line {line}?"));
    }
    let is_declaration = expected.starts_with("assignment") && (previous.kind, found.kind) == (Kind::Word, Kind::Word);
    is_declaration.then(|| format!("declare it as `let {0} = …`, or as `var {0} = …` if it changes", found.text))
}

fn nearest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let known: BTreeSet<_> = known.filter(|&word| word != wrong && word.len() > 2).collect();
    Diagnostic::error("").suggest(wrong, known).hints.pop().filter(|hint| hint.starts_with("did you mean"))
}

/// What WGSL has in place of a GLSL or HLSL name.
fn wgsl_spelling(name: &str) -> Option<String> {
    let (stem, size) = name.split_at(name.strip_suffix(['2', '3', '4']).map_or(name.len(), str::len));
    let spelling = match (stem, size) {
        ("float", "") => "f32",
        ("int", "") => "i32",
        ("uint", "") => "u32",
        ("float", _) => "vec#f",
        ("int" | "ivec", _) => "vec#i",
        ("uint" | "uvec", _) => "vec#u",
        ("mat", "2" | "3" | "4") => "mat#x#f",
        ("lerp", "") => "mix",
        ("frac", "") => "fract",
        ("mod", "") => "x - y * floor(x / y)",
        ("fmod", "") => "x % y",
        ("rsqrt" | "inversesqrt", "") => "inverseSqrt",
        ("ddx" | "dFdx", "") => "dpdx",
        ("ddy" | "dFdy", "") => "dpdy",
        _ => return None,
    };
    Some(spelling.replace('#', size))
}
