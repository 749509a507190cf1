//! When the teacher's video stands in for this device's own picture. It lies under the canvas, and shows through it.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::Duration;

use egui::Rect;
use web_time::Instant;

use crate::follow::{Follower, Standing};
use crate::host::web::document;
use crate::runtime::Runtime;

/// A device that draws fewer frames than this in that time is too slow.
const TRIAL: Duration = Duration::from_secs(6);
const FEWEST_FRAMES: u64 = 24;

thread_local! {
    static PLACE: Cell<Option<Rect>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    NeedsWebGpu,
    /// The teacher has the picture from before an error, or a driver that takes what this one does not.
    DoesNotBuild,
    TooSlow,
    Chosen,
}

#[derive(Default)]
pub struct Fallback {
    /// Whether the user wants the video, if they have said.
    pub choice: Option<bool>,
    /// Holds while the student is on their own too, though the video does not show then.
    pub reason: Option<Reason>,
    pub shows: bool,
    too_slow_for: Option<PathBuf>,
    /// When it began, with the count of frames then.
    trial: Option<(Instant, u64)>,
}

impl Fallback {
    pub fn update(&mut self, follower: &Follower, runtime: &Runtime) {
        let (status, shader) = (follower.status(), &runtime.place().shader);
        let is_following = status.standing != Standing::Away;
        // A driver may take long over a first picture, and a resting one is worth the wait.
        let is_moving = runtime.clock().playing && runtime.picture().is_some() && runtime.needs_frame();
        let is_drawing = is_following && !self.shows && runtime.is_running() && is_moving;
        let trial = self.trial.take().unwrap_or((Instant::now(), runtime.frames()));
        if is_drawing && !runtime.is_building() && !document().hidden() && runtime.frames() < trial.1 + FEWEST_FRAMES {
            self.trial = Some(trial);
            if trial.0.elapsed() > TRIAL {
                self.too_slow_for = Some(shader.clone());
            }
        }
        let has_failed = !runtime.is_running() && !runtime.is_opening();
        self.reason = match self.choice {
            _ if has_failed && runtime.scene().is_some() && runtime.gpu().is_webgl() => Some(Reason::NeedsWebGpu),
            _ if has_failed => Some(Reason::DoesNotBuild),
            Some(wants_video) => wants_video.then_some(Reason::Chosen),
            None => (self.too_slow_for.as_ref() == Some(shader)).then_some(Reason::TooSlow),
        };
        self.shows = self.reason.is_some() && is_following && follower.teacher_has_picture();
    }
}

pub fn is_video_placed() -> bool {
    PLACE.get().is_some()
}

/// In CSS pixels.
pub fn place_video(place: Option<Rect>) {
    if PLACE.replace(place) != place {
        let numbers = place.map(|place| [place.left(), place.top(), place.width(), place.height()].into());
        super::with_page(|page| page.place_video(numbers));
    }
}
