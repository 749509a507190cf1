//! What the open debugger looks at. A class follows it.

use serde::{Deserialize, Serialize};

use crate::trace::{Bookmark, Target};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Debugging {
    /// None until something is picked.
    pub target: Option<Target>,
    /// The line that was stepped to; none for the trace as a whole.
    pub place: Option<Bookmark>,
    /// As [`crate::trace::Trace::followed`] reads it.
    pub plotted: Option<String>,
}
