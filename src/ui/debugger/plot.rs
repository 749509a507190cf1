//! A variable as a curve: over a loop's turns, or else over time.

use egui::{Color32, Sense, Ui, WidgetInfo};
use egui_plot::{AxisHints, GridMark, Line, Plot, PlotBounds, Points, VLine};

use super::moment::{Curve, Moment};
use super::value_text::ValueText;
use crate::trace::{Target, Value};
use crate::ui::Cx;
use crate::ui::inspector::controls::brief;
use crate::ui::theme::palette;

const SECONDS: f64 = 8.0;
/// With more points than this, dots would hide the line.
const MOST_DOTS: usize = 100;
const MOST_COMPONENTS: usize = 4;

/// What the plotted variable has been in the last traces.
#[derive(Default)]
pub struct History {
    of: Option<(Target, String)>,
    points: Vec<(f64, Value)>,
}

impl History {
    pub fn add(&mut self, moment: &Moment, time: f64) {
        let Some(curve) = moment.curve.as_ref().filter(|curve| curve.along.is_none()) else { return };
        let of = Some((moment.trace.target.clone(), curve.path.clone()));
        let is_same = std::mem::replace(&mut self.of, of) == self.of;
        self.points.retain(|(then, _)| is_same && (time - SECONDS..time).contains(then));
        self.points.push((time, curve.value.clone()));
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, moment: &Moment, history: &History, height: f32) {
    let Some(curve) = &moment.curve else { return };
    let top = ui.cursor().top();
    heading(ui, cx, curve, history);
    let run = curve.along.as_ref().map(|(index, _)| &moment.loops[*index]);
    let points: Vec<_> = match &curve.along {
        Some((_, turns)) => turns.iter().map(|(turn, value)| ((turn + 1) as f64, value.numbers())).collect(),
        None => history.points.iter().map(|(time, value)| (*time, value.numbers())).collect(),
    };
    let components = curve.value.numbers().len().min(MOST_COMPONENTS);
    let component = |index: usize| -> Vec<_> {
        points.iter().map(|(x, numbers)| [*x, numbers.get(index).map_or(f64::NAN, |number| number.to_f64())]).collect()
    };
    let series: Vec<_> = (0..components).map(component).collect();
    let finite = series.iter().flatten().map(|[_, y]| *y).filter(|y| y.is_finite());
    let [low, high] = [f64::min, f64::max].map(|pick| finite.clone().reduce(pick).unwrap_or(0.0));
    let margin = if high > low { (high - low) * 0.12 } else { (high.abs() * 0.1).max(0.5) };
    let now = points.last().map_or(0.0, |(time, _)| *time).max(SECONDS);
    let [left, right] = run.map_or([now - SECONDS, now + 0.1], |run| [0.5, run.turns.len() as f64 + 0.5]);

    let palette = palette(ui);
    let colours = match components {
        1 => [palette.accent; MOST_COMPONENTS],
        _ => [palette.error, palette.accent, palette.link, palette.weak],
    };
    let axis = |hints: AxisHints<'static>| vec![hints.tick_label_font(egui::FontId::proportional(11.0))];
    let whole = |mark: GridMark, _: &_| {
        if mark.value.fract() == 0.0 { mark.value.to_string() } else { String::new() }
    };
    // Round marks would leave a low plot with one or none.
    let ends = move |_| [low, high].map(|value| GridMark { value, step_size: margin * 100.0 }).to_vec();
    let shown = Plot::new("variable")
        .height((height - (ui.cursor().top() - top)).max(48.0))
        .sense(if run.is_some() { Sense::CLICK | Sense::DRAG } else { Sense::hover() })
        .allow_drag(false)
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_x(false)
        .show_y(false)
        .grid_color(palette.line)
        .custom_x_axes(axis(AxisHints::new_x().formatter(whole).label_spacing(20.0..=21.0)))
        .y_grid_spacer(ends)
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(30.0).formatter(|mark, _| short(mark.value))))
        .show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max([left, low - margin], [right, high + margin]));
            if let Some(run) = run {
                plot.vline(VLine::new("", (run.current + 1) as f64).stroke((1.0, palette.text)));
            }
            for (points, colour) in series.iter().zip(colours) {
                for stretch in points.split(|[_, y]| !y.is_finite()) {
                    plot.line(Line::new("", stretch.to_vec()).stroke((1.5, colour)).allow_hover(false));
                    if stretch.len() == 1 || (run.is_some() && points.len() <= MOST_DOTS) {
                        plot.points(Points::new("", stretch.to_vec()).color(colour).radius(2.0).allow_hover(false));
                    }
                }
            }
        });
    let response = &shown.response;
    response.widget_info(|| {
        let name = format!("{} {}: {}", cx.tr("Plot of", "그래프"), curve.path, points.len());
        WidgetInfo::labeled(egui::Role::Image, true, name)
    });
    let is_held = response.clicked() || (response.dragged() && !crate::ui::touch::scrolls_instead(ui, response));
    if let Some((run, pointer)) = run.zip(response.interact_pointer_pos()).filter(|_| is_held) {
        let turn = shown.transform.value_from_position(pointer).x - 0.5;
        super::loops::go_to_turn(cx, moment, run, turn as usize);
    }
}

fn short(number: f64) -> String {
    brief(number).trim_end_matches(".000").to_owned()
}

fn heading(ui: &mut Ui, cx: &Cx, curve: &Curve, history: &History) {
    let mut text = ValueText::new(ui, 13.0);
    let name = curve.path.split_once('.').map_or(&*curve.path, |(_, name)| name);
    text.write(&format!("{name} "), palette(ui).strong);
    text.write_value(name, &curve.value);
    text.space();
    text.write_weak(match curve.along {
        Some(_) => cx.tr("by turn", "회차별"),
        None if history.points.len() > 1 => cx.tr("by seconds", "시간별(초)"),
        None => cx.tr("play to see it change", "재생하면 변화가 그려집니다"),
    });
    let galley = text.lay_out(ui, ui.available_width());
    let (rect, response) = ui.allocate_exact_size(galley.size(), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, text.text()));
    ui.painter().galley(rect.min, galley, Color32::PLACEHOLDER);
}
