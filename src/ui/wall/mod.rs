//! The teacher's wall, a student's work on the projector, and a student's name and Hand in button.

mod atlas;
mod follower;
mod hand_ins;
mod panel;
mod projected;
mod screens;
mod tiles;

use egui::{Frame, Id, Modal, Rect, Ui, UiBuilder};

pub use self::follower::FollowerWall;
pub use self::projected::Picture;
pub use self::screens::Screens;
use super::Cx;

/// Takes the whole window and its keys, and paints nothing itself. Returns whether Escape was pressed.
fn cover(ui: &Ui, id: Id, contents: impl FnOnce(&mut Ui)) -> bool {
    let size = ui.ctx().content_rect().size();
    let modal = Modal::new(id).backdrop_color(egui::Color32::TRANSPARENT).frame(Frame::new());
    let shown = modal.show(ui.ctx(), |ui| {
        let rect = Rect::from_min_size(ui.cursor().min, size);
        contents(&mut ui.new_child(UiBuilder::new().max_rect(rect)));
        ui.advance_cursor_after_rect(rect);
    });
    shown.should_close()
}

fn place(cx: &Cx, scene: &str, step: Option<usize>) -> String {
    let Some(number) = step.map(|index| index.saturating_add(1)) else { return scene.to_owned() };
    cx.playground.language().pick(format!("{scene} · step {number}"), format!("{scene} · {number}단계"))
}
