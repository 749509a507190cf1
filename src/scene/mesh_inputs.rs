//! A pass's mesh, and the vertex inputs that read it.

use naga::EntryPoint;

use super::count::Count;
use super::mesh::{self, Mesh};
use super::plan::{Asset, Resource, ResourceKind};
use super::planner::Planner;
use super::substitutes;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::manifest::Name;
use crate::params::{Scalar, Shape};
use crate::shader::{Varying, inputs};
use crate::sources;

impl Planner<'_> {
    pub fn mesh(&mut self, file: &Name) -> Result<usize, Diagnostic> {
        self.resource(file).or_else(|_| {
            let (path, place) = (sources::relative_to(&self.file.path, file), self.place(file));
            let mesh = match substitutes::mesh(file) {
                Some(mesh) => mesh,
                None => self.asset((&path, false), &place, |reader, bytes| Mesh::decode(reader, &path, bytes))?,
            };
            if mesh.0.lacks_lines {
                self.assume(
                    file,
                    "only its triangles are drawn, not its lines or points",
                    "선과 점은 빼고 삼각형만 그립니다",
                );
            }
            let indices = Count::number(mesh.0.indices.len() as f64);
            Ok(self.add_resource(file, ResourceKind::Mesh(mesh), indices, place))
        })
    }

    /// Makes up for what a vertex stage reads and the file lacks.
    pub fn complete_mesh(&mut self, vertex: &EntryPoint, index: usize) -> Result<(), Diagnostic> {
        let Resource { name, kind: ResourceKind::Mesh(Asset(mesh)), place, .. } = &mut self.resources[index] else {
            return Ok(());
        };
        let inputs = inputs(&self.shader.module, vertex);
        let reads = |attribute| {
            inputs
                .iter()
                .any(|input| input.location().is_some() && mesh::attribute_named(input.name) == Some(attribute))
        };
        let mut assume = |english: &str, korean: &str| self.assumptions.push(Assumption::new(name, english, korean));
        if reads(mesh::COLOR) && !mesh.has[mesh::COLOR] {
            assume("white, since it has no colours", "색이 없어 흰색으로 둡니다");
        }
        if reads(mesh::UV) && !mesh.has[mesh::UV] {
            assume("uv of 0, since it has none", "uv가 없어 0으로 둡니다");
        }
        let refuse = |cause| place.error(format!("cannot give `{name}` normals: {cause}"));
        let needs_tangents = reads(mesh::TANGENT) && !mesh.has[mesh::TANGENT];
        if (reads(mesh::NORMAL) || needs_tangents)
            && let Some(shaded) = mesh.with_flat_normals().map_err(refuse)?
        {
            *mesh = shaded;
            assume("flat normals where it has none", "법선이 없는 곳에는 면의 법선을 씁니다");
        }
        if needs_tangents && let Some(completed) = mesh.with_tangents() {
            *mesh = completed;
            assume("tangents that follow its uv, since it has none", "접선이 없어 uv 방향으로 만듭니다");
        }
        Ok(())
    }

    pub fn attributes(
        &self,
        vertex: &EntryPoint,
        mesh: Option<usize>,
    ) -> Result<Vec<wgpu::VertexAttribute>, Diagnostic> {
        use wgpu::VertexFormat::{Float32, Float32x2, Float32x3, Float32x4};
        let module = &self.shader.module;
        let bind = |input: &Varying, shader_location| {
            let fail = |cause: &str| {
                self.shader.error_at_function(&vertex.name, format!("vertex input `{}` {cause}", input.name))
            };
            let Some((file, ResourceKind::Mesh(mesh))) =
                mesh.map(|index| (&self.resources[index].name, &self.resources[index].kind))
            else {
                return Err(fail("has nothing to read").hint("give the pass a `mesh` in scene.ron"));
            };
            let present = (0..).zip(mesh::ATTRIBUTES).filter(|(at, _)| mesh.0.supplies(*at)).map(|(_, names)| names[0]);
            let attribute = mesh::attribute_named(input.name).filter(|&attribute| mesh.0.supplies(attribute));
            let attribute =
                attribute.ok_or_else(|| fail(&format!("is not in `{file}`")).suggest(input.name, present))?;
            let shape = Shape::of(&module.types[input.ty].inner).filter(|shape| shape.scalar == Scalar::F32);
            let format =
                [Float32, Float32x2, Float32x3, Float32x4][shape.ok_or_else(|| fail("must be made of f32"))?.rows - 1];
            Ok(wgpu::VertexAttribute { format, offset: attribute as u64 * Float32x4.size(), shader_location })
        };
        inputs(module, vertex).iter().filter_map(|input| Some(bind(input, input.location()?))).collect()
    }
}
