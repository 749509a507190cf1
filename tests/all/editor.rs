//! The editor pane, driven as a user would drive it.

use egui::{Event, ImeEvent, Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use sward::course::Course;
use sward::editing::Encoding;
use sward::playground::Command;
use sward::runtime::Runtime;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, colour, flat, wait_until};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn editing(playground: Runtime) -> Harness<'static, HeadlessUi> {
    let mut harness = headless_ui(playground);
    let panes = &mut harness.state_mut().workbench.panes;
    (panes.editor, panes.lesson) = (true, false);
    settle(&mut harness);
    focus(&mut harness);
    harness
}

fn red() -> (Sandbox, Harness<'static, HeadlessUi>) {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat(RED))]);
    let harness = editing(sandbox.playground("a.wgsl"));
    (sandbox, harness)
}

fn area<'a>(harness: &'a Harness<HeadlessUi>) -> Node<'a> {
    harness.get_by_role_and_label(Role::MultilineTextInput, "Code")
}

fn text(harness: &Harness<HeadlessUi>) -> String {
    area(harness).value().unwrap()
}

fn focus(harness: &mut Harness<HeadlessUi>) {
    area(harness).focus();
    settle(harness);
}

fn send(harness: &mut Harness<HeadlessUi>, event: Event) {
    harness.event(event);
    settle(harness);
}

fn command(harness: &mut Harness<HeadlessUi>, key: Key) {
    harness.key_press_modifiers(Modifiers::COMMAND, key);
    settle(harness);
}

fn click(harness: &mut Harness<HeadlessUi>, label: &str) {
    harness.get_by_label(label).click();
    settle(harness);
}

fn rewrite(harness: &mut Harness<HeadlessUi>, text: &str) {
    focus(harness);
    command(harness, Key::A);
    send(harness, Event::Paste(text.into()));
}

fn until_colour(harness: &mut Harness<HeadlessUi>, wanted: [u8; 3]) {
    until(harness, "the picture follows", |harness| colour(&harness.state().playground) == Some(wanted));
}

fn until_label(harness: &mut Harness<HeadlessUi>, label: &str) {
    until(harness, label, |harness| harness.query_by_label(label).is_some());
}

#[test]
fn the_picture_follows_typing_and_only_a_save_writes() {
    let (sandbox, mut harness) = red();
    rewrite(&mut harness, &flat(GREEN));
    until_colour(&mut harness, GREEN);
    assert_eq!(sandbox.read("a.wgsl"), flat(RED));
    command(&mut harness, Key::Z);
    until_colour(&mut harness, RED);
    command(&mut harness, Key::Y);
    command(&mut harness, Key::S);
    assert_eq!(sandbox.read("a.wgsl"), flat(GREEN));

    sandbox.write("a.wgsl", flat(BLUE));
    until_colour(&mut harness, BLUE);
    until(&mut harness, "the change flows in", |harness| text(harness) == flat(BLUE));
}

#[test]
fn hangul_is_composed_in_place_and_saved_in_the_files_own_form() {
    let sandbox = Sandbox::with(&[]);
    let shader = flat(RED).replace('\n', "\r\n");
    sandbox.write("a.wgsl", Encoding::Utf16LittleEndian.encode(&shader));
    let mut harness = editing(sandbox.playground("a.wgsl"));
    send(&mut harness, Event::Text("// ".into()));
    let forming = |text: &str| ImeEvent::Preedit { text: text.into(), active_range_chars: None };
    let done = |text: &str| ImeEvent::Commit(text.into());
    for event in [forming("ㅍ"), forming("푸"), forming("풀"), forming(""), done("풀"), forming("바"), done("밭")]
    {
        send(&mut harness, Event::Ime(event));
    }
    harness.key_press(Key::Enter);
    command(&mut harness, Key::S);
    let expected = Encoding::Utf16LittleEndian.encode(&format!("// 풀밭\r\n{shader}"));
    assert_eq!(std::fs::read(sandbox.path("a.wgsl")).unwrap(), expected);
}

#[test]
fn dragging_a_number_changes_the_picture_and_is_one_undo() {
    let shader = "@fragment fn paint() -> @location(0) vec4f {\n    return vec4f(\n0.0000, 0.0, 0.0, 1.0); }\n";
    let sandbox = Sandbox::with(&[("a.wgsl", shader)]);
    let mut harness = editing(sandbox.playground("a.wgsl"));
    // The caret's place is told to the input method.
    for key in [Key::ArrowDown, Key::ArrowDown, Key::ArrowRight, Key::ArrowRight] {
        harness.key_press(key);
    }
    settle(&mut harness);
    let start = harness.output().platform_output.ime.unwrap().cursor_rect.center();
    harness.hover_at(start);
    harness.drag_at(start);
    for points in [20.0, 41.0, 81.0] {
        harness.hover_at(start + vec2(points, 3.0));
        settle(&mut harness);
    }
    until_colour(&mut harness, [102, 0, 0]);
    harness.drop_at(start + vec2(81.0, 3.0));
    settle(&mut harness);
    assert_eq!(text(&harness), shader.replace("0.0000", "0.4000"));
    command(&mut harness, Key::Z);
    assert_eq!(text(&harness), shader);
}

#[test]
fn an_error_in_an_include_of_a_scene_that_never_built_leads_there() {
    let main = "#include \"lib.wgsl\"\n@fragment fn paint() -> @location(0) vec4f { return tint; }";
    let sandbox =
        Sandbox::with(&[("main.wgsl", main), ("scene.ron", "()"), ("lib.wgsl", "\nconst tint = /* 풀 */ grn;")]);
    let mut harness = editing(sandbox.playground("main.wgsl"));
    click(&mut harness, "File");
    click(&mut harness, "scene.ron");
    assert_eq!(text(&harness), "()");

    click(&mut harness, "Go to the problem");
    command(&mut harness, Key::Home);
    harness.get_by_label_contains("lib.wgsl:2:22").click();
    settle(&mut harness);
    harness.key_press_modifiers(Modifiers::COMMAND, Key::Delete);
    send(&mut harness, Event::Text("vec4f(0, 1, 0, 1)".into()));
    assert_eq!(text(&harness), "\nconst tint = /* 풀 */ vec4f(0, 1, 0, 1);");
    until_colour(&mut harness, GREEN);
}

#[test]
fn a_half_typed_include_is_blamed_and_not_the_file_after_it() {
    for (half, place) in [("fn a() {\n    if true {}\n", "lib.wgsl:1:8"), ("const a = 1;\nfn b(", "lib.wgsl:2:5")] {
        let sandbox =
            Sandbox::with(&[("a.wgsl", &format!("#include \"lib.wgsl\"\n{}", flat(RED))), ("lib.wgsl", half)]);
        let errors = sandbox.run(&["check", "a.wgsl"]);
        let printed = String::from_utf8([errors.stdout, errors.stderr].concat()).unwrap();
        assert!(printed.contains(place), "{printed}");
    }
}

#[test]
fn find_steps_through_matches_and_replaces_them() {
    let (_sandbox, mut harness) = red();
    command(&mut harness, Key::F);
    send(&mut harness, Event::Text(" 0.0".into()));
    harness.get_by_label("1 / 2");
    harness.key_press(Key::Enter);
    settle(&mut harness);
    harness.get_by_label("2 / 2");
    harness.get_by_label("Replace with").focus();
    settle(&mut harness);
    send(&mut harness, Event::Text(" 255.0".into()));
    click(&mut harness, "All");
    until_colour(&mut harness, [255; 3]);
}

#[test]
fn a_conflict_opens_the_closed_editor_and_either_answer_keeps_both_sides() {
    for (answer, on_disk, backed_up) in [("Save mine", GREEN, BLUE), ("Load theirs", BLUE, GREEN)] {
        let (sandbox, mut harness) = red();
        rewrite(&mut harness, &flat(GREEN));
        harness.state_mut().workbench.panes.editor = false;
        until_colour(&mut harness, GREEN);
        sandbox.write("a.wgsl", flat(BLUE));
        until_label(&mut harness, answer);
        settle(&mut harness);
        assert_eq!(text(&harness), flat(GREEN));
        click(&mut harness, answer);
        assert_eq!([sandbox.read("a.wgsl"), sandbox.read("a.wgsl.bak")], [flat(on_disk), flat(backed_up)]);
        until_colour(&mut harness, on_disk);
        assert!(harness.state().playground.overlay().is_empty());
    }
}

#[test]
fn unsaved_text_outlasts_another_scene_and_the_window() {
    let (sandbox, mut harness) = red();
    sandbox.write("b.wgsl", flat(BLUE));
    rewrite(&mut harness, &flat(GREEN));
    for (file, shown) in [("b.wgsl", BLUE), ("a.wgsl", GREEN)] {
        let scene = sward::course::SceneRef::of_file(&sandbox.path(file));
        harness.state_mut().playground.apply(Command::Open(scene)).unwrap();
        until_colour(&mut harness, shown);
        assert_eq!(text(&harness), flat(shown));
    }
    // The draft is written while the window lives, so a kill would leave it.
    let drafts = || {
        let files = std::fs::read_dir(sandbox.path(".state/drafts")).unwrap().map(|entry| entry.unwrap().path());
        files.filter(|path| path.extension().is_some_and(|extension| extension == "ron")).count()
    };
    wait_until("there is a draft", || drafts() == 1);
    drop(harness);

    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    until_colour(&mut harness, GREEN);
    assert_eq!((text(&harness), sandbox.read("a.wgsl")), (flat(GREEN), flat(RED)));
    click(&mut harness, "Save file");
    drop(harness);
    assert_eq!((drafts(), sandbox.read("a.wgsl")), (0, flat(GREEN)));
}

#[test]
fn a_built_in_file_is_edited_live_saved_into_a_copy_and_restored() {
    let sandbox = Sandbox::with(&[]);
    let scene = Course::embedded().scene("raymarch");
    let mut playground = sandbox.open(scene);
    for command in [Command::Play(false), Command::RenderScale(Some(0.25))] {
        playground.apply(command).unwrap();
    }
    let mut harness = editing(playground);
    let original = text(&harness);
    send(&mut harness, Event::Paste("// mine\n".into()));
    until(&mut harness, "it builds", |harness| {
        harness.state().playground.scene().is_some_and(|scene| scene.shader.source.text.starts_with("// mine"))
    });
    command(&mut harness, Key::S);
    harness.get_by_label("New folder").focus();
    settle(&mut harness);
    command(&mut harness, Key::A);
    send(&mut harness, Event::Text(sandbox.path("copy").display().to_string()));
    click(&mut harness, "Copy");
    let (file, mine) = ("copy/shaders/raymarch/main.wgsl", format!("// mine\n{original}"));
    assert_eq!(sandbox.read(file), mine);
    assert!(harness.state().playground.overlay().is_empty());

    click(&mut harness, "More for this file");
    click(&mut harness, "Restore the course's original");
    assert_eq!([sandbox.read(file), text(&harness)], [original.clone(), original]);
    assert_eq!(sandbox.read(&format!("{file}.bak")), mine);
}

#[test]
fn a_long_file_is_drawn_only_where_it_shows() {
    let shapes_at_the_end = |lines: usize| {
        let sandbox = Sandbox::with(&[("a.wgsl", &(flat(RED) + &"// A line of text.\n".repeat(lines)))]);
        let mut harness = editing(sandbox.playground("a.wgsl"));
        command(&mut harness, Key::End);
        harness.get_by_label_contains(&format!("{}:1", lines + 2));
        assert!(area(&harness).rect().contains(harness.output().platform_output.ime.unwrap().cursor_rect.center()));
        harness.output().shapes.len()
    };
    assert!(shapes_at_the_end(5000).abs_diff(shapes_at_the_end(100)) < 10);
}

#[test]
fn a_new_shader_can_start_from_an_example() {
    let sandbox = Sandbox::with(&[]);
    let mut harness = editing(sandbox.playground("new.wgsl"));
    until_label(&mut harness, "Save it from any editor, or click its name to write it here.");
    click(&mut harness, "Start from an example");
    until(&mut harness, "it builds", |harness| harness.state().playground.scene().is_some());
    assert!(!sandbox.path("new.wgsl").exists());
    command(&mut harness, Key::S);
    assert_eq!(sandbox.read("new.wgsl"), sward::course::STARTER);
}
