//! Headless Chromium, driven over its DevTools protocol.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};
use tungstenite::WebSocket;

/// Far beyond what any test needs, so that only a hang reaches it.
const PATIENCE: Duration = Duration::from_secs(120);
const FLAGS: &str = "--headless --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-port=0";
/// WebGPU and WebGL2 on SwiftShader, and a name under which a page on this computer is not a secure one.
pub const SOFTWARE_GPU: &str = "--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-unsafe-swiftshader \
    --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader --no-proxy-server \
    --host-resolver-rules=MAP classroom.test 127.0.0.1";

/// As the plainest web host would. Returns the port.
pub fn serve_folder(root: &Path) -> u16 {
    let (listener, root) = (TcpListener::bind("127.0.0.1:0").unwrap(), root.to_owned());
    let port = listener.local_addr().unwrap().port();
    let answer = |mut stream: TcpStream, root: PathBuf| {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let path = head.first()?.split([' ', '?']).nth(1)?;
        let body = std::fs::read(root.join(&path[1..])).ok()?;
        let kind = if path.ends_with(".js") { "text/javascript" } else { "text/html" };
        write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n").and_then(|()| stream.write_all(&body)).ok()
    };
    std::thread::spawn(move || {
        for (stream, root) in listener.incoming().flatten().zip(std::iter::repeat(root)) {
            std::thread::spawn(move || answer(stream, root));
        }
    });
    port
}

/// One page in a browser of its own, which ends when this is dropped.
pub struct Browser {
    process: Child,
    socket: WebSocket<TcpStream>,
    session: Value,
    calls: u64,
    /// Uncaught exceptions, and what the content security policy has refused.
    pub complaints: Vec<String>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Under 500 pixels wide, it is a phone.
    pub fn new(size: [u32; 2], language: &str) -> Self {
        Self::with_flags(size, language, "--disable-gpu")
    }

    pub fn with_flags([width, height]: [u32; 2], language: &str, flags: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        #[cfg(unix)]
        let is_root = std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0;
        #[cfg(not(unix))]
        let is_root = false;
        let start = |program: &&str| {
            let mut command = Command::new(program);
            // A flag's value may hold spaces.
            let flags = [FLAGS, flags].into_iter().flat_map(|flags| flags.trim_start_matches("--").split(" --"));
            command.args(flags.map(|flag| format!("--{}", flag.trim()))).args(is_root.then_some("--no-sandbox"));
            command.arg(format!("--user-data-dir={}", profile.path().display())).arg("about:blank");
            // Or else it has no way to give a download a Korean name.
            command.env("LC_ALL", "C.UTF-8");
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
        };
        let programs = ["chromium", "chromium-browser", "google-chrome"];
        let mut process = programs.iter().find_map(start).expect("chromium must be installed");
        let started = Instant::now();
        let (port, path) = loop {
            let written = std::fs::read_to_string(profile.path().join("DevToolsActivePort")).unwrap_or_default();
            if let Some((port, path)) = written.split_once('\n') {
                break (port.to_owned(), path.to_owned());
            }
            if started.elapsed() > PATIENCE || process.try_wait().unwrap().is_some() {
                _ = process.kill();
                panic!("chromium did not start");
            }
            std::thread::sleep(Duration::from_millis(20));
        };
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream).unwrap();
        let mut browser =
            Self { process, socket, session: Value::Null, calls: 0, complaints: Vec::new(), _profile: profile };
        browser.new_tab([width, height], language);
        browser
    }

    /// Calls go to it from now on. Returns the tab that they went to before.
    pub fn new_tab(&mut self, [width, height]: [u32; 2], language: &str) -> Value {
        let before = self.session.take();
        let target = self.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        self.session =
            self.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        for domain in ["Page", "Runtime", "Log"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call("Emulation.setUserAgentOverride", json!({"userAgent": "Chromium", "acceptLanguage": language}));
        before
    }

    pub fn turn_to(&mut self, tab: Value) -> Value {
        let before = std::mem::replace(&mut self.session, tab);
        self.call("Page.bringToFront", json!({}));
        before
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.socket.send(request.to_string().into()).unwrap();
        loop {
            let mut message: Value = serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
            if message["id"] == self.calls {
                return message["result"].take();
            }
            if message["method"] == "Runtime.exceptionThrown" || message["params"]["entry"]["source"] == "security" {
                self.complaints.push(message["params"].to_string());
            }
        }
    }

    /// The class page, as it is on a device that cannot start the app.
    pub fn open(&mut self, link: &str) {
        self.call("Network.enable", json!({}));
        self.call("Network.setBlockedURLs", json!({"urls": ["*.wasm"]}));
        self.call("Page.navigate", json!({"url": link}));
        self.until("document.body.dataset.link === 'live'");
    }

    /// Null if it throws. `$` is `document.querySelector`.
    pub fn evaluate(&mut self, script: &str) -> Value {
        let expression = format!("{{ const $ = (selector) => document.querySelector(selector); {script} }}");
        let options = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        self.call("Runtime.evaluate", options)["result"]["value"].take()
    }

    pub fn until(&mut self, condition: &str) {
        self.wait(condition, |browser| browser.evaluate(&format!("Boolean({condition})")) == true);
    }

    pub fn wait(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !done(self) {
            assert!(
                self.complaints.is_empty() && started.elapsed() < PATIENCE,
                "waiting for {what}: {:?}",
                self.complaints
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// A place in an element, as shares of its width and height, once it is in view.
    pub fn locate(&mut self, selector: &str, [x, y]: [f64; 2]) -> [f64; 2] {
        self.until(&format!("$({selector:?}).getClientRects().length"));
        serde_json::from_value(self.evaluate(&format!(
            "$({selector:?}).scrollIntoView({{block: 'nearest'}}); const box = $({selector:?}).getBoundingClientRect();
             [box.x + box.width * {x}, box.y + box.height * {y}]"
        )))
        .unwrap()
    }

    /// Presses the mouse at one place in an element, and lets go at another.
    pub fn drag(&mut self, selector: &str, from: [f64; 2], to: [f64; 2]) {
        let (from, to) = (self.locate(selector, from), self.locate(selector, to));
        for (kind, [x, y]) in [("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
            if from != to {
                self.let_frames_pass();
            }
        }
    }

    /// The app lays out what a key or a click has changed in its next frames.
    pub fn let_frames_pass(&mut self) {
        self.evaluate("(async () => { for (const _ of Array(5)) await new Promise(requestAnimationFrame); })()");
    }

    pub fn press(&mut self, key: &str, with_control: bool) {
        // A key without a code is taken for an on-screen keyboard's.
        let (code, modifiers) = (key.to_uppercase().as_bytes()[0], 2 * u8::from(with_control));
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "modifiers": modifiers});
            self.call("Input.dispatchKeyEvent", event);
            self.let_frames_pass();
        }
    }

    /// What the screen shows in the upper half of the picture.
    pub fn colour(&mut self) -> [u8; 3] {
        let [x, y] = self.locate("#stage", [0.5, 0.3]);
        self.screenshot()[(x as u32, y as u32)].0
    }

    pub fn screenshot(&mut self) -> image::RgbImage {
        let shot = self.call("Page.captureScreenshot", json!({"optimizeForSpeed": true}));
        let png = base64::prelude::BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        image::load_from_memory(&png).unwrap().into_rgb8()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked to close, it takes its helper processes along.
        _ = self.socket.send(json!({"id": 0, "method": "Browser.close"}).to_string().into());
        while self.socket.read().is_ok() {}
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
