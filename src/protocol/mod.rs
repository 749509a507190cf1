//! What travels between the server and its clients. `docs/api.md` is the reference.

pub mod names;
mod pen;
mod view;
pub mod wall;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::pen::Pen;
pub use self::view::View;
use crate::diagnostic::Diagnostic;
use crate::params::{Fields, PartialCamera, Values};
use crate::playground::Command;

/// Goes up when an older follower would misread the stream.
pub const VERSION: u32 = 1;
/// Of a request's body, and of a message from a client.
pub const MAX_MESSAGE_BYTES: usize = 256 << 10;
pub const MAX_FILES: usize = 2048;
/// Of all the files of a scene.
pub const MAX_SHARED_BYTES: u64 = 256 << 20;
/// Of a file that the remote saves. As JSON it has to fit in one message.
pub const MAX_SAVED_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Teacher,
}

/// The parts of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Scene,
    Scenes,
    Presets,
    Preset,
    Fields,
    Values,
    Settings,
    /// Apart from the other settings, since it may be large and seldom changes.
    Animation,
    Camera,
    Pointer,
    Pen,
    /// Of the picture, in pixels.
    Size,
    View,
    Debugging,
    Clock,
    Step,
    Lesson,
    Diagnostics,
    Tabs,
    Sources,
    Change,
    Files,
    /// Those, with lessons as they are written, and enough of every other scene to list it.
    RemoteFiles,
}

impl Section {
    /// Whether it changes key by key, with `null` for a key that has gone, rather than as a whole.
    pub fn is_keyed(self) -> bool {
        matches!(self, Self::Values | Self::Sources | Self::Pen)
    }

    pub fn is_for(self, audience: Audience) -> bool {
        use Section::*;
        match self {
            RemoteFiles => audience == Audience::Remote,
            Scene | Files | Preset | Settings | Animation | Clock | Pointer | Pen | Size | View | Debugging | Step => {
                true
            }
            Lesson => audience != Audience::Mirror,
            _ => audience == Audience::Script,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// It shows the lesson until the app has loaded.
    Page,
    /// The same, with the teacher's code.
    Remote,
    /// `sward join`.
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
    /// These two are only from the teacher. The second is answered with [`Reply::Done`].
    Order(Order),
    Orders(Vec<Order>),
    Wall(wall::FromClient),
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
    /// What a control of the remote asks for.
    Command(Command),
    View(View),
    Save(SavedFile),
    /// These four name a hand-in. The last undoes a dismissal.
    Show(u64),
    Keep(u64),
    Dismiss(u64),
    Restore(u64),
    /// By their tile on the wall.
    ShowStudent(u64),
    StopShowing,
    ShowName(bool),
    Solutions(bool),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedFile {
    pub name: String,
    pub text: String,
    /// The hash of the text that it was made from.
    pub replaces: String,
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
    /// The state shows what the orders did. With the first problem, if there was one.
    Done(Option<Diagnostic>),
    Kept(String),
    Wall(wall::FromServer),
    Refused {
        reason: Reason,
        message: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Invalid,
    Forbidden,
    /// A file that was asked for.
    Missing,
}

impl Reason {
    pub fn because(self, message: impl Into<String>) -> Reply {
        Reply::Refused { reason: self, message: message.into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneState {
    pub name: String,
    /// The shader's name in [`Files`].
    pub main: String,
    pub entry: Option<String>,
    /// False until it has built.
    #[serde(default)]
    pub has_picture: bool,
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
pub fn assign(fields: &Fields, tail: &str, value: &Value) -> Result<Values, Diagnostic> {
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
pub fn sentence(problem: &Diagnostic) -> String {
    std::iter::once(&problem.message).chain(&problem.hints).map(String::as_str).collect::<Vec<_>>().join("; ")
}
