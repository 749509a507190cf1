//! The follower's thread: listens to the server, and keeps the folder in line with the teacher's files.

use std::sync::Weak;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Map, Value};
use tungstenite::Message;

use super::folder::Folder;
use super::socket::{Address, Socket};
use super::{Shared, Standing};
use crate::class::limits::{MAX_FILES, MAX_SHARED_BYTES};
use crate::class::protocol::{self, Audience, Files, Kind, Reply, Request, Section};
use crate::diagnostic::Diagnostic;

const RETRY: Duration = Duration::from_secs(1);
/// How often the folder is searched for the student's edits, besides before every write.
const LOOK: Duration = Duration::from_millis(200);

enum Heard {
    Nothing,
    Piece(Vec<u8>),
    End,
    Refusal,
}

pub struct Mirror {
    shared: Weak<Mutex<Shared>>,
    folder: Folder,
    state: Map<String, Value>,
    /// What the folder was last brought into line with.
    mirrored: Files,
    looked: Instant,
}

impl Mirror {
    pub(super) fn new(shared: Weak<Mutex<Shared>>, folder: Folder) -> Self {
        Self { shared, folder, state: Map::new(), mirrored: Files::default(), looked: Instant::now() }
    }

    pub fn run(mut self, address: &Address, first: Socket) {
        let mut socket = Ok(first);
        loop {
            let problem = socket.and_then(|socket| self.follow(socket)).err();
            // Without a connection, the student can still have their edits back.
            let problem = self.settle().and_then(|()| self.restore()).err().or(problem);
            if self.change(|shared| shared.status.problem = problem).is_none() {
                return;
            }
            std::thread::sleep(RETRY);
            socket = address.connect();
        }
    }

    /// None once the follower has gone.
    fn change(&self, change: impl FnOnce(&mut Shared)) -> Option<()> {
        let shared = self.shared.upgrade()?;
        change(&mut shared.lock());
        let wake = shared.lock().wake.clone();
        wake.inspect(|wake| wake());
        Some(())
    }

    fn follow(&mut self, mut socket: Socket) -> Result<(), Diagnostic> {
        loop {
            self.listen(&mut socket)?;
            self.settle()?;
            self.restore()?;
            let Some(shared) = self.shared.upgrade() else { return Ok(()) };
            let standing = shared.lock().status.standing;
            let files = shared.lock().teacher.files.clone();
            let is_due = match standing {
                Standing::Returning => !files.main.is_empty(),
                Standing::Following => files != self.mirrored && !files.main.is_empty(),
                Standing::Away | Standing::Restoring => continue,
            };
            if is_due {
                self.mirror(&mut socket, files, standing)?;
            } else if standing == Standing::Following && self.looked.elapsed() > LOOK {
                self.notice_edits();
            }
        }
    }

    fn listen(&mut self, socket: &mut Socket) -> Result<Heard, Diagnostic> {
        let unreadable =
            |cause: serde_json::Error| Diagnostic::error(format!("the server's message makes no sense: {cause}"));
        let mut message: Value = match socket.read()? {
            Some(Message::Text(text)) => serde_json::from_str(&text).map_err(unreadable)?,
            Some(Message::Binary(bytes)) => {
                return Ok(match Kind::unpack(&bytes) {
                    Some((Kind::FilePart, _, piece)) => Heard::Piece(piece.to_vec()),
                    Some((Kind::FileEnd, ..)) => Heard::End,
                    _ => Heard::Nothing,
                });
            }
            _ => return Ok(Heard::Nothing),
        };
        if let Some(Value::Object(changes)) = message.get_mut("state").map(Value::take) {
            let is_ours = |name: &str| {
                serde_json::from_value(name.into()).is_ok_and(|section: Section| section.is_for(Audience::Mirror))
            };
            self.state.extend(changes.into_iter().filter(|(name, _)| is_ours(name)));
            let teacher = serde_json::from_value(self.state.clone().into()).map_err(unreadable)?;
            self.change(|shared| shared.teacher = teacher);
            if self.state.get("files").is_some_and(|files| files["main"] == "") {
                return Err(Diagnostic::error("the teacher's shader has a name that cannot be shared"));
            }
            return Ok(Heard::Nothing);
        }
        match serde_json::from_value(message) {
            Ok(Reply::Hello { version: protocol::VERSION, now, .. }) => {
                self.change(|shared| (shared.greeting, shared.status.problem) = (Some((now, Instant::now())), None));
            }
            Ok(Reply::Hello { .. }) => return Err(Diagnostic::error("the teacher runs another version of Sward")),
            Ok(Reply::Refused { .. }) => return Ok(Heard::Refusal),
            _ => {}
        }
        Ok(Heard::Nothing)
    }

    /// Breaks away if the student has edited a file. Returns whether they have.
    fn notice_edits(&mut self) -> bool {
        self.looked = Instant::now();
        let has_edits = self.mirrored.hashes.keys().any(|name| self.folder.is_edited(name));
        if has_edits {
            self.move_on(Standing::Following, Standing::Away);
        }
        has_edits
    }

    /// Unless the student has chosen something else meanwhile.
    fn move_on(&self, from: Standing, to: Standing) {
        self.change(|Shared { status, .. }| {
            status.standing = if status.standing == from { to } else { status.standing }
        });
    }

    /// Tells the student where their files went, if any were in the way.
    fn settle(&mut self) -> Result<(), Diagnostic> {
        let settled = self.folder.displaced.settle();
        if let Some(edits) = self.folder.displaced.take_edits() {
            self.change(|shared| shared.status.edits = Some(edits));
        }
        settled
    }

    fn restore(&mut self) -> Result<(), Diagnostic> {
        let Some(status) = self.shared.upgrade().map(|shared| shared.lock().status.clone()) else { return Ok(()) };
        if status.standing == Standing::Restoring {
            let restored = status.edits.map_or(Ok(()), |edits| self.folder.restore(&edits));
            self.move_on(Standing::Restoring, Standing::Away);
            restored?;
        }
        Ok(())
    }

    fn mirror(&mut self, socket: &mut Socket, files: Files, standing: Standing) -> Result<(), Diagnostic> {
        if files.hashes.len() > MAX_FILES {
            return Err(Diagnostic::error(format!("the class has more than {MAX_FILES} files")));
        }
        let shader = self.folder.path_of(&files.main)?;
        let (mut fetched, mut room) = (Vec::new(), MAX_SHARED_BYTES as usize);
        for (name, hash) in &files.hashes {
            if !self.folder.holds(name, hash)? {
                fetched.extend(self.fetch(socket, name, &mut room)?.map(|bytes| (name.clone(), bytes)));
            }
        }
        if standing == Standing::Following && self.notice_edits() {
            return Ok(());
        }
        // The main shader comes first in the list and last to the disk, so that a build finds what it includes.
        fetched.reverse();
        self.folder.receive(&fetched, &files)?;
        self.settle()?;
        self.change(|shared| shared.mirrored = Some((files.main.clone(), shader)));
        self.mirrored = files;
        self.move_on(standing, Standing::Following);
        Ok(())
    }

    /// None if the scene has stopped using it meanwhile.
    fn fetch(&mut self, socket: &mut Socket, name: &str, room: &mut usize) -> Result<Option<Vec<u8>>, Diagnostic> {
        socket.send(&Request::Fetch(name.to_owned()))?;
        let too_large = || Diagnostic::error(format!("the class's files pass {} MiB", MAX_SHARED_BYTES >> 20));
        let mut bytes = Vec::new();
        loop {
            match self.listen(socket)? {
                Heard::Piece(piece) => {
                    *room = room.checked_sub(piece.len()).ok_or_else(too_large)?;
                    bytes.extend(piece);
                }
                Heard::End => return Ok(Some(bytes)),
                Heard::Refusal => return Ok(None),
                Heard::Nothing => {}
            }
        }
    }
}
