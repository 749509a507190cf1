//! The keyframes of fields and of the camera, as they are set, saved and sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{MAX_TIME, camera_of};
use crate::params::Fields;

/// The name of the camera's track, which no field can have.
pub const CAMERA: &str = "@camera";
/// Of all tracks together.
pub const MAX_KEYFRAMES: usize = 10_000;
const SHORTEST_LOOP: f64 = 0.01;

/// In the order of their times, no two at the same.
pub type Track = Arc<Vec<Keyframe>>;
/// By a field's full path, or [`CAMERA`].
pub type Tracks = BTreeMap<String, Track>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keyframe {
    pub time: f64,
    /// For the camera, its [`super::camera_numbers`].
    pub value: Vec<f64>,
    #[serde(default)]
    pub ease: Ease,
}

/// The way from a keyframe to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ease {
    /// Without a jolt at a keyframe, and without overshooting one.
    #[default]
    Smooth,
    Linear,
    /// Stays, then jumps.
    Step,
}

/// A value that is set for a field holds it still in spite of its track, and so does a camera that is set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Keyframes {
    /// None of them is empty.
    pub tracks: Tracks,
    /// The seconds after which they all start again.
    pub loop_after: Option<f64>,
}

impl Keyframe {
    /// Puts it in its place. Returns the one that was at its time.
    pub fn insert_into(self, track: &mut Vec<Self>) -> Option<Self> {
        let index = track.partition_point(|other| other.time < self.time);
        match track.get_mut(index).filter(|other| other.time == self.time) {
            Some(other) => Some(std::mem::replace(other, self)),
            None => {
                track.insert(index, self);
                None
            }
        }
    }
}

impl Keyframes {
    pub fn has(&self, track: &str) -> bool {
        self.tracks.contains_key(track)
    }

    pub fn count(&self) -> usize {
        self.tracks.values().map(|track| track.len()).sum()
    }

    /// Of one round of the loop, or else up to the last keyframe.
    pub fn length(&self) -> f64 {
        let last = || self.tracks.values().filter_map(|track| track.last()).map(|last| last.time).fold(0.0, f64::max);
        self.loop_after.unwrap_or_else(last)
    }

    /// How long a clip from a time on has to be to show them out; none if they are over.
    pub fn remaining(&self, time: f64) -> Option<f64> {
        self.loop_after.or(Some(self.length() - time)).filter(|seconds| *seconds > 0.0)
    }

    /// Where the clock's time lies among the keyframes. The end of the first round is still part of it.
    pub fn local_time(&self, time: f64) -> f64 {
        self.loop_after.filter(|&period| time > period).map_or(time, |period| time % period)
    }

    /// The time that a keyframe gets when it is set at the clock's time: that of one which is there already, or else
    /// whole hundredths, so that a preset stays readable. Those are rounded down, so that a step shows at once.
    pub fn time_for(&self, track: &str, time: f64) -> f64 {
        let time = self.local_time(time);
        self.at(track, time).map_or((time * 100.0 + 1e-5).floor() / 100.0, |keyframe| keyframe.time)
    }

    /// The keyframe at a time, or less than a hundredth of a second before it.
    pub fn at(&self, track: &str, time: f64) -> Option<&Keyframe> {
        let track = self.tracks.get(track)?;
        let passed = &track[..track.partition_point(|keyframe| keyframe.time <= time + 1e-6)];
        passed.last().filter(|keyframe| time - keyframe.time < 0.01 - 1e-7)
    }

    /// Drops the tracks of fields that have gone.
    pub fn retain_fitting(&mut self, fields: &Fields) {
        self.tracks.retain(|name, _| name == CAMERA || fields.get(name).is_some());
    }

    pub fn check(&self) -> Result<(), String> {
        if self.count() > MAX_KEYFRAMES {
            return Err(format!("there are more than {MAX_KEYFRAMES} keyframes"));
        }
        for (name, track) in &self.tracks {
            if track.is_empty() || !track.is_sorted_by(|earlier, later| earlier.time < later.time) {
                return Err(format!("the keyframes of `{name}` are not in the order of their times"));
            }
            track.iter().try_for_each(|keyframe| check_time(keyframe.time))?;
        }
        let mut cameras = self.tracks.get(CAMERA).into_iter().flat_map(|track| track.iter());
        cameras.try_for_each(|keyframe| camera_of(&keyframe.value).checked().map(drop))?;
        self.loop_after.into_iter().try_for_each(check_loop)
    }
}

pub fn check_time(time: f64) -> Result<(), String> {
    if (0.0..=MAX_TIME).contains(&time) { Ok(()) } else { Err(format!("the time must be 0 to {MAX_TIME} seconds")) }
}

pub fn check_loop(seconds: f64) -> Result<(), String> {
    if (SHORTEST_LOOP..=MAX_TIME).contains(&seconds) {
        Ok(())
    } else {
        Err(format!("a loop lasts {SHORTEST_LOOP} to {MAX_TIME} seconds"))
    }
}
