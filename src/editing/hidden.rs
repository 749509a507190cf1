//! The bodies of tasks' functions, left out of a text while it is edited.

use std::borrow::Cow;

use crate::scene::functions_in;
use crate::shader::tokens::tokens;
use crate::sources::with_replaced;

const MARK: &str = "/* hidden: ";

/// Each body becomes a comment of as many lines and bytes, so that places in the file stay what they are.
#[derive(Debug, Default)]
pub struct Hidden {
    pub functions: Vec<String>,
    /// By the function's name.
    bodies: Vec<(String, String)>,
}

impl Hidden {
    pub fn new(functions: Vec<String>) -> Self {
        Self { functions, bodies: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    /// The text without them. Those of earlier texts are kept too, since undo can bring their comments back.
    pub fn take_from(&mut self, text: &str) -> String {
        let mut shown = text.to_owned();
        for name in &self.functions {
            let Some(function) = functions_in(&shown, std::slice::from_ref(name)).pop() else { continue };
            let code = &shown[function.clone()];
            let Some(brace) = tokens(code).find(|token| token.text == "{") else { continue };
            let inside = &code[brace.start + 1..code.len() - 1];
            let (body, start) = (inside.trim().to_owned(), function.end - 1 - inside.trim_start().len());
            if body.is_empty() {
                continue;
            }
            let mut blank: String =
                body.bytes().map(|byte| if matches!(byte, b'\r' | b'\n') { byte.into() } else { ' ' }).collect();
            let mark = format!("{MARK}{name}");
            let room = blank.len() - blank.trim_start_matches(' ').len();
            blank.replace_range(..room.min(mark.len()), &mark);
            let comment = format!("{}*/", blank.strip_suffix("  ").or(blank.strip_suffix(' ')).unwrap_or(&blank));
            shown.replace_range(start..start + body.len(), &comment);
            self.bodies.retain(|(known, _)| known != name);
            self.bodies.push((name.clone(), body));
        }
        shown
    }

    /// The text with them.
    pub fn put_into<'a>(&self, shown: &'a str) -> Cow<'a, str> {
        if self.is_empty() {
            return shown.into();
        }
        let marks = tokens(shown).filter(|token| token.text.ends_with("*/"));
        let bodies = marks.filter_map(|token| {
            let name = tokens(token.text.strip_prefix(MARK)?).next()?.text;
            Some((token.range(), &self.bodies.iter().find(|(known, _)| known == name)?.1))
        });
        with_replaced(shown, bodies).into()
    }
}
