//! `sward join`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Stdio;
use std::sync::Arc;

use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use sward::class::join;
use sward::playground::Command;
use sward::protocol::Kind;
use sward::runtime::Runtime;
use sward::ui::Following;

use super::served::{MAIN, Process, SHADER, Served};
use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, colour, gpu, wait_until};

const COPY: &str = "mine/shaders/paint/main.wgsl";

#[test]
fn a_second_process_mirrors_the_files_and_never_loses_an_edit() {
    let mut served = Served::start(&[]);
    let home = Sandbox::with(&[("mine/shaders/lib/blue.wgsl", "// From last week.")]);
    let mut command = home.command(&["join", &served.student, "mine", "--files-only"]);
    let mut student =
        Process(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut lines = BufReader::new(student.0.stdout.take().unwrap()).lines();
    let mut says = |words: &str| assert!(lines.any(|line| line.unwrap().contains(words)), "{words}");
    says("Following");
    assert_eq!(home.read(COPY), SHADER);
    assert_eq!(home.read("mine/my-edits/1/shaders/lib/blue.wgsl"), "// From last week.");
    assert!(!home.path("mine/shaders/lib/unused.wgsl").exists());
    assert_eq!(home.render(&["mine", "--preset", "dark", "--size", "8x8"])[(0, 0)].0, [51, 0, 0]);

    served.stop();
    served.sandbox.write(MAIN, format!("// Second.\n{SHADER}"));
    std::fs::remove_file(served.sandbox.path("course/presets/paint/dark.ron")).unwrap();
    served.run(&[]);
    wait_until("it has caught up", || home.read(COPY).starts_with("// Second."));
    wait_until("the deleted preset has gone", || !home.path("mine/presets/paint/dark.ron").exists());

    home.write(COPY, "// Mine.");
    served.sandbox.write(MAIN, format!("// Third.\n{SHADER}"));
    says("broken away");
    assert_eq!(home.read(COPY), "// Mine.");
    writeln!(student.0.stdin.as_mut().unwrap()).unwrap();
    says("my-edits");
    wait_until("it follows again", || home.read(COPY).starts_with("// Third."));
    assert_eq!(home.read("mine/my-edits/2/shaders/paint/main.wgsl"), "// Mine.");
}

#[test]
fn the_window_mirrors_the_teacher_breaks_away_and_comes_back() {
    let served = Served::start(&[]);
    let home = Sandbox::with(&[]);
    let (follower, scene) = join(&served.student, &home.path("mine")).unwrap();
    let mut harness = headless_ui(Runtime::new(gpu().clone(), scene, &Default::default(), Arc::new(|| ())));
    harness.state_mut().workbench.class = Box::new(Following::new(follower));
    let shows = |harness: &mut _, wanted| {
        until(harness, "the colour", |harness| colour(&harness.state().playground) == Some(wanted))
    };
    shows(&mut harness, [255, 0, 0]);

    served.put("step", json!({"index": 1}));
    served.put("camera", json!({"yaw": 2.0}));
    served.put("clock", json!({"time": 77.0}));
    served.put("values", json!({"green": 0.4}));
    shows(&mut harness, [51, 102, 0]);
    let playground = &harness.state().playground;
    assert_eq!((playground.step().unwrap().0, playground.camera().yaw), (1, 2.0));
    assert_eq!((playground.clock().time, playground.clock().playing), (77.0, false));

    harness.get_by_label("Break away").click();
    settle(&mut harness);
    harness.state_mut().playground.apply(Command::Set("green".into(), vec![0.0])).unwrap();
    home.write(COPY, SHADER.replace("BLUE,", "1.0,"));
    served.put("values", json!({"red": 1}));
    shows(&mut harness, [51, 0, 255]);
    harness.get_by_label("Follow again").click();
    shows(&mut harness, [255, 102, 0]);
    harness.get_by_label("Back to my edits").click();
    shows(&mut harness, [51, 0, 255]);

    harness.get_by_label("Follow again").click();
    served.put("scene", json!({"name": "풀"}));
    shows(&mut harness, [0, 200, 0]);
    let HeadlessUi { workbench, playground, .. } = harness.state_mut();
    workbench.apply(playground, Command::RenderScale(Some(0.5)));
    until(&mut harness, "a change has broken away", |harness| harness.query_by_label("On your own").is_some());
}

/// A server of the test's own, which offers one file under any name.
fn offering(name: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let link = format!("http://{}/class/code", listener.local_addr().unwrap());
    let files = json!({"main": "main.wgsl", "hashes": {"main.wgsl": "1", name: "2"}});
    std::thread::spawn(move || {
        let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        let messages: [Value; 2] =
            [json!({"hello": {"version": 1, "role": "student", "now": 0}}), json!({"state": {"files": files}})];
        messages.iter().for_each(|message| socket.send(message.to_string().into()).unwrap());
        while socket.read().is_ok() {
            _ = socket.send(Kind::FilePart.pack(0.0, b"sent").into());
            _ = socket.send(Kind::FileEnd.pack(0.0, b"").into());
        }
    });
    link
}

#[test]
fn files_land_only_inside_the_folder_whatever_the_server_sends() {
    let home = Sandbox::with(&[("outside/x.wgsl", "untouched"), ("mine/my-edits/1/x.wgsl", "untouched")]);
    let absolute = home.path("outside/x.wgsl").display().to_string();
    let mut names = vec!["../outside/x.wgsl", r"..\outside\x.wgsl", "a/../../outside/x.wgsl", &absolute];
    names.extend(["My-Edits/1/x.wgsl", ".git/hooks/x.md", "run.sh"]);
    #[cfg(unix)]
    for (link, target, name) in [("mine/door", "outside", "door/x.wgsl"), ("mine/x.wgsl", "outside/x.wgsl", "x.wgsl")] {
        std::os::unix::fs::symlink(home.path(target), home.path(link)).unwrap();
        names.push(name);
    }
    for name in names {
        let errors = home.fail(&["join", &offering(name), "mine", "--files-only"]);
        assert!(errors.contains("unsafe name") || errors.contains("through a link"), "{name}: {errors}");
    }
    assert_eq!([home.read("outside/x.wgsl"), home.read("mine/my-edits/1/x.wgsl")], ["untouched"; 2]);
    assert!(!home.path("mine/main.wgsl").exists());

    join(&offering("lib/풀.wgsl"), &home.path("mine")).unwrap();
    assert_eq!(home.read("mine/lib/풀.wgsl"), "sent");
}

#[test]
fn a_wrong_link_is_a_clear_error_and_makes_no_folder() {
    let served = Served::start(&[]);
    let join = |link: &str| served.sandbox.fail(&["join", link, "mine", "--files-only"]);
    assert!(join(&served.url).contains("not the link of a class"));
    assert!(join(&format!("{}x", served.student)).contains("code is wrong"));
    assert!(!served.sandbox.path("mine").exists());
}
