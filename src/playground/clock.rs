//! The scene's time.

use std::time::Duration;

use crate::animation::MAX_TIME;
use crate::params::TICKS_PER_SECOND;
use crate::scene::Plan;

/// A slow machine drops behind instead of owing ever more ticks.
const MAX_TICKS_PER_FRAME: f64 = 6.0;

/// `now` is the time since any fixed moment.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub time: f64,
    pub playing: bool,
    /// The last step, in seconds.
    pub delta: f64,
    advanced: Duration,
}

impl Clock {
    pub fn new(now: Duration) -> Self {
        Self { time: 0.0, playing: true, delta: 0.0, advanced: now }
    }

    /// How many seconds it may move in one frame of a scene. It waits for a simulation that is behind.
    pub fn longest_step(plan: &Plan, is_catching_up: bool) -> f64 {
        match is_catching_up {
            true => 0.0,
            false if plan.has_ticks() => MAX_TICKS_PER_FRAME / TICKS_PER_SECOND,
            false => f64::INFINITY,
        }
    }

    /// Follows the wall clock, but by no more than `longest_step` seconds.
    pub fn advance(&mut self, now: Duration, longest_step: f64) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.advanced, now)).as_secs_f64();
        self.delta = if self.playing { elapsed.min(longest_step) } else { 0.0 };
        self.time += self.delta;
    }

    pub fn play(&mut self, now: Duration, playing: bool) {
        if playing != self.playing {
            (self.playing, self.advanced) = (playing, now);
        }
    }

    pub fn seek(&mut self, now: Duration, time: f64) {
        self.time = if time.is_nan() { 0.0 } else { time.clamp(0.0, MAX_TIME) };
        self.advanced = now;
    }
}
