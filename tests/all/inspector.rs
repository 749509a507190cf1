//! The inspector, driven through the interface.

use egui::{Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use sward::course::lesson::Language;
use sward::playground::{Command, Inspection};
use sward::runtime::Runtime;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, colour};

const SHADER: &str = "
struct Plain { tint: vec4f }
struct Ray { matrix: mat4x4f, gain: f32, _pad: vec3f }
struct Seed { place: vec2f, age: i32 }
@group(0) @binding(0) var<uniform> plain: Plain;
@group(0) @binding(1) var<uniform> ray: Ray;
@group(0) @binding(2) var map: texture_storage_2d<rgba32float, write>;
@group(0) @binding(3) var<storage, read_write> seeds: array<Seed>;

@compute @workgroup_size(1) fn stamp(@builtin(global_invocation_id) id: vec3u) {
    textureStore(map, id.xy, vec4f(f32(id.x) * 10.5, -f32(id.y), ray.gain, 1.0));
}
@compute @workgroup_size(64) fn sow(@builtin(global_invocation_id) id: vec3u) {
    seeds[id.x] = Seed(vec2f(f32(id.x), 0.25), -i32(id.x));
}
@vertex fn speck() -> @builtin(position) vec4f { return vec4f(0.0, 0.0, 0.0, 1.0); }
@fragment fn black() -> @location(0) vec4f { return vec4f(0.0); }
fn shade(uv: vec2f) -> f32 {
    let side = select(-3.25, 6.75, uv.x > 0.5);
    return side;
}
@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    let unused = shade(uv);
    return vec4f(0.2, ray.gain, plain.tint.x, 1.0);
}";

const SCENE: &str = r#"(
    resources: {"map": Texture(size: 3), "seeds": Buffer(count: 6400)},
    passes: [
        Compute(entry: "stamp", threads: "map"),
        Compute(entry: "sow", threads: 6400),
        Screen(fragment: "paint"),
        Draw(vertex: "speck", fragment: "black", vertices: 3, instances: 1200),
    ],
)"#;

const LESSON: &str = "# Steps
## 0
@inspect(seeds)
## 1
@show(side)
## 2
@timing @compare(bright)
## 3
@layout @code(Ray)
## 4
@translate(msl) @code(shade)
## 5
@compare(bright)
## 6
Nothing.
";

fn open() -> (Sandbox, Harness<'static, HeadlessUi>) {
    let sandbox = Sandbox::with(&[
        ("shaders/a/main.wgsl", SHADER),
        ("shaders/a/scene.ron", SCENE),
        ("shaders/a/lesson.en.md", LESSON),
        ("presets/a/bright.ron", r#"(values: {"gain": 1.0})"#),
    ]);
    let playground = sandbox.playground("shaders/a/main.wgsl");
    assert_eq!(playground.diagnostics(), []);
    (sandbox, headless_ui(playground))
}

fn open_at(tab: &str) -> (Sandbox, Harness<'static, HeadlessUi>) {
    let (sandbox, mut harness) = open();
    harness.state_mut().workbench.panes.inspector = true;
    click(&mut harness, tab);
    (sandbox, harness)
}

pub fn playground<'a>(harness: &'a Harness<HeadlessUi>) -> &'a Runtime {
    &harness.state().playground
}

pub fn apply(harness: &mut Harness<HeadlessUi>, command: Command) {
    harness.state_mut().playground.apply(command).unwrap();
    settle(harness);
}

pub fn sees(harness: &mut Harness<HeadlessUi>, text: &str) {
    until(harness, &format!("`{text}` shows"), |harness| {
        let mut nodes = harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes.any(|node| node.label().or(node.value()).is_some_and(|name| name.replace('\u{a0}', " ").contains(text)))
    });
}

pub fn click(harness: &mut Harness<HeadlessUi>, label: &str) {
    until(harness, &format!("`{label}` shows"), |harness| harness.query_by_label(label).is_some());
    settle(harness);
    harness.get_by_label(label).click();
    settle(harness);
}

pub fn place_of(harness: &Harness<HeadlessUi>, label: &str) -> Rect {
    harness.get_by_label(label).rect()
}

fn point_at(harness: &mut Harness<HeadlessUi>, label: &str, x: f32, y: f32) {
    harness.hover_at(place_of(harness, label).lerp_inside([x, y]));
}

#[test]
fn a_texel_is_read_under_the_pointer_and_follows_the_fields() {
    let (_sandbox, mut harness) = open_at("Resources");
    sees(&mut harness, "3 × 3 · rgba32float");
    ["-2.000 … 21.000", "R 0 … 50", "G -2 … 2", "B 0 … 1"].into_iter().for_each(|text| sees(&mut harness, text));
    point_at(&mut harness, "Texture", 0.9, 0.5);
    ["(2, 1)", "r 21.0", "g -1.0", "b 0.0"].into_iter().for_each(|text| sees(&mut harness, text));
    apply(&mut harness, Command::Set("gain".into(), vec![0.123_456_7]));
    sees(&mut harness, "b 0.1234567");

    click(&mut harness, "G");
    click(&mut harness, "Fit");
    assert_eq!(harness.get_by_label("Black at").value().as_deref(), Some("-2.000"));
    point_at(&mut harness, "Picture", 0.2, 0.2);
    sees(&mut harness, "r 0.2000   51/255");
}

#[test]
fn a_buffer_shows_the_rows_in_sight() {
    let (_sandbox, mut harness) = open_at("Resources");
    click(&mut harness, "Texture or buffer");
    click(&mut harness, "seeds");
    sees(&mut harness, "# | place.x | place.y | age");
    sees(&mut harness, "2 | 2.000 | 0.250 | -2");
    assert!(harness.query_all_by_label_contains("| 0.250 |").count() < 30);
    harness.get_by_role_and_label(egui::accesskit::Role::Slider, "First row").set_value_accesskit(6399.0);
    sees(&mut harness, "6399 | 6399.000 | 0.250 | -6399");
}

#[test]
fn a_picked_variable_becomes_the_picture_with_its_value_and_range() {
    let (_sandbox, mut harness) = open_at("Variables");
    click(&mut harness, "shade.side");
    sees(&mut harness, "-3.250 … 6.750");
    point_at(&mut harness, "Picture", 0.8, 0.3);
    until(&mut harness, "the value shows", |harness| harness.query_by_label("6.75").is_some());
    assert_eq!(playground(&harness).inspection().look.ranges[0], [-10.0, 10.0]);
    click(&mut harness, "Fit");
    assert_eq!(playground(&harness).inspection().look.ranges[0], [-3.25, 6.75]);
    assert_eq!(colour(playground(&harness)), Some([0; 3]));
    click(&mut harness, "Back to the picture");
    assert_eq!(colour(playground(&harness)), Some([51, 0, 0]));
}

#[test]
fn timing_gives_each_pass_its_counts() {
    let (_sandbox, mut harness) = open_at("Timing");
    for text in
        ["| 9 workgroups", "| 100 workgroups", "| 1,200 × 3 vertices", "2 draws, 1,201 instances, 3,603 vertices"]
    {
        sees(&mut harness, text);
    }
    let has_clock = playground(&harness).gpu().device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    assert_eq!(
        playground(&harness).player().timings().unwrap().typical(|pass| pass.name == "paint").is_some(),
        has_clock
    );
    let pixels: u32 = playground(&harness).inputs().size.iter().product();
    sees(&mut harness, &format!("| {},{:03} pixels", pixels / 1000, pixels % 1000));
    apply(&mut harness, Command::Language(Language::Korean));
    sees(&mut harness, "1,200 × 정점 3개");
}

#[test]
fn a_translation_is_copied_whole() {
    let (_sandbox, mut harness) = open_at("Translate");
    click(&mut harness, "Entry point");
    click(&mut harness, "sow");
    sees(&mut harness, "void sow(uint3 id : SV_DispatchThreadID)");
    harness.get_by_label("Copy").click();
    until(&mut harness, "it is copied", |harness| {
        let is_whole =
            |text: &str| text.contains("RWByteAddressBuffer seeds") && text.contains("[numthreads(64, 1, 1)]");
        let mut commands = harness.output().platform_output.commands.iter();
        commands.any(|command| matches!(command, egui::OutputCommand::CopyText(text) if is_whole(text)))
    });
}

#[test]
fn the_wipe_is_dragged_and_each_side_reads_its_own_pixels() {
    let (_sandbox, mut harness) = open_at("Compare");
    click(&mut harness, "Compare with bright");
    point_at(&mut harness, "Picture", 0.7, 0.7);
    sees(&mut harness, "g 1.0000");
    let (picture, grip) = (place_of(&harness, "Picture"), place_of(&harness, "Wipe").center());
    let to = grip + vec2(0.4 * picture.width(), 0.0);
    for step in [Harness::hover_at, Harness::drag_at] {
        step(&harness, grip);
        settle(&mut harness);
    }
    for step in [Harness::hover_at, Harness::drop_at] {
        step(&harness, to);
        settle(&mut harness);
    }
    assert!((place_of(&harness, "Wipe").center().x - to.x).abs() < 3.0);
    point_at(&mut harness, "Picture", 0.7, 0.7);
    sees(&mut harness, "g 0.0000");
    click(&mut harness, "Stop comparing");
    assert!(playground(&harness).other_side().is_none());
}

#[test]
fn each_step_opens_its_view_and_the_next_closes_it() {
    let (_sandbox, mut harness) = open();
    let shows = ["place.x", "-3.250 … 6.750", "2 draws", "_pad | vec3f | 12 | 80 | 68", "float shade(", "Wipe"];
    for (step, text) in shows.into_iter().enumerate() {
        apply(&mut harness, Command::LessonStep(step));
        sees(&mut harness, text);
        let Inspection { shown, comparison, .. } = playground(&harness).inspection();
        assert_eq!((shown.is_some(), comparison.is_some()), (step == 1, step == 2 || step == 5), "step {step}");
        assert_eq!(harness.state().workbench.panes.inspector, step != 5, "step {step}");
    }
    apply(&mut harness, Command::LessonStep(6));
    assert_eq!(playground(&harness).inspection(), &Inspection::default());

    harness.state_mut().workbench.panes.inspector = true;
    apply(&mut harness, Command::LessonStep(3));
    sees(&mut harness, "padding | 12 | 68");
    apply(&mut harness, Command::LessonStep(6));
    assert!(harness.state().workbench.panes.inspector, "the user opened it");
}

#[test]
fn every_view_of_a_still_picture_comes_to_rest_and_closing_ends_it_all() {
    let (_sandbox, mut harness) = open();
    for (step, text) in ["place.x", "-3.250 … 6.750", "2 draws"].into_iter().enumerate() {
        apply(&mut harness, Command::LessonStep(step));
        sees(&mut harness, text);
        point_at(&mut harness, "Picture", 0.2, 0.5);
        let (mut quiet, mut frames) = (0, 0);
        until(&mut harness, "it rests", |harness| {
            let is_drawing = std::mem::replace(&mut frames, playground(harness).frames()) != frames;
            quiet = if is_drawing || harness.ctx.has_requested_repaint() { 0 } else { quiet + 1 };
            quiet == 50
        });
    }
    click(&mut harness, "Close the inspector");
    let playground = playground(&harness);
    assert_eq!(playground.inspection(), &Inspection::default());
    assert!(playground.player().timings().is_none() && playground.other_side().is_none());
}
