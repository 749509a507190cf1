//! Measures the class server on loopback: `cargo bench --bench class`.
//!
//! The teacher, the server and every follower share this machine, so the followers' own work counts against the server.
//! One follower is Chromium, unless `-- --no-browser` is added. The app's download is timed where the app is embedded:
//! `SWARD_WEB_APP=$(scripts/build-web) cargo bench --bench class`.

#[path = "../../tests/all/class/chromium.rs"]
#[allow(dead_code)]
mod chromium;
mod crowd;
mod film;
mod teacher;
mod wall;

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;
use sward::course::{Course, SceneRef};
use sward::gpu::{Gpu, GpuOptions};

use self::chromium::Browser;
use self::crowd::Crowd;
use self::teacher::Teacher;

const SCENE: &str = "blades";
/// What a software renderer can draw at the video's rate.
const SOFTWARE_BLADES: u32 = 2000;
const CHANGES: usize = 15;

fn main() -> anyhow::Result<()> {
    allow_many_sockets();
    let gpu = Gpu::headless(&GpuOptions::default())?;
    let folder = tempfile::tempdir()?;
    let scene = Course::embedded().copy_to(&folder.path().join("course"))?.scene(SCENE);
    let cores = std::thread::available_parallelism()?;
    println!("{}, {cores} cores{}", gpu.describe(), if cfg!(debug_assertions) { ", DEBUG BUILD" } else { "" });

    let size = if gpu.is_software() { [640, 360] } else { [1280, 720] };
    if gpu.is_software() {
        println!("\nVideo: `{SCENE}` as it ships, drawn beforehand at 960x540 and played back by a shader");
        streaming(&Teacher::start(&gpu, film::of(&gpu, &scene, [960, 540], folder.path())?, [960, 540])?);
        thin_out(&scene.shader.with_file_name("../lib/blade.wgsl"))?;
        println!("\nThe rest: `{SCENE}` live with {SOFTWARE_BLADES} blades at {}x{}", size[0], size[1]);
    } else {
        println!("\n`{SCENE}` live at {}x{}", size[0], size[1]);
        streaming(&Teacher::start(&gpu, scene.clone(), size)?);
    }
    let teacher = Teacher::start(&gpu, scene.clone(), size)?;
    frame_time(&teacher);
    on_their_own(&teacher);
    println!("  until a change has reached 95% of 200 who watch the video, with one more client stalled:");
    changes(&teacher, &scene, &Crowd::watching(&teacher.links.student, 200), 0.95)?;
    println!("  until it has reached the last of 500 who run the app:");
    changes(&teacher, &scene, &Crowd::working(&teacher.links.student, 500, false), 1.0)?;
    drop(teacher);
    wall::frame_time(&gpu, scene, size)
}

/// Each follower takes three, and many systems start a program with room for 1,024.
fn allow_many_sockets() {
    #[cfg(unix)]
    // SAFETY: both calls only read or write the struct that they are given.
    unsafe {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
        limit.rlim_cur = limit.rlim_max.min(4096);
        libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
    }
}

fn streaming(teacher: &Teacher) {
    app_download(teacher);
    wall::bandwidth(teacher);
    video(teacher);
}

/// A class that opens the link all at once: each watches the video until its app has come.
fn app_download(teacher: &Teacher) {
    let get = |url: &str| teacher.agent.get(url).call().unwrap().body_mut().read_to_vec().unwrap();
    let link = &teacher.links.student;
    if sward::site::app::APP.is_none() {
        return println!("  the app's download is not timed, as this build lacks the app");
    }
    let page = String::from_utf8(get(link)).unwrap();
    let student = || {
        let (viewer, started) = (Crowd::watching(link, 1), Instant::now());
        let files = page.split('"').filter(|word| word.starts_with("app/"));
        let bytes: usize = files.map(|file| get(&format!("{link}/{file}")).len()).sum();
        (bytes, started.elapsed().as_secs_f64(), viewer.take())
    };
    let started = Instant::now();
    let all: Vec<_> = std::thread::scope(|scope| {
        let students: Vec<_> = (0..40).map(|_| scope.spawn(student)).collect();
        students.into_iter().map(|student| student.join().unwrap()).collect()
    });
    let (took, size) = (started.elapsed().as_secs_f64(), all[0].0 as f64 * 1e-6);
    let megabits = all.iter().map(|(bytes, _, video)| bytes + video[0].bytes).sum::<usize>() as f64 * 8e-6 / took;
    let frames = percentile(all.iter().map(|(_, waited, video)| crowd::slowest(video) / waited).collect(), 0.001);
    let lag = percentile(all.iter().flat_map(|(.., video)| video[0].lags.clone()).collect(), 0.95) * 1e3;
    println!("  the app ({size:.2} MB) reaches 40 students in {took:.1} s, at {megabits:.1} Mbit/s in all");
    println!("    their video meanwhile: {frames:.1} frames/s for the slowest, 95% of them within {lag:.0} ms");
}

fn thin_out(library: &Path) -> anyhow::Result<()> {
    let text = std::fs::read_to_string(library)?;
    let (before, after) = text.split_once("blade_count:").ok_or(anyhow::anyhow!("no `blade_count`"))?;
    let (head, _) = before.rsplit_once("@default").ok_or(anyhow::anyhow!("no default"))?;
    Ok(std::fs::write(library, format!("{head}@default({SOFTWARE_BLADES})\n    blade_count:{after}"))?)
}

fn percentile(mut numbers: Vec<f64>, share: f64) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(((numbers.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

fn seconds(count: f64) -> Duration {
    Duration::from_secs_f64(count)
}

/// Counts what the browser puts on the screen, and how much later than its arrival.
const WATCH_VIDEO: &str = "new Promise((done) => {
    const video = $('#video'), waits = [], counts = [], started = performance.now();
    const onFrame = (now, frame) => {
        waits.push(video.buffered.end(video.buffered.length - 1) - frame.mediaTime);
        counts.push(frame.presentedFrames);
        video.requestVideoFrameCallback(onFrame);
    };
    video.requestVideoFrameCallback(onFrame);
    setTimeout(() => done([(counts.at(-1) - counts[0]) * 1000 / (performance.now() - started), waits]), 6000);
})";

fn video(teacher: &Teacher) {
    let mut browser = std::env::args().all(|word| word != "--no-browser").then(|| Browser::new([1100, 640], "en"));
    browser.iter_mut().for_each(|browser| browser.open(&teacher.links.student));
    let counted = 40 - usize::from(browser.is_some());
    let crowd = Crowd::watching(&teacher.links.student, counted);
    sleep(seconds(3.0));
    crowd.take();
    let started = Instant::now();
    let seen = browser.as_mut().map(|browser| browser.evaluate(WATCH_VIDEO));
    sleep(seconds(6.0).saturating_sub(started.elapsed()));
    let (tallies, took) = (crowd.take(), started.elapsed().as_secs_f64());
    let slowest = crowd::slowest(&tallies) / took;
    let megabits = tallies.iter().map(|tally| tally.bytes).sum::<usize>() as f64 * 8e-6 / took * 40.0 / counted as f64;
    let lag = percentile(tallies.into_iter().flat_map(|tally| tally.lags).collect(), 0.95) * 1e3;
    println!("  40 followers: {slowest:.1} frames/s for the slowest, {megabits:.1} Mbit/s in all");
    println!("  from drawing to arrival, 95th percentile: {lag:.0} ms");
    if let Some(seen) = seen {
        let (shown, waits): (f64, Vec<f64>) = serde_json::from_value(seen).expect("Chromium played no video");
        println!(
            "  one of them is Chromium: {shown:.1} frames/s on screen, {:.0} ms behind",
            lag + percentile(waits, 0.95) * 1e3
        );
    }
    drop(browser);

    teacher.put("clock", json!({"playing": false}));
    sleep(seconds(3.0));
    crowd.take();
    sleep(seconds(2.0));
    println!(
        "  while the picture is still: {} bytes in 2 s",
        crowd.take().iter().map(|tally| tally.bytes).sum::<usize>()
    );
}

/// In turns, so that a drift of the machine falls on both alike.
fn frame_time(teacher: &Teacher) {
    let _first = Crowd::watching(&teacher.links.student, 1);
    let (mut times, mut encoded) = ([Vec::new(), Vec::new()], [0, 0]);
    for (side, others) in [(0, 0), (1, 199)].repeat(3) {
        let _others = Crowd::watching(&teacher.links.student, others);
        sleep(seconds(0.7));
        let frames = teacher.time_frames(seconds(2.0));
        times[side].extend(frames.milliseconds);
        encoded[side] += frames.encoded;
    }
    println!("  with 200 followers: {} frames drawn, {} encoded", times[1].len(), encoded[1]);
    let [one, many] = times.map(|times| percentile(times, 0.5));
    let growth = (many / one - 1.0) * 100.0;
    println!("  teacher's median frame: {one:.2} ms with 1 follower, {many:.2} ms with 200 ({growth:+.1}%)");
}

/// The teacher's picture is all that the GPU draws, so it draws nothing while that rests.
fn on_their_own(teacher: &Teacher) {
    for playing in [false, true] {
        teacher.put("clock", json!({"playing": playing}));
        let [one, many] = [1, 200].map(|count| {
            let _students = Crowd::working(&teacher.links.student, count, false);
            sleep(seconds(0.7));
            teacher.time_frames(seconds(2.0))
        });
        let (drawn, state) =
            ([&one, &many].map(|frames| frames.milliseconds.len()), if playing { "playing" } else { "paused" });
        println!(
            "  {state}, frames drawn in 2 s: {} with 1 student on their own, {} with 200; {} encoded",
            drawn[0], drawn[1], many.encoded
        );
    }
}

fn changes(teacher: &Teacher, scene: &SceneRef, crowd: &Crowd, share: f64) -> anyhow::Result<()> {
    let _stalled = crowd::stalled(&teacher.links.student);
    let source = std::fs::read_to_string(&scene.shader)?;
    sleep(seconds(2.0));
    for (what, section) in [("value", "settings"), ("step", "step"), ("source", "files")] {
        let mut delays = Vec::new();
        for number in 0..CHANGES {
            crowd.expect(section);
            let started = Instant::now();
            match what {
                "value" => teacher.put("values", json!({"blade_count": SOFTWARE_BLADES as usize + 1 + number})),
                "step" => teacher.put("step", json!({"index": 0})),
                _ => std::fs::write(&scene.shader, format!("// Save {number}.\n{source}"))?,
            }
            sleep(seconds(0.25));
            let delay = |heard: Option<Instant>| heard.map_or(f64::INFINITY, |at| (at - started).as_secs_f64() * 1e3);
            delays.push(percentile(crowd.take().into_iter().map(|tally| delay(tally.heard)).collect(), share));
        }
        let (median, worst) = (percentile(delays.clone(), 0.5), percentile(delays, 1.0));
        println!("    {what:<6} median {median:.1} ms, worst of {CHANGES} {worst:.1} ms");
    }
    Ok(())
}
