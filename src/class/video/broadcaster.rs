//! The thread that puts the teacher's picture on its channel. With nobody watching, it does nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{FRAMES_PER_SECOND, Feeder, Picture, Quality, REST, Wakeup};
use crate::class::hub::Hub;
use crate::diagnostic::Diagnostic;
use crate::gpu::Shrinker;

#[derive(Clone, Default)]
pub struct Frame {
    pub picture: Option<Picture>,
    /// Whose it is, 0 being the teacher's, and its count of frames.
    pub number: (u64, u64),
    /// Whether more frames are on their way.
    pub is_moving: bool,
}

#[derive(Clone, Default)]
struct Shown {
    frame: Frame,
    /// When it was drawn.
    date: f64,
    is_over: bool,
}

#[derive(Default)]
pub struct Broadcaster {
    shown: Mutex<Shown>,
    wakeup: Arc<Wakeup>,
}

impl Broadcaster {
    pub fn wakeup(&self) -> Arc<Wakeup> {
        self.wakeup.clone()
    }

    pub fn show(&self, frame: Frame, date: f64) {
        *self.shown.lock() = Shown { frame, date, is_over: false };
        self.wakeup.notify();
    }

    pub fn stop(&self) {
        *self.shown.lock() = Shown { is_over: true, ..Shown::default() };
        self.wakeup.notify();
    }

    pub fn run(&self, hub: &Hub) {
        let interval = Duration::from_secs_f64(1.0 / FRAMES_PER_SECOND);
        let (mut shrinker, mut feeder) = (Shrinker::default(), Feeder::new(hub.channel.clone(), FRAMES_PER_SECOND));
        let (mut sent, mut repeats, mut due, mut last_problem) = (None, false, Instant::now(), None);
        loop {
            let awaits_rest = hub.channel.is_watched() && !hub.channel.has_still();
            self.wakeup.wait(if awaits_rest { interval } else { Duration::from_secs(60) });
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let Shown { frame: Frame { picture, number, is_moving }, date, is_over } = self.shown.lock().clone();
            if is_over {
                return;
            }
            let Some(picture) = picture.filter(|_| hub.channel.is_watched()) else {
                feeder.forget();
                sent = None;
                continue;
            };
            let quality = Quality::for_share(hub.share());
            let mut read = |lines| picture.read(&mut shrinker, Quality::fit(picture.size(), lines));
            let mut step = || -> Result<(), Diagnostic> {
                if sent.replace(number) != Some(number) {
                    // Half a frame of slack, so that frames drawn at just this rate are all taken.
                    due = (due + interval).max(Instant::now() + interval / 2);
                    repeats = !feeder.send_frame(read(quality.video_lines)?, date, quality.bits_per_second)?;
                }
                // Between the frames of a slow scene, a still would only be in the way.
                let rest = if is_moving && !repeats { 6 * REST } else { REST };
                if feeder.unchanged_for() > rest && !hub.channel.has_still() {
                    feeder.send_still(read(quality.still_lines)?, date)?;
                }
                Ok(())
            };
            let problem = step().err();
            if let Some(problem) = problem.as_ref().filter(|_| problem != last_problem) {
                log::warn!("the class does not get the picture: {}", problem.message);
            }
            last_problem = problem;
        }
    }
}
