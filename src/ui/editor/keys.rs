//! The keyboard and the input method, while the text has the focus.

use egui::{Event, ImeEvent, Key, Modifiers, Pos2, Ui};

use super::area::{PlacedRows, TextArea};
use super::marks::Marks;
use crate::editing::{Buffer, Motion, Row, Run, Selection};
use crate::ui::code::Grid;

impl TextArea {
    pub(super) fn take_keys(
        &mut self,
        ui: &Ui,
        buffer: &mut Buffer,
        marks: &mut Marks,
        grid: &Grid,
        columns: usize,
        height: f32,
    ) {
        for event in ui.input(|input| input.events.clone()) {
            let before = (buffer.version(), buffer.selection());
            let goal_x = self.goal_x;
            match event {
                _ if self.composing.is_none() && self.assist.take(&event, buffer) => {
                    ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
                }
                Event::Ime(ime) => self.compose(buffer, ime, marks.is_code),
                Event::Text(text) if !text.contains(['\r', '\n']) => {
                    self.assist.note_typed(&text);
                    buffer.type_code(&text, marks.is_code);
                }
                Event::Paste(text) => buffer.paste(&text),
                Event::Copy | Event::Cut => {
                    ui.ctx().copy_text(buffer.text()[buffer.clipboard_range()].to_owned());
                    if event == Event::Cut {
                        buffer.replace(buffer.clipboard_range(), "", None);
                    }
                }
                Event::Key { key: Key::Escape, pressed: true, .. } => {
                    ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
                    if !marks.find.close() {
                        ui.memory_mut(|memory| memory.surrender_focus(Self::id()));
                    }
                }
                Event::Key { key, pressed: true, modifiers, .. } => {
                    let page = (height / grid.row_height) as isize - 1;
                    let by = match key {
                        Key::ArrowUp if !modifiers.mac_cmd => -1,
                        Key::ArrowDown if !modifiers.mac_cmd => 1,
                        Key::PageUp => -page,
                        Key::PageDown => page,
                        _ => 0,
                    };
                    if by != 0 {
                        let placed = PlacedRows { grid, rows: &self.rows(buffer, columns), origin: Pos2::ZERO };
                        self.goal_x = Some(move_by_rows(ui, buffer, &placed, by, goal_x, modifiers.shift));
                        self.follow_caret();
                        continue;
                    }
                    press(buffer, key, modifiers, ui.ctx().os().is_mac());
                }
                _ => {}
            }
            if before != (buffer.version(), buffer.selection()) {
                self.goal_x = None;
                self.follow_caret();
            }
        }
    }

    /// The forming syllable stands in the text, so that nothing is lost when the focus goes.
    fn compose(&mut self, buffer: &mut Buffer, event: ImeEvent, is_code: bool) {
        let (text, is_forming) = match event {
            ImeEvent::Preedit { text, .. } => (text, true),
            ImeEvent::Commit(text) => (text, false),
            // How a phone's keyboard erases, corrects a word and, on an iPhone, forms Hangul.
            ImeEvent::DeleteSurrounding { before_chars, after_chars } => {
                let (text, bytes) = (buffer.text(), buffer.selection().range());
                let before: usize = text[..bytes.start].chars().rev().take(before_chars).map(char::len_utf8).sum();
                let after: usize = text[bytes.end..].chars().take(after_chars).map(char::len_utf8).sum();
                let erased = if bytes.is_empty() { bytes.start - before..bytes.end + after } else { bytes };
                return buffer.replace(erased, "", Some(Run::Typing));
            }
            _ => return,
        };
        // Anything else that moved the caret or changed the text has ended the syllable.
        let is_current = |bytes: &_| is_just_before_caret(buffer, bytes);
        let bytes = match self.composing.take().filter(is_current) {
            Some(bytes) => bytes,
            // Some systems send empty events for no reason, which must not erase the selection.
            None if text.is_empty() => return,
            None => buffer.selection().range(),
        };
        // Enter comes as a key too.
        let text = text.replace(['\r', '\n'], "");
        self.composing = (is_forming && !text.is_empty()).then_some(bytes.start..bytes.start + text.len());
        // A bracket can end a syllable and come with it, and some keyboards send every key this way.
        let is_key = |last: char| !is_forming && last.is_ascii_punctuation();
        let (syllables, key) = text.split_at(text.strip_suffix(is_key).map_or(text.len(), str::len));
        if key.is_empty() || !syllables.is_empty() || buffer.selection().is_empty() {
            buffer.replace(bytes, syllables, Some(Run::Typing));
        }
        if !key.is_empty() {
            buffer.type_code(key, is_code);
        }
        if !is_forming && text.is_ascii() {
            self.assist.note_typed(&text);
        }
    }
}

fn is_just_before_caret(buffer: &Buffer, bytes: &std::ops::Range<usize>) -> bool {
    buffer.selection() == Selection::at(bytes.end) && buffer.text().is_char_boundary(bytes.start)
}

/// Returns the distance from the left edge that the caret keeps to.
fn move_by_rows(
    ui: &Ui,
    buffer: &mut Buffer,
    placed: &PlacedRows,
    by: isize,
    goal_x: Option<f32>,
    extend: bool,
) -> f32 {
    let caret = buffer.selection().caret;
    let x = goal_x.unwrap_or_else(|| placed.caret(ui, buffer).left());
    let is_blank = |row: usize| placed.rows.all().get(row).is_some_and(Row::is_blank);
    let past_blank = |row: usize| if is_blank(row) { row.saturating_add_signed(by.signum()) } else { row };
    let caret = match placed.rows.index_of(caret).checked_add_signed(by).map(past_blank) {
        Some(row) if row < placed.rows.all().len() => placed.row(ui, buffer, row).offset_at(x),
        Some(_) => buffer.text().len(),
        None => 0,
    };
    buffer.move_to(caret, extend);
    x
}

fn press(buffer: &mut Buffer, key: Key, modifiers: Modifiers, is_mac: bool) {
    let Modifiers { shift, command, mac_cmd, alt, .. } = modifiers;
    let by_word = if is_mac { alt } else { command };
    let motion = match key {
        Key::ArrowLeft | Key::Backspace if mac_cmd => Some(Motion::LineStart),
        Key::ArrowRight | Key::Delete if mac_cmd => Some(Motion::LineEnd),
        Key::ArrowLeft | Key::Backspace => Some(if by_word { Motion::WordLeft } else { Motion::Left }),
        Key::ArrowRight | Key::Delete => Some(if by_word { Motion::WordRight } else { Motion::Right }),
        Key::Home | Key::ArrowUp => Some(if command { Motion::Start } else { Motion::LineStart }),
        Key::End | Key::ArrowDown => Some(if command { Motion::End } else { Motion::LineEnd }),
        _ => None,
    };
    // AltGr, which types brackets on many keyboards, can arrive as Ctrl and Alt.
    let command = command && !alt;
    match (key, motion) {
        (Key::Backspace | Key::Delete, Some(motion)) => buffer.erase(motion),
        (_, Some(motion)) => buffer.move_caret(motion, shift),
        (Key::Enter, _) => buffer.new_line(),
        (Key::Tab, _) if shift => buffer.outdent(),
        (Key::Tab, _) if !command && !alt => buffer.indent(),
        (Key::A, _) if command => buffer.select(Selection::of(0..buffer.text().len())),
        (Key::Z, _) if command && !shift => buffer.undo(),
        (Key::Z | Key::Y, _) if command => buffer.redo(),
        (Key::Slash, _) if command => buffer.toggle_comment(),
        _ => {}
    }
}
