//! Plays a sound in step with the clock. The clock leads: the sound bends its pace to meet it, or jumps if it is far.

use parking_lot::Mutex;
use web_time::Instant;

use super::Sound;
use crate::diagnostic::Diagnostic;
use crate::host::audio::{DeviceClient, SpeakerClient};

/// In seconds. A wider gap to the clock is a seek.
const FAR: f64 = 0.08;
/// A narrower one closes over about this many seconds.
const CATCH_UP: f64 = 8.0;
/// A change of pitch that nobody hears, and far more than two clocks differ by.
const MAX_BEND: f64 = 0.002;
/// In seconds, so that a start or a jump does not click.
const FADE: f32 = 0.005;

/// What is to be heard at this instant.
#[derive(Clone)]
pub struct Cue {
    pub sound: Sound,
    pub time: f64,
}

#[derive(Default)]
pub struct Speakers {
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    cue: Option<(Cue, Instant)>,
    /// The time of the next frame.
    position: Option<f64>,
    gain: f32,
    failure: Option<String>,
}

impl Speakers {
    pub fn follow(&self, cue: Cue) {
        self.state.lock().cue = Some((cue, Instant::now()));
    }

    pub fn failure(&self) -> Option<Diagnostic> {
        self.state.lock().failure.as_ref().map(|cause| Diagnostic::error(format!("cannot play the sound: {cause}")))
    }
}

impl DeviceClient for Speakers {
    fn fail(&self, cause: String) {
        self.state.lock().failure = Some(cause);
    }
}

impl SpeakerClient for Speakers {
    fn fill(&self, rate: u32, delay: f64, frames: &mut [[f32; 2]]) {
        let State { cue, position, gain, .. } = &mut *self.state.lock();
        let last = position.take();
        let Some((Cue { sound: Sound(Some(track)), time }, given)) = cue else { return frames.fill([0.0; 2]) };
        let wanted = *time + given.elapsed().as_secs_f64() + delay;
        let start = last.filter(|last| (wanted - last).abs() < FAR).unwrap_or_else(|| {
            *gain = 0.0;
            wanted
        });
        let step = (1.0 + ((wanted - start) / CATCH_UP).clamp(-MAX_BEND, MAX_BEND)) / f64::from(rate);
        track.samples.resample(start, step, frames);
        *position = Some(start + step * frames.len() as f64);
        for frame in frames {
            *gain = (*gain + 1.0 / (FADE * rate as f32)).min(1.0);
            *frame = frame.map(|sample| (sample * *gain).clamp(-1.0, 1.0));
        }
    }
}
