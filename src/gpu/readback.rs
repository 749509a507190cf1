//! Copies from the GPU. One is started on any thread, and waited for or polled on any other.

use std::ops::Range;
use std::sync::mpsc;
use std::time::Duration;

use super::Gpu;
use crate::diagnostic::Diagnostic;

/// Tightly packed rows, top first. For a buffer, one row of single bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Texels {
    pub width: u32,
    pub height: u32,
    pub format: wgpu::TextureFormat,
    pub bytes: Vec<u8>,
}

pub struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    /// Without its bytes.
    shape: Texels,
}

impl Readback {
    /// The first layer of the first mip level.
    pub fn texture(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        Self::region(gpu, texture, [0; 3], [texture.width(), texture.height()])
    }

    pub fn region(gpu: &Gpu, texture: &wgpu::Texture, [x, y, z]: [u32; 3], [width, height]: [u32; 2]) -> Self {
        let shape = Texels { width, height, format: texture.format(), bytes: Vec::new() };
        let padded_row = shape.row_bytes().next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        Self::start(gpu, shape, u64::from(padded_row) * u64::from(height), |encoder, buffer| {
            let from = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z }, ..texture.as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
            let extent = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            encoder.copy_texture_to_buffer(from, wgpu::TexelCopyBufferInfo { buffer, layout }, extent);
        })
    }

    /// Both ends of the range are multiples of 4.
    pub fn buffer(gpu: &Gpu, source: &wgpu::Buffer, bytes: Range<u64>) -> Self {
        let size = bytes.end - bytes.start;
        let shape = Texels { width: size as u32, height: 1, format: wgpu::TextureFormat::R8Uint, bytes: Vec::new() };
        Self::start(gpu, shape, size, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(source, bytes.start, buffer, 0, size)
        })
    }

    fn start(gpu: &Gpu, shape: Texels, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Self {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.buffer(size, usage);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &buffer);
        gpu.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        Self { gpu: gpu.clone(), buffer, mapped, shape }
    }

    pub fn wait(self) -> Result<Texels, Diagnostic> {
        loop {
            if let Some(result) = self.poll() {
                return result;
            }
            self.gpu.wait_at_most(Duration::from_millis(1));
        }
    }

    /// The result, once; none while the GPU is still busy.
    pub fn poll(&self) -> Option<Result<Texels, Diagnostic>> {
        self.gpu.poll();
        let mapped = match self.mapped.try_recv() {
            Err(mpsc::TryRecvError::Empty) if self.gpu.is_lost() => Err(failure("the graphics device was lost")),
            Err(mpsc::TryRecvError::Empty) => return None,
            arrived => arrived.map_err(failure).and_then(|result| result.map_err(failure)),
        };
        Some(mapped.and_then(|()| self.buffer.get_mapped_range(..).map_err(failure)).map(|padded| {
            let rows = padded.chunks((padded.len() / self.shape.height.max(1) as usize).max(1));
            let bytes = rows.map(|row| &row[..self.shape.row_bytes() as usize]).collect::<Vec<_>>().concat();
            Texels { bytes, ..self.shape }
        }))
    }
}

fn failure(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read back from the GPU: {error}"))
}

impl Texels {
    fn row_bytes(&self) -> u32 {
        self.width * self.format.block_copy_size(None).unwrap_or(4)
    }

    pub(super) fn words(&self) -> Vec<u32> {
        self.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    /// An RGBA picture, in any of the formats that a view can have, as an opaque image.
    pub fn into_image(self) -> Option<image::DynamicImage> {
        let Self { width, height, format, bytes } = self;
        let floats = match format {
            wgpu::TextureFormat::Rgba8Unorm => {
                return image::RgbaImage::from_raw(width, height, bytes)
                    .map(|image| image::DynamicImage::from(image).into_rgb8().into());
            }
            wgpu::TextureFormat::Bgra8Unorm => {
                let pixels = bytes.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b]);
                return image::RgbImage::from_raw(width, height, pixels.collect()).map(Into::into);
            }
            wgpu::TextureFormat::Rgba16Float => {
                bytes.as_chunks().0.iter().map(|half| half::f16::from_le_bytes(*half).to_f32()).collect()
            }
            wgpu::TextureFormat::Rgba32Float => {
                bytes.as_chunks().0.iter().map(|float| f32::from_le_bytes(*float)).collect()
            }
            _ => return None,
        };
        image::Rgba32FImage::from_raw(width, height, floats)
            .map(|image| image::DynamicImage::from(image).into_rgb32f().into())
    }
}
