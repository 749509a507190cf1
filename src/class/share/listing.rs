//! Source as the page shows it: text, what to colour, and the lines of the latest change.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value, json};
use similar::{DiffTag, TextDiff};

use crate::protocol::Section;
use crate::shader::highlight::{Class, highlight};
use crate::sources::SourceFile;

/// Of all listings together. The rest is in the download.
const MAX_LISTED_BYTES: usize = 512 << 10;

#[derive(Default)]
pub struct Listings {
    main: String,
    files: HashMap<String, (Arc<str>, Value)>,
    change: Value,
}

impl Listings {
    pub fn sections(&mut self, main: &str, code: &[(String, SourceFile)]) -> Vec<(Section, Value)> {
        if self.main != main {
            *self = Self { main: main.to_owned(), ..Self::default() };
        }
        let (mut sources, mut changes, mut room) = (Map::new(), Map::new(), MAX_LISTED_BYTES);
        for (name, file) in code {
            let Some(left) = room.checked_sub(file.text.len()) else { continue };
            room = left;
            let old = self.files.get(name).map(|(text, _)| text.clone());
            if old.as_ref() != Some(&file.text) {
                changes.extend(old.map(|old| (name.clone(), json!(changed_lines(&old, &file.text)))));
                self.files.insert(name.clone(), (file.text.clone(), listing(&file.text)));
            }
            sources.insert(name.clone(), self.files[name].1.clone());
        }
        self.files.retain(|name, _| sources.contains_key(name));
        if !changes.is_empty() {
            self.change = changes.into();
        }
        let tabs = json!(sources.keys().collect::<Vec<_>>());
        vec![(Section::Sources, sources.into()), (Section::Tabs, tabs), (Section::Change, self.change.clone())]
    }
}

/// `runs` is a list such as `keyword:2 1 function:5`, with lengths in UTF-16 units as a browser counts them.
fn listing(text: &str) -> Value {
    let text = text.replace("\r\n", "\n");
    let run = |(class, bytes): (Class, std::ops::Range<usize>)| match (class, text[bytes].encode_utf16().count()) {
        (Class::Plain, length) => length.to_string(),
        (class, length) => format!("{class:?}:{length}").to_ascii_lowercase(),
    };
    let runs: Vec<_> = highlight(&text).into_iter().map(run).collect();
    json!({ "text": text, "runs": runs.join(" ") })
}

/// Each stretch as its first line, from 1, and how many lines it has now: none where lines were only taken out.
fn changed_lines(old: &str, new: &str) -> Vec<[usize; 2]> {
    let (old, new) = (old.replace("\r\n", "\n"), new.replace("\r\n", "\n"));
    let diff = TextDiff::configure().timeout(Duration::from_millis(20)).diff_lines(&old, &new);
    let changes = diff.ops().iter().map(|op| op.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
    changes.map(|(_, _, lines)| [lines.start + 1, lines.len()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_lines_of_the_new_text_whatever_its_line_ends() {
        assert_eq!(changed_lines("a\nb\nc\nd\ne\n", "a\r\nB\r\nB\r\nc\r\ne\r\n"), [[2, 2], [5, 0]]);
    }

    #[test]
    fn runs_count_as_a_browser_does() {
        assert_eq!(listing("// 풀🌱\r\nfn")["runs"], "comment:6 1 keyword:2");
    }
}
