//! The window under a driver that loses its device, and under a Wayland compositor.

use std::process::{Command, Stdio};

use super::{INSIDE, Process, SCREEN, Window};
use crate::support::{Sandbox, wait_until};

/// It moves, and so polls the device all the while.
fn moving([r, g, b]: [u8; 3]) -> String {
    format!(
        "@group(0) @binding(0) var<uniform> time: f32;
        @fragment fn paint() -> @location(0) vec4f {{ return vec4f(vec3f({r}, {g}, {b}) / 255.0, time); }}"
    )
}

#[test]
fn a_lost_device_is_replaced_and_a_second_loss_pauses_the_scene() {
    let driver = Sandbox::with(&[(
        "driver.json",
        r#"{"file_format_version": "1.0.0", "ICD": {"library_path": "./libdriver.so", "api_version": "1.3.0"}}"#,
    )]);
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lossy-driver/driver.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-Dwarnings", source, "--out-dir"]).arg(driver.path(""));
    assert!(rustc.status().unwrap().success());
    let window = Window::open_after(&moving([10, 128, 200]), &[], |_, app| {
        app.env("VK_ICD_FILENAMES", driver.path("driver.json")).env("LOSE_DEVICE", driver.path("lose"));
        app.env_remove("VK_DRIVER_FILES");
    });
    let logs =
        |text: &str, times: usize| wait_until(text, || window.sandbox.read("log").matches(text).count() >= times);
    window.shows(INSIDE, [10, 128, 200]);
    // The idle compile opens a device of its own, which would end the loss.
    let lose = |times| {
        wait_until("the device is lost", || {
            driver.write("lose", "");
            std::thread::sleep(std::time::Duration::from_millis(500));
            window.sandbox.read("log").matches("starting it again").count() >= times
        })
    };
    lose(1);
    logs("built a", 2);
    window.shows(INSIDE, [10, 128, 200]);
    lose(2);
    logs("lost again", 1);

    window.sandbox.write("a.wgsl", moving([200, 64, 1]));
    window.shows(INSIDE, [200, 64, 1]);
    assert!(!window.sandbox.read("log").contains("panicked"));
}

#[test]
fn a_class_goes_on_while_wayland_hides_the_teacher_s_window() {
    let home = Sandbox::with(&[("weston.ini", "[shell]\nnum-workspaces=2\npanel-position=none\nlocking=false\n")]);
    let mut compositor = None;
    let window = Window::open_after(&moving([10, 128, 200]), &[], |display, app| {
        let mut weston = Command::new("weston");
        weston.args(["--backend=x11-backend.so", "--use-pixman", "--socket=wayland"]);
        weston.args([format!("--width={}", SCREEN[0]), format!("--height={}", SCREEN[1])]);
        weston.arg(format!("--config={}", home.path("weston.ini").display()));
        weston.env("DISPLAY", display).env("XDG_RUNTIME_DIR", home.path("")).stderr(Stdio::null());
        compositor = Some(Process(weston.spawn().expect("weston must be installed")));
        wait_until("weston listens", || home.path("wayland").exists());
        app.env_remove("DISPLAY").env("XDG_RUNTIME_DIR", home.path("")).env("WAYLAND_DISPLAY", "wayland");
        app.env("LC_ALL", "en_US.UTF-8").env_remove("LANGUAGE");
    });
    let repeat = |what: &str, keys: &str, done: &dyn Fn() -> bool| {
        wait_until(what, || {
            window.xdotool(&keys.split(' ').chain(["sleep", "1"]).collect::<Vec<_>>());
            done()
        })
    };
    window.shows([200, 200], [10, 128, 200]);
    window.xdotool(&["mousemove", "200", "200", "click", "1"]);
    repeat("it is maximised", "key super+shift+m", &|| window.pixel(2, 100) == [10, 128, 200]);
    let codes = window.sandbox.path(".state/class-codes.json");
    repeat("the class has started", "mousemove 387 54 sleep 0.2 click 1", &|| codes.exists());
    repeat("it is on another workspace", "key super+Down", &|| window.pixel(2, 100) != [10, 128, 200]);

    let sockets = String::from_utf8(Command::new("ss").arg("-4Hltnp").output().unwrap().stdout).unwrap();
    let own = sockets.lines().filter(|line| line.contains(&format!("pid={},", window.app.0.id())));
    let mut urls = own.map(|socket| format!("http://{}/api/frame.png", socket.split_whitespace().nth(3).unwrap()));
    let codes: serde_json::Value = serde_json::from_slice(&std::fs::read(codes).unwrap()).unwrap();
    let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(std::time::Duration::from_secs(60)));
    let agent = config.build().new_agent();
    let bearer = format!("Bearer {}", codes["teacher"].as_str().unwrap());
    let get = |url: &String| agent.get(url).header("Authorization", &bearer).call();
    // The window's other port is for linked editors.
    let url = urls.find(|url| get(url).is_ok()).expect("the class must answer");
    window.sandbox.write("a.wgsl", moving([200, 64, 1]));
    wait_until("the class sees the save", || {
        let png = get(&url).unwrap().body_mut().read_to_vec().unwrap();
        image::load_from_memory(&png).unwrap().into_rgb8()[(0, 0)].0 == [200, 64, 1]
    });
    repeat("it is back", "key super+Up", &|| window.pixel(2, 100) == [200, 64, 1]);
}
