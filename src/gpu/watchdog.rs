//! The host's half of the loop guard: it winds each pass's clock before a picture and reads it afterwards.

use std::sync::{Arc, LazyLock, OnceLock};

use wgpu::BufferUsages;

use super::{Gpu, Pace, Program};
use crate::diagnostic::Diagnostic;
use crate::scene::manifest::When;
use crate::shader::rewrite::budget::{self, Cause};

/// How much longer a picture may take when nobody is watching it move.
const EXACT_PATIENCE: f64 = 16.0;
/// The widest alignment that an adapter asks of a binding.
const CLOCK_STRIDE: usize = 256;

static PATIENCE: LazyLock<f64> = LazyLock::new(|| {
    crate::host::host()
        .variable("SWARD_PATIENCE")
        .and_then(|text| text.trim().parse().ok())
        .filter(|&factor| factor > 0.0)
        .unwrap_or(1.0)
});

/// Roughly, and one after another. A GPU's lane is slow; it wins by being one of thousands.
fn steps_in_a_second(gpu: &Gpu) -> u64 {
    match gpu.info.device_type {
        wgpu::DeviceType::Cpu => 1 << 33,
        wgpu::DeviceType::IntegratedGpu => 1 << 28,
        _ => 1 << 30,
    }
}

pub(super) struct Watchdog {
    program: Arc<Program>,
    /// One for each of the program's pipelines.
    clocks: wgpu::Buffer,
    copy: wgpu::Buffer,
    /// While the copy is on its way back: whether it could be mapped.
    mapped: Option<Arc<OnceLock<bool>>>,
}

impl Watchdog {
    pub fn new(gpu: &Gpu, program: &Arc<Program>) -> Option<Self> {
        let last_guarded = program.passes.iter().rposition(|pass| !pass.loops.is_empty())?;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let clocks = gpu.buffer((last_guarded * CLOCK_STRIDE + 4) as u64, usage);
        let copy = gpu.buffer(clocks.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        Some(Self { program: program.clone(), clocks, copy, mapped: None })
    }

    pub fn clock(&self, pass: usize) -> wgpu::BindingResource<'_> {
        let offset = (pass * CLOCK_STRIDE) as u64;
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.clocks,
            offset,
            size: wgpu::BufferSize::new(4),
        })
    }

    pub fn start(&self, gpu: &Gpu, pace: Pace) {
        let steps = steps_in_a_second(gpu) as f64;
        let patience = *PATIENCE * if pace == Pace::Live { 1.0 } else { EXACT_PATIENCE };
        let words = vec![budget::start_clock((steps * patience) as u64); self.clocks.size() as usize / 4];
        gpu.queue.write_buffer(&self.clocks, 0, bytemuck::cast_slice(&words));
    }

    /// Commands that send for the clocks, to be submitted after the passes. The verdict is taken before the next.
    pub fn finish(&mut self, gpu: &Gpu) -> wgpu::CommandBuffer {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.clocks, 0, &self.copy, 0, None);
        let mapped = self.mapped.insert(Arc::default()).clone();
        encoder.map_buffer_on_submit(&self.copy, wgpu::MapMode::Read, .., move |result| _ = mapped.set(result.is_ok()));
        encoder.finish()
    }

    pub fn has_verdict(&self) -> bool {
        // A submit that failed drops its callback.
        self.mapped.as_ref().is_none_or(|mapped| mapped.get().is_some() || Arc::strong_count(mapped) == 1)
    }

    /// The first loop that ran away, with the kind of its pass.
    pub fn take_runaway(&mut self, gpu: &Gpu) -> Option<(When, Diagnostic)> {
        self.mapped.take().filter(|mapped| mapped.get() == Some(&true))?;
        let bytes = self.copy.get_mapped_range(..).ok()?.to_vec();
        self.copy.unmap();
        let words = bytes.chunks(CLOCK_STRIDE).map(|clock| bytemuck::pod_read_unaligned(&clock[..4]));
        let (pass, (cause, culprit)) =
            words.enumerate().find_map(|(pass, word)| Some((pass, budget::read_clock(word)?)))?;
        Some(self.describe(gpu, pass, cause, culprit))
    }

    fn describe(&self, gpu: &Gpu, pass: usize, cause: Cause, culprit: usize) -> (When, Diagnostic) {
        let (scene, built) = (&self.program.scene, &self.program.passes[pass]);
        let pass = &scene.plan.passes[built.index];
        let at_loop =
            |message: String| scene.shader.error(built.loops.get(culprit).copied().unwrap_or_default(), message);
        let problem = match cause {
            Cause::Endless => {
                let problem = at_loop(format!("this loop ran away, so `{}` was stopped", pass.name))
                    .hint("check that its counter moves towards the end, that its step is never 0, and the fields that it reads");
                match gpu.is_llvmpipe() {
                    true => problem.hint("this software adapter allows a pixel, vertex or thread 65,535 turns in all"),
                    false => problem,
                }
            }
            Cause::TooSlow => {
                at_loop(format!("this loop takes too long over the whole of `{}`, so it was stopped", pass.name))
                    .hint("take fewer steps or draw a smaller picture; SWARD_PATIENCE=10 allows ten times as long")
            }
        };
        (pass.when, problem)
    }
}
