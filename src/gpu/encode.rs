//! Records the passes of one tick, one frame or one start.

use wgpu::{LoadOp, Operations, StoreOp};

use super::pipeline::{Compiled, Pipeline};
use super::resource::Object;
use super::view::Targets;
use super::{Gpu, Instance, Program, Timer};
use crate::diagnostic::Diagnostic;
use crate::scene::count::Scope;
use crate::scene::manifest::When;
use crate::scene::plan::{Dispatch, Pass, Raster, ResourceKind, Work};

/// Vertices or threads in one pass: seconds of work, where more would look like a hang.
const MAX_INVOCATIONS_ON_GPU: u64 = 2_000_000_000;
const MAX_INVOCATIONS_IN_SOFTWARE: u64 = 200_000_000;

/// Workgroups along each axis; or vertices, instances and 1. An indirect pass ignores it.
pub type Amount = [u32; 3];

/// The enabled passes of one kind, each with how much it does.
pub fn amounts(gpu: &Gpu, program: &Program, when: When, scope: &Scope) -> Result<Vec<(usize, Amount)>, Diagnostic> {
    let plan = &program.scene.plan;
    let is_enabled = |pass: &Pass| pass.enabled.as_ref().is_none_or(|enabled| enabled.value(scope) != 0.0);
    let measure = |(index, pass): (usize, &Pass)| {
        let group = match program.passes[index].compiled.pipeline {
            Pipeline::Compute { workgroup_size, .. } => workgroup_size,
            Pipeline::Raster(_) => [1; 3],
        };
        let amount = match &pass.work {
            Work::Compute(Dispatch::Threads(threads)) => {
                let threads = threads.size(scope);
                std::array::from_fn(|axis| threads[axis].div_ceil(group[axis].max(1)))
            }
            Work::Compute(Dispatch::Workgroups(groups)) => groups.size(scope),
            Work::Compute(Dispatch::Indirect(_)) => [0; 3],
            Work::Raster(raster) => [raster.vertices.size(scope)[0], raster.instances.size(scope)[0], 1],
        };
        let refuse = |cause: String| Err(pass.place.error(format!("`{}` {cause}", pass.name)));
        let invocations =
            amount.into_iter().chain(group).fold(1, |product: u64, side| product.saturating_mul(side.into()));
        let limit = if gpu.is_software() { MAX_INVOCATIONS_IN_SOFTWARE } else { MAX_INVOCATIONS_ON_GPU };
        let max_groups = gpu.device.limits().max_compute_workgroups_per_dimension;
        if invocations > limit {
            refuse(format!("would run {invocations} times, and the limit on this adapter is {limit}"))
        } else if pass.raster().is_none() && amount.iter().any(|&groups| groups > max_groups) {
            refuse(format!("needs {amount:?} workgroups, and this adapter allows {max_groups} along an axis"))
        } else {
            Ok((index, amount))
        }
    };
    plan.passes_run(when).filter(|(_, pass)| is_enabled(pass)).map(measure).collect()
}

pub(super) struct Recorder<'a> {
    program: &'a Program,
    instance: &'a Instance,
    screen: Option<&'a Targets>,
    timer: Option<&'a mut Timer>,
    encoder: wgpu::CommandEncoder,
    /// Textures that are yet to be cleared in this run.
    uncleared: Vec<usize>,
    screen_is_cleared: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(
        gpu: &Gpu,
        program: &'a Program,
        instance: &'a Instance,
        screen: Option<&'a Targets>,
        timer: Option<&'a mut Timer>,
    ) -> Self {
        let encoder = gpu.device.create_command_encoder(&Default::default());
        Self { program, instance, screen, timer, encoder, uncleared: Vec::new(), screen_is_cleared: false }
    }

    pub fn record(mut self, when: When, runs: &[(usize, Amount)]) -> wgpu::CommandBuffer {
        let passes = &self.program.scene.plan.passes;
        self.start_resources(when, runs);
        // Draws that share the screen share one render pass, which spares storing and resolving its samples.
        let is_timed = self.timer.as_ref().is_some_and(|timer| timer.divides);
        let only_draws =
            |(index, _): &(usize, Amount)| passes[*index].draws_to_screen() && passes[*index].writes().next().is_none();
        let last_on_screen = runs.iter().rfind(|(index, _)| passes[*index].draws_to_screen());
        // Dispatches share a pass too, which is quicker to record; each still waits for the one before.
        let computes = |(index, _): &(usize, Amount)| passes[*index].raster().is_none();
        let is_alike = |a: &_, b: &_| (only_draws(a) && only_draws(b)) || (computes(a) && computes(b));
        for batch in runs.chunk_by(|a, b| !is_timed && is_alike(a, b)) {
            let (index, amount) = batch[0];
            match passes[index].raster() {
                Some(raster) => {
                    let mut pass = self.begin(Some((index, amount)), Some(raster), batch.last() == last_on_screen);
                    batch.iter().for_each(|&(index, amount)| self.draw_with(&mut pass, index, index, amount));
                }
                None => self.dispatch(batch),
            }
        }
        if self.screen.is_some() && !self.screen_is_cleared {
            self.begin(None, None, true);
        }
        if let (Some(timer), When::Frame) = (self.timer, when) {
            timer.finish(&mut self.encoder);
        }
        self.encoder.finish()
    }

    /// Draws a pass that has its own targets once more, pixel for pixel, to show a variable on the screen.
    pub fn record_shown(mut self, index: usize, amount: Amount, [width, height, _]: [u32; 3]) -> wgpu::CommandBuffer {
        let mut pass = self.begin(None, None, true);
        pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
        self.draw_with(&mut pass, self.program.passes.len() - 1, index, amount);
        drop(pass);
        self.encoder.finish()
    }

    /// Takes the copies and does the clearing that come before the first pass.
    fn start_resources(&mut self, when: When, runs: &[(usize, Amount)]) {
        let plan = &self.program.scene.plan;
        for (index, (resource, held)) in plan.resources.iter().zip(&self.instance.resources).enumerate() {
            if resource.keeps_previous
                && when == if plan.is_written(index, When::Tick) { When::Tick } else { When::Frame }
            {
                held.copy_to_previous(&mut self.encoder);
            }
            match (&resource.kind, &held.current) {
                // A rerun of some once-passes must leave the others' results alone, and starts empty anyway.
                (ResourceKind::Buffer { clear: true, .. }, Object::Buffer(buffer))
                    if when != When::Once && plan.is_written(index, when) =>
                {
                    self.encoder.clear_buffer(buffer, 0, None);
                }
                (ResourceKind::Texture { clear: Some(_), .. }, _) => {
                    let draws_to_it = |pass: &Pass| pass.attachments().any(|target| target == index);
                    if runs.iter().any(|(pass, _)| draws_to_it(&plan.passes[*pass])) {
                        self.uncleared.push(index);
                    } else if when != When::Once && plan.passes_run(when).any(|(_, pass)| draws_to_it(pass)) {
                        self.uncleared.push(index);
                        self.clear_target(index);
                    }
                }
                _ => {}
            }
        }
    }

    /// For a target whose passes are all disabled.
    fn clear_target(&mut self, index: usize) {
        let is_depth =
            self.program.scene.plan.resources[index].kind.format().is_some_and(|format| format.has_depth_aspect());
        let (colors, depth) = if is_depth { (vec![], Some(index)) } else { (vec![index], None) };
        let (color_attachments, depth_stencil_attachment) = self.attachments(&colors, depth);
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &color_attachments,
            depth_stencil_attachment,
            ..Default::default()
        };
        self.encoder.begin_render_pass(&descriptor);
    }

    fn attachments(&mut self, colors: &[usize], depth: Option<usize>) -> Attachments<'a> {
        let (resources, instance) = (&self.program.scene.plan.resources, self.instance);
        let mut target = |index: usize| {
            let is_first = self.uncleared.extract_if(.., |uncleared| *uncleared == index).count() > 0;
            let ResourceKind::Texture { clear, .. } = resources[index].kind else { return None };
            Some((instance.resources[index].current.texture()?, clear.filter(|_| is_first)))
        };
        let colors = colors
            .iter()
            .map(|&index| target(index).map(|(view, clear)| color(view, None, clear, StoreOp::Store)))
            .collect();
        (colors, depth.and_then(target).map(|(view, clear)| depth_attachment(view, clear.is_some(), StoreOp::Store)))
    }

    fn screen_attachments(&mut self, screen: &'a Targets, is_last: bool) -> Attachments<'a> {
        let is_first = !std::mem::replace(&mut self.screen_is_cleared, true);
        let [r, g, b] = if self.program.options.show.is_some() { [0.0; 3] } else { self.program.scene.plan.background };
        let clear = is_first.then_some([r, g, b, 1.0]);
        let keep = if is_last { StoreOp::Discard } else { StoreOp::Store };
        let picture = match &screen.multisampled {
            Some(samples) => color(samples, is_last.then_some(&screen.picture), clear, keep),
            None => color(&screen.picture, None, clear, StoreOp::Store),
        };
        let keep = if screen.keeps_depth() { StoreOp::Store } else { keep };
        (vec![Some(picture)], screen.depth.as_ref().map(|view| depth_attachment(view, is_first, keep)))
    }

    fn begin(
        &mut self,
        run: Option<(usize, Amount)>,
        raster: Option<&Raster>,
        is_last: bool,
    ) -> wgpu::RenderPass<'static> {
        let (color_attachments, depth_stencil_attachment) =
            match (raster.filter(|raster| !raster.draws_to_screen()), self.screen) {
                (Some(raster), _) => self.attachments(&raster.targets, raster.depth_target),
                (None, Some(screen)) => self.screen_attachments(screen, is_last),
                (None, None) => Default::default(),
            };
        let queries = run.and_then(|(index, amount)| self.time(index, amount));
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &color_attachments,
            depth_stencil_attachment,
            timestamp_writes: queries.as_ref().map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(*first),
                end_of_pass_write_index: Some(first + 1),
            }),
            ..Default::default()
        };
        self.encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    fn time(&mut self, index: usize, amount: Amount) -> Option<(wgpu::QuerySet, u32)> {
        let (pass, indirect) = (&self.program.scene.plan.passes[index], self.indirect(index));
        self.timer.as_mut()?.add(&mut self.encoder, pass, amount, indirect)
    }

    fn indirect(&self, index: usize) -> Option<(&'a wgpu::Buffer, u64)> {
        let indirect = self.program.scene.plan.passes[index].indirect()?;
        Some((self.instance.resources[indirect.buffer].current.buffer()?, indirect.offset))
    }

    fn draw_with(&self, pass: &mut wgpu::RenderPass, compiled: usize, index: usize, [vertices, instances, _]: Amount) {
        let Compiled { pipeline: Pipeline::Raster(pipeline), loop_check, .. } = &self.program.passes[compiled].compiled
        else {
            return;
        };
        pass.set_bind_group(0, &self.instance.bind_groups[compiled], &[]);
        let mesh = self.program.scene.plan.passes[index].raster().and_then(|raster| raster.mesh);
        if let Some(Object::Mesh { vertices, indices }) = mesh.map(|mesh| &self.instance.resources[mesh].current) {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        for pipeline in std::iter::once(pipeline).chain(loop_check) {
            pass.set_pipeline(pipeline);
            match (self.indirect(index), mesh) {
                (Some((buffer, offset)), Some(_)) => pass.draw_indexed_indirect(buffer, offset),
                (Some((buffer, offset)), None) => pass.draw_indirect(buffer, offset),
                (None, Some(_)) => pass.draw_indexed(0..vertices, 0, 0..instances),
                (None, None) => pass.draw(0..vertices, 0..instances),
            }
        }
    }

    fn dispatch(&mut self, batch: &[(usize, Amount)]) {
        let queries = self.time(batch[0].0, batch[0].1);
        let timestamp_writes = queries.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(*first),
            end_of_pass_write_index: Some(first + 1),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        let mut pass = self.encoder.begin_compute_pass(&descriptor).forget_lifetime();
        for &(index, [x, y, z]) in batch {
            let Pipeline::Compute { pipeline, .. } = &self.program.passes[index].compiled.pipeline else { continue };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.instance.bind_groups[index], &[]);
            match self.indirect(index) {
                Some((buffer, offset)) => pass.dispatch_workgroups_indirect(buffer, offset),
                None => pass.dispatch_workgroups(x, y, z),
            }
        }
    }
}

type Attachments<'a> =
    (Vec<Option<wgpu::RenderPassColorAttachment<'a>>>, Option<wgpu::RenderPassDepthStencilAttachment<'a>>);

pub(super) fn color<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
    clear: Option<[f64; 4]>,
    store: StoreOp,
) -> wgpu::RenderPassColorAttachment<'a> {
    let load = clear.map_or(LoadOp::Load, |[r, g, b, a]| LoadOp::Clear(wgpu::Color { r, g, b, a }));
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops: Operations { load, store } }
}

pub(super) fn depth_attachment(
    view: &wgpu::TextureView,
    clear: bool,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let load = if clear { LoadOp::Clear(1.0) } else { LoadOp::Load };
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(Operations { load, store }), stencil_ops: None }
}
