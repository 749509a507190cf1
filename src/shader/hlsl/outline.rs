//! What a file declares outside its functions, with the semantics and comments that SPIR-V leaves out.
//!
//! It passes over what it does not understand, and leaves the complaint to glslang.

use std::collections::HashSet;
use std::ops::Range;

use indexmap::IndexMap;

use super::code::Code;
use crate::shader::glsl::lexer::{Doc, Token};

#[derive(Default)]
pub struct Outline<'a> {
    /// The members of each `struct` and `cbuffer`.
    pub structs: IndexMap<&'a str, Vec<Variable<'a>>>,
    /// With each `cbuffer` as one.
    pub globals: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    /// The names that stand before a bracket in some function.
    pub called: HashSet<&'a str>,
}

pub struct Variable<'a> {
    pub name: &'a Token,
    /// Its modifiers and its type.
    pub words: Vec<&'a str>,
    pub is_array: bool,
    pub semantic: Option<&'a Token>,
    pub initializer: &'a [Token],
    pub docs: Vec<&'a Doc>,
}

impl Variable<'_> {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }
}

pub struct Function<'a> {
    /// Its name, and what it returns.
    pub head: Variable<'a>,
    pub parameters: Vec<Variable<'a>>,
    pub attributes: Vec<&'a Token>,
    /// The arguments of its `numthreads`.
    pub threads: Vec<&'a [Token]>,
    pub tokens: Range<usize>,
}

impl<'a> Outline<'a> {
    pub fn new(code: &'a Code) -> Self {
        let mut outline = Self::default();
        for item in items(code, 0..code.tokens.len()) {
            let (attributes, parts) = split_attributes(code, &item);
            let first_sign = parts.iter().find(|&&at| code.is(at, &["(", ":", "=", "{"]));
            match (parts, first_sign) {
                (&[keyword, .., body], _) if code.is(keyword, &["struct", "cbuffer"]) && code.is(body, &["{"]) => {
                    let members = items(code, code.inside(body)).into_iter();
                    let members = members.flat_map(|member| variables(code, split_attributes(code, &member).1));
                    outline.structs.insert(&code.tokens[parts[1]].text, members.collect());
                    outline.globals.extend(variables(code, parts).into_iter().filter(|head| head.has("cbuffer")));
                }
                (&[.., body], Some(&open)) if code.is(open, &["("]) && code.is(body, &["{"]) => {
                    let called = code.inside(body).filter(|&at| code.is(at + 1, &["("]));
                    outline.called.extend(called.map(|at| &*code.tokens[at].text));
                    outline.functions.extend(function(code, attributes, parts, open));
                }
                (_, Some(&open)) if code.is(open, &["("]) => {}
                _ => outline.globals.extend(variables(code, parts)),
            }
        }
        outline
    }

    /// The index of the function that holds a token.
    pub fn function_at(&self, token: usize) -> Option<usize> {
        let index = self.functions.partition_point(|function| function.tokens.end <= token);
        self.functions.get(index)?.tokens.contains(&token).then_some(index)
    }

    /// The single numbers that are `static const`, which `scene.ron` may count with, each with its type.
    pub fn constants(&self) -> impl Iterator<Item = (&Variable<'a>, &'static str)> {
        let constants = self.globals.iter().filter(|own| own.has("static") && own.has("const") && !own.is_array);
        constants.filter_map(|own| Some((own, ["int", "uint", "float"].into_iter().find(|ty| own.has(ty))?)))
    }
}

/// Each declaration's outermost tokens, up to and with its `;` or its body.
fn items(code: &Code, range: Range<usize>) -> Vec<Vec<usize>> {
    let outermost: Vec<_> = code.outermost(range).collect();
    let ends = |&at: &usize| code.is(at, &[";"]) || code.is(at, &["{"]) && !code.is(at.wrapping_sub(1), &["="]);
    outermost.split_inclusive(ends).map(<[_]>::to_vec).collect()
}

fn split_attributes<'a>(code: &Code, item: &'a [usize]) -> (&'a [usize], &'a [usize]) {
    item.split_at(item.iter().take_while(|&&at| code.is(at, &["["])).count())
}

/// Cut at each comma that is not in a type's `<…>`.
fn list<'a>(code: &Code, parts: &'a [usize]) -> Vec<&'a [usize]> {
    let (mut depth, mut in_value) = (0, false);
    let is_comma = |&at: &usize| {
        match &*code.tokens[at].text {
            "=" => in_value = true,
            "<" if !in_value => depth += 1,
            ">" if !in_value => depth -= 1,
            _ => {}
        }
        let ends = depth == 0 && code.is(at, &[","]);
        in_value &= !ends;
        ends
    };
    parts.split(is_comma).collect()
}

/// Those of one declaration, which share its type and its comments.
fn variables<'a>(code: &'a Code, parts: &[usize]) -> Vec<Variable<'a>> {
    let mut found: Vec<_> = list(code, parts).into_iter().filter_map(|own| variable(code, own)).collect();
    let Some(words) = found.first().map(|first| first.words.clone()) else { return found };
    // A comment after the `{` of a `cbuffer` is its own; one after any other bracket is seldom a field's.
    let docs: Vec<_> = parts.iter().flat_map(|&at| &code.tokens[at].docs).collect();
    found.iter_mut().for_each(|variable| (variable.words, variable.docs) = (words.clone(), docs.clone()));
    found
}

fn variable<'a>(code: &'a Code, parts: &[usize]) -> Option<Variable<'a>> {
    let parts = split_attributes(code, parts).1;
    let (head, rest) =
        parts.split_at(parts.iter().take_while(|&&at| !code.is(at, &["[", "(", "{", ":", "=", ";"])).count());
    let (&name, words) = head.split_last()?;
    let sign = rest.iter().position(|&at| code.is(at, &["="]));
    let semantic = rest[..sign.unwrap_or(rest.len())]
        .windows(2)
        .find(|pair| code.is(pair[0], &[":"]) && !code.is(pair[1], &["register", "packoffset"]));
    let last = rest.iter().rfind(|&&at| !code.is(at, &[";"]));
    Some(Variable {
        name: &code.tokens[name],
        words: words.iter().map(|&at| &*code.tokens[at].text).collect(),
        is_array: rest.first().is_some_and(|&at| code.is(at, &["["])),
        semantic: semantic.map(|pair| &code.tokens[pair[1]]),
        initializer: sign.zip(last).map_or(&[], |(sign, &last)| &code.tokens[rest[sign] + 1..code.after(last)]),
        docs: Vec::new(),
    })
}

fn function<'a>(code: &'a Code, attributes: &[usize], parts: &[usize], open: usize) -> Option<Function<'a>> {
    let inside = |open| code.outermost(code.inside(open)).collect::<Vec<_>>();
    let numthreads = attributes.iter().find(|&&at| code.is(at + 1, &["numthreads"]) && code.is(at + 2, &["("]));
    let counts = numthreads.map(|&at| inside(at + 2)).unwrap_or_default();
    let counts = counts.split(|&at| code.is(at, &[","]));
    let parameters = inside(open);
    let parameters = list(code, &parameters).into_iter().filter_map(|own| variable(code, own));
    Some(Function {
        head: variable(code, parts)?,
        // `f(void)` has none.
        parameters: parameters.filter(|parameter| !parameter.words.is_empty()).collect(),
        attributes: attributes.iter().map(|&at| &code.tokens[at + 1]).collect(),
        threads: counts.filter_map(|own| Some(&code.tokens[*own.first()?..code.after(*own.last()?)])).collect(),
        tokens: *parts.first()?..code.after(*parts.last()?),
    })
}
