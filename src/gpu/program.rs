//! A scene's pipelines.

use std::sync::Arc;

use naga::ShaderStage;

use super::pipeline::Compiled;
use super::recipe::{DrawnThreads, Recipe, Role};
use super::warm_up::{Urgency, draw_first, may_draw_first};
use super::{Gpu, Pace};
use crate::diagnostic::Diagnostic;
use crate::jobs::{on_compiler_stack, parallel_map};
use crate::manifest::Blend;
use crate::params::Values;
use crate::scene::Scene;
use crate::scene::plan::{Pass, Raster, Smoothing};
use crate::shader::naga_mends;
use crate::shader::rewrite::Variable;
use crate::shader::rewrite::record::script::Script;

/// What, besides the scene, goes into its pipelines.
#[derive(Clone, Debug, PartialEq)]
pub struct BuildOptions {
    /// 1 or 4; the scene's default if absent.
    pub samples: Option<u32>,
    /// Of the picture.
    pub format: wgpu::TextureFormat,
    /// Values by path; only those of `override`s count.
    pub overrides: Values,
    /// `NAME` or `FUNCTION.NAME` of a variable to draw as the picture. A float format holds its exact value.
    pub show: Option<String>,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self { samples: None, format: wgpu::TextureFormat::Rgba8Unorm, overrides: Values::new(), show: None }
    }
}

impl BuildOptions {
    /// For whatever in the scene can have several.
    pub fn samples_for(&self, scene: &Scene) -> u32 {
        if scene.can_be_smoothed() { self.samples.unwrap_or_else(|| scene.default_samples()) } else { 1 }
    }

    /// Multisampling would change nothing on a screen without edges, and would blur a shown variable.
    pub(super) fn screen_samples(&self, scene: &Scene) -> u32 {
        if scene.plan.has_edges() && self.show.is_none() { self.samples_for(scene) } else { 1 }
    }

    /// Of a pass that draws to textures.
    pub(super) fn target_samples(&self, gpu: &Gpu, scene: &Scene, raster: &Raster) -> u32 {
        let is_possible = || super::samples::can_resolve_depth(gpu) || !scene.plan.reads_smoothed_depth();
        if raster.smoothing != Smoothing::Never && is_possible() { self.samples_for(scene) } else { 1 }
    }

    /// With a picture of floats, as wide as they can be: core WebGPU can neither blend nor multisample 32-bit ones.
    pub fn in_floats(self, scene: &Scene) -> Self {
        let mut rasters = scene.plan.passes.iter().filter_map(Pass::raster);
        // A variable is never blended.
        let blends =
            self.show.is_none() && rasters.any(|raster| raster.draws_to_screen() && raster.blend != Blend::Replace);
        let is_narrow = blends || self.screen_samples(scene) > 1;
        Self {
            format: if is_narrow { wgpu::TextureFormat::Rgba16Float } else { wgpu::TextureFormat::Rgba32Float },
            ..self
        }
    }

    pub(super) fn has_depth(&self, scene: &Scene) -> bool {
        scene.plan.screen_has_depth() || self.show.is_some()
    }
}

pub struct Program {
    pub scene: Arc<Scene>,
    pub options: BuildOptions,
    /// One for each pass of the plan, and then those for which [`Self::is_shown_offscreen`].
    pub(super) passes: Vec<BuiltPass>,
}

pub(super) struct BuiltPass {
    /// In the plan.
    pub index: usize,
    pub compiled: Compiled,
    pub is_placed: bool,
    pub samples: u32,
    pub drawn: Option<DrawnThreads>,
    pub steps: [u64; 2],
    pub loops: Vec<naga::Span>,
    pub script: Option<Arc<Script>>,
}

impl BuiltPass {
    fn new(index: usize, compiled: Compiled, recipe: Recipe) -> Self {
        let samples = recipe.raster.as_ref().map_or(1, |raster| raster.samples);
        let Recipe { is_placed, drawn, steps, loops, script, .. } = recipe;
        Self { index, compiled, is_placed, samples, drawn, steps, loops, script }
    }
}

impl Program {
    /// Compiles the passes in parallel, but for those whose code the device has compiled lately.
    pub fn build(gpu: &Gpu, scene: Arc<Scene>, options: BuildOptions) -> Result<Arc<Self>, Diagnostic> {
        Self::assemble(gpu, scene, options, |recipe| gpu.pipelines.exact(gpu, recipe, Urgency::First))
    }

    /// Builds while a picture is showing, as quickly as can be: a pass in which only numbers have changed gets a
    /// stand-in, if [`Self::prepare_for_edits`] has made one.
    pub fn rebuild(gpu: &Gpu, scene: Arc<Scene>, options: BuildOptions) -> Result<Arc<Self>, Diagnostic> {
        Self::assemble(gpu, scene, options, |recipe| {
            gpu.pipelines.ready(gpu, recipe).map_or_else(|| gpu.pipelines.exact(gpu, recipe, Urgency::Reload), Ok)
        })
    }

    /// The same for text that may yet be saved, with all that a driver would put off until the first draw.
    pub fn build_ahead(
        gpu: &Gpu,
        scene: Arc<Scene>,
        options: BuildOptions,
        is_still: bool,
    ) -> Result<Arc<Self>, Diagnostic> {
        Self::assemble(gpu, scene, options, |recipe| {
            let compile = || match may_draw_first(gpu, recipe, is_still) {
                // The draw makes the machine code, so only a long stall is worth a warm-up too.
                true => gpu.pipelines.exact(gpu, recipe, Urgency::Reload).inspect(|new| draw_first(gpu, recipe, new)),
                false => gpu.pipelines.exact(gpu, recipe, Urgency::Idle),
            };
            gpu.pipelines.ready(gpu, recipe).map_or_else(compile, Ok)
        })
    }

    /// Only these passes, with code in which one invocation of the stage records its steps. It is for a [`super::Tracer`].
    pub fn recording(
        gpu: &Gpu,
        scene: Arc<Scene>,
        options: BuildOptions,
        (stage, passes): (ShaderStage, &[usize]),
        pace: Pace,
    ) -> Result<Arc<Self>, Diagnostic> {
        // Through OpenGL, wgpu reads nothing from a texture that has several samples, so the pixel's middle decides.
        let options = BuildOptions { samples: if gpu.is_gl() { Some(1) } else { options.samples }, ..options };
        let urgency = if pace == Pace::Live { Urgency::Reload } else { Urgency::First };
        let passes = parallel_map(passes, |&index| {
            let recipe = Recipe::new(gpu, &scene, &scene.plan.passes[index], &options, Role::Records(stage))?;
            Ok(BuiltPass::new(index, gpu.pipelines.exact(gpu, &recipe, urgency)?, recipe))
        })?;
        Ok(Arc::new(Self { scene, options, passes }))
    }

    pub fn has_stand_ins(&self) -> bool {
        self.passes.iter().any(|pass| pass.compiled.numbers.is_some())
    }

    /// Idle work: the same program without stand-ins. Gives up between passes once it is no longer wanted.
    pub fn optimise(&self, gpu: &Gpu, is_wanted: &(dyn Fn() -> bool + Sync)) -> Result<Option<Arc<Self>>, Diagnostic> {
        self.for_each_recipe(gpu, is_wanted, |recipe| gpu.pipelines.exact(gpu, recipe, Urgency::Idle).map(drop))?;
        is_wanted().then(|| Self::build(gpu, self.scene.clone(), self.options.clone())).transpose()
    }

    /// Idle work: stand-ins for the next edit. Gives up between passes once it is no longer wanted.
    pub fn prepare_for_edits(&self, gpu: &Gpu, is_wanted: &(dyn Fn() -> bool + Sync)) -> Result<(), Diagnostic> {
        self.for_each_recipe(gpu, is_wanted, |recipe| gpu.pipelines.prepare_stand_in(gpu, recipe))
    }

    /// Every shader that a browser would be handed for a scene, stand-ins and recording code too: GLSL where the device is like WebGL2's, and
    /// WGSL elsewhere.
    pub fn browser_shaders(gpu: &Gpu, scene: &Arc<Scene>) -> Result<Vec<String>, Diagnostic> {
        let unbuilt = Self { scene: scene.clone(), options: BuildOptions::default(), passes: Vec::new() };
        let shaders = parking_lot::Mutex::new(Vec::new());
        unbuilt.for_each_recipe(gpu, &|| true, |recipe| {
            let mut recipes = vec![recipe.clone(), recipe.lifted(&|_| true)?];
            for &entry in recipe.pass.entry_points.iter().filter(|_| !gpu.is_webgl()) {
                let role = Role::Records(scene.shader.module.entry_points[entry].stage);
                recipes.push(Recipe::new(gpu, scene, recipe.pass, &unbuilt.options, role)?);
            }
            for Recipe { mut module, pass, .. } in recipes {
                let backend = if gpu.is_webgl() { wgpu::Backend::Gl } else { wgpu::Backend::BrowserWebGpu };
                naga_mends::for_back_end(&mut module, backend);
                let info = scene.shader.validate(&module, naga::valid::Capabilities::all())?;
                shaders.lock().extend(match gpu.is_webgl() {
                    true => {
                        super::webgl::write_glsl(&module, &info).map_err(|cause| pass.place.error(cause.to_string()))?
                    }
                    false => Vec::from_iter(naga_mends::write_for_browser(&module)),
                });
            }
            Ok(())
        })?;
        Ok(shaders.into_inner())
    }

    /// Of the screen.
    pub fn samples(&self) -> u32 {
        self.options.screen_samples(&self.scene)
    }

    pub(super) fn pass(&self, pipeline: usize) -> &Pass {
        &self.scene.plan.passes[self.passes[pipeline].index]
    }

    /// Whether a pipeline draws a pass that has targets of its own a second time, to show its variable on the screen.
    pub(super) fn is_shown_offscreen(&self, pipeline: usize) -> bool {
        pipeline >= self.scene.plan.passes.len()
    }

    pub(super) fn draws_to_screen(&self, pipeline: usize) -> bool {
        self.is_shown_offscreen(pipeline) || self.pass(pipeline).draws_to_screen()
    }

    fn assemble(
        gpu: &Gpu,
        scene: Arc<Scene>,
        options: BuildOptions,
        compile: impl Fn(&Recipe) -> Result<Compiled, Diagnostic> + Sync,
    ) -> Result<Arc<Self>, Diagnostic> {
        if let Some(problem) = gpu.is_webgl().then(|| super::needs_webgpu(&scene)).flatten() {
            return Err(problem);
        }
        let shown = options.show.as_ref().map(|name| scene.find_variable(name)).transpose()?;
        let build = |index: usize, role| {
            let recipe = Recipe::new(gpu, &scene, &scene.plan.passes[index], &options, role)?;
            Ok(BuiltPass::new(index, compile(&recipe)?, recipe))
        };
        let passes = parallel_map(roles(&scene, shown.as_ref()), |(index, role)| build(index, role))?;
        Ok(Arc::new(Self { scene, options, passes }))
    }

    /// One after another, so as to take only one core.
    fn for_each_recipe(
        &self,
        gpu: &Gpu,
        is_wanted: &(dyn Fn() -> bool + Sync),
        work: impl Fn(&Recipe) -> Result<(), Diagnostic> + Sync,
    ) -> Result<(), Diagnostic> {
        let Self { scene, options, .. } = self;
        let shown = options.show.as_ref().map(|name| scene.find_variable(name)).transpose()?;
        on_compiler_stack(|| {
            let mut wanted = roles(scene, shown.as_ref()).into_iter().take_while(|_| is_wanted());
            wanted
                .try_for_each(|(index, role)| work(&Recipe::new(gpu, scene, &scene.plan.passes[index], options, role)?))
        })
    }
}

/// The pipelines that a program needs, given the shown variable and the passes that have it.
fn roles<'a>(scene: &Scene, shown: Option<&'a (Variable, Vec<usize>)>) -> Vec<(usize, Role<'a>)> {
    let passes = &scene.plan.passes;
    let role = |index: usize| match shown.filter(|_| passes[index].draws_to_screen()) {
        Some((variable, having)) if having.contains(&index) => Role::Shows(variable),
        Some(_) => Role::Hidden,
        None => Role::Plain,
    };
    // A pass that fills a texture must go on doing so, since the scene may depend on it.
    let offscreen = shown.filter(|(_, having)| !having.iter().any(|&index| passes[index].draws_to_screen()));
    let again = offscreen.into_iter().flat_map(|(variable, having)| {
        let target = |&index: &usize| passes[index].attachments().next();
        let together = having.iter().filter(move |index| target(index) == having.last().and_then(target));
        together.map(move |&index| (index, Role::Shows(variable)))
    });
    (0..passes.len()).map(|index| (index, role(index))).chain(again).collect()
}
