//! `sward grade`

mod sheet;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use self::sheet::Row;
use super::args::GpuArgs;
use crate::course::{Course, SceneRef};
use crate::diagnostic::Diagnostic;
use crate::gpu::Gpu;
use crate::jobs;
use crate::sources::{self, Reader};
use crate::task::checker::{Reference, wait};
use crate::task::{Student, Submission, Task, Verdict};

/// A course management system's download has a folder for each student.
const MAX_DEPTH: usize = 4;
/// An answer may take this long, and so many times what the solution and the starter took together.
const PATIENCE: (Duration, u32) = (Duration::from_secs(30), 10);

#[derive(clap::Args)]
pub struct Args {
    /// The folder of the course, one of its scenes, or `built-in`
    #[arg(value_name = "COURSE")]
    course: PathBuf,
    /// The folder of hand-ins and homework files
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where the marks go
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    #[command(flatten)]
    gpu: GpuArgs,
}

/// A task's index, and a text that was handed in for it. Many students may have written the same.
type Answer = (usize, Arc<str>);

pub fn run(args: Args) -> Result<(), Diagnostic> {
    let tasks = Task::all(&mut Reader::default(), &scenes(&args.course)?);
    if tasks.is_empty() {
        return Err(Diagnostic::error("no lesson here has a `@task`").in_file(&args.course));
    }
    if !sources::is_folder(&args.folder) {
        return Err(Diagnostic::error("there is no such folder").in_file(&args.folder));
    }
    if sources::extension(&args.out) != "csv" {
        return Err(Diagnostic::error("the marks are written as `.csv`").in_file(&args.out));
    }
    // Before the work, so that a place which cannot be written to is told at once.
    let mut out = sources::Replacement::begin(&args.out)?;
    let (mut students, mut rows) = (BTreeMap::<Student, BTreeSet<Answer>>::new(), Vec::new());
    let mut unknown = BTreeSet::new();
    for path in files_in(&args.folder, MAX_DEPTH) {
        match Submission::read(&path) {
            Ok(Submission { name, student, answers, .. }) => {
                let own = students.entry(Student { name, id: student }).or_default();
                for (id, text) in answers {
                    match tasks.iter().position(|task| sources::fold(&task.id) == sources::fold(&id)) {
                        Some(task) => _ = own.insert((task, text)),
                        None => _ = unknown.insert(id),
                    }
                }
            }
            Err(problem) => {
                log::warn!("{}", problem.clone().into_warning());
                let name = path.strip_prefix(&args.folder).unwrap_or(&path).display().to_string();
                let (student, problems) = (Student { name, id: String::new() }, vec![problem.message]);
                rows.push(Row { student, marks: vec![None; tasks.len()], problems });
            }
        }
    }
    if students.is_empty() && rows.is_empty() {
        return Err(Diagnostic::error("there is no `.json` hand-in in this folder").in_file(&args.folder));
    }
    if let Some(first) = unknown.first() {
        log::warn!("warning: {} answered tasks are not in this course, such as {first:?}", unknown.len());
    }
    let verdicts = judge_all(&args.gpu, &tasks, students.values().flatten().cloned().collect())?;
    let (unreadable, count) = (rows.len(), students.len());
    rows.splice(0..0, students.into_iter().map(|(student, answers)| row(student, &answers, &tasks, &verdicts)));
    let written = std::io::Write::write_all(&mut out, sheet::write(&tasks, &rows).as_bytes());
    written.map_err(|error| sources::cannot_write(&args.out, error))?;
    out.commit()?;
    super::print(&format!(
        "wrote {}: students {count}, tasks {}, unreadable files {unreadable}",
        args.out.display(),
        tasks.len()
    ))
}

fn scenes(course: &Path) -> Result<Vec<SceneRef>, Diagnostic> {
    match Course::at(course).or_else(|| (course == Path::new("built-in")).then(Course::embedded)) {
        Some(course) => Ok(course.scenes(&mut Reader::default())),
        None => SceneRef::find(course).map(|scene| vec![scene]),
    }
}

fn files_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let names = Reader::default().list(folder).into_iter().filter(|name| !name.starts_with('.'));
    let found = names.map(|name| folder.join(name)).flat_map(|path| match path.is_dir() {
        // An archive of hand-ins may hold a link to anywhere.
        _ if path.is_symlink() => Vec::new(),
        true if depth > 0 => files_in(&path, depth - 1),
        false if sources::extension(&path) == "json" => vec![path],
        _ => {
            log::info!("left out {}", path.display());
            Vec::new()
        }
    });
    found.collect()
}

/// Of a student's several answers to a task, the best counts.
fn row(student: Student, answers: &BTreeSet<Answer>, tasks: &[Task], verdicts: &BTreeMap<Answer, Verdict>) -> Row {
    let mut row = Row { student, marks: Vec::new(), problems: Vec::new() };
    for (index, task) in tasks.iter().enumerate() {
        let own = || answers.iter().filter(|answer| answer.0 == index).filter_map(|answer| verdicts.get(answer));
        let has_passed = own().any(|verdict| *verdict == Verdict::Passed);
        let problem = own().find_map(|verdict| match verdict {
            Verdict::Error(problem) | Verdict::Unjudged(problem) if !has_passed => Some(&problem.message),
            _ => None,
        });
        row.problems.extend(problem.map(|problem| format!("{}: {problem}", task.id)));
        row.marks.push(own().any(|verdict| !matches!(verdict, Verdict::Unjudged(_))).then_some(has_passed));
    }
    row
}

/// Side by side. What was under way when a device was lost is judged again, alone, so that only its cause fails.
fn judge_all(
    gpu: &GpuArgs,
    tasks: &[Task],
    answers: BTreeSet<Answer>,
) -> Result<BTreeMap<Answer, Verdict>, Diagnostic> {
    let (mut left, mut verdicts, mut alone) = (Vec::from_iter(answers), BTreeMap::new(), 0);
    let mut device = Gpu::headless(&gpu.options())?;
    while !left.is_empty() {
        let batch: Vec<_> = left.drain(..if alone > 0 { 1 } else { left.len() }).collect();
        let (mut interrupted, mut unstarted) = (Vec::new(), Vec::new());
        for (answer, judged) in batch.iter().cloned().zip(judge(&device, tasks, &batch)) {
            match judged {
                Judged::Done(verdict) => _ = verdicts.insert(answer, verdict),
                _ if batch.len() == 1 => {
                    verdicts.insert(answer, Verdict::Error(Diagnostic::error("the graphics device was lost")));
                }
                Judged::Interrupted => interrupted.push(answer),
                Judged::Unstarted => unstarted.push(answer),
            }
        }
        alone = if alone > 0 { alone - 1 } else { interrupted.len().max(1) };
        left.splice(0..0, interrupted.into_iter().chain(unstarted));
        if device.is_lost() {
            device = Gpu::headless(&gpu.options())?;
        }
    }
    Ok(verdicts)
}

enum Judged {
    Done(Verdict),
    /// By the loss of the device.
    Interrupted,
    Unstarted,
}

fn judge(gpu: &Gpu, tasks: &[Task], answers: &[Answer]) -> Vec<Judged> {
    let draw = |index: usize| {
        let started = Instant::now();
        let drawn = gpu.unless_lost(|| wait(Reference::draw(gpu.clone(), tasks[index].clone()), Duration::MAX));
        (index, (drawn.flatten(), PATIENCE.0 + PATIENCE.1 * started.elapsed()))
    };
    let wanted: BTreeSet<_> = answers.iter().map(|(index, _)| *index).collect();
    let references: BTreeMap<_, _> = wanted.into_par_iter().map(draw).collect();
    let judge = |(index, text): &Answer| {
        let verdict = match &references[index] {
            (Some(Ok(reference)), patience) if !gpu.is_lost() => {
                let too_slow = || Verdict::Error(Diagnostic::error("this takes far longer than the solution"));
                let judge = || Ok(wait(reference.clone().judge(text.clone()), *patience).unwrap_or_else(too_slow));
                // A panic may be the first sign of a lost device, which a wait brings out.
                jobs::catch(judge).inspect_err(|_| gpu.wait()).unwrap_or_else(Verdict::Error)
            }
            (Some(Err(problem)), _) if !gpu.is_lost() => Verdict::Unjudged(problem.clone()),
            _ => return Judged::Unstarted,
        };
        if gpu.is_lost() { Judged::Interrupted } else { Judged::Done(verdict) }
    };
    // In order, so that the threads share a task's other pipelines while the cache has them.
    let mut judged: Vec<_> = answers.iter().enumerate().par_bridge().map(|(at, answer)| (at, judge(answer))).collect();
    judged.sort_by_key(|(at, _)| *at);
    judged.into_iter().map(|(_, judged)| judged).collect()
}
