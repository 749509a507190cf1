//! Files by path, wherever they live: on disk, inside the binary, or unsaved in the editor.

#[cfg(feature = "native")]
mod embedded;
mod write;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::io;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use parking_lot::Mutex;
use unicode_normalization::UnicodeNormalization;

pub use self::write::{Replacement, back_up, cannot_write, keep_backup, kept_as, write_atomically};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::host::IS_DESKTOP;
use crate::host::host;

/// The folder in which the embedded course appears. In a browser, the host has the published course there.
pub const EMBEDDED_ROOT: &str = "<built-in>";
pub const MAX_TEXT_BYTES: u64 = 4 << 20;
pub const MAX_ASSET_BYTES: u64 = 96 << 20;
pub const MAX_SOUND_BYTES: u64 = if IS_DESKTOP { 256 << 20 } else { MAX_ASSET_BYTES };

/// Unsaved editor text, which hides the file of the same path.
pub type Overlay = BTreeMap<PathBuf, Arc<str>>;

/// A text file as it was read. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    pub path: Arc<Path>,
    pub text: Arc<str>,
}

impl SourceFile {
    pub fn new(path: impl AsRef<Path>, text: impl Into<Arc<str>>) -> Self {
        Self { path: path.as_ref().into(), text: text.into() }
    }

    /// OpenGL takes any bytes in a comment, so GLSL is often saved in a local encoding.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let mended = FileKind::Glsl.matches(path).then(|| decode(bytes).0);
        Decoded::new(path, mended.as_deref().map_or(bytes, str::as_bytes)).map(|decoded| decoded.file)
    }

    pub fn error(&self, bytes: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(&self.path, &self.text, bytes)
    }
}

/// A text file, with what it takes to write it back as it was.
pub struct Decoded {
    pub file: SourceFile,
    /// UTF-8, or what its byte order mark says.
    pub encoding: &'static Encoding,
    /// Its text has LF in their place, or all its lines would count as one.
    pub ends_lines_in_cr: bool,
}

impl Decoded {
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (text, encoding, is_malformed) = decode(bytes);
        let ends_lines_in_cr = !text.contains('\n') && text.contains('\r');
        let file = SourceFile::new(path, if ends_lines_in_cr { text.replace('\r', "\n").into() } else { text });
        match file.text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER)) {
            Some(at) => Err(file.error(at..at, "this is not UTF-8 text").hint("save it with the UTF-8 encoding")),
            None => Ok(Self { file, encoding, ends_lines_in_cr }),
        }
    }
}

/// The text, its encoding, and whether any of it was malformed.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding, bool) {
    if IS_DESKTOP {
        return UTF_8.decode(bytes);
    }
    // Text reaches a browser as UTF-8, which spares its download the tables of every other encoding.
    let text = String::from_utf8_lossy(bytes);
    let is_malformed = matches!(text, Cow::Owned(_));
    (text, UTF_8, is_malformed)
}

/// What a path held when it was looked at.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Missing,
    Unreadable(String),
    File(Arc<[u8]>),
    Folder(Vec<String>),
}

/// Reads files and remembers what it saw, so that a watcher knows what a build depends on.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    overlay: Overlay,
    /// By path as asked for, with the size limit that applied.
    seen: BTreeMap<PathBuf, (Content, u64)>,
    /// What the overlay gave, by path as asked for.
    overlaid: BTreeMap<PathBuf, SourceFile>,
    /// What [`Self::shaders_beside`] found, by folder.
    shaders: BTreeMap<PathBuf, Vec<PathBuf>>,
    confinement: Option<Confinement>,
}

/// All that someone else's code may read.
#[derive(Clone, Debug)]
pub struct Confinement {
    /// Shaders, images and meshes in this folder, but no lesson or JSON, which may hold notes.
    pub folder: Option<PathBuf>,
    pub files: BTreeSet<PathBuf>,
}

impl Confinement {
    fn allows(&self, path: &Path) -> bool {
        let inside = self.folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
        let is_plain = |inside: &Path| inside.components().all(|part| matches!(part, Component::Normal(_)));
        let is_for_scenes = FileKind::of(path).is_some_and(|kind| !matches!(kind, FileKind::Lesson | FileKind::Json));
        self.files.contains(path) || (inside.is_some_and(is_plain) && is_for_scenes)
    }
}

impl Reader {
    pub fn with_overlay(overlay: Overlay) -> Self {
        Self { overlay, ..Self::default() }
    }

    pub fn confined(confinement: Confinement) -> Self {
        Self { confinement: Some(confinement), ..Self::default() }
    }

    /// From now on, this hides the file of its path.
    pub fn cover(&mut self, file: SourceFile) {
        let path = if self.may_read(&file.path) { locate(&file.path) } else { return };
        self.overlay.insert(path, file.text);
    }

    /// Ask before touching the path in any way: even a look at one can reach another computer.
    fn may_read(&self, path: &Path) -> bool {
        self.confinement.as_ref().is_none_or(|confinement| confinement.allows(path))
    }

    pub fn text(&mut self, path: &Path) -> Result<SourceFile, Diagnostic> {
        let found = if self.may_read(path) { locate(path) } else { path.to_owned() };
        match self.overlay.get(&found) {
            Some(text) => {
                let file = SourceFile::new(found, text.clone());
                self.overlaid.insert(path.to_owned(), file.clone());
                Ok(file)
            }
            None => SourceFile::decode(&found, &self.file(path, MAX_TEXT_BYTES)?),
        }
    }

    /// Like [`Self::text`], for a file that need not exist.
    pub fn optional_text(&mut self, path: &Path) -> Result<Option<SourceFile>, Diagnostic> {
        if *self.look(path, MAX_TEXT_BYTES) == Content::Missing && !self.overlay.contains_key(path) {
            return Ok(None);
        }
        self.text(path).map(Some)
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Arc<[u8]>, Diagnostic> {
        self.file(path, MAX_ASSET_BYTES)
    }

    /// The sorted names in a folder; none if there is no such folder.
    pub fn list(&mut self, folder: &Path) -> Vec<String> {
        match self.look(folder, 0) {
            Content::Folder(names) => names.clone(),
            _ => Vec::new(),
        }
    }

    /// The shaders and the JSON in the folder of a file that has been read. An editor's passing files are no change to
    /// this, as they are to [`Self::list`].
    pub fn shaders_beside(&mut self, file: &Path) -> Vec<PathBuf> {
        let folder = file.parent().unwrap_or(file);
        let mut paths = self.shaders.entry(folder.to_owned()).or_insert_with(|| shaders_in(folder)).clone();
        paths.retain(|path| self.may_read(path));
        paths
    }

    /// One that reads the same files, and has read none yet.
    pub fn afresh(&self) -> Self {
        Self { overlay: self.overlay.clone(), confinement: self.confinement.clone(), ..Self::default() }
    }

    pub fn seen(&self) -> impl Iterator<Item = (&Path, &Content)> {
        self.seen.iter().map(|(path, (content, _))| (path.as_path(), content))
    }

    /// All whose change may make it out of date.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.seen.keys().chain(self.shaders.keys()).map(PathBuf::as_path)
    }

    pub fn content(&self, path: &Path) -> Option<&Content> {
        self.seen.get(path).map(|(content, _)| content)
    }

    /// Whether everything that was read still reads the same.
    pub fn is_current(&self) -> bool {
        self.seen.iter().all(|(path, (content, limit))| read(path, *limit) == *content) && self.has_current_folders()
    }

    fn has_current_folders(&self) -> bool {
        self.shaders.iter().all(|(folder, paths)| shaders_in(folder) == *paths)
    }

    /// Reads all that `other` has read, if it is all the same here, whether saved or not. Returns whether it is.
    pub fn repeat(&mut self, other: &Self) -> bool {
        let mut own = self.clone();
        own.shaders.extend(other.shaders.clone());
        let is_same = own.has_current_folders()
            && other.overlaid.iter().all(|(path, file)| own.text(path).as_ref() == Ok(file))
            && other.seen.iter().all(|(path, (content, limit))| {
                let is_hidden = !own.overlay.is_empty() && own.overlay.contains_key(&locate(path));
                (own.look(path, *limit) == content && !is_hidden) || other.overlaid.contains_key(path)
            });
        if is_same {
            *self = own;
        }
        is_same
    }

    fn look(&mut self, path: &Path, limit: u64) -> &Content {
        // A file that was only asked for its listing has yet to be read.
        if self.seen.get(path).is_some_and(|(content, old)| matches!(content, Content::Unreadable(_)) && *old < limit) {
            self.seen.remove(path);
        }
        let may_read = self.may_read(path);
        let refused = || Content::Unreadable("this is not one of the course's shaders, images or meshes".into());
        &self
            .seen
            .entry(path.to_owned())
            .or_insert_with(|| (if may_read { read(path, limit) } else { refused() }, limit))
            .0
    }

    /// Whatever the overlay holds.
    pub fn file(&mut self, path: &Path, limit: u64) -> Result<Arc<[u8]>, Diagnostic> {
        let cause = match self.look(path, limit) {
            Content::File(bytes) => return Ok(bytes.clone()),
            Content::Missing => "there is no such file",
            Content::Folder(_) => "this is a folder, not a file",
            Content::Unreadable(cause) => cause,
        };
        Err(Diagnostic::error(cause).in_file(path))
    }
}

fn read(path: &Path, limit: u64) -> Content {
    let path = locate(path);
    #[cfg(feature = "native")]
    if let Ok(inside) = path.strip_prefix(EMBEDDED_ROOT) {
        return embedded::read(inside).unwrap_or(Content::Missing);
    }
    read_disk(&path, limit).unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Content::Missing,
        _ => Content::Unreadable(format!("cannot read this: {error}")),
    })
}

/// Sorted, and without hidden ones.
pub fn shaders_in(folder: &Path) -> Vec<PathBuf> {
    let Content::Folder(names) = read(folder, 0) else { return Vec::new() };
    let paths = names.iter().filter(|name| !name.starts_with('.')).map(|name| folder.join(name));
    paths.filter(|path| FileKind::of(path).is_some_and(FileKind::opens)).collect()
}

fn read_disk(path: &Path, limit: u64) -> io::Result<Content> {
    let stat = host().stat(path)?;
    Ok(if stat.is_folder {
        folder(host().list(path)?)
    } else if !stat.is_file {
        Content::Unreadable("this is not a regular file".into())
    } else if stat.len > limit {
        Content::Unreadable(format!("the file is larger than the limit of {} MiB", limit >> 20))
    } else {
        Content::File(host().read(path)?.into())
    })
}

fn folder(names: impl IntoIterator<Item = OsString>) -> Content {
    let mut names: Vec<_> = names.into_iter().filter_map(|name| name.into_string().ok()).collect();
    names.sort();
    Content::Folder(names)
}

/// On the host, so not in the embedded course.
pub fn exists(path: &Path) -> bool {
    host().stat(path).is_ok()
}

pub fn is_file(path: &Path) -> bool {
    host().stat(path).is_ok_and(|stat| stat.is_file)
}

pub fn is_folder(path: &Path) -> bool {
    host().stat(path).is_ok_and(|stat| stat.is_folder)
}

pub fn is_embedded(path: &Path) -> bool {
    path.starts_with(EMBEDDED_ROOT)
}

/// A name without what file systems disagree on: letter case, and how Hangul is composed.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfc().flat_map(char::to_lowercase).collect() }
}

/// Whether Windows takes a file of this name for a device, whatever its extension.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port = |rest: &str| rest.chars().count() == 1 && rest.chars().all(char::is_numeric);
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || ["COM", "LPT"].iter().any(|prefix| stem.strip_prefix(prefix).is_some_and(is_port))
}

/// A text with some of its bytes replaced. They come in order, and do not overlap.
pub fn with_replaced<S: AsRef<str>>(text: &str, edits: impl IntoIterator<Item = (Range<usize>, S)>) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (bytes, new) in edits {
        replaced.extend([&text[copied..bytes.start], new.as_ref()]);
        copied = bytes.end;
    }
    replaced + &text[copied..]
}

/// The lower-case extension, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The path as the disk spells it, so that a course made on Windows or macOS opens on Linux.
pub fn locate(path: &Path) -> PathBuf {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return path.to_owned() };
    if is_embedded(path) || exists(path) {
        return path.to_owned();
    }
    let parent = locate(parent);
    let list = || {
        let mut spellings = Spellings::new();
        for name in host().list(&parent).into_iter().flatten() {
            spellings.entry(fold(&name.to_string_lossy())).or_default().push(name);
        }
        Arc::new(spellings)
    };
    let spellings = LISTED.get().map_or_else(list, |all| all.lock().entry(parent.clone()).or_insert_with(list).clone());
    let alike = spellings.get(&fold(&name.to_string_lossy())).map(Vec::as_slice);
    parent.join(if let Some([only]) = alike { only } else { name })
}

/// A folder's names, by their [`fold`].
type Spellings = HashMap<String, Vec<OsString>>;

static LISTED: OnceLock<Mutex<HashMap<PathBuf, Arc<Spellings>>>> = OnceLock::new();

/// For a command that reads many files and then ends: [`locate`] otherwise lists a folder for each that is missing.
pub fn list_folders_once() {
    LISTED.get_or_init(Mutex::default);
}

/// The file that `from` means by a relative path, written with either kind of slash.
pub fn relative_to(from: &Path, written: &str) -> PathBuf {
    let mut path = from.parent().unwrap_or(from).to_owned();
    for part in Path::new(&written.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
            part => path.push(part),
        }
    }
    path
}
