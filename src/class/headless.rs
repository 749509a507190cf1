//! A class without a window: draws at the video's rate, and hardly at all for an empty room.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Class;
use super::video::FRAMES_PER_SECOND;
use crate::diagnostic::Diagnostic;
use crate::host::Wake;
use crate::player::POLL_INTERVAL;
use crate::runtime::Runtime;

/// Often enough to find a save that fails only when it is drawn.
const EMPTY_ROOM_INTERVAL: Duration = Duration::from_secs(1);

pub struct Headless {
    pub class: Class,
    pub runtime: Runtime,
    size: [u32; 2],
    /// The place in the rhythm of frames that the last one took.
    beat: Instant,
}

impl Headless {
    /// Ends the calling thread's [`Self::rest`].
    pub fn waker() -> Wake {
        let thread = std::thread::current();
        Arc::new(move || thread.unpark())
    }

    pub fn new(mut runtime: Runtime, class: Class, size: [u32; 2]) -> Self {
        runtime.draws_comparison = false;
        Self { class, runtime, size, beat: Instant::now() }
    }

    /// Does whatever is due. Returns whether a picture came of it.
    pub fn turn(&mut self) -> Result<bool, Diagnostic> {
        let (gpu, frames) = (self.runtime.gpu().clone(), self.runtime.frames());
        if gpu.is_lost() {
            self.runtime.replace_gpu(gpu.reopen()?);
        } else {
            gpu.unless_lost(|| self.advance());
        }
        Ok(self.runtime.frames() != frames)
    }

    fn advance(&mut self) {
        self.runtime.update();
        // Before drawing too, so that a change never waits for a picture.
        self.class.exchange(&mut self.runtime);
        let (now, interval) = (Instant::now(), self.interval());
        if !self.runtime.is_busy() {
            if now < self.beat + interval || !self.runtime.needs_frame() {
                return;
            }
            self.beat = if now < self.beat + 2 * interval { self.beat + interval } else { now };
        }
        self.runtime.render(self.size);
        self.class.exchange(&mut self.runtime);
    }

    /// Sleeps until the next turn could do something.
    pub fn rest(&self) {
        let wait = match self.runtime.needs_frame() {
            _ if self.runtime.is_busy() || self.runtime.gpu().is_lost() => POLL_INTERVAL,
            true => (self.beat + self.interval()).saturating_duration_since(Instant::now()),
            false => EMPTY_ROOM_INTERVAL,
        };
        std::thread::park_timeout(wait.max(POLL_INTERVAL));
    }

    fn interval(&self) -> Duration {
        if self.class.has_audience() { Duration::from_secs_f64(1.0 / FRAMES_PER_SECOND) } else { EMPTY_ROOM_INTERVAL }
    }
}
