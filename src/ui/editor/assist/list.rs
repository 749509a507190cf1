//! The list of completions.

use std::ops::Range;

use egui::{Align2, Id, Popup, Rect, RectAlign, Role, ScrollArea, Sense, TextStyle, Ui, WidgetInfo, vec2};

use super::cards;
use crate::analysis::{Completion, Completions, Kind};
use crate::editing::Buffer;
use crate::ui::Cx;
use crate::ui::theme::palette;

const ROWS: usize = 7;

pub struct List {
    found: Completions,
    chosen: usize,
    /// The keys have chosen, so the list must scroll there.
    has_moved: bool,
    /// Where it was last shown.
    rect: Rect,
}

#[derive(Clone, Copy)]
pub struct Shown {
    pub is_clicked: bool,
    /// There was no room below the caret.
    pub is_above: bool,
}

impl List {
    /// It must have items.
    pub fn new(found: Completions) -> Self {
        Self { found, chosen: 0, has_moved: true, rect: Rect::NOTHING }
    }

    pub fn move_by(&mut self, rows: isize) {
        self.chosen = (self.chosen as isize + rows).rem_euclid(self.found.items.len() as isize) as usize;
        self.has_moved = true;
    }

    pub fn typed<'a>(&self, buffer: &'a Buffer) -> &'a str {
        buffer.text().get(self.found.bytes.start..buffer.selection().caret).unwrap_or_default()
    }

    /// Enter is for a new line if the word is complete, or if nobody chose an item that is only somewhat like it.
    pub fn takes_enter(&self, buffer: &Buffer) -> bool {
        let item = &self.found.items[self.chosen];
        let is_meant = self.chosen > 0 || item.label.to_lowercase().starts_with(&self.typed(buffer).to_lowercase());
        is_meant && buffer.text().get(self.found.bytes.clone()) != Some(&item.insert)
    }

    pub fn into_choice(mut self) -> (Range<usize>, Completion) {
        (self.found.bytes, self.found.items.swap_remove(self.chosen))
    }

    pub fn is_pointed_at(&self, ui: &Ui) -> bool {
        ui.input(|input| input.pointer.interact_pos()).is_some_and(|place| self.rect.contains(place))
    }

    /// `word` is where the word starts.
    pub fn show(&mut self, ui: &Ui, cx: &Cx, word: Rect) -> Shown {
        let font = TextStyle::Monospace.resolve(ui.style());
        let (row_height, screen) = ((font.size * 1.6).round(), ui.ctx().content_rect());
        let height = row_height * self.found.items.len().min(ROWS) as f32;
        // By the fullest list, so that it does not change sides as it shortens.
        let is_above =
            screen.bottom() - word.bottom() < (row_height * (ROWS + 4) as f32).min(word.top() - screen.top());
        let mut is_clicked = false;
        let anchor = word.translate(vec2(-row_height - 6.0, 0.0));
        let popup = Popup::new(Id::unique("completions"), ui.ctx().clone(), anchor, ui.layer_id());
        let popup = popup.align(if is_above { RectAlign::TOP_START } else { RectAlign::BOTTOM_START });
        let shown = popup.align_alternatives(&[]).gap(2.0).frame(cards::frame(ui).inner_margin(4)).show(|ui| {
            ui.set_width(cards::width(ui).min(font.size * 27.0));
            ui.spacing_mut().item_spacing.y = 0.0;
            // On the side away from the caret, so that the rows stay where they are.
            if is_above {
                self.describe(ui, true);
            }
            let rows = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
            rows.show(ui, |ui| {
                (0..self.found.items.len()).for_each(|at| is_clicked |= self.row(ui, cx, at, row_height))
            });
            if !is_above {
                self.describe(ui, false);
            }
        });
        self.rect = shown.map_or(Rect::NOTHING, |shown| shown.response.rect);
        Shown { is_clicked, is_above }
    }

    fn row(&mut self, ui: &mut Ui, cx: &Cx, at: usize, height: f32) -> bool {
        let (item, palette) = (&self.found.items[at], palette(ui));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
        if at == self.chosen && std::mem::take(&mut self.has_moved) {
            ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
        }
        if !ui.is_rect_visible(rect) {
            return false;
        }
        response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, at == self.chosen, &item.label));
        if at == self.chosen || response.hovered() {
            ui.painter().rect_filled(rect, 4, if at == self.chosen { palette.accent_wash } else { palette.control });
        }
        let syntax = &palette.syntax;
        let (kind, colour) = match item.kind {
            Kind::Local => (cx.tr("local", "지역"), palette.text),
            Kind::Parameter => (cx.tr("parameter", "매개변수"), palette.text),
            Kind::Variable => (cx.tr("variable", "변수"), palette.link),
            Kind::Constant => (cx.tr("constant", "상수"), syntax.number),
            Kind::Member => (cx.tr("member", "멤버"), palette.link),
            Kind::Function => (cx.tr("function", "함수"), syntax.function),
            Kind::Type => (cx.tr("type", "타입"), syntax.type_name),
            Kind::Keyword => (cx.tr("keyword", "키워드"), syntax.keyword),
            Kind::Attribute | Kind::Value => ("", syntax.attribute),
            Kind::File => (cx.tr("file", "파일"), syntax.string),
            Kind::Folder => (cx.tr("folder", "폴더"), syntax.string),
        };
        let [code, small] = [TextStyle::Monospace, TextStyle::Small].map(|style| style.resolve(ui.style()));
        ui.painter().circle_filled(rect.left_center() + vec2(height / 2.0, 0.0), height * 0.15, colour);
        let kind =
            ui.painter().text(rect.right_center() - vec2(10.0, 0.0), Align2::RIGHT_CENTER, kind, small, palette.weak);
        let painter = ui.painter().with_clip_rect(rect.with_max_x(kind.left() - 4.0));
        painter.text(
            rect.left_center() + vec2(height + 2.0, 0.0),
            Align2::LEFT_CENTER,
            &item.label,
            code,
            palette.text,
        );
        if response.clicked() {
            self.chosen = at;
        }
        response.clicked()
    }

    fn describe(&self, ui: &mut Ui, is_above: bool) {
        let Completion { detail, doc, .. } = &self.found.items[self.chosen];
        if detail.is_empty() && doc.is_empty() {
            return;
        }
        let shown = egui::Frame::new().inner_margin(6).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.set_width(ui.available_width());
            cards::code_and_doc(ui, detail, doc);
        });
        let rect = shown.response.rect;
        ui.painter().hline(rect.x_range(), if is_above { rect.bottom() } else { rect.top() }, (1.0, palette(ui).line));
    }
}
