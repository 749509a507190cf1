//! Any texture as a picture, and the numbers in it. All of it goes through a shader, which reads every format alike.

use std::collections::HashMap;

use wgpu::{BindingType, BufferUsages, TextureFormat, TextureSampleType};

use super::fetch::Fetch;
use super::look::{Crop, Look, SURVEY_SIZE};
use super::{Gpu, Readback, cover};
use crate::params::Scalar;

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Any device can draw to this and read it back, and it keeps a float's bits.
const FINDINGS_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
/// The size of `Request` in the shader.
const REQUEST_BYTES: u64 = 96;

pub struct Preview {
    gpu: Gpu,
    request: wgpu::Buffer,
    pipelines: HashMap<Fetch, Pipelines>,
    picture: Option<wgpu::TextureView>,
}

#[derive(Clone)]
struct Pipelines {
    layout: wgpu::BindGroupLayout,
    paint: wgpu::RenderPipeline,
    survey: wgpu::RenderPipeline,
    probe: wgpu::RenderPipeline,
}

impl Preview {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            request: gpu.buffer(REQUEST_BYTES, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            pipelines: HashMap::new(),
            picture: None,
            gpu: gpu.clone(),
        }
    }

    /// Whether it has to be made anew, on another device.
    pub fn is_lost(&self) -> bool {
        self.gpu.is_lost()
    }

    /// What was last drawn.
    pub fn picture(&self) -> Option<&wgpu::TextureView> {
        self.picture.as_ref()
    }

    /// Draws part of a texture into an opaque picture of this size.
    pub fn draw(&mut self, source: &wgpu::TextureView, look: Look, crop: Crop, size: [u32; 2]) -> &wgpu::TextureView {
        let size = size.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d));
        let scale = [0, 1].map(|axis| crop.size[axis] / size[axis] as f32);
        let (pipelines, bindings) = self.bind(source, look, [crop.origin, scale], [0; 2]);
        self.picture.take_if(|picture| [picture.texture().width(), picture.texture().height()] != size);
        let view = self.picture.get_or_insert_with(|| cover::target(&self.gpu.device, size, FORMAT));
        cover::fill(&self.gpu, view, &pipelines.paint, &bindings);
        view
    }

    /// Starts looking through one slice; [`super::Survey::read`] decodes the result.
    pub fn survey(&mut self, source: &wgpu::TextureView, slice: u32, level: u32) -> Readback {
        let (pipelines, bindings) =
            self.bind(source, Look { slice, level, ..Look::default() }, Default::default(), [0; 2]);
        self.measure(&pipelines.survey, &bindings, SURVEY_SIZE)
    }

    /// Starts reading one texel, as a shader would see it; [`super::texel_value`] decodes the result.
    pub fn probe(&mut self, source: &wgpu::TextureView, [x, y, slice]: [u32; 3], level: u32) -> Readback {
        let (pipelines, bindings) =
            self.bind(source, Look { slice, level, ..Look::default() }, Default::default(), [x, y]);
        self.measure(&pipelines.probe, &bindings, [1, 1])
    }

    fn measure(&self, pipeline: &wgpu::RenderPipeline, bindings: &wgpu::BindGroup, size: [u32; 2]) -> Readback {
        let findings = cover::target(&self.gpu.device, size, FINDINGS_FORMAT);
        cover::fill(&self.gpu, &findings, pipeline, bindings);
        Readback::texture(&self.gpu, findings.texture())
    }

    fn bind(
        &mut self,
        source: &wgpu::TextureView,
        look: Look,
        [origin, scale]: [[f32; 2]; 2],
        probe: [u32; 2],
    ) -> (Pipelines, wgpu::BindGroup) {
        let (texture, gpu) = (source.texture(), &self.gpu);
        let level = look.level.min(texture.mip_level_count() - 1);
        let size = texture.size().mip_level_size(level, texture.dimension());
        let mask = look.channels.mask(texture.format().components()).map(f32::from);
        let floats = [&mask[..], look.ends().as_flattened(), &origin, &scale].concat();
        let slice = look.slice.min(size.depth_or_array_layers - 1);
        let whole = [size.width, size.height, probe[0], probe[1], slice, 0];
        let words: Vec<_> = floats.into_iter().map(f32::to_bits).chain(whole).collect();
        gpu.queue.write_buffer(&self.request, 0, bytemuck::cast_slice(&words));

        let fetch = Fetch::of(gpu, texture);
        let pipelines = self.pipelines.entry(fetch).or_insert_with(|| Pipelines::new(gpu, fetch)).clone();
        let bindings = fetch.bind(gpu, &pipelines.layout, (texture, level), Some(self.request.as_entire_binding()));
        (pipelines, bindings)
    }
}

/// The type of the numbers that a shader reads from a format.
pub fn texel_scalar(format: TextureFormat) -> Scalar {
    match format.sample_type(None, None) {
        Some(TextureSampleType::Uint) => Scalar::U32,
        Some(TextureSampleType::Sint) => Scalar::I32,
        _ => Scalar::F32,
    }
}

impl Pipelines {
    fn new(gpu: &Gpu, fetch: Fetch) -> Self {
        let (device, ty) = (&gpu.device, wgpu::BufferBindingType::Uniform);
        let request = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let (layout, pipeline_layout) = fetch.layouts(gpu, Some(request));
        let module = &cover::module(device, &[&fetch.wgsl(), cover::VERTEX, include_str!("preview.wgsl")].concat());
        let pipeline = |fragment, format: TextureFormat| {
            let (layout, topology) = (Some(&pipeline_layout), Default::default());
            cover::pipeline_of(device, (module, Some(fragment)), layout, format.into(), topology)
        };
        let [survey, probe] = ["survey", "probe"].map(|fragment| pipeline(fragment, FINDINGS_FORMAT));
        Self { paint: pipeline("paint", FORMAT), survey, probe, layout }
    }
}
