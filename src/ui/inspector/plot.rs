//! GPU time over the last frames.

use egui::{Align2, Color32, TextStyle, Ui, pos2, vec2};
use egui_plot::{FilledArea, Line, LineStyle, Plot};

use super::controls;
use crate::gpu::PassStats;
use crate::player::Timings;
use crate::ui::theme::palette;

/// The passes stacked, with the other side's total as a dashed line.
pub fn show(ui: &mut Ui, timings: &Timings, other: Option<&Timings>) {
    let series = |timings: &Timings, chosen: &dyn Fn(&PassStats) -> bool| {
        let times: Vec<_> = timings.history(chosen).map(|ms| ms.unwrap_or(0.0)).collect();
        // A still picture has one frame, which would have no width.
        if times.len() == 1 { times.repeat(2) } else { times }
    };
    let across = |count: usize| (0..count).map(|frame| frame as f64 / (count - 1) as f64).collect::<Vec<_>>();
    let mut floor = series(timings, &|_| false);
    let xs = across(floor.len());
    let mut areas = Vec::new();
    for (index, pass) in timings.passes().iter().enumerate() {
        let times = series(timings, &|other| other.name == pass.name);
        let roof: Vec<_> = floor.iter().zip(times).map(|(below, ms)| below + ms).collect();
        let area = FilledArea::new(&pass.name, &xs, &floor, &roof).stroke((0.0, Color32::TRANSPARENT));
        areas.push(area.fill_color(controls::series_colour(ui, index).gamma_multiply(0.8)));
        floor = roof;
    }
    let other_times = other.map(|other| series(other, &|_| true)).unwrap_or_default();
    let top = usual_peak(floor).max(usual_peak(other_times.clone())).max(1e-3) * 1.3;
    let points: Vec<_> = across(other_times.len()).into_iter().zip(other_times).map(|(x, ms)| [x, ms]).collect();
    let other = Line::new("", points).stroke((1.5, palette(ui).strong)).style(LineStyle::dashed_dense());
    let step = crate::gpu::round_up(top / 5.0);
    let shown = Plot::new("timing")
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .show_x(false)
        .show_y(false)
        .show_axes(false)
        .show_grid(false)
        .show(ui, |plot| {
            plot.set_plot_bounds(egui_plot::PlotBounds::from_min_max([0.0, 0.0], [1.0, top]));
            areas.into_iter().for_each(|area| plot.add(area));
            plot.line(other);
        });
    // The scale lies inside the plot, where an axis would take half of a narrow one.
    let (rect, palette) = (shown.response.rect, palette(ui));
    for ms in (1..=5).map(|line| f64::from(line) * step).filter(|ms| *ms < 0.94 * top) {
        let y = shown.transform.position_from_point_y(ms);
        ui.painter().hline(rect.x_range(), y, (1.0, palette.weak.gamma_multiply(0.3)));
        let font = TextStyle::Small.resolve(ui.style());
        let label = ui.painter().layout_no_wrap(format!("{} ms", ms as f32), font, palette.text);
        let place = Align2::LEFT_CENTER.anchor_size(pos2(rect.left() + 5.0, y), label.size());
        ui.painter().rect_filled(place.expand2(vec2(3.0, 0.0)), 3.0, palette.well.gamma_multiply(0.85));
        ui.painter().galley(place.min, label, palette.text);
    }
}

/// The highest but for a few hiccups, which would flatten the rest.
fn usual_peak(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times.get(times.len() * 95 / 100).copied().unwrap_or(0.0)
}
