//! The menu of scenes: the course's own, then other courses and lone files opened lately.

use std::path::PathBuf;

use egui::{Button, RichText, Ui};

use super::shortcuts::Action;
use super::theme::palette;
use super::{Cx, widgets};
use crate::course::lesson::Lesson;
use crate::course::{Course, SceneRef};
use crate::file_kind::FileKind;
use crate::host::IS_DESKTOP;
use crate::playground::Command;
use crate::sources::{self, Reader};

#[derive(Default)]
pub struct SceneMenu {
    /// Read from disk as the menu opens.
    listing: Option<Listing>,
}

struct Listing {
    course: Vec<Entry>,
    others: Vec<Entry>,
}

struct Entry {
    scene: SceneRef,
    title: String,
    detail: String,
}

impl SceneMenu {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, recent: &[PathBuf]) {
        let name = RichText::new(&cx.playground.place().name).color(palette(ui).strong);
        let button = widgets::drop_down(ui, name, cx.tr("Scene", "장면"));
        let shown = widgets::menu(&button).show(|ui| {
            ui.set_min_width((ui.ctx().content_rect().width() - 32.0).min(340.0));
            let listing = self.listing.get_or_insert_with(|| Listing::read(cx, recent));
            widgets::menu_list(ui, |ui| {
                section(ui, cx, cx.tr("Course", "코스"), &listing.course);
                section(ui, cx, cx.tr("Elsewhere", "다른 파일과 코스"), &listing.others);
            });
            if !IS_DESKTOP {
                return;
            }
            ui.separator();
            Action::OpenFile.menu_item(ui, cx);
            Action::OpenFolder.menu_item(ui, cx);
            cx.panes.offer_copy |= ui.button(cx.tr("Copy the course to a folder…", "코스를 폴더에 복사…")).clicked();
        });
        self.listing.take_if(|_| shown.is_none());
    }
}

fn section(ui: &mut Ui, cx: &mut Cx, caption: &str, entries: &[Entry]) {
    if !entries.is_empty() {
        egui::Frame::new().inner_margin(egui::vec2(8.0, 5.0)).show(ui, |ui| widgets::caption(ui, caption));
    }
    for Entry { scene, title, detail } in entries {
        let item = Button::selectable(scene == cx.playground.place(), title);
        if ui.add(item.right_text(RichText::new(detail).small().color(palette(ui).weak))).clicked() {
            cx.send(Command::Open(scene.clone()));
        }
    }
}

impl Listing {
    fn read(cx: &Cx, recent: &[PathBuf]) -> Self {
        let reader = &mut Reader::default();
        let recent: Vec<_> =
            recent.iter().filter(|path| sources::exists(path)).map(|path| SceneRef::of_file(path)).collect();
        // From a lone file, the way back is to the course that was open last.
        let last_course = || recent.iter().find_map(|scene| scene.course.clone());
        let course = cx.playground.place().course.clone().or_else(last_course).unwrap_or_else(Course::current);

        let titled = |scene: SceneRef| {
            let lesson = Lesson::read(&mut Reader::default(), &scene, cx.playground.language()).ok().flatten();
            match lesson.map(|lesson| lesson.title).filter(|title| !title.is_empty()) {
                Some(title) => Entry { title, detail: scene.name.clone(), scene },
                None => Entry { title: scene.name.clone(), detail: String::new(), scene },
            }
        };
        let last_name = |path: Option<&std::path::Path>| {
            path.and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy().into_owned()
        };
        let other = |scene: SceneRef| {
            let (title, detail) = match &scene.course {
                Some(course) if course.is_embedded() => {
                    (cx.tr("The built-in course", "내장 코스").into(), String::new())
                }
                Some(course) => (last_name(Some(&course.root)), cx.tr("course", "코스").into()),
                None => (last_name(Some(&scene.shader)), last_name(scene.shader.parent())),
            };
            Entry { scene, title, detail }
        };
        let others = recent.iter().cloned().chain(Course::embedded().scenes(reader).into_iter().take(1));
        // A site has one course, or one lone shader.
        let is_lone_site = !IS_DESKTOP && cx.playground.place().course.is_none();
        let others = others.filter(|_| IS_DESKTOP);
        let scenes = if is_lone_site { vec![cx.playground.place().clone()] } else { course.scenes(reader) };
        Self {
            others: others.filter(|scene| scene.course.as_ref() != Some(&course)).map(other).collect(),
            course: scenes.into_iter().map(titled).collect(),
        }
    }
}

/// Shows only for a shader that leaves a choice.
pub fn entry_menu(ui: &mut Ui, cx: &mut Cx) {
    let Some(choices @ [current, _, ..]) = cx.playground.scene().map(|scene| &scene.entry_choices[..]) else { return };
    let button = match FileKind::Json.matches(&cx.playground.place().shader) {
        true => widgets::drop_down(ui, current, cx.tr("Shader", "셰이더")),
        false => widgets::drop_down(ui, format!("{current}()"), cx.tr("Entry point", "진입점")),
    };
    widgets::menu(&button).show(|ui| {
        let mut sorted: Vec<_> = choices.iter().collect();
        sorted.sort();
        widgets::menu_list(ui, |ui| {
            for entry in sorted {
                if ui.selectable_label(entry == current, entry).clicked() {
                    cx.send(Command::UseEntry(entry.clone()));
                }
            }
        });
    });
}
