//! Which fragment a pixel ends up with. The passes draw each fragment's name in place of its colour, with their own depth
//! test and samples, so the GPU itself decides.

use std::collections::HashMap;

use wgpu::{StoreOp, TextureFormat, TextureUsages};

use crate::gpu::Gpu;
use crate::gpu::encode::{color, depth_attachment};
use crate::gpu::view::create_target;
use crate::shader::rewrite::record::header;

/// No target of 32-bit integers can have several samples.
pub const NAME_FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba16Uint, TextureFormat::R8Uint];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Name {
    /// In the plan.
    pub pass: usize,
    /// Its primitive's provoking vertex. In a mesh, that is a place among the indices.
    pub vertex: u32,
    pub instance: u32,
}

impl Name {
    /// The fragment that holds the most samples, if any holds one.
    pub fn winner(words: &[u32], is_eligible: impl Fn(usize) -> bool) -> Option<Self> {
        let samples = words[header::SAMPLES as usize..].as_chunks().0.iter().take(4);
        let name =
            |&[pass, vertex, instance]: &[u32; 3]| Some(Self { pass: pass.checked_sub(1)? as usize, vertex, instance });
        let names: Vec<_> = samples.filter_map(name).filter(|name| is_eligible(name.pass)).collect();
        names.iter().rev().max_by_key(|&name| names.iter().filter(|&other| other == name).count()).copied()
    }

    /// One that ran in this pass, whatever became of it.
    pub fn any(words: &[u32], pass: usize) -> Option<Self> {
        let first = header::FIRSTS as usize + 2 * pass;
        (words[header::FRAGMENTS as usize + pass] > 0).then(|| Self {
            pass,
            vertex: words[first],
            instance: words[first + 1],
        })
    }
}

/// As large as the picture, so that positions and varyings are worked out exactly as they are there.
pub struct Targets {
    description: ([u32; 2], u32, Option<TextureFormat>),
    names: [wgpu::TextureView; 2],
    depth: Option<wgpu::TextureView>,
}

impl Targets {
    /// Keeps the old ones if they fit.
    pub fn fit(old: Option<Self>, gpu: &Gpu, size: [u32; 2], samples: u32, depth: Option<TextureFormat>) -> Self {
        let description = (size, samples, depth);
        let target = |format, usage| create_target(&gpu.device, size, format, samples, usage);
        old.filter(|old| old.description == description).unwrap_or_else(|| Self {
            description,
            names: NAME_FORMATS.map(|format| target(format, TextureUsages::TEXTURE_BINDING)),
            depth: depth.map(|format| target(format, TextureUsages::empty())),
        })
    }

    /// `kept_depth` takes the place of its own, and is not cleared.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        is_first: bool,
        kept_depth: Option<&wgpu::TextureView>,
    ) -> wgpu::RenderPass<'a> {
        let colours =
            self.names.each_ref().map(|view| Some(color(view, None, is_first.then_some([0.0; 4]), StoreOp::Store)));
        let depth = kept_depth.or(self.depth.as_ref());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colours,
            depth_stencil_attachment: depth
                .map(|view| depth_attachment(view, is_first && kept_depth.is_none(), StoreOp::Store)),
            ..Default::default()
        })
    }

    /// Copies the names at the header's pixel into the header.
    pub fn gather(
        &self,
        gpu: &Gpu,
        gatherers: &mut Gatherers,
        buffer: &wgpu::Buffer,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let samples = self.description.1;
        let pipeline = gatherers.entry(samples).or_insert_with(|| gatherer(gpu, samples));
        let resources = self.names.iter().map(wgpu::BindingResource::TextureView).chain([buffer.as_entire_binding()]);
        let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), resources);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(samples, 1, 1);
    }
}

/// By the number of samples.
pub type Gatherers = HashMap<u32, wgpu::ComputePipeline>;

fn gatherer(gpu: &Gpu, samples: u32) -> wgpu::ComputePipeline {
    let texture = if samples > 1 { "texture_multisampled_2d" } else { "texture_2d" };
    let (place, first) = (header::PLACE, header::SAMPLES);
    let wgsl = format!(
        "@group(0) @binding(0) var primitives: {texture}<u32>;
        @group(0) @binding(1) var passes: {texture}<u32>;
        @group(0) @binding(2) var<storage, read_write> words: array<u32>;
        @compute @workgroup_size(1) fn gather(@builtin(global_invocation_id) id: vec3u) {{
            let pixel = vec2u(words[{place}], words[{place} + 1]);
            let halves = textureLoad(primitives, pixel, i32(id.x));
            let at = {first} + 3 * id.x;
            words[at] = textureLoad(passes, pixel, i32(id.x)).x;
            words[at + 1] = halves.x | (halves.y << 16);
            words[at + 2] = halves.z | (halves.w << 16);
        }}"
    );
    crate::gpu::cover::compute_pipeline(&gpu.device, &wgsl)
}
