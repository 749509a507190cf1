//! Cuts WGSL into its module-scope declarations, even where a brace or a `;` is missing.

use std::ops::Range;

use super::tokens::{Kind, Token};

/// It starts a declaration wherever it stands.
fn is_only_outside(token: &Token) -> bool {
    matches!(token.text, "fn" | "struct" | "override" | "alias")
}

fn is_keyword(token: &Token) -> bool {
    token.kind == Kind::Word && (is_only_outside(token) || matches!(token.text, "const" | "var" | "const_assert"))
}

/// A declaration with its attributes, or whatever else stands between two. All counts in tokens.
#[derive(Clone, Debug)]
pub struct Item {
    pub tokens: Range<usize>,
    pub keyword: Option<usize>,
    pub name: Option<usize>,
    /// Its first `{`.
    pub brace: Option<usize>,
    /// Its braces match, and it ends with `}` or `;`.
    pub is_whole: bool,
}

impl Item {
    /// From the brace on.
    pub fn body(&self) -> Range<usize> {
        self.brace.unwrap_or(self.tokens.end)..self.tokens.end
    }

    pub fn bytes(&self, code: &[Token]) -> Range<usize> {
        code[self.tokens.start].start..code[self.tokens.end - 1].range().end
    }

    /// For one that was found in tokens from this one on.
    pub fn shifted(self, by: usize) -> Self {
        let [keyword, name, brace] = [self.keyword, self.name, self.brace].map(|at| Some(at? + by));
        Self { tokens: self.tokens.start + by..self.tokens.end + by, keyword, name, brace, ..self }
    }

    fn new(code: &[Token], tokens: Range<usize>) -> Self {
        let brace = tokens.clone().find(|&at| code[at].text == "{");
        let keyword = (tokens.start..brace.unwrap_or(tokens.end)).find(|&at| is_keyword(&code[at]));
        let name =
            keyword.filter(|&at| code[at].text != "const_assert").and_then(|at| name_after(&code[..tokens.end], at));
        let is_whole = matches!(code[tokens.end - 1].text, "}" | ";") && is_balanced(&code[tokens.clone()]);
        Self { tokens, keyword, name, brace, is_whole }
    }
}

/// `code` is the text's tokens, without comments. Each is in one item.
pub fn items(text: &str, code: &[Token]) -> Vec<Item> {
    let (mut cuts, mut start) = (vec![0], 0);
    for stretch in code.chunk_by(|_, next| !is_only_outside(next)) {
        let first = with_attributes(code, start);
        cuts.push(first);
        // Where the braces do not match, indentation tells what is outside them.
        let (is_sound, margin) = (is_balanced(stretch), indentation(text, code[first].start).unwrap_or(0));
        let mut depth = 0;
        for (at, token) in (start..).zip(stretch) {
            depth += nesting(token);
            if at > start && is_keyword(token) {
                let first = with_attributes(code, at);
                let is_at_margin = || indentation(text, code[first].start).is_some_and(|own| own <= margin);
                cuts.extend(if is_sound { depth == 0 } else { is_at_margin() }.then_some(first));
            } else if is_sound && depth == 0 && matches!(token.text, "}" | ";") {
                cuts.push(at + 1);
            }
        }
        start += stretch.len();
    }
    cuts.push(code.len());
    cuts.sort_unstable();
    cuts.windows(2).filter(|pair| pair[0] < pair[1]).map(|pair| Item::new(code, pair[0]..pair[1])).collect()
}

/// The name that a keyword such as `var` declares.
pub fn name_after(code: &[Token], keyword: usize) -> Option<usize> {
    let mut at = keyword + 1;
    if code.get(at)?.text == "<" {
        at += 1 + code[at..].iter().take(8).position(|token| token.text == ">")?;
    }
    (code.get(at)?.kind == Kind::Word).then_some(at)
}

/// The white space before an offset, if nothing else is on its line before it.
pub fn indentation(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n')).then_some(offset - before.len())
}

fn nesting(token: &Token) -> i32 {
    match token.text.as_bytes() {
        [b'{'] => 1,
        [b'}'] => -1,
        _ => 0,
    }
}

fn is_balanced(code: &[Token]) -> bool {
    code.iter().try_fold(0, |depth, token| Some(depth + nesting(token)).filter(|depth| *depth >= 0)) == Some(0)
}

/// The first token of the attributes before a keyword.
fn with_attributes(code: &[Token], mut first: usize) -> usize {
    /// No attribute has longer arguments, and broken code must not be searched to its start.
    const REACH: usize = 256;
    loop {
        let mut depth = 0;
        let name = (0..first).rev().take(REACH).find(|&at| {
            depth += i32::from(code[at].text == ")") - i32::from(code[at].text == "(");
            depth == 0 && code[at].text != "("
        });
        match name.filter(|&name| name > 0 && code[name - 1].text == "@" && !is_keyword(&code[name])) {
            Some(name) => first = name - 1,
            None => return first,
        }
    }
}
