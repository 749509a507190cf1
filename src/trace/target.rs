//! What is to be traced.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub invocation: Invocation,
    /// A pass, or one of its entry points. Without it: the pass that won the pixel, or the likeliest that has the vertex
    /// or thread.
    pub pass: Option<String>,
    /// Of the pass's `Repeat`. Without it, or where there is no such turn: the last.
    #[serde(default)]
    pub turn: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Invocation {
    /// 0..1 from the top left of the picture, or of the texture that a named pass fills. So it holds at any size.
    Pixel([f64; 2]),
    Vertex {
        vertex: u32,
        instance: u32,
    },
    /// Its `global_invocation_id`.
    Thread([u32; 3]),
}

impl Invocation {
    /// The middle of a pixel, in a picture of this size.
    pub fn pixel(pixel: [u32; 2], size: [u32; 2]) -> Self {
        Self::Pixel([0, 1].map(|axis| (f64::from(pixel[axis]) + 0.5) / f64::from(size[axis].max(1))))
    }
}

impl From<Invocation> for Target {
    fn from(invocation: Invocation) -> Self {
        Self { invocation, pass: None, turn: None }
    }
}
