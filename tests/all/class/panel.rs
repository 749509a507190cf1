//! "Start class" in the window.

use std::net::TcpStream;
use std::sync::Arc;

use egui_kittest::kittest::Queryable;
use sward::app::class_panel::Teaching;
use sward::class::Links;
use sward::class::join;
use sward::params::Pointer;
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::ui::Following;

use super::served::{Client, MAIN, SHADER, course};
use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{colour, gpu};

pub fn class_links(headless_ui: &HeadlessUi) -> Option<Links> {
    let panel: &dyn std::any::Any = &*headless_ui.workbench.class;
    panel.downcast_ref::<Teaching>()?.class.as_ref().map(|class| class.links().clone())
}

#[test]
fn the_window_starts_a_class_counts_it_and_ends_it() {
    let sandbox = course();
    let mut harness = headless_ui(sandbox.playground(MAIN));
    assert!(class_links(harness.state()).is_none());
    harness.get_by_label("Start class").click();
    settle(&mut harness);
    let links = class_links(harness.state()).unwrap();
    assert!(links.url.starts_with("http://127.0.0.1:"));
    harness.get_by_label(&links.student);
    harness.get_by_label("QR code");
    assert!(harness.query_by_label("The remote control’s QR code").is_none());

    let mut student = Client::join(&links.student).watch();
    student.rests_at([255, 0, 0]);
    until(&mut harness, "it is counted", |harness| harness.query_by_label("1 following").is_some());

    harness.get_by_label("New links").click();
    settle(&mut harness);
    let renewed = class_links(harness.state()).unwrap();
    assert_ne!(renewed.student, links.student);

    let witness = TcpStream::connect(renewed.url.trim_start_matches("http://")).unwrap();
    harness.get_by_label("End class").click();
    settle(&mut harness);
    assert!(class_links(harness.state()).is_none());
    assert_eq!(witness.peek(&mut [0]).unwrap_or(0), 0);
}

#[test]
fn a_new_window_offers_to_resume_the_class() {
    let sandbox = course();
    let start = |scene: &str| {
        let options = sward::runtime::Options { state_folder: Some(sandbox.path("state")), ..Default::default() };
        let place = sward::course::SceneRef::of_file(&sandbox.path(scene));
        let mut harness = headless_ui(Runtime::new(gpu().clone(), place, &options, Arc::new(|| ())));
        until(&mut harness, "it has built", |harness| harness.state().playground.is_running());
        harness.get_by_label("Start class").click();
        settle(&mut harness);
        harness
    };
    let mut harness = start(MAIN);
    for command in [Command::LessonStep(1), Command::Set("green".into(), vec![0.4])] {
        harness.state_mut().playground.apply(command).unwrap();
    }
    settle(&mut harness);
    drop(harness);
    let mut harness = start("course/shaders/풀/main.wgsl");
    harness.get_by_label("Resume the class at paint · 2").click();
    until(&mut harness, "it is back", |harness| colour(&harness.state().playground) == Some([51, 102, 0]));
}

#[test]
fn a_follower_gets_the_pointer_and_the_unsaved_text() {
    let sandbox = course();
    let shader = SHADER.replace("time: f32,", "time: f32, mouse: vec4f,").replace("params.green,", "params.mouse.z,");
    sandbox.write(MAIN, &shader);
    let mut teacher = sandbox.playground(MAIN);
    let options = sward::class::Options { port: 0, ..Default::default() };
    let mut class = sward::class::Class::start(&options, Arc::new(|| ())).unwrap();
    teacher.apply(Command::Pointer(Pointer { position: [0.25, 0.5], over: true, down: true })).unwrap();
    teacher.apply(Command::Overlay(sandbox.path(MAIN), Some(shader.replace("BLUE,", "1.0,").into()))).unwrap();
    class.exchange(&mut teacher);

    let (follower, scene) = join(&class.links().student, &sandbox.path("mine")).unwrap();
    let mut harness = headless_ui(Runtime::new(gpu().clone(), scene, &Default::default(), Arc::new(|| ())));
    harness.state_mut().workbench.class = Box::new(Following::new(follower));
    until(&mut harness, "both show", |harness| colour(&harness.state().playground) == Some([255; 3]));
    assert_eq!(harness.state().playground.pointer().position, [0.25, 0.5]);
}

#[test]
fn a_follower_gets_the_keys_and_lets_them_go_on_breaking_away() {
    let sandbox = course();
    let shader =
        SHADER.replace("time: f32,", "time: f32, key_space: f32,").replace("params.green,", "params.key_space,");
    sandbox.write(MAIN, &shader);
    let mut teacher = sandbox.playground(MAIN);
    let options = sward::class::Options { port: 0, ..Default::default() };
    let mut class = sward::class::Class::start(&options, Arc::new(|| ())).unwrap();
    teacher.apply(Command::Keys(vec![32].into())).unwrap();
    class.exchange(&mut teacher);

    let (follower, scene) = join(&class.links().student, &sandbox.path("mine")).unwrap();
    let mut harness = headless_ui(Runtime::new(gpu().clone(), scene, &Default::default(), Arc::new(|| ())));
    harness.state_mut().workbench.class = Box::new(Following::new(follower));
    let green = |playground: &Runtime| colour(playground).map(|[_, green, _]| green);
    until(&mut harness, "the key shows", |harness| green(&harness.state().playground) == Some(255));
    harness.get_by_label("Break away").click();
    until(&mut harness, "it is let go", |harness| green(&harness.state().playground) == Some(0));
}
