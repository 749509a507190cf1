//! What must be said about a file before more is typed into it: a conflict, or that it cannot be read.

use egui::{RichText, ScrollArea, Ui};

use super::actions::Action;
use crate::editing::{Document, Stored, files};
use crate::sources;
use crate::ui::theme::{self, palette};
use crate::ui::{Cx, code, widgets};

/// Enough of an outside change to recognise it by.
const MAX_DIFF_LINES: usize = 200;

#[derive(Default)]
pub struct Banners {
    comparison: Option<Comparison>,
}

/// Kept, since comparing takes time.
struct Comparison {
    theirs: Stored,
    version: u64,
    can_merge: bool,
    diff: String,
}

impl Banners {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, document: &Document) -> Option<Action> {
        let frame = theme::card(ui).stroke((1.0, palette(ui).warning));
        let version = document.buffer.version();
        self.comparison.take_if(|old| Some(&old.theirs) != document.conflict() || old.version != version);
        if let Some(theirs) = document.conflict() {
            let comparison = self.comparison.get_or_insert_with(|| Comparison {
                theirs: theirs.clone(),
                version,
                can_merge: document.merged().is_some(),
                diff: document.outside_change().unwrap_or_default(),
            });
            frame.show(ui, |ui| conflict(ui, cx, comparison)).inner
        } else if document.unreadable().is_some() {
            frame.show(ui, |ui| unreadable(ui, cx, document)).inner
        } else {
            None
        }
    }
}

fn conflict(ui: &mut Ui, cx: &Cx, comparison: &Comparison) -> Option<Action> {
    ui.take_available_width();
    let palette = palette(ui);
    let what = cx.tr(
        "This file was changed outside while you had unsaved text:",
        "저장하지 않은 글이 있는데 이 파일이 밖에서 바뀌었습니다:",
    );
    ui.label(RichText::new(what).color(palette.warning));
    code::well(ui).show(ui, |ui| {
        ScrollArea::vertical().id_salt("outside change").max_height(72.0).auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for line in comparison.diff.lines().filter(|line| line.starts_with(['+', '-'])).take(MAX_DIFF_LINES) {
                let colour = if line.starts_with('+') { palette.accent } else { palette.error };
                let text = RichText::new(&line[..line.floor_char_boundary(400)]).monospace().color(colour);
                ui.label(text);
            }
        });
    });
    let mut action = None;
    ui.horizontal_wrapped(|ui| {
        if comparison.can_merge && widgets::primary_button(ui, cx.tr("Keep both changes", "둘 다 반영")).clicked() {
            action = Some(Action::Merge);
        }
        if ui.button(cx.tr("Save mine", "내 것 저장")).clicked() {
            action = Some(Action::KeepMine);
        }
        if ui.button(cx.tr("Load theirs", "바뀐 것 불러오기")).clicked() {
            action = Some(Action::Revert);
        }
    });
    ui.small(cx.tr("The version you leave is kept as a .bak file.", "고르지 않은 쪽은 .bak 파일로 남습니다."));
    action
}

fn unreadable(ui: &mut Ui, cx: &Cx, document: &Document) -> Option<Action> {
    ui.take_available_width();
    let message = match document.unreadable().filter(|_| sources::exists(document.path())) {
        Some(problem) => [&problem.message].into_iter().chain(&problem.hints).cloned().collect::<Vec<_>>().join(": "),
        None => cx
            .tr("This file is not on disk. Saving creates it.", "디스크에 없는 파일입니다. 저장하면 만들어집니다.")
            .into(),
    };
    ui.label(RichText::new(message).color(palette(ui).warning));
    let has_original = files::original(cx.playground.place(), document.path()).is_some();
    let is_new_shader = document.path() == cx.playground.place().shader
        && document.buffer.text().is_empty()
        && !sources::exists(document.path());
    if !has_original && is_new_shader && sources::extension(document.path()) == "wgsl" {
        let start = widgets::primary_button(ui, cx.tr("Start from an example", "예제로 시작"));
        return start.clicked().then_some(Action::StartFromExample);
    }
    (has_original && ui.button(cx.tr("Restore the course's original", "코스 원본으로 복원")).clicked())
        .then_some(Action::Restore)
}
