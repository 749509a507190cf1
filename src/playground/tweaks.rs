//! What the user has changed on top of a preset, and undo for it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::animation::{Animation, Blend, CAMERA, Keyframes, Tracks};
use crate::params::{Camera, Field};
use crate::preset::Settings;

const UNDO_DEPTH: usize = 200;
/// Changes of one field that follow this closely are one drag, and one undo.
const DRAG_GAP: Duration = Duration::from_millis(600);

/// Kept apart from the preset, so that a save of the preset's file shows through wherever nothing was touched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tweaks {
    pub preset: Option<String>,
    /// By full path; none takes back what the preset sets.
    pub values: BTreeMap<String, Option<Vec<f64>>>,
    pub camera: Option<Camera>,
    pub render_scale: Option<f32>,
    pub samples: Option<u32>,
    /// Each replaces the preset's whole track; an empty one takes it back.
    pub tracks: Tracks,
    /// 0 takes back the preset's loop.
    pub loop_after: Option<f64>,
    /// They last as long as the clock does, so they are not stored.
    #[serde(skip)]
    pub blends: Vec<Blend>,
}

impl Tweaks {
    pub fn of_preset(preset: Option<String>) -> Self {
        Self { preset, ..Self::default() }
    }

    pub(super) fn lasting(&self) -> Self {
        Self { blends: Vec::new(), ..self.clone() }
    }

    pub fn over(&self, preset: &Settings) -> Settings {
        let (keyframes, mut values) = (self.keyframes_over(&preset.animation.keyframes), preset.values.clone());
        values.retain(|path, _| !keyframes.has(path));
        for (path, numbers) in &self.values {
            match numbers {
                Some(numbers) => values.insert(path.clone(), numbers.clone()),
                None => values.remove(path),
            };
        }
        Settings {
            values,
            camera: self.camera.or(preset.camera.filter(|_| !keyframes.has(CAMERA))),
            render_scale: self.render_scale.or(preset.render_scale),
            samples: self.samples.or(preset.samples),
            animation: Animation { keyframes, blends: self.blends.clone() },
        }
    }

    pub(super) fn keyframes_over(&self, preset: &Keyframes) -> Keyframes {
        let mut tracks = preset.tracks.clone();
        tracks.extend(self.tracks.clone());
        tracks.retain(|_, track| !track.is_empty());
        let loop_after = self.loop_after.or(preset.loop_after).filter(|&seconds| seconds > 0.0 && !tracks.is_empty());
        Keyframes { tracks, loop_after }
    }

    /// Those that give these very settings over a preset's, but for its camera, render scale and samples.
    pub fn replacing(preset: &Settings, settings: Settings) -> Self {
        let (mut tweaks, keyframes) = (Self::from(settings), &preset.animation.keyframes);
        preset.values.keys().for_each(|path| _ = tweaks.values.entry(path.clone()).or_default());
        keyframes.tracks.keys().for_each(|path| _ = tweaks.tracks.entry(path.clone()).or_default());
        Self { loop_after: tweaks.loop_after.or(keyframes.loop_after.and(Some(0.0))), ..tweaks }
    }
}

/// Gives a field that has changed only its name the tweaks of the old one, which keeps its value in case it returns.
pub fn follow_renames<'a>(all: impl Iterator<Item = &'a mut Tweaks>, renamed: &[(&Field, &Field)]) {
    for Tweaks { values, tracks, .. } in all {
        for (old, new) in renamed {
            let carried = values.get(&old.path).map(|value| (new.path.clone(), value.clone()));
            values.extend(carried);
            let carried = tracks.remove(&old.path).map(|track| (new.path.clone(), track));
            tracks.extend(carried);
        }
    }
}

impl From<Settings> for Tweaks {
    fn from(Settings { values, camera, render_scale, samples, animation }: Settings) -> Self {
        let values = values.into_iter().map(|(path, numbers)| (path, Some(numbers))).collect();
        let Animation { keyframes: Keyframes { tracks, loop_after }, blends } = animation;
        Self { preset: None, values, camera, render_scale, samples, tracks, loop_after, blends }
    }
}

#[derive(Default)]
pub struct History {
    pub undo: Vec<Tweaks>,
    pub redo: Vec<Tweaks>,
    last_drag: Option<(String, Duration)>,
}

impl History {
    /// Notes the state before a change. `dragged` names what a continuous control is moving.
    pub fn record(&mut self, before: Tweaks, dragged: Option<&str>, now: Duration) {
        let last = std::mem::replace(&mut self.last_drag, dragged.map(|name| (name.to_owned(), now)));
        if !last.is_some_and(|(name, at)| Some(name.as_str()) == dragged && now.saturating_sub(at) < DRAG_GAP) {
            self.undo.push(before);
            self.undo.drain(..self.undo.len().saturating_sub(UNDO_DEPTH));
        }
        self.redo.clear();
    }

    pub fn step(&mut self, current: &mut Tweaks, back: bool) {
        let (from, to) = if back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        let Some(mut restored) = from.pop() else { return };
        // Looking around is not a change to undo, though a camera that a preset or a keyframe took away comes back.
        if restored.preset == current.preset && restored.tracks.get(CAMERA) == current.tracks.get(CAMERA) {
            restored.camera = current.camera.or(restored.camera);
        }
        to.push(std::mem::replace(current, restored));
        self.last_drag = None;
    }
}
