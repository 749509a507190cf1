//! Errors and warnings, along the bottom edge of the last good picture. They cover it and never resize it.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Frame, Label, Layout, Margin, Rect, RichText, ScrollArea, Stroke, TextStyle, Ui, UiBuilder};

use super::icons::Icon;
use super::teacher_note::Screen;
use super::theme::{RADIUS, palette};
use super::{Cx, widgets};
use crate::diagnostic::{Diagnostic, Span};
use crate::file_kind::FileKind;

/// The most of the picture's height that they may cover.
const SHARE: f32 = 0.4;

#[derive(Default)]
pub struct Problems {
    shows_warnings: bool,
    /// As it last turned out.
    height: f32,
}

impl Problems {
    /// The part of the picture that they leave.
    pub fn uncovered(&self, picture: Rect) -> Rect {
        picture.with_max_y(picture.bottom() - self.height)
    }

    /// A bare window shows only errors.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, picture: Rect, is_bare: bool) {
        let all = cx.playground.diagnostics();
        let (errors, warnings) = all.split_at(all.partition_point(Diagnostic::is_error));
        let warnings = if is_bare { &[] } else { warnings };
        if errors.is_empty() && warnings.is_empty() {
            self.height = 0.0;
            return;
        }
        let palette = palette(ui);
        let place = Rect::from_x_y_ranges(picture.x_range(), picture.bottom() - self.height..=f32::INFINITY);
        let ui = &mut ui.new_child(
            UiBuilder::new().id_salt("problems").max_rect(place).sense(egui::Sense::CLICK | egui::Sense::DRAG),
        );
        ui.shrink_clip_rect(picture);
        let frame = Frame::new().fill(palette.pane.gamma_multiply(0.97)).inner_margin(Margin::symmetric(14, 8));
        let shown = frame.show(ui, |ui| {
            let scroll = ScrollArea::vertical().max_height((picture.height() * SHARE - 16.0).max(24.0));
            scroll.min_scrolled_height(0.0).auto_shrink([false, true]).show(ui, |ui| {
                if errors.len() > 1 {
                    let count = errors.len();
                    let text = cx.playground.language().pick(format!("{count} errors"), format!("오류 {count}개"));
                    ui.label(RichText::new(text).color(palette.error));
                }
                errors.iter().for_each(|problem| show_problem(ui, cx, problem, is_bare));
                if !warnings.is_empty() {
                    self.warnings(ui, cx, warnings);
                }
            });
        });
        let rect = shown.response.rect;
        let colour = if errors.is_empty() { palette.warning } else { palette.error };
        ui.painter().hline(rect.x_range(), rect.top() + 1.0, (2.0, colour));
        if (std::mem::replace(&mut self.height, rect.height()) - self.height).abs() > 0.5 {
            ui.ctx().request_discard("the problems changed height");
            ui.ctx().request_repaint();
        }
    }

    fn warnings(&mut self, ui: &mut Ui, cx: &mut Cx, warnings: &[Diagnostic]) {
        let count = warnings.len();
        let english = format!("{count} warning{}", if count == 1 { "" } else { "s" });
        let text = RichText::new(cx.playground.language().pick(english, format!("경고 {count}개")));
        ui.horizontal(|ui| {
            let name = cx.tr("Show or hide the warnings", "경고 보이기 / 숨기기");
            self.shows_warnings ^= widgets::drop_down(ui, text.color(palette(ui).warning), name).clicked();
            if !self.shows_warnings {
                ui.add(Label::new(with_code(ui, &cx.say(&warnings[0].message), palette(ui).weak)).truncate());
            }
        });
        if self.shows_warnings {
            warnings.iter().for_each(|problem| show_problem(ui, cx, problem, false));
        }
    }
}

fn show_problem(ui: &mut Ui, cx: &mut Cx, problem: &Diagnostic, is_bare: bool) {
    let palette = palette(ui);
    let colour = if problem.is_error() { palette.error } else { palette.warning };
    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
        widgets::icon(ui, Icon::Warning, colour);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.add(Label::new(with_code(ui, &cx.say(&problem.message), palette.strong)).selectable(true));
            if let Some(file) = &problem.file {
                let (line, column) = problem.span.as_ref().map_or((1, 1), |span| (span.line, span.column));
                let place = RichText::new(short_location(cx, problem)).monospace();
                if is_bare {
                    ui.weak(place);
                } else if ui.link(place).on_hover_text(file.display().to_string()).clicked() {
                    cx.reveal(file.clone(), line, column);
                }
            }
            // A lesson's line may be one of the teacher's notes.
            let is_private = cx.screen == Screen::Projector
                && problem.file.as_deref().and_then(FileKind::of) == Some(FileKind::Lesson);
            if let Some(span) = problem.span.as_ref().filter(|_| !is_private) {
                let well = Frame::new().fill(palette.well).corner_radius(RADIUS).inner_margin(Margin::symmetric(8, 5));
                well.show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.label(excerpt(ui, span, colour))
                });
            }
            if !is_bare && problem.span.is_none() && is_unwritten(cx, problem) {
                ui.weak(cx.tr(
                    "Save it from any editor, or click its name to write it here.",
                    "아무 편집기에서나 저장하거나, 이름을 눌러 여기에서 작성하세요.",
                ));
            }
            problem.hints.iter().for_each(|hint| _ = ui.label(with_code(ui, &cx.say(hint), palette.weak)));
        });
    });
}

/// Whether the problem is about a main shader that has yet to be saved.
fn is_unwritten(cx: &Cx, problem: &Diagnostic) -> bool {
    let shader = &cx.playground.place().shader;
    problem.file.as_ref() == Some(shader) && !crate::sources::is_embedded(shader) && !crate::sources::exists(shader)
}

/// What stands between backticks is set as code.
pub fn with_code(ui: &Ui, text: &str, colour: egui::Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    let styles = [(TextStyle::Body, colour), (TextStyle::Monospace, palette(ui).syntax.function)];
    let pieces = text.splitn(text.matches('`').count() / 2 * 2 + 1, '`');
    for (piece, (style, colour)) in pieces.zip(styles.iter().cycle()) {
        job.append(
            piece,
            0.0,
            TextFormat { valign: Align::Center, ..TextFormat::simple(style.resolve(ui.style()), *colour) },
        );
    }
    job
}

/// `file:line:column`, from the course's root or the shader's folder.
fn short_location(cx: &Cx, problem: &Diagnostic) -> String {
    let place = cx.playground.place();
    let root = place.course.as_ref().map(|course| course.root.as_path()).or(place.shader.parent());
    let inside = problem.file.as_ref().zip(root).and_then(|(file, root)| file.strip_prefix(root).ok());
    inside.map_or_else(|| problem.location(), |file| problem.clone().in_file(file).location()).unwrap_or_default()
}

fn excerpt(ui: &Ui, span: &Span, colour: egui::Color32) -> LayoutJob {
    let palette = palette(ui);
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), palette.text);
    let marked = TextFormat {
        color: palette.strong,
        background: colour.gamma_multiply(0.25),
        underline: Stroke::new(2.0, colour),
        ..plain.clone()
    };
    let mut characters = span.excerpt.chars();
    let before: String = characters.by_ref().take(span.excerpt_offset).collect();
    let at: String = characters.by_ref().take(span.length).collect();
    let mut job = LayoutJob::default();
    job.append(&format!("{}  ", span.line), 0.0, TextFormat { color: palette.weak, ..plain.clone() });
    job.append(before.trim_start(), 0.0, plain.clone());
    job.append(if at.is_empty() { " " } else { &at }, 0.0, marked);
    job.append(characters.as_str(), 0.0, plain);
    job
}
