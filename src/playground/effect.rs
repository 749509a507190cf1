//! What the playground asks of the world, and what it hears back.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Catalog, SoundRequest, Tweaks};
use crate::course::{Course, SceneRef};
use crate::diagnostic::Diagnostic;
use crate::jobs::Turn;
use crate::params::Values;
use crate::preset::Settings;
use crate::scene::{LoadOptions, Scene};
use crate::sound::Sound;
use crate::sources::Overlay;
use crate::task::{Attempts, Verdict};

/// Each is about the scene that is open when it is carried out, which is at once and in order.
#[derive(Debug)]
pub enum Effect {
    /// Drop the last scene's simulation, and answer with [`Event::Opened`].
    Open,
    /// Build the scene, and again at every save.
    Build(BuildRequest),
    /// Answer with [`Event::Catalog`] at every change; and at once, if the next command may depend on it.
    ReadCatalog {
        at_once: bool,
    },
    /// Answer with [`Event::Sound`], if the turn is still current by then.
    DecodeSound(Turn, SoundRequest),
    KeepTweaks(Tweaks),
    /// Store [`super::Playground::attempts`].
    KeepAttempts,
    /// Go on from these, and leave the stored ones as they are.
    AssumeTweaks(Tweaks),
    /// These are answered with the events of the same names, unless they fail.
    SavePreset {
        name: String,
        settings: Settings,
        scene: Arc<Scene>,
        overwrite: bool,
    },
    RenamePreset {
        from: String,
        to: String,
    },
    DeletePreset(String),
    CopyCourse(Course, PathBuf),
    /// Give up the frame that is under way.
    Abandon,
}

#[derive(Clone, Debug)]
pub struct BuildRequest {
    /// Current while the same scene is open on the same device.
    pub opening: Turn,
    /// Current until the next request.
    pub turn: Turn,
    pub shader: PathBuf,
    pub overlay: Overlay,
    pub load: LoadOptions,
    pub samples: Option<u32>,
    pub overrides: Values,
}

pub enum Event {
    /// With the tweaks that were kept for the scene.
    Opened(Tweaks),
    /// Those that are kept for the course: before it is opened, and when another window has changed them.
    Attempts(Attempts),
    /// On the answer as it stands.
    Judged(Verdict),
    Catalog(Box<Catalog>),
    Building,
    /// A scene that this device cannot draw. Its fields and its code can still be shown beside a video of it.
    Loaded(Arc<Scene>),
    Built(Build),
    Sound(Result<Sound, Diagnostic>),
    PresetSaved(String),
    PresetRenamed {
        from: String,
        to: String,
    },
    PresetDeleted(String),
    /// The course, its copy, and the scene to go on with there.
    CourseCopied(Course, Course, SceneRef),
    Drawn(Outcome),
    /// The number of the last whole frame, if the scene counts them.
    Counted(Option<u64>),
    /// The GPU's time for the last whole frame.
    Took(Duration),
    /// Something that the playground does not see calls for another frame.
    Stale,
    /// There is a new device in place of one that was lost.
    DeviceReplaced,
    /// [`super::Playground::deadline`] has come.
    Deadline,
}

pub struct Build {
    /// With the values of the overrides that it was built with.
    pub result: Result<(Arc<Scene>, Values), Diagnostic>,
    pub took: Duration,
    /// Every file that it read from disk or from the embedded course, images and meshes too.
    pub inputs: Vec<(PathBuf, Arc<[u8]>)>,
}

/// How a frame ended.
#[derive(Debug)]
pub enum Outcome {
    Shown {
        /// Whether the simulation has reached the frame's time.
        has_arrived: bool,
        /// Or else the last good ones.
        has_wanted_values: bool,
    },
    /// Nothing was shown, and nothing is wrong.
    Abandoned,
    /// A new program failed, and this scene's is back.
    Reverted(Diagnostic, Arc<Scene>),
    /// The last good values will be drawn for as long as these are asked for.
    ValuesRefused(Diagnostic),
    /// The last good picture stays.
    Failed(Diagnostic),
}
