//! A glTF file's materials. Nothing of them is read until a shader asks, so a fault there spoils no bare geometry.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use glam::Mat3;
use parking_lot::Mutex;
use serde_json::Value;

use super::gltf_json::{Document, item, uv_transform};
use super::gltf_storage::{Source, Storage};
use crate::manifest::{Address, Filter};
use crate::scene::image::Image;
use crate::scene::sampler::Sampling;

/// One of the textures that a material may have.
pub struct Slot {
    pub name: &'static str,
    /// Where a material names it.
    pointer: &'static str,
    pub is_srgb: bool,
    /// The texel that changes nothing, for a material without this texture.
    pub neutral: [u8; 4],
}

const fn slot(name: &'static str, pointer: &'static str, is_srgb: bool) -> Slot {
    Slot { name, pointer, is_srgb, neutral: [255; 4] }
}

pub static SLOTS: [Slot; 5] = [
    slot("base_color", "/pbrMetallicRoughness/baseColorTexture", true),
    slot("metallic_roughness", "/pbrMetallicRoughness/metallicRoughnessTexture", false),
    Slot { neutral: [128, 128, 255, 255], ..slot("normal", "/normalTexture", false) },
    slot("emissive", "/emissiveTexture", true),
    slot("occlusion", "/occlusionTexture", false),
];

const NEAREST: u64 = 9728;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

#[derive(Debug, Default)]
pub struct Materials {
    /// Of those that the mesh has, each one's index in the file; none for glTF's default material.
    pub used: Vec<Option<usize>>,
    /// Those whose transform of uv is in the vertices already.
    unpacked: HashSet<usize>,
    materials: Vec<Value>,
    textures: Value,
    images: Value,
    samplers: Value,
    storage: Storage,
    /// Images inside the file, by their index and by whether they are taken as sRGB.
    decoded: Mutex<HashMap<(usize, bool), Arc<Image>>>,
}

/// Where a material's texture comes from.
pub enum Picture {
    Neutral,
    File(PathBuf),
    Embedded(Arc<Image>),
}

#[derive(Clone, Copy)]
pub struct Material<'a> {
    file: &'a Materials,
    json: &'a Value,
    uv_transform: Mat3,
}

impl Materials {
    pub(super) fn new(document: Document, storage: Storage, used: Vec<Option<usize>>) -> Self {
        let primitives = document.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let unpacked = primitives.filter(|part| document.packs_uv(part)).filter_map(|part| part.material).collect();
        let Document { materials, textures, images, samplers, .. } = document;
        let storage = if images.is_null() { Storage::default() } else { storage };
        Self { used, unpacked, materials, textures, images, samplers, storage, decoded: Mutex::default() }
    }

    /// By its index in the file.
    pub fn get(&self, index: Option<usize>) -> Result<Material<'_>, String> {
        let json = index.map(|index| item("materials", &self.materials, index)).transpose()?;
        let transform = json.and_then(uv_transform).filter(|_| index.is_none_or(|at| !self.unpacked.contains(&at)));
        let uv_transform = transform.map_or(Mat3::IDENTITY, Mat3::from);
        Ok(Material { file: self, json: json.unwrap_or(&Value::Null), uv_transform })
    }

    fn image(&self, index: usize, is_srgb: bool) -> Result<Picture, String> {
        if let Some(known) = self.decoded.lock().get(&(index, is_srgb)) {
            return Ok(Picture::Embedded(known.clone()));
        }
        let decode = |bytes: &[u8]| Image::decode(bytes, is_srgb).map_err(|error| error.to_string());
        let json = &self.images[index];
        let image = match (json["uri"].as_str(), index_in(&json["bufferView"])) {
            (Some(uri), _) => match self.storage.source(uri)? {
                Source::File(path) => return Ok(Picture::File(path)),
                Source::Data(bytes) => decode(&bytes)?,
            },
            (None, Some(view)) => decode(self.storage.view(view)?.0)?,
            (None, None) => return Err("it has neither a `uri` nor a `bufferView`".into()),
        };
        Ok(Picture::Embedded(self.decoded.lock().entry((index, is_srgb)).or_insert(Arc::new(image)).clone()))
    }
}

impl Material<'_> {
    /// Its numbers, by the names that bind to them.
    pub fn factors(self) -> [(&'static str, Vec<f64>); 8] {
        let at = |pointer| self.json.pointer(pointer).unwrap_or(&Value::Null);
        let number = |pointer, otherwise| at(pointer).as_f64().unwrap_or(otherwise);
        let colour = |pointer, otherwise: [f64; 4], scale: f64| {
            (0..4).map(|index| scale * at(pointer)[index].as_f64().unwrap_or(otherwise[index])).collect()
        };
        let glow = number("/extensions/KHR_materials_emissive_strength/emissiveStrength", 1.0);
        [
            ("base_color_factor", colour("/pbrMetallicRoughness/baseColorFactor", [1.0; 4], 1.0)),
            ("metallic_factor", vec![number("/pbrMetallicRoughness/metallicFactor", 1.0)]),
            ("roughness_factor", vec![number("/pbrMetallicRoughness/roughnessFactor", 1.0)]),
            ("emissive_factor", colour("/emissiveFactor", [0.0; 4], glow)),
            ("normal_scale", vec![number("/normalTexture/scale", 1.0)]),
            ("occlusion_strength", vec![number("/occlusionTexture/strength", 1.0)]),
            ("alpha_cutoff", vec![if self.json["alphaMode"] == "MASK" { number("/alphaCutoff", 0.5) } else { 0.0 }]),
            ("uv_transform", self.uv_transform.to_cols_array().map(f64::from).to_vec()),
        ]
    }

    pub fn moves_uv(self) -> bool {
        self.uv_transform != Mat3::IDENTITY
    }

    pub fn has(self, slot: &Slot) -> bool {
        self.texture(slot).is_some()
    }

    /// Whether a texture goes by other coordinates than the first, which alone a mesh has.
    pub fn needs_other_uv(self, slot: &Slot) -> bool {
        self.json.pointer(slot.pointer).and_then(|info| index_in(&info["texCoord"])).is_some_and(|set| set > 0)
    }

    pub fn picture(self, slot: &Slot) -> Result<Picture, String> {
        let Some(texture) = self.texture(slot) else { return Ok(Picture::Neutral) };
        let image = index_in(&self.file.textures[texture]["source"]);
        let image = image.ok_or_else(|| format!("textures[{texture}] has no PNG or JPEG; export it with those"))?;
        self.file.image(image, slot.is_srgb).map_err(|cause| format!("images[{image}]: {cause}"))
    }

    pub fn sampling(self, slot: &Slot) -> Sampling {
        let index = self.texture(slot).and_then(|texture| index_in(&self.file.textures[texture]["sampler"]));
        let sampler = index.map_or(&Value::Null, |index| &self.file.samplers[index]);
        let address = ["wrapS", "wrapT"].map(|axis| match sampler[axis].as_u64() {
            Some(CLAMP_TO_EDGE) => Address::Clamp,
            Some(MIRRORED_REPEAT) => Address::Mirror,
            _ => Address::Repeat,
        });
        let (filter, anisotropy) =
            if sampler["magFilter"] == NEAREST { (Filter::Nearest, 1) } else { (Filter::Linear, 8) };
        Sampling { filter, address, compare: None, anisotropy, max_level: None }
    }

    fn texture(self, slot: &Slot) -> Option<usize> {
        index_in(&self.json.pointer(slot.pointer)?["index"])
    }
}

fn index_in(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}
