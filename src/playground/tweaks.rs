//! What the user has changed on top of a preset, and undo for it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::params::{Camera, Field, Fields};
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
}

impl Tweaks {
    pub fn of_preset(preset: Option<String>) -> Self {
        Self { preset, ..Self::default() }
    }

    pub fn over(&self, preset: &Settings) -> Settings {
        let mut values = preset.values.clone();
        for (path, numbers) in &self.values {
            match numbers {
                Some(numbers) => values.insert(path.clone(), numbers.clone()),
                None => values.remove(path),
            };
        }
        Settings {
            values,
            camera: self.camera.or(preset.camera),
            render_scale: self.render_scale.or(preset.render_scale),
            samples: self.samples.or(preset.samples),
        }
    }
}

/// Gives a field that has changed only its name the tweaks of the old one, which keeps them in case it returns.
pub fn follow_renames<'a>(all: impl Iterator<Item = &'a mut Tweaks>, before: &Fields, now: &Fields) {
    let is_renamed = |(old, new): &(&Field, &Field)| {
        old.path != new.path
            && (old.shape, old.offset, old.feed) == (new.shape, new.offset, new.feed)
            && (&old.default, &old.hints.ranges) == (&new.default, &new.hints.ranges)
            && now.get(&old.path).is_none()
            && before.get(&new.path).is_none()
    };
    let renamed: Vec<_> = before.all.iter().zip(&now.all).filter(is_renamed).collect();
    for Tweaks { values, .. } in all {
        for (old, new) in &renamed {
            let carried = values.get(&old.path).map(|value| (new.path.clone(), value.clone()));
            values.extend(carried);
        }
    }
}

impl From<Settings> for Tweaks {
    fn from(Settings { values, camera, render_scale, samples }: Settings) -> Self {
        let values = values.into_iter().map(|(path, numbers)| (path, Some(numbers))).collect();
        Self { preset: None, values, camera, render_scale, samples }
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
        // Looking around is not a change to undo, though a camera that a preset took away comes back.
        if restored.preset == current.preset {
            restored.camera = current.camera.or(restored.camera);
        }
        to.push(std::mem::replace(current, restored));
        self.last_drag = None;
    }
}
