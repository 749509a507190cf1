//! A link as a QR code.

use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Rect, Response, Sense, Ui, Vec2, vec2};

use crate::class::network::qr_code;

/// Black on white in either theme, with whole pixels to a module, and at most `side` points wide.
pub fn show(ui: &mut Ui, link: &str, side: f32, name: &str) -> Response {
    let rows = ui.data_mut(|data| data.get_temp_mut_or_insert_with(egui::Id::unique(link), || qr_code(link)).clone());
    let (scale, count) = (ui.pixels_per_point(), rows.len().max(1) as f32);
    let module = (side * scale / count).floor().max(1.0) / scale;
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(module * count), Sense::CLICK);
    let (corner, mut mesh) = (rect.min.round_to_pixels(scale), Mesh::default());
    for (y, row) in rows.iter().enumerate() {
        for x in (0..row.len()).filter(|&x| row[x]) {
            let square = Rect::from_min_size(corner + vec2(x as f32, y as f32) * module, Vec2::splat(module));
            mesh.add_colored_rect(square, Color32::BLACK);
        }
    }
    ui.painter().rect_filled(rect, 8, Color32::WHITE);
    ui.painter().add(mesh);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name));
    response
}
