//! What is played, and the Sound menu. No real device is needed.

use egui_kittest::kittest::Queryable;
use sward::host::audio::{SpeakerClient, to_frame};
use sward::playground::{Command, SoundSource};
use sward::sound::{Cue, Sound, Speakers};

use super::files::with_tones;
use super::{PITCHES, band_at, sound, tones};
use crate::headless_ui::{headless_ui, settle, until};
use crate::support::drive;

#[test]
fn the_speakers_follow_a_seek() {
    let long: Vec<_> = PITCHES[..2].iter().flat_map(|pitch| [*pitch; 20]).collect();
    let (speakers, source) = (Speakers::default(), sound(16_000, &tones(16_000, &long)));
    let played = |source: &Sound, time, delay| {
        let mut frames = [[1.0; 2]; 4800];
        speakers.follow(Cue { sound: source.clone(), time });
        speakers.fill(48_000, delay, &mut frames);
        sound(48_000, &frames.map(|frame| to_frame(&frame)))
    };
    assert_eq!(band_at(&played(&source, 21.0, 0.0), 0.05), Some(1));
    assert_eq!(band_at(&played(&source, 1.0, 0.0), 0.05), Some(0));
    assert_eq!(band_at(&played(&source, 19.0, 2.0), 0.05), Some(1), "the device's delay is made up for");
    assert_eq!(played(Sound::SILENCE, 21.0, 0.0).levels(0.05), [0.0; 4]);
}

#[test]
fn there_is_something_to_play_only_while_the_clock_runs() {
    let sandbox = with_tones();
    let playground = &mut sandbox.playground("a.wgsl");
    assert!(playground.cue().is_none());
    playground.apply(Command::UseSound(SoundSource::File(sandbox.path("소리 1.WAV")))).unwrap();
    playground.apply(Command::Seek(1000.0)).unwrap();
    drive(playground, "it is decoded", |playground| playground.cue().is_some());
    let cue = playground.cue().unwrap();
    assert!(cue.time >= playground.clock().time && cue.sound == *playground.sound());
    playground.apply(Command::Play(false)).unwrap();
    assert!(playground.cue().is_none());
}

#[test]
fn the_menu_gives_a_shader_the_sound_that_it_lacks() {
    let sandbox = with_tones();
    let harness = &mut headless_ui(sandbox.playground("a.wgsl"));
    harness.state_mut().playground.apply(Command::Play(false)).unwrap();
    until(harness, "it says so", |harness| harness.query_by_label_contains("hears silence").is_some());
    harness.get_by_label("Sound").click();
    settle(harness);
    harness.get_by_label("A test beat").click();
    settle(harness);
    let playground = &harness.state().playground;
    assert!(playground.diagnostics().is_empty() && playground.sound().levels(0.05)[1] > 0.4);
}
