//! The steps of one tick, one frame or one start.

use crate::gpu::step::{Part, Step};
use crate::gpu::view::Screen;
use crate::manifest::When;
use crate::scene::selection::Subresource;

/// Passes that run on the same inputs, and how far they have got.
pub struct Run {
    pub when: When,
    pub steps: Vec<Step>,
    /// The step that is next, and how many of its cells have run.
    pub next: (usize, u64),
    /// It draws the last frame again, so `_previous` stays as it is.
    pub is_redrawn: bool,
    /// Chosen as its first piece is recorded.
    pub screen: Option<Screen>,
    /// Once it has begun: the textures that are to be cleared where they are first drawn to.
    pub(super) uncleared: Option<Vec<usize>>,
    /// The parts of those that have been, each with the part of the first target that it was last drawn with.
    pub(super) cleared: Vec<((usize, Subresource), Subresource)>,
    pub(super) screen_is_cleared: bool,
    /// All that it draws, if not the whole picture.
    pub(super) pixel: Option<[u32; 2]>,
}

/// One of a run's steps, or a part of it.
pub struct Piece {
    pub step: usize,
    pub part: Option<Part>,
    /// Whether the step ends with it.
    pub is_last: bool,
}

impl Piece {
    /// Whether the step starts with it.
    pub(super) fn is_first(&self) -> bool {
        self.part.as_ref().is_none_or(|part| part.0.iter().all(|range| range.start == 0))
    }
}

impl Run {
    pub fn new(when: When, steps: Vec<Step>) -> Self {
        Self {
            when,
            steps,
            next: (0, 0),
            is_redrawn: false,
            screen: None,
            uncleared: None,
            cleared: Vec::new(),
            screen_is_cleared: false,
            pixel: None,
        }
    }

    /// To be recorded at once. It copies and clears no resource.
    pub fn of_pixel(steps: Vec<Step>, screen: Screen, pixel: [u32; 2]) -> Self {
        let (next, screen, uncleared) = ((steps.len(), 0), Some(screen), Some(Vec::new()));
        Self { next, screen, uncleared, pixel: Some(pixel), ..Self::new(When::Frame, steps) }
    }

    pub fn has_begun(&self) -> bool {
        self.uncleared.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.next.0 == self.steps.len()
    }
}
