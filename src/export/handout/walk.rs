//! Takes a playground through a lesson, and notes what is to be seen at each step.

use std::sync::Arc;
use std::time::Duration;

use crate::course::SceneRef;
use crate::course::lesson::{Language, Lesson};
use crate::diagnostic::Diagnostic;
use crate::playground::{Build, Catalog, Command, Effect, Event, Playground, Shown};
use crate::preset::Settings;
use crate::scene::Scene;
use crate::scene::plan::{Asset, ResourceKind};
use crate::sources::Reader;

/// For a step that leaves the clock running: long enough for a simulation to have something to show.
const RUNNING_TIME: f64 = 3.0;

pub struct Walk {
    playground: Playground,
    scene: Result<Arc<Scene>, Diagnostic>,
}

/// All that decides a picture.
#[derive(Clone, PartialEq)]
pub struct Sight {
    pub scene: Asset<Scene>,
    /// With the camera.
    pub settings: Settings,
    pub time: f64,
    pub subject: Subject,
}

#[derive(Clone, PartialEq)]
pub enum Subject {
    Picture,
    Variable(String),
    Texture(String),
}

impl Walk {
    /// None for a scene without a lesson.
    pub fn of_lesson(place: &SceneRef) -> Option<Self> {
        Catalog::read(&mut Reader::default(), place, None).lesson(Language::default())?;
        Some(Self::new(place))
    }

    fn new(place: &SceneRef) -> Self {
        let playground = Playground::new(place.clone(), Language::default(), None);
        let mut walk = Self { playground, scene: place.load().map(Arc::new) };
        walk.settle();
        walk
    }

    pub fn place(&self) -> &SceneRef {
        self.playground.place()
    }

    pub fn scene(&self) -> Option<Arc<Scene>> {
        self.scene.clone().ok()
    }

    pub fn lesson(&self, language: Language) -> Option<&Lesson> {
        self.playground.catalog().lesson(language)
    }

    /// Of the scene, and of its lessons' directions.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let lessons = self.playground.catalog().lessons.values();
        match &self.scene {
            Ok(scene) => lessons.flat_map(|lesson| lesson.check(self.place(), scene)).collect(),
            Err(problem) => vec![problem.clone()],
        }
    }

    /// The picture, what it is compared with, and the texture that is inspected, each with its caption.
    pub fn sights(&mut self, language: Language, step: usize) -> Vec<(Sight, String)> {
        let commands = [Command::Language(language), Command::LessonStep(step)];
        let Some(own) = self.sight_after(commands) else { return Vec::new() };
        let (inspection, view) = (self.playground.inspection(), self.playground.step_view());
        let other = inspection.comparison.as_ref().and_then(|comparison| {
            let mut other = match comparison.scene == *self.place() {
                true => Self {
                    playground: Playground::new(comparison.scene.clone(), language, None),
                    scene: self.scene.clone(),
                },
                false => Self::new(&comparison.scene),
            };
            other.settle();
            let Sight { scene, settings, .. } = other.sight_after([Command::UsePreset(comparison.preset.clone())])?;
            let settings = Settings { camera: own.settings.camera, ..settings };
            Some((Sight { scene, settings, ..own.clone() }, other.label(self.place())))
        });
        let plan = &own.scene.0.plan;
        let is_texture = |name: &String| {
            let kind = plan.resource_named(name).map(|index| &plan.resources[index].kind);
            kind.and_then(ResourceKind::format).is_some()
        };
        let about = |subject, name: &str| (Sight { subject, ..own.clone() }, name.to_owned());
        let first = match &inspection.shown {
            Some(Shown::Variable(name)) if own.scene.0.find_variable(name).is_ok() => {
                about(Subject::Variable(name.clone()), name)
            }
            _ if other.is_some() => about(Subject::Picture, &self.label(self.place())),
            // The task's words speak of what its starter draws.
            _ if self.playground.task().is_some() => about(Subject::Picture, language.pick("Target", "목표")),
            _ => about(Subject::Picture, ""),
        };
        let texture = view.resource.clone().filter(is_texture).map(|name| about(Subject::Texture(name.clone()), &name));
        std::iter::once(first).chain(other).chain(texture).collect()
    }

    fn label(&self, beside: &SceneRef) -> String {
        let (place, preset) = (self.place(), self.playground.preset_name());
        let scene = Some(place.name.as_str()).filter(|_| place != beside || preset.is_none());
        scene.into_iter().chain(preset).collect::<Vec<_>>().join(" / ")
    }

    fn sight_after(&mut self, commands: impl IntoIterator<Item = Command>) -> Option<Sight> {
        for command in commands {
            self.playground.apply(command, Duration::ZERO).ok()?;
            self.settle();
        }
        let playground = &self.playground;
        let (scene, settings, clock) = (self.scene()?, playground.settings().clone(), playground.clock());
        let time = if clock.playing { RUNNING_TIME.max(settings.animation.blended_at()) } else { clock.time };
        let settings = Settings { camera: Some(settings.still(&scene, time, [1, 1]).camera), ..settings };
        Some(Sight { scene: Asset(scene), settings, time, subject: Subject::Picture })
    }

    /// Nothing of the author's unsaved work is read, and nothing is kept.
    fn settle(&mut self) {
        while let Some(effect) = self.playground.take_effect() {
            let event = match effect {
                Effect::Open => Event::Opened(Default::default()),
                Effect::ReadCatalog { at_once: true } => {
                    Event::Catalog(Catalog::read(&mut Reader::default(), self.place(), None).into())
                }
                Effect::Build(request) => {
                    let result = self.scene.clone().map(|scene| (scene, request.overrides));
                    Event::Built(Build { result, took: Duration::ZERO, inputs: Vec::new() })
                }
                _ => continue,
            };
            self.playground.handle(event, Duration::ZERO);
        }
    }
}
