//! A resource as it is after a chosen pass.

use super::taps::{Rest, Taps};
use crate::gpu::{Gpu, Object, Side, Tap};
use crate::playground::AfterPass;
use crate::scene::plan::Plan;

pub(super) struct Watching {
    pub wanted: AfterPass,
    pub taps: Taps,
    /// As of the last frame that ended.
    pub object: Option<Object>,
    is_stale: bool,
}

impl Watching {
    /// Another turn's contents stay until these have come, or the slider that picks it would vanish in mid-drag.
    pub fn new(wanted: AfterPass, old: Option<Self>) -> Self {
        let old = old.filter(|old| (&old.wanted.resource, &old.wanted.pass) == (&wanted.resource, &wanted.pass));
        Self { object: old.and_then(|old| old.object), wanted, taps: Taps::default(), is_stale: true }
    }

    /// Before a frame, so that it fills the tap.
    pub fn take_frame(&mut self, plan: &Plan) {
        self.set_tap(plan);
        self.taps.take_frame();
        self.is_stale = true;
    }

    /// It needs one only if a later pass or turn writes the resource. Returns whether the plan has both.
    fn set_tap(&mut self, plan: &Plan) -> bool {
        let found = plan
            .passes
            .iter()
            .position(|pass| pass.name == self.wanted.pass)
            .zip(plan.resource_named(&self.wanted.resource));
        let lost = found.filter(|&(pass, resource)| {
            self.wanted.turn.is_some()
                || plan.later_passes(pass).skip(1).any(|later| later.writes().any(|written| written == resource))
        });
        self.taps.want(
            lost.map(|(pass, resource)| Tap::new(plan, (pass, self.wanted.turn), Side::After, [resource].into_iter()))
                .into_iter()
                .collect(),
        );
        found.is_some()
    }

    /// Returns whether there is something new to see.
    pub fn advance(&mut self, gpu: &Gpu, rest: Option<Rest>) -> bool {
        // A rehearsal that fails leaves the tap empty, and the picture says what is wrong.
        _ = self.taps.advance(gpu);
        let Some(rest) = rest.filter(|_| self.is_stale) else { return false };
        let is_known = self.set_tap(&rest.program.scene.plan);
        if !self.taps.are_ready(gpu, rest).unwrap_or(true) {
            return false;
        }
        let name = &self.wanted.resource;
        let object = self.taps.all.first().map_or(rest.instance.resource(name), |tap| tap.resource(name));
        (self.object, self.is_stale) = (object.filter(|_| is_known).cloned(), false);
        true
    }
}
