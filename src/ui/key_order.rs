//! Keeps typing with the text box that it was meant for, however many events one slow frame gathers.
//!
//! egui hands all of a frame's keys to whichever box has the focus, at wherever its caret is. So keys and whatever may
//! move the focus or the caret get frames of their own.

use egui::{Context, Event, Key, RawInput, Ui};

use super::key_capture::KeyCapture;
use super::shortcuts::Action;

/// Enough for a dialog to open and give its text box the focus.
const FOCUS_FRAMES: u8 = 4;

#[derive(Default)]
pub struct KeyOrder {
    waiting: Vec<Event>,
    /// For how many more frames keys wait for a text box.
    patience: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Types,
    MovesFocus,
}

fn effect(ctx: &Context, event: &Event) -> Option<Effect> {
    match event {
        Event::PointerButton { .. } => Some(Effect::MovesFocus),
        Event::Key { pressed: true, .. } if KeyCapture::is_on(ctx) => Some(Effect::Types),
        Event::Key { key, pressed: true, modifiers, .. } => {
            let gives = !ctx.text_edit_focused() && Action::gives_keyboard(*key);
            let moves = gives
                || modifiers.command
                || matches!(key, Key::Tab | Key::Enter | Key::Escape | Key::F2 | Key::F8 | Key::F12);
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
        let effect = |event: &Event| effect(ctx, event);
        self.waiting.append(&mut input.events);
        self.patience = if ctx.text_edit_focused() { 0 } else { self.patience.saturating_sub(1) };
        let passes = if self.patience > 0 { Some(Effect::MovesFocus) } else { self.waiting.iter().find_map(effect) };
        let end = self.waiting.iter().position(|event| effect(event).is_some_and(|effect| Some(effect) != passes));
        input.events.extend(self.waiting.drain(..end.unwrap_or(self.waiting.len())));
        // Most clicks are not on a text box, and should not hold up a shortcut that comes later.
        let counts = |event: &&Event| end.is_some() || matches!(event, Event::Key { .. });
        if input.events.iter().filter(counts).any(|event| effect(event) == Some(Effect::MovesFocus)) {
            self.patience = FOCUS_FRAMES;
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if !self.waiting.is_empty() || self.patience > 0 {
            ui.ctx().request_repaint();
        }
    }
}
