//! "Try it myself": a student's own values and camera, drawn by the server with the teacher's program.

mod ranges;
mod renderer;
mod scheduler;
mod seat;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::scheduler::Scheduler;
pub use self::seat::Seat;
use crate::course::SceneRef;
use crate::gpu::{Gpu, Program};
use crate::playground::Clock;
use crate::preset::{InClass, Preset, Settings};
use crate::runtime::Runtime;

/// What the teacher shows, which is where own views start from.
pub struct Baseline {
    gpu: Gpu,
    program: Arc<Program>,
    pub place: SceneRef,
    settings: Settings,
    preset: Option<String>,
    presets: BTreeMap<String, Preset>,
    clock: Clock,
}

impl Baseline {
    pub fn of(runtime: &Runtime) -> Option<Self> {
        let presets = runtime.catalog().presets.iter();
        Some(Self {
            gpu: runtime.gpu().clone(),
            program: runtime.player().program()?.clone(),
            place: runtime.place().clone(),
            settings: runtime.settings().clone(),
            preset: runtime.preset_name().map(str::to_owned),
            presets: presets.filter_map(|(name, preset)| Some((name.clone(), preset.as_ref().ok()?.clone()))).collect(),
            clock: runtime.clock(),
        })
    }

    /// The text of a preset that draws this picture.
    pub fn to_preset(&self) -> String {
        let (mut settings, fields) = (self.settings.clone(), &self.program.scene.fields);
        // What was set on a field that has since gone would be an error in a preset.
        settings.values.retain(|path, _| fields.get(path).is_some());
        let choices = &self.program.scene.entry_choices;
        let entry = choices.first().filter(|_| choices.len() > 1).cloned();
        let paused_at = Some(self.clock.time).filter(|_| !self.clock.playing);
        Preset::of_class(&settings, fields, &InClass { entry, paused_at })
    }
}
