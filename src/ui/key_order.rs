//! Keeps typing with the text box that it was meant for, however many events one slow frame gathers.
//!
//! egui hands all of a frame's keys to whichever box has the focus, at wherever its caret is. So keys and whatever may
//! move the focus or the caret get frames of their own.

use egui::{Context, Event, Key, RawInput, Ui};

/// Enough for a dialog to open and give its text box the focus.
const FOCUS_FRAMES: u8 = 3;

#[derive(Default)]
pub struct KeyOrder {
    waiting: Vec<Event>,
    /// For how many more frames they wait for a text box.
    patience: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Types,
    MovesFocus,
}

fn effect(event: &Event) -> Option<Effect> {
    match event {
        Event::PointerButton { .. } => Some(Effect::MovesFocus),
        Event::Key { key, pressed: true, modifiers, .. } => {
            let moves = modifiers.command || matches!(key, Key::Tab | Key::Enter | Key::Escape | Key::F8);
            Some(if moves { Effect::MovesFocus } else { Effect::Types })
        }
        Event::Text(_) | Event::Paste(_) | Event::Ime(_) => Some(Effect::Types),
        _ => None,
    }
}

impl egui::Plugin for KeyOrder {
    fn debug_name(&self) -> &'static str {
        "key order"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        self.waiting.append(&mut input.events);
        if self.patience > 0 && !ctx.text_edit_focused() {
            self.patience -= 1;
            return;
        }
        let first = self.waiting.iter().find_map(effect);
        let other = self.waiting.iter().position(|event| effect(event).is_some_and(|effect| Some(effect) != first));
        self.patience = if other.is_some() && first == Some(Effect::MovesFocus) { FOCUS_FRAMES } else { 0 };
        input.events.extend(self.waiting.drain(..other.unwrap_or(self.waiting.len())));
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
