//! `sward bench`

use std::time::{Duration, Instant};

use serde::Serialize;

use super::args::{self, GpuArgs, Loaded, SceneArgs};
use crate::diagnostic::Diagnostic;
use crate::gpu::{Gpu, Pace, PassStats, Program, Timer};
use crate::params::TICKS_PER_SECOND;
use crate::player::Player;

/// Long enough for a GPU to raise its clocks.
const WARM_UP: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many frames each median is taken over
    #[arg(long, value_name = "N", default_value = "30", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = args::size, default_value = "1920x1080")]
    size: [u32; 2],
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gpu: GpuArgs,
}

/// Every time is a median, and a frame includes its one tick.
#[derive(Serialize)]
struct Report {
    adapter: String,
    size: [u32; 2],
    samples: u32,
    frames: u32,
    /// From the first pass's start to the last one's end; `wall_ms` where the adapter has no timestamps.
    gpu_ms: f64,
    /// Recording and submitting.
    cpu_ms: f64,
    /// From the start of recording until the GPU has finished.
    wall_ms: f64,
    /// Timed in frames of their own, where draws cannot share a render pass, so they may add up to more.
    passes: Vec<PassStats>,
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    let loaded = args.scene.load()?;
    let gpu = Gpu::headless(&args.gpu.options())?;
    let mut player = Player::new(gpu.clone(), Pace::Measured);
    let size = loaded.settings.scaled(args.size);
    player.use_only(Program::build(&gpu, loaded.scene.for_screen(size)?, loaded.build_options())?);
    let mut bench = Bench { size, time: loaded.time, player, loaded };
    let report = bench.measure(args.frames)?;
    if args.json { super::print_json(&report) } else { super::print(&report.table()) }
}

struct Bench {
    loaded: Loaded,
    player: Player,
    size: [u32; 2],
    time: f64,
}

impl Bench {
    fn measure(&mut self, frames: u32) -> Result<Report, Diagnostic> {
        let start = self.time;
        // The first frame compiles, and replays the simulation.
        self.frame()?;
        let warming = Instant::now();
        while warming.elapsed() < WARM_UP {
            // The clock stands still, so that a fast adapter is given the same frames as a slow one.
            self.time = start;
            self.frame()?;
        }

        let (mut gpu_ms, mut cpu_ms, mut wall_ms, mut passes) = (vec![], vec![], vec![], vec![]);
        for _ in 0..frames {
            let [cpu, wall] = self.frame()?;
            cpu_ms.push(cpu);
            wall_ms.push(wall);
            let spans = self.timed_frame(Timer::undivided)?;
            gpu_ms.push(spans.iter().map(|span| span.gpu_ms).sum::<Option<_>>().unwrap_or(wall));
            passes.push(self.timed_frame(Timer::new)?);
        }
        Ok(Report {
            adapter: self.player.gpu().describe(),
            size: self.size,
            samples: self.loaded.build_options().samples_for(&self.loaded.scene),
            frames,
            gpu_ms: median(gpu_ms).unwrap_or_default(),
            cpu_ms: median(cpu_ms).unwrap_or_default(),
            wall_ms: median(wall_ms).unwrap_or_default(),
            passes: median_passes(&passes),
        })
    }

    /// Draws a frame and moves on by a tick. Returns the milliseconds spent recording it, and until it was done.
    fn frame(&mut self) -> Result<[f64; 2], Diagnostic> {
        let request = self.loaded.still_at(self.time, self.size);
        let started = Instant::now();
        self.player.draw(request)?;
        let spans = [self.player.take_effort().unwrap_or_default().host, started.elapsed()];
        self.time += 1.0 / TICKS_PER_SECOND;
        Ok(spans.map(|span| span.as_secs_f64() * 1e3))
    }

    fn timed_frame(&mut self, timer: fn(&Gpu) -> Timer) -> Result<Vec<PassStats>, Diagnostic> {
        self.player.time_with(Some(timer(self.player.gpu())));
        self.frame()?;
        let passes = self.player.wait_for_timings().to_vec();
        self.player.time_with(None);
        Ok(passes)
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let above = *values.get(values.len() / 2)?;
    Some(above.midpoint(values[(values.len() - 1) / 2]))
}

/// The last frame's passes, each with its median time.
fn median_passes(frames: &[Vec<PassStats>]) -> Vec<PassStats> {
    let with_median = |pass: &PassStats| {
        let runs = frames.iter().flatten().filter(|run| run.name == pass.name && run.when == pass.when);
        PassStats { gpu_ms: median(runs.filter_map(|run| run.gpu_ms).collect()), ..pass.clone() }
    };
    frames.last().into_iter().flatten().map(with_median).collect()
}

impl Report {
    fn table(&self) -> String {
        let Self { adapter, size: [width, height], samples, frames, .. } = self;
        let names = self.passes.iter().map(|pass| pass.name.chars().count()).fold("wall".len(), usize::max);
        let row = |name: &str, ms: Option<f64>, note: &str| {
            let time = ms.map_or("-".into(), |ms| format!("{ms:.3} ms"));
            format!("{name:names$} {time:>12}  {note}")
        };
        let mut lines = vec![
            format!("{adapter}\n{width}x{height}, samples: {samples}, frames: {frames}\n"),
            row("gpu", Some(self.gpu_ms), "a whole frame"),
            row("cpu", Some(self.cpu_ms), "recording and submitting it"),
            row("wall", Some(self.wall_ms), "from recording until it is done\n"),
        ];
        lines.extend(self.passes.iter().map(|pass| {
            let amount = match (pass.vertices, pass.instances) {
                (Some(vertices), Some(instances)) => format!("{instances} x {vertices} vertices"),
                _ => format!("{} workgroups", pass.workgroups.unwrap_or_default()),
            };
            let turns = if pass.turns > 1 { format!(" in the first of {} turns", pass.turns) } else { String::new() };
            row(&pass.name, pass.gpu_ms, &(amount + &turns))
        }));
        lines.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::median;

    #[test]
    fn a_median_ignores_a_stray_frame() {
        assert_eq!(median(vec![2.0, 900.0, 1.0]), Some(2.0));
        assert_eq!(median(vec![4.0, 2.0, 900.0, 1.0]), Some(3.0));
        assert_eq!(median(vec![]), None);
    }
}
