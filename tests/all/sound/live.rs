//! Live input, laid on the clock.

use sward::sound::{Recorder, Sound};

use super::{PITCHES, band_at, tones};

const RATE: u32 = 48_000;

/// Uneven frames, and a device that delivers in bursts. Returns what each frame saw.
fn record(recorder: &mut Recorder, sound: &mut Sound, start: f64, pitches: &[f64]) -> Vec<(f64, [f32; 4])> {
    let (frames, mut rng, mut seen) = (tones(RATE, pitches), fastrand::Rng::with_seed(1), Vec::new());
    let (mut elapsed, mut delivered) = (0.0, 0);
    while elapsed < pitches.len() as f64 - 0.05 {
        elapsed += 0.005 + 0.04 * rng.f64();
        let ready = (elapsed * f64::from(RATE)) as usize / 960 * 960;
        recorder.hear(RATE, &frames[std::mem::replace(&mut delivered, ready)..ready]);
        recorder.record(sound, start + elapsed);
        seen.push((start + elapsed, sound.levels(start + elapsed)));
    }
    seen
}

#[test]
fn going_back_hears_what_each_frame_heard() {
    let (recorder, sound) = (&mut Recorder::default(), &mut Sound::default());
    let seen = record(recorder, sound, 0.0, &PITCHES);
    assert_eq!([0.8, 1.5, 2.5].map(|time| band_at(sound, time)), [0, 1, 2].map(Some));
    let mut again = Recorder::default();
    again.hear(RATE, &[]);
    // Cutting its very end leaves a recording with nothing cached.
    again.record(sound, seen[seen.len() - 2].0);
    assert!(seen[..seen.len() - 1].iter().all(|(time, levels)| sound.levels(*time) == *levels));
}

#[test]
fn recording_from_an_earlier_time_replaces_the_rest_but_not_in_an_export() {
    let (recorder, sound) = (&mut Recorder::default(), &mut Sound::default());
    record(recorder, sound, 0.0, &PITCHES);
    let exported = sound.clone();
    record(recorder, sound, 1.0, &[100.0]);
    assert_eq!([1.7, 2.5].map(|time| band_at(sound, time)), [Some(0), None]);
    assert_eq!([1.7, 2.5].map(|time| band_at(&exported, time)), [Some(1), Some(2)]);
}

#[test]
fn only_the_last_ten_minutes_are_kept() {
    let (recorder, sound) = (&mut Recorder::default(), &mut Sound::default());
    for start in [0.0, 500.0, 700.0] {
        record(recorder, sound, start, &[1000.0]);
    }
    assert_eq!([0.8, 500.8, 600.0, 700.8].map(|time| band_at(sound, time)), [None, Some(1), None, Some(1)]);
    record(recorder, sound, 3e7, &[100.0]);
    assert_eq!(band_at(sound, 3e7 + 0.8), Some(0));
}
