//! The overlay that lists the shortcuts.

use egui::{Align, Layout, Modal, ScrollArea, Ui};

use super::debugger::MOVES;
use super::icons::Icon;
use super::shortcuts::Action::{self, *};
use super::theme::palette;
use super::{Cx, widgets};

const COLUMN_WIDTH: f32 = 270.0;

/// Returns whether it stays open.
pub fn show(ui: &Ui, cx: &Cx) -> bool {
    let room = ui.ctx().content_rect().size() - egui::vec2(72.0, 120.0);
    let columns = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 3);
    let shown = Modal::new(egui::Id::unique("help")).frame(widgets::dialog_frame(ui)).show(ui.ctx(), |ui| {
        ui.set_width(columns as f32 * COLUMN_WIDTH);
        let header = ui.horizontal(|ui| {
            widgets::icon(ui, Icon::Logo, palette(ui).accent);
            ui.heading("Sward");
            ui.weak(env!("CARGO_PKG_VERSION"));
            let close = |ui: &mut Ui| widgets::icon_button(ui, Icon::Close, cx.tr("Close", "닫기")).clicked();
            ui.with_layout(Layout::right_to_left(Align::Center), close).inner
        });
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(28.0, 1.0);
            let sections = sections(ui, cx);
            ui.columns(columns, |uis| {
                let count = sections.len();
                for (index, (title, lines)) in sections.into_iter().enumerate() {
                    section(&mut uis[index * columns / count], title, lines);
                }
            });
        });
        header.inner
    });
    !shown.inner && !shown.should_close()
}

/// What it does, and the keys.
type Line = (&'static str, String);

fn sections(ui: &Ui, cx: &Cx) -> [(&'static str, Vec<Line>); 7] {
    let of = |actions: &[Action]| {
        actions
            .iter()
            .filter(|action| action.is_offered())
            .map(|action| (action.name(cx), action.keys(ui)))
            .collect::<Vec<_>>()
    };
    let line = |[english, korean]: [&'static str; 2], [keys, korean_keys]: [&'static str; 2]| {
        (cx.tr(english, korean), cx.tr(keys, korean_keys).to_owned())
    };
    let picture = vec![
        line(["Orbit", "회전"], ["Drag", "드래그"]),
        line(["Pan", "이동"], ["Shift or right drag", "Shift 또는 오른쪽 드래그"]),
        line(["Zoom", "확대 / 축소"], ["Wheel", "휠"]),
    ];
    let time = vec![(cx.tr("Play or pause", "재생 / 일시 정지"), PlayOrPause.keys(ui))];
    let fields = vec![
        line(["Type a value", "값 입력"], ["Click", "클릭"]),
        line(["Move it finely", "미세 조정"], ["Shift+drag", "Shift+드래그"]),
    ];
    let lesson = vec![
        line(["Next step", "다음 단계"], ["Right or PageDown", "오른쪽 또는 PageDown"]),
        line(["Previous step", "이전 단계"], ["Left or PageUp", "왼쪽 또는 PageUp"]),
    ];
    [
        (
            cx.tr("Picture", "화면"),
            [picture, of(&[Fly, ResetCamera, GiveKeys, Screenshot, Export, FullScreen])].concat(),
        ),
        (cx.tr("Time", "시간"), [time, of(&[Restart, StepBack, StepForward])].concat()),
        (cx.tr("Fields", "필드"), [fields, of(&[Search, Undo, Redo])].concat()),
        (
            cx.tr("Presets and files", "프리셋과 파일"),
            of(&[PreviousPreset, NextPreset, SavePreset, SavePresetAs, OpenFile]),
        ),
        (
            cx.tr("Teaching", "수업 진행"),
            [lesson, of(&[Present, Pen, Pointer, Erase, Larger, Smaller, Theme, Language])].concat(),
        ),
        (cx.tr("Panes", "패널"), of(&[Lesson, Editor, Inspector, Fields, Bare])),
        (Debugger.name(cx), of(&[&[Debugger][..], &MOVES.map(Step)].concat())),
    ]
}

fn section(ui: &mut Ui, title: &str, lines: Vec<Line>) {
    ui.add_space(12.0);
    widgets::caption(ui, title);
    ui.add_space(4.0);
    for (text, keys) in lines {
        egui::Sides::new().spacing(6.0).show(ui, |ui| ui.label(text), |ui| widgets::key_cap(ui, &keys));
    }
}
