//! The small boxes that say what a name is, or what a call takes.

use egui::text::LayoutJob;
use egui::{Frame, Id, Label, Popup, Rect, RectAlign, RichText, Stroke, TextFormat, TextStyle, Ui};

use crate::analysis::{Call, Hover, live_value};
use crate::ui::problems::with_code;
use crate::ui::theme::palette;
use crate::ui::{Cx, code};

/// A file's opening comment can run to pages.
const MAX_DOC_BYTES: usize = 700;

pub fn frame(ui: &Ui) -> Frame {
    Frame::popup(ui.style()).inner_margin(egui::vec2(10.0, 6.0))
}

pub fn width(ui: &Ui) -> f32 {
    (ui.ctx().content_rect().width() - 28.0).min(TextStyle::Monospace.resolve(ui.style()).size * 36.0)
}

/// Above the caret's line, where it hides nothing that is being typed.
pub fn at_caret(ui: &Ui, caret: Rect, contents: impl FnOnce(&mut Ui)) {
    let popup = Popup::new(Id::unique("help at the caret"), ui.ctx().clone(), caret, ui.layer_id());
    let popup = popup.align(RectAlign::TOP_START).align_alternatives(&[RectAlign::BOTTOM_START]).gap(2.0);
    popup.interactable(false).frame(frame(ui)).show(|ui| {
        ui.set_max_width(width(ui));
        ui.spacing_mut().item_spacing.y = 4.0;
        contents(ui);
    });
}

pub fn hover(ui: &mut Ui, cx: &Cx, hover: &Hover) {
    ui.set_max_width(width(ui));
    ui.spacing_mut().item_spacing.y = 6.0;
    code_and_doc(ui, &hover.code, &hover.doc);
    let field = cx.playground.scene().zip(hover.field.as_ref());
    if let Some(value) = field.and_then(|(scene, path)| live_value(&scene.fields, &cx.playground.inputs(), path)) {
        label(ui, RichText::new(value).monospace().color(palette(ui).accent));
    }
}

pub fn call(ui: &mut Ui, call: &Call, with_doc: bool) {
    let Some(signature) = call.signatures.get(call.active) else { return };
    let (mut job, palette) = (LayoutJob::default(), palette(ui));
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), palette.weak);
    let marked = TextFormat { color: palette.strong, underline: Stroke::new(1.5, palette.accent), ..plain.clone() };
    let own = signature.parameters.get(call.argument).cloned().unwrap_or_default();
    job.append(&signature.label[..own.start], 0.0, plain.clone());
    job.append(&signature.label[own.clone()], 0.0, marked);
    job.append(&signature.label[own.end..], 0.0, plain);
    label(ui, job);
    code_and_doc(ui, "", if with_doc { &call.doc } else { "" });
}

pub fn code_and_doc(ui: &mut Ui, text: &str, doc: &str) {
    if !text.is_empty() {
        label(ui, code::coloured(ui, text));
    }
    let cut = doc.floor_char_boundary(MAX_DOC_BYTES);
    let doc = [&doc[..cut], if cut < doc.len() { "…" } else { "" }].concat();
    for (paragraph, colour) in doc.split_terminator("\n\n").zip([palette(ui).text, palette(ui).weak]) {
        label(ui, with_code(ui, paragraph, colour));
    }
}

fn label(ui: &mut Ui, text: impl Into<egui::WidgetText>) {
    ui.add(Label::new(text).wrap().selectable(false));
}
