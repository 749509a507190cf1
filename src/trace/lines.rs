//! Going through a trace a line at a time. A line is named by its first step, and is shown as its last step left it.

use std::ops::Range;

use super::{Kind, Number, Step, Trace, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Over,
    Into,
    Out,
    BackOver,
    BackInto,
}

impl Step {
    /// The turn or the call that it is directly in.
    pub fn parent(&self) -> Option<usize> {
        self.turn.or(self.caller)
    }

    /// From 0, if it begins a turn.
    pub fn turn_number(&self) -> Option<u32> {
        match (self.site.kind, &self.value) {
            (Kind::Turn, Some(Value::Number(Number::U32(number)))) => Some(*number),
            _ => None,
        }
    }

    fn shares_line_with(&self, other: &Self) -> bool {
        (self.caller, self.site.body, self.site.line) == (other.caller, other.site.body, other.site.line)
    }

    /// Each turn is a line of its own, even in a loop that is written on one.
    fn continues(&self, earlier: &Self) -> bool {
        self.site.kind != Kind::Turn && self.shares_line_with(earlier)
    }
}

impl Trace {
    /// The steps within a turn or a call.
    pub fn inside(&self, at: usize) -> Range<usize> {
        let is_outside = |&index: &usize| self.steps[index].parent() < Some(at);
        at + 1..(at + 1..self.steps.len()).find(is_outside).unwrap_or(self.steps.len())
    }

    pub fn line_start(&self, at: usize) -> usize {
        let earlier =
            |&at: &usize| self.step_back(at).filter(|&earlier| self.steps[at].continues(&self.steps[earlier]));
        std::iter::successors(Some(at), earlier).last().unwrap_or(at)
    }

    pub fn line_end(&self, at: usize) -> usize {
        let later = |&at: &usize| self.step_over(at).filter(|&later| self.steps[later].continues(&self.steps[at]));
        std::iter::successors(Some(at), later).last().unwrap_or(at)
    }

    /// The last line of the last call that a step's line makes, where all that the call computed can be seen.
    pub fn call_end(&self, at: usize) -> Option<usize> {
        let (start, depth) = (self.line_start(at), self.steps[at].depth);
        let end = self.step_over(self.line_end(at)).unwrap_or(self.steps.len());
        (start..end).rfind(|&index| self.steps[index].depth == depth + 1).map(|last| self.line_start(last))
    }

    /// The last line of a turn's body, where all that the turn computed can be seen.
    pub fn turn_end(&self, turn: usize) -> usize {
        let head = &self.steps[turn];
        let is_body = |step: &Step| step.caller == head.caller && !step.shares_line_with(head);
        self.inside(turn).rfind(|&index| is_body(&self.steps[index])).map_or(turn, |last| self.line_start(last))
    }

    /// From no line, forwards leads to the first and backwards to the last.
    pub fn moved(&self, from: Option<usize>, how: Move) -> Option<usize> {
        let last = self.steps.len().checked_sub(1)?;
        let first = match (from, how) {
            (Some(from), _) => self.moved_once(from, how),
            (None, Move::Over | Move::Into) => Some(0),
            (None, Move::BackOver | Move::BackInto) => Some(self.line_start(last)),
            (None, Move::Out) => None,
        };
        let onward = if how == Move::Out { Move::Over } else { how };
        std::iter::successors(first, |&at| self.moved_once(at, onward)).find(|&at| !self.only_leads_to_turn(at))
    }

    fn moved_once(&self, at: usize, how: Move) -> Option<usize> {
        match how {
            Move::Over => self.step_over(self.line_end(at)),
            Move::Into => {
                let end = self.line_end(at);
                (at..end).find(|&index| self.steps[index].depth > self.steps[at].depth).or(self.step_into(end))
            }
            Move::Out => self.step_out(at),
            Move::BackOver => self.step_back(self.line_start(at)).map(|earlier| self.line_start(earlier)),
            // It stops where a line goes on after a call, so as to enter that from behind next.
            Move::BackInto => {
                (0..at).rfind(|&index| index == 0 || !self.steps[index].continues(&self.steps[index - 1]))
            }
        }
    }

    /// Such as a `for`'s `i++`, which would be a second stop on the loop's line.
    fn only_leads_to_turn(&self, at: usize) -> bool {
        let (here, end) = (&self.steps[at], self.line_end(at));
        let next = self.steps.get(end + 1).filter(|next| next.site.kind == Kind::Turn && next.shares_line_with(here));
        next.is_some() && self.steps[at..=end].iter().all(|step| !matches!(step.site.kind, Kind::Turn | Kind::Call))
    }
}
