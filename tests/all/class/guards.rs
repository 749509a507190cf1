//! Who is let in, and what they may do.

use std::io::{Read, Write};

use serde_json::{Value, json};

use super::served::{Client, Served, connect};

#[test]
fn only_the_teacher_changes_anything() {
    let served = Served::start(&[]);
    for (method, path) in [("PUT", "values"), ("PUT", "scene"), ("PUT", "preset"), ("PUT", "step"), ("PUT", "camera")]
        .into_iter()
        .chain([("PUT", "clock"), ("POST", "step/next"), ("POST", "step/previous"), ("GET", "frame.png")])
    {
        let path = format!("/api/{path}");
        assert_eq!(served.request(method, &path, &[], b"").0, 401, "{path}");
        assert_eq!(served.with_code(served.student_code(), method, &path, "").0, 403, "{path}");
    }
    let mut student = Client::join(&served.student);
    assert_eq!(student.ask(json!({"order": {"values": {"red": 0}}}), "/refused/reason"), "forbidden");
    assert_eq!(served.colour(), [255, 0, 0]);

    let (status, state) = served.with_code(served.student_code(), "GET", "/api/state", "");
    let state = String::from_utf8(state).unwrap();
    assert!(status == 200 && !state.contains(&served.token) && !state.contains("hand_ins"));
    assert!(!String::from_utf8(served.request("GET", "/", &[], b"").1).unwrap().contains(served.student_code()));
}

#[test]
fn other_sites_and_other_host_names_are_refused() {
    let served = Served::start(&["--host-name", "teacher.test"]);
    let (host, code) = (served.url.trim_start_matches("http://"), served.student_code());
    let status = |path: &str, headers: &str| {
        let mut socket = connect(&served.url);
        write!(socket, "GET {path} HTTP/1.1\r\n{headers}\r\nAuthorization: Bearer {}\r\n\r\n", served.token).unwrap();
        let mut start = [0; 12];
        socket.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).parse::<u16>().unwrap()
    };
    for (headers, expected) in [
        (format!("Host: {host}\r\nOrigin: http://{host}"), 200),
        ("Host: localhost:1".into(), 200),
        ("Host: Teacher.test".into(), 200),
        ("Host: other.test".into(), 403),
        ("Host: localhost.other.test".into(), 403),
        ("Host: other.test@localhost".into(), 400),
        ("Accept: */*".into(), 400),
        (format!("Host: {host}\r\nOrigin: http://other.test"), 403),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
        (format!("Host: {host}\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: image"), 403),
        (format!("Host: {host}\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document"), 200),
    ] {
        assert_eq!(status("/api/state", &headers), expected, "{headers}");
    }
    let upgrade = "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    let from = |origin| {
        status(&format!("/class/{code}/stream"), &format!("Host: {host}\r\nOrigin: http://{origin}\r\n{upgrade}"))
    };
    assert_eq!((from(host), from("other.test")), (101, 403));
    for path in ["/web/../../Cargo.toml", "/web/%2e%2e%2fmod.rs", "/web/package.json", "/shaders/lib/unused.wgsl"] {
        assert_eq!(status(path, &format!("Host: {host}")), 404, "{path}");
    }
}

#[test]
fn guessing_is_rate_limited_and_the_teacher_is_never_locked_out() {
    let served = Served::start(&[]);
    let statuses: Vec<_> = (0..40).map(|guess| served.request("GET", &format!("/class/{guess}"), &[], b"").0).collect();
    assert_eq!(statuses[0], 401);
    assert!(statuses.contains(&429) && !statuses.contains(&200), "{statuses:?}");
    assert_eq!(served.state()["scene"]["name"], "paint");
}

#[test]
fn tabs_with_an_old_link_lock_nobody_out() {
    let mut served = Served::start(&[]);
    let old = [served.student_code().to_owned(), served.token.clone()];
    served.run(&["--new-links"]);
    for code in old.iter().cycle().take(100) {
        assert_eq!(served.request("GET", &format!("/class/{code}/stream"), &[], b"").0, 401);
    }
    assert_eq!(served.request("GET", &format!("/class/{}", served.student_code()), &[], b"").0, 200);
}

#[test]
fn a_browser_is_told_in_words_why_it_is_not_let_in() {
    let served = Served::start(&[]);
    let open = |path: &str| {
        let (status, page) = served.request("GET", path, &[("Accept", "text/html,*/*;q=0.8")], b"");
        (status, String::from_utf8(page).unwrap())
    };
    let link = format!("/class/{}", served.student_code());
    assert_eq!(open(&link).0, 200);
    assert_eq!(open(&format!("{link}/")), open(&link));
    for (path, expected, english, korean) in [
        ("/", 200, "Join the class", "수업에 들어가기"),
        ("/class/", 404, "Join the class", "수업에 들어가기"),
        ("/class/23456789abcd", 401, "out of date", "새 링크"),
        ("/class/23456789abcd/", 401, "out of date", "새 링크"),
        (&format!("{link}/more"), 404, "whole link", "끝까지"),
    ] {
        let (status, page) = open(path);
        assert!(status == expected && page.contains(english) && page.contains(korean), "{path}: {status} {page}");
    }
    assert!(served.request("GET", "/class/", &[], b"").1.starts_with(br#"{"error""#));
}

#[test]
fn links_outlast_a_restart_until_they_are_renewed() {
    let mut served = Served::start(&[]);
    let (student, token) = (served.student.clone(), served.token.clone());
    served.run(&[]);
    assert_eq!((&served.student, &served.token), (&student, &token));
    served.run(&["--new-links"]);
    assert_eq!(served.with_code(&token, "GET", "/api/state", "").0, 401);
    assert_ne!(served.student, student);
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let served = Served::start(&[]);
    let errors = served.sandbox.fail(&["serve", "course", "--port", served.url.rsplit(':').next().unwrap()]);
    assert!(errors.contains("cannot listen") && errors.contains("another port"), "{errors}");
}

fn any_json(random: &mut fastrand::Rng, depth: usize) -> Value {
    const WORDS: [&str; 22] = [
        "orders",
        "order",
        "values",
        "params.red",
        "params.turns",
        "gain",
        "camera",
        "distance",
        "move",
        "orbit",
        "pan",
        "zoom",
        "pointer",
        "position",
        "preset",
        "play",
        "start",
        "fetch",
        "save",
        "watch",
        "video",
        "풀",
    ];
    let word = |random: &mut fastrand::Rng| WORDS[random.usize(..WORDS.len())].to_owned();
    match random.usize(if depth == 0 { 0..3 } else { 0..8 }) {
        0 => json!([0.0, -1.0, 0.5, 1e30, -1e300, 4e9][random.usize(..6)]),
        1 => word(random).into(),
        2 => [json!(null), json!(true)][random.usize(..2)].clone(),
        3 => (0..random.usize(..4)).map(|_| any_json(random, depth - 1)).collect(),
        _ => json!({ word(random): any_json(random, depth - 1) }),
    }
}

#[test]
fn no_message_from_a_student_disturbs_the_class() {
    let served = Served::start(&[]);
    let (mut random, mut student) = (fastrand::Rng::with_seed(6), Client::join(&served.student));
    for _ in 0..300 {
        let anything = any_json(&mut random, 3);
        let number = any_json(&mut random, 0);
        let shapes = [
            json!({"orders": [{"command": {"set": ["red", [number]]}}]}),
            json!({"orders": [{"save": {"name": "shaders/paint/main.wgsl", "text": "", "replaces": ""}}]}),
            json!({"orders": anything}),
            json!({"order": anything}),
            anything,
        ];
        student.send(shapes[random.usize(..shapes.len())].clone());
    }
    student.watch().rests_at([255, 0, 0]);
    assert_eq!((served.colour(), &served.state()["settings"]["values"]), ([255, 0, 0], &json!({})));

    let mut greedy = Client::join(&served.student);
    _ = greedy.0.send("x".repeat(300 << 10).into());
    let end = std::iter::repeat_with(|| greedy.0.read()).find_map(Result::err).unwrap();
    assert!(!matches!(&end, tungstenite::Error::Io(error) if error.kind() == std::io::ErrorKind::WouldBlock), "{end}");
}
