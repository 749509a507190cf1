//! Previous and Next.

use egui::{Align, Button, Layout, Response, Ui};

use crate::playground::Command;
use crate::ui::icons::Icon;
use crate::ui::{Cx, widgets};

pub struct WalkButtons {
    index: usize,
    has_previous: bool,
    /// What the button says; none at the end of the course.
    next: Option<&'static str>,
}

impl WalkButtons {
    pub fn new(cx: &Cx, index: usize) -> Self {
        let catalog = cx.playground.catalog();
        let next = match cx.playground.step_beside(true).is_some() {
            true => Some(cx.tr("Next", "다음")),
            false => catalog.next_lesson.as_ref().map(|_| cx.tr("Next lesson", "다음 수업")),
        };
        Self {
            index,
            has_previous: cx.playground.step_beside(false).is_some() || catalog.previous_lesson.is_some(),
            next,
        }
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            let previous = ui.add_enabled(self.has_previous, Button::new(cx.tr("Previous", "이전")));
            let previous = previous.on_hover_text(cx.tr("Left arrow or Page Up", "왼쪽 화살표 또는 Page Up"));
            send_on_click(cx, previous, Command::PreviousStep);
            let again = widgets::icon_button(ui, Icon::Reset, cx.tr("Start this step again", "이 단계 다시 시작"));
            send_on_click(cx, again, Command::LessonStep(self.index));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| match self.next {
                Some(text) => {
                    let keys = cx.tr("Right arrow or Page Down", "오른쪽 화살표 또는 Page Down");
                    send_on_click(cx, widgets::primary_button(ui, text).on_hover_text(keys), Command::NextStep);
                }
                None => drop(ui.weak(cx.tr("The end", "마지막 단계입니다"))),
            });
        });
    }

    /// As two icons, from right to left.
    pub fn show_small(&self, ui: &mut Ui, cx: &mut Cx) {
        let name = self.next.unwrap_or(cx.tr("The end", "마지막 단계입니다"));
        let next = ui.add_enabled_ui(self.next.is_some(), |ui| widgets::icon_toggle(ui, Icon::Right, name, true));
        send_on_click(cx, next.inner, Command::NextStep);
        let name = cx.tr("Previous", "이전");
        let previous = ui.add_enabled_ui(self.has_previous, |ui| widgets::icon_button(ui, Icon::Left, name));
        send_on_click(cx, previous.inner, Command::PreviousStep);
    }
}

fn send_on_click(cx: &mut Cx, button: Response, command: Command) {
    if button.clicked() {
        cx.send(command);
    }
}
