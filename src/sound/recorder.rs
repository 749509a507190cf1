//! Lays live input on the clock, which neither runs as evenly as the device nor always runs at all.

use std::sync::Arc;

use super::{Samples, Sound, Track};
use crate::host::audio::Frame;

/// 110 MiB at 48 kHz. Older sound is dropped.
pub const MAX_RECORDED_SECONDS: u64 = 600;
/// Longer than a slow frame.
const MAX_WAITING_SECONDS: usize = 4;
/// A device delivers in bursts. This much may wait for the next frame, so that the gaps between them do not show.
const SLACK_SECONDS: f64 = 0.08;

/// What has been heard, and has no time yet.
#[derive(Default)]
pub struct Recorder {
    /// None before anything has been heard.
    rate: Option<u32>,
    frames: Vec<Frame>,
}

impl Recorder {
    pub fn hear(&mut self, rate: u32, frames: &[Frame]) {
        if self.rate.replace(rate) != Some(rate) {
            self.frames.clear();
        }
        self.frames.extend_from_slice(frames);
        self.frames.drain(..self.frames.len().saturating_sub(MAX_WAITING_SECONDS * rate as usize));
    }

    pub fn pass_to(&mut self, other: &mut Self) {
        self.rate.inspect(|&rate| other.hear(rate, &std::mem::take(&mut self.frames)));
    }

    /// Makes the recording end at a time: with the latest that was heard, or by forgetting what came after.
    pub fn record(&mut self, recording: &mut Sound, time: f64) {
        let Some(rate) = self.rate else { return };
        let end = (time * f64::from(rate)).ceil() as u64;
        recording.0.take_if(|track| !track.is_live || track.samples.rate() != rate);
        let empty = || Arc::new(Track::new(Samples::of_seconds(rate, Default::default()), true));
        let track = recording.0.get_or_insert_with(empty);
        let recorded = track.samples.end_frame();
        if end < recorded {
            let mut samples = track.samples.clone();
            samples.truncate(end);
            *track = Arc::new(Track::new(samples, true));
        } else if end > recorded {
            let due = (end - recorded).min(self.frames.len() as u64) as usize;
            let (spare, slack) = (self.frames.len() - due, (SLACK_SECONDS * f64::from(rate)) as usize);
            let stale = if spare > slack { spare - slack / 4 } else { 0 };
            Arc::make_mut(track).samples.append(&self.frames[stale..stale + due], end, MAX_RECORDED_SECONDS);
            self.frames.drain(..stale + due);
        }
    }
}
