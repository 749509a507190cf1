//! WGSL's declarations.

use super::types::Type;
use super::walk::Walk;
use crate::analysis::Kind;
use crate::shader::items::{Item, items, name_after};

/// How deep the walk may be and still turn aside to read a declaration that stands further down.
const MAX_DETOUR_DEPTH: usize = 48;

impl Walk<'_, '_> {
    /// The host's declarations start at the token `supplied`.
    pub fn wgsl(&mut self, supplied: usize) {
        let mut own = items(self.index.text, &self.index.code[..supplied]);
        let hosts = items(self.index.text, &self.index.code[supplied..]).into_iter().map(|item| item.shifted(supplied));
        let mut all: Vec<_> = hosts.collect();
        let first_own = all.len();
        all.append(&mut own);
        let mut declared = Vec::new();
        for (count, item) in all.iter().enumerate() {
            if count == first_own {
                self.own = self.index.declarations.len();
            }
            declared.push(self.name_item(item));
        }
        declared.iter().flatten().for_each(|&declaration| self.read_ahead(declaration));
        for (item, declaration) in all.iter().zip(declared) {
            let function = declaration.filter(|&own| self.index.declarations[own].kind == Kind::Function);
            let start = match (function, item.brace) {
                (Some(_), Some(brace)) => brace + 1,
                _ if declaration.is_none() => item.tokens.start,
                _ => continue,
            };
            (self.at, self.end) = (start, item.tokens.end);
            function.into_iter().for_each(|function| self.enter(function));
            self.statements(start..item.tokens.end);
            self.close_while(self.offset(item.tokens.end - usize::from(item.is_whole)), |_| true);
        }
    }

    fn name_item(&mut self, item: &Item) -> Option<usize> {
        let keyword = self.index.code[item.keyword?].text;
        let kind = match keyword {
            "fn" => Kind::Function,
            "struct" | "alias" => Kind::Type,
            "var" => Kind::Variable,
            _ => Kind::Constant,
        };
        let ty = if keyword == "struct" { Type::Struct(self.index.declarations.len()) } else { Type::Unknown };
        self.at = item.body().start - usize::from(self.index.code[item.body().start - 1].text == ";");
        let declaration = self.declare(kind, item.name?, item.tokens.start, ty, None);
        self.index.declarations[declaration].end = item.tokens.end;
        self.bind(declaration, 0);
        self.unread.insert(declaration, item.clone());
        Some(declaration)
    }

    /// Reads all of a module-scope declaration but a function's body, unless that has been done.
    pub fn read_ahead(&mut self, declaration: usize) {
        if self.unread.is_empty() || self.depth > MAX_DETOUR_DEPTH {
            return;
        }
        let Some(item @ Item { keyword: Some(keyword), name: Some(name), .. }) = self.unread.remove(&declaration)
        else {
            return;
        };
        let resume = (self.at, self.end, self.in_template, self.depth);
        (self.at, self.end, self.in_template, self.depth) = (item.tokens.start, item.tokens.end, false, self.depth + 1);
        self.attributes();
        self.at = name + 1;
        self.index.declarations[declaration].ty = match self.text(keyword) {
            "fn" => {
                self.end = item.body().start;
                self.typed_names(Kind::Parameter, declaration);
                self.eat("-");
                self.eat(">");
                self.attributes();
                self.operand()
            }
            "struct" => {
                self.typed_names(Kind::Member, declaration);
                Type::Struct(declaration)
            }
            keyword => {
                let ty = self.type_and_value(keyword).0;
                // What a mistake has cut off still uses names.
                while self.at < self.end {
                    self.at += 1;
                    self.expression();
                }
                ty
            }
        };
        self.index.types[name] = self.index.declarations[declaration].ty;
        (self.at, self.end, self.in_template, self.depth) = resume;
    }

    /// Parameters or members, up to a `->`.
    fn typed_names(&mut self, kind: Kind, owner: usize) {
        while self.at < self.end && self.peek() != "-" {
            let start = self.at;
            self.attributes();
            let name = self.at;
            if self.is_name(name) {
                self.at += 1;
                let ty = if self.eat(":") && self.text(self.at + 1) != ":" { self.operand() } else { Type::Unknown };
                self.declare(kind, name, start, ty, Some(owner));
            }
            self.at = self.at.max(start + 1);
        }
    }

    fn attributes(&mut self) {
        while self.eat("@") {
            let name = self.peek();
            self.at += usize::from(self.is_name(self.at));
            // These take words that are no names.
            if matches!(name, "builtin" | "interpolate" | "diagnostic") && self.eat("(") {
                while self.text(self.at + 1) != ":" && (self.is_name(self.at) || matches!(self.peek(), "," | ".")) {
                    self.at += 1;
                }
                self.eat(")");
            } else if self.peek() == "(" {
                self.arguments(None);
            }
        }
    }

    /// What follows a variable's name. Also gives the token at which its value's `=` stands, or would.
    fn type_and_value(&mut self, keyword: &str) -> (Type, usize) {
        let written = self.eat(":").then(|| self.operand());
        let head_end = self.at;
        let value = if self.eat("=") { self.expression() } else { Type::Unknown };
        (written.unwrap_or(if keyword == "const" { value } else { value.concrete() }), head_end)
    }

    /// In a function. Returns whether one was there.
    pub fn wgsl_declaration(&mut self) -> bool {
        let (start, keyword) = (self.at, self.peek());
        if keyword == "@" {
            self.attributes();
            return true;
        }
        let is_declared = matches!(keyword, "let" | "var" | "const");
        let name = is_declared.then(|| name_after(&self.index.code[..self.end], start)).flatten();
        let Some(name) = name.filter(|&name| self.is_name(name)) else { return false };
        self.at = name + 1;
        let (ty, head_end) = self.type_and_value(keyword);
        let local = self.declare(Kind::Local, name, start, ty, self.function);
        if keyword != "const" {
            self.index.declarations[local].head.end = head_end;
        }
        self.bind_from_here(local);
        true
    }
}
