//! What one pixel, vertex or thread did, as the GPU recorded it.
//!
//! `shader::rewrite::record` writes the code that records, and `gpu` runs it. Everything here is plain data.

mod bookmark;
mod decode;
mod lines;
mod queries;
mod series;
mod target;
mod value;

use std::sync::Arc;

pub use self::bookmark::Bookmark;
pub use self::decode::decode;
pub use self::lines::Move;
pub use self::series::Followed;
pub use self::target::{Invocation, Target};
pub use self::value::{Number, Value};
use crate::scene::Scene;
pub use crate::shader::rewrite::record::script::{Kind, Site};

/// Its queries name a step by its index.
#[derive(Clone)]
pub struct Trace {
    /// Whose files the lines are in. After an edit it is the older scene, until the new code has been traced.
    pub scene: Arc<Scene>,
    /// What was asked for.
    pub target: Target,
    /// The name of the pass that it ran in.
    pub pass: String,
    /// If that lies in a `Repeat`.
    pub turn: Option<u32>,
    pub subject: Subject,
    /// The pass had already overwritten what it read, so this is what it will do in the next tick or frame.
    pub is_ahead: bool,
    /// The invocation went on after the last step, for which there was no more room.
    pub has_overflowed: bool,
    pub steps: Vec<Step>,
    /// Every place that can make a step, whether it did or not.
    pub sites: Vec<Arc<Site>>,
}

/// The invocation that was found. A pixel that a compute pass paints is a thread.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Fragment(Fragment),
    Vertex { vertex: u32, instance: u32 },
    Thread([u32; 3]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fragment {
    /// From the top left of what the pass draws to, which has this `size`.
    pub pixel: [u32; 2],
    pub size: [u32; 2],
    pub fate: Fate,
    /// How many fragments ran at the pixel, with this one.
    pub overdraw: u32,
    /// Of its triangle, line or point. Empty where the shader has no vertex stage of its own.
    pub vertices: Vec<u32>,
    pub instance: u32,
}

/// A fragment that left no mark is traced only where no other did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Drawn,
    Discarded,
    /// It lay behind something, or was wholly transparent.
    Unseen,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// Its kind, file, line, function and type.
    pub site: Arc<Site>,
    /// The site's name, with the way to the part that is assigned: `blades[7].tip.xz`.
    pub name: Arc<str>,
    /// The same way, as indices. A swizzle is not among them.
    pub path: Vec<u32>,
    pub value: Option<Value>,
    /// 0 in the entry point.
    pub depth: usize,
    /// The [`Kind::Call`] that led into its function.
    pub caller: Option<usize>,
    /// The [`Kind::Turn`] of the innermost loop around it in its function. A turn's is that of the next loop out.
    pub turn: Option<usize>,
    /// Whether none of the variables, memory and results that its line went by held a NaN or an infinity.
    pub has_finite_operands: bool,
}

impl Step {
    /// Whether it is a `let`, a `var` or an assignment.
    pub fn is_statement(&self) -> bool {
        matches!(self.site.kind, Kind::Declare | Kind::Assign)
    }

    pub fn is_finite(&self) -> bool {
        self.value.as_ref().is_none_or(Value::is_finite)
    }
}
