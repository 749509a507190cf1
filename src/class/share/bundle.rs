//! The files that the open scene uses, read apart from its build so that a save reaches the class at once.

use std::collections::HashMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use indexmap::IndexMap;
use serde_json::json;

use super::listing::Listings;
use super::names::{self, Names};
use crate::class::hub::Hub;
use crate::class::limits::{MAX_FILES, MAX_SHARED_BYTES};
use crate::class::protocol::Files;
use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::preset::Preset;
use crate::shader::included_path;
use crate::shader::tokens::{Kind, tokens};
use crate::sources::{self, Overlay, Reader, SourceFile};
use crate::state::stable_hash;
use crate::watch::Job;

#[derive(Default)]
pub struct Bundle {
    pub scene: String,
    pub main: String,
    pub files: IndexMap<String, Bytes>,
    zip: OnceLock<Option<Bytes>>,
}

impl Bundle {
    /// A folder named after the scene. It is made once, however many ask.
    pub fn zip(&self) -> Option<Bytes> {
        let make = || {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            let folder = if names::is_safe(&format!("{}/x.ron", self.scene)) { &self.scene } else { "scene" };
            for (name, bytes) in &self.files {
                zip.start_file(format!("{folder}/{name}"), zip::write::SimpleFileOptions::default()).ok()?;
                zip.write_all(bytes).ok()?;
            }
            Some(zip.finish().ok()?.into_inner().into())
        };
        self.zip.get_or_init(make).clone()
    }
}

#[derive(Clone, PartialEq)]
pub struct Request {
    pub place: SceneRef,
    pub overlay: Overlay,
    /// The images and meshes that the last build read.
    pub assets: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Gathered {
    bundle: Bundle,
    /// Shader code and `scene.ron`, by name.
    code: Vec<(String, SourceFile)>,
    withheld: Vec<PathBuf>,
    lacks_code: bool,
    bytes: u64,
}

impl Gathered {
    fn add(&mut self, names: &Names, path: &Path, bytes: Bytes) -> Option<String> {
        let has_room = self.bundle.files.len() < MAX_FILES && self.bytes + bytes.len() as u64 <= MAX_SHARED_BYTES;
        let Some(name) = names.name(path).filter(|_| has_room) else {
            self.withheld.push(path.to_owned());
            return None;
        };
        self.bytes += bytes.len() as u64;
        self.bundle.files.entry(name.clone()).or_insert(bytes);
        Some(name)
    }

    /// Unlike a build, this goes on past a mistake: the class should see the broken text too.
    fn add_code(&mut self, names: &Names, reader: &mut Reader, main: &Path) {
        let (mut paths, mut next) = (vec![sources::locate(main)], 0);
        while let Some(path) = paths.get(next).cloned().filter(|_| next < MAX_FILES) {
            next += 1;
            let Ok(file) = reader.text(&path) else {
                self.lacks_code = true;
                continue;
            };
            let (mut text, mut copied) = (String::new(), 0);
            for directive in tokens(&file.text).filter(|token| token.kind == Kind::Directive) {
                let Some(written) = included_path(&directive) else { continue };
                let target = sources::locate(&sources::relative_to(&path, written));
                // An include that leaves the course must lead to where its file is in the copy.
                if let (Some(from), Some(to)) = (names.name(&path), names.name(&target))
                    && sources::fold(
                        &sources::relative_to(Path::new(&from), written).to_string_lossy().replace('\\', "/"),
                    ) != sources::fold(&to)
                {
                    let start = written.as_ptr().addr() - file.text.as_ptr().addr();
                    text.extend([&file.text[copied..start], &names::way(&from, &to)]);
                    copied = start + written.len();
                }
                if !paths.contains(&target) && paths.len() < MAX_FILES {
                    paths.push(target);
                }
            }
            text.push_str(&file.text[copied..]);
            self.add_listed(names, SourceFile::new(path, text));
        }
    }

    fn add_listed(&mut self, names: &Names, file: SourceFile) {
        let name = self.add(names, &file.path, file.text.to_string().into());
        self.code.extend(name.map(|name| (name, file)));
    }
}

pub struct Gatherer {
    hub: Arc<Hub>,
    listings: Listings,
    /// An image is hashed once, not at every save.
    hashes: HashMap<String, (Bytes, String)>,
    withheld: Vec<PathBuf>,
}

impl Gatherer {
    pub fn new(hub: Arc<Hub>) -> Self {
        Self { hub, listings: Listings::default(), hashes: HashMap::new(), withheld: Vec::new() }
    }
}

impl Job for Gatherer {
    type Request = Request;
    type Output = Gathered;

    fn overlay(request: &Request) -> Overlay {
        request.overlay.clone()
    }

    fn run(&mut self, Request { place, assets, .. }: &Request, reader: &mut Reader) -> Gathered {
        let (names, mut gathered) = (Names::of(place), Gathered::default());
        (gathered.bundle.scene, gathered.bundle.main) =
            (place.name.clone(), names.name(&place.shader).unwrap_or_default());
        gathered.add_code(&names, reader, &place.shader);
        if place.shader.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
            && let Ok(manifest) = reader.text(&place.shader.with_file_name("scene.ron"))
        {
            gathered.add_listed(&names, manifest);
        }
        let presets = place.presets.list(reader).into_iter().filter_map(|(_, path)| reader.text(&path).ok());
        let mut texts: Vec<_> = presets.filter(|file| Preset::parse(file.clone()).is_ok()).collect();
        texts.extend(Language::ALL.iter().filter_map(|language| reader.text(&place.lesson_path(language.code())).ok()));
        for file in texts {
            gathered.add(&names, &file.path, file.text.to_string().into());
        }
        for path in assets {
            _ = reader.bytes(path).map(|bytes| gathered.add(&names, path, Bytes::from_owner(bytes)));
        }
        gathered
    }

    fn failed(gathered: &Gathered) -> bool {
        gathered.lacks_code
    }

    fn deliver(&mut self, Gathered { bundle, code, withheld, .. }: Gathered, _: &Reader) {
        let mut known = std::mem::take(&mut self.hashes);
        let mut files = Files { main: bundle.main.clone(), hashes: IndexMap::new() };
        for (name, bytes) in &bundle.files {
            let hash =
                known.remove(name).filter(|(old, _)| old == bytes).map_or_else(|| stable_hash(bytes), |old| old.1);
            files.hashes.insert(name.clone(), hash.clone());
            self.hashes.insert(name.clone(), (bytes.clone(), hash));
        }
        let mut sections = self.listings.sections(&bundle.main, &code);
        sections.push(("files", json!(files)));
        self.hub.board.post(sections, Some(Arc::new(bundle)));

        for path in withheld.iter().filter(|path| !self.withheld.contains(path)) {
            let why = "it lies outside the course, has an unusual name, or passes the size limit";
            log::warn!("{}: warning: the class does not get this file, since {why}", path.display());
        }
        self.withheld = withheld;
    }
}
