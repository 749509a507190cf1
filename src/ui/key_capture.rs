//! Takes key events away before egui sees them, so that no shortcut fires and no focus moves.

use egui::{Context, Event, Key, RawInput};

use crate::params::{KeySet, key_code};

#[derive(Default)]
pub struct KeyCapture {
    is_on: bool,
    held: KeySet,
    /// What was held after each change since the last look. A tap is two.
    states: Vec<KeySet>,
}

impl KeyCapture {
    /// Escape turns it off.
    pub fn is_on(ctx: &Context) -> bool {
        ctx.with_plugin(|capture: &mut Self| capture.is_on).unwrap_or_default()
    }

    pub fn turn(ctx: &Context, is_on: bool) {
        ctx.with_plugin(|capture: &mut Self| {
            capture.is_on = is_on;
            capture.hold(KeySet::default());
        });
    }

    pub fn take_states(ctx: &Context) -> Vec<KeySet> {
        ctx.with_plugin(|capture: &mut Self| std::mem::take(&mut capture.states)).unwrap_or_default()
    }

    fn hold(&mut self, keys: KeySet) {
        if std::mem::replace(&mut self.held, keys) != keys {
            self.states.push(keys);
        }
    }

    /// Returns whether egui gets it too.
    fn note(&mut self, event: &Event) -> bool {
        match *event {
            _ if !self.is_on => true,
            // The releases go to another window, or under macOS's Command key to none.
            Event::WindowFocused(false) | Event::Key { key: Key::SuperLeft | Key::SuperRight, .. } => {
                self.hold(KeySet::default());
                true
            }
            Event::Key { key: Key::Escape, pressed: true, .. } => {
                self.is_on = false;
                self.hold(KeySet::default());
                false
            }
            Event::Key { key, physical_key, pressed, .. } => {
                if let Some(code) = code_of(physical_key.unwrap_or(key)) {
                    let mut keys = self.held;
                    keys.set(code, pressed);
                    self.hold(keys);
                }
                // egui must hear the release of a key whose press it saw.
                !pressed
            }
            Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_) => false,
            _ => true,
        }
    }
}

/// The two Shift keys share a code, as do the two of Control and of Alt.
fn code_of(key: Key) -> Option<u8> {
    let name = key.name();
    key_code(name).or_else(|| key_code(name.strip_suffix("Left").or(name.strip_suffix("Right"))?))
}

impl egui::Plugin for KeyCapture {
    fn debug_name(&self) -> &'static str {
        "key capture"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        input.events.retain(|event| self.note(event));
    }
}
