//! The images and formulas that a lesson shows.

mod formula;
mod image;
mod svg;
#[cfg(feature = "native")]
mod typeset;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub use self::formula::{Formula, Formulas, Mistake};
pub use self::image::{Artwork, Image, RASTERS};
pub use self::svg::Svg;
use super::SceneRef;
use super::comments::WithoutComments;
use super::lesson::Lesson;
use super::markdown::{self, Piece};
use super::tex;
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::sources::{Reader, SourceFile};

const MAX_IMAGES: usize = 100;
const MAX_IMAGE_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Media {
    /// By their addresses in the lesson.
    pub images: BTreeMap<String, Result<Image, Diagnostic>>,
    pub formulas: Formulas,
}

impl Media {
    pub fn read(reader: &mut Reader, place: &SceneRef, lesson: &Lesson) -> Self {
        let (mut images, mut formulas, mut bytes) = (BTreeMap::new(), BTreeSet::new(), 0);
        let steps = lesson.steps.iter().flat_map(|step| {
            [&step.title, &step.text, &step.exercise, &step.solution, &step.teacher].into_iter().chain(&step.hints)
        });
        let texts = steps.chain([&lesson.title]).filter(|text| text.contains('$') || text.contains("!["));
        for piece in texts.flat_map(|text| markdown::pieces(text)) {
            match piece {
                Piece::Formula(tex) => drop(formulas.insert(tex)),
                Piece::Image { address, .. } if !images.contains_key(&address) => {
                    let has_room = images.len() < MAX_IMAGES && bytes <= MAX_IMAGE_BYTES;
                    let image = has_room.then(|| Image::read(reader, place, &address));
                    bytes += image.iter().flatten().map(|image| image.bytes.len()).sum::<usize>();
                    let image = image.filter(|_| bytes <= MAX_IMAGE_BYTES).unwrap_or_else(|| {
                        let mebibytes = MAX_IMAGE_BYTES >> 20;
                        Err(Diagnostic::error(format!(
                            "a lesson is limited to {MAX_IMAGES} images and {mebibytes} MiB"
                        )))
                    });
                    images.insert(address, image);
                }
                _ => {}
            }
        }
        #[cfg(feature = "native")]
        let formulas = typeset::all(formulas);
        #[cfg(not(feature = "native"))]
        let formulas = Formulas::sent_with(reader, &lesson.file.path, &formulas);
        Self { images, formulas }
    }

    /// The files that have to go along with this text of a lesson: its images, and its formulas as they are set.
    pub fn companions(reader: &mut Reader, place: &SceneRef, lesson: SourceFile) -> Vec<(PathBuf, Arc<[u8]>)> {
        let lesson = Lesson::parse(lesson);
        let Self { images, formulas } = Self::read(reader, place, &lesson);
        let images = images.into_values().flatten().map(|image| (image.path, image.bytes));
        images.chain(formulas.as_file(&lesson.file.path)).collect()
    }

    /// As while an editor is midway through saving one.
    pub fn lacks_image(&self) -> bool {
        self.images.values().any(|image| image.as_ref().is_err_and(Diagnostic::is_error))
    }

    /// Each at the first place in the lesson's file that has it.
    pub fn problems(&self, file: &SourceFile) -> Vec<Diagnostic> {
        let mut images =
            self.images.iter().filter_map(|(address, image)| Some((address, image.as_ref().err()?))).peekable();
        let mut formulas = self.formulas.mistakes().peekable();
        if images.peek().is_none() && formulas.peek().is_none() {
            return Vec::new();
        }
        let shown = WithoutComments::of(&file.text);
        let placed = |problem: Diagnostic, bytes: Option<Range<usize>>| match bytes.and_then(|b| shown.text.get(b)) {
            Some(piece) => problem.at(&file.path, &file.text, shown.bytes_in_file(piece)),
            None => problem.in_file(&file.path),
        };
        let (image_places, formula_places) = (markdown::images(&shown.text), tex::formulas(&shown.text));
        let images = images.map(|(address, problem)| {
            let bytes = image_places.iter().find(|(_, found)| found == address).map(|(bytes, _)| bytes.clone());
            placed(problem.clone(), bytes)
        });
        let formulas = formulas.map(|(tex, Mistake { message, at })| {
            let bytes = formula_places.iter().find(|(_, found)| found == tex).map(|(bytes, _)| match at {
                // In a list or a quote, its later lines have lost their indentation.
                Some(at) if bytes.len() == tex.written().len() => bytes.start + at.start..bytes.start + at.end,
                _ => bytes.clone(),
            });
            let problem = Diagnostic::error(format!("this formula cannot be set: {message}"));
            placed(if tex.is_displayed() { problem } else { problem.hint(r"write `\$` for a dollar sign") }, bytes)
        });
        let mut problems: Vec<_> = images.chain(formulas).take(MAX_REPORTED).collect();
        problems.sort_by_key(|problem| problem.span.as_ref().map(|span| (span.line, span.column)));
        problems
    }
}
