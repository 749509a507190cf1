//! Formulas once they are set, as outlines.
//!
//! The typesetter and its fonts would outgrow the browser app. A browser gets each lesson's formulas in a file beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::course::tex::Tex;
use crate::file_kind::FileKind;
use crate::sources::Reader;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    /// In ems of the text around it. The last two are above and below the baseline.
    pub width: f32,
    pub ascent: f32,
    pub depth: f32,
    /// SVG elements in `currentColor`, in thousandths of an em from the baseline's start.
    pub marks: String,
    /// The outlines that they use.
    pub(super) glyphs: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    pub message: String,
    /// Bytes of the formula as it is written.
    pub at: Option<Range<usize>>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Formulas {
    pub(super) all: BTreeMap<Tex, Result<Arc<Formula>, Mistake>>,
    /// SVG elements, by their ids.
    pub(super) outlines: BTreeMap<String, Arc<str>>,
}

impl Formulas {
    /// None for one that was typed in a browser.
    pub fn get(&self, tex: &Tex) -> Option<&Result<Arc<Formula>, Mistake>> {
        self.all.get(tex)
    }

    pub(super) fn mistakes(&self) -> impl Iterator<Item = (&Tex, &Mistake)> {
        self.all.iter().filter_map(|(tex, formula)| Some((tex, formula.as_ref().err()?)))
    }

    /// What the marks of all of them refer to.
    pub fn outlines(&self) -> String {
        self.outlines.values().map(|outline| &**outline).collect()
    }

    /// A picture of this many pixels, at `em` pixels to the em, with the baseline starting at `origin`.
    pub fn svg(&self, formula: &Formula, pixels: [u32; 2], origin: [f32; 2], em: f32, ink: &str) -> String {
        let outlines: String = formula.glyphs.iter().filter_map(|id| Some(&**self.outlines.get(id)?)).collect();
        let ([width, height], [x, y], scale, marks) = (pixels, origin, em / 1000.0, &formula.marks);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" color="{ink}">
<defs>{outlines}</defs><g transform="translate({x} {y}) scale({scale})">{marks}</g></svg>"#
        )
    }

    pub(super) fn as_file(&self, lesson: &Path) -> Option<(PathBuf, Arc<[u8]>)> {
        let bytes = serde_json::to_vec(self).ok().filter(|_| !self.all.is_empty())?;
        Some((path_beside(lesson), bytes.into()))
    }

    /// Those among `wanted` that came with this lesson.
    pub fn sent_with(reader: &mut Reader, lesson: &Path, wanted: &BTreeSet<Tex>) -> Self {
        let file = reader.bytes(&path_beside(lesson)).ok();
        let mut sent: Self = file.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        sent.all.retain(|tex, _| wanted.contains(tex));
        sent
    }
}

fn path_beside(lesson: &Path) -> PathBuf {
    lesson.with_extension(FileKind::Formulas.extensions()[0])
}
