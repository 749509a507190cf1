//! Reading RON so that every value remembers where it was written.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{DeserializeOwned, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::diagnostic::Diagnostic;
use crate::shader::lookalikes::Lookalike;
use crate::sources::SourceFile;

fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        .with_recursion_limit(64)
}

pub fn parse<'a, T: Deserialize<'a>>(file: &'a SourceFile) -> Result<T, Diagnostic> {
    options().from_str(&file.text).map_err(|error| {
        let offset = |position: ron::error::Position| {
            let line: usize = file.text.split_inclusive('\n').take(position.line - 1).map(str::len).sum();
            line + file.text[line..].chars().take(position.col - 1).map(char::len_utf8).sum::<usize>()
        };
        let (start, end) = (offset(error.span.start), offset(error.span.end));
        // ron's span opens where the last token closed, which may be a line earlier.
        let start = end - file.text[start.min(end)..end].trim_start().len();
        match &error.code {
            ron::Error::NoSuchStructField { expected, found, .. } => {
                file.error(start..end, format!("unknown key `{found}`")).suggest(found, *expected)
            }
            ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                file.error(start..end, format!("unknown choice `{found}`")).suggest(found, *expected)
            }
            code => {
                let pasted = [start, end].into_iter().find_map(|at| {
                    let found = Lookalike::of(file.text[at..].chars().next()?)?;
                    Some(file.error(at..at + found.character.len_utf8(), found.to_string()).hint(found.cure()))
                });
                pasted.unwrap_or_else(|| file.error(start..end, code.to_string()))
            }
        }
    })
}

/// What may stand at a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Keys(&'static [&'static str]),
    Choices(&'static [&'static str]),
    Other,
}

/// What may follow the start of a text, such as `(passes: [`. The parser says so when it refuses a word there.
pub fn expected<T: DeserializeOwned>(opening: &str) -> Expected {
    match options().from_str::<T>(&format!("{opening}_:")).map_err(|error| error.code) {
        Err(ron::Error::NoSuchStructField { expected, found, .. }) if found == "_" => Expected::Keys(expected),
        Err(ron::Error::NoSuchEnumVariant { expected, found, .. }) if found == "_" => Expected::Choices(expected),
        Err(ron::Error::ExpectedBoolean) => Expected::Choices(&["true", "false"]),
        _ => Expected::Other,
    }
}

/// A value and the text it was parsed from.
#[derive(Clone, Debug, Default)]
pub struct Located<T> {
    pub value: T,
    /// Memory addresses inside the file's text, which is all that a `Deserialize` can learn.
    addresses: Range<usize>,
}

impl<T> Located<T> {
    /// The bytes that this covers in the file it came from; none if it was made in code.
    pub fn range(&self, file: &SourceFile) -> Option<Range<usize>> {
        let base = file.text.as_ptr().addr();
        let range = self.addresses.start.checked_sub(base)?..self.addresses.end - base;
        (range.end <= file.text.len()).then_some(range)
    }

    pub fn error(&self, file: &SourceFile, message: impl Into<String>) -> Diagnostic {
        match self.range(file) {
            Some(range) => file.error(range, message),
            None => Diagnostic::error(message).in_file(&file.path),
        }
    }

    pub fn map<U>(&self, convert: impl FnOnce(&T) -> U) -> Located<U> {
        Located { value: convert(&self.value), addresses: self.addresses.clone() }
    }
}

impl<T> From<T> for Located<T> {
    fn from(value: T) -> Self {
        Self { value, addresses: 0..0 }
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.trim().get_ron();
        let value = options().from_str(text).map_err(|error| D::Error::custom(error.code))?;
        let start = text.as_ptr().addr();
        Ok(Self { value, addresses: start..start + text.len() })
    }
}

/// A map in the order written, duplicates included: ron would silently keep the last.
#[derive(Clone, Debug)]
pub struct Entries<V>(pub Vec<(Located<String>, V)>);

impl<V> Default for Entries<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder<V>(PhantomData<V>);

        impl<'de, V: Deserialize<'de>> Visitor<'de> for InOrder<V> {
            type Value = Entries<V>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a map such as { \"name\": value }")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
            }
        }

        deserializer.deserialize_map(InOrder(PhantomData))
    }
}
