//! What turning a manifest into a plan needs at hand. `resources`, `passes` and `bindings` do the work.

use std::path::Path;

use super::assets::Assets;
use super::count::Count;
use super::plan::{Asset, MAX_PASSES, Pass, Place, Plan, Resource, Source};
use super::repeat::Repeat;
use super::{LoadOptions, bindings, selection};
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Formula, Manifest, Name, PassEntry, When};
use crate::params::{Feed, Fields};
use crate::ron_file::Located;
use crate::shader::Shader;
use crate::sources::{Reader, SourceFile};

const MAX_RESOURCES: usize = 256;

pub struct Planner<'a> {
    pub shader: &'a Shader,
    pub fields: &'a Fields,
    pub manifest: &'a Manifest,
    /// `scene.ron`, or the shader where there is none.
    pub file: &'a SourceFile,
    pub options: &'a LoadOptions,
    pub reader: &'a mut Reader,
    pub assets: &'a mut Assets,
    pub previous_assets: Option<&'a Assets>,
    pub resources: Vec<Resource>,
    pub repeats: Vec<Repeat>,
    pub current: Current,
    /// Whether the passes were worked out from the shader alone.
    pub is_inferred: bool,
    pub warnings: &'a mut Vec<Diagnostic>,
    pub assumptions: &'a mut Vec<Assumption>,
}

/// Of the pass that is being planned.
#[derive(Default)]
pub struct Current {
    pub repeat: Option<usize>,
    /// What its `bind` gives each variable.
    pub bind: Vec<(naga::Handle<naga::GlobalVariable>, Name)>,
    pub overrides: Vec<(String, f64)>,
    pub mesh: Option<usize>,
}

impl Planner<'_> {
    pub fn plan(mut self) -> Result<Plan, Diagnostic> {
        let manifest = self.manifest;
        let written = manifest.all_passes().iter().filter(|pass| !matches!(pass, PassEntry::Repeat(_))).count();
        if written > MAX_PASSES || manifest.resources.0.len() > MAX_RESOURCES {
            let message = format!("a scene is limited to {MAX_PASSES} passes and {MAX_RESOURCES} resources");
            return Err(Diagnostic::error(message).in_file(&self.file.path));
        }
        self.declare_resources()?;
        let mut passes = Vec::new();
        self.passes(manifest.passes.as_deref().unwrap_or_default(), None, &mut passes)?;
        self.current = Current::default();
        for bound in passes.iter().flat_map(|pass| &pass.bindings) {
            if let Source::Previous(index) = bound.source {
                self.resources[index].keeps_previous = true;
            }
        }
        self.suggest_repeat(&passes);
        self.check_resources_are_used(&passes)?;
        let camera = manifest.camera.clone().unwrap_or_default();
        let plan = Plan {
            camera: camera.checked().map_err(|cause| camera.error(self.file, cause))?,
            background: manifest.background,
            paints_every_pixel: manifest.paints_every_pixel,
            counts_frames: manifest.counts_frames,
            history: manifest.history.as_ref().map(|history| self.single(history)).transpose()?,
            output: (manifest.output.as_ref().and_then(|name| self.resource(name).ok()))
                .map(|resource| super::plan::Output { resource, keeps_shape: manifest.output_keeps_shape }),
            resources: self.resources,
            repeats: self.repeats,
            passes,
        };
        if !plan.passes.iter().any(|pass| pass.draws_to_screen()) {
            let problem = Diagnostic::error("no pass draws to the screen").in_file(&self.file.path);
            return Err(problem.hint("add a `Screen` or `Draw` pass without `targets`, or name a texture as `output`"));
        }
        Ok(plan)
    }

    /// Adds them. `when` is that of the `Repeat` around them, if that says.
    pub fn passes(
        &mut self,
        entries: &[PassEntry],
        when: Option<When>,
        passes: &mut Vec<Pass>,
    ) -> Result<(), Diagnostic> {
        for entry in entries {
            let pass = match entry {
                PassEntry::Compute(compute) => self.compute_pass(compute, when, passes)?,
                PassEntry::Screen(raster) => self.raster_pass(raster, true, when, passes)?,
                PassEntry::Draw(raster) => self.raster_pass(raster, false, when, passes)?,
                PassEntry::Repeat(repeat) => {
                    self.repeat(repeat, when, passes)?;
                    continue;
                }
            };
            bindings::check_hazards(&pass, &self.resources)?;
            passes.push(pass);
        }
        Ok(())
    }

    pub fn assume(&mut self, subject: &str, english: impl Into<String>, korean: impl Into<String>) {
        self.assumptions.push(Assumption::new(subject, english, korean));
    }

    pub fn place<T>(&self, at: &Located<T>) -> Place {
        Place { file: self.file.clone(), bytes: at.range(self.file) }
    }

    pub fn place_in_shader(&self, span: naga::Span) -> Place {
        match span.to_range().and_then(|range| self.shader.source.origin(range)) {
            Some((file, bytes)) => Place { file: file.clone(), bytes: Some(bytes) },
            None => Place { file: self.file.clone(), bytes: None },
        }
    }

    pub fn size(&self, formula: &Located<Formula>) -> Result<Count, Diagnostic> {
        Count::parse(&formula.0, &|name| self.meaning(name)).map_err(|problem| self.place(formula).locate(problem))
    }

    pub fn single(&self, formula: &Located<Formula>) -> Result<Count, Diagnostic> {
        let count = self.size(formula)?;
        if count.parts == 1 { Ok(count) } else { Err(formula.error(self.file, "expected a single number, not a size")) }
    }

    fn meaning(&self, name: &str) -> Result<Count, Diagnostic> {
        if name == "screen" {
            return Ok(Count::screen());
        }
        if name == "turn" && self.current.repeat.is_some() {
            return Ok(Count::turn());
        }
        if let Some((index, resource)) = self.resources.iter().enumerate().find(|(_, resource)| resource.name == name) {
            let parts = resource.size.parts;
            let has_layers = resource.kind.is_layered() && parts == 3;
            return Ok(if has_layers { Count::layered(index) } else { Count::resource(index, parts) });
        }
        if let Some((_, value)) = self.current.overrides.iter().find(|(known, _)| known == name) {
            return Ok(Count::number(*value));
        }
        let constants = || {
            self.shader
                .module
                .constants
                .iter()
                .filter_map(|(_, constant)| Some((constant.name.as_deref()?, constant.init)))
        };
        if let Some(value) =
            constants().find(|(known, _)| *known == name).and_then(|(_, init)| self.shader.constant_value(init))
        {
            return Ok(Count::number(value));
        }
        if let Some(value) = self.shader.abstract_constant(name) {
            return Ok(Count::number(value));
        }
        if !self.fields.knows(name) {
            let fields = self.fields.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.starts_with('['));
            let resources = self.resources.iter().map(|resource| resource.name.as_str());
            let problem = Diagnostic::error(format!("`{name}` is no field, numeric constant or earlier resource"));
            if name == "turn" {
                return Err(problem.hint("only the passes inside a `Repeat` have a turn"));
            }
            return Err(problem
                .suggest(name, fields.chain(resources).chain(constants().map(|(name, _)| name)).chain(["screen"])));
        }
        let node = self.fields.find(name)?;
        match &self.fields.all[node.fields.clone()] {
            [field] if field.feed == Some(Feed::Turn) => Ok(Count::turn()),
            [field] if field.shape.columns == 1 => Ok(Count::field(node.fields.start, field.shape.rows.min(3))),
            _ => Err(Diagnostic::error(format!("`{name}` is {}, not a number or a vector", node.type_name))),
        }
    }

    /// The index of the resource that a name in the manifest refers to.
    pub fn resource(&self, name: &Name) -> Result<usize, Diagnostic> {
        self.resources.iter().position(|resource| resource.name == name.value).ok_or_else(|| {
            let problem = name.error(self.file, format!("there is no resource `{}`", name.value));
            match name.split_once(['.', '[']) {
                Some((whole, _)) => problem.hint(selection::how_to_select(whole)),
                None => problem.suggest(name, self.resources.iter().map(|resource| &resource.name)),
            }
        })
    }

    pub fn asset<T: Send + Sync + 'static>(
        &mut self,
        (path, is_srgb): (&Path, bool),
        place: &Place,
        decode: impl FnOnce(&mut Reader, &[u8]) -> Result<T, String>,
    ) -> Result<Asset<T>, Diagnostic> {
        let name = path.file_name().unwrap_or_default().display();
        (self.assets.load(self.previous_assets, self.reader, (path, is_srgb), decode))
            .map_err(|cause| place.error(format!("cannot load `{name}`: {cause}")))
    }
}
