//! What lies around the open scene: its presets, its lessons and the course's other scenes.

use std::collections::BTreeMap;

use crate::course::SceneRef;
use crate::course::lesson::{Language, Lesson};
use crate::course::media::Media;
use crate::diagnostic::Diagnostic;
use crate::preset::Preset;
use crate::scene::{LoadOptions, Scene};
use crate::sources::Reader;
use crate::task::Task;

#[derive(Default)]
pub struct Catalog {
    /// Those of the open scene's course; none for a lone file.
    pub scenes: Vec<SceneRef>,
    pub presets: BTreeMap<String, Result<Preset, Diagnostic>>,
    pub lessons: BTreeMap<Language, Lesson>,
    /// Of the whole course.
    pub tasks: Vec<Task>,
    /// What each of them shows.
    media: BTreeMap<Language, Media>,
    /// The nearest scenes on either side that have a lesson.
    pub previous_lesson: Option<SceneRef>,
    pub next_lesson: Option<SceneRef>,
    /// Files other than presets that could not be read.
    pub(super) problems: Vec<Diagnostic>,
    /// What each lesson says of the scene that is not so.
    lesson_problems: BTreeMap<Language, Vec<Diagnostic>>,
}

impl Catalog {
    /// The lessons are checked against the scene, once it is `built`.
    pub fn read(reader: &mut Reader, scene: &SceneRef, built: Option<&Scene>) -> Self {
        let mut catalog = Self::default();
        if let Some(course) = &scene.course {
            catalog.scenes = course.scenes(reader);
            catalog.problems.extend(course.order(reader).err());
        }
        if let Some(index) = catalog.scenes.iter().position(|other| other == scene) {
            catalog.previous_lesson = catalog.scenes[..index].iter().rfind(|scene| has_lesson(reader, scene)).cloned();
            catalog.next_lesson = catalog.scenes[index + 1..].iter().find(|scene| has_lesson(reader, scene)).cloned();
        }
        for (name, path) in scene.presets.list(reader) {
            catalog.presets.insert(name, reader.text(&path).and_then(Preset::parse));
        }
        for language in Language::ALL {
            match Lesson::read(reader, scene, language) {
                Ok(lesson) => catalog.lessons.extend(lesson.map(|lesson| (language, lesson))),
                Err(problem) => catalog.problems.push(problem),
            }
        }
        catalog.tasks =
            Task::all(reader, if scene.course.is_some() { &catalog.scenes } else { std::slice::from_ref(scene) });
        // A lesson speaks of the solution, and not of a student's answer.
        let answered = built.filter(|built| built.options.answer.is_some());
        let solution = answered.and_then(|built| {
            Scene::load(reader, &scene.shader, &LoadOptions { answer: None, ..built.options.clone() }, Some(built)).ok()
        });
        let built = if answered.is_some() { solution.as_ref() } else { built };
        let media = |(&language, lesson)| (language, Media::read(reader, scene, lesson));
        catalog.media = catalog.lessons.iter().map(media).collect();
        let check = |(&language, lesson): (_, &Lesson)| Some((language, lesson.check(scene, built?)));
        catalog.lesson_problems = catalog.lessons.iter().filter_map(check).collect();
        catalog
    }

    pub fn has_unreadable_file(&self) -> bool {
        !self.problems.is_empty()
            || self.presets.values().any(Result::is_err)
            || self.media.values().any(Media::lacks_image)
    }

    /// In the wanted language, or else in the other. It has at least one step.
    pub fn lesson(&self, language: Language) -> Option<&Lesson> {
        self.lessons.get(&self.language_for(language)?)
    }

    pub fn media(&self, language: Language) -> Option<&Media> {
        self.media.get(&self.language_for(language)?)
    }

    pub(super) fn lesson_problems(&self, language: Language) -> &[Diagnostic] {
        self.language_for(language).and_then(|language| self.lesson_problems.get(&language)).map_or(&[], Vec::as_slice)
    }

    fn language_for(&self, wanted: Language) -> Option<Language> {
        let has_steps = |language: &Language| self.lessons.get(language).is_some_and(|lesson| !lesson.steps.is_empty());
        std::iter::once(wanted).chain(Language::ALL).find(has_steps)
    }
}

fn has_lesson(reader: &mut Reader, scene: &SceneRef) -> bool {
    let read = |language| Lesson::read(reader, scene, language).ok().flatten();
    Language::ALL.into_iter().filter_map(read).any(|lesson| !lesson.steps.is_empty())
}
