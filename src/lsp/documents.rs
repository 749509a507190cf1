//! The files that the editor has open, and its names for them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, Location, TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri,
};
use url::Url;

use super::positions::{BYTE_ORDER_MARK, Encoding, Lines};
use crate::analysis;
use crate::file_kind::FileKind;
use crate::host::host;
use crate::runtime::Typed;
use crate::sources::{self, MAX_TEXT_BYTES, Overlay, Reader, SourceFile};
use crate::state::stable_hash;

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// As the editor has it.
    raw: Arc<str>,
    /// As it would be read once it was saved.
    pub file: SourceFile,
    /// While it is not saved: its path with every link resolved.
    unsaved: Option<PathBuf>,
}

impl Document {
    fn set_text(&mut self, raw: Arc<str>) {
        let decoded = SourceFile::decode(&self.file.path, raw.as_bytes()).map(|file| file.text);
        self.file.text = decoded.unwrap_or_else(|_| raw.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&raw).into());
        self.raw = raw;
        // A file may open with unsaved text after a restart, and change to what another program has saved.
        let SourceFile { path, text } = &self.file;
        let is_saved = Reader::default().text(path).is_ok_and(|saved| saved.text.lines().eq(text.lines()));
        self.unsaved = (!is_saved).then(|| host().real_path(path));
    }

    pub fn is_too_large(&self) -> bool {
        self.raw.len() as u64 > MAX_TEXT_BYTES
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Documents {
    /// The one that was last opened or changed comes last.
    pub open: Vec<Document>,
    pub encoding: Encoding,
}

impl Documents {
    pub fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        self.close(&uri);
        let path = path_of(&uri).unwrap_or_else(|| path_without_file(&uri, &String::from(language_id)));
        let mut document = Document { uri, version, raw: "".into(), file: SourceFile::new(&path, ""), unsaved: None };
        document.set_text(text.into());
        self.open.push(document);
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let Some(mut document) = self.close(&text_document.text_document_identifier.uri) else { return };
        let apply = |text: Arc<str>, change| match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text.into(),
            Change::TextDocumentContentChangePartial(part) => {
                let lines = Lines::new(text, self.encoding, false);
                let [start, end] = [part.range.start, part.range.end].map(|position| lines.offset(position));
                [&lines.text[..start.min(end)], &part.text, &lines.text[start.max(end)..]].concat().into()
            }
        };
        document.set_text(content_changes.into_iter().fold(document.raw.clone(), apply));
        document.version = text_document.version;
        self.open.push(document);
    }

    pub fn save(&mut self, uri: &Uri) {
        self.index_of(uri).inspect(|&index| self.open[index].unsaved = None);
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Document> {
        self.index_of(uri).map(|index| self.open.remove(index))
    }

    /// One file has many spellings.
    fn index_of(&self, uri: &Uri) -> Option<usize> {
        self.open.iter().position(|document| document.uri == *uri).or_else(|| {
            let path = path_of(uri)?;
            self.open.iter().position(|document| *document.file.path == path)
        })
    }

    /// It need not be open.
    pub fn file(&self, uri: &Uri) -> Option<SourceFile> {
        match self.index_of(uri).map(|index| &self.open[index]) {
            Some(document) => (!document.is_too_large()).then(|| document.file.clone()),
            None => Reader::default().text(&path_of(uri)?).ok(),
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Document> {
        self.open.iter().find(|document| *document.file.path == *path)
    }

    pub fn overlay(&self) -> Overlay {
        let readable = self.open.iter().filter(|document| !document.is_too_large());
        readable.map(|document| (document.file.path.to_path_buf(), document.file.text.clone())).collect()
    }

    /// The unsaved text that a scene could be built from.
    pub fn typed(&self, is_shown: bool) -> Vec<Typed> {
        let is_built =
            |document: &&Document| !document.is_too_large() && !FileKind::Lesson.matches(&document.file.path);
        let typed = |document: &Document| {
            let path = document.unsaved.clone().filter(|path| path.to_str().is_some())?;
            Some(Typed { path, text: document.file.text.clone(), is_shown })
        };
        self.open.iter().filter(is_built).filter_map(typed).collect()
    }

    pub fn lines(&self, file: &SourceFile) -> Lines {
        let has_mark = self.at(&file.path).is_some_and(|document| document.raw.starts_with(BYTE_ORDER_MARK));
        Lines::new(file.text.clone(), self.encoding, has_mark)
    }

    /// As the editor would spell it, also where it came to the folder through a link.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        if let Some(document) = self.at(path) {
            return Some(document.uri.clone());
        }
        let respelled = self.open.iter().find_map(|document| {
            let written = Url::parse(&document.uri.0).ok()?.to_file_path().ok()?;
            let mut folders = written.ancestors().zip(document.file.path.ancestors()).skip(1);
            let respelled = folders.find_map(|(written, real)| Some(written.join(path.strip_prefix(real).ok()?)))?;
            (respelled == path || host().real_path(&respelled) == path).then_some(respelled)
        });
        Some(Url::from_file_path(respelled.as_deref().unwrap_or(path)).ok()?.as_str().into())
    }

    /// Converts places, and reads the lines of each file once.
    pub fn locator(&self) -> impl FnMut(&analysis::Location) -> Option<Location> {
        let mut files = HashMap::new();
        move |analysis::Location { file, bytes }| {
            let (uri, lines) =
                files.entry(file.path.clone()).or_insert_with(|| (self.uri(&file.path), self.lines(file)));
            Some(Location { uri: uri.clone()?, range: lines.range(bytes.clone()) })
        }
    }
}

/// As a scene spells it: see [`crate::course::SceneRef::of_file`].
fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?;
    Some(sources::locate(&host().real_path(path.parent()?).join(path.file_name()?)))
}

/// For a buffer that has never been saved: a path with no neighbours, whose extension says its language.
fn path_without_file(uri: &Uri, language: &str) -> PathBuf {
    let extension = if ["wgsl", "glsl", "hlsl"].contains(&language) { language } else { "" };
    let folder = host().real_path(Path::new("/")).join("sward-lsp").join("untitled");
    folder.join(stable_hash(uri.0.as_bytes())).join("untitled").with_extension(extension)
}
