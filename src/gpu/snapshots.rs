//! Copies of a simulation's state, so that going back replays from the nearest and not from the start.

use std::sync::{Arc, Weak};

use super::instance::Job;
use super::resource::Allocated;
use crate::params::Values;
use crate::scene::Scene;
use crate::timeline::{Position, Timeline};

/// Of one instance. A larger state gets fewer snapshots, or none.
const MAX_BYTES: u64 = 128 << 20;
const MAX_SNAPSHOTS: u64 = 32;
/// The ticks and frames from one to the next, while the simulation keeps up with the clock.
const SPACING: u64 = 30;

#[derive(Default)]
pub(super) struct Snapshots {
    /// In the order of their positions.
    kept: Vec<Snapshot>,
    /// What they were simulated with: the scene, the timeline's rewrites, and any values in place of the recorded ones.
    basis: (Weak<Scene>, u64, Option<Values>),
    /// The simulation has run on across a change of those, so a replay from the start would not lead to its snapshots.
    is_mixed: bool,
}

struct Snapshot {
    position: Position,
    /// The tick at which its simulation started from nothing.
    since: u64,
    /// Each with its index in the plan.
    state: Vec<(usize, Allocated)>,
}

impl Snapshots {
    /// Drops those that the scene and the timeline no longer lead to.
    pub fn follow(&mut self, scene: &Arc<Scene>, timeline: &Timeline, held_values: Option<&Values>) {
        let (last_scene, rewrites, values) = &self.basis;
        if last_scene.as_ptr() != Arc::as_ptr(scene) || values.as_ref() != held_values {
            self.forget();
        } else if let Some(end) = timeline.rewritten_since(*rewrites) {
            self.retain(|snapshot| snapshot.position.leads_to(end));
        } else {
            return;
        }
        self.basis = (Arc::downgrade(scene), timeline.rewrites(), held_values.cloned());
    }

    pub fn forget(&mut self) {
        self.retain(|_| false);
    }

    fn retain(&mut self, keep: impl Fn(&Snapshot) -> bool) {
        self.is_mixed |= !self.kept.iter().all(&keep);
        self.kept.retain(keep);
    }

    /// The simulation starts from nothing again.
    pub fn start_over(&mut self) {
        if std::mem::take(&mut self.is_mixed) {
            self.kept.clear();
        }
    }

    /// Takes one if it is time to. A replay leaves one at each picture, since the next step back is likely to be near.
    pub fn offer(&mut self, job: &Job, resources: &[Allocated], position: Position, since: u64, is_replay: bool) {
        let (runs, spacing) = (position.runs(), if is_replay { 1 } else { SPACING });
        if self.kept.iter().any(|kept| runs.checked_sub(kept.position.runs()).is_some_and(|gap| gap < spacing)) {
            return;
        }
        let scene = &job.program.scene;
        // The run that follows a snapshot takes `_previous` anew, unless it is a tick and that is a frame's, or the reverse.
        let has_both = scene.plan.has_ticks() && scene.has_feedback();
        let needs_previous = |index: usize| has_both && scene.plan.resources[index].keeps_previous;
        let state = || (0..resources.len()).filter(|&index| scene.is_state(index));
        let bytes = |index: usize| {
            scene.plan.resources[index].kind.bytes(job.sizes[index]) * (1 + u64::from(needs_previous(index)))
        };
        let room = MAX_BYTES.checked_div(state().map(bytes).sum()).unwrap_or(0).min(MAX_SNAPSHOTS) as usize;
        let allocate = |index: usize| {
            let resource = &scene.plan.resources[index];
            let copy = Allocated::new(job.gpu, resource, job.sizes[index]);
            (index, if needs_previous(index) { copy.follow(job.gpu, resource) } else { copy })
        };
        let state = match self.least_missed(runs) {
            _ if self.kept.len() < room => state().map(allocate).collect(),
            Some(index) => self.kept.remove(index).state,
            None => return,
        };
        let snapshot = Snapshot { position, since, state };
        copy(job, snapshot.state.iter().map(|(index, copy)| (&resources[*index], copy)));
        self.kept.insert(self.kept.partition_point(|kept| kept.position.runs() < runs), snapshot);
    }

    /// The one that leaves the smallest gap for its distance, so that they lie close together near `runs` alone.
    fn least_missed(&self, runs: u64) -> Option<usize> {
        let at = |index: usize| self.kept.get(index).map_or(u64::MAX, |kept| kept.position.runs());
        let loss = |index: usize| {
            let next = if at(index) < runs { at(index + 1).min(runs) } else { at(index + 1) };
            (next - index.checked_sub(1).map_or(0, at)) as f64 / (at(index).abs_diff(runs) + SPACING) as f64
        };
        (0..self.kept.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
    }

    /// Puts back the latest that `fits`, by its position and its start. Returns those two.
    pub fn restore(
        &self,
        job: &Job,
        resources: &[Allocated],
        fits: impl Fn(Position, u64) -> bool,
    ) -> Option<(Position, u64)> {
        let Snapshot { position, since, state } = self.kept.iter().rfind(|kept| fits(kept.position, kept.since))?;
        copy(job, state.iter().map(|(index, copy)| (copy, &resources[*index])));
        Some((*position, *since))
    }
}

fn copy<'a>(job: &Job, pairs: impl Iterator<Item = (&'a Allocated, &'a Allocated)>) {
    let mut encoder = job.gpu.device.create_command_encoder(&Default::default());
    pairs.for_each(|(from, to)| from.copy_to(job.gpu, to, &mut encoder));
    job.gpu.queue.submit([encoder.finish()]);
}
