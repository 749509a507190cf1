//! The folder that holds one scene's presets.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Preset, Settings, to_ron};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::host::host;
use crate::scene::Scene;
use crate::sources::{self, Reader};

const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PresetFolder(pub PathBuf);

impl PresetFolder {
    /// Each preset's name, with its file.
    pub fn list(&self, reader: &mut Reader) -> Vec<(String, PathBuf)> {
        let files =
            reader.list(&self.0).into_iter().filter(|name| !name.starts_with('.')).map(|name| self.0.join(name));
        let presets = files.filter(|path| FileKind::Ron.matches(path));
        let mut presets: Vec<_> =
            presets.filter_map(|path| Some((path.file_stem()?.to_str()?.nfc().collect::<String>(), path))).collect();
        presets.sort();
        presets
    }

    /// A preset by its name here, or else by the path of its file.
    pub fn open(&self, reader: &mut Reader, name_or_file: &str) -> Result<Preset, Diagnostic> {
        let known = self.list(reader);
        let exact = known.iter().find(|(name, _)| name == name_or_file);
        let alike = || known.iter().find(|(name, _)| sources::fold(name) == sources::fold(name_or_file));
        let file = Path::new(name_or_file);
        let path = match exact.or_else(alike) {
            Some((_, path)) => path,
            None if FileKind::Ron.matches(file) || sources::is_file(file) => file,
            None => {
                let problem = Diagnostic::error(format!("there is no preset `{name_or_file}`")).in_file(&self.0);
                return Err(problem.suggest(name_or_file, known.iter().map(|(name, _)| name)));
            }
        };
        Preset::parse(reader.text(path)?)
    }

    /// The file of a preset. Refuses a name that would leave the folder, or that some system cannot store.
    pub fn path_of(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let cause = if name.is_empty() || name.len() > MAX_NAME_BYTES {
            format!("it must be 1 to {MAX_NAME_BYTES} bytes long")
        } else if let Some(c) = name.chars().find(|&c| c.is_control() || r#"/\:*?"<>|"#.contains(c)) {
            format!("it holds {c:?}")
        } else if name.starts_with('.') || name.trim() != name {
            "it starts with a dot, or has spaces around it".into()
        } else if sources::is_device_name(name) {
            "Windows reserves it".into()
        } else {
            return Ok(sources::locate(&self.0.join(format!("{}.ron", name.nfc()))));
        };
        Err(Diagnostic::error(format!("`{name}` cannot name a preset: {cause}")))
    }

    /// Writes a preset. Returns the backup, if the file held something that the new text does not.
    pub fn save(
        &self,
        name: &str,
        settings: &Settings,
        scene: &Scene,
        overwrite: bool,
    ) -> Result<Option<PathBuf>, Diagnostic> {
        let path = if overwrite { self.path_of(name)? } else { self.free_path(name)? };
        let previous = Reader::default().text(&path).and_then(Preset::parse).ok();
        let loses_text = sources::exists(&path) && previous.as_ref().is_none_or(|preset| preset.is_hand_written(scene));
        let backup = loses_text.then(|| sources::back_up(&path)).transpose()?;
        sources::write_atomically(&path, to_ron(settings, scene, previous.as_ref()).as_bytes())?;
        Ok(backup)
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<(), Diagnostic> {
        let (old, new) = (self.path_of(from)?, self.path_of(to)?);
        // A change of letter case alone finds the old file under the new name.
        let respelled = sources::fold(from) == sources::fold(to) && (old == new || !cfg!(target_os = "linux"));
        let new = if respelled { old.with_file_name(format!("{to}.ron")) } else { self.free_path(to)? };
        host()
            .rename(&old, &new)
            .map_err(|error| Diagnostic::error(format!("cannot rename this: {error}")).in_file(&old))
    }

    /// Takes a preset off the list, and returns the backup that it leaves.
    pub fn delete(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.path_of(name)?;
        let backup = sources::back_up(&path)?;
        host()
            .remove_file(&path)
            .map_err(|error| Diagnostic::error(format!("cannot delete this: {error}")).in_file(&path))?;
        Ok(backup)
    }

    fn free_path(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.path_of(name)?;
        if sources::exists(&path) {
            Err(Diagnostic::error(format!("there is a preset `{name}` already")))
        } else {
            Ok(path)
        }
    }
}
