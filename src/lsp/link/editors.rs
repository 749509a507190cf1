//! A window's end of the link.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempPath;

use super::{Address, FOLDER, LiveValue, Secret, ToWindow, expect, is_private, send};
use crate::analysis::live_value;
use crate::host::{Wake, host};
use crate::params::{Inputs, Values};
use crate::runtime::{Runtime, Typed};
use crate::scene::Scene;
use crate::sound::Sound;

/// How long a caller has to say the secret, and how many may be about to.
const GREETING_TIME: Duration = Duration::from_secs(10);
const MAX_STRANGERS: usize = 32;

/// The editors that are linked to one window.
pub struct Editors {
    shared: Arc<Shared>,
    /// Its port, and the file that gives it.
    listening: Option<(u16, TempPath)>,
}

struct Shared {
    state: Mutex<State>,
    wake: Wake,
}

#[derive(Default)]
struct State {
    /// By connection. The one that last typed comes last.
    typed: Vec<(usize, Vec<Typed>)>,
    has_news: bool,
    /// So that a question never waits for the window.
    picture: Option<Picture>,
}

struct Picture {
    name: String,
    scene: Arc<Scene>,
    values: Values,
    sound: Sound,
    /// But for the values.
    inputs: Inputs<'static>,
}

impl Editors {
    /// A window goes on without a link that cannot be made. `wake` is called when [`Self::exchange`] has news.
    pub fn open(state_folder: Option<&Path>, wake: Wake) -> Self {
        let shared = Arc::new(Shared { state: Mutex::default(), wake });
        let listening = state_folder.map(|folder| listen(&folder.join(FOLDER), Arc::downgrade(&shared))).transpose();
        let listening = listening.inspect_err(|error| log::warn!("warning: `sward lsp` cannot link to this: {error}"));
        Self { shared, listening: listening.ok().flatten() }
    }

    pub fn exchange(&self, runtime: &mut Runtime) {
        static NONE: Values = Values::new();
        let mut state = self.shared.state.lock();
        let (inputs, last) = (runtime.inputs(), state.picture.take());
        state.picture = runtime.scene().map(|scene| {
            let kept = last.map(|last| last.values).filter(|values| values == inputs.values);
            let (name, values) = (runtime.place().name.clone(), kept.unwrap_or_else(|| inputs.values.clone()));
            Picture {
                name,
                scene: scene.clone(),
                values,
                inputs: Inputs { values: &NONE, sound: Sound::SILENCE, ..inputs },
                sound: inputs.sound.clone(),
            }
        });
        if std::mem::take(&mut state.has_news) {
            runtime.set_typed(state.typed.iter().flat_map(|(_, typed)| typed.clone()).collect());
        }
    }
}

impl Drop for Editors {
    /// The listener ends at its next caller.
    fn drop(&mut self) {
        self.shared = Arc::new(Shared { state: Mutex::default(), wake: Arc::new(|| ()) });
        self.listening.iter().for_each(|(port, _)| _ = TcpStream::connect((Ipv4Addr::LOCALHOST, *port)));
    }
}

fn listen(folder: &Path, shared: Weak<Shared>) -> io::Result<(u16, TempPath)> {
    let secret = || {
        let mut secret = Secret::default();
        getrandom::fill(&mut secret).map(|()| secret).map_err(|error| io::Error::other(error.to_string()))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = Address { port: listener.local_addr()?.port(), editor: secret()?, window: secret()? };
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix("window-").suffix(".json").tempfile_in(folder)?;
    if !is_private(file.path()) {
        return Err(io::Error::other(format!("other users can read the files in {}", folder.display())));
    }
    file.write_all(&serde_json::to_vec(&address)?)?;
    thread::spawn(move || {
        let strangers = Arc::new(());
        let rest = |_: &io::Error| thread::sleep(Duration::from_millis(100));
        let callers = listener.incoming().take_while(|_| shared.strong_count() > 0);
        let callers = callers.filter_map(|caller| caller.inspect_err(rest).ok());
        for (number, stream) in callers.filter(|_| Arc::strong_count(&strangers) <= MAX_STRANGERS).enumerate() {
            let (shared, stranger) = (shared.clone(), strangers.clone());
            thread::spawn(move || {
                let greeted = greet(&stream, &address);
                drop(stranger);
                if greeted.is_ok() {
                    _ = serve(&stream, number, &shared);
                    shared.upgrade().inspect(|shared| shared.set_typed(number, Vec::new()));
                }
            });
        }
    });
    Ok((address.port, file.into_temp_path()))
}

fn greet(mut stream: &TcpStream, address: &Address) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(GREETING_TIME))?;
    expect(stream, &address.editor)?;
    stream.set_read_timeout(None)?;
    stream.write_all(&address.window)
}

fn serve(stream: &TcpStream, number: usize, shared: &Weak<Shared>) -> io::Result<()> {
    for line in BufReader::new(stream).lines() {
        let Some(shared) = shared.upgrade() else { break };
        match serde_json::from_str(&line?)? {
            ToWindow::Typed(typed) => shared.set_typed(number, typed),
            ToWindow::Value { file, field } => send(stream, &shared.value(&file, &field))?,
        }
    }
    Ok(())
}

impl Shared {
    fn set_typed(&self, number: usize, typed: Vec<Typed>) {
        let mut state = self.state.lock();
        state.typed.retain(|(other, _)| *other != number);
        state.typed.extend((!typed.is_empty()).then_some((number, typed)));
        state.has_news = true;
        drop(state);
        (self.wake)();
    }

    fn value(&self, file: &Path, field: &str) -> Option<LiveValue> {
        let state = self.state.lock();
        let Picture { name, scene, values, sound, inputs } = state.picture.as_ref()?;
        let value = LiveValue {
            scene: name.clone(),
            text: live_value(&scene.fields, &Inputs { values, sound, ..*inputs }, field)?,
        };
        // The disk may be slow, and the window must not wait for it.
        let scene = scene.clone();
        drop(state);
        scene.files().any(|own| host().real_path(&own.path) == file).then_some(value)
    }
}
