//! The running sum of the spectrum, with checkpoints so that going back need not start it again.

use super::BINS;

/// A window lasts nearly this many steps, so one spectrum stands for them all.
const STRIDE: u64 = 3;
/// In strides.
const CHECKPOINT: u64 = 128;
const WRAP: f32 = 1024.0;

#[derive(Default)]
pub struct Sums {
    /// In order, each with the stride that it is the sum before.
    checkpoints: Vec<(u64, Vec<f32>)>,
    latest: Option<(u64, Vec<f32>)>,
}

impl Sums {
    /// Up to and with `step`. There is only silence before `first`.
    pub fn until(&mut self, step: u64, first: u64, spectrum: impl Fn(u64) -> Vec<f32>) -> Vec<f32> {
        let add = |sum: &mut Vec<f32>, stride: u64, steps: u64| {
            let values = spectrum(stride * STRIDE);
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum = (*sum + steps as f32 * value) % WRAP);
        };
        let goal = step / STRIDE;
        let known = self.checkpoints.iter().chain(&self.latest).filter(|(stride, _)| *stride <= goal);
        let nearest = known.max_by_key(|(stride, _)| *stride).cloned();
        let (start, mut sum) = nearest.unwrap_or_else(|| (0, vec![0.0; BINS]));
        for stride in start.max(first / STRIDE)..goal {
            if stride % CHECKPOINT == 0 && self.checkpoints.last().is_none_or(|(last, _)| *last < stride) {
                self.checkpoints.push((stride, sum.clone()));
            }
            add(&mut sum, stride, STRIDE);
        }
        self.latest = Some((goal, sum.clone()));
        add(&mut sum, goal, step % STRIDE + 1);
        sum
    }
}
