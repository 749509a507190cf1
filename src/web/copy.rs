//! The copy of the course that is being worked on: the reader's own, or one that came in a link.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::host::web;
use crate::playground::{Playground, Tweaks};
use crate::preset::{self, CLASS_PRESET};
use crate::site::{self, Bundle, Files, Work};
use crate::sources::{self, EMBEDDED_ROOT, Reader, SourceFile, fold};
use crate::state::stable_hash;

pub struct CourseCopy {
    bundle: Bundle,
    /// Each link has a folder of its own, and with it its own drafts and tweaks.
    folder: PathBuf,
    /// Those of the link; none in the reader's own copy.
    pub sent_tweaks: Option<Tweaks>,
}

impl CourseCopy {
    /// With work that cannot be read, it is the reader's own copy, and the problem.
    pub fn mount(bundle: Bundle, packed_work: Option<&str>) -> (Self, Option<Diagnostic>) {
        let work = packed_work.map(Work::unpack).transpose();
        let (problem, work) = (work.as_ref().err().cloned(), work.unwrap_or_default());
        let name = packed_work.filter(|_| work.is_some()).map(|text| format!("/link-{}", stable_hash(text.as_bytes())));
        let folder = PathBuf::from(name.as_deref().unwrap_or("/course"));
        let originals: Vec<_> =
            bundle.files.iter().map(|(name, bytes)| (name.clone(), Some(Arc::from(&bytes[..])))).collect();

        // The editor restores a file from there.
        let root = SceneRef::of_file(&folder.join(&bundle.main)).root();
        let in_course = |(name, bytes)| Some((site::name_in(&root, &folder.join::<String>(name))?, bytes));
        web::mount(Path::new(EMBEDDED_ROOT), originals.iter().cloned().filter_map(in_course));
        let sent = work.iter().flat_map(|work| &work.files);
        let sent = sent.map(|(name, text)| (name.clone(), text.as_ref().map(|text| text.as_bytes().into())));
        web::mount(&folder, originals.into_iter().chain(sent));
        (Self { bundle, folder, sent_tweaks: work.map(|work| work.tweaks) }, problem)
    }

    /// One that has no originals, as a class's.
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            bundle: Bundle { main: String::new(), files: Files::new() },
            folder: folder.to_owned(),
            sent_tweaks: None,
        }
    }

    pub fn first_scene(&self) -> SceneRef {
        SceneRef::of_file(&self.folder.join(&self.bundle.main))
    }

    pub fn scene(&self, name: &str) -> Result<SceneRef, Diagnostic> {
        let first = self.first_scene();
        let known = first.course.clone().map_or(vec![first], |course| course.scenes(&mut Reader::default()));
        let missing = Diagnostic::error(format!("there is no scene or file `{name}`"));
        let found = known.iter().find(|scene| fold(&scene.name) == fold(name)).cloned();
        found.ok_or_else(|| missing.suggest(name, known.iter().map(|scene| &scene.name)))
    }

    /// As they are on screen, so with unsaved text, and without backups.
    fn files(&self, playground: &Playground) -> Files {
        let (mut reader, mut pending, mut files) = (Reader::default(), vec![self.folder.clone()], Vec::new());
        while let Some(path) = pending.pop() {
            pending.extend(reader.list(&path).into_iter().map(|name| path.join(name)));
            files.extend(reader.bytes(&path).ok().map(|bytes| (path, bytes.to_vec())));
        }
        files.extend(playground.overlay().iter().map(|(path, text)| (path.clone(), text.as_bytes().into())));
        files.retain(|(path, _)| FileKind::of(path).is_some());
        files.into_iter().filter_map(|(path, bytes)| Some((site::name_in(&self.folder, &path)?, bytes))).collect()
    }

    pub fn work(&self, playground: &Playground) -> Result<Work, Diagnostic> {
        let (files, mut work) = (self.files(playground), Work::default());
        for (name, bytes) in files.iter().filter(|(name, bytes)| self.bundle.files.get(*name) != Some(bytes)) {
            let path = Path::new(name);
            let text = SourceFile::decode(path, &site::for_others(path, bytes)?)?.text;
            work.files.insert(name.clone(), Some(text.to_string()));
        }
        let removed = self.bundle.files.keys().filter(|name| FileKind::of(Path::new(name)).is_some());
        work.files.extend(removed.filter(|name| !files.contains_key(*name)).map(|name| (name.clone(), None)));
        Ok(Work { tweaks: playground.tweaks().clone(), ..work })
    }

    /// A zip of a folder in which the open scene starts with its present values. Returns its name.
    pub fn download(&self, playground: &Playground) -> Result<String, Diagnostic> {
        let (place, mut files) = (playground.place(), self.bundle.files.clone());
        files.retain(|name, _| FileKind::of(Path::new(name)).is_none());
        files.extend(self.files(playground));
        if let Some(scene) = playground.scene().filter(|_| *playground.tweaks() != Tweaks::default()) {
            let name = site::name_in(&self.folder, &place.presets.path_of(CLASS_PRESET)?);
            files.extend(name.map(|name| (name, preset::to_ron(playground.settings(), scene, None).into())));
        }
        if place.course.is_some() {
            files.entry("shaders/course.ron".into()).or_insert_with(|| site::course_order(&[&place.name]).into());
        }
        // A lone shader opens from a folder of its name.
        let folder = if place.course.is_some() { "sward-course" } else { &place.name };
        let name = format!("{folder}.zip");
        let path = Path::new(web::DOWNLOADS).join(&name);
        sources::write_atomically(
            &path,
            &site::zip(folder, &files).map_err(|error| sources::cannot_write(&path, error))?,
        )?;
        Ok(name)
    }
}
