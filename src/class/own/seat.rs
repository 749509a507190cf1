//! What one student has chosen for their own view.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::{Baseline, ranges};
use crate::class::hand_in::HandIn;
use crate::class::protocol::{self, OwnRequest, OwnState, Reason, Reply};
use crate::class::share::Publisher;
use crate::class::video::{Channel, Wakeup};
use crate::course::SceneRef;
use crate::params::{Camera, Pointer, Values};
use crate::preset::Settings;

#[derive(Clone)]
pub(super) struct Choices {
    pub place: SceneRef,
    preset: Option<String>,
    /// The teacher's values or a preset's. They are the teacher's work, and so are not held to ranges.
    started: Values,
    /// The student's. They are held again whenever they are read, as an edit may have narrowed a range.
    moved: Values,
    pub camera: Camera,
    pub pointer: Pointer,
    pub playing: bool,
    pub touched: Instant,
}

impl Choices {
    fn of(baseline: &Baseline, preset: Option<String>, settings: &Settings) -> Self {
        Self {
            place: baseline.place.clone(),
            preset,
            started: settings.values.clone(),
            moved: Values::new(),
            camera: settings.camera.unwrap_or(baseline.program.scene.plan.camera),
            pointer: Pointer::default(),
            playing: baseline.clock.playing,
            touched: Instant::now(),
        }
    }

    fn teachers(baseline: &Baseline) -> Self {
        Self::of(baseline, baseline.preset.clone(), &baseline.settings)
    }

    fn held(&self, baseline: &Baseline, values: &Values) -> Values {
        let hold = |(path, numbers): (&String, &Vec<f64>)| {
            let field = baseline.program.scene.fields.get(path)?;
            Some((path.clone(), ranges::hold(field, numbers, &ranges::of(field, &self.started)?)))
        };
        values.iter().filter_map(hold).collect()
    }

    pub fn values(&self, baseline: &Baseline) -> Values {
        let fields = &baseline.program.scene.fields;
        let mut values = self.started.clone();
        // Overrides are built into the program, which is the teacher's.
        values.retain(|path, _| fields.get(path).is_some_and(|field| !field.is_override()));
        values.extend(baseline.program.options.overrides.clone().into_iter().chain(self.held(baseline, &self.moved)));
        values
    }

    fn describe(&self, baseline: &Baseline) -> Reply {
        let fields = baseline.program.scene.fields.all.iter().take(Publisher::MAX_FIELDS);
        Reply::Own(Some(OwnState {
            preset: self.preset.clone(),
            values: self.values(baseline),
            ranges: fields.filter_map(|field| Some((field.path.clone(), ranges::of(field, &self.started)?))).collect(),
            camera: self.camera,
            playing: self.playing,
        }))
    }
}

/// Held by the student's connection; the scheduler stops drawing when it is dropped.
pub struct Seat {
    pub channel: Arc<Channel>,
    /// What the student should be told without having asked.
    pub news: watch::Sender<Option<Reply>>,
    pub(super) choices: Mutex<Choices>,
    wakeup: Arc<Wakeup>,
}

impl Seat {
    pub(super) fn new(baseline: &Baseline, wakeup: Arc<Wakeup>) -> Self {
        let (channel, choices) = (Arc::new(Channel::new(wakeup.clone())), Mutex::new(Choices::teachers(baseline)));
        Self { channel, news: watch::Sender::new(None), choices, wakeup }
    }

    /// After the teacher's save, or change of scene.
    pub(super) fn follow(&self, baseline: &Baseline) {
        let mut choices = self.choices.lock();
        if choices.place != baseline.place {
            *choices = Choices::teachers(baseline);
        }
        self.news.send_replace(Some(choices.describe(baseline)));
    }

    pub fn apply(&self, request: OwnRequest, baseline: &Baseline) -> Option<Reply> {
        let reply = self.change(request, baseline).unwrap_or_else(|message| Some(Reason::Invalid.because(message)));
        self.wakeup.notify();
        reply
    }

    fn change(&self, request: OwnRequest, baseline: &Baseline) -> Result<Option<Reply>, String> {
        let (choices, fields) = (&mut *self.choices.lock(), &baseline.program.scene.fields);
        choices.touched = Instant::now();
        match request {
            OwnRequest::Start | OwnRequest::Stop => *choices = Choices::teachers(baseline),
            OwnRequest::Preset(name) => {
                let find = |name| baseline.presets.get(name).ok_or("there is no such preset");
                let settings =
                    name.as_ref().map(find).transpose()?.map(|preset| preset.resolve(&baseline.program.scene).0);
                *choices =
                    Choices { playing: choices.playing, ..Choices::of(baseline, name, &settings.unwrap_or_default()) };
            }
            OwnRequest::Values(assignments) => {
                let mut values = Values::new();
                for (path, value) in &assignments {
                    // Whole paths only: a search for near names, or an array dealt out again and again, costs time.
                    let field = fields.get(path).ok_or("there is no field with this path")?;
                    ranges::of(field, &choices.started).ok_or_else(|| format!("only the teacher can set `{path}`"))?;
                    values.extend(protocol::assign(fields, path, value).map_err(|problem| problem.message)?);
                }
                let held = choices.held(baseline, &values);
                choices.moved.extend(held.clone());
                return Ok(Some(Reply::Held(held)));
            }
            OwnRequest::Camera(camera) => return choices.look(camera),
            OwnRequest::Move { orbit, pan, zoom } => {
                return choices.look(choices.camera.orbited(orbit).panned(pan).zoomed(zoom));
            }
            OwnRequest::Pointer(pointer) => {
                choices.pointer = Pointer { position: pointer.position.map(|axis| axis.clamp(0.0, 1.0)), ..pointer };
                return Ok(None);
            }
            OwnRequest::Play(playing) => choices.playing = playing,
        }
        Ok(Some(choices.describe(baseline)))
    }

    pub fn hand_in(&self, name: &str, baseline: &Baseline) -> HandIn {
        let choices = self.choices.lock();
        let settings =
            Settings { values: choices.values(baseline), camera: Some(choices.camera), ..Settings::default() };
        HandIn::new(name, &baseline.place, settings, &baseline.program.scene.fields)
    }
}

impl Choices {
    fn look(&mut self, camera: Camera) -> Result<Option<Reply>, String> {
        self.camera = ranges::hold_camera(camera)?;
        Ok(Some(Reply::Camera(self.camera)))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        // So that its GPU memory is freed.
        self.wakeup.notify();
    }
}
