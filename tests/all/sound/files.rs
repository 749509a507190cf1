//! Files, through the real binary and a playground.

use std::process::Command as Process;

use sward::course::SceneRef;
use sward::playground::{Command, SoundSource};
use sward::site::Bundle;
use sward::sound::SoundFile;

use super::{BANDS, PITCHES, band_at, band_of, tones, wav};
use crate::support::{Sandbox, colour, drive};

pub fn with_tones() -> Sandbox {
    with_tones_in(Sandbox::with(&[]))
}

/// Adds a shader that shows the bands, and a file with a second of each.
pub fn with_tones_in(sandbox: Sandbox) -> Sandbox {
    sandbox.write("a.wgsl", BANDS);
    sandbox.write("소리 1.WAV", wav(22_050, &tones(22_050, &PITCHES)));
    sandbox
}

fn ffmpeg(sandbox: &Sandbox, arguments: &[&str]) {
    let status = Process::new("ffmpeg").args(["-v", "error"]).args(arguments).current_dir(sandbox.path("")).status();
    assert!(status.unwrap().success());
}

#[test]
fn render_hears_the_file_at_its_time_and_says_when_there_is_none() {
    let sandbox = with_tones();
    let picture = sandbox.render(&["a.wgsl", "--size", "1x1", "--audio", "소리 1.WAV", "--time", "1.5"]);
    assert_eq!(band_of(picture[(0, 0)].0), Some(1));
    let silent = sandbox.run(&["render", "a.wgsl", "--size", "1x1", "--out", "out.png"]);
    assert!(silent.status.success() && String::from_utf8_lossy(&silent.stderr).contains("has none"));
}

#[test]
fn textures_are_fed_by_name() {
    let sandbox = with_tones();
    let names = ["sound", "spectrum", "smoothed_spectrum", "integrated_spectrum", "waveform"];
    let declare = |(index, name)| format!("@group(0) @binding({index}) var {name}: texture_2d<f32>;\n");
    let paint = "@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
        let bin = vec2(46, 0);
        var texels = array(textureLoad(sound, bin, 0), textureLoad(spectrum, bin, 0),
            textureLoad(smoothed_spectrum, bin, 0), textureLoad(integrated_spectrum, bin, 0) / 16.0,
            abs(textureLoad(waveform, bin, 0)));
        return vec4f(texels[u32(at.x)].rrr, 1.0); }";
    sandbox.write("b.wgsl", names.into_iter().enumerate().map(declare).collect::<String>() + paint);
    let picture = sandbox.render(&["b.wgsl", "--size", "5x1", "--audio", "소리 1.WAV", "--time", "1.5"]);
    let sound = SoundFile::read(&sandbox.path("소리 1.WAV")).unwrap().wait().unwrap();
    let wanted = [
        sound.texture(1.5)[46],
        sound.spectrum(1.5)[46],
        sound.smoothed_spectrum(1.5)[46],
        sound.integrated_spectrum(1.5)[46] / 16.0,
        sound.waveform(1.5)[46].abs(),
    ];
    for (pixel, wanted) in picture.pixels().zip(wanted) {
        assert!(wanted > 0.05 && (f32::from(pixel[0]) - 255.0 * wanted).abs() < 1.5, "{pixel:?} {wanted}");
    }
}

#[test]
fn every_format_is_read() {
    let sandbox = with_tones();
    let names = ["a.mp3", "a.ogg", "a.flac", "a.m4a", "a.aac"];
    ffmpeg(&sandbox, &[&["-i", "소리 1.WAV"][..], &names].concat());
    for name in names {
        let sound = SoundFile::read(&sandbox.path(name)).unwrap().wait().unwrap();
        assert_eq!([0.5, 1.5, 2.5].map(|time| band_at(&sound, time)), [0, 1, 2].map(Some), "{name}");
    }
}

#[test]
fn an_mp4_carries_the_sound_from_its_first_frame_on() {
    let sandbox = with_tones();
    let timing = ["--time", "1.5", "--duration", "2", "--fps", "2"];
    sandbox.succeed(
        &[&["render", "a.wgsl", "--size", "16x16", "--audio", "소리 1.WAV", "-o", "v/a.mp4"][..], &timing].concat(),
    );
    assert_eq!(sandbox.path("v").read_dir().unwrap().count(), 1);
    ffmpeg(&sandbox, &["-i", "v/a.mp4", "back.wav"]);
    let sound = SoundFile::read(&sandbox.path("back.wav")).unwrap().wait().unwrap();
    assert_eq!(
        [0.1, 0.46, 0.54, 1.45, 1.6].map(|time| band_at(&sound, time)),
        [Some(1), Some(1), Some(2), Some(2), None]
    );
    assert!((sound.samples().unwrap().end() - 2.0).abs() < 0.05);
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let sandbox = with_tones();
    let whole = wav(1000, &vec![[0; 2]; 1000 * 60 * 31]);
    sandbox.write("long.wav", &whole);
    sandbox.write("empty.wav", wav(8000, &[]));
    sandbox.write("text.mp3", "not sound");
    sandbox.write("cut.wav", &wav(8000, &tones(8000, &[100.0; 2]))[..40_001]);
    let causes = [
        ("long.wav", "limit of 30 minutes"),
        ("empty.wav", "no sound"),
        ("text.mp3", "not WAV"),
        ("no.wav", "no such"),
    ];
    for (name, cause) in causes {
        let errors = sandbox.fail(&["params", "a.wgsl", "--audio", name]);
        assert!(errors.contains(name) && errors.contains(cause), "{errors}");
    }
    assert_eq!(band_at(&SoundFile::read(&sandbox.path("cut.wav")).unwrap().wait().unwrap(), 0.5), Some(0));
}

#[test]
fn a_scene_has_its_own_file_until_another_is_chosen() {
    let sandbox = with_tones();
    sandbox.write("main.wgsl", BANDS);
    sandbox.write("scene.ron", r#"Scene(sound: "소리 1.wav")"#);
    sandbox.write("other.wav", wav(8000, &tones(8000, &[100.0; 3])));
    let published = Bundle::gather(&[SceneRef::of_file(&sandbox.path("main.wgsl"))]).unwrap();
    assert!(published.files.keys().any(|name| name.ends_with(".WAV")));

    let playground = &mut sandbox.playground("main.wgsl");
    let mut shows = |command, band| {
        playground.apply(command).unwrap();
        playground.apply(Command::Play(false)).unwrap();
        drive(playground, "the band shows", |playground| colour(playground).and_then(band_of) == Some(band));
        playground.sound().clone()
    };
    let own = shows(Command::Scrub(2.5), 2);
    shows(Command::Scrub(1.5), 1);
    let edited = BANDS.replace("yzw", "zwy");
    assert_eq!(shows(Command::Overlay(sandbox.path("main.wgsl"), Some(edited.into())), 0), own, "it was decoded again");
    shows(Command::UseSound(SoundSource::File(sandbox.path("other.wav"))), 2);
    shows(Command::UseSound(SoundSource::Scene), 0);

    sandbox.write("소리 1.WAV", "broken");
    drive(playground, "it says so", |playground| {
        playground.diagnostics().iter().any(|d| d.message.contains("not WAV"))
    });
    assert!(sandbox.fail(&["check", "main.wgsl"]).contains("not WAV"));
}

#[test]
fn the_example_in_the_docs_draws_a_bar_from_the_file_beside_it() {
    let code = include_str!("../../../docs/sound.md").split("```").nth(1).unwrap().strip_prefix("wgsl").unwrap();
    let sandbox = Sandbox::with(&[("bars.wgsl", code)]);
    sandbox.write("bars.sound.wav", wav(8000, &tones(8000, &[44_100.0 / 2048.0 * 40.0])));
    let picture = sandbox.render(&["bars.wgsl", "--size", "32x2", "--time", "0.5"]);
    let lit: Vec<_> = (0..32).filter(|&x| picture[(x, 0)][1] > 200).collect();
    assert_eq!(lit, [10]);
}
