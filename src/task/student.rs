//! Whose work it is.

use std::path::Path;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::shader::lookalikes::Lookalike;
use crate::state;

const FILE: &str = "student.ron";
const MAX_NAME_CHARACTERS: usize = 60;
/// On one letter. More would only scribble over the neighbours.
const MAX_MARKS: usize = 5;
/// Persian and Sinhala spell with these.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Student {
    /// Empty until the student gives one.
    pub name: String,
    /// Random, and the same for as long as the state folder lasts.
    pub id: String,
}

impl Student {
    /// The one that this folder knows, or else a new one that it knows from now on.
    pub fn load(state_folder: Option<&Path>) -> Self {
        // Only letters, so that no spreadsheet takes it for a number.
        let letters = host().random().into_iter().map(|byte| char::from(b'a' + byte % 26));
        let mut student = Self { name: String::new(), id: letters.collect() };
        let keep = |folder: &Path| {
            state::update(&folder.join(FILE), |known| {
                student = known.unwrap_or(student.clone());
                student.clone()
            })
        };
        if let Some(Err(problem)) = state_folder.map(keep) {
            log::warn!("{}", problem.into_warning());
        }
        student
    }

    pub fn rename(&mut self, name: &str, state_folder: Option<&Path>) -> Result<(), Diagnostic> {
        self.name = Self::plain_name(name);
        state_folder.map_or(Ok(()), |folder| state::update(&folder.join(FILE), |_| self.clone()))
    }

    /// On one short line, with Hangul composed and nothing that cannot be seen.
    pub fn plain_name(given: &str) -> String {
        let seen = given.nfc().filter_map(|c| match Lookalike::of(c).map(|found| found.ascii) {
            Some(None) if !JOINERS.contains(&c) => None,
            None if matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}') => None,
            Some(Some(' ')) => Some(' '),
            _ => Some(if c.is_control() { ' ' } else { c }),
        });
        let mut marks = 0;
        let text = String::from_iter(seen.filter(|&c| {
            marks = if is_combining_mark(c) { marks + 1 } else { 0 };
            marks <= MAX_MARKS
        }));
        let words = text.split_whitespace().filter(|word| !word.trim_matches(JOINERS).is_empty());
        let words = words.collect::<Vec<_>>().join(" ");
        words.chars().take(MAX_NAME_CHARACTERS).collect::<String>().trim_end().to_owned()
    }
}
