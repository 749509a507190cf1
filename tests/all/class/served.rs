//! `sward serve` on a small course, and a client that speaks its protocol.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use sward::protocol::Kind;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::support::{Sandbox, flat, wait_until};

pub const MAIN: &str = "course/shaders/paint/main.wgsl";
/// The top half is the colour of the fields. The bottom half moves, if `speed` is not 0.
pub const SHADER: &str = r#"#include "../lib/blue.wgsl"

struct Params {
    time: f32,
    resolution: vec2f,
    /// @range(0, 1) @default(1)
    red: f32,
    /// @range(0, 0.5)
    green: f32,
    /// @range(0, 9)
    speed: f32,
    /// @default(8)
    turns: u32,
    corner: vec2f, /// @labels(across, down) @range(0, 1)
}
override gain: f32 = 1.0;

@group(0) @binding(0) var<uniform> params: Params;

@fragment
fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    if at.y > params.resolution.y / 2.0 {
        return vec4f(vec3f(fract(sin(dot(at.xy, vec2f(12.9, 78.2))) * 999.0 + params.time * params.speed)), 1.0);
    }
    return vec4f(params.red * gain, params.green, BLUE, 1.0);
}
"#;

pub fn course() -> Sandbox {
    Sandbox::with(&[
        (MAIN, SHADER),
        ("course/shaders/course.ron", r#"(scenes: ["paint", "풀"])"#),
        ("course/shaders/lib/blue.wgsl", "const BLUE = 0.0;\n"),
        ("course/shaders/lib/unused.wgsl", "// SECRET\n"),
        ("course/shaders/paint/notes.md", "SECRET\n"),
        (
            "course/shaders/paint/lesson.en.md",
            "# Paint\n## Red\nFirst.\n## Dark\n@preset(dark) @time(2)\n**Second.**\n",
        ),
        ("course/shaders/paint/lesson.ko.md", "# 칠하기\n## 빨강\n첫째.\n## 어둠\n@preset(dark) @time(2)\n**둘째.**\n"),
        ("course/presets/paint/dark.ron", r#"(values: {"red": 0.2})"#),
        ("course/shaders/풀/main.wgsl", &flat([0, 200, 0])),
    ])
}

/// Ends with the test, however that goes.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Served {
    process: Option<Process>,
    pub sandbox: Sandbox,
    pub url: String,
    pub student: String,
    pub teacher: String,
    pub token: String,
}

impl Served {
    pub fn start(args: &[&str]) -> Self {
        Self::of(course(), args)
    }

    pub fn of(sandbox: Sandbox, args: &[&str]) -> Self {
        let (url, student, teacher, token) = Default::default();
        let mut served = Self { process: None, sandbox, url, student, teacher, token };
        served.run(args);
        served
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    /// As a service manager ends it. Returns whether it ended well.
    #[cfg(unix)]
    pub fn terminate(&mut self) -> bool {
        let child = &mut self.process.as_mut().unwrap().0;
        assert!(std::process::Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
        child.wait().unwrap().success()
    }

    /// On the port that it had before, if any.
    pub fn run(&mut self, args: &[&str]) {
        self.run_on("course", args);
    }

    pub fn run_on(&mut self, scene: &str, args: &[&str]) {
        self.stop();
        let port = self.url.rsplit_once(':').map_or("0", |(_, port)| port);
        let mut command = self.sandbox.command(&["serve", scene, "--json", "--port", port]);
        if !args.contains(&"--size") {
            command.args(["--size", "160x96"]);
        }
        let child = command.args(args).env("SWARD_LOG", "off").stdout(Stdio::piped()).spawn().unwrap();
        let output = self.process.insert(Process(child)).0.stdout.take().unwrap();
        let links: Value = serde_json::from_str(&BufReader::new(output).lines().next().unwrap().unwrap()).unwrap();
        [self.url, self.student, self.teacher, self.token] =
            ["url", "student", "teacher", "token"].map(|key| links[key].as_str().unwrap().to_owned());
        wait_until("the files are shared", || self.state().get("files").is_some());
    }

    pub fn student_code(&self) -> &str {
        self.student.rsplit('/').next().unwrap()
    }

    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> (u16, Vec<u8>) {
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let mut response = agent.run(request.body(body).unwrap()).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_vec().unwrap())
    }

    pub fn with_code(&self, code: &str, method: &str, path: &str, body: &str) -> (u16, Vec<u8>) {
        self.request(method, path, &[("Authorization", &format!("Bearer {code}"))], body.as_bytes())
    }

    /// As the teacher; it must succeed.
    pub fn call(&self, method: &str, path: &str, body: &str) -> Vec<u8> {
        let (status, answer) = self.with_code(&self.token, method, path, body);
        assert_eq!(status, 200, "{path}: {}", String::from_utf8_lossy(&answer));
        answer
    }

    pub fn put(&self, what: &str, body: Value) -> Value {
        serde_json::from_slice(&self.call("PUT", &format!("/api/{what}"), &body.to_string())).unwrap()
    }

    pub fn state(&self) -> Value {
        serde_json::from_slice(&self.call("GET", "/api/state", "")).unwrap()
    }

    /// The top left pixel of the teacher's picture.
    pub fn colour(&self) -> [u8; 3] {
        colour_of(&self.call("GET", "/api/frame.png", ""))
    }
}

pub fn colour_of(image: &[u8]) -> [u8; 3] {
    image::load_from_memory(image).unwrap().into_rgb8()[(4, 4)].0
}

/// Equal but for what a lossy codec does.
pub fn is_near(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 12)
}

pub fn connect(url: &str) -> TcpStream {
    let stream = TcpStream::connect(url.split('/').nth(2).unwrap()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream
}

pub fn web_socket(url: &str) -> WebSocket<TcpStream> {
    tungstenite::client(url.replacen("http", "ws", 1), connect(url)).unwrap().0
}

pub struct Client(pub WebSocket<TcpStream>);

impl Client {
    pub fn join(link: &str) -> Self {
        Self(web_socket(&format!("{link}/stream")))
    }

    /// With the students' code, on the stream that has every section.
    pub fn script(served: &Served) -> Self {
        let mut request = format!("{}/api/stream", served.url.replacen("http", "ws", 1)).into_client_request().unwrap();
        request.headers_mut().insert("Authorization", format!("Bearer {}", served.student_code()).parse().unwrap());
        Self(tungstenite::client(request, connect(&served.url)).unwrap().0)
    }

    pub fn send(&mut self, request: Value) {
        self.0.send(request.to_string().into()).unwrap();
    }

    /// Skips messages until one has something at this JSON pointer.
    pub fn next(&mut self, pointer: &str) -> Value {
        loop {
            if let Message::Text(text) = self.0.read().unwrap()
                && let Some(found) = serde_json::from_str::<Value>(&text).unwrap().pointer(pointer)
            {
                return found.clone();
            }
        }
    }

    pub fn ask(&mut self, request: Value, pointer: &str) -> Value {
        self.send(request);
        self.next(pointer)
    }

    pub fn packet(&mut self) -> (Kind, Vec<u8>) {
        loop {
            if let Message::Binary(bytes) = self.0.read().unwrap() {
                return Kind::unpack(&bytes).map(|(kind, _, payload)| (kind, payload.to_vec())).unwrap();
            }
        }
    }

    pub fn watch(mut self) -> Self {
        self.send(json!({"watch": "video"}));
        self
    }

    /// Skips pictures until a still of this colour.
    pub fn rests_at(&mut self, colour: [u8; 3]) {
        while !matches!(self.packet(), (Kind::Still, jpeg) if is_near(colour_of(&jpeg), colour)) {}
    }
}
