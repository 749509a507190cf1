//! The thread that draws all own views, one frame at a time, within a share of the GPU.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::renderer::Renderer;
use super::{Baseline, Seat};
use crate::class::hub::Hub;
use crate::class::limits::PATIENCE;
use crate::class::protocol::{Reason, Reply};
use crate::class::video::Wakeup;

/// The part of the time that own views may take while they find the GPU idle.
const IDLE_SHARE: f64 = 0.5;
/// And when they find the teacher's frame on it. Waiting for that counts, so the heavier it is, the less is drawn here.
const BUSY_SHARE: f64 = 0.2;
/// For the resources of all views.
const MAX_BYTES: u64 = 1 << 30;
/// A student who has just touched something gets this many times the others' share.
const ACTIVE_WEIGHT: f64 = 4.0;
const ACTIVE_FOR: Duration = Duration::from_secs(2);

pub struct Scheduler {
    capacity: usize,
    baseline: watch::Sender<Option<Arc<Baseline>>>,
    seats: Mutex<Vec<Weak<Seat>>>,
    wakeup: Arc<Wakeup>,
    is_over: AtomicBool,
}

impl Scheduler {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            baseline: watch::Sender::new(None),
            seats: Mutex::default(),
            wakeup: Arc::default(),
            is_over: false.into(),
        }
    }

    pub fn baseline(&self) -> Option<Arc<Baseline>> {
        self.baseline.borrow().clone()
    }

    /// Waits a while for a scene that is opening, as it is when students come back after a restart.
    pub async fn baseline_when_built(&self) -> Option<Arc<Baseline>> {
        let mut baselines = self.baseline.subscribe();
        tokio::time::timeout(PATIENCE / 2, baselines.wait_for(Option::is_some)).await.ok()?.ok()?.clone()
    }

    pub fn set_baseline(&self, baseline: Option<Baseline>) {
        let program = |baseline: &Baseline| Arc::as_ptr(&baseline.program);
        let baseline = baseline.map(Arc::new);
        let old = self.baseline.send_replace(baseline.clone());
        if let Some(baseline) = baseline.filter(|baseline| Some(program(baseline)) != old.as_deref().map(program)) {
            self.seats().iter().for_each(|seat| seat.follow(&baseline));
            self.wakeup.notify();
        }
    }

    pub fn take_seat(&self, baseline: &Baseline) -> Result<Arc<Seat>, Reply> {
        let mut seats = self.seats.lock();
        seats.retain(|seat| seat.strong_count() > 0);
        if seats.len() >= self.capacity {
            return Err(Reason::NoSeat.because(format!("all {} own views are taken", self.capacity)));
        }
        let seat = Arc::new(Seat::new(baseline, self.wakeup.clone()));
        seats.push(Arc::downgrade(&seat));
        Ok(seat)
    }

    pub fn stop(&self) {
        self.is_over.store(true, Relaxed);
        self.wakeup.notify();
    }

    fn seats(&self) -> Vec<Arc<Seat>> {
        self.seats.lock().iter().filter_map(Weak::upgrade).collect()
    }

    pub fn run(&self, hub: &Hub) {
        let mut renderers = Vec::new();
        // What the view that last had its turn had spent: no view can save up turns from before that.
        let mut level = 0.0;
        let mut resume = Instant::now();
        while !self.is_over.load(Relaxed) {
            let pause = resume.saturating_duration_since(Instant::now());
            let wait = if pause.is_zero() { self.turn(hub, &mut renderers, &mut level, &mut resume) } else { pause };
            self.wakeup.wait(wait);
        }
    }

    /// Lets the view that has had the least draw, if any is due. Returns how long there is nothing to do.
    fn turn(
        &self,
        hub: &Hub,
        renderers: &mut Vec<(Weak<Seat>, Renderer)>,
        level: &mut f64,
        resume: &mut Instant,
    ) -> Duration {
        const IDLE: Duration = Duration::from_secs(60);
        let Some(baseline) = self.baseline() else {
            renderers.clear();
            return IDLE;
        };
        renderers.retain(|(seat, renderer)| seat.strong_count() > 0 && renderer.is_for(&baseline));
        for seat in self.seats() {
            if !renderers.iter().any(|(known, _)| known.as_ptr() == Arc::as_ptr(&seat)) {
                renderers.push((Arc::downgrade(&seat), Renderer::new(&seat, &baseline)));
            }
        }
        let bytes: u64 = renderers.iter().map(|(_, renderer)| renderer.bytes).sum();
        let waiting = renderers.iter_mut().filter_map(|(seat, renderer)| {
            let seat = seat.upgrade()?;
            Some((renderer.due_in(&seat, &baseline)?, seat, renderer))
        });
        let next = waiting.min_by(|a, b| a.0.cmp(&b.0).then(a.2.spent.total_cmp(&b.2.spent)));
        let (seat, renderer) = match next {
            Some((Duration::ZERO, seat, renderer)) => (seat, renderer),
            later => return later.map_or(IDLE, |(wait, ..)| wait),
        };
        let is_idle = baseline.gpu.device.poll(wgpu::PollType::Poll).is_ok_and(|status| status.is_queue_empty());
        let started = Instant::now();
        let took = renderer
            .work(&seat, &baseline, hub, MAX_BYTES.saturating_sub(bytes - renderer.bytes))
            .unwrap_or_else(|problem| {
                seat.news.send_replace(Some(Reason::TooHeavy.because(problem.message)));
                started.elapsed()
            });
        let weight = if seat.choices.lock().touched.elapsed() < ACTIVE_FOR { ACTIVE_WEIGHT } else { 1.0 };
        *level = renderer.spent.max(*level);
        renderer.spent = *level + took.as_secs_f64() / weight;
        *resume = started + took.div_f64(if is_idle { IDLE_SHARE } else { BUSY_SHARE });
        Duration::ZERO
    }
}
