//! Runs a pass once more with code that records one invocation.
//!
//! It runs beside the picture, on copies of whatever changes, so neither disturbs the other. A vertex is one thread. A
//! thread runs with its workgroup, and with all the others if they share atomics. For a pixel, the passes draw only that
//! pixel, which tells the [`winner`]; and unless that is the fragment which was guessed, its primitive is drawn again.

mod aim;
mod job;
mod primitive;
mod sweep;
mod winner;

use std::sync::Arc;

use wgpu::BufferUsages;

pub use self::aim::Aim;
use self::job::Job;
use self::primitive::Unshared;
pub(super) use self::winner::NAME_FORMATS;
use self::winner::{Gatherers, Name, Targets};
use super::resource::Allocated;
use super::step::Step;
use super::{Gpu, Instance, Pace, Program, Tap};
use crate::diagnostic::Diagnostic;
use crate::shader::rewrite::record::header;
use crate::timeline::{FrameRequest, Timeline};
use crate::trace::{Target, Trace};

/// In words. All of the buffer is read back each time, so it is small until a trace needs more.
const SMALL: u32 = 1 << 14;
/// Some tens of thousands of steps, which the window can still take in at every frame.
const MOST_WHILE_LIVE: u32 = 1 << 17;
const MOST: u32 = 1 << 20;

const _: () = assert!(crate::scene::plan::MAX_PASSES <= header::PASSES as usize);

/// What to trace, and the frame that has just been drawn.
pub struct Order<'a> {
    pub target: &'a Target,
    pub aim: &'a Aim,
    /// From [`Program::recording`], for the aim.
    pub program: &'a Arc<Program>,
    /// From [`Aim::taps`].
    pub taps: &'a [Tap],
    pub instance: &'a Instance,
    pub request: &'a FrameRequest,
    pub timeline: &'a Timeline,
}

pub enum Traced {
    Done(Box<Trace>),
    /// The buffer has grown, and the trace has to start again.
    Outgrown,
}

pub struct Tracer {
    kept: Kept,
    job: Option<Job>,
}

/// What is kept from one trace to the next.
struct Kept {
    gpu: Gpu,
    pace: Pace,
    /// For the recording program's uniforms, bindings, loop guard and costs.
    twin: Instance,
    buffer: wgpu::Buffer,
    /// The words that the next trace gets for its runs.
    room: u32,
    copies: Vec<Allocated>,
    meshes: Vec<Unshared>,
    targets: Option<Targets>,
    gatherers: Gatherers,
    last_winner: Option<Name>,
}

/// A pass with what it is to run on.
struct Prepared {
    step: Step,
    resources: Vec<Allocated>,
    /// For a draw, which may run twice: each resource that it changes, as it was before.
    originals: Vec<(usize, Allocated)>,
    mesh: Option<Unshared>,
}

impl Tracer {
    pub fn new(gpu: &Gpu, pace: Pace) -> Self {
        let (twin, copies, meshes, targets, gatherers, last_winner) = Default::default();
        let buffer = buffer(gpu, SMALL);
        let kept =
            Kept { gpu: gpu.clone(), pace, twin, buffer, room: SMALL, copies, meshes, targets, gatherers, last_winner };
        Self { kept, job: None }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Takes its copies at once, so the instance may go on. Only while it is not busy.
    pub fn start(&mut self, order: &Order) -> Result<(), Diagnostic> {
        self.job = Some(self.guarded(|kept| Job::new(kept, order))?);
        Ok(())
    }

    /// Takes in what the GPU has finished, and gives it more.
    pub fn advance(&mut self) -> Result<Option<Traced>, Diagnostic> {
        let Some(mut job) = self.job.take() else { return Ok(None) };
        let traced = self.guarded(|kept| job.advance(kept))?;
        self.job = Some(job).filter(|_| traced.is_none());
        Ok(traced)
    }

    /// An error that wgpu raises leaves some of what was made invalid, so all of it goes.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Kept) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        let gpu = self.kept.gpu.clone();
        gpu.catch(|| work(&mut self.kept)).unwrap_or_else(|cause| {
            *self = Self::new(&gpu, self.kept.pace);
            Err(Diagnostic::error(format!("cannot trace this: {cause}")))
        })
    }
}

impl Kept {
    /// After a trace that took so many words. Returns whether it has to be made again, with more room.
    fn fit(&mut self, words: u32) -> bool {
        let most = if self.pace == Pace::Live { MOST_WHILE_LIVE } else { MOST };
        let is_outgrown = words >= self.room && self.room < most;
        if is_outgrown || words < SMALL / 2 {
            self.room = if is_outgrown { most } else { SMALL };
        }
        is_outgrown
    }
}

fn buffer(gpu: &Gpu, words: u32) -> wgpu::Buffer {
    gpu.buffer(
        4 * u64::from(header::RUNS + words),
        BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
    )
}
