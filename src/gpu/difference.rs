//! A picture of where two pictures differ.

use super::{Gpu, cover};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Difference {
    pipeline: wgpu::RenderPipeline,
    picture: Option<wgpu::TextureView>,
}

impl Difference {
    pub fn new(gpu: &Gpu) -> Self {
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("difference.wgsl"));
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
        let entries = &[0, 1].map(|binding| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::TextureView(pictures[binding as usize]),
        });
        let layout = &self.pipeline.get_bind_group_layout(0);
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        super::preview::fill(gpu, view, &self.pipeline, &bindings);
    }
}
