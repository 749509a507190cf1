//! What the user's hands give a shader: the pointer, the wheel and the keys.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::KeySet;

/// More notches than anyone turns. It keeps the sum finite.
const MAX_WHEEL: f32 = 1e6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    /// 0..1 from the top left of the picture; the last known place once it has left.
    pub position: [f32; 2],
    pub over: bool,
    pub down: bool,
}

/// The drag that is under way, or else the last one. Its places are like [`Pointer::position`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drag {
    pub start: [f32; 2],
    pub end: [f32; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Controls {
    #[serde(flatten)]
    pub pointer: Pointer,
    pub drag: Option<Drag>,
    /// Notches away from the user, in all.
    pub wheel: f32,
    /// Those that are held.
    pub keys: KeySet,
    /// Each press adds its key, or takes it out.
    pub toggled: KeySet,
    #[serde(skip)]
    pub changes: Changes,
}

/// What has happened since the last frame, or in a tick since the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Changes {
    pub clicked: bool,
    pub drag: Vec2,
    pub wheel: f32,
    pub pressed: KeySet,
}

impl Changes {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            clicked: self.clicked || other.clicked,
            drag: self.drag + other.drag,
            wheel: self.wheel + other.wheel,
            pressed: self.pressed.combine(other.pressed, |a, b| a | b),
        }
    }
}

impl Controls {
    pub fn with_pointer(self, pointer: Pointer) -> Self {
        let start = self.drag.filter(|_| self.pointer.down).map_or(pointer.position, |drag| drag.start);
        let drag = if pointer.down { Some(Drag { start, end: pointer.position }) } else { self.drag };
        Self { pointer, drag, ..self }
    }

    pub fn with_keys(self, keys: KeySet) -> Self {
        let pressed = keys.combine(self.keys, |now, before| now & !before);
        Self { keys, toggled: self.toggled.combine(pressed, |a, b| a ^ b), ..self }
    }

    pub fn with_wheel_turned(self, notches: f32) -> Self {
        Self { wheel: (self.wheel + notches).clamp(-MAX_WHEEL, MAX_WHEEL), ..self }
    }

    /// A tap that fell between two frames or ticks counts as held for the second.
    pub fn with_changes(self, changes: Changes) -> Self {
        let pointer = Pointer { down: self.pointer.down || changes.clicked, ..self.pointer };
        Self { pointer, keys: self.keys.combine(changes.pressed, |a, b| a | b), changes, ..self }
    }

    /// Holds though states between the two are missing, as they may be for a student.
    pub fn changes_since(self, before: Self) -> Changes {
        let start = |controls: Self| controls.drag.map(|drag| drag.start);
        let clicked = (self.pointer.down && !before.pointer.down) || start(self) != start(before);
        let from = if clicked { start(self) } else { before.drag.map(|drag| drag.end) };
        Changes {
            clicked,
            drag: self.drag.zip(from).map_or(Vec2::ZERO, |(drag, from)| Vec2::from(drag.end) - Vec2::from(from)),
            wheel: self.wheel - before.wheel,
            pressed: self.toggled.combine(before.toggled, |a, b| a ^ b),
        }
    }
}

impl From<Pointer> for Controls {
    fn from(pointer: Pointer) -> Self {
        Self::default().with_pointer(pointer)
    }
}
