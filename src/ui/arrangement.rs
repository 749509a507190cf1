//! Where each open pane goes. Sizes are shares of the window, so that the picture keeps its room under large type.

use egui::Vec2;

use super::Cx;

/// Widths in points. Below the first, there is room for one column beside the picture; below the second, for two.
pub const COMPACT: f32 = 780.0;
const WIDE: f32 = 1700.0;
/// Below this height, a column has room for two panes, and the fields give way to the editor.
const SHORT: f32 = 560.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Lesson,
    Editor,
    Fields,
    /// Always right under the picture.
    Inspector,
    /// There too, or under the editor while the inspector has that place.
    Debugger,
}

pub struct Column {
    /// From the top down.
    pub panes: Vec<Pane>,
    pub share: f32,
    /// The least that it may have, and the most that it starts with.
    pub widths: [f32; 2],
}

pub struct Arrangement {
    /// From the outside in. The fields alone stand on the right.
    pub columns: Vec<Column>,
    /// Under the picture: the last on the right, and the others stacked on the left.
    pub row: Vec<Pane>,
    pub row_share: f32,
    /// Of a column's height, for a pane with another under it.
    pub stack_share: f32,
    /// Whether a step's fields stand under the picture, or under the lesson.
    pub has_strip: bool,
    pub has_strip_under_lesson: bool,
    pub has_debugger_under_editor: bool,
}

impl Arrangement {
    pub fn new(cx: &Cx, window: Vec2, is_presenting: bool) -> Self {
        let panes = &*cx.panes;
        let is_debugging = cx.playground.debugging().is_some();
        let has_band = panes.inspector || is_debugging;
        let has_lesson = panes.lesson && cx.playground.lesson().is_some();
        let open = [(Pane::Lesson, has_lesson), (Pane::Editor, panes.editor), (Pane::Fields, panes.fields)];
        let mut open: Vec<_> = open.into_iter().filter_map(|(pane, is_open)| is_open.then_some(pane)).collect();
        let column = |panes: Vec<Pane>| {
            let (share, widths) = match (&panes[..], is_presenting) {
                ([Pane::Fields], _) => (0.24, [230.0, 340.0]),
                // Some sixty columns of code on the smallest projector.
                (_, true) if panes.contains(&Pane::Editor) => (0.6, [300.0, 760.0]),
                (_, false) if panes.contains(&Pane::Editor) => (0.42, [300.0, 640.0]),
                (_, true) => (0.4, [240.0, 440.0]),
                (_, false) => (0.3, [240.0, 440.0]),
            };
            Column { panes, share, widths }
        };

        let (mut columns, mut row, mut row_share, mut stack_share) = (Vec::new(), Vec::new(), 0.55, 0.42);
        if cx.playground.task().is_some() {
            // An answer is a few lines, and the task's words are needed all the while.
            stack_share = 0.56;
        }
        if window.x < COMPACT && window.y > window.x * 0.9 {
            // The editor has a side to itself.
            open.sort_by_key(|&pane| pane == Pane::Editor);
            row = open;
        } else if is_presenting && panes.editor {
            // The code gets the whole height, and the picture keeps its shape over one more pane.
            let under = open.iter().rposition(|&pane| pane != Pane::Editor && !has_band);
            row.extend(under.map(|index| open.remove(index)));
            if open.ends_with(&[Pane::Fields]) {
                columns.extend(open.pop().map(|fields| vec![fields]));
            }
            columns.push(open);
            (row_share, stack_share) = (0.46, 0.25);
        } else if window.x < COMPACT {
            open.truncate(if window.y < SHORT { 2 } else { 3 });
            columns.push(open);
        } else {
            columns.extend(open.pop_if(|pane| *pane == Pane::Fields).map(|fields| vec![fields]));
            match window.x < WIDE {
                true => columns.push(open),
                false => columns.extend(open.into_iter().map(|pane| vec![pane])),
            }
        }
        columns.retain(|panes| !panes.is_empty());
        // The inspector leaves no height for a step's fields under the picture.
        let has_strip_under_lesson = has_band && !panes.fields && columns == [[Pane::Lesson]];
        let is_crowded = is_presenting && panes.editor && (has_lesson || has_band);
        let has_strip = !panes.fields && !has_strip_under_lesson && !is_crowded;
        let columns = columns.into_iter().map(column).collect();
        let has_debugger_under_editor = is_debugging && panes.inspector && panes.editor;
        Self { columns, row, row_share, stack_share, has_strip, has_strip_under_lesson, has_debugger_under_editor }
    }
}
