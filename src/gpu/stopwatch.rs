//! Tells when submitted work is done and how long it took, on any adapter, by looking now and then.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use web_time::Instant;

use super::Gpu;

pub struct Stopwatch {
    /// When the work before it ended.
    start: Mark,
    end: Option<Mark>,
}

/// A place in the queue.
struct Mark {
    is_reached: Arc<AtomicBool>,
    /// It was reached between these.
    after: Instant,
    before: Option<Instant>,
}

impl Stopwatch {
    /// Before the first submit.
    pub fn start(gpu: &Gpu) -> Self {
        let mut start = Mark::new(gpu);
        gpu.poll();
        start.look(start.after);
        Self { start, end: None }
    }

    /// After the last.
    pub fn stop(&mut self, gpu: &Gpu) {
        self.end = Some(Mark::new(gpu));
    }

    /// Once it is done: the least and the most seconds that it can have taken.
    pub fn read(&mut self, gpu: &Gpu) -> Option<RangeInclusive<f64>> {
        let (start, end, looked) = (&mut self.start, self.end.as_mut()?, Instant::now());
        gpu.poll();
        start.look(looked);
        end.look(looked);
        let between = |from: Instant, to: Instant| to.saturating_duration_since(from).as_secs_f64();
        Some(between(start.before?, end.after)..=between(start.after, end.before?))
    }
}

impl Mark {
    fn new(gpu: &Gpu) -> Self {
        let is_reached = Arc::new(AtomicBool::new(false));
        let flag = is_reached.clone();
        gpu.queue.on_submitted_work_done(move || flag.store(true, Ordering::Release));
        Self { is_reached, after: Instant::now(), before: None }
    }

    /// After a poll that began at `looked`.
    fn look(&mut self, looked: Instant) {
        if self.is_reached.load(Ordering::Acquire) {
            self.before.get_or_insert_with(Instant::now);
        } else {
            self.after = looked;
        }
    }
}
