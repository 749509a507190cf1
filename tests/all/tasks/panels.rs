//! A student at a task, through the panels.

use egui::{Event, Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sward::playground::{Command, Debugging};
use sward::task::Submission;
use sward::trace::{Invocation, Target};

use super::course::{RIGHT_DISC, SHAPES, WRONG_DISC, at_step, course};
use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, gpu, read_picture};

type App = Harness<'static, HeadlessUi>;

const SOLUTION: &str = "length(at) < radius";

fn app(sandbox: &Sandbox, step: usize) -> App {
    let mut app = headless_ui(at_step(sandbox, step));
    apply(&mut app, Command::Play(false));
    app
}

fn apply(app: &mut App, command: Command) {
    app.state_mut().playground.apply(command).unwrap();
    settle(app);
}

fn click(app: &mut App, label: &str) {
    app.get_by_label(label).scroll_to_me();
    app.run_steps(20);
    app.get_by_label(label).click();
    settle(app);
}

fn code(app: &App) -> String {
    app.get_by_role_and_label(Role::MultilineTextInput, "Code").value().unwrap()
}

fn write(app: &mut App, text: &str) {
    app.get_by_role_and_label(Role::MultilineTextInput, "Code").focus();
    settle(app);
    app.key_press_modifiers(Modifiers::COMMAND, Key::A);
    app.event(Event::Paste(text.into()));
    settle(app);
}

fn shows(app: &Harness<HeadlessUi>, text: &str) -> bool {
    app.query_all_by_label_contains(text).next().is_some()
}

/// How many pixels the difference marks.
fn marked(app: &Harness<HeadlessUi>) -> Option<usize> {
    let picture = read_picture(gpu(), app.state().playground.difference()?);
    Some(picture.pixels().filter(|pixel| pixel.0[0] != pixel.0[2]).count())
}

#[test]
fn the_difference_and_the_verdict_follow_the_typing_and_starting_over_can_be_undone() {
    let sandbox = course();
    let app = &mut app(&sandbox, 1);
    assert_eq!(code(app), "fn disc(at: vec2f, radius: f32) -> f32 {\n    return 0.0;\n}\n");
    until(app, "the disc is marked", |app| marked(app) > Some(1000));
    write(app, "fn disc(at: vec2f, radius: f32) -> f32 {\n\n    return nothing;\n}");
    until(app, "the error shows", |app| shows(app, "disc.task.wgsl:3:12") && shows(app, "The code has an error"));
    write(app, &RIGHT_DISC.replace("r * r", "min(r * r, 0.09)"));
    until(app, "only other values differ", |app| shows(app, "Differs at other values") && marked(app) < Some(4));
    click(app, "Show me");
    until(app, "they show", |app| marked(app) > Some(100));
    write(app, RIGHT_DISC);
    until(app, "it passes", |app| shows(app, "Passed") && marked(app) < Some(4));

    click(app, "Start over");
    assert!(code(app).contains("return 0.0") && !shows(app, "Passed"));
    click(app, "Undo typing");
    assert!(code(app) == RIGHT_DISC && shows(app, "Passed"));
    write(app, WRONG_DISC);
    click(app, "Go back to the answer that passed");
    assert_eq!(code(app), RIGHT_DISC);

    apply(app, Command::PreviousStep);
    assert!(!app.state().workbench.panes.editor && app.state().playground.target().is_none());
    assert!(app.state().playground.overlay().is_empty());
}

#[test]
fn hints_come_one_at_a_time_and_nothing_shows_a_solution_that_is_not_offered() {
    let sandbox = course();
    let app = &mut app(&sandbox, 1);
    assert!(!shows(app, "Hint 1") && !shows(app, SOLUTION));
    click(app, "Show a hint");
    assert!(shows(app, "Hint 1") && !shows(app, "Hint 2"));
    click(app, "Show a hint");
    assert!(shows(app, "Hint 2") && !shows(app, "Show a hint"));
    click(app, "Show the solution");
    assert!(shows(app, SOLUTION));
    apply(app, Command::OfferSolutions(false));
    assert!(!shows(app, SOLUTION) && !shows(app, "Show the solution"));

    // Another step points at the same function.
    apply(app, Command::PreviousStep);
    until(app, "its code shows", |app| {
        shows(app, "fn pulse") && app.state().playground.scene().unwrap().options.answer.is_none()
    });
    assert!(!shows(app, SOLUTION));
    app.state_mut().workbench.panes.editor = true;
    settle(app);
    let hidden = code(app);
    assert!(hidden.contains("fn disc") && !hidden.contains(SOLUTION) && hidden.len() == SHAPES.len(), "{hidden}");
    // The rest of the file is still the student's to change, and the picture keeps the function.
    write(app, &hidden.replace("0.75", "0.5"));
    let edited = app.state().playground.overlay().values().next().unwrap().clone();
    assert_eq!(*edited, SHAPES.replace("0.75", "0.5"));
    app.key_press_modifiers(Modifiers::COMMAND, Key::S);
    settle(app);
    assert_eq!(sandbox.read("course/shaders/lib/shapes.wgsl"), *edited);
    click(app, "File");
    assert!(shows(app, "main.wgsl") && !shows(app, "lesson.en.md"));
    apply(app, Command::OfferSolutions(true));
    assert!(code(app).contains(SOLUTION) && shows(app, SOLUTION));
}

#[test]
fn homework_from_a_phone_is_one_file_that_grade_reads() {
    let sandbox = course();
    let app = &mut app(&sandbox, 0);
    app.set_size(egui::vec2(360.0, 720.0));
    app.state_mut().workbench.homework.folder = Some(sandbox.path("in"));
    settle(app);
    click(app, "Steps");
    click(app, "Only the short path");
    assert_eq!(app.state().playground.path(), [0, 1, 3]);
    apply(app, Command::NextStep);
    click(app, "Write your answer");
    write(app, RIGHT_DISC);
    click(app, "Tasks and homework");
    click(app, "heat/warm");
    assert_eq!(app.state().playground.task().unwrap().id, "heat/warm");
    click(app, "Tasks and homework");
    click(app, "Save as homework…");
    app.event(Event::Text("풀/잎".into()));
    click(app, "Save the file");
    assert_eq!(Submission::read(&sandbox.path("in/homework-풀-잎.json")).unwrap().name, "풀/잎");
    sandbox.succeed(&["grade", "course", "in", "--out", "marks.csv"]);
    assert!(sandbox.read("marks.csv").ends_with("\",1,1,,,,\"\"\r\n"));
}

#[test]
fn an_answer_is_completed_with_the_names_of_its_scene() {
    let sandbox = course();
    let app = &mut app(&sandbox, 1);
    write(app, "fn disc(at: vec2f, radius: f32) -> f32 {\n    return radius * ");
    app.event(Event::Text("pul".into()));
    settle(app);
    app.key_press(Key::Tab);
    settle(app);
    assert!(code(app).ends_with("radius * pulse()"), "{}", code(app));
}

#[test]
fn a_projector_shows_the_task_until_the_editor_is_asked_for() {
    let sandbox = course();
    let app = &mut app(&sandbox, 0);
    app.key_press(Key::P);
    settle(app);
    apply(app, Command::LessonStep(1));
    assert!(app.query_by_role_and_label(Role::MultilineTextInput, "Code").is_none());
    click(app, "Write your answer");
    assert!(code(app).starts_with("fn disc"));
    // Or the class would read the next solutions in the scene's file.
    apply(app, Command::LessonStep(0));
    assert!(app.query_by_role_and_label(Role::MultilineTextInput, "Code").is_none());
}

#[test]
fn the_debugger_follows_an_answer_and_the_code_around_a_hidden_function() {
    let sandbox = course();
    let app = &mut app(&sandbox, 2);
    // The starter stands still, but its target does not.
    until(app, "the target is drawn", |app| marked(app).is_some());
    click(app, "Play");
    until(app, "the clock runs", |app| app.state().playground.clock().time > 1.0);
    apply(app, Command::Play(false));
    write(app, "fn sky(at: vec2f) -> vec3f {\n    let mine = pulse(0.0);\n    return vec3f(mine);\n}");
    let target = Some(Target { invocation: Invocation::Pixel([0.02, 0.02]), pass: None, turn: None });
    apply(app, Command::Debug(Some(Debugging { target, ..Debugging::default() })));
    until(app, "the answer has its values", |app| shows(app, "Line 2: 0.750"));
    app.state_mut().workbench.panes.reveal = Some((sandbox.path("course/shaders/flat/main.wgsl"), 23, 1));
    until(app, "so has its caller", |app| shows(app, "Line 23:"));
    assert!(!code(app).contains("star") && !shows(app, "Values from before the edit"));
}
