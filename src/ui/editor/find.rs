//! The bar for finding and replacing.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Key, Modifiers, Sides, TextEdit, Ui};

use super::area::TextArea;
use crate::editing::{Buffer, Selection};
use crate::ui::icons::Icon;
use crate::ui::{Cx, widgets};

#[derive(Default)]
pub struct Find {
    is_open: bool,
    wants_focus: bool,
    query: String,
    replacement: String,
    /// With the query and the buffer's version that they are for.
    found: (Vec<Range<usize>>, String, u64),
}

impl Find {
    fn id() -> Id {
        Id::unique("editor find")
    }

    pub fn has_focus(ui: &Ui) -> bool {
        ui.memory(|memory| memory.has_focus(Self::id()) || memory.has_focus(Self::id().with("replace")))
    }

    /// Looks for the selection, if there is one within a line.
    pub fn open(&mut self, buffer: &Buffer) {
        (self.is_open, self.wants_focus) = (true, true);
        if !buffer.selected_text().is_empty() && !buffer.selected_text().contains('\n') {
            self.query = buffer.selected_text().to_owned();
        }
    }

    /// Returns whether it was open.
    pub fn close(&mut self) -> bool {
        std::mem::take(&mut self.is_open)
    }

    /// In order; none while the bar is closed.
    pub fn matches(&mut self, buffer: &Buffer) -> &[Range<usize>] {
        let query = if self.is_open { self.query.as_str() } else { "" };
        if (self.found.1.as_str(), self.found.2) != (query, buffer.version()) {
            self.found = (buffer.find_all(query), query.to_owned(), buffer.version());
        }
        &self.found.0
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, buffer: &mut Buffer, area: &mut TextArea) {
        if !self.is_open {
            return;
        }
        if std::mem::take(&mut self.wants_focus) {
            focus_and_select(ui, Self::id(), &self.query);
        }
        let selection = buffer.selection().range();
        let matches = self.matches(buffer);
        let current = matches.iter().position(|found| *found == selection);
        let count = format!("{} / {}", current.map_or(0, |index| index + 1), matches.len());
        let pressed = |ui: &Ui, modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let has_focus = Self::has_focus(ui);
        let is_replacing = ui.memory(|memory| memory.has_focus(Self::id().with("replace")));
        let mut back =
            pressed(ui, Modifiers::SHIFT, Key::F3) || (has_focus && pressed(ui, Modifiers::SHIFT, Key::Enter));
        let enter = has_focus && pressed(ui, Modifiers::NONE, Key::Enter);
        let mut on = pressed(ui, Modifiers::NONE, Key::F3) || (enter && !is_replacing);
        let mut close = false;

        let (query, _) = Sides::new().shrink_left().show(
            ui,
            |ui| text_box(ui, &mut self.query, Self::id(), cx.tr("Find", "찾기")),
            |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                close = widgets::icon_button(ui, Icon::Close, cx.tr("Close find", "찾기 닫기")).clicked();
                on |= widgets::icon_button(ui, Icon::Right, cx.tr("Next match", "다음 찾기")).clicked();
                back |= widgets::icon_button(ui, Icon::Left, cx.tr("Previous match", "이전 찾기")).clicked();
                ui.weak(count);
            },
        );
        let (replacement, (all, one)) = Sides::new().shrink_left().show(
            ui,
            |ui| text_box(ui, &mut self.replacement, Self::id().with("replace"), cx.tr("Replace with", "바꿀 내용")),
            |ui| (ui.button(cx.tr("All", "모두")).clicked(), ui.button(cx.tr("Replace", "바꾸기")).clicked()),
        );

        let one = one || (enter && is_replacing);
        if all {
            buffer.replace_all(&self.query, &self.replacement);
        } else if one && current.is_some() {
            buffer.paste(&self.replacement);
        }
        if on || one || back || query.changed() {
            let selection = buffer.selection().range();
            // A longer query may still match where the shorter did.
            let from = if query.changed() || back { selection.start } else { selection.end };
            let matches = self.matches(buffer);
            let next = matches.partition_point(|found| found.start < from) + matches.len();
            if let Some(index) = next.saturating_sub(usize::from(back)).checked_rem(matches.len()) {
                buffer.select(Selection::of(matches[index].clone()));
                area.reveal_caret();
            }
            ui.ctx().request_repaint();
        }
        if close || ((query.lost_focus() || replacement.lost_focus()) && pressed(ui, Modifiers::NONE, Key::Escape)) {
            self.close();
            area.take_focus();
        }
    }
}

/// So that typing replaces what a text box holds.
pub fn focus_and_select(ui: &Ui, id: Id, text: &str) {
    ui.memory_mut(|memory| memory.request_focus(id));
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
}

pub fn text_box(ui: &mut Ui, text: &mut String, id: Id, name: &str) -> egui::Response {
    ui.add(TextEdit::singleline(text).id(id).hint_text(name).desired_width(f32::INFINITY)).accessible_name(name)
}
