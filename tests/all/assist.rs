//! Language help and closing brackets in the editor, driven as a user would drive them.

use egui::{Event, ImeEvent, Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sward::editing::{Buffer, Motion};
use sward::playground::Command;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, wait_until};

const LIB: &str = "struct Params {\n    /// How hard it blows. @default(0.25)\n    wind: f32,\n}\n";
const MAIN: &str = "#include \"lib.wgsl\"
@group(0) @binding(0) var<uniform> params: Params;
@fragment fn paint() -> @location(0) vec4f {
    return vec4f(params.wind);
}
";

type Window = Harness<'static, HeadlessUi>;

/// With the caret at a line and a column of the main file.
fn editing(line: usize, column: usize) -> (Sandbox, Window) {
    let sandbox = Sandbox::with(&[("a.wgsl", MAIN), ("lib.wgsl", LIB)]);
    let mut window = headless_ui(sandbox.playground("a.wgsl"));
    let path = window.state().playground.place().shader.clone();
    let panes = &mut window.state_mut().workbench.panes;
    (panes.editor, panes.reveal) = (true, Some((path, line, column)));
    window.run_steps(8);
    (sandbox, window)
}

fn code(window: &Window) -> String {
    window.get_by_role_and_label(Role::MultilineTextInput, "Code").value().unwrap()
}

fn press(window: &mut Window, modifiers: Modifiers, key: Key) {
    window.key_press_modifiers(modifiers, key);
    window.run_steps(8);
}

fn type_keys(window: &mut Window, keys: &str) {
    for key in keys.chars() {
        match key {
            '\n' => press(window, Modifiers::NONE, Key::Enter),
            '\t' => press(window, Modifiers::NONE, Key::Tab),
            '↓' => press(window, Modifiers::NONE, Key::ArrowDown),
            _ => window.event(Event::Text(key.into())),
        }
        settle(window);
    }
}

fn shows(window: &Window, text: &str) -> bool {
    window.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn completions_are_taken_with_keys_or_a_click() {
    let (_sandbox, mut window) = editing(6, 1);
    type_keys(&mut window, "fn f() {\nsmo");
    assert!(shows(&window, "a soft border"));
    type_keys(&mut window, "\t0, ");
    assert!(shows(&window, "smoothstep(low: F, high: F, x: F) -> F"));
    type_keys(&mut window, "1, par\n.");
    window.get_by_role_and_label(Role::ListBoxOption, "wind").click();
    settle(&mut window);
    type_keys(&mut window, ");\nvec2f().↓\n\n}");
    assert_eq!(code(&window), format!("{MAIN}fn f() {{\n    smoothstep(0, 1, params.wind);\n    vec2f().y\n}}"));
}

#[test]
fn enter_after_a_whole_word_is_a_new_line_and_escape_only_closes_the_list() {
    let (_sandbox, mut window) = editing(6, 1);
    type_keys(&mut window, "const a = params\n+ smst\n+ si");
    press(&mut window, Modifiers::NONE, Key::Escape);
    type_keys(&mut window, "\n");
    assert_eq!(code(&window), format!("{MAIN}const a = params\n+ smst\n+ si\n"));
}

#[test]
fn a_field_shows_its_live_value_under_the_pointer_and_at_the_caret() {
    let (_sandbox, mut window) = editing(4, 27);
    window.hover_at(window.output().platform_output.ime.unwrap().cursor_rect.center());
    until(&mut window, "the card shows", |window| window.query_by_label("params.wind = 0.25").is_some());
    assert!(shows(&window, "How hard it blows."));
    window.event(Event::PointerGone);
    window.state_mut().playground.apply(Command::Set("wind".into(), vec![2.5])).unwrap();
    press(&mut window, Modifiers::COMMAND, Key::I);
    assert!(shows(&window, "params.wind = 2.5"));
}

#[test]
fn a_name_leads_to_its_definition_to_its_uses_and_back() {
    let (_sandbox, mut window) = editing(4, 27);
    press(&mut window, Modifiers::NONE, Key::F12);
    assert!(code(&window) == LIB && shows(&window, "3:5 "));
    press(&mut window, Modifiers::ALT, Key::ArrowLeft);
    assert!(code(&window) == MAIN && shows(&window, "4:27 "));
    press(&mut window, Modifiers::SHIFT, Key::F12);
    window.get_by_label("lib.wgsl:3:5").click();
    settle(&mut window);
    assert_eq!(code(&window), LIB);
    window.get_by_label("Back to where I was").click();
    settle(&mut window);
    assert_eq!(code(&window), MAIN);
}

#[test]
fn a_rename_is_undone_and_saved_in_all_its_files_together() {
    let (sandbox, mut window) = editing(4, 27);
    window.state_mut().playground.apply(Command::Set("wind".into(), vec![2.5])).unwrap();
    press(&mut window, Modifiers::NONE, Key::F2);
    type_keys(&mut window, "let\n");
    assert!(shows(&window, "the language keeps"));
    type_keys(&mut window, "gust\n");
    assert_eq!((code(&window), sandbox.read("lib.wgsl")), (MAIN.replace("wind", "gust"), LIB.into()));
    assert!(shows(&window, "2 places in 2 files"));
    until(&mut window, "the tweak follows", |window| {
        window.state().playground.settings().values.get("params.gust") == Some(&vec![2.5])
    });
    press(&mut window, Modifiers::COMMAND, Key::Z);
    assert!(window.state().playground.overlay().is_empty());
    press(&mut window, Modifiers::COMMAND, Key::Y);
    press(&mut window, Modifiers::COMMAND, Key::S);
    assert_eq!(
        [sandbox.read("a.wgsl"), sandbox.read("lib.wgsl")],
        [MAIN, LIB].map(|text| text.replace("wind", "gust"))
    );
}

#[test]
fn a_scene_file_has_help_too_and_follows_a_rename_with_the_presets() {
    let manifest = "(\n    passes: [Screen(fragment: \"paint\")],\n)";
    let sandbox = Sandbox::with(&[
        ("shaders/a/main.wgsl", MAIN),
        ("shaders/a/lib.wgsl", LIB),
        ("shaders/a/scene.ron", manifest),
        ("presets/a/calm.ron", "(version: 1, values: { \"wind\": 0.5 })"),
    ]);
    let mut window = headless_ui(sandbox.playground("shaders/a/main.wgsl"));
    let go_to = |window: &mut Window, file: &str, line, column| {
        let path = window.state().playground.place().shader.with_file_name(file);
        let panes = &mut window.state_mut().workbench.panes;
        (panes.editor, panes.reveal) = (true, Some((path, line, column)));
        window.run_steps(8);
    };
    go_to(&mut window, "lib.wgsl", 3, 6);
    press(&mut window, Modifiers::NONE, Key::F2);
    type_keys(&mut window, "gust\n");
    press(&mut window, Modifiers::COMMAND, Key::S);
    assert_eq!(sandbox.read("presets/a/calm.ron"), "(version: 1, values: { \"gust\": 0.5 })");

    go_to(&mut window, "scene.ron", 1, 2);
    type_keys(&mut window, "\ncame\t");
    assert!(code(&window).starts_with("(\n    camera"), "{}", code(&window));
    press(&mut window, Modifiers::COMMAND, Key::A);
    window.event(Event::Paste("(\n    camra: (),\n    pases: [],\n)".into()));
    settle(&mut window);
    wait_until("F8 reaches the second", || {
        press(&mut window, Modifiers::NONE, Key::F8);
        shows(&window, "3:5 ")
    });
}

#[test]
fn f8_goes_from_error_to_error() {
    let (_sandbox, mut window) = editing(6, 1);
    window.event(Event::Paste("fn a() { if 1.0f {} }\nfn b() { let = 1; }\n".into()));
    until(&mut window, "both show", |window| window.state().playground.diagnostics().len() == 2);
    for place in ["6:13 ", "7:14 ", "6:13 "] {
        press(&mut window, Modifiers::NONE, Key::F8);
        assert!(shows(&window, place), "{place}");
    }
}

#[test]
fn brackets_close_around_hangul_however_the_input_method_sends_them() {
    let forming = |text: &str| Event::Ime(ImeEvent::Preedit { text: text.into(), active_range_chars: None });
    let (done, key) = (|text: &str| Event::Ime(ImeEvent::Commit(text.into())), |text: &str| Event::Text(text.into()));
    let (_sandbox, mut window) = editing(6, 1);
    let mut expected = MAIN.to_owned();
    for events in [
        vec![key("("), forming("ㅍ"), forming("풀"), forming(""), done("풀"), key(")")],
        vec![key("("), forming("풀"), forming("풀)"), forming(""), done("풀)")],
        vec![done("("), forming("푸"), done("풀"), done(")")],
    ] {
        for event in events {
            window.event(event);
            settle(&mut window);
            assert!(code(&window).ends_with(')'));
        }
        expected += "(풀)";
        assert_eq!(code(&window), expected);
    }
}

fn typed(text: &str, closes: bool) -> Buffer {
    let mut buffer = Buffer::new("");
    for key in text.chars() {
        match key {
            '\n' => buffer.new_line(),
            '←' => buffer.move_caret(Motion::Left, false),
            '⌫' => buffer.erase(Motion::Left),
            _ => buffer.type_code(&key.to_string(), closes),
        }
    }
    buffer
}

#[test]
fn brackets_are_closed_only_where_that_helps() {
    for (keys, text) in
        [("f(a[", "f(a[])"), ("f(⌫", "f"), ("#include \"a", "#include \"a\""), ("f(x←g(", "f(g(x)"), ("x)←)", "x))")]
    {
        assert_eq!(typed(keys, true).text(), text, "{keys}");
    }
}

#[test]
fn the_course_typed_in_full_comes_out_as_it_would_without_closing() {
    let reader = &mut sward::sources::Reader::default();
    for scene in sward::course::Course::embedded().scenes(reader) {
        let text = sward::shader::Composed::read(reader, &scene.shader).unwrap().text;
        let keys = text.lines().take(400).collect::<Vec<_>>().join("\n");
        let keys: Vec<_> = keys[..keys.rfind("\n}").unwrap() + 2].lines().map(str::trim_start).collect();
        let [with, without] = [true, false].map(|closes| typed(&keys.join("\n"), closes));
        with.text()
            .lines()
            .zip(without.text().lines())
            .for_each(|(with, without)| assert_eq!(with.trim(), without.trim()));
        assert_eq!(with.line_count(), without.line_count());
    }
}

#[test]
fn any_keys_among_brackets_can_be_undone() {
    const KEYS: [char; 13] = ['(', ')', '[', ']', '{', '}', '"', ' ', 'a', '풀', '\n', '←', '⌫'];
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..2000 {
        let keys: String = (0..random.usize(..24)).map(|_| random.choice(KEYS).unwrap()).collect();
        let mut buffer = typed(&keys, true);
        while buffer.can_undo() {
            buffer.undo();
        }
        assert_eq!(buffer.text(), "", "{keys}");
    }
}
