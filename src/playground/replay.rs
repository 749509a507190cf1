//! Moving the clock within what was recorded, and out of it.

use super::Playground;
use crate::preset::Settings;

impl Playground {
    /// Whatever shows, saves or shares the settings goes by the picture.
    pub(super) fn follow_replay(&mut self) {
        let latest = &self.open.settings;
        let values = self.timeline().values_at(self.clock.time).filter(|values| **values != latest.values);
        let replayed = values.map(|values| Settings { values: values.into_owned(), ..latest.clone() });
        self.revision += u64::from(replayed != self.open.frames.replayed);
        self.open.frames.replayed = replayed;
        self.follow_animation();
    }

    /// The user's hand beats the recording: the chosen paths have their latest values for all of time.
    pub(super) fn overrule_replay(&mut self, is_chosen: impl Fn(&str) -> bool) {
        if self.is_replaying() {
            self.open.frames.timeline.hold_values(&self.open.settings.values, is_chosen);
            self.open.frames.is_stale = true;
        }
    }

    pub(super) fn seek(&mut self, time: f64) {
        self.open.frames.timeline.clear();
        self.clock.seek(self.now, time);
        self.touch();
    }

    pub(super) fn scrub(&mut self, time: f64) {
        if time < self.clock.time {
            self.open.frames.timeline.hold_unplayed_values(&self.open.settings.values);
        }
        self.clock.seek(self.now, time);
        self.touch();
    }

    pub(super) fn restart(&mut self) {
        // A step's blend is played again, but one that was made on the way is past.
        self.open.tweaks.blends.retain(|blend| blend.start == 0.0);
        self.open.frames.timeline.revise();
        self.refit();
        self.seek(0.0);
    }

    pub(super) fn forget_recording(&mut self) {
        self.open.tweaks.blends.clear();
        self.open.frames.timeline.clear();
        self.open.frames.timeline.revise();
        self.touch();
    }
}
