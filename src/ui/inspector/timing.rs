//! GPU time per pass: the figures, and what each pass does.

use egui::{Rect, RichText, ScrollArea, Ui, Vec2, vec2};

use super::controls::{self, grouped, milliseconds};
use super::plot;
use super::row::{self, Cell};
use super::wipe::side_name;
use crate::gpu::{Object, PassStats};
use crate::manifest::When;
use crate::runtime::Runtime;
use crate::scene::count::Count;
use crate::ui::Cx;
use crate::ui::theme::palette;

const SCROLL_BAR_ROOM: f32 = 10.0;
const TIME_WIDTH: f32 = 70.0;
const WORK_WIDTH: f32 = 140.0;
/// In a narrower pane, what a pass does is left to its tooltip so that the plot has room.
const WIDE: f32 = 500.0;

/// In English for one and for many, and in Korean.
type Noun = [&'static str; 3];
const PIXELS: Noun = ["pixel", "pixels", "픽셀"];
const DRAWS: Noun = ["draw", "draws", "드로우"];
const INSTANCES: Noun = ["instance", "instances", "인스턴스"];
const VERTICES: Noun = ["vertex", "vertices", "정점"];
const TURNS: Noun = ["turn", "turns", "반복"];
const WORKGROUPS: Noun = ["workgroup", "workgroups", "워크그룹"];

pub fn show(ui: &mut Ui, cx: &Cx) {
    let Some(timings) = cx.runtime.player().timings().filter(|timings| !timings.passes().is_empty()) else {
        return controls::note(ui, cx.tr("No pass has run yet.", "아직 실행된 패스가 없습니다."));
    };
    let width = ui.available_width();
    let work_width = if width < WIDE { 0.0 } else { WORK_WIDTH };
    let (left, right) = controls::split(ui, (width * 0.25).clamp(152.0, 240.0) + TIME_WIDTH + work_width);
    controls::within(ui, left, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for side in cx.runtime.shown_sides() {
                table(ui, cx, side, work_width);
            }
        })
    });
    controls::within(ui, right, |ui| match timings.typical(|_| true) {
        _ if right.width() < 60.0 => {}
        Some(_) => plot::show(ui, timings, cx.runtime.other_side().and_then(|other| other.player().timings())),
        None => controls::note(
            ui,
            cx.tr("This adapter cannot time its work.", "이 어댑터는 시간 측정을 지원하지 않습니다."),
        ),
    });
}

fn table(ui: &mut Ui, cx: &Cx, side: &Runtime, work_width: f32) {
    let Some(timings) = side.player().timings() else { return };
    let (passes, is_other) = (timings.passes(), !std::ptr::eq(side, cx.runtime));
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.set_max_width(ui.clip_rect().width() - SCROLL_BAR_ROOM);
    ui.horizontal(|ui| {
        if let Some(total) = timings.typical(|_| true) {
            ui.label(RichText::new(milliseconds(total)).size(18.0).strong());
        }
        let whole = cx.tr("a frame", "프레임당").to_owned();
        ui.add(
            egui::Label::new(if cx.runtime.other_side().is_some() { side_name(cx, side) } else { whole }).truncate(),
        );
    });
    ui.label(RichText::new(totals(cx, side, passes)).size(13.0).weak());
    ui.add_space(4.0);
    let name_width = ui.available_width() - TIME_WIDTH - work_width;
    for (index, pass) in passes.iter().enumerate() {
        let time = timings.typical(|other| other.name == pass.name).map(milliseconds).unwrap_or_default();
        let (short, long) = work(cx, side, pass);
        let mut cells = vec![Cell::left(name_width, &pass.name).indent(14.0), Cell::right(TIME_WIDTH, time)];
        cells.extend((work_width > 0.0).then(|| Cell::right(work_width, short).prose()));
        let response = row::show(ui, row::stripe(ui, index as u64 + 1), &cells);
        let rect = response.on_hover_text(format!("{}\n{long}", pass.name)).rect;
        let colour = if is_other { palette(ui).weak } else { controls::series_colour(ui, index) };
        ui.painter().rect_filled(
            Rect::from_center_size(rect.left_center() + vec2(8.0, 0.0), Vec2::splat(9.0)),
            2.0,
            colour,
        );
    }
    ui.add_space(8.0);
}

/// `1,200 vertices`. The space does not break.
fn counted(cx: &Cx, number: u64, [one, many, korean]: Noun) -> String {
    let digits = grouped(number);
    let english = format!("{digits}\u{a0}{}", if number == 1 { one } else { many });
    cx.playground.language().pick(english, format!("{korean}\u{a0}{digits}개"))
}

fn totals(cx: &Cx, side: &Runtime, passes: &[PassStats]) -> String {
    let draws: Vec<_> = passes.iter().filter_map(|pass| pass.vertices.zip(pass.instances)).collect();
    let sum = |part: fn(&(u64, u64)) -> u64| draws.iter().map(part).fold(0, u64::saturating_add);
    let totals = [
        (side.inputs().size.into_iter().map(u64::from).product(), PIXELS),
        (draws.len() as u64, DRAWS),
        (sum(|&(_, instances)| instances), INSTANCES),
        (sum(|&(vertices, instances)| vertices.saturating_mul(instances)), VERTICES),
    ];
    totals.map(|(number, noun)| counted(cx, number, noun)).join(", ")
}

/// What a pass's cost grows with, in short and in full.
fn work(cx: &Cx, side: &Runtime, stats: &PassStats) -> (String, String) {
    let pass = side.scene().and_then(|scene| scene.plan.passes.iter().find(|pass| pass.name == stats.name));
    let covering = pass.filter(|pass| pass.raster().is_some_and(|raster| raster.generated_vertex.is_some()));
    let target_size = |index: usize| {
        let target =
            side.player().instance().resource(&side.scene()?.plan.resources[index].name).and_then(Object::texture)?;
        let level = pass?.selections.first()?.level.as_ref().and_then(Count::constant).unwrap_or(0.0);
        let size = target.texture().size().mip_level_size(level as u32, wgpu::TextureDimension::D2);
        Some([size.width, size.height])
    };
    let (short, long) = match (covering, stats.vertices.zip(stats.instances)) {
        (Some(pass), _) => {
            let [width, height] = pass.attachments().next().and_then(target_size).unwrap_or(side.inputs().size);
            let pixels = counted(cx, u64::from(width) * u64::from(height), PIXELS);
            (pixels.clone(), format!("{width} × {height} = {pixels}"))
        }
        (_, Some((vertices, instances))) => {
            let each = counted(cx, vertices, VERTICES);
            (format!("{} × {each}", grouped(instances)), format!("{} × {each}", counted(cx, instances, INSTANCES)))
        }
        _ => {
            let workgroups = counted(cx, stats.workgroups.unwrap_or(0), WORKGROUPS);
            (workgroups.clone(), workgroups)
        }
    };
    let (short, long) = match counted(cx, stats.turns.into(), TURNS) {
        turns if stats.turns > 1 => (turns.clone(), format!("{turns} × {long}")),
        _ => (short, long),
    };
    (short, if stats.when == When::Tick { format!("{long}, {}", cx.tr("each tick", "틱마다")) } else { long })
}
