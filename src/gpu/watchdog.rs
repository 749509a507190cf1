//! The host's half of the loop guard: it winds each pass's clock before a picture and reads it afterwards.

use std::sync::{Arc, LazyLock, OnceLock};

use wgpu::BufferUsages;

use super::marks::Marks;
use super::{Gpu, Pace, Program};
use crate::diagnostic::Diagnostic;
use crate::manifest::When;
use crate::params::Inputs;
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
    clocks: Clocks,
    copy: wgpu::Buffer,
    /// While the copy is on its way back: whether it could be mapped.
    mapped: Option<Arc<OnceLock<bool>>>,
}

enum Clocks {
    /// One for each of the program's pipelines.
    Words(wgpu::Buffer),
    Marks(Box<Marks>),
}

impl Watchdog {
    pub fn new(gpu: &Gpu, program: &Arc<Program>) -> Option<Self> {
        let last_guarded = program.passes.iter().rposition(|pass| !pass.loops.is_empty())?;
        let (clocks, size) = if gpu.is_webgl() {
            (Clocks::Marks(Box::new(Marks::new(gpu))), 4)
        } else {
            let size = (last_guarded * CLOCK_STRIDE + 4) as u64;
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
            (Clocks::Words(gpu.buffer(size, usage)), size)
        };
        let copy = gpu.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        Some(Self { program: program.clone(), clocks, copy, mapped: None })
    }

    pub fn marks(&self) -> Option<&Marks> {
        if let Clocks::Marks(marks) = &self.clocks { Some(marks) } else { None }
    }

    pub fn clock(&self, pass: usize) -> wgpu::BindingResource<'_> {
        match &self.clocks {
            Clocks::Words(buffer) => wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset: (pass * CLOCK_STRIDE) as u64,
                size: wgpu::BufferSize::new(4),
            }),
            Clocks::Marks(marks) => wgpu::BindingResource::TextureView(&marks.verdict),
        }
    }

    /// Before each frame.
    pub fn follow_inputs(&mut self, inputs: &Inputs, pace: Pace) {
        if let Clocks::Marks(marks) = &mut self.clocks {
            marks.follow_inputs(inputs, pace);
        }
    }

    pub fn start(&self, gpu: &Gpu, pace: Pace) {
        let clocks = match &self.clocks {
            Clocks::Words(clocks) => clocks,
            Clocks::Marks(marks) => return marks.clear(),
        };
        let steps = steps_in_a_second(gpu) as f64;
        let patience = *PATIENCE * if pace == Pace::Live { 1.0 } else { EXACT_PATIENCE };
        let words = vec![budget::start_clock((steps * patience) as u64); clocks.size() as usize / 4];
        gpu.queue.write_buffer(clocks, 0, bytemuck::cast_slice(&words));
    }

    /// Commands that send for the clocks, to be submitted after the passes. The verdict is taken before the next.
    pub fn finish(&mut self, gpu: &Gpu) -> wgpu::CommandBuffer {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        match &self.clocks {
            Clocks::Words(clocks) => encoder.copy_buffer_to_buffer(clocks, 0, &self.copy, 0, None),
            Clocks::Marks(marks) => marks.copy_verdict(&mut encoder, &self.copy),
        }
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
        if let Clocks::Marks(marks) = &mut self.clocks {
            return marks.read(&bytes).map(|(pass, culprit)| self.describe(gpu, pass, Cause::Endless, culprit));
        }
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
                    false if gpu.is_webgl() => problem.hint("on WebGL2 a pixel or vertex may take 2 million steps"),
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
