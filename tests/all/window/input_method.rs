//! Korean through the real fcitx5 and XIM. These need fcitx5-hangul.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::{INSIDE, Process, Window};
use crate::support::{Sandbox, flat, wait_until};

const KEYS: &str = "dkssudgktpdy, vnfqkxdp qkfkadl qnqslek.";
const TEXT: &str = "안녕하세요, 풀밭에 바람이 붑니다.";
const COLOUR: [u8; 3] = [10, 128, 200];

const PROFILE: &str = "[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=hangul
[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=hangul\n[GroupOrder]\n0=Default\n";

fn start_fcitx(home: &Sandbox, display: &str) -> Process {
    let mut fcitx = Command::new("fcitx5");
    fcitx.args(["--disable=all", "--enable=xcb,xim,keyboard,hangul"]).env("DISPLAY", display).env("LC_ALL", "C.UTF-8");
    fcitx.env("XDG_CONFIG_HOME", home.path("")).env("XDG_DATA_HOME", home.path("")).env("XMODIFIERS", "@im=fcitx");
    let log = std::fs::File::create(home.path("log")).unwrap();
    let fcitx = Process(fcitx.stdout(Stdio::null()).stderr(log).spawn().expect("fcitx5 must be installed"));
    // It offers XIM sooner, but may never answer a client that comes so early.
    wait_until("fcitx5 is ready", || home.read("log").contains("Loaded addon hangul"));
    fcitx
}

/// Types a key every 50 ms, at a window that gets to run only now and then.
fn type_through_stalls(window: &Window) {
    let signal =
        |name| assert!(Command::new("kill").arg(name).arg(window.app.0.id().to_string()).status().unwrap().success());
    std::thread::scope(|threads| {
        let typist = threads.spawn(|| window.xdotool(&["type", "--delay", "50", KEYS]));
        while !typist.is_finished() {
            for (name, milliseconds) in [("-STOP", 400), ("-CONT", 60)] {
                signal(name);
                std::thread::sleep(Duration::from_millis(milliseconds));
            }
        }
    });
}

/// The syllable being formed shows in the text if `is_on_the_spot`, and otherwise in the input method's own window.
fn keeps_its_order(is_on_the_spot: bool) {
    let home = Sandbox::with(&[
        ("fcitx5/profile", PROFILE),
        ("fcitx5/config", "[Behavior]\nActiveByDefault=True\n"),
        ("fcitx5/conf/xim.conf", if is_on_the_spot { "UseOnTheSpot=True\n" } else { "UseOnTheSpot=False\n" }),
    ]);
    let mut fcitx = None;
    // The mistyped hint gives F8 a place to put the caret, inside a comment.
    let shader = format!("/// @oops\noverride unused = 1.0;\n{}", flat(COLOUR));
    let window = Window::open_after(&shader, &[], |display, app| {
        fcitx = Some(start_fcitx(&home, display));
        app.env("XMODIFIERS", "@im=fcitx").env("LC_ALL", "C.UTF-8");
    });
    window.shows(INSIDE, COLOUR);
    window.xdotool(&["search", "--name", "Sward", "windowfocus", "--sync", "key", "e"]);
    wait_until("the editor opens", || window.pixel(INSIDE[0], INSIDE[1]) != COLOUR);
    window.xdotool(&["key", "F8", "End", "1", "ctrl+s"]);
    wait_until("the editor takes keys", || window.sandbox.read("a.wgsl") != shader);

    type_through_stalls(&window);
    window.xdotool(&["key", "2", "ctrl+s"]);
    wait_until("it is saved", || window.sandbox.read("a.wgsl").contains("2\noverride"));
    let saved = window.sandbox.read("a.wgsl");
    assert_eq!(saved.lines().next().unwrap(), format!("/// @oops1{TEXT}2"));
}

#[test]
fn korean_keeps_its_order_through_slow_frames() {
    keeps_its_order(false);
}

#[test]
fn korean_composed_in_place_keeps_its_order_through_slow_frames() {
    keeps_its_order(true);
}
