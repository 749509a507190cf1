//! The arithmetic of `#if` and `#line`.

use super::macros::Macros;
use crate::shader::glsl::lexer::{Token, whole_number};
use crate::shader::glsl::problem::Outcome;

const MAX_TOKENS: usize = 2_000;
/// Loosest first.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub fn value(directive: &Token, rest: &[Token], macros: &mut Macros) -> Outcome<i64> {
    let expanded = macros.expand_condition(rest.to_vec())?;
    if expanded.len() > MAX_TOKENS {
        return Err(directive.problem(format!("this condition has more than {MAX_TOKENS} tokens")));
    }
    let mut arithmetic = Arithmetic { tokens: &expanded, macros, is_skipped: false };
    // A file's number may follow that of the line.
    let value = arithmetic.binary(0).filter(|_| arithmetic.tokens.is_empty() || directive.is("line"));
    value.ok_or_else(|| directive.problem("expected arithmetic on whole numbers after this"))
}

struct Arithmetic<'a> {
    tokens: &'a [Token],
    macros: &'a Macros,
    /// An `&&` or `||` has been settled, so this part may divide by zero.
    is_skipped: bool,
}

impl Arithmetic<'_> {
    fn binary(&mut self, level: usize) -> Option<i64> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.tokens.first().filter(|token| token.is_any(operators)) {
            self.tokens.split_off_first();
            let was_skipped = self.is_skipped;
            self.is_skipped |= operator.is(if left == 0 { "&&" } else { "||" });
            let right = self.binary(level + 1)?;
            self.is_skipped = was_skipped;
            left = match &*operator.text {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "|" => left | right,
                "^" => left ^ right,
                "&" => left & right,
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<<" => left.wrapping_shl(right as u32),
                ">>" => left.wrapping_shr(right as u32),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                _ if self.is_skipped => 0,
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn take(&mut self, text: &str) -> bool {
        self.tokens.first().is_some_and(|next| next.is(text)) && self.tokens.split_off_first().is_some()
    }

    fn operand(&mut self) -> Option<i64> {
        let token = self.tokens.split_off_first()?;
        match &*token.text {
            "(" => self.binary(0).filter(|_| self.take(")")),
            "!" => self.operand().map(|value| (value == 0).into()),
            "-" => self.operand().map(i64::wrapping_neg),
            "~" => self.operand().map(|value| !value),
            "+" => self.operand(),
            "defined" => {
                let has_brackets = self.take("(");
                let is_defined = self.macros.is_defined(self.tokens.split_off_first()?);
                (!has_brackets || self.take(")")).then_some(is_defined.into())
            }
            // A name that is no macro counts as 0.
            _ if token.is_name() => Some(0),
            number => whole_number(number.trim_end_matches(['u', 'U'])).map(u64::cast_signed),
        }
    }
}
