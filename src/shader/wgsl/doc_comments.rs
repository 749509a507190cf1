//! naga misplaces or drops some doc comments, so they are read from the text.

use crate::shader::tokens::{Kind, Token, tokens};

/// Each doc comment with the field that it belongs to.
pub fn find(text: &str) -> Vec<((&str, &str), Token<'_>)> {
    let (mut found, mut waiting) = (Vec::new(), Vec::new());
    let (mut depth, mut structure, mut declaring) = (0, "", false);
    // The last field, while we are still on its line.
    let mut on_this_line = None;
    let (mut previous, mut previous_end) = ("", 0);
    for token in tokens(text) {
        if text[previous_end..token.start].contains('\n') {
            on_this_line = None;
        }
        previous_end = token.range().end;
        if token.is_comment() {
            match (token.kind, on_this_line) {
                (Kind::Doc, Some(owner)) => found.push((owner, token)),
                (Kind::Doc, None) => waiting.push(token),
                _ => {}
            }
            continue;
        }
        match token.text {
            "{" | "}" | ";" => {
                depth += i32::from(token.text == "{") - i32::from(token.text == "}");
                structure = if token.text == "{" { structure } else { "" };
                declaring = false;
                waiting.clear();
            }
            "var" | "override" => declaring = depth == 0,
            ":" | "=" if declaring || !structure.is_empty() => {
                let owner = (structure, previous);
                found.extend(waiting.drain(..).map(|comment| (owner, comment)));
                (on_this_line, declaring) = (Some(owner), false);
            }
            name if previous == "struct" => structure = name,
            _ => {}
        }
        previous = token.text;
    }
    found
}
