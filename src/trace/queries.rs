//! Questions about a trace. An index past the end stands for the last step, since a live trace may grow shorter.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::{Kind, Step, Trace, Value};
use crate::shader::rewrite::record::script::Part;

impl Trace {
    fn step(&self, at: usize) -> Option<(usize, &Step)> {
        let at = at.min(self.steps.len().checked_sub(1)?);
        Some((at, &self.steps[at]))
    }

    /// The calls that lead to a step, innermost first.
    pub fn stack(&self, at: usize) -> Vec<usize> {
        std::iter::successors(self.step(at).and_then(|(_, step)| step.caller), |&call| self.steps[call].caller)
            .collect()
    }

    /// The turns that a step is in, innermost first, with those around its callers. A turn is in itself.
    pub fn loops(&self, at: usize) -> Vec<usize> {
        self.around(at).filter(|&step| self.steps[step].site.kind == Kind::Turn).collect()
    }

    /// A step, and the turns and calls that it is in.
    fn around(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.step(at).map(|(at, _)| at), |&step| self.steps[step].parent())
    }

    /// All the turns of the same run of a loop as this one.
    pub fn turns(&self, turn: usize) -> Vec<usize> {
        let Some((_, own)) = self.step(turn) else { return Vec::new() };
        let is_sibling =
            |step: &Step| (step.site.index, step.turn, step.caller) == (own.site.index, own.turn, own.caller);
        (0..self.steps.len()).filter(|&index| is_sibling(&self.steps[index])).collect()
    }

    /// For each line of a file, the last step up to `at` from each of its sites, in order. What an earlier turn of a
    /// loop that is under way left is not among them, and those of one function are all of the same call.
    pub fn by_line(&self, file: &Path, at: usize) -> BTreeMap<usize, Vec<usize>> {
        let (mut lines, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
        let Some((at, _)) = self.step(at) else { return lines };
        let mut calls: HashMap<_, _> =
            self.around(at).map(|step| (self.steps[step].site.body, self.steps[step].caller)).collect();
        let turns: HashMap<_, _> =
            self.loops(at).into_iter().map(|turn| (self.steps[turn].site.within, turn)).collect();
        for (index, Step { site, caller, .. }) in self.steps[..=at].iter().enumerate().rev() {
            if !seen.insert(site.index) || *site.file != *file {
                continue;
            }
            let mut loops = std::iter::successors(site.within, |&outer| self.sites[outer].within);
            let is_of_earlier_turn = loops.any(|outer| turns.get(&Some(outer)).is_some_and(|&turn| index < turn));
            if !is_of_earlier_turn && calls.entry(site.body).or_insert(*caller) == caller {
                lines.entry(site.line).or_default().insert(0, index);
            }
        }
        lines
    }

    /// How often each line of a file ran. Those that could have and did not are there with 0.
    pub fn runs_by_line(&self, file: &Path) -> BTreeMap<usize, usize> {
        let mut runs = vec![0; self.sites.len()];
        self.steps.iter().for_each(|step| runs[step.site.index] += 1);
        let mut lines = BTreeMap::<_, usize>::new();
        for site in self.sites.iter().filter(|site| *site.file == *file) {
            let most = lines.entry(site.line).or_default();
            *most = runs[site.index].max(*most);
        }
        lines
    }

    /// The parameters and variables in scope after a step, with what has been assigned to them and their parts. Each
    /// comes with the step that declared it, or that first assigned the whole of a module's variable.
    pub fn variables(&self, at: usize) -> Vec<(usize, Value)> {
        let Some((at, here)) = self.step(at) else { return Vec::new() };
        let mut known = Vec::<(usize, Value)>::new();
        for (index, step) in self.steps[..=at].iter().enumerate() {
            let site = &step.site;
            let is_local = step.caller == here.caller && site.body == here.site.body;
            if is_local {
                let holds = |declared: &super::Site| (declared.index + 1..declared.scope_end).contains(&site.index);
                known
                    .retain(|(declared, _)| self.steps[*declared].site.is_global || holds(&self.steps[*declared].site));
            }
            let Some(value) = step.value.as_ref().filter(|_| sets_variable(step) && (is_local || site.is_global))
            else {
                continue;
            };
            let is_same = |other: &super::Site| (&other.name, other.is_global) == (&site.name, site.is_global);
            let held = known.iter().rposition(|(declared, _)| is_same(&self.steps[*declared].site));
            let swizzle = if let Some(Part::Swizzle(picks, _)) = site.path.last() { &picks[..] } else { &[] };
            match held.filter(|_| matches!(site.kind, Kind::Assign | Kind::Update)) {
                Some(held) => known[held].1.assign(&step.path, swizzle, value),
                None if site.path.is_empty() => known.push((index, value.clone())),
                None => {}
            }
        }
        known
    }

    /// The next step, in whichever function.
    pub fn step_into(&self, at: usize) -> Option<usize> {
        self.step(at).map(|(at, _)| at + 1).filter(|&next| next < self.steps.len())
    }

    /// The next step that is not inside a call made from here on.
    pub fn step_over(&self, at: usize) -> Option<usize> {
        let (at, here) = self.step(at)?;
        (at + 1..self.steps.len()).find(|&next| self.steps[next].depth <= here.depth)
    }

    /// The first step after this function has returned.
    pub fn step_out(&self, at: usize) -> Option<usize> {
        let (at, here) = self.step(at)?;
        (at + 1..self.steps.len()).find(|&next| self.steps[next].depth < here.depth)
    }

    /// The last step before this one that is not inside a call that has returned.
    pub fn step_back(&self, at: usize) -> Option<usize> {
        let (at, here) = self.step(at)?;
        (0..at).rfind(|&earlier| self.steps[earlier].depth <= here.depth)
    }

    /// The first step that made a NaN from finite operands, or else an infinity, which is often harmless: the call, if it
    /// was made as an argument. If none did, the first that holds either, which then came from outside and lacks
    /// [`Step::has_finite_operands`].
    pub fn first_non_finite(&self) -> Option<usize> {
        let mut holders = (0..self.steps.len()).filter(|&index| !self.steps[index].is_finite());
        let has_nan = |index: usize| {
            self.steps[index].value.iter().flat_map(Value::numbers).any(|number| number.to_f64().is_nan())
        };
        let made =
            holders.clone().filter(|&index| self.steps[index].has_finite_operands).min_by_key(|&index| !has_nan(index));
        let blame = |index: usize| self.steps[index].caller.filter(|_| self.steps[index].site.kind == Kind::Parameter);
        made.map(|index| blame(index).unwrap_or(index)).or_else(|| holders.next())
    }
}

pub(super) fn sets_variable(step: &Step) -> bool {
    matches!(step.site.kind, Kind::Parameter | Kind::Declare | Kind::Assign | Kind::Update)
}
