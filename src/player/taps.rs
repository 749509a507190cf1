//! Keeps taps filled: by the frames as they come, and by a rehearsal where none will.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::gpu::{Gpu, Instance, Program, Rehearsal, Tap};
use crate::manifest::When;
use crate::timeline::FrameRequest;

/// A player between two frames.
#[derive(Clone, Copy)]
pub(super) struct Rest<'a> {
    pub program: &'a Arc<Program>,
    pub instance: &'a Instance,
    /// What it has just drawn.
    pub request: &'a FrameRequest,
    /// Whether another frame is on its way.
    pub is_moving: bool,
}

#[derive(Default)]
pub(super) struct Taps {
    pub all: Vec<Tap>,
    rehearsal: Option<Rehearsal>,
    /// Nothing has changed since the last rehearsal, so another would fill no more.
    is_rehearsed: bool,
}

impl Taps {
    /// Keeps what those that it has already hold.
    pub fn want(&mut self, wanted: Vec<Tap>) {
        let mut old = std::mem::take(&mut self.all);
        for tap in wanted {
            let known = old.iter().position(|known| known.is_like(&tap));
            self.is_rehearsed &= known.is_some();
            self.all.push(known.map_or(tap, |known| old.swap_remove(known)));
        }
    }

    /// A frame has started, after which a rehearsal of a tick or frame would be out of date.
    pub fn take_frame(&mut self) {
        self.rehearsal.take_if(|rehearsal| rehearsal.taps.iter().any(|tap| tap.when != When::Once));
        self.is_rehearsed = false;
    }

    pub fn is_busy(&self) -> bool {
        self.rehearsal.is_some()
    }

    /// Gives the GPU the rehearsal's next slice.
    pub fn advance(&mut self, gpu: &Gpu) -> Result<(), Diagnostic> {
        let Some(mut rehearsal) = self.rehearsal.take() else { return Ok(()) };
        if !rehearsal.advance(gpu)? {
            self.rehearsal = Some(rehearsal);
            return Ok(());
        }
        for filled in rehearsal.taps {
            if let Some(tap) = self.all.iter_mut().find(|tap| !tap.is_filled && tap.is_like(&filled)) {
                *tap = filled;
            }
        }
        Ok(())
    }

    /// Returns whether they hold all that they can, and otherwise sees to it that they will.
    pub fn are_ready(&mut self, gpu: &Gpu, rest: Rest) -> Result<bool, Diagnostic> {
        self.all.iter_mut().for_each(|tap| tap.follow(rest.instance));
        let Some(when) = self.all.iter().find(|tap| !tap.is_filled).map(|tap| tap.when) else { return Ok(true) };
        if !self.is_rehearsed && !self.is_busy() && (when == When::Once || !rest.is_moving) {
            self.is_rehearsed = true;
            self.rehearsal = Some(Rehearsal::new(gpu, (rest.program, rest.instance, rest.request), &self.all, when)?);
        }
        Ok(self.is_rehearsed && !self.is_busy())
    }
}
