//! Sound from files and from live input, and MIDI knobs. The tests make their own tones.

mod devices;
pub mod files;
mod in_browser;
mod knobs;
mod live;

use std::f64::consts::TAU;

use sward::host::audio::{Decoded, Frame, to_frame};
use sward::sound::Sound;

/// Low, middle and high, as red, green and blue.
const BANDS: &str = "@group(0) @binding(0) var<uniform> audio: vec4f;
    @fragment fn paint() -> @location(0) vec4f { return vec4f(audio.yzw, 1.0); }";
/// One for each band.
const PITCHES: [f64; 3] = [100.0, 1000.0, 6000.0];

/// A second of each pitch, at a level of 0.5.
fn tones(rate: u32, pitches: &[f64]) -> Vec<Frame> {
    let sample = move |pitch: f64, at: u32| 0.25 * (TAU * pitch * f64::from(at) / f64::from(rate)).sin() as f32;
    pitches.iter().flat_map(|&pitch| (0..rate).map(move |at| to_frame(&[sample(pitch, at)]))).collect()
}

fn sound(rate: u32, frames: &[Frame]) -> Sound {
    let mut decoded = Decoded::new(rate).unwrap();
    decoded.extend(frames).unwrap();
    Sound::new(decoded.into())
}

fn wav(rate: u32, frames: &[Frame]) -> Vec<u8> {
    let size = 4 * frames.len() as u32;
    let format = [16, 1 | 2 << 16, rate, 4 * rate, 4 | 16 << 16].map(u32::to_le_bytes).concat();
    let samples: Vec<_> = frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
    [b"RIFF", &(size + 36).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &size.to_le_bytes(), &samples].concat()
}

/// The one that has a tone, while the others are all but silent.
fn band(levels: [f32; 3]) -> Option<usize> {
    let loud = levels.iter().position(|level| (level - 0.5).abs() < 0.04)?;
    (levels.iter().filter(|level| **level < 0.08).count() == 2).then_some(loud)
}

fn band_at(sound: &Sound, time: f64) -> Option<usize> {
    let [_, bands @ ..] = sound.levels(time);
    band(bands)
}

fn band_of(colour: [u8; 3]) -> Option<usize> {
    band(colour.map(|part| f32::from(part) / 255.0))
}

fn peak(values: &[f32]) -> (usize, f32) {
    values.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

#[test]
fn a_tone_is_in_its_band_at_any_sample_rate() {
    for rate in [22_050, 44_100, 48_000, 96_000] {
        let sound = sound(rate, &tones(rate, &PITCHES));
        assert_eq!([0.0, 0.5, 1.5, 2.5].map(|time| band_at(&sound, time)), [0, 0, 1, 2].map(Some), "{rate}");
        assert!((sound.levels(1.5)[0] - 0.5).abs() < 0.01);
        assert_eq!(sound.levels(3.5), [0.0; 4]);
        assert_eq!(peak(&sound.spectrum(1.5)).0, 46);
    }
}

#[test]
fn spectra_have_the_scales_of_their_hosts() {
    // Exactly on a bin, and faint enough to lie under Web Audio's top of -30 dB.
    let faint: Vec<_> =
        tones(44_100, &[44_100.0 / 2048.0 * 40.0; 2]).iter().map(|frame| frame.map(|s| s / 8)).collect();
    let (sound, amplitude) = (sound(44_100, &faint), 0.25 / 8.0_f32);
    let is_near = |(bin, value): (usize, f32), wanted: f32| bin == 40 && (value / wanted - 1.0).abs() < 0.01;
    assert!(is_near(peak(&sound.spectrum(0.5)), 2.0 * amplitude));
    assert!(is_near(peak(&sound.smoothed_spectrum(0.5)), 2.0 * amplitude * (1.0 - 0.9_f32.powi(31))));
    assert!(is_near(peak(&sound.integrated_spectrum(0.5)), 2.0 * amplitude * 31.0));
    let texture = sound.texture(0.9);
    assert!(is_near(peak(&texture[..512]), (20.0 * (0.42 * amplitude / 2.0).log10() + 100.0) / 70.0));
    assert!((peak(&texture[512..]).1 - (0.5 + amplitude / 2.0)).abs() < 1e-3);
    assert!((peak(&sound.waveform(0.5)).1 - amplitude).abs() < 1e-3);
    assert_eq!(Sound::default().texture(0.0), [[0.0; 512], [0.5; 512]].concat());
}

#[test]
fn what_is_heard_at_a_time_does_not_depend_on_the_way_there() {
    let frames = tones(8000, &[100.0, 700.0, 300.0, 2000.0, 50.0, 900.0, 400.0, 1500.0]);
    let all =
        |sound: &Sound, time| [sound.texture(time), sound.smoothed_spectrum(time), sound.integrated_spectrum(time)];
    let (wandering, direct) = (sound(8000, &frames), sound(8000, &frames));
    wandering.clone().sum_ahead();
    [1e7, 1.0, 7.5, 6.9].into_iter().for_each(|time| drop(all(&wandering, time)));
    assert_eq!(all(&wandering, 6.7), all(&direct, 6.7));
}
