//! Shadertoy's tabs, and what people call their files.

use crate::sources::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tab {
    Common,
    Sound,
    /// By its letter or digit.
    Buffer(char),
    Cube,
    Image,
}

/// A name's letters and digits, in lower case.
pub fn plain(name: &str) -> String {
    fold(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

impl Tab {
    /// The plain ways to write each, longer before shorter.
    fn spellings() -> impl Iterator<Item = (Self, String)> {
        let marks = ('a'..='d').chain('0'..='4');
        let buffers =
            marks.flat_map(|mark| ["buffer", "buff", "buf"].map(|word| (Self::Buffer(mark), format!("{word}{mark}"))));
        let others = [
            (Self::Common, "common"),
            (Self::Sound, "sound"),
            (Self::Buffer('a'), "buffer"),
            (Self::Cube, "cubemapa"),
            (Self::Cube, "cubea"),
            (Self::Image, "mainimage"),
            (Self::Image, "image"),
            (Self::Image, "main"),
        ];
        buffers.chain(others.map(|(tab, spelling)| (tab, spelling.into())))
    }

    pub fn spelt(word: &str) -> Option<Self> {
        Self::spellings().find(|(_, spelling)| spelling == word).map(|(tab, _)| tab)
    }

    /// The tab that a name ends or begins with, and the rest, which the other tabs of its shader share. Numbers that
    /// only keep the files in order are no part of that.
    pub fn in_name(name: &str) -> Option<(Self, String)> {
        let name = plain(name);
        let at_end = Self::spellings().find_map(|(tab, spelling)| Some((tab, name.strip_suffix(&spelling)?)));
        let at_start = || Self::spellings().find_map(|(tab, spelling)| Some((tab, name.strip_prefix(&spelling)?)));
        let (tab, rest) = at_end.or_else(at_start)?;
        let is_count = rest.len() <= 2 && name.starts_with(rest) && rest.chars().all(|c| c.is_ascii_digit());
        Some((tab, if is_count { String::new() } else { rest.into() }))
    }

    /// As the site shows it.
    pub fn title(self) -> String {
        match self {
            Self::Buffer(mark) => format!("Buffer {}", mark.to_ascii_uppercase()),
            Self::Cube => "Cube A".into(),
            other => format!("{other:?}"),
        }
    }

    /// Of its pass and its texture.
    pub fn name(self) -> String {
        self.title().to_lowercase().replace(' ', "_")
    }
}
