//! Running a lesson's step.

use std::collections::BTreeMap;

use super::{AfterCatalog, Catalog, Comparison, Debugging, Inspection, Playground, Shown, Tweaks};
use crate::course::lesson::{Direction, Language, Lesson, Step};
use crate::diagnostic::Diagnostic;
use crate::shader::translate::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InspectorTab {
    #[default]
    Resources,
    Variables,
    Timing,
    Layout,
    Translation,
    Compare,
}

/// What a step asks the inspector to show. What it asks of the picture is in the [`Inspection`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepView {
    /// None if the step has no use for the inspector.
    pub tab: Option<InspectorTab>,
    pub resource: Option<String>,
    pub translation: Option<Target>,
    /// What the step points at in the code, which also picks the uniform or the entry point.
    pub pointed_at: Vec<String>,
}

impl Playground {
    pub fn walks_short_path(&self) -> bool {
        self.walks_short_path
    }

    /// The indices of the steps that Next and Previous stop at.
    pub fn path(&self) -> Vec<usize> {
        let steps = self.lesson().map_or(&[][..], |lesson| &lesson.steps);
        let is_short = self.walks_short_path && steps.iter().any(|step| step.is_short);
        (0..steps.len()).filter(|&index| !is_short || steps[index].is_short).collect()
    }

    /// The nearest of those on one side of the present step.
    pub fn step_beside(&self, forward: bool) -> Option<usize> {
        let (here, mut path) = (self.step().map(|(index, _)| index), self.path().into_iter());
        if forward { path.find(|&index| Some(index) > here) } else { path.rfind(|&index| Some(index) < here) }
    }

    pub(super) fn start_step(&mut self, index: usize) -> Result<(), Diagnostic> {
        let step = self.lesson_with_step(index).map(|lesson| &lesson.steps[index]).ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no step {}", self.place.name, index.saturating_add(1)))
        })?;
        let (mut preset, mut time, mut view, mut inspection) = (None, None, StepView::default(), Inspection::default());
        let (mut debugging, mut blend) = (None, None);
        for direction in step.directions() {
            match direction {
                // A missing one is among the lesson's problems, and must not stop the class.
                Direction::Preset(name) => preset = self.usable_preset(name).ok(),
                Direction::Blend { preset, seconds } => blend = self.usable_preset(preset).ok().zip(Some(*seconds)),
                Direction::Time(seconds) => time = Some(*seconds),
                Direction::Code(name) => view.pointed_at.extend(name.split('.').next().map(str::to_owned)),
                Direction::Field(_) => {}
                Direction::Trace { of, plotted } => {
                    debugging = Some(Debugging { target: Some((*of).into()), place: None, plotted: plotted.clone() })
                }
                Direction::Inspect(name) => {
                    (view.tab, view.resource) = (Some(InspectorTab::Resources), Some(name.clone()))
                }
                Direction::Show(name) => {
                    (view.tab, inspection.shown) = (Some(InspectorTab::Variables), Some(Shown::Variable(name.clone())))
                }
                Direction::Timing => view.tab = Some(InspectorTab::Timing),
                Direction::Layout => view.tab = Some(InspectorTab::Layout),
                Direction::Translate(target) => {
                    (view.tab, view.translation) = (Some(InspectorTab::Translation), Some(*target))
                }
                // The wipe carries its own labels, and is better for the room that a pane would take.
                Direction::Compare { scene, preset } => {
                    let scene = match scene {
                        Some(name) => self.catalog().scenes.iter().find(|scene| scene.name == *name),
                        None => Some(&self.place),
                    };
                    inspection.comparison =
                        scene.map(|scene| Comparison { scene: scene.clone(), preset: Some(preset.clone()) });
                }
            }
        }
        let awaited_blend = blend.map(|(into, seconds)| (preset.replace(into), seconds));
        self.tweak(None, |tweaks| *tweaks = Tweaks::of_preset(preset));
        let starts_at_zero = awaited_blend.is_some() || !self.open.preset_settings.animation.is_empty();
        self.open.awaited_blend = awaited_blend;
        self.start_awaited_blend();
        self.clock.play(self.now, time.is_none());
        self.seek(time.unwrap_or(if starts_at_zero { 0.0 } else { self.clock.time }));
        (self.open.step, self.open.step_view, self.open.inspection) = (Some(index), view, inspection);
        self.open.annotations.strokes.clear();
        self.open.debugging = debugging;
        self.open.step_titles = self.titles_of(index);
        self.steps_started += 1;
        Ok(())
    }

    pub(super) fn lesson_with_step(&self, index: usize) -> Option<&Lesson> {
        let languages = std::iter::once(self.language).chain(Language::ALL);
        languages.filter_map(|language| self.catalog().lesson(language)).find(|lesson| index < lesson.steps.len())
    }

    fn titles_of(&self, index: usize) -> BTreeMap<Language, String> {
        let title =
            |(language, lesson): (&Language, &Lesson)| Some((*language, lesson.steps.get(index)?.title.clone()));
        self.catalog().lessons.iter().filter_map(title).collect()
    }

    /// Stays with the step when a lesson has been edited, wherever it is now, and does what its directions now say.
    pub(super) fn follow_step(&mut self, before: &Catalog) {
        let Some(mut index) = self.open.step else { return };
        let mut has_new_directions = false;
        for (language, lesson) in &self.open.catalog.lessons {
            let Some(old) = before.lessons.get(language).filter(|old| old.file.text != lesson.file.text) else {
                continue;
            };
            let title = self.open.step_titles.get(language);
            let find = |lesson: &Lesson| {
                let namesakes = (0..lesson.steps.len()).filter(|&other| Some(&lesson.steps[other].title) == title);
                namesakes.min_by_key(|other| other.abs_diff(index))
            };
            let was = find(old).unwrap_or(index);
            index = find(lesson).unwrap_or(index);
            let Some((old, new)) = old.steps.get(was).zip(lesson.steps.get(index)) else { continue };
            self.open.step_titles.insert(*language, new.title.clone());
            has_new_directions |= !acting(old).eq(acting(new));
        }
        self.open.step = Some(index);
        if has_new_directions {
            _ = self.start_step(index);
        }
    }

    pub(super) fn leave_lesson(&mut self) {
        if self.open.step.take().is_some() {
            (self.open.step_view, self.open.inspection) = Default::default();
            self.steps_started += 1;
        }
    }

    /// At either end of the course, nothing happens.
    pub(super) fn walk(&mut self, forward: bool) -> Result<(), Diagnostic> {
        if let Some(index) = self.step_beside(forward) {
            return self.start_step(index);
        }
        let (scene, step) = match forward {
            true => (&self.catalog().next_lesson, AfterCatalog::FirstStep),
            false => (&self.catalog().previous_lesson, AfterCatalog::LastStep),
        };
        if let Some(scene) = scene.clone() {
            self.next = Some(step);
            self.open_scene(scene);
        }
        Ok(())
    }
}

/// The panels read the others as they go.
fn acting(step: &Step) -> impl Iterator<Item = &Direction> {
    step.directions().filter(|direction| !matches!(direction, Direction::Field(_) | Direction::Code(_)))
}
