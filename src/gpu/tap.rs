//! Copies of resources from the middle of a tick or frame, for whoever looks into it afterwards.

use std::sync::Arc;

use super::resource::{Allocated, Object};
use super::{Frame, Gpu, Instance, Pace, Parts, Program, View};
use crate::diagnostic::Diagnostic;
use crate::manifest::When;
use crate::params::TICKS_PER_SECOND;
use crate::scene::plan::{Plan, Source};
use crate::scene::schedule::Turn;
use crate::timeline::{FrameRequest, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// It goes by names, and so outlasts an edit.
pub struct Tap {
    pass: String,
    /// Of its `Repeat`. The last serves where there is no such turn.
    turn: Option<u32>,
    pub when: When,
    side: Side,
    resources: Vec<String>,
    copies: Vec<Allocated>,
    /// Whether the copies are from the last time that the pass ran, or from a rehearsal of the next.
    pub is_filled: bool,
    pub is_ahead: bool,
}

impl Tap {
    pub fn new(
        plan: &Plan,
        (pass, turn): (usize, Option<u32>),
        side: Side,
        resources: impl Iterator<Item = usize>,
    ) -> Self {
        let resources = resources.map(|index| plan.resources[index].name.clone()).collect();
        let (pass, when) = (plan.passes[pass].name.clone(), plan.passes[pass].when);
        Self { pass, turn, when, side, resources, copies: Vec::new(), is_filled: false, is_ahead: false }
    }

    /// An empty one at the same place.
    fn sibling(&self) -> Self {
        let (pass, resources) = (self.pass.clone(), self.resources.clone());
        Self { pass, resources, copies: Vec::new(), is_filled: false, is_ahead: false, ..*self }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.is_at(&other.pass, other.side)
            && (self.turn, self.when, &self.resources) == (other.turn, other.when, &other.resources)
    }

    pub(super) fn is_at(&self, pass: &str, side: Side) -> bool {
        self.pass == pass && self.side == side
    }

    /// Whether it may be filled in this turn of its pass.
    pub(super) fn awaits(&self, turn: &Turn) -> bool {
        self.turn == Some(turn.number) || (turn.runs_after == 0 && !(self.is_filled && self.turn.is_some()))
    }

    /// Forgets copies that no longer fit, after an edit or a change of size.
    pub fn follow(&mut self, instance: &Instance) {
        self.is_filled &= self.copies.iter().all(|copy| instance.resources.iter().any(|held| held.is_like(copy)));
    }

    pub(super) fn fill(
        &mut self,
        gpu: &Gpu,
        plan: &Plan,
        instance: &Instance,
        turn: &Turn,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let mut spare = std::mem::take(&mut self.copies);
        let wanted =
            plan.resources.iter().zip(&instance.resources).filter(|(wanted, _)| self.resources.contains(&wanted.name));
        self.copies = wanted.map(|(resource, held)| held.copy(gpu, resource, &mut spare, encoder)).collect();
        // What comes before a pass is for running it again, as it was bound. What comes after it is to be looked at.
        for copy in self.copies.iter().filter(|_| self.side == Side::After) {
            let held = plan.resource_named(&copy.name).map(|index| plan.source_in(turn, Source::Current(index)));
            if let Some(swapped @ Source::LastTurn { .. }) = held {
                copy.object(swapped).copy_to(gpu, &copy.current, encoder);
            }
        }
        (self.is_filled, self.is_ahead) = (true, false);
    }

    pub(super) fn copy_of(&self, name: &str) -> Option<&Allocated> {
        self.copies.iter().find(|copy| copy.name == name).filter(|_| self.is_filled)
    }

    pub fn resource(&self, name: &str) -> Option<&Object> {
        self.copy_of(name).map(|copy| &copy.current)
    }
}

/// Fills taps that were set after their passes had run, by running those on copies of all that they change. Once-passes
/// start from nothing again. A tick, or a frame that builds on the last, can only be the next one.
pub struct Rehearsal {
    instance: Instance,
    view: View,
    frame: Frame,
    timeline: Timeline,
    pub taps: Vec<Tap>,
}

impl Rehearsal {
    /// For those of the taps that are empty and of this kind. `instance` has just drawn `request`.
    pub fn new(
        gpu: &Gpu,
        (program, instance, request): (&Arc<Program>, &Instance, &FrameRequest),
        taps: &[Tap],
        when: When,
    ) -> Result<Self, Diagnostic> {
        let fork = || gpu.catch(|| instance.fork(gpu, &program.scene.plan)).map_err(Diagnostic::error);
        let (mut instance, time) = match when {
            When::Once => (Instance::default(), 0.0),
            When::Tick => (fork()?, instance.next_tick as f64 / TICKS_PER_SECOND),
            When::Frame => (fork()?, request.time),
        };
        let (mut view, timeline) = Default::default();
        let mut parts =
            Parts { gpu, instance: &mut instance, view: &mut view, timeline: &timeline, timer: None, taps: Vec::new() };
        let frame = Frame::new(&mut parts, program.clone(), FrameRequest { time, ..request.clone() }, Pace::Live)?;
        let taps = taps.iter().filter(|tap| !tap.is_filled && tap.when == when).map(Tap::sibling).collect();
        Ok(Self { instance, view, frame, timeline, taps })
    }

    /// Gives the GPU the next slice. Returns whether all that can be filled is. A pass that is disabled fills nothing.
    pub fn advance(&mut self, gpu: &Gpu) -> Result<bool, Diagnostic> {
        let Self { instance, view, frame, timeline, taps } = self;
        let mut parts = Parts { gpu, instance, view, timeline, timer: None, taps: taps.iter_mut().collect() };
        frame.poll(&mut parts)?;
        frame.submit(&mut parts)?;
        for tap in taps.iter_mut() {
            tap.is_ahead = tap.when == When::Tick || (tap.when == When::Frame && frame.program.scene.has_feedback());
        }
        Ok(frame.is_done() || taps.iter().all(|tap| tap.is_filled))
    }
}
