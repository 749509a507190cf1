//! When a frame is due, what it is drawn from, and what follows from how it ends.

use std::time::Duration;

use super::auto_scale::AutoScale;
use super::{Clock, Effect, Framing, Inspection, Open, Outcome, Playground};
use crate::diagnostic::Diagnostic;
use crate::params::{Changes, Feed, Field, Inputs, Pointer};
use crate::preset::Settings;
use crate::timeline::{Detail, FrameRequest, Timeline};

const FIRST_RETRY: Duration = Duration::from_millis(100);
/// Changes that follow this closely are one movement, and the picture rests this long after the last.
const REST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Frames {
    /// Something other than the clock has changed.
    pub is_stale: bool,
    pub error: Option<Diagnostic>,
    pub timeline: Timeline,
    pub detail: Detail,
    /// The settings with the values of the clock's time, while those differ from the latest.
    pub replayed: Option<Settings>,
    /// The frame that was last asked for, with the scale that the playground chose for it.
    pub last: Option<(FrameRequest, f32)>,
    /// Of the picture on show, if the scene counts its frames.
    pub count: Option<u64>,
    /// Since when that frame has been under way.
    started: Option<Duration>,
    /// The last frame was given up, so this one is not: a drag would never show.
    follows_abandoned: bool,
    pub is_catching_up: bool,
    pub room: [u32; 2],
    /// The size that state in a screen-sized resource was made at, which a pane must not change.
    pub held_size: Option<[u32; 2]>,
    /// The pointer while it was down, if no frame has seen that. A tap can fall between two slow frames.
    pub unseen_press: Option<Pointer>,
    pub unseen_changes: Changes,
    auto_scale: AutoScale,
    /// What the playground chose for the picture on show.
    pub shown_scale: Option<f32>,
    wants_sharp: bool,
    /// When the user last changed the picture, and whether that was part of a movement.
    touched: Option<(Duration, bool)>,
    /// Time alone draws no frame, after one that failed.
    is_frozen: bool,
    /// When it is tried again, and how long that was put off.
    retry: (Option<Duration>, Duration),
    /// How often this code has taken the device down.
    losses: u32,
    is_halted: bool,
}

impl Playground {
    /// Whether [`Self::next_frame`] would ask for one, the room staying the same.
    pub fn wants_frame(&self) -> bool {
        let frames = &self.open.frames;
        let goes_on = (self.is_playing() || frames.is_catching_up) && !frames.is_frozen;
        self.can_draw() && (frames.is_stale || goes_on)
    }

    fn can_draw(&self) -> bool {
        self.open.is_running && !self.open.frames.is_halted
    }

    /// Says how many pixels there are for the picture.
    pub fn set_room(&mut self, room: [u32; 2], now: Duration) {
        self.now = now;
        let before = std::mem::replace(&mut self.open.frames.room, room);
        if self.framing().size(before) != self.framing().size(room) {
            self.touch();
        }
    }

    /// Moves the clock, by no more than `longest_step` seconds, and says what to draw. Call it when the last frame has
    /// ended and [`Self::wants_frame`].
    pub fn next_frame(&mut self, now: Duration, longest_step: f64) -> FrameRequest {
        self.now = now;
        self.clock.advance(now, longest_step.min(self.longest_step()));
        let (size, scale) = (self.unscaled_size(), self.chosen_scale());
        let is_compared = self.open.inspection.comparison.is_some() || self.task().is_some();
        let is_recorded = self.is_recorded();
        let (controls, needs_another) = self.take_controls();
        self.record_sound();
        let live = FrameRequest {
            frame: None,
            values: self.open.settings.values.clone(),
            sound: self.sound().clone(),
            camera: self.camera(),
            time: self.clock.time,
            delta_time: self.clock.delta,
            size: self.open.settings.scaled(size),
            controls,
            replays_values: true,
            animator: self.open.animator.clone(),
        };
        let controls = if is_compared { controls } else { self.as_read(controls) };
        let frames = &mut self.open.frames;
        if is_recorded && !frames.timeline.is_past(live.time) {
            frames.timeline.record(&Inputs { controls, ..live.inputs() }, frames.detail);
        }
        // The first frames of a window come before its panes have found their places.
        frames.held_size = Some(size)
            .filter(|_| frames.detail.follows_size && (controls.pointer.down || live.time > 0.5))
            .or(frames.held_size);
        let size = Settings { render_scale: Some(scale), ..Settings::default() }.scaled(live.size);
        let request = frames.timeline.seen(FrameRequest { size, ..live });
        let has_moved = frames.last.as_ref().is_some_and(|(last, _)| last.controls != request.controls);
        (frames.is_stale, frames.started, frames.last) = (needs_another, Some(now), Some((request.clone(), scale)));
        self.revision += u64::from(has_moved && self.is_replaying());
        self.follow_replay();
        self.follow_screen(request.size);
        request
    }

    /// A shader that has the picture's size compiled in is built again for another.
    fn follow_screen(&mut self, size: [u32; 2]) {
        if self.has_compiled_size() && self.open.load.screen.replace(size) != Some(size) {
            self.request_build();
        }
    }

    fn has_compiled_size(&self) -> bool {
        self.scene().is_some_and(|scene| scene.shader.conventions.screen.is_some())
    }

    /// How many seconds the clock may move in one frame.
    pub fn longest_step(&self) -> f64 {
        self.scene().map_or(f64::INFINITY, |scene| Clock::longest_step(&scene.plan, self.open.frames.is_catching_up))
    }

    /// For the other side of a comparison: whether it needs the first side to start a frame.
    pub fn wants_frame_beside(&self, first: &Self) -> bool {
        let frames = &self.open.frames;
        let is_left_behind = self.as_read(self.controls) != self.as_read(first.controls);
        let goes_on = (first.clock.playing && self.is_animated()) || frames.is_catching_up || is_left_behind;
        self.can_draw() && first.can_draw() && (frames.is_stale || (goes_on && !frames.is_frozen))
    }

    /// What to draw beside the frame that the first side has just started, on its clock, camera and controls. A
    /// task's target has its values and size too.
    pub fn frame_beside(
        &mut self,
        first: &Self,
        room: [u32; 2],
        is_target: bool,
        now: Duration,
    ) -> Option<FrameRequest> {
        let (beside, _) = first.open.frames.last.as_ref().filter(|_| self.open.is_running)?;
        let (values, size) = (self.open.settings.values.clone(), self.open.settings.scaled(first.framing().size(room)));
        let controls = if first.is_fed(Feed::follows_controls) { beside.controls } else { first.controls };
        let (beside, animator) = (beside.clone(), self.open.animator.under_camera_of(&beside.animator));
        let request = match (is_target, beside.time) {
            (true, _) => FrameRequest { controls, ..beside },
            (false, time) => {
                FrameRequest { values, size, controls, replays_values: false, animator, ..beside }.animated_at(time)
            }
        };
        let frames = &mut self.open.frames;
        (frames.is_stale, frames.started, frames.last) = (false, Some(now), Some((request.clone(), 1.0)));
        (self.clock, self.controls) = (first.clock, first.controls);
        self.follow_animation();
        Some(request)
    }

    /// Builds from the same unsaved text as the first side, and with the same choices if it is the same scene.
    pub fn read_like(&mut self, first: &Self) {
        let load = if self.place == first.place { &first.open.load } else { &self.open.load };
        if self.overlay != first.overlay || self.open.load != *load {
            (self.overlay, self.open.load) = (first.overlay.clone(), load.clone());
            self.request_build();
        }
    }

    pub(super) fn take_outcome(&mut self, outcome: Outcome) {
        let (is_playing, now, frames) = (self.is_playing(), self.now, &mut self.open.frames);
        let took = frames.started.take().map_or(Duration::ZERO, |started| now.saturating_sub(started));
        frames.follows_abandoned = matches!(outcome, Outcome::Abandoned);
        frames.is_frozen = matches!(outcome, Outcome::Failed(_));
        frames.is_stale |= !matches!(outcome, Outcome::Shown { .. } | Outcome::Failed(_));
        let before = (frames.error.clone(), frames.shown_scale);
        match outcome {
            Outcome::Shown { has_arrived, has_wanted_values } => {
                frames.is_catching_up = !has_arrived;
                frames.shown_scale = frames.last.as_ref().map(|(_, scale)| *scale);
                frames.wants_sharp &= !has_arrived || frames.shown_scale != Some(1.0);
                frames.error.take_if(|_| has_wanted_values && !frames.is_halted);
            }
            Outcome::Abandoned => {}
            Outcome::Reverted(problem, scene) => {
                // Asking for its overrides would only build the code that has just failed.
                (self.open.scene, self.open.build_error) = (Some(scene), Some(problem));
                self.remake_animator();
                self.open.requested = Some((self.open.settings.samples, self.overrides()));
                self.reread();
                return self.take_program(false);
            }
            Outcome::ValuesRefused(problem) => frames.error = Some(problem),
            Outcome::Failed(problem) => {
                (frames.error, frames.is_catching_up) = (Some(problem), false);
                // Ever more seldom, so that a scene which always fails leaves the machine alone.
                if is_playing && frames.retry.0.is_none() {
                    let pause = (2 * frames.retry.1).max(4 * took).max(FIRST_RETRY);
                    frames.retry = (Some(now + pause), pause);
                }
            }
        }
        if before.0.is_some() || frames.error.is_some() {
            // Values that fail must not come back in a replay.
            frames.timeline.hold_values(&self.open.settings.values, |_| true);
        }
        if before != (frames.error.clone(), frames.shown_scale) {
            self.publish();
        }
    }

    pub(super) fn take_frame_time(&mut self, time: Duration) {
        let (may_scale, frames) = (self.may_scale(), &mut self.open.frames);
        let is_comparable = frames.last.as_ref().is_some_and(|(_, scale)| *scale == frames.auto_scale.scale());
        if let Some(budget) = self.frame_budget.filter(|_| may_scale && is_comparable) {
            frames.auto_scale.note(time.div_duration_f64(budget));
        }
    }

    /// There is a new program.
    pub(super) fn take_program(&mut self, is_new_code: bool) {
        self.follow_detail();
        let frames = &mut self.open.frames;
        (frames.is_stale, frames.retry) = (true, Default::default());
        if is_new_code {
            frames.losses = 0;
            self.resume_after_loss();
        }
        self.effects.push_back(Effect::Abandon);
    }

    pub(super) fn take_settings(&mut self, before: &Settings) {
        if before.values != self.open.settings.values {
            self.follow_detail();
            self.resume_after_loss();
            // An override is part of the program, which has no past.
            let (is_replaying, Open { scene, settings, frames, .. }) = (self.is_replaying(), &mut self.open);
            let is_override =
                |path: &str| scene.as_ref().and_then(|s| s.fields.get(path)).is_some_and(Field::is_override);
            // Nor has a hand that holds a track.
            let is_keyed = |path: &str| [before, settings].iter().any(|one| one.animation.keyframes.has(path));
            let has_changed = |path: &str| before.values.get(path) != settings.values.get(path);
            let is_timeless = |path: &str| is_replaying || is_override(path) || is_keyed(path);
            frames.timeline.hold_values(&settings.values, |path| has_changed(path) && is_timeless(path));
        }
        if before.animation != self.open.settings.animation {
            self.open.frames.timeline.note_other_animation();
        }
        self.touch();
    }

    fn follow_detail(&mut self) {
        let detail = self.scene().map(|scene| scene.detail(&self.open.settings.values)).unwrap_or_default();
        let frames = &mut self.open.frames;
        // Frames that were not all kept cannot be replayed.
        if std::mem::replace(&mut frames.detail, detail).every_frame != detail.every_frame {
            frames.timeline.clear();
        }
        frames.held_size.take_if(|_| !detail.follows_size);
        // With no clock to move, nothing would ever lead out of the past.
        if !self.is_recorded() && self.is_replaying() {
            self.open.frames.timeline.cut(self.clock.time);
        }
    }

    /// The user has changed what the picture is drawn from.
    pub(super) fn touch(&mut self) {
        let frames = &mut self.open.frames;
        let is_movement = frames.touched.is_some_and(|(last, _)| self.now < last + REST);
        (frames.is_stale, frames.touched) = (true, Some((self.now, is_movement)));
        // While it plays, the next frame is never far off, and giving this one up would make it stutter.
        if frames.started.is_some() && !frames.follows_abandoned && !self.is_playing() {
            self.effects.push_back(Effect::Abandon);
        }
    }

    pub(super) fn refit(&mut self) {
        self.open.frames.held_size = None;
        self.touch();
    }

    pub(super) fn draw_sharp(&mut self) {
        self.open.frames.wants_sharp = !self.is_final();
        self.follow_scale();
    }

    /// Draws again if the picture on show is coarser than it should be by now.
    pub(super) fn follow_scale(&mut self) {
        let (scale, frames) = (self.chosen_scale(), &mut self.open.frames);
        frames.is_stale |= frames.last.as_ref().is_some_and(|(_, last)| *last < scale);
    }

    /// A second loss with the same code is taken to be its doing. Windows gives up on a GPU after a few.
    pub(super) fn take_device_loss(&mut self) {
        let frames = &mut self.open.frames;
        (frames.losses, frames.started) = (frames.losses + 1, None);
        if frames.losses >= 2 {
            let problem = Diagnostic::error(
                "the graphics device was lost again while drawing this scene, so it is paused",
            )
            .hint("the shader may be too much for the driver; change it or a value, or press play to try again");
            (frames.is_halted, frames.error) = (true, Some(problem.in_file(&self.place.shader)));
            self.clock.play(self.now, false);
            self.publish();
        }
    }

    pub(super) fn resume_after_loss(&mut self) {
        let frames = &mut self.open.frames;
        frames.is_stale |= std::mem::take(&mut frames.is_halted);
    }

    pub(super) fn frame_deadline(&self) -> Option<Duration> {
        let frames = &self.open.frames;
        let is_coarse = frames.last.as_ref().is_some_and(|(_, scale)| *scale < 1.0);
        let rest = frames.touched.map_or(self.now, |(last, _)| last + REST);
        frames.retry.0.into_iter().chain((is_coarse && self.can_draw() && !self.wants_frame()).then_some(rest)).min()
    }

    pub(super) fn meet_frame_deadline(&mut self) {
        // Time has moved on, which may be all that the failed frame needed.
        if self.open.frames.retry.0.take_if(|due| *due <= self.now).is_some() {
            self.open.frames.is_stale |= self.open.frames.is_frozen && self.is_playing();
        }
        self.follow_scale();
    }

    /// A scale that is set wins, and another must not change a simulation or anything that is being measured.
    fn may_scale(&self) -> bool {
        let Inspection { shown, is_timed, comparison, .. } = &self.open.inspection;
        let is_measured = shown.is_some() || *is_timed || comparison.is_some();
        let is_set = self.open.settings.render_scale.is_some() || matches!(self.framing, Framing::Size(_));
        !is_set && !is_measured && !self.has_compiled_size() && !self.open.frames.detail.follows_size
    }

    fn chosen_scale(&self) -> f32 {
        let frames = &self.open.frames;
        let is_dragged = frames.touched.is_some_and(|(last, is_movement)| is_movement && self.now < last + REST);
        let is_moving = (self.is_playing() && !frames.is_frozen) || is_dragged;
        if is_moving && self.may_scale() && !frames.wants_sharp { frames.auto_scale.scale() } else { 1.0 }
    }

    /// Whether the picture changes as the clock runs on.
    pub fn is_animated(&self) -> bool {
        self.animation().moves_after(self.clock.time)
            || self.scene().is_some_and(|scene| scene.is_animated(&self.open.settings.values))
    }

    fn is_recorded(&self) -> bool {
        self.is_animated() || self.open.frames.detail.every_frame
    }

    fn is_playing(&self) -> bool {
        self.clock.playing && self.is_animated()
    }
}
