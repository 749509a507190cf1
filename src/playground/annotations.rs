//! What the teacher draws and points at over the picture. No shader sees it.

use serde::{Deserialize, Serialize};

/// Right and down from the picture's centre, where its height is [`Annotations::HEIGHT`]. A camera's view keeps its
/// height too, so a mark stays on the same thing in a picture of another shape.
pub type Spot = [i16; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ink {
    #[default]
    Red,
    Yellow,
    White,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stroke {
    pub ink: Ink,
    pub points: Vec<Spot>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotations {
    /// The oldest first.
    pub strokes: Vec<Stroke>,
    pub pointer: Option<Spot>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Annotate {
    /// Starts a stroke.
    Begin(Ink, Spot),
    /// Adds to the last stroke.
    Extend(Spot),
    /// Takes back the last stroke.
    Undo,
    Clear,
    /// None puts the pointer away.
    Point(Option<Spot>),
    /// Copies someone else's.
    Replace(Annotations),
}

impl Annotations {
    pub const HEIGHT: i16 = 2000;
    /// Past either limit, the oldest goes.
    pub const MAX_STROKES: usize = 100;
    pub const MAX_POINTS: usize = 2000;

    pub(super) fn apply(&mut self, change: Annotate) {
        match change {
            Annotate::Begin(ink, spot) => self.strokes.push(Stroke { ink, points: vec![spot] }),
            Annotate::Extend(spot) => self.strokes.last_mut().into_iter().for_each(|last| last.points.push(spot)),
            Annotate::Undo => drop(self.strokes.pop()),
            Annotate::Clear => self.strokes.clear(),
            Annotate::Point(spot) => self.pointer = spot,
            Annotate::Replace(all) => *self = all,
        }
        let mut room = Self::MAX_POINTS;
        for Stroke { points, .. } in self.strokes.iter_mut().rev() {
            points.drain(..points.len().saturating_sub(room));
            room -= points.len();
        }
        self.strokes.retain(|stroke| !stroke.points.is_empty());
        self.strokes.drain(..self.strokes.len().saturating_sub(Self::MAX_STROKES));
    }
}
