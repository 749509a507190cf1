//! Times a verdict from the last key, and the grading of a class, on the built-in course: `cargo bench --bench tasks`.

mod answers;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use clap::Parser;
use sward::course::Course;
use sward::gpu::{Gpu, GpuOptions};
use sward::playground::Command;
use sward::runtime::{Options, Runtime};
use sward::sources::Reader;
use sward::task::{Task, Verdict};

use self::answers::Answers;

const FRAME: Duration = Duration::from_micros(16_667);
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Parser)]
struct Args {
    /// The binary that grades
    #[arg(long, default_value = env!("CARGO_BIN_EXE_sward"))]
    sward: PathBuf,
    /// Verdicts for each task of the course; 0 leaves them out
    #[arg(long, default_value_t = 5)]
    repeats: usize,
    /// Hand-ins to grade; 0 leaves them out
    #[arg(long, default_value_t = 40)]
    students: usize,
    /// Tasks in each, spread evenly over the course
    #[arg(long, default_value_t = 24)]
    tasks: usize,
    /// Only tasks whose id holds this
    #[arg(long, default_value = "")]
    only: String,
    /// The side of the picture and of the target, which go on drawing meanwhile
    #[arg(long, default_value_t = 480)]
    side: u32,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let mut tasks = Task::all(&mut Reader::default(), &Course::embedded().scenes(&mut Reader::default()));
    tasks.retain(|task| task.id.contains(&args.only));
    ensure!(!tasks.is_empty(), "there is no such task");
    if args.repeats > 0 {
        verdicts(&args, &tasks)?;
    }
    if args.students > 0 {
        let count = args.tasks.min(tasks.len());
        grading(&args, &(0..count).map(|index| &tasks[index * tasks.len() / count]).collect::<Vec<_>>())?;
    }
    sward::interrupt::exit(0)
}

fn verdicts(args: &Args, tasks: &[Task]) -> Result<()> {
    let gpu = Gpu::headless(&GpuOptions::default())?;
    println!(
        "From the last key to \"passed\" in ms, on {}: the median (and worst) of {}\n",
        gpu.describe(),
        args.repeats
    );
    let mut all = Vec::new();
    for task in tasks {
        let (sender, woken) = mpsc::channel();
        let options = Options { scales: true, ..Options::default() };
        let runtime =
            &mut Runtime::new(gpu.clone(), task.place.clone(), &options, Arc::new(move || _ = sender.send(())));
        runtime.apply(Command::LessonStep(task.step))?;
        // The starter is judged while the student reads.
        run_to_verdict(runtime, &woken, args.side)?;
        let (answers, mut times) = (Answers::new(task)?, Vec::new());
        for _ in 0..args.repeats {
            let (text, started) = (answers.next()?, Instant::now());
            runtime.apply(Command::Answer(task.id.clone(), text.into()))?;
            let verdict = run_to_verdict(runtime, &woken, args.side)?;
            ensure!(verdict == Verdict::Passed, "{}: {verdict:?}", task.id);
            times.push(started.elapsed());
        }
        all.extend(&times);
        println!("{:40}{}", task.id, summary(times));
    }
    println!("{:40}{}\n", "All", summary(all));
    Ok(())
}

/// As a window does, at 60 frames a second.
fn run_to_verdict(runtime: &mut Runtime, woken: &mpsc::Receiver<()>, side: u32) -> Result<Verdict> {
    let (started, mut next_frame) = (Instant::now(), Instant::now());
    while started.elapsed() < PATIENCE {
        runtime.update();
        if let Some(verdict) = runtime.verdict() {
            return Ok(verdict.clone());
        }
        if let Some(problem) = runtime.diagnostics().iter().find(|problem| problem.is_error()) {
            bail!("{problem}");
        }
        if runtime.is_busy() {
            runtime.render([side; 2]);
        } else if Instant::now() >= next_frame {
            next_frame = Instant::now() + FRAME;
            runtime.render([side; 2]);
        }
        _ = woken.recv_timeout(Duration::from_millis(1));
    }
    bail!("no verdict came")
}

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("{:>6} ({})", times[times.len() / 2].as_millis(), times[times.len() - 1].as_millis())
}

fn grading(args: &Args, tasks: &[&Task]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let answers = tasks.iter().map(|task| Answers::new(task)).collect::<Result<Vec<_>>>()?;
    for student in 0..args.students {
        let own = tasks.iter().zip(&answers).map(|(task, answers)| Ok((&task.id, answers.next()?)));
        let (own, name) = (own.collect::<Result<BTreeMap<_, _>>>()?, format!("s{student}"));
        let hand_in = serde_json::json!({ "version": 1, "name": name, "student": name, "answers": own });
        std::fs::write(folder.path().join(format!("{name}.json")), hand_in.to_string())?;
    }
    let (marks, started) = (folder.path().join("marks.csv"), Instant::now());
    let mut command = std::process::Command::new(&args.sward);
    ensure!(command.args(["grade", "built-in"]).arg(folder.path()).arg("--out").arg(&marks).status()?.success());
    let (took, marks) = (started.elapsed(), std::fs::read_to_string(marks)?);
    let full = marks.lines().filter(|row| row.split(',').nth(2) == Some(&tasks.len().to_string()));
    ensure!(full.count() == args.students, "not every answer passed:\n{marks}");
    println!("{} hand-ins of {} tasks, all different and all right: {took:.1?}", args.students, tasks.len());
    Ok(())
}
