//! The scene's time.

use web_time::Instant;

/// A year: past any use, and well within what the tick counter holds.
pub const MAX_TIME: f64 = 365.0 * 24.0 * 3600.0;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub time: f64,
    pub playing: bool,
    /// The last step, in seconds.
    pub delta: f64,
    advanced: Instant,
}

impl Clock {
    pub(super) fn new() -> Self {
        Self { time: 0.0, playing: true, delta: 0.0, advanced: Instant::now() }
    }

    /// Follows the wall clock, but by no more than `longest_step` seconds.
    pub(super) fn advance(&mut self, longest_step: f64) {
        let elapsed = std::mem::replace(&mut self.advanced, Instant::now()).elapsed().as_secs_f64();
        self.delta = if self.playing { elapsed.min(longest_step) } else { 0.0 };
        self.time += self.delta;
    }

    pub(super) fn play(&mut self, playing: bool) {
        if playing != self.playing {
            (self.playing, self.advanced) = (playing, Instant::now());
        }
    }

    pub(super) fn seek(&mut self, time: f64) {
        self.time = if time.is_nan() { 0.0 } else { time.clamp(0.0, MAX_TIME) };
        self.advanced = Instant::now();
    }
}
