//! The host in a browser: files in memory with the reader's changes in its storage, and jobs on the one thread.

mod audio;
mod chosen;
mod files;
mod locks;
mod page;
mod storage;
mod svg;
mod timers;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::ColorImage;
use egui::epaint::text::FontProvider;

pub use self::chosen::take_file;
pub use self::files::{DOWNLOADS, bytes_under, keep_apart, mount, take_storage_failure, under};
pub use self::page::{document, listen, set_address, window};
pub use self::timers::run_woken_jobs;
use super::{Dialog, File, Folder, Host, Lock, Priority, Process, Stat, Step, Wake, Watcher, Work};

struct Web;

/// Takes up what earlier visits have stored, and follows what other tabs store.
pub fn install() {
    super::install(&Web);
    files::load_changes();
    locks::start();
    listen(&window(), "storage", |_| files::load_changes());
    // A hidden page may be ended without another word.
    listen(&document(), "visibilitychange", |_| match document().hidden() {
        true => timers::finish_waiting_work(),
        false => files::load_changes(),
    });
    listen(&window(), "pagehide", |_| {
        timers::finish_waiting_work();
        locks::release_all();
    });
}

impl Host for Web {
    fn stat(&self, path: &Path) -> io::Result<Stat> {
        let len = files::read(path).ok().map(|bytes| bytes.len() as u64);
        if len.is_none() {
            files::list(path)?;
        }
        Ok(Stat { is_file: len.is_some(), is_folder: len.is_none(), len: len.unwrap_or(0), modified: None })
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        files::read(file).map(|bytes| bytes.to_vec())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        files::list(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Path::new("/").join(path)
    }

    fn identity(&self, _: &Path) -> Option<String> {
        None
    }

    fn create_beside(&self, target: &Path) -> io::Result<(PathBuf, Box<dyn File>)> {
        Ok(files::create_beside(target))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        files::rename(from, to)
    }

    fn remove_file(&self, file: &Path) -> io::Result<()> {
        files::remove(file)
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        files::under(folder).iter().try_for_each(|file| files::remove(file))
    }

    fn lock(&self, name: &Path, _: Duration) -> Option<Lock> {
        locks::take(name)
    }

    fn watcher(&self, wake: Wake) -> Box<dyn Watcher> {
        files::watcher(wake)
    }

    /// Work that may start now is done before this returns, so that whoever waits for it never has to.
    fn spawn(&self, delay: Duration, priority: Priority, work: Work<'static>) {
        match priority {
            Priority::Normal if delay.is_zero() => work(),
            Priority::Normal => timers::after_or_on_leaving(delay, work),
            Priority::Idle => timers::after(delay, work),
        }
    }

    fn repeat(&self, step: Step) -> Wake {
        timers::repeat(step)
    }

    fn run_together(&self, works: Vec<Work<'_>>) -> io::Result<()> {
        works.into_iter().for_each(|work| work());
        Ok(())
    }

    /// Nothing else could happen meanwhile.
    fn sleep(&self, _: Duration) {}

    fn start(&self, _: &str, _: &[OsString]) -> io::Result<Box<dyn Process>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn audio(&self) -> &dyn super::audio::Audio {
        self
    }

    fn choose(&self, dialog: Dialog, done: Box<dyn FnOnce(Option<PathBuf>) + Send>) {
        match dialog {
            Dialog::Open { extensions } => chosen::choose(&extensions, done),
            Dialog::Save { .. } | Dialog::Folder => done(None),
        }
    }

    fn folder(&self, folder: Folder) -> Option<PathBuf> {
        match folder {
            Folder::State => Some("/state".into()),
            Folder::Pictures => Some(DOWNLOADS.into()),
            Folder::Working => files::mounted(),
            Folder::Home | Folder::Documents | Folder::Temporary => None,
        }
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn random(&self) -> [u8; 20] {
        let mut bytes = [0; 20];
        page::get_random_values(&mut bytes);
        bytes
    }

    fn locale(&self) -> Option<String> {
        window().navigator().language()
    }

    /// The browser draws what egui's fonts lack.
    fn fonts(&self) -> Vec<Arc<dyn FontProvider>> {
        Vec::new()
    }

    fn draw_svg(&self, svg: String, pixels: [u32; 2], done: Box<dyn FnOnce(Option<ColorImage>) + Send>) {
        wasm_bindgen_futures::spawn_local(async move { done(svg::draw(&svg, pixels).await.ok()) });
    }
}
