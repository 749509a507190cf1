//! Which fills the window in place of the panes: the wall, a student's work, or neither.

use egui::{Rect, Ui};

use super::panel::WallPanel;
use super::projected::{Answer, Picture, ProjectedPanel};
use crate::protocol::wall::Projected;
use crate::protocol::{Order, Role};
use crate::ui::Cx;
use crate::wall::View;

#[derive(Default)]
pub struct Screens {
    /// Where the hand-ins are, on the teacher's own computer.
    pub folder: Option<String>,
    wall: Option<WallPanel>,
    projected: ProjectedPanel,
    /// Of the work that is on the projector.
    serial: Option<u64>,
    /// By a student, who wants to go on with their own.
    pub is_work_hidden: bool,
    cover: Option<Rect>,
}

impl Screens {
    pub fn set_wall_open(&mut self, is_open: bool) {
        self.wall = is_open.then(|| self.wall.take().unwrap_or_default());
    }

    pub fn is_wall_open(&self) -> bool {
        self.wall.is_some()
    }

    pub fn shows_work(&self) -> bool {
        self.serial.is_some() && self.wall.is_none() && !self.is_work_hidden
    }

    /// For [`crate::ui::ClassPanel::cover`].
    pub fn cover(&self) -> Option<Rect> {
        self.cover
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        cx: &mut Cx,
        role: Role,
        view: &View,
        work: Option<(&Projected, Picture)>,
    ) -> Vec<Order> {
        if std::mem::replace(&mut self.serial, work.as_ref().map(|(work, _)| work.serial)) != self.serial {
            self.is_work_hidden = false;
            self.wall.take_if(|_| work.is_some());
        }
        let (mut orders, mut video) = (Vec::new(), None);
        let before = (self.wall.is_some(), self.shows_work());
        if let Some(wall) = &mut self.wall {
            if !wall.show(ui, cx, view, self.folder.as_deref(), &mut orders) {
                self.wall = None;
            }
        } else if let Some((work, picture)) = work.filter(|_| self.shows_work()) {
            let answer;
            (answer, video) = self.projected.show(ui, cx, work, picture, role == Role::Teacher);
            match answer {
                Some(Answer::Back) if role == Role::Student => self.is_work_hidden = true,
                Some(Answer::Back) => orders.push(Order::StopShowing),
                Some(Answer::OpenWall) => self.set_wall_open(true),
                Some(Answer::ShowName(shows)) => orders.push(Order::ShowName(shows)),
                None => {}
            }
        }
        // Without height, so that nothing is drawn there and toasts stand on it.
        let window = ui.ctx().content_rect().shrink(40.0);
        let now = (self.wall.is_some(), self.shows_work());
        let cover = (now != (false, false)).then(|| video.unwrap_or(window.with_min_y(window.bottom())));
        if self.cover.is_some() != cover.is_some() {
            ui.ctx().request_discard("the panes change");
        }
        if std::mem::replace(&mut self.cover, cover) != cover || now != before || !orders.is_empty() {
            ui.ctx().request_repaint();
        }
        orders
    }
}
