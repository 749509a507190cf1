//! Plumbing for Sward's own full-target draws: the window's picture, previews and the class's video.

use wgpu::TextureUsages;

use super::Gpu;
use super::encode::{color, depth_attachment};

/// One triangle over the whole target.
pub(super) const VERTEX: &str = "@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2u(index) == vec2u(1, 2)), 0.0, 1.0);
}";

pub(super) fn module(device: &wgpu::Device, wgsl: &str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    })
}

/// A pipeline from a module that has one vertex and one fragment stage, and needs no fixed state.
pub fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: Option<&wgpu::PipelineLayout>,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    pipeline_of(device, (module, None), layout, format.into(), wgpu::PrimitiveTopology::TriangleList)
}

/// The fragment stage is named if there are several. It returns `frag_depth` if the target holds depths.
pub(super) fn pipeline_of(
    device: &wgpu::Device,
    (module, fragment): (&wgpu::ShaderModule, Option<&str>),
    layout: Option<&wgpu::PipelineLayout>,
    target: wgpu::ColorTargetState,
    topology: wgpu::PrimitiveTopology,
) -> wgpu::RenderPipeline {
    let depth_stencil = target.format.has_depth_aspect().then(|| wgpu::DepthStencilState {
        format: target.format,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Always),
        stencil: Default::default(),
        bias: Default::default(),
    });
    let colours = [Some(target)];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: fragment,
            compilation_options: Default::default(),
            targets: if depth_stencil.is_some() { &[] } else { &colours },
        }),
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Its bindings are laid out as the code has them.
pub(super) fn compute_pipeline(device: &wgpu::Device, wgsl: &str) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module(device, wgsl),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// A texture that can be drawn to, sampled and read back.
pub fn target(device: &wgpu::Device, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
    super::view::create_target(device, size, format, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC)
}

/// Depths are cleared to 1, whatever the colour.
pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: Option<[f64; 4]>,
) -> wgpu::RenderPass<'a> {
    let (is_depth, store) = (view.texture().format().has_depth_aspect(), wgpu::StoreOp::Store);
    let colours = [Some(color(view, None, clear, store))];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: if is_depth { &[] } else { &colours },
        depth_stencil_attachment: is_depth.then(|| depth_attachment(view, clear.is_some(), store)),
        ..Default::default()
    })
}

/// At once, with one such draw.
pub(super) fn fill(gpu: &Gpu, view: &wgpu::TextureView, pipeline: &wgpu::RenderPipeline, bindings: &wgpu::BindGroup) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = begin(&mut encoder, view, Some([0.0; 4]));
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, bindings, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
}
