//! The teacher's pen and pointer in small parts, so that a stroke that grows is not sent whole again and again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::playground::{Annotations, Spot, Stroke};

const POINTS_IN_A_PART: usize = 12;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pen {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pointer: Option<Spot>,
    /// By the number of the stroke and of the part, as in `002.014`.
    #[serde(flatten)]
    parts: BTreeMap<String, Stroke>,
}

impl From<&Annotations> for Pen {
    fn from(annotations: &Annotations) -> Self {
        let parts = annotations.strokes.iter().enumerate().flat_map(|(stroke, Stroke { ink, points })| {
            let parts = points.chunks(POINTS_IN_A_PART).map(|points| Stroke { ink: *ink, points: points.into() });
            parts.enumerate().map(move |(number, part)| (format!("{stroke:03}.{number:03}"), part))
        });
        Self { pointer: annotations.pointer, parts: parts.collect() }
    }
}

impl From<&Pen> for Annotations {
    fn from(pen: &Pen) -> Self {
        let mut strokes = Vec::<Stroke>::new();
        for (key, part) in &pen.parts {
            match strokes.last_mut().filter(|_| !key.ends_with(".000")) {
                Some(stroke) => stroke.points.extend(&part.points),
                None => strokes.push(part.clone()),
            }
        }
        Self { strokes, pointer: pen.pointer }
    }
}
