//! The text itself. Only the rows in sight are coloured and laid out, so a long file costs little more than a short one.

use std::ops::Range;
use std::path::Path;

use egui::output::IMEOutput;
use egui::{EventFilter, IMEPurpose, Id, Pos2, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use super::assist::{Assist, OnScreen};
use super::marks::Marks;
use super::pointer::Drag;
use crate::editing::{Buffer, Rows};
use crate::shader::highlight::{Class, highlight_lines};
use crate::ui::Cx;
use crate::ui::code::{self, Grid, LaidRow};

/// Tab, the arrows and Escape are the text's own while it has the focus.
pub const KEYS: EventFilter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
/// Clear of the scroll bar.
const RIGHT_MARGIN: f32 = 14.0;

#[derive(Clone, Copy, PartialEq)]
enum Scroll {
    /// Just far enough.
    Follow,
    /// Into the upper part of the view, with some lines above it.
    Reveal,
    /// Only if it is out of sight, and then with room for what led up to it.
    Amid,
}

/// How one document is being looked at.
#[derive(Default)]
pub struct TextArea {
    /// With the buffer's version and the number of columns that they are for.
    rows: Option<(Rows, u64, usize)>,
    /// Free columns after each line, for the debugger's values.
    room: Vec<usize>,
    runs: Vec<(Class, Range<usize>)>,
    /// The buffer's version and the bytes that the runs are for.
    coloured: (u64, Range<usize>),
    offset: f32,
    wants_focus: bool,
    scroll: Option<Scroll>,
    /// Where the caret is heading while it moves up and down, from the left edge.
    pub(super) goal_x: Option<f32>,
    /// The syllable that an input method is still forming.
    pub(super) composing: Option<Range<usize>>,
    pub(super) drag: Option<Drag>,
    pub(super) assist: Assist,
    /// Of the text, as it was last shown.
    pub(super) response: Option<Response>,
}

/// The wrapped text with its place on the screen.
pub struct PlacedRows<'a> {
    pub grid: &'a Grid,
    pub rows: &'a Rows,
    pub origin: Pos2,
}

impl PlacedRows<'_> {
    /// Uncoloured, for measuring. Above the first row is the first, and below the last the last.
    pub fn row(&self, ui: &Ui, buffer: &Buffer, index: usize) -> LaidRow {
        self.grid.lay_out(ui, buffer.text(), &[], self.rows, index.min(self.rows.all().len() - 1), self.origin)
    }

    pub fn row_at(&self, ui: &Ui, buffer: &Buffer, y: f32) -> LaidRow {
        self.row(ui, buffer, ((y - self.origin.y) / self.grid.row_height) as usize)
    }

    pub fn caret(&self, ui: &Ui, buffer: &Buffer) -> Rect {
        let caret = buffer.selection().caret;
        let row = self.row(ui, buffer, self.rows.index_of(caret));
        Rect::from_x_y_ranges(row.x_of(caret)..=row.x_of(caret), row.rect.y_range())
    }
}

impl TextArea {
    /// One for every file, so that the focus stays when the file changes.
    pub(super) fn id() -> Id {
        Id::unique("editor text")
    }

    pub fn has_focus(ui: &Ui) -> bool {
        ui.memory(|memory| memory.has_focus(Self::id()))
    }

    pub fn take_focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn follow_caret(&mut self) {
        self.scroll = Some(Scroll::Follow);
    }

    pub fn show_caret_amid(&mut self) {
        self.scroll = Some(Scroll::Amid);
    }

    pub fn reveal_caret(&mut self) {
        self.scroll = Some(Scroll::Reveal);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, path: &Path, buffer: &mut Buffer, marks: &mut Marks) {
        code::well(ui).inner_margin(egui::Margin { left: 6, right: 0, top: 4, bottom: 4 }).show(ui, |ui| {
            let font = egui::TextStyle::Monospace.resolve(ui.style());
            let (grid, size) = (Grid::new(ui, font, Some(buffer.line_count().max(100))), ui.available_size());
            let columns = grid.columns(size.x - RIGHT_MARGIN);
            if Self::has_focus(ui) {
                // By this egui tells that keys are being typed, and are not shortcuts.
                egui::text_edit::TextEditState::default().store(ui.ctx(), Self::id());
                ui.memory_mut(|memory| memory.set_focus_lock_filter(Self::id(), KEYS));
                self.take_keys(ui, buffer, marks, &grid, columns, size.y);
            } else {
                self.composing = None;
            }
            let room = marks.values.room(ui, cx, path, buffer);
            let mut area = ScrollArea::vertical().id_salt(path).auto_shrink(false).min_scrolled_height(0.0);
            if room != self.room {
                self.make_room(room, buffer, columns, grid.row_height);
                area = area.vertical_scroll_offset(self.offset);
            }
            if let Some(scroll) = self.scroll.take() {
                let top = self.rows(buffer, columns).index_of(buffer.selection().caret) as f32 * grid.row_height;
                area = area.vertical_scroll_offset(self.offset_showing(top, scroll, grid.row_height, size.y));
            }
            let shown = area.show(ui, |ui| self.show_rows(ui, cx, buffer, marks, &grid, columns));
            self.offset = shown.state.clamped_offset().y;
            let on_screen = shown.inner;
            let is_typing = on_screen.response.has_focus() && self.composing.is_none();
            self.wants_focus |= self.assist.show(ui, cx, path, buffer, &on_screen, is_typing);
            self.response = Some(on_screen.response);
        });
    }

    pub(super) fn rows(&mut self, buffer: &Buffer, columns: usize) -> Rows {
        self.rows.take_if(|(_, version, cut_for)| (*version, *cut_for) != (buffer.version(), columns));
        self.rows
            .get_or_insert_with(|| (Rows::leaving(buffer.text(), columns, &self.room), buffer.version(), columns))
            .0
            .clone()
    }

    /// The first row in sight stays where it is, whatever comes or goes above it.
    fn make_room(&mut self, room: Vec<usize>, buffer: &Buffer, columns: usize, row_height: f32) {
        let before = self.rows(buffer, columns);
        let first = before.all().get((self.offset / row_height) as usize).map_or(0, |row| row.bytes.start);
        (self.room, self.rows) = (room, None);
        self.offset += (self.rows(buffer, columns).index_of(first) as f32 - before.index_of(first) as f32) * row_height;
    }

    fn offset_showing(&self, top: f32, scroll: Scroll, row_height: f32, height: f32) -> f32 {
        let is_well_placed = (self.offset..self.offset + height * 0.6).contains(&top);
        let is_in_sight = (self.offset + row_height..self.offset + height - 3.0 * row_height).contains(&top);
        match scroll {
            Scroll::Amid if !is_in_sight => top - (height * 0.6 / row_height).floor() * row_height,
            Scroll::Reveal if !is_well_placed => top - (height / 5.0 / row_height).floor() * row_height,
            _ => self.offset.max(top + 2.0 * row_height - height).min(top),
        }
        .max(0.0)
    }

    fn show_rows(
        &mut self,
        ui: &mut Ui,
        cx: &Cx,
        buffer: &mut Buffer,
        marks: &mut Marks,
        grid: &Grid,
        columns: usize,
    ) -> OnScreen {
        let rows = self.rows(buffer, columns);
        let height = rows.all().len() as f32 * grid.row_height + ui.available_height() * 0.5;
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height.max(ui.available_height())));
        let response = ui.interact(rect.intersect(ui.clip_rect()), Self::id(), Sense::click_and_drag());
        // Only now, or the click elsewhere that asked for it would take it away again.
        if std::mem::take(&mut self.wants_focus) {
            response.request_focus();
            ui.ctx().request_repaint();
        }
        describe(ui, cx, &response, buffer);
        let draggable = self.take_pointer(
            ui,
            &response,
            buffer,
            &PlacedRows { grid, rows: &rows, origin: rect.min },
            marks.is_code,
        );

        let placed = PlacedRows { grid, rows: &self.rows(buffer, columns), origin: rect.min };
        let visible = grid.visible(ui, rect.top(), placed.rows);
        let shown = &placed.rows.all()[visible.clone()];
        if let (Some(first), Some(last)) = (shown.first(), shown.last()) {
            let bytes = buffer.line(first.line).start..buffer.line(last.line).end;
            if marks.is_code && self.coloured != (buffer.version(), bytes.clone()) {
                self.runs = highlight_lines(buffer.text(), bytes.clone());
                self.coloured = (buffer.version(), bytes);
            }
        }
        let laid: Vec<_> =
            visible.map(|index| grid.lay_out(ui, buffer.text(), &self.runs, placed.rows, index, rect.min)).collect();
        let underlined = self.composing.clone().or(draggable);
        marks.paint(ui, &response, buffer, grid, &laid, underlined);
        marks.values.paint(ui, cx, response.rect, buffer, grid, &laid);

        let caret = placed.caret(ui, buffer);
        if response.has_focus() {
            ui.painter().vline(caret.left(), caret.y_range(), ui.visuals().text_cursor.stroke);
            let ime = IMEOutput {
                purpose: IMEPurpose::Normal,
                rect: caret,
                cursor_rect: caret,
                should_interrupt_composition: false,
            };
            ui.output_mut(|output| output.ime = Some(ime));
        }
        let character_at = |place: Pos2| {
            let row = laid.iter().find(|row| row.rect.contains(place))?;
            Some(row.offset_at(place.x - grid.column_width / 2.0))
        };
        OnScreen {
            pointed: response.hover_pos().and_then(character_at),
            response,
            caret,
            column_width: grid.column_width,
        }
    }
}

fn describe(ui: &Ui, cx: &Cx, response: &Response, buffer: &Buffer) {
    response.widget_info(|| WidgetInfo::labeled(egui::Role::MultilineTextInput, true, cx.tr("Code", "코드")));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(buffer.text()));
}
