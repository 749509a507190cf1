//! A made-up beat, which is to sound what the test image is to textures.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use super::{Samples, Sound};
use crate::host::audio::{MAX_SOUND_MINUTES, to_frame};

const RATE: u32 = 44_100;
/// In hertz, one for each half beat.
const NOTES: [f32; 8] = [440.0, 523.25, 659.26, 880.0, 392.0, 493.88, 587.33, 783.99];

impl Sound {
    /// A drum, a cymbal and a tune, at 120 beats a minute.
    pub fn beat() -> Self {
        static BEAT: LazyLock<Sound> = LazyLock::new(|| {
            let second = |number: u32| (number * RATE..(number + 1) * RATE).map(|at| to_frame(&[sample(at)])).collect();
            let bar = [0, 1].map(|number| Arc::new(second(number)));
            Sound::new(Samples::of_seconds(RATE, bar.into_iter().cycle().take(MAX_SOUND_MINUTES * 60).collect()))
        });
        BEAT.clone()
    }
}

fn sample(frame: u32) -> f32 {
    let time = frame as f32 / RATE as f32;
    let (in_beat, in_note) = (time % 0.5, time % 0.25);
    // Its pitch falls from 150 to 50 Hz.
    let drum = (TAU * (50.0 * in_beat + 3.0 * (1.0 - (-33.0 * in_beat).exp()))).sin() * (-9.0 * in_beat).exp();
    let hash = frame.wrapping_mul(0x9e37_79b9);
    let noise = (hash ^ (hash >> 15)).wrapping_mul(0x85eb_ca6b) as i32 as f32 / i32::MAX as f32;
    let cymbal = noise * (-20.0 * ((time + 0.25) % 0.5)).exp();
    let phase = TAU * NOTES[(time * 4.0) as usize % NOTES.len()] * in_note;
    let tune = (phase.sin() + 0.4 * (2.0 * phase).sin() + 0.2 * (3.0 * phase).sin()) * (-12.0 * in_note).exp();
    0.5 * drum + 0.15 * cymbal + 0.18 * tune
}
