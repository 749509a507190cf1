//! The debugger, driven through the interface.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, Shape, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use sward::course::SceneRef;
use sward::course::lesson::Language;
use sward::editing::Rows;
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::trace::{Invocation, Target};
use sward::ui::theme;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::inspector::{apply, click, place_of, playground, sees};
use crate::phone::swipe;
use crate::support::Sandbox;

type Ui = Harness<'static, HeadlessUi>;

/// The right half takes `turns` turns, and the left half two.
const MARCH: &str = "struct P { /** @default(5) */ turns: i32,
/** @default(1) */ root: f32 } @group(0) @binding(0) var<uniform> p: P;
struct Hit { reach: f32, tint: vec3f }
fn twice(x: f32) -> f32 {
    let double = x * 2.0;
    return double;
}
@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    let count = select(2, p.turns, uv.x > 0.5);
    var reach = 1.0;
    for (var i = 0; i < count; i++) {
        reach = twice(reach);
    }
    let side = sqrt(p.root);
    let hit = Hit(reach * side, vec3f(1.0, 0.5, 0.0));
    return vec4f(hit.tint, 1.0);
}
";

const FIELD: &str = "@group(0) @binding(0) var map: texture_storage_2d<r32float, write>;
@group(0) @binding(1) var<storage, read_write> cells: array<i32>;
@compute @workgroup_size(1) fn stamp(@builtin(global_invocation_id) id: vec3u) {
    let height = f32(id.x * 10u + id.y);
    textureStore(map, id.xy, vec4f(height));
}
@compute @workgroup_size(1) fn number(@builtin(global_invocation_id) id: vec3u) {
    let cell = id.y * 3u + id.x;
    cells[cell] = i32(cell) + 100;
}
@compute @workgroup_size(1) fn negate(@builtin(global_invocation_id) id: vec3u) {
    cells[id.x] = -cells[id.x];
}
@vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let across = select(-1.0, 3.0, index == 1u);
    return vec4f(across, select(-1.0, 3.0, index == 2u), 0.0, 1.0);
}
@fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }
";

const FIELD_SCENE: &str = r#"(
    resources: {"map": Texture(size: 3), "cells": Buffer(count: 9)},
    passes: [
        Compute(entry: "stamp", threads: "map"),
        Compute(entry: "number", threads: "map"),
        Compute(entry: "negate", threads: 9),
        Draw(vertex: "corner", fragment: "paint", vertices: 3),
    ],
)"#;

fn open(files: &[(&str, &str)]) -> (Sandbox, Ui) {
    let sandbox = Sandbox::with(files);
    let mut harness = headless_ui(sandbox.playground(files[0].0));
    apply(&mut harness, Command::Play(false));
    (sandbox, harness)
}

fn open_field() -> (Sandbox, Ui) {
    open(&[("a/main.wgsl", FIELD), ("a/scene.ron", FIELD_SCENE)])
}

/// With a pixel of the right half picked.
fn debug(name: &str, shader: &str) -> (Sandbox, Ui) {
    let (sandbox, mut harness) = open(&[(name, shader)]);
    click(&mut harness, "Debugger");
    click_in(&mut harness, "Picture", 0.75, 0.5);
    (sandbox, harness)
}

fn button(harness: &mut Ui, pos: Pos2, pressed: bool) {
    harness.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
    harness.step();
}

fn click_in(harness: &mut Ui, label: &str, x: f32, y: f32) {
    let place = place_of(harness, label).lerp_inside([x, y]);
    harness.hover_at(place);
    harness.step();
    [true, false].into_iter().for_each(|pressed| button(harness, place, pressed));
    settle(harness);
}

fn sees_all(harness: &mut Ui, texts: &[&str]) {
    texts.iter().for_each(|text| sees(harness, text));
}

fn lacks(harness: &Ui, text: &str) -> bool {
    harness.query_all_by_label_contains(text).next().is_none()
}

/// Presses each key, and gives the lines that they lead to.
fn walk(harness: &mut Ui, keys: &[(Modifiers, Key)]) -> Vec<usize> {
    let line = |&(modifiers, key): &(Modifiers, Key)| {
        harness.key_press_modifiers(modifiers, key);
        harness.run_steps(6);
        let runtime = playground(harness);
        let trace = runtime.player().trace().unwrap().as_ref().unwrap();
        trace.steps[trace.find(runtime.debugging().unwrap().place.as_ref().unwrap()).unwrap()].site.line
    };
    keys.iter().map(line).collect()
}

fn turn_to(harness: &mut Ui, turn: f64) {
    harness.get_by_role_and_label(Role::Slider, "Turn of paint:11").set_value_accesskit(turn);
    settle(harness);
}

#[test]
fn a_click_gives_each_line_its_value_and_they_follow_the_fields() {
    let (_sandbox, mut harness) = debug("a.wgsl", MARCH);
    let harness = &mut harness;
    sees_all(harness, &["Line 9: 5", "Line 11: ×5  turn 5  i 4", "Line 12: ×5  32.000", "Line 5: ×5  32.000"]);
    sees_all(harness, &["reach = 32.000", "tint = 1.000 0.500 0.000", "Plot of paint.reach: 5"]);
    apply(harness, Command::Set("turns".into(), vec![7.0]));
    sees_all(harness, &["Line 12: ×7  128.000", "Plot of paint.reach: 7"]);
    click_in(harness, "Picture", 0.25, 0.5);
    sees(harness, "Line 12: ×2  4.000");
    apply(harness, Command::Language(Language::Korean));
    sees(harness, "줄 11: ×2  2번째  i 1");

    click(harness, "디버거 닫기");
    assert!(playground(harness).debugging().is_none() && playground(harness).player().trace().is_none());
    assert!(lacks(harness, "줄 12"));
}

#[test]
fn stepping_goes_a_line_at_a_time_both_ways() {
    let (_sandbox, mut harness) = debug("a.wgsl", MARCH);
    let harness = &mut harness;
    sees(harness, "Line 9: 5");
    let [next, into, out] = [Key::N, Key::J, Key::U].map(|key| (Modifiers::NONE, key));
    let [back, back_into] = [Key::N, Key::J].map(|key| (Modifiers::SHIFT, key));
    assert_eq!(walk(harness, &[next; 7]), [8, 9, 10, 11, 12, 11, 12]);
    sees_all(harness, &["Line 12: ×5  4.000", "i = 1"]);
    assert!(lacks(harness, "Line 14"), "it has yet to run");
    assert_eq!(walk(harness, &[into, next]), [4, 5]);
    sees_all(harness, &["x = 2.000", "double = 4.000", "a.wgsl:5"]);
    assert_eq!(walk(harness, &[out, back_into, back, back, back, back, back]), [12, 6, 5, 4, 12, 11, 12]);
    sees(harness, "i = 0");

    click(harness, "Into the call");
    sees(harness, "x = 1.000");
    click(harness, "paint");
    sees(harness, "a.wgsl:12");
    click(harness, "Run to the end");
    sees_all(harness, &["at its end", "Line 14: 1.000"]);
}

#[test]
fn the_turn_is_kept_as_values_and_code_change() {
    let (sandbox, mut harness) = debug("a.wgsl", MARCH);
    let harness = &mut harness;
    sees(harness, "5 / 5");
    turn_to(harness, 4.0);
    sees_all(harness, &["4 / 5", "Line 12: ×5  16.000", "Line 11: ×5  turn 4  i 3"]);
    apply(harness, Command::Set("turns".into(), vec![3.0]));
    sees_all(harness, &["3 / 3", "Line 12: ×3  8.000"]);
    apply(harness, Command::Set("turns".into(), vec![6.0]));
    sees(harness, "4 / 6");
    sandbox.write("a.wgsl", MARCH.replace("    var reach = 1.0;", "    let start = 3.0;\n    var reach = start;"));
    sees_all(harness, &["Line 13: ×6  48.000", "4 / 6", "a.wgsl:13"]);

    // A value of a function that the loop calls.
    click(harness, "Line 5: ×6  48.000");
    sees_all(harness, &["Plot of twice.double: 6", "a.wgsl:5", "x = 24.000"]);
    click_in(harness, "Plot of twice.double: 6", 0.02, 0.5);
    sees(harness, "1 / 6");
    // Another click on the present line's value leads to where that was made.
    click(harness, "Line 13: ×6  6.000");
    sees_all(harness, &["a.wgsl:6", "double = 6.000"]);
}

#[test]
fn only_lines_that_did_not_run_are_dimmed() {
    let shader = "fn unused(x: f32) -> f32 {
    return x;
}
@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    var shade = 0.5;
    if uv.x < 0.5 {
        shade = max(
            uv.y, 0.25);
    }
    switch u32(uv.x) {
        case 1u: { shade = 1.0; }
        default: {}
    }
    return vec4f(shade);
}";
    let (_sandbox, mut harness) = debug("a.wgsl", shader);
    sees(&mut harness, "Line 5: 0.500");
    let fifth = place_of(&harness, "Line 5: 0.500").center().y;
    let veil = theme::palette_of(harness.ctx.theme()).well.gamma_multiply(0.6);
    let veils = harness.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        Shape::Rect(shape) if shape.fill == veil => Some(shape.rect),
        _ => None,
    });
    let rows: Vec<_> = veils.map(|rect| ((rect.center().y - fifth) / rect.height()).round() as i32).collect();
    // Those of `unused` lie above a line that wraps.
    assert!(
        matches!(rows[..], [first, second, third, 2, 3, 6] if [second, third] == [first + 1, first + 2]),
        "{rows:?}"
    );
}

#[test]
fn a_variable_outside_any_loop_is_plotted_over_time() {
    let shader = "struct P { time: f32 } @group(0) @binding(0) var<uniform> p: P;
        @fragment fn paint() -> @location(0) vec4f { let twice = 2.0 * p.time; return vec4f(twice); }";
    let (_sandbox, mut harness) = debug("a.wgsl", shader);
    let harness = &mut harness;
    apply(harness, Command::Seek(1.0));
    click(harness, "twice = 2.000");
    sees(harness, "Plot of paint.twice: 1");
    apply(harness, Command::Seek(1.5));
    sees(harness, "twice 3.000  by seconds");
    apply(harness, Command::Seek(0.5));
    sees(harness, "twice 1.000  play to see it change");
}

#[test]
fn a_tasks_answer_and_the_code_around_it_are_traced_as_they_show() {
    let lesson = "# A\n## One\n@task(twice)\n@exercise Write it.\n```wgsl\nfn twice(x: f32) -> f32 {\n    return x + 3.0;\n}\n```\n";
    let (_sandbox, mut harness) = open(&[("shaders/a/main.wgsl", MARCH), ("shaders/a/lesson.en.md", lesson)]);
    let harness = &mut harness;
    apply(harness, Command::LessonStep(0));
    until(harness, "it is answered", |harness| playground(harness).answered_scene().is_some());
    apply(harness, Command::Trace(Some(Invocation::Pixel([0.75, 0.5]).into())));
    sees(harness, "Line 2: ×5  16.000");
    click(harness, "Next line");
    sees(harness, "Line 8: uv 0.7");
    assert!(lacks(harness, "before the edit"));
}

#[test]
fn webgl2_says_what_it_lacks_and_leaves_the_pointer_to_the_shader() {
    let sandbox = Sandbox::with(&[("a.wgsl", MARCH)]);
    let gpu = crate::webgl::webgl().clone();
    let runtime = Runtime::new(gpu, SceneRef::of_file(&sandbox.path("a.wgsl")), &Default::default(), Arc::new(|| ()));
    let harness = &mut headless_ui(runtime);
    click(harness, "Debugger");
    sees(harness, "The debugger needs WebGPU");
    click_in(harness, "Picture", 0.25, 0.5);
    assert!(playground(harness).traced().is_none() && playground(harness).pointer().over);
}

#[test]
fn values_are_never_put_beside_text_that_was_not_traced() {
    let (sandbox, mut harness) = debug("a.wgsl", MARCH);
    let harness = &mut harness;
    sees(harness, "Line 10: 1.000");
    assert!(lacks(harness, "before the edit"));
    sandbox.write("a.wgsl", MARCH.replace("    var reach = 1.0;", "    broken\n    var reach = 7.0;"));
    sees_all(harness, &["Values from before the edit", "Line 9: 5", "Line 13: ×5  32.000"]);
    assert!(lacks(harness, "Line 10") && lacks(harness, "Line 11"));
    assert!(harness.get_by_label("Line 9: 5").accesskit_node().is_disabled());
    sandbox.write("a.wgsl", MARCH.replace("reach = 1.0", "reach = 7.0"));
    sees(harness, "Line 10: 7.000");
    until(harness, "the warning goes", |harness| harness.query_by_label_contains("before the edit").is_none());
}

#[test]
fn a_nan_is_followed_to_the_line_that_made_it() {
    let (_sandbox, mut harness) = debug("a.wgsl", MARCH);
    let harness = &mut harness;
    sees(harness, "Line 14: 1.000");
    assert!(lacks(harness, "NaN"));
    apply(harness, Command::Set("root".into(), vec![-1.0]));
    click(harness, "Where did this NaN come from?");
    sees_all(harness, &["a.wgsl:14", "side = NaN", "This line made it"]);
}

#[test]
fn a_trace_that_outgrows_its_buffer_says_so() {
    let (_sandbox, mut harness) = open(&[("a.wgsl", &MARCH.replace("uv.x > 0.5", "all(uv > vec2f(0.99))"))]);
    apply(&mut harness, Command::Frame(sward::playground::Framing::Size([64, 64])));
    apply(&mut harness, Command::Set("turns".into(), vec![60_000.0]));
    apply(&mut harness, Command::Trace(Some(Invocation::pixel([63, 63], [64, 64]).into())));
    sees(&mut harness, "The trace is full after");
}

#[test]
fn a_drag_still_orbits_and_a_pick_never_reaches_the_shader() {
    let shader = "struct P { mouse: vec2f, view_proj: mat4x4f } @group(0) @binding(0) var<uniform> p: P;
        @fragment fn paint() -> @location(0) vec4f { return p.view_proj * vec4f(p.mouse, 0.0, 1.0); }";
    let (_sandbox, mut harness) = open(&[("a.wgsl", shader)]);
    let harness = &mut harness;
    click(harness, "Debugger");
    let before = (playground(harness).pointer(), playground(harness).camera());
    let picture = place_of(harness, "Picture");
    swipe(harness, picture.center(), vec2(60.0, 0.0));
    assert!(playground(harness).traced().is_none() && playground(harness).camera() != before.1);

    let camera = playground(harness).camera();
    swipe(harness, picture.center(), Vec2::ZERO);
    assert!(place_of(harness, "Traced pixel").center().distance(picture.center()) < 2.0);
    swipe(harness, picture.center() + vec2(12.0, 0.0), vec2(50.0, 0.0));
    assert!((30.0..52.0).contains(&(place_of(harness, "Traced pixel").center().x - picture.center().x)));
    assert_eq!((playground(harness).pointer(), playground(harness).camera()), (before.0, camera));

    let traced = playground(harness).traced().cloned();
    click(harness, "Pick pixels");
    click_in(harness, "Picture", 0.1, 0.1);
    assert!(playground(harness).traced() == traced.as_ref() && playground(harness).pointer() != before.0);
}

#[test]
fn a_fragment_leads_on_to_its_vertices_and_back() {
    let (_sandbox, mut harness) = open_field();
    let harness = &mut harness;
    click(harness, "Debugger");
    click_in(harness, "Picture", 0.5, 0.5);
    click(harness, "Trace vertex 1");
    sees_all(harness, &["Line 15: 3.000", "index = 1"]);
    click(harness, "Trace vertex 2");
    sees(harness, "Line 15: -1.000");
    click(harness, "Back to the pixel");
    sees(harness, "Line 18: ");
    assert!(lacks(harness, "Line 15"));
}

#[test]
fn a_texel_or_a_row_leads_to_its_thread_and_a_buffer_is_seen_after_any_pass() {
    let (_sandbox, mut harness) = open_field();
    let harness = &mut harness;
    click(harness, "Inspector");
    sees(harness, "Click one to trace it in stamp");
    click_in(harness, "Texture", 0.9, 0.5);
    sees(harness, "Line 4: 21.000");

    click(harness, "Texture or buffer");
    click(harness, "cells");
    sees(harness, "5 | -105");
    click(harness, "When to look");
    click(harness, "after number");
    click(harness, "5 | 105");
    sees(harness, "Line 8: 5");
    let thread = Target { invocation: Invocation::Thread([2, 1, 0]), pass: Some("number".into()), turn: None };
    assert_eq!(playground(harness).traced(), Some(&thread));

    click(harness, "Inspector view");
    click(harness, "Variables");
    click(harness, "corner.across");
    sees(harness, "blended across its triangles");
}

#[test]
fn the_caret_stays_when_another_pass_wins_the_pixel() {
    let shader = "struct P { covers: u32 } @group(0) @binding(0) var<uniform> p: P;
@fragment fn under() -> @location(0) vec4f { return vec4f(0.25); }
@fragment fn over() -> @location(0) vec4f { if p.covers == 0u { discard; } return vec4f(0.5); }";
    let scene = r#"(passes: [Screen(fragment: "under"), Screen(fragment: "over")])"#;
    let (_sandbox, mut harness) = open(&[("a/main.wgsl", shader), ("a/scene.ron", scene)]);
    let harness = &mut harness;
    click(harness, "Debugger");
    click_in(harness, "Picture", 0.5, 0.5);
    sees_all(harness, &["return = 0.250", "2:1 "]);
    apply(harness, Command::Set("covers".into(), vec![1.0]));
    sees(harness, "return = 0.500");
    settle(harness);
    sees(harness, "2:1 ");
    click_in(harness, "Picture", 0.25, 0.5);
    sees(harness, "3:1 ");
}

#[test]
fn glsl_has_its_values_beside_its_own_lines() {
    let shader = "void mainImage(out vec4 colour, in vec2 at) {\r\n    float sum = 0.0;\r\n\
        for (int i = 1; i <= 4; i++) {\r\n        sum += float(i);\r\n    }\r\n    colour = vec4(sum / 20.0);\r\n}\r\n";
    let (_sandbox, mut harness) = debug("a.glsl", shader);
    sees_all(&mut harness, &["Line 4: ×4  10.000", "Plot of mainImage.sum: 4", "0.500 0.500 0.500 0.500"]);
    assert!(lacks(&harness, "before the edit"));
}

#[test]
fn a_lesson_opens_a_trace_and_the_next_step_closes_it() {
    let lesson = "# A\n## One\n@trace(pixel, 0.75, 0.5, double)\n## Two\nNothing.\n";
    let (_sandbox, mut harness) = open(&[("shaders/a/main.wgsl", MARCH), ("shaders/a/lesson.en.md", lesson)]);
    apply(&mut harness, Command::LessonStep(0));
    sees_all(&mut harness, &["Plot of twice.double: 5", "Line 5: ×5  32.000"]);
    apply(&mut harness, Command::NextStep);
    let panes = &harness.state().workbench.panes;
    assert!(playground(&harness).debugging().is_none() && panes.lesson && !panes.editor);
}

#[test]
fn the_code_that_a_step_points_at_stays_in_sight_as_values_make_room_above_it() {
    let lets: String = (0..40).map(|index| format!("let v{index} = vec4f(-1.0); // {}\n", "x".repeat(25))).collect();
    let shader = format!(
        "fn long() {{\n{lets}}}\n@fragment fn paint() -> @location(0) vec4f {{\nlong();\nreturn vec4f(2.0);\n}}\n"
    );
    let lesson = "# A\n## One\n@trace(pixel, 0.5, 0.5) @code(paint)\n";
    let (_sandbox, mut harness) = open(&[("shaders/a/main.wgsl", &shader), ("shaders/a/lesson.en.md", lesson)]);
    apply(&mut harness, Command::LessonStep(0));
    sees(&mut harness, "Line 44: call");
}

#[test]
fn check_finds_a_trace_that_the_scene_cannot_give() {
    let sandbox = Sandbox::with(&[("a.wgsl", MARCH)]);
    sandbox.write("a.en.md", "## A\n@trace(pixel, 0, 0, twice.x)\n## B\n@trace(pixel, 0, 0, hit.tint.y)\n");
    sandbox.succeed(&["check", "a.wgsl"]);
    sandbox.write("a.en.md", "## A\n@trace(thread, 0, 0, 0)\n@trace(vertex, 0, 0)\n@trace(pixel, 0, 0, twice.reach)\n");
    let errors = sandbox.fail(&["check", "a.wgsl"]);
    for error in ["no pass has a compute stage", "no pass has a vertex stage", "no variable `twice.reach`"] {
        assert!(errors.contains(error), "{errors}");
    }
}

#[test]
fn a_finger_picks_and_steps_on_a_phone() {
    let (_sandbox, mut harness) = open(&[("a.wgsl", MARCH)]);
    let harness = &mut harness;
    harness.set_size(vec2(360.0, 680.0));
    click(harness, "Debugger");
    let place = place_of(harness, "Picture").lerp_inside([0.75, 0.5]);
    swipe(harness, place, Vec2::ZERO);
    sees(harness, "Plot of paint.reach: 5");
    for label in ["Next line", "Run to the end", "Close the debugger", "Inspector"] {
        assert!(place_of(harness, label).right() <= 360.0, "{label}");
    }
    click(harness, "Editor");
    click(harness, "Previous line");
    sees(harness, "Line 15: {reach 32.000");
}

#[test]
fn a_still_trace_comes_to_rest() {
    let (_sandbox, mut harness) = debug("a.wgsl", MARCH);
    sees(&mut harness, "Line 9: 5");
    let (mut quiet, mut frames) = (0, 0);
    until(&mut harness, "it rests", |harness| {
        let is_drawing = std::mem::replace(&mut frames, playground(harness).frames()) != frames;
        quiet = if is_drawing || harness.ctx.has_requested_repaint() { 0 } else { quiet + 1 };
        quiet == 50
    });
}

#[test]
fn a_value_that_does_not_fit_gets_a_row_that_the_caret_never_takes() {
    let rows = Rows::leaving("let a = 1;\nlet b = 2;\nx", 16, &[6, 7]);
    let shape: Vec<_> = rows.all().iter().map(|row| (row.line, row.is_blank())).collect();
    assert_eq!(shape, [(0, false), (1, false), (1, true), (2, false)]);
    assert_eq!((rows.index_of(21), rows.index_of(22), rows.is_continued(1)), (1, 3, false));

    let long = MARCH.replace("var reach = 1.0;", &format!("var reach = 1.0; // {}", "x".repeat(34)));
    let (sandbox, mut harness) = debug("a.wgsl", &long);
    sees(&mut harness, "Line 10: 1.000");
    let [above, own] = ["Line 9: 5", "Line 10: 1.000"].map(|label| place_of(&harness, label));
    assert!(own.top() > above.bottom() + above.height(), "{above} {own}");
    harness.state_mut().workbench.panes.reveal = Some((sandbox.path("a.wgsl"), 10, 1));
    settle(&mut harness);
    for (key, place) in [(Key::ArrowDown, "11:1"), (Key::ArrowUp, "10:1")] {
        harness.key_press(key);
        sees(&mut harness, &format!("{place} "));
    }
}
