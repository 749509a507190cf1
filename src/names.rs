//! Names as words. Whatever goes by a name goes by whole words, never by the letters inside one.

use heck::ToSnakeCase;

/// Words that may follow what a name is about, to say which one it is or which space it is in.
const QUALIFIERS: [&str; 12] = ["in", "out", "attr", "attrib", "os", "ws", "vs", "world", "local", "xy", "xyz", "d"];

/// A name without case or underscores.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|&c| c != '_').flat_map(char::to_lowercase).collect()
}

/// The words of a name in lower case, without numbers: `a_texCoord0` is `a`, `tex` and `coord`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name(Vec<String>);

impl Name {
    pub fn new(name: &str) -> Self {
        let snake = name.to_snake_case();
        Self(snake.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect())
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.words().any(|word| words.contains(&word))
    }

    /// Like [`Self::has_any`], but not after a word that denies it, as in `no_repeat`.
    pub fn affirms_any(&self, words: &[&str]) -> bool {
        let before = std::iter::once("").chain(self.words());
        self.words().zip(before).any(|(word, before)| words.contains(&word) && !["no", "non", "not"].contains(&before))
    }

    /// Whether its last words, run together, are one of these: `worldNormal` is a normal, and `normal_scale` is not.
    pub fn ends_with_any(&self, endings: &[&str]) -> bool {
        let qualifiers = self.words().rev().take_while(|word| QUALIFIERS.contains(word)).count();
        let words = &self.0[..self.0.len() - qualifiers];
        (1..=words.len().min(3)).any(|count| endings.contains(&words[words.len() - count..].concat().as_str()))
    }
}
