//! Sound on the scene's clock, and what a shader is given of it. All of that is a pure function of time, so going back
//! and exporting show what was seen.

mod analysis;
mod beat;
mod file;
mod microphone;
mod recorder;
mod samples;
mod speakers;
mod sums;

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use self::analysis::{Analysis, WINDOW_SECONDS};
pub use self::analysis::{BINS, TEXTURE_WIDTH};
pub use self::file::SoundFile;
pub use self::microphone::Microphone;
pub use self::recorder::Recorder;
pub use self::samples::Samples;
pub use self::speakers::{Cue, Speakers};
use self::sums::Sums;
use crate::diagnostic::Diagnostic;

/// Sound is analysed as often as a simulation ticks.
const STEPS_PER_SECOND: f64 = 60.0;
/// More than the longest smoothing looks back over.
const KEPT_STEPS: usize = 128;

/// Cheap to clone. The default is silence, which costs nothing.
#[derive(Clone, Default)]
pub struct Sound(Option<Arc<Track>>);

#[derive(Clone)]
struct Track {
    samples: Samples,
    /// Then nothing is known of what comes after a time.
    is_live: bool,
    /// Shared by all the states of a recording that has only grown.
    cache: Arc<Mutex<Cache>>,
}

struct Cache {
    /// Each step has its place by its remainder.
    steps: Vec<Option<(u64, Arc<Analysis>)>>,
    sums: Sums,
}

impl Sound {
    pub const SILENCE: &'static Self = &Self(None);

    pub fn new(samples: Samples) -> Self {
        Self(Some(Arc::new(Track::new(samples, false))))
    }

    pub fn samples(&self) -> Option<&Samples> {
        self.0.as_ref().map(|track| &track.samples)
    }

    /// The level of the whole, and of the low, middle and high frequencies, each from 0 to 1.
    pub fn levels(&self, time: f64) -> [f32; 4] {
        self.0.as_ref().map_or([0.0; 4], |track| track.analysis(step_at(time)).levels)
    }

    /// [`BINS`] samples from -1 to 1.
    pub fn waveform(&self, time: f64) -> Vec<f32> {
        self.0.as_ref().map_or_else(|| vec![0.0; BINS], |track| track.analysis(step_at(time)).waveform.clone())
    }

    /// [`BINS`] magnitudes from 0 to 22,050 Hz, as Bonzomatic's: a sine reaches twice its amplitude.
    pub fn spectrum(&self, time: f64) -> Vec<f32> {
        self.smoothed(time, BINS, 0.0, 1, |analysis| &analysis.spectrum)
    }

    pub fn smoothed_spectrum(&self, time: f64) -> Vec<f32> {
        self.smoothed(time, BINS, 0.9, 64, |analysis| &analysis.spectrum)
    }

    /// The sum of the spectrum over all ticks so far, wrapping at 1024.
    pub fn integrated_spectrum(&self, time: f64) -> Vec<f32> {
        self.0.as_ref().map_or_else(|| vec![0.0; BINS], |track| track.sum_until(step_at(time)))
    }

    /// Works the sum out to a file's end, so that no jump of the clock has to. Stops if nothing else holds the sound.
    pub fn sum_ahead(self) {
        let Some(track) = self.0 else { return };
        // In short steps, between which a frame can have the cache.
        for step in (0..track.last_step()).step_by(KEPT_STEPS).take_while(|_| Arc::strong_count(&track) > 1) {
            track.sum_until(step);
        }
    }

    /// Shadertoy's two rows of [`TEXTURE_WIDTH`], from 0 to 1: Web Audio's spectrum, which spans -100 to -30 dB and
    /// reaches 11,025 Hz, and then the waveform.
    pub fn texture(&self, time: f64) -> Vec<f32> {
        let spectrum = self.smoothed(time, TEXTURE_WIDTH, 0.8, 40, |analysis| &analysis.windowed);
        let decibels = spectrum.into_iter().map(|magnitude| (20.0 * magnitude.log10() + 100.0) / 70.0);
        let waveform = self.waveform(time).into_iter().take(TEXTURE_WIDTH).map(|sample| 0.5 + 0.5 * sample);
        decibels.chain(waveform).map(|value| value.clamp(0.0, 1.0)).collect()
    }

    /// As if each step kept a share of the last one's value. What lies more than `steps` back is too faint to matter.
    fn smoothed(&self, time: f64, bins: usize, kept: f32, steps: usize, row: fn(&Analysis) -> &[f32]) -> Vec<f32> {
        let (mut sum, mut weight) = (vec![0.0; bins], 1.0 - kept);
        let Some(track) = &self.0 else { return sum };
        for step in (0..=step_at(time)).rev().take(steps) {
            sum.iter_mut().zip(row(&track.analysis(step))).for_each(|(sum, value)| *sum += weight * value);
            weight *= kept;
        }
        sum
    }
}

impl Track {
    fn new(samples: Samples, is_live: bool) -> Self {
        let cache = Cache { steps: vec![None; KEPT_STEPS], sums: Sums::default() };
        Self { samples, is_live, cache: Arc::new(Mutex::new(cache)) }
    }

    /// A file is heard on both sides of a step's time; live input up to the earliest time that rounds to the step.
    fn window_start(&self, step: u64) -> f64 {
        match self.is_live {
            true => (step as f64 - 0.75) / STEPS_PER_SECOND - WINDOW_SECONDS,
            false => (step as f64 / STEPS_PER_SECOND - WINDOW_SECONDS / 2.0).max(0.0),
        }
    }

    /// Later ones hear silence, or what has yet to be recorded.
    fn last_step(&self) -> u64 {
        step_at(self.samples.end() + if self.is_live { 0.0 } else { 4.0 * WINDOW_SECONDS })
    }

    fn analysis(&self, step: u64) -> Arc<Analysis> {
        let analyse = || Arc::new(Analysis::of(&self.samples, self.window_start(step)));
        if step > self.last_step() && self.is_live {
            return analyse();
        }
        match &mut self.cache.lock().steps[step as usize % KEPT_STEPS] {
            Some((kept, analysis)) if *kept == step => analysis.clone(),
            place => place.insert((step, analyse())).1.clone(),
        }
    }

    fn sum_until(&self, step: u64) -> Vec<f32> {
        let spectrum = |step| Analysis::of(&self.samples, self.window_start(step)).spectrum;
        self.cache.lock().sums.until(step.min(self.last_step()), step_at(self.samples.start()), spectrum)
    }
}

fn step_at(time: f64) -> u64 {
    (time * STEPS_PER_SECOND).round() as u64
}

/// For a scene that listens, and has been given nothing to hear.
pub fn missing_sound(hears_beat: bool) -> Diagnostic {
    let message = match hears_beat {
        true => "the shader listens to sound and has none, so it hears a test beat",
        false => "the shader listens to sound and has none, so it hears silence",
    };
    Diagnostic::error(message).hint("use the window's Sound menu, or `--audio FILE`").into_warning()
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Sound" } else { "Silence" })
    }
}
