//! The window's own panels, used as a person would use them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use sward::course::Course;
use sward::course::lesson::Language;
use sward::playground::Command;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, colour, flat};

type Window = Harness<'static, HeadlessUi>;

const SHADER: &str = "
struct Light { direction: vec3f, power: f32 }
struct Params {
    time: f32,
    /// How hard it blows.
    /// @ko 바람의 세기.
    /// @range(0, 4) @default(1)
    wind: f32,
    /// @toggle
    lit: u32,
    /// @choice(colour, height, steps)
    view: u32,
    /// @color @default(0.2, 0.4, 0.6)
    tip: vec3f,
    /// @angle @default(0.123456)
    heading: f32,
    count: i32,
    turn: mat2x2f,
    lights: array<Light, 2>,
}
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<uniform> many: array<vec4f, 4096>;
override gain: f32 = 1.0;
@fragment fn paint() -> @location(0) vec4f {
    return vec4f(params.tip * gain + 0.0 * (params.time + many[7].x), 1.0);
}";

fn open(files: &[(&str, &str)]) -> (Sandbox, Window) {
    let sandbox = Sandbox::with(&[&[("a.wgsl", SHADER)], files].concat());
    let mut window = headless_ui(sandbox.playground("a.wgsl"));
    settle(&mut window);
    (sandbox, window)
}

fn control<'a>(window: &'a Window, role: Role, name: &'a str) -> Node<'a> {
    window.get_by_role_and_label(role, name)
}

fn click(window: &mut Window, name: &str) {
    window.get_by_label(name).click();
    settle(window);
}

fn click_part(window: &mut Window, part_of_name: &str) {
    window.get_by_label_contains(part_of_name).click();
    settle(window);
}

fn press(window: &mut Window, modifiers: Modifiers, key: Key) {
    window.key_press_modifiers(modifiers, key);
    settle(window);
}

/// Replaces the text that has the keyboard.
fn enter(window: &mut Window, text: &str) {
    press(window, Modifiers::COMMAND, Key::A);
    window.event(Event::Text(text.into()));
    settle(window);
    press(window, Modifiers::NONE, Key::Enter);
}

fn type_into(window: &mut Window, name: &str, text: &str) {
    window.get_all_by_label(name).find(|node| node.accesskit_node().role() != Role::Label).unwrap().click();
    settle(window);
    enter(window, text);
}

fn drag(window: &mut Window, from: egui::Pos2, by: egui::Vec2) {
    window.hover_at(from);
    window.drag_at(from);
    window.hover_at(from + by);
    window.drop_at(from + by);
    settle(window);
}

fn value(window: &Window, path: &str) -> Option<Vec<f64>> {
    window.state().playground.settings().values.get(path).cloned()
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_file(window: &mut Window, path: PathBuf) {
    window.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    settle(window);
}

#[test]
fn every_kind_of_field_can_be_set() {
    let (_sandbox, mut window) = open(&[]);
    type_into(&mut window, "params.wind", "9.5");
    type_into(&mut window, "params.count", "-3");
    type_into(&mut window, "params.heading", "90");
    click(&mut window, "params.lit");
    click(&mut window, "params.view");
    click(&mut window, "steps");
    click(&mut window, "turn");
    type_into(&mut window, "params.turn[1][0]", "5");
    click(&mut window, "lights");
    click(&mut window, "[1]");
    type_into(&mut window, "params.lights[1].direction y", "2");
    let expected: [(&str, &[f64]); 7] = [
        ("params.wind", &[9.5]),
        ("params.count", &[-3.0]),
        ("params.heading", &[std::f32::consts::FRAC_PI_2.into()]),
        ("params.lit", &[1.0]),
        ("params.view", &[2.0]),
        ("params.turn", &[1.0, 0.0, 5.0, 1.0]),
        ("params.lights[1].direction", &[0.0, 2.0, 0.0]),
    ];
    expected.into_iter().for_each(|(path, numbers)| assert_eq!(value(&window, path).unwrap(), numbers, "{path}"));
}

#[test]
fn a_colour_and_an_override_reach_the_picture() {
    let (_sandbox, mut window) = open(&[]);
    click(&mut window, "tip");
    type_into(&mut window, "params.tip r", "0.4");
    type_into(&mut window, "gain", "0.5");
    until(&mut window, "it dims", |window| colour(&window.state().playground).is_some_and(|c| c[..2] == [51, 51]));
}

#[test]
fn looking_at_a_number_or_typing_nonsense_changes_nothing() {
    let (_sandbox, mut window) = open(&[]);
    click(&mut window, "params.heading");
    press(&mut window, Modifiers::NONE, Key::Enter);
    click(&mut window, "params.tip");
    press(&mut window, Modifiers::NONE, Key::Escape);
    for nonsense in ["NaN", "inf", "풀", ""] {
        type_into(&mut window, "params.wind", nonsense);
    }
    assert!(!window.state().playground.is_modified());
}

#[test]
fn a_drag_follows_the_range_and_is_one_undo() {
    let (_sandbox, mut window) = open(&[]);
    let bar = control(&window, Role::SpinButton, "params.wind").rect();
    drag(&mut window, bar.center(), vec2(bar.width() / 4.0, 0.0));
    assert_eq!(value(&window, "params.wind").unwrap(), [2.0]);
    click(&mut window, "Undo");
    assert_eq!(value(&window, "params.wind"), None);
    press(&mut window, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    drag(&mut window, bar.center(), vec2(-500.0, 0.0));
    assert_eq!(value(&window, "params.wind").unwrap(), [0.0]);
    click(&mut window, "Reset params.wind");
    assert_eq!(value(&window, "params.wind"), None);
    assert!(window.query_by_label("Reset params.wind").is_none());
}

#[test]
fn fed_fields_are_tucked_away_and_can_be_pinned() {
    let (_sandbox, mut window) = open(&[]);
    assert!(window.query_by_label("Pin params.time").is_none());
    type_into(&mut window, "Time", "2.5");
    click(&mut window, "Fed by the app");
    click(&mut window, "Pin params.time");
    assert_eq!(value(&window, "params.time").unwrap(), [2.5]);
    click(&mut window, "Unpin params.time");
    assert_eq!(value(&window, "params.time"), None);
}

#[test]
fn a_long_array_shows_only_what_is_in_view_and_search_reaches_the_rest() {
    let (_sandbox, mut window) = open(&[]);
    click(&mut window, "many");
    assert!((4..200).contains(&window.query_all_by_role(Role::SpinButton).count()));
    type_into(&mut window, "Search fields", "MANY[4095]");
    type_into(&mut window, "many[4095] w", "3");
    assert_eq!(value(&window, "many[4095]").unwrap(), [0.0, 0.0, 0.0, 3.0]);
    type_into(&mut window, "Search fields", "바람");
    assert!(window.query_by_label("params.wind").is_some() && window.query_by_label("params.count").is_none());
}

#[test]
fn a_lesson_steps_fields_come_to_the_front_and_stay_when_presenting() {
    let (_sandbox, mut window) = open(&[("a.en.md", "# A\n## One\n@fields(count)\nText.\n")]);
    press(&mut window, Modifiers::NONE, Key::ArrowRight);
    assert!(window.query_by_label("params.count").is_some() && window.query_by_label("params.wind").is_none());
    press(&mut window, Modifiers::NONE, Key::P);
    assert!(window.ctx.zoom_factor() > 1.0 && !window.state().workbench.panes.fields);
    assert!(window.query_by_label("params.count").is_some());
}

#[test]
fn presets_are_saved_switched_reverted_renamed_and_deleted() {
    let (sandbox, mut window) = open(&[]);
    type_into(&mut window, "params.wind", "3");
    click(&mut window, "Save");
    enter(&mut window, "../out");
    window.get_by_label_contains("cannot name a preset");
    enter(&mut window, "센 바람");
    assert!(sandbox.read("presets/a/센 바람.ron").contains("3.0"));

    click(&mut window, "defaults");
    assert_eq!(value(&window, "params.wind"), None);
    click(&mut window, "센 바람");
    type_into(&mut window, "params.wind", "2");
    click(&mut window, "Revert");
    assert_eq!(value(&window, "params.wind").unwrap(), [3.0]);

    click(&mut window, "More for presets");
    click(&mut window, "Rename…");
    enter(&mut window, "gale");
    assert!(sandbox.path("presets/a/gale.ron").exists() && !sandbox.path("presets/a/센 바람.ron").exists());
    click(&mut window, "More for presets");
    click(&mut window, "Delete");
    assert!(!sandbox.path("presets/a/gale.ron").exists());
    window.get_by_label_contains("The old file is kept as");
}

#[test]
fn saving_into_the_built_in_course_offers_a_copy_and_carries_on_there() {
    let (sandbox, mut window) = open(&[]);
    let playground = &mut window.state_mut().playground;
    playground.apply(Command::Play(false)).unwrap();
    playground.apply(Command::Open(Course::embedded().scene("blades"))).unwrap();
    playground.apply(Command::RenderScale(Some(0.1))).unwrap();
    until(&mut window, "it opens", |window| !window.state().playground.is_opening());
    press(&mut window, Modifiers::COMMAND, Key::S);
    click(&mut window, "Cancel");
    assert!(window.query_by_label("New folder").is_none());

    press(&mut window, Modifiers::COMMAND, Key::S);
    enter(&mut window, sandbox.path("mine").to_str().unwrap());
    until(&mut window, "it asks for a name", |window| window.query_by_label("Create").is_some());
    settle(&mut window);
    enter(&mut window, "small");
    assert!(sandbox.read("mine/presets/blades/small.ron").contains("render_scale: 0.1"));
}

#[test]
fn an_error_shows_its_place_over_the_last_good_picture() {
    let (sandbox, mut window) = open(&[]);
    let (good, area) = (colour(&window.state().playground), window.state().workbench.area());
    sandbox.write("a.wgsl", "\n/* 풀 */ fn broken( {}");
    until(&mut window, "the error shows", |window| window.query_by_label("a.wgsl:2:20").is_some());
    settle(&mut window);
    assert_eq!((colour(&window.state().playground), window.state().workbench.area()), (good, area));
    click(&mut window, "a.wgsl:2:20");
    assert!(window.state().workbench.panes.editor);
}

#[test]
fn the_transport_pauses_steps_and_scrubs() {
    let (_sandbox, mut window) = open(&[]);
    let clock = |window: &Window| window.state().playground.clock();
    click(&mut window, "Pause");
    click(&mut window, "Restart");
    click(&mut window, "One tick forward");
    assert_eq!((clock(&window).playing, clock(&window).time), (false, 1.0 / 60.0));
    let timeline = window.get_by_label("Timeline").rect();
    drag(&mut window, timeline.center() - vec2(50.0, 0.0), vec2(50.0, 0.0));
    assert!((clock(&window).time - 15.0).abs() < 0.1 && !clock(&window).playing);

    click(&mut window, "Quality");
    click(&mut window, "50%");
    click(&mut window, "4× MSAA");
    let settings = window.state().playground.settings();
    assert_eq!((settings.render_scale, settings.samples), (Some(0.5), Some(4)));
}

#[test]
fn the_pointer_steers_the_camera_only_where_the_shader_has_one() {
    let seeing = "@group(0) @binding(0) var<uniform> eye: vec3f;
        @fragment fn paint() -> @location(0) vec4f { return vec4f(eye, 1.0); }";
    let (sandbox, mut window) = open(&[("b.wgsl", seeing)]);
    let centre = window.get_by_label("Picture").rect().center();
    drag(&mut window, centre, vec2(80.0, 0.0));
    assert!(!window.state().playground.is_modified());

    drop_file(&mut window, sandbox.path("b.wgsl"));
    until(&mut window, "it opens", |window| !window.state().playground.is_opening());
    let before = window.state().playground.camera();
    drag(&mut window, centre, vec2(80.0, 0.0));
    assert!(window.state().playground.camera().yaw > before.yaw);
    press(&mut window, Modifiers::NONE, Key::C);
    assert_eq!(window.state().playground.camera(), before);
}

#[test]
fn hangul_is_composed_in_a_text_box() {
    let (_sandbox, mut window) = open(&[]);
    click(&mut window, "Search fields");
    for (composing, done) in [("ㅂ", "바"), ("라", "람")] {
        window.event(Event::Ime(egui::ImeEvent::Preedit { text: composing.into(), active_range_chars: None }));
        window.event(Event::Ime(egui::ImeEvent::Commit(done.into())));
    }
    settle(&mut window);
    assert_eq!(window.get_by_label("Search fields").value().unwrap(), "바람");
}

#[test]
fn values_and_the_picture_outlast_the_device() {
    let (_sandbox, mut window) = open(&[]);
    type_into(&mut window, "params.count", "7");
    let HeadlessUi { workbench, playground, .. } = window.state_mut();
    workbench.replace_gpu(playground, playground.gpu().reopen().unwrap());
    until(&mut window, "it draws again", |window| colour(&window.state().playground) == Some([51, 102, 153]));
    assert_eq!(value(&window, "params.count").unwrap(), [7.0]);
}

#[test]
fn every_pane_survives_a_window_of_any_size() {
    let (sandbox, mut window) = open(&[("a.en.md", "# A\n## One\n@fields(count, tip)\nText.\n")]);
    sandbox.write("a.wgsl", "broken");
    until(&mut window, "the error shows", |window| !window.state().playground.diagnostics().is_empty());
    for key in [Key::ArrowRight, Key::I, Key::P, Key::E, Key::F, Key::F1] {
        press(&mut window, Modifiers::NONE, key);
        for size in [[1.0, 1.0], [2000.0, 40.0], [60.0, 900.0], [500.0, 300.0], [1280.0, 720.0]] {
            window.set_size(size.into());
            settle(&mut window);
        }
        assert!(window.state().workbench.area().is_positive(), "no room is left for the picture after {key:?}");
    }
}

#[test]
fn shortcuts_stay_out_of_text() {
    let (_sandbox, mut window) = open(&[]);
    press(&mut window, Modifiers::NONE, Key::Slash);
    press(&mut window, Modifiers::NONE, Key::Space);
    assert!(window.state().playground.clock().playing);
    press(&mut window, Modifiers::NONE, Key::Escape);
    press(&mut window, Modifiers::NONE, Key::Space);
    assert!(!window.state().playground.clock().playing);
    press(&mut window, Modifiers::NONE, Key::F1);
    window.get_by_label("Reset the camera");
}

#[test]
fn dropped_files_open_and_the_scene_menu_leads_back() {
    let two = flat([10, 20, 30]) + &flat([40, 50, 60]).replace("paint", "other");
    let files = [("b.wgsl", two.as_str()), ("x.ron", r#"(values: {"wind": 2.5})"#), ("notes.txt", "")];
    let (sandbox, mut window) = open(&files);
    drop_file(&mut window, sandbox.path("x.ron"));
    assert_eq!(value(&window, "params.wind").unwrap(), [2.5]);
    drop_file(&mut window, sandbox.path("notes.txt"));
    window.get_by_label_contains("This is not a shader");

    drop_file(&mut window, sandbox.path("b.wgsl"));
    until(&mut window, "it offers a choice", |window| window.query_by_label("Entry point").is_some());
    for (entry, shown) in [("other", [40, 50, 60]), ("paint", [10, 20, 30])] {
        click(&mut window, "Entry point");
        click(&mut window, entry);
        until(&mut window, "the entry point shows", |window| colour(&window.state().playground) == Some(shown));
    }
    click(&mut window, "Scene");
    window.get_by_label_contains("trample-direct");
    click_part(&mut window, "a.wgsl");
    assert_eq!(value(&window, "params.wind").unwrap(), [2.5]);
}

#[test]
fn a_screenshot_is_the_picture_and_never_replaces_another() {
    let (sandbox, mut window) = open(&[("shots/a-001.png", "mine")]);
    window.state_mut().workbench.screenshots.folder = Some(sandbox.path("shots"));
    click(&mut window, "Screenshot");
    until(&mut window, "it is saved", |window| window.query_by_label_contains("a-002.png").is_some());
    assert_eq!(image::open(sandbox.path("shots/a-002.png")).unwrap().into_rgb8()[(5, 5)].0, [51, 102, 153]);
    assert_eq!(sandbox.read("shots/a-001.png"), "mine");
}

#[test]
fn language_and_theme_are_remembered() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER), (".state/preferences.ron", "(damaged")]);
    let start = || {
        let mut window = headless_ui(sandbox.playground("a.wgsl"));
        let (ctx, HeadlessUi { workbench, playground, .. }) = (window.ctx.clone(), window.state_mut());
        workbench.remember_in(&sandbox.path(".state"), &ctx, playground);
        settle(&mut window);
        window
    };
    let mut window = start();
    click(&mut window, "Light or dark");
    click(&mut window, "Korean or English");
    drop(window);

    let mut window = start();
    assert_eq!((window.state().playground.language(), window.ctx.theme()), (Language::Korean, egui::Theme::Light));
    window.get_by_label("wind").hover();
    until(&mut window, "the tooltip shows", |window| window.query_by_label("바람의 세기.").is_some());
}

#[test]
fn headings_and_notes_follow_the_language() {
    let fields = "/// @group_label(Weather) @group_label_ko(날씨)\n@group(0) @binding(0) var<uniform> wind: f32;
        /// @group_label(Only English)\n@group(0) @binding(1) var<uniform> rain: f32;";
    let preset = r#"(note: "Hardly a breath", note_ko: "바람 한 점 없다", values: {})"#;
    let sandbox = Sandbox::with(&[("a.wgsl", &(flat([0; 3]) + "\n" + fields)), ("presets/a/calm.ron", preset)]);
    let mut playground = sandbox.playground("a.wgsl");
    playground.apply(Command::UsePreset(Some("calm".into()))).unwrap();
    let mut window = headless_ui(playground);
    for (language, labels) in [
        (Language::English, ["Weather", "Only English", "Hardly a breath"]),
        (Language::Korean, ["날씨", "Only English", "바람 한 점 없다"]),
    ] {
        window.state_mut().playground.apply(Command::Language(language)).unwrap();
        settle(&mut window);
        for label in labels {
            assert!(window.query_all_by_label(label).next().is_some(), "{label} is not shown");
        }
    }
}
