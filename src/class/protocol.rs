//! What travels between the server and its clients. `docs/api.md` is the reference.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::params::{Camera, Fields, PartialCamera, Pointer, Values};

/// Goes up when an older follower would misread the stream.
pub const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Teacher,
}

/// The parts of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Section {
    Scene,
    Scenes,
    Presets,
    Preset,
    Fields,
    Values,
    Settings,
    Camera,
    Pointer,
    Clock,
    Step,
    Lesson,
    Diagnostics,
    Tabs,
    Sources,
    Change,
    Files,
}

impl Section {
    /// Whether it changes key by key, with `null` for a key that has gone, rather than as a whole.
    pub fn is_keyed(self) -> bool {
        matches!(self, Self::Values | Self::Sources)
    }

    pub fn is_for(self, audience: Audience) -> bool {
        match audience {
            Audience::Page => !matches!(self, Self::Settings | Self::Camera | Self::Pointer | Self::Files),
            Audience::Mirror => {
                matches!(self, Self::Scene | Self::Files | Self::Settings | Self::Clock | Self::Pointer | Self::Step)
            }
            Audience::Script => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Page,
    /// `sward join`, which reads the files themselves.
    Mirror,
    Script,
}

/// Paths, or their tails, with numbers, booleans or arrays of them.
pub type Assignments = IndexMap<String, Value>;

/// From a client.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Ping,
    Watch(Medium),
    /// Asks for a file of the scene by its name in [`Files`].
    Fetch(String),
    Own(OwnRequest),
    /// Hands in the own view's settings under the student's name.
    HandIn(String),
    /// Only from the teacher.
    Order(Order),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Medium {
    #[default]
    Nothing,
    Video,
    /// For a browser that cannot play the video.
    Jpeg,
}

/// What a student does with their own view.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OwnRequest {
    /// Starts from what the teacher shows.
    Start,
    Stop,
    Preset(Option<String>),
    Values(Assignments),
    Camera(Camera),
    /// Drags are in picture heights.
    Move {
        orbit: [f32; 2],
        pan: [f32; 2],
        zoom: f32,
    },
    Pointer(Pointer),
    Play(bool),
}

/// What changes the teacher's state.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// `null` returns a field to its default.
    Values(Assignments),
    Scene(String),
    Preset(Option<String>),
    /// Counting from 0.
    Step(usize),
    NextStep,
    PreviousStep,
    Camera(Option<PartialCamera>),
    Play(bool),
    Seek(f64),
    /// Either or both.
    Clock(ClockChange),
    /// These three name a handed-in preset.
    Show(u64),
    Keep(u64),
    Dismiss(u64),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClockChange {
    pub time: Option<f64>,
    pub playing: Option<bool>,
}

/// To a client, besides `{"state": …}` and `{"desk": …}`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Hello {
        version: u32,
        role: Role,
        /// The server's seconds, in which [`ClockState::at`] and packets are dated.
        now: f64,
    },
    Pong,
    /// The whole own view, or that there is none.
    Own(Option<OwnState>),
    /// The values just sent, as they were held to their ranges.
    Held(Values),
    Camera(Camera),
    HandedIn,
    Kept(String),
    Refused {
        reason: Reason,
        message: String,
    },
}

/// Lets the page say it in the student's language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Invalid,
    Forbidden,
    NoSeat,
    Full,
    TooHeavy,
    TooOften,
    NotReady,
}

impl Reason {
    pub fn because(self, message: impl Into<String>) -> Reply {
        Reply::Refused { reason: self, message: message.into() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnState {
    pub preset: Option<String>,
    /// Those that differ from the defaults.
    pub values: Values,
    /// The lowest and highest value of each component of each field that the student may set.
    pub ranges: BTreeMap<String, Vec<[f64; 2]>>,
    pub camera: Camera,
    pub playing: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneState {
    pub name: String,
    /// The shader's name in [`Files`].
    pub main: String,
    pub entry: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClockState {
    pub time: f64,
    pub playing: bool,
    /// When it showed that time, in the server's seconds.
    pub at: f64,
}

impl ClockState {
    pub fn time_at(&self, now: f64) -> f64 {
        if self.playing { self.time + (now - self.at) } else { self.time }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepState {
    pub index: usize,
    /// Differs each time a step starts, or starts again.
    pub serial: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Files {
    /// The shader that they belong to.
    pub main: String,
    /// A hash of each file, by its name.
    pub hashes: IndexMap<String, String>,
}

/// The first byte of a binary message. Four more date it, in the server's milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Fragmented MP4 that a decoder can start from.
    Key = 0,
    /// Fragmented MP4 that needs the frame before.
    Delta = 1,
    Jpeg = 2,
    /// A sharp JPEG, after which nothing comes until the picture moves.
    Still = 3,
    FilePart = 4,
    FileEnd = 5,
}

impl Kind {
    pub fn pack(self, seconds: f64, payload: &[u8]) -> Vec<u8> {
        [&[self as u8][..], &((seconds * 1000.0) as u32).to_be_bytes(), payload].concat()
    }

    /// The kind, the date in seconds, and the payload.
    pub fn unpack(message: &[u8]) -> Option<(Self, f64, &[u8])> {
        let (&[kind, a, b, c, d], payload) = message.split_first_chunk()?;
        let kinds = [Self::Key, Self::Delta, Self::Jpeg, Self::Still, Self::FilePart, Self::FileEnd];
        Some((*kinds.get(usize::from(kind))?, f64::from(u32::from_be_bytes([a, b, c, d])) / 1000.0, payload))
    }
}

/// Checks a JSON value against the field, struct or array that `tail` names.
pub(super) fn assign(fields: &Fields, tail: &str, value: &Value) -> Result<Values, Diagnostic> {
    fn flatten(value: &Value, numbers: &mut Vec<f64>) -> Option<()> {
        match value {
            Value::Number(number) => numbers.push(number.as_f64()?),
            Value::Bool(on) => numbers.push(f64::from(*on)),
            Value::Array(items) => items.iter().try_for_each(|item| flatten(item, numbers))?,
            _ => return None,
        }
        Some(())
    }
    let mut numbers = Vec::new();
    flatten(value, &mut numbers)
        .ok_or_else(|| Diagnostic::error(format!("`{tail}` takes a number, true, false or an array of numbers")))?;
    fields.assign(tail, &numbers)
}

/// A problem in one line, without its place.
pub(super) fn sentence(problem: &Diagnostic) -> String {
    std::iter::once(&problem.message).chain(&problem.hints).map(String::as_str).collect::<Vec<_>>().join("; ")
}
