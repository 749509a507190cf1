//! An instance's uniform buffers.

use super::Gpu;
use crate::manifest::When;
use crate::params::Inputs;
use crate::scene::Scene;
use crate::scene::plan::Source;

/// Ticks and frames see different times, so each kind of pass has its own copy of a block. One submit can then hold both.
#[derive(Default)]
pub(super) struct Uniforms {
    copies: Vec<BlockCopy>,
    scratch: Vec<u8>,
}

struct BlockCopy {
    when: When,
    block: usize,
    buffer: wgpu::Buffer,
    held: Vec<u8>,
}

impl Uniforms {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Self {
        let mut uniforms = Self::default();
        for pass in &scene.plan.passes {
            for binding in &pass.bindings {
                if let Source::Uniform(block) = binding.source
                    && uniforms.buffer(pass.when, block).is_none()
                {
                    let buffer = gpu.uniform_buffer(&vec![0; scene.fields.blocks[block].size() as usize]);
                    uniforms.copies.push(BlockCopy { when: pass.when, block, buffer, held: Vec::new() });
                }
            }
        }
        uniforms
    }

    pub fn buffer(&self, when: When, block: usize) -> Option<&wgpu::Buffer> {
        self.copies.iter().find(|copy| (copy.when, copy.block) == (when, block)).map(|copy| &copy.buffer)
    }

    /// Takes effect at the start of the next submit.
    pub fn write(&mut self, gpu: &Gpu, scene: &Scene, when: When, inputs: &Inputs) {
        for copy in self.copies.iter_mut().filter(|copy| copy.when == when) {
            scene.fields.pack(&scene.fields.blocks[copy.block], inputs, &mut self.scratch);
            if self.scratch != copy.held {
                gpu.queue.write_buffer(&copy.buffer, 0, &self.scratch);
                std::mem::swap(&mut copy.held, &mut self.scratch);
            }
        }
    }
}
