//! The sizes that a plan's formulas come to, checked before anything is allocated.

use super::Scene;
use super::count::Scope;
use super::plan::ResourceKind;
use crate::diagnostic::Diagnostic;
use crate::params::Inputs;

/// For the resources of one instance together.
const MAX_BYTES: u64 = 2 << 30;

impl Scene {
    /// The size of each resource, within the limits of a device and of Sward.
    pub fn sizes(&self, inputs: &Inputs, limits: &wgpu::Limits) -> Result<Vec<[u32; 3]>, Diagnostic> {
        let (mut sizes, mut total) = (Vec::new(), 0);
        for resource in &self.plan.resources {
            let size =
                resource.size.size(&Scope { fields: &self.fields, inputs, sizes: &sizes }).map(|side| side.max(1));
            let (bytes, axes) = (resource.kind.bytes(size), resource.size.parts);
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
            if resource.kind.format().is_some() && size.iter().any(|&side| side > max_side) {
                return refuse(format!("would be {:?} texels, and the limit is {max_side} a side", &size[..axes]));
            }
            total += bytes.min(MAX_BYTES + 1) * (1 + u64::from(resource.keeps_previous));
            if total > MAX_BYTES {
                return refuse(format!(
                    "would take {} MiB, and a scene is limited to {} MiB in all",
                    bytes >> 20,
                    MAX_BYTES >> 20
                ));
            }
            sizes.push(size);
        }
        for pass in &self.plan.passes {
            let targets: Vec<_> = pass.attachments().map(|target| &sizes[target][..2]).collect();
            if targets.iter().any(|size| *size != targets[0]) {
                return Err(pass
                    .place
                    .error(format!("`{}` draws to targets of different sizes: {targets:?}", pass.name)));
            }
        }
        Ok(sizes)
    }
}

impl ResourceKind {
    pub fn bytes(&self, size: [u32; 3]) -> u64 {
        let elements = size.into_iter().fold(1, |product: u64, side| product.saturating_mul(side.into()));
        match self {
            // A binding's size is a multiple of 4.
            Self::Buffer { head, stride, .. } => (head + stride * elements).next_multiple_of(4),
            Self::Texture { format, .. } => elements.saturating_mul(format.block_copy_size(None).unwrap_or(4).into()),
            Self::Image(image) => image.0.bytes(),
            Self::Input { texture, .. } => elements * u64::from(texture.format().block_copy_size(None).unwrap_or(4)),
            Self::Mesh(mesh) => (size_of_val(&mesh.0.vertices[..]) + size_of_val(&mesh.0.indices[..])) as u64,
            Self::Sampler { .. } => 0,
        }
    }
}
