//! Measures the class server on loopback: `cargo bench --bench class`.
//!
//! The teacher, the server and every follower share this machine, so the followers' own work counts against the server.
//! One follower is Chromium, unless `-- --no-browser` is added.

#[path = "../../tests/all/class/chromium.rs"]
#[allow(dead_code)]
mod chromium;
mod crowd;
mod film;
mod teacher;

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
    let gpu = Gpu::headless(&GpuOptions::default())?;
    let folder = tempfile::tempdir()?;
    let scene = Course::embedded().copy_to(&folder.path().join("course"))?.scene(SCENE);
    let cores = std::thread::available_parallelism()?;
    println!("{}, {cores} cores{}", gpu.describe(), if cfg!(debug_assertions) { ", DEBUG BUILD" } else { "" });

    let size = if gpu.is_software() { [640, 360] } else { [1280, 720] };
    if gpu.is_software() {
        println!("\nVideo: `{SCENE}` as it ships, drawn beforehand at 960x540 and played back by a shader");
        video(&Teacher::start(&gpu, film::of(&gpu, &scene, [960, 540], folder.path())?, [960, 540])?);
        thin_out(&scene.shader.with_file_name("../lib/blade.wgsl"))?;
        println!("\nThe rest: `{SCENE}` live with {SOFTWARE_BLADES} blades at {}x{}", size[0], size[1]);
    } else {
        println!("\n`{SCENE}` live at {}x{}", size[0], size[1]);
        video(&Teacher::start(&gpu, scene.clone(), size)?);
    }
    let teacher = Teacher::start(&gpu, scene.clone(), size)?;
    frame_time(&teacher);
    changes(&teacher, &scene)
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
    let slowest = tallies.iter().map(|tally| tally.lags.len()).min().unwrap_or(0) as f64 / took;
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

fn changes(teacher: &Teacher, scene: &SceneRef) -> anyhow::Result<()> {
    let _stalled = crowd::stalled(&teacher.links.student);
    let crowd = Crowd::watching(&teacher.links.student, 200);
    let source = std::fs::read_to_string(&scene.shader)?;
    sleep(seconds(2.0));
    println!("  until a change has reached 95% of 200 followers, with video running and one more client stalled:");
    for (what, section) in [("value", "values"), ("step", "step"), ("source", "sources")] {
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
            delays.push(percentile(crowd.take().into_iter().map(|tally| delay(tally.heard)).collect(), 0.95));
        }
        let (median, worst) = (percentile(delays.clone(), 0.5), percentile(delays, 1.0));
        println!("    {what:<6} median {median:.1} ms, worst of {CHANGES} {worst:.1} ms");
    }
    Ok(())
}
