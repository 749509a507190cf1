//! GPU time and counts for each pass of a frame, read back without stalling.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use wgpu::BufferUsages;

use super::Gpu;
use super::step::{Amount, Step};
use crate::manifest::When;
use crate::scene::plan::Pass;

/// Each piece of a pass takes a slot. This many fill the largest set of queries that WebGPU allows.
const SLOTS: u64 = 2048;
/// Two timestamps; and, in the second half of the buffer, indirect arguments.
const SLOT_BYTES: u64 = 16;

#[derive(Clone, Debug, Serialize)]
pub struct PassStats {
    pub name: String,
    pub when: When,
    /// None where the adapter has no trustworthy timestamps.
    pub gpu_ms: Option<f64>,
    /// How often it ran. The time is of them all, and the counts are of the first.
    pub turns: u32,
    /// For a compute pass.
    pub workgroups: Option<u64>,
    /// For a draw: vertices in each instance, and instances.
    pub vertices: Option<u64>,
    pub instances: Option<u64>,
}

/// Hand it to a [`super::Frame`] while [`Self::is_idle`]; [`Self::finish`] it once that is done, and [`Self::take`] the
/// result later.
pub struct Timer {
    gpu: Gpu,
    queries: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    passes: Vec<Timed>,
    /// Whether each draw and dispatch gets a wgpu pass, and so a time, of its own.
    pub(super) divides: bool,
    /// While a frame is on its way: whether it has arrived.
    pending: Option<Arc<AtomicBool>>,
}

struct Timed {
    name: String,
    when: When,
    is_draw: bool,
    turns: u32,
    /// None if the GPU decides.
    amount: Option<Amount>,
    /// The GPU may idle, or do other work, between this and the next.
    ends_slice: bool,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |usage| gpu.buffer(2 * SLOTS * SLOT_BYTES, usage);
        // The GL back end's timestamps are wrong.
        let has_clock = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) && !gpu.is_gl();
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * SLOTS as u32 };
        Self {
            queries: has_clock.then(|| gpu.device.create_query_set(&descriptor)),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST),
            readable: buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            passes: Vec::new(),
            divides: true,
            pending: None,
            gpu: gpu.clone(),
        }
    }

    /// Leaves a frame as it would be untimed. Its times add up to the frame's, waits between passes included, but
    /// passes that are recorded together count as the first of them, and indirect amounts are not read.
    pub fn undivided(gpu: &Gpu) -> Self {
        Self { divides: false, ..Self::new(gpu) }
    }

    pub fn is_idle(&self) -> bool {
        self.pending.is_none()
    }

    /// The passes of the timed frame and of its last tick, once the GPU has finished them.
    pub fn take(&mut self) -> Option<Vec<PassStats>> {
        self.pending.as_ref()?;
        self.gpu.poll();
        self.pending.take_if(|arrived| arrived.load(Ordering::Acquire))?;
        let passes = std::mem::take(&mut self.passes);
        let bytes = self.readable.get_mapped_range(..).ok()?.to_vec();
        self.readable.unmap();
        let slots = bytes.as_chunks::<{ SLOT_BYTES as usize }>().0;
        let period = f64::from(self.gpu.queue.get_timestamp_period());
        let stamps = |index: usize| bytemuck::cast::<_, [u64; 2]>(slots[index]);
        let describe = |(index, pass): (usize, &Timed)| {
            let runs_on =
                !self.divides && !pass.ends_slice && passes.get(index + 1).is_some_and(|next| next.when == pass.when);
            let (start, end) = (stamps(index)[0], if runs_on { stamps(index + 1)[0] } else { stamps(index)[1] });
            let [x, y, z, _]: [u32; 4] = bytemuck::cast(slots[SLOTS as usize + index]);
            let [x, y, z] = pass.amount.unwrap_or([x, y, z]).map(u64::from);
            PassStats {
                name: pass.name.clone(),
                when: pass.when,
                turns: pass.turns,
                gpu_ms: self
                    .queries
                    .as_ref()
                    .filter(|_| passes.len() < SLOTS as usize)
                    .map(|_| end.saturating_sub(start) as f64 * period / 1e6),
                workgroups: (!pass.is_draw).then(|| (x * y).saturating_mul(z)),
                vertices: pass.is_draw.then_some(x),
                instances: pass.is_draw.then_some(y),
            }
        };
        // The pieces of a pass, and its turns, count as one.
        let mut joined: Vec<PassStats> = Vec::new();
        for piece in passes.iter().enumerate().map(describe) {
            match joined.iter_mut().rfind(|pass| pass.name == piece.name) {
                Some(pass) => pass.gpu_ms = pass.gpu_ms.zip(piece.gpu_ms).map(|(so_far, more)| so_far + more),
                None => joined.push(piece),
            }
        }
        Some(joined)
    }

    /// Notes a pass that is about to be recorded. Returns where its two timestamps go.
    pub(super) fn add(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        pass: &Pass,
        step: &Step,
        indirect: Option<(&wgpu::Buffer, u64)>,
    ) -> Option<(wgpu::QuerySet, u32)> {
        let slot = self.passes.len() as u64;
        if !self.is_idle() || slot == SLOTS {
            return None;
        }
        if let Some((buffer, offset)) = indirect.filter(|_| self.divides) {
            encoder.copy_buffer_to_buffer(buffer, offset, &self.resolved, (SLOTS + slot) * SLOT_BYTES, 12);
        }
        let (is_draw, turns, amount) = (pass.raster().is_some(), step.turn.runs_after + 1, step.amount);
        self.passes.push(Timed { name: pass.name.clone(), when: pass.when, is_draw, turns, amount, ends_slice: false });
        Some((self.queries.clone()?, 2 * slot as u32))
    }

    pub(super) fn end_slice(&mut self) {
        self.passes.last_mut().into_iter().for_each(|last| last.ends_slice = true);
    }

    /// Forgets a frame that was not finished.
    pub fn discard(&mut self) {
        if self.is_idle() {
            self.passes.clear();
        }
    }

    /// Sends for the times. It is a submit of its own after the frame has run, since on Apple's GPUs those that are
    /// resolved any earlier are mostly invalid (wgpu#9414).
    pub fn finish(&mut self) {
        if !self.is_idle() || self.passes.is_empty() {
            return;
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if let Some(queries) = &self.queries {
            encoder.resolve_query_set(queries, 0..2 * self.passes.len() as u32, &self.resolved, 0);
        }
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
        let arrived = self.pending.insert(Arc::default()).clone();
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |_| {
            arrived.store(true, Ordering::Release)
        });
        self.gpu.queue.submit([encoder.finish()]);
    }
}
