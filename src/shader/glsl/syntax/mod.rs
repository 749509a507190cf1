//! From tokens to a tree. The grammar is that of every version at once, since they disagree only on what is reserved.

mod brackets;
mod declarations;
mod expressions;
mod statements;
pub mod tree;

use std::collections::HashSet;
use std::rc::Rc;

use naga::Span;

pub use self::declarations::QUALIFIERS;
use self::tree::{Expression, Name, Statement};
use super::lexer::{Token, generated};
use super::problem::{Outcome, Problem};
use super::types::Type;
use crate::diagnostic::MAX_REPORTED;
use crate::shader::lookalikes::Lookalike;

/// Reserved in every version. The other keywords are names in WebGL 1, and are told by where they stand.
pub const KEYWORDS: [&str; 20] = [
    "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "discard",
    "struct", "const", "uniform", "in", "out", "inout", "true", "false",
];

struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    /// For each opening bracket's index, that of the one that closes it.
    closers: Vec<usize>,
    /// Follows the last token.
    end: Token,
    structs: HashSet<Rc<str>>,
    /// Statements that the present one lies in.
    nesting: usize,
    /// Those of the present expression.
    operators: usize,
    problems: Vec<Problem>,
}

/// The declarations and functions of a whole shader.
pub fn parse(tokens: &[Token]) -> Result<Vec<Statement>, Vec<Problem>> {
    let mut parser = Parser::new(tokens).map_err(|problem| vec![problem])?;
    let items = parser.statements_until(tokens.len(), Parser::declaration);
    if parser.problems.is_empty() { Ok(items) } else { Err(parser.problems) }
}

/// An expression that stands in no file. A problem with it is shown at `span`.
pub fn expression(text: &str, span: Span) -> Outcome<Expression> {
    Parser::new(&generated(text, span))?.expression()
}

/// The same, or a list in braces.
pub fn initializer(text: &str, span: Span) -> Outcome<Expression> {
    Parser::new(&generated(text, span))?.initializer()
}

impl<'a> Parser<'a> {
    fn new(tokens: &'a [Token]) -> Outcome<Self> {
        Ok(Self {
            tokens,
            at: 0,
            closers: brackets::closers(tokens)?,
            end: tokens.last().map(|last| last.becomes("")).unwrap_or_default(),
            structs: HashSet::new(),
            nesting: 0,
            operators: 0,
            problems: Vec::new(),
        })
    }

    /// Goes on after a mistake, to find the next.
    fn statements_until(&mut self, end: usize, read: fn(&mut Self) -> Outcome<Statement>) -> Vec<Statement> {
        let mut statements = Vec::new();
        while self.at < end && self.problems.len() < MAX_REPORTED {
            let (start, nesting) = (self.at, self.nesting);
            self.operators = 0;
            match read(self) {
                Ok(statement) => statements.push(statement),
                Err(problem) => {
                    self.problems.push(problem);
                    self.nesting = nesting;
                    self.skip_statement(start, end);
                }
            }
        }
        self.at = end;
        statements
    }

    /// Moves to the end of the statement from `start` that could not be read.
    fn skip_statement(&mut self, start: usize, end: usize) {
        let failed_at = std::mem::replace(&mut self.at, start);
        while self.at < end {
            let may_end = self.peek().is_any(&[";", "{"]);
            self.at = self.closers[self.at] + 1;
            if may_end && self.at > failed_at && !self.peek().is_any(&["else", ";"]) {
                break;
            }
        }
    }

    fn token(&self, index: usize) -> &Token {
        self.tokens.get(index).unwrap_or(&self.end)
    }

    fn peek(&self) -> &Token {
        self.token(self.at)
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek().is(text);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let found = self.peek();
        if let Some(odd) = found.text.chars().next().and_then(Lookalike::of) {
            return found.problem(odd.to_string()).hint(odd.cure());
        }
        found.problem(match &*found.text {
            "" => format!("the file ends here, where {wanted} should follow"),
            text if wanted == "`;`" => format!("did not expect `{text}` here; is a `;` missing before it?"),
            text => format!("expected {wanted}, found `{text}`"),
        })
    }

    fn is_name_at(&self, index: usize) -> bool {
        self.token(index).is_name() && !self.token(index).is_any(&KEYWORDS)
    }

    fn name(&mut self) -> Outcome<Name> {
        if !self.is_name_at(self.at) {
            return Err(self.unexpected("a name"));
        }
        let Token { text, written, site, .. } = self.peek().clone();
        self.at += 1;
        Ok(Name { text, written, site })
    }

    fn is_type(&self, token: &Token) -> bool {
        Type::named(&token.text).is_some() || self.structs.contains(&token.text)
    }

    /// The index after any `[…]` that start at this one.
    fn after_sizes(&self, mut index: usize) -> usize {
        while self.token(index).is("[") {
            index = self.closers[index] + 1;
        }
        index
    }

    /// From the token at `start` to the last one that was taken.
    fn span_from(&self, start: usize) -> Span {
        let mut span = self.token(start).site;
        span.subsume(self.token(self.at.saturating_sub(1).max(start)).site);
        span
    }
}
