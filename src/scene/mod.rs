//! A shader and its `scene.ron`, or what can be inferred without one, become a checked [`Plan`].

mod answer;
mod assets;
mod bindings;
pub mod count;
pub mod image;
mod infer;
mod input_textures;
mod materials;
pub mod mesh;
mod mesh_inputs;
mod open_formats;
mod passes;
pub mod plan;
mod planner;
mod rebinding;
pub mod repeat;
mod resources;
pub mod sampler;
mod samples;
pub mod schedule;
mod screen_vertex;
pub mod selection;
mod sizes;
mod sound;
mod state;
mod substitutes;
mod swapping;
pub mod table;
mod textures;
mod variables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

pub use self::answer::{Answer, functions_in};
use self::assets::Assets;
pub use self::bindings::{format_name, resource_name};
pub use self::plan::Plan;
use self::planner::Planner;
pub use self::samples::check_samples;
pub use self::sound::{OwnSound, sound_path};
pub use self::textures::texture_format_names;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::jobs::on_compiler_stack;
use crate::manifest::{Manifest, When};
use crate::params::{Feed, Fields, Values};
use crate::ron_file;
use crate::shader::frontend::Wanted;
use crate::shader::{Shader, frontend};
use crate::sources::{Reader, SourceFile};

/// Choices that the files leave open.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadOptions {
    /// Which entry point draws a shader that has several and no `scene.ron`.
    pub entry: Option<String>,
    /// Replaces the test image in textures that nothing is bound to.
    pub image: Option<PathBuf>,
    /// Replaces a task's functions.
    pub answer: Option<Answer>,
    /// The picture's size, for a shader whose host compiles it in.
    pub screen: Option<[u32; 2]>,
}

/// Where an image replaces the test image for good, as the teacher's dropped one does in a student's copy.
pub fn test_image_path(shader: &Path, extension: &str) -> PathBuf {
    shader.with_extension(format!("test-image.{extension}"))
}

/// Everything that follows from a scene's files. Needs no GPU.
#[derive(Debug)]
pub struct Scene {
    pub shader: Shader,
    pub fields: Fields,
    pub plan: Plan,
    pub sound: OwnSound,
    /// `scene.ron`, if there is one.
    pub manifest: Option<SourceFile>,
    /// The entry points, or the shaders of an export, that [`LoadOptions::entry`] can choose from, the chosen one first.
    pub entry_choices: Vec<String>,
    pub options: LoadOptions,
    pub warnings: Vec<Diagnostic>,
    /// Every guess that went into the fields and the plan.
    pub assumptions: Vec<Assumption>,
    assets: Assets,
    /// Where the picture's size is compiled in: the main file, and all that it was loaded from.
    reloading: Option<(PathBuf, Reader)>,
}

impl Scene {
    /// `previous` lends the images and meshes whose files have not changed.
    pub fn load(
        reader: &mut Reader,
        path: &Path,
        options: &LoadOptions,
        previous: Option<&Self>,
    ) -> Result<Self, Diagnostic> {
        let Some(answer) = &options.answer else { return Self::read(reader, path, options, previous) };
        let mut unanswered = reader.clone();
        answer.put_into(reader, path)?;
        Self::read(reader, path, options, previous).map_err(|problem| {
            let is_elsewhere = problem.file.as_deref() != Some(&answer.file.path);
            match is_elsewhere.then(|| Self::read(&mut unanswered, path, options, previous)) {
                Some(Ok(solution)) => answer.blame(problem, &solution.shader.source),
                _ => problem,
            }
        })
    }

    fn read(
        reader: &mut Reader,
        path: &Path,
        options: &LoadOptions,
        previous: Option<&Self>,
    ) -> Result<Self, Diagnostic> {
        on_compiler_stack(|| {
            let is_main = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
            let file = if is_main { reader.optional_text(&path.with_file_name("scene.ron"))? } else { None };
            let wanted = Wanted { choice: options.entry.as_deref(), screen: options.screen };
            let mut shader = Shader::load_with(reader, path, wanted)?;
            let mut manifest: Manifest = file.as_ref().map(ron_file::parse).transpose()?.unwrap_or_default();
            let is_foreign = manifest.passes.is_none();
            if let Some(of_host) = shader.manifest.take() {
                manifest.fill_from(of_host);
            }
            if shader.conventions.leaves_formats_open {
                open_formats::choose(&mut shader, &manifest)?;
            }
            let mut warnings = shader.warnings.clone();
            let mut fields = Fields::reflect_except(&shader, &|name| manifest.is_material(name), &mut warnings)?;
            let (is_inferred, mut assumptions) = (manifest.passes.is_none(), shader.assumptions.clone());
            let mut entry_choices = frontend::of_file(reader, path).choices(reader, path);
            entry_choices.sort_by_key(|name| Some(name) != options.entry.as_ref());
            if is_inferred {
                let entries = infer::passes(&shader, &fields, options, &mut manifest, &mut assumptions)?;
                entry_choices = if entry_choices.is_empty() { entries } else { entry_choices };
            }
            let origin = file.clone().unwrap_or_else(|| shader.source.files[0].clone());
            if manifest.output.is_some() {
                shader = infer::show_output(shader, &mut manifest, &origin)?;
                fields = Fields::reflect_except(&shader, &|name| manifest.is_material(name), &mut Vec::new())?;
            }

            repeat::feed_turn(&manifest, &mut fields);

            let mut assets = Assets::default();
            let planner = Planner {
                shader: &shader,
                fields: &fields,
                manifest: &manifest,
                file: &origin,
                options,
                reader,
                assets: &mut assets,
                previous_assets: previous.map(|scene| &scene.assets),
                resources: Vec::new(),
                repeats: Vec::new(),
                current: Default::default(),
                is_inferred,
                warnings: &mut warnings,
                assumptions: &mut assumptions,
            };
            let plan = planner.plan()?;
            rebinding::hide_set_overrides(&shader.module, &plan, &mut fields);
            infer::feed_shadertoy_mouse(&shader, &mut fields);
            if is_foreign {
                infer::feed_by_convention(&shader, &plan, &mut fields);
            }
            // Passes that share a stage repeat its guesses.
            let assumptions: IndexSet<_> = fields.assumptions.iter().cloned().chain(assumptions).collect();
            let assumptions = assumptions.into_iter().collect();
            let options = options.clone();
            let sound = OwnSound::Silence;
            let mut scene = Self {
                shader,
                fields,
                plan,
                sound,
                manifest: file,
                entry_choices,
                options,
                warnings,
                assumptions,
                assets,
                reloading: None,
            };
            scene.plan_samples(&manifest)?;
            let sound = OwnSound::read(reader, &scene, &manifest, &origin, previous)?;
            let reloading = scene.shader.conventions.screen.map(|_| (path.to_owned(), reader.clone()));
            Ok(Self { sound, reloading, ..scene })
        })
    }

    /// The same scene from the same text, right for a picture of this size. One that is for another is stretched.
    pub fn for_screen(self: &Arc<Self>, size: [u32; 2]) -> Result<Arc<Self>, Diagnostic> {
        let Some((path, reader)) = self.reloading.as_ref().filter(|_| self.shader.conventions.screen != Some(size))
        else {
            return Ok(self.clone());
        };
        let options = LoadOptions { screen: Some(size), ..self.options.clone() };
        Self::read(&mut reader.clone(), path, &options, Some(self)).map(Arc::new)
    }

    /// The text files: the main shader, its includes, then `scene.ron`.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.shader.source.files.iter().chain(&self.manifest)
    }

    /// What its passes are fed: by fields that are not pinned, and by textures.
    pub fn feeds(&self, values: &Values) -> impl Iterator<Item = Feed> {
        let fields = self.plan.passes.iter().flat_map(|pass| &pass.fields);
        let textures = Plan::ORDER.into_iter().flat_map(|when| self.plan.inputs_read(when));
        let of_fields = fields.filter_map(|&index| self.fields.all[index].active_feed(values));
        of_fields.chain(textures.map(|(_, texture)| texture.feed()))
    }

    pub fn is_fed(&self, values: &Values, kind: fn(Feed) -> bool) -> bool {
        self.feeds(values).any(kind)
    }

    /// Whether the picture changes as the clock runs.
    pub fn is_animated(&self, values: &Values) -> bool {
        let feeds_back = |(index, resource): (usize, &plan::Resource)| {
            (resource.keeps_previous && self.plan.is_written(index, When::Frame))
                || (resource.turn_copies > 0 && self.is_feedback(index))
        };
        self.plan.has_ticks()
            || self.is_fed(values, Feed::follows_clock)
            || self.plan.resources.iter().enumerate().any(feeds_back)
    }

    /// Values to try for a shader that has no `scene.ron` and no defaults, whose fields are therefore all zero.
    pub fn guesses(&self) -> Values {
        if self.entry_choices.is_empty() || self.fields.nodes.iter().any(|node| !node.hints.defaults.is_empty()) {
            return Values::new();
        }
        self.fields.guesses(self.plan.passes.iter().flat_map(|pass| pass.fields.iter().copied()))
    }
}
