//! Pairs the brackets before parsing, and refuses what is too large to parse.

use crate::shader::glsl::lexer::Token;
use crate::shader::glsl::problem::Outcome;
use crate::shader::limits::MAX_NESTING;

/// In one function.
const MAX_BRANCHES: usize = 5_000;
const MAX_FUNCTIONS: usize = 2_000;

/// For each token, the index of the bracket that closes it, or else its own.
pub fn closers(tokens: &[Token]) -> Outcome<Vec<usize>> {
    let mut closers: Vec<_> = (0..tokens.len()).collect();
    let (mut open, mut branches, mut functions) = (Vec::<usize>::new(), 0, 0);
    let never_closed = |start: usize| tokens[start].problem(format!("this `{}` is never closed", tokens[start].text));
    for (at, token) in tokens.iter().enumerate() {
        match &*token.text {
            "(" | "[" | "{" if open.len() == MAX_NESTING => {
                return Err(token.problem(format!("blocks and brackets nest more than {MAX_NESTING} deep here")));
            }
            "(" | "[" | "{" => {
                if open.is_empty() && token.is("{") && tokens[..at].last().is_some_and(|last| last.is(")")) {
                    (functions, branches) = (functions + 1, 0);
                }
                open.push(at);
            }
            ")" | "]" | "}" => {
                let is_pair = |&start: &usize| {
                    matches!((&*tokens[start].text, &*token.text), ("(", ")") | ("[", "]") | ("{", "}"))
                };
                match open.pop() {
                    Some(start) if is_pair(&start) => closers[start] = at,
                    Some(start) if open.iter().any(is_pair) => return Err(never_closed(start)),
                    _ => return Err(token.problem(format!("this `{}` closes nothing", token.text))),
                }
            }
            "if" | "for" | "while" | "do" | "switch" => branches += 1,
            _ => {}
        }
        if branches > MAX_BRANCHES {
            return Err(token.problem(format!("this function has more than {MAX_BRANCHES} branches and loops")));
        }
        if functions > MAX_FUNCTIONS {
            return Err(token.problem(format!("the shader has more than {MAX_FUNCTIONS} functions")));
        }
    }
    open.pop().map_or(Ok(closers), |start| Err(never_closed(start)))
}
