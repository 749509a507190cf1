//! Tasks: functions of a scene that a student writes, and what becomes of the answers. `docs/tasks.md` is the manual.
//!
//! All here is plain data, but for the [`checker`], which needs a device.

pub mod checker;
mod student;
mod submission;
mod trials;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::student::Student;
pub use self::submission::{MAX_SUBMISSION_BYTES, Submission};
pub use self::trials::{Trial, Varied};
use crate::course::SceneRef;
use crate::course::lesson::{Direction, Language, Lesson, Step};
use crate::diagnostic::Diagnostic;
use crate::scene::{Answer, functions_in};
use crate::shader::Composed;
use crate::sources::{Reader, SourceFile};

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// `SCENE/FIRST_FUNCTION`.
    pub id: String,
    pub place: SceneRef,
    /// Its step's index.
    pub step: usize,
    pub functions: Vec<String>,
    pub starter: Arc<str>,
    /// What the step shows.
    preset: Option<String>,
    time: Option<f64>,
    fields: Vec<String>,
}

impl Task {
    pub fn of(place: &SceneRef, index: usize, step: &Step) -> Option<Self> {
        let written = step.task.as_ref()?;
        let mut task = Self {
            id: format!("{}/{}", place.name, written.functions.first()?),
            place: place.clone(),
            step: index,
            functions: written.functions.clone(),
            starter: written.starter.as_str().into(),
            preset: step.final_preset().map(str::to_owned),
            time: None,
            fields: Vec::new(),
        };
        for direction in step.directions() {
            match direction {
                Direction::Time(time) => task.time = Some(*time),
                Direction::Field(path) => task.fields.push(path.clone()),
                _ => {}
            }
        }
        Some(task)
    }

    /// Those of these scenes, in order. A task that both languages have is taken from the English lesson, so that every
    /// student is judged alike.
    pub fn all(reader: &mut Reader, scenes: &[SceneRef]) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for (place, language) in scenes.iter().flat_map(|place| Language::ALL.map(|language| (place, language))) {
            let Ok(Some(lesson)) = Lesson::read(reader, place, language) else { continue };
            for task in lesson.steps.iter().enumerate().filter_map(|(index, step)| Self::of(place, index, step)) {
                if all.iter().all(|known| known.id != task.id) {
                    all.push(task);
                }
            }
        }
        all
    }

    /// What the answer is called in problems and in the editor. There is no such file.
    pub fn path(&self) -> PathBuf {
        self.place.shader.with_file_name(format!("{}.task.wgsl", self.functions[0]))
    }

    pub fn is_answer(path: &Path) -> bool {
        path.as_os_str().as_encoded_bytes().ends_with(b".task.wgsl")
    }

    pub fn answer(&self, text: Arc<str>) -> Answer {
        Answer { functions: self.functions.clone(), file: SourceFile::new(self.path(), text) }
    }

    /// The scene's own code of the functions.
    pub fn solution(&self, reader: &mut Reader) -> Result<String, Diagnostic> {
        let text = Composed::read(reader, &self.place.shader)?.text;
        let functions: Vec<_> = functions_in(&text, &self.functions).into_iter().map(|bytes| &text[bytes]).collect();
        Ok(functions.join("\n\n") + "\n")
    }
}

/// How far a student has got with a task.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    /// None until the starter is changed.
    pub text: Option<Arc<str>>,
    /// The last text that passed.
    pub passed: Option<Arc<str>>,
    /// How many hints are shown.
    pub hints: usize,
}

impl Attempt {
    pub fn is_passed(&self) -> bool {
        self.passed.is_some() && self.passed == self.text
    }
}

/// Those of one course, by the task's id.
pub type Attempts = BTreeMap<String, Attempt>;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    /// In this trial, the first that it fails.
    Differs(Box<Trial>),
    /// It does not build, or cannot be drawn.
    Error(Diagnostic),
    /// Something is wrong with the task itself.
    Unjudged(Diagnostic),
}

/// What a teacher is told of a student's present step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Working,
    /// On an error.
    Stuck,
    Passed,
}
