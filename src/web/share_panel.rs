//! Taking work out of the browser, and the bar that tells a friend's work from one's own.

use std::path::Path;

use egui::{Frame, Margin, Panel, Ui};

use super::copy::CourseCopy;
use crate::diagnostic::Diagnostic;
use crate::host::web::{document, set_address, take_storage_failure, window};
use crate::playground::Playground;
use crate::runtime::Runtime;
use crate::site::Link;
use crate::ui::task::Homework;
use crate::ui::theme::palette;
use crate::ui::{ClassPanel, Cx, Toasts, widgets};

pub struct SharePanel {
    copy: CourseCopy,
    storage: StorageWatch,
    /// As the address bar has it, and the place that it stands for.
    link: Link,
    place: Option<Link>,
}

impl SharePanel {
    pub fn new(copy: CourseCopy, link: Link) -> Self {
        set_address(&if link == Link::default() { String::new() } else { link.to_string() });
        Self { copy, storage: StorageWatch::default(), link, place: None }
    }
}

impl ClassPanel for SharePanel {
    /// So that a reload, or a bookmark, comes back to this scene and step.
    fn exchange(&mut self, runtime: &mut Runtime, _: &mut Toasts) {
        let place = link_to(runtime);
        if self.place.replace(place.clone()).is_some_and(|before| before != place) {
            self.link = Link { work: self.link.work.take(), is_bare: self.link.is_bare, ..place };
            set_address(&self.link.to_string());
        }
    }

    fn button(&mut self, ui: &mut Ui, cx: &mut Cx, _: Option<&Path>) {
        let name = cx.tr("Share", "공유");
        widgets::menu(&widgets::drop_down(ui, name, name)).show(|ui| {
            if ui.button(cx.tr("Copy a link with my changes", "내가 바꾼 내용이 담긴 링크 복사")).clicked()
            {
                let work = self.copy.work(cx.playground).and_then(|work| work.pack());
                let link = work.map(|work| Link { work: Some(work), ..moment(cx) });
                copy_link(ui, cx, link);
            }
            if ui.button(cx.tr("Copy a link without them", "바꾼 내용 없이 링크 복사")).clicked() {
                let link = Link { preset: cx.playground.preset_name().map(str::to_owned), ..moment(cx) };
                copy_link(ui, cx, Ok(link));
            }
            if ui.button(cx.tr("Download as a folder", "폴더로 내려받기")).clicked() {
                download(&self.copy, cx);
            }
            Homework::button(ui, cx);
            let has_lessons = document().get_element_by_id("lessons").is_some();
            if has_lessons && ui.button(cx.tr("Lessons to read or print", "읽거나 인쇄할 수업 자료")).clicked()
            {
                ui.ctx().open_url(egui::OpenUrl::new_tab("lessons/index.html"));
            }
        });
    }

    fn bar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if self.copy.sent_tweaks.is_some() {
            let text = cx.tr(
                "This work came in a link. Yours is kept apart.",
                "링크로 받은 작업입니다. 내 작업은 따로 있습니다.",
            );
            if bar(ui, "link", text, Some(cx.tr("Go to mine", "내 작업으로"))) {
                _ = window().location().set_hash(&Link { step: None, ..link_to(cx.playground) }.to_string());
            }
        }
        self.storage.bar(ui, cx, &self.copy);
    }
}

#[derive(Default)]
pub struct StorageWatch {
    has_failed: bool,
}

impl StorageWatch {
    pub fn bar(&mut self, ui: &mut Ui, cx: &mut Cx, copy: &CourseCopy) {
        self.has_failed |= take_storage_failure();
        let text = cx.tr("The browser could not store your changes.", "브라우저가 바꾼 내용을 저장하지 못했습니다.");
        if self.has_failed && bar(ui, "storage", text, Some(cx.tr("Download them", "내려받기"))) {
            download(copy, cx);
            // A folder has no place for answers.
            cx.panes.offer_homework |= cx.playground.attempts().values().any(|attempt| attempt.text.is_some());
            self.has_failed = false;
        }
    }
}

pub fn download(copy: &CourseCopy, cx: &mut Cx) {
    let hint = cx.tr("Unpack it, and open the folder with Sward:", "압축을 풀고 그 폴더를 Sward로 여세요:");
    cx.notify(copy.download(cx.playground).map(|name| format!("{hint} {name}")));
}

/// The open scene and step.
fn link_to(playground: &Playground) -> Link {
    let step = playground.step().map(|(index, _)| (index + 1).to_string());
    Link { scene: Some(playground.place().name.clone()), step, ..Link::default() }
}

/// The place, and the time if the clock stands still.
fn moment(cx: &Cx) -> Link {
    let clock = cx.playground.clock();
    Link { time: (!clock.playing).then(|| clock.time.to_string()), ..link_to(cx.playground) }
}

fn copy_link(ui: &Ui, cx: &mut Cx, link: Result<Link, Diagnostic>) {
    let address = window().location().href().unwrap_or_default();
    let page = address.split('#').next().unwrap_or_default();
    let copied = link.map(|link| ui.ctx().copy_text(format!("{page}{link}")));
    cx.notify(copied.map(|()| cx.tr("The link is copied.", "링크를 복사했습니다.").into()));
}

/// Returns whether its button was pressed.
pub fn bar(ui: &mut Ui, id: &'static str, text: &str, button: Option<&str>) -> bool {
    let frame = Frame::new().fill(palette(ui).card).inner_margin(Margin::symmetric(10, 5));
    let sides = egui::Sides::new().shrink_left().wrap();
    let row = |ui: &mut Ui| {
        sides.show(ui, |ui| _ = ui.label(text), |ui| button.is_some_and(|name| ui.button(name).clicked())).1
    };
    Panel::top(id).frame(frame).show(ui, row).inner
}
