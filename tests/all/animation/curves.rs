//! The way from one keyframe to the next, for each kind of value.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use sward::animation::{Ease, Keyframe};
use sward::params::Camera;
use sward::preset::Settings;
use sward::scene::Scene;

use super::{scene, settings};

fn value(scene: &Scene, settings: &Settings, name: &str, time: f64) -> Vec<f64> {
    scene.fields.get(&format!("p.{name}")).unwrap().value(&settings.still(scene, time, [1, 1]).values)
}

#[test]
fn each_kind_of_field_goes_its_own_way() {
    let scene = scene();
    let cases: [(&str, &str, &str, f64, &[f64]); 13] = [
        ("level", "0", "1", 0.5, &[0.5]),
        ("level", "0", "1", 0.25, &[0.15625]),
        ("lit", "false", "true", 0.99, &[0.0]),
        ("view", "0", "2", 0.5, &[0.0]),
        ("view", "0", "2", 1.0, &[2.0]),
        ("count", "0", "10", 0.25, &[2.0]),
        ("size", "1", "100", 0.5, &[10.0]),
        // Round the back, and inside the slider's range again.
        ("heading", "3", "-2", 0.5, &[-2.6416]),
        ("heading", "-3.1416", "3.1416", 0.5, &[0.0]),
        ("tilt", "-2", "2", 0.5, &[0.0]),
        ("light", "(1, 0, 0, 0)", "(0, 1, 0, 4)", 0.25, &[0.970, 0.243, 0.0, 0.625]),
        ("light", "(1, 0, 0, 0)", "(-3, 0, 0, 0)", 0.5, &[0.0, 0.0, -2.0]),
        // What CSS gives for `color-mix(in oklab, red, lime)`.
        ("tint", "(1, 0, 0)", "(0, 1, 0)", 0.5, &[0.816, 0.659, 0.0]),
    ];
    for (name, from, to, time, expected) in cases {
        let keys = format!(r#"keyframes: {{"{name}": [(time: 0, value: {from}), (time: 1, value: {to})]}}"#);
        let found = value(&scene, &settings(&scene, &keys), name, time);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 5e-3), "{name} at {time}: {found:?}");
    }
}

#[test]
fn a_curve_meets_its_keyframes_without_a_jolt_or_an_overshoot() {
    let (scene, mut random) = (scene(), fastrand::Rng::with_seed(15));
    for round in 0..40 {
        let mut time = 0.0;
        let mut keyframe = |_| {
            time += 0.2 + 2.0 * random.f64();
            Keyframe { time, value: vec![random.f32().into()], ease: Ease::Smooth }
        };
        let (track, mut settings): (Vec<_>, _) = ((0..6).map(&mut keyframe).collect(), Settings::default());
        let period = (round % 2 == 1).then_some(time + 0.5);
        settings.animation.keyframes.tracks.insert("p.level".into(), Arc::new(track.clone()));
        settings.animation.keyframes.loop_after = period;
        let at = |time: f64| value(&scene, &settings, "level", time + 3.0 * period.unwrap_or(0.0))[0];
        for Keyframe { time, value, .. } in &track {
            assert_eq!(at(*time), value[0]);
            let [before, after] = [-1e-3, 1e-3].map(|step| (at(time + step) - value[0]) / step);
            assert!((before - after).abs() < 0.2, "round {round} at {time}: {before} and {after}");
        }
        for pair in track.windows(2) {
            let (a, b) = (pair[0].value[0], pair[1].value[0]);
            let between = at(pair[0].time + random.f64() * (pair[1].time - pair[0].time));
            assert!((a.min(b)..=a.max(b)).contains(&between), "round {round}: {between} from {a} to {b}");
        }
    }
}

#[test]
fn the_camera_orbits_the_short_way_turns_on_the_spot_and_loops_evenly() {
    let scene = scene();
    let flight = |keys: &str| {
        let (settings, scene) = (settings(&scene, keys), &scene);
        move |time| settings.still(scene, time, [1, 1]).camera
    };
    let orbit = flight(
        "camera_keyframes: [(time: 0, camera: (yaw: 6, distance: 2)), (time: 2, camera: (yaw: 0.2832, distance: 8))]",
    );
    assert!((orbit(1.0).yaw - TAU).abs() < 1e-3 && (orbit(1.0).distance - 4.0).abs() < 1e-4, "{:?}", orbit(1.0));

    let turn = flight(&format!(
        "camera_keyframes: [(time: 0, camera: (yaw: 0, pitch: 0, distance: 4, target: (0, 1, -4))),
            (time: 2, camera: (yaw: {FRAC_PI_2}, target: (-4, 1, 0)))]"
    ));
    assert!(turn(0.8).eye().distance(glam::Vec3::Y) < 1e-4, "{}", turn(0.8).eye());

    let turntable =
        flight("camera_keyframes: [(time: 0, camera: (yaw: 0)), (time: 8, camera: (yaw: 6.2832))], loop_after: 8");
    assert!((turntable(81.0).yaw - PI / 4.0).abs() < 1e-3);
    assert_eq!(Camera { yaw: scene.plan.camera.yaw, ..turntable(0.0) }, scene.plan.camera);
}

#[test]
fn a_blend_starts_from_keyframes_that_play_on_and_can_be_taken_over() {
    let scene = scene();
    let ramp = settings(&scene, r#"keyframes: {"level": [(time: 0, value: 0, ease: Linear), (time: 8, value: 1)]}"#);
    let then = |from: Settings, level: f64, start: f64| {
        let mut into = Settings { values: [("p.level".into(), vec![level])].into(), ..Settings::default() };
        into.animation.blends = from.into_blends(start, 2.0);
        into
    };
    let first = then(ramp, 1.0, 1.0);
    assert_eq!([1.0, 2.0, 3.0].map(|time| value(&scene, &first, "level", time)[0]), [0.125, 0.625, 1.0]);
    let second = then(first, 0.0, 2.0);
    assert_eq!([2.0, 3.0, 4.0].map(|time| value(&scene, &second, "level", time)[0]), [0.625, 0.5, 0.0]);
}
