//! A tile for each student, as large as lets the whole class be seen at once.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Rect, ScrollArea, Sense, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use super::atlas::Atlas;
use crate::protocol::Order;
use crate::protocol::wall::Tile;
use crate::task::Status;
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::{Cx, picture};
use crate::wall::View;

const GAP: f32 = 4.0;
/// Widths of a tile in points. A class that would need less than the least scrolls instead.
const LEAST: f32 = 62.0;
const SCROLLING: f32 = 108.0;
const MOST: f32 = 400.0;
/// From this width on, a tile also says its state in words.
const WORDY: f32 = 230.0;

#[derive(Default)]
pub struct Tiles {
    atlas: Atlas,
}

impl Tiles {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, view: &View, only: Option<Status>, orders: &mut Vec<Order>) {
        self.atlas.prepare(&cx.runtime.gpu().device);
        let is_wanted = |tile: &&Tile| only.is_none_or(|status| tile.report.status == status);
        let tiles: Vec<_> = view.overview.tiles.iter().filter(is_wanted).collect();
        if tiles.is_empty() {
            let text = match only {
                Some(_) => cx.tr("Nobody, just now.", "지금은 아무도 없습니다."),
                None => cx.tr("Students appear here when they join.", "학생이 들어오면 여기에 나타납니다."),
            };
            ui.centered_and_justified(|ui| ui.weak(text));
            return;
        }
        let (columns, size) = arrange(tiles.len(), ui.available_size());
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let pitch = size + Vec2::splat(GAP);
            let whole = vec2(columns as f32, tiles.len().div_ceil(columns) as f32) * pitch - Vec2::splat(GAP);
            let (_, room) = ui.allocate_space(vec2(ui.available_width(), whole.y));
            let origin = Align2::CENTER_TOP.align_size_within_rect(whole, room).min;
            let rect_of = |index: usize| {
                Rect::from_min_size(origin + vec2((index % columns) as f32, (index / columns) as f32) * pitch, size)
            };
            let placed = tiles.iter().enumerate().map(|(index, tile)| (*tile, rect_of(index)));
            let placed: Vec<_> = placed.filter(|(_, rect)| ui.is_rect_visible(*rect)).collect();
            self.paint_thumbnails(ui, view, &placed);
            for (tile, rect) in placed {
                if label(ui, cx, tile, rect, view.overview.awaited == Some(tile.id)) {
                    orders.push(Order::ShowStudent(tile.id));
                }
            }
        });
    }

    /// Each change of texture is a draw call, so those that share one are painted together.
    fn paint_thumbnails(&mut self, ui: &Ui, view: &View, placed: &[(&Tile, Rect)]) {
        let mut images = Vec::new();
        for (tile, rect) in placed {
            let (screen, image) = (screen_of(*rect), view.thumbnails.get(&tile.id));
            let covered =
                image.map(|image| picture::fit(image.resolution()[0] as f32 / image.resolution()[1] as f32, screen));
            if covered.is_none_or(|covered| !covered.expand(1.0).contains_rect(screen)) {
                ui.painter().rect_filled(screen, 0, palette(ui).pane);
            }
            images.extend(image.map(|image| self.atlas.place(ui.ctx(), tile.id, image)).zip(covered));
        }
        images.sort_by_key(|((texture, _), _)| *texture);
        images.into_iter().for_each(|((texture, uv), rect)| _ = ui.painter().image(texture, rect, uv, Color32::WHITE));
    }
}

/// The number of columns, and a tile's size.
fn arrange(count: usize, room: Vec2) -> (usize, Vec2) {
    let width_for = |columns: usize| ((room.x + GAP) / columns as f32 - GAP).clamp(1.0, MOST).floor();
    let size = |width: f32| vec2(width, (width * 9.0 / 16.0).round() + strip_height(width));
    let fits = |&columns: &usize| count.div_ceil(columns) as f32 * (size(width_for(columns)).y + GAP) - GAP <= room.y;
    let whole_class = (1..=count).take_while(|&columns| width_for(columns) >= LEAST).filter(fits);
    // The last of equals, so that a few students stand side by side.
    let widest = whole_class.max_by_key(|&columns| width_for(columns) as u32);
    let columns = widest.unwrap_or((((room.x + GAP) / (SCROLLING + GAP)) as usize).max(1));
    (columns, size(width_for(columns)))
}

fn strip_height(width: f32) -> f32 {
    (width * 0.1 + 8.0).clamp(14.0, 30.0).round()
}

/// The part above the name.
fn screen_of(tile: Rect) -> Rect {
    tile.with_max_y(tile.bottom() - strip_height(tile.width()))
}

pub fn word(cx: &Cx, status: Status) -> &'static str {
    match status {
        Status::Working => cx.tr("Working", "하는 중"),
        Status::Stuck => cx.tr("Stuck", "오류"),
        Status::Passed => cx.tr("Passed", "통과"),
    }
}

pub fn colour(ui: &Ui, status: Status) -> Color32 {
    match status {
        Status::Working => palette(ui).text,
        Status::Stuck => palette(ui).error,
        Status::Passed => palette(ui).accent,
    }
}

/// Paints the name and the state. Returns whether the tile was clicked.
fn label(ui: &Ui, cx: &Cx, tile: &Tile, rect: Rect, is_awaited: bool) -> bool {
    let (palette, report, painter) = (palette(ui), &tile.report, ui.painter());
    let name = if report.name.is_empty() { cx.tr("No name yet", "이름 없음") } else { &report.name };
    let state = match report.status {
        _ if !tile.is_connected => cx.tr("Left", "나감"),
        Status::Working if report.is_following => cx.tr("Following", "따라오는 중"),
        status => word(cx, status),
    };
    let (fill, ink, icon) = match report.status {
        Status::Working => (palette.control, if report.is_following { palette.weak } else { palette.strong }, None),
        Status::Stuck => (palette.error, palette.on_accent, Some(Icon::Warning)),
        Status::Passed => (palette.accent, palette.on_accent, Some(Icon::Check)),
    };
    let strip = rect.with_min_y(screen_of(rect).bottom());
    painter.rect_filled(strip, 0, fill);
    let font = FontId::proportional((strip.height() * 0.36 + 5.5).round());
    let mut room = strip.shrink2(vec2((strip.height() * 0.4 - 3.0).round(), 0.0));
    if let Some(icon) = icon.filter(|_| rect.width() < SCROLLING) {
        // The name needs the whole strip.
        let place = Align2::RIGHT_BOTTOM.align_size_within_rect(Vec2::splat(font.size + 3.0), screen_of(rect));
        painter.rect_filled(place, 0, fill);
        icon.paint(painter, place.shrink(1.5), ink);
    } else if let Some(icon) = icon {
        let place = Align2::RIGHT_CENTER.align_size_within_rect(Vec2::splat(font.size), room);
        icon.paint(painter, place, ink);
        room.max.x = place.left() - font.size * 0.2;
    }
    if rect.width() >= WORDY {
        let font = FontId::proportional(font.size - 2.0);
        room.max.x = painter.text(room.right_center(), Align2::RIGHT_CENTER, state, font, ink).left() - 6.0;
    }
    let mut job = LayoutJob::simple_singleline(name.to_owned(), font.clone(), ink);
    job.wrap = TextWrapping::truncate_at_width(room.width());
    let galley = painter.layout_job(job);
    painter.galley(Align2::LEFT_CENTER.align_size_within_rect(galley.size(), room).min, galley, ink);

    let handed_in = cx.tr("Handed in", "제출함");
    if tile.has_handed_in && rect.width() >= WORDY {
        let galley = painter.layout_no_wrap(handed_in.into(), FontId::proportional(12.0), palette.stage);
        let place = Align2::RIGHT_TOP.align_size_within_rect(galley.size(), rect.shrink2(vec2(14.0, 10.0)));
        painter.rect_filled(place.expand2(vec2(7.0, 3.0)), 10, palette.link);
        painter.galley(place.min, galley, palette.stage);
    } else if tile.has_handed_in {
        painter.circle(rect.right_top() + vec2(-7.0, 7.0), 4.0, palette.link, (1.0, palette.stage));
    }
    if !tile.is_connected {
        painter.rect_filled(rect, 0, palette.stage.gamma_multiply(0.6));
    }

    let response = ui.interact(rect, ui.scope_id().with(tile.id), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("{name}: {state}")));
    if is_awaited || response.hovered() || response.has_focus() {
        let colour = if is_awaited { palette.warning } else { palette.strong };
        painter.rect_stroke(rect, 0, (2.0, colour), StrokeKind::Outside);
    }
    let details = |ui: &mut Ui| {
        ui.strong(name);
        ui.label(format!("{state}, {}", super::place(cx, &report.scene, report.step)));
        if tile.has_handed_in {
            ui.colored_label(palette.link, handed_in);
        }
        ui.weak(cx.tr("Click to show their work to the class.", "누르면 이 학생의 작업을 모두에게 보여 줍니다."));
    };
    response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_ui(details).clicked()
}
