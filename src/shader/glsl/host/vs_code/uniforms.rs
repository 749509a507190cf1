//! `#iUniform TYPE NAME = VALUE in { MIN, MAX } step STEP`, as an ordinary uniform with hints.

use naga::Span;

use crate::shader::glsl::lexer::{Doc, Token};
use crate::shader::glsl::problem::Outcome;

pub fn declaration(line: &[Token]) -> Outcome<Vec<Token>> {
    let [directive, ty, name, rest @ ..] = line else {
        return Err(line[0].problem("expected a type and a name after this"));
    };
    let end = |word: &str| rest.iter().position(|token| token.is(word)).unwrap_or(rest.len());
    let (value, bounds) = rest.split_at(end("in").min(end("step")).min(end(";")));
    let numbers = numbers(bounds);
    let mut hints = String::from("///");
    match (bounds.first().filter(|first| first.is("in")), &numbers[..]) {
        (Some(_), [min, max]) => hints += &format!(" @range({min}, {max})"),
        (Some(_), [min, max, step]) => hints += &format!(" @range({min}, {max}, {step})"),
        // A bound for each component, of which the widget takes the widest.
        (Some(_), [_, _, ..]) => {
            let all = &numbers[..numbers.len() / 2 * 2];
            let (min, max) = all.iter().fold((f64::MAX, f64::MIN), |(min, max), &one| (min.min(one), max.max(one)));
            hints += &format!(" @range({min}, {max})");
        }
        (Some(word), _) => return Err(word.problem("expected `{ MIN, MAX }` after this")),
        (None, _) => {}
    }
    if ty.is("color3") {
        hints += " @color";
    }
    if let ([], [min, _, ..], true) = (value, &numbers[..], ty.is_any(&["float", "int"])) {
        hints += &format!(" @default({min})");
    }
    let mut docs: Vec<_> = line.iter().flat_map(|token| token.docs.clone()).collect();
    docs.push(Doc { text: hints.into(), span: Span::UNDEFINED });
    let plain = |token: &Token| Token {
        docs: Vec::new(),
        ..token.becomes(if token.is("color3") { "vec3" } else { &token.text })
    };
    let first = Token { docs, ..directive.becomes("uniform") };
    let last = plain(&name.becomes(";"));
    Ok([first].into_iter().chain([ty, name].into_iter().chain(value).map(plain)).chain([last]).collect())
}

fn numbers(tokens: &[Token]) -> Vec<f64> {
    let signed = tokens.windows(2).filter(|pair| !pair[1].is_name()).filter_map(|pair| {
        let number: f64 = pair[1].text.trim_end_matches(['f', 'F']).parse().ok()?;
        Some(if pair[0].is("-") { -number } else { number })
    });
    signed.collect()
}
