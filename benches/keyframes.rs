//! What keyframes cost the host: to read, in each frame of the window, in each tick, and at each change of a value.
//!
//! `cargo bench --bench keyframes` needs no GPU.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sward::course::Course;
use sward::playground::{Build, Command, Effect, Event, Playground};
use sward::preset::Preset;
use sward::scene::Scene;
use sward::sources::SourceFile;

const FIELDS: [&str; 4] = ["wind", "clouds", "sun_heading", "exposure"];

/// So many keyframes, shared among the camera and those fields.
fn preset_text(count: usize) -> String {
    let track = |value: &dyn Fn(f64) -> String| {
        let keyframe = |second: usize| format!("(time: {second}, {}),", value(1.0 + 0.5 * (second as f64).sin()));
        (0..count / (FIELDS.len() + 1)).map(keyframe).collect::<String>()
    };
    let fields = FIELDS.map(|name| format!("\"{name}\": [{}],", track(&|number| format!("value: {number}"))));
    let camera = track(&|number| format!("camera: (yaw: {number})"));
    format!("(values: {{}}, keyframes: {{{}}}, camera_keyframes: [{camera}])", fields.concat())
}

/// The median, in microseconds.
fn time<T>(rounds: u32, mut work: impl FnMut(u32) -> T) -> f64 {
    let mut times = Vec::from_iter((0..rounds).map(|round| {
        let started = Instant::now();
        black_box(work(round));
        started.elapsed()
    }));
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e6
}

fn running(scene: &Arc<Scene>) -> Playground {
    let mut playground = Playground::new(Course::embedded().scene("meadow"), Default::default(), None);
    while let Some(effect) = playground.take_effect() {
        let event = match effect {
            Effect::Open => Event::Opened(Default::default()),
            Effect::ReadCatalog { .. } => Event::Catalog(Default::default()),
            Effect::Build(request) => {
                let result = Ok((scene.clone(), request.overrides));
                Event::Built(Build { result, took: Duration::ZERO, inputs: Vec::new() })
            }
            _ => continue,
        };
        playground.handle(event, Duration::ZERO);
    }
    playground
}

pub fn main() {
    let scene = Arc::new(Course::embedded().scene("meadow").load().unwrap());
    println!("| Keyframes | Reading | A frame | A tick | A change |\n|---|---|---|---|---|");
    for count in [0, 10, 1000, 10_000] {
        let file = SourceFile::new("bench.ron", preset_text(count));
        let read = || Preset::parse(file.clone()).unwrap().resolve_strictly(&scene).unwrap();
        let reading = time(9, |_| read());
        let mut playground = running(&scene);
        playground.apply(Command::Adopt(read()), Duration::ZERO).unwrap();
        let frame = time(59, |round| playground.next_frame(Duration::from_secs(round.into()) / 60, f64::INFINITY));
        let request = playground.next_frame(Duration::from_secs(1), f64::INFINITY);
        let tick = time(59, |round| playground.timeline().for_tick(round.into(), &request));
        let set = |round: u32| Command::Set("blossom".into(), vec![f64::from(round) / 60.0]);
        let change = time(59, |round| playground.apply(set(round), Duration::from_secs(1)).unwrap());
        println!("| {count} | {reading:.0} µs | {frame:.1} µs | {tick:.1} µs | {change:.0} µs |");
    }
}
