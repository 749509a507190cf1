//! What may be written at a place in a shader.

use std::collections::HashSet;
use std::ops::Range;

use super::built_ins::{self, BuiltIn};
use super::index::Index;
use super::types::Type;
use crate::analysis::{Completion, Completions, Kind};
use crate::course::lesson::Language;
use crate::file_kind::FileKind;
use crate::params::{Feed, key_names};
use crate::shader::tokens::{self, is_word_character};
use crate::sources::{self, Reader, SourceFile};

/// What starts a declaration outside WGSL's functions.
const OUTSIDE: [&str; 8] = ["fn", "struct", "const", "var", "override", "alias", "enable", "const_assert"];

pub fn word_around(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end_matches(is_word_character).len()
        ..text.len() - text[offset..].trim_start_matches(is_word_character).len()
}

/// `#include` itself, or a part of its path. None where the names of the code are wanted.
pub fn include(reader: &mut Reader, file: &SourceFile, offset: usize) -> Option<Completions> {
    let (before, after) = file.text.split_at(offset);
    let directive = before.rsplit('\n').next()?.trim_start().strip_prefix('#')?;
    if "include".starts_with(directive) {
        let item = Completion::new("include", Kind::Keyword).inserting("include \"", "\"");
        let is_last = after.lines().next().is_none_or(|rest| rest.trim().is_empty());
        return Some(Completions {
            bytes: word_around(&file.text, offset),
            items: Vec::from_iter(is_last.then_some(item)),
        });
    }
    if !["include", "define ", "if ", "ifdef ", "ifndef ", "elif ", "undef "]
        .iter()
        .any(|name| directive.starts_with(name))
    {
        return Some(Completions { bytes: offset..offset, items: Vec::new() });
    }
    let typed =
        directive.strip_prefix("include")?.trim_start().strip_prefix('"').filter(|typed| !typed.contains('"'))?;
    let name = typed.rsplit(['/', '\\']).next()?;
    let folder = sources::relative_to(&file.path, &typed[..typed.len() - name.len()]);
    let (mut items, mut folders) = (Vec::new(), Vec::new());
    for name in reader.list(&folder).into_iter().filter(|name| !name.starts_with('.')) {
        let path = folder.join(&name);
        match FileKind::of(&path) {
            Some(kind) if (kind.is_shader_code() || kind == FileKind::Header) && path != *file.path => {
                items.push(Completion::new(name, Kind::File))
            }
            None if sources::is_folder(&path) || !reader.list(&path).is_empty() => folders.push(name + "/"),
            _ => {}
        }
    }
    folders.extend(file.path.starts_with(&folder).then(|| "../".into()));
    items.extend(folders.into_iter().map(|name| Completion::new(name, Kind::Folder)));
    let end = offset + after.find(['"', '/', '\\', '\r', '\n']).unwrap_or(after.len());
    Some(Completions { bytes: offset - name.len()..end, items })
}

impl Index<'_> {
    /// For the word at these bytes of the whole text, which may be none.
    pub fn candidates(&self, word: Range<usize>, language: Language) -> Option<Vec<Completion>> {
        let is_called = self.text[word.end..].starts_with('(');
        let offer = |own: &BuiltIn| {
            let takes = own.forms[0].split_once('(').filter(|_| own.kind != Kind::Type && !is_called);
            let item = Completion::new(own.name, own.kind);
            let detail = own.forms.iter().find(|form| *form != own.name).map_or("", String::as_str);
            with_brackets(item, takes.map(|(_, rest)| !rest.starts_with(')'))).described(detail, own.doc(language))
        };
        let section = |name: &str| built_ins::section(name).map(offer).collect::<Vec<_>>();
        if let Some(comment) = self.comment_at(word.start) {
            let before = self.text.get(comment.start + 3..word.start).filter(|_| comment.kind == tokens::Kind::Doc)?;
            return match before.rsplit(char::is_whitespace).next()? {
                "@" => Some(section("hints")),
                "@auto(" => Some(Feed::names().map(|name| Completion::new(name, Kind::Value)).collect()),
                "@key(" => Some(key_names().map(|name| Completion::new(name, Kind::Value)).collect()),
                _ => None,
            };
        }
        let (before, at) = (self.before(word.start), self.word_at(word.start));
        let is_new_name = |at: usize| self.declaration_of(at).is_some_and(|own| self.declarations[own].name == at);
        if at.is_some_and(|at| self.code[at].kind == tokens::Kind::Number) {
            return None;
        }
        if let Some(words) = self.words_after(before.clone()) {
            return Some(section(words));
        }
        let last = before.clone().next_back();
        let (previous, second) = (last.map_or("", |at| self.code[at].text), before.rev().nth(1));
        if previous == "." {
            return Some(self.members_of(self.pointee(self.types[second?]), &self.text[word], language));
        }
        if at.is_some_and(is_new_name)
            || (!self.syntax.is_like_c() && (previous == "let" || OUTSIDE[..6].contains(&previous)))
        {
            return None;
        }
        let wants_type = !self.syntax.is_like_c()
            && (previous == ":" || (previous == ">" && second.is_some_and(|at| self.code[at].text == "-")));
        let is_inside =
            |at: usize| self.declarations[at].kind == Kind::Function && self.bytes_of(at).contains(&word.start);
        if !self.syntax.is_like_c()
            && !word.is_empty()
            && matches!(previous, "" | ";" | "}")
            && !(0..self.declarations.len()).any(is_inside)
        {
            return Some(OUTSIDE.iter().filter_map(|name| built_ins::find("keywords", name)).map(offer).collect());
        }
        let is_visible = |&at: &usize| {
            let Range { start, end } = self.declarations[at].scope;
            end > 0 && (start..=end).contains(&word.start)
        };
        let is_local = |&at: &usize| matches!(self.declarations[at].kind, Kind::Local | Kind::Parameter);
        let (locals, mut outer): (Vec<_>, Vec<_>) = (0..self.declarations.len()).filter(is_visible).partition(is_local);
        // The nearest local comes first and hides the others, and the host's declarations come last.
        outer.sort_by_key(|&at| self.declarations[at].name);
        let mut seen = HashSet::new();
        let declared = locals
            .into_iter()
            .rev()
            .chain(outer)
            .filter(|&at| !self.name(at).starts_with("sward_") && seen.insert(self.name(at)));
        let mut items: Vec<_> = declared.map(|at| self.offer(at, is_called, language)).collect();
        let starts_statement = matches!(previous, "" | ";" | "{" | "}" | "else");
        for words in ["functions", "types", "keywords"] {
            let at = if words == "keywords" && starts_statement { 0 } else { items.len() };
            let words = [self.syntax.prefix(), words].concat();
            items.splice(at..at, section(&words).into_iter().filter(|item| !seen.contains(item.label.as_str())));
        }
        items.retain(|item| !wants_type || item.kind == Kind::Type);
        Some(items)
    }

    fn offer(&self, declaration: usize, is_called: bool, language: Language) -> Completion {
        let own = &self.declarations[declaration];
        let takes = (own.kind == Kind::Function && !is_called).then_some(!own.parts.is_empty());
        let item = with_brackets(Completion::new(self.name(declaration), own.kind), takes);
        item.described(self.code_of(declaration), self.doc_of(declaration, language))
    }

    fn members_of(&self, ty: Type, typed: &str, language: Language) -> Vec<Completion> {
        let typed_as = |name: &str, ty: Type| {
            let detail = self.type_name(ty.concrete()).map(|ty| format!("{name}: {ty}")).unwrap_or_default();
            Completion::new(name, Kind::Member).described(detail, "")
        };
        match ty {
            Type::Struct(own) => {
                self.declarations[own].parts.iter().map(|&part| self.offer(part, false, language)).collect()
            }
            Type::Numbers(_, 1, 2..) => {
                let usual = ["x", "y", "z", "w", "xy", "xz", "yz", "zw", "xyz", "r", "g", "b", "a", "rg", "rgb"];
                // Whatever has been typed stays what it is, and may go on.
                let longer = "xyzwrgba".chars().filter(|_| !typed.is_empty()).map(|next| format!("{typed}{next}"));
                let mut seen = HashSet::new();
                let all = [typed.to_owned()].into_iter().chain(usual.map(String::from)).chain(longer);
                let all = all.filter(|letters| !letters.is_empty() && seen.insert(letters.clone()));
                all.filter_map(|letters| Some(typed_as(&letters, ty.swizzled(&letters)?))).collect()
            }
            _ => self.results(ty).into_iter().flatten().map(|(name, ty)| typed_as(name, ty)).collect(),
        }
    }
}

/// For something that is called: whether it takes arguments.
fn with_brackets(item: Completion, takes_arguments: Option<bool>) -> Completion {
    let name = item.label.clone();
    match takes_arguments {
        Some(true) => item.inserting(&format!("{name}("), ")"),
        Some(false) => item.inserting(&format!("{name}()"), ""),
        None => item,
    }
}
