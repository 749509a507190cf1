//! Copying by a dispatch. Between two other dispatches that costs the host a tenth of what a copy does, which has to end
//! their pass and begin another.

use super::Gpu;
use super::fetch::wgsl_scalar;
use super::resource::{Object, view_of};
use crate::scene::format_name;

/// With more, the GPU's time outweighs the host's.
const MOST_TEXELS_OR_WORDS: u64 = 1 << 19;

const OF_BUFFER: &str = "@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> copy: array<u32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&copy) { copy[id.x] = source[id.x]; }
}";

pub struct Copier {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: [u32; 3],
}

impl Copier {
    /// For a small buffer, or a small storage texture that is 2D or an array and has one level.
    pub fn new(gpu: &Gpu, from: &Object, to: &Object) -> Option<Self> {
        let (wgsl, objects, workgroups) = match (from, to) {
            (Object::Buffer(buffer), _) if buffer.size() / 4 <= MOST_TEXELS_OR_WORDS => {
                (OF_BUFFER.to_owned(), [from.clone(), to.clone()], [buffer.size().div_ceil(4 * 64) as u32, 1, 1])
            }
            (Object::Texture(from), Object::Texture(to)) if suits(from.texture()) && !gpu.is_gl() => {
                let layers =
                    |it: &wgpu::TextureView| view_of(it.texture(), wgpu::TextureViewDimension::D2Array, None, 0);
                let (texture, objects) = (from.texture(), [from, to].map(layers).map(Object::Texture));
                let workgroups =
                    [texture.width().div_ceil(8), texture.height().div_ceil(8), texture.depth_or_array_layers()];
                (of_texture(texture.format()), objects, workgroups)
            }
            _ => return None,
        };
        let pipeline = pipeline(gpu, wgsl);
        let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), objects.iter().map(Object::binding));
        Some(Self { pipeline, bindings, workgroups })
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass) {
        let [x, y, z] = self.workgroups;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(x, y, z);
    }
}

fn suits(texture: &wgpu::Texture) -> bool {
    let texels = u64::from(texture.width()) * u64::from(texture.height()) * u64::from(texture.depth_or_array_layers());
    texture.usage().contains(wgpu::TextureUsages::STORAGE_BINDING)
        && (texture.dimension(), texture.mip_level_count()) == (wgpu::TextureDimension::D2, 1)
        && texels <= MOST_TEXELS_OR_WORDS
}

fn of_texture(format: wgpu::TextureFormat) -> String {
    let scalar = wgsl_scalar(format.sample_type(None, None).unwrap_or_default());
    format!(
        "@group(0) @binding(0) var source: texture_2d_array<{scalar}>;
        @group(0) @binding(1) var copy: texture_storage_2d_array<{}, write>;
        @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {{
            if all(id.xy < textureDimensions(copy)) {{ textureStore(copy, id.xy, id.z, textureLoad(source, id.xy, id.z, 0)); }}
        }}",
        format_name(format)
    )
}

fn pipeline(gpu: &Gpu, wgsl: String) -> wgpu::ComputePipeline {
    let mut known = gpu.pipelines.copiers.lock();
    known.iter().find(|(own, _)| *own == wgsl).map(|(_, pipeline)| pipeline.clone()).unwrap_or_else(|| {
        let pipeline = super::cover::compute_pipeline(&gpu.device, &wgsl);
        known.push((wgsl, pipeline.clone()));
        pipeline
    })
}
