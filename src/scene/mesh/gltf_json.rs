//! The parts of glTF's JSON that make its geometry. The rest is skipped or left untyped, so it cannot spoil a file.

use std::collections::HashMap;

use glam::{Affine2, Mat4, Quat, Vec2, Vec3};
use serde::Deserialize;
use serde_json::Value;

pub const QUANTISATION: &str = "KHR_mesh_quantization";

/// Accessors by semantic.
type Attributes = HashMap<String, usize>;

/// An entry of one of the file's tables.
pub fn item<'a, T>(table: &str, items: &'a [T], index: usize) -> Result<&'a T, String> {
    items.get(index).ok_or_else(|| format!("there is no {table}[{index}]"))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub extensions_required: Vec<String>,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub materials: Vec<Value>,
    pub textures: Value,
    pub images: Value,
    pub samplers: Value,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
}

impl Document {
    fn is_quantised(&self) -> bool {
        self.extensions_required.iter().any(|name| name == QUANTISATION)
    }

    /// Whether its uv are integers, which mean nothing until its material has moved them.
    pub fn packs_uv(&self, primitive: &Primitive) -> bool {
        let uv = primitive.attributes.get("TEXCOORD_0").and_then(|&index| self.accessors.get(index));
        self.is_quantised() && uv.is_some_and(|uv| uv.component_type != Accessor::FLOAT)
    }

    /// Marks as `normalized` the integers that can only be fractions, which some tools forget to do.
    pub fn normalise_fractions(&mut self) {
        let semantics = if self.is_quantised() { &["COLOR_0"][..] } else { &["COLOR_0", "TEXCOORD_0"] };
        for primitive in self.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            for &index in semantics.iter().filter_map(|semantic| primitive.attributes.get(*semantic)) {
                if let Some(accessor) = self.accessors.get_mut(index) {
                    accessor.normalized = true;
                }
            }
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub matrix: Option<[f32; 16]>,
    pub translation: [f32; 3],
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    pub extensions: NodeExtensions,
}

impl Node {
    pub fn transform(&self) -> Mat4 {
        let rotation = self.rotation.map_or(Quat::IDENTITY, Quat::from_array);
        let scale = self.scale.map_or(Vec3::ONE, Vec3::from);
        let composed = Mat4::from_scale_rotation_translation(scale, rotation, self.translation.into());
        self.matrix.as_ref().map_or(composed, Mat4::from_cols_array)
    }

    pub fn is_visible(&self) -> bool {
        self.extensions.visibility["visible"] != false
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    visibility: Value,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<Attributes>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

impl Accessor {
    pub const FLOAT: u32 = 5126;

    /// How many numbers make an element.
    pub fn width(&self) -> Option<usize> {
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        widths.into_iter().find(|(kind, _)| *kind == self.kind).map(|(_, width)| width)
    }
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparseList,
    pub values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseList {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    #[serde(default)]
    pub byte_stride: usize,
}

#[derive(Deserialize)]
pub struct Buffer {
    /// None for a `.glb`'s binary part.
    pub uri: Option<String>,
}

/// What a material does to uv before it reads its main texture.
pub fn uv_transform(material: &Value) -> Option<Affine2> {
    let textures = [
        &material["pbrMetallicRoughness"]["baseColorTexture"],
        &material["normalTexture"],
        &material["emissiveTexture"],
    ];
    let transform = textures.into_iter().find_map(|texture| texture["extensions"].get("KHR_texture_transform"))?;
    let pair = |key, otherwise| <[f32; 2]>::deserialize(&transform[key]).map_or(otherwise, Vec2::from);
    let angle = -transform["rotation"].as_f64().unwrap_or(0.0) as f32;
    Some(Affine2::from_scale_angle_translation(pair("scale", Vec2::ONE), angle, pair("offset", Vec2::ZERO)))
}
