//! The pointer in the text: placing the caret, selecting, and dragging a number.

use std::ops::Range;

use egui::{CursorIcon, PointerButton, Pos2, Response, Ui, vec2};

use super::area::{PlacedRows, TextArea};
use crate::editing::{Buffer, Number, Run, Selection};
use crate::ui::touch;

/// A press this near to a number's edge starts a selection.
const EDGE: f32 = 1.5;
/// With Shift held, a number moves this much more slowly.
const FINE: f32 = 0.1;

pub enum Drag {
    Selecting,
    /// On a number, and yet to move.
    Undecided(Number),
    Scrubbing {
        number: Number,
        points: f32,
        /// Of the number as it now stands, and the buffer's version when it did.
        bytes: Range<usize>,
        version: u64,
    },
}

impl TextArea {
    /// Returns the number that is being dragged, or that could be.
    pub(super) fn take_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        buffer: &mut Buffer,
        placed: &PlacedRows,
        is_code: bool,
    ) -> Option<Range<usize>> {
        let (is_pressed, origin, shift) =
            ui.input(|input| (input.pointer.primary_pressed(), input.pointer.press_origin(), input.modifiers.shift));
        if is_pressed || !response.is_pointer_button_down_on() {
            self.drag = None;
        }
        let place = response.interact_pointer_pos().or(response.hover_pos())?;
        let offset_at = |buffer: &Buffer, place: Pos2| placed.row_at(ui, buffer, place.y).offset_at(place.x);
        let number_at = |buffer: &Buffer, place| number_at(ui, buffer, placed, place).filter(|_| is_code && !shift);

        if is_pressed && response.hovered() {
            let place = origin.unwrap_or(place);
            buffer.move_to(offset_at(buffer, place), shift);
            self.drag = Some(number_at(buffer, place).map_or(Drag::Selecting, Drag::Undecided));
            (self.goal_x, self.composing) = (None, None);
            response.request_focus();
            ui.memory_mut(|memory| memory.interrupt_ime());
        }
        if response.secondary_clicked() && !buffer.selection().range().contains(&offset_at(buffer, place)) {
            // The menu that this opens is about the name at the caret.
            buffer.move_to(offset_at(buffer, place), false);
        }
        if response.triple_clicked() {
            buffer.select(Selection::at(offset_at(buffer, place)));
            buffer.select(Selection::of(buffer.clipboard_range()));
        } else if response.double_clicked() {
            let word = number_at(buffer, place).map(|number| number.bytes);
            buffer.select(Selection::of(word.unwrap_or_else(|| buffer.word_at(offset_at(buffer, place)))));
        } else if response.dragged_by(PointerButton::Primary) && !touch::scrolls_instead(ui, response) {
            self.drag_to(ui, response, buffer, offset_at(buffer, place), place - origin.unwrap_or(place));
        }

        let number = match &self.drag {
            Some(Drag::Scrubbing { bytes, .. }) => Some(bytes.clone()),
            Some(Drag::Selecting) => None,
            _ => number_at(buffer, place).map(|number| number.bytes),
        };
        ui.ctx().set_cursor_icon(if number.is_some() { CursorIcon::ResizeHorizontal } else { CursorIcon::Text });
        number
    }

    fn drag_to(&mut self, ui: &Ui, response: &Response, buffer: &mut Buffer, offset: usize, moved: egui::Vec2) {
        let mut step = response.drag_delta().x;
        if let Some(Drag::Undecided(number)) = &self.drag
            && moved != egui::Vec2::ZERO
        {
            let still_there = Number::at(buffer, number.bytes.end - 1).filter(|now| now == number);
            self.drag = Some(match still_there.filter(|_| moved.x.abs() >= moved.y.abs()) {
                Some(number) => {
                    Drag::Scrubbing { bytes: number.bytes.clone(), number, points: 0.0, version: buffer.version() }
                }
                None => Drag::Selecting,
            });
            step = moved.x;
        }
        match &mut self.drag {
            Some(Drag::Scrubbing { number, points, bytes, version }) if *version == buffer.version() => {
                *points += step * if ui.input(|input| input.modifiers.shift) { FINE } else { 1.0 };
                let text = number.dragged(*points);
                buffer.replace(bytes.clone(), &text, Some(Run::Scrubbing));
                (bytes.end, *version) = (bytes.start + text.len(), buffer.version());
            }
            Some(Drag::Selecting) => {
                buffer.select(Selection { caret: offset, ..buffer.selection() });
                if response.interact_pointer_pos().is_some_and(|place| !response.rect.y_range().contains(place.y)) {
                    self.follow_caret();
                    ui.ctx().request_repaint();
                }
            }
            _ => {}
        }
    }
}

fn number_at(ui: &Ui, buffer: &Buffer, placed: &PlacedRows, place: Pos2) -> Option<Number> {
    let row = placed.row_at(ui, buffer, place.y);
    let number = Number::at(buffer, row.offset_at(place.x - placed.grid.column_width / 2.0))?;
    row.rect_of(&number.bytes)?.shrink2(vec2(EDGE, 0.0)).contains(place).then_some(number)
}
