//! What a student makes each time that they break away.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Folder;
use super::work_files::WorkFiles;
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::playground::{Command, Playground, Tweaks};
use crate::runtime::Runtime;
use crate::site::name_in;
use crate::state::LateWriter;
use crate::task::Task;

/// Of those that changed only values. One with edited files is never dropped.
const MAX_WITHOUT_FILES: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnWork {
    pub scene: String,
    /// The shader's name in the folder.
    main: String,
    pub step: Option<usize>,
    /// The function of that step's task, if it has an answer. Answers are kept with the course's attempts.
    pub answered: Option<String>,
    tweaks: Tweaks,
    paused_at: Option<f64>,
    /// The text of each edited file, by its name.
    pub files: BTreeMap<String, String>,
}

pub struct OwnWorks {
    folder: Arc<Mutex<Folder>>,
    root: PathBuf,
    all: BTreeMap<u32, OwnWork>,
    current: Option<Current>,
    files: Arc<WorkFiles>,
    writer: LateWriter,
}

struct Current {
    number: u32,
    /// Those that a new work started from. If they stay and nothing is written, it is no work.
    first_tweaks: Option<Tweaks>,
    /// Of the playground when it was last noted; none while that has yet to be taken to this work.
    revision: Option<u64>,
}

impl OwnWorks {
    pub fn read(folder: Arc<Mutex<Folder>>) -> Self {
        let root = folder.lock().root().to_owned();
        let writer = LateWriter::new("unsaved tweaks will not outlast this window");
        let files = Arc::new(WorkFiles::in_folder(&root));
        Self { folder, root, all: files.read_new().into_iter().collect(), current: None, files, writer }
    }

    pub fn all(&self) -> &BTreeMap<u32, OwnWork> {
        &self.all
    }

    pub fn current(&self) -> Option<u32> {
        self.current.as_ref().map(|current| current.number)
    }

    pub fn scene_to_resume(&self) -> Option<SceneRef> {
        let current = self.current.as_ref().filter(|current| current.revision.is_none())?;
        let shader = self.folder.lock().path_of(&self.all.get(&current.number)?.main).ok()?;
        Some(SceneRef::of_file(&shader))
    }

    /// Puts its files back now, and the rest at the next [`Self::exchange`].
    pub fn resume(&mut self, number: u32) -> Result<(), Diagnostic> {
        self.leave();
        let Some(work) = self.all.get(&number) else { return Ok(()) };
        self.folder.lock().restore(&work.files)?;
        self.current = Some(Current { number, first_tweaks: None, revision: None });
        Ok(())
    }

    pub fn exchange(&mut self, runtime: &mut Runtime) {
        if let Some((scene, current)) = self.scene_to_resume().zip(self.current.as_mut()) {
            let OwnWork { step, tweaks, paused_at, .. } = self.all[&current.number].clone();
            let step = step.map_or(Command::LeaveLesson, Command::LessonStep);
            let commands =
                [Command::Open(scene), step, Command::StartWith(Box::new(tweaks)), Command::Play(paused_at.is_none())];
            commands.into_iter().chain(paused_at.map(Command::Seek)).for_each(|command| _ = runtime.apply(command));
            current.revision = Some(runtime.revision());
        }
        if self.current.as_ref().is_none_or(|current| current.revision != Some(runtime.revision())) {
            self.note(runtime);
        }
    }

    /// Keeps where the playground is now. Another scene is another work.
    pub fn note(&mut self, playground: &Playground) {
        let Some(main) = name_in(&self.root, &playground.place().shader) else { return };
        if self.current().is_some_and(|number| self.all[&number].main != main) {
            self.leave();
        }
        let mut current = self.current.take().unwrap_or_else(|| Current {
            number: self.all.keys().fold(self.files.free_number(), |free, taken| free.max(taken.saturating_add(1))),
            first_tweaks: Some(playground.tweaks().clone()),
            revision: None,
        });
        current.revision = Some(playground.revision());
        let has_answer =
            |task: &&Task| playground.attempts().get(&task.id).is_some_and(|attempt| attempt.text.is_some());
        let work = OwnWork {
            scene: playground.place().name.clone(),
            main,
            step: playground.step().map(|(index, _)| index),
            answered: playground.task().filter(has_answer).and_then(|task| task.functions.first().cloned()),
            tweaks: playground.tweaks().clone(),
            paused_at: Some(playground.clock().time).filter(|_| !playground.clock().playing),
            files: BTreeMap::new(),
        };
        self.all.insert(current.number, work.clone());
        // Looking for edits at every move of a slider would be too slow.
        let folder = self.folder.clone();
        self.write(current.number, move || Some(OwnWork { files: folder.lock().edited_texts(), ..work }));
        self.current = Some(current);
    }

    /// Call it before the teacher's files can replace the student's.
    pub fn leave(&mut self) {
        self.finish_current();
        self.writer.flush();
        self.all.extend(self.files.read_new());
    }

    fn finish_current(&mut self) {
        let Some(Current { number, first_tweaks, .. }) = self.current.take() else { return };
        let Some(mut work) = self.all.remove(&number) else { return };
        work.files = self.folder.lock().edited_texts();
        let is_held = |(name, text)| self.all.values().any(|other| other.files.get(name) == Some(text));
        let is_at_task = |other: &OwnWork| (&other.main, &other.answered) == (&work.main, &work.answered);
        let has_new_answer = work.answered.is_some() && !self.all.values().next_back().is_some_and(is_at_task);
        if first_tweaks.as_ref() == Some(&work.tweaks) && work.files.iter().all(is_held) && !has_new_answer {
            return self.remove(number);
        }
        self.all.insert(number, work.clone());
        self.write(number, move || Some(work));
        let without_files = self.all.iter().rev().filter(|(_, work)| work.files.is_empty());
        let old: Vec<_> = without_files.skip(MAX_WITHOUT_FILES).map(|(number, _)| *number).collect();
        old.into_iter().for_each(|number| self.remove(number));
    }

    fn remove(&mut self, number: u32) {
        self.all.remove(&number);
        self.write(number, || None);
    }

    fn write(&self, number: u32, work: impl FnOnce() -> Option<OwnWork> + Send + 'static) {
        let files = self.files.clone();
        self.writer.write(files.file(number), move |_| files.write(number, work()));
    }
}
