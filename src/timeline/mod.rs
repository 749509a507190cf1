//! What the user did while the clock ran, so that going back and exporting give what was seen.

mod request;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

pub use self::request::FrameRequest;
use crate::params::{Camera, Changes, Controls, Inputs, TICKS_PER_SECOND, Values, tick_at};

/// Over an hour of a pointer that never rests, in 56 MiB.
pub const MAX_MOMENTS: usize = 1 << 18;
/// About 20 MiB more.
pub const MAX_CHANGES: usize = 1 << 18;

/// What a frame was drawn from, but for its values. It holds until the next.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub time: f64,
    pub delta_time: f64,
    pub camera: Camera,
    pub controls: Controls,
    /// None where the simulation has to follow the size that it is drawn at.
    size: Option<[u32; 2]>,
    /// The first tick that ran with these inputs.
    first_tick: u64,
}

/// How far a simulation has got: its next tick, and the number of its next frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub tick: u64,
    pub frame: u64,
}

impl Position {
    /// Whether running on from here gets there.
    pub fn leads_to(self, other: Self) -> bool {
        self.tick <= other.tick && self.frame <= other.frame
    }

    pub fn runs(self) -> u64 {
        self.tick + self.frame
    }
}

/// How much a scene needs recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detail {
    /// Each frame builds on the one before, so each is kept, changed or not.
    pub every_frame: bool,
    /// The simulation depends on the picture's size.
    pub follows_size: bool,
}

/// The number of the moment that changed a value, and what that was until then.
type Change = (u64, Option<Vec<f64>>);

/// Moments are numbered from the first that was ever recorded. Past the limits, the oldest are dropped.
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    moments: VecDeque<Moment>,
    first: u64,
    /// The time of the last frame.
    end: f64,
    has_every_frame: bool,
    /// As of the last moment.
    values: Values,
    /// For each path, oldest first.
    changes: BTreeMap<String, VecDeque<Change>>,
    revisions: u64,
    /// How often what was recorded has been changed, and from where on it was the last time.
    rewrites: (u64, Position),
}

impl Timeline {
    /// Notes a frame at or after the end.
    pub fn record(&mut self, inputs: &Inputs, detail: Detail) {
        let &Inputs { values, camera, time, delta_time, controls, .. } = inputs;
        let first_tick = if self.moments.is_empty() { 0 } else { tick_at(self.end) + 1 };
        let size = Some(inputs.size).filter(|_| !detail.follows_size);
        let is_repeat = |last: &Moment| {
            (last.camera, last.controls, last.size) == (camera, controls, size)
                && controls.changes.is_empty()
                && (!detail.every_frame || last.time == time)
        };
        (self.end, self.has_every_frame) = (time, detail.every_frame);
        if self.moments.back().is_some_and(is_repeat) && self.values == *values {
            return;
        }
        // No tick has seen it, and the next has no use for it.
        let is_needless = |last: &mut Moment| last.first_tick == first_tick && last.controls.changes.is_empty();
        self.moments.pop_back_if(|last| !detail.every_frame && is_needless(last));
        self.note_values(values);
        self.moments.push_back(Moment { time, delta_time, camera, controls, size, first_tick });
        if self.moments.len() > MAX_MOMENTS || self.changes.values().map(VecDeque::len).sum::<usize>() > MAX_CHANGES {
            self.drop_oldest(self.moments.len() / 8);
        }
    }

    fn note_values(&mut self, values: &Values) {
        if self.values == *values {
            return;
        }
        let number = self.numbers().end;
        let old = std::mem::replace(&mut self.values, values.clone());
        let paths: BTreeSet<_> = old.keys().chain(values.keys()).filter(|_| !self.moments.is_empty()).collect();
        for path in paths.into_iter().filter(|&path| old.get(path) != values.get(path)) {
            let changes = self.changes.entry(path.clone()).or_default();
            if changes.back().is_none_or(|(last, _)| *last != number) {
                changes.push_back((number, old.get(path).cloned()));
            }
        }
    }

    fn drop_oldest(&mut self, count: usize) {
        self.moments.drain(..count);
        self.first += count as u64;
        let first = self.first;
        self.retain_changes(|number| number > first);
    }

    fn retain_changes(&mut self, keep: impl Fn(u64) -> bool) {
        self.changes.values_mut().for_each(|changes| changes.retain(|(number, _)| keep(*number)));
        self.changes.retain(|_, changes| !changes.is_empty());
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.drop_oldest(self.moments.len());
        self.rewrite(Position::default());
    }

    fn rewrite(&mut self, from: Position) {
        self.rewrites = (self.rewrites.0 + 1, from);
    }

    /// Says that a replay would differ from here on, though what was recorded is the same.
    pub fn note_other_animation(&mut self) {
        self.rewrite(Position::default());
    }

    /// Says that the past is no longer what it was, so that simulations start again.
    pub fn revise(&mut self) {
        self.revisions += 1;
    }

    /// Forgets what came after a time, so that something else can happen instead.
    pub fn cut(&mut self, time: f64) {
        let end = self.frames_until(time).end;
        self.values = self.values_of(end.saturating_sub(1)).into_owned();
        self.moments.truncate((end - self.first) as usize);
        self.retain_changes(|number| number < end);
        self.end = time;
        self.rewrite(Position { tick: tick_at(time) + 1, frame: end });
    }

    /// The chosen paths have these values for all of time.
    pub fn hold_values(&mut self, values: &Values, is_chosen: impl Fn(&str) -> bool) {
        let mut held = self.values.clone();
        held.retain(|path, _| !is_chosen(path));
        held.extend(
            values.iter().filter(|(path, _)| is_chosen(path)).map(|(path, value)| (path.clone(), value.clone())),
        );
        if held != self.values || self.changes.keys().any(|path| is_chosen(path)) {
            self.values = held;
            self.changes.retain(|path, _| !is_chosen(path));
            self.rewrite(Position::default());
        }
    }

    /// The same for those that were changed at the end with the clock stopped, and so belong to no time.
    pub fn hold_unplayed_values(&mut self, values: &Values) {
        let is_unplayed =
            |moment: &&Moment| !self.has_every_frame && (moment.time, moment.delta_time) == (self.end, 0.0);
        let played = self.numbers().end - self.moments.iter().rev().take_while(is_unplayed).count() as u64;
        let (recorded, late) = (self.values.clone(), self.paths_changed_from(played).cloned().collect::<BTreeSet<_>>());
        self.hold_values(values, |path| recorded.get(path) != values.get(path) || late.contains(path));
    }

    fn paths_changed_from(&self, number: u64) -> impl Iterator<Item = &String> {
        let is_late = move |(changed, _): &(u64, _)| *changed >= number;
        self.changes.iter().filter(move |(_, changes)| changes.back().is_some_and(is_late)).map(|(path, _)| path)
    }

    /// The time up to which there is a recording.
    pub fn end(&self) -> Option<f64> {
        (!self.moments.is_empty()).then_some(self.end)
    }

    pub fn is_past(&self, time: f64) -> bool {
        self.end().is_some_and(|end| time < end)
    }

    pub fn revisions(&self) -> u64 {
        self.revisions
    }

    pub fn rewrites(&self) -> u64 {
        self.rewrites.0
    }

    /// From where on the recording differs from what it was after so many [`Self::rewrites`], if anywhere.
    pub fn rewritten_since(&self, rewrites: u64) -> Option<Position> {
        let (count, from) = self.rewrites;
        (count != rewrites).then(|| if count == rewrites + 1 { from } else { Position::default() })
    }

    /// Whether a control or a value changes after a time.
    pub fn has_changes_after(&self, time: f64) -> bool {
        let next = self.frames_until(time).end;
        let controls = self.moment(next.saturating_sub(1)).map(|moment| moment.controls);
        let mut later = self.moments.range((next - self.first) as usize..).rev();
        self.paths_changed_from(next).next().is_some() || later.any(|moment| Some(moment.controls) != controls)
    }

    /// The values of a time that is past.
    pub fn values_at(&self, time: f64) -> Option<Cow<'_, Values>> {
        self.is_past(time).then(|| self.values_of(self.frames_until(time).end.saturating_sub(1)))
    }

    /// The request as it was at its time, under its own camera; itself where that is not past.
    pub fn seen(&self, request: FrameRequest) -> FrameRequest {
        let number = self.frames_until(request.time).end.saturating_sub(1);
        let time = request.time;
        let seen = match self.is_past(time).then(|| self.recall(number, &request)).flatten() {
            Some(FrameRequest { values, controls, .. }) => FrameRequest { values, controls, ..request },
            None => request,
        };
        seen.animated_at(time)
    }

    /// What a tick ran with, or will.
    pub fn for_tick(&self, tick: u64, request: &FrameRequest) -> FrameRequest {
        let later = self.moments.partition_point(|moment| moment.first_tick <= tick);
        let recorded = self.recall((self.first + later as u64).saturating_sub(1), request);
        let recorded = recorded.filter(|_| tick <= tick_at(self.end)).unwrap_or_else(|| request.clone());
        // A frame may have several ticks or none, and just one tick sees each press.
        let unseen = self.moments.range(..later).rev().take_while(|moment| moment.first_tick == tick);
        let changes = unseen.fold(Changes::default(), |all, moment| all.and(moment.controls.changes));
        FrameRequest { controls: recorded.controls.with_changes(changes), ..recorded }
            .animated_at(tick as f64 / TICKS_PER_SECOND)
    }

    /// The numbers of the frames that lead up to a time, if every frame is kept.
    pub fn feedback_until(&self, time: f64) -> Range<u64> {
        if self.has_every_frame { self.frames_until(time) } else { self.numbers().end..self.numbers().end }
    }

    /// The frame of this number, or else the oldest. `request` fills in what is not recorded.
    pub fn recall(&self, number: u64, request: &FrameRequest) -> Option<FrameRequest> {
        let &Moment { time, delta_time, camera, controls, size, .. } = self.moment(number)?;
        let values = if request.replays_values { self.values_of(number) } else { Cow::Borrowed(&request.values) };
        let size = size.unwrap_or(request.size);
        let (values, sound, animator) = (values.into_owned(), request.sound.clone(), request.animator.clone());
        let recalled = FrameRequest { values, sound, camera, time, delta_time, size, controls, animator, ..*request };
        Some(recalled.animated_at(time))
    }

    pub fn moment(&self, number: u64) -> Option<&Moment> {
        self.moments.get(number.saturating_sub(self.first) as usize)
    }

    fn values_of(&self, number: u64) -> Cow<'_, Values> {
        let mut values = Cow::Borrowed(&self.values);
        for (path, changes) in &self.changes {
            match changes.get(changes.partition_point(|(changed, _)| *changed <= number.max(self.first))) {
                Some((_, Some(earlier))) => drop(values.to_mut().insert(path.clone(), earlier.clone())),
                Some((_, None)) => drop(values.to_mut().remove(path)),
                None => {}
            }
        }
        values
    }

    fn numbers(&self) -> Range<u64> {
        self.first..self.first + self.moments.len() as u64
    }

    fn frames_until(&self, time: f64) -> Range<u64> {
        self.first..self.first + self.moments.partition_point(|moment| moment.time <= time) as u64
    }
}
