//! The teacher's values, camera and time, which a download holds as a preset.

use std::sync::Arc;

use crate::course::SceneRef;
use crate::playground::{Clock, Playground};
use crate::preset::{InClass, Preset, Settings};
use crate::scene::Scene;

#[derive(Clone)]
pub struct Moment {
    pub place: SceneRef,
    scene: Arc<Scene>,
    settings: Settings,
    clock: Clock,
}

impl Moment {
    pub fn of(playground: &Playground) -> Option<Self> {
        let (place, settings) = (playground.place().clone(), playground.settings().clone());
        Some(Self { place, scene: playground.scene()?.clone(), settings, clock: playground.clock() })
    }

    pub fn into_preset(self) -> String {
        let Self { scene, mut settings, clock, .. } = self;
        // What was set on a field that has since gone would be an error in a preset.
        settings.values.retain(|path, _| scene.fields.get(path).is_some());
        settings.animation.keyframes.retain_fitting(&scene.fields);
        let entry = scene.entry_choices.first().filter(|_| scene.entry_choices.len() > 1).cloned();
        let in_class = InClass { entry, paused_at: Some(clock.time).filter(|_| !clock.playing) };
        Preset::of_class(&settings, &scene, &in_class)
    }
}
