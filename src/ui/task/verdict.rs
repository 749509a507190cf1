//! The line over the picture: what the answer comes to, and the list of the course's tasks.

use egui::{Button, Label, RichText, Sides, Ui};

use crate::playground::Command;
use crate::task::{Status, Trial, Varied, Verdict};
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::{Cx, widgets};

/// Always one line, so that typing never changes the picture's size.
pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let (playground, palette) = (cx.playground, palette(ui));
    let is_begun = playground.attempt().is_some_and(|attempt| attempt.text.is_some());
    let (icon, colour, text) = match (playground.status(), playground.verdict()) {
        (Status::Passed, _) => (Icon::Check, palette.accent, cx.tr("Passed", "통과했습니다")),
        (Status::Stuck, _) => (Icon::Warning, palette.error, cx.tr("The code has an error", "코드에 오류가 있습니다")),
        (_, Some(Verdict::Unjudged(_))) => {
            (Icon::Warning, palette.warning, cx.tr("This task cannot be checked", "이 과제는 채점할 수 없습니다"))
        }
        _ if !is_begun => (Icon::Target, palette.text, cx.tr("Match the target", "목표와 같게 만드세요")),
        (_, Some(Verdict::Differs(trial))) => {
            let text = match trial.varied {
                Varied::Nothing => cx.tr("Not the target yet", "아직 목표와 다릅니다"),
                Varied::View => cx.tr("Differs at other moments", "다른 순간에는 다릅니다"),
                Varied::Values => cx.tr("Differs at other values", "값을 바꾸면 다릅니다"),
            };
            (Icon::Target, palette.warning, text)
        }
        _ => (Icon::More, palette.weak, cx.tr("Checking…", "확인 중…")),
    };
    let tip = cx.tr(
        "An answer passes when it draws the target at several times, from several cameras and with several values.",
        "여러 시각, 카메라, 값에서 목표와 같은 그림을 그리면 통과합니다.",
    );
    let left = |ui: &mut Ui| {
        widgets::icon(ui, icon, colour);
        ui.add(Label::new(RichText::new(text).color(colour)).truncate()).on_hover_text(tip);
    };
    let right = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        task_list(ui, cx);
        if let Some(Verdict::Differs(trial)) = playground.verdict().filter(|_| is_begun) {
            show_trial(ui, cx, trial);
        }
    };
    Sides::new().shrink_left().show(ui, left, right);
}

fn show_trial(ui: &mut Ui, cx: &mut Cx, trial: &Trial) {
    let playground = cx.playground;
    let is_as_shown = !playground.is_modified() && trial.varied == Varied::Nothing;
    let tip =
        cx.tr("Goes to the time, camera and values at which it differs.", "차이가 난 시각, 카메라, 값으로 갑니다.");
    if !is_as_shown && ui.button(cx.tr("Show me", "보기")).on_hover_text(tip).clicked() {
        cx.send(Command::Adopt(trial.settings.clone()));
        cx.send(Command::Play(false));
        cx.send(Command::Seek(trial.time));
    }
}

fn task_list(ui: &mut Ui, cx: &mut Cx) {
    let (playground, (passed, count)) = (cx.playground, super::score(cx));
    let button = widgets::drop_down(ui, format!("{passed} / {count}"), cx.tr("Tasks and homework", "과제 목록과 숙제"));
    widgets::menu(&button).show(|ui| {
        super::Homework::button(ui, cx);
        ui.separator();
        widgets::menu_list(ui, |ui| {
            for task in &playground.catalog().tasks {
                let is_begun = playground.attempts().get(&task.id).is_some_and(|attempt| attempt.text.is_some());
                let note = match playground.has_passed(&task.id) {
                    true => RichText::new(cx.tr("passed", "통과")).color(palette(ui).accent),
                    false => RichText::new(if is_begun { cx.tr("begun", "푸는 중") } else { "" }).weak(),
                };
                let item = Button::selectable(playground.task() == Some(task), &task.id).right_text(note.small());
                if ui.add(item).accessible_name(&task.id).clicked() {
                    cx.send(Command::Open(task.place.clone()));
                    cx.send(Command::LessonStep(task.step));
                }
            }
        });
    });
}
