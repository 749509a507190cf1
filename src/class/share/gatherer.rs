//! Reads the files that the open scene uses apart from its build, so that a save reaches the class at once.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::body::Bytes;
use indexmap::IndexMap;
use serde_json::json;

use super::bundle::Bundle;
use super::listing::Listings;
use crate::class::hub::Hub;
use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::preset::Preset;
use crate::protocol::names::{self, Names};
use crate::protocol::{Files, Section};
use crate::scene::{LoadOptions, Scene, sound_path, test_image_path};
use crate::shader::{Composed, frontend};
use crate::sources::{self, Content, Overlay, Reader, SourceFile};
use crate::state::stable_hash;
use crate::watch::Job;

#[derive(Clone, PartialEq)]
pub struct Request {
    pub place: SceneRef,
    pub overlay: Overlay,
    /// What its build read.
    pub inputs: BTreeSet<PathBuf>,
    /// The one of them that stands in for the test image.
    pub image: Option<PathBuf>,
    /// The file that the teacher has chosen for it to hear.
    pub sound: Option<PathBuf>,
    /// The other scenes that the lessons or the wipe compare it with, each with a preset.
    pub compared: BTreeSet<(String, String)>,
    pub sends_solutions: bool,
}

pub struct Gathered {
    main: String,
    bundle: Bundle,
    /// Shader code and `scene.ron`, by name.
    code: Vec<(String, SourceFile)>,
    lacks_files: bool,
}

pub struct Gatherer {
    hub: Arc<Hub>,
    listings: Listings,
    /// An image is hashed once, not at every save.
    hashes: HashMap<(String, bool), (Bytes, String)>,
    /// What loading each compared scene read, by its shader.
    compared: HashMap<PathBuf, Reader>,
    withheld: Vec<PathBuf>,
}

impl Gatherer {
    pub fn new(hub: Arc<Hub>) -> Self {
        let (listings, hashes, compared, withheld) = Default::default();
        Self { hub, listings, hashes, compared, withheld }
    }

    fn files_of_compared(&mut self, Request { place, compared, .. }: &Request) -> Vec<PathBuf> {
        let Some(course) = &place.course else { return Vec::new() };
        let (mut known, mut files) = (std::mem::take(&mut self.compared), Vec::new());
        for (scene, preset) in compared.iter().filter(|(scene, _)| names::is_safe_part(scene)) {
            let scene = course.scene(scene);
            let read = self.compared.entry(scene.shader.clone()).or_insert_with(|| {
                known.remove(&scene.shader).filter(Reader::is_current).unwrap_or_else(|| {
                    let mut read = Reader::default();
                    _ = Scene::load(&mut read, &scene.shader, &LoadOptions::default(), None);
                    read
                })
            });
            let read = read.seen().filter(|(_, content)| matches!(content, Content::File(_)));
            files.extend(read.map(|(path, _)| sources::locate(path)));
            let presets = scene.presets.list(&mut Reader::default()).into_iter();
            files
                .extend(presets.filter(|(name, _)| sources::fold(name) == sources::fold(preset)).map(|(_, path)| path));
        }
        files
    }
}

impl Job for Gatherer {
    type Request = Request;
    type Output = Gathered;

    fn overlay(request: &Request) -> Overlay {
        request.overlay.clone()
    }

    fn run(&mut self, request: &Request, reader: &mut Reader) -> Gathered {
        let Request { place, inputs, image, sound, .. } = request;
        let (names, mut bundle) = (Names::of(place), Bundle::of(place, request.sends_solutions));
        // So that a new include travels with the save that names it, and does not wait for the build.
        let included = Composed::read(reader, &place.shader).into_iter().flat_map(|source| source.files);
        let mut paths = vec![place.shader.clone()];
        paths.extend(included.map(|file| file.path.to_path_buf()));
        let manifest = place.shader.with_file_name("scene.ron");
        if place.shader.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main")) {
            paths.extend(reader.text(&manifest).map(|file| file.path.to_path_buf()));
        }
        let (mut code, mut lacks_files) = (Vec::new(), false);
        if let Some(path) = sound {
            let name = names.name(&sound_path(&place.shader, &sources::extension(path)));
            if bundle.add(reader, path, name).is_err() {
                bundle.withheld.push(path.clone());
            }
        }
        // The copy would hear this one instead.
        let is_outdone = |path: &Path| sound.is_some() && path == sound_path(&place.shader, &sources::extension(path));
        for path in paths.iter().chain(inputs).filter(|path| !is_outdone(path)) {
            // A tab of an export travels as the file that it would be, so that a student's edit of it is one of a file.
            if let Some(code) = frontend::exported_code(reader, path) {
                reader.cover(SourceFile::new(path, code));
            }
            let name = names.name(path);
            if Some(path) == image.as_ref() {
                // Under this name it plays the same part in the copy, wherever it lies here.
                _ = bundle.add(reader, path, names.name(&test_image_path(&place.shader, &sources::extension(path))));
                if name.is_none() {
                    continue;
                }
            }
            let added = bundle.add(reader, path, name);
            lacks_files |= added.is_err();
            code.extend(added.ok().flatten());
        }
        let mut paths: Vec<_> = place.presets.list(reader).into_iter().map(|(_, path)| path).collect();
        paths.retain(|path| reader.text(path).and_then(Preset::parse).is_ok());
        let lessons = Language::ALL.map(|language| reader.text(&place.lesson_path(language.code())));
        paths.extend(lessons.into_iter().flatten().map(|file| file.path.to_path_buf()));
        for path in paths.into_iter().chain(self.files_of_compared(request)) {
            _ = bundle.add(reader, &path, names.name(&path));
        }
        let others = place.course.iter().flat_map(|course| course.scenes(reader)).filter(|other| other != place);
        let others: Vec<_> = others.collect();
        let lessons = |scene: &SceneRef| Language::ALL.map(|language| scene.lesson_path(language.code()));
        let listed = others.iter().flat_map(|other| lessons(other).into_iter().chain([other.shader.clone()]));
        let order = place.course.iter().map(|course| course.root.join("shaders").join("course.ron"));
        for path in lessons(place).into_iter().chain(order).chain(listed) {
            bundle.add_for_remote(reader, &path, &names);
        }
        for lesson in lessons(place) {
            bundle.add_media(reader, place, &sources::locate(&lesson), &names);
        }
        Gathered { main: names.name(&place.shader).unwrap_or_default(), bundle, code, lacks_files }
    }

    fn failed(gathered: &Gathered) -> bool {
        gathered.lacks_files
    }

    fn deliver(&mut self, Gathered { main, bundle, code, .. }: Gathered, _: &Reader) {
        let known = std::mem::take(&mut self.hashes);
        let mut hash = |(name, bytes): (&String, &Bytes), is_for_remote| {
            let key = (name.clone(), is_for_remote);
            let hash =
                known.get(&key).filter(|(old, _)| old == bytes).map_or_else(|| stable_hash(bytes), |old| old.1.clone());
            self.hashes.insert(key, (bytes.clone(), hash.clone()));
            (name.clone(), hash)
        };
        let hashes: IndexMap<_, _> = bundle.files.iter().map(|file| hash(file, false)).collect();
        let mut for_remote = Files { main: main.clone(), hashes: hashes.clone() };
        for_remote.hashes.extend(bundle.for_remote.iter().map(|file| hash(file, true)));
        let warned = std::mem::replace(&mut self.withheld, bundle.withheld.clone());
        for path in BTreeSet::from_iter(&self.withheld).into_iter().filter(|path| !warned.contains(path)) {
            let why = "it lies outside the course, has an unusual name, or passes the size limit";
            log::warn!("{}: warning: the class does not get this file, since {why}", path.display());
        }
        let mut sections = self.listings.sections(&main, &code);
        sections.extend([(Section::Files, json!(Files { main, hashes })), (Section::RemoteFiles, json!(for_remote))]);
        self.hub.board.post(sections, Some(Arc::new(bundle)));
    }
}
