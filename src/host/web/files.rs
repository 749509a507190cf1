//! The site's files, with the reader's changes on top. A folder exists while a file lies in it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Weak};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parking_lot::Mutex;

use super::page;
use super::storage::Section;
use crate::host::{File, Wake, Watcher};

/// What is written here goes to the browser's downloads.
pub const DOWNLOADS: &str = "/Downloads";
const STORED: Section = Section("file");
/// In place of a file's Base64.
const REMOVED: &str = "-";

static FILES: LazyLock<Mutex<Files>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Files {
    originals: BTreeMap<PathBuf, Arc<[u8]>>,
    /// None where an original was removed.
    changes: BTreeMap<PathBuf, Option<Arc<[u8]>>>,
    /// Still being written, and not stored.
    temporary: BTreeMap<PathBuf, Temporary>,
    last_mounted: Option<PathBuf>,
    is_kept_apart: Option<fn(&Path) -> bool>,
    version: u64,
    watchers: Vec<Weak<dyn Fn() + Send + Sync>>,
    has_failed_to_store: bool,
}

impl Files {
    fn set(&mut self, file: &Path, bytes: Option<Arc<[u8]>>) -> io::Result<()> {
        // What equals the original is no change, and follows the site when that is published again.
        let change = (self.originals.get(file) != bytes.as_ref()).then_some(bytes);
        let text = change.as_ref().map(|bytes| bytes.as_ref().map_or(REMOVED.into(), |b| BASE64_STANDARD.encode(b)));
        let stored = STORED.set(&file.to_string_lossy(), text.as_deref());
        self.has_failed_to_store |= stored.is_err();
        // Without any storage, changes last as long as the page.
        stored.or_else(|error| if error.kind() == io::ErrorKind::Unsupported { Ok(()) } else { Err(error) })?;
        match change {
            Some(change) => self.changes.insert(file.to_owned(), change),
            None => self.changes.remove(file),
        };
        self.announce();
        Ok(())
    }

    fn announce(&mut self) {
        self.version += 1;
        self.watchers.retain(|watcher| watcher.upgrade().map(|wake| wake()).is_some());
    }
}

/// Puts files in a folder as its originals; none takes one away. The last folder is the working one.
pub fn mount(folder: &Path, entries: impl IntoIterator<Item = (String, Option<Arc<[u8]>>)>) {
    let mut files = FILES.lock();
    for (name, bytes) in entries {
        match bytes {
            Some(bytes) => files.originals.insert(folder.join(name), bytes),
            None => files.originals.remove(&folder.join(name)),
        };
    }
    files.last_mounted = Some(folder.to_owned());
}

/// Makes this the only file in its folder.
pub fn hold_only(folder: &Path, name: &str, bytes: Arc<[u8]>) -> PathBuf {
    let (earlier, path) = (under(folder), folder.join(name));
    let mut files = FILES.lock();
    earlier.iter().for_each(|earlier| drop(files.originals.remove(earlier)));
    files.originals.insert(path.clone(), bytes);
    path
}

pub fn mounted() -> Option<PathBuf> {
    FILES.lock().last_mounted.clone()
}

/// From now on these files stay as this tab has them, whatever other tabs store.
pub fn keep_apart(is_kept_apart: fn(&Path) -> bool) {
    FILES.lock().is_kept_apart = Some(is_kept_apart);
}

pub fn load_changes() {
    let Some(entries) = STORED.entries() else { return };
    let decoded = |(name, text): (String, String)| (name.into(), BASE64_STANDARD.decode(text).ok().map(Arc::from));
    let mut changes: BTreeMap<PathBuf, Option<Arc<[u8]>>> = entries.into_iter().map(decoded).collect();
    let mut files = FILES.lock();
    if let Some(is_kept_apart) = files.is_kept_apart {
        changes.retain(|path, _| !is_kept_apart(path));
        changes.extend(files.changes.clone().into_iter().filter(|(path, _)| is_kept_apart(path)));
    }
    if files.changes != changes {
        files.changes = changes;
        files.announce();
    }
}

/// Whether a change could not be stored since the last call.
pub fn take_storage_failure() -> bool {
    std::mem::take(&mut FILES.lock().has_failed_to_store)
}

pub fn read(file: &Path) -> io::Result<Arc<[u8]>> {
    let files = FILES.lock();
    let bytes = files.changes.get(file).map_or_else(|| files.originals.get(file), Option::as_ref);
    bytes.cloned().ok_or(io::ErrorKind::NotFound.into())
}

/// The files at any depth.
pub fn under(folder: &Path) -> Vec<PathBuf> {
    let (files, from) = (FILES.lock(), folder.to_owned());
    let is_inside = |path: &&PathBuf| path.starts_with(folder);
    let originals = files.originals.range(from.clone()..).map(|(path, _)| path).take_while(is_inside);
    let changed = files.changes.range(from..).map(|(path, _)| path).take_while(is_inside);
    let all: BTreeSet<_> = originals.chain(changed).collect();
    all.into_iter().filter(|path| files.changes.get(*path) != Some(&None)).cloned().collect()
}

pub fn bytes_under(folder: &Path) -> usize {
    under(folder).iter().filter_map(|file| read(file).ok()).map(|bytes| bytes.len()).sum()
}

pub fn list(folder: &Path) -> io::Result<Vec<OsString>> {
    let first_part = |path: &PathBuf| Some(path.strip_prefix(folder).ok()?.iter().next()?.to_owned());
    let mut names: Vec<_> = under(folder).iter().filter_map(first_part).collect();
    names.dedup();
    if names.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(names) }
}

pub fn create_beside(target: &Path) -> (PathBuf, Box<dyn File>) {
    let (mut files, file) = (FILES.lock(), Temporary::default());
    let mut path = target.with_added_extension("tmp");
    while files.temporary.contains_key(&path) {
        path.add_extension("tmp");
    }
    files.temporary.insert(path.clone(), file.clone());
    (path, Box::new(file))
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let written = FILES.lock().temporary.get(from).map(|file| Arc::from(&file.0.lock().get_ref()[..]));
    let bytes = written.map_or_else(|| read(from), Ok)?;
    match to.file_name().filter(|_| to.starts_with(DOWNLOADS)) {
        Some(name) => page::download(&name.to_string_lossy(), &bytes)?,
        None => FILES.lock().set(to, Some(bytes))?,
    }
    if from == to { Ok(()) } else { remove(from) }
}

pub fn remove(file: &Path) -> io::Result<()> {
    if FILES.lock().temporary.remove(file).is_some() {
        return Ok(());
    }
    read(file)?;
    FILES.lock().set(file, None)
}

pub fn watcher(wake: Wake) -> Box<dyn Watcher> {
    let mut files = FILES.lock();
    files.watchers.push(Arc::downgrade(&wake));
    Box::new(AnyChange { seen: files.version, _wake: wake })
}

struct AnyChange {
    seen: u64,
    _wake: Wake,
}

impl Watcher for AnyChange {
    fn watch(&mut self, _: &[PathBuf]) {}

    fn has_news(&mut self) -> bool {
        let version = FILES.lock().version;
        std::mem::replace(&mut self.seen, version) != version
    }
}

#[derive(Clone, Default)]
struct Temporary(Arc<Mutex<Cursor<Vec<u8>>>>);

impl Write for Temporary {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Temporary {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.lock().seek(to)
    }
}

impl File for Temporary {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}
