//! What is said about a name: its declaration, its comment, and the call that it takes.

use std::ops::Range;

use super::built_ins::{self, BuiltIn};
use super::index::{Index, Meaning};
use super::types::Type;
use crate::analysis::{Call, Hover, Kind, Signature};
use crate::course::lesson::Language;
use crate::shader::directives::directives;
use crate::shader::hints::{self, Hints};
use crate::shader::items::indentation;
use crate::shader::tokens::{self, Token};

/// A struct is shown with no more members than this.
const MAX_MEMBERS: usize = 16;

impl Index<'_> {
    /// In one line.
    pub fn code_of(&self, declaration: usize) -> String {
        let own = &self.declarations[declaration];
        let (lead, head) = (self.written(own.lead.clone()), self.written(own.head.clone()));
        let is_untyped = own.kind == Kind::Local && !self.syntax.is_like_c() && own.head.end == own.name + 1;
        match self.type_name(own.ty.concrete()).filter(|_| is_untyped) {
            Some(ty) => format!("{head}: {ty}"),
            None if own.name >= self.macros && own.kind == Kind::Constant => format!("#{head}"),
            None if lead.is_empty() => head,
            None => format!("{lead} {head}"),
        }
    }

    pub fn bytes_of(&self, declaration: usize) -> Range<usize> {
        let own = &self.declarations[declaration];
        self.code[own.lead.start].start..self.code[own.end.max(own.name + 1) - 1].range().end
    }

    /// The comments on the lines just above it, and the one after it on its own line.
    fn comments_of(&self, declaration: usize) -> Vec<Token<'_>> {
        let bytes = self.bytes_of(declaration);
        let mut start = bytes.start - usize::from(self.text[..bytes.start].ends_with('#'));
        let above = &self.comments[..self.comments.partition_point(|comment| comment.start < start)];
        let belongs = |comment: &&Token| {
            let gap = self.text.get(comment.range().end..start).unwrap_or(";");
            start = comment.start;
            gap.trim_start().is_empty()
                && (comment.kind == tokens::Kind::Doc || gap.matches('\n').count() < 2)
                && indentation(self.text, comment.start).is_some()
        };
        let mut found = above[above.len() - above.iter().rev().take_while(belongs).count()..].to_vec();
        let after = self.comments.get(self.comments.partition_point(|comment| comment.start < bytes.end));
        let follows = |comment: &&Token| self.text[bytes.end..comment.start].chars().all(|c| " \t,;".contains(c));
        found.extend(after.filter(follows).cloned());
        found
    }

    pub fn doc_of(&self, declaration: usize, language: Language) -> String {
        let Hints { doc, doc_ko, .. } = Hints::of_comments(&self.comments_of(declaration));
        if language == Language::Korean && !doc_ko.is_empty() { doc_ko } else { doc }
    }

    /// With its hints, its members or its overloads.
    fn long_code_of(&self, declaration: usize) -> String {
        let own = &self.declarations[declaration];
        if own.ty == Type::Struct(declaration) {
            let end = if self.syntax.is_like_c() { ';' } else { ',' };
            let members =
                own.parts.iter().take(MAX_MEMBERS).map(|&member| format!("    {}{end}\n", self.code_of(member)));
            let more = if own.parts.len() > MAX_MEMBERS { "    …\n" } else { "" };
            return format!("{} {{\n{}{more}}}", self.code_of(declaration), members.collect::<String>());
        }
        let comments = self.comments_of(declaration);
        let lines = comments.iter().filter(|comment| comment.kind == tokens::Kind::Doc).flat_map(hints::lines);
        let shown = ["default", "range", "log", "angle", "color", "direction", "toggle", "auto", "key"];
        let hints = lines.flat_map(|line| {
            directives(line).filter(|hint| shown.contains(&hint.name)).map(move |hint| &line[hint.range])
        });
        match hints.take(MAX_MEMBERS).collect::<Vec<_>>().join(" ") {
            hints if hints.is_empty() => self.code_of(declaration),
            hints => format!("/// {hints}\n{}", self.code_of(declaration)),
        }
    }

    /// Its bytes count in the whole text.
    pub fn hover(&self, offset: usize, language: Language) -> Option<Hover> {
        let of_built_in = |built_in: &BuiltIn, bytes| {
            let mark = if built_in.kind == Kind::Attribute { "@" } else { "" };
            let code = built_in.forms.iter().map(|form| format!("{mark}{form}")).collect::<Vec<_>>().join("\n");
            Some(Hover { bytes, code, doc: built_in.long_doc(language), field: None })
                .filter(|own| !own.doc.is_empty() || built_in.kind == Kind::Function)
        };
        if let Some(comment) = self.comment_at(offset) {
            let place = |line: &str| line.as_ptr().addr() - self.text.as_ptr().addr();
            let line = hints::lines(comment).filter(|line| place(line) <= offset).last()?;
            let hint = directives(line).find(|hint| hint.range.contains(&(offset - place(line))))?;
            let bytes = place(line) + hint.range.start..place(line) + hint.range.start + 1 + hint.name.len();
            return of_built_in(
                built_ins::find("hints", hint.name).filter(|_| comment.kind == tokens::Kind::Doc)?,
                bytes,
            );
        }
        let at = self.word_at(offset)?;
        let (bytes, word) = (self.code[at].range(), self.code[at].text);
        match self.meanings[at] {
            Meaning::Declared(declaration) => Some(Hover {
                bytes,
                code: self.long_code_of(declaration),
                doc: self.doc_of(declaration, language),
                field: self.field_at(at),
            }),
            Meaning::Component => {
                let code = format!("{word}: {}", self.type_name(self.types[at].concrete())?);
                Some(Hover { bytes, code, doc: String::new(), field: self.field_at(at) })
            }
            _ => {
                let placed = self.words_after(0..at).and_then(|section| built_ins::find(section, word));
                of_built_in(placed.or_else(|| built_ins::named(word, self.syntax).next())?, bytes)
            }
        }
    }

    /// The section of the built-ins from which a word must come, if it follows these tokens.
    pub fn words_after(&self, before: Range<usize>) -> Option<&'static str> {
        let last: Vec<_> = self.code[before].iter().rev().take(6).map(|token| token.text).collect();
        let is_storage = |name: &str| name.starts_with("texture_storage");
        Some(match last[..] {
            _ if self.syntax.is_like_c() => return None,
            ["@", ..] => "attributes",
            ["(", "builtin", "@", ..] => "inputs and outputs",
            ["(", "interpolate", "@", ..] | [",", _, "(", "interpolate", "@", ..] => "interpolation",
            ["<", "var" | "ptr", ..] => "address spaces",
            [",", _, "<", "var", ..] | [",", _, ",", _, "<", "ptr"] => "access",
            [",", _, "<", name, ..] if is_storage(name) => "access",
            ["<", name, ..] if is_storage(name) => "formats",
            _ => return None,
        })
    }

    /// The path of the uniform or override that a name reads, as far as it is fixed.
    fn field_at(&self, at: usize) -> Option<String> {
        let (mut root, mut end) = (at, at + 1);
        while root > 1 && self.code[root - 1].text == "." {
            root -= 2;
            while self.code[root].text == "]" {
                let (close, mut depth) = (root, 0);
                let open = (0..=close).rev().find(|&at| {
                    depth += i32::from(self.code[at].text == "]") - i32::from(self.code[at].text == "[");
                    depth == 0
                })?;
                if close != open + 2 || self.code[open + 1].text.parse::<u32>().is_err() {
                    end = open;
                }
                root = open.checked_sub(1)?;
            }
        }
        let components = (root..end).find(|&at| self.meanings[at] == Meaning::Component);
        let rest = self.code[root + 1..components.map_or(end, |at| at - 1).max(root + 1)].iter();
        Some(self.path_to(self.declaration_of(root)?, 8)? + &rest.map(|token| token.text).collect::<String>())
    }

    /// For a member, through the first uniform that holds its struct.
    fn path_to(&self, declaration: usize, depth: usize) -> Option<String> {
        let (own, name) = (&self.declarations[declaration], self.name(declaration));
        let is_field = |declaration: usize| {
            let own = &self.declarations[declaration];
            self.code[own.lead.start..own.name]
                .iter()
                .any(|token| matches!(token.text, "uniform" | "override" | "cbuffer"))
        };
        let Some(structure) = own.owner.filter(|_| own.kind == Kind::Member) else {
            return is_field(declaration).then(|| name.into());
        };
        let holds = |&at: &usize| {
            let holder = &self.declarations[at];
            holder.ty == Type::Struct(structure) && matches!(holder.kind, Kind::Variable | Kind::Member)
        };
        let depth = depth.checked_sub(1)?;
        let mut holders = (0..self.declarations.len()).filter(holds).take(2);
        let held = holders.find_map(|holder| self.path_to(holder, depth)).map(|path| format!("{path}.{name}"));
        held.or_else(|| is_field(structure).then(|| name.into()))
    }

    pub fn call(&self, offset: usize, language: Language) -> Option<Call> {
        let mut around = self.calls.iter().filter(|call| (call.inside.start..=call.inside.end).contains(&offset));
        let call = around.next().filter(|_| self.comment_at(offset).is_none())?;
        let argument = call.arguments.partition_point(|(start, _)| *start <= offset) - 1;
        let (signatures, active, doc) = match self.declaration_of(call.name) {
            Some(callee) => {
                let signatures = self.signatures_of(callee);
                let fitting = signatures.iter().position(|own| own.parameters.len() >= call.arguments.len());
                (signatures, fitting.unwrap_or(0), self.doc_of(callee, language))
            }
            None => {
                let built_in = built_ins::named(self.code[call.name].text, self.syntax).next()?;
                let types: Vec<_> = call.arguments.iter().map(|(_, ty)| *ty).collect();
                (built_in.signatures(), built_in.best(self, &types), built_in.doc(language).into())
            }
        };
        (!signatures.is_empty()).then_some(Call { signatures, active, argument, doc })
    }

    /// Of a function and its overloads, or of a struct's constructor.
    fn signatures_of(&self, callee: usize) -> Vec<Signature> {
        let mut all = Vec::new();
        for (at, own) in self.declarations.iter().enumerate() {
            if own.first != self.declarations[callee].first || (own.kind != Kind::Function && own.parts.is_empty()) {
                continue;
            }
            let (mut label, mut parameters) = (format!("{}(", self.name(at)), Vec::new());
            for &part in &own.parts {
                label.push_str(if parameters.is_empty() { "" } else { ", " });
                let start = label.len();
                label.push_str(&self.code_of(part));
                parameters.push(start..label.len());
            }
            label.push(')');
            label.extend(self.type_name(own.ty).filter(|_| own.kind == Kind::Function).map(|ty| format!(" -> {ty}")));
            let signature = Signature { label, parameters };
            if all.len() < MAX_MEMBERS && !all.contains(&signature) {
                all.push(signature);
            }
        }
        all
    }
}
