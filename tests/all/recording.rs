//! What the user did comes back: after a pane opens, a step back, a new size, and in an export.

use egui_kittest::kittest::{NodeT, Queryable};
use image::RgbImage;
use sward::export::{Export, Progress, Subject};
use sward::params::Pointer;
use sward::playground::Command;
use sward::runtime::Runtime;

use crate::headless_ui::{headless_ui, settle, until};
use crate::support::{Sandbox, draw, gpu, read_picture, wait_until};

const ROOM: [u32; 2] = [64, 32];
const PAINT: &str = "struct P { mouse_uv: vec4f, flow: f32 }
    @group(0) @binding(0) var<uniform> p: P;
    @group(0) @binding(1) var ink_previous: texture_2d<f32>;
    @group(0) @binding(2) var ink: texture_2d<f32>;
    @fragment fn dab(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
        return textureLoad(ink_previous, vec2i(at.xy), 0) + p.flow * p.mouse_uv.z * step(distance(uv, p.mouse_uv.xy), 0.1) / 16.0;
    }
    @fragment fn show(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(ink, vec2i(at.xy), 0); }";

/// Ink that builds up in each frame, or in each tick.
fn painting(when: &str) -> (Sandbox, Runtime) {
    let passes = format!(r#"[Screen(fragment: "dab", targets: ["ink"], when: {when}), Screen(fragment: "show")]"#);
    let scene = format!(r#"(resources: {{"ink": Texture()}}, passes: {passes})"#);
    let sandbox = Sandbox::with(&[("main.wgsl", PAINT), ("scene.ron", &scene)]);
    let mut playground = sandbox.playground("main.wgsl");
    playground.apply(Command::Restart).unwrap();
    (sandbox, playground)
}

fn picture(playground: &mut Runtime, room: [u32; 2]) -> RgbImage {
    wait_until("it has caught up", || {
        draw(playground, room);
        !playground.is_catching_up()
    });
    read_picture(gpu(), playground.picture().unwrap())
}

/// A stroke from left to right with a change of value halfway, then a pause. Returns what was seen, with its times.
fn stroke(playground: &mut Runtime) -> Vec<(f64, RgbImage)> {
    let mut seen = Vec::new();
    for step in 0..12u8 {
        let pointer = Pointer { position: [f32::from(step) / 12.0, 0.5], over: true, down: step < 10 };
        playground.apply(Command::Pointer(pointer)).unwrap();
        playground.apply(Command::Set("flow".into(), vec![if step < 5 { 0.5 } else { 1.0 }])).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(20));
        let picture = picture(playground, ROOM);
        seen.push((playground.clock().time, picture));
    }
    playground.apply(Command::Play(false)).unwrap();
    assert!(seen[11].1[(10, 16)][0] > 0 && seen[11].1[(45, 16)][0] > 0 && seen[3].1[(45, 16)][0] == 0);
    seen
}

#[test]
fn a_stroke_survives_a_pane_and_comes_back_in_a_new_window_size() {
    for when in ["Frame", "Tick"] {
        let (_sandbox, mut playground) = painting(when);
        let (_, last) = stroke(&mut playground).pop().unwrap();
        assert!(picture(&mut playground, [64, 12]) == last && picture(&mut playground, ROOM) == last, "{when}");
        playground.apply(Command::Refit).unwrap();
        let larger = picture(&mut playground, [192, 96]);
        assert!(last.enumerate_pixels().all(|(x, y, pixel)| larger[(3 * x + 1, 3 * y + 1)] == *pixel), "{when}");
    }
}

#[test]
fn scrubbing_and_exporting_give_what_was_seen() {
    for when in ["Frame", "Tick"] {
        let (sandbox, mut playground) = painting(when);
        let seen = stroke(&mut playground);
        for (time, expected) in [10, 3, 7, 8, 0, 11].map(|index| &seen[index]) {
            playground.apply(Command::Scrub(*time)).unwrap();
            assert!(picture(&mut playground, ROOM) == *expected, "{when} at {time}");
            let (settings, timeline) = playground.recording();
            let export = Export {
                sound: Default::default(),
                is_audible: false,
                scene: playground.scene().unwrap().clone(),
                show: None,
                subject: Subject::Still(settings),
                time: *time,
                timeline,
                controls: playground.controls(),
                size: ROOM,
                out: sandbox.path("out.png"),
            };
            let exported = image::open(export.run(gpu(), &Progress::default()).unwrap()).unwrap();
            assert!(exported.into_rgb8() == *expected, "{when}, exported at {time}");
        }
        playground.apply(Command::Restart).unwrap();
        assert!(picture(&mut playground, ROOM).iter().all(|&byte| byte == 0), "{when}");
    }
}

#[test]
fn a_painting_is_exported_at_its_own_size() {
    let (sandbox, mut playground) = painting("Frame");
    let (_, last) = stroke(&mut playground).pop().unwrap();
    let mut harness = headless_ui(playground);
    harness.state_mut().workbench.screenshots.folder = Some(sandbox.path("out"));
    for label in ["Export", "Save"] {
        harness.get_all_by_label(label).last().unwrap().click();
        settle(&mut harness);
    }
    until(&mut harness, "it is exported", |harness| harness.query_by_label_contains("Exported").is_some());
    let name = format!("out/{}-001.png", harness.state().playground.place().name);
    assert!(image::open(sandbox.path(&name)).unwrap().into_rgb8() == last);
}

#[test]
fn a_painting_in_which_nothing_moves_can_be_wiped() {
    let scene = r#"(resources: {"ink": Texture()}, passes: [Screen(fragment: "dab", targets: ["ink"], blend: Add), Screen(fragment: "show")])"#;
    let shader = PAINT.replace("textureLoad(ink_previous, vec2i(at.xy), 0)", "vec4f()");
    let sandbox = Sandbox::with(&[("main.wgsl", &shader), ("scene.ron", scene)]);
    let harness = headless_ui(sandbox.playground("main.wgsl"));
    assert!(!harness.state().playground.scene().unwrap().is_animated(&Default::default()));
    assert!(!harness.get_by_label("Restart").accesskit_node().is_disabled());
}
