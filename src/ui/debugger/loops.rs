//! A slider over each loop's turns.

use egui::{Label, RichText, Sides, Slider, Ui};

use super::moment::{Loop, Moment};
use crate::ui::Cx;

pub fn sliders(ui: &mut Ui, cx: &mut Cx, moment: &Moment) {
    for run in &moment.loops {
        let (site, count) = (&moment.trace.steps[run.turns[0]].site, run.turns.len());
        let (mut turn, place) = (run.current + 1, format!("{}:{}", site.function, site.line));
        let digits = count.to_string().len();
        let slider = |ui: &mut Ui| {
            ui.add(Label::new(RichText::new(&place).monospace().weak()).truncate());
            ui.spacing_mut().interact_size.y = 18.0;
            ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(40.0);
            let slider = ui.add(Slider::new(&mut turn, 1..=count).show_value(false).smart_aim(false));
            let slider = slider.accessible_name(format!("{} {place}", cx.tr("Turn of", "반복 회차")));
            slider.changed() || slider.is_pointer_button_down_on()
        };
        let number = |ui: &mut Ui| _ = ui.monospace(format!("{:>digits$} / {count}", run.current + 1));
        // By the loop, so that a drag goes on as others come and go.
        if ui.push_id(("turns", site.index), |ui| Sides::new().shrink_left().show(ui, slider, number).0).inner {
            go_to_turn(cx, moment, run, turn.saturating_sub(1));
        }
    }
}

/// Counted from 0; past the last is the last.
pub fn go_to_turn(cx: &mut Cx, moment: &Moment, run: &Loop, turn: usize) {
    super::go_to(cx, &moment.trace, moment.trace.turn_end(run.turns[turn.min(run.turns.len() - 1)]));
}
