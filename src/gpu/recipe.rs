//! All that one pass's pipeline is made of: its own cut of the module, its bindings and its fixed state.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use naga::ShaderStage;
use wgpu::{BindingType, BufferBindingType, Features, ShaderStages};

use super::layout::Layout;
use super::raster_state::{self, RasterState};
use super::{BuildOptions, Gpu};
use crate::diagnostic::Diagnostic;
use crate::scene::Scene;
use crate::scene::plan::Pass;
use crate::shader::naga_mends;
use crate::shader::rewrite::budget::{self, PIXEL_CHECK, VERTEX_CHECK};
use crate::shader::rewrite::record::script::Script;
use crate::shader::rewrite::record::{self, Chosen, Recorder};
use crate::shader::rewrite::{self, Variable, literals, placement, texels};

const FLOAT_FORMATS: [wgpu::VertexFormat; 4] = {
    use wgpu::VertexFormat::{Float32, Float32x2, Float32x3, Float32x4};
    [Float32, Float32x2, Float32x3, Float32x4]
};

/// What a pass does to the picture.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    Plain,
    /// It draws this variable to the screen.
    Shows(&'a Variable),
    /// Another pass shows a variable, so this one leaves the screen's colours alone.
    Hidden,
    /// It runs beside the picture, and one invocation of this stage records its steps.
    Records(ShaderStage),
}

/// A compute pass that is drawn, a fragment for each thread.
#[derive(Clone, Copy)]
pub struct DrawnThreads {
    /// The resource that it stores to.
    pub target: usize,
    /// Among the pass's, if it stores to a level or a layer.
    pub selection: Option<usize>,
    pub workgroup_size: [u32; 3],
}

#[derive(Clone)]
pub struct Recipe<'a> {
    pub scene: &'a Scene,
    pub pass: &'a Pass,
    pub module: naga::Module,
    /// The pass's own bindings; then the recording, if there is a `script`; then its placement, if it `is_placed`; then the
    /// loop guard's clock, if there are `loops`; then a stand-in's numbers.
    pub layout: Layout,
    pub raster: Option<RasterState<'a>>,
    pub is_placed: bool,
    pub drawn: Option<DrawnThreads>,
    /// Estimated, for one vertex or thread, and for one fragment.
    pub steps: [u64; 2],
    /// The guarded loops.
    pub loops: Vec<naga::Span>,
    /// For a stand-in: the contents of its buffer.
    pub numbers: Vec<u32>,
    pub script: Option<Arc<Script>>,
    /// Equal for recipes that make the same pipeline.
    pub key: u64,
}

impl<'a> Recipe<'a> {
    pub fn new(
        gpu: &Gpu,
        scene: &'a Scene,
        pass: &'a Pass,
        options: &BuildOptions,
        role: Role,
    ) -> Result<Self, Diagnostic> {
        let mut layout = Layout::new(gpu);
        let mut recipe = Self {
            scene,
            pass,
            module: pass_module(gpu, scene, pass, options, role, &mut layout)?,
            layout,
            raster: pass.raster().map(|raster| RasterState::new(gpu, scene, raster, options, role)),
            is_placed: false,
            drawn: None,
            steps: [0; 2],
            loops: Vec::new(),
            numbers: Vec::new(),
            script: None,
            key: 0,
        };
        if matches!(role, Role::Plain) {
            recipe.fit_targets(gpu);
        }
        if gpu.is_webgl() {
            if recipe.raster.is_none() {
                recipe.draw_texels()?;
            }
            naga_mends::round_up_uniforms(&mut recipe.module);
        }
        naga_mends::spill_arguments(&mut recipe.module);
        let recorder = if let Role::Records(stage) = role { Some(recipe.choose(stage)) } else { None };
        if gpu.info.backend == wgpu::Backend::Dx12 {
            rewrite::expose_built_ins(&mut recipe.module);
        }
        if recorder.is_none() {
            rewrite::strip(&mut recipe.module);
        }
        recipe.steps = rewrite::stage_steps(&recipe.module);
        if recipe.drawn.is_some() {
            recipe.steps.reverse();
        }
        recipe.is_placed = placement::place_workgroups(&mut recipe.module, recipe.layout.next_binding());
        if recipe.is_placed {
            recipe.bind(buffer(BufferBindingType::Uniform), ShaderStages::all());
        }
        recipe.guard_loops(gpu);
        if let Some(recorder) = recorder {
            recipe.script = Some(Arc::new(recorder.instrument(&mut recipe.module, &scene.shader.source)));
            rewrite::strip(&mut recipe.module);
        }
        recipe.seal()
    }

    /// To the formats that the textures have on this device.
    fn fit_targets(&mut self, gpu: &Gpu) {
        let states = self.raster.iter_mut().flat_map(|raster| raster.targets.iter_mut().flatten());
        for (state, target) in states.zip(self.pass.attachments()) {
            state.format =
                self.scene.plan.resources[target].kind.format_on(gpu.device.features()).unwrap_or(state.format);
        }
    }

    fn choose(&mut self, stage: ShaderStage) -> Recorder {
        let chosen = match (stage, self.pass.raster()) {
            (ShaderStage::Vertex, Some(raster)) => {
                self.raster = None;
                // Whatever has nothing to read has a format of bytes, and is 0.
                let read = raster.attributes.iter().filter(|attribute| FLOAT_FORMATS.contains(&attribute.format));
                Chosen::Vertex {
                    attributes: read
                        .map(|attribute| (attribute.shader_location, attribute.offset as u32 / 4))
                        .collect(),
                }
            }
            (_, Some(raster)) => Chosen::Fragment {
                pass: self.scene.plan.passes.iter().position(|pass| std::ptr::eq(pass, self.pass)).unwrap_or_default()
                    as u32,
                index_location: self.raster.as_ref().and_then(|raster| raster.index_location),
                blending: raster_state::neutral_colour(raster),
            },
            _ => Chosen::Thread,
        };
        let recorder = record::choose(&mut self.module, self.layout.next_binding(), &chosen);
        self.bind(buffer(BufferBindingType::Storage { read_only: false }), !ShaderStages::VERTEX);
        recorder
    }

    /// The recipe of a stand-in, which reads the numbers that `is_live` picks from a buffer.
    pub fn lifted(&self, is_live: &dyn Fn(usize) -> bool) -> Result<Self, Diagnostic> {
        let mut lifted = self.clone();
        lifted.numbers = literals::lift(&mut lifted.module, self.layout.next_binding(), is_live);
        lifted.bind(buffer(BufferBindingType::Uniform), ShaderStages::all());
        lifted.seal()
    }

    /// This recipe without its [checks](budget), and its vertex check and pixel check as recipes of their own.
    pub fn split_checks(&self, gpu: &Gpu) -> (Cow<'_, Self>, [Option<Self>; 2]) {
        let is_check = |entry: &naga::EntryPoint| [VERTEX_CHECK, PIXEL_CHECK].contains(&entry.name.as_str());
        let Some(raster) = self.raster.as_ref().filter(|_| self.module.entry_points.iter().any(is_check)) else {
            return (Cow::Borrowed(self), [None, None]);
        };
        let with = |raster: RasterState<'a>, is_kept: &dyn Fn(&naga::EntryPoint) -> bool| {
            let mut recipe = Self { raster: Some(raster), ..self.clone() };
            recipe.module.entry_points.retain(is_kept);
            rewrite::strip(&mut recipe.module);
            recipe
        };
        let has = |name: &str| self.module.entry_points.iter().any(|entry| entry.name == name);
        let state = if gpu.is_webgl() { raster.for_marks() } else { raster.without_effect() };
        let is_own_vertex = |entry: &naga::EntryPoint| entry.stage == ShaderStage::Vertex && !is_check(entry);
        let checks = [
            has(VERTEX_CHECK).then(|| with(state.clone().into_points(), &|entry| entry.name == VERTEX_CHECK)),
            has(PIXEL_CHECK).then(|| with(state, &|entry| entry.name == PIXEL_CHECK || is_own_vertex(entry))),
        ];
        (Cow::Owned(with(raster.clone(), &|entry| !is_check(entry))), checks)
    }

    fn guard_loops(&mut self, gpu: &Gpu) {
        let abilities = budget::Abilities {
            stores: !gpu.is_webgl(),
            vertex_stores: gpu.device.features().contains(Features::VERTEX_WRITABLE_STORAGE),
            early_depth_test: gpu.device.features().contains(Features::SHADER_EARLY_DEPTH_TEST),
            cuts_loops: gpu.is_llvmpipe(),
            proves_uniformity: gpu.info.backend == wgpu::Backend::BrowserWebGpu,
        };
        let binding = self.layout.next_binding();
        self.loops = budget::guard(&mut self.module, binding, abilities);
        if self.loops.is_empty() {
            return;
        }
        if abilities.stores {
            let stages = if abilities.vertex_stores { ShaderStages::all() } else { !ShaderStages::VERTEX };
            self.bind(buffer(BufferBindingType::Storage { read_only: false }), stages);
        } else {
            let sample_type = wgpu::TextureSampleType::Float { filterable: false };
            let view_dimension = wgpu::TextureViewDimension::D2;
            self.bind(BindingType::Texture { sample_type, view_dimension, multisampled: false }, ShaderStages::all());
        }
    }

    /// Binds what a rewrite has added at [`Layout::next_binding`].
    fn bind(&mut self, ty: BindingType, allowed: ShaderStages) {
        let stages = if self.raster.is_some() { ShaderStages::VERTEX_FRAGMENT } else { ShaderStages::COMPUTE };
        let binding = Some(self.layout.next_binding());
        if let Some((_, added)) =
            self.module.global_variables.iter_mut().rfind(|(_, variable)| variable.binding == binding)
        {
            self.layout.add(added, ty, stages & allowed);
        }
    }

    fn draw_texels(&mut self) -> Result<(), Diagnostic> {
        let target = super::webgl::texel_target(self.scene, self.pass)?;
        let selection = self.pass.bindings.iter().find(|bound| bound.writes).and_then(|bound| bound.selection);
        let workgroup_size = self.module.entry_points[0].workgroup_size;
        self.drawn = Some(DrawnThreads { target, selection, workgroup_size });
        self.raster = Some(RasterState::for_texels(self.scene.plan.resources[target].kind.format()));
        texels::draw_texels(&mut self.module);
        Ok(())
    }

    fn seal(self) -> Result<Self, Diagnostic> {
        // naga does not serialise spans, so moving code or editing a comment keeps the key.
        let code = postcard::to_stdvec(&self.module).map_err(|error| self.pass.place.error(error.to_string()))?;
        let mut hasher = DefaultHasher::new();
        (code, &self.layout, &self.raster).hash(&mut hasher);
        Ok(Self { key: hasher.finish(), ..self })
    }
}

fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// Only what the pass runs, with its bindings numbered in order and its overrides resolved.
fn pass_module(
    gpu: &Gpu,
    scene: &Scene,
    pass: &Pass,
    options: &BuildOptions,
    role: Role,
    layout: &mut Layout,
) -> Result<naga::Module, Diagnostic> {
    let mut module = match role {
        Role::Shows(_) | Role::Records(_) => scene.shader.with_declarations()?,
        _ => scene.shader.module.clone(),
    };
    module.entry_points = pass.entry_points.iter().map(|&index| module.entry_points[index].clone()).collect();
    match role {
        Role::Shows(variable) => rewrite::show(&mut module, variable),
        Role::Records(ShaderStage::Vertex) => module.entry_points.retain(|entry| entry.stage == ShaderStage::Vertex),
        _ => {}
    }
    naga_mends::flatten_uniforms(&mut module);
    for bound in &pass.bindings {
        let (ty, stages) = match bound.layout {
            ty if matches!(role, Role::Records(ShaderStage::Vertex)) => (
                ty,
                if bound.stages.contains(ShaderStages::VERTEX) { ShaderStages::COMPUTE } else { ShaderStages::NONE },
            ),
            ty if !gpu.is_webgl() || pass.raster().is_some() => (ty, bound.stages),
            BindingType::StorageTexture { .. } => (buffer(BufferBindingType::Uniform), ShaderStages::FRAGMENT),
            ty => (ty, ShaderStages::FRAGMENT),
        };
        layout.add(&mut module.global_variables[bound.variable], ty, stages);
    }
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let value = |name: &str| match pass.overrides.iter().find(|(own, _)| own == name) {
        Some((_, value)) => Some(*value),
        None => Some(scene.fields.get(name)?.value(&options.overrides)[0]),
    };
    naga_mends::resolve_overrides(module, value).map_err(|cause| {
        pass.place.error(format!("the values of the overrides do not work in `{}`: {cause}", pass.name))
    })
}
