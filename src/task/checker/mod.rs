//! Judges an answer by its pictures, against the solution's on the same device.
//!
//! The work is a future that nothing wakes: a window polls it between frames, and a command [`wait`]s for it.

mod drawing;
mod target;

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use web_time::Instant;

use self::drawing::Drawing;
pub use self::target::Target;
use super::trials::trials;
use super::{Task, Trial, Verdict};
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Gpu, Program};
use crate::jobs::{self, Priority};
use crate::player::POLL_INTERVAL;
use crate::scene::{LoadOptions, Scene};
use crate::sources::Reader;

/// What the solution draws in each trial. It comes from the course as it is stored, without anyone's unsaved edits.
pub struct Reference {
    task: Task,
    gpu: Gpu,
    solution: Arc<Program>,
    /// What the solution and the step's preset were read from.
    read: Reader,
    targets: Vec<(Trial, Target)>,
    /// Whether any trial tells the starter from the solution.
    starter_fails: bool,
}

impl Reference {
    pub async fn draw(gpu: Gpu, task: Task) -> Result<Arc<Self>, Diagnostic> {
        let (device, wanted) = (gpu.clone(), task.clone());
        let (solution, trials, read) = in_job(move || build_solution(&device, &wanted)).await?;
        // A starter may well be a function with a gap that does not build.
        let starter = build_answer(&gpu, &task, &solution, task.starter.clone()).await.ok();
        let mut starter = starter.map(|program| Drawing::new(&gpu, program));
        let (mut drawing, mut targets, mut starter_fails) = (Drawing::new(&gpu, solution.clone()), Vec::new(), false);
        for trial in trials {
            let picture = match drawing.draw(&trial).await {
                Ok(picture) => picture,
                Err(problem) if targets.is_empty() || gpu.is_lost() => return Err(problem),
                // The scene was not made for such values.
                Err(_) => continue,
            };
            let start = match &mut starter {
                Some(starter) => starter.draw(&trial).await.ok(),
                None => None,
            };
            let target = Target::new(picture, start.as_ref());
            starter_fails |= start.is_none_or(|start| target.error(&start) > 1.0);
            targets.push((trial, target));
        }
        Ok(Arc::new(Self { task, gpu, solution, read, targets, starter_fails }))
    }

    pub async fn judge(self: Arc<Self>, answer: Arc<str>) -> Verdict {
        if !self.starter_fails {
            let problem = Diagnostic::error("this task's starter already draws what its solution does");
            return Verdict::Unjudged(problem.hint("choose a preset in which the functions show"));
        }
        self.compare(answer).await.unwrap_or_else(Verdict::Error)
    }

    /// Whether the course's files are still as they were.
    pub async fn is_current(self: Arc<Self>) -> bool {
        in_job(move || Ok(self.read.is_current())).await.unwrap_or(false)
    }

    async fn compare(&self, answer: Arc<str>) -> Result<Verdict, Diagnostic> {
        let program = build_answer(&self.gpu, &self.task, &self.solution, answer).await?;
        let mut drawing = Drawing::new(&self.gpu, program);
        for (trial, target) in &self.targets {
            let error = target.error(&drawing.draw(trial).await?);
            log::debug!("{} at {:.2} s: {error:.3} of the difference that is allowed", self.task.id, trial.time);
            if error > 1.0 {
                return Ok(Verdict::Differs(Box::new(trial.clone())));
            }
        }
        Ok(Verdict::Passed)
    }
}

fn build_solution(gpu: &Gpu, task: &Task) -> Result<(Arc<Program>, Vec<Trial>, Reader), Diagnostic> {
    let mut reader = Reader::default();
    let scene = Arc::new(Scene::load(&mut reader, &task.place.shader, &LoadOptions::default(), None)?);
    // As in the lesson, a step goes on without a preset that fails.
    let preset = task.preset.as_ref().and_then(|name| task.place.presets.open(&mut reader, name).ok());
    let shown = preset.map(|preset| preset.resolve(&scene).0).unwrap_or_default();
    let trials = trials(task, &scene, &shown);
    let overrides = scene.fields.overrides(&shown.still(&scene, trials[0].time, trials[0].size).values);
    // The window's own options, so that it finds the pipelines compiled.
    let options = BuildOptions { samples: shown.samples, overrides, ..BuildOptions::default() };
    Ok((Program::rebuild(gpu, scene, options)?, trials, reader))
}

async fn build_answer(
    gpu: &Gpu,
    task: &Task,
    solution: &Arc<Program>,
    text: Arc<str>,
) -> Result<Arc<Program>, Diagnostic> {
    let (gpu, solution, shader) = (gpu.clone(), solution.clone(), task.place.shader.clone());
    let options = LoadOptions { answer: Some(task.answer(text)), ..LoadOptions::default() };
    let build = move || {
        let scene = Scene::load(&mut Reader::default(), &shader, &options, Some(&solution.scene))?;
        Program::rebuild(&gpu, Arc::new(scene), solution.options.clone())
    };
    in_job(build).await
}

async fn in_job<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Diagnostic> + Send + 'static,
) -> Result<T, Diagnostic> {
    let job = jobs::Task::spawn(Priority::Normal, || jobs::catch(work), || ());
    until(move || job.poll()).await
}

fn until<T>(mut poll: impl FnMut() -> Option<T>) -> impl Future<Output = T> {
    std::future::poll_fn(move |_| poll().map_or(Poll::Pending, Poll::Ready))
}

/// Takes the work as far as it goes without waiting. Once this has given the result, it must not be asked again.
pub fn advance<T>(work: std::pin::Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Blocks, so it is for a command or a test. None if the work takes longer than `patience`.
pub fn wait<T>(work: impl Future<Output = T>, patience: Duration) -> Option<T> {
    let (mut work, started) = (pin!(work), Instant::now());
    while started.elapsed() < patience {
        if let Some(result) = advance(work.as_mut()) {
            return Some(result);
        }
        jobs::sleep(POLL_INTERVAL);
    }
    None
}
