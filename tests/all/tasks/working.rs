//! A student at a task, without the panels.

use sward::course::lesson::{Direction, Lesson};
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::sources::SourceFile;
use sward::task::{Status, Verdict};
use sward::trace::Invocation;

use super::course::{RIGHT_DISC, SHAPES, WRONG_DISC, answer, at_step, course, place};
use crate::support::drive;

fn verdict(runtime: &mut Runtime) -> Verdict {
    drive(runtime, "it is judged", |runtime| runtime.verdict().is_some());
    runtime.verdict().unwrap().clone()
}

#[test]
fn a_step_has_a_starter_hints_a_note_and_a_trace() {
    let text = "## One\r\n@exercise Do it.\r\n  ~~~wgsl\r\n  @vertex\r\n    fn f() {}\r\n  ~~~\r\n```\r\nkept\r\n```\r\n\
        @hint First.\r\n@hint\r\nSecond.\r\n@teacher Slowly.\r\n@task(f, g) @short @trace(vertex, 3, 7, tip)\r\n";
    let lesson = Lesson::parse(SourceFile::new("a.en.md", text));
    let (step, task) = (&lesson.steps[0], lesson.steps[0].task.as_ref().unwrap());
    assert_eq!((&task.functions[..], &*task.starter), (&["f", "g"].map(String::from)[..], "@vertex\n  fn f() {}\n"));
    assert_eq!((&*step.exercise, step.teacher.trim(), step.is_short), ("Do it.\n```\nkept\n```\n", "Slowly.", true));
    assert_eq!(step.hints, ["First.\n", "Second.\n"]);
    let traced = Direction::Trace { of: Invocation::Vertex { vertex: 3, instance: 7 }, plotted: Some("tip".into()) };
    assert_eq!(step.directions().collect::<Vec<_>>(), [&traced]);
}

#[test]
fn the_verdict_follows_the_text_whatever_the_sliders_and_unsaved_edits_say() {
    let sandbox = course();
    let runtime = &mut at_step(&sandbox, 1);
    assert!(matches!(verdict(runtime), Verdict::Differs(_)));
    answer(runtime, "fn disc(");
    drive(runtime, "it is stuck", |runtime| runtime.status() == Status::Stuck);
    let shared = sandbox.path("course/shaders/lib/shapes.wgsl");
    let square = SHAPES.replace("length(at)", "max(abs(at.x), abs(at.y))");
    runtime.apply(Command::Overlay(shared, Some(square.as_str().into()))).unwrap();
    runtime.apply(Command::Set("radius".into(), vec![0.0])).unwrap();
    answer(runtime, WRONG_DISC);
    assert!(matches!(verdict(runtime), Verdict::Differs(_)));
    assert_eq!(runtime.status(), Status::Working);
    answer(runtime, RIGHT_DISC);
    assert_eq!((verdict(runtime), runtime.status()), (Verdict::Passed, Status::Passed));

    // The teacher changes the solution.
    runtime.apply(Command::Overlay(sandbox.path("course/shaders/lib/shapes.wgsl"), None)).unwrap();
    sandbox.write("course/shaders/lib/shapes.wgsl", square);
    drive(runtime, "it is judged again", |runtime| matches!(runtime.verdict(), Some(Verdict::Differs(_))));
    assert_eq!(runtime.status(), Status::Working);
}

#[test]
fn an_answer_belongs_to_its_task_and_outlasts_restarts_and_other_windows() {
    let sandbox = course();
    let (mut first, mut second) = (at_step(&sandbox, 1), at_step(&sandbox, 2));
    let sky = "fn sky(at: vec2f) -> vec3f { return vec3f(1.0); }";
    answer(&mut first, WRONG_DISC);
    first.apply(Command::NextHint).unwrap();
    answer(&mut second, sky);
    first.apply(Command::NextStep).unwrap();
    drive(&mut first, "the other window's answer comes", |runtime| {
        runtime.answered_scene().is_some_and(|scene| scene.shader.source.text.contains(sky))
    });
    assert!(first.scene().unwrap().shader.source.text.contains("length(at) < radius"));
    assert_eq!((sandbox.read("course/shaders/lib/shapes.wgsl"), first.overlay().len()), (SHAPES.into(), 0));
    drop((first, second));

    let mut again = at_step(&sandbox, 1);
    assert_eq!((&*again.answer().unwrap().file.text, again.attempt().unwrap().hints), (WRONG_DISC, 1));
    again.apply(Command::Open(place(&sandbox, "heat"))).unwrap();
    assert_eq!(again.attempts()["flat/sky"].text.as_deref(), Some(sky));
}

#[test]
fn the_short_path_skips_the_other_steps() {
    let sandbox = course();
    let mut runtime = at_step(&sandbox, 1);
    runtime.apply(Command::ShortPath(true)).unwrap();
    let mut walk = |command| {
        runtime.apply(command).unwrap();
        (runtime.place().name.clone(), runtime.step().unwrap().0)
    };
    assert_eq!(walk(Command::NextStep), ("flat".into(), 3));
    // A lesson that marks none is walked whole.
    assert_eq!(walk(Command::NextStep), ("heat".into(), 0));
    assert_eq!(walk(Command::PreviousStep), ("flat".into(), 3));
    assert_eq!(walk(Command::PreviousStep), ("flat".into(), 1));
}
