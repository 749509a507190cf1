//! glTF and OBJ files, flattened into one left-handed, indexed triangle list.

mod gltf;
mod gltf_json;
mod obj;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::{Mat3, Mat4, Vec3};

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
    flat_shaded: OnceLock<Result<Option<Arc<Mesh>>, String>>,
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

    /// Whether a vertex input can read this attribute. Colours are else white, and normals flat.
    pub fn supplies(&self, attribute: usize) -> bool {
        self.has[attribute] || matches!(attribute, NORMAL | COLOR)
    }

    /// The mesh with its face's normal at each corner that has none; nothing if all have one.
    ///
    /// Faces can then share fewer vertices, so it is made only for a shader that reads normals.
    pub fn with_flat_normals(&self) -> Result<Option<Arc<Self>>, String> {
        let is_lacking = || self.vertices.iter().any(|vertex| vertex[NORMAL] == BLANK[NORMAL]);
        self.flat_shaded.get_or_init(|| is_lacking().then(|| self.flat_shade().map(Arc::new)).transpose()).clone()
    }

    fn flat_shade(&self) -> Result<Self, String> {
        let mut mesh = Self { has: self.has, lacks_lines: self.lacks_lines, ..Self::default() };
        let mut made = HashMap::new();
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| Vec3::from_slice(&self.vertices[index as usize][POSITION]).as_dvec3());
            // In this order since the space is left-handed.
            let flat = (c - a).cross(b - a).normalize_or(glam::DVec3::Y).as_vec3().extend(0.0);
            for &index in triangle {
                let mut vertex = self.vertices[index as usize];
                if vertex[NORMAL] == BLANK[NORMAL] {
                    vertex[NORMAL] = flat.into();
                }
                mesh.indices.push(*made.entry((index, vertex[NORMAL].map(f32::to_bits))).or_insert_with(|| {
                    mesh.vertices.push(vertex);
                    mesh.vertices.len() as u32 - 1
                }));
            }
            check_size(mesh.vertices.len(), 0)?;
        }
        Ok(mesh)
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
