//! The part of a student's work that is worth a projector: what they wrote, and little else.

use std::time::Duration;

use similar::TextDiff;

use crate::course::SceneRef;
use crate::protocol::wall::Excerpt;
use crate::scene::Scene;
use crate::sources::{Reader, SourceFile};
use crate::task::{Submission, Task};

/// Lines around each change.
const CONTEXT: usize = 3;
const MAX_EXCERPTS: usize = 8;
const MAX_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 300;
const DIFF_PATIENCE: Duration = Duration::from_millis(100);

/// A task's answer and the changes to files, or else the values that are set. Its scene is given if it loads.
pub fn of(work: &Submission, place: &SceneRef, scene: Option<&Scene>) -> Vec<Excerpt> {
    let is_used = |file: &SourceFile| {
        Task::is_answer(&file.path) || scene.is_none_or(|scene| scene.files().any(|used| used.path == file.path))
    };
    let mut excerpts: Vec<_> = work.code(place).into_iter().filter(is_used).take(MAX_EXCERPTS).map(changes).collect();
    excerpts.retain(|excerpt| !excerpt.lines.is_empty());
    if let Some(scene) = scene.filter(|_| excerpts.is_empty()) {
        let values = &work.settings.values;
        let lines = scene.fields.all.iter().filter(|field| values.contains_key(&field.path)).map(|field| {
            let numbers: Vec<_> = field.value(values).into_iter().map(|one| field.shape.scalar.format(one)).collect();
            format!("{} = {}", field.path, numbers.join(", "))
        });
        let lines = shortened(lines.enumerate());
        excerpts.extend((!lines.is_empty()).then_some(Excerpt { title: None, lines }));
    }
    excerpts
}

/// All of a file that the course lacks, as it does an answer.
fn changes(file: SourceFile) -> Excerpt {
    let original = Reader::default().text(&file.path).map(|file| file.text).unwrap_or_default();
    let [old, new] = [&original, &file.text].map(|text| text.lines().collect::<Vec<_>>());
    let groups = TextDiff::configure().timeout(DIFF_PATIENCE).diff_slices(&old, &new).grouped_ops(CONTEXT);
    let indices = groups.iter().flatten().flat_map(|change| change.new_range());
    let title = file.path.file_name().unwrap_or_default().to_string_lossy().trim_end_matches(".task.wgsl").to_owned();
    Excerpt { title: Some(title), lines: shortened(indices.map(|index| (index, new[index]))) }
}

fn shortened(lines: impl Iterator<Item = (usize, impl AsRef<str>)>) -> Vec<(usize, String)> {
    let cut = |line: &str| line[..line.floor_char_boundary(MAX_LINE_BYTES)].to_owned();
    lines.take(MAX_LINES).map(|(index, line)| (index + 1, cut(line.as_ref()))).collect()
}
