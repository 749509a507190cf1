//! Listens to the server, and keeps the folder in line with the teacher's files.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value};
use web_time::Instant;

use super::{Folder, Shared, Standing, Teacher};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::host::Wake;
use crate::protocol::wall::FromServer;
use crate::protocol::{
    self, Audience, Files, Kind, MAX_FILES, MAX_SAVED_BYTES, MAX_SHARED_BYTES, Order, Reason, Reply, Request, Role,
    SavedFile, Section,
};
use crate::state::stable_hash;

/// How often the folder is searched for edits, besides before every write.
const LOOK: Duration = Duration::from_millis(200);
/// Of those that the follower has not taken, as it never does without a window.
const MAX_REPLIES: usize = 1024;

/// An error from any of its methods ends the connection, and is then passed to [`Self::lose`].
pub struct Mirror {
    shared: Weak<Mutex<Shared>>,
    folder: Arc<Mutex<Folder>>,
    role: Role,
    state: Map<String, Value>,
    /// What the folder was last brought into line with.
    mirrored: Files,
    fetch: Option<Fetch>,
    /// The hash of what the remote has sent of each file on this connection.
    sent: HashMap<String, String>,
    looked: Instant,
    sends_solutions: bool,
}

struct Fetch {
    files: Files,
    standing: Standing,
    /// The server answers in order.
    awaited: VecDeque<String>,
    arriving: Vec<u8>,
    arrived: Vec<(String, Vec<u8>)>,
    room: usize,
}

impl Mirror {
    pub(super) fn new(shared: Weak<Mutex<Shared>>, folder: Arc<Mutex<Folder>>, role: Role) -> Self {
        let (state, mirrored, sent) = Default::default();
        Self {
            shared,
            folder,
            role,
            state,
            mirrored,
            fetch: None,
            sent,
            looked: Instant::now(),
            sends_solutions: false,
        }
    }

    /// `wake` is called when [`Self::advance`] has something to do before its time.
    pub fn wake_with(&self, wake: Wake) {
        self.with_shared(|shared| shared.wake_mirror = Some(wake));
    }

    pub fn has_follower(&self) -> bool {
        self.shared.strong_count() > 0
    }

    fn with_shared<T: Default>(&self, work: impl FnOnce(&mut Shared) -> T) -> T {
        self.shared.upgrade().map(|shared| work(&mut shared.lock())).unwrap_or_default()
    }

    /// The same, and tells the follower.
    fn change(&self, change: impl FnOnce(&mut Shared)) {
        self.with_shared(change);
        self.with_shared(|shared| shared.wake.clone()).inspect(|wake| wake());
    }

    /// The connection has ended, or could not be made.
    pub fn lose(&mut self, problem: Diagnostic) {
        (self.fetch, self.sends_solutions) = (None, false);
        self.sent.clear();
        let problem = self.settle().err().unwrap_or(problem);
        self.change(|shared| {
            (shared.requests, shared.orders, shared.awaits_done) = Default::default();
            shared.status.problem = Some(problem);
        });
    }

    pub fn hear_text(&mut self, text: &str) -> Result<(), Diagnostic> {
        let unreadable =
            |cause: serde_json::Error| Diagnostic::error(format!("the server's message makes no sense: {cause}"));
        let mut message: Value = serde_json::from_str(text).map_err(unreadable)?;
        if let Some(Value::Object(changes)) = message.get_mut("state").map(Value::take) {
            changes.into_iter().for_each(|(name, change)| self.take_section(name, change));
            let teacher: Teacher = serde_json::from_value(self.state.clone().into()).map_err(unreadable)?;
            self.change(|shared| {
                // A hello that had to wait has set the clock back by as much.
                let is_behind = |(seconds, at): (f64, Instant)| seconds + at.elapsed().as_secs_f64() < teacher.clock.at;
                if shared.server_time.is_some_and(is_behind) {
                    shared.server_time = Some((teacher.clock.at, Instant::now()));
                }
                shared.teacher = teacher;
            });
            if self.state.get("files").is_some_and(|files| files["main"] == "") {
                return Err(Diagnostic::error("the teacher's shader has a name that cannot be shared"));
            }
            return Ok(());
        }
        match serde_json::from_value(message) {
            Ok(Reply::Hello { version: protocol::VERSION, now, .. }) => {
                self.state.clear();
                self.change(|shared| {
                    (shared.server_time, shared.status.problem) = (Some((now, Instant::now())), None);
                    shared.replies.retain(|reply| !matches!(reply, Reply::Wall(_)));
                    (shared.teacher, shared.connections) = (Teacher::default(), shared.connections + 1);
                });
            }
            Ok(Reply::Hello { .. }) => return Err(Diagnostic::error("the teacher runs another version of Sward")),
            // The scene has stopped using it meanwhile.
            Ok(Reply::Refused { reason: Reason::Missing, .. }) => {
                self.fetch.iter_mut().for_each(|fetch| _ = fetch.awaited.pop_front());
            }
            Ok(Reply::Pong) | Err(_) => {}
            Ok(reply) => {
                if let Reply::Wall(FromServer::Solutions(sends)) = reply {
                    self.sends_solutions = sends;
                }
                self.change(|shared| {
                    shared.awaits_done &= !matches!(reply, Reply::Done(_) | Reply::Refused { .. });
                    shared.replies.extend((shared.replies.len() < MAX_REPLIES).then_some(reply));
                });
            }
        }
        Ok(())
    }

    fn take_section(&mut self, name: String, change: Value) {
        let Ok(section) = serde_json::from_value::<Section>(name.as_str().into()) else { return };
        match (self.state.get_mut(&name), change) {
            _ if !section.is_for(Audience::Remote) || section == Section::Lesson => {}
            (Some(Value::Object(held)), Value::Object(change)) if section.is_keyed() => {
                held.extend(change);
                held.retain(|_, value| !value.is_null());
            }
            (_, change) => _ = self.state.insert(name, change),
        }
    }

    pub fn hear_bytes(&mut self, message: &[u8]) -> Result<(), Diagnostic> {
        match (Kind::unpack(message), self.fetch.as_mut()) {
            (Some((Kind::Jpeg | Kind::Still, _, jpeg)), _) => {
                self.change(|shared| shared.picture = Some(jpeg.to_vec()))
            }
            (Some((Kind::FilePart, _, piece)), Some(fetch)) => {
                let too_large = || Diagnostic::error(format!("the class's files pass {} MiB", MAX_SHARED_BYTES >> 20));
                fetch.room = fetch.room.checked_sub(piece.len()).ok_or_else(too_large)?;
                fetch.arriving.extend(piece);
            }
            (Some((Kind::FileEnd, ..)), Some(fetch)) => {
                fetch.arrived.extend(fetch.awaited.pop_front().zip(Some(std::mem::take(&mut fetch.arriving))));
            }
            _ => {}
        }
        Ok(())
    }

    /// Call it after each message, and about ten times a second. Returns the messages for the server.
    pub fn advance(&mut self) -> Result<Vec<String>, Diagnostic> {
        self.settle()?;
        // What is asked now would never be answered.
        if self.with_shared(|shared| shared.status.problem.is_some()) {
            return Ok(Vec::new());
        }
        self.finish_fetch()?;
        let (standing, files) = self.with_shared(|Shared { status, teacher, .. }| {
            (status.standing, if self.role == Role::Teacher { &teacher.remote_files } else { &teacher.files }.clone())
        });
        if self.fetch.is_none() && standing != Standing::Away && !files.main.is_empty() {
            if standing == Standing::Returning || files != self.mirrored {
                self.start_fetch(files.clone(), standing)?;
                self.finish_fetch()?;
            } else if self.looked.elapsed() > LOOK {
                self.notice_edits(&files);
            }
        }
        if self.fetch.is_none() && standing == Standing::Away && self.sends_solutions && files != self.mirrored {
            self.fetch_lessons(files);
        }
        let requests = self.with_shared(|shared| {
            if !shared.awaits_done && !shared.orders.is_empty() {
                shared.awaits_done = true;
                shared.requests.push(Request::Orders(std::mem::take(&mut shared.orders)));
            }
            std::mem::take(&mut shared.requests)
        });
        Ok(requests.iter().filter_map(|request| serde_json::to_string(request).ok()).collect())
    }

    /// A student who has edited one of these files breaks away. The remote sends it to be saved.
    fn notice_edits(&mut self, files: &Files) {
        self.looked = Instant::now();
        let edited: Vec<_> = files.hashes.keys().filter(|name| self.folder.lock().is_edited(name)).collect();
        match self.role {
            Role::Student if edited.is_empty() => {}
            Role::Student => self.move_on(Standing::Following, Standing::Away),
            Role::Teacher => edited.into_iter().for_each(|name| _ = self.send_to_be_saved(name)),
        }
    }

    fn send_to_be_saved(&mut self, name: &str) -> Option<()> {
        let (text, received) = self.folder.lock().text_and_received_hash(name)?;
        let hash = stable_hash(text.as_bytes());
        let replaces = self.sent.insert(name.to_owned(), hash.clone()).unwrap_or(received);
        if replaces == hash {
            return None;
        }
        self.change(|shared| match text.len() <= MAX_SAVED_BYTES {
            true => shared.orders.push(Order::Save(SavedFile { name: name.to_owned(), text, replaces })),
            false => {
                let problem = format!("the remote saves files of up to {} KiB", MAX_SAVED_BYTES >> 10);
                shared.replies.push(Reply::Done(Some(Diagnostic::error(problem).in_file(name.as_ref()))));
            }
        });
        Some(())
    }

    /// Unless the student has chosen something else meanwhile.
    fn move_on(&self, from: Standing, to: Standing) {
        self.change(|Shared { status, .. }| {
            status.standing = if status.standing == from { to } else { status.standing }
        });
    }

    /// Tells the student where their files went, if any were in the way.
    fn settle(&mut self) -> Result<(), Diagnostic> {
        let edits = self.folder.lock().disk.settle()?;
        edits.into_iter().for_each(|edits| self.change(|shared| shared.status.edits = Some(edits)));
        Ok(())
    }

    fn start_fetch(&mut self, files: Files, standing: Standing) -> Result<(), Diagnostic> {
        if files.hashes.len() > MAX_FILES {
            return Err(Diagnostic::error(format!("the class has more than {MAX_FILES} files")));
        }
        self.folder.lock().path_of(&files.main)?;
        let mut awaited = VecDeque::new();
        for (name, hash) in &files.hashes {
            if self.folder.lock().holds(name, hash)? {
                self.sent.remove(name);
                continue;
            }
            // What the remote has saved stays, until the server's file changes.
            let is_unsent = self.role == Role::Teacher
                && self.folder.lock().is_edited(name)
                && (self.send_to_be_saved(name).is_some() || self.mirrored.hashes.get(name) == Some(hash));
            if !is_unsent {
                self.sent.remove(name);
                awaited.push_back(name.clone());
            }
        }
        self.ask_for(awaited, files, standing);
        Ok(())
    }

    /// Solutions are in the lessons, and those who are on their own need them most.
    fn fetch_lessons(&mut self, files: Files) {
        use FileKind::{Formulas, Image, Lesson, Svg};
        let is_due = |(name, hash): &(&String, &String)| {
            let mut folder = self.folder.lock();
            let is_of_lesson = matches!(FileKind::of(name.as_ref()), Some(Lesson | Formulas | Svg | Image));
            is_of_lesson && !folder.is_edited(name) && folder.holds(name, hash) == Ok(false)
        };
        let awaited = files.hashes.iter().take(MAX_FILES).filter(is_due).map(|(name, _)| name.clone()).collect();
        self.ask_for(awaited, files, Standing::Away);
    }

    fn ask_for(&mut self, awaited: VecDeque<String>, files: Files, standing: Standing) {
        self.with_shared(|shared| shared.requests.extend(awaited.iter().cloned().map(Request::Fetch)));
        let room = MAX_SHARED_BYTES as usize;
        self.fetch = Some(Fetch { files, standing, awaited, arriving: Vec::new(), arrived: Vec::new(), room });
    }

    fn finish_fetch(&mut self) -> Result<(), Diagnostic> {
        let fetch = self.fetch.take_if(|fetch| fetch.awaited.is_empty());
        let Some(Fetch { files, standing, mut arrived, .. }) = fetch else { return Ok(()) };
        if (self.role, standing) == (Role::Student, Standing::Following) {
            self.notice_edits(&self.mirrored.clone());
        }
        // Under the folder's lock, so that work which is being put back is not written over.
        let mut folder = self.folder.lock();
        if self.with_shared(|shared| shared.status.standing) != standing {
            return Ok(());
        }
        if standing == Standing::Away {
            self.mirrored = files;
            return folder.receive(&arrived, None);
        }
        // The main shader comes first in the list and last to the disk, so that a build finds what it includes.
        arrived.reverse();
        folder.receive(&arrived, Some(&files))?;
        let shader = folder.path_of(&files.main)?;
        drop(folder);
        self.settle()?;
        self.change(|shared| shared.mirrored = Some((files.main.clone(), shader)));
        self.mirrored = files;
        self.move_on(standing, Standing::Following);
        Ok(())
    }
}
