//! A student's work as one file: a hand-in, homework, and what `sward grade` reads.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Student, Task};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::playground::{MAX_TIME, Playground};
use crate::preset::Settings;
use crate::scene::{Answer, LoadOptions, Scene};
use crate::site::name_in;
use crate::sources::{self, Confinement, Reader, SourceFile};

const VERSION: u32 = 1;
pub const MAX_SUBMISSION_BYTES: u64 = 4 << 20;
const MAX_ID_BYTES: usize = 64;

/// One that was deserialised, and not [`Self::parse`]d, has yet to be [`Self::checked`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Submission {
    pub version: u32,
    pub name: String,
    /// [`Student::id`].
    pub student: String,
    /// The name of the open scene.
    pub scene: String,
    /// The index of its lesson's step.
    pub step: Option<usize>,
    /// On the clock.
    pub time: f64,
    pub settings: Settings,
    /// Shader files with unsaved edits, by their names within the course.
    pub files: BTreeMap<String, Arc<str>>,
    /// By the task's id.
    pub answers: BTreeMap<String, Arc<str>>,
}

impl Submission {
    pub fn of(playground: &Playground, student: &Student) -> Self {
        let root = playground.place().root();
        let edited = playground.overlay().iter().filter(|(path, _)| crate::editing::files::is_code(path));
        let attempts = playground.attempts().iter();
        Self {
            version: VERSION,
            name: student.name.clone(),
            student: student.id.clone(),
            scene: playground.place().name.clone(),
            step: playground.step().map(|(index, _)| index),
            time: playground.clock().time,
            settings: playground.settings().clone(),
            files: edited.filter_map(|(path, text)| Some((name_in(&root, path)?, text.clone()))).collect(),
            answers: attempts.filter_map(|(id, attempt)| Some((id.clone(), attempt.text.clone()?))).collect(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default()
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let file = SourceFile::decode(path, &Reader::default().file(path, MAX_SUBMISSION_BYTES)?)?;
        Self::parse(&file.text).map_err(|problem| problem.in_file(path))
    }

    pub fn parse(json: &str) -> Result<Self, Diagnostic> {
        /// Read first, so that a newer format is named as such.
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let unreadable = |error: serde_json::Error| Diagnostic::error(format!("this is not a hand-in: {error}"));
        if json.len() as u64 > MAX_SUBMISSION_BYTES {
            return Err(Diagnostic::error(format!("a hand-in is limited to {} MiB", MAX_SUBMISSION_BYTES >> 20)));
        }
        check_version(serde_json::from_str::<Header>(json).map_err(unreadable)?.version)?;
        serde_json::from_str::<Self>(json).map_err(unreadable)?.checked()
    }

    /// With a plain name. Its id holds only ASCII letters, digits and hyphens.
    pub fn checked(self) -> Result<Self, Diagnostic> {
        check_version(self.version)?;
        let is_plain = self.student.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !is_plain || !(1..=MAX_ID_BYTES).contains(&self.student.len()) {
            return Err(Diagnostic::error("this hand-in has no student's id"));
        }
        self.settings.check().map_err(Diagnostic::error)?;
        let time = if self.time.is_nan() { 0.0 } else { self.time.clamp(0.0, MAX_TIME) };
        Ok(Self { name: Student::plain_name(&self.name), time, ..self })
    }

    /// The answer to the task of its step, if that has one. `place` is the teacher's copy of its scene.
    pub fn answer(&self, place: &SceneRef) -> Option<Answer> {
        let tasks = Task::all(&mut Reader::default(), std::slice::from_ref(place));
        let task = tasks.into_iter().find(|task| Some(task.step) == self.step)?;
        Some(task.answer(self.answers.get(&task.id).unwrap_or(&task.starter).clone()))
    }

    /// What the student wrote for the picture that they saw: the answer first, then edited files.
    pub fn code(&self, place: &SceneRef) -> Vec<SourceFile> {
        self.answer(place).map(|answer| answer.file).into_iter().chain(self.edited_files(place)).collect()
    }

    /// The scene as the student had it, to be drawn with [`Self::settings`]. Besides the submission it can read only
    /// the course's shaders, images and meshes.
    pub fn load(&self, place: &SceneRef) -> Result<Scene, Diagnostic> {
        let own = &mut Reader::default();
        let original = Scene::load(own, &place.shader, &LoadOptions::default(), None).ok();
        let answer = self.answer(place);
        let files = own.seen().map(|(path, _)| path).chain(answer.iter().map(|answer| &*answer.file.path));
        let mut reader = Reader::confined(Confinement {
            folder: place.course.as_ref().map(|course| sources::locate(&course.root.join("shaders"))),
            files: files.flat_map(|path| [path.to_owned(), sources::locate(path)]).collect(),
        });
        self.edited_files(place).for_each(|file| reader.cover(file));
        Scene::load(&mut reader, &place.shader, &LoadOptions { answer, ..LoadOptions::default() }, original.as_ref())
    }

    /// Those whose names lead into the course.
    fn edited_files(&self, place: &SceneRef) -> impl Iterator<Item = SourceFile> {
        let root = place.root();
        self.files.iter().filter_map(move |(name, text)| {
            let path = name.split('/').fold(root.clone(), |path, part| path.join(part));
            (name_in(&root, &path).as_ref() == Some(name)).then(|| SourceFile::new(path, text.clone()))
        })
    }
}

fn check_version(version: u32) -> Result<(), Diagnostic> {
    let other =
        || Diagnostic::error(format!("this hand-in has format version {version}, and this Sward reads {VERSION}"));
    if version == VERSION { Ok(()) } else { Err(other()) }
}
