//! Shows Markdown. egui breaks lines only at spaces in Hangul, which is how Korean is best read.

use egui::text::LayoutJob;
use egui::{Align, Align2, CursorIcon, FontId, Frame, Label, Margin, OpenUrl, Sense, Stroke, TextFormat, Ui, pos2};

use super::Cx;
use super::code::{self, CodeView};
use super::theme::palette;
use crate::course::markdown::{Block, Content, Span, blocks};

/// A little larger than the interface's, since it is read from across a room.
const TEXT_SIZE: f32 = 15.5;
const LINE_HEIGHT: f32 = 1.38;
/// A formula no longer than this stays on one line.
const MAX_UNBROKEN: usize = 26;
const INDENT: i8 = 22;
/// Deeper lists would leave no room for their text.
const MAX_DEPTH: usize = 4;

pub struct Markdown {
    /// Each with its view, if it is code.
    blocks: Vec<(Block, Option<CodeView>)>,
}

impl Markdown {
    pub fn new(markdown: &str) -> Self {
        Self { blocks: blocks(markdown).into_iter().map(|block| (block, None)).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn show(&mut self, ui: &mut Ui, _cx: &Cx) {
        for (index, (block, code)) in self.blocks.iter_mut().enumerate() {
            if index > 0 && block.marker.is_none() {
                ui.add_space(3.0);
            }
            let left = INDENT * block.depth.min(MAX_DEPTH) as i8 + if block.is_quoted { 12 } else { 0 };
            let frame = Frame::new().inner_margin(Margin { left, ..Margin::ZERO });
            let rect = frame.show(ui, |ui| show_content(ui, &block.content, code)).response.rect;
            let palette = palette(ui);
            if let Some(marker) = &block.marker {
                let place = pos2(rect.left() + f32::from(left) - 7.0, rect.top());
                ui.painter().text(place, Align2::RIGHT_TOP, marker, FontId::proportional(TEXT_SIZE), palette.accent);
            }
            if block.is_quoted {
                ui.painter().vline(rect.left() + 1.5, rect.y_range(), (3.0, palette.control_hovered));
            }
        }
    }
}

fn show_content(ui: &mut Ui, content: &Content, view: &mut Option<CodeView>) {
    match content {
        Content::Paragraph(spans) => paragraph(ui, spans, TEXT_SIZE, false),
        Content::Heading(spans) => paragraph(ui, spans, TEXT_SIZE + 2.0, true),
        Content::Code(text) => {
            let view = view.get_or_insert_with(|| CodeView::new(text));
            code::well(ui).show(ui, |ui| view.show(ui, Sense::hover()));
        }
        Content::Table(rows) => {
            for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_empty()) {
                ui.columns(row.len(), |columns| {
                    for (ui, cell) in columns.iter_mut().zip(row) {
                        ui.vertical(|ui| paragraph(ui, cell, TEXT_SIZE - 1.0, index == 0));
                    }
                });
                ui.add(egui::Separator::default().spacing(0.0));
            }
        }
        Content::Rule => drop(ui.separator()),
    }
}

/// One line of Markdown, such as a step's title.
pub fn heading(ui: &mut Ui, _cx: &Cx, markdown: &str, size: f32) {
    // After `#`, a leading `1.` is not a list.
    if let Some(Content::Heading(spans)) = blocks(&format!("# {markdown}")).first().map(|block| &block.content) {
        paragraph(ui, spans, size, true);
    }
}

fn paragraph(ui: &mut Ui, spans: &[Span], size: f32, is_heading: bool) {
    let palette = palette(ui);
    let mut job = LayoutJob::default();
    job.wrap.max_width = ui.available_width();
    for span in spans {
        let color = match span {
            Span { link: Some(_), .. } => palette.link,
            Span { is_strong: true, .. } => palette.accent,
            Span { is_code: true, .. } => palette.syntax.function,
            _ if is_heading => palette.strong,
            _ => palette.text,
        };
        let format = TextFormat {
            font_id: if span.is_code { FontId::monospace(size * 0.92) } else { FontId::proportional(size) },
            line_height: Some((size * if is_heading { 1.25 } else { LINE_HEIGHT }).round()),
            color,
            italics: span.is_emphasised,
            underline: if span.link.is_some() { Stroke::new(1.0, color) } else { Stroke::NONE },
            valign: Align::Center,
            ..TextFormat::default()
        };
        match span.is_code && span.text.chars().count() <= MAX_UNBROKEN {
            true => job.append(&span.text.replace(' ', "\u{A0}"), 0.0, format),
            false => job.append(&span.text, 0.0, format),
        }
    }
    let galley = ui.fonts_mut(|fonts| fonts.layout_job(job));
    let has_link = spans.iter().any(|span| span.link.is_some());
    let response = ui.add(Label::new(galley.clone()).sense(if has_link { Sense::CLICK } else { Sense::hover() }));
    let Some(pointer) = response.hover_pos().filter(|_| has_link) else { return };
    let pointed = galley.cursor_from_pos(pointer - response.rect.min).index.0;
    let link_of_each_character = spans.iter().flat_map(|span| span.text.chars().map(|_| span.link.as_deref()));
    if let Some(address) = link_of_each_character.take(pointed + 1).last().flatten()
        && response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(address).clicked()
    {
        ui.ctx().open_url(OpenUrl::new_tab(address));
    }
}
