//! A number in the text, to be dragged up and down.

use std::ops::Range;

use super::Buffer;
use crate::shader::tokens::{Kind, is_word_character, tokens};

/// More digits than these are beyond an `f32`.
const MAX_DECIMALS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// With its sign, if it has one.
    pub bytes: Range<usize>,
    written: String,
    value: f64,
    /// None for an integer.
    decimals: Option<usize>,
    /// An exponent, and the letter of a type.
    tail: String,
    follows_minus: bool,
}

impl Number {
    /// The decimal number that covers an offset, outside line comments.
    pub fn at(buffer: &Buffer, offset: usize) -> Option<Self> {
        let line = buffer.line_at(offset);
        let text = &buffer.text()[line.clone()];
        let token = tokens(text).find(|token| line.start + token.range().end > offset)?;
        if token.kind != Kind::Number || line.start + token.start > offset {
            return None;
        }
        let (digits, tail) = token.text.split_at(token.text.find(char::is_alphabetic).unwrap_or(token.text.len()));
        let is_float = digits.contains('.') || tail.starts_with(['e', 'E', 'f', 'F', 'h']);
        if !is_float && !matches!(tail, "" | "i" | "u" | "U") {
            return None;
        }
        let before = &buffer.text()[..line.start + token.start];
        let is_negative = before.strip_suffix('-').is_some_and(|before| !ends_with_operand(before.trim_end()));
        let bytes = before.len() - usize::from(is_negative)..line.start + token.range().end;
        let magnitude: f64 = digits.parse().ok()?;
        Some(Self {
            written: buffer.text()[bytes.clone()].to_owned(),
            value: if is_negative { -magnitude } else { magnitude },
            decimals: is_float.then(|| digits.split_once('.').map_or(0, |(_, fraction)| fraction.len())),
            tail: tail.to_owned(),
            follows_minus: buffer.text()[..bytes.start].ends_with('-'),
            bytes,
        })
    }

    /// The text after a drag of so many points to the right. A float stays a float, and an integer an integer.
    pub fn dragged(&self, points: f32) -> String {
        const POINTS_PER_DIGIT: f64 = 2.0;
        const POINTS_PER_INTEGER: f64 = 10.0;
        let power = if self.value == 0.0 { 0.0 } else { self.value.abs().log10().floor() };
        let (decimals, steps) = match self.decimals {
            // About a hundredth of the number for each step.
            Some(_) if power >= 0.0 => ((2.0 - power).max(0.0) as usize, f64::from(points) / POINTS_PER_DIGIT),
            Some(_) => (((1.0 - power) as usize).min(MAX_DECIMALS), f64::from(points) / POINTS_PER_DIGIT),
            None => (0, f64::from(points) / POINTS_PER_INTEGER),
        };
        if steps.trunc() == 0.0 {
            return self.written.clone();
        }
        let step = 10f64.powf((power - 2.0).max(0.0) - decimals as f64);
        let floor = if self.tail.eq_ignore_ascii_case("u") { 0.0 } else { f64::MIN };
        let value = (self.value + steps.trunc() * step).max(floor);
        let decimals = self.decimals.map_or(0, |written| written.max(decimals).clamp(1, MAX_DECIMALS));
        let digits = format!("{:.decimals$}", value.abs());
        let sign = match value < 0.0 && digits.contains(|c| ('1'..='9').contains(&c)) {
            // `--` would be a decrement.
            true if self.follows_minus => " -",
            true => "-",
            false => "",
        };
        format!("{sign}{digits}{}", self.tail)
    }
}

/// Whether a minus after this text subtracts.
fn ends_with_operand(text: &str) -> bool {
    let word = &text[text.trim_end_matches(is_word_character).len()..];
    text.ends_with([')', ']', '.']) || !matches!(word, "" | "return" | "case")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Drags the number at the last digit of the text.
    fn drag(text: &str, points: f32) -> Option<String> {
        let number = Number::at(&Buffer::new(text), text.rfind(|c: char| c.is_ascii_digit())?)?;
        Some([&text[..number.bytes.start], &number.dragged(points), &text[number.bytes.end..]].concat())
    }

    #[test]
    fn a_number_keeps_its_type_and_moves_in_proportion() {
        for (text, points, expected) in [
            ("x * 1.0;", 50.0, "x * 1.25;"),
            ("0.002", 10.0, "0.0025"),
            ("250.0", -20.0, "240.0"),
            ("43758.5453", 2.0, "43858.5453"),
            ("2f", 100.0, "2.50f"),
            ("1e-3", 2.0, "1.01e-3"),
            (".5", 1.0, ".5"),
            ("i < 8", 35.0, "i < 11"),
            ("3u", -500.0, "0u"),
            ("3U", -500.0, "0U"),
        ] {
            assert_eq!(drag(text, points).as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_number_passes_through_zero() {
        for (text, points, expected) in [
            ("f(-0.5)", 200.0, "f(0.50)"),
            ("return -0.5", 100.0, "return 0.00"),
            ("a-0.5", -200.0, "a- -0.50"),
            ("a -0.5", 100.0, "a -1.00"),
        ] {
            assert_eq!(drag(text, points).as_deref(), Some(expected));
        }
    }

    #[test]
    fn names_comments_and_bit_patterns_are_not_numbers() {
        for text in ["vec3", "// 12", "0x1f2", "1.2.3"] {
            assert_eq!(drag(text, 50.0), None, "{text}");
        }
    }
}
