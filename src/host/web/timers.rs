//! Jobs without threads: each is a timer of the page.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use wasm_bindgen::prelude::*;

use super::window;
use crate::host::{Step, Wake, Work};
use crate::jobs::Turn;

/// Each is empty once it has run.
static WAITING: Mutex<Vec<Arc<Mutex<Option<Work>>>>> = Mutex::new(Vec::new());
/// Those whose timer is set for at once.
static WOKEN: Mutex<Vec<Repeater>> = Mutex::new(Vec::new());

pub fn after(delay: Duration, work: impl FnOnce() + 'static) {
    let milliseconds = (delay.as_secs_f64() * 1000.0).ceil() as i32;
    let callback = Closure::once_into_js(|| run(work));
    _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(callback.unchecked_ref(), milliseconds);
}

/// Nothing runs after a job that crashed, so the text that made it crash is not stored for the next visit.
fn run(work: impl FnOnce()) {
    static IS_UNFINISHED: AtomicBool = AtomicBool::new(false);
    if !IS_UNFINISHED.swap(true, Ordering::Relaxed) {
        work();
        IS_UNFINISHED.store(false, Ordering::Relaxed);
    }
}

/// For what must not be lost, such as a late write.
pub fn after_or_on_leaving(delay: Duration, work: Work<'static>) {
    let (slot, mut waiting) = (Arc::new(Mutex::new(Some(work))), WAITING.lock());
    waiting.retain(|slot| slot.lock().is_some());
    waiting.push(slot.clone());
    after(delay, move || finish(&slot));
}

pub fn finish_waiting_work() {
    let waiting = std::mem::take(&mut *WAITING.lock());
    run(|| waiting.iter().for_each(|slot| finish(slot)));
}

fn finish(slot: &Mutex<Option<Work>>) {
    let work = slot.lock().take();
    work.into_iter().for_each(|work| work());
}

pub fn repeat(step: Step) -> Wake {
    let repeater = Repeater { step: Arc::new(Mutex::new(Some(step))), turn: Turn::default() };
    repeater.arm(Duration::ZERO);
    repeater.wake()
}

/// Does now what their timers would do after this animation frame, too late to show in it.
pub fn run_woken_jobs() {
    let woken = std::mem::take(&mut *WOKEN.lock());
    run(|| woken.iter().for_each(Repeater::step));
}

#[derive(Clone)]
struct Repeater {
    /// None when it has finished.
    step: Arc<Mutex<Option<Step>>>,
    /// Only the last timer that was set counts.
    turn: Turn,
}

impl Repeater {
    fn wake(&self) -> Wake {
        let repeater = self.clone();
        Arc::new(move || repeater.arm(Duration::ZERO))
    }

    fn arm(&self, delay: Duration) {
        let next = Self { step: self.step.clone(), turn: self.turn.next() };
        let mut woken = WOKEN.lock();
        woken.retain(|repeater| repeater.turn.is_current());
        woken.extend(delay.is_zero().then(|| next.clone()));
        after(delay, move || next.step());
    }

    fn step(&self) {
        let Some(mut step) = self.step.lock().take_if(|_| self.turn.is_current()) else { return };
        let Some(pause) = step(&self.wake()) else { return };
        *self.step.lock() = Some(step);
        // Unless it was woken meanwhile.
        if self.turn.is_current() {
            self.arm(pause);
        }
    }
}
