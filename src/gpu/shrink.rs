//! Reads a picture back at a smaller size.

use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use super::{Gpu, Readback, cover};
use crate::diagnostic::Diagnostic;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Default)]
pub struct Shrinker {
    blitter: Option<(wgpu::Device, TextureBlitter)>,
    /// The targets of the last read.
    targets: Vec<wgpu::TextureView>,
}

impl Shrinker {
    pub fn read(&mut self, gpu: &Gpu, picture: &wgpu::TextureView, size: [u32; 2]) -> Result<Readback, Diagnostic> {
        gpu.catch(|| Readback::texture(gpu, self.shrink(gpu, picture, size).texture())).map_err(Diagnostic::error)
    }

    /// Halves at most at a time, or thin blades would sparkle.
    fn shrink(&mut self, gpu: &Gpu, view: &wgpu::TextureView, size: [u32; 2]) -> wgpu::TextureView {
        let mut current = view.clone();
        let is_done = |view: &wgpu::TextureView| size_of(view) == size && view.texture().format() == FORMAT;
        if is_done(view) {
            return current;
        }
        if self.blitter.take_if(|(device, _)| *device != gpu.device).is_some() {
            self.targets.clear();
        }
        let (_, blitter) = self.blitter.get_or_insert_with(|| {
            let builder = TextureBlitterBuilder::new(&gpu.device, FORMAT).sample_type(wgpu::FilterMode::Linear);
            (gpu.device.clone(), builder.build())
        });
        let spare = std::mem::take(&mut self.targets);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        while !is_done(&current) {
            let next = [0, 1].map(|axis| (size_of(&current)[axis] / 2).max(size[axis]));
            let target = spare.iter().find(|target| size_of(target) == next).cloned();
            let target = target.unwrap_or_else(|| cover::target(&gpu.device, next, FORMAT));
            blitter.copy(&gpu.device, &mut encoder, &current, &target);
            self.targets.push(target.clone());
            current = target;
        }
        gpu.queue.submit([encoder.finish()]);
        current
    }
}

pub fn size_of(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}
