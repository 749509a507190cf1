//! The tokens after the preprocessor, as brackets and statements.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use naga::Span;

use crate::shader::glsl::lexer::Token;
use crate::shader::glsl::problem::Outcome;

pub struct Code {
    pub tokens: Vec<Token>,
    /// For an opening bracket, the index of the one that closes it; for any other token, its own.
    partners: Vec<usize>,
    /// Where each statement ends. The head of an `if`, a loop or a function counts as one.
    ends: Vec<usize>,
    /// Where each name is declared, in order.
    declarations: HashMap<Rc<str>, Vec<usize>>,
}

impl Code {
    pub fn new(tokens: Vec<Token>) -> Outcome<Self> {
        let partners = match_brackets(&tokens)?;
        let mut code = Self { tokens, partners, ends: Vec::new(), declarations: HashMap::new() };
        let mut start = 0;
        while start < code.tokens.len() {
            let end = code.end_of_statement(start);
            code.find_declarations(start..end)?;
            code.ends.push(end);
            start = end;
        }
        Ok(code)
    }

    pub fn is(&self, at: usize, texts: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is_any(texts))
    }

    fn is_name(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(Token::is_name)
    }

    /// The tokens of a range that no bracket in it holds. The opening bracket stands for a pair.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.partners.get(at)? + 1))
            .take_while(move |&at| at < range.end)
    }

    /// What the bracket at this index holds.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partners[open]
    }

    /// The index after a token, or after the pair that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.partners[at] + 1
    }

    pub fn statement(&self, at: usize) -> Range<usize> {
        let index = self.ends.partition_point(|&end| end <= at);
        self.ends[..index].last().copied().unwrap_or(0)..self.ends[index]
    }

    pub fn keyword(&self, at: usize) -> &str {
        &self.tokens[self.statement(at).start].text
    }

    pub fn statement_span(&self, at: usize) -> Span {
        let statement = self.statement(at);
        let mut span = self.tokens[statement.start].site;
        span.subsume(self.tokens[statement.end - 1].site);
        span
    }

    /// The last declaration of a name up to the end of this token's statement.
    pub fn declaration(&self, name: &str, used_at: usize) -> Option<usize> {
        let (all, end) = (self.declarations.get(name)?, self.statement(used_at).end);
        all[..all.partition_point(|&at| at < end)].last().copied()
    }

    pub fn declared_names(&self) -> impl Iterator<Item = &str> {
        self.declarations.keys().map(|name| &**name)
    }

    fn end_of_statement(&self, start: usize) -> usize {
        for at in self.outermost(start..self.tokens.len()) {
            match (&*self.tokens[start].text, &*self.tokens[at].text) {
                ("if" | "while" | "switch", "(") | ("[", "[") => return self.after(at),
                (_, "{") if self.is(at.wrapping_sub(1), &["="]) => {}
                (_, ";" | "{" | "}" | ")" | "else" | "do") | ("for", "(") | ("case" | "default", ":") => return at + 1,
                _ => {}
            }
        }
        self.tokens.len()
    }

    /// glslang takes what follows a forgotten `;` for more variables of the same type, so that is refused here.
    fn find_declarations(&mut self, statement: Range<usize>) -> Outcome<()> {
        let mut declares = false;
        for at in self.outermost(statement).skip(1).filter(|&at| self.is_name(at)).collect::<Vec<_>>() {
            let before = &self.tokens[at - 1];
            let ends_value = before.text.ends_with(|c: char| c.is_alphanumeric() || "_]".contains(c))
                || before.is(")") && (self.is_name(at + 1) || self.is(at + 1, &["="]));
            if declares && ends_value {
                return Err(before.problem("expected `;` after this"));
            }
            let follows_type = before.is_name()
                && !before.is_any(&["return", "case"])
                && (!self.is_name(at + 1) || is_numeric_type(&before.text));
            if follows_type || declares && before.is(",") {
                self.declarations.entry(self.tokens[at].text.clone()).or_default().push(at);
                declares = true;
            }
        }
        Ok(())
    }
}

pub fn is_numeric_type(name: &str) -> bool {
    let scalar = name.trim_end_matches(['1', '2', '3', '4', 'x']);
    ["float", "half", "int", "uint", "bool"].contains(&scalar)
}

fn match_brackets(tokens: &[Token]) -> Outcome<Vec<usize>> {
    let (mut partners, mut open) = (Vec::from_iter(0..tokens.len()), Vec::new());
    let unclosed = |at: usize| tokens[at].problem(format!("this `{}` is never closed", tokens[at].text));
    for (at, token) in tokens.iter().enumerate() {
        match (open.last().map(|&last: &usize| &*tokens[last].text), &*token.text) {
            (_, "(" | "[" | "{") => open.push(at),
            (Some("("), ")") | (Some("["), "]") | (Some("{"), "}") => {
                open.pop().into_iter().for_each(|opening| partners[opening] = at);
            }
            (Some("(" | "["), "]" | "}" | ")") => return Err(unclosed(open[open.len() - 1])),
            (_, ")" | "]" | "}") => return Err(token.problem(format!("this `{}` closes nothing", token.text))),
            _ => {}
        }
    }
    open.pop().map_or(Ok(partners), |last| Err(unclosed(last)))
}
