//! The part of a sound that goes with a video, as raw samples for ffmpeg.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::sound::Samples;
use crate::sources::{Replacement, cannot_write};

pub struct Soundtrack {
    /// Never committed, so it vanishes with this.
    file: Replacement,
    rate: u32,
    frames: u64,
}

impl Soundtrack {
    /// Beside the video. These are the samples that the shader hears, so the two cannot drift apart.
    pub fn write(video: &Path, samples: &Samples, start: f64, duration: f64) -> Result<Self, Diagnostic> {
        let (mut file, rate) = (Replacement::begin(video)?, samples.rate());
        let [first, frames, left] =
            [start, duration, samples.end() - start].map(|seconds| (seconds * f64::from(rate)).round() as u64);
        // ffmpeg adds the silence after the end.
        let written = frames.min(left).max(1);
        for done in (0..written).step_by(rate as usize) {
            let second = samples.read((first + done) as i64, (written - done).min(rate.into()) as usize);
            let bytes: Vec<_> = second.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
            file.write_all(&bytes).map_err(|error| cannot_write(video, error))?;
        }
        Ok(Self { file, rate, frames })
    }

    /// For after the video's input.
    pub fn arguments(&self) -> Vec<OsString> {
        let (rate, padding) = (self.rate.to_string(), format!("apad=whole_len={}", self.frames));
        let input = ["-f", "s16le", "-ar", &rate, "-ac", "2", "-i"].map(OsString::from);
        let output = ["-af", &padding, "-c:a", "aac", "-ar", "48000", "-b:a", "256k"].map(OsString::from);
        input.into_iter().chain([super::video::file_argument(&self.file)]).chain(output).collect()
    }
}
