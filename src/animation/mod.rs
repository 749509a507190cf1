//! Keyframes and blends: values and a camera as functions of the clock. `docs/animation.md` is the manual.
//!
//! An [`Animation`] is plain data, which is saved and sent. An [`Animator`] is made of it for one scene, and evaluates it.

mod animator;
mod curve;
mod keyframes;
mod space;

use serde::{Deserialize, Serialize};

pub use self::animator::Animator;
pub use self::keyframes::{CAMERA, Ease, Keyframe, Keyframes, MAX_KEYFRAMES, Track, Tracks, check_loop, check_time};
pub use self::space::{camera_numbers, camera_of, is_stepped};
use crate::params::{Camera, Values};

/// A year: past any use, and well within what the tick counter holds.
pub const MAX_TIME: f64 = 365.0 * 24.0 * 3600.0;
pub const MAX_BLENDS: usize = 64;
/// For a blend that is given no length.
pub const BLEND_SECONDS: f64 = 2.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub keyframes: Keyframes,
    /// In the order of their starts. Each leads to what the next starts from, and the last to the settings themselves.
    pub blends: Vec<Blend>,
}

/// When a blend runs, and what it starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    pub start: f64,
    pub seconds: f64,
    pub values: Values,
    pub camera: Option<Camera>,
    pub keyframes: Keyframes,
}

impl Animation {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// When the last blend is over; 0 if there is none.
    pub fn blended_at(&self) -> f64 {
        self.blends.iter().map(|blend| blend.start + blend.seconds).fold(0.0, f64::max)
    }

    /// With keyframes it always does, so that the clock can reach the place for another.
    pub fn moves_after(&self, time: f64) -> bool {
        !self.keyframes.tracks.is_empty() || time < self.blended_at()
    }

    /// For one that did not come from a preset's file.
    pub fn check(&self) -> Result<(), String> {
        if self.blends.len() > MAX_BLENDS {
            return Err(format!("there are more than {MAX_BLENDS} blends"));
        }
        for Blend { start, seconds, camera, keyframes, .. } in &self.blends {
            check_time(*start)?;
            check_blend(*seconds)?;
            camera.map(Camera::checked).transpose()?;
            keyframes.check()?;
        }
        self.keyframes.check()
    }
}

pub fn check_blend(seconds: f64) -> Result<(), String> {
    if seconds > 0.0 && seconds <= MAX_TIME {
        Ok(())
    } else {
        Err("a blend lasts more than 0 seconds, and at most a year".into())
    }
}
