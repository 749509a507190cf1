//! Keyframes and blends from the panels.

use egui::{Key, Modifiers, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sward::playground::Command;

use super::{RAMP, SHADER};
use crate::headless_ui::{HeadlessUi, headless_ui, settle};
use crate::support::Sandbox;

fn click(window: &mut Harness<HeadlessUi>, name: &str) {
    window.get_all_by_label(name).next().unwrap().click();
    settle(window);
}

fn times(window: &Harness<HeadlessUi>) -> Vec<f64> {
    let tracks = &window.state().playground.keyframes().tracks;
    tracks.get("p.level").iter().flat_map(|track| track.iter()).map(|keyframe| keyframe.time).collect()
}

#[test]
fn a_keyframe_is_set_dragged_and_deleted() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER), ("presets/a/ramp.ron", RAMP)]);
    let mut window = headless_ui(sandbox.playground("a.wgsl"));
    settle(&mut window);
    click(&mut window, "Keyframes");
    click(&mut window, "Set a keyframe of p.level");
    for command in [Command::Scrub(5.0), Command::Set("level".into(), vec![1.0])] {
        window.state_mut().playground.apply(command).unwrap();
    }
    settle(&mut window);
    window.get_by_label("Held by hand: level");
    click(&mut window, "Set keyframe");
    assert_eq!(times(&window), [0.0, 5.0]);

    // The lane shows ten seconds, inside a margin.
    let lane = window.get_by_label("Keyframes of p.level").rect().shrink2(vec2(12.0, 0.0));
    let at = |seconds: f32| pos2(lane.left() + lane.width() * seconds / 10.0, lane.center().y);
    window.hover_at(at(0.0));
    window.drag_at(at(0.0));
    window.hover_at(at(7.0));
    window.drop_at(at(7.0));
    settle(&mut window);
    assert_eq!(times(&window), [5.0, 7.0]);
    window.key_press(Key::Delete);
    settle(&mut window);
    assert_eq!(times(&window), [5.0]);
    for _ in 0..2 {
        window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
        settle(&mut window);
    }
    assert_eq!(times(&window), [0.0, 5.0]);
    click(&mut window, "Delete the keyframe of p.level");
    assert_eq!(times(&window), [0.0]);

    window.get_by_label("ramp").click_secondary();
    settle(&mut window);
    window.get_by_label_contains("Blend into this").click();
    settle(&mut window);
    let playground = &window.state().playground;
    assert_eq!((playground.preset_name(), playground.animation().blends.len()), (Some("ramp"), 1));
    window.get_by_label("defaults").click_modifiers(Modifiers::SHIFT);
    settle(&mut window);
    let playground = &window.state().playground;
    assert!(playground.preset_name().is_none() && !playground.animation().blends.is_empty());
}
