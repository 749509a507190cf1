//! The wall in the teacher's window, and a student's side of it in `sward join`.

use std::sync::Arc;

use egui::{Event, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;
use sward::class::join;
use sward::playground::Command;
use sward::runtime::{Options, Runtime};
use sward::ui::Following;

use super::hand_ins::{hand_in, listed, order, work};
use super::panel::class_links;
use super::served::{MAIN, SHADER, Served, course};
use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, colour, gpu};

type Window = Harness<'static, HeadlessUi>;

fn student(link: &str, home: &Sandbox) -> Window {
    let (follower, scene) = join(link, &home.path("mine")).unwrap();
    let options = Options { state_folder: Some(home.path(".state")), ..Options::default() };
    let mut window = headless_ui(Runtime::new(gpu().clone(), scene, &options, Arc::new(|| ())));
    window.state_mut().workbench.class = Box::new(Following::new(follower));
    until(&mut window, "it has a picture", |window| colour(&window.state().playground).is_some());
    window
}

fn press(window: &mut Window, label: &str) {
    window.get_by_role_and_label(egui::Role::Button, label).click();
    settle(window);
}

fn hand_in_as(window: &mut Window, name: &str) {
    press(window, "Hand in");
    window.get_by_label("Name").type_text(name);
    settle(window);
    press(window, "Send");
}

/// Runs both until the first shows this.
fn until_shown(window: &mut Window, other: &mut Window, label: &str) {
    until(window, label, |window| {
        other.step();
        window.query_all_by_label_contains(label).next().is_some()
    });
    settle(window);
}

fn teacher(sandbox: &Sandbox) -> (Window, String) {
    let mut window = headless_ui(sandbox.playground(MAIN));
    press(&mut window, "Start class");
    let link = class_links(window.state()).unwrap().student;
    (window, link)
}

#[test]
fn a_click_shows_a_students_saved_edit_and_one_more_returns() {
    let (sandbox, home) = (course(), Sandbox::with(&[]));
    let (mut teacher, link) = teacher(&sandbox);
    let mut student = student(&link, &home);
    assert!(!student.state().playground.offers_solutions());
    hand_in_as(&mut student, "प्रिया शर्मा");
    until_shown(&mut student, &mut teacher, "The teacher has your work");
    press(&mut teacher, "Open the wall");
    until_shown(&mut teacher, &mut student, "प्रिया शर्मा: Following");

    home.write("mine/shaders/paint/main.wgsl", SHADER.replace("BLUE,", "oops,"));
    until_shown(&mut teacher, &mut student, "प्रिया शर्मा: Stuck");
    home.write("mine/shaders/paint/main.wgsl", SHADER.replace("BLUE,", "1.0 /* mine */,"));
    until_shown(&mut teacher, &mut student, "प्रिया शर्मा: Working");
    until(&mut teacher, "there is a thumbnail", |window| {
        student.step();
        window.ctx.tex_manager().read().allocated().any(|(_, texture)| texture.name == "thumbnails")
    });
    teacher.get_by_role_and_label(egui::Role::CheckBox, "Send solutions").click();
    until(&mut student, "solutions are offered", |window| {
        teacher.step();
        window.state().playground.offers_solutions()
    });

    press(&mut teacher, "प्रिया शर्मा: Working");
    until_shown(&mut teacher, &mut student, "The student’s picture");
    teacher.get_by_label_contains("/* mine */");
    assert!(teacher.query_by_label_contains("प्रिया").is_none());
    until_shown(&mut student, &mut teacher, "The student’s picture");
    press(&mut student, "Hide");
    student.get_by_label("On your own");

    press(&mut teacher, "Back to the lesson");
    teacher.get_by_label("Picture");
    assert_eq!(colour(&teacher.state().playground), Some([255, 0, 0]));
}

#[test]
fn a_double_tap_dismisses_one_and_undo_brings_it_back() {
    let sandbox = course();
    let (mut teacher, link) = teacher(&sandbox);
    ["Ann", "Bob", "Cy"].into_iter().for_each(|name| _ = hand_in(&link, work(name, name, 0.4)));
    press(&mut teacher, "Wall");
    press(&mut teacher, "Handed in 3");
    let pos = teacher.get_by_label("Dismiss: Bob").rect().center();
    for name in ["Di", "Ed"] {
        for pressed in [true, false] {
            teacher.event(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Default::default(),
            });
        }
        settle(&mut teacher);
        hand_in(&link, work(name, name, 0.4));
        settle(&mut teacher);
    }
    teacher.get_by_label("Handed in 4");
    press(&mut teacher, "Undo: Bob");
    teacher.get_by_label("Handed in 5");
    press(&mut teacher, "Keep: Ann");
    assert!(sandbox.read("course/presets/paint/from Ann.ron").contains("0.4"));
}

#[test]
fn a_hand_in_made_during_a_drop_is_sent_even_after_a_reload() {
    let (mut served, home) = (Served::start(&[]), Sandbox::with(&[]));
    let mut window = student(&served.student, &home);
    served.stop();
    let HeadlessUi { playground, workbench, .. } = window.state_mut();
    workbench.apply(playground, Command::Set("green".into(), vec![0.4]));
    hand_in_as(&mut window, "하늘");
    window.get_by_label("Sending…");
    drop(window);

    served.run(&[]);
    let mut window = student(&served.student, &home);
    until(&mut window, "it is confirmed", |window| window.query_by_label("Hand in").is_some());
    assert_eq!(listed(&served, "name"), ["하늘"]);
    order(&served, json!({"show": listed(&served, "id")[0]}));
    assert_eq!(served.colour(), [255, 102, 0]);
}

#[test]
fn a_window_that_wakes_up_does_not_replace_a_later_hand_in() {
    let (mut served, home) = (Served::start(&[]), Sandbox::with(&[]));
    let mut asleep = student(&served.student, &home);
    served.stop();
    hand_in_as(&mut asleep, "하늘");

    served.run(&[]);
    let mut window = student(&served.student, &home);
    let confirmed = |window: &mut Window| {
        until(window, "it is confirmed", |window| window.query_by_label("Hand in").is_some());
    };
    confirmed(&mut window);
    let HeadlessUi { playground, workbench, .. } = window.state_mut();
    workbench.apply(playground, Command::Set("green".into(), vec![0.4]));
    press(&mut window, "Hand in");
    press(&mut window, "Send");
    confirmed(&mut window);
    confirmed(&mut asleep);
    order(&served, json!({"show": listed(&served, "id")[0]}));
    assert_eq!(served.colour(), [255, 102, 0]);
}

#[test]
fn solutions_reach_a_student_who_is_on_their_own() {
    let (sandbox, home) = (course(), Sandbox::with(&[]));
    sandbox.write("course/shaders/paint/lesson.en.md", "## Try\n@exercise\nTry.\n@solution\nANSWER\n");
    let served = Served::of(sandbox, &[]);
    let mut window = student(&served.student, &home);
    let mine = SHADER.replace("BLUE,", "1.0,");
    home.write("mine/shaders/paint/main.wgsl", &mine);
    until(&mut window, "they have broken away", |window| window.query_by_label("On your own").is_some());
    order(&served, json!({"solutions": true}));
    until(&mut window, "it is there", |window| {
        window.state().playground.lesson().unwrap().steps[0].solution == "ANSWER\n"
    });
    assert_eq!(home.read("mine/shaders/paint/main.wgsl"), mine);
    window.get_by_label("On your own");
}
