//! One run of the recording passes, a slice at a time, and the buffer's words on their way back.

use std::collections::VecDeque;

use naga::ShaderStage;

use super::winner::{Gatherers, Targets};
use super::{Kept, Prepared};
use crate::diagnostic::Diagnostic;
use crate::gpu::costs::{Choice, Slice};
use crate::gpu::draw::Draw;
use crate::gpu::pipeline::Pipeline;
use crate::gpu::step::{Part, Step};
use crate::gpu::stopwatch::Stopwatch;
use crate::gpu::{Gpu, Instance, Program, Readback};

/// A step to run, and the one part of it that matters, if only one does.
pub type Work = (Step, Option<Part>);

pub struct Sweep {
    queue: VecDeque<Work>,
    /// The cells of the first step that have run.
    done: u64,
    has_begun: bool,
    on_gpu: Option<(Slice, Stopwatch)>,
    words: Option<Readback>,
}

/// What a sweep runs on.
pub struct Setup<'a> {
    pub program: &'a Program,
    pub passes: &'a [Prepared],
    pub stage: ShaderStage,
    pub pixel: [u32; 2],
    pub kept_depth: Option<&'a wgpu::TextureView>,
}

impl Sweep {
    pub fn new(queue: impl IntoIterator<Item = Work>) -> Self {
        Self { queue: queue.into_iter().collect(), done: 0, has_begun: false, on_gpu: None, words: None }
    }

    /// Gives the buffer's words once they have come. A loop that ran away is an error.
    pub fn advance(&mut self, kept: &mut Kept, setup: &Setup) -> Result<Option<Vec<u32>>, Diagnostic> {
        let (gpu, twin) = (&kept.gpu, &mut kept.twin);
        if let Some((slice, stopwatch)) = &mut self.on_gpu {
            let Some(took) = stopwatch.read(gpu) else { return Ok(None) };
            if twin.watchdog.as_ref().is_some_and(|watchdog| !watchdog.has_verdict()) {
                return Ok(None);
            }
            twin.costs.learn(slice, took);
            self.on_gpu = None;
            if let Some((_, problem)) = twin.watchdog.as_mut().and_then(|watchdog| watchdog.take_runaway(gpu)) {
                return Err(problem);
            }
        }
        match &self.words {
            Some(words) => words.poll().map(|words| Ok(words?.words())).transpose(),
            None => {
                self.submit(kept, setup);
                Ok(None)
            }
        }
    }

    fn submit(&mut self, kept: &mut Kept, setup: &Setup) {
        let Kept { gpu, pace, twin, buffer, targets, gatherers, .. } = kept;
        let (program, mut slice) = (setup.program, twin.costs.slice(pace.slice_length(gpu)));
        if self.done == 0 {
            twin.watchdog.iter().for_each(|watchdog| watchdog.start(gpu, *pace));
        }
        let mut pieces = Vec::new();
        while let Some((step, only)) = self.queue.front().cloned() {
            let grid = step.grid(program);
            let is_whole = only.is_some() || grid.cells() == 0;
            let part =
                match if is_whole { Choice::Whole } else { twin.costs.fill(&mut slice, program, &step, self.done) } {
                    Choice::Whole => only.unwrap_or(Part(grid.sides.map(|side| 0..side))),
                    Choice::Part(part) => part,
                    Choice::Later | Choice::Count => break,
                };
            self.done += part.cells();
            if is_whole || self.done >= grid.cells() {
                self.queue.pop_front();
                self.done = 0;
            }
            pieces.extend((part.cells() > 0).then_some((step, part)));
        }

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        match targets.as_ref().filter(|_| setup.stage == ShaderStage::Fragment) {
            Some(targets) => self.draw((gpu, twin, buffer), (targets, gatherers), setup, &pieces, &mut encoder),
            None => pieces.iter().for_each(|(step, part)| dispatch(gpu, twin, setup, step, part, &mut encoder)),
        }
        let mut stopwatch = Stopwatch::start(gpu);
        gpu.queue
            .submit([encoder.finish()].into_iter().chain(twin.watchdog.as_mut().map(|watchdog| watchdog.finish(gpu))));
        stopwatch.stop(gpu);
        self.on_gpu = Some((slice, stopwatch));
        self.words = self.queue.is_empty().then(|| Readback::buffer(gpu, buffer, 0..buffer.size()));
    }

    fn draw(
        &mut self,
        (gpu, twin, buffer): (&Gpu, &mut Instance, &wgpu::Buffer),
        (targets, gatherers): (&Targets, &mut Gatherers),
        setup: &Setup,
        pieces: &[(Step, Part)],
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let mut pass = targets.begin(encoder, !std::mem::replace(&mut self.has_begun, true), setup.kept_depth);
        pass.set_scissor_rect(setup.pixel[0], setup.pixel[1], 1, 1);
        for (step, part) in pieces {
            let compiled = &setup.program.passes[step.pipeline].compiled;
            let prepared = setup.passes.iter().find(|prepared| prepared.step.pipeline == step.pipeline);
            let (Pipeline::Raster(pipeline), Some(prepared)) = (&compiled.pipeline, prepared) else { continue };
            twin.resources.clone_from(&prepared.resources);
            prepared.mesh.iter().for_each(|mesh| pass.set_vertex_buffer(1, mesh.indices.slice(..)));
            let pipelines: Vec<_> = std::iter::once(pipeline).chain(&compiled.vertex_check).collect();
            Draw { program: setup.program, instance: twin, step, part: Some(part), rows: 0..1 }
                .record(&mut pass, &pipelines);
        }
        drop(pass);
        if self.queue.is_empty() {
            targets.gather(gpu, gatherers, buffer, encoder);
        }
    }
}

fn dispatch(
    gpu: &Gpu,
    twin: &mut Instance,
    setup: &Setup,
    step: &Step,
    part: &Part,
    encoder: &mut wgpu::CommandEncoder,
) {
    let Pipeline::Compute { pipeline, .. } = &setup.program.passes[step.pipeline].compiled.pipeline else { return };
    twin.place(gpu, setup.program, step, Some(part));
    let [x, y, z] = part.0.clone().map(|range| range.len() as u32);
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, twin.bound(setup.program, step).map(|bound| &bound.group), &[]);
    pass.dispatch_workgroups(x, y, z);
}
