//! Times traces without a window: `cargo bench --bench trace -- SCENE [ROUNDS [WxH]]`.
//!
//! Each round nudges the shader's numbers, so that no shader cache has seen any of its passes. Then it times an edit of one
//! line, the first trace from a closed debugger, and other pixels. The clock is paused, and plays for the count of frames.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sward::course::SceneRef;
use sward::gpu::{Gpu, GpuOptions};
use sward::player::POLL_INTERVAL;
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::shader::tokens::{Kind, Token, tokens};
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
    let source = place.load()?.shader.source.clone();
    let gpu = Gpu::headless(&GpuOptions::default())?;
    let runtime = Runtime::new(gpu.clone(), place, &Default::default(), Arc::new(|| ()));
    let mut window = Window { runtime, size: [width.parse()?, height.parse()?], last_frame: Instant::now() };
    let is_still = |runtime: &Runtime| runtime.is_prepared() && !runtime.needs_frame() && !runtime.is_busy();
    window.time(Command::Play(false), is_still)?;

    let [mut edits, mut firsts, mut others] = [(); 3].map(|()| Vec::new());
    let mut frames = Vec::new();
    for _ in 0..rounds {
        let nudged = nudged(&source.text);
        for (text, is_timed) in [(nudged.clone(), false), (edited(&nudged).ok_or("the shader has no number")?, true)] {
            let shows = |runtime: &Runtime| {
                runtime.scene().is_some_and(|scene| scene.shader.source.text == text) && !runtime.needs_frame()
            };
            let overlay = Command::Overlay(source.files[0].path.to_path_buf(), Some(text.as_str().into()));
            edits.extend(Some(window.time(overlay, shows)?.0).filter(|_| is_timed));
            window.time(Command::Play(false), is_still)?;
        }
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

fn decimals(text: &str) -> impl Iterator<Item = (Token<'_>, f32)> {
    let numbers = tokens(text).filter(|token| token.kind == Kind::Number && token.text.contains('.'));
    numbers.filter_map(|token| token.text.parse().ok().map(|value| (token, value)))
}

/// Whole numbers stay, since compilers treat some of them apart.
fn nudged(text: &str) -> String {
    let mut nudged = text.to_owned();
    for (token, value) in decimals(text).filter(|(_, value)| value.fract() != 0.0).collect::<Vec<_>>().into_iter().rev()
    {
        nudged.replace_range(token.range(), &format!("{:?}", value * (1.0 - 0.001 * fastrand::f32())));
    }
    nudged
}

/// The last number changes, and gains code.
fn edited(text: &str) -> Option<String> {
    let (token, value) = decimals(text).last()?;
    let (before, after, value) = (&text[..token.start], &text[token.range().end..], value - 0.05 * fastrand::f32());
    Some(format!("{before}({value:?} + abs(edited)){after}\nvar<private> edited: f32;"))
}
