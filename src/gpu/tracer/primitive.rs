//! The vertices behind a fragment.

use std::ops::Range;

use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use crate::diagnostic::Diagnostic;
use crate::gpu::resource::Object;
use crate::gpu::step::{self, Step};
use crate::gpu::{Gpu, Program};
use crate::manifest::Topology;
use crate::scene::mesh::Mesh;
use crate::scene::plan::Asset;

/// A million triangles, whose vertices then come to 240 MB.
const MAX_INDICES: usize = 3_000_000;

/// A mesh with a vertex for each index. Triangles that share their first vertex could not be told apart otherwise.
#[derive(Clone)]
pub struct Unshared {
    pub mesh: Asset<Mesh>,
    /// What an indirect draw adds to each index.
    pub base: u32,
    pub object: Object,
    /// The index that each vertex stands for.
    pub indices: wgpu::Buffer,
}

impl Unshared {
    pub fn new(gpu: &Gpu, mesh: Asset<Mesh>, base: u32) -> Result<Self, Diagnostic> {
        if mesh.0.indices.len() > MAX_INDICES {
            return Err(Diagnostic::error(format!(
                "a pixel can be traced only in meshes of up to {} triangles",
                MAX_INDICES / 3
            )));
        }
        let buffer = |contents: &[u8], usage| {
            gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let indices: Vec<_> = mesh.0.indices.iter().map(|index| index.wrapping_add(base)).collect();
        let vertices: Vec<_> =
            indices.iter().map(|&index| mesh.0.vertices.get(index as usize).copied().unwrap_or_default()).collect();
        let in_order: Vec<_> = (0..indices.len() as u32).collect();
        let object = Object::Mesh {
            vertices: buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(&in_order), BufferUsages::INDEX),
        };
        Ok(Self { mesh, base, object, indices: buffer(bytemuck::cast_slice(&indices), BufferUsages::VERTEX) })
    }

    pub fn index(&self, place: u32) -> u32 {
        self.mesh.0.indices.get(place as usize).map_or(0, |index| index.wrapping_add(self.base))
    }
}

/// The vertices of the primitive that has this provoking vertex, and a step that draws little more than that.
pub fn around(gpu: &Gpu, program: &Program, step: &Step, provoking: u32, instance: u32) -> (Range<u32>, Step) {
    let pass = program.pass(step.pipeline);
    let (corners, is_strip) = match pass.raster().map(|raster| raster.topology) {
        Some(Topology::Triangles) => (3, false),
        Some(Topology::TriangleStrip) => (3, true),
        Some(Topology::Lines) => (2, false),
        Some(Topology::LineStrip) => (2, true),
        _ => (1, false),
    };
    let (start, offset) = (step.starts[0], provoking.saturating_sub(step.starts[0]));
    let first = match (is_strip, gpu.info.backend) {
        (false, _) => offset / corners * corners,
        // OpenGL's provoking vertex is the last.
        (true, wgpu::Backend::Gl) => offset.saturating_sub(corners - 1),
        (true, _) => offset,
    };
    let from = match is_strip {
        _ if step::numbers_primitives(program, pass) => 0,
        // Every second triangle is wound the other way.
        true => first & !1,
        false => first,
    };
    let own = Step { amount: Some([first + corners - from, 1, 1]), starts: [start + from, instance, 0], ..*step };
    (start + first..start + first + corners, own)
}
