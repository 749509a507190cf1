//! `Repeat`: passes that run many times in a row, each turn on what the last one left.

use std::ops::Range;

use super::count::Count;
use super::plan::{Pass, Place, Source};
use super::planner::Planner;
use super::swapping;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Blend, Manifest, PassEntry, RepeatEntry, When};
use crate::params::{Feed, Field, Fields};

/// How often passes may run in one tick or frame.
pub const MAX_RUNS: usize = 65_536;
const MAX_DEPTH: usize = 4;
/// Each turn has a copy of the uniforms that hold its number. This is for all the copies of one.
const MAX_UNIFORM_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub struct Repeat {
    /// With those of the repeats inside it.
    pub passes: Range<usize>,
    pub times: Count,
    pub enabled: Option<Count>,
    pub most_turns: usize,
    /// How many others it lies inside.
    pub depth: usize,
    /// The resources whose last turn is read, and which are copied as each turn begins.
    pub copied: Vec<usize>,
    /// Those that are copied before the first turn only, and then change places with their copy.
    pub swapped: Vec<usize>,
    pub place: Place,
}

impl Repeat {
    pub fn carried(&self) -> impl Iterator<Item = usize> {
        self.copied.iter().chain(&self.swapped).copied()
    }
}

/// Only in a scene with a `Repeat` is a field called `turn` more likely its number than an angle.
pub fn feed_turn(manifest: &Manifest, fields: &mut Fields) {
    if !manifest.all_passes().iter().any(|pass| matches!(pass, PassEntry::Repeat(_))) {
        return;
    }
    for index in 0..fields.all.len() {
        let Field { path, hints, .. } = &fields.all[index];
        let is_hinted = hints.manual || hints.auto.is_some() || !hints.ranges.is_empty() || !hints.defaults.is_empty();
        if path.rsplit('.').next() == Some("turn") && !path.contains('[') && !is_hinted {
            let guess = Assumption::new(path, "fed `turn`, going by its name", "이름을 보고 `turn` 값을 넣습니다");
            fields.feed_on(Assumption { is_obvious: true, ..guess }, index, Feed::Turn);
        }
    }
}

impl Fields {
    /// Those of a uniform that are fed the turn's number.
    pub fn turn_fields(&self, block: usize) -> impl Iterator<Item = &Field> {
        let own = self.nodes[self.blocks[block].node].fields.clone();
        self.all[own].iter().filter(|field| field.feed == Some(Feed::Turn))
    }
}

impl Planner<'_> {
    /// Adds its passes. `when` is that of the `Repeat` around it, if that says.
    pub fn repeat(
        &mut self,
        entry: &RepeatEntry,
        when: Option<When>,
        passes: &mut Vec<Pass>,
    ) -> Result<(), Diagnostic> {
        let (outer, index, first) = (self.current.repeat, self.repeats.len(), passes.len());
        let (depth, place) = (outer.map_or(0, |outer| self.repeats[outer].depth + 1), self.place(&entry.times));
        if depth == MAX_DEPTH {
            return Err(place.error(format!("`Repeat`s can lie {MAX_DEPTH} deep")));
        }
        self.current.overrides.clear();
        let times = self.single(&entry.times)?;
        let enabled = entry.enabled.as_ref().map(|enabled| self.single(enabled)).transpose()?;
        let mut fields = Vec::new();
        enabled.iter().chain([&times]).for_each(|count| count.fields(&mut fields));
        let (copied, swapped) = Default::default();
        let repeat = Repeat { passes: first..first, times, enabled, most_turns: 0, depth, copied, swapped, place };
        self.repeats.push(repeat);
        self.current.repeat = Some(index);
        self.passes(&entry.passes, entry.when.or(when), passes)?;
        self.current.repeat = outer;

        let own = &mut passes[first..];
        let Some(when) = entry.when.or(own.first().map(|pass| pass.when)).filter(|_| !own.is_empty()) else {
            return Err(self.repeats[index].place.error("this `Repeat` has no passes"));
        };
        if let Some(other) = own.iter().find(|pass| pass.when != when) {
            let message = format!("`{}` runs at `{:?}`, and its `Repeat` at `{when:?}`", other.name, other.when);
            return Err(other.place.error(message).hint("write `when` once, beside `times`"));
        }
        for pass in own.iter_mut() {
            pass.fields.extend(&fields);
            pass.fields.sort_unstable();
            pass.fields.dedup();
        }
        let carried = read_last_turn(own, depth);
        for &resource in &carried {
            let copies = &mut self.resources[resource].turn_copies;
            *copies = (depth + 1).max(*copies);
        }
        let (is_innermost, most_turns) = (self.repeats.len() == index + 1, self.most_turns(own));
        let (swapped, copied) =
            carried.into_iter().partition(|&resource| is_innermost && swapping::equals_copying(self, own, resource));
        let repeat = &mut self.repeats[index];
        (repeat.passes.end, repeat.most_turns) = (passes.len(), most_turns);
        (repeat.swapped, repeat.copied) = (swapped, copied);
        Ok(())
    }

    fn most_turns(&self, passes: &[Pass]) -> usize {
        let bytes = passes.iter().filter(|pass| pass.follows_turn).flat_map(|pass| &pass.bindings).map(|bound| {
            match bound.source {
                Source::Uniform(block) if self.fields.turn_fields(block).next().is_some() => {
                    self.fields.blocks[block].size()
                }
                _ => 1,
            }
        });
        MAX_RUNS.min((MAX_UNIFORM_BYTES / bytes.max().unwrap_or(1)) as usize)
    }

    /// Pasted passes that read one `_previous` all do the first one's work, and only the last result is kept.
    pub fn suggest_repeat(&mut self, passes: &[Pass]) {
        let redone = |a: &Pass, b: &Pass| {
            let resource = overwritten(a).find(|&resource| overwritten(b).any(|other| other == resource))?;
            let is_same_code = a.entry_points == b.entry_points && a.overrides == b.overrides;
            let is_texture = self.resources[resource].kind.format().is_some();
            let both_run = a.enabled.is_none() && b.enabled.is_none();
            (a.when == b.when && (is_same_code || (is_texture && both_run))).then_some(resource)
        };
        let mut warnings = Vec::new();
        for row in passes.chunk_by(|a, b| redone(a, b).is_some()) {
            let [first, second, _, ..] = row else { continue };
            let Some(name) = redone(first, second).map(|resource| &self.resources[resource].name) else { continue };
            let count = row.len();
            let message =
                format!("{count} passes in a row read the same `{name}_previous`, and each overwrites the one before");
            let hint = format!(
                "write one in `Repeat(times: {count}, passes: [...])`, where `{name}_previous` is the last turn's result"
            );
            warnings.push(second.place.error(message).hint(hint).into_warning());
        }
        self.warnings.extend(warnings);
    }
}

/// Makes `_previous` mean the last turn for all that these passes write. Returns those resources.
fn read_last_turn(passes: &mut [Pass], depth: usize) -> Vec<usize> {
    let written: Vec<_> = passes.iter().flat_map(Pass::writes).collect();
    let mut carried = Vec::new();
    for pass in passes {
        let selected = pass.selections.iter_mut().map(|selection| &mut selection.source);
        for source in pass.bindings.iter_mut().map(|bound| &mut bound.source).chain(selected) {
            if let Source::Previous(resource) = *source
                && written.contains(&resource)
            {
                *source = Source::LastTurn { resource, depth };
                carried.push(resource);
            }
        }
    }
    carried.sort_unstable();
    carried.dedup();
    carried
}

/// The resources that a pass fills anew, all of them, from their `_previous`.
fn overwritten(pass: &Pass) -> impl Iterator<Item = usize> {
    let replaces = pass.raster().is_none_or(|it| it.blend == Blend::Replace && it.generated_vertex.is_some());
    let is_whole = pass.selections.iter().all(|selection| selection.is_whole() || !selection.may_write);
    let reads = |source| pass.bindings.iter().any(|bound| bound.reads && bound.source == source);
    pass.writes().filter(move |&written| {
        replaces && is_whole && reads(Source::Previous(written)) && !reads(Source::Current(written))
    })
}
