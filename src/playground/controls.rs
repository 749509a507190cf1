//! The pointer, the wheel and the keys, on their way to a frame.

use super::{Clock, Playground, SoundSource};
use crate::params::{Changes, Controls, Feed};

impl Playground {
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Whether the open scene reads a feed of this kind.
    pub fn is_fed(&self, kind: fn(Feed) -> bool) -> bool {
        self.scene().is_some_and(|scene| scene.is_fed(&self.open.settings.values, kind))
    }

    /// Without what the scene does not read, which must neither draw a frame nor end a replay.
    pub(super) fn as_read(&self, mut controls: Controls) -> Controls {
        let feeds: Vec<_> = self.scene().iter().flat_map(|scene| scene.feeds(&self.open.settings.values)).collect();
        let reads = |kind: fn(Feed) -> bool| feeds.iter().copied().any(kind);
        if !reads(Feed::follows_hover) {
            (controls.pointer.position, controls.pointer.over) = Default::default();
        }
        if !reads(Feed::follows_pointer) {
            (controls.pointer.down, controls.drag) = Default::default();
        }
        if !reads(Feed::follows_wheel) {
            (controls.wheel, controls.changes.wheel) = Default::default();
        }
        if !reads(Feed::follows_keys) {
            (controls.keys, controls.toggled, controls.changes.pressed) = Default::default();
        }
        if !feeds.contains(&Feed::DragDelta) {
            controls.changes.drag = Default::default();
        }
        controls.changes.clicked &= feeds.contains(&Feed::MouseShadertoy);
        controls
    }

    pub(super) fn control(&mut self, controls: Controls) {
        let before = std::mem::replace(&mut self.controls, controls);
        let (read, read_before) = (self.as_read(controls), self.as_read(before));
        if read == read_before {
            return;
        }
        let Changes { clicked, wheel, pressed, .. } = read.changes_since(read_before);
        let (is_press, replayed) = (clicked || wheel != 0.0 || !pressed.is_empty(), self.inputs().controls);
        let is_live = *self.sound_source() == SoundSource::Live;
        let (Clock { time, playing, .. }, frames) = (self.clock, &mut self.open.frames);
        let (timeline, every_frame) = (&mut frames.timeline, frames.detail.every_frame);
        // Pressing on a picture that cannot keep a mark is only looking around.
        let marks = is_press && (playing || every_frame);
        // Frames of feedback are something to lose too, unless the clock is about to make them again.
        let costs_nothing = || (playing || !every_frame) && !is_live && !timeline.has_changes_after(time);
        if timeline.is_past(time) && (marks || costs_nothing()) {
            timeline.cut(time);
            // What adds up goes on from this moment, and not from the end that was cut off.
            self.controls.wheel = replayed.with_wheel_turned(wheel).wheel;
            self.controls.toggled = replayed.toggled.combine(pressed, |a, b| a ^ b);
        }
        if !self.is_replaying() {
            let frames = &mut self.open.frames;
            frames.unseen_press = Some(controls.pointer).filter(|pointer| pointer.down).or(frames.unseen_press);
            frames.unseen_changes = frames.unseen_changes.and(controls.changes_since(before));
            self.touch();
        }
    }

    /// For the frame that starts now. Returns too whether one more is needed, to show what has ended.
    pub(super) fn take_controls(&mut self) -> (Controls, bool) {
        let frames = &mut self.open.frames;
        let pointer = frames.unseen_press.take().unwrap_or(self.controls.pointer);
        let seen = Controls { pointer, ..self.controls }.with_changes(std::mem::take(&mut frames.unseen_changes));
        let is_released = seen.pointer.down && !self.controls.pointer.down;
        (seen, is_released || !self.as_read(seen).changes.is_empty())
    }
}
