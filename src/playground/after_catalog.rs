//! What follows when the presets and the lessons have been read.

use super::{Catalog, Effect, Open, Playground, Tweaks};
use crate::preset::{CLASS_PRESET, InClass};

/// What had to wait for that.
pub(super) enum AfterCatalog {
    SavePreset(String),
    UseSavedPreset(String),
    FirstStep,
    LastStep,
    /// In a copy of the course, from where the original was.
    Resume(Option<usize>, f64, Tweaks),
}

impl Playground {
    /// Against the scene as it last built, and off the way from a save to its picture.
    pub(super) fn check_lessons(&mut self) {
        if self.open.scene.is_some() && !self.open.catalog.lessons.is_empty() {
            self.effects.push_back(Effect::ReadCatalog { at_once: false });
        }
    }

    pub(super) fn after_catalog(&mut self, next: AfterCatalog) {
        self.next = Some(next);
        self.read_catalog();
    }

    pub(super) fn take_catalog(&mut self, catalog: Catalog) {
        let before = std::mem::replace(&mut self.open.catalog, catalog);
        if before.lessons.is_empty() {
            self.check_lessons();
        }
        self.follow_step(&before);
        if self.open.requested.is_none() {
            self.open_as_shown_in_class();
        }
        match self.next.take() {
            Some(AfterCatalog::SavePreset(name)) => {
                self.reread();
                self.save_preset(name, true);
            }
            Some(AfterCatalog::UseSavedPreset(name)) => {
                self.open.tweaks = Tweaks::of_preset(Some(self.usable_preset(&name).unwrap_or(name)));
            }
            Some(AfterCatalog::FirstStep) => _ = self.start_step(self.path().first().copied().unwrap_or(0)),
            Some(AfterCatalog::LastStep) => _ = self.start_step(self.path().pop().unwrap_or(0)),
            Some(AfterCatalog::Resume(step, time, tweaks)) => {
                (self.open.step, self.open.tweaks) = (step, tweaks);
                self.seek(time);
            }
            None => {}
        }
        self.reread();
    }

    /// This is how a scene that was downloaded from a class opens on the teacher's picture.
    fn open_as_shown_in_class(&mut self) {
        let Open { catalog, tweaks, load, .. } = &mut self.open;
        let Some(Ok(preset)) = catalog.presets.get(CLASS_PRESET) else { return };
        let InClass { entry, paused_at } = preset.in_class();
        load.entry = entry;
        let as_shown = Tweaks::of_preset(Some(CLASS_PRESET.into()));
        if *tweaks == Tweaks::default() {
            tweaks.clone_from(&as_shown);
        }
        if let Some(time) = paused_at.filter(|_| *tweaks == as_shown) {
            self.clock.play(self.now, false);
            self.seek(time);
        }
    }
}
