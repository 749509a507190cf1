//! The pipelines that a device has compiled lately.
//!
//! Besides exact ones it keeps *stand-ins*, which read a shader's numbers from a buffer. After an edit that
//! changes only numbers, a stand-in draws at once while the exact pipeline compiles.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::Gpu;
use super::pipeline::Compiled;
use super::recipe::Recipe;
use super::warm_up::{Urgency, warm_up};
use crate::diagnostic::Diagnostic;
use crate::shader::rewrite::inlined_size;

/// Enough for an undo, or a return to a recent scene, to compile nothing. A driver's memory grows with the code.
const CACHED_SIZE: u64 = 40_000;
/// What a driver keeps for even an empty shader, in the units of [`inlined_size`].
const OVERHEAD: u64 = 1000;

#[derive(Default)]
pub struct PipelineCache {
    exact: Recent<Compiled>,
    stand_ins: Recent<StandIn>,
    /// Apart, since they are large and would push the picture's own out.
    recording: Recent<Compiled>,
    compiles: AtomicU64,
    /// For [`super::marks`].
    pub gatherer: OnceLock<wgpu::RenderPipeline>,
    /// By their WGSL.
    pub copiers: Mutex<Vec<(String, wgpu::ComputePipeline)>>,
    pub levels: Mutex<Vec<super::mipmaps::LevelPipeline>>,
}

#[derive(Clone)]
struct StandIn {
    /// The key that all recipes of this code share once every number is lifted.
    shape: u64,
    /// The numbers that it was made from, and which of them it reads from its buffer.
    numbers: Vec<u32>,
    live: Vec<bool>,
    compiled: Compiled,
}

impl StandIn {
    /// Lavapipe pays for each live number in each pixel, so a stand-in with few is much the faster.
    fn is_narrow(&self) -> bool {
        self.live.contains(&false)
    }

    fn fits(&self, shape: u64, numbers: &[u32]) -> bool {
        self.shape == shape && (0..numbers.len()).all(|slot| self.live[slot] || self.numbers[slot] == numbers[slot])
    }
}

impl PipelineCache {
    pub fn compiles(&self) -> u64 {
        self.compiles.load(Ordering::Relaxed)
    }

    pub fn exact(&self, gpu: &Gpu, recipe: &Recipe, urgency: Urgency) -> Result<Compiled, Diagnostic> {
        let recent = if recipe.script.is_some() { &self.recording } else { &self.exact };
        if let Some(compiled) = recent.find(|compiled| compiled.key == recipe.key) {
            return Ok(compiled);
        }
        let compiled = self.compile(gpu, recipe, urgency)?;
        recent.add(compiled.clone(), recipe);
        Ok(compiled)
    }

    /// The exact pipeline or a stand-in, if either is there without compiling.
    pub fn ready(&self, gpu: &Gpu, recipe: &Recipe) -> Option<Compiled> {
        if let Some(compiled) = self.exact.find(|compiled| compiled.key == recipe.key) {
            return Some(compiled);
        }
        let Recipe { key: shape, numbers, .. } = recipe.lifted(&|_| true).ok()?;
        let narrow = self.stand_ins.find(|stand_in| stand_in.is_narrow() && stand_in.fits(shape, &numbers));
        let StandIn { compiled, .. } =
            narrow.or_else(|| self.stand_ins.find(|stand_in| stand_in.fits(shape, &numbers)))?;
        let buffer = gpu.uniform_buffer(bytemuck::cast_slice(&numbers));
        let mut hasher = DefaultHasher::new();
        (compiled.key, &numbers).hash(&mut hasher);
        Some(Compiled { key: hasher.finish(), numbers: Some(buffer), ..compiled })
    }

    /// Compiles a stand-in for any edit of this recipe's numbers; or, once there is one, a narrow stand-in for
    /// the numbers that have been edited since, as they are likely to be edited again.
    pub fn prepare_stand_in(&self, gpu: &Gpu, recipe: &Recipe) -> Result<(), Diagnostic> {
        let wide = recipe.lifted(&|_| true)?;
        let (shape, numbers) = (wide.key, wide.numbers.clone());
        let known = |narrow| self.stand_ins.find(|stand_in| stand_in.shape == shape && stand_in.is_narrow() == narrow);
        let (lifted, live) = match (known(false), known(true)) {
            (None, _) => (wide, vec![true; numbers.len()]),
            (Some(first), narrow) => {
                let was_live = |slot: usize| narrow.as_ref().is_some_and(|narrow| narrow.live[slot]);
                let live: Vec<_> =
                    (0..numbers.len()).map(|slot| was_live(slot) || first.numbers[slot] != numbers[slot]).collect();
                let is_pointless = !live.contains(&true) || !live.contains(&false);
                if is_pointless || narrow.is_some_and(|narrow| narrow.live == live) {
                    return Ok(());
                }
                (recipe.lifted(&|slot| live[slot])?, live)
            }
        };
        let compiled = self.compile(gpu, &lifted, Urgency::Idle)?;
        self.stand_ins.add(StandIn { shape, numbers, live, compiled }, recipe);
        Ok(())
    }

    fn compile(&self, gpu: &Gpu, recipe: &Recipe, urgency: Urgency) -> Result<Compiled, Diagnostic> {
        warm_up(gpu, recipe, urgency);
        self.compiles.fetch_add(1, Ordering::Relaxed);
        Compiled::new(gpu, recipe)
    }
}

/// Least recently used first, each with its size.
struct Recent<T>(Mutex<Vec<(T, u64)>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Recent<T> {
    fn find(&self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let mut items = self.0.lock();
        let index = items.iter().rposition(|(item, _)| is_wanted(item))?;
        items[index..].rotate_left(1);
        items.last().map(|(item, _)| item.clone())
    }

    /// However large they are, two versions of the recipe's scene are kept.
    fn add(&self, item: T, recipe: &Recipe) {
        let size = OVERHEAD + inlined_size(&recipe.module);
        let mut items = self.0.lock();
        items.push((item, size));
        let mut total = 0u64;
        let fitting = items.iter().rev().take_while(|(_, size)| {
            total = total.saturating_add(*size);
            total <= CACHED_SIZE
        });
        let surplus = items.len().saturating_sub(fitting.count().max(2 * recipe.scene.plan.passes.len()));
        let oldest: Vec<_> = items.drain(..surplus).collect();
        // Destroying a pipeline is the driver's work, which must not hold up other threads.
        drop(items);
        drop(oldest);
    }
}
