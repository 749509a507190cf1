//! The hints of the fields: those in comments, and those that a declaration implies.

use std::sync::Arc;

use naga::{Module, Span, TypeInner};

use super::code::is_numeric_type;
use super::constant_buffers::Member;
use super::outline::{Outline, Variable};
use super::resources::LOOSE;
use crate::diagnostic::Diagnostic;
use crate::shader::Composed;
use crate::shader::glsl::lexer::{Doc, Token};
use crate::shader::glsl::{Note, read_hints};
use crate::shader::hints::{HintTable, parse_number};

/// `transposed` are the matrices that need a camera's matrix transposed.
pub fn read(
    module: &Module,
    outline: &Outline,
    transposed: Vec<Member>,
    source: &mut Composed,
    warnings: &mut Vec<Diagnostic>,
) -> HintTable {
    let loose = module.global_variables.iter().find(|(_, variable)| variable.name.is_none());
    let loose = match loose.map(|(_, variable)| &module.types[variable.ty].inner) {
        Some(TypeInner::Struct { members, .. }) => &members[..],
        _ => &[],
    };
    let is_loose = |own: &Variable| loose.iter().any(|member| member.name.as_deref() == Some(&own.name.text));
    let globals = outline.globals.iter().map(|own| (if is_loose(own) { LOOSE } else { "" }, own));
    let members = outline.structs.iter().flat_map(|(name, members)| members.iter().map(move |own| (*name, own)));
    let mut notes = Vec::new();
    for (structure, own) in globals.chain(members) {
        let mut implied = Vec::from_iter(own.words.iter().any(|word| is_bool(word)).then(|| "@toggle".to_owned()));
        if !structure.is_empty()
            && !own.initializer.is_empty()
            && !own.docs.iter().any(|doc| doc.text.contains("@default"))
        {
            match numbers(own.initializer).filter(|_| !own.is_array && !own.words.iter().any(|word| is_matrix(word))) {
                Some(numbers) => implied.push(format!("@default({})", numbers.join(", "))),
                None => {
                    let problem =
                        own.name.problem("only plain numbers initialise a field").hint("write `/// @default(…)`");
                    warnings.push(problem.locate(source).into_warning());
                }
            }
        }
        let implied = implied.into_iter().map(|hint| Doc { text: format!("/// {hint}").into(), span: Span::UNDEFINED });
        let note = |doc| Note { structure: structure.into(), member: own.name.text.clone(), doc };
        notes.extend(implied.chain(own.docs.iter().copied().cloned()).map(note));
    }
    let mut hints = read_hints(&notes, source, warnings);
    for member in transposed {
        Arc::make_mut(hints.entry(member).or_default()).transposes_feed = true;
    }
    hints
}

fn is_bool(word: &str) -> bool {
    matches!(word, "bool" | "bool2" | "bool3" | "bool4")
}

fn is_matrix(word: &str) -> bool {
    word == "matrix" || matches!(word.as_bytes(), [.., b'2'..=b'4', b'x', b'2'..=b'4'])
}

/// Those of `0.5`, `float3(1, -2, 3)` or `{ 1, 2 }`.
fn numbers(initializer: &[Token]) -> Option<Vec<String>> {
    let list = match initializer {
        [name, open, list @ .., _] if is_numeric_type(&name.text) && open.is("(") => list,
        [open, list @ .., _] if open.is("{") => list,
        single => single,
    };
    let number = |tokens: &[Token]| parse_number(&tokens.iter().map(|token| &*token.text).collect::<String>()).ok();
    list.split(|token| token.is(",")).map(|tokens| Some(number(tokens)?.to_string())).collect()
}
