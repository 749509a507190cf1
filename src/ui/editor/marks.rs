//! Paints the rows in sight, with the selection, matches and problems under and over them.

use std::ops::Range;

use egui::{Color32, Rect, Response, Shape, StrokeKind, Ui, pos2};

use super::find::Find;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::editing::Buffer;
use crate::ui::code::{Grid, LaidRow};
use crate::ui::debugger::LineValues;
use crate::ui::korean;
use crate::ui::problems::with_code;
use crate::ui::theme::palette;

pub struct Marks<'a> {
    /// A lesson is not highlighted, and its numbers cannot be dragged.
    pub is_code: bool,
    pub problems: Vec<&'a Diagnostic>,
    pub find: &'a mut Find,
    pub values: &'a mut LineValues,
    pub language: Language,
}

impl Marks<'_> {
    pub fn paint(
        &mut self,
        ui: &Ui,
        response: &Response,
        buffer: &Buffer,
        grid: &Grid,
        rows: &[LaidRow],
        underlined: Option<Range<usize>>,
    ) {
        let (palette, painter, language) = (palette(ui), ui.painter(), self.language);
        let (selection, caret_line) = (buffer.selection().range(), buffer.line_of(buffer.selection().caret));
        let brackets = buffer.bracket_pair().filter(|_| self.is_code && response.has_focus());
        let problems: Vec<_> =
            self.problems.iter().filter_map(|problem| Some((*problem, bytes_of(problem, buffer)?))).collect();
        let matches = self.find.matches(buffer);
        let colour_of = |problem: &Diagnostic| if problem.is_error() { palette.error } else { palette.warning };
        for row in rows {
            let (line, band) = (row.row.line, Rect::from_x_y_ranges(response.rect.x_range(), row.rect.y_range()));
            let problem =
                problems.iter().find(|(_, bytes)| buffer.line_of(bytes.start) == line).map(|(problem, _)| *problem);
            if let Some(problem) = problem {
                painter.rect_filled(band, 0, colour_of(problem).gamma_multiply(0.13));
                if response.hover_pos().is_some_and(|place| band.contains(place)) {
                    response.clone().on_hover_ui_at_pointer(|ui| explain(ui, language, problem, colour_of(problem)));
                }
            } else if line == caret_line && selection.is_empty() {
                painter.rect_filled(band, 0, palette.text.gamma_multiply(0.06));
            }
            let from_here = &matches[matches.partition_point(|found| found.end <= row.row.bytes.start)..];
            for rect in from_here.iter().map_while(|found| row.rect_of(found)) {
                painter.rect_filled(rect, 2, palette.warning.gamma_multiply(0.25));
            }
            if let Some(mut rect) = row.rect_of(&selection).filter(|_| !selection.is_empty()) {
                // The line's ending is selected too.
                rect.max.x += if selection.end > row.row.bytes.end { grid.column_width / 2.0 } else { 0.0 };
                painter.rect_filled(rect, 0, palette.link.gamma_multiply(0.3));
            }
            for rect in brackets.iter().flatten().filter_map(|&at| row.rect_of(&(at..at + 1))) {
                painter.rect_stroke(rect, 2, (1.0, palette.weak), StrokeKind::Inside);
            }

            let plain = if line == caret_line { palette.text } else { palette.weak.gamma_multiply(0.75) };
            grid.paint_number(ui, response.rect.left(), row, line + 1, problem.map_or(plain, colour_of));
            row.paint(ui);

            if let Some(rect) = underlined.as_ref().and_then(|bytes| row.rect_of(bytes)) {
                painter.hline(rect.x_range(), rect.bottom() - 1.5, (1.5, palette.accent));
            }
            for (problem, bytes) in &problems {
                if let Some(rect) = row.rect_of(bytes) {
                    painter.add(squiggle(
                        rect.with_max_x(rect.right().max(rect.left() + grid.column_width)),
                        colour_of(problem),
                    ));
                }
            }
        }
    }
}

/// The text may have moved on since the problem was found, so this only promises a range that starts within it.
fn bytes_of(problem: &Diagnostic, buffer: &Buffer) -> Option<Range<usize>> {
    let span = problem.span.as_ref()?;
    let [start, end] = [0, span.length].map(|past| buffer.offset_of(span.line - 1, span.column - 1 + past));
    Some(start..end.max(start + 1))
}

fn explain(ui: &mut Ui, language: Language, problem: &Diagnostic, colour: Color32) {
    ui.set_max_width(ui.spacing().tooltip_width);
    ui.label(with_code(ui, &korean::say(language, &problem.message), colour));
    problem.hints.iter().for_each(|hint| drop(ui.label(with_code(ui, &korean::say(language, hint), palette(ui).text))));
}

fn squiggle(rect: Rect, colour: Color32) -> Shape {
    const HALF_WAVE: f32 = 2.5;
    let point =
        |index: usize| pos2(rect.left() + index as f32 * HALF_WAVE, rect.bottom() - 0.5 - (index % 2) as f32 * 2.0);
    Shape::line((0..=(rect.width() / HALF_WAVE).round() as usize).map(point).collect(), (1.3, colour))
}
