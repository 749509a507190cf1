//! The files that the class gets, under the names by which they travel.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use axum::body::Bytes;
use indexmap::IndexMap;
use parking_lot::Mutex;

use crate::course::SceneRef;
use crate::course::media::Media;
use crate::course::notes::{without_notes, without_parts};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::preset::CLASS_PRESET;
use crate::protocol::names::{self, Names};
use crate::protocol::{Audience, MAX_FILES, MAX_SHARED_BYTES};
use crate::shader::included_path;
use crate::shader::tokens::{Kind, tokens};
use crate::site;
use crate::sources::{self, Reader, SourceFile};

#[derive(Default)]
pub struct Bundle {
    pub place: Option<SceneRef>,
    pub files: IndexMap<String, Bytes>,
    /// What the remote gets besides, or in their place.
    pub(super) for_remote: IndexMap<String, Bytes>,
    /// Where those files are that the remote has as they are written, and so may save.
    pub editable: HashMap<String, PathBuf>,
    /// What was asked for and is not shared.
    pub(super) withheld: Vec<PathBuf>,
    has_solutions: bool,
    bytes: u64,
    /// The last download, with the preset in it.
    zip: Mutex<Option<(String, Bytes)>>,
}

impl Bundle {
    pub(super) fn of(place: &SceneRef, has_solutions: bool) -> Self {
        Self { place: Some(place.clone()), has_solutions, ..Self::default() }
    }

    /// The one way in, so that a lesson loses its notes whatever has read it. Returns a text file as it is shared.
    pub(super) fn add(
        &mut self,
        reader: &mut Reader,
        path: &Path,
        name: Option<String>,
    ) -> Result<Option<(String, SourceFile)>, Diagnostic> {
        let Some(name) = name else {
            self.withheld.push(path.to_owned());
            return Ok(None);
        };
        if self.files.contains_key(&name) {
            return Ok(None);
        }
        let text = match (FileKind::of(path), &self.place) {
            (Some(FileKind::Image | FileKind::Svg | FileKind::Mesh | FileKind::Buffer | FileKind::Sound), _)
            | (_, None) => None,
            (Some(FileKind::Lesson), _) if self.has_solutions => Some(without_notes(&reader.text(path)?.text)),
            (Some(FileKind::Lesson), _) => Some(without_parts(&reader.text(path)?.text, &["teacher", "solution"])),
            (_, Some(place)) => Some(with_includes_renamed(&reader.text(path)?, &Names::of(place))),
        };
        let bytes = match &text {
            Some(text) => text.clone().into(),
            None => {
                let bytes = reader.bytes(path)?;
                site::without_byte_order_mark(path, &bytes).map_or_else(|| Bytes::from_owner(bytes), Bytes::from)
            }
        };
        if !self.take_room(path, &bytes) {
            return Ok(None);
        }
        self.files.insert(name.clone(), bytes);
        if let Some(text) = &text
            && *text == *reader.text(path)?.text
        {
            self.editable.insert(name.clone(), path.to_owned());
        }
        Ok(text.map(|text| (name, SourceFile::new(path, text))))
    }

    /// Or else notes that the file is withheld.
    fn take_room(&mut self, path: &Path, bytes: &[u8]) -> bool {
        let total = self.bytes + bytes.len() as u64;
        let has_room = self.files.len() + self.for_remote.len() < MAX_FILES && total <= MAX_SHARED_BYTES;
        match has_room {
            true => self.bytes = total,
            false => self.withheld.push(path.to_owned()),
        }
        has_room
    }

    /// The images and formulas of a lesson that has been added, for each audience those of its own text.
    pub(super) fn add_media(&mut self, reader: &mut Reader, place: &SceneRef, lesson: &Path, names: &Names) {
        for audience in [Audience::Mirror, Audience::Remote] {
            let Some(text) = names.name(lesson).and_then(|name| self.file(&name, audience)) else { continue };
            let text = SourceFile::new(lesson, String::from_utf8_lossy(&text));
            for (path, bytes) in Media::companions(reader, place, text) {
                let (name, bytes) = (names.name(&path), Bytes::from_owner(bytes));
                match name {
                    None => self.withheld.push(path),
                    Some(name) if self.file(&name, audience).as_ref() == Some(&bytes) => {}
                    Some(_) if !self.take_room(&path, &bytes) => {}
                    Some(name) if audience == Audience::Remote => drop(self.for_remote.insert(name, bytes)),
                    Some(name) => drop(self.files.insert(name, bytes)),
                }
            }
        }
    }

    /// A text file as it is written, which no student gets.
    pub(super) fn add_for_remote(&mut self, reader: &mut Reader, path: &Path, names: &Names) {
        let has_room = self.files.len() + self.for_remote.len() < MAX_FILES;
        if let Some((name, file)) = names.name(path).filter(|_| has_room).zip(reader.text(path).ok()) {
            self.editable.insert(name.clone(), file.path.to_path_buf());
            self.for_remote.insert(name, file.text.to_string().into());
        }
    }

    pub fn file(&self, name: &str, audience: Audience) -> Option<Bytes> {
        self.for_remote.get(name).filter(|_| audience == Audience::Remote).or(self.files.get(name)).cloned()
    }

    /// A folder named after the scene, which opens at this preset. It is made once, however many ask.
    pub fn zip(&self, preset: &str) -> Option<Bytes> {
        let mut last = self.zip.lock();
        if last.as_ref().is_none_or(|(known, _)| known != preset) {
            *last = Some((preset.to_owned(), self.make_zip(preset)?));
        }
        last.as_ref().map(|(_, zip)| zip.clone())
    }

    fn make_zip(&self, preset: &str) -> Option<Bytes> {
        let place = self.place.as_ref().filter(|_| !self.files.is_empty())?;
        let mut files: site::Files = self.files.iter().map(|(name, bytes)| (name.clone(), bytes.to_vec())).collect();
        let preset_name = Names::of(place).name(&place.presets.0.join(format!("{CLASS_PRESET}.ron")));
        files.extend(preset_name.map(|name| (name, preset.to_owned().into())));
        if place.course.is_some() {
            // A course opens at its first scene, which must not be one that the lesson only compares with.
            files.insert("shaders/course.ron".into(), site::course_order(&[&place.name]).into());
        }
        let folder = if names::is_safe_part(&place.name) { &place.name } else { "scene" };
        site::zip(folder, &files).ok().map(Bytes::from)
    }
}

/// An include that leaves the course must lead to where its file is in the copy.
fn with_includes_renamed(file: &SourceFile, names: &Names) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    // This runs at every save, and splitting whole files into tokens would take most of its time.
    let lines = file.text.lines().filter(|line| line.contains("#include"));
    let directives = lines.flat_map(tokens).filter(|token| token.kind == Kind::Directive);
    for written in directives.filter_map(|directive| included_path(&directive)) {
        let target = sources::locate(&sources::relative_to(&file.path, written));
        let Some((from, to)) = names.name(&file.path).zip(names.name(&target)) else { continue };
        let in_copy = sources::relative_to(Path::new(&from), written).to_string_lossy().replace('\\', "/");
        if sources::fold(&in_copy) != sources::fold(&to) {
            let start = written.as_ptr().addr() - file.text.as_ptr().addr();
            text.extend([&file.text[copied..start], &"../".repeat(from.matches('/').count()), &to]);
            copied = start + written.len();
        }
    }
    text + &file.text[copied..]
}
