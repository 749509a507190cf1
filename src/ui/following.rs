//! A follower's bar: whether they follow the teacher, and the way there and back.

use std::sync::Arc;

use egui::{Align, Frame, Layout, Margin, Panel, RichText, Ui};

use super::theme::palette;
use super::wall::FollowerWall;
use super::{ClassPanel, Cx, Toasts, widgets};
use crate::follow::{Follower, OwnWork, Standing, Status};
use crate::host::IS_DESKTOP;
use crate::playground::{Command, Playground};
use crate::protocol::{Reply, Role};
use crate::runtime::Runtime;

/// With less width than this in points, the bar says the least that it can.
const ROOMY: f32 = 560.0;

pub struct Following {
    pub follower: Follower,
    /// As it was last shown.
    status: Option<Status>,
    /// For how many more frames the way back waits for the editor to save.
    patience: u8,
    wall: FollowerWall,
}

impl ClassPanel for Following {
    fn exchange(&mut self, runtime: &mut Runtime, toasts: &mut Toasts) {
        let mut for_wall = Vec::new();
        for reply in self.follower.take_replies() {
            match reply {
                Reply::Done(Some(problem)) => toasts.push(Err(problem)),
                Reply::Wall(message) => for_wall.push(message),
                _ => {}
            }
        }
        self.follower.exchange(runtime);
        self.wall.exchange(for_wall, &self.follower, runtime, toasts);
    }

    fn is_follower(&self) -> bool {
        true
    }

    fn shows_video(&self) -> bool {
        self.wall.shows_video()
    }

    fn cover(&self) -> Option<egui::Rect> {
        self.wall.screens.cover()
    }

    fn window(&mut self, ui: &mut Ui, cx: &mut Cx) {
        // A lost device brings a new context.
        self.follower.wake_with(Arc::new(widgets::waker(ui)));
        self.wall.window(ui, cx, &self.follower);
    }

    fn take_command(&mut self, command: Command, playground: &Playground) -> Option<Command> {
        self.follower.take_command(command, playground)
    }

    fn shape(&self) -> Option<f32> {
        self.follower.teacher_shape().filter(|_| self.follower.shares_places())
    }

    fn bar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let status = self.follower.status();
        let before = self.status.replace(status.clone());
        if let Some(edits) = status.edits.as_ref().filter(|_| before.is_some_and(|last| last.edits != status.edits)) {
            let kept = cx.tr("Your edits are kept in", "수정한 파일을 보관했습니다:");
            cx.notify(Ok(format!("{kept} {}", edits.display())));
        }
        let is_away = status.standing == Standing::Away;
        let fill = if is_away || status.problem.is_some() { palette(ui).card } else { palette(ui).accent_wash };
        Panel::top("following").frame(Frame::new().fill(fill).inner_margin(Margin::symmetric(12, 5))).show(ui, |ui| {
            let is_roomy = ui.available_width() > ROOMY;
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    match (self.follower.role(), is_away) {
                        (Role::Teacher, _) => {}
                        (_, true) => self.way_back(ui, cx),
                        (_, false) => self.ways_away(ui, cx, is_roomy),
                    }
                    self.wall.buttons(ui, cx, self.follower.role(), is_roomy);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.words(ui, cx, &status, is_roomy));
                });
            });
        });
    }
}

impl Following {
    pub fn new(follower: Follower) -> Self {
        Self { follower, status: None, patience: 0, wall: FollowerWall::default() }
    }

    fn way_back(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if widgets::primary_button(ui, cx.tr("Follow again", "다시 따라가기")).clicked() {
            (self.patience, cx.panes.save_all) = (4, true);
        }
        if self.patience > 0 {
            self.patience -= 1;
            if cx.playground.overlay().is_empty() {
                self.follower.follow_again(Some(cx.playground));
                self.patience = 0;
            }
            ui.ctx().request_repaint();
        }
    }

    fn ways_away(&mut self, ui: &mut Ui, cx: &mut Cx, is_roomy: bool) {
        let works = self.follower.own_works();
        let mut chosen = None;
        if works.len() > 1 {
            let name = cx.tr("My work", "내 작업");
            widgets::menu(&widgets::drop_down(ui, name, name)).show(|ui| {
                widgets::menu_list(ui, |ui| {
                    for (number, work) in works.iter().rev() {
                        chosen = chosen.or(ui.button(describe(work, cx)).clicked().then_some(*number));
                    }
                });
            });
        }
        if let Some((number, work)) = works.last_key_value().filter(|_| is_roomy || works.len() == 1) {
            let back = ui.button(cx.tr("Back to my edits", "내 수정으로 돌아가기")).on_hover_text(describe(work, cx));
            chosen = chosen.or(back.clicked().then_some(*number));
        }
        let breaks = (is_roomy || works.is_empty()) && ui.button(cx.tr("Break away", "따로 해 보기")).clicked();
        if is_second_tap(ui) {
            return;
        }
        if breaks {
            self.follower.break_away();
        }
        if let Some(Err(problem)) = chosen.map(|number| self.follower.resume(number)) {
            cx.notify(Err(problem));
        }
        if breaks || chosen.is_some() {
            ui.ctx().request_repaint();
        }
    }

    fn words(&self, ui: &mut Ui, cx: &Cx, status: &Status, is_roomy: bool) {
        let (heading, detail) = match (&status.problem, self.follower.role(), status.standing) {
            (Some(problem), ..) => (cx.tr("Not connected", "연결 끊김"), cx.say(&problem.message).into()),
            (_, Role::Teacher, _) => {
                let detail = cx.tr(
                    "The class sees what you change here, and code when you save it.",
                    "여기서 바꾼 것은 학생들에게 바로, 코드는 저장할 때 보입니다.",
                );
                (cx.tr("Remote control", "리모컨"), detail.into())
            }
            (.., Standing::Away) => {
                let detail = match IS_DESKTOP {
                    true => {
                        format!("{} {}", cx.tr("Your files are in", "파일 위치:"), self.follower.folder().display())
                    }
                    false => cx.tr("Your work is kept in this browser.", "작업은 이 브라우저에 보관됩니다.").into(),
                };
                (cx.tr("On your own", "따로 해 보는 중"), detail)
            }
            _ if !is_roomy => (cx.tr("Following", "따라가는 중"), String::new()),
            _ => {
                let detail = cx.tr("Change anything to try it yourself.", "무엇이든 바꾸면 따로 해 볼 수 있습니다.");
                (cx.tr("Following the teacher", "선생님을 따라가는 중"), detail.into())
            }
        };
        let colour = if status.problem.is_some() { palette(ui).warning } else { palette(ui).strong };
        ui.label(RichText::new(heading).color(colour));
        if is_roomy || status.problem.is_some() {
            ui.add(egui::Label::new(RichText::new(detail).color(palette(ui).weak)).truncate());
        }
    }
}

/// The first may have been on "Follow again", which stood in the same place.
fn is_second_tap(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.button_double_clicked(egui::PointerButton::Primary))
}

fn describe(work: &OwnWork, cx: &Cx) -> String {
    let language = cx.playground.language();
    let step = work.step.map(|index| language.pick(format!("step {}", index + 1), format!("{}단계", index + 1)));
    let files = work.files.keys().filter_map(|name| name.rsplit('/').next());
    let written: Vec<_> = work.answered.as_deref().into_iter().chain(files).take(3).collect();
    let changed = if written.is_empty() { cx.tr("values", "값").to_owned() } else { written.join(", ") };
    [Some(work.scene.clone()), step, Some(changed)].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
