//! A step's `@teacher` note, shown only where the class cannot see it.

use egui::{CollapsingHeader, RichText, Stroke, Ui};

use super::markdown::Markdown;
use super::{Cx, theme};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    /// It is being shown to the class.
    Projector,
    /// It may be, so the note waits to be asked for.
    Window,
    Remote,
}

pub fn show(ui: &mut Ui, cx: &Cx, note: &str) {
    if note.is_empty() || cx.screen == Screen::Projector {
        return;
    }
    let colour = theme::palette(ui).warning;
    theme::card(ui).inner_margin(6).stroke(Stroke::new(1.0, colour.gamma_multiply(0.5))).show(ui, |ui| {
        ui.set_width(ui.available_width());
        CollapsingHeader::new(RichText::new(cx.tr("Note for the teacher", "교사용 메모")).color(colour))
            .id_salt(("note", cx.playground.steps_started()))
            .default_open(cx.screen == Screen::Remote)
            .show_unindented(ui, |ui| Markdown::new(note).show(ui, cx));
    });
}
