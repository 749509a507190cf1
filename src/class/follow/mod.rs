//! Following a class in the app: the teacher's files land in a folder, and the rest goes to the playground.

mod displaced;
mod folder;
mod mirror;
mod socket;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Deserialize;

use self::folder::Folder;
use self::mirror::Mirror;
use self::socket::Address;
use super::protocol::{ClockState, Files, SceneState, StepState};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::host::Wake;
use crate::params::Pointer;
use crate::playground::{Command, Playground};
use crate::preset::Settings;
use crate::runtime::Runtime;

/// How far the clock may stray from the teacher's, in seconds.
const CLOCK_SLACK: f64 = 0.1;
/// Going back replays a simulation, so one may run further ahead.
const SIMULATION_SLACK: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// The teacher's files are on their way, and whatever they replace is being set aside.
    #[default]
    Returning,
    Following,
    /// The student's edits are being put back.
    Restoring,
    /// Nothing in the folder or the playground is touched.
    Away,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub standing: Standing,
    /// Why the teacher cannot be followed just now.
    pub problem: Option<Diagnostic>,
    /// Where the student's edits last went.
    pub edits: Option<PathBuf>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Teacher {
    scene: SceneState,
    files: Files,
    settings: Settings,
    clock: ClockState,
    pointer: Option<Pointer>,
    step: Option<StepState>,
}

#[derive(Default)]
struct Shared {
    status: Status,
    teacher: Teacher,
    /// The server's seconds at a moment here.
    greeting: Option<(f64, Instant)>,
    /// The shader whose files are all in the folder, by its name and its path.
    mirrored: Option<(String, PathBuf)>,
    wake: Option<Wake>,
}

/// What the playground was last given, to tell the student's changes from the teacher's.
struct Given {
    place: SceneRef,
    step: Option<StepState>,
    settings: Settings,
    clock: ClockState,
    frames: u64,
}

/// It stops following when it is dropped.
pub struct Follower {
    shared: Arc<Mutex<Shared>>,
    root: PathBuf,
    given: Option<Given>,
    /// Asking again would start its build again.
    asked_entry: Option<String>,
    /// What the student had set when they last followed again.
    own_work: Option<(SceneRef, Settings)>,
}

impl Follower {
    /// Returns once the teacher's scene is in the folder, with where it is.
    pub fn join(link: &str, folder: &Path) -> Result<(Self, SceneRef), Diagnostic> {
        let address = Address::parse(link)?;
        let socket = address.connect()?;
        let (shared, folder) = (Arc::<Mutex<Shared>>::default(), Folder::open(folder)?);
        let follower = Self {
            shared: shared.clone(),
            root: folder.root().to_owned(),
            given: None,
            asked_entry: None,
            own_work: None,
        };
        let mirror = Mirror::new(Arc::downgrade(&shared), folder);
        std::thread::spawn(move || mirror.run(&address, socket));
        loop {
            match &*shared.lock() {
                Shared { mirrored: Some((_, shader)), .. } => return Ok((follower, SceneRef::of_file(shader))),
                Shared { status: Status { problem: Some(problem), .. }, .. } => return Err(problem.clone()),
                _ => {}
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// `wake` is called when the status changes, or [`Self::exchange`] has something to do.
    pub fn wake_with(&self, wake: Wake) {
        self.shared.lock().wake = Some(wake);
    }

    pub fn folder(&self) -> &Path {
        &self.root
    }

    pub fn status(&self) -> Status {
        self.shared.lock().status.clone()
    }

    pub fn break_away(&mut self) {
        self.shared.lock().status.standing = Standing::Away;
    }

    /// Edited files are set aside, and the playground's settings remembered.
    pub fn follow_again(&mut self, playground: Option<&Playground>) {
        self.own_work = playground.map(|playground| (playground.place().clone(), playground.settings().clone()));
        self.given = None;
        let status = &mut self.shared.lock().status;
        (status.standing, status.edits) = (Standing::Returning, None);
    }

    pub fn has_own_work(&self) -> bool {
        self.own_work.is_some() || self.status().edits.is_some()
    }

    /// Breaks away to where the student was before they followed again. Returns what the playground needs for that.
    pub fn resume_own_work(&mut self) -> Vec<Command> {
        self.shared.lock().status.standing = Standing::Restoring;
        self.own_work
            .take()
            .into_iter()
            .flat_map(|(place, settings)| [Command::Open(place), Command::Adopt(settings)])
            .collect()
    }

    /// Brings the playground into line with the teacher's, unless the student has changed something: that breaks away.
    pub fn exchange(&mut self, runtime: &mut Runtime) {
        let (teacher, shader, now) = match &*self.shared.lock() {
            Shared { status, teacher, mirrored: Some((main, shader)), greeting: Some((seconds, at)), .. }
                if status.standing == Standing::Following && *main == teacher.scene.main =>
            {
                (teacher.clone(), shader.clone(), seconds + at.elapsed().as_secs_f64())
            }
            _ => return,
        };
        let is_untouched = |given: &Given| {
            (&given.place, &given.settings) == (runtime.place(), runtime.settings())
                && given.clock.playing == runtime.clock().playing
                && runtime.overlay().is_empty()
        };
        if !self.given.as_ref().is_none_or(is_untouched) {
            return self.break_away();
        }
        let given = self.given.take().filter(|given| given.place.shader == shader);
        // What the playground refuses, such as a step that the lesson has lost, must not stop the rest.
        if given.is_none() {
            _ = runtime.apply(Command::Open(SceneRef::of_file(&shader)));
        }
        if given.as_ref().is_none_or(|given| given.step != teacher.step) {
            _ = teacher.step.map(|step| runtime.apply(Command::LessonStep(step.index)));
        }
        // Adopted even if equal, so that no later save of a preset's file passes for the student's doing.
        if *runtime.settings() != teacher.settings || runtime.preset_name().is_some() {
            _ = runtime.apply(Command::Adopt(teacher.settings.clone()));
        }
        let choices = runtime.scene().map(|scene| scene.entry_choices.as_slice()).unwrap_or_default();
        if let Some(entry) = teacher.scene.entry.filter(|entry| choices.iter().skip(1).any(|choice| choice == entry))
            && self.asked_entry.replace(entry.clone()).is_none_or(|asked| asked != entry || given.is_none())
        {
            _ = runtime.apply(Command::UseEntry(entry));
        }
        _ = teacher.pointer.map(|pointer| runtime.apply(Command::Pointer(pointer)));
        // A running clock can be read only just after a picture.
        if given.is_none_or(|given| {
            (given.clock, given.step) != (teacher.clock, teacher.step)
                || (given.frames != runtime.frames() && !runtime.is_catching_up())
        }) {
            set_clock(runtime, teacher.clock.playing, teacher.clock.time_at(now));
        }
        self.given = Some(Given {
            place: runtime.place().clone(),
            step: teacher.step,
            settings: runtime.settings().clone(),
            clock: teacher.clock,
            frames: runtime.frames(),
        });
    }
}

fn set_clock(runtime: &mut Runtime, playing: bool, time: f64) {
    if runtime.clock().playing != playing {
        _ = runtime.apply(Command::Play(playing));
    }
    let allowed = match runtime.scene() {
        _ if !playing => 0.0..=0.0,
        // Where nothing moves, a seek would only ask for another picture.
        Some(scene) if !scene.is_animated(&runtime.settings().values) => return,
        Some(scene) if scene.plan.has_ticks() => -CLOCK_SLACK..=SIMULATION_SLACK,
        _ => -CLOCK_SLACK..=CLOCK_SLACK,
    };
    if !allowed.contains(&(runtime.clock().time - time)) {
        _ = runtime.apply(Command::Seek(time));
    }
}
