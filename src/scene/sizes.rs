//! The sizes that a plan's formulas come to, checked before anything is allocated.

use super::Scene;
use super::count::Scope;
use super::plan::{Pass, Plan, Resource, ResourceKind, Smoothing};
use crate::diagnostic::Diagnostic;
use crate::params::Inputs;

/// For the resources of one instance together.
pub const MAX_BYTES: u64 = 2 << 30;

impl Scene {
    /// The size of each resource, within the limits of a device and of Sward.
    pub fn sizes(&self, inputs: &Inputs, limits: &wgpu::Limits) -> Result<Vec<[u32; 3]>, Diagnostic> {
        let (mut sizes, mut total) = (Vec::new(), 0);
        for (index, resource) in self.plan.resources.iter().enumerate() {
            let size = resource.size.size(&Scope::new(&self.fields, inputs, &sizes)).map(|side| side.max(1));
            let (bytes, axes) =
                (resource.kind.bytes(size), if resource.kind.is_layered() { 2 } else { resource.size.parts });
            let refuse = |cause: String| Err(resource.place.error(format!("`{}` {cause}", resource.name)));
            let max_side = if axes == 3 { limits.max_texture_dimension_3d } else { limits.max_texture_dimension_2d };
            let max_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
            if matches!(resource.kind, ResourceKind::Buffer { .. }) && bytes > max_buffer {
                return refuse(format!(
                    "would take {} MiB, and the limit for a buffer is {} MiB",
                    bytes >> 20,
                    max_buffer >> 20
                ));
            }
            if resource.kind.format().is_some() && size[..axes].iter().any(|&side| side > max_side) {
                return refuse(format!("would be {:?} texels, and the limit is {max_side} a side", &size[..axes]));
            }
            let (layers, max_layers) =
                (resource.kind.layers(size), limits.max_texture_array_layers.min(u16::MAX.into()));
            if layers > max_layers {
                return refuse(format!("would have {layers} layers, and the limit is {max_layers}"));
            }
            if resource.kind.is_cube() && size[0] != size[1] {
                return refuse(format!("is a cube, and its faces would not be square but {:?}", &size[..2]));
            }
            let has_samples = |pass: &Pass| {
                pass.attachments().any(|target| target == index)
                    && pass.raster().is_some_and(|raster| raster.smoothing == Smoothing::Usual)
            };
            let samples = if self.plan.passes.iter().any(has_samples) { 4 } else { 0 };
            total += resource.bytes(size).saturating_add(bytes.saturating_mul(samples)).min(MAX_BYTES + 1);
            if total > MAX_BYTES {
                return refuse(format!(
                    "would take {} MiB, and a scene is limited to {} MiB in all",
                    bytes >> 20,
                    MAX_BYTES >> 20
                ));
            }
            sizes.push(size);
        }
        Ok(sizes)
    }

    /// What is wrong with its sizes, counts, levels and layers, as far as that shows without a device.
    pub fn check_counts(&self, inputs: &Inputs, limits: &wgpu::Limits) -> Result<(), Diagnostic> {
        let sizes = self.sizes(inputs, limits)?;
        let scope = Scope::new(&self.fields, inputs, &sizes);
        Plan::ORDER.into_iter().try_for_each(|when| self.plan.schedule(when, &scope).map(drop))
    }
}

impl Resource {
    /// With its copies.
    pub fn bytes(&self, size: [u32; 3]) -> u64 {
        self.kind.bytes(size).saturating_mul(1 + u64::from(self.keeps_previous) + self.turn_copies as u64)
    }
}

impl ResourceKind {
    pub fn bytes(&self, size: [u32; 3]) -> u64 {
        let elements = |size: [u32; 3]| size.into_iter().fold(1, |all: u64, side| all.saturating_mul(side.into()));
        match self {
            // A binding's size is a multiple of 4.
            Self::Buffer { head, stride, .. } => (head + stride * elements(size)).next_multiple_of(4),
            Self::Texture { format, .. } => {
                let level = |level: u32| {
                    let [width, height, depth] = size.map(|side| (side >> level).max(1));
                    elements([width, height, if self.is_layered() { size[2] } else { depth }])
                };
                let texels = (0..self.levels(size)).map(level).fold(0, u64::saturating_add);
                texels.saturating_mul(format.block_copy_size(None).unwrap_or(4).into())
            }
            Self::Image(image) => image.0.bytes(),
            Self::Input { texture, .. } => {
                elements(size) * u64::from(texture.format().block_copy_size(None).unwrap_or(4))
            }
            Self::Mesh(mesh) => (size_of_val(&mesh.0.vertices[..]) + size_of_val(&mesh.0.indices[..])) as u64,
            Self::Constants(bytes) => bytes.len() as u64,
            Self::Sampler { .. } => 0,
        }
    }
}
