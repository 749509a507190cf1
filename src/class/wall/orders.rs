//! What the teacher asks of the wall. This runs on the teacher's thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::hand_ins::file_name_part;
use super::projector::Projector;
use super::{HandInFolder, Showing};
use crate::class::dispatcher::scene_named;
use crate::class::hub::Hub;
use crate::class::video::Frame;
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::protocol::wall::Projected;
use crate::runtime::Runtime;
use crate::sources;
use crate::task::Submission;

/// For a student's device to send their work. Later it would come as a surprise.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct WallOrders {
    hub: Arc<Hub>,
    shown: Option<Shown>,
    showings: u64,
    asked: Instant,
}

struct Shown {
    projector: Projector,
    name: String,
    scene: String,
    /// The lesson's scene and count of steps. Moving on ends the showing.
    lesson: (SceneRef, u64),
}

impl WallOrders {
    pub fn new(hub: Arc<Hub>) -> Self {
        Self { hub, shown: None, showings: 0, asked: Instant::now() }
    }

    /// Their work as it is now, or else what they handed in before they left.
    pub fn show_student(&mut self, tile: u64, runtime: &Runtime) -> Result<(), Diagnostic> {
        let wall = &self.hub.wall;
        let found = wall.roster.borrow().get(tile).map(|student| (student.connection(), student.hand_in()));
        match found {
            Some((Some(connection), _)) => {
                self.asked = Instant::now();
                self.await_work(Some((tile, connection)));
                Ok(())
            }
            Some((None, id)) if wall.hand_ins.has(id) => self.show_hand_in(id, runtime),
            _ => Err(Diagnostic::error("this student has left without handing in")),
        }
    }

    pub fn show_hand_in(&mut self, id: u64, runtime: &Runtime) -> Result<(), Diagnostic> {
        let work = self.hand_ins().read(id)?;
        place_of(&work, runtime)?;
        self.await_work(None);
        self.show(work, runtime)
    }

    pub fn stop_showing(&mut self) {
        self.await_work(None);
        self.shown = None;
    }

    pub fn show_name(&self, shows: bool) {
        self.hub.wall.shows_name.send_replace(shows);
    }

    pub fn set_dismissed(&self, id: u64, is_dismissed: bool) -> Result<(), Diagnostic> {
        self.hand_ins().set_dismissed(id, is_dismissed)?;
        self.hub.note_hand_ins();
        Ok(())
    }

    /// Saves its values among its scene's presets, under a name that none has yet, and returns that.
    pub fn keep(&self, id: u64, runtime: &Runtime) -> Result<String, Diagnostic> {
        let work = self.hand_ins().read(id)?;
        let (place, student, mut settings) = (place_of(&work, runtime)?, file_name_part(&work.name), work.settings);
        let open = runtime.scene().filter(|_| place == runtime.place()).cloned();
        let scene = open.map_or_else(|| place.load().map(Arc::new), Ok)?;
        settings
            .values
            .retain(|path, numbers| scene.fields.get(path).is_some() && scene.fields.assign(path, numbers).is_ok());
        settings.animation.keyframes.retain_fitting(&scene.fields);
        let numbered = (2..).map(|number| format!("from {student} {number}"));
        let is_free = |name: &String| !place.presets.path_of(name).is_ok_and(|path| sources::exists(&path));
        let name = std::iter::once(format!("from {student}")).chain(numbered).find(is_free).unwrap_or_default();
        place.presets.save(&name, &settings, &scene, false)?;
        self.set_dismissed(id, true).map(|()| name)
    }

    /// Starts on work that has arrived, and tells the class what is shown.
    pub fn exchange(&mut self, runtime: &Runtime) {
        let (wall, mut arrived) = (self.hub.wall.clone(), None);
        wall.showing.send_if_modified(|showing| {
            arrived = showing.arrived.take();
            if showing.awaited.take_if(|_| self.asked.elapsed() > PATIENCE).is_some() {
                showing.problem = Some("the student's device does not answer".into());
            }
            false
        });
        if let Some(Err(problem)) = arrived.map(|work| self.show(work.checked()?, runtime)) {
            wall.showing.send_modify(|showing| showing.problem = Some(problem.message));
        }
        self.shown.take_if(|Shown { lesson: (place, steps), projector, .. }| {
            let is_lost = projector.0.lock().picture.as_ref().is_some_and(|picture| picture.gpu.is_lost());
            is_lost || (&*place, *steps) != (runtime.place(), runtime.steps_started())
        });
        let projected = self.shown.as_ref().map(|shown| {
            let output = shown.projector.0.lock();
            Arc::new(Projected {
                serial: self.showings,
                name: Some(shown.name.clone()).filter(|name| *wall.shows_name.borrow() && !name.is_empty()),
                scene: shown.scene.clone(),
                code: output.code.clone(),
                has_picture: output.picture.is_some() && output.problem.is_none(),
                problem: output.problem.as_ref().map(|problem| problem.message.chars().take(500).collect()),
                problem_place: output.problem.as_ref().and_then(Diagnostic::location),
            })
        });
        wall.announcements.send_if_modified(|told| std::mem::replace(&mut told.projected, projected) != told.projected);
    }

    /// What takes the place of the teacher's picture, while something does.
    pub fn frame(&self) -> Option<Frame> {
        let output = self.shown.as_ref()?.projector.0.lock();
        let picture = output.picture.clone().filter(|_| output.problem.is_none());
        let is_moving = output.problem.is_none() && (output.is_moving || picture.is_none());
        Some(Frame { picture, number: (self.showings, output.frames), is_moving })
    }

    fn hand_ins(&self) -> &HandInFolder {
        &self.hub.wall.hand_ins
    }

    fn await_work(&self, awaited: Option<(u64, u64)>) {
        self.hub.wall.showing.send_replace(Showing { awaited, ..Showing::default() });
    }

    fn show(&mut self, work: Submission, runtime: &Runtime) -> Result<(), Diagnostic> {
        let place = place_of(&work, runtime)?.clone();
        let lines = if runtime.gpu().is_software() { runtime.unscaled_size()[1].clamp(90, 360) } else { 720 };
        let (name, scene, size) = (work.name.clone(), place.name.clone(), [lines * 4 / 3, lines]);
        let projector = Projector::start(runtime, work, place, size, self.hub.wake.clone());
        self.shown = Some(Shown { projector, name, scene, lesson: (runtime.place().clone(), runtime.steps_started()) });
        self.showings += 1;
        Ok(())
    }
}

fn place_of<'a>(work: &Submission, runtime: &'a Runtime) -> Result<&'a SceneRef, Diagnostic> {
    scene_named(&work.scene, runtime)
        .map_err(|_| Diagnostic::error("this work is for a scene that the open course lacks"))
}
