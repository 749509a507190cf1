//! The passes of one tick or frame in the order in which they run, with each `Repeat` written out.

use std::ops::Range;

use super::count::{Count, Scope};
use super::plan::{Plan, Source};
use super::repeat::{MAX_RUNS, Repeat};
use super::selection::Subresources;
use crate::diagnostic::Diagnostic;
use crate::manifest::When;

/// One run of one pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Turn {
    /// In the plan.
    pub pass: usize,
    /// In the innermost `Repeat`, from 0.
    pub number: u32,
    pub subresources: Subresources,
    /// What that `Repeat` swaps has changed places with its copy. In the last turn it never has.
    pub is_swapped: bool,
    /// A bit for each depth at which a turn begins here that needs copies.
    pub begins: u8,
    /// How often the pass runs after this, in this tick or frame.
    pub runs_after: u32,
}

impl Plan {
    /// Leaves out the passes that are disabled.
    pub fn schedule(&self, when: When, scope: &Scope) -> Result<Vec<Turn>, Diagnostic> {
        let mut schedule = Schedule { plan: self, when, turns: Vec::new(), runs: 0 };
        schedule.add(0..self.passes.len(), 0, scope, false)?;
        let mut runs = vec![0; self.passes.len()];
        for turn in schedule.turns.iter_mut().rev() {
            turn.runs_after = runs[turn.pass];
            runs[turn.pass] += 1;
        }
        Ok(schedule.turns)
    }

    /// The outermost first.
    pub fn repeats_around(&self, pass: usize) -> impl Iterator<Item = &Repeat> {
        self.repeats.iter().filter(move |repeat| repeat.passes.contains(&pass))
    }

    /// A pass and all the others of its outermost `Repeat`.
    pub fn taking_turns_with(&self, pass: usize) -> Range<usize> {
        self.repeats_around(pass).next().map_or(pass..pass + 1, |repeat| repeat.passes.clone())
    }

    /// The resources to copy before a turn, each with the depth of its `Repeat`.
    pub fn copies_before(&self, turn: &Turn) -> impl Iterator<Item = (usize, usize)> {
        let Turn { pass, number, begins, .. } = *turn;
        let repeats = self.repeats_around(pass).take(if begins == 0 { 0 } else { usize::MAX });
        repeats.filter(move |repeat| begins >> repeat.depth & 1 == 1).flat_map(move |repeat| {
            let swapped = repeat.swapped.iter().filter(move |_| number == 0);
            repeat.copied.iter().chain(swapped).map(|&resource| (resource, repeat.depth))
        })
    }

    /// Where the contents of a source lie in a turn.
    pub fn source_in(&self, turn: &Turn, source: Source) -> Source {
        let Some(repeat) = self.repeats_around(turn.pass).last().filter(|_| turn.is_swapped) else { return source };
        match source {
            Source::Current(resource) if repeat.swapped.contains(&resource) => {
                Source::LastTurn { resource, depth: repeat.depth }
            }
            Source::LastTurn { resource, .. } if repeat.swapped.contains(&resource) => Source::Current(resource),
            other => other,
        }
    }
}

struct Schedule<'a> {
    plan: &'a Plan,
    when: When,
    turns: Vec<Turn>,
    /// Disabled passes count too, since it takes time to find that they are.
    runs: usize,
}

impl Schedule<'_> {
    /// `passes` lie inside `depth` repeats.
    fn add(&mut self, passes: Range<usize>, depth: usize, scope: &Scope, is_swapped: bool) -> Result<(), Diagnostic> {
        let (plan, mut index) = (self.plan, passes.start);
        while index < passes.end {
            let (pass, repeat) = (&plan.passes[index], plan.repeats_around(index).nth(depth));
            self.runs += 1;
            match repeat {
                _ if pass.when != self.when => {}
                Some(repeat) => self.repeat(repeat, scope)?,
                None if is_on(&pass.enabled, scope) => {
                    let turn = Turn { pass: index, number: scope.turn, is_swapped, ..Turn::default() };
                    self.turns.extend(pass.select(plan, scope)?.map(|subresources| Turn { subresources, ..turn }));
                }
                None => {}
            }
            index = repeat.map_or(index + 1, |repeat| repeat.passes.end);
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat, scope: &Scope) -> Result<(), Diagnostic> {
        let times = if is_on(&repeat.enabled, scope) { repeat.times.size(scope)[0] } else { 0 };
        if times as usize > repeat.most_turns {
            let message = format!("this would take {times} turns, and the limit is {}", repeat.most_turns);
            return Err(repeat.place.error(message));
        }
        for turn in 0..times {
            if self.runs > MAX_RUNS + self.plan.passes.len() {
                let message = format!("passes are limited to {MAX_RUNS} runs in one tick or frame");
                return Err(repeat.place.error(message));
            }
            let (first, swaps) = (self.turns.len(), !repeat.swapped.is_empty());
            let is_swapped = swaps && (times - turn).is_multiple_of(2);
            self.add(repeat.passes.clone(), repeat.depth + 1, &Scope { turn, ..*scope }, is_swapped)?;
            if let Some(first) = self.turns.get_mut(first) {
                first.begins |= u8::from(!repeat.copied.is_empty() || (swaps && turn == 0)) << repeat.depth;
            }
        }
        Ok(())
    }
}

fn is_on(enabled: &Option<Count>, scope: &Scope) -> bool {
    enabled.as_ref().is_none_or(|enabled| enabled.value(scope) != 0.0)
}
