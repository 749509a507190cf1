//! A server that is killed, and started again.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::served::{MAIN, Served, course};
use crate::support::wait_until;

fn position(served: &Served) -> Value {
    let state = served.state();
    let (scene, step, clock) = (&state["scene"]["name"], &state["step"]["index"], &state["clock"]);
    json!([scene, step, state["preset"], state["settings"], clock["playing"], clock["time"]])
}

#[test]
fn the_class_goes_on_where_it_was() {
    let sandbox = course();
    sandbox.write("course/shaders/course.ron", r#"(scenes: ["풀", "paint"])"#);
    let mut served = Served::of(sandbox, &[]);
    served.put("scene", json!({"name": "paint"}));
    served.put("step", json!({"index": 1}));
    served.put("camera", json!({"yaw": 0.25}));
    served.put("clock", json!({"time": 3.5}));
    served.put("values", json!({"green": 0.4}));
    let before = position(&served);
    assert_eq!((&before[2], &before[4]), (&json!("dark"), &json!(false)));
    for _ in 0..2 {
        served.run(&[]);
        assert_eq!((position(&served), served.colour()), (before.clone(), [51, 102, 0]));
    }

    served.sandbox.write("course/shaders/paint/lesson.en.md", "# Paint\n## Red\nFirst.\n");
    served.sandbox.write("course/shaders/paint/lesson.ko.md", "# 칠하기\n## 빨강\n첫째.\n");
    served.run(&[]);
    assert_eq!(served.colour(), [51, 102, 0], "the step has gone, and the rest stays");
    served.stop();
    std::fs::remove_dir_all(served.sandbox.path("course/shaders/paint")).unwrap();
    served.run(&[]);
    assert_eq!(served.state()["scene"]["name"], "풀");
}

#[test]
fn the_same_command_resumes_and_another_wins() {
    let mut served = Served::start(&[]);
    let scene = |served: &Served| served.state()["scene"]["name"].clone();
    served.put("scene", json!({"name": "풀"}));
    served.run_on(MAIN, &[]);
    assert_eq!(scene(&served), "paint");

    served.run_on(MAIN, &["--preset", "dark"]);
    assert_eq!(served.colour(), [51, 0, 0]);
    served.put("scene", json!({"name": "풀"}));
    served.run_on(MAIN, &["--preset", "dark"]);
    assert_eq!(scene(&served), "풀");

    served.sandbox.write("other/shaders/lone/main.wgsl", crate::support::flat([0, 0, 9]));
    served.run_on("other", &[]);
    assert_eq!(scene(&served), "lone");
    served.run(&[]);
    assert_eq!(scene(&served), "풀");
}

#[test]
fn solutions_are_sent_after_a_restart_but_not_to_the_next_class() {
    let sandbox = course();
    sandbox.write("course/shaders/paint/lesson.en.md", "# Paint\n## Red\n@exercise\nWhy?\n@solution\nBecause.\n");
    let mut served = Served::of(sandbox, &[]);
    served.put("step", json!({"index": 0}));
    super::hand_ins::order(&served, json!({"solutions": true}));
    let is_sent = |served: &Served| served.state()["lesson"].to_string().contains("Because.");
    crate::support::wait_until("it is sent", || is_sent(&served));
    served.run(&[]);
    assert!(is_sent(&served));

    served.stop();
    let yesterday = SystemTime::now() - Duration::from_secs(24 * 3600);
    for file in served.sandbox.path(".state/classes").read_dir().unwrap() {
        File::options().write(true).open(file.unwrap().path()).unwrap().set_modified(yesterday).unwrap();
    }
    served.run(&[]);
    assert_eq!((is_sent(&served), &served.state()["step"]["index"]), (false, &json!(0)));
}

#[test]
#[cfg(unix)]
fn sigterm_ends_it_in_order_and_keeps_the_last_tweak() {
    let mut served = Served::start(&[]);
    served.put("values", json!({"green": 0.375}));
    assert!(served.terminate());
    let kept = served.sandbox.path(".state/tweaks").read_dir().unwrap().flatten();
    assert!(kept.flat_map(|file| std::fs::read_to_string(file.path())).any(|text| text.contains("0.375")));
}

#[test]
fn students_get_the_teachers_sound_also_after_a_restart() {
    let mut served = Served::of(crate::sound::files::with_tones_in(course()), &[]);
    for _ in 0..2 {
        served.run_on("a.wgsl", &["--audio", "소리 1.WAV", "--time", "1.5"]);
        served.put("clock", json!({"time": 1.5, "playing": false}));
        wait_until("it hears", || served.colour()[1] > 120);
        wait_until("it is shared", || served.state()["files"]["hashes"]["a.sound.wav"].is_string());
    }
}
