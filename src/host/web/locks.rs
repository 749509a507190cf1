//! Locks between tabs, as leases in the storage. The browser's own locks need https, and cannot be taken at once.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use js_sys::{Date, Math};
use parking_lot::Mutex;

use super::storage::Section;
use super::{document, listen, timers, window};
use crate::host::Lock;

const LEASES: Section = Section("lock");
const RENEWAL: Duration = Duration::from_secs(20);
/// A hidden tab's timers may run only once a minute.
const LEASE: Duration = Duration::from_secs(150);
/// The key in the tab's own storage.
const TAB_KEY: &str = "sward tab";

static HELD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
static TAB: LazyLock<String> = LazyLock::new(|| {
    let earlier = window().session_storage().ok().flatten().and_then(|storage| storage.get_item(TAB_KEY).ok()?);
    earlier.unwrap_or_else(|| Math::random().to_string())
});

pub fn start() {
    LazyLock::force(&TAB);
    note_tab();
    listen(&document(), "visibilitychange", |_| note_tab());
    timers::repeat(Box::new(|_| {
        HELD.lock().iter().for_each(|name| renew(name));
        Some(RENEWAL)
    }));
}

/// A phone ends hidden tabs, and one that comes back has to know its leases. A copy of a shown tab must not.
fn note_tab() {
    if let Ok(Some(storage)) = window().session_storage() {
        _ = if document().hidden() { storage.set_item(TAB_KEY, &TAB) } else { storage.remove_item(TAB_KEY) };
    }
}

pub fn take(path: &Path) -> Option<Lock> {
    let name = path.to_string_lossy().into_owned();
    let is_anothers = |lease: String| {
        let is_running = |until: &str| until.parse().is_ok_and(|until: f64| until > Date::now());
        lease.split_once(' ').is_some_and(|(tab, until)| tab != *TAB && is_running(until))
    };
    if LEASES.get(&name).is_some_and(is_anothers) || !HELD.lock().insert(name.clone()) {
        return None;
    }
    renew(&name);
    Some(Box::new(Held(name)))
}

pub fn release_all() {
    HELD.lock().iter().for_each(|name| _ = LEASES.set(name, None));
}

fn renew(name: &str) {
    _ = LEASES.set(name, Some(&format!("{} {}", *TAB, Date::now() + LEASE.as_millis() as f64)));
}

struct Held(String);

impl Drop for Held {
    fn drop(&mut self) {
        HELD.lock().remove(&self.0);
        _ = LEASES.set(&self.0, None);
    }
}
