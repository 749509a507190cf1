//! The wall's messages on one client's socket.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::sleep;

use super::connection::Outgoing;
use super::guard::{Member, Visitor};
use crate::class::limits::{Bucket, HAND_INS};
use crate::class::wall::{Announcements, OpenWall, Wall};
use crate::protocol::wall::{FromClient, FromServer, Overview};
use crate::protocol::{Reason, Reply, Role};
use crate::task::Submission;

/// How often the remote is sent the thumbnails that have come.
const REFRESH: Duration = Duration::from_millis(200);
const MAX_ID_BYTES: usize = 128;

pub struct WallLink<'a> {
    outgoing: &'a Outgoing,
    wall: &'a Arc<Wall>,
    role: Role,
    visitor: Arc<Visitor>,
    connection: u64,
    tile: watch::Sender<Option<u64>>,
    /// The lines of the thumbnail that it may send.
    asked_lines: Mutex<Option<u32>>,
    hand_ins: Mutex<Bucket>,
    is_open: watch::Sender<bool>,
}

impl<'a> WallLink<'a> {
    pub fn new(outgoing: &'a Outgoing, member: &Member) -> Self {
        static CONNECTIONS: AtomicU64 = AtomicU64::new(0);
        Self {
            outgoing,
            wall: &outgoing.hub.wall,
            role: member.role,
            visitor: member.visitor.clone(),
            connection: CONNECTIONS.fetch_add(1, Ordering::Relaxed),
            tile: watch::Sender::default(),
            asked_lines: Mutex::default(),
            hand_ins: Mutex::new(Bucket::full(HAND_INS)),
            is_open: watch::Sender::default(),
        }
    }

    pub async fn answer(&self, message: FromClient) -> Option<Reply> {
        let (hub, tile) = (&self.outgoing.hub, *self.tile.borrow());
        match message {
            FromClient::Report { student, report } if student.len() <= MAX_ID_BYTES => {
                self.wall.roster.send_modify(|roster| {
                    let now = roster.take_report(self.connection, &student, report);
                    tile.filter(|&before| before != now).inspect(|&before| roster.leave(self.connection, before));
                    self.tile.send_replace(Some(now));
                });
            }
            FromClient::Report { .. } => return Some(Reason::Invalid.because("the student's id is too long")),
            FromClient::Thumbnail(jpeg) => {
                let (lines, tile) = self.asked_lines.lock().take().zip(tile)?;
                hub.bandwidth.charge(jpeg.len());
                self.wall.take_thumbnail(tile, jpeg, lines);
            }
            FromClient::Work(work) => _ = self.wall.take_work(self.connection, work).then(|| (hub.wake)()),
            FromClient::HandIn(submission) => return Some(Reply::Wall(self.hand_in(*submission).await)),
            FromClient::Open(_) if self.role != Role::Teacher => {
                return Some(Reason::Forbidden.because("only the teacher can do this"));
            }
            FromClient::Open(is_open) => _ = self.is_open.send_replace(is_open),
        }
        None
    }

    async fn hand_in(&self, submission: Submission) -> FromServer {
        if !self.hand_ins.lock().take() {
            return FromServer::NotHandedIn("the hand-ins come too fast".into());
        }
        let (wall, visitor) = (self.wall.clone(), self.visitor.clone());
        let store = move || wall.hand_ins.store(submission, || visitor.may_add_hand_in());
        match tokio::task::spawn_blocking(store).await {
            Ok(Ok(())) => {
                self.outgoing.hub.note_hand_ins();
                FromServer::HandedIn
            }
            Ok(Err(problem)) => FromServer::NotHandedIn(problem.message.chars().take(300).collect()),
            Err(_) => FromServer::NotHandedIn("the class has ended".into()),
        }
    }

    /// Sends all that the client does not ask for, until it has gone.
    pub async fn run(&self) -> Option<()> {
        tokio::select! {
            end = self.announce() => end,
            end = self.ask_for_work() => end,
            end = self.ask_for_thumbnails() => end,
            end = self.show_wall(), if self.role == Role::Teacher => end,
        }
    }

    async fn send(&self, message: FromServer) -> Option<()> {
        self.outgoing.reply(&Reply::Wall(message)).await
    }

    /// A client starts from the defaults.
    async fn announce(&self) -> Option<()> {
        let (mut announcements, mut told) = (self.wall.announcements.subscribe(), Announcements::default());
        loop {
            let now = announcements.borrow_and_update().clone();
            if now.sends_solutions != told.sends_solutions {
                self.send(FromServer::Solutions(now.sends_solutions)).await?;
            }
            if now.projected != told.projected {
                self.send(FromServer::Projected(now.projected.clone())).await?;
            }
            told = now;
            announcements.changed().await.ok()?;
        }
    }

    async fn ask_for_work(&self) -> Option<()> {
        let mut showing = self.wall.showing.subscribe();
        loop {
            showing.changed().await.ok()?;
            if showing.borrow_and_update().awaited.is_some_and(|(_, asked)| asked == self.connection) {
                self.send(FromServer::WantsWork).await?;
            }
        }
    }

    async fn ask_for_thumbnails(&self) -> Option<()> {
        self.tile.subscribe().wait_for(Option::is_some).await.ok()?;
        let mut open_walls = self.wall.open_walls.subscribe();
        // Steps of the golden ratio spread any number of students evenly over a round.
        let phase = (self.connection as f64 * 0.618_034).fract();
        loop {
            open_walls.wait_for(|open_walls| open_walls.all > 0).await.ok()?;
            let (lines, round) = self.wall.thumbnail_pace(self.outgoing.hub.bandwidth.bits_per_second);
            sleep(round.mul_f64(phase)).await;
            let tile = (*self.tile.borrow())?;
            let is_latest =
                self.wall.roster.borrow().get(tile).and_then(|one| one.connection()) == Some(self.connection);
            if is_latest && open_walls.borrow().all > 0 {
                *self.asked_lines.lock() = Some(lines);
                self.send(FromServer::WantsThumbnail { lines, has_last: self.wall.has_thumbnail(tile) }).await?;
            }
            sleep(round.mul_f64(1.0 - phase)).await;
        }
    }

    async fn show_wall(&self) -> Option<()> {
        let mut is_open = self.is_open.subscribe();
        loop {
            let open_wall = (*is_open.borrow_and_update()).then(|| OpenWall::new(self.wall.clone(), true));
            tokio::select! {
                changed = is_open.changed() => changed.ok()?,
                end = self.send_lists(open_wall) => return end,
                end = self.send_thumbnails(), if *self.is_open.borrow() => return end,
            }
        }
    }

    async fn send_lists(&self, open_wall: Option<OpenWall>) -> Option<()> {
        let Some(mut open_wall) = open_wall else { return std::future::pending().await };
        let (mut overview, mut hand_ins) = (None::<Overview>, None);
        loop {
            let (view, mut messages) = (open_wall.view(), Vec::new());
            if overview.as_ref() != Some(&view.overview) {
                messages.push(FromServer::Overview(overview.insert(view.overview.clone()).clone()));
            }
            if hand_ins.as_ref() != Some(&view.hand_ins) {
                messages.push(FromServer::HandIns(hand_ins.insert(view.hand_ins.clone()).clone()));
            }
            let pause = self.outgoing.hub.bandwidth.pause_after_list(serde_json::to_vec(&messages).ok()?.len());
            for message in messages {
                self.send(message).await?;
            }
            sleep(pause).await;
        }
    }

    async fn send_thumbnails(&self) -> Option<()> {
        let mut sent = HashMap::new();
        loop {
            let thumbnails = self.wall.thumbnails();
            for (&tile, thumbnail) in &thumbnails {
                if sent.get(&tile).is_none_or(|jpeg| !Arc::ptr_eq(jpeg, &thumbnail.jpeg)) {
                    self.send(FromServer::Thumbnail { tile, jpeg: thumbnail.jpeg.to_string() }).await?;
                }
            }
            sent = thumbnails.into_iter().map(|(tile, thumbnail)| (tile, thumbnail.jpeg)).collect();
            sleep(REFRESH).await;
        }
    }
}

impl Drop for WallLink<'_> {
    fn drop(&mut self) {
        let tile = *self.tile.borrow();
        tile.inspect(|&tile| self.wall.roster.send_modify(|roster| roster.leave(self.connection, tile)));
    }
}
