//! What the passes bind: uniforms with their layout and values, and buffers, textures, meshes and samplers.

use serde_json::{Value, json};

use super::{Translation, brief, word};
use crate::params::{Block, Field};
use crate::scene::Plan;
use crate::scene::mesh::{Part, Vertex};
use crate::scene::plan::{Resource, ResourceKind, Source};

/// A resource's own name, or that of one of its copies.
pub fn copy_name(plan: &Plan, source: Source) -> String {
    let name = source.resource().map_or("", |resource| &plan.resources[resource].name);
    match source {
        Source::Previous(_) => format!("{name}_previous"),
        Source::LastTurn { depth, .. } => format!("{name}_last_turn{depth}"),
        _ => name.into(),
    }
}

impl Translation<'_> {
    /// Adds a file with the bytes of each.
    pub(super) fn uniforms(&mut self) -> Vec<Value> {
        let (fields, inputs) = (&self.scene.fields, self.inputs);
        let field = |field: &Field| {
            let numbers =
                field.live_value(inputs).into_iter().map(|number| field.shape.scalar.format(number).parse().ok());
            brief(json!({
                "path": field.path,
                "type": fields.find(&field.path).ok().map(|node| &*node.type_name),
                "offset": field.offset,
                "value": numbers.collect::<Vec<Option<Value>>>(),
                "fed": field.active_feed(inputs.values).map(|feed| feed.name()),
            }))
        };
        let block = |block: &Block| {
            let (node, mut bytes) = (&fields.nodes[block.node], Vec::new());
            fields.pack(block, inputs, &mut bytes);
            json!({
                "name": node.name,
                "bytes": bytes.len(),
                "file": self.files.add(&node.name, "uniform.bin", bytes),
                "fields": fields.all[node.fields.clone()].iter().map(field).collect::<Vec<_>>(),
            })
        };
        fields.blocks.iter().map(block).collect()
    }

    /// Adds a file for whatever has contents from the start.
    pub(super) fn resources(&mut self) -> Vec<Value> {
        let plan = &self.scene.plan;
        let describe = |(index, resource): (usize, &Resource)| {
            let turns = (0..resource.turn_copies).map(|depth| Source::LastTurn { resource: index, depth });
            let copies = resource.keeps_previous.then_some(Source::Previous(index)).into_iter().chain(turns);
            let mut described = json!({"name": resource.name});
            if let (Value::Object(all), Value::Object(own)) =
                (&mut described, self.contents(resource, self.sizes[index]))
            {
                all.extend(own);
            }
            described["copies"] = copies.map(|copy| copy_name(plan, copy)).collect();
            brief(described)
        };
        plan.resources.iter().enumerate().map(describe).collect()
    }

    fn contents(&mut self, Resource { name, kind, .. }: &Resource, size: [u32; 3]) -> Value {
        let mut file = |extension, bytes: &[u8]| self.files.add(name, extension, bytes.to_vec());
        let (format, view) = (kind.format().map(word), kind.view().map(word));
        let part = |Part { indices, material }| {
            let (first, count) = (indices.start, indices.len());
            json!({"first_index": first, "indices": count, "material": material})
        };
        match kind {
            ResourceKind::Buffer { head, stride, clear } => {
                json!({"kind": "buffer", "bytes": head + stride * u64::from(size[0]), "stride": stride, "clear": clear})
            }
            ResourceKind::Texture { clear, makes_mipmaps, .. } => json!({
                "kind": "texture", "format": format, "view": view, "size": size, "levels": kind.levels(size),
                "makes_mipmaps": makes_mipmaps, "clear": clear,
            }),
            ResourceKind::Image(image) => json!({
                "kind": "image", "format": format, "view": view, "size": [image.0.width, image.0.height, image.0.layers],
                "levels": image.0.levels, "file": file("texels.bin", &image.0.texels),
            }),
            ResourceKind::Input { texture, .. } => {
                json!({"kind": "input", "input": word(texture), "format": format, "view": view, "size": size})
            }
            ResourceKind::Mesh(mesh) => json!({
                "kind": "mesh", "stride": size_of::<Vertex>(),
                "parts": mesh.0.parts_within(0..mesh.0.indices.len() as u32).map(part).collect::<Vec<_>>(),
                "vertices": file("vertices.bin", bytemuck::cast_slice(&mesh.0.vertices)),
                "indices": file("indices.bin", bytemuck::cast_slice(&mesh.0.indices)),
            }),
            ResourceKind::Constants(bytes) => json!({"kind": "constants", "file": file("uniform.bin", bytes)}),
            ResourceKind::Sampler(own) => json!({
                "kind": "sampler", "filter": word(own.filter), "address": own.address.map(word),
                "compare": own.compare.map(word), "anisotropy": own.anisotropy, "max_level": own.max_level,
            }),
        }
    }
}
