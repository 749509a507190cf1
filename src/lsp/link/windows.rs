//! An editor's end of the link. Each window has a thread, so one that hangs holds up nothing.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Address, FOLDER, LiveValue, ToWindow, expect, is_private, send};
use crate::runtime::Typed;

/// How often new windows are looked for.
const SEARCH: Duration = Duration::from_millis(250);
/// How long a hover waits for them.
const PATIENCE: Duration = Duration::from_millis(100);

/// Every window of this user's, now and to come.
pub struct Windows(Arc<Shared>);

#[derive(Default)]
struct Shared {
    typed: Mutex<Vec<Typed>>,
    /// By the file of its address. None only says that there is new text.
    windows: Mutex<HashMap<PathBuf, SyncSender<Option<Question>>>>,
}

type Question = (ToWindow, Sender<LiveValue>);

impl Windows {
    pub fn open(state_folder: Option<&Path>) -> Self {
        let shared = Arc::<Shared>::default();
        if let Some(folder) = state_folder.map(|folder| folder.join(FOLDER)) {
            let shared = Arc::downgrade(&shared);
            thread::spawn(move || {
                while shared.upgrade().map(|shared| shared.search(&folder)).is_some() {
                    thread::sleep(SEARCH);
                }
            });
        }
        Self(shared)
    }

    pub fn set_typed(&self, typed: Vec<Typed>) {
        *self.0.typed.lock() = typed;
        self.0.windows.lock().values().for_each(|window| _ = window.try_send(None));
    }

    /// In each window whose scene has the file that declares the field.
    pub fn values(&self, file: &Path, field: &str) -> Vec<LiveValue> {
        let ((sender, answers), end) = (mpsc::channel(), Instant::now() + PATIENCE);
        for window in self.0.windows.lock().values() {
            _ = window.try_send(Some((ToWindow::Value { file: file.into(), field: field.into() }, sender.clone())));
        }
        drop(sender);
        let next = || answers.recv_timeout(end.saturating_duration_since(Instant::now())).ok();
        let mut values: Vec<_> = std::iter::from_fn(next).collect();
        values.sort_by(|a, b| a.scene.cmp(&b.scene));
        values.dedup();
        values
    }
}

impl Shared {
    fn search(self: Arc<Self>, folder: &Path) {
        let files: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        let mut windows = self.windows.lock();
        windows.retain(|file, _| files.contains(file));
        for file in files {
            let read = || serde_json::from_slice::<Address>(&std::fs::read(&file).ok()?).ok();
            let Some(address) = (!windows.contains_key(&file) && is_private(&file)).then(read).flatten() else {
                continue;
            };
            let ((sender, questions), shared) = (mpsc::sync_channel(4), Arc::downgrade(&self));
            windows.insert(file.clone(), sender);
            thread::spawn(move || match connect(&address) {
                Ok(stream) => {
                    _ = converse(&stream, &questions, &shared);
                    // The next search tries again.
                    shared.upgrade().map(|shared| shared.windows.lock().remove(&file));
                }
                // Its window has crashed.
                Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => _ = std::fs::remove_file(file),
                Err(error) => log::debug!("no link through {}: {error}", file.display()),
            });
        }
    }
}

fn connect(address: &Address) -> io::Result<TcpStream> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, address.port))?;
    stream.set_nodelay(true)?;
    stream.write_all(&address.editor)?;
    expect(&stream, &address.window).map(|()| stream)
}

fn converse(stream: &TcpStream, questions: &Receiver<Option<Question>>, shared: &Weak<Shared>) -> io::Result<()> {
    let (mut lines, mut sent) = (BufReader::new(stream).lines(), Vec::new());
    for question in std::iter::once(None).chain(questions) {
        let Some(typed) = shared.upgrade().map(|shared| shared.typed.lock().clone()) else { break };
        if typed != sent {
            sent = typed.clone();
            send(stream, &ToWindow::Typed(typed))?;
        }
        if let Some((question, reply)) = question {
            send(stream, &question)?;
            let answer: Option<_> = serde_json::from_str(&lines.next().ok_or(io::ErrorKind::UnexpectedEof)??)?;
            answer.into_iter().for_each(|value| _ = reply.send(value));
        }
    }
    Ok(())
}
