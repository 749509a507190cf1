//! The host on Windows, macOS and Linux.

mod audio;
mod disk;
mod process;
mod svg;
mod threads;
mod watcher;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io};

use egui::ColorImage;
use egui::epaint::text::FontProvider;

pub use self::disk::while_busy;
use super::{Dialog, File, Folder, Host, Lock, Priority, Process, Stat, Step, Wake, Watcher, Work};

/// An editor's save takes only a moment, and a build is waiting.
const READ_PATIENCE: Duration = Duration::from_millis(40);
/// A scanner looks at every new file, and at a large one for a while.
const WRITE_PATIENCE: Duration = Duration::from_secs(3);

pub struct Native;

impl Host for Native {
    fn stat(&self, path: &Path) -> io::Result<Stat> {
        let found = while_busy(READ_PATIENCE, || fs::metadata(path))?;
        Ok(Stat {
            is_file: found.is_file(),
            is_folder: found.is_dir(),
            len: found.len(),
            modified: found.modified().ok(),
        })
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        while_busy(READ_PATIENCE, || fs::read(file))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        // The parent of a bare name is empty.
        Ok(fs::read_dir(Path::new(".").join(folder))?.flatten().map(|entry| entry.file_name()).collect())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
    }

    fn identity(&self, folder: &Path) -> Option<String> {
        disk::identity(folder)
    }

    fn create_beside(&self, target: &Path) -> io::Result<(PathBuf, Box<dyn File>)> {
        disk::create_beside(target)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        while_busy(WRITE_PATIENCE, || fs::rename(from, to))
    }

    fn remove_file(&self, file: &Path) -> io::Result<()> {
        while_busy(WRITE_PATIENCE, || fs::remove_file(file))
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        while_busy(WRITE_PATIENCE, || fs::remove_dir_all(folder))
    }

    fn lock(&self, name: &Path, patience: Duration) -> Option<Lock> {
        disk::lock(name, patience)
    }

    fn watcher(&self, wake: Wake) -> Box<dyn Watcher> {
        Box::new(watcher::Folders::new(wake))
    }

    fn spawn(&self, delay: Duration, priority: Priority, work: Work<'static>) {
        threads::spawn(delay, priority, work);
    }

    fn repeat(&self, step: Step) -> Wake {
        threads::repeat(step)
    }

    fn run_together(&self, works: Vec<Work<'_>>) -> io::Result<()> {
        threads::run_together(works)
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }

    fn start(&self, program: &str, arguments: &[OsString]) -> io::Result<Box<dyn Process>> {
        Ok(Box::new(process::Running::start(program, arguments)?))
    }

    fn audio(&self) -> &dyn super::audio::Audio {
        self
    }

    fn choose(&self, dialog: Dialog, done: Box<dyn FnOnce(Option<PathBuf>) + Send>) {
        std::thread::spawn(move || done(show(dialog)));
    }

    fn folder(&self, folder: Folder) -> Option<PathBuf> {
        match folder {
            Folder::State => env::var_os("SWARD_STATE_DIR")
                .map(PathBuf::from)
                .or_else(|| Some(dirs::data_local_dir()?.join("sward"))),
            Folder::Working => env::current_dir().ok(),
            Folder::Temporary => Some(env::temp_dir()),
            Folder::Home => dirs::home_dir(),
            Folder::Documents => dirs::document_dir().or_else(dirs::home_dir),
            Folder::Pictures => dirs::picture_dir().or_else(dirs::home_dir),
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        env::var(name).ok()
    }

    fn random(&self) -> [u8; 20] {
        let mut bytes = [0; 20];
        getrandom::fill(&mut bytes).expect("the system gives random numbers");
        bytes
    }

    fn locale(&self) -> Option<String> {
        sys_locale::get_locale()
    }

    fn fonts(&self) -> Vec<Arc<dyn FontProvider>> {
        vec![Arc::new(egui_system_font_provider::SystemFontProvider::new())]
    }

    fn draw_svg(&self, svg: String, pixels: [u32; 2], done: Box<dyn FnOnce(Option<ColorImage>) + Send>) {
        let draw = move || done(crate::jobs::on_compiler_stack(|| Ok(svg::draw(&svg, pixels))).ok().flatten());
        self.spawn(Duration::ZERO, Priority::Normal, Box::new(draw));
    }
}

fn show(dialog: Dialog) -> Option<PathBuf> {
    let blank = rfd::FileDialog::new();
    match dialog {
        Dialog::Open { extensions } => blank.add_filter("Sward", &extensions).pick_file(),
        Dialog::Save { suggested, extension } => blank
            .set_directory(suggested.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")))
            .set_file_name(suggested.file_name().unwrap_or_default().to_string_lossy())
            .add_filter(extension.to_uppercase(), &[extension])
            .save_file(),
        Dialog::Folder => blank.pick_folder(),
    }
}
