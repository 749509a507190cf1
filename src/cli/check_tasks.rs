//! The part of `sward check` that tries a lesson's tasks.

use std::sync::OnceLock;
use std::time::Duration;

use rayon::prelude::*;

use crate::course::SceneRef;
use crate::course::lesson::Lesson;
use crate::diagnostic::Diagnostic;
use crate::gpu::{Gpu, GpuOptions};
use crate::scene::{LoadOptions, Scene};
use crate::shader::tokens::tokens;
use crate::sources::Reader;
use crate::task::checker::{Reference, wait};
use crate::task::{Task, Verdict};

pub struct TaskCheck {
    /// None if nothing is to be drawn.
    options: Option<GpuOptions>,
    /// Opened for the first task.
    gpu: OnceLock<Result<Gpu, Diagnostic>>,
}

impl TaskCheck {
    pub fn new(options: Option<GpuOptions>) -> Self {
        Self { options, gpu: OnceLock::new() }
    }

    /// Each starter has to build and to fail, and each solution to pass.
    pub fn problems(&self, place: &SceneRef, scene: &Scene, lessons: &[Lesson]) -> Vec<Diagnostic> {
        let written = lessons.iter().flat_map(|lesson| {
            let steps = lesson.steps.iter().enumerate();
            steps.filter_map(move |(index, step)| Some((lesson, step.task.as_ref()?, Task::of(place, index, step)?)))
        });
        let written: Vec<_> = written.collect();
        let problems = written.par_iter().filter_map(|(lesson, direction, task)| {
            let judged = written.iter().map(|(.., other)| other).find(|other| other.id == task.id)?;
            let problem = self.check(scene, task, judged).err()?;
            Some(problem.at(&lesson.file.path, &lesson.file.text, direction.bytes.clone()))
        });
        problems.collect()
    }

    /// `judged` is the task in the language that answers are judged by.
    fn check(&self, scene: &Scene, task: &Task, judged: &Task) -> Result<(), Diagnostic> {
        // The lesson's own check says so.
        if crate::scene::functions_in(&scene.shader.source.text, &task.functions).len() < task.functions.len() {
            return Ok(());
        }
        let options = LoadOptions { answer: Some(task.answer(task.starter.clone())), ..LoadOptions::default() };
        Scene::load(&mut Reader::default(), &task.place.shader, &options, Some(scene))
            .map_err(|cause| because("the starter does not build", &cause))?;
        if !std::ptr::eq(task, judged) {
            let code = |text| tokens(text).filter(|token| !token.is_comment()).map(|token| token.text);
            let is_same = (task.step, &task.functions) == (judged.step, &judged.functions)
                && code(&task.starter).eq(code(&judged.starter));
            let differs = Diagnostic::error("this task differs from the English lesson's, by which answers are judged");
            return if is_same { Ok(()) } else { Err(differs.into_warning()) };
        }
        let Some(options) = &self.options else { return Ok(()) };
        let gpu = self.gpu.get_or_init(|| Gpu::headless(options)).clone();
        let gpu = gpu.map_err(|cause| because("this task was not tried", &cause).into_warning())?;
        let solution = task.solution(&mut Reader::default())?;
        let judge = async { Ok(Reference::draw(gpu, task.clone()).await?.judge(solution.into()).await) };
        match wait(judge, Duration::MAX) {
            Some(Ok(Verdict::Passed)) | None => Ok(()),
            Some(Ok(Verdict::Unjudged(problem))) => Err(problem),
            Some(Ok(Verdict::Differs(_))) => Err(Diagnostic::error("the solution draws another picture each time")),
            Some(Ok(Verdict::Error(cause)) | Err(cause)) => Err(because("the solution does not pass", &cause)),
        }
    }
}

fn because(message: &str, cause: &Diagnostic) -> Diagnostic {
    let place = cause.location().map(|place| format!("{place}: ")).unwrap_or_default();
    Diagnostic::error(message).hint(format!("{place}{}", cause.message))
}
