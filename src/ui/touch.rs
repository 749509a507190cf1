//! Telling a finger that scrolls from one that drags.

use egui::{Response, Ui};

/// How many points a finger moves before its direction is believed.
const FINGER_SLOP: f32 = 10.0;

/// For a control that is being dragged. Unless a finger set out sideways, this scrolls the pane with it.
pub fn scrolls_instead(ui: &Ui, response: &Response) -> bool {
    let (key, moved) = (response.id.with("scrolls"), response.total_drag_delta().unwrap_or_default());
    let is_finger = ui.input(|input| input.any_touches());
    let scrolls = ui.data_mut(|data| {
        let decided = data.get_temp_mut_or_default::<Option<bool>>(key);
        decided.take_if(|_| response.drag_started());
        if decided.is_none() && (!is_finger || moved.length() > FINGER_SLOP) {
            *decided = Some(is_finger && moved.x.abs() < 1.5 * moved.y.abs());
        }
        *decided != Some(false)
    });
    if scrolls {
        ui.scroll_with_delta_animation(response.drag_delta() * egui::Vec2::Y, egui::style::ScrollAnimation::none());
    }
    scrolls
}
