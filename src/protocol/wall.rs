//! What travels under `{"wall": …}`. `docs/api.md` is the reference.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::task::{Status, Submission};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromClient {
    /// On connecting, and whenever it changes.
    Report {
        /// The id that the student's submissions have.
        student: String,
        report: Report,
    },
    /// A JPEG in Base64. This and [`Self::Work`] count only as the answer to a request.
    Thumbnail(String),
    Work(Box<Submission>),
    /// Each is answered, in order.
    HandIn(Box<Submission>),
    /// Whether the teacher has the wall open.
    Open(bool),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromServer {
    WantsThumbnail {
        lines: u32,
        /// Then a picture that has not changed need not be sent again.
        has_last: bool,
    },
    WantsWork,
    /// It is on the teacher's disk.
    HandedIn,
    NotHandedIn(String),
    Solutions(bool),
    Projected(Option<Arc<Projected>>),
    /// These three go only to a teacher who has the wall open.
    Overview(Overview),
    HandIns(Arc<Vec<HandIn>>),
    Thumbnail {
        tile: u64,
        jpeg: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Empty until the student gives one.
    pub name: String,
    pub scene: String,
    pub step: Option<usize>,
    pub status: Status,
    /// And has no task to work on.
    #[serde(default)]
    pub is_following: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub id: u64,
    pub report: Report,
    pub is_connected: bool,
    /// For the scene that they are in.
    pub has_handed_in: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// By name.
    pub tiles: Vec<Tile>,
    /// The tile whose work has been asked for.
    pub awaited: Option<u64>,
    /// Why the last that was asked for is not shown.
    pub problem: Option<String>,
    pub shows_name: bool,
    pub sends_solutions: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    /// The same for every hand-in of one student, under one name, for one scene.
    pub id: u64,
    pub name: String,
    pub scene: String,
    pub step: Option<usize>,
    pub is_dismissed: bool,
}

/// A student's work as the class sees it. Its picture takes the place of the teacher's in the video.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Projected {
    /// Differs for each showing.
    pub serial: u64,
    pub name: Option<String>,
    pub scene: String,
    pub code: Vec<Excerpt>,
    pub has_picture: bool,
    pub problem: Option<String>,
    pub problem_place: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// Of the file or the task; none for the values.
    pub title: Option<String>,
    /// Each with its number.
    pub lines: Vec<(usize, String)>,
}
