//! MIDI, with messages given to the inbox as a device would give them.

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sward::host::audio::MidiClient;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, flat};

const FIELDS: &str = "struct Params {
    /// @range(-2, 2)
    lean: f32,
    /// @range(0, 10)
    count: u32,
    tint: vec2f,
}
@group(0) @binding(0) var<uniform> params: Params;\n";

fn send(harness: &mut Harness<HeadlessUi>, message: &[u8]) {
    harness.state().workbench.knobs.inbox().expect("the devices are open").receive(message);
    settle(harness);
}

fn learn(harness: &mut Harness<HeadlessUi>, control: &str, message: &[u8]) {
    harness.get_by_label(control).click_secondary();
    settle(harness);
    send(harness, message);
    harness.key_press(egui::Key::Escape);
    settle(harness);
}

fn value(harness: &Harness<HeadlessUi>, path: &str) -> Option<Vec<f64>> {
    harness.state().playground.settings().values.get(path).cloned()
}

#[test]
fn a_knob_is_learnt_by_a_right_click_and_outlasts_the_window() {
    let sandbox = Sandbox::with(&[("a.wgsl", &format!("{FIELDS}{}", flat([0; 3])))]);
    let open = || {
        let mut harness = headless_ui(sandbox.playground("a.wgsl"));
        settle(&mut harness);
        harness
    };
    let mut harness = open();
    assert!(harness.state().workbench.knobs.inbox().is_none(), "nothing is opened unasked");
    learn(&mut harness, "params.lean", &[0xb0, 21, 127]);
    learn(&mut harness, "params.count", &[0xb3, 21, 40]);
    learn(&mut harness, "params.tint y", &[0xb0, 22, 64]);
    let all = ["params.lean", "params.count", "params.tint"].map(|path| value(&harness, path).unwrap());
    assert_eq!(all, [vec![2.0], vec![3.0], vec![0.0, 0.5]]);
    drop(harness);

    let mut harness = open();
    for message in [&[0xb0, 21, 32][..], &[0x90, 21, 0], &[0xb0, 23, 0], &[0xb0, 21], &[0xb0, 21, 200], &[0xf8], &[]] {
        send(&mut harness, message);
        assert_eq!(value(&harness, "params.lean"), Some(vec![-1.0]));
    }
    harness.get_by_label("params.lean").click_secondary();
    settle(&mut harness);
    harness.get_by_label("Forget CC 21").click();
    settle(&mut harness);
    drop(harness);

    let mut harness = open();
    send(&mut harness, &[0xb0, 21, 0]);
    assert_eq!(value(&harness, "params.lean"), Some(vec![-1.0]));

    sandbox.write("a.wgsl", sandbox.read("a.wgsl").replace("count", "blades"));
    until(&mut harness, "the field is renamed", |harness| harness.query_by_label("params.blades").is_some());
    send(&mut harness, &[0xb3, 21, 127]);
    assert_eq!(value(&harness, "params.blades"), Some(vec![10.0]));
}
