//! An image in a lesson, which a click shows as large as the window.

use egui::{
    Align2, Color32, CursorIcon, Modal, Rect, Response, RichText, Sense, Shape, TextStyle, Ui, Vec2, WidgetInfo, vec2,
};

use super::theme::palette;
use super::{Cx, widgets};
use crate::course::media::{Artwork, Image};

/// How much larger than its own size a drawing grows with its pane.
const MOST_GROWTH: f32 = 1.15;
/// It is made to fit the height of its pane, down to this.
const LEAST_HEIGHT: f32 = 120.0;
/// Around a drawing on white.
const PAPER_MARGIN: f32 = 6.0;

pub fn show(ui: &mut Ui, cx: &Cx, address: &str, description: &str) {
    let name = if description.is_empty() { address } else { description };
    let image = match cx.playground.media().and_then(|media| media.images.get(address)) {
        Some(Ok(image)) => image,
        missing => {
            let label = ui.label(RichText::new(name).italics().color(palette(ui).weak));
            if let Some(Err(problem)) = missing {
                label.on_hover_text(cx.say(&problem.message));
            }
            return;
        }
    };
    let growth = if matches!(image.artwork, Artwork::Raster) { 1.0 } else { MOST_GROWTH };
    let (width, window) = (ui.available_width(), ui.ctx().content_rect().size());
    let height = (ui.clip_rect().height() * 0.9).max(LEAST_HEIGHT);
    let size = fitted(image, vec2(width, height).min(Vec2::from(image.size) * growth));
    let (row, response) = ui.allocate_exact_size(vec2(width, size.y), Sense::CLICK);
    paint(ui, cx, &response, image, Rect::from_center_size(row.center(), size), name);

    let key = response.id.with("enlarged");
    let is_clicked = response.on_hover_cursor(CursorIcon::ZoomIn).clicked();
    let pass = ui.ctx().cumulative_pass_nr();
    // It closes when its step is left, or it would open again with whatever next stands here.
    if is_clicked || ui.data(|data| data.get_temp::<u64>(key)).is_some_and(|shown| shown + 1 == pass) {
        let shown = Modal::new(key).frame(widgets::dialog_frame(ui).fill(palette(ui).pane)).show(ui.ctx(), |ui| {
            let (rect, response) = ui.allocate_exact_size(fitted(image, window - Vec2::splat(64.0)), Sense::CLICK);
            paint(ui, cx, &response, image, rect, name);
            response.on_hover_cursor(CursorIcon::ZoomOut).clicked()
        });
        if shown.inner || shown.should_close() {
            ui.ctx().request_repaint();
        } else {
            ui.data_mut(|data| data.insert_temp(key, pass));
        }
    }
}

fn margin(image: &Image) -> f32 {
    if image.follows_theme() || matches!(image.artwork, Artwork::Raster) { 0.0 } else { PAPER_MARGIN }
}

/// With its margin.
fn fitted(image: &Image, room: Vec2) -> Vec2 {
    let (size, margins) = (Vec2::from(image.size), Vec2::splat(2.0 * margin(image)));
    size * ((room - margins).max(Vec2::splat(1.0)) / size).min_elem() + margins
}

fn paint(ui: &Ui, cx: &Cx, response: &Response, image: &Image, rect: Rect, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, name));
    let (margin, paper) = (margin(image), ui.painter().add(Shape::Noop));
    match cx.textures.drawings.image(ui, response.id, image, rect.shrink(margin)) {
        Some(true) if !image.follows_theme() => {
            ui.painter().set(paper, Shape::rect_filled(rect.shrink(1.0), margin, Color32::WHITE));
        }
        Some(false) => {
            let text = cx.tr("This image cannot be drawn.", "이 그림을 그릴 수 없습니다.");
            let font = TextStyle::Body.resolve(ui.style());
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, palette(ui).error);
        }
        _ => {}
    }
}
