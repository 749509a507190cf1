//! Draws one level of a texture from another: its mipmaps, and the copies that GL cannot make.

use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use super::fetch::Fetch;
use super::resource::view_of;
use super::{Gpu, cover};

/// For one kind of texture, and one fragment stage of mipmaps.wgsl.
#[derive(Clone)]
pub struct LevelPipeline {
    kind: (Fetch, TextureFormat, &'static str),
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

/// The draws that fill one level.
struct Level {
    pipeline: wgpu::RenderPipeline,
    source: wgpu::BindGroup,
    layers: Vec<wgpu::TextureView>,
}

/// Each level but the first.
pub struct Mipmaps(Vec<Level>);

impl Mipmaps {
    pub fn new(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let level = |level: u32| Level::new(gpu, "average", (texture, level - 1), (texture, level));
        Self((1..texture.mip_level_count()).map(level).collect())
    }

    pub fn make(&self, encoder: &mut wgpu::CommandEncoder) {
        self.0.iter().for_each(|level| level.draw(encoder));
    }
}

/// Through GL, wgpu copies neither depths nor a cube, so those are drawn. Returns whether that was so.
pub fn draw_copy(gpu: &Gpu, from: &wgpu::Texture, to: &wgpu::Texture, encoder: &mut wgpu::CommandEncoder) -> bool {
    let is_depth = to.format().has_depth_aspect();
    let is_drawn = gpu.is_gl()
        && to.usage().contains(TextureUsages::RENDER_ATTACHMENT)
        && (is_depth || Fetch::of(gpu, from).is_cube());
    for level in (0..from.mip_level_count()).filter(|_| is_drawn) {
        Level::new(gpu, if is_depth { "same_depth" } else { "same" }, (from, level), (to, level)).draw(encoder);
    }
    is_drawn
}

impl Level {
    /// From a level of one texture to a level of another that is like it.
    fn new(gpu: &Gpu, fragment: &'static str, from: (&wgpu::Texture, u32), (to, level): (&wgpu::Texture, u32)) -> Self {
        let LevelPipeline { kind: (fetch, ..), layout, pipeline } = LevelPipeline::of(gpu, to, fragment);
        let layer = |layer| view_of(to, TextureViewDimension::D2, Some(level), layer);
        let layers = (0..to.depth_or_array_layers()).map(layer).collect();
        Self { pipeline, source: fetch.bind(gpu, &layout, from, None), layers }
    }

    fn draw(&self, encoder: &mut wgpu::CommandEncoder) {
        for (layer, target) in (0..).zip(&self.layers) {
            let mut pass = cover::begin(encoder, target, Some([0.0; 4]));
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.source, &[]);
            pass.draw(3 * layer..3 * layer + 3, 0..1);
        }
    }
}

impl LevelPipeline {
    fn of(gpu: &Gpu, texture: &wgpu::Texture, fragment: &'static str) -> Self {
        let kind @ (fetch, format, _) = (Fetch::of(gpu, texture), texture.format(), fragment);
        let mut known = gpu.pipelines.levels.lock();
        known.iter().find(|known| known.kind == kind).cloned().unwrap_or_else(|| {
            let module = cover::module(&gpu.device, &(fetch.wgsl() + include_str!("mipmaps.wgsl")));
            let (layout, pipeline_layout) = fetch.layouts(gpu, None);
            let (stages, topology) = ((&module, Some(fragment)), Default::default());
            let pipeline = cover::pipeline_of(&gpu.device, stages, Some(&pipeline_layout), format.into(), topology);
            let new = Self { kind, layout, pipeline };
            known.push(new.clone());
            new
        })
    }
}
