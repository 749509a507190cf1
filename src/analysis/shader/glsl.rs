//! GLSL's and HLSL's declarations, as they are written: macros are not expanded, and every branch of an `#if` counts.

use std::ops::Range;

use super::Syntax;
use super::index::Meaning;
use super::types::Type;
use super::walk::{ScopeKind, Walk};
use crate::analysis::Kind;
use crate::shader::items::indentation;
use crate::shader::tokens;

impl Walk<'_, '_> {
    /// The host's declarations start at the token `supplied`.
    pub fn glsl(&mut self, supplied: usize) {
        self.statements(supplied..self.index.macros);
        self.index.declarations.iter_mut().for_each(|own| own.scope.start = 0);
        self.own = self.index.declarations.len();

        let (mut directives, mut start) = (Vec::new(), self.index.macros);
        for end in (start..self.index.code.len()).filter(|&at| self.index.code[at].kind == tokens::Kind::Directive) {
            directives.push(std::mem::replace(&mut start, end + 1)..end);
        }
        for directive in &directives {
            (self.at, self.end) = (directive.end, directive.end);
            if self.text(directive.start) == "define" && self.is_name(directive.start + 1) {
                let defined = self.declare(Kind::Constant, directive.start + 1, directive.start, Type::Unknown, None);
                self.bind(defined, 0);
            }
        }
        self.statements(0..supplied);
        self.close_while(self.offset(supplied), |_| true);
        directives.into_iter().for_each(|directive| self.directive(directive));
    }

    fn directive(&mut self, tokens: Range<usize>) {
        (self.at, self.end) = (tokens.start + 1, tokens.end);
        match self.text(tokens.start) {
            "define" if self.is_name(self.at) => {
                let (defined, name_end) = (self.index.declaration_of(self.at), self.index.code[self.at].range().end);
                self.at += 1;
                self.open(ScopeKind::Block);
                if self.offset(self.at) == name_end && self.eat("(") {
                    while self.is_name(self.at) {
                        self.at += 1;
                        let parameter = self.declare(Kind::Parameter, self.at - 1, self.at - 1, Type::Unknown, defined);
                        self.bind(parameter, 0);
                        self.eat(",");
                    }
                }
            }
            "if" | "ifdef" | "ifndef" | "elif" | "undef" => {}
            _ => return,
        }
        while self.at < self.end {
            let start = self.at;
            self.expression();
            self.at = self.at.max(start + 1);
        }
        self.close_while(self.offset(tokens.end), |_| true);
    }

    /// Returns whether one was there.
    pub fn glsl_declaration(&mut self) -> bool {
        let start = self.at;
        if self.index.syntax == Syntax::Hlsl && self.peek() == "[" {
            self.arguments(None);
            return true;
        }
        let is_at_margin = indentation(self.index.text, self.offset(start)) == Some(0);
        // A function at the margin ends the one before it, whatever braces are missing there.
        if is_at_margin && self.is_name(start) && self.is_name(start + 1) && self.text(start + 2) == "(" {
            self.close_while(self.offset(start), |_| true);
        }
        let Some((lead, ty)) = self.lead() else { return self.at > start };
        // No `;` need end it.
        if self.text(start) == "cbuffer" {
            return true;
        }
        let is_constant = lead.clone().any(|at| self.text(at) == "const");
        let kind = match self.function {
            Some(_) => Kind::Local,
            None if is_constant => Kind::Constant,
            None => Kind::Variable,
        };
        if self.is_name(self.at) && self.text(self.at + 1) == "(" && self.scopes.is_empty() {
            self.function_head(lead, ty);
            return true;
        }
        while let Some(variable) = self.declarator(kind, lead.clone(), ty, self.function) {
            if self.eat("=") {
                if self.peek() == "{" {
                    self.arguments(None)
                } else {
                    vec![self.expression()]
                };
            }
            if is_constant {
                self.index.declarations[variable].head.end = self.at;
            }
            self.bind_from_here(variable);
            if !self.eat(",") {
                break;
            }
        }
        true
    }

    /// The qualifiers and the type before a declared name. Qualifiers are passed even if nothing follows them.
    fn lead(&mut self) -> Option<(Range<usize>, Type)> {
        let start = self.at;
        loop {
            if self.peek() == "layout" && self.text(self.at + 1) == "(" {
                self.at = (self.at..self.end).take(64).find(|&at| self.text(at) == ")").unwrap_or(self.at) + 1;
            } else if self.index.syntax.is_qualifier(self.peek())
                && self.text(self.at + 1).starts_with(char::is_alphabetic)
            {
                self.at += 1;
            } else {
                break;
            }
        }
        let opens = if self.text(start) == "cbuffer" { &["{", ":"][..] } else { &["{"] };
        let is_block = self.at > start && self.is_name(self.at) && opens.contains(&self.text(self.at + 1));
        if is_block || self.eat("struct") {
            return Some((start..self.end.min(self.at + 1), self.structure(start, is_block)));
        }
        let ty = self.at;
        let closer = match self.text(ty + 1) {
            "[" => Some("]"),
            "<" if self.index.syntax == Syntax::Hlsl && self.look_up(self.text(ty)).is_none() => Some(">"),
            _ => None,
        };
        let name =
            closer.and_then(|closer| (ty..self.end).take(16).find(|&at| self.text(at) == closer)).unwrap_or(ty) + 1;
        let is_type = |at: usize| {
            let declared = self.look_up(self.text(at)).map(|own| self.index.declarations[own].kind);
            declared.map_or_else(|| self.index.syntax.type_named(self.text(at)).is_some(), |kind| kind == Kind::Type)
        };
        // A half-typed word is no type for the line below it.
        let declares = self.is_name(ty) && self.is_name(name) && (is_type(ty) || !self.starts_line(name));
        if !declares || self.index.syntax.type_named(self.text(name)).is_some() {
            return None;
        }
        let outer = self.peek();
        let mut ty = self.named();
        if self.eat("<") {
            // `RWTexture2D<unorm float4>`
            self.at = self.at.max(name.saturating_sub(2));
            ty = self.named();
            self.at = self.at.max(name);
            if outer != "ConstantBuffer" {
                ty = self.around("array", ty, |inner| format!("{outer}<{inner}>"));
            }
        }
        let ty = self.sized(ty);
        Some((start..self.at, ty))
    }

    /// HLSL's `: SV_Target` and `: register(b0)`.
    fn pass_semantics(&mut self) {
        while self.index.syntax == Syntax::Hlsl && self.peek() == ":" && self.is_name(self.at + 1) {
            self.at += 2;
            if self.peek() == "(" {
                self.at = (self.at..self.end).take(16).find(|&at| self.text(at) == ")").unwrap_or(self.at) + 1;
            }
        }
    }

    fn sized(&mut self, mut ty: Type) -> Type {
        while self.peek() == "[" {
            self.arguments(None);
            ty = self.around("array", ty, |inner| format!("{inner}[]"));
        }
        ty
    }

    fn declarator(&mut self, kind: Kind, lead: Range<usize>, ty: Type, owner: Option<usize>) -> Option<usize> {
        let name = Some(self.at).filter(|&name| self.is_name(name))?;
        self.at += 1;
        let ty = self.sized(ty);
        self.pass_semantics();
        let declaration = self.declare(kind, name, name, ty, owner);
        self.index.declarations[declaration].lead = lead;
        Some(declaration)
    }

    fn structure(&mut self, start: usize, is_block: bool) -> Type {
        let (ty, name) = (Type::Struct(self.index.declarations.len()), self.at);
        let is_named = self.is_name(name);
        self.at += usize::from(is_named);
        let structure = self.declare(Kind::Type, name - usize::from(!is_named), start, ty, None);
        if is_named {
            self.bind(structure, self.offset(name));
        } else {
            self.index.meanings[name - 1] = Meaning::None;
        }
        self.pass_semantics();
        if self.depth < super::expressions::MAX_DEPTH && self.eat("{") {
            self.depth += 1;
            while self.at < self.end && !self.eat("}") && self.text(self.at + 2) != "(" {
                let member = self.at;
                if let Some((lead, ty)) = self.lead() {
                    while self.declarator(Kind::Member, lead.clone(), ty, Some(structure)).is_some() && self.eat(",") {}
                }
                self.at = self.at.max(member + 1);
            }
            self.depth -= 1;
        }
        self.index.declarations[structure].end = self.at;
        // A block without a name of its own declares its members.
        if is_block && (self.index.syntax == Syntax::Hlsl || !self.is_name(self.at)) {
            for member in self.index.declarations[structure].parts.clone() {
                self.bind(member, self.offset(name));
            }
        }
        ty
    }

    fn function_head(&mut self, lead: Range<usize>, result: Type) {
        let Some(function) = self.declarator(Kind::Function, lead, result, None) else { return };
        self.bind(function, self.offset(self.at));
        while self.at < self.end && !matches!(self.peek(), "{" | ";") && !self.eat(")") {
            let start = self.at;
            match self.lead() {
                Some((lead, ty)) => drop(self.declarator(Kind::Parameter, lead, ty, Some(function))),
                None if self.is_name(self.at) => drop(self.named()),
                None => self.at = self.at.max(start + 1),
            }
        }
        self.pass_semantics();
        let own = &mut self.index.declarations[function];
        (own.head.end, own.end) = (self.at, self.at);
        if self.eat("{") {
            self.enter(function);
        }
    }
}
