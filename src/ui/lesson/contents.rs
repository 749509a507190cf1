//! Ways around a lesson: its cover, its list of steps and the bar of progress.

use egui::{Button, Rect, RichText, ScrollArea, Sense, Sides, Ui, WidgetInfo, vec2};

use crate::course::lesson::Lesson;
use crate::playground::Command;
use crate::task::Task;
use crate::ui::task::Homework;
use crate::ui::theme::palette;
use crate::ui::{Cx, markdown, widgets};

/// Before the lesson is started. The picture is still the user's own, since a step would reset it.
pub fn cover(ui: &mut Ui, cx: &mut Cx, lesson: &Lesson) {
    widgets::caption(ui, cx.tr("Lesson", "수업"));
    markdown::heading(ui, cx, title(cx, lesson), 23.0);
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        if widgets::primary_button(ui, cx.tr("Start the lesson", "첫 단계 시작")).clicked() {
            cx.send(Command::NextStep);
        }
        ui.weak(cx.tr("or press the right arrow", "또는 오른쪽 화살표 키"));
    });
    ui.add_space(4.0);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        step_list(ui, cx, lesson, None);
        ui.add_space(6.0);
        Homework::button(ui, cx);
    });
}

/// `buttons` go on its right, laid out from right to left.
pub fn header(ui: &mut Ui, cx: &mut Cx, lesson: &Lesson, index: usize, buttons: impl FnOnce(&mut Ui, &mut Cx)) {
    let title = RichText::new(title(cx, lesson)).color(palette(ui).weak);
    let name = cx.tr("Steps", "단계 목록");
    let (button, _) = Sides::new().shrink_left().show(
        ui,
        |ui| {
            // In line with the text below.
            ui.spacing_mut().button_padding.x = 1.0;
            widgets::drop_down(ui, title, name)
        },
        |ui| {
            buttons(ui, cx);
            ui.weak(format!("{} / {}", index + 1, lesson.steps.len()))
        },
    );
    widgets::menu(&button).width(ui.available_width()).show(|ui| {
        widgets::menu_list(ui, |ui| step_list(ui, cx, lesson, Some(index)));
    });
    ui.add_space(-ui.spacing().item_spacing.y);
    progress(ui, cx, lesson, index);
    ui.add_space(-2.0);
}

fn title<'a>(cx: &Cx<'a>, lesson: &'a Lesson) -> &'a str {
    if lesson.title.is_empty() { &cx.playground.place().name } else { &lesson.title }
}

fn numbered(lesson: &Lesson, index: usize) -> String {
    format!("{}. {}", index + 1, lesson.steps[index].title.replace('`', ""))
}

fn step_list(ui: &mut Ui, cx: &mut Cx, lesson: &Lesson, current: Option<usize>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let (playground, path) = (cx.playground, cx.playground.path());
    let short = lesson.steps.iter().filter(|step| step.is_short).count();
    if short > 0 {
        let name = cx.tr("Only the short path", "짧은 경로만");
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().button_padding.x);
            if widgets::switch(ui, playground.walks_short_path(), name).clicked() {
                cx.send(Command::ShortPath(!playground.walks_short_path()));
            }
            ui.weak(format!("{name} ({short} / {})", lesson.steps.len()));
        });
    }
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
        for (index, step) in lesson.steps.iter().enumerate() {
            let title = RichText::new(numbered(lesson, index));
            let title = if path.contains(&index) { title } else { title.color(palette(ui).weak.gamma_multiply(0.6)) };
            let mut button = Button::selectable(current == Some(index), title).wrap();
            if let Some(task) = Task::of(playground.place(), index, step) {
                button = button.right_text(match playground.has_passed(&task.id) {
                    true => RichText::new(cx.tr("passed", "통과")).small().color(palette(ui).accent),
                    false => RichText::new(cx.tr("task", "과제")).small().color(palette(ui).warning),
                });
            }
            if ui.add(button).accessible_name(numbered(lesson, index)).clicked() {
                cx.send(Command::LessonStep(index));
            }
        }
    });
}

/// A segment for each step, to click.
fn progress(ui: &mut Ui, cx: &mut Cx, lesson: &Lesson, current: usize) {
    let (bar, response) = ui.allocate_exact_size(vec2(ui.available_width(), 12.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::ProgressIndicator, true, cx.tr("Progress", "진행")));
    let (palette, steps) = (palette(ui), lesson.steps.len());
    let width = bar.width() / steps as f32;
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let pointed = pointer.map(|pointer| (((pointer.x - bar.left()) / width) as usize).min(steps - 1));
    let path = cx.playground.path();
    for index in 0..steps {
        let height = if path.binary_search(&index).is_ok() { 4.0 } else { 1.0 };
        let size = vec2(width - (width / 4.0).min(3.0), if pointed == Some(index) { 8.0 } else { height });
        let rect = Rect::from_center_size(bar.left_center() + vec2((index as f32 + 0.5) * width, 0.0), size);
        ui.painter().rect_filled(rect, 2, if index <= current { palette.accent } else { palette.control_hovered });
    }
    if let Some(index) = pointed
        && response.on_hover_text_at_pointer(numbered(lesson, index)).clicked()
    {
        cx.send(Command::LessonStep(index));
    }
}
