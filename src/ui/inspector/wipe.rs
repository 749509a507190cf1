//! The other side's picture over the right of the main one, with a line to drag between them.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, CursorIcon, Rect, RichText, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::controls::{self, milliseconds};
use crate::runtime::Runtime;
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::{Cx, widgets};

const KNOB_RADIUS: f32 = 15.0;

pub struct Wipe {
    /// 0..1 from the left.
    pub position: f32,
}

impl Default for Wipe {
    fn default() -> Self {
        Self { position: 0.5 }
    }
}

impl Wipe {
    /// Returns whether the comparison is to go on.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, rect: Rect) -> bool {
        let Some(other) = cx.runtime.other_side().filter(|_| rect.is_positive()) else { return true };
        let line = |position: f32| rect.lerp_inside([position, 0.5]).round_to_pixels(ui.pixels_per_point());
        let grip = Rect::from_center_size(line(self.position), vec2(2.0 * KNOB_RADIUS, rect.height())).intersect(rect);
        let grip =
            ui.interact(grip, ui.make_persistent_id("wipe"), Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
        if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.dragged()) {
            self.position = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
        }
        grip.widget_info(|| WidgetInfo::slider(true, self.position.into(), cx.tr("Wipe", "비교 경계선")));

        let (centre, painter) = (line(self.position), ui.painter_at(rect));
        let (right, problem) = (rect.with_min_x(centre.x), cx.runtime.comparison_problem());
        match other.picture() {
            Some(picture) => {
                let part = Rect::from_min_max(pos2((centre.x - rect.left()) / rect.width(), 0.0), pos2(1.0, 1.0));
                painter.image(cx.texture(picture), right, part, Color32::WHITE);
            }
            None => _ = painter.rect_filled(right, 0.0, palette(ui).stage),
        }
        // White in a dark edge shows on any picture.
        for (grow, colour) in [(1.0, Color32::from_black_alpha(110)), (0.0, Color32::WHITE)] {
            painter.vline(centre.x, rect.y_range(), (2.0 + 2.0 * grow, colour));
            painter.circle_filled(centre, KNOB_RADIUS + grow, colour);
        }
        for (icon, offset) in [(Icon::Left, -5.0), (Icon::Right, 5.0)] {
            icon.paint(&painter, Rect::from_center_size(centre + vec2(offset, 0.0), Vec2::splat(13.0)), Color32::BLACK);
        }

        let (left_half, right_half) = rect.split_left_right_at_fraction(0.5);
        controls::badge(ui, left_half, Align2::LEFT_TOP, |ui| label(ui, cx, cx.runtime));
        let mut goes_on = true;
        controls::badge(ui, right_half, Align2::RIGHT_TOP, |ui| {
            goes_on = !widgets::icon_button(ui, Icon::Close, cx.tr("Stop comparing", "비교 끝내기")).clicked();
            match problem {
                Some(problem) => controls::problem(ui, cx, problem),
                None => label(ui, cx, other),
            }
        });
        if !goes_on {
            ui.ctx().request_repaint();
        }
        goes_on
    }
}

/// The time comes first from the picture's edge, so that it is the name that is cut short.
fn label(ui: &mut Ui, cx: &Cx, side: &Runtime) {
    if let Some(total) = side.player().timings().and_then(|timings| timings.typical(|_| true)) {
        ui.label(RichText::new(format!("{:>7}", milliseconds(total))).monospace().color(palette(ui).accent));
    }
    ui.label(RichText::new(side_name(cx, side)).strong());
}

/// Its preset, after its scene where the two sides differ in that.
pub fn side_name(cx: &Cx, side: &Runtime) -> String {
    let preset = side.preset_name().unwrap_or(defaults_name(cx));
    let changed = if side.settings().values == side.preset_settings().values { "" } else { "*" };
    match cx.runtime.other_side().is_some_and(|other| other.place() != cx.playground.place()) {
        true => format!("{} / {preset}{changed}", side.place().name),
        false => format!("{preset}{changed}"),
    }
}

pub fn defaults_name(cx: &Cx) -> &'static str {
    cx.tr("defaults", "기본값")
}
