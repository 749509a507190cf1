//! Presets that students hand in.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::hub::TeacherState;
use super::limits::{MAX_HAND_INS, MAX_NAME_CHARACTERS};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::params::Fields;
use crate::playground::Playground;
use crate::preset::{self, Settings};
use crate::sources;

#[derive(Debug, Serialize)]
pub struct HandIn {
    pub id: u64,
    /// As the student gave it, less what could disguise it or break a file's name.
    pub name: String,
    pub scene: String,
    #[serde(skip)]
    place: SceneRef,
    #[serde(skip)]
    pub(super) settings: Settings,
    /// The preset's file.
    #[serde(skip)]
    text: String,
}

impl HandIn {
    pub(super) fn new(name: &str, place: &SceneRef, settings: Settings, fields: &Fields) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name: plain_name(name),
            scene: place.name.clone(),
            place: place.clone(),
            text: preset::to_ron(&settings, fields, None),
            settings,
        }
    }

    /// Its scene, in the teacher's copy if the built-in course has been copied since.
    pub(super) fn place_now<'a>(&'a self, playground: &'a Playground) -> &'a SceneRef {
        let mut scenes = playground.catalog().scenes.iter();
        scenes.find(|scene| self.place.is_embedded() && scene.name == self.scene).unwrap_or(&self.place)
    }

    /// Saves it among its scene's presets, under a name that none has yet, and returns that.
    pub(super) fn keep(&self, place: &SceneRef) -> Result<String, Diagnostic> {
        for number in 1.. {
            let name = if number == 1 { format!("from {}", self.name) } else { format!("from {} {number}", self.name) };
            let path = place.presets.path_of(&name)?;
            if !path.exists() {
                return sources::write_atomically(&path, self.text.as_bytes()).map(|()| name);
            }
        }
        Err(Diagnostic::error("every name is taken"))
    }
}

impl TeacherState {
    /// Takes the place of the one that the same student handed in `earlier`. Returns whether there was room.
    pub(super) fn receive(&mut self, hand_in: HandIn, earlier: Option<u64>) -> bool {
        self.hand_ins.retain(|other| Some(other.id) != earlier || other.scene != hand_in.scene);
        let has_room = self.hand_ins.len() < MAX_HAND_INS;
        self.hand_ins.extend(has_room.then(|| Arc::new(hand_in)));
        has_room
    }
}

fn plain_name(given: &str) -> String {
    let kept = given.nfc().map(|c| if c.is_alphanumeric() || "-_'".contains(c) { c } else { ' ' });
    let words = kept.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
    let name: String = words.chars().take(MAX_NAME_CHARACTERS).collect();
    if name.is_empty() { "student".into() } else { name.trim_end().into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::preset::PresetFolder;

    #[test]
    fn any_name_makes_a_file_inside_the_preset_folder() {
        let (mut random, folder) = (fastrand::Rng::with_seed(1), PresetFolder("presets".into()));
        let pieces = ["..", "/", "\\", "CON", "풀", "\u{1111}\u{116e}", "𠀀", "\0", "\u{202e}", " ", ":", "<b>"];
        for _ in 0..500 {
            let given: String = (0..random.usize(0..60)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let path = folder.path_of(&format!("from {}", plain_name(&given))).unwrap();
            assert_eq!(path.parent(), Some(&*folder.0), "{given:?}");
        }
        assert_eq!(plain_name("  \u{1111}\u{116e}\u{11af} <b>A</b>"), "풀 b A b");
    }
}
