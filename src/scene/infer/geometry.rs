//! What to draw with a vertex stage that came without its draw call.

use glam::DVec2;

use super::entries::Entry;
use super::interpreter::{self, Corner};
use crate::assumption::Assumption;
use crate::manifest::{Depth, Formula, RasterEntry, Topology};
use crate::params::{Feed, Fields};
use crate::scene::substitutes::{CUBE, QUAD};
use crate::shader::inputs;
use crate::shader::reads::uniform_reads;

/// How far a table of vertices is followed.
const MAX_CORNERS: usize = 256;

/// Completes a pass that has its fragment stage.
pub fn draw(vertex: Entry, fields: &Fields, pass: RasterEntry) -> RasterEntry {
    let is_solid = uses_camera(vertex, fields);
    let pass = RasterEntry { vertex: Some(vertex.point.name.clone().into()), ..pass };
    let flat = |pass| RasterEntry { depth: Some(Depth::Off), ..pass };
    let mesh = |name: &str, pass| RasterEntry { mesh: Some(name.to_owned().into()), ..pass };
    let count =
        |count: usize, topology, pass| RasterEntry { vertices: Some(Formula::located(count)), topology, ..pass };

    let attributes = inputs(&vertex.shader.module, vertex.point);
    if let Some(first) = attributes.iter().filter(|input| input.location().is_some()).min_by_key(|i| i.location()) {
        let is_flat = vertex.shader.module.types[first.ty].inner.vector_size_and_scalar().and_then(|(size, _)| size)
            == Some(naga::VectorSize::Bi);
        return if is_solid && !is_flat { mesh(CUBE, pass) } else { flat(mesh(QUAD, pass)) };
    }

    let corners: Vec<_> = interpreter::corners(vertex).take(MAX_CORNERS).collect();
    let points: Vec<_> = corners.iter().map_while(|corner| *corner).collect();
    let has_table = corners.len() < MAX_CORNERS;
    match (corners.len(), &points[..]) {
        (_, &[a, b, c, ..]) if covers_screen([a, b, c]) => flat(count(3, Topology::Triangles, pass)),
        // The quad's own indices go round four corners as a fan.
        (4, &[a, b, c, d]) if is_near(a + c, b + d) => flat(mesh(QUAD, pass)),
        (4, _) => flat(count(4, Topology::TriangleStrip, pass)),
        (vertices @ 7.., _) if has_table => count(vertices / 3 * 3, Topology::Triangles, pass),
        (vertices, _) if has_table => flat(count(vertices.max(3), Topology::Triangles, pass)),
        (_, &[a, b, c, d, e, f, ..]) if is_quad([a, b, c], [d, e, f]) => flat(count(6, Topology::Triangles, pass)),
        (_, &[a, b, c, d, ..]) if is_quad([a, b, c], [b, c, d]) && is_upright([a, b, c]) => {
            flat(count(4, Topology::TriangleStrip, pass))
        }
        _ if corners.iter().take(3).any(Corner::is_none) => flat(count(6, Topology::Triangles, pass)),
        _ => flat(count(3, Topology::Triangles, pass)),
    }
}

/// What [`draw`] chose.
pub fn describe(vertex: Entry, pass: &RasterEntry) -> Assumption {
    let assume = |english: &str, korean: &str| Assumption::new(&vertex.point.name, english, korean);
    let count = pass.vertices.as_ref().map(|count| count.0.concat()).unwrap_or_default();
    match (pass.mesh.as_ref().map(|mesh| mesh.as_str()), pass.topology) {
        (Some(CUBE), _) => assume("draws a cube", "정육면체를 그립니다"),
        (Some(_), _) => assume("draws a quad", "사각형을 그립니다"),
        (None, Topology::TriangleStrip) => {
            assume(&format!("draws a strip of {count} vertices"), &format!("정점 {count}개를 스트립으로 그립니다"))
        }
        (None, _) => assume(&format!("draws {count} vertices"), &format!("정점 {count}개를 그립니다")),
    }
}

fn uses_camera(vertex: Entry, fields: &Fields) -> bool {
    uniform_reads(&vertex.shader.module, vertex.point).into_iter().any(|(variable, bytes)| {
        let blocks = fields.blocks.iter().filter(|block| block.variable == variable);
        let mut own = blocks.flat_map(|block| &fields.all[fields.nodes[block.node].fields.clone()]);
        own.any(|field| {
            matches!(field.feed, Some(Feed::ViewProjection | Feed::ViewMatrix))
                && field.offset.is_some_and(|offset| bytes.contains(&offset))
        })
    })
}

fn is_near(a: DVec2, b: DVec2) -> bool {
    a.abs_diff_eq(b, 1e-4)
}

fn covers_screen([a, b, c]: [DVec2; 3]) -> bool {
    let area = (b - a).perp_dot(c - a);
    let holds =
        |point: DVec2| [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).perp_dot(point - p) / area > -1e-3);
    area != 0.0 && [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(DVec2::from).into_iter().all(holds)
}

/// Whether two triangles are the halves of a parallelogram.
fn is_quad(first: [DVec2; 3], second: [DVec2; 3]) -> bool {
    let is_in = |point, triangle: [DVec2; 3]| triangle.iter().any(|&corner| is_near(point, corner));
    let (shared, own): (Vec<_>, Vec<_>) = first.into_iter().partition(|&point| is_in(point, second));
    matches!((&shared[..], &own[..]), (&[p, q], &[apex]) if is_in(p + q - apex, second))
}

/// Whether the two sides that meet at the first corner lie along the axes.
fn is_upright([a, b, c]: [DVec2; 3]) -> bool {
    [b - a, c - a].iter().all(|side| side.abs().min_element() < 1e-4)
}
