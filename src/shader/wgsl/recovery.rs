//! naga's parser stops at the first mistake. With the code around that blanked, it gets to the next, and at last to
//! a module in which the validator finds its own.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use naga::Module;

use super::Wgsl;
use super::parse_errors::explain;
use crate::diagnostic::Diagnostic;
use crate::jobs;
use crate::shader::items::{Item, items};
use crate::shader::naga_mends::{ParseFailure, parse_wgsl};
use crate::shader::tokens::{Kind, Token, tokens};
use crate::shader::{Composed, check, further};

pub fn with_further(first: ParseFailure, source: &Composed) -> Diagnostic {
    let code: Vec<_> = tokens(&source.text).filter(|token| !token.is_comment()).collect();
    let items = items(&source.text, &code);
    let mut rest = Rest { text: source.text.clone(), code: &code, items: &items, emptied: HashSet::new() };
    let mut place = first.span();
    let mut problem = explain(first, source);
    for _ in 0..further::budget(source) {
        if place.to_range().and_then(|place| rest.leave_out(place.start)).is_none() {
            break;
        }
        match jobs::catch(|| Ok(parse_wgsl(&rest.text))) {
            Ok(Err(next)) => {
                place = next.span();
                problem.more.push(explain(next, source));
            }
            Ok(Ok(module)) => {
                let invalid = jobs::catch(|| Ok(rest.validate(module, source))).ok().flatten();
                problem.more.extend(invalid.into_iter().flat_map(Diagnostic::into_all));
                break;
            }
            Err(_) => break,
        }
    }
    problem
}

/// The text without what has been found wrong. Everything in it stays where it was.
struct Rest<'a> {
    text: String,
    code: &'a [Token<'a>],
    items: &'a [Item],
    /// The functions whose bodies are blank.
    emptied: HashSet<&'a str>,
}

impl Rest<'_> {
    /// None where going on would only report what follows from this mistake.
    fn leave_out(&mut self, offset: usize) -> Option<()> {
        let at = self.items.partition_point(|item| self.code[item.tokens.start].start <= offset).checked_sub(1)?;
        // What is missing from the end of one declaration shows at the start of the next.
        let is_open = |item: &&Item| !item.is_whole && self.is_untouched(item);
        let item = self.items[..at].last().filter(is_open).unwrap_or(&self.items[at]);
        let in_body = item.brace.is_some_and(|brace| self.code[brace].start <= offset);
        if in_body && self.empty(item).is_some() { Some(()) } else { self.remove(item) }
    }

    fn is_untouched(&self, item: &Item) -> bool {
        let first = &self.code[item.tokens.start];
        self.text.get(first.range()) == Some(first.text)
            && item.name.is_none_or(|name| !self.emptied.contains(self.code[name].text))
    }

    fn empty(&mut self, item: &Item) -> Option<()> {
        item.keyword.filter(|&keyword| self.code[keyword].text == "fn" && self.is_untouched(item))?;
        let (name, body) = (self.code[item.name?].text, self.code[item.brace?].start + 1..item.bytes(self.code).end);
        self.blank(Some(body.clone()).filter(|body| !body.is_empty())?);
        self.text.replace_range(body.end - 1..body.end, "}");
        self.emptied.insert(name);
        Some(())
    }

    /// With all that uses it, of which a function loses only its body if that is enough.
    fn remove(&mut self, item: &Item) -> Option<()> {
        let (code, items) = (self.code, self.items);
        let mut users = HashMap::<_, Vec<_>>::new();
        for user in items {
            for at in user.tokens.clone().filter(|&at| code[at].kind == Kind::Word) {
                users.entry(code[at].text).or_default().push((user, at));
            }
        }
        let mut gone = vec![code[item.name?].text];
        self.blank(item.bytes(code));
        while let Some(name) = gone.pop() {
            for (user, at) in users.remove(name).into_iter().flatten() {
                let is_left = self.text.get(code[at].range()) == Some(name);
                if is_left && !(user.body().contains(&at) && self.empty(user).is_some()) {
                    self.blank(user.bytes(code));
                    gone.extend(user.name.map(|name| code[name].text));
                }
            }
        }
        Some(())
    }

    fn blank(&mut self, bytes: Range<usize>) {
        self.text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
    }

    fn validate(&self, mut module: Module, source: &Composed) -> Option<Diagnostic> {
        module.entry_points.retain(|entry| !self.emptied.contains(entry.name.as_str()));
        for (_, function) in module.functions.iter_mut() {
            if function.name.as_deref().is_some_and(|name| self.emptied.contains(name)) {
                further::empty(function);
            }
        }
        check(&Wgsl, source, &mut module).err()
    }
}
