//! Help at the caret and under the pointer: completions, the signature of a call, and what a name is.

mod cards;
mod list;

use std::path::Path;

use egui::{Event, Key, Rect, Response, Tooltip, Ui};

use self::list::List;
use crate::analysis::{Analysis, Call, Hover, Includers, Kind};
use crate::editing::{Buffer, Selection};
use crate::scene::Answer;
use crate::shader::tokens::is_word_character;
use crate::sources::{Reader, SourceFile};
use crate::ui::Cx;

/// After these, a list opens before any letter is typed, unless it would hold just about everything.
const OPENERS: [char; 5] = ['@', '"', '/', '(', '<'];
const SHORT_LIST: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    Complete,
    /// What the name at the caret is.
    Explain,
}

#[derive(Default)]
pub struct Assist {
    includers: Includers,
    /// The last character typed since the help was brought up to date.
    typed: Option<char>,
    request: Option<Request>,
    /// The buffer's version and selection that the help is for.
    seen: (u64, Selection),
    list: Option<List>,
    call: Option<Call>,
    explained: Option<Hover>,
    /// With the buffer's version and the offset that it is for.
    pointed: (Option<Hover>, u64, usize),
}

/// Where the text is on the screen.
pub struct OnScreen {
    pub response: Response,
    pub caret: Rect,
    pub column_width: f32,
    /// The character under the pointer.
    pub pointed: Option<usize>,
}

/// Asks about the open scene with this text in it. A task's answer is read in place of the functions that it is for.
pub fn ask<T>(cx: &Cx, includers: &Includers, file: SourceFile, question: impl FnOnce(&mut Analysis) -> T) -> T {
    let (reader, main) = (&mut Reader::with_overlay(cx.playground.overlay().clone()), &cx.playground.place().shader);
    if let Some(answer) = cx.playground.answer().filter(|answer| answer.file.path == file.path) {
        // It is put in even if it is refused, as it usually is while it is typed.
        _ = Answer { file: file.clone(), ..answer.clone() }.put_into(reader, main);
    }
    reader.cover(file);
    question(&mut Analysis { reader, includers, language: cx.playground.language(), main: Some(main.clone()) })
}

impl Assist {
    pub fn request(&mut self, request: Request) {
        self.request = Some(request);
    }

    pub fn note_typed(&mut self, text: &str) {
        self.typed = text.chars().next_back().or(self.typed);
    }

    /// Returns whether the event was for the help, and not for the text.
    pub fn take(&mut self, event: &Event, buffer: &mut Buffer) -> bool {
        let &Event::Key { key, pressed: true, modifiers, .. } = event else {
            // Some systems type the space of Ctrl+Space too.
            return self.request == Some(Request::Complete) && matches!(event, Event::Text(text) if text == " ");
        };
        let is_current = self.seen == (buffer.version(), buffer.selection());
        match (key, self.list.as_mut().filter(|_| is_current && modifiers.is_none())) {
            (Key::Space, _) if modifiers.ctrl => self.request(Request::Complete),
            (Key::I, _) if modifiers.command && !modifiers.alt && !modifiers.shift => self.request(Request::Explain),
            (Key::Escape, _) => {
                return self.list.take().is_some() || self.explained.take().is_some() || self.call.take().is_some();
            }
            (Key::ArrowDown, Some(list)) => list.move_by(1),
            (Key::ArrowUp, Some(list)) => list.move_by(-1),
            (Key::Enter, Some(list)) if !list.takes_enter(buffer) => return false,
            (Key::Enter | Key::Tab, Some(_)) => self.accept(buffer),
            _ => return false,
        }
        true
    }

    fn accept(&mut self, buffer: &mut Buffer) {
        let Some((bytes, item)) = self.list.take().map(List::into_choice) else { return };
        let (before, after) = item.insert.split_at(item.caret);
        // The rest of a path may be there already.
        let is_doubled = item.kind == Kind::Folder && buffer.text()[bytes.end..].starts_with('/');
        buffer.insert_around(bytes.start..bytes.end + usize::from(is_doubled), before, after, None);
        self.typed = before.chars().next_back().filter(|last| OPENERS.contains(last));
    }

    /// `is_typing` is whether the text has the keys and no syllable is forming. Returns whether it must take them back.
    pub fn show(
        &mut self,
        ui: &Ui,
        cx: &Cx,
        path: &Path,
        buffer: &mut Buffer,
        on_screen: &OnScreen,
        is_typing: bool,
    ) -> bool {
        // A press on the list takes the focus away before it has become a click.
        let is_pointed_at = self.list.as_ref().is_some_and(|list| list.is_pointed_at(ui));
        if is_typing {
            self.update(cx, path, buffer);
        } else if !is_pointed_at || self.seen != (buffer.version(), buffer.selection()) {
            (self.list, self.explained, self.typed) = (None, None, None);
            self.call.take_if(|_| !on_screen.response.has_focus());
        }
        self.show_pointed(cx, path, buffer, on_screen);
        if !on_screen.response.rect.expand(2.0).intersects(on_screen.caret) {
            return false;
        }
        let typed = self.list.as_ref().map_or(0, |list| list.typed(buffer).chars().count());
        let word = on_screen.caret.translate(egui::vec2(-(typed as f32) * on_screen.column_width, 0.0));
        let listed = self.list.as_mut().map(|list| list.show(ui, cx, word));
        if let Some(hover) = &self.explained {
            cards::at_caret(ui, on_screen.caret, |ui| cards::hover(ui, cx, hover));
        } else if let Some(call) = self.call.as_ref().filter(|_| listed.is_none_or(|shown| !shown.is_above)) {
            let start = on_screen.caret.with_min_x(on_screen.response.rect.left() + 4.0 * on_screen.column_width);
            cards::at_caret(ui, start, |ui| cards::call(ui, call, listed.is_none()));
        }
        let is_clicked = listed.is_some_and(|shown| shown.is_clicked);
        if is_clicked {
            self.accept(buffer);
            ui.ctx().request_repaint();
        }
        is_clicked
    }

    fn update(&mut self, cx: &Cx, path: &Path, buffer: &Buffer) {
        let now = (buffer.version(), buffer.selection());
        let (seen, typed, request) = (std::mem::replace(&mut self.seen, now), self.typed.take(), self.request.take());
        if seen == now && request.is_none() {
            return;
        }
        let (caret, has_changed) = (now.1.caret, seen.0 != now.0);
        let is_asked = request == Some(Request::Complete);
        let goes_on = has_changed && self.list.is_some() && buffer.text()[..caret].ends_with(is_word_character);
        let is_word = typed.is_some_and(|last| is_word_character(last) || last == '.');
        let lists =
            is_asked || (now.1.is_empty() && (goes_on || is_word || typed.is_some_and(|c| OPENERS.contains(&c))));
        let calls = is_asked || self.call.is_some() || matches!(typed, Some('(' | ','));
        (self.list, self.call, self.explained) = (None, None, None);
        if lists || calls || request.is_some() {
            ask(cx, &self.includers, SourceFile::new(path, buffer.text()), |analysis| {
                let found = lists.then(|| analysis.complete(path, caret)).flatten();
                let is_wanted = |count: usize| is_asked || goes_on || is_word || count <= SHORT_LIST;
                self.list = found.filter(|found| is_wanted(found.items.len())).map(List::new);
                self.call = calls.then(|| analysis.call(path, caret)).flatten();
                self.explained = (request == Some(Request::Explain)).then(|| analysis.hover(path, caret)).flatten();
            });
        }
    }

    fn show_pointed(&mut self, cx: &Cx, path: &Path, buffer: &Buffer, on_screen: &OnScreen) {
        let is_resting = || self.list.is_none() && Tooltip::should_show_tooltip(&on_screen.response, false);
        let Some(offset) = on_screen.pointed.filter(|_| is_resting()) else { return };
        let (hover, version, asked) = &self.pointed;
        let is_known = *asked == offset || hover.as_ref().is_some_and(|hover| hover.bytes.contains(&offset));
        if *version != buffer.version() || !is_known {
            let file = SourceFile::new(path, buffer.text());
            let hover = ask(cx, &self.includers, file, |analysis| analysis.hover(path, offset));
            self.pointed = (hover.filter(|hover| hover.bytes.contains(&offset)), buffer.version(), offset);
        }
        if let Some(hover) = &self.pointed.0 {
            on_screen.response.clone().on_hover_ui_at_pointer(|ui| cards::hover(ui, cx, hover));
        }
    }
}
