//! Normals and tangents for a mesh that lacks them. Each is made once, and only for a shader that reads it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use super::{BLANK, Mesh, NORMAL, POSITION, TANGENT, UV, Vertex, check_size};

impl Mesh {
    /// The mesh with its face's normal at each corner that has none; nothing if all have one.
    pub fn with_flat_normals(&self) -> Result<Option<Arc<Self>>, String> {
        self.flat_shaded.get_or_init(|| self.lacks(NORMAL).then(|| self.flat_shade().map(Arc::new)).transpose()).clone()
    }

    /// The mesh with a tangent along its u at each vertex that has none; nothing if all have one. It needs normals.
    pub fn with_tangents(&self) -> Option<Arc<Self>> {
        self.with_tangents.get_or_init(|| self.lacks(TANGENT).then(|| Arc::new(self.add_tangents()))).clone()
    }

    fn lacks(&self, attribute: usize) -> bool {
        self.vertices.iter().any(|vertex| vertex[attribute] == BLANK[attribute])
    }

    /// With the same triangles in the same order.
    fn remade(&self, vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        let (parts, materials) = (self.parts.clone(), self.materials.clone());
        Self { vertices, indices, parts, materials, has: self.has, lacks_lines: self.lacks_lines, ..Self::default() }
    }

    fn flat_shade(&self) -> Result<Self, String> {
        let (mut vertices, mut indices, mut made) = (Vec::new(), Vec::new(), HashMap::new());
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| Vec3::from_slice(&self.vertices[index as usize][POSITION]).as_dvec3());
            // In this order since the space is left-handed.
            let flat = (c - a).cross(b - a).normalize_or(DVec3::Y).as_vec3().extend(0.0);
            for &index in triangle {
                let mut vertex = self.vertices[index as usize];
                if vertex[NORMAL] == BLANK[NORMAL] {
                    vertex[NORMAL] = flat.into();
                }
                indices.push(*made.entry((index, vertex[NORMAL].map(f32::to_bits))).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                }));
            }
            check_size(vertices.len(), 0)?;
        }
        Ok(self.remade(vertices, indices))
    }

    fn add_tangents(&self) -> Self {
        // For each vertex, where the texture's right and its top lie, summed over its faces.
        let mut sums = vec![[Vec3::ZERO; 2]; self.vertices.len()];
        for triangle in self.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| &self.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| Vec3::from_slice(&corner[POSITION]));
            let [at_a, at_b, at_c] = corners.map(|corner| Vec2::from_slice(&corner[UV]));
            let (first, second) = (at_b - at_a, at_c - at_a);
            let directions = [(b - a) * second.y - (c - a) * first.y, (b - a) * second.x - (c - a) * first.x];
            let [right, top] = directions.map(|along| (along / first.perp_dot(second)).normalize_or_zero());
            for &index in triangle {
                sums[index as usize][0] += right;
                sums[index as usize][1] += top;
            }
        }
        let mut vertices = self.vertices.clone();
        for (vertex, [right, top]) in vertices.iter_mut().zip(sums).filter(|(old, _)| old[TANGENT] == BLANK[TANGENT]) {
            let normal = Vec3::from_slice(&vertex[NORMAL]).normalize_or(Vec3::Y);
            let tangent = (right - normal * normal.dot(right)).normalize_or(normal.any_orthonormal_vector());
            vertex[TANGENT] = tangent.extend(normal.cross(tangent).dot(top).signum()).into();
        }
        self.remade(vertices, self.indices.clone())
    }
}
