//! The arithmetic of `#calcdefine` and `#if`.

use std::iter::Peekable;

use crate::shader::tokens::{Kind, tokens};

/// The editor's help comes by here too, on an ordinary stack.
const MAX_DEPTH: usize = 64;
/// Loosest first. A power binds tighter than all of these.
const OPERATORS: [&[&str]; 7] =
    [&["||"], &["&&"], &["==", "!="], &["<", ">", "<=", ">="], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

type Outcome = Result<f64, String>;

/// The result as a literal. One float, or one function of floats, makes all of the arithmetic that of floats.
pub fn evaluate(text: &str) -> Result<String, String> {
    let is_whole = tokens(text).all(|token| match token.kind {
        Kind::Number => whole_number(token.text).is_some(),
        Kind::Word => matches!(token.text, "select" | "abs" | "min" | "max" | "sign" | "true" | "false"),
        _ => true,
    });
    let mut parser = Parser { words: words(text).into_iter().peekable(), is_whole, depth: 0 };
    // Adding 0 drops the sign of -0.
    let value = parser.binary(0)? + 0.0;
    match parser.words.next() {
        Some(extra) => Err(format!("unexpected `{extra}` in this arithmetic")),
        None if !value.is_finite() => Err("this arithmetic has no finite result".into()),
        None if is_whole => Ok(value.to_string()),
        None => Ok(format!("{value:?}")),
    }
}

/// In decimal or hexadecimal, perhaps with a suffix.
pub fn whole_number(text: &str) -> Option<u64> {
    let digits = text.strip_suffix(['i', 'u']).unwrap_or(text);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => digits.parse().ok(),
    }
}

/// Tokens, with each operator of two characters as one.
fn words(text: &str) -> Vec<&str> {
    let (mut words, mut end) = (Vec::new(), 0);
    for token in tokens(text) {
        if token.start >= end {
            let is_operator = |pair: &&str| *pair == "**" || OPERATORS.iter().any(|level| level.contains(pair));
            let word = text.get(token.start..token.start + 2).filter(is_operator).unwrap_or(token.text);
            end = token.start + word.len();
            words.push(word);
        }
    }
    words
}

struct Parser<'a> {
    words: Peekable<std::vec::IntoIter<&'a str>>,
    is_whole: bool,
    depth: usize,
}

impl Parser<'_> {
    fn binary(&mut self, level: usize) -> Outcome {
        let Some(operators) = OPERATORS.get(level) else { return self.power() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.words.next_if(|word| operators.contains(word)) {
            let right = self.binary(level + 1)?;
            left = match operator {
                "||" if left != 0.0 => left,
                "&&" if left == 0.0 => left,
                "||" | "&&" => right,
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<<" => left * right.exp2(),
                ">>" => (left / right.exp2()).floor(),
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                "/" if self.is_whole => (left / right).trunc(),
                "/" => left / right,
                _ => left % right,
            };
        }
        Ok(left)
    }

    fn power(&mut self) -> Outcome {
        if self.depth == MAX_DEPTH {
            return Err(format!("this arithmetic nests more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let base = self.operand()?;
        let value = if self.eat("**") || self.eat("^") { base.powf(self.power()?) } else { base };
        self.depth -= 1;
        Ok(value)
    }

    fn operand(&mut self) -> Outcome {
        Ok(match self.words.next().ok_or("this arithmetic ends too soon")? {
            "-" => -self.power()?,
            "+" => self.power()?,
            "!" => (self.power()? == 0.0).into(),
            "true" => 1.0,
            "false" => 0.0,
            "(" => call("", &self.arguments()?)?,
            name if self.eat("(") => call(name, &self.arguments()?)?,
            word => (whole_number(word).map(|number| number as f64))
                .or_else(|| word.trim_end_matches('f').parse().ok())
                .ok_or_else(|| format!("`{word}` is no number, and no `#define` above makes it one"))?,
        })
    }

    /// From after the opening bracket.
    fn arguments(&mut self) -> Result<Vec<f64>, String> {
        let mut arguments = vec![self.binary(0)?];
        while self.eat(",") {
            arguments.push(self.binary(0)?);
        }
        if self.eat(")") { Ok(arguments) } else { Err("a `)` is missing from this arithmetic".into()) }
    }

    fn eat(&mut self, word: &str) -> bool {
        self.words.next_if_eq(&word).is_some()
    }
}

fn call(function: &str, arguments: &[f64]) -> Outcome {
    Ok(match (function, arguments) {
        ("", &[x]) => x,
        ("abs", &[x]) => x.abs(),
        ("sign", &[x]) => f64::from(x > 0.0) - f64::from(x < 0.0),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("select", &[no, _, 0.0]) => no,
        ("select", &[_, yes, _]) => yes,
        ("sin", &[x]) => x.sin(),
        ("cos", &[x]) => x.cos(),
        ("tan", &[x]) => x.tan(),
        ("sinh", &[x]) => x.sinh(),
        ("cosh", &[x]) => x.cosh(),
        ("tanh", &[x]) => x.tanh(),
        ("asin", &[x]) => x.asin(),
        ("acos", &[x]) => x.acos(),
        ("atan", &[x]) => x.atan(),
        ("atan2", &[y, x]) => y.atan2(x),
        ("asinh", &[x]) => x.asinh(),
        ("acosh", &[x]) => x.acosh(),
        ("atanh", &[x]) => x.atanh(),
        ("round", &[x]) => (x + 0.5).floor(),
        ("floor", &[x]) => x.floor(),
        ("ceil", &[x]) => x.ceil(),
        ("fract", &[x]) => x - x.floor(),
        ("pow", &[x, y]) => x.powf(y),
        ("sqrt", &[x]) => x.sqrt(),
        ("log", &[x]) => x.ln(),
        ("log2", &[x]) => x.log2(),
        ("exp", &[x]) => x.exp(),
        ("exp2", &[x]) => x.exp2(),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("mix", &[x, y, share]) => x + (y - x) * share,
        ("smoothstep", &[low, high, x]) => {
            let share = ((x - low) / (high - low)).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        }
        ("radians", &[x]) => x.to_radians(),
        ("degrees", &[x]) => x.to_degrees(),
        _ => return Err(format!("there is no function `{function}` of {} numbers", arguments.len())),
    })
}
