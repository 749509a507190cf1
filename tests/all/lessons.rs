//! Lessons: reading them, and walking them in the window.

use egui::{Key, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sward::course::lesson::{Direction, Language, Lesson};
use sward::course::{Course, SceneRef, markdown};
use sward::playground::Command;
use sward::shader::highlight::highlight;
use sward::shader::{Composed, outline};
use sward::sources::{Overlay, Reader, SourceFile};

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, colour, flat};

const SHADER: &str = "\
struct Params { red: f32 }
@group(0) @binding(0) var<uniform> params: Params;

fn shade() -> vec4f {
    let green = 0.0;
    return vec4f(params.red, green, 0.0, 1.0);
}

@fragment fn paint() -> @location(0) vec4f { return shade(); }
";

const LESSON: &str = "\
# Colours

## Black
@code(shade.green)

Nothing is **lit** yet.

## Red
@preset(red)

@exercise
Make it yellow.

@solution
Add green.
";

/// Two scenes with lessons, and one without between them.
fn course() -> (Sandbox, Harness<'static, HeadlessUi>) {
    let sandbox = Sandbox::with(&[
        ("shaders/a/main.wgsl", SHADER),
        ("shaders/a/lesson.en.md", LESSON),
        ("shaders/a/lesson.ko.md", "# 색\n## 검정\n아직 어둡습니다.\n## 빨강\n@preset(red)\n"),
        ("presets/a/red.ron", "(values: { \"red\": 1.0 })"),
        ("shaders/b/main.wgsl", &flat([0, 255, 0])),
        ("shaders/c/main.wgsl", &flat([0, 0, 255])),
        ("shaders/c/lesson.en.md", "# More\n## Blue\nAll blue.\n"),
    ]);
    let mut harness = headless_ui(sandbox.playground("shaders/a/main.wgsl"));
    settle(&mut harness);
    (sandbox, harness)
}

fn click(harness: &mut Harness<HeadlessUi>, label: &str) {
    harness.get_by_label(label).click();
    settle(harness);
}

/// The scene and the step that a key leads to.
fn press(harness: &mut Harness<HeadlessUi>, key: Key) -> (String, Option<usize>) {
    harness.key_press(key);
    settle(harness);
    let playground = &harness.state().playground;
    (playground.place().name.clone(), playground.step().map(|(index, _)| index))
}

#[test]
fn the_buttons_walk_a_lesson_and_a_solution_waits_to_be_asked_for() {
    let (_sandbox, mut harness) = course();
    harness.get_by_label("2. Red");
    click(&mut harness, "Start the lesson");
    harness.get_by_label("Nothing is lit yet.");
    click(&mut harness, "Next");
    until(&mut harness, "the preset shows", |harness| colour(&harness.state().playground) == Some([255, 0, 0]));

    harness.get_by_label("Make it yellow.");
    assert!(harness.query_by_label("Add green.").is_none());
    click(&mut harness, "Show the solution");
    harness.get_by_label("Add green.");
    click(&mut harness, "Previous");
    click(&mut harness, "Next");
    assert!(harness.query_by_label("Add green.").is_none());

    click(&mut harness, "Next lesson");
    harness.get_by_label("All blue.");
    harness.get_by_label("The end");
}

#[test]
fn arrows_and_a_clicker_walk_the_whole_course() {
    let (_sandbox, mut harness) = course();
    for (key, scene, step) in [
        (Key::ArrowRight, "a", 0),
        (Key::PageUp, "a", 0),
        (Key::PageDown, "a", 1),
        (Key::PageDown, "c", 0),
        (Key::ArrowDown, "c", 0),
        (Key::ArrowLeft, "a", 1),
    ] {
        assert_eq!(press(&mut harness, key), (scene.into(), Some(step)), "{key:?}");
    }
}

#[test]
fn the_down_arrow_scrolls_a_long_step_before_it_leaves_it() {
    let lesson = format!("## Long\n{}## Short\n", "A paragraph.\n\n".repeat(24));
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER), ("a.en.md", &lesson)]);
    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    press(&mut harness, Key::ArrowDown);
    let top = harness.get_by_label("Long").rect().top();
    assert_eq!(press(&mut harness, Key::ArrowDown).1, Some(0));
    harness.run_steps(30);
    assert!(harness.get_by_label("Long").rect().top() < top - 20.0);
    assert_eq!(press(&mut harness, Key::ArrowDown).1, Some(1));
}

#[test]
fn a_click_on_the_code_opens_the_editor_there_and_the_keys_are_then_its_own() {
    let (_sandbox, mut harness) = course();
    press(&mut harness, Key::PageDown);
    click(&mut harness, "let green = 0.0;");
    harness.get_by_label_contains("5:1");
    assert_eq!(press(&mut harness, Key::ArrowRight).1, Some(0));
    harness.get_by_label_contains("5:2");
    assert_eq!(press(&mut harness, Key::PageDown).1, Some(0));
    press(&mut harness, Key::Escape);
    assert_eq!(press(&mut harness, Key::PageDown).1, Some(1));
}

#[test]
fn an_edit_left_from_an_exercise_is_pointed_out_in_later_steps() {
    let (_sandbox, mut harness) = course();
    press(&mut harness, Key::PageDown);
    click(&mut harness, "let green = 0.0;");
    harness.get_by_role_and_label(Role::MultilineTextInput, "Code").type_text("/* mine */");
    for key in [Key::ArrowDown, Key::Escape, Key::E, Key::PageDown] {
        press(&mut harness, key);
    }
    click(&mut harness, "The picture has your unsaved changes to main.wgsl");
    harness.get_by_label_contains("5:1");
}

#[test]
fn a_step_follows_its_file_its_shader_and_the_language() {
    let (sandbox, mut harness) = course();
    press(&mut harness, Key::PageDown);
    sandbox.write("shaders/a/main.wgsl", format!("// Moved down.\n{}", SHADER.replace("green = 0.0", "green = 0.5")));
    sandbox.write("shaders/a/lesson.en.md", LESSON.replace("Nothing", "Half"));
    for label in ["let green = 0.5;", "Half is lit yet."] {
        until(&mut harness, label, |harness| harness.query_by_label(label).is_some());
    }
    harness.state_mut().playground.apply(Command::Language(Language::Korean)).unwrap();
    settle(&mut harness);
    harness.get_by_label("아직 어둡습니다.");
    harness.get_by_label("다음");
}

#[test]
fn a_lesson_is_written_in_the_editor_and_shows_as_it_is_typed() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    harness.state_mut().workbench.panes.editor = true;
    settle(&mut harness);
    click(&mut harness, "More for this file");
    click(&mut harness, "Write a lesson for this scene");
    harness.get_by_label("Start the lesson");
    harness.get_by_role_and_label(Role::MultilineTextInput, "Code").type_text("Shading: ");
    settle(&mut harness);
    harness.get_by_label("Shading: a");
    click(&mut harness, "Save file");
    assert!(sandbox.read("a.en.md").starts_with("# Shading: a\n"));
    sandbox.succeed(&["check", "a.wgsl"]);
}

fn parse(text: &str) -> Lesson {
    Lesson::parse(SourceFile::new("lesson.en.md", text))
}

#[test]
fn code_blocks_and_running_text_hold_no_directions() {
    let text =
        "## A\n@timing\n````md\n```\n## B\n@layout\n```\n````\n~~~\n@fragment\n~~~\n@exercise Add @color to it.\n";
    for text in [text, &text.replace('\n', "\r\n")] {
        let [step] = &parse(text).steps[..] else { panic!("{text}") };
        assert_eq!(step.directions().collect::<Vec<_>>(), [&Direction::Timing]);
        assert!(step.text.contains("## B\n@layout\n") && step.text.contains("@fragment"));
        assert_eq!(step.exercise, "Add @color to it.\n");
    }
}

#[test]
fn code_is_found_by_name() {
    let text = "@must_use\nfn f(x: f32) -> f32 {\n if x < 0 { return 0; }\n var<function> a = x; a += 1; let b = a;\n return b;\n}";
    let path = Course::embedded().root.join("a.wgsl");
    let source =
        Composed::read(&mut Reader::with_overlay(Overlay::from([(path.clone(), text.into())])), &path).unwrap();
    let found = |name| outline::find(&source, name).map(|(_, bytes)| &text[bytes]).map_err(|problem| problem.message);
    assert_eq!(found("f"), Ok(text));
    assert_eq!(found("f.return"), Ok("return b;"));
    assert_eq!(found("f.a..b"), Ok("var<function> a = x; a += 1; let b = a;"));
    assert_eq!(found("f.b..a"), Err("`a` comes before `f.b`".into()));
}

#[test]
fn mistakes_in_a_lesson_are_placed() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER), ("presets/a/bad.ron", "(value: {})")]);
    let place = SceneRef::of_file(&sandbox.path("a.wgsl"));
    let scene = place.load().unwrap();
    for (text, line, column, message) in [
        ("## 가\n@timing @code(shade.gren)", 2, 9, "declares no `shade.gren`"),
        ("## A\n@preset(bad)", 2, 1, "the preset `bad` cannot be read"),
        ("## A\n@code(shade", 2, 1, "never closed"),
        ("## A\n@exercise(Try it)", 2, 1, "takes nothing"),
        ("## A\n\n```\n## B", 3, 1, "never closed"),
        (&"## A\n".repeat(600), 501, 1, "limited to 500 steps"),
    ] {
        let [problem] = &parse(text).check(&place, &scene)[..] else { panic!("{text}") };
        let span = problem.span.as_ref().unwrap();
        assert!(problem.message.contains(message), "{problem}");
        assert_eq!((span.line, span.column), (line, column), "{problem}");
    }
}

/// Cuts pieces out of a text and drops others in, as an unfinished edit would.
fn mutated(text: &str, rng: &mut fastrand::Rng) -> String {
    const PIECES: &str =
        "@|(|)|{|}|<|>|;|\n|\r|## |# |```|~~~|**|`|[|> |- |1. |풀|/*|*/|//|\"|fn |let |var<|@code(|@solution|\\";
    let (mut text, pieces) = (text.to_owned(), PIECES.split('|').chain(["|", "\n|-|\n"]).collect::<Vec<_>>());
    for _ in 0..rng.usize(1..12) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..20));
        text.replace_range(start..end, rng.choice(&pieces).unwrap());
    }
    text
}

#[test]
fn no_mutated_lesson_breaks_the_parser() {
    let place = Course::embedded().scene("trample-direct");
    let scene = place.load().unwrap();
    let original = Reader::default().text(&place.lesson_path("ko")).unwrap();
    for seed in 0..150 {
        let lesson = parse(&mutated(&original.text, &mut fastrand::Rng::with_seed(seed)));
        for problem in lesson.check(&place, &scene) {
            assert!(problem.span.unwrap().line <= lesson.file.text.lines().count(), "seed {seed}");
        }
        assert!(lesson.steps.iter().any(|step| !markdown::blocks(&step.text).is_empty()), "seed {seed}");
        assert!(!markdown::blocks(&lesson.file.text).is_empty(), "seed {seed}");
    }
}

#[test]
fn no_mutated_shader_breaks_the_outline_or_the_highlighter() {
    let path = Course::embedded().root.join("a.wgsl");
    let mut found = 0;
    for seed in 0..2000 {
        let text = mutated(SHADER, &mut fastrand::Rng::with_seed(seed));
        assert_eq!(highlight(&text).into_iter().map(|(_, bytes)| &text[bytes]).collect::<String>(), text);
        let reader = &mut Reader::with_overlay(Overlay::from([(path.clone(), text.into())]));
        let Ok(source) = Composed::read(reader, &path) else { continue };
        for (name, own) in [("shade", "shade"), ("shade.green", "green"), ("params", "params")] {
            if let Ok((file, bytes)) = outline::find(&source, name) {
                assert!(file.text[bytes].contains(own), "seed {seed}");
                found += 1;
            }
        }
    }
    assert!(found > 500);
}
