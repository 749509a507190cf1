//! Unsaved tweaks, kept for each scene across switching and quitting.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{LateWriter, stable_name};
use crate::course::SceneRef;
use crate::ron_file;
use crate::sources::Reader;

pub struct Store<T> {
    pub folder: Option<PathBuf>,
    known: HashMap<PathBuf, T>,
    writer: LateWriter,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + 'static> Store<T> {
    /// Without a folder, tweaks last only as long as the store.
    pub fn new(folder: Option<&Path>) -> Self {
        Self {
            folder: folder.map(Path::to_owned),
            known: HashMap::new(),
            writer: LateWriter::new("unsaved tweaks will not outlast this window"),
        }
    }

    pub fn load(&mut self, SceneRef { shader, .. }: &SceneRef) -> T {
        let file = self.file(shader);
        let stored = || ron_file::parse(&Reader::default().text(&file?).ok()?).ok();
        self.known.entry(shader.to_owned()).or_insert_with(|| stored().unwrap_or_default()).clone()
    }

    pub fn save(&mut self, SceneRef { shader, .. }: &SceneRef, tweaks: &T) {
        let is_new = self.known.insert(shader.to_owned(), tweaks.clone()).as_ref() != Some(tweaks);
        if let (true, Some(file)) = (is_new, self.file(shader)) {
            self.writer.write(file, Some(tweaks.clone()));
        }
    }

    fn file(&self, shader: &Path) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join("tweaks").join(stable_name(shader)).with_extension("ron"))
    }
}
