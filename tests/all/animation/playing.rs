//! Keyframes and blends in a running playground.

use sward::animation::CAMERA;
use sward::params::Camera;
use sward::playground::{Command, KeyframeEdit};
use sward::runtime::Runtime;

use super::{RAMP, SHADER};
use crate::support::{Sandbox, colour, drive};

/// Red is ten times the sum of all levels so far.
const SUM: &str = "struct P { level: f32 } @group(0) @binding(0) var<uniform> p: P;
    @group(0) @binding(1) var<storage, read_write> sum: f32;
    @compute @workgroup_size(1) fn add() { sum += p.level; }
    @fragment fn paint() -> @location(0) vec4f { return vec4f(sum * 10.0 / 255.0, 0.0, 0.0, 1.0); }";

fn apply(playground: &mut Runtime, commands: impl IntoIterator<Item = Command>) {
    commands.into_iter().for_each(|command| _ = playground.apply(command).unwrap());
}

fn shows_at(playground: &mut Runtime, time: f64, wanted: [u8; 3]) {
    apply(playground, [Command::Play(false), Command::Scrub(time)]);
    drive(playground, &format!("{wanted:?} at {time}"), |now| !now.needs_frame() && colour(now) == Some(wanted));
}

fn key(track: &str) -> Command {
    Command::Keyframe(KeyframeEdit::Set { track: track.into(), time: None, value: None })
}

fn set(path: &str, number: f64) -> Command {
    Command::Set(path.into(), vec![number])
}

#[test]
fn keyframes_are_set_held_undone_kept_and_saved() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    let mut playground = sandbox.playground("a.wgsl");
    apply(&mut playground, [key("level"), key("green"), key(CAMERA)]);
    assert_eq!((playground.clock().time, playground.clock().playing), (0.0, false));
    let high = Camera { target: [0.0, 40.0, 0.0], ..playground.camera() };
    apply(&mut playground, [Command::Scrub(2.004), set("level", 0.8), set("green", 1.0), Command::Camera(Some(high))]);
    shows_at(&mut playground, 0.0, [204, 255, 255]);
    assert!(playground.is_held("p.level") && playground.is_held(CAMERA));
    apply(&mut playground, [Command::Scrub(2.004), key("level"), key("green"), key(CAMERA)]);
    shows_at(&mut playground, 1.0, [102, 0, 255]);
    shows_at(&mut playground, 2.0, [204, 255, 255]);

    apply(&mut playground, [Command::Undo]);
    assert_eq!((playground.keyframes().count(), playground.is_held(CAMERA)), (5, true));
    apply(&mut playground, [Command::Redo]);
    shows_at(&mut playground, 0.0, [0, 0, 0]);

    let before = playground.settings().clone();
    let too_late = KeyframeEdit::Move { track: "level".into(), time: 2.0, to: f64::INFINITY };
    assert!(playground.apply(Command::Keyframe(too_late)).is_err());
    drop(playground);
    let mut playground = sandbox.playground("a.wgsl");
    assert_eq!(*playground.settings(), before);

    sandbox.write("a.wgsl", SHADER.replace("level", "red"));
    drive(&mut playground, "the field is renamed", |playground| playground.keyframes().has("p.red"));
    shows_at(&mut playground, 1.0, [102, 0, 255]);
    apply(&mut playground, [Command::SavePreset("mine".into())]);
    assert!(!playground.is_modified());
    assert_eq!(
        sandbox.render(&["a.wgsl", "--preset", "mine", "--time", "1", "--size", "1x1"])[(0, 0)].0,
        [102, 0, 255]
    );

    apply(&mut playground, [Command::Keyframe(KeyframeEdit::Remove { track: "red".into(), time: None })]);
    shows_at(&mut playground, 0.0, [102, 0, 0]);
}

#[test]
fn a_simulation_sees_the_value_of_each_tick_however_it_gets_there() {
    let manifest = r#"(passes: [Compute(entry: "add", workgroups: 1, when: Tick), Screen(fragment: "paint")])"#;
    let sandbox = Sandbox::with(&[("s/main.wgsl", SUM), ("s/scene.ron", manifest), ("ramp.ron", RAMP)]);
    // Ticks 0 to 120 add 120 * 121 / 2 / 600.
    assert_eq!(sandbox.render(&["s", "--preset", "ramp.ron", "--time", "2", "--size", "1x1"])[(0, 0)].0, [121, 0, 0]);

    let mut playground = sandbox.playground("s/main.wgsl");
    let ramp = super::preset(RAMP).unwrap().resolve_strictly(playground.scene().unwrap()).unwrap();
    apply(&mut playground, [Command::Adopt(ramp), Command::Restart]);
    shows_at(&mut playground, 2.0, [121, 0, 0]);
    shows_at(&mut playground, 0.4, [5, 0, 0]);
    shows_at(&mut playground, 2.0, [121, 0, 0]);
    // No snapshot of the old keyframes may be used again.
    apply(&mut playground, [Command::Keyframe(KeyframeEdit::Move { track: "level".into(), time: 10.0, to: 5.0 })]);
    shows_at(&mut playground, 1.0, [61, 0, 0]);
}

#[test]
fn the_frames_that_lead_up_to_a_render_see_their_own_values() {
    let passes = r#"(counts_frames: true, passes: [Compute(entry: "add", workgroups: 1), Screen(fragment: "paint")])"#;
    let sandbox = Sandbox::with(&[("s/main.wgsl", SUM), ("s/scene.ron", passes), ("ramp.ron", RAMP)]);
    assert_eq!(sandbox.render(&["s", "--preset", "ramp.ron", "--time", "2", "--size", "1x1"])[(0, 0)].0, [121, 0, 0]);
}

#[test]
fn a_blend_runs_from_a_command_and_from_a_step_and_then_the_picture_rests() {
    let sandbox = Sandbox::with(&[
        ("a.wgsl", SHADER),
        ("a.en.md", "## One\n@preset(dim) @blend(bright, 4) @time(2)\n"),
        ("presets/a/dim.ron", r#"(values: {"level": 0.2})"#),
        ("presets/a/bright.ron", r#"(values: {"level": 1})"#),
    ]);
    // The step starts before there are fields to read its presets with.
    let mut playground = sandbox.open(sward::course::SceneRef::of_file(&sandbox.path("a.wgsl")));
    apply(&mut playground, [Command::LessonStep(0)]);
    drive(&mut playground, "halfway", |playground| colour(playground) == Some([153, 0, 0]));
    assert_eq!((playground.preset_name(), playground.is_modified()), (Some("bright"), false));
    shows_at(&mut playground, 0.0, [51, 0, 0]);
    apply(&mut playground, [set("level", 0.4)]);
    shows_at(&mut playground, 0.0, [102, 0, 0]);

    apply(&mut playground, [Command::Seek(10.0), Command::Blend { preset: None, seconds: 0.2 }]);
    drive(&mut playground, "it is over", |now| !now.needs_frame() && colour(now) == Some([0, 0, 0]));
    shows_at(&mut playground, 10.1, [51, 0, 0]);
}
