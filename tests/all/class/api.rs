//! The HTTP API, and what is shared of the teacher's disk.

use std::io::{BufRead, BufReader, Cursor, Read, Write};

use serde_json::{Value, json};

use super::served::{Client, MAIN, SHADER, Served, connect, course};
use crate::support::wait_until;

#[test]
fn values_presets_steps_and_scenes_show_in_the_state_and_the_frame() {
    let served = Served::start(&[]);
    assert!(served.url.starts_with("http://127.0.0.1:"));
    assert_eq!(served.colour(), [255, 0, 0]);

    let state = served.put("values", json!({"red": 0.4, "params.green": 1}));
    assert_eq!((&state["values"]["params.red"], served.colour()), (&json!(0.4), [102, 255, 0]));
    served.put("values", json!({"green": null, "gain": 0.5}));
    assert_eq!(served.colour(), [51, 0, 0]);

    assert_eq!(served.put("preset", json!({"name": "dark"}))["preset"], "dark");
    assert_eq!(served.put("preset", json!({"name": null}))["values"]["params.red"], 1.0);
    let state = served.put("step", json!({"index": 1}));
    assert_eq!(state["lesson"]["ko"]["text"], "<p><strong>둘째.</strong></p>\n");
    assert_eq!(
        (&state["clock"]["time"], &state["clock"]["playing"], served.colour()),
        (&json!(2.0), &json!(false), [51, 0, 0])
    );
    served.call("POST", "/api/step/previous", "");
    assert_eq!(served.state()["step"]["index"], 0);

    assert_eq!(served.put("scene", json!({"name": "풀"}))["scene"]["main"], "shaders/풀/main.wgsl");
    assert_eq!(served.colour(), [0, 200, 0]);
}

#[test]
fn what_a_camera_leaves_out_is_the_scene_s() {
    let sandbox = course();
    sandbox.write("course/shaders/paint/scene.ron", "(camera: (distance: 7, target: (1, 2, 3)))");
    let camera = &Served::of(sandbox, &[]).put("camera", json!({"yaw": 2}))["camera"];
    assert_eq!(*camera, json!({"yaw": 2.0, "pitch": 0.5, "distance": 7.0, "target": [1.0, 2.0, 3.0]}));
}

#[test]
fn a_step_can_show_a_variable_without_a_window() {
    let sandbox = course();
    sandbox.write(MAIN, "@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {\n let tint = vec3f(0.0, 0.0, min(at.x * 9.0, 1.0));\n return vec4f(tint.bgr, 1.0); }");
    sandbox.write("course/shaders/paint/lesson.en.md", "## Tint\n@show(tint)\nBlue.\n");
    sandbox.write("course/shaders/paint/lesson.ko.md", "## 색조\n@show(tint)\n파랑.\n");
    let served = Served::of(sandbox, &[]);
    assert_eq!(served.colour(), [255, 0, 0]);
    served.put("step", json!({"index": 0}));
    wait_until("the variable is the picture", || served.colour() == [0, 0, 255]);
}

#[test]
fn a_bad_request_is_explained_and_changes_nothing() {
    let served = Served::start(&[]);
    served.put("values", json!({"green": 0.3}));
    let before = served.put("clock", json!({"time": 5, "playing": false}));
    let large = format!("{{\"red\": [{}0]}}", "0,".repeat(132_000));
    for (method, path, body, status, says) in [
        ("PUT", "/api/values", r#"{"green": 0.1, "redd": 1}"#, 400, "did you mean `red`"),
        ("PUT", "/api/values", r#"{"green": 0.1, "red": [1, 2]}"#, 400, "takes 1 number"),
        ("PUT", "/api/values", r#"{"red": "much"}"#, 400, "takes a number"),
        ("PUT", "/api/values", r#"{"turns": -1}"#, 400, "does not fit in u32"),
        ("PUT", "/api/values", r#"{"red": 1e999}"#, 400, "out of range"),
        ("PUT", "/api/values", "[", 400, "does not fit"),
        ("PUT", "/api/values", &large, 413, "at most"),
        ("PUT", "/api/scene", r#"{"name": "course/shaders/lib/unused.wgsl"}"#, 400, "no scene"),
        ("PUT", "/api/preset", r#"{"name": "../../x.ron"}"#, 400, "no preset"),
        ("PUT", "/api/preset", "{}", 400, "missing field `name`"),
        ("PUT", "/api/step", r#"{"index": 9}"#, 400, "no step"),
        ("PUT", "/api/camera", r#"{"distance": 0}"#, 400, "distance"),
        ("PUT", "/api/clock", r#"{"time": -1}"#, 400, "seconds"),
        ("PUT", "/api/clock", r#"{"playing": true, "time": -1}"#, 400, "seconds"),
        ("PUT", "/api/clock", r#"{"playing": true, "time": 1e30}"#, 400, "seconds"),
        ("PUT", "/api/clock", r#"{"time": 1, "playing": 1}"#, 400, "boolean"),
        ("PUT", "/api/camera", r#"{"yaw": 1, "distance": -1}"#, 400, "distance"),
        ("PUT", "/api/values", r#"{"green": null, "turns": -1}"#, 400, "does not fit in u32"),
        ("POST", "/api/values", "{}", 405, "method"),
        ("GET", "/api/nothing", "", 404, "nothing"),
    ] {
        let (got, answer) = served.with_code(&served.token, method, path, body);
        let answer: Value = serde_json::from_slice(&answer).unwrap();
        assert!(got == status && answer["error"].as_str().unwrap().contains(says), "{path} {body:.40}: {got} {answer}");
        let after = served.state();
        for section in ["scene", "preset", "settings", "step", "clock"] {
            assert_eq!(after[section], before[section], "{path} {body:.40}");
        }
    }
}

#[test]
fn the_open_scene_is_suggested_once() {
    let served = Served::start(&[]);
    let (_, answer) = served.with_code(&served.token, "PUT", "/api/scene", r#"{"name": "zzz"}"#);
    assert_eq!(String::from_utf8_lossy(&answer).matches("`paint`").count(), 1);
}

#[test]
fn the_event_stream_brings_changes_and_diagnostics() {
    let served = Served::start(&[]);
    let host = served.url.trim_start_matches("http://");
    let mut socket = connect(&served.url);
    write!(socket, "GET /api/events HTTP/1.0\r\nHost: {host}\r\nAuthorization: Bearer {}\r\n\r\n", served.token)
        .unwrap();
    let lines = BufReader::new(socket).lines().map(Result::unwrap);
    let mut events = lines.filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data: ")?).ok());
    let mut next = |pointer: &str| events.find_map(|event| event.pointer(pointer).cloned()).unwrap();
    assert_eq!(next("/state/scene/name"), "paint");
    served.put("values", json!({"green": 0.25}));
    assert_eq!(next("/state/values"), json!({"params.green": 0.25}));
    served.sandbox.write(MAIN, SHADER.replace("BLUE", "BLEU"));
    let problem = next("/state/diagnostics/0");
    assert_eq!((&problem["file"], &problem["line"]), (&json!("shaders/paint/main.wgsl"), &json!(25)));
}

#[test]
fn the_download_runs_and_holds_only_what_the_scene_uses() {
    let sandbox = course();
    sandbox.write("private/shared.wgsl", "#include \"deeper.wgsl\"\n");
    sandbox.write("private/deeper.wgsl", "const BLUE = 1.0;\n");
    sandbox.write(MAIN, SHADER.replace("../lib/blue.wgsl", &sandbox.path("private/shared.wgsl").display().to_string()));
    let served = Served::of(sandbox, &[]);
    let (status, zip) = served.request("GET", &format!("/class/{}/scene.zip", served.student_code()), &[], b"");
    assert_eq!(status, 200);
    for told in [String::from_utf8_lossy(&zip).into_owned(), served.state().to_string()] {
        assert!(!told.contains("SECRET") && !told.contains("private"), "{told}");
    }
    zip::ZipArchive::new(Cursor::new(zip)).unwrap().extract(served.sandbox.path("unpacked")).unwrap();
    std::fs::remove_dir_all(served.sandbox.path("private")).unwrap();
    let picture = served.sandbox.render(&["unpacked/paint", "--preset", "dark", "--size", "8x8"]);
    assert_eq!(picture[(0, 0)].0, [51, 0, 255]);
}

#[test]
fn an_image_is_shared_even_while_the_shader_is_broken() {
    let sandbox = course();
    image::RgbImage::new(2, 2).save(sandbox.path("course/shaders/paint/dots.png")).unwrap();
    sandbox.write("course/shaders/paint/scene.ron", r#"(resources: {"dots": Image(file: "dots.png")})"#);
    let shader = "@group(0) @binding(0) var dots: texture_2d<f32>;
        @fragment fn paint() -> @location(0) vec4f { return textureLoad(dots, vec2i(0), 0); }";
    sandbox.write(MAIN, shader);
    let served = Served::of(sandbox, &[]);
    let has_image = || served.state()["files"]["hashes"].get("shaders/paint/dots.png").is_some();
    wait_until("the image is shared", has_image);
    served.sandbox.write(MAIN, "broken");
    wait_until("the error shows", || served.state()["diagnostics"][0]["severity"] == "error");
    assert!(has_image());
}

#[test]
fn a_file_from_outside_that_is_no_shader_stays_private_even_if_included() {
    let sandbox = course();
    sandbox.write("diary.txt", "SECRET words\n");
    sandbox.write(MAIN, SHADER.replace("../lib/blue.wgsl", "../../../diary.txt"));
    let served = Served::of(sandbox, &[]);
    let state = served.state();
    assert_eq!(state["diagnostics"][0]["file"], "diary.txt");
    let folder = served.sandbox.path("");
    let told = state.to_string();
    assert!(!told.contains("SECRET") && !told.contains(folder.file_name().unwrap().to_str().unwrap()), "{told}");

    let mut student = Client::join(&served.student);
    let absolute = served.sandbox.path("diary.txt").display().to_string();
    for name in ["diary.txt", "../diary.txt", &absolute, "shaders/lib/unused.wgsl", "shaders/paint/notes.md"] {
        assert_eq!(student.ask(json!({"fetch": name}), "/refused/reason"), "missing");
    }
}

#[test]
fn a_step_is_answered_only_once_a_needless_body_has_been_read() {
    let served = Served::start(&[]);
    for way in ["next", "previous"] {
        let mut socket = connect(&served.url);
        let headers = "Host: localhost\r\nConnection: close\r\nContent-Length: 2\r\nExpect: 100-continue";
        write!(socket, "POST /api/step/{way} HTTP/1.1\r\n{headers}\r\nAuthorization: Bearer {}\r\n\r\n", served.token)
            .unwrap();
        let mut answer = String::new();
        (&socket).take(12).read_to_string(&mut answer).unwrap();
        assert_eq!(answer, "HTTP/1.1 100");
        socket.write_all(b"{}").unwrap();
        socket.read_to_string(&mut answer).unwrap();
        assert!(answer.contains("HTTP/1.1 200") && answer.ends_with('}'), "{answer}");
    }
}
