//! Draws the picture, and keeps the last good one going when that fails.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::{Event, Playground};
use crate::diagnostic::Diagnostic;
use crate::gpu::{Program, Timer, View};
use crate::params::{Camera, Inputs, Pointer, TICKS_PER_SECOND, Values};

/// A slow machine drops behind instead of owing ever more ticks.
const MAX_TICKS_PER_FRAME: f64 = 6.0;
/// How long a frame may spend replaying ticks after a jump in time.
pub(super) const REPLAY_SLICE: Duration = Duration::from_millis(50);
const FIRST_RETRY: Duration = Duration::from_millis(100);

/// What there is to fall back on when a frame fails.
#[derive(Default)]
pub(super) struct Recovery {
    /// The program to return to if the new one fails in its first frame.
    pub fallback: Option<Arc<Program>>,
    last_good: Option<Moment>,
    /// The values that failed, while the last good ones stand in for them.
    refused: Option<Values>,
    /// How long the last retry was put off.
    pause: Duration,
    awaits_retry: bool,
}

impl Recovery {
    pub fn take_program(&mut self, replaced: Option<Arc<Program>>) {
        self.fallback = self.fallback.take().or(replaced);
        (self.refused, self.pause) = (None, Duration::ZERO);
    }
}

/// What a picture was drawn from.
struct Moment {
    values: Values,
    camera: Camera,
    time: f64,
    pointer: Pointer,
}

impl Playground {
    /// Whether [`Self::render`] would draw, the size staying the same.
    pub fn needs_frame(&self) -> bool {
        let rival_would = || self.rival().is_some_and(|rival| rival.would_change(self.clock.playing));
        self.open.program.is_some() && (self.would_change(self.clock.playing) || rival_would())
    }

    fn would_change(&self, is_playing: bool) -> bool {
        let is_frozen = self.open.render_error.is_some() && self.open.recovery.refused.is_none();
        let goes_on = (is_playing && self.is_animated()) || self.open.is_catching_up;
        self.open.program.is_some() && (self.is_stale || (goes_on && !is_frozen))
    }

    /// Draws the picture for an area of so many pixels, if it would differ. Returns whether it did.
    pub fn render(&mut self, area: [u32; 2], mut timer: Option<&mut Timer>) -> bool {
        let size = self.open.settings.scaled(area);
        self.is_stale |= std::mem::replace(&mut self.picture_size, size) != size;
        if !self.needs_frame() {
            return false;
        }
        if !self.is_rival {
            self.clock.advance(self.longest_step().min(self.rival().map_or(f64::INFINITY, Self::longest_step)));
        }
        let is_new = std::mem::take(&mut self.is_stale);
        self.open.recovery.refused.take_if(|refused| is_new && *refused != self.open.settings.values);

        // Waiting for each frame's verdict would leave a GPU idle between frames; a software adapter is waited for anyway.
        let is_checked = is_new || self.gpu.is_software();
        let started = Instant::now();
        let mut drawn = self.attempt(Self::usable_inputs, is_checked, timer.as_deref_mut());
        let was_tried = !self.shows_earlier_build();
        if let (Some(last_good), Err(error)) = (self.open.recovery.fallback.take_if(|_| was_tried), &drawn) {
            (self.open.scene, self.open.program) = (Some(last_good.scene.clone()), Some(last_good));
            self.open.build_error = Some(error.clone());
            self.reread();
            drawn = self.attempt(Self::usable_inputs, true, timer);
        }
        let drew = match drawn {
            Ok(()) => self.accept(is_new, is_checked),
            Err(error) => self.recover(error, started.elapsed()),
        };
        self.draw_rival(area);
        self.frames += u64::from(drew);
        drew
    }

    /// Time has moved on, which may be all that the failed frame needed.
    pub(super) fn retry(&mut self) {
        self.open.recovery.awaits_retry = false;
        self.is_stale |= self.open.render_error.is_some() && self.is_moving();
    }

    /// How many seconds the clock may move in one frame.
    fn longest_step(&self) -> f64 {
        match self.open.is_catching_up {
            true => 0.0,
            false if self.scene().is_some_and(|scene| scene.plan.has_ticks()) => MAX_TICKS_PER_FRAME / TICKS_PER_SECOND,
            false => f64::INFINITY,
        }
    }

    fn is_animated(&self) -> bool {
        self.open.program.as_ref().is_some_and(|program| program.scene.is_animated(&self.open.settings.values))
    }

    fn is_moving(&self) -> bool {
        self.clock.playing && self.is_animated()
    }

    /// A frame that `is_checked` is known to be free of runaway loops before anyone sees it.
    fn attempt(
        &mut self,
        inputs: fn(&Self) -> Inputs,
        is_checked: bool,
        timer: Option<&mut Timer>,
    ) -> Result<(), Diagnostic> {
        let Some(program) = self.open.program.clone() else { return Ok(()) };
        let has_arrived = self.draw(&program, inputs, is_checked, timer);
        self.open.is_catching_up = has_arrived == Ok(false);
        has_arrived.map(drop)
    }

    fn usable_inputs(&self) -> Inputs<'_> {
        match self.open.recovery.refused {
            Some(_) => Inputs { values: self.last_good_inputs().values, ..self.inputs() },
            None => self.inputs(),
        }
    }

    fn last_good_inputs(&self) -> Inputs<'_> {
        let Some(Moment { ref values, camera, time, pointer }) = self.open.recovery.last_good else {
            return self.inputs();
        };
        Inputs { values, camera, time, pointer, ..self.inputs() }
    }

    fn accept(&mut self, is_new: bool, is_checked: bool) -> bool {
        if self.open.recovery.refused.is_none() {
            if is_new {
                let Inputs { values, camera, time, pointer, .. } = self.inputs();
                self.open.recovery.last_good = Some(Moment { values: values.clone(), camera, time, pointer });
            } else if let Some(moment) = self.open.recovery.last_good.as_mut().filter(|_| is_checked) {
                moment.time = self.clock.time;
            }
            self.set_render_error(None);
        }
        true
    }

    /// Goes on with the last good values; or, if they are not to blame, holds the last good picture.
    fn recover(&mut self, error: Diagnostic, took: Duration) -> bool {
        self.set_render_error(Some(error));
        let Recovery { last_good, refused, .. } = &mut self.open.recovery;
        let values = &self.open.settings.values;
        let has_last_good = last_good.is_some();
        if refused.is_none() && last_good.as_ref().is_some_and(|moment| moment.values != *values) {
            *refused = Some(values.clone());
            if self.attempt(Self::usable_inputs, true, None).is_ok() {
                return true;
            }
        }
        self.open.recovery.refused = None;
        self.schedule_retry(took);
        let drew = has_last_good && self.attempt(Self::last_good_inputs, true, None).is_ok();
        if !drew {
            self.view = View::default();
        }
        drew
    }

    /// Ever more seldom, so that a scene which always fails leaves the machine alone.
    fn schedule_retry(&mut self, took: Duration) {
        if !self.is_moving() || std::mem::replace(&mut self.open.recovery.awaits_retry, true) {
            return;
        }
        let pause = (2 * self.open.recovery.pause).max(4 * took).max(FIRST_RETRY);
        self.open.recovery.pause = pause;
        let (outbox, opening) = (self.outbox.clone(), self.opening);
        crate::jobs::after(pause, crate::jobs::Priority::Normal, move || outbox.send(Event::Retry(opening)));
    }

    fn set_render_error(&mut self, error: Option<Diagnostic>) {
        if error != self.open.render_error {
            self.open.render_error = error;
            self.publish();
        }
    }
}
