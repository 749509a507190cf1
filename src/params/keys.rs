//! The keyboard. A key is known by its place, under the code that JavaScript gives it on a US layout.

use serde::{Deserialize, Serialize};

use crate::names::plain_name;

/// All but letters, digits and F1 to F12. The documented name comes first.
#[rustfmt::skip]
const NAMED: [(&str, u8); 42] = [
    ("Backspace", 8), ("Tab", 9), ("Enter", 13), ("Return", 13), ("Shift", 16), ("Control", 17), ("Ctrl", 17),
    ("Alt", 18), ("Pause", 19), ("CapsLock", 20), ("Space", 32), ("Spacebar", 32), ("PageUp", 33), ("PageDown", 34),
    ("End", 35), ("Home", 36), ("Left", 37), ("Up", 38), ("Right", 39), ("Down", 40), ("ArrowLeft", 37),
    ("ArrowUp", 38), ("ArrowRight", 39), ("ArrowDown", 40), ("Insert", 45), ("Delete", 46), ("Semicolon", 186),
    ("Equals", 187), ("Equal", 187), ("Plus", 187), ("Comma", 188), ("Minus", 189), ("Period", 190), ("Slash", 191),
    ("Backtick", 192), ("Backquote", 192), ("OpenBracket", 219), ("BracketLeft", 219), ("Backslash", 220),
    ("CloseBracket", 221), ("BracketRight", 221), ("Quote", 222),
];
const F1: u8 = 112;

/// Of a name such as `W`, `7`, `F2` or `Space`, in any case.
pub fn key_code(name: &str) -> Option<u8> {
    let plain = plain_name(name);
    let function_key = plain.strip_prefix('f').and_then(|number| number.parse::<u8>().ok());
    match (plain.as_bytes(), function_key) {
        ([only], _) if only.is_ascii_alphanumeric() => Some(only.to_ascii_uppercase()),
        (_, Some(number @ 1..=12)) => Some(F1 + number - 1),
        _ => NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(&plain)).map(|&(_, code)| code),
    }
}

pub fn key_name(code: u8) -> String {
    match NAMED.iter().find(|(_, known)| *known == code) {
        Some((name, _)) => (*name).to_owned(),
        None if code >= F1 => format!("F{}", code - F1 + 1),
        None => char::from(code).into(),
    }
}

/// Those that are words.
pub fn key_names() -> impl Iterator<Item = &'static str> {
    NAMED.iter().map(|(name, _)| *name)
}

/// It travels as a list of codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<u8>", into = "Vec<u8>")]
pub struct KeySet([u32; 8]);

impl KeySet {
    pub fn contains(self, code: u8) -> bool {
        self.0[usize::from(code / 32)] >> (code % 32) & 1 == 1
    }

    pub fn set(&mut self, code: u8, is_in: bool) {
        let word = &mut self.0[usize::from(code / 32)];
        *word = *word & !(1 << (code % 32)) | u32::from(is_in) << (code % 32);
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Applies an operation on bits to the two.
    pub fn combine(self, other: Self, operation: fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }

    /// Right, forward and up, each -1, 0 or 1: by WASD or the arrows, and by E and Q.
    pub fn movement(self) -> [f32; 3] {
        let any = |codes: &[u8]| f32::from(codes.iter().any(|&code| self.contains(code)));
        let [left, up, right, down] = [37, 38, 39, 40];
        [any(&[b'D', right]) - any(&[b'A', left]), any(&[b'W', up]) - any(&[b'S', down]), any(b"E") - any(b"Q")]
    }
}

impl From<Vec<u8>> for KeySet {
    fn from(codes: Vec<u8>) -> Self {
        let mut keys = Self::default();
        codes.into_iter().for_each(|code| keys.set(code, true));
        keys
    }
}

impl From<KeySet> for Vec<u8> {
    fn from(keys: KeySet) -> Self {
        (0..=u8::MAX).filter(|&code| keys.contains(code)).collect()
    }
}
