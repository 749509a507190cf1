//! Unsaved tweaks for each scene, and attempts at tasks for each course, kept across switching and quitting.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::merge::{merge, without_unset};
use super::{Key, LateWriter};
use crate::course::SceneRef;
use crate::sources;

/// It writes only what has changed, so several windows can share a scene.
pub struct Store<T> {
    pub folder: Option<PathBuf>,
    /// The folder within that.
    kind: &'static str,
    /// The file that a scene's entry belongs to, and moves with.
    owner: fn(&SceneRef) -> PathBuf,
    scenes: HashMap<PathBuf, Entry<T>>,
    writer: LateWriter,
}

struct Entry<T> {
    current: T,
    /// What the next write is told apart from: the last that was read or written.
    base: Arc<Mutex<T>>,
    file: Option<(PathBuf, Key)>,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + 'static> Store<T> {
    /// Without a folder, tweaks last only as long as the store.
    pub fn new(folder: Option<&Path>) -> Self {
        Self {
            folder: folder.map(Path::to_owned),
            kind: "tweaks",
            owner: |scene| scene.shader.clone(),
            scenes: HashMap::new(),
            writer: LateWriter::new("unsaved tweaks will not outlast this window"),
        }
    }

    /// One entry for all the scenes of a course.
    pub fn of_answers(folder: Option<&Path>) -> Self {
        Self {
            folder: folder.map(Path::to_owned),
            kind: "answers",
            owner: |scene| match &scene.course {
                Some(course) => course.root.join("shaders").join("course.ron"),
                None => scene.shader.clone(),
            },
            scenes: HashMap::new(),
            writer: LateWriter::new("unsaved text will not outlast this window"),
        }
    }

    /// Which MIDI knob turns which field.
    pub fn of_knobs(folder: Option<&Path>) -> Self {
        let mut store = Self::new(folder);
        (store.kind, store.writer) = ("knobs", LateWriter::new("unsaved knobs will not outlast this window"));
        store
    }

    /// With what other windows have stored since, unless a change of this one's has yet to be written.
    pub fn refresh(&mut self, scene: &SceneRef) -> T {
        let Entry { current, base, file } = self.entry(scene);
        // A write that is waiting shares the base.
        if let Some(base) = Arc::get_mut(base).map(Mutex::get_mut).filter(|base| **base == *current)
            && let Some(stored) = file.as_ref().and_then(|(file, _)| super::read::<T>(file))
        {
            (*base, *current) = (stored.clone(), stored);
        }
        current.clone()
    }

    pub fn load(&mut self, scene: &SceneRef) -> T {
        self.entry(scene).current.clone()
    }

    pub fn save(&mut self, scene: &SceneRef, tweaks: &T) {
        let entry = self.entry(scene);
        if entry.current == *tweaks {
            return;
        }
        entry.current = tweaks.clone();
        let (Some((file, key)), base, mine) = (entry.file.clone(), entry.base.clone(), tweaks.clone()) else { return };
        self.writer.write(file, move |file| {
            let mut base = base.lock();
            super::update(file, |theirs| merge(&*base, &mine, theirs))?;
            *base = mine;
            key.record()
        });
    }

    /// Goes on from these without writing them. The next change adds them to what is stored.
    pub fn assume(&mut self, scene: &SceneRef, tweaks: &T) {
        let entry = self.entry(scene);
        let base = without_unset(&*entry.base.lock(), tweaks);
        (entry.current, entry.base) = (tweaks.clone(), Arc::new(Mutex::new(base)));
    }

    fn entry(&mut self, scene: &SceneRef) -> &mut Entry<T> {
        let owner = (self.owner)(scene);
        self.scenes.entry(owner.clone()).or_insert_with(|| {
            let file = self.folder.as_ref().map(|folder| {
                let key = Key::of(folder, &owner);
                (folder.join(self.kind).join(&key.name).with_extension("ron"), key)
            });
            let current: T = file.as_ref().and_then(|(file, _)| super::read(file)).unwrap_or_default();
            Entry { base: Arc::new(Mutex::new(current.clone())), current, file }
        })
    }
}

/// A shader may have been moved or edited since its tweaks were last written.
impl<T> Drop for Store<T> {
    fn drop(&mut self) {
        let files = self.scenes.values().filter_map(|entry| entry.file.as_ref());
        files.filter(|(file, _)| sources::exists(file)).for_each(|(_, key)| _ = key.record());
    }
}
