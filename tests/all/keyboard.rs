//! Who has the keyboard in the window, the flying camera, and the ball for a direction.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::headless_ui::{HeadlessUi, headless_ui, settle};
use crate::support::Sandbox;

type Window = Harness<'static, HeadlessUi>;

const SHADER: &str = "struct P {
        time: f32, wasd: vec2f, mouse_wheel: f32, click_position: vec2f, view_projection: mat4x4f,
        /// @default(0, 2, 0)
        sun_direction: vec3f,
    }
    @group(0) @binding(0) var<uniform> p: P;
    @fragment fn f() -> @location(0) vec4f {
        return p.view_projection * vec4f(p.wasd + p.click_position, p.mouse_wheel, p.time + p.sun_direction.y);
    }";

fn open(shader: &str) -> (Sandbox, Window) {
    let sandbox = Sandbox::with(&[("a.wgsl", shader)]);
    let mut window = headless_ui(sandbox.playground("a.wgsl"));
    settle(&mut window);
    (sandbox, window)
}

/// The key at `place` on the keyboard, which the layout calls `key`.
fn key_event(key: Key, place: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: Some(place), pressed, repeat: false, modifiers: Modifiers::NONE }
}

/// All within one frame.
fn send(window: &mut Window, events: &[Event]) {
    window.input_mut().events.extend_from_slice(events);
    window.run_steps(8);
}

fn down(key: Key) -> Event {
    key_event(key, key, true)
}

fn tap(window: &mut Window, key: Key) {
    send(window, &[down(key), key_event(key, key, false)]);
}

fn click(window: &mut Window, pos: Pos2) {
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    send(window, &[Event::PointerMoved(pos)]);
    send(window, &[button(true), button(false)]);
}

fn held(window: &Window) -> Vec<u8> {
    window.state().playground.controls().keys.into()
}

#[test]
fn the_shader_has_the_keyboard_until_escape_and_no_shortcut_fires() {
    let (_sandbox, window) = &mut open(SHADER);
    let panes = window.state().workbench.panes.clone();
    // In the same frame as G, and on a French layout.
    send(
        window,
        &[down(Key::G), key_event(Key::Z, Key::W, true), down(Key::Space), down(Key::E), down(Key::ShiftLeft)],
    );
    assert_eq!(held(window), [16, 32, b'E', b'W']);
    assert!(window.state().playground.clock().playing && window.state().workbench.panes == panes);
    window.get_by_label("The shader has the keyboard");

    send(window, &[Event::WindowFocused(false), Event::WindowFocused(true)]);
    assert!(held(window).is_empty());
    send(window, &[down(Key::A), down(Key::Escape)]);
    assert!(held(window).is_empty());
    tap(window, Key::Space);
    assert!(!window.state().playground.clock().playing);
    window.get_by_label("Give the shader the keyboard");
}

#[test]
fn a_click_gives_the_keyboard_and_a_text_box_takes_it_back() {
    let (_sandbox, window) = &mut open(SHADER);
    let (picture, camera) = (window.get_by_label("Picture").rect(), window.state().playground.camera());
    click(window, picture.center());
    let (unit, delta, modifiers) = (MouseWheelUnit::Line, vec2(0.0, 2.0), Modifiers::NONE);
    let (phase, source) = (egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
    send(window, &[Event::MouseWheel { unit, delta, phase, source, modifiers }, down(Key::D)]);
    let controls = window.state().playground.controls();
    assert_eq!((controls.drag.unwrap().start, controls.wheel, held(window)), ([0.5; 2], 2.0, vec![b'D']));
    assert_eq!(window.state().playground.camera(), camera);

    let search = window.get_by_role(egui::Role::TextInput).rect().center();
    click(window, search);
    assert!(held(window).is_empty() && window.query_by_label("The shader has the keyboard").is_none());

    let (pos, button) = (picture.center(), PointerButton::Primary);
    send(window, &[Event::PointerMoved(pos)]);
    send(window, &[Event::PointerButton { pos, button, pressed: true, modifiers }]);
    window.get_by_label("The shader has the keyboard");
}

#[test]
fn the_camera_flies_where_it_looks_and_the_shader_gets_no_key() {
    let (_sandbox, window) = &mut open(SHADER);
    let before = window.state().playground.camera();
    tap(window, Key::V);
    send(window, &[down(Key::W)]);
    assert!(held(window).is_empty());
    tap(window, Key::Escape);
    let after = window.state().playground.camera();
    assert!((after.eye() - before.eye()).normalize().abs_diff_eq(before.forward(), 1e-4));
    settle(window);
    assert_eq!(window.state().playground.camera(), after);
    assert!(after.turned([0.2, -0.1]).eye().abs_diff_eq(after.eye(), 1e-5));
}

#[test]
fn a_shader_that_reads_no_keys_keeps_the_shortcuts() {
    let (_sandbox, window) = &mut open(&SHADER.replace("p.wasd + ", ""));
    tap(window, Key::G);
    window.get_by_label("This shader reads no keys.");
    tap(window, Key::Space);
    assert!(!window.state().playground.clock().playing);
}

#[test]
fn the_ball_turns_a_direction_as_the_camera_sees_it_and_keeps_its_length() {
    let (_sandbox, window) = &mut open(SHADER);
    window.get_by_label("p.sun_direction direction").click();
    settle(window);
    let (ball, camera) = (window.get_by_label("p.sun_direction ball").rect(), window.state().playground.camera());
    let half_right = ball.center() + vec2(ball.width() / 4.0, 0.0);
    for (place, [right, forward]) in [(ball.center(), [0.0, -2.0]), (half_right, [1.0, -(3f32.sqrt())])] {
        click(window, place);
        let numbers = &window.state().playground.settings().values["p.sun_direction"];
        let vector = glam::DVec3::from_slice(numbers).as_vec3();
        assert!(vector.abs_diff_eq(camera.right() * right + camera.forward() * forward, 1e-3), "{vector}");
    }
}
