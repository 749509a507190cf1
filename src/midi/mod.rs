//! MIDI knobs, and the fields that they turn.

mod inbox;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::inbox::Inbox;
use crate::course::SceneRef;
use crate::host::{Wake, host};
use crate::scene::Scene;
use crate::state::Store;

/// Whichever device sends it, so that it is the same knob on another socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Knob {
    /// From 1, as devices show it.
    pub channel: u8,
    pub controller: u8,
}

/// By a field's full path, a knob for each of its numbers.
type Mapping = BTreeMap<String, Vec<Option<Knob>>>;

/// One number of a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub path: String,
    pub component: usize,
}

/// The open scene's mapping. The devices are left alone until there is a knob to listen for.
#[derive(Default)]
pub struct Knobs {
    store: Option<Store<Mapping>>,
    place: Option<SceneRef>,
    scene: Option<Arc<Scene>>,
    mapping: Mapping,
    /// Gets the next knob that is turned.
    pub learning: Option<Slot>,
    inbox: Option<Arc<Inbox>>,
}

impl Knobs {
    pub fn follow(
        &mut self,
        place: &SceneRef,
        scene: Option<&Arc<Scene>>,
        state_folder: Option<&Path>,
        wake: impl FnOnce() -> Wake,
    ) {
        if self.place.as_ref() != Some(place) {
            self.mapping = self.store.get_or_insert_with(|| Store::of_knobs(state_folder)).refresh(place);
            (self.place, self.scene, self.learning) = (Some(place.clone()), None, None);
        }
        let before = std::mem::replace(&mut self.scene, scene.cloned());
        if let Some((before, scene)) = before.zip(scene).filter(|(before, scene)| !Arc::ptr_eq(before, scene)) {
            for (old, new) in scene.fields.renamed_since(&before.fields) {
                let carried = self.mapping.remove(&old.path).map(|knobs| (new.path.clone(), knobs));
                self.mapping.extend(carried);
                self.save();
            }
        }
        // A field that has gone keeps its knob, in case it returns.
        let has_knobs = self.mapping.keys().any(|path| scene.is_none_or(|scene| scene.fields.get(path).is_some()));
        if !has_knobs && self.learning.is_none() {
            self.inbox = None;
        } else if self.inbox.is_none() {
            let inbox = self.inbox.insert(Arc::new(Inbox::new(wake())));
            host().audio().open_midi(Arc::downgrade(inbox) as _);
        }
    }

    /// Some while the devices are open.
    pub fn inbox(&self) -> Option<&Inbox> {
        self.inbox.as_deref()
    }

    pub fn knob(&self, slot: &Slot) -> Option<Knob> {
        *self.mapping.get(&slot.path)?.get(slot.component)?
    }

    pub fn turns(&self, path: &str) -> bool {
        self.mapping.contains_key(path)
    }

    /// None takes the slot's knob away. A knob turns one slot, so it leaves any other.
    pub fn assign(&mut self, slot: &Slot, knob: Option<Knob>) {
        self.mapping.values_mut().flatten().filter(|other| **other == knob).for_each(|other| *other = None);
        let knobs = self.mapping.entry(slot.path.clone()).or_default();
        knobs.resize(knobs.len().max(slot.component + 1), None);
        knobs[slot.component] = knob;
        self.mapping.retain(|_, knobs| knobs.iter().any(Option::is_some));
        self.save();
    }

    fn save(&mut self) {
        if let Some((store, place)) = self.store.as_mut().zip(self.place.as_ref()) {
            store.save(place, &self.mapping);
        }
    }

    /// The slots whose knobs have moved since the last call, and where to, from 0 to 1.
    pub fn take_moves(&mut self) -> Vec<(Slot, f64)> {
        let turned = self.inbox.as_ref().map(|inbox| inbox.take_turned()).unwrap_or_default();
        if let Some((knob, _)) = turned.first()
            && let Some(slot) = self.learning.take()
        {
            self.assign(&slot, Some(*knob));
        }
        let slot_of = |knob| {
            self.mapping.iter().find_map(|(path, knobs)| {
                Some(Slot { component: knobs.iter().position(|known| *known == Some(knob))?, path: path.clone() })
            })
        };
        turned.into_iter().filter_map(|(knob, position)| Some((slot_of(knob)?, position))).collect()
    }
}
