//! A student's code and picture, over the whole window.

use egui::{
    Align, CentralPanel, Id, Label, Layout, Panel, Rect, RichText, ScrollArea, Sense, TextStyle, Ui, UiBuilder, Vec2,
};

use crate::protocol::wall::{Excerpt, Projected};
use crate::ui::code::CodeView;
use crate::ui::layout::{bar, filled};
use crate::ui::picture::fit;
use crate::ui::theme::{self, palette};
use crate::ui::{Cx, widgets};

/// Of the code, in points, for a window of 1280. It is read from the back of the room.
const TYPE_SIZE: f32 = 18.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Back,
    /// These two only from the teacher.
    OpenWall,
    ShowName(bool),
}

#[derive(Clone, Copy)]
pub enum Picture {
    Awaited,
    /// With its size.
    Texture(egui::TextureId, Vec2),
    /// It plays under the interface.
    Video,
}

#[derive(Default)]
pub struct ProjectedPanel {
    code: Vec<Excerpt>,
    views: Vec<CodeView>,
}

impl ProjectedPanel {
    /// Also returns the place that it leaves open for the video.
    pub fn show(
        &mut self,
        ui: &Ui,
        cx: &Cx,
        work: &Projected,
        picture: Picture,
        is_teacher: bool,
    ) -> (Option<Answer>, Option<Rect>) {
        if self.code != work.code {
            self.code.clone_from(&work.code);
            self.views = self.code.iter().map(|excerpt| CodeView::numbered(excerpt.lines.clone())).collect();
        }
        let (mut answer, mut video) = (None, None);
        let is_escaped = super::cover(ui, Id::unique(("projected", work.serial)), |ui| {
            let size = ui.available_size();
            Panel::top("projected bar").frame(bar(ui)).show(ui, |ui| answer = heading(ui, cx, work, is_teacher));
            let panel = match size.x > size.y {
                true => Panel::left("projected code").exact_size(size.x * 0.5),
                false => Panel::bottom("projected code below").exact_size(size.y * 0.55),
            };
            if !self.views.is_empty() {
                let type_size = (TYPE_SIZE * size.x / 1280.0).clamp(12.0, 28.0);
                panel
                    .resizable(false)
                    .frame(theme::pane(ui))
                    .show(ui, |ui| filled(ui, |ui| self.code(ui, cx, type_size)));
            }
            CentralPanel::no_frame().show(ui, |ui| video = picture_pane(ui, cx, work, picture));
        });
        (answer.or(is_escaped.then_some(Answer::Back)), video)
    }

    fn code(&mut self, ui: &mut Ui, cx: &Cx, type_size: f32) {
        ui.style_mut().text_styles.insert(TextStyle::Monospace, egui::FontId::monospace(type_size));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (excerpt, view) in self.code.iter().zip(&mut self.views) {
                ui.weak(excerpt.title.as_deref().unwrap_or(cx.tr("Values", "값")));
                view.show(ui, Sense::hover());
                ui.add_space(12.0);
            }
        });
    }
}

fn heading(ui: &mut Ui, cx: &Cx, work: &Projected, is_teacher: bool) -> Option<Answer> {
    let mut answer = None;
    let is_narrow = ui.available_width() < 560.0;
    let title = |ui: &mut Ui| {
        let whose = work.name.as_deref().unwrap_or(cx.tr("A student’s work", "학생의 작업"));
        ui.add(Label::new(RichText::new(whose).size(18.0).color(palette(ui).strong)).truncate());
        ui.add(Label::new(RichText::new(&work.scene).weak()).truncate());
    };
    if is_narrow && is_teacher {
        ui.horizontal(title);
    }
    let buttons = |ui: &mut Ui| {
        let back = if is_teacher {
            cx.tr("Back to the lesson", "수업으로 돌아가기")
        } else {
            cx.tr("Hide", "숨기기")
        };
        if widgets::primary_button(ui, back).clicked() {
            answer = Some(Answer::Back);
        }
        if is_teacher && ui.button(cx.tr("Wall", "현황판")).clicked() {
            answer = Some(Answer::OpenWall);
        }
        let is_named = work.name.is_some();
        let name =
            if is_named { cx.tr("Hide the name", "이름 숨기기") } else { cx.tr("Show the name", "이름 공개") };
        if is_teacher && ui.button(name).clicked() {
            answer = Some(Answer::ShowName(!is_named));
        }
        if !(is_narrow && is_teacher) {
            ui.with_layout(Layout::left_to_right(Align::Center), title);
        }
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons));
    answer
}

fn picture_pane(ui: &mut Ui, cx: &Cx, work: &Projected, picture: Picture) -> Option<Rect> {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let picture = if work.has_picture { picture } else { Picture::Awaited };
    if !matches!(picture, Picture::Video) {
        ui.painter().rect_filled(rect, 0, palette(ui).stage);
    }
    match picture {
        Picture::Video => {}
        Picture::Texture(texture, size) => egui::Image::new((texture, size)).paint_at(ui, fit(size.x / size.y, rect)),
        Picture::Awaited => {
            let text = match &work.problem {
                Some(problem) => {
                    let place = work.problem_place.as_ref().map(|place| format!("\n{place}")).unwrap_or_default();
                    RichText::new(format!("{}{place}", cx.say(problem))).size(18.0).color(palette(ui).error)
                }
                None => RichText::new(cx.tr("Building…", "빌드 중…")).weak(),
            };
            let middle = Layout::centered_and_justified(egui::Direction::TopDown);
            ui.new_child(UiBuilder::new().max_rect(rect.shrink(24.0)).layout(middle)).add(Label::new(text).wrap());
            return None;
        }
    }
    let name = cx.tr("The student’s picture", "학생의 화면");
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name));
    matches!(picture, Picture::Video).then_some(rect)
}
