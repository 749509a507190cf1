//! Times traces without a window: `cargo bench --bench trace -- SCENE [ROUNDS [WxH]]`.
//!
//! Each round edits the code in a way that no shader cache has seen, and times that edit, then the first trace of the new
//! code, then the trace of other pixels. The clock is paused for those, and plays for the count of frames.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sward::course::SceneRef;
use sward::gpu::{Gpu, GpuOptions};
use sward::player::POLL_INTERVAL;
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::trace::{Invocation, Target};

/// Pixels in each round, once the first has been traced.
const PIXELS: usize = 5;
/// A display's, which frames start on.
const FRAME: Duration = Duration::from_millis(16);

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Window {
    runtime: Runtime,
    size: [u32; 2],
    last_frame: Instant,
}

impl Window {
    /// Returns the time and the frames from a command until `done` holds.
    fn time(&mut self, command: Command, done: impl Fn(&Runtime) -> bool) -> Outcome<(Duration, u64)> {
        let (runtime, started) = (&mut self.runtime, Instant::now());
        let frames = runtime.frames();
        runtime.apply(command)?;
        loop {
            runtime.update();
            if let Some(problem) = runtime.diagnostics().iter().find(|problem| problem.is_error()) {
                return Err(problem.to_string().into());
            }
            if done(runtime) {
                return Ok((started.elapsed(), runtime.frames() - frames));
            }
            let is_due = !runtime.is_busy() && self.last_frame.elapsed() >= FRAME;
            if is_due {
                self.last_frame = Instant::now();
            }
            if is_due || runtime.is_busy() {
                runtime.render(self.size);
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Of a random pixel in the lower middle, where the course's scenes have their subject.
    fn trace(&mut self) -> Outcome<(Duration, u64)> {
        let target = Target::from(Invocation::Pixel([0.4 + 0.2 * fastrand::f64(), 0.5 + 0.2 * fastrand::f64()]));
        let is_answered = |runtime: &Runtime| match runtime.player().trace() {
            Some(Ok(trace)) => trace.target == target,
            Some(Err(_)) => true,
            None => false,
        };
        let took = self.time(Command::Trace(Some(target.clone())), is_answered)?;
        self.runtime.player().trace().cloned().transpose()?;
        Ok(took)
    }
}

fn main() -> Outcome<()> {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let name = args.first().map_or("raymarch", String::as_str);
    let rounds = args.get(1).map_or(Ok(5), |rounds| rounds.parse())?;
    let (width, height) = args.get(2).and_then(|size| size.split_once('x')).unwrap_or(("320", "180"));
    let place = SceneRef::find(name.as_ref())?;
    let file = place.load()?.shader.source.files[0].clone();
    let gpu = Gpu::headless(&GpuOptions::default())?;
    let runtime = Runtime::new(gpu.clone(), place, &Default::default(), Arc::new(|| ()));
    let mut window = Window { runtime, size: [width.parse()?, height.parse()?], last_frame: Instant::now() };
    let is_still = |runtime: &Runtime| runtime.is_prepared() && !runtime.needs_frame() && !runtime.is_busy();
    window.time(Command::Play(false), is_still)?;

    let [mut edits, mut firsts, mut others] = [(); 3].map(|()| Vec::new());
    let mut frames = Vec::new();
    for _ in 0..rounds {
        let text: Arc<str> = edited(&file.text).into();
        let shows = |runtime: &Runtime| {
            runtime.scene().is_some_and(|scene| scene.shader.source.files[0].text == text) && !runtime.needs_frame()
        };
        edits.push(window.time(Command::Overlay(file.path.to_path_buf(), Some(text.clone())), shows)?.0);
        window.time(Command::Play(false), is_still)?;
        firsts.push(window.trace()?.0);
        let compiles = gpu.compiles();
        for _ in 0..PIXELS {
            others.push(window.trace()?.0);
        }
        window.runtime.apply(Command::Play(true))?;
        for _ in 0..PIXELS {
            frames.push(window.trace()?.1);
        }
        if gpu.compiles() != compiles {
            return Err("a new pixel compiled something".into());
        }
        window.runtime.apply(Command::Trace(None))?;
        window.time(Command::Play(false), is_still)?;
    }
    println!("{name} at {width}x{height} on {}, medians", gpu.describe());
    println!("a code edit {:.1?}, the first trace {:.1?}", median(edits), median(firsts));
    let most = frames.iter().max().copied().unwrap_or_default();
    println!("another pixel {:.1?}; while playing {} frames, at most {most}", median(others), median(frames));
    // The idle jobs may still be inside the driver.
    sward::interrupt::exit(0)
}

fn median<T: Ord + Copy + Default>(mut all: Vec<T>) -> T {
    all.sort();
    all.get(all.len() / 2).copied().unwrap_or_default()
}

/// Each `return vec4f(…)` adds a 0 that only the GPU can work out.
fn edited(text: &str) -> String {
    let calls: Vec<_> = (0..16).map(|_| ["abs(", "fract(", "saturate("][fastrand::usize(..3)]).collect();
    let zero = format!("{}edited{}", calls.concat(), ")".repeat(calls.len()));
    text.replace("return vec4f(", &format!("return {zero} + vec4f(")) + "\nvar<private> edited: f32;"
}
