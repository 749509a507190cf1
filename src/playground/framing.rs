//! The picture's size, given the room that there is for it.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Framing {
    /// All of the room.
    #[default]
    Fill,
    /// As large as fits, with its width to its height as these.
    Aspect([u32; 2]),
    /// So many pixels, shown as large as fits.
    Size([u32; 2]),
}

impl Framing {
    pub const MAX_SIDE: u32 = 4096;

    pub(super) fn checked(self) -> Result<Self, Diagnostic> {
        match self {
            Self::Aspect(sides) | Self::Size(sides) => crate::gpu::check_picture_size(sides, Self::MAX_SIDE)
                .map_err(|cause| Diagnostic::error(format!("cannot draw {cause}")))
                .map(|()| self),
            Self::Fill => Ok(self),
        }
    }

    /// How much of the room it covers, in pixels.
    pub fn place(self, room: [u32; 2]) -> [u32; 2] {
        let (Self::Aspect(sides) | Self::Size(sides)) = self else { return room };
        let scale = |axis: usize| f64::from(room[axis]) / f64::from(sides[axis]);
        sides.map(|side| ((f64::from(side) * scale(0).min(scale(1))).round() as u32).max(1))
    }

    /// The size that it is drawn at, before any render scale.
    pub fn size(self, room: [u32; 2]) -> [u32; 2] {
        if let Self::Size(size) = self { size } else { self.place(room) }
    }
}
