//! Following a class: the teacher's files land in a folder, and the rest goes to the playground.
//!
//! Nothing here has a socket. `sward join` and the class page each pass what they hear to a [`Mirror`].

mod folder;
mod mirror;
mod own_work;
mod teacher;
mod work_files;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use web_time::Instant;

pub use self::folder::{Disk, EDITS, Folder};
pub use self::mirror::Mirror;
pub use self::own_work::OwnWork;
use self::own_work::OwnWorks;
use self::teacher::{Copier, Teacher};
pub use self::work_files::WORKS;
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::host::Wake;
use crate::playground::{Command, Playground};
use crate::protocol::{Order, Reply, Request, Role, View};
use crate::runtime::Runtime;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// The teacher's files are on their way, and whatever they replace is being set aside.
    #[default]
    Returning,
    Following,
    /// Nothing in the folder or the playground is touched.
    Away,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub standing: Standing,
    /// Why the teacher cannot be followed just now.
    pub problem: Option<Diagnostic>,
    /// Where the student's edited files last went.
    pub edits: Option<PathBuf>,
}

#[derive(Default)]
struct Shared {
    status: Status,
    teacher: Teacher,
    /// The server's seconds at a moment here.
    server_time: Option<(f64, Instant)>,
    /// How often the server has said hello.
    connections: u64,
    /// The shader whose files are all in the folder, by its name and its path.
    mirrored: Option<(String, PathBuf)>,
    requests: Vec<Request>,
    /// These wait until the last ones are done, so that a drag never outruns the network.
    orders: Vec<Order>,
    awaits_done: bool,
    replies: Vec<Reply>,
    /// The latest JPEG.
    picture: Option<Vec<u8>>,
    wake: Option<Wake>,
    wake_mirror: Option<Wake>,
}

/// A student, or with [`Role::Teacher`] a remote control, which never breaks away and sends its commands to the server.
pub struct Follower {
    role: Role,
    shared: Arc<Mutex<Shared>>,
    folder: Arc<Mutex<Folder>>,
    root: PathBuf,
    copier: Copier,
    works: OwnWorks,
    /// Whether the remote's pointer was last on the picture.
    is_pointing: bool,
}

impl Follower {
    /// The mirror ends when the follower is dropped.
    pub fn new(folder: Folder, role: Role) -> (Self, Mirror) {
        let (root, shared) = (folder.root().to_owned(), Arc::<Mutex<Shared>>::default());
        let folder = Arc::new(Mutex::new(folder));
        let mirror = Mirror::new(Arc::downgrade(&shared), folder.clone(), role);
        let works = OwnWorks::read(folder.clone());
        (Self { role, shared, folder, root, copier: Copier::default(), works, is_pointing: false }, mirror)
    }

    /// `wake` is called when the status changes, or [`Self::exchange`] has something to do.
    pub fn wake_with(&self, wake: Wake) {
        self.shared.lock().wake = Some(wake);
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn folder(&self) -> &Path {
        &self.root
    }

    pub fn status(&self) -> Status {
        self.shared.lock().status.clone()
    }

    /// The scene to open with, once its files are in the folder.
    pub fn first_scene(&self) -> Option<SceneRef> {
        let mirrored = || self.shared.lock().mirrored.as_ref().map(|(_, shader)| SceneRef::of_file(shader));
        self.works.scene_to_resume().or_else(mirrored)
    }

    /// Whether the teacher's screen has a picture, as it may while the scene's files do not build.
    pub fn teacher_has_picture(&self) -> bool {
        self.shared.lock().teacher.scene.has_picture
    }

    /// The width over the height of the teacher's picture, while it is followed.
    pub fn teacher_shape(&self) -> Option<f32> {
        let Shared { status, teacher, .. } = &*self.shared.lock();
        let [width, height] = teacher.size.filter(|_| status.standing != Standing::Away)?;
        Some((width as f32 / height.max(1) as f32).clamp(0.2, 5.0))
    }

    /// Whether places on the picture have to be where they are on the teacher's.
    pub fn shares_places(&self) -> bool {
        self.role == Role::Teacher || self.shared.lock().teacher.debugging.is_some()
    }

    /// Goes up with each new connection. What was sent before one may not have arrived.
    pub fn connections(&self) -> u64 {
        self.shared.lock().connections
    }

    /// It is dropped while there is no connection.
    pub fn send(&self, request: Request) {
        self.tell_mirror(|shared| shared.requests.extend(shared.status.problem.is_none().then_some(request)));
    }

    /// Has the server carry it out, after those before it. [`Reply::Done`] says how that went.
    pub fn order(&self, order: Order) {
        self.tell_mirror(|shared| shared.orders.extend(shared.status.problem.is_none().then_some(order)));
    }

    /// Those that are not about the state or the files.
    pub fn take_replies(&self) -> Vec<Reply> {
        std::mem::take(&mut self.shared.lock().replies)
    }

    pub fn take_picture(&self) -> Option<Vec<u8>> {
        self.shared.lock().picture.take()
    }

    /// The text of each of the teacher's files that the student has changed, by its name.
    pub fn edited_files(&self) -> BTreeMap<String, String> {
        self.folder.lock().edited_texts()
    }

    fn tell_mirror(&self, change: impl FnOnce(&mut Shared)) {
        change(&mut self.shared.lock());
        let wake = self.shared.lock().wake_mirror.clone();
        wake.inspect(|wake| wake());
    }

    pub fn break_away(&mut self) {
        self.shared.lock().status.standing = Standing::Away;
    }

    /// The student's values and edited files are kept as one of [`Self::own_works`].
    pub fn follow_again(&mut self, playground: Option<&Playground>) {
        playground.into_iter().for_each(|playground| self.works.note(playground));
        self.works.leave();
        self.copier = Copier::default();
        self.tell_mirror(|Shared { status, .. }| (status.standing, status.edits) = (Standing::Returning, None));
    }

    /// By their numbers, so the latest is last.
    pub fn own_works(&self) -> &BTreeMap<u32, OwnWork> {
        self.works.all()
    }

    /// The number of the one that the student is at.
    pub fn own_work(&self) -> Option<u32> {
        self.works.current()
    }

    /// Breaks away to it.
    pub fn resume(&mut self, number: u32) -> Result<(), Diagnostic> {
        if self.works.all().contains_key(&number) {
            self.break_away();
            self.works.resume(number)?;
        }
        Ok(())
    }

    /// Is told what the user asks for, before it is done. Returns what is to be done on this screen.
    pub fn take_command(&mut self, command: Command, playground: &Playground) -> Option<Command> {
        if self.role == Role::Teacher {
            return self.pass_on(command, playground);
        }
        if self.status().standing == Standing::Away {
            return Some(command);
        }
        let is_touch = match &command {
            Command::Pointer(pointer) if !pointer.down => return None,
            Command::Keys(keys) if keys.is_empty() => return None,
            // Looking closer changes nothing.
            Command::Trace(_) | Command::Debug(_) => false,
            Command::Overlay(_, text) => text.is_some(),
            Command::Answer(_, text) => playground.answer().is_some_and(|answer| answer.file.text != *text),
            Command::Open(scene) => scene != playground.place(),
            command => !command.is_about_this_screen(),
        };
        if is_touch {
            self.break_away();
            self.works.note(playground);
        }
        Some(command)
    }

    fn pass_on(&mut self, command: Command, playground: &Playground) -> Option<Command> {
        use Command::*;
        // What depends on the server's files and history shows when the server has done it.
        let waits = matches!(
            command,
            Open(_) | NextStep | PreviousStep | Undo | Redo | SavePreset(_) | RenamePreset { .. } | DeletePreset(_)
        );
        match &command {
            // A pointer that is elsewhere leaves the one on the teacher's own screen alone.
            Pointer(pointer) if !(std::mem::replace(&mut self.is_pointing, pointer.over) || pointer.over) => {
                return None;
            }
            Open(scene) => self.order(Order::Scene(scene.name.clone())),
            Inspect(inspection) if View::of(inspection) != View::of(playground.inspection()) => {
                self.order(Order::View(View::of(inspection)));
            }
            // Text goes when it is saved.
            Overlay(..) => {}
            command if command.is_about_this_screen() => {}
            command => self.order(Order::Command(command.clone())),
        }
        (!waits).then_some(command)
    }

    /// Brings the playground into line with the teacher's, or else keeps what the student makes of it.
    pub fn exchange(&mut self, runtime: &mut Runtime) {
        let shared = self.shared.lock();
        let (teacher, shader, now) = match &*shared {
            Shared { status, .. } if status.standing == Standing::Away => {
                drop(shared);
                self.copier.clear_marks(runtime);
                return self.works.exchange(runtime);
            }
            // Until the server has caught up with the remote, its state is of the past.
            Shared { orders, awaits_done, .. } if *awaits_done || !orders.is_empty() => return,
            Shared { status, teacher, mirrored: Some((main, shader)), server_time: Some((seconds, at)), .. }
                if status.standing == Standing::Following && *main == teacher.scene.main =>
            {
                (teacher.clone(), shader.clone(), seconds + at.elapsed().as_secs_f64())
            }
            _ => return,
        };
        drop(shared);
        self.copier.copy(&teacher, &shader, now, runtime);
    }
}
