//! Jobs, and writing files that another program is using.

use std::io::{self, ErrorKind, Write};
use std::sync::Barrier;
use std::time::Duration;

use sward::host::native::while_busy;
use sward::jobs::{self, Priority, Task};
use sward::sources::Replacement;

use crate::support::{Sandbox, flat};

const LONG: Duration = Duration::from_secs(120);

fn names(sandbox: &Sandbox) -> Vec<String> {
    sward::sources::Reader::default().list(&sandbox.path(""))
}

#[test]
fn a_task_gives_its_result_once_and_wakes() {
    for priority in [Priority::Normal, Priority::Idle] {
        let (wake, woken) = std::sync::mpsc::channel();
        let task = Task::spawn(priority, || 7, move || wake.send(()).unwrap());
        woken.recv_timeout(LONG).unwrap();
        assert_eq!([task.poll(), task.wait(LONG)], [Some(7), None]);
    }
}

#[test]
fn a_parallel_map_keeps_the_order_and_turns_a_panic_into_an_error() {
    let all_running = Barrier::new(3);
    let doubled = jobs::parallel_map([1, 2, 3], |number| {
        all_running.wait();
        Ok(2 * number)
    });
    assert_eq!(doubled, Ok(vec![2, 4, 6]));
    let failed = jobs::parallel_map([1, 2, 3], |number| if number > 1 { panic!("too big: {number}") } else { Ok(()) });
    assert_eq!(failed.unwrap_err().message, "a compiler or decoder failed on this input");
}

#[test]
fn only_a_busy_file_is_tried_again_and_not_for_ever() {
    let attempts = |patience, kind: ErrorKind| {
        let mut count = 0;
        let result = while_busy(patience, || {
            count += 1;
            if count < 4 { Err(io::Error::from(kind)) } else { Ok(()) }
        });
        (result.is_ok(), count)
    };
    assert_eq!(attempts(LONG, ErrorKind::ResourceBusy), (true, 4));
    assert_eq!(attempts(LONG, ErrorKind::StorageFull), (false, 1));
    assert_eq!(attempts(Duration::ZERO, ErrorKind::ResourceBusy), (false, 1));
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_a_scanner_to_let_go() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READING: u32 = 1;
    let sandbox = Sandbox::with(&[("a.wgsl", "old")]);
    let scanner = std::fs::File::options().read(true).share_mode(SHARE_READING).open(sandbox.path("a.wgsl")).unwrap();
    jobs::after(Duration::from_millis(200), Priority::Normal, || drop(scanner));
    sward::sources::write_atomically(&sandbox.path("a.wgsl"), b"new").unwrap();
    assert_eq!(sandbox.read("a.wgsl"), "new");
}

#[test]
fn finished_work_that_cannot_take_its_place_is_kept_beside_it() {
    let sandbox = Sandbox::with(&[("film.2.gif", "earlier")]);
    let mut replacement = Replacement::begin(&sandbox.path("film.gif")).unwrap();
    replacement.write_all(b"finished").unwrap();
    // No system lets a file take a folder's place.
    sandbox.write("film.gif/in the way", "");
    let problem = replacement.commit().unwrap_err().to_string();
    assert!(problem.contains("film.3.gif"), "{problem}");
    assert_eq!(names(&sandbox), ["film.2.gif", "film.3.gif", "film.gif"]);
    assert_eq!([sandbox.read("film.2.gif"), sandbox.read("film.3.gif")], ["earlier", "finished"]);
}

#[test]
fn finished_frames_that_cannot_take_their_place_are_kept() {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat([0, 200, 0]))]);
    let args = ["render", "a.wgsl", "--out", "f.png", "--size", "1x1", "--duration", "10", "--fps", "30"];
    let render = sandbox.command(&args).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let waiting = || names(&sandbox).into_iter().find(|name| name.ends_with(".frames"));
    crate::support::wait_until("it has begun", || waiting().is_some());
    sandbox.write("f-0299.png/in the way", "");
    let (errors, kept) = (String::from_utf8(render.wait_with_output().unwrap().stderr).unwrap(), waiting().unwrap());
    assert!(errors.contains(&kept), "{errors}");
    assert_eq!(image::open(sandbox.path(&kept).join("f-0299.png")).unwrap().into_rgb8()[(0, 0)].0, [0, 200, 0]);
}
