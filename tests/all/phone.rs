//! The interface at a phone's size, under a finger.

use egui::{Event, ImeEvent, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, flat};

/// As a browser reports it: a touch, and the pointer with it.
pub fn swipe(harness: &mut Harness<HeadlessUi>, from: Pos2, by: Vec2) {
    for step in 0..=10 {
        let pos = from + by * step as f32 / 10.0;
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        let (phase, pointer) = match step {
            0 => (TouchPhase::Start, button(true)),
            10 => (TouchPhase::End, button(false)),
            _ => (TouchPhase::Move, Event::PointerMoved(pos)),
        };
        let touch = Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None };
        harness.input_mut().events.extend([pointer, touch]);
        harness.step();
    }
    settle(harness);
}

#[test]
fn a_finger_scrolls_the_fields_unless_it_sets_out_sideways() {
    let members: String = (0..30).map(|number| format!("wind_{number}: f32,")).collect();
    let shader = format!("{} struct P {{ {members} }} @group(0) @binding(0) var<uniform> p: P;", flat([0; 3]));
    let sandbox = Sandbox::with(&[("a.wgsl", &shader)]);
    let harness = &mut headless_ui(sandbox.playground("a.wgsl"));
    harness.set_size(vec2(360.0, 680.0));
    until(harness, "the fields", |harness| harness.state().playground.is_running());
    settle(harness);
    let place = |harness: &Harness<HeadlessUi>| {
        harness.get_by_role_and_label(egui::Role::SpinButton, "p.wind_5").rect().center()
    };
    let before = place(harness);
    swipe(harness, before, vec2(20.0, -60.0));
    let after = place(harness);
    assert!(after.y < before.y - 30.0 && !harness.state().playground.is_modified(), "{before} {after}");
    swipe(harness, after, vec2(40.0, 5.0));
    assert!(harness.state().playground.is_modified());

    harness.get_by_label("Editor").click();
    settle(harness);
    assert!(harness.query_by_label("p.wind_5").is_none());
    assert!(harness.state().workbench.area().width() > 0.9 * 360.0 * harness.ctx.pixels_per_point());
}

#[test]
fn an_on_screen_keyboard_replaces_what_it_typed() {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat([0; 3]))]);
    let harness = &mut headless_ui(sandbox.playground("a.wgsl"));
    harness.get_by_label("Editor").click();
    settle(harness);
    swipe(harness, Pos2::new(200.0, 500.0), Vec2::ZERO);
    let erase = Event::Ime(ImeEvent::DeleteSurrounding { before_chars: 1, after_chars: 0 });
    for event in [Event::Text("// 푸".into()), erase, Event::Text("풀".into())] {
        harness.input_mut().events.push(event);
        settle(harness);
    }
    assert_eq!(&*harness.state().playground.overlay()[&sandbox.path("a.wgsl")], flat([0; 3]) + "// 풀");
}

#[test]
fn the_controls_under_a_narrow_picture_never_overlap() {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat([0; 3]))]);
    let harness = &mut headless_ui(sandbox.playground("a.wgsl"));
    harness.get_by_label("Editor").click();
    for width in (600..=900).step_by(20) {
        harness.set_size(vec2(width as f32, 600.0));
        settle(harness);
        let labels = ["Restart", "Time", "Quality", "Full screen"];
        let shown: Vec<_> = labels.iter().filter_map(|label| Some(harness.query_by_label(label)?.rect())).collect();
        assert!(shown.windows(2).all(|pair| pair[0].right() <= pair[1].left()), "{width}: {shown:?}");
        assert!(width < 900 || shown.len() == labels.len(), "{shown:?}");
    }
}
