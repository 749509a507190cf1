//! The target and the difference, small beside the student's picture, or large in its place.

use egui::{Align2, Color32, CursorIcon, Frame, Panel, Rect, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use crate::ui::Cx;
use crate::ui::picture::fit;
use crate::ui::theme::palette;

/// Of the room. Two pictures in it have the shape of the one in the rest.
const SHARE: f32 = 1.0 / 3.0;
/// In a room that is wider than this for its height, they stand on the right.
const WIDE: f32 = 1.4;

#[derive(Clone, Copy, Default, PartialEq)]
enum Shown {
    #[default]
    Own,
    Target,
    Difference,
}

#[derive(Default)]
pub struct Pictures {
    large: Shown,
}

impl Pictures {
    pub fn beside(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if cx.runtime.target().is_none() {
            return;
        }
        let room = ui.available_size();
        let is_wide = room.x > room.y * WIDE;
        let panel = match is_wide {
            true => Panel::right("target beside").exact_size(room.x * SHARE),
            false => Panel::bottom("target below").exact_size(room.y * SHARE),
        };
        panel.frame(Frame::new().fill(palette(ui).bar)).resizable(false).show(ui, |ui| {
            let (_, rect) = ui.allocate_space(ui.available_size());
            let (first, second) =
                if is_wide { rect.split_top_bottom_at_fraction(0.5) } else { rect.split_left_right_at_fraction(0.5) };
            for (usual, rect) in [(Shown::Target, first), (Shown::Difference, second)] {
                let shown = if usual == self.large { Shown::Own } else { usual };
                let rect = rect.shrink(2.0);
                let response = ui.interact(rect, ui.make_persistent_id(("small", usual as u8)), Sense::click());
                response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, shown.name(cx)));
                shown.paint(ui, cx, rect);
                if response.hovered() || response.has_focus() {
                    ui.painter().rect_stroke(rect, 0, (2.0, palette(ui).accent), StrokeKind::Inside);
                }
                let response = response.on_hover_cursor(CursorIcon::ZoomIn);
                if response.on_hover_text(cx.tr("Click to show it large", "누르면 크게 보입니다")).clicked() {
                    self.large = shown;
                    ui.ctx().request_repaint();
                }
            }
        });
    }

    pub fn over(&self, ui: &mut Ui, cx: &mut Cx, picture: Rect) {
        match self.large {
            _ if cx.runtime.target().is_none() => {}
            // The app has drawn it.
            Shown::Own if Shown::Own.picture(cx).is_some() => caption(ui, picture, Shown::Own.name(cx)),
            shown => shown.paint(ui, cx, picture),
        }
    }
}

impl Shown {
    fn name(self, cx: &Cx) -> &'static str {
        match self {
            Self::Own => cx.tr("Yours", "내 그림"),
            Self::Target => cx.tr("Target", "목표"),
            Self::Difference => cx.tr("Difference", "차이"),
        }
    }

    fn picture<'a>(self, cx: &Cx<'a>) -> Option<&'a wgpu::TextureView> {
        let runtime = cx.runtime;
        // Until an answer builds, what is running is the last step's.
        let built = runtime.scene().and_then(|scene| scene.options.answer.as_ref());
        let is_own = built.zip(runtime.answer()).is_some_and(|(built, answer)| built.file.path == answer.file.path);
        match self {
            Self::Own => runtime.picture().filter(|_| is_own),
            Self::Target => runtime.target()?.picture(),
            Self::Difference => runtime.difference().filter(|_| is_own),
        }
    }

    fn paint(self, ui: &mut Ui, cx: &mut Cx, rect: Rect) {
        ui.painter().rect_filled(rect, 0, Color32::BLACK);
        if let Some(picture) = self.picture(cx) {
            let fitted = fit(picture.texture().width() as f32 / picture.texture().height() as f32, rect);
            ui.painter().image(
                cx.texture(picture),
                fitted,
                Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
                Color32::WHITE,
            );
        }
        caption(ui, rect, self.name(cx));
    }
}

fn caption(ui: &Ui, over: Rect, text: &str) {
    let painter = ui.painter_at(over);
    let galley = painter.layout_no_wrap(text.into(), egui::TextStyle::Small.resolve(ui.style()), Color32::WHITE);
    // The pen's buttons have the other corner.
    let place = Align2::RIGHT_TOP.align_size_within_rect(galley.size(), over.shrink2(vec2(9.0, 6.0)));
    painter.rect_filled(place.expand2(vec2(5.0, 2.0)), 4, Color32::from_black_alpha(160));
    painter.galley(place.min, galley, Color32::WHITE);
}
