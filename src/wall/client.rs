//! A follower's side of the wall's messages.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use egui::ColorImage;

use super::unconfirmed::Unconfirmed;
use super::{View, thumbnail};
use crate::diagnostic::Diagnostic;
use crate::follow::{Follower, Standing};
use crate::playground::{Command, Playground};
use crate::protocol::wall::{FromClient, FromServer, Projected, Report};
use crate::protocol::{MAX_MESSAGE_BYTES, Medium, Request, Role};
use crate::runtime::Runtime;
use crate::state;
use crate::task::{Status, Student, Submission};

/// How often the GPU is looked at while it has a thumbnail.
const POLL: Duration = Duration::from_millis(15);

pub struct Client {
    pub student: Student,
    pub projected: Option<Arc<Projected>>,
    /// Its latest picture, where no video plays.
    pub picture: Option<Arc<ColorImage>>,
    /// These two are for the remote.
    pub view: View,
    pub wants_wall: bool,
    /// Whether JPEGs of the projected work are wanted.
    pub wants_pictures: bool,
    unconfirmed: Unconfirmed,
    thumbnails: thumbnail::Maker,
    /// The name on a hand-in that has been confirmed, or why one was refused.
    news: Vec<Result<String, Diagnostic>>,
    last_refusal: Option<String>,
    connection: Connection,
}

/// What has been said on this connection.
#[derive(Default)]
struct Connection {
    number: u64,
    report: Option<Report>,
    has_wall: bool,
    has_pictures: bool,
    sends_solutions: bool,
}

impl Client {
    pub fn new(follower: &Follower, state_folder: Option<&Path>) -> Self {
        let name = format!("{}.ron", state::stable_name(follower.folder()));
        let file =
            state_folder.filter(|_| follower.role() == Role::Student).map(|folder| folder.join("unsent").join(name));
        Self {
            student: Student::load(state_folder),
            projected: None,
            picture: None,
            view: View::default(),
            wants_wall: false,
            wants_pictures: false,
            unconfirmed: Unconfirmed::open(file),
            thumbnails: Default::default(),
            news: Vec::new(),
            last_refusal: None,
            connection: Connection::default(),
        }
    }

    pub fn hear(&mut self, message: FromServer, follower: &Follower, runtime: &Runtime) {
        self.notice_new_connection(follower);
        match message {
            FromServer::WantsThumbnail { lines, has_last } => self.thumbnails.start(runtime, lines, has_last),
            FromServer::WantsWork => {
                let work = self.work(follower, runtime).map(|work| FromClient::Work(Box::new(work)));
                work.into_iter().for_each(|work| follower.send(Request::Wall(work)));
            }
            FromServer::HandedIn => {
                self.last_refusal = None;
                self.news.extend(self.unconfirmed.confirm().map(Ok));
            }
            FromServer::NotHandedIn(why) => {
                self.unconfirmed.refuse();
                if self.last_refusal.replace(why.clone()) != self.last_refusal {
                    self.news.push(Err(Diagnostic::error(why).hint("it is kept here, and will be sent again")));
                }
            }
            FromServer::Solutions(sends) => self.connection.sends_solutions = sends,
            FromServer::Projected(work) => {
                let serial = |work: &Option<Arc<Projected>>| work.as_ref().map(|work| work.serial);
                self.picture.take_if(|_| serial(&work) != serial(&self.projected));
                self.projected = work;
            }
            FromServer::Overview(overview) => {
                self.view.thumbnails.retain(|id, _| overview.tiles.iter().any(|tile| tile.id == *id));
                self.view.overview = overview;
            }
            FromServer::HandIns(hand_ins) => self.view.hand_ins = hand_ins,
            FromServer::Thumbnail { tile, jpeg } => {
                self.view
                    .thumbnails
                    .extend(thumbnail::decode(&jpeg, thumbnail::LARGE).map(|image| (tile, image.into())));
            }
        }
    }

    /// Says what the server has yet to hear. Returns how soon there will be more.
    pub fn exchange(&mut self, follower: &Follower, runtime: &mut Runtime) -> Option<Duration> {
        self.notice_new_connection(follower);
        let (status, send) = (follower.status(), |message| follower.send(Request::Wall(message)));
        if status.problem.is_some() {
            // Nobody could end it.
            self.projected = None;
        }
        let (said, is_student) = (&mut self.connection, follower.role() == Role::Student);
        if is_student && runtime.offers_solutions() != said.sends_solutions {
            _ = runtime.apply(Command::OfferSolutions(said.sends_solutions));
        }
        if std::mem::replace(&mut said.has_wall, self.wants_wall) != self.wants_wall {
            send(FromClient::Open(self.wants_wall));
        }
        if std::mem::replace(&mut said.has_pictures, self.wants_pictures) != self.wants_pictures {
            follower.send(Request::Watch(if self.wants_pictures { Medium::Jpeg } else { Medium::Nothing }));
        }
        if let Some(jpeg) = follower.take_picture().filter(|_| self.wants_pictures) {
            let image = image::load_from_memory_with_format(&jpeg, image::ImageFormat::Jpeg);
            self.picture = image.ok().and_then(thumbnail::colours).map(Arc::new);
        }
        if !is_student {
            return None;
        }
        let report = report(&self.student, runtime, status.standing != Standing::Away);
        if said.report.as_ref() != Some(&report) {
            send(FromClient::Report { student: self.student.id.clone(), report: said.report.insert(report).clone() });
        }
        self.thumbnails.poll().into_iter().for_each(|jpeg| send(FromClient::Thumbnail(jpeg)));
        self.unconfirmed.next_to_send().into_iter().for_each(|work| send(FromClient::HandIn(Box::new(work))));
        self.thumbnails.is_busy().then_some(POLL).or(self.unconfirmed.retry_in())
    }

    fn notice_new_connection(&mut self, follower: &Follower) {
        let number = follower.connections();
        if self.connection.number != number {
            (self.connection, self.projected) = (Connection { number, ..Connection::default() }, None);
            self.unconfirmed.start_over();
        }
    }

    pub fn hand_in(&mut self, follower: &Follower, playground: &Playground) -> Result<(), Diagnostic> {
        self.last_refusal = None;
        self.work(follower, playground).map(|work| self.unconfirmed.add(&work))
    }

    pub fn is_handing_in(&self) -> bool {
        !self.unconfirmed.is_empty()
    }

    pub fn take_news(&mut self) -> Vec<Result<String, Diagnostic>> {
        std::mem::take(&mut self.news)
    }

    /// With the edits that have been saved too, which are the student's as much as unsaved ones.
    fn work(&self, follower: &Follower, playground: &Playground) -> Result<Submission, Diagnostic> {
        let mut work = Submission::of(playground, &self.student);
        for (name, text) in follower.edited_files() {
            if crate::editing::files::is_code(name.as_ref()) {
                work.files.entry(name).or_insert(text.into());
            }
        }
        // Written out for the disk it is longer than as a message, by more than the message's wrapping.
        if work.to_json().len() > MAX_MESSAGE_BYTES {
            return Err(Diagnostic::error(format!("a hand-in in class is limited to {} KiB", MAX_MESSAGE_BYTES >> 10)));
        }
        Ok(work)
    }
}

fn report(student: &Student, playground: &Playground, is_following: bool) -> Report {
    // Outside a task, a follower's errors are the teacher's.
    let is_own = !is_following || playground.task().is_some();
    Report {
        name: student.name.clone(),
        scene: playground.place().name.clone(),
        step: playground.step().map(|(index, _)| index),
        status: if is_own { playground.status() } else { Status::Working },
        is_following: !is_own,
    }
}
