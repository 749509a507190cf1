//! Keys, the wheel and clicks on their way to a shader, and the camera's field of view.

use sward::course::SceneRef;
use sward::export::{Export, Progress, Subject};
use sward::params::{Camera, Controls, Feed, Inputs, KeySet, Pointer, Values, key_code};
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::scene::Scene;
use sward::timeline::{Detail, Timeline};

use crate::support::{Sandbox, colour, draw, drive, flat, gpu, read_picture};

const SPACE: u8 = 32;

fn held(codes: &[u8]) -> Command {
    Command::Keys(KeySet::from(codes.to_vec()))
}

fn scene_with(members: &str) -> Scene {
    let text = format!("struct P {{\n{members}\n}} @group(0) @binding(0) var<uniform> p: P; {}", flat([0; 3]));
    SceneRef::of_file(&Sandbox::with(&[("a.wgsl", &text)]).path("a.wgsl")).load().unwrap()
}

/// The picture once it has nothing more to show at this time.
fn settled(playground: &mut Runtime) -> [u8; 3] {
    drive(playground, "it rests", |playground| !playground.needs_frame());
    colour(playground).unwrap()
}

#[test]
fn only_a_name_that_cannot_be_mistaken_feeds_a_field() {
    use Feed::*;
    for (members, wanted) in [
        ("wasd: vec2f", Some(Wasd)),
        ("key_space: f32", Some(Key(SPACE))),
        ("/// @key(f2)\njump: u32", Some(Key(113))),
        ("key_a: f32", None),
        ("key_a: f32, key_w: f32", Some(Key(b'A'))),
        ("keys: vec4u, wasd: vec2f", None),
        ("wheel: f32", None),
        ("wheel: f32, mouse: vec2f", Some(MouseWheel)),
        ("mouse_wheel: f32", Some(MouseWheel)),
        ("click_position: vec2f", Some(ClickPosition)),
        ("fov: f32", None),
        ("fov: f32, camera_eye: vec3f", Some(CameraFov)),
        ("/// @default(60)\nfov: f32, camera_eye: vec3f", None),
    ] {
        assert_eq!(scene_with(members).fields.all[0].feed, wanted, "{members}");
    }
    let warning = scene_with("/// @key(Spcae)\njump: f32").warnings[0].to_string();
    assert!(warning.contains("there is no key `Spcae`") && warning.contains("`Space`"), "{warning}");
    assert_eq!(
        ["w", "7", "Left", "F12", "F13", "ㅈ"].map(key_code),
        [Some(87), Some(55), Some(37), Some(123), None, None]
    );
}

#[test]
fn a_key_reaches_a_field_and_the_texture_alike() {
    let field = "/// @key(Space)\n@group(0) @binding(0) var<uniform> jump: vec3f;
        @fragment fn f() -> @location(0) vec4f { return vec4f(jump, 1); }";
    let texture = "@group(0) @binding(0) var keys: texture_2d<f32>;
        fn row(y: i32) -> f32 { return textureLoad(keys, vec2(32, y), 0).r; }
        @fragment fn f() -> @location(0) vec4f { return vec4f(row(0), row(1), row(2), 1); }";
    for text in [field, texture] {
        let sandbox = Sandbox::with(&[("a.wgsl", text)]);
        let mut playground = sandbox.playground("a.wgsl");
        assert_eq!(settled(&mut playground), [0; 3]);
        playground.apply(held(&[SPACE])).unwrap();
        draw(&mut playground, [16, 16]);
        assert_eq!((colour(&playground).unwrap(), settled(&mut playground)), ([255; 3], [255, 0, 255]));
        // Let go, then tapped, all between two frames.
        [&[][..], &[SPACE], &[]].into_iter().for_each(|keys| drop(playground.apply(held(keys))));
        draw(&mut playground, [16, 16]);
        assert_eq!((colour(&playground).unwrap(), settled(&mut playground)), ([255, 255, 0], [0; 3]));
        assert_eq!(sandbox.render(&["a.wgsl", "--size", "1x1", "--keys", "w,Space"])[(0, 0)].0, [255, 0, 255]);
    }
}

#[test]
fn just_one_tick_sees_each_press_at_any_frame_rate() {
    let (values, mut random) = (Values::new(), fastrand::Rng::with_seed(5));
    for rate in [7.0, 60.0, 144.0, 500.0] {
        let (mut timeline, mut controls, mut turned) = (Timeline::default(), Controls::default(), 0.0);
        let at = |time| Inputs::still(&values, Camera::default(), time, [4, 4]);
        // Each key is tapped once, between two frames.
        for frame in 0..200u8 {
            let before = controls;
            if random.bool() {
                controls = controls.with_keys(vec![frame].into()).with_keys(KeySet::default()).with_wheel_turned(1.0);
                turned += 1.0;
            }
            let seen = controls.with_changes(controls.changes_since(before));
            timeline.record(&Inputs { controls: seen, ..at(f64::from(frame) / rate) }, Detail::default());
        }
        let end = Inputs { controls, ..at(200.0 / rate + 0.1) };
        timeline.record(&end, Detail::default());
        let ticks: Vec<_> = (0..=end.tick() + 2).map(|tick| timeline.for_tick(tick, &end.into()).controls).collect();
        let pressed: Vec<u8> = ticks.iter().flat_map(|seen| Vec::from(seen.changes.pressed)).collect();
        assert_eq!(pressed, Vec::from(controls.toggled), "{rate}");
        assert_eq!(ticks.iter().map(|seen| seen.changes.wheel).sum::<f32>(), turned, "{rate}");
    }
}

#[test]
fn presses_are_counted_the_same_live_scrubbed_and_exported() {
    let shader = "@group(0) @binding(0) var pad: texture_2d<f32>;
        @group(0) @binding(1) var count_previous: texture_2d<f32>;
        @group(0) @binding(2) var count: texture_2d<f32>;
        @group(0) @binding(3) var<uniform> wheel_delta: f32;
        @fragment fn add() -> @location(0) vec4f {
            return textureLoad(count_previous, vec2(0), 0) + vec4f(textureLoad(pad, vec2(32, 1), 0).r, wheel_delta, 0, 0);
        }
        @fragment fn show() -> @location(0) vec4f {
            return vec4f(textureLoad(count, vec2(0), 0).rg / 255.0, textureLoad(pad, vec2(32, 2), 0).r, 1);
        }";
    for when in ["Frame", "Tick"] {
        let passes =
            format!(r#"[Screen(fragment: "add", targets: ["count"], when: {when}), Screen(fragment: "show")]"#);
        let scene = format!(r#"(resources: {{"pad": Input(Keys), "count": Texture(size: 1)}}, passes: {passes})"#);
        let sandbox = Sandbox::with(&[("main.wgsl", shader), ("scene.ron", &scene)]);
        let mut playground = sandbox.playground("main.wgsl");
        playground.apply(Command::Restart).unwrap();
        let mut seen = Vec::new();
        for count in 1..=3 {
            [held(&[SPACE]), held(&[]), Command::Wheel(2.0)].into_iter().for_each(|turn| drop(playground.apply(turn)));
            let until = playground.clock().time + 0.1;
            drive(&mut playground, "time passes", |playground| playground.clock().time > until);
            draw(&mut playground, [16, 16]);
            assert_eq!(colour(&playground), Some([count, 2 * count, count % 2 * 255]), "{when}");
            seen.push((playground.clock().time, colour(&playground).unwrap()));
        }
        playground.apply(Command::Play(false)).unwrap();
        for (time, expected) in [seen[0], seen[2], seen[1]] {
            playground.apply(Command::Scrub(time)).unwrap();
            assert_eq!(settled(&mut playground), expected, "{when} at {time}");
            let ((settings, timeline), out) = (playground.recording(), sandbox.path("out.png"));
            let (scene, controls) = (playground.scene().unwrap().clone(), playground.controls());
            let subject = Subject::Still(settings);
            let export = Export {
                sound: Default::default(),
                is_audible: false,
                scene,
                show: None,
                subject,
                time,
                timeline,
                controls,
                size: [16, 16],
                out,
            };
            let exported = image::open(export.run(gpu(), &Progress::default()).unwrap()).unwrap();
            assert_eq!(exported.into_rgb8()[(0, 0)].0, expected, "{when}, exported at {time}");
        }
        // A press in the past starts another future, in which it is the third.
        [Command::Play(true), held(&[SPACE])].into_iter().for_each(|command| drop(playground.apply(command)));
        drive(&mut playground, "time passes", |playground| playground.clock().time > seen[1].0 + 0.1);
        assert_eq!((colour(&playground), playground.controls().wheel), (Some([3, 4, 255]), 4.0), "{when}");
    }
}

#[test]
fn shadertoys_mouse_moves_only_in_a_drag_and_keeps_the_click() {
    let sandbox = Sandbox::with(&[(
        "a.frag",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(iMouse[int(p.x) % 4] + 128.0) / 255.0; }",
    )]);
    let mut playground = sandbox.playground("a.frag");
    let mut step = |position, down| {
        playground.apply(Command::Pointer(Pointer { position, over: true, down })).unwrap();
        draw(&mut playground, [100, 100]);
        let picture = read_picture(gpu(), playground.picture().unwrap());
        [0, 1, 2, 3].map(|x| f32::from(picture[(x, 0)][0]) - 128.0)
    };
    assert_eq!(step([0.5, 0.5], false), [0.0; 4]);
    assert_eq!(step([0.25, 0.125], true), [25.0, 87.0, 25.0, 87.0]);
    assert_eq!(step([0.25, 0.125], true), [25.0, 87.0, 25.0, -87.0]);
    assert_eq!(step([0.75, 0.5], true), [75.0, 50.0, 25.0, -87.0]);
    assert_eq!(step([0.875, 0.875], false), [75.0, 50.0, -25.0, -87.0]);
    // It would move a paused simulation on.
    playground.apply(Command::Pointer(Pointer { position: [0.5; 2], over: true, down: false })).unwrap();
    assert!(!playground.needs_frame());
}

#[test]
fn the_field_of_view_comes_from_the_scene_a_preset_or_the_command_line() {
    assert_eq!(Camera::default().lens(), 0.55);
    let shader = "@group(0) @binding(0) var<uniform> camera_fov: f32;
        @fragment fn f() -> @location(0) vec4f { return vec4f(camera_fov * 100.0 / 255.0); }";
    let sandbox = Sandbox::with(&[
        ("main.wgsl", shader),
        ("scene.ron", "(camera: (fov: 0.5))"),
        ("wide.ron", "(camera: (fov: 2), values: {})"),
        ("old.ron", "(camera: (yaw: 1, pitch: 0, distance: 3, target: (0, 0, 0)), values: {})"),
    ]);
    for (args, wanted) in [
        (&[][..], 50),
        (&["--preset", "wide.ron"], 200),
        (&["--preset", "old.ron"], 50),
        (&["--camera=0,0,1,0,0,0"], 50),
        (&["--camera=0,0,1,0,0,0,1.2"], 120),
    ] {
        assert_eq!(sandbox.render(&[&["main.wgsl", "--size", "2x2"], args].concat())[(0, 0)][0], wanted, "{args:?}");
    }
    let refusal = sandbox.command(&["params", "main.wgsl", "--camera=0,0,1,0,0,0,60"]).output().unwrap();
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("radians"));
}
