//! The browser's storage, in which each site on a host has a part of its own.

use std::io;

use super::window;

/// One kind of entry.
pub struct Section(pub &'static str);

impl Section {
    fn prefix(&self) -> String {
        let page = window().location().pathname().unwrap_or_default();
        format!("sward {}/ {} ", page.rsplit_once('/').unwrap_or_default().0, self.0)
    }

    /// None where the browser allows no storage.
    pub fn entries(&self) -> Option<Vec<(String, String)>> {
        let (storage, prefix) = (storage()?, self.prefix());
        let keys = (0..storage.length().ok()?).filter_map(|index| storage.key(index).ok()?);
        Some(keys.filter_map(|key| Some((key.strip_prefix(&prefix)?.into(), storage.get_item(&key).ok()??))).collect())
    }

    pub fn get(&self, name: &str) -> Option<String> {
        storage()?.get_item(&(self.prefix() + name)).ok()?
    }

    /// None removes it.
    pub fn set(&self, name: &str, value: Option<&str>) -> io::Result<()> {
        let (storage, key) = (storage().ok_or(io::ErrorKind::Unsupported)?, self.prefix() + name);
        let stored = value.map_or_else(|| storage.remove_item(&key), |value| storage.set_item(&key, value));
        stored.map_err(|_| io::Error::other("the browser's storage is full"))
    }
}

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}
