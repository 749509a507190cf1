//! Posts the playground's state. This runs on the teacher's thread, so it redoes only what may have changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::gatherer::{Gatherer, Request};
use super::lesson;
use crate::animation::Animation;
use crate::class::hub::Hub;
use crate::course::lesson::{Direction, Language, Step};
use crate::file_kind::FileKind;
use crate::params::{Feed, Field, Values};
use crate::playground::{Annotations, Playground, SoundSource};
use crate::preset::Settings;
use crate::protocol::names::Names;
use crate::protocol::{ClockState, Pen, SceneState, Section, StepState, View};
use crate::scene::Scene;
use crate::sources;
use crate::watch::Watched;

/// How far the clock may stray from where followers take it to be, in seconds.
const CLOCK_SLACK: f64 = 0.05;

pub struct Publisher {
    hub: Arc<Hub>,
    gatherer: Watched<Gatherer>,
    /// What was last seen of the playground.
    revision: Option<u64>,
    sends_solutions: bool,
    request: Option<Request>,
    scene: Option<Arc<Scene>>,
    step: Option<usize>,
    lessons: [Option<Arc<str>>; 2],
    annotations: Option<Annotations>,
    animation: Option<Animation>,
    /// These two change without a revision.
    view_and_size: Option<(View, [u32; 2])>,
    reading: Option<(f64, bool)>,
    clock: Option<ClockState>,
}

impl Publisher {
    /// Of those in the state.
    pub const MAX_FIELDS: usize = 1024;

    pub fn new(hub: Arc<Hub>) -> Self {
        let gatherer = Watched::spawn(Gatherer::new(hub.clone()));
        Self {
            hub,
            gatherer,
            revision: None,
            sends_solutions: false,
            request: None,
            scene: None,
            step: None,
            lessons: [None, None],
            annotations: None,
            animation: None,
            view_and_size: None,
            reading: None,
            clock: None,
        }
    }

    pub fn publish(&mut self, playground: &Playground) {
        let mut sections = Vec::from_iter(self.clock(playground).map(|clock| (Section::Clock, json!(clock))));
        if std::mem::replace(&mut self.sends_solutions, self.hub.wall.sends_solutions()) != self.sends_solutions {
            self.revision = None;
        }
        let (view, size) = (View::of(playground.inspection()), playground.unscaled_size());
        if self.view_and_size.replace((view.clone(), size)) != self.view_and_size {
            sections.extend([(Section::View, json!(view)), (Section::Size, json!(size))]);
            self.request_files(playground);
        }
        let revision = self.revision.replace(playground.revision());
        if revision != self.revision {
            *self.hub.moment.lock() = super::Moment::of(playground);
            self.request_files(playground);
            self.describe(playground, revision.is_none(), &mut sections);
        }
        if !sections.is_empty() {
            self.hub.board.post(sections, None);
        }
    }

    /// The clock, if it has done anything but run on.
    fn clock(&mut self, playground: &Playground) -> Option<ClockState> {
        let clock =
            ClockState { time: playground.clock().time, playing: playground.clock().playing, at: self.hub.now() };
        // It moves only with a picture, so an old reading says nothing about now.
        if self.reading.replace((clock.time, clock.playing)) == self.reading {
            return None;
        }
        let runs_on = |told: ClockState| told.playing && (told.time_at(clock.at) - clock.time).abs() < CLOCK_SLACK;
        (!(clock.playing && self.clock.is_some_and(runs_on))).then(|| *self.clock.insert(clock))
    }

    fn request_files(&mut self, playground: &Playground) {
        let (place, scene) = (playground.place().clone(), playground.scene());
        // Unsaved text is not among a build's inputs.
        let built = scene.into_iter().flat_map(|scene| scene.files()).map(|file| file.path.to_path_buf());
        let mut inputs: BTreeSet<_> =
            playground.build_inputs().iter().map(|(path, _)| path.clone()).chain(built).collect();
        if let Some(last) = self.request.as_ref().filter(|last| last.place == place)
            && playground.diagnostics().iter().any(|problem| problem.is_error())
        {
            // A build that fails may stop before it has read them.
            inputs.extend(last.inputs.iter().cloned());
        }
        let image = scene.and_then(|scene| scene.options.image.as_deref()).map(sources::locate);
        let listens = scene.is_some_and(|scene| scene.listens(&Values::new()));
        let sound = match playground.sound_source() {
            SoundSource::File(path) if listens && FileKind::Sound.matches(path) => Some(path.clone()),
            _ => None,
        };
        let steps = playground.catalog().lessons.values().flat_map(|lesson| &lesson.steps);
        let compared = steps.flat_map(Step::directions).filter_map(|direction| match direction {
            Direction::Compare { scene: Some(scene), preset } => Some((scene.clone(), preset.clone())),
            _ => None,
        });
        let on_show = View::of(playground.inspection()).compared.filter(|(scene, _)| *scene != place.name);
        let compared = compared.chain(on_show.map(|(scene, preset)| (scene, preset.unwrap_or_default())));
        let request = Request {
            place,
            overlay: playground.overlay().clone(),
            image: image.filter(|image| inputs.contains(image)),
            inputs,
            sound,
            compared: compared.collect(),
            sends_solutions: self.sends_solutions,
        };
        if self.request.as_ref() != Some(&request) {
            self.gatherer.request(self.request.insert(request).clone());
        }
    }

    fn describe(&mut self, playground: &Playground, is_first: bool, sections: &mut Vec<(Section, Value)>) {
        let (place, scene, settings) = (playground.place(), playground.scene(), playground.settings());
        let names = Names::of(place);
        let fields = || scene.iter().flat_map(|scene| &scene.fields.all).take(Self::MAX_FIELDS);
        let is_new_scene = self.scene.as_ref().map(Arc::as_ptr) != scene.map(Arc::as_ptr);
        if is_new_scene || is_first {
            self.scene = scene.cloned();
            sections.push((Section::Fields, fields().map(|field| json!(field)).collect()));
        }
        let step = playground.step().map(|(index, _)| index);
        let texts = Language::ALL.map(|language| Some(playground.catalog().lesson(language)?.file.text.clone()));
        if (step, &texts) != (self.step, &self.lessons) || is_new_scene || is_first {
            (self.step, self.lessons) = (step, texts);
            sections.push((Section::Lesson, lesson::describe(playground, &names, self.sends_solutions)));
        }

        if self.annotations.as_ref() != Some(playground.annotations()) {
            let annotations = self.annotations.insert(playground.annotations().clone());
            sections.push((Section::Pen, json!(Pen::from(&*annotations))));
        }
        if self.animation.as_ref() != Some(&settings.animation) {
            sections.push((Section::Animation, json!(self.animation.insert(settings.animation.clone()))));
        }

        let unfed = fields().filter(|field| field.active_feed(playground.inputs().values).is_none());
        let value = |field: &Field| (field.path.clone(), field.to_json(&field.value(playground.inputs().values)));
        let values: Map<_, _> = unfed.map(value).collect();
        let presets = playground.catalog().presets.iter().filter(|(_, preset)| preset.is_ok()).map(|(name, _)| name);
        let reads_controls = playground.is_fed(Feed::follows_controls);
        let open = SceneState {
            name: place.name.clone(),
            main: names.name(&place.shader).unwrap_or_default(),
            entry: scene.and_then(|scene| scene.entry_choices.first().cloned()),
            has_picture: playground.is_running(),
        };
        sections.extend([
            (Section::Scene, json!(open)),
            (Section::Scenes, playground.catalog().scenes.iter().map(|scene| scene.name.as_str()).collect()),
            (Section::Presets, presets.map(String::as_str).collect()),
            (Section::Preset, json!(playground.preset_name())),
            (Section::Values, values.into()),
            (Section::Settings, json!(Settings { animation: Animation::default(), ..settings.clone() })),
            (Section::Debugging, json!(playground.debugging())),
            (Section::Camera, json!(playground.camera())),
            (Section::Pointer, json!(Some(playground.inputs().controls).filter(|_| reads_controls))),
            (Section::Step, json!(step.map(|index| StepState { index, serial: playground.steps_started() }))),
            (
                Section::Diagnostics,
                playground.diagnostics().iter().map(|problem| json!(names.public(problem))).collect(),
            ),
        ]);
    }
}
