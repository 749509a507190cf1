//! The way through the tokens that fills an [`Index`]: scopes and statements, in either language.
//!
//! It never fails. What it cannot read it passes over, and it takes up again at the next thing that it can.

use std::collections::HashMap;
use std::ops::Range;

use super::index::{Declaration, Index, Meaning};
use super::types::Type;
use crate::analysis::Kind;
use crate::shader::items::Item;
use crate::shader::tokens;

pub struct Walk<'i, 'a> {
    pub index: &'i mut Index<'a>,
    pub at: usize,
    /// Nothing is read from this token on.
    pub end: usize,
    /// How far the walk has recursed.
    pub depth: usize,
    /// Between `<` and `>`, where `>` is no operator.
    pub in_template: bool,
    /// The function that is being read.
    pub function: Option<usize>,
    /// WGSL's declarations that are known by name only so far, since they may be used above their place.
    pub unread: HashMap<usize, Item>,
    pub scopes: Vec<Scope>,
    visible: HashMap<&'a str, usize>,
    /// Each declaration in an open scope, with the one that it hides.
    bound: Vec<(usize, Option<usize>)>,
    /// Declarations before this one are the host's, which a shader may replace.
    pub own: usize,
}

pub struct Scope {
    pub kind: ScopeKind,
    /// How many were bound before it.
    outer: usize,
    /// The offset at which it starts.
    start: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Function,
    Block,
    /// Between the brackets of a `for`.
    LoopHeader,
    /// After them.
    Loop,
}

impl<'i, 'a> Walk<'i, 'a> {
    pub fn new(index: &'i mut Index<'a>) -> Self {
        Self {
            index,
            at: 0,
            end: 0,
            depth: 0,
            in_template: false,
            function: None,
            unread: HashMap::new(),
            scopes: Vec::new(),
            visible: HashMap::new(),
            bound: Vec::new(),
            own: 0,
        }
    }

    /// Empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        if at < self.end { self.index.code[at].text } else { "" }
    }

    pub fn peek(&self) -> &'a str {
        self.text(self.at)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    /// Where a token starts; past the last one of the code, where the text ends.
    pub fn offset(&self, at: usize) -> usize {
        let next = self.index.code.get(at).filter(|_| at != self.index.macros || self.end > at);
        next.map_or(self.index.text.len(), |token| token.start)
    }

    pub fn is_name(&self, at: usize) -> bool {
        at < self.end && self.index.code[at].kind == tokens::Kind::Word && !self.is_keyword(self.text(at))
    }

    /// Whether a token is on a later line than the one before it.
    pub fn starts_line(&self, at: usize) -> bool {
        self.index.text.get(self.offset(at - 1)..self.offset(at)).is_none_or(|between| between.contains('\n'))
    }

    /// Those that no expression holds.
    pub fn is_keyword(&self, word: &str) -> bool {
        match word {
            "if" | "else" | "for" | "while" | "switch" | "case" | "default" | "break" | "continue" | "return" => true,
            "discard" | "const" | "struct" => true,
            "let" | "var" | "loop" | "continuing" | "const_assert" | "fn" => !self.index.syntax.is_like_c(),
            _ => false,
        }
    }

    /// Its head runs from `start` to the present token.
    pub fn declare(&mut self, kind: Kind, name: usize, start: usize, ty: Type, owner: Option<usize>) -> usize {
        let new = self.index.declarations.len();
        self.index.meanings[name] = Meaning::Declared(new);
        self.index.types[name] = ty;
        let (lead, head, end, parts) = (start..start, start..self.at, self.at, Vec::new());
        self.index.declarations.push(Declaration {
            kind,
            name,
            first: new,
            lead,
            head,
            end,
            ty,
            owner,
            parts,
            scope: 0..0,
        });
        if let Some(owner) = owner.filter(|_| kind != Kind::Local) {
            self.index.declarations[owner].parts.push(new);
            if kind == Kind::Member {
                let key = (owner, self.index.code[name].text);
                self.index.declarations[new].first = *self.index.members.entry(key).or_insert(new);
            }
        }
        new
    }

    /// Makes its name mean it, from an offset on.
    pub fn bind(&mut self, declaration: usize, from: usize) {
        let hidden = self.visible.insert(self.index.name(declaration), declaration);
        let start = self.scopes.last().map_or(0, |scope| scope.start);
        let all = &mut self.index.declarations;
        all[declaration].scope = from.max(start)..usize::MAX;
        if let Some(twin) = hidden.filter(|&hidden| hidden >= self.own && all[hidden].scope.start >= start) {
            all[declaration].first = all[twin].first;
        }
        self.bound.push((declaration, hidden));
    }

    /// For a variable that has just been read, which its own value cannot use.
    pub fn bind_from_here(&mut self, declaration: usize) {
        self.index.declarations[declaration].end = self.at + usize::from(self.peek() == ";");
        self.bind(declaration, self.offset(self.at) + usize::from(matches!(self.peek(), ";" | "," | "}")));
    }

    pub fn look_up(&self, name: &str) -> Option<usize> {
        self.visible.get(name).copied()
    }

    /// After the token that has just been read.
    pub fn open(&mut self, kind: ScopeKind) {
        self.scopes.push(Scope { kind, outer: self.bound.len(), start: self.offset(self.at - 1) + 1 });
    }

    /// Closes scopes at an offset, for as long as they are of these kinds.
    pub fn close_while(&mut self, offset: usize, is_closed: impl Fn(ScopeKind) -> bool) {
        while self.scopes.last().is_some_and(|scope| is_closed(scope.kind)) {
            self.close(offset);
        }
    }

    fn close(&mut self, offset: usize) {
        let Some(scope) = self.scopes.pop() else { return };
        for (declaration, hidden) in self.bound.drain(scope.outer..).rev() {
            self.index.declarations[declaration].scope.end = offset;
            match hidden {
                Some(hidden) => self.visible.insert(self.index.name(declaration), hidden),
                None => self.visible.remove(self.index.name(declaration)),
            };
        }
        if let Some(function) = self.function.take_if(|_| scope.kind == ScopeKind::Function) {
            self.index.declarations[function].end = self.at;
        }
    }

    /// After the `{` of a function's body.
    pub fn enter(&mut self, function: usize) {
        self.open(ScopeKind::Function);
        self.function = Some(function);
        for parameter in self.index.declarations[function].parts.clone() {
            self.bind(parameter, 0);
        }
    }

    /// Without recursion, so blocks may nest to any depth.
    pub fn statements(&mut self, tokens: Range<usize>) {
        use ScopeKind::{Block, Function, Loop, LoopHeader};
        (self.at, self.end) = (tokens.start, tokens.end);
        while self.at < self.end {
            let (start, offset) = (self.at, self.offset(self.at));
            let innermost = self.scopes.last().map(|scope| scope.kind);
            self.at += 1;
            match self.text(start) {
                "{" => self.open(Block),
                "for" if self.eat("(") => self.open(LoopHeader),
                ")" if innermost == Some(LoopHeader) => {
                    self.scopes.last_mut().into_iter().for_each(|scope| scope.kind = Loop)
                }
                "}" => {
                    self.close_while(offset, |kind| matches!(kind, Loop | LoopHeader));
                    // Where a WGSL function ends is already known, whatever its braces say.
                    if self.index.syntax.is_like_c() || self.scopes.last().is_some_and(|scope| scope.kind != Function) {
                        self.close(offset);
                    }
                    if self.peek() != "else" {
                        self.close_while(offset, |kind| matches!(kind, Loop | LoopHeader));
                    }
                }
                ";" if self.peek() != "else" => self.close_while(offset, |kind| kind == Loop),
                _ => {
                    self.at = start;
                    let is_like_c = self.index.syntax.is_like_c();
                    let has_declared = if is_like_c { self.glsl_declaration() } else { self.wgsl_declaration() };
                    if !has_declared {
                        self.expression();
                    }
                    self.at = self.at.max(start + 1);
                }
            }
        }
    }
}
