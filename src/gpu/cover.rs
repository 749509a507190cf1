//! Plumbing for Sward's own full-target draws: the window's picture, previews and the class's video.

use wgpu::TextureUsages;

/// A pipeline from a module that has one vertex and one fragment stage, and needs no fixed state.
pub fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: Option<&wgpu::PipelineLayout>,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    pipeline_of(device, (module, None), layout, format.into(), wgpu::PrimitiveTopology::TriangleList)
}

/// The fragment stage is named if there are several.
pub(super) fn pipeline_of(
    device: &wgpu::Device,
    (module, fragment): (&wgpu::ShaderModule, Option<&str>),
    layout: Option<&wgpu::PipelineLayout>,
    target: wgpu::ColorTargetState,
    topology: wgpu::PrimitiveTopology,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: fragment,
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Its bindings are laid out as the code has them.
pub(super) fn compute_pipeline(device: &wgpu::Device, wgsl: &str) -> wgpu::ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// A texture that can be drawn to, sampled and read back.
pub fn target(device: &wgpu::Device, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
    super::view::create_target(device, size, format, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC)
}

pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: Option<[f64; 4]>,
) -> wgpu::RenderPass<'a> {
    let color_attachments = &[Some(super::encode::color(view, None, clear, wgpu::StoreOp::Store))];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}
