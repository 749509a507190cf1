//! One pass's pipeline on the device.

use std::borrow::Cow;

use parking_lot::Mutex;

use super::Gpu;
use super::layout::Layout;
use super::recipe::Recipe;
use crate::diagnostic::Diagnostic;
use crate::scene::mesh::Vertex;
use crate::shader::naga_mends;

/// The recipes that have taken a device down. Trying one on the next device would take that down too.
static FATAL: Mutex<Vec<u64>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub struct Compiled {
    /// Changes when the code or the fixed state does.
    pub key: u64,
    pub layout: (Layout, wgpu::BindGroupLayout),
    pub pipeline: Pipeline,
    /// To repeat each draw with, where the vertex stage cannot itself report a loop that ran away.
    pub vertex_check: Option<wgpu::RenderPipeline>,
    /// The same for the fragment stage.
    pub pixel_check: Option<wgpu::RenderPipeline>,
    /// For a stand-in: the shader's numbers, which it reads from here.
    pub numbers: Option<wgpu::Buffer>,
}

#[derive(Clone)]
pub enum Pipeline {
    Compute { pipeline: wgpu::ComputePipeline, workgroup_size: [u32; 3] },
    Raster(wgpu::RenderPipeline),
}

impl Compiled {
    pub fn new(gpu: &Gpu, recipe: &Recipe) -> Result<Self, Diagnostic> {
        let Recipe { scene, pass, .. } = *recipe;
        let capabilities = wgpu_naga_bridge::features_to_naga_capabilities(
            gpu.device.features(),
            gpu.adapter.get_downlevel_capabilities().flags,
        );
        let info = scene
            .shader
            .validate(&recipe.module, capabilities)
            .map_err(|problem| problem.hint(format!("this goes beyond core WebGPU, and {} lacks it", gpu.info.name)))?;
        if gpu.previews_webgl() {
            super::webgl::write_glsl(&recipe.module, &info)
                .map_err(|cause| pass.place.error(format!("{} cannot run `{}`: {cause}", "WebGL2", pass.name)))?;
        }
        // In a statement of its own, so that the lock is not held while compiling.
        let is_fatal = FATAL.lock().contains(&recipe.key);
        let made = (!is_fatal).then(|| {
            let was_lost = gpu.is_lost();
            let make = |recipe: &Recipe| Pipeline::new(gpu, recipe);
            let (main, checks) = recipe.split_checks(gpu);
            let made = gpu.catch(|| (make(&main), checks.map(|check| check.map(|check| make(&check).1))));
            if gpu.is_lost() && !was_lost {
                FATAL.lock().push(recipe.key);
            }
            made
        });
        let made =
            made.filter(|_| !gpu.is_lost()).unwrap_or_else(|| Err("the driver failed while compiling it".into()));
        let ((layout, pipeline), checks) =
            made.map_err(|cause| pass.place.error(format!("{} cannot run `{}`: {cause}", gpu.info.name, pass.name)))?;
        let [vertex_check, pixel_check] =
            checks.map(|check| if let Some(Pipeline::Raster(check)) = check { Some(check) } else { None });
        Ok(Self {
            key: recipe.key,
            layout: (recipe.layout.clone(), layout),
            pipeline,
            vertex_check,
            pixel_check,
            numbers: None,
        })
    }

    /// `resources` come in the order of [`Recipe::layout`].
    pub fn bind<'a>(&self, gpu: &Gpu, resources: impl Iterator<Item = wgpu::BindingResource<'a>>) -> wgpu::BindGroup {
        let (plan, layout) = &self.layout;
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &plan.fill(resources) })
    }
}

impl Pipeline {
    fn new(gpu: &Gpu, recipe: &Recipe) -> (wgpu::BindGroupLayout, Self) {
        let (device, mut module) = (&gpu.device, recipe.module.clone());
        naga_mends::for_back_end(&mut module, gpu.info.backend);
        let entry_points = &recipe.module.entry_points;
        let workgroup_size = entry_points[0].workgroup_size;
        let has_fragment = entry_points.iter().any(|entry| entry.stage == naga::ShaderStage::Fragment);
        let describe = |source| wgpu::ShaderModuleDescriptor { label: None, source };
        let text = (gpu.info.backend == wgpu::Backend::BrowserWebGpu)
            .then(|| naga_mends::write_for_browser(&module))
            .flatten();
        let source = match text {
            Some(text) => wgpu::ShaderSource::Wgsl(text.into()),
            None => wgpu::ShaderSource::Naga(Cow::Owned(module)),
        };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: the one check dropped asks that every loop ends, and a recipe's loops are proven short or guarded.
        let module = &unsafe { device.create_shader_module_trusted(describe(source), checks) };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &recipe.layout.entries,
        });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let Some(raster) = &recipe.raster else {
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&pipeline_layout),
                module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            });
            return (layout, Self::Compute { pipeline, workgroup_size });
        };
        let generated = raster
            .generated_vertex
            .map(|wgsl| device.create_shader_module(describe(wgpu::ShaderSource::Wgsl(wgsl.into()))));
        let index = raster.index_location.map(|shader_location| wgpu::VertexAttribute {
            format: wgpu::VertexFormat::Uint32,
            offset: 0,
            shader_location,
        });
        let own = raster.attributes.map(|attributes| (size_of::<Vertex>(), attributes));
        let buffers =
            own.into_iter().chain(index.as_ref().map(|index| (size_of::<u32>(), std::slice::from_ref(index))));
        let buffer = |(stride, attributes): (usize, _)| {
            Some(wgpu::VertexBufferLayout {
                array_stride: stride as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes,
            })
        };
        let buffers: Vec<_> = buffers.map(buffer).collect();
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&pipeline_layout),
            vertex: wgpu::VertexState {
                module: generated.as_ref().unwrap_or(module),
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: has_fragment.then(|| wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &raster.targets,
            }),
            primitive: raster.primitive,
            depth_stencil: raster.depth.clone(),
            multisample: wgpu::MultisampleState { count: raster.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        });
        (layout, Self::Raster(pipeline))
    }
}
