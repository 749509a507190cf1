//! The teacher's wall on the server: who is there, what they hand in, and whose work is on the projector.

mod excerpt;
mod hand_ins;
mod open_wall;
mod orders;
mod projector;
mod roster;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::ColorImage;
use parking_lot::Mutex;
use tokio::sync::watch;

pub use self::hand_ins::{HandInFolder, default_folder};
pub use self::open_wall::OpenWall;
pub use self::orders::WallOrders;
pub use self::roster::Roster;
use crate::protocol::wall::Projected;
use crate::task::Submission;
use crate::wall::thumbnail;

/// Of the bandwidth: most of what the video leaves.
const THUMBNAIL_SHARE: f64 = 0.09;
const SHORTEST_THUMBNAIL_GAP: Duration = Duration::from_millis(500);
/// Up to this many students have tiles that are worth a large thumbnail.
const FEW: usize = 30;

pub struct Wall {
    pub roster: watch::Sender<Roster>,
    pub hand_ins: HandInFolder,
    pub announcements: watch::Sender<Announcements>,
    pub showing: watch::Sender<Showing>,
    pub shows_name: watch::Sender<bool>,
    pub open_walls: watch::Sender<OpenWalls>,
    /// By tile, and only while a wall is open.
    thumbnails: Mutex<HashMap<u64, Thumbnail>>,
}

/// What every student is told.
#[derive(Clone, Default)]
pub struct Announcements {
    pub sends_solutions: bool,
    pub projected: Option<Arc<Projected>>,
}

/// A student's work on its way to the projector.
#[derive(Default)]
pub struct Showing {
    /// The tile whose work has been asked for, and the connection that was asked.
    pub awaited: Option<(u64, u64)>,
    pub arrived: Option<Box<Submission>>,
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub struct OpenWalls {
    pub all: usize,
    /// Those across the network.
    remote: usize,
}

#[derive(Clone)]
pub struct Thumbnail {
    pub jpeg: Arc<str>,
    pub image: Arc<ColorImage>,
}

impl Wall {
    pub fn new(hand_in_folder: Option<PathBuf>) -> Self {
        let (roster, announcements, showing, shows_name, open_walls, thumbnails) = Default::default();
        Self {
            roster,
            hand_ins: HandInFolder::open(hand_in_folder),
            announcements,
            showing,
            shows_name,
            open_walls,
            thumbnails,
        }
    }

    pub fn sends_solutions(&self) -> bool {
        self.announcements.borrow().sends_solutions
    }

    pub fn send_solutions(&self, sends: bool) {
        self.announcements.send_if_modified(|told| std::mem::replace(&mut told.sends_solutions, sends) != sends);
    }

    /// How many lines each student is asked for, and how often, so that even the largest answers fit the bandwidth.
    pub fn thumbnail_pace(&self, bits_per_second: f64) -> (u32, Duration) {
        let students = self.roster.borrow().connected();
        let lines = if students <= FEW { thumbnail::LARGE } else { thumbnail::SMALL };
        let bits = 8 * thumbnail::max_bytes(lines) * students * (1 + self.open_walls.borrow().remote);
        (lines, Duration::from_secs_f64(bits as f64 / (bits_per_second * THUMBNAIL_SHARE)).max(SHORTEST_THUMBNAIL_GAP))
    }

    pub fn has_thumbnail(&self, tile: u64) -> bool {
        self.thumbnails.lock().contains_key(&tile)
    }

    /// One that is no small JPEG is dropped.
    pub fn take_thumbnail(&self, tile: u64, jpeg: String, lines: u32) {
        let Ok(Some(image)) = crate::jobs::catch_panic(|| thumbnail::decode(&jpeg, lines)) else { return };
        if self.open_walls.borrow().all > 0 {
            let roster = self.roster.borrow();
            let mut thumbnails = self.thumbnails.lock();
            if thumbnails.insert(tile, Thumbnail { jpeg: jpeg.into(), image: Arc::new(image) }).is_none() {
                thumbnails.retain(|&tile, _| roster.has(tile));
            }
        }
    }

    pub fn thumbnails(&self) -> HashMap<u64, Thumbnail> {
        self.thumbnails.lock().clone()
    }

    /// Returns whether it was this connection's that the teacher had asked for.
    pub fn take_work(&self, connection: u64, work: Box<Submission>) -> bool {
        self.showing.send_if_modified(|showing| {
            let was_awaited = showing.awaited.take_if(|(_, asked)| *asked == connection).is_some();
            if was_awaited {
                showing.arrived = Some(work);
            }
            was_awaited
        })
    }
}

/// Stays the same across restarts, and is exact as a JavaScript number.
fn id_of(parts: &[&str]) -> u64 {
    let hash = crate::state::stable_hash(parts.join("\0").as_bytes());
    u64::from_str_radix(&hash, 16).unwrap_or_default() & ((1 << 52) - 1)
}
