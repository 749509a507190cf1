//! What a follower is sent.

use std::process::Command;

use serde_json::json;
use sward::protocol::Kind;

use super::served::{Client, MAIN, SHADER, Served, is_near};
use crate::support::wait_until;

#[test]
fn everyone_gets_the_same_video_and_ffmpeg_can_play_it() {
    let served = Served::start(&["--set", "speed=1", "--set", "green=0.5"]);
    let mut early = Client::join(&served.student).watch();
    assert_eq!(early.packet().0, Kind::Key);
    let mut late = Client::join(&served.student).watch();
    let frames: Vec<_> = (0..6).map(|_| late.packet()).collect();
    assert_eq!(frames[0].0, Kind::Key);
    while early.packet() != frames[5] {}

    served.sandbox.write("video.mp4", frames.into_iter().flat_map(|(_, bytes)| bytes).collect::<Vec<_>>());
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i", "video.mp4", "-vsync", "0", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]);
    let decoded = ffmpeg.current_dir(served.sandbox.path("")).output().expect("ffmpeg must be installed");
    assert_eq!((String::from_utf8_lossy(&decoded.stderr).as_ref(), decoded.stdout.len()), ("", 6 * 160 * 96 * 3));
    assert!(is_near(decoded.stdout[..3].try_into().unwrap(), [255, 128, 0]), "{:?}", &decoded.stdout[..3]);
}

#[test]
fn a_resting_picture_is_one_still_and_then_nothing() {
    // The clock runs and frames are drawn, but they are all alike.
    let served = Served::start(&[]);
    let mut student = Client::join(&served.student).watch();
    student.rests_at([255, 0, 0]);
    for _ in 0..10 {
        served.colour();
    }
    student.send(json!("ping"));
    loop {
        let message = student.0.read().unwrap();
        assert!(message.is_text(), "a picture came");
        if message.to_text().unwrap() == "\"pong\"" {
            break;
        }
    }
    assert_eq!(Client::join(&served.student).watch().packet().0, Kind::Still);
    served.put("values", json!({"red": 0.4}));
    student.rests_at([102, 0, 0]);
}

#[test]
fn a_save_sends_only_its_file_with_the_change_marked() {
    let served = Served::start(&[]);
    let mut student = Client::script(&served);
    assert_eq!(student.next("/state/tabs"), json!(["shaders/paint/main.wgsl", "shaders/lib/blue.wgsl"]));
    served.sandbox.write("next", SHADER.replace("BLUE, 1.0", "BLUE +, 1.0"));
    std::fs::rename(served.sandbox.path("next"), served.sandbox.path(MAIN)).unwrap();
    let state = std::iter::repeat_with(|| student.next("/state")).find(|state| state.get("sources").is_some()).unwrap();
    assert_eq!(state["change"], json!({"shaders/paint/main.wgsl": [[25, 1]]}));
    assert_eq!(state["sources"].as_object().unwrap().len(), 1);
    assert!(state["sources"]["shaders/paint/main.wgsl"]["text"].as_str().unwrap().contains("BLUE +,"));
}

#[test]
fn a_stalled_client_delays_no_one_and_is_not_sent_the_backlog() {
    let served = Served::start(&["--set", "speed=9"]);
    let mut stalled = Client::join(&served.student);
    socket2::SockRef::from(stalled.0.get_ref()).set_recv_buffer_size(32 << 10).unwrap();
    stalled = stalled.watch();
    let mut keen = Client::join(&served.student).watch();
    let mut sent = 0;
    while sent < 1 << 20 {
        sent += keen.packet().1.len();
    }
    served.put("values", json!({"speed": 0, "red": 0.4}));
    keen.rests_at([102, 0, 0]);

    let packets = std::iter::repeat_with(|| stalled.packet()).take_while(|(kind, _)| *kind != Kind::Still);
    let backlog: usize = packets.map(|(_, bytes)| bytes.len()).sum();
    assert!(backlog < sent / 2, "{backlog} of {sent} bytes were kept for it");
    drop((stalled, keen));
    wait_until("both have left", || served.state()["desk"]["followers"] == 0);
}
