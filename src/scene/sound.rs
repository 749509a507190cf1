//! What a scene hears, unless the user chooses something else.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Scene;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::manifest::Manifest;
use crate::params::{Feed, Values};
use crate::sound::{Sound, SoundFile, missing_sound};
use crate::sources::{self, Reader, SourceFile};

/// Where a shader that listens finds its sound without being told.
pub fn sound_path(shader: &Path, extension: &str) -> PathBuf {
    shader.with_extension(format!("sound.{extension}"))
}

#[derive(Clone, Debug, Default)]
pub enum OwnSound {
    #[default]
    Silence,
    Beat,
    File(Arc<SoundFile>),
}

impl OwnSound {
    /// `origin` is the file that the manifest's names lie in. A file beside the shader comes before the manifest's, as
    /// the teacher's choice must in a student's copy.
    pub(super) fn read(
        reader: &mut Reader,
        scene: &Scene,
        manifest: &Manifest,
        origin: &SourceFile,
        previous: Option<&Scene>,
    ) -> Result<Self, Diagnostic> {
        let mut read = |path: PathBuf| reader.bytes(&path).map(|bytes| SoundFile { path, bytes });
        let extensions = if scene.listens(&Values::new()) { FileKind::Sound.extensions() } else { &[] };
        let shader = &scene.shader.source.files[0].path;
        let beside = extensions.iter().find_map(|extension| read(sound_path(shader, extension)).ok());
        let file = match (beside, &manifest.sound) {
            (Some(file), _) => file,
            (None, Some(name)) => read(sources::relative_to(&origin.path, name))
                .map_err(|cause| name.error(origin, format!("cannot load `{}`: {}", **name, cause.message)))?,
            (None, None) => return Ok(if manifest.test_sound { Self::Beat } else { Self::Silence }),
        };
        Ok(match previous.map(|scene| &scene.sound) {
            Some(Self::File(kept)) if **kept == file => Self::File(kept.clone()),
            _ => Self::File(Arc::new(file)),
        })
    }

    /// Only for the desktop, where a job may wait.
    pub fn wait(&self) -> Result<Sound, Diagnostic> {
        match self {
            Self::Silence => Ok(Sound::default()),
            Self::Beat => Ok(Sound::beat()),
            Self::File(file) => SoundFile::clone(file).wait(),
        }
    }
}

/// A reload keeps a file that is unchanged, so identity is equality.
impl PartialEq for OwnSound {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(own), Self::File(other)) => Arc::ptr_eq(own, other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Scene {
    pub fn listens(&self, values: &Values) -> bool {
        self.is_fed(values, |feed| feed == Feed::Audio)
    }

    /// The warning, if it listens and has no file of its own.
    pub fn missing_sound(&self, values: &Values) -> Option<Diagnostic> {
        let is_missing = !matches!(self.sound, OwnSound::File(_)) && self.listens(values);
        is_missing.then(|| missing_sound(self.sound == OwnSound::Beat).in_file(&self.shader.source.files[0].path))
    }
}
