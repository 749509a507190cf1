//! glTF and OBJ files, flattened into one left-handed, indexed triangle list.

mod completion;
mod gltf;
mod gltf_json;
mod gltf_storage;
pub mod materials;
mod obj;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::{Mat3, Mat4, Vec3};

use self::materials::Materials;
use crate::names::plain_name;
use crate::sources::{self, Reader};

const MAX_VERTICES: usize = 3_000_000;
const MAX_INDICES: usize = 6 * MAX_VERTICES;

/// The attributes in the order in which a [`Vertex`] holds them, each with the names that bind to it.
pub const ATTRIBUTES: [&[&str]; 5] = [
    &["position", "pos"],
    &["normal"],
    &["tangent"],
    &["uv", "texcoord", "texcoords", "uv0", "texcoord0"],
    &["color", "colour", "color0"],
];

pub type Vertex = [[f32; 4]; ATTRIBUTES.len()];
pub const POSITION: usize = 0;
pub const NORMAL: usize = 1;
pub const TANGENT: usize = 2;
pub const UV: usize = 3;
pub const COLOR: usize = 4;
const BLANK: Vertex = [[0.0; 4], [0.0; 4], [0.0; 4], [0.0; 4], [1.0; 4]];

#[derive(Debug, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Which attributes the file supplies, for any of its parts.
    pub has: [bool; ATTRIBUTES.len()],
    /// The file has lines or points too, which are left out.
    pub lacks_lines: bool,
    /// Only a glTF file has them.
    pub materials: Option<Arc<Materials>>,
    /// In order, and without gaps, if there are `materials`.
    parts: Vec<Part>,
    flat_shaded: OnceLock<Result<Option<Arc<Mesh>>, String>>,
    with_tangents: OnceLock<Option<Arc<Mesh>>>,
}

/// Triangles in a row that share a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub indices: Range<u32>,
    /// Among [`Materials::used`].
    pub material: usize,
}

/// The attribute that a vertex input of this name binds to.
pub fn attribute_named(name: &str) -> Option<usize> {
    ATTRIBUTES.iter().position(|names| names.contains(&plain_name(name).as_str()))
}

impl Mesh {
    pub fn decode(reader: &mut Reader, path: &Path, bytes: &[u8]) -> Result<Self, String> {
        let mesh = match sources::extension(path).as_str() {
            "glb" | "gltf" => gltf::read(reader, path, bytes)?,
            "obj" => obj::read(&crate::sources::decode(bytes).0)?,
            _ => return Err("a mesh is a .glb, .gltf or .obj file".into()),
        };
        if mesh.indices.is_empty() { Err("it has no triangles".into()) } else { Ok(mesh) }
    }

    /// Whether a vertex input can read this attribute. Colours are else white, normals flat, and tangents follow uv.
    /// A glTF file whose materials are plain colours has no uv, and a shader for materials must draw it too.
    pub fn supplies(&self, attribute: usize) -> bool {
        self.has[attribute] || matches!(attribute, NORMAL | COLOR) || self.has[UV] || self.materials.is_some()
    }

    /// These indices, cut where the material changes.
    pub fn parts_within(&self, indices: Range<u32>) -> impl Iterator<Item = Part> {
        let first = self.parts.partition_point(|part| part.indices.end <= indices.start);
        let parts = self.parts[first..].iter().take_while(move |part| part.indices.start < indices.end);
        parts.map(move |part| Part {
            indices: part.indices.start.max(indices.start)..part.indices.end.min(indices.end),
            ..*part
        })
    }

    /// That of the first triangle that has it.
    pub fn material_of_vertex(&self, vertex: u32) -> Option<usize> {
        let at = self.indices.iter().position(|&index| index == vertex)? as u32;
        Some(self.parts_within(at..at + 1).next()?.material)
    }

    /// Gives a material to the triangles that have none yet.
    fn end_part(&mut self, material: usize) {
        let (start, end) = (self.parts.last().map_or(0, |last| last.indices.end), self.indices.len() as u32);
        match self.parts.last_mut() {
            Some(last) if last.material == material => last.indices.end = end,
            _ => self.parts.extend((start < end).then_some(Part { indices: start..end, material })),
        }
    }

    fn blank(vertices: usize) -> Result<Self, String> {
        check_size(vertices, 0).map(|()| Self { vertices: vec![BLANK; vertices], ..Self::default() })
    }

    fn append(&mut self, part: &Self, transform: Mat4) -> Result<(), String> {
        check_size(self.vertices.len() + part.vertices.len(), self.indices.len() + part.indices.len())?;
        if part.indices.iter().any(|&index| index as usize >= part.vertices.len()) {
            return Err("an index points past its vertices".into());
        }
        let (first, is_mirrored) = (self.vertices.len() as u32, transform.determinant() < 0.0);
        for &[a, b, c] in part.indices.as_chunks().0 {
            self.indices.extend(if is_mirrored { [c, b, a] } else { [a, b, c] }.map(|index| first + index));
        }
        // Both formats are right-handed. Negating z keeps the look, and the winding on screen.
        let transform = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)) * transform;
        self.vertices.extend(part.vertices.iter().map(transform_vertex(transform)));
        self.has = std::array::from_fn(|attribute| self.has[attribute] || part.has[attribute]);
        Ok(())
    }
}

fn transform_vertex(transform: Mat4) -> impl Fn(&Vertex) -> Vertex {
    let (normals, sign) = (Mat3::from_mat4(transform).inverse().transpose(), transform.determinant().signum());
    move |&vertex| {
        let [position, normal, tangent] = [POSITION, NORMAL, TANGENT].map(|at| Vec3::from_slice(&vertex[at]));
        let (mut moved, handedness) = (vertex, vertex[TANGENT][3] * sign);
        moved[POSITION] = transform.transform_point3(position).extend(1.0).into();
        moved[NORMAL] = (normals * normal).normalize_or_zero().extend(0.0).into();
        moved[TANGENT] = transform.transform_vector3(tangent).normalize_or_zero().extend(handedness).into();
        moved
    }
}

fn check_size(vertices: usize, indices: usize) -> Result<(), String> {
    match vertices <= MAX_VERTICES && indices <= MAX_INDICES {
        true => Ok(()),
        false => Err(format!("a mesh is limited to {MAX_VERTICES} vertices and {} triangles", MAX_INDICES / 3)),
    }
}
