//! Keeps lavapipe's compiler from stalling the window.
//!
//! Lavapipe makes a pipeline's machine code at its first draw, and holds up the whole queue meanwhile. One tiny draw
//! on a spare device takes that stall in its place, and leaves the code in Mesa's shader cache.

use super::Gpu;
use super::pipeline::{Compiled, Pipeline};
use super::raster_state::RasterState;
use super::recipe::Recipe;
use super::resource::{Allocated, Object};
use crate::diagnostic::Diagnostic;
use crate::params::{Inputs, Values};
use crate::scene::mesh::Vertex;
use crate::scene::plan::{Binding, ResourceKind, Source};
use crate::shader::rewrite::record::header;
use crate::shader::rewrite::{inlined_size, placement};

/// Below this size the stall is a few frames, and a warm-up would only delay the picture.
const BRIEF_STALL: u64 = 1000;
/// Making more than this for one draw would hold up a frame.
const FIRST_DRAW_BYTES: u64 = 4 << 20;

/// Who waits for a pipeline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// Someone with nothing else to look at.
    First,
    /// Someone watching a picture, which should keep moving.
    Reload,
    Idle,
}

pub fn warm_up(gpu: &Gpu, recipe: &Recipe, urgency: Urgency) {
    let is_worthwhile = match urgency {
        Urgency::First => false,
        // One edit may change every pass, and their stalls add up.
        Urgency::Reload => inlined_size(&recipe.module) > BRIEF_STALL / recipe.scene.plan.passes.len() as u64,
        Urgency::Idle => true,
    };
    if !is_worthwhile || !gpu.is_llvmpipe() || gpu.is_webgl() || gpu.info.backend != wgpu::Backend::Vulkan {
        return;
    }
    // A new device each time: its thread takes on this one's priority, and all that LLVM keeps goes with it.
    let Ok(spare) = gpu.reopen() else { return };
    attempt(&spare, recipe, || run_once(&spare, recipe, &Compiled::new(&spare, recipe)?));
    spare.wait();
}

/// A software adapter may hold up its queue for a first draw, even lavapipe after its warm-up: Mesa fills its cache when
/// it has time. So there it is only done behind a picture that `is_still`.
pub fn may_draw_first(gpu: &Gpu, recipe: &Recipe, is_still: bool) -> bool {
    let bytes = recipe.pass.uses().map(|index| recipe.scene.plan.resources[index].kind.bytes([1; 3])).sum::<u64>();
    !gpu.is_webgl() && (is_still || !gpu.is_software()) && bytes <= FIRST_DRAW_BYTES
}

/// Has the driver do now what it puts off until a pipeline is used.
pub fn draw_first(gpu: &Gpu, recipe: &Recipe, compiled: &Compiled) {
    attempt(gpu, recipe, || run_once(gpu, recipe, compiled));
}

/// A fault of the recipe's will be reported by the real build.
fn attempt(gpu: &Gpu, recipe: &Recipe, work: impl FnOnce() -> Result<(), Diagnostic>) {
    if let Err(cause) = gpu.catch(|| work().map_err(|problem| problem.message)).flatten() {
        log::debug!("no warm-up for `{}`: {cause}", recipe.pass.name);
    }
}

fn run_once(gpu: &Gpu, recipe: &Recipe, compiled: &Compiled) -> Result<(), Diagnostic> {
    let objects = dummy_resources(gpu, recipe)?;
    let bind_group = compiled.bind(gpu, objects.iter().map(Object::binding));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    match (&compiled.pipeline, &recipe.raster) {
        (Pipeline::Compute { pipeline, .. }, _) => {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind_group, &[]);
            pass.dispatch_workgroups(1, 1, 1);
        }
        (Pipeline::Raster(pipeline), Some(state)) => {
            let mut pass = begin_tiny_pass(gpu, &mut encoder, state);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind_group, &[]);
            let vertices = gpu.buffer(3 * size_of::<Vertex>() as u64, wgpu::BufferUsages::VERTEX);
            (0..2).for_each(|slot| pass.set_vertex_buffer(slot, vertices.slice(..)));
            pass.draw(0..3, 0..1);
        }
        (Pipeline::Raster(_), None) => {}
    }
    gpu.queue.submit([encoder.finish()]);
    Ok(())
}

/// Small and empty, but with real uniforms: lavapipe may compile their values in.
fn dummy_resources(gpu: &Gpu, recipe: &Recipe) -> Result<Vec<Object>, Diagnostic> {
    let (scene, defaults) = (recipe.scene, Values::new());
    let inputs = Inputs::still(&defaults, scene.plan.camera, 1.0, [240, 120]);
    let sizes = scene.sizes(&inputs, &gpu.device.limits())?;
    let buffer = |contents: &[u8]| Object::Buffer(gpu.uniform_buffer(contents));
    let dummy = |binding: &Binding| match binding.source {
        Source::Uniform(block) => {
            let mut bytes = Vec::new();
            scene.fields.pack(&scene.fields.blocks[block], &inputs, &mut bytes);
            buffer(&bytes)
        }
        Source::Current(index) | Source::Previous(index) | Source::LastTurn { resource: index, .. } => {
            let resource = &scene.plan.resources[index];
            // The machine code depends on whether a texture's sides are powers of two.
            let shrink = |side: u32| side.min(if side.is_power_of_two() { 2 } else { 3 });
            let size = match resource.kind {
                ResourceKind::Image { .. } => sizes[index],
                _ if resource.kind.is_cube() => [shrink(sizes[index][0]), shrink(sizes[index][1]), 6],
                _ => sizes[index].map(shrink),
            };
            Allocated::new(gpu, resource, size).current.seen_as(binding.layout, None, 0)
        }
    };
    let recording = recipe.script.as_ref().map(|_| buffer(&[0; 4 * header::RUNS as usize]));
    let placement = recipe.is_placed.then(|| buffer(bytemuck::cast_slice(&placement::WHOLE)));
    // A clock at zero has run out, so no guarded loop turns.
    let clock = (!recipe.loops.is_empty()).then(|| buffer(&[0; 4]));
    let numbers = (!recipe.numbers.is_empty()).then(|| buffer(bytemuck::cast_slice(&recipe.numbers)));
    Ok(recipe.pass.bindings.iter().map(dummy).chain(recording).chain(placement).chain(clock).chain(numbers).collect())
}

fn begin_tiny_pass<'a>(gpu: &Gpu, encoder: &'a mut wgpu::CommandEncoder, state: &RasterState) -> wgpu::RenderPass<'a> {
    let target =
        |format| super::view::create_target(&gpu.device, [1, 1], format, state.samples, wgpu::TextureUsages::empty());
    let colors: Vec<_> = state.targets.iter().flatten().map(|color| target(color.format)).collect();
    let depth = state.depth.as_ref().map(|depth| target(depth.format));
    let store = wgpu::StoreOp::Discard;
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors
            .iter()
            .map(|view| Some(super::encode::color(view, None, Some([0.0; 4]), store)))
            .collect::<Vec<_>>(),
        depth_stencil_attachment: depth.as_ref().map(|view| super::encode::depth_attachment(view, true, store)),
        ..Default::default()
    })
}
