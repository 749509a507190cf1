//! A multisampled pass draws to twins of its targets, and the targets get what is resolved from those.

use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::step::Step;
use super::view::create_target;
use super::{Gpu, Program, cover};
use crate::scene::selection::Subresource;

/// WebGPU resolves only colours. One sample is taken, since a mean of depths lies on no surface.
const RESOLVE_DEPTH: &str = "@group(0) @binding(0) var samples: texture_depth_multisampled_2d;
@fragment fn resolve(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(samples, vec2u(at.xy), 0);
}";

/// Each is made when it is first drawn to.
#[derive(Default)]
pub(super) struct SampleStore {
    /// By the resource and the part of it that they are for.
    twins: Vec<((usize, Subresource), TextureView)>,
    depth_resolvers: Vec<(TextureFormat, wgpu::RenderPipeline)>,
}

/// What a multisampled step draws to.
pub(super) struct Samples {
    /// One for each of its targets.
    pub twins: Vec<TextureView>,
    /// What each is resolved to: its target, or a texture that is then copied there.
    pub resolved: Vec<TextureView>,
    copies: Vec<(wgpu::Texture, wgpu::Texture, u32)>,
    depth: Option<(TextureView, wgpu::RenderPipeline, wgpu::BindGroup)>,
}

/// Through OpenGL, wgpu reads nothing from a texture that has several samples.
pub fn can_resolve_depth(gpu: &Gpu) -> bool {
    !gpu.is_gl()
}

impl SampleStore {
    /// For when the targets are replaced.
    pub fn clear(&mut self) {
        self.twins.clear();
    }

    pub fn for_step(&mut self, gpu: &Gpu, program: &Program, step: &Step, targets: &[TextureView]) -> Option<Samples> {
        let count = Some(program.passes[step.pipeline].samples).filter(|&count| count > 1 && !targets.is_empty())?;
        let is_read = |target: &TextureView| target.texture().format().has_depth_aspect() && can_resolve_depth(gpu);
        let twin = |(part, target): (_, &TextureView)| {
            find_or_add(&mut self.twins, part, || {
                let usage = if is_read(target) { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
                create_target(&gpu.device, step.target, target.texture().format(), count, usage)
            })
        };
        let parts = program.pass(step.pipeline).attachments().zip(step.turn.subresources);
        let twins: Vec<_> = parts.zip(targets).map(twin).collect();
        let (mut resolved, mut copies) = (targets.to_vec(), Vec::new());
        // Lavapipe of Mesa 22 resolves only to a texture's first layer.
        for (view, part) in resolved.iter_mut().zip(step.turn.subresources) {
            let target = view.texture().clone();
            if part.layer > 0 && gpu.is_llvmpipe() && !gpu.is_gl() && !target.format().has_depth_aspect() {
                *view = create_target(&gpu.device, step.target, target.format(), 1, TextureUsages::COPY_SRC);
                copies.push((view.texture().clone(), target, part.layer.into()));
            }
        }
        let depth = targets.iter().zip(&twins).find(|(target, _)| is_read(target)).map(|(target, twin)| {
            let format = target.texture().format();
            let pipeline = find_or_add(&mut self.depth_resolvers, format, || depth_resolver(gpu, format));
            let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), [wgpu::BindingResource::TextureView(twin)]);
            (target.clone(), pipeline, bindings)
        });
        Some(Samples { twins, resolved, copies, depth })
    }
}

fn find_or_add<K: PartialEq, V: Clone>(known: &mut Vec<(K, V)>, key: K, make: impl FnOnce() -> V) -> V {
    let index = known.iter().position(|(own, _)| *own == key).unwrap_or_else(|| {
        known.push((key, make()));
        known.len() - 1
    });
    known[index].1.clone()
}

impl Samples {
    /// What a render pass leaves undone as it resolves.
    pub fn finish(&self, encoder: &mut wgpu::CommandEncoder) {
        for (from, to, layer) in &self.copies {
            let to =
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: 0, z: *layer }, ..to.as_image_copy() };
            encoder.copy_texture_to_texture(from.as_image_copy(), to, from.size());
        }
        let Some((target, pipeline, bindings)) = &self.depth else { return };
        let mut pass = cover::begin(encoder, target, Some([1.0; 4]));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn depth_resolver(gpu: &Gpu, format: TextureFormat) -> wgpu::RenderPipeline {
    let module = &cover::module(&gpu.device, &[cover::VERTEX, RESOLVE_DEPTH].concat());
    cover::pipeline(&gpu.device, module, None, format)
}
