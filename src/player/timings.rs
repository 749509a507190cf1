//! The GPU time of each pass over the last few hundred frames.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use crate::gpu::{PassStats, Timer};
use crate::manifest::When;

const KEPT_FRAMES: usize = 180;
/// A figure to read is the median of the frames this close to the newest.
const STEADYING: Duration = Duration::from_millis(700);

pub struct Timings {
    timer: Timer,
    /// Oldest first.
    frames: VecDeque<(Instant, Vec<PassStats>)>,
    /// The last frame came while the timer was busy.
    missed_last: bool,
    last_tick: Option<u64>,
    /// The frame being timed is on the same tick as the one before it.
    is_tickless: bool,
}

impl Timings {
    pub(super) fn new(timer: Timer) -> Self {
        Self { timer, frames: VecDeque::new(), missed_last: true, last_tick: None, is_tickless: false }
    }

    /// Before a frame at this tick.
    pub(super) fn start(&mut self, tick: u64) {
        self.missed_last = self.is_waiting();
        let is_tickless = self.last_tick.replace(tick) == Some(tick);
        if !self.missed_last {
            self.is_tickless = is_tickless;
        }
    }

    /// None while the frame is one that goes untimed.
    pub(super) fn timer(&mut self) -> Option<&mut Timer> {
        Some(&mut self.timer).filter(|_| !self.missed_last)
    }

    /// Returns whether a frame's times have arrived.
    pub(super) fn collect(&mut self) -> bool {
        let Some(mut passes) = self.timer.take() else { return false };
        // Above 60 frames a second, and while paused, a frame may have no tick. The last one stands in.
        let is_tick = |pass: &&PassStats| pass.when == When::Tick;
        if self.is_tickless && !passes.iter().any(|pass| is_tick(&pass)) {
            passes.splice(0..0, self.passes().iter().filter(is_tick).cloned());
        }
        if self.frames.len() == KEPT_FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back((Instant::now(), passes));
        true
    }

    /// Whether a still picture has to be drawn once more for the figures to be its own.
    pub(super) fn owes_a_frame(&self) -> bool {
        self.missed_last && !self.is_waiting()
    }

    /// Whether times are on their way. Nothing wakes the front end when they arrive.
    pub fn is_waiting(&self) -> bool {
        !self.timer.is_idle()
    }

    /// Those of the newest frame.
    pub fn passes(&self) -> &[PassStats] {
        self.frames.back().map_or(&[], |(_, passes)| passes)
    }

    /// The milliseconds that the chosen passes took together in each frame, oldest first.
    pub fn history(&self, chosen: impl Fn(&PassStats) -> bool) -> impl DoubleEndedIterator<Item = Option<f64>> {
        let times = move |passes: &Vec<PassStats>| {
            passes.iter().filter(|pass| chosen(pass)).filter_map(|pass| pass.gpu_ms).reduce(|sum, ms| sum + ms)
        };
        self.frames.iter().map(|(_, passes)| passes).map(times)
    }

    /// The same lately, steady enough to read. None where the adapter has no timestamps.
    pub fn typical(&self, chosen: impl Fn(&PassStats) -> bool) -> Option<f64> {
        let (newest, _) = self.frames.back()?;
        let recent = self.frames.iter().rev().take_while(|(at, _)| *newest - *at <= STEADYING).count();
        let mut times: Vec<_> = self.history(chosen).rev().take(recent).flatten().collect();
        times.sort_by(f64::total_cmp);
        times.get(times.len().checked_sub(1)? / 2).copied()
    }
}
