//! Shows Markdown. egui breaks lines only at spaces in Hangul, which is how Korean is best read.

use egui::text::LayoutJob;
use egui::{
    Align, Align2, CursorIcon, FontId, Frame, Galley, Label, Margin, OpenUrl, Pos2, Sense, Stroke, TextFormat, Ui,
    WidgetInfo, pos2, vec2,
};

use super::code::{self, CodeView};
use super::theme::palette;
use super::{Cx, figure};
use crate::course::markdown::{Block, Content, Span, blocks};
use crate::course::media::{Formula, Formulas};
use crate::course::tex::Tex;

/// A little larger than the interface's, since it is read from across a room.
const TEXT_SIZE: f32 = 15.5;
const LINE_HEIGHT: f32 = 1.38;
/// Code no longer than this stays on one line.
const MAX_UNBROKEN: usize = 26;
/// Ems from the middle of a line down to its baseline.
const BASELINE: f32 = 0.36;
/// Points on every side of a formula.
const FORMULA_MARGIN: f32 = 1.5;
const NO_BREAK: &str = "\u{A0}";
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

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx) {
        for (index, (block, code)) in self.blocks.iter_mut().enumerate() {
            if index > 0 && block.marker.is_none() {
                ui.add_space(3.0);
            }
            let left = INDENT * block.depth.min(MAX_DEPTH) as i8 + if block.is_quoted { 12 } else { 0 };
            let frame = Frame::new().inner_margin(Margin { left, ..Margin::ZERO });
            let rect = frame.show(ui, |ui| show_content(ui, cx, &block.content, code)).response.rect;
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

fn show_content(ui: &mut Ui, cx: &Cx, content: &Content, view: &mut Option<CodeView>) {
    match content {
        Content::Paragraph(spans) => paragraph(ui, cx, spans, TEXT_SIZE, false),
        Content::Heading(spans) => paragraph(ui, cx, spans, TEXT_SIZE + 2.0, true),
        Content::Code(text) => {
            let view = view.get_or_insert_with(|| CodeView::new(text));
            code::well(ui).show(ui, |ui| view.show(ui, Sense::hover()));
        }
        Content::Table(rows) => {
            for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_empty()) {
                ui.columns(row.len(), |columns| {
                    for (ui, cell) in columns.iter_mut().zip(row) {
                        ui.vertical(|ui| paragraph(ui, cx, cell, TEXT_SIZE - 1.0, index == 0));
                    }
                });
                ui.add(egui::Separator::default().spacing(0.0));
            }
        }
        Content::Rule => drop(ui.separator()),
        Content::Formula(tex) => displayed(ui, cx, tex),
        Content::Image { address, description } => figure::show(ui, cx, address, description),
    }
}

/// One line of Markdown, such as a step's title.
pub fn heading(ui: &mut Ui, cx: &Cx, markdown: &str, size: f32) {
    // After `#`, a leading `1.` is not a list.
    if let Some(Content::Heading(spans)) = blocks(&format!("# {markdown}")).first().map(|block| &block.content) {
        paragraph(ui, cx, spans, size, true);
    }
}

/// None for one with a mistake, or that has not been set.
fn typeset<'a>(cx: &Cx<'a>, tex: &Tex) -> Option<(&'a Formulas, &'a Formula)> {
    let all = &cx.playground.media()?.formulas;
    Some((all, all.get(tex)?.as_ref().ok()?))
}

/// Points to the em, at which it is no wider than the pane.
fn fitting_size(ui: &Ui, formula: &Formula, size: f32) -> f32 {
    size.min((ui.available_width() - 2.0 * FORMULA_MARGIN - 1.0).max(1.0) / formula.width)
}

fn displayed(ui: &mut Ui, cx: &Cx, tex: &Tex) {
    let Some(set @ (_, formula)) = typeset(cx, tex) else {
        let span = Span { text: tex.source().trim().to_owned(), formula: Some(tex.clone()), ..Span::default() };
        return paragraph(ui, cx, &[span], TEXT_SIZE, false);
    };
    let em = fitting_size(ui, formula, TEXT_SIZE);
    let size = vec2(ui.available_width(), (formula.ascent + formula.depth) * em + 2.0 * FORMULA_MARGIN);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Math, true, tex.source().trim()));
    let origin = rect.center_top() + vec2(-formula.width * em / 2.0, formula.ascent * em + FORMULA_MARGIN);
    cx.textures.drawings.formula(ui, response.id, set, origin, em);
}

/// Where each character's baseline starts; none for the end of a line.
fn origins(galley: &Galley) -> impl Iterator<Item = Option<Pos2>> {
    galley.rows.iter().flat_map(|row| {
        let glyphs = row.glyphs.iter().map(|glyph| Some(row.pos + glyph.pos.to_vec2()));
        glyphs.chain(row.ends_with_newline.then_some(None))
    })
}

fn paragraph(ui: &mut Ui, cx: &Cx, spans: &[Span], size: f32, is_heading: bool) {
    let palette = palette(ui);
    let mut job = LayoutJob::default();
    job.wrap.max_width = ui.available_width();
    // For each character its link, and for each formula the character that it starts at.
    let (mut links, mut formulas) = (Vec::new(), Vec::new());
    for span in spans {
        let set = span.formula.as_ref().and_then(|tex| typeset(cx, tex));
        let is_code = span.is_code || (span.formula.is_some() && set.is_none());
        let is_wrong =
            |tex| cx.playground.media().and_then(|media| media.formulas.get(tex)).is_some_and(Result::is_err);
        let color = match span {
            Span { formula: Some(tex), .. } if is_wrong(tex) => palette.error,
            Span { link: Some(_), .. } => palette.link,
            Span { is_strong: true, .. } => palette.accent,
            _ if is_code => palette.syntax.function,
            _ if is_heading => palette.strong,
            _ => palette.text,
        };
        let mut format = TextFormat {
            font_id: if is_code { FontId::monospace(size * 0.92) } else { FontId::proportional(size) },
            line_height: Some((size * if is_heading { 1.25 } else { LINE_HEIGHT }).round()),
            color,
            italics: span.is_emphasised,
            underline: if span.link.is_some() { Stroke::new(1.0, color) } else { Stroke::NONE },
            valign: Align::Center,
            ..TextFormat::default()
        };
        let mut gap = 0.0;
        let text = if let Some(set @ (_, formula)) = set {
            // Two spaces that are as far apart as it is wide, on a line that is tall enough.
            let em = fitting_size(ui, formula, size);
            let reach = (formula.ascent * em - BASELINE * size).max(formula.depth * em + BASELINE * size);
            let space = ui.fonts_mut(|fonts| fonts.glyph_width(&format.font_id, ' '));
            gap = formula.width * em + 2.0 * (FORMULA_MARGIN - space);
            format.line_height = format.line_height.map(|height| height.max((2.0 * (reach + FORMULA_MARGIN)).ceil()));
            formulas.push((links.len(), set, em));
            links.push(span.link.as_deref());
            job.append(NO_BREAK, 0.0, format.clone());
            NO_BREAK.to_owned()
        } else if is_code && span.text.chars().count() <= MAX_UNBROKEN {
            span.text.replace(' ', NO_BREAK)
        } else {
            span.text.clone()
        };
        links.extend(text.chars().map(|_| span.link.as_deref()));
        job.append(&text, gap, format);
    }
    let galley = ui.fonts_mut(|fonts| fonts.layout_job(job));
    let has_link = spans.iter().any(|span| span.link.is_some());
    let response = ui.add(Label::new(galley.clone()).sense(if has_link { Sense::CLICK } else { Sense::hover() }));
    if !formulas.is_empty() {
        let words = || spans.iter().map(|span| &*span.text).collect::<String>();
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, words()));
        let origins: Vec<_> = origins(&galley).collect();
        for (index, (at, set, em)) in formulas.into_iter().enumerate() {
            let Some(&Some(origin)) = origins.get(at) else { continue };
            let origin = response.rect.min + origin.to_vec2() + vec2(FORMULA_MARGIN, 0.0);
            cx.textures.drawings.formula(ui, response.id.with(index), set, origin, em);
        }
    }
    let Some(pointer) = response.hover_pos().filter(|_| has_link) else { return };
    let pointed = galley.cursor_from_pos(pointer - response.rect.min).index.0;
    if let Some(&Some(address)) = links.get(pointed).or(links.last())
        && response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(address).clicked()
    {
        ui.ctx().open_url(OpenUrl::new_tab(address));
    }
}
