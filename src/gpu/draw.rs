//! The draw calls of a step, or of a part of it.

use std::ops::Range;

use super::resource::Object;
use super::step::{Cut, Part, Step};
use super::{Instance, Program};

pub(super) struct Draw<'a> {
    pub program: &'a Program,
    pub instance: &'a Instance,
    pub step: &'a Step,
    pub part: Option<&'a Part>,
    /// Of the target. A part's own scissor stays within them.
    pub rows: Range<u32>,
}

impl Draw<'_> {
    /// Each call is made with each of the pipelines.
    pub fn record(&self, pass: &mut wgpu::RenderPass, pipelines: &[&wgpu::RenderPipeline]) {
        let Self { step, part, .. } = *self;
        let bound = self.instance.bound(self.program, step);
        pass.set_bind_group(0, bound.map(|bound| &bound.group), &[]);
        let materials = bound.map(|bound| &bound.by_material).filter(|groups| !groups.is_empty());
        let materials = materials.zip(self.program.scene.plan.mesh_of(self.program.pass(step.pipeline)));
        let draw_indexed = |pass: &mut wgpu::RenderPass, indices, base: u32, instances: Range<u32>| {
            let Some((groups, mesh)) = materials else { return pass.draw_indexed(indices, base as i32, instances) };
            for part in mesh.0.parts_within(indices) {
                pass.set_bind_group(0, &groups[part.material], &[]);
                pass.draw_indexed(part.indices, base as i32, instances.clone());
            }
        };
        let mesh = self.program.pass(step.pipeline).raster().and_then(|raster| raster.mesh);
        if let Some(Object::Mesh { vertices, indices }) = mesh.map(|mesh| &self.instance.resources[mesh].current) {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        let ([vertices, instances, _], [vertex, instance, base]) = (step.amount.unwrap_or_default(), step.starts);
        let indirect = self.instance.indirect(self.program, step).filter(|_| part.is_none());
        let draw = |pass: &mut wgpu::RenderPass, vertices: Range<u32>, instances: &Range<u32>| {
            let vertices = vertex + vertices.start..vertex + vertices.end;
            let instances = instance + instances.start..instance + instances.end;
            for pipeline in pipelines {
                pass.set_pipeline(pipeline);
                let (vertices, instances) = (vertices.clone(), instances.clone());
                match (indirect, mesh) {
                    (Some((buffer, offset)), Some(_)) => pass.draw_indexed_indirect(buffer, offset),
                    (Some((buffer, offset)), None) => pass.draw_indirect(buffer, offset),
                    (None, Some(_)) => draw_indexed(pass, vertices, base, instances),
                    (None, None) => pass.draw(vertices, instances),
                }
            }
        };
        if let Some(drawn) = self.program.passes[step.pipeline].drawn {
            let Part([xs, ys, _]) = part.cloned().unwrap_or(Part(step.amount.unwrap_or_default().map(|side| 0..side)));
            let texels =
                |groups: Range<u32>, side: u32| groups.start.saturating_mul(side)..groups.end.saturating_mul(side);
            if self.scissor(pass, texels(xs, drawn.workgroup_size[0]), texels(ys, drawn.workgroup_size[1])) {
                draw(pass, 0..3, &(0..1));
            }
            return;
        }
        let Some(Part([xs, ys, instances])) = part else { return draw(pass, 0..vertices, &(0..instances)) };
        let grid = step.grid(self.program);
        match grid.cut {
            Cut::Vertices { step, overlap } => draw(
                pass,
                xs.start * step..xs.end.saturating_mul(step).saturating_add(overlap).min(vertices),
                instances,
            ),
            _ if [xs.len(), ys.len()] == [grid.sides[0] as usize, grid.sides[1] as usize] => {
                draw(pass, 0..vertices, instances)
            }
            _ => {
                let stride = grid.stride();
                for row in ys.clone() {
                    let [left, top, width, height] = step.tiles(xs, row * stride % grid.sides[1]);
                    if self.scissor(pass, left..left + width, top..top + height) {
                        draw(pass, 0..vertices, instances);
                    }
                }
                pass.set_scissor_rect(0, 0, step.target[0], step.target[1]);
            }
        }
    }

    /// Returns whether any pixel is left.
    fn scissor(&self, pass: &mut wgpu::RenderPass, xs: Range<u32>, ys: Range<u32>) -> bool {
        let xs = xs.start..xs.end.min(self.step.target[0]);
        let ys = ys.start.max(self.rows.start)..ys.end.min(self.rows.end);
        let is_any = !xs.is_empty() && !ys.is_empty();
        if is_any {
            pass.set_scissor_rect(xs.start, ys.start, xs.end - xs.start, ys.end - ys.start);
        }
        is_any
    }
}
