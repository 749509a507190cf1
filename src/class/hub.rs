//! What the class's threads share.

use std::sync::{Arc, mpsc};
use std::time::Instant;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use tokio::sync::{oneshot, watch};

use super::Options;
use super::limits::Bandwidth;
use super::share::{Board, Moment};
use super::video::{Broadcaster, Channel, Picture};
use super::wall::Wall;
use crate::diagnostic::Diagnostic;
use crate::host::Wake;
use crate::protocol::Order;

/// What is left of the bandwidth is for source, stills and key frames.
const VIDEO_SHARE: f64 = 0.88;
/// Most of those who watch are then waiting for the app.
const VIDEO_SHARE_BESIDE_DOWNLOADS: f64 = 0.35;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Attendance {
    /// Students, in a browser or in the app.
    pub followers: usize,
    /// Streams of any kind.
    #[serde(skip)]
    pub connections: usize,
    /// Those that take pictures.
    #[serde(skip)]
    pub viewers: usize,
    /// Of the app, or of a scene.
    #[serde(skip)]
    pub downloads: usize,
}

pub type Outcome = Result<Option<String>, Diagnostic>;

/// What only the thread that owns the playground can do.
pub enum PlaygroundRequest {
    Order(Order, oneshot::Sender<Outcome>),
    Picture(oneshot::Sender<Option<Picture>>),
}

pub struct Hub {
    pub board: Board,
    /// Also marked as changed with the hand-ins, which the teacher is told along with it.
    pub attendance: watch::Sender<Attendance>,
    pub wall: Arc<Wall>,
    pub bandwidth: Bandwidth,
    /// The teacher's picture.
    pub channel: Arc<Channel>,
    pub broadcaster: Broadcaster,
    /// What a download opens with.
    pub moment: Mutex<Option<Moment>>,
    pub download_turn: tokio::sync::Mutex<()>,
    started: Instant,
    requests: mpsc::Sender<PlaygroundRequest>,
    pub wake: Wake,
}

impl Hub {
    pub fn new(options: &Options, wake: Wake) -> (Arc<Self>, mpsc::Receiver<PlaygroundRequest>) {
        let (requests, inbox) = mpsc::channel();
        let broadcaster = Broadcaster::default();
        let hub = Self {
            board: Board::default(),
            attendance: watch::Sender::default(),
            wall: Arc::new(Wall::new(options.hand_ins.clone())),
            bandwidth: Bandwidth::new(options.bandwidth),
            channel: Arc::new(Channel::new(broadcaster.wakeup())),
            broadcaster,
            moment: Mutex::default(),
            download_turn: Default::default(),
            started: Instant::now(),
            requests,
            wake,
        };
        (Arc::new(hub), inbox)
    }

    /// Seconds since the class started.
    pub fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// The bits a second that each viewer's picture may take.
    pub fn share(&self) -> f64 {
        let Attendance { viewers, downloads, .. } = *self.attendance.borrow();
        let share = if downloads > 0 { VIDEO_SHARE_BESIDE_DOWNLOADS } else { VIDEO_SHARE };
        self.bandwidth.bits_per_second * share / viewers.max(1) as f64
    }

    /// What the API tells the teacher alone.
    pub fn for_teacher(&self) -> serde_json::Value {
        let (mut told, all) = (json!(*self.attendance.borrow()), self.wall.hand_ins.list.borrow().clone());
        told["hand_ins"] = all.iter().filter(|hand_in| !hand_in.is_dismissed).map(|hand_in| json!(hand_in)).collect();
        told
    }

    pub fn note_hand_ins(&self) {
        self.change_attendance(|_| ());
    }

    fn change_attendance(&self, change: impl FnOnce(&mut Attendance)) {
        self.attendance.send_modify(change);
        (self.wake)();
    }

    /// Adds one to a figure of the attendance for as long as the result lives.
    pub fn count(self: &Arc<Self>, figure: fn(&mut Attendance) -> &mut usize) -> Counted {
        self.change_attendance(|attendance| *figure(attendance) += 1);
        Counted(self.clone(), figure)
    }

    /// None if the class ends first.
    pub async fn ask<T>(&self, request: impl FnOnce(oneshot::Sender<T>) -> PlaygroundRequest) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.requests.send(request(reply)).ok()?;
        (self.wake)();
        answer.await.ok()
    }

    pub async fn order(&self, order: Order) -> Outcome {
        let outcome = self.ask(|reply| PlaygroundRequest::Order(order, reply)).await;
        outcome.unwrap_or_else(|| Err(Diagnostic::error("the class has ended")))
    }
}

pub struct Counted(Arc<Hub>, fn(&mut Attendance) -> &mut usize);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.change_attendance(|attendance| *self.1(attendance) -= 1);
    }
}
