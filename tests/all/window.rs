//! The real window, on a private X server. These need Xvfb and xdotool, and fail without them.
#![cfg(target_os = "linux")]

mod input_method;
mod systems;

use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, Stdio};

use crate::support::{Sandbox, flat, wait_until};

const SCREEN: [u32; 2] = [640, 400];
const BROKEN: &str = "@fragment fn paint( {";

/// Ends with the test, however that goes.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked to stop, an X server removes its socket.
        if matches!(self.0.try_wait(), Ok(None)) {
            _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        }
        _ = self.0.wait();
    }
}

struct Window {
    app: Process,
    _server: Process,
    display: String,
    sandbox: Sandbox,
}

impl Window {
    fn open(shader: &str, args: &[&str]) -> Self {
        Self::open_after(shader, args, |_, _| ())
    }

    /// `prepare` gets the display and the command, once the server is up.
    fn open_after(shader: &str, args: &[&str], prepare: impl FnOnce(&str, &mut Command)) -> Self {
        let sandbox = Sandbox::with(&[("a.wgsl", shader)]);
        let size = format!("{}x{}", SCREEN[0], SCREEN[1]);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", &format!("{size}x24"), "-fbdir"]);
        let server = server.arg(sandbox.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb must be installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        let mut app = sandbox.command(&[&["a.wgsl", "--size", &size], args].concat());
        app.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1");
        prepare(&display, &mut app);
        let log = std::fs::File::create(sandbox.path("log")).unwrap();
        Self { app: Process(app.stderr(log).spawn().unwrap()), _server: server, display, sandbox }
    }

    /// From the server's frame buffer, an XWD file: a header, a colour map, then rows of BGRX.
    fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        let file = std::fs::File::open(self.sandbox.path("Xvfb_screen0")).unwrap();
        let word = |offset: u32| {
            let mut bytes = [0; 4];
            file.read_exact_at(&mut bytes, offset.into()).unwrap();
            bytes
        };
        let [header, row, colours] = [0, 48, 76].map(|offset| u32::from_be_bytes(word(offset)));
        let [b, g, r, _] = word(header + colours * 12 + y * row + x * 4);
        [r, g, b]
    }

    fn shows(&self, [x, y]: [u32; 2], colour: [u8; 3]) {
        wait_until(&format!("({x}, {y}) is {colour:?}"), || self.pixel(x, y) == colour);
    }

    fn xdotool(&self, args: &[&str]) {
        let status = Command::new("xdotool").args(args).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool must be installed").success());
    }

    fn resident_kib(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.app.0.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim().trim_end_matches(" kB").parse().unwrap()
    }
}

const INSIDE: [u32; 2] = [100, 100];
const BOTTOM: [u32; 2] = [SCREEN[0] - 4, SCREEN[1] - 4];

#[test]
fn a_bare_window_follows_saves_and_keeps_the_last_good_picture() {
    let window = Window::open(&flat([10, 128, 200]), &["--bare"]);
    window.shows(INSIDE, [10, 128, 200]);
    window.shows(BOTTOM, [10, 128, 200]);

    window.sandbox.write("a.wgsl", BROKEN);
    wait_until("the error shows", || window.pixel(BOTTOM[0], BOTTOM[1]) != [10, 128, 200]);
    assert_eq!(window.pixel(INSIDE[0], INSIDE[1]), [10, 128, 200]);
    assert!(window.sandbox.read("log").contains("a.wgsl:1:21: error"));

    window.sandbox.write("a.wgsl", flat([200, 64, 1]));
    window.shows(INSIDE, [200, 64, 1]);
    window.shows(BOTTOM, [200, 64, 1]);
}

#[test]
fn the_whole_window_follows_saves_keys_and_resizing() {
    let shader = "@group(0) @binding(0) var<uniform> level: f32;
        @fragment fn paint() -> @location(0) vec4f { return vec4f(level, 0.0, 0.0, 0.0); }";
    let window = Window::open(shader, &["--set", "level=0.2"]);
    window.shows(INSIDE, [51, 0, 0]);
    window.sandbox.write("a.wgsl", shader.replace("level, 0.0", "level, level"));
    window.shows(INSIDE, [51, 51, 0]);
    assert_ne!(window.pixel(BOTTOM[0], BOTTOM[1]), [51, 51, 0]);

    window.xdotool(&["search", "--name", "Sward", "windowfocus", "--sync", "windowsize", "--sync", "%1", "400", "300"]);
    window.xdotool(&["key", "b"]);
    window.shows([398, 2], [51, 51, 0]);
}

#[test]
fn termination_closes_the_window_in_order_and_keeps_the_tweaks() {
    let shader = "@group(0) @binding(0) var<uniform> level: f32;
        @fragment fn paint() -> @location(0) vec4f { return vec4f(level, 0.0, 0.0, 0.0); }";
    let mut window = Window::open(shader, &["--set", "level=0.2"]);
    window.shows(INSIDE, [51, 0, 0]);
    assert!(Command::new("kill").arg(window.app.0.id().to_string()).status().unwrap().success());
    assert_eq!(window.app.0.wait().unwrap().code(), Some(0));
    assert!(window.sandbox.playground("a.wgsl").is_modified());
}

#[test]
fn without_a_display_it_says_what_to_do() {
    let sandbox = Sandbox::with(&[]);
    let mut command = sandbox.command(&[]);
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").output();
    let (status, errors) = output.map(|output| (output.status, String::from_utf8(output.stderr).unwrap())).unwrap();
    assert_eq!(status.code(), Some(1));
    assert!(errors.contains("sward serve") && errors.contains("sward render") && !errors.contains(".rs"), "{errors}");
}

#[test]
#[ignore = "takes a few minutes: cargo test --test all soak -- --ignored --nocapture"]
fn a_soak_of_mixed_saves_ends_on_the_right_picture_with_flat_memory() {
    const SAVES: u32 = 2000;
    let window = Window::open(&flat([0, 0, 9]), &[]);
    window.shows(INSIDE, [0, 0, 9]);
    let mut random = fastrand::Rng::with_seed(7);
    let (mut warm, mut colour) = (0, [0; 3]);
    for save in 1..=SAVES {
        let version = (save % 24) as u8;
        colour = [version * 10, 255 - version, 99];
        let is_broken = save < SAVES && random.u8(..3) == 0;
        // Each save differs from all others in its code, and not only in its numbers.
        let terms = (0..11).map(|bit| if save >> bit & 1 == 1 { "sin(" } else { "cos(" }).collect::<String>();
        let good = flat(colour).replace("paint()", "paint(@builtin(position) at: vec4f)");
        let good = good.replace(", 1.0)", &format!(", {terms}at.x{})", ")".repeat(11)));
        let text = if is_broken { format!("{BROKEN} // {save}") } else { good };
        if random.bool() {
            window.sandbox.write("a.wgsl", text);
        } else {
            window.sandbox.write("a.tmp", text);
            std::fs::rename(window.sandbox.path("a.tmp"), window.sandbox.path("a.wgsl")).unwrap();
        }
        // Some saves are left for the next to overtake.
        match (is_broken, random.u8(..10)) {
            (true, 0) => {
                wait_until("it is reported", || window.sandbox.read("log").contains(&format!("{{ // {save}\n")))
            }
            (false, 2..) => window.shows(INSIDE, colour),
            _ => {}
        }
        if save == SAVES / 4 {
            warm = window.resident_kib();
        }
    }
    window.shows(INSIDE, colour);
    let end = window.resident_kib();
    println!("resident: {warm} KiB after {} saves, {end} KiB after {SAVES}", SAVES / 4);
    assert!(end < warm + warm / 10, "memory grew from {warm} KiB to {end} KiB");
}
