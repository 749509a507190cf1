//! Editing keyframes, blending into a preset, and what follows from both as the clock moves.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Open, Playground, Tweaks};
use crate::animation::{
    Animation, Blend, CAMERA, Ease, Keyframe, Keyframes, Tracks, camera_numbers, camera_of, check_blend, check_loop,
    check_time,
};
use crate::diagnostic::Diagnostic;
use crate::params::Values;
use crate::preset::Settings;

/// Going back shows so many of the last blends again. Each holds a whole preset, which travels to every student.
const KEPT_BLENDS: usize = 8;

/// A `track` is `@camera`, or a path or its tail. One that names a struct or an array stands for each of its fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum KeyframeEdit {
    /// The clock's time and the value on show stand in for those that are not given.
    Set {
        track: String,
        time: Option<f64>,
        value: Option<Vec<f64>>,
    },
    /// It replaces any keyframe that it lands on.
    Move {
        track: String,
        time: f64,
        to: f64,
    },
    Ease {
        track: String,
        time: f64,
        ease: Ease,
    },
    /// One keyframe, or all of the track's. With the last one, the value on show stays.
    Remove {
        track: String,
        time: Option<f64>,
    },
    /// After so many seconds, or not at all.
    Loop(Option<f64>),
}

impl Playground {
    pub fn animation(&self) -> &Animation {
        &self.open.settings.animation
    }

    pub fn keyframes(&self) -> &Keyframes {
        &self.animation().keyframes
    }

    /// Whether a track has keyframes that the user has overruled with a value or a camera.
    pub fn is_held(&self, track: &str) -> bool {
        let Settings { values, camera, .. } = &self.open.settings;
        self.keyframes().has(track) && if track == CAMERA { camera.is_some() } else { values.contains_key(track) }
    }

    /// The values that a pipeline is built with, at the clock's time.
    pub(super) fn overrides(&self) -> Values {
        let Some(scene) = self.scene() else { return Values::new() };
        let mut values = scene.fields.overrides(&self.open.settings.values);
        self.open.animator.set_values(&mut values, self.clock.time);
        scene.fields.overrides(&values)
    }

    pub(super) fn remake_animator(&mut self) {
        self.open.animator = self.scene().map(|scene| self.open.settings.animator(scene)).unwrap_or_default();
    }

    /// Call it whenever the clock or the settings have changed.
    pub(super) fn follow_animation(&mut self) {
        let animator = &self.open.animator;
        self.open.animated = animator.moves_values().then(|| {
            let mut values = self.settings().values.clone();
            animator.set_values(&mut values, self.clock.time);
            values
        });
        let is_outdated = |(_, requested): &(_, Values)| *requested != self.overrides();
        if self.open.animated.is_some() && self.open.requested.as_ref().is_some_and(is_outdated) {
            self.request_build();
        }
    }

    pub(super) fn edit_keyframes(&mut self, edit: KeyframeEdit) -> Result<(), Diagnostic> {
        use KeyframeEdit::{Move, Remove, Set};
        let name = match &edit {
            Set { track, .. } | Move { track, .. } | KeyframeEdit::Ease { track, .. } | Remove { track, .. } => track,
            &KeyframeEdit::Loop(seconds) => {
                seconds.into_iter().try_for_each(check_loop).map_err(Diagnostic::error)?;
                self.tweak(Some("loop length"), |tweaks| tweaks.loop_after = Some(seconds.unwrap_or(0.0)));
                return Ok(());
            }
        };
        // Where nothing moves, the clock's time is an accident, and its running would carry the user off.
        let starts_animation = matches!(edit, Set { .. }) && !self.is_animated();
        let given = if let Set { value, .. } = &edit { value.as_deref() } else { None };
        let values = self.values_of_tracks(name, given)?;

        let mut edited = Tracks::new();
        for (path, value) in &values {
            let mut track = self.keyframes().tracks.get(path).map(|track| track.to_vec()).unwrap_or_default();
            let mut take = |time: f64| {
                let index = track.iter().position(|keyframe| (keyframe.time - time).abs() < 1e-6);
                let missing = || Diagnostic::error(format!("`{path}` has no keyframe at {time} s"));
                index.map(|index| track.remove(index)).ok_or_else(missing)
            };
            let new = match edit {
                Set { time, .. } => {
                    let now = if starts_animation { 0.0 } else { self.keyframes().time_for(path, self.clock.time) };
                    let time = time.unwrap_or(now);
                    Some(Keyframe {
                        time,
                        value: value.clone(),
                        ease: take(time).map(|old| old.ease).unwrap_or_default(),
                    })
                }
                Move { time, to, .. } => Some(Keyframe { time: to, ..take(time)? }),
                KeyframeEdit::Ease { time, ease, .. } => Some(Keyframe { ease, ..take(time)? }),
                Remove { time: Some(time), .. } => take(time).map(|_| None)?,
                _ => {
                    track.clear();
                    None
                }
            };
            if let Some(keyframe) = new {
                check_time(keyframe.time).map_err(Diagnostic::error)?;
                keyframe.insert_into(&mut track);
            }
            edited.insert(path.clone(), Arc::new(track));
        }
        let keyframes = Tweaks { tracks: edited.clone(), ..Tweaks::default() }.keyframes_over(self.keyframes());
        keyframes.check().map_err(Diagnostic::error)?;

        edited.retain(|path, track| !track.is_empty() || self.keyframes().has(path));
        self.tweak(None, |tweaks| {
            for (path, track) in edited {
                // A new keyframe takes over from a hand that held the track, and the last one hands back to it.
                if matches!(edit, Set { .. }) || track.is_empty() {
                    match values.get(&path).filter(|shown| track.is_empty() && !shown.is_empty()) {
                        held if path == CAMERA => tweaks.camera = held.map(|numbers| camera_of(numbers)),
                        Some(numbers) => drop(tweaks.values.insert(path.clone(), Some(numbers.clone()))),
                        None => drop(tweaks.values.remove(&path)),
                    }
                }
                tweaks.tracks.insert(path, track);
            }
        });
        if starts_animation {
            self.clock.play(self.now, false);
            self.seek(0.0);
        }
        Ok(())
    }

    /// For each track that a name stands for, its share of the `given` numbers, or else what is on show.
    fn values_of_tracks(&self, name: &str, given: Option<&[f64]>) -> Result<Values, Diagnostic> {
        let fields = &self.built_scene()?.fields;
        let shown = match given {
            _ if name == CAMERA => {
                given.map_or_else(|| camera_numbers(self.camera()), |all| camera_numbers(camera_of(all)))
            }
            Some(numbers) => return fields.assign(name, numbers),
            // Its field has gone from the shader, so there is nothing to show.
            None if self.keyframes().has(name) && !fields.knows(name) => Vec::new(),
            None => {
                let (named, inputs) = (&fields.all[fields.find(name)?.fields.clone()], self.inputs());
                return Ok(named.iter().map(|field| (field.path.clone(), field.live_value(&inputs))).collect());
            }
        };
        Ok([(name.to_owned(), shown)].into())
    }

    /// From what is on show, starting now.
    pub(super) fn blend_into(&mut self, preset: Option<String>, seconds: f64) -> Result<(), Diagnostic> {
        check_blend(seconds).map_err(Diagnostic::error)?;
        let preset = preset.map(|name| self.usable_preset(&name)).transpose()?;
        // The clock of a still scene has not been read for a while.
        self.clock.advance(self.now, self.longest_step());
        self.clock.play(self.now, true);
        let mut blends = self.settings().clone().into_blends(self.clock.time, seconds);
        blends.drain(..blends.len().saturating_sub(KEPT_BLENDS));
        self.tweak(None, |tweaks| *tweaks = Tweaks { blends, ..Tweaks::of_preset(preset) });
        self.overrule_replay(|_| true);
        Ok(())
    }

    /// A step's blend starts at time 0, so that it is the same whenever the step is taken.
    pub(super) fn start_awaited_blend(&mut self) {
        let Open { scene: Some(scene), awaited_blend, catalog, tweaks, .. } = &mut self.open else { return };
        let Some((from, seconds)) = awaited_blend.take() else { return };
        let from = from.and_then(|name| catalog.presets.get(&name)?.as_ref().ok());
        tweaks.blends = from.map(|preset| preset.resolve(scene).0).unwrap_or_default().into_blends(0.0, seconds);
    }

    /// The user's hand beats a blend that is not over: it is made to start from what they have set.
    pub(super) fn overrule_blends(&mut self, change: impl FnMut(&mut Blend)) {
        if self.clock.time < self.animation().blended_at() {
            self.open.tweaks.blends.iter_mut().for_each(change);
        }
    }
}
