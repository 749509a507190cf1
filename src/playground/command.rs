//! Everything that a front end can ask of the playground.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Annotate, Debugging, Framing, Inspection, KeyframeEdit, SoundSource, Tweaks};
use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::params::{Camera, Controls, KeySet, Pointer};
use crate::preset::Settings;
use crate::trace::Target;

/// The remote control sends those that are not skipped. None of them may name a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    #[serde(skip)]
    Open(SceneRef),
    /// Chooses among a lone shader's entry points.
    UseEntry(String),
    /// Replaces the test image.
    #[serde(skip)]
    UseImage(PathBuf),
    #[serde(skip)]
    UseSound(SoundSource),
    /// Builds from this text in place of the file; none goes back to the file.
    #[serde(skip)]
    Overlay(PathBuf, Option<Arc<str>>),
    /// Copies the open scene's course into a new folder, and carries on there.
    #[serde(skip)]
    CopyCourse(PathBuf),

    /// Sets the field, struct or array that a path or its tail names. A fed field is pinned, and one with keyframes held.
    Set(String, Vec<f64>),
    /// Returns it to its keyframes, to the shader's default, or to being fed.
    Reset(String),
    /// Replaces all settings, as a preset that has no file would.
    Adopt(Settings),
    /// Shows these in place of the stored tweaks, which stay. They are added to those at the next change.
    #[serde(skip)]
    StartWith(Box<Tweaks>),
    /// None returns to its keyframes, or to the preset's or the scene's camera.
    Camera(Option<Camera>),
    /// None leaves it to the preset, or else to the playground.
    RenderScale(Option<f32>),
    Samples(u32),
    Keyframe(KeyframeEdit),
    Undo,
    Redo,

    /// Starts afresh from a preset, or from the defaults. Naming the current one reverts to it.
    UsePreset(Option<String>),
    /// The same, by a gradual change from what is on show. It starts the clock.
    Blend {
        preset: Option<String>,
        seconds: f64,
    },
    /// Saves under a name that is new, or the current preset's.
    SavePreset(String),
    RenamePreset {
        from: String,
        to: String,
    },
    DeletePreset(String),

    Play(bool),
    /// Jumps, and forgets what was recorded: the simulation gets there with the present values.
    Seek(f64),
    /// The same to time 0, with every simulation emptied.
    Restart,
    /// Moves along what was recorded, and shows what was seen there.
    Scrub(f64),
    /// Pauses, and scrubs by so many ticks.
    StepTicks(i32),
    Pointer(Pointer),
    /// Turns it by so many notches, away from the user.
    Wheel(f32),
    /// These are held from now on.
    Keys(KeySet),
    /// All of those three at once, as a teacher has them.
    #[serde(skip)]
    Controls(Box<Controls>),
    /// Makes the present values hold for all of time, and forgets the pointer and the keys.
    ForgetRecording,

    #[serde(skip)]
    Frame(Framing),
    /// The window has a new size, which the picture takes even if that costs a replay.
    #[serde(skip)]
    Refit,
    /// Draws the next picture that has reached its time at its full scale, even while it moves.
    #[serde(skip)]
    DrawSharp,

    #[serde(skip)]
    Inspect(Box<Inspection>),
    /// Records what one pixel, vertex or thread does, from now on; none stops that.
    Trace(Option<Target>),
    /// Uses the teacher's pen or pointer.
    Annotate(Annotate),
    /// Opens the debugger like this, or closes it.
    Debug(Option<Debugging>),

    #[serde(skip)]
    Language(Language),
    /// Starts a step of the open scene's lesson.
    LessonStep(usize),
    /// Back to before any step. The values stay.
    LeaveLesson,
    /// These two walk on into the course's other scenes.
    NextStep,
    PreviousStep,
    /// Whether those two keep to the steps marked `@short`, in a lesson that has any.
    ShortPath(bool),

    /// Replaces the answer to the task of this id.
    Answer(String, Arc<str>),
    /// Shows one more of the present task's hints.
    NextHint,
    /// They are, unless a class says otherwise.
    OfferSolutions(bool),
}

impl Command {
    /// Whether it changes only how things are shown here, or one's own attempt at a task, and so is no business of a class.
    pub fn is_about_this_screen(&self) -> bool {
        matches!(self, Self::Frame(_) | Self::Refit | Self::DrawSharp | Self::Inspect(_) | Self::Language(_))
            || matches!(self, Self::Answer(..) | Self::NextHint | Self::UseSound(_))
    }
}
