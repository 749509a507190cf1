//! `#define` and its expansion, within a budget: forty lines of macros can stand for a trillion tokens.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::shader::glsl::lexer::Token;
use crate::shader::glsl::problem::Outcome;

/// For a whole shader; a long token counts as several.
const MAX_TOKENS: usize = 1_000_000;
/// Calls inside the arguments of calls.
const MAX_DEPTH: usize = 200;
const LINE: &str = "__LINE__";

struct Macro {
    parameters: Option<HashMap<Rc<str>, usize>>,
    body: Vec<Token>,
}

#[derive(Default)]
pub struct Macros {
    defined: HashMap<Rc<str>, Rc<Macro>>,
    /// Those whose expansions are being read.
    active: HashSet<Rc<str>>,
    spent: usize,
    in_condition: bool,
}

enum Pending {
    Token(Token),
    EndOf(Rc<str>),
}

impl Macros {
    pub fn define(&mut self, name: &Token, rest: &[Token]) -> Outcome<()> {
        let (parameters, body) = match rest {
            [open, rest @ ..] if open.is("(") && !open.follows_space => {
                let close = rest.iter().position(|token| token.is(")"));
                let close = close.ok_or_else(|| open.problem("this bracket is never closed"))?;
                let names = rest[..close].iter().filter(|token| !token.is(",")).map(|token| token.text.clone());
                (Some(names.zip(0..).collect()), &rest[close + 1..])
            }
            body => (None, body),
        };
        let body = body.iter().map(|token| Token { docs: Vec::new(), ..token.clone() }).collect();
        self.defined.insert(name.text.clone(), Rc::new(Macro { parameters, body }));
        Ok(())
    }

    pub fn define_number(&mut self, name: &str, value: u64) {
        let body = vec![Token::default().becomes(&value.to_string())];
        self.defined.insert(name.into(), Rc::new(Macro { parameters: None, body }));
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn is_defined(&self, name: &Token) -> bool {
        self.defined.contains_key(&name.text) || name.is(LINE)
    }

    pub fn expand(&mut self, tokens: Vec<Token>) -> Outcome<Vec<Token>> {
        self.expand_at(tokens, 0)
    }

    /// The same, but the name after `defined` is left as it is, even where a macro brings the two.
    pub fn expand_condition(&mut self, tokens: Vec<Token>) -> Outcome<Vec<Token>> {
        self.in_condition = true;
        let expanded = self.expand(tokens);
        self.in_condition = false;
        expanded
    }

    fn expand_at(&mut self, tokens: Vec<Token>, depth: usize) -> Outcome<Vec<Token>> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut expanded: Vec<Token> = Vec::new();
        while let Some(mut name) = self.next(&mut pending) {
            self.spend(&name, &name)?;
            let is_asked_for =
                || expanded.iter().rev().take(2).find(|last| !last.is("(")).is_some_and(|last| last.is("defined"));
            name.is_spent |= self.active.contains(&name.text) || (self.in_condition && is_asked_for());
            let found = self.defined.get(&name.text).filter(|_| !name.is_spent).cloned();
            let is_call = || {
                let mut following = pending.iter().rev().skip_while(|next| matches!(next, Pending::EndOf(_)));
                matches!(following.next(), Some(Pending::Token(next)) if next.is("("))
            };
            let Some(found) = found.filter(|found| found.parameters.is_none() || is_call()) else {
                expanded.push(if name.is(LINE) && !name.is_spent {
                    name.becomes(&name.line.to_string())
                } else {
                    name
                });
                continue;
            };
            if depth == MAX_DEPTH {
                return Err(name.problem(format!("macro calls nest more than {MAX_DEPTH} deep here")));
            }
            let arguments = match &found.parameters {
                Some(parameters) => self.arguments(&name, parameters.len(), &mut pending)?,
                None => Vec::new(),
            };
            let replacement = self.substitute(&name, &found, &arguments, depth)?;
            self.active.insert(name.text.clone());
            pending.push(Pending::EndOf(name.text));
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(expanded)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => _ = self.active.remove(&name),
            }
        }
    }

    fn spend(&mut self, token: &Token, culprit: &Token) -> Outcome<()> {
        self.spent += 1 + token.text.len() / 16 + token.docs.len();
        match self.spent {
            ..=MAX_TOKENS => Ok(()),
            _ => Err(culprit.problem(format!("with its macros expanded, the shader passes {MAX_TOKENS} tokens"))),
        }
    }

    fn arguments(&mut self, name: &Token, count: usize, pending: &mut Vec<Pending>) -> Outcome<Vec<Vec<Token>>> {
        let (mut call, mut depth) = (Vec::new(), 0);
        while call.is_empty() || depth > 0 {
            let token = self.next(pending).ok_or_else(|| name.problem("this macro's bracket is never closed"))?;
            self.spend(&token, name)?;
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            call.push(token);
        }
        let ends_argument = |token: &Token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth == 0 && token.is(",")
        };
        let arguments: Vec<_> = call[1..call.len() - 1].split(ends_argument).map(<[_]>::to_vec).collect();
        match arguments.len() == count || (count == 0 && call.len() == 2) {
            true => Ok(arguments),
            false => Err(name.problem(format!("`{}` takes {count} arguments, not {}", name.text, arguments.len()))),
        }
    }

    fn substitute(
        &mut self,
        name: &Token,
        called: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Outcome<Vec<Token>> {
        let mut replacement: Vec<Token> = Vec::new();
        let mut joinable_from = 0;
        let is_paste = |at: usize| called.body.get(at).is_some_and(|token| token.is("##"));
        for (at, token) in called.body.iter().enumerate().filter(|(at, _)| !is_paste(*at)) {
            self.spend(token, name)?;
            let joins_last = is_paste(at.wrapping_sub(1));
            let mut tokens = match called.parameters.as_ref().and_then(|parameters| parameters.get(&token.text)) {
                Some(&index) if joins_last || is_paste(at + 1) => arguments[index].clone(),
                Some(&index) => self.expand_at(arguments[index].clone(), depth + 1)?,
                None => {
                    let written = if token.written.is_defined() { token.written } else { name.written };
                    vec![Token { written, site: name.site, line: name.line, ..token.clone() }]
                }
            };
            // An empty argument before `##` leaves nothing to join.
            if !joins_last {
                joinable_from = replacement.len();
            }
            if let Some(first) = tokens.first_mut().filter(|_| replacement.len() > joinable_from)
                && let Some(last) = replacement.pop()
            {
                *first = Token { text: format!("{}{}", last.text, first.text).into(), is_spent: false, ..last };
            }
            tokens.iter().try_for_each(|token| self.spend(token, name))?;
            replacement.append(&mut tokens);
        }
        Ok(replacement)
    }
}
