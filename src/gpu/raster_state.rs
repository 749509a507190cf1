//! The fixed state of a render pipeline.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites};

use super::recipe::Role;
use super::tracer::NAME_FORMATS;
use super::view::DEPTH_FORMAT;
use super::{BuildOptions, Gpu};
use crate::manifest::{Blend, Cull, Depth, Topology};
use crate::scene::Scene;
use crate::scene::plan::Raster;
use crate::shader::rewrite::record::Blending;

#[derive(Clone, Hash)]
pub struct RasterState<'a> {
    pub generated_vertex: Option<&'a str>,
    pub attributes: Option<&'a [wgpu::VertexAttribute]>,
    /// Where a second buffer gives each vertex the index that it stands for.
    pub index_location: Option<u32>,
    pub primitive: wgpu::PrimitiveState,
    pub targets: Vec<Option<wgpu::ColorTargetState>>,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

impl<'a> RasterState<'a> {
    pub fn new(gpu: &Gpu, scene: &Scene, raster: &'a Raster, options: &BuildOptions, role: Role) -> Self {
        let format = |index: usize| scene.plan.resources[index].kind.format();
        let blend = blend_state(raster.blend).filter(|_| matches!(role, Role::Plain));
        let target = |format, write_mask| wgpu::ColorTargetState { format, blend, write_mask };
        let (mut targets, depth_format, samples) = if raster.draws_to_screen() || matches!(role, Role::Shows(_)) {
            let written = match role {
                Role::Hidden => ColorWrites::empty(),
                Role::Shows(_) if options.format.block_copy_size(None) > Some(4) => ColorWrites::ALL,
                // The picture stays opaque, whatever alpha the shader returns. A partial mask also
                // keeps lavapipe from compiling the shader a second time for fully covered tiles.
                _ => ColorWrites::COLOR,
            };
            let depth_format = options.has_depth(scene).then_some(DEPTH_FORMAT);
            (vec![Some(target(options.format, written))], depth_format, options.screen_samples(scene))
        } else {
            let targets =
                raster.targets.iter().map(|&index| format(index).map(|format| target(format, ColorWrites::ALL)));
            // A trace goes by the middle of the pixel.
            let samples = if matches!(role, Role::Records(_)) { 1 } else { options.target_samples(gpu, scene, raster) };
            (targets.collect(), raster.depth_target.and_then(format), samples)
        };
        let records = matches!(role, Role::Records(_));
        if records {
            targets = NAME_FORMATS.map(|format| Some(format.into())).to_vec();
        }
        let is_free = |location: &u32| raster.attributes.iter().all(|attribute| attribute.shader_location != *location);
        let topology = match raster.topology {
            Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            Topology::TriangleStrip => wgpu::PrimitiveTopology::TriangleStrip,
            Topology::Lines => wgpu::PrimitiveTopology::LineList,
            Topology::LineStrip => wgpu::PrimitiveTopology::LineStrip,
            Topology::Points => wgpu::PrimitiveTopology::PointList,
        };
        Self {
            generated_vertex: raster.generated_vertex.as_deref(),
            attributes: raster.mesh.map(|_| &raster.attributes[..]),
            index_location: raster.mesh.filter(|_| records).and_then(|_| (0..).find(is_free)),
            primitive: wgpu::PrimitiveState {
                topology,
                strip_index_format: (topology.is_strip() && raster.mesh.is_some()).then_some(wgpu::IndexFormat::Uint32),
                cull_mode: match raster.cull {
                    Cull::Off => None,
                    Cull::Back => Some(wgpu::Face::Back),
                    Cull::Front => Some(wgpu::Face::Front),
                },
                ..Default::default()
            },
            depth: depth_format.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(raster.depth == Depth::Write),
                depth_compare: Some(match raster.depth {
                    Depth::Off => wgpu::CompareFunction::Always,
                    Depth::Test | Depth::Write => wgpu::CompareFunction::LessEqual,
                }),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    constant: raster.depth_bias.constant,
                    slope_scale: raster.depth_bias.slope,
                    clamp: raster.depth_bias.clamp,
                },
            }),
            targets,
            samples,
        }
    }

    /// For a compute pass that is drawn.
    pub fn for_texels(format: Option<wgpu::TextureFormat>) -> Self {
        Self {
            generated_vertex: Some(super::cover::VERTEX),
            attributes: None,
            index_location: None,
            primitive: Default::default(),
            targets: vec![format.map(Into::into)],
            depth: None,
            samples: 1,
        }
    }

    /// For the same draw on a sheet of marks.
    pub fn for_marks(&self) -> Self {
        Self { targets: vec![Some(mark_target(super::marks::SHEET_FORMAT))], depth: None, samples: 1, ..self.clone() }
    }

    /// For the same vertices, as points.
    pub fn into_points(self) -> Self {
        let topology = wgpu::PrimitiveTopology::PointList;
        Self { primitive: wgpu::PrimitiveState { topology, ..Default::default() }, ..self }
    }

    /// For the same render pass, whose targets it leaves alone.
    pub fn without_effect(&self) -> Self {
        let mut check = self.clone();
        for target in check.targets.iter_mut().flatten() {
            (target.blend, target.write_mask) = (None, ColorWrites::empty());
        }
        if let Some(depth) = &mut check.depth {
            (depth.depth_write_enabled, depth.depth_compare) = (Some(false), Some(wgpu::CompareFunction::Always));
            depth.bias = Default::default();
        }
        check
    }
}

pub fn mark_target(format: wgpu::TextureFormat) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState { blend: blend_state(Blend::Max), ..format.into() }
}

/// What a fragment returns that leaves no mark at all, if there is such a colour.
pub fn neutral_colour(raster: &Raster) -> Option<Blending> {
    let (colour, alpha) = match raster.blend {
        _ if raster.depth == Depth::Write || raster.targets.len() > 1 => return None,
        Blend::Replace | Blend::Min | Blend::Max => return None,
        Blend::Alpha => (None, Some(0.0)),
        Blend::Premultiplied => (Some(0.0), Some(0.0)),
        Blend::Add => (Some(0.0), None),
        Blend::Multiply => (Some(1.0), None),
    };
    Some([colour, colour, colour, alpha])
}

fn blend_state(blend: Blend) -> Option<BlendState> {
    let both = |src_factor, dst_factor, operation| {
        let component = BlendComponent { src_factor, dst_factor, operation };
        BlendState { color: component, alpha: component }
    };
    Some(match blend {
        Blend::Replace => return None,
        Blend::Alpha => BlendState::ALPHA_BLENDING,
        Blend::Premultiplied => BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        Blend::Add => both(BlendFactor::One, BlendFactor::One, BlendOperation::Add),
        Blend::Multiply => both(BlendFactor::Dst, BlendFactor::Zero, BlendOperation::Add),
        Blend::Max => both(BlendFactor::One, BlendFactor::One, BlendOperation::Max),
        Blend::Min => both(BlendFactor::One, BlendFactor::One, BlendOperation::Min),
    })
}
