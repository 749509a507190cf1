//! Uploading the textures that the app fills.

use super::Gpu;
use super::resource::Allocated;
use crate::manifest::When;
use crate::params::Inputs;
use crate::scene::Plan;

/// Those that passes of one kind read. Takes effect at the start of the next submit.
pub(super) fn write(gpu: &Gpu, plan: &Plan, resources: &[Allocated], when: When, inputs: &Inputs) {
    for (index, input) in plan.inputs_read(when) {
        let Some(texture) = resources[index].current.texture().map(wgpu::TextureView::texture) else { continue };
        let texels = input.texels(inputs);
        let bytes_per_row = Some(texels.len() as u32 / texture.height());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        gpu.queue.write_texture(texture.as_image_copy(), &texels, layout, texture.size());
    }
}

/// The same into new textures, so that a frame that is under way keeps its own.
pub(super) fn write_apart(gpu: &Gpu, plan: &Plan, resources: &mut [Allocated], when: When, inputs: &Inputs) {
    for (index, input) in plan.inputs_read(when) {
        let [width, height] = input.size();
        resources[index] = Allocated::new(gpu, &plan.resources[index], [width, height, 1]);
    }
    write(gpu, plan, resources, when, inputs);
}
