//! An instance's uniform buffers.

use super::step::Step;
use super::{Gpu, Program};
use crate::manifest::When;
use crate::params::Inputs;
use crate::scene::Scene;
use crate::scene::plan::Source;

/// The widest alignment that an adapter asks of a binding.
const ALIGNMENT: usize = 256;

/// Ticks and frames see different times, so each kind of pass has its own copy of a block. One submit can then hold both.
#[derive(Default)]
pub(super) struct Uniforms {
    copies: Vec<BlockCopy>,
    scratch: Vec<u8>,
}

struct BlockCopy {
    when: When,
    block: usize,
    size: usize,
    /// If it holds the turn's number, the buffer holds it once for each turn.
    follows_turn: bool,
    buffer: wgpu::Buffer,
    held: Vec<u8>,
}

impl Uniforms {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Self {
        let mut uniforms = Self::default();
        for pass in &scene.plan.passes {
            for binding in &pass.bindings {
                if let Source::Uniform(block) = binding.source
                    && uniforms.binding(pass.when, block, 0).is_none()
                {
                    let size = scene.fields.blocks[block].size() as usize;
                    let follows_turn = scene.fields.turn_fields(block).next().is_some();
                    let (when, buffer) = (pass.when, gpu.uniform_buffer(&vec![0; size]));
                    uniforms.copies.push(BlockCopy { when, block, size, follows_turn, buffer, held: Vec::new() });
                }
            }
        }
        uniforms
    }

    pub fn binding(&self, when: When, block: usize, turn: u32) -> Option<wgpu::BindingResource<'_>> {
        let copy = self.copies.iter().find(|copy| (copy.when, copy.block) == (when, block))?;
        let offset = if copy.follows_turn { turn as usize * copy.size.next_multiple_of(ALIGNMENT) } else { 0 };
        // WebGL2 asks for the padding at a block's end too.
        let size = (copy.size.next_multiple_of(16) as u64).min(copy.buffer.size() - offset as u64);
        let size = wgpu::BufferSize::new(size);
        Some(wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &copy.buffer, offset: offset as u64, size }))
    }

    /// For these steps. Takes effect at the start of the next submit. Returns whether a buffer had to be replaced.
    pub fn write(&mut self, gpu: &Gpu, program: &Program, when: When, inputs: &Inputs, steps: &[Step]) -> bool {
        let (fields, mut has_grown) = (&program.scene.fields, false);
        for copy in self.copies.iter_mut().filter(|copy| copy.when == when) {
            fields.pack(&fields.blocks[copy.block], inputs, &mut self.scratch);
            if copy.follows_turn {
                let turn = |step: &Step| {
                    let pass = program.pass(step.pipeline);
                    let binds_it = pass.bindings.iter().any(|bound| bound.source == Source::Uniform(copy.block));
                    (pass.follows_turn && binds_it).then_some(step.turn.number)
                };
                let fed: Vec<_> =
                    fields.turn_fields(copy.block).filter(|field| field.active_feed(inputs.values).is_some()).collect();
                let stride = copy.size.next_multiple_of(ALIGNMENT);
                self.scratch.resize(stride, 0);
                for turn in 1..=steps.iter().filter_map(turn).max().unwrap_or(0) {
                    self.scratch.extend_from_within(..stride);
                    let own = &mut self.scratch[turn as usize * stride..];
                    fed.iter()
                        .for_each(|it| it.shape.write(&[turn.into()], &mut own[it.offset.unwrap_or(0) as usize..]));
                }
            }
            if self.scratch.len() as u64 > copy.buffer.size() {
                (copy.buffer, has_grown) = (gpu.uniform_buffer(&vec![0; self.scratch.len().next_power_of_two()]), true);
            }
            if self.scratch != copy.held {
                gpu.queue.write_buffer(&copy.buffer, 0, &self.scratch);
                std::mem::swap(&mut copy.held, &mut self.scratch);
            }
        }
        has_grown
    }
}
