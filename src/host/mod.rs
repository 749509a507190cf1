//! Everything that differs from one place where Sward runs to another: files, threads, dialogs and other programs.
//!
//! The rest of the crate reaches these through [`host`] alone, so that it builds for a browser too.

pub mod audio;
#[cfg(feature = "native")]
pub mod native;
#[cfg(target_arch = "wasm32")]
pub mod web;

use std::any::Any;
use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use egui::ColorImage;
use egui::epaint::text::FontProvider;

/// Whether the user has files of their own to choose from, and a job may wait for the GPU, as an export does. A
/// constant, so that what depends on it stays out of the browser's download.
pub const IS_DESKTOP: bool = cfg!(feature = "native");

static HOST: OnceLock<&'static dyn Host> = OnceLock::new();

/// The one that was [`install`]ed, or else the native one.
pub fn host() -> &'static dyn Host {
    #[cfg(feature = "native")]
    HOST.get_or_init(|| &native::Native);
    *HOST.get().expect("a host is installed before anything else runs")
}

/// Returns whether it came in time, before any use of [`host`].
pub fn install(host: &'static dyn Host) -> bool {
    HOST.set(host).is_ok()
}

/// Called from any thread when there is something to do.
pub type Wake = Arc<dyn Fn() + Send + Sync>;
pub type Work<'a> = Box<dyn FnOnce() + Send + 'a>;
/// Is given what wakes it. Returns how long it may be left alone, or none when it has finished for good.
pub type Step = Box<dyn FnMut(&Wake) -> Option<Duration> + Send>;
/// Held until it is dropped.
pub type Lock = Box<dyn Any + Send>;

pub trait Host: Sync {
    /// Follows links.
    fn stat(&self, path: &Path) -> io::Result<Stat>;
    fn read(&self, file: &Path) -> io::Result<Vec<u8>>;
    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;
    /// From the root. Where the path exists, its links are resolved too.
    fn real_path(&self, path: &Path) -> PathBuf;
    /// What a folder keeps when it is renamed or moved within its drive, and no other ever has.
    fn identity(&self, folder: &Path) -> Option<String>;
    /// An empty file under a free name, fit to take the place of `target`. Makes the folders that it needs.
    fn create_beside(&self, target: &Path) -> io::Result<(PathBuf, Box<dyn File>)>;
    /// Replaces `to` in one step.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove_file(&self, file: &Path) -> io::Result<()>;
    /// With all that is in it.
    fn remove_folder(&self, folder: &Path) -> io::Result<()>;
    /// None if it is taken, by this process or another, and stays so for `patience`.
    fn lock(&self, name: &Path, patience: Duration) -> Option<Lock>;
    /// Calls `wake` when it may have news.
    fn watcher(&self, wake: Wake) -> Box<dyn Watcher>;

    fn spawn(&self, delay: Duration, priority: Priority, work: Work<'static>);
    /// Runs `step` at once, then whenever it is woken or its time is up, and never twice at a time.
    fn repeat(&self, step: Step) -> Wake;
    /// Runs them side by side if it can, each on a stack deep enough for a compiler, and returns when all have ended.
    fn run_together(&self, works: Vec<Work<'_>>) -> io::Result<()>;
    fn sleep(&self, duration: Duration);
    /// Starts another program.
    fn start(&self, program: &str, arguments: &[OsString]) -> io::Result<Box<dyn Process>>;

    fn audio(&self) -> &dyn audio::Audio;

    /// Gives none if the user cancels.
    fn choose(&self, dialog: Dialog, done: Box<dyn FnOnce(Option<PathBuf>) + Send>);
    fn folder(&self, folder: Folder) -> Option<PathBuf>;
    /// From the environment.
    fn variable(&self, name: &str) -> Option<String>;
    /// Bytes that nobody can guess.
    fn random(&self) -> [u8; 20];
    /// Such as `ko-KR`.
    fn locale(&self) -> Option<String>;
    /// For Hangul, and whatever else egui's own fonts lack.
    fn fonts(&self) -> Vec<Arc<dyn FontProvider>>;
    /// With the system's fonts, and without running or fetching anything. Gives none if it cannot be drawn.
    fn draw_svg(&self, svg: String, pixels: [u32; 2], done: Box<dyn FnOnce(Option<ColorImage>) + Send>);
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stat {
    pub is_file: bool,
    pub is_folder: bool,
    pub len: u64,
    pub modified: Option<SystemTime>,
}

pub trait File: Write + Seek + Send {
    /// Returns when what was written would outlast a loss of power.
    fn sync(&mut self) -> io::Result<()>;
}

pub trait Watcher: Send {
    /// Replaces the files and folders that are watched. They need not exist.
    fn watch(&mut self, paths: &[PathBuf]);
    /// Whether any of them may have changed since the last call.
    fn has_news(&mut self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Normal,
    /// Nobody is waiting for it. Such work runs one at a time, and gives way to all other.
    Idle,
}

/// What is written goes to its standard input. Dropping it stops the program.
pub trait Process: Write + Send {
    /// Closes its input, and waits for it to end.
    fn finish(&mut self) -> io::Result<Ended>;
    /// The same, but it gives up after a time.
    fn finish_within(&mut self, patience: Duration) -> io::Result<Ended>;
}

pub struct Ended {
    /// How it ended, unless it succeeded.
    pub failure: Option<String>,
    /// On standard output and standard error.
    pub printed: String,
}

pub enum Dialog {
    Open { extensions: Vec<&'static str> },
    Save { suggested: PathBuf, extension: &'static str },
    Folder,
}

#[derive(Clone, Copy, Debug)]
pub enum Folder {
    /// Where Sward keeps what is not the user's own files.
    State,
    Working,
    Home,
    Documents,
    Pictures,
    Temporary,
}
