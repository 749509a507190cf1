//! What must be said about a file before more is typed into it: a conflict, that it cannot be read, or that odd
//! characters were pasted into it.

use egui::{RichText, ScrollArea, Ui};

use super::actions::Action;
use crate::editing::{Document, LegacyEncoding, Stored, files};
use crate::file_kind::FileKind;
use crate::host::IS_DESKTOP;
use crate::shader::lookalikes;
use crate::sources;
use crate::ui::theme::{self, palette};
use crate::ui::{Cx, code, widgets};

/// Enough of an outside change to recognise it by.
const MAX_DIFF_LINES: usize = 200;

#[derive(Default)]
pub struct Banners {
    comparison: Option<Comparison>,
    /// How many there are, with the buffer's version that they were counted in.
    lookalikes: (usize, u64),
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
        } else if IS_DESKTOP && document.is_misencoded() {
            frame.show(ui, |ui| misencoded(ui, cx, document)).inner
        } else if document.unreadable().is_some() {
            frame.show(ui, |ui| unreadable(ui, cx, document)).inner
        } else {
            if document.hides_code() {
                ui.small(cx.tr(
                    "The code of a task is hidden here until you pass it.",
                    "과제에 해당하는 코드는 통과할 때까지 가려집니다.",
                ));
            }
            let count = Some(self.count_lookalikes(document)).filter(|&count| count > 0)?;
            frame.show(ui, |ui| offer_ascii(ui, cx, count)).inner
        }
    }

    fn count_lookalikes(&mut self, document: &Document) -> usize {
        let (text, version) = (document.buffer.text(), document.buffer.version());
        if self.lookalikes.1 != version {
            let is_shader = FileKind::of(document.path()).is_some_and(|kind| kind.is_shader_code());
            self.lookalikes = (if is_shader { lookalikes::in_code(text).count() } else { 0 }, version);
        }
        self.lookalikes.0
    }
}

fn offer_ascii(ui: &mut Ui, cx: &Cx, count: usize) -> Option<Action> {
    ui.take_available_width();
    let what = cx.tr("Spaces, quotes or signs that only look like ASCII:", "ASCII처럼 보이는 특수 공백·따옴표·기호:");
    ui.label(RichText::new(format!("{what} {count}{}", cx.tr("", "개"))).color(palette(ui).warning));
    let button = widgets::primary_button(ui, cx.tr("Replace with plain ones", "일반 문자로 바꾸기"));
    button.clicked().then_some(Action::ReplaceLookalikes)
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

fn misencoded(ui: &mut Ui, cx: &Cx, document: &Document) -> Option<Action> {
    ui.take_available_width();
    let language = cx.playground.language();
    let what = if document.is_modified() {
        cx.tr("If the text reads rightly, save it.", "글자가 제대로 보이면 저장하세요.")
    } else {
        cx.tr("This file is not UTF-8 text. Read it as:", "UTF-8 텍스트가 아닙니다. 어느 인코딩으로 읽을까요?")
    };
    ui.label(RichText::new(what).color(palette(ui).warning));
    let mut action = None;
    ui.horizontal_wrapped(|ui| {
        let korean = LegacyEncoding::ALL[0];
        let (first, name) = if document.is_modified() {
            (Action::Save, cx.tr("Save as UTF-8", "UTF-8로 저장"))
        } else {
            (Action::ReadAs(korean), korean.name(language))
        };
        action = widgets::primary_button(ui, name).clicked().then_some(first);
        let name = cx.tr("Another encoding", "다른 인코딩");
        widgets::menu(&widgets::drop_down(ui, RichText::new(name), name)).show(|ui| {
            for encoding in LegacyEncoding::ALL {
                if ui.selectable_label(false, encoding.name(language)).clicked() {
                    action = Some(Action::ReadAs(encoding));
                }
            }
        });
    });
    ui.small(cx.tr(
        "Lines that are UTF-8 stay as they are. Saving keeps the old file as a .bak file.",
        "이미 UTF-8인 줄은 그대로 둡니다. 저장하면 원래 파일은 .bak 파일로 남습니다.",
    ));
    action
}

fn unreadable(ui: &mut Ui, cx: &Cx, document: &Document) -> Option<Action> {
    ui.take_available_width();
    let message = match document.unreadable().filter(|_| sources::exists(document.path())) {
        Some(problem) => cx.explain(problem),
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
