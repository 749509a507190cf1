//! Reading a texel of any texture, for Sward's own shaders.

use wgpu::{BindingResource, BindingType, TextureSampleType, TextureViewDimension};

use super::Gpu;

/// GL can see a cube only as a cube, so a texel is sampled in its direction.
const FETCH_FROM_CUBE: &str = "
@group(0) @binding(1) var nearest: sampler;
fn fetch(at: vec3u) -> vec4f {
    let p = (2.0 * vec2f(at.xy) + 1.0) / vec2f(textureDimensions(source)) - 1.0;
    let side = 1.0 - 2.0 * f32(at.z % 2u);
    var towards = vec3f(side * p.x, -p.y, side);
    if at.z < 4u { towards = vec3f(p.x, side, side * p.y); }
    if at.z < 2u { towards = vec3f(side, -p.y, -side * p.x); }
    return textureSampleLevel(source, nearest, towards, 0.0);
}";

/// What decides a texture's type in WGSL.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fetch {
    sample_type: TextureSampleType,
    view_dimension: TextureViewDimension,
    multisampled: bool,
}

impl Fetch {
    pub fn of(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let is_square = texture.width() == texture.height();
        Self {
            sample_type: match texture.format().sample_type(None, None) {
                Some(whole @ (TextureSampleType::Uint | TextureSampleType::Sint)) => whole,
                // Depth can be bound as this too.
                _ => TextureSampleType::Float { filterable: false },
            },
            view_dimension: match (texture.dimension(), texture.depth_or_array_layers()) {
                (wgpu::TextureDimension::D1, _) => TextureViewDimension::D1,
                (wgpu::TextureDimension::D3, _) => TextureViewDimension::D3,
                (_, 1) => TextureViewDimension::D2,
                (_, 6) if gpu.is_gl() && is_square => TextureViewDimension::Cube,
                _ => TextureViewDimension::D2Array,
            },
            multisampled: texture.sample_count() > 1,
        }
    }

    pub fn is_cube(self) -> bool {
        self.view_dimension == TextureViewDimension::Cube
    }

    /// Declares `source`, and `fetch(vec3u)`, whose z is a layer or a slice. It takes bindings 0 and 1.
    pub fn wgsl(self) -> String {
        let scalar = wgsl_scalar(self.sample_type);
        let (texture, at) = match self.view_dimension {
            TextureViewDimension::Cube => {
                return format!("@group(0) @binding(0) var source: texture_cube<f32>;{FETCH_FROM_CUBE}\n");
            }
            TextureViewDimension::D1 => ("1d", "at.x"),
            TextureViewDimension::D3 => ("3d", "at"),
            TextureViewDimension::D2Array => ("2d_array", "at.xy, at.z"),
            _ if self.multisampled => ("multisampled_2d", "at.xy"),
            _ => ("2d", "at.xy"),
        };
        format!(
            "@group(0) @binding(0) var source: texture_{texture}<{scalar}>;\n\
             fn fetch(at: vec3u) -> vec4<{scalar}> {{ return textureLoad(source, {at}, 0); }}\n"
        )
    }

    /// For a fragment stage, with any further binding as number 2.
    pub fn layouts(self, gpu: &Gpu, further: Option<BindingType>) -> (wgpu::BindGroupLayout, wgpu::PipelineLayout) {
        let Self { sample_type, view_dimension, multisampled } = self;
        let texture = BindingType::Texture { sample_type, view_dimension, multisampled };
        let types = [texture, BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering)].into_iter().chain(further);
        let visibility = wgpu::ShaderStages::FRAGMENT;
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: &Vec<_> = &(0..).zip(types).map(entry).collect();
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let pipeline_layout = gpu.device.create_pipeline_layout(&descriptor);
        (layout, pipeline_layout)
    }

    /// With one level as `source`.
    pub fn bind(
        self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        (texture, level): (&wgpu::Texture, u32),
        further: Option<BindingResource>,
    ) -> wgpu::BindGroup {
        let view = super::resource::view_of(texture, self.view_dimension, Some(level), 0);
        let nearest = gpu.device.create_sampler(&Default::default());
        let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&nearest)];
        gpu.bind(layout, resources.into_iter().chain(further))
    }
}

pub fn wgsl_scalar(sample_type: TextureSampleType) -> &'static str {
    match sample_type {
        TextureSampleType::Uint => "u32",
        TextureSampleType::Sint => "i32",
        _ => "f32",
    }
}
