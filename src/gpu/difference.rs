//! A picture of where two pictures differ.

use super::{Gpu, cover};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Difference {
    pipeline: wgpu::RenderPipeline,
    picture: Option<wgpu::TextureView>,
}

impl Difference {
    pub fn new(gpu: &Gpu) -> Self {
        let module = cover::module(&gpu.device, &[cover::VERTEX, include_str!("difference.wgsl")].concat());
        Self { pipeline: cover::pipeline(&gpu.device, &module, None, FORMAT), picture: None }
    }

    /// What was last drawn.
    pub fn picture(&self) -> Option<&wgpu::TextureView> {
        self.picture.as_ref()
    }

    /// Does nothing unless they are of one size.
    pub fn draw(&mut self, gpu: &Gpu, pictures: [&wgpu::TextureView; 2]) {
        let [size, other] = pictures.map(|picture| picture.texture().size());
        if size != other {
            return;
        }
        self.picture.take_if(|picture| picture.texture().size() != size);
        let view = self.picture.get_or_insert_with(|| cover::target(&gpu.device, [size.width, size.height], FORMAT));
        let bindings =
            gpu.bind(&self.pipeline.get_bind_group_layout(0), pictures.map(wgpu::BindingResource::TextureView));
        cover::fill(gpu, view, &self.pipeline, &bindings);
    }
}
