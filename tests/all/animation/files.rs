//! Keyframes in presets, and what the commands draw of them.

use sward::course::Course;
use sward::preset::{Preset, to_ron};
use sward::sources::Reader;

use super::{RAMP, SHADER, preset, scene};
use crate::support::Sandbox;

#[test]
fn a_preset_reads_back_as_it_was_saved_and_keeps_the_track_of_a_missing_field() {
    let text = r#"(values: {"level": 0.5, "count": 2}, camera: (yaw: 2), loop_after: 4,
        keyframes: {"level": [(time: 0.1, value: 0.3, ease: Step)], "gone": [(time: 1, value: (1, 2))]},
        camera_keyframes: [(time: 0, camera: (pitch: 0.25)), (time: 1, camera: (distance: 7), ease: Linear)])"#;
    let (scene, written) = (scene(), preset(text).unwrap());
    let (settings, problems) = written.resolve(&scene);
    assert_eq!(problems.iter().map(|problem| &problem.message).collect::<Vec<_>>(), ["there is no field `gone`"]);
    let camera = settings.still(&scene, 1.0, [1, 1]).camera;
    assert_eq!((camera.yaw, camera.pitch, camera.distance), (2.0, 0.25, 7.0));

    let saved = to_ron(&settings, &scene, Some(&written));
    assert!(saved.contains("\"level\": [\n            (time: 0.1, value: 0.3, ease: Step),\n"), "{saved}");
    assert!(saved.contains("\"gone\": [\n            (time: 1.0, value: (1, 2)),\n"), "{saved}");
    let again = preset(&saved).unwrap();
    assert_eq!(again.resolve(&scene).0, settings);
    assert_eq!(to_ron(&settings, &scene, Some(&again)), saved);
}

#[test]
fn a_preset_without_keyframes_is_saved_without_a_word_of_them() {
    let (place, reader) = (Course::embedded().scene("blades"), &mut Reader::default());
    let (scene, presets) = (place.load().unwrap(), place.presets.list(reader));
    assert!(!presets.is_empty());
    for (name, path) in presets {
        let preset = Preset::parse(reader.text(&path).unwrap()).unwrap();
        let settings = preset.resolve_strictly(&scene).unwrap();
        assert_eq!(settings.animator(&scene), Default::default(), "{name}");
        let saved = to_ron(&settings, &scene, Some(&preset));
        assert!(saved.ends_with("    },\n)\n") && !saved.contains("keyframes"), "{saved}");
    }
}

#[test]
fn a_mistake_is_reported_at_its_line() {
    let scene = scene();
    let level = |second: &str| format!("keyframes: {{\"level\": [(time: 1, value: 0),\n{second}]}}");
    let many: String = (2..=10_001).map(|time| format!("(time: {time}, value: 0),")).collect();
    let cases = [
        (level("(time: 1, value: 1)"), "not later than the one before"),
        (level("(time: -1, value: 1)"), "the time must be 0 to"),
        (level("(time: NaN, value: 1)"), "the time must be 0 to"),
        (level("(time: 2, value: (1, 2))"), "takes 1 number, not 2"),
        (level("(time: 2, value: inf)"), "not a finite number"),
        (level("(time: 2, value: 1, ease: Smoth)"), "unknown choice `Smoth`"),
        (level("(tim: 2, value: 1)"), "unknown key `tim`"),
        (level("], \"p.level\": [(time: 1, value: 0)"), "has keyframes twice"),
        (level("], \"levl\": [(time: 1, value: 0)"), "there is no field `levl`"),
        (level(&many), "more than 10000 keyframes"),
        ("camera_keyframes: [\n(time: 0, camera: (distance: 0))]".into(), "a distance above 0"),
        ("\nloop_after: 0".into(), "a loop lasts"),
    ];
    for (keys, message) in cases {
        let problem =
            preset(&format!("(values: {{}}, {keys})")).and_then(|one| one.resolve_strictly(&scene)).unwrap_err();
        assert!(problem.message.contains(message), "{}", problem.message);
        assert_eq!(problem.span.map(|span| span.line), Some(2), "{message}");
    }
}

#[test]
fn the_example_in_the_docs_loads_whole() {
    let example = include_str!("../../../docs/animation.md").split("```").find_map(|block| block.strip_prefix("ron"));
    let settings =
        preset(example.unwrap()).unwrap().resolve_strictly(&Course::embedded().scene("meadow").load().unwrap());
    assert_eq!(settings.unwrap().animation.keyframes.count(), 7);
}

#[test]
fn render_draws_keyframes_and_blends_and_the_command_line_holds_a_track() {
    let keyed = r#"(values: {}, keyframes: {"green": [(time: 0, value: 0.2), (time: 1, value: 0.4)]},
        camera_keyframes: [(time: 0, camera: (target: (0, 0, 0))), (time: 1, camera: (target: (0, 20, 0)))])"#;
    let sandbox = Sandbox::with(&[
        ("a.wgsl", SHADER),
        ("presets/a/ramp.ron", RAMP),
        ("presets/a/keyed.ron", keyed),
        ("presets/a/full.ron", r#"(values: {"level": 0.8, "green": 1})"#),
    ]);
    let still = |args: &[&str]| sandbox.render(&[&["a.wgsl", "--size", "1x1"], args].concat())[(0, 0)].0;
    assert_eq!(still(&["--preset", "ramp", "--time", "4"]), [102, 0, 0]);
    assert_eq!(still(&["--preset", "ramp", "--time", "4", "--set", "level=1"]), [255, 0, 0]);
    assert_eq!(still(&["--preset", "keyed", "--time", "1", "--camera", "0,0,1,0,0,0"]), [0, 102, 0]);
    assert_eq!(still(&["--blend", "full", "--blend-during", "0,2", "--time", "1"]), [102, 255, 0]);
    assert!(sandbox.fail(&["render", "a.wgsl", "--blend", "full", "-o", "x.png"]).contains("--blend-during"));

    let clip = |args: &[&str]| {
        sandbox.succeed(
            &[&["render", "a.wgsl", "--size", "1x1", "--fps", "2", "--duration", "1.5", "-o", "f.png"], args].concat(),
        );
        [0, 1, 2].map(|frame| image::open(sandbox.path(&format!("f-000{frame}.png"))).unwrap().into_rgb8()[(0, 0)].0)
    };
    assert_eq!(clip(&["--preset", "keyed"]), [[0, 51, 0], [0, 51, 255], [0, 102, 255]]);
    assert_eq!(clip(&["--blend", "full"]), [[0, 0, 0], [102, 255, 0], [204, 255, 0]]);
    sandbox.succeed(&["render", "a.wgsl", "--size", "1x1", "--preset", "ramp", "--fps", "1", "-o", "all.png"]);
    assert_eq!([9, 10].map(|frame| sandbox.path(&format!("all-{frame:04}.png")).exists()), [true, false]);
}
