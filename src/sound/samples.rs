//! Stereo sound by the second. A copy shares the seconds, so a frame can hold on to a recording that goes on growing.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::host::audio::{Decoded, Frame};

#[derive(Clone)]
pub struct Samples {
    rate: u32,
    /// The number of the first second.
    first: u64,
    /// What one lacks of a whole second is silence.
    seconds: VecDeque<Arc<Vec<Frame>>>,
    /// In frames from time 0.
    end: u64,
}

impl From<Decoded> for Samples {
    fn from(Decoded { rate, seconds }: Decoded) -> Self {
        Self::of_seconds(rate, seconds.into_iter().map(Arc::new).collect())
    }
}

impl Samples {
    pub(super) fn of_seconds(rate: u32, seconds: VecDeque<Arc<Vec<Frame>>>) -> Self {
        let end = seconds.iter().map(|second| second.len() as u64).sum();
        Self { rate, first: 0, seconds, end }
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// In seconds.
    pub fn start(&self) -> f64 {
        self.first as f64
    }

    pub fn end(&self) -> f64 {
        self.end as f64 / f64::from(self.rate)
    }

    pub(super) fn end_frame(&self) -> u64 {
        self.end
    }

    /// From a frame on, with silence wherever there is nothing.
    pub fn read(&self, start: i64, count: usize) -> Vec<Frame> {
        let (rate, mut frames) = (i64::from(self.rate), Vec::with_capacity(count));
        while frames.len() < count {
            let at = start + frames.len() as i64;
            let (index, offset) = (at.div_euclid(rate) - self.first as i64, at.rem_euclid(rate) as usize);
            let until = count.min(frames.len() + rate as usize - offset);
            let second = usize::try_from(index).ok().and_then(|index| self.seconds.get(index)?.get(offset..));
            frames.extend_from_slice(second.map_or(&[], |second| &second[..second.len().min(until - frames.len())]));
            frames.resize(until, [0; 2]);
        }
        frames
    }

    /// Fills `out` from a time on, `step` seconds apart, along a Catmull-Rom spline.
    pub fn resample(&self, start: f64, step: f64, out: &mut [[f32; 2]]) {
        let [start, step] = [start, step].map(|seconds| seconds * f64::from(self.rate));
        let near = self.read(start.floor() as i64 - 1, (out.len() as f64 * step) as usize + 5);
        let fraction = start - start.floor();
        for (index, frame) in out.iter_mut().enumerate() {
            let at = fraction + index as f64 * step;
            let (whole, t) = (at as usize, (at - (at as usize) as f64) as f32);
            for (side, sample) in frame.iter_mut().enumerate() {
                let point = |offset: usize| f32::from(near[whole + offset][side]);
                let (a, b, c, d) = (point(0), point(1), point(2), point(3));
                let bend = c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a));
                *sample = (b + 0.5 * t * bend) / 32_768.0;
            }
        }
    }

    /// Grows to end at a frame, with these as its last and silence before them. It keeps so many seconds at most.
    pub(super) fn append(&mut self, frames: &[Frame], end: u64, most_seconds: u64) {
        let rate = u64::from(self.rate);
        let start = end - frames.len() as u64;
        let first = (end / rate).saturating_sub(most_seconds).max(self.first);
        self.seconds.drain(..self.seconds.len().min((first - self.first) as usize));
        self.first = if self.seconds.is_empty() { start / rate } else { first };
        self.seconds.resize((end / rate - self.first) as usize + 1, Arc::default());
        for (at, frame) in (start..).zip(frames) {
            let second = Arc::make_mut(&mut self.seconds[(at / rate - self.first) as usize]);
            second.reserve_exact(rate as usize - second.len());
            second.resize((at % rate) as usize, [0; 2]);
            second.push(*frame);
        }
        self.end = end;
    }

    pub(super) fn truncate(&mut self, end: u64) {
        let rate = u64::from(self.rate);
        self.seconds.truncate((end / rate + 1).saturating_sub(self.first) as usize);
        if let Some(last) = self.seconds.back_mut() {
            Arc::make_mut(last).truncate((end % rate) as usize);
        }
        (self.first, self.end) = (self.first.min(end / rate), end);
    }
}
