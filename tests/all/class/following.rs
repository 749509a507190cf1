//! What a follower shows and keeps. The class page runs the same code.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use sward::class::{Class, Options, join};
use sward::course::Course;
use sward::diagnostic::Diagnostic;
use sward::follow::{Disk, Folder, Follower};
use sward::playground::{Annotate, Command, Ink, Playground};
use sward::protocol::{Role, VERSION, View};
use sward::runtime::Runtime;
use sward::sources::Reader;
use sward::ui::Following;

use super::served::{Client, MAIN, SHADER, Served, course};
use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, colour, drive, gpu, wait_until};

const COPY: &str = "mine/shaders/paint/main.wgsl";
const ENGLISH: &str = "course/shaders/paint/lesson.en.md";
const KOREAN: &str = "course/shaders/paint/lesson.ko.md";

fn student(link: &str, home: &Sandbox) -> Harness<'static, HeadlessUi> {
    let (follower, scene) = join(link, &home.path("mine")).unwrap();
    let mut harness = headless_ui(Runtime::new(gpu().clone(), scene, &Default::default(), Arc::new(|| ())));
    harness.state_mut().workbench.class = Box::new(Following::new(follower));
    harness
}

fn shows(harness: &mut Harness<HeadlessUi>, wanted: [u8; 3]) {
    until(harness, &format!("{wanted:?}"), |harness| colour(&harness.state().playground) == Some(wanted));
}

fn touch(harness: &mut Harness<HeadlessUi>, command: Command) {
    let HeadlessUi { workbench, playground, .. } = harness.state_mut();
    workbench.apply(playground, command);
    until(harness, "it has broken away", |harness| harness.query_by_label("On your own").is_some());
}

/// Long enough after the last not to be a double tap.
fn tap(harness: &mut Harness<HeadlessUi>, label: &str) {
    harness.run_steps(40);
    harness.get_by_label(label).click();
    settle(harness);
}

/// All that decides what a step shows, but for the files.
fn summary(playground: &Playground) -> impl PartialEq + std::fmt::Debug + use<> {
    let (step, clock) = (playground.step().map(|(index, step)| (index, step.text.clone())), playground.clock());
    let panes = (playground.step_view().clone(), View::of(playground.inspection()), playground.debugging().cloned());
    let values = (playground.preset_name().map(str::to_owned), playground.settings().clone());
    (playground.place().name.clone(), step, panes, values, (!clock.playing).then_some(clock.time))
}

#[test]
fn every_step_of_the_course_is_for_a_follower_what_it_is_for_the_teacher() {
    let (home, scenes) = (Sandbox::with(&[]), Course::embedded().scenes(&mut Reader::default()));
    let mut teacher = home.open(scenes[0].clone());
    teacher.draws_comparison = false;
    let mut class = Class::start(&Options { port: 0, ..Default::default() }, Arc::new(|| ())).unwrap();
    class.exchange(&mut teacher);
    let (mut follower, scene): (Follower, _) = join(&class.links().student, &home.path("mine")).unwrap();
    let (mut student, mut steps) = (home.open(scene), 0);
    student.draws_comparison = false;
    student.apply(Command::Language(teacher.language())).unwrap();
    for scene in scenes {
        teacher.apply(Command::Open(scene)).unwrap();
        for index in 0..teacher.lesson().unwrap().steps.len() {
            teacher.apply(Command::LessonStep(index)).unwrap();
            wait_until(&format!("step {index} of {}", teacher.place().name), || {
                teacher.update();
                class.exchange(&mut teacher);
                student.update();
                follower.exchange(&mut student);
                teacher.is_running() && student.is_running() && summary(&student) == summary(&teacher)
            });
            // Each side's own files are enough to load it, and the other side of its wipe.
            student.inspection().comparison.iter().for_each(|other| _ = other.scene.load().unwrap());
            steps += 1;
        }
        drive(&mut student, "the lesson is checked", Runtime::is_checked);
        assert_eq!(student.diagnostics(), [], "{}", teacher.place().name);
    }
    assert!(steps >= 82, "{steps}");
}

#[test]
fn each_piece_of_own_work_outlasts_the_teacher_moving_on_and_a_restart() {
    let (served, home) = (Served::start(&[]), Sandbox::with(&[]));
    let mut harness = student(&served.student, &home);
    served.put("step", json!({"index": 1}));
    shows(&mut harness, [51, 0, 0]);
    assert_eq!(harness.state().playground.preset_name(), Some("dark"));

    // Looking around and coming back is no work.
    tap(&mut harness, "Break away");
    tap(&mut harness, "Follow again");
    assert!(harness.query_by_label("Back to my edits").is_none());

    touch(&mut harness, Command::Set("green".into(), vec![0.4]));
    home.write(COPY, SHADER.replace("BLUE,", "1.0,"));
    shows(&mut harness, [51, 102, 255]);
    tap(&mut harness, "Follow again");
    shows(&mut harness, [51, 0, 0]);
    // This must not take the place of the first.
    touch(&mut harness, Command::Set("red".into(), vec![0.6]));
    served.put("scene", json!({"name": "풀"}));
    shows(&mut harness, [153, 0, 0]);
    drop(harness);

    let mut harness = student(&served.student, &home);
    shows(&mut harness, [0, 200, 0]);
    tap(&mut harness, "Back to my edits");
    shows(&mut harness, [153, 0, 0]);
    tap(&mut harness, "Follow again");
    shows(&mut harness, [0, 200, 0]);
    tap(&mut harness, "My work");
    tap(&mut harness, "paint · step 2 · main.wgsl");
    shows(&mut harness, [51, 102, 255]);
    assert_eq!(harness.state().playground.step().unwrap().0, 1);
}

#[test]
fn one_tap_returns_to_an_answer_when_the_teacher_has_moved_on() {
    let (sandbox, home) = (course(), Sandbox::with(&[]));
    let answer = |red| format!("@fragment fn paint() -> @location(0) vec4f {{ return vec4f({red}, 0, 1, 1); }}");
    let lesson = format!("## Write\n@task(paint)\n@exercise\n```wgsl\n{}\n```\n", answer(0));
    [ENGLISH, KOREAN].into_iter().for_each(|file| sandbox.write(file, &lesson));
    let served = Served::of(sandbox, &[]);
    served.put("step", json!({"index": 0}));
    let mut harness = student(&served.student, &home);
    shows(&mut harness, [0, 0, 255]);
    touch(&mut harness, Command::Answer("paint/paint".into(), answer(1).into()));
    served.put("scene", json!({"name": "풀"}));
    tap(&mut harness, "Follow again");
    shows(&mut harness, [0, 200, 0]);
    tap(&mut harness, "Back to my edits");
    shows(&mut harness, [255, 0, 255]);
}

#[test]
fn two_windows_at_the_same_work_lose_neither_text() {
    let (served, home) = (Served::start(&[]), Sandbox::with(&[]));
    let open = || {
        let (mut follower, scene) = join(&served.student, &home.path("mine")).unwrap();
        let playground = home.open(scene);
        follower.break_away();
        (follower, playground)
    };
    let texts = |follower: &Follower| {
        Vec::from_iter(follower.own_works().values().flat_map(|work| work.files.values().cloned()))
    };
    let edit = |follower: &mut Follower, playground: &Playground, text: &str| {
        home.write(COPY, text);
        follower.follow_again(Some(playground));
        // The file is missing from when the edit is set aside until the teacher's has come.
        wait_until("the teacher's text is back", || {
            std::fs::read(home.path(COPY)).is_ok_and(|text| text == SHADER.as_bytes())
        });
    };
    let (mut first, playground) = open();
    edit(&mut first, &playground, "// one");
    let (mut second, its_playground) = open();
    first.resume(1).unwrap();
    second.resume(1).unwrap();
    edit(&mut first, &playground, "// two");
    edit(&mut second, &its_playground, "// three");
    assert_eq!(texts(&second), ["// three", "// two"]);

    // The other window takes it up where this one left it.
    first.resume(1).unwrap();
    assert_eq!(home.read(COPY), "// three");
}

#[test]
fn work_stays_whole_when_the_teachers_file_has_gone_and_no_ledger_can_be_stored() {
    let (served, home) = (Served::start(&[]), Sandbox::with(&[("mine/.sward-class.json/in-the-way", "")]));
    home.write(
        "mine/.sward-work/1.ron",
        r#"(main: "shaders/old/main.wgsl", files: {"shaders/old/main.wgsl": "// a"})"#,
    );
    let (mut follower, _) = join(&served.student, &home.path("mine")).unwrap();
    follower.resume(1).unwrap();
    follower.follow_again(None);
    assert_eq!(follower.own_works()[&1].files["shaders/old/main.wgsl"], "// a");
}

/// The class page goes on calling the mirror while it has no socket.
#[test]
fn what_is_wanted_during_a_drop_is_asked_for_after_it() {
    struct NoDisk;
    impl Disk for NoDisk {
        fn replace(&mut self, _: &str, _: Option<&String>, _: &[u8]) -> std::io::Result<()> {
            Ok(())
        }
        fn remove(&mut self, _: &str, _: Option<&String>) -> std::io::Result<()> {
            Ok(())
        }
        fn settle(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
            Ok(None)
        }
        fn is_link(&self, _: &Path) -> bool {
            false
        }
    }
    let home = Sandbox::with(&[]);
    let (_follower, mut mirror) = Follower::new(Folder::open(&home.path("mine"), NoDisk), Role::Student);
    let hello = json!({"hello": {"version": VERSION, "role": "student", "now": 0.0}});
    let state = json!({"state": {"files": {"main": "a.wgsl", "hashes": {"a.wgsl": "1"}}}});
    for _ in 0..2 {
        [&hello, &state].into_iter().for_each(|message| mirror.hear_text(&message.to_string()).unwrap());
        assert_eq!(mirror.advance().unwrap(), [r#"{"fetch":"a.wgsl"}"#]);
        mirror.lose(Diagnostic::error("lost"));
        mirror.advance().unwrap();
    }
}

#[test]
fn the_pen_and_a_shown_variable_reach_a_follower() {
    let sandbox = course();
    sandbox.write(MAIN, SHADER.replace("    if at.y", "    let half = 0.5 + 0.0 * at.x;\n    if at.y"));
    let (served, home) = (Served::of(sandbox, &[]), Sandbox::with(&[]));
    let (mut harness, mut remote) = (student(&served.student, &home), Client::join(&served.teacher));
    let mut marks = vec![Annotate::Begin(Ink::Red, [1, 2]), Annotate::Begin(Ink::White, [0, 0])];
    marks.extend((1..40).map(|x| Annotate::Extend([x, 0])));
    let mut orders: Vec<_> = marks.into_iter().map(|mark| json!({"command": Command::Annotate(mark)})).collect();
    orders.push(json!({"view": {"shown": {"variable": "half"}}}));
    assert_eq!(remote.ask(json!({"orders": orders}), "/done"), Value::Null);
    let lengths = |harness: &Harness<HeadlessUi>| {
        Vec::from_iter(harness.state().playground.annotations().strokes.iter().map(|stroke| stroke.points.len()))
    };
    until(&mut harness, "both strokes", |harness| lengths(harness) == [1, 40]);
    until(&mut harness, "the variable", |harness| harness.state().playground.player().shown_values().is_some());
    remote.send(json!({"orders": [{"command": Command::Annotate(Annotate::Undo)}, {"view": {}}]}));
    until(&mut harness, "one stroke", |harness| lengths(harness) == [1]);
    shows(&mut harness, [255, 0, 0]);
    assert!(harness.query_by_label("On your own").is_none());
}

#[test]
fn an_edit_of_the_lesson_leaves_the_class_on_its_step() {
    let served = Served::start(&[]);
    served.put("step", json!({"index": 1}));
    let edit = |file, old: &str, new: &str| served.sandbox.write(file, served.sandbox.read(file).replace(old, new));
    let steps = |language: &str| served.state()["lesson"][language]["steps"].as_array().unwrap().len();
    edit(KOREAN, "## 빨강", "## 새것\n## 빨강");
    wait_until("the Korean has come", || steps("ko") == 3);
    edit(ENGLISH, "## Red", "## New\n## Red");
    wait_until("the English has come", || steps("en") == 3);
    assert_eq!((&served.state()["step"]["index"], served.colour()), (&json!(2), [51, 0, 0]));

    edit(ENGLISH, "@preset(dark) @time(2)", "@time(3)");
    wait_until("the new directions hold", || served.state()["clock"]["time"] == 3.0);
    assert_eq!(served.colour(), [255, 0, 0]);

    served.sandbox.write(KOREAN, "# 칠하기\n## 하나\n## 둘\n");
    wait_until("the shorter Korean has come", || steps("ko") == 2);
    let home = Sandbox::with(&[]);
    let mut harness = student(&served.student, &home);
    harness.state_mut().playground.apply(Command::Language(sward::course::lesson::Language::Korean)).unwrap();
    until(&mut harness, "the step shows in English", |harness| {
        harness.state().playground.step().is_some_and(|(index, step)| index == 2 && step.title == "Dark")
    });
}

#[test]
fn the_remote_saves_only_files_that_it_was_sent_and_loses_no_other_save() {
    let sandbox = course();
    sandbox.write(MAIN, format!("\u{feff}{SHADER}"));
    sandbox.write(ENGLISH, "# Paint\n## Red\n<!-- NOTE -->\n");
    let served = Served::of(sandbox, &[]);
    let mut remote = Client::join(&served.teacher);
    let hashes = remote.next("/state/remote_files/hashes");
    let mut save = |name: &str, text: &str| {
        let replaces = hashes[name].as_str().unwrap_or_default();
        remote.ask(json!({"orders": [{"save": {"name": name, "text": text, "replaces": replaces}}]}), "/done")
    };
    let blue = SHADER.replace("BLUE,", "1.0,");
    assert_eq!(save("shaders/paint/main.wgsl", &blue), Value::Null);
    assert_eq!(served.sandbox.read(MAIN), format!("\u{feff}{blue}"));
    assert!(!served.sandbox.path(&format!("{MAIN}.bak")).exists());
    // This one was made from the first text too.
    save("shaders/paint/main.wgsl", SHADER);
    assert_eq!(served.sandbox.read(&format!("{MAIN}.bak")), format!("\u{feff}{blue}"));
    for name in ["shaders/lib/unused.wgsl", "shaders/paint/new.wgsl", "../outside.wgsl", "shaders/paint/notes.md"] {
        assert!(save(name, "written")["message"].as_str().unwrap().contains("cannot be changed"), "{name}");
    }

    for (link, has_note) in [(&served.teacher, true), (&served.student, false)] {
        let mut client = Client::join(link);
        assert_eq!(client.next("/state").get("remote_files").is_some(), has_note);
        client.send(json!({"fetch": "shaders/paint/lesson.en.md"}));
        assert_eq!(String::from_utf8(client.packet().1).unwrap().contains("NOTE"), has_note);
    }
}

#[test]
fn a_follower_plays_the_keyframes_and_blends_that_a_script_sets() {
    let (served, home) = (Served::start(&[]), Sandbox::with(&[]));
    let mut harness = student(&served.student, &home);
    let post = |what: &str, body: Value| served.call("POST", &format!("/api/{what}"), &body.to_string());
    let pause_at = |time: f64| served.put("clock", json!({"time": time, "playing": false}));
    served.put("preset", json!({"name": "dark"}));
    for (time, green) in [(0.0, 0.0), (2.0, 0.8)] {
        post("keyframes", json!({"set": {"track": "green", "time": time, "value": [green]}}));
    }
    assert_eq!(pause_at(1.0)["animation"]["keyframes"]["tracks"]["params.green"][1]["time"], 2.0);
    shows(&mut harness, [51, 102, 0]);
    served.put("values", json!({"green": 1, "red": 1}));
    shows(&mut harness, [255, 255, 0]);
    served.put("values", json!({"green": null}));
    shows(&mut harness, [255, 102, 0]);

    post("blend", json!({"name": "dark", "seconds": 100}));
    pause_at(51.0);
    shows(&mut harness, [153, 102, 0]);
    assert_eq!(served.colour(), [153, 102, 0]);
}

#[test]
fn an_exports_tabs_are_files_to_a_follower_and_go_when_the_teacher_drops_them() {
    let (mut served, home) = (Served::start(&[]), Sandbox::with(&[]));
    let tab = |colour: &str| format!("void mainImage(out vec4 o, vec2 p) {{ o = {colour}; }}");
    let export = json!({"renderpass": [{"type": "image", "code": tab("vec4(0, 1, 0, 1)")}]});
    served.sandbox.write("toy/x.json", export.to_string());
    served.run_on("toy/x.json", &[]);
    let mut harness = student(&served.student, &home);
    shows(&mut harness, [0, 255, 0]);
    home.write("mine/x.Image.glsl", tab("vec4(1)"));
    shows(&mut harness, [255; 3]);
    until(&mut harness, "it has broken away", |harness| harness.query_by_label("On your own").is_some());
    tap(&mut harness, "Follow again");
    shows(&mut harness, [0, 255, 0]);
    drop(harness);

    served.sandbox.write("tabs/image.glsl", tab("texture(iChannel0, p)"));
    served.sandbox.write("tabs/bufferA.glsl", tab("vec4(1, 0, 0, 1)"));
    served.sandbox.write("tabs/bufferB.glsl", tab("vec4(0, 0, 1, 1)"));
    served.run_on("tabs", &[]);
    let mut harness = student(&served.student, &home);
    shows(&mut harness, [0, 0, 255]);
    std::fs::remove_file(served.sandbox.path("tabs/bufferB.glsl")).unwrap();
    shows(&mut harness, [255, 0, 0]);
}
