//! The names in a key, a formula or a line of code, such as `actors[2].radius`.

use std::ops::Range;

use crate::shader::tokens::{Kind, tokens};

/// A longer path names nothing.
const MAX_SEGMENTS: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Segment<'a> {
    /// Empty for what is no name, such as the call in `f().x`.
    pub name: &'a str,
    pub bytes: Range<usize>,
    /// As in `[2]`. One that is computed counts as 0.
    pub indices: String,
}

pub fn written(path: &[Segment]) -> String {
    path.iter().map(|segment| [segment.name, &segment.indices].concat()).collect::<Vec<_>>().join(".")
}

/// Those within `bytes` of the text.
pub fn paths(text: &str, bytes: Range<usize>) -> Vec<Vec<Segment<'_>>> {
    let (mut all, mut open) = (Vec::<Vec<Segment>>::new(), Vec::new());
    let (mut current, mut previous) = (None::<usize>, "");
    for token in tokens(&text[bytes.clone()]).filter(|token| !token.is_comment()) {
        let start = bytes.start + token.start;
        current = match (token.kind, token.text) {
            (Kind::Word, name) => {
                let index = current.filter(|&index| previous == "." && all[index].len() < MAX_SEGMENTS);
                let index = index.unwrap_or_else(|| {
                    all.push(Vec::from_iter((previous == ".").then(Segment::default)));
                    all.len() - 1
                });
                all[index].push(Segment { name, bytes: start..start + name.len(), indices: String::new() });
                Some(index)
            }
            (_, ".") => current,
            (_, "[") => {
                open.push((current, start + 1));
                None
            }
            (_, "]") => open.pop().and_then(|(outer, from)| {
                let index = text[from..start].trim().parse::<u32>().unwrap_or(0);
                all[outer?].last_mut()?.indices += &format!("[{index}]");
                outer
            }),
            _ => None,
        };
        previous = token.text;
    }
    all
}
