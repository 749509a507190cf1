//! The rows of controls above and below the text.

use std::path::Path;

use egui::{Button, Label, RichText, Sides, Ui};

use super::actions::Action;
use super::names::NameAction;
use crate::diagnostic::Diagnostic;
use crate::editing::{Document, Workspace, files};
use crate::sources;
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::{Cx, widgets};

pub fn tools(ui: &mut Ui, cx: &Cx, workspace: &mut Workspace, path: &Path, can_go_back: bool) -> Option<Action> {
    let document = workspace.document(path);
    let name = files::short_name(cx.playground.place(), path) + if document.is_modified() { " •" } else { "" };
    let (picker, mut action) = Sides::new().shrink_left().show(
        ui,
        |ui| widgets::drop_down(ui, name, cx.tr("File", "파일")),
        |ui| {
            let action = buttons(ui, cx, document);
            let goes_back = can_go_back && widgets::icon_button(ui, Icon::Left, NameAction::GoBack.label(cx)).clicked();
            action.or(goes_back.then_some(Action::Name(NameAction::GoBack)))
        },
    );
    widgets::menu(&picker).show(|ui| {
        widgets::menu_list(ui, |ui| action = file_list(ui, cx, workspace, path));
    });
    action
}

/// From right to left.
fn buttons(ui: &mut Ui, cx: &Cx, document: &Document) -> Option<Action> {
    let mut action =
        if document.is_answer() { answer_buttons(ui, cx, document) } else { file_buttons(ui, cx, document) };
    for (icon, name, is_enabled, its_action) in [
        (Icon::Search, cx.tr("Find and replace", "찾아 바꾸기"), true, Action::Find),
        (Icon::Redo, cx.tr("Redo typing", "입력 다시 실행"), document.buffer.can_redo(), Action::Redo),
        (Icon::Undo, cx.tr("Undo typing", "입력 취소"), document.buffer.can_undo(), Action::Undo),
    ] {
        if ui.add_enabled_ui(is_enabled, |ui| widgets::icon_button(ui, icon, name)).inner.clicked() {
            action = Some(its_action);
        }
    }
    action
}

fn answer_buttons(ui: &mut Ui, cx: &Cx, document: &Document) -> Option<Action> {
    let (playground, text) = (cx.playground, document.buffer.text());
    let starter = &playground.step()?.1.task.as_ref()?.starter;
    let again = ui.add_enabled(text != starter, Button::new(cx.tr("Start over", "처음부터")));
    let tip = cx.tr(
        "Goes back to the starter. Undo brings your text back.",
        "시작 코드로 돌아갑니다. 입력 취소로 되살릴 수 있습니다.",
    );
    let mut action = again.on_hover_text(tip).clicked().then(|| Action::UseAnswer(starter.clone()));
    ui.spacing_mut().item_spacing.x = 0.0;
    let passed = playground.attempt().and_then(|attempt| attempt.passed.as_deref()).filter(|passed| *passed != text);
    if let Some(passed) = passed
        && widgets::icon_button(ui, Icon::Check, cx.tr("Go back to the answer that passed", "통과한 답으로 되돌리기"))
            .clicked()
    {
        action = Some(Action::UseAnswer(passed.into()));
    }
    action
}

fn file_buttons(ui: &mut Ui, cx: &Cx, document: &Document) -> Option<Action> {
    let mut action = None;
    let save = cx.tr("Save file", "파일 저장");
    let save = match document.is_modified() {
        true => widgets::primary_button(ui, save),
        false => ui.add_enabled(document.unreadable().is_some(), Button::new(save)),
    };
    if save
        .on_hover_text(ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(egui::Modifiers::COMMAND, egui::Key::S)))
        .clicked()
    {
        action = Some(Action::Save);
    }
    ui.spacing_mut().item_spacing.x = 0.0;
    let more = widgets::icon_button(ui, Icon::More, cx.tr("More for this file", "이 파일 메뉴"));
    widgets::menu(&more).show(|ui| action = menu(ui, cx, document));
    action
}

fn menu(ui: &mut Ui, cx: &Cx, document: &Document) -> Option<Action> {
    let (mut action, path) = (NameAction::menu(ui, cx), document.path());
    ui.separator();
    let is_on_disk = !sources::is_embedded(path);
    let backs_up = cx.tr("Your version is kept as a backup.", "내가 쓴 내용은 백업으로 남습니다.");
    if is_on_disk {
        let revert = Button::new(cx.tr("Go back to the saved file", "저장된 파일로 되돌리기"));
        if ui.add_enabled(document.is_modified(), revert).on_hover_text(backs_up).clicked() {
            action = Some(Action::Revert);
        }
    }
    if let Some(original) = files::original(cx.playground.place(), path) {
        let differs = document.is_modified() || document.unreadable().is_some() || *original.text != *document.text();
        let restore = Button::new(cx.tr("Restore the course's original", "코스 원본으로 복원"));
        if ui.add_enabled(differs, restore).on_hover_text(backs_up).clicked() {
            action = Some(Action::Restore);
        }
    }
    let write = match cx.playground.catalog().lessons.contains_key(&cx.playground.language()) {
        true => cx.tr("Edit this scene's lesson", "이 장면의 수업 고치기"),
        false => cx.tr("Write a lesson for this scene", "이 장면의 수업 쓰기"),
    };
    if cx.playground.offers_solutions() && ui.button(write).clicked() {
        action = Some(Action::WriteLesson);
    }
    if is_on_disk && ui.button(cx.tr("Copy the path", "경로 복사")).clicked() {
        ui.ctx().copy_text(path.display().to_string());
    }
    action
}

/// The scene's files and lessons, then whatever is unsaved elsewhere. It tells a student which ones they have changed.
fn file_list(ui: &mut Ui, cx: &Cx, workspace: &Workspace, current: &Path) -> Option<Action> {
    let place = cx.playground.place();
    let mut paths = files::scene_files(cx.playground);
    let lessons = cx.playground.catalog().lessons.values().map(|lesson| lesson.file.path.to_path_buf());
    let lessons = lessons.filter(|_| cx.playground.offers_solutions());
    let unsaved = workspace.unsaved().map(|document| document.path().to_owned());
    for path in files::original_files(place).into_iter().chain(lessons).chain(unsaved).chain([current.to_owned()]) {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    let mut action = None;
    for path in paths {
        let palette = palette(ui);
        let (note, colour) =
            if cx.playground.diagnostics().iter().any(|p| p.is_error() && p.file.as_ref() == Some(&path)) {
                (cx.tr("error", "오류"), palette.error)
            } else if workspace.unsaved().any(|document| document.path() == path) {
                (cx.tr("unsaved", "저장 안 됨"), palette.accent)
            } else if files::differs_from_original(place, &path) {
                (cx.tr("changed", "바뀜"), palette.weak)
            } else {
                ("", palette.weak)
            };
        let name = files::short_name(place, &path);
        let button = Button::selectable(path == current, &name).right_text(RichText::new(note).small().color(colour));
        if ui.add(button).accessible_name(name).clicked() {
            action = Some(Action::Open(path));
        }
    }
    action
}

pub fn status(ui: &mut Ui, cx: &Cx, document: &Document, problems: &[Diagnostic]) -> Option<Action> {
    let ((line, column), palette) = (document.buffer.caret_place(), palette(ui));
    let [encoding, ending] = document.form();
    let small = |text: &str, colour| Label::new(RichText::new(text).small().color(colour)).truncate();
    let placed: Vec<_> = problems.iter().filter(|problem| problem.span.is_some()).collect();
    let is_here = |problem: &&Diagnostic| {
        problem.file.as_deref() == Some(document.path()) && problem.span.as_ref().is_some_and(|span| span.line == line)
    };
    let shown = placed.iter().position(is_here).unwrap_or(0);
    let left = |ui: &mut Ui| match placed.get(shown) {
        Some(problem) => {
            let count = if placed.len() > 1 { format!("{}/{}  ", shown + 1, placed.len()) } else { String::new() };
            let colour = if problem.is_error() { palette.error } else { palette.warning };
            let label = ui.add(
                Button::new(RichText::new(count + &cx.say(&problem.message)).small().color(colour))
                    .small()
                    .frame(false)
                    .truncate(),
            );
            let label = label.accessible_name(cx.tr("Go to the problem", "문제가 있는 곳으로"));
            label.on_hover_cursor(egui::CursorIcon::PointingHand).clicked().then_some(Action::GoToNextProblem)
        }
        None => {
            ui.add(small(cx.tr("Drag a number to change it", "숫자를 좌우로 끌면 값이 바뀝니다"), palette.weak));
            None
        }
    };
    let right = |ui: &mut Ui| ui.add(small(&format!("{line}:{column}   {encoding}   {ending}"), palette.weak));
    Sides::new().height(16.0).shrink_left().show(ui, left, right).0
}
