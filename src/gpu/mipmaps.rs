//! Makes a texture's smaller levels from its first.

use wgpu::{TextureFormat, TextureViewDimension};

use super::fetch::Fetch;
use super::resource::view_of;
use super::{Gpu, cover};

/// What draws the levels of one kind of texture.
#[derive(Clone)]
pub struct Averager {
    kind: (Fetch, TextureFormat),
    layout: wgpu::BindGroupLayout,
    average: wgpu::RenderPipeline,
    /// For a cube under GL.
    copy: Option<wgpu::RenderPipeline>,
}

pub struct Mipmaps {
    pipeline: wgpu::RenderPipeline,
    /// For each level but the first: the one above it, and its own layers.
    levels: Vec<(wgpu::BindGroup, Vec<wgpu::TextureView>)>,
}

impl Mipmaps {
    pub fn new(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let Averager { kind: (fetch, _), layout, average: pipeline, .. } = Averager::of(gpu, texture);
        let level = |level: u32| (fetch.bind(gpu, &layout, (texture, level - 1), None), layers(texture, level));
        Self { pipeline, levels: (1..texture.mip_level_count()).map(level).collect() }
    }

    pub fn make(&self, encoder: &mut wgpu::CommandEncoder) {
        for (above, layers) in &self.levels {
            draw_layers(encoder, &self.pipeline, above, layers);
        }
    }
}

/// Through GL, wgpu copies nothing out of a cube, so it is drawn. Returns whether that was so.
pub fn draw_copy(gpu: &Gpu, from: &wgpu::Texture, to: &wgpu::Texture, encoder: &mut wgpu::CommandEncoder) -> bool {
    let is_drawable = to.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) && !to.format().has_depth_aspect();
    let averager = (is_drawable && Fetch::of(gpu, from).is_cube()).then(|| Averager::of(gpu, from));
    let Some(Averager { kind: (fetch, _), layout, copy: Some(copy), .. }) = averager else { return false };
    for level in 0..from.mip_level_count() {
        draw_layers(encoder, &copy, &fetch.bind(gpu, &layout, (from, level), None), &layers(to, level));
    }
    true
}

fn layers(texture: &wgpu::Texture, level: u32) -> Vec<wgpu::TextureView> {
    let layer = |layer| view_of(texture, TextureViewDimension::D2, Some(level), layer);
    (0..texture.depth_or_array_layers()).map(layer).collect()
}

fn draw_layers(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::RenderPipeline,
    source: &wgpu::BindGroup,
    layers: &[wgpu::TextureView],
) {
    for (layer, target) in (0..).zip(layers) {
        let mut pass = cover::begin(encoder, target, Some([0.0; 4]));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, source, &[]);
        pass.draw(3 * layer..3 * layer + 3, 0..1);
    }
}

impl Averager {
    fn of(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let kind @ (fetch, format) = (Fetch::of(gpu, texture), texture.format());
        let mut known = gpu.pipelines.averagers.lock();
        known.iter().find(|known| known.kind == kind).cloned().unwrap_or_else(|| {
            let module = cover::module(&gpu.device, &(fetch.wgsl() + include_str!("mipmaps.wgsl")));
            let (layout, pipeline_layout) = fetch.layouts(gpu, None);
            let pipeline = |fragment| {
                let (layout, topology) = (Some(&pipeline_layout), Default::default());
                cover::pipeline_of(&gpu.device, (&module, Some(fragment)), layout, format.into(), topology)
            };
            let new =
                Self { kind, layout, average: pipeline("average"), copy: fetch.is_cube().then(|| pipeline("same")) };
            known.push(new.clone());
            new
        })
    }
}
