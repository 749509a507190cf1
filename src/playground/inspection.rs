//! What is drawn or measured only while someone looks into the scene.

use serde::{Deserialize, Serialize};

use crate::course::SceneRef;
use crate::gpu::Look;

/// The default costs nothing, and opening a scene returns to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    /// Drawn as the picture.
    pub shown: Option<Shown>,
    /// How its numbers become colours.
    pub look: Look,
    pub is_timed: bool,
    /// Whether the picture's depth is kept for reading.
    pub keeps_depth: bool,
    pub comparison: Option<Comparison>,
    pub after_pass: Option<AfterPass>,
}

/// A resource as it is just after a pass, both by name.
#[derive(Clone, Debug, PartialEq)]
pub struct AfterPass {
    pub resource: String,
    pub pass: String,
    /// Of its `Repeat`. Without it, or where there is no such turn: the last.
    pub turn: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    /// What the shader returns, before it is clamped and rounded.
    Colour,
    /// `NAME` or `FUNCTION.NAME`.
    Variable(String),
}

/// Another picture, on the same camera and clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub scene: SceneRef,
    /// None is the shader's defaults.
    pub preset: Option<String>,
}
