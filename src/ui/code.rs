//! Highlighted code in numbered rows: what the editor and the read-only view share, and that view.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::{
    Align2, Color32, FontId, Galley, Pos2, Rect, Response, Sense, TextFormat, TextStyle, Ui, WidgetInfo, pos2, vec2,
};

use super::theme::{Palette, palette};
use crate::editing::{Row, Rows};
use crate::shader::highlight::{Class, highlight};

/// Columns between a line's number and its text.
const NUMBER_GAP: f32 = 1.0;
/// A view narrower than this sets its code a little smaller, to wrap less.
const NARROW: f32 = 330.0;

pub type Runs = [(Class, Range<usize>)];

/// The measures of a listing.
pub struct Grid {
    pub font: FontId,
    pub row_height: f32,
    pub column_width: f32,
    /// The room for line numbers, and the gap after them.
    pub gutter: f32,
}

impl Grid {
    /// Without a last line number there is no gutter.
    pub fn new(ui: &Ui, font: FontId, last_number: Option<usize>) -> Self {
        let column_width = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
        let gutter = last_number
            .map_or(0.0, |number| (number.max(10).ilog10() as f32 + 1.0 + NUMBER_GAP) * column_width)
            .round();
        Self { row_height: (font.size * 1.4).round(), column_width, gutter, font }
    }

    pub fn columns(&self, width: f32) -> usize {
        ((width - self.gutter) / self.column_width) as usize
    }

    /// The rows of a listing at `top` that show through the clip rectangle.
    pub fn visible(&self, ui: &Ui, top: f32, rows: &Rows) -> Range<usize> {
        let row_at = |y: f32| (((y - top) / self.row_height) as usize).min(rows.all().len());
        row_at(ui.clip_rect().top())..row_at(ui.clip_rect().bottom() + self.row_height)
    }

    /// A row of a listing whose top left corner is at `origin`.
    pub fn lay_out(&self, ui: &Ui, text: &str, runs: &Runs, rows: &Rows, index: usize, origin: Pos2) -> LaidRow {
        let (row, palette) = (rows.all()[index].clone(), palette(ui));
        let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
        let mut append = |bytes: Range<usize>, class| {
            job.append(&text[bytes], 0.0, TextFormat::simple(self.font.clone(), colour(palette, class)))
        };
        let mut done = row.bytes.start;
        let within = runs[runs.partition_point(|(_, bytes)| bytes.end <= done)..].iter();
        for (class, bytes) in within.take_while(|(_, bytes)| bytes.start < row.bytes.end) {
            append(std::mem::replace(&mut done, bytes.end.min(row.bytes.end))..done, *class);
        }
        append(done..row.bytes.end, Class::Plain);
        let corner = origin + vec2(self.gutter + row.indent as f32 * self.column_width, index as f32 * self.row_height);
        let galley = ui.fonts_mut(|fonts| fonts.layout_job(job));
        let rect = Rect::from_min_size(corner, vec2(galley.size().x, self.row_height));
        LaidRow { row, is_continued: rows.is_continued(index), galley, rect }
    }

    /// Only the first row of a line has one.
    pub fn paint_number(&self, ui: &Ui, left: f32, row: &LaidRow, number: usize, colour: Color32) {
        if row.row.indent == 0 {
            let place = pos2(left + self.gutter - NUMBER_GAP * self.column_width, row.rect.center().y);
            ui.painter().text(place, Align2::RIGHT_CENTER, number, self.font.clone(), colour);
        }
    }
}

pub struct LaidRow {
    pub row: Row,
    pub rect: Rect,
    is_continued: bool,
    galley: Arc<Galley>,
}

impl LaidRow {
    pub fn paint(&self, ui: &Ui) {
        let corner = pos2(self.rect.left(), self.rect.center().y - self.galley.size().y / 2.0);
        ui.painter().galley(corner, self.galley.clone(), Color32::PLACEHOLDER);
    }

    /// An offset outside the row goes to its nearer end.
    pub fn x_of(&self, offset: usize) -> f32 {
        let within = offset.saturating_sub(self.row.bytes.start);
        let column = self.galley.text().char_indices().take_while(|(at, _)| *at < within).count();
        self.rect.left() + self.galley.pos_from_cursor(CCursor::new(column)).left()
    }

    /// The nearest place for a caret that stays on this row.
    pub fn offset_at(&self, x: f32) -> usize {
        let text = self.galley.text();
        let column = self.galley.cursor_from_pos(vec2(x - self.rect.left(), self.galley.size().y / 2.0)).index.0;
        let last = if self.is_continued { text.floor_char_boundary(text.len().saturating_sub(1)) } else { text.len() };
        self.row.bytes.start + text.char_indices().nth(column).map_or(last, |(at, _)| at)
    }

    /// Where these bytes lie, if they touch the row.
    pub fn rect_of(&self, bytes: &Range<usize>) -> Option<Rect> {
        let touches =
            bytes.start < self.row.bytes.end + usize::from(!self.is_continued) && bytes.end > self.row.bytes.start;
        touches.then(|| Rect::from_x_y_ranges(self.x_of(bytes.start)..=self.x_of(bytes.end), self.rect.y_range()))
    }
}

/// A little code as one piece of text.
pub fn coloured(ui: &Ui, text: &str) -> LayoutJob {
    let (mut job, font) = (LayoutJob::default(), TextStyle::Monospace.resolve(ui.style()));
    for (class, bytes) in highlight(text) {
        job.append(&text[bytes], 0.0, TextFormat::simple(font.clone(), colour(palette(ui), class)));
    }
    job
}

fn colour(palette: &Palette, class: Class) -> Color32 {
    let syntax = &palette.syntax;
    match class {
        Class::Plain => palette.text,
        Class::Keyword => syntax.keyword,
        Class::Type => syntax.type_name,
        Class::Builtin | Class::Function => syntax.function,
        Class::Number => syntax.number,
        Class::String => syntax.string,
        Class::Comment => syntax.comment,
        Class::Attribute | Class::Directive => syntax.attribute,
    }
}

/// Code to read. It takes its full height and draws only what is in sight, so a long one belongs in a scroll area.
pub struct CodeView {
    text: String,
    /// One for each line, or none at all.
    numbers: Vec<usize>,
    runs: Vec<(Class, Range<usize>)>,
    /// With the number of columns they were cut for.
    rows: Option<(usize, Rows)>,
}

pub struct ShownCode {
    pub response: Response,
    /// The number of the line under the pointer.
    pub line: Option<usize>,
}

impl CodeView {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { runs: highlight(&text), text, numbers: Vec::new(), rows: None }
    }

    /// Lines picked out of a file, each with its number there.
    pub fn numbered(lines: impl IntoIterator<Item = (usize, String)>) -> Self {
        let (numbers, lines): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        Self { numbers, ..Self::new(lines.join("\n")) }
    }

    /// A whole file.
    pub fn listing(text: &str) -> Self {
        Self { numbers: (1..=text.lines().count()).collect(), ..Self::new(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// How far down a line, counted from 0, was last shown.
    pub fn top_of(&self, ui: &Ui, line: usize) -> f32 {
        let above = self.rows.as_ref().map_or(0, |(_, rows)| rows.all().partition_point(|row| row.line < line));
        above as f32 * self.grid(ui).row_height
    }

    fn grid(&self, ui: &Ui) -> Grid {
        let mut font = TextStyle::Monospace.resolve(ui.style());
        font.size *= if ui.available_width() < NARROW { 0.9 } else { 1.0 };
        Grid::new(ui, font, self.numbers.iter().max().copied())
    }

    pub fn show(&mut self, ui: &mut Ui, sense: Sense) -> ShownCode {
        let grid = self.grid(ui);
        let columns = grid.columns(ui.available_width());
        self.rows.take_if(|(cut_for, _)| *cut_for != columns);
        let (_, rows) = self.rows.get_or_insert_with(|| (columns, Rows::new(&self.text, columns)));
        let size = vec2(ui.available_width(), rows.all().len() as f32 * grid.row_height);
        let (rect, response) = ui.allocate_exact_size(size, sense);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Code, true, &self.text));
        let row_at = |place: Pos2| rows.all().get(((place.y - rect.top()) / grid.row_height) as usize);
        let pointed = response.interact_pointer_pos().or(response.hover_pos()).and_then(row_at).map(|row| row.line);
        for index in grid.visible(ui, rect.top(), rows) {
            let row = grid.lay_out(ui, &self.text, &self.runs, rows, index, rect.min);
            if sense.senses_click() && pointed == Some(row.row.line) {
                ui.painter().rect_filled(
                    Rect::from_x_y_ranges(rect.x_range(), row.rect.y_range()),
                    0,
                    palette(ui).control,
                );
            }
            if let Some(&number) = self.numbers.get(row.row.line) {
                grid.paint_number(ui, rect.left(), &row, number, palette(ui).weak.gamma_multiply(0.75));
            }
            row.paint(ui);
        }
        ShownCode { response, line: pointed.and_then(|line| self.numbers.get(line).copied()) }
    }
}

/// The box that code sits in.
pub fn well(ui: &Ui) -> egui::Frame {
    let palette = palette(ui);
    egui::Frame::new()
        .fill(palette.well)
        .stroke((1.0, palette.line))
        .corner_radius(super::theme::RADIUS)
        .inner_margin(6)
}
