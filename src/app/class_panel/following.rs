//! A student's bar: whether they follow the teacher, and the way there and back.

use std::sync::Arc;

use egui::{Align, Frame, Layout, Margin, Panel, RichText, Ui};

use crate::class::follow::{Follower, Standing, Status};
use crate::diagnostic::Diagnostic;
use crate::runtime::Runtime;
use crate::ui::theme::palette;
use crate::ui::{ClassPanel, Cx, Toasts, widgets};

pub struct Following {
    follower: Follower,
    /// As it was last shown.
    status: Option<Status>,
}

impl ClassPanel for Following {
    fn exchange(&mut self, runtime: &mut Runtime, _: &mut Toasts) {
        self.follower.exchange(runtime);
    }

    fn is_following(&self) -> bool {
        self.follower.status().standing == Standing::Following
    }

    fn bar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let status = self.follower.status();
        match self.status.replace(status.clone()) {
            None => self.follower.wake_with(Arc::new(widgets::waker(ui))),
            Some(before) if before.edits == status.edits => {}
            Some(_) => status.edits.iter().for_each(|edits| {
                cx.notify(Ok(format!(
                    "{} {}",
                    cx.tr("Your edits are kept in", "수정한 파일을 보관했습니다:"),
                    edits.display()
                )));
            }),
        }
        let is_away = matches!(status.standing, Standing::Away | Standing::Restoring);
        let fill = if is_away || status.problem.is_some() { palette(ui).card } else { palette(ui).accent_wash };
        Panel::top("following").frame(Frame::new().fill(fill).inner_margin(Margin::symmetric(12, 5))).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.buttons(ui, cx, is_away);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.words(ui, cx, &status, is_away));
                });
            });
        });
    }
}

impl Following {
    pub fn new(follower: Follower) -> Self {
        Self { follower, status: None }
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx, is_away: bool) {
        if !is_away {
            if ui.button(cx.tr("Break away", "따로 해 보기")).clicked() {
                self.follower.break_away();
            }
            if self.follower.has_own_work() && ui.button(cx.tr("Back to my edits", "내 수정으로 돌아가기")).clicked()
            {
                self.follower.resume_own_work().into_iter().for_each(|command| cx.send(command));
            }
        } else if widgets::primary_button(ui, cx.tr("Follow again", "다시 따라가기")).clicked() {
            match cx.playground.overlay().is_empty() {
                true => self.follower.follow_again(Some(cx.playground)),
                false => cx.notify(Err(Diagnostic::error(cx.tr(
                    "Save or discard the text in the editor first.",
                    "먼저 편집기의 내용을 저장하거나 버리세요.",
                )))),
            }
        }
    }

    fn words(&self, ui: &mut Ui, cx: &Cx, status: &Status, is_away: bool) {
        let folder = self.follower.folder().display();
        let (heading, colour, detail) = match &status.problem {
            _ if is_away => {
                let detail = format!("{} {folder}", cx.tr("Your files are in", "파일 위치:"));
                (cx.tr("On your own", "따로 해 보는 중"), palette(ui).strong, detail)
            }
            Some(problem) => {
                (cx.tr("Reconnecting…", "다시 연결 중…"), palette(ui).warning, cx.say(&problem.message).into())
            }
            None => {
                let detail =
                    cx.tr("Change a value or a file to break away.", "값이나 파일을 바꾸면 따로 해 볼 수 있습니다.");
                (cx.tr("Following the teacher", "선생님을 따라가는 중"), palette(ui).strong, detail.into())
            }
        };
        ui.label(RichText::new(heading).color(colour));
        ui.add(egui::Label::new(RichText::new(detail).color(palette(ui).weak)).truncate());
    }
}
