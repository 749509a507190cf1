//! What was guessed about a shader, and the offer of guessed values where its fields are all zero.

use std::path::PathBuf;

use egui::{Align2, Area, CollapsingHeader, Rect, RichText, ScrollArea, Ui};

use super::icons::Icon;
use super::{Cx, problems, theme, widgets};
use crate::assumption::Assumption;
use crate::diagnostic::MAX_REPORTED;
use crate::playground::Command;
use crate::preset::Settings;
use crate::scene::Scene;

/// Of the pane, so that the fields stay in view under an open list.
const LIST_SHARE: f32 = 0.4;

/// A fold with the guesses that a name does not make obvious.
pub fn list(ui: &mut Ui, cx: &Cx, scene: &Scene) {
    let guesses: Vec<_> = scene.assumptions.iter().filter(|guess| !guess.is_obvious).collect();
    if guesses.is_empty() {
        return;
    }
    let title = format!("{} ({})", cx.tr("Guessed from the shader", "셰이더를 보고 추측한 것"), guesses.len());
    let title = RichText::new(title).color(theme::palette(ui).weak);
    let height = ui.available_height() * LIST_SHARE;
    CollapsingHeader::new(title).id_salt("guessed").icon(arrow).show_unindented(ui, |ui| {
        ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show(ui, |ui| {
            // Clear of the scroll bar.
            ui.set_max_width(ui.available_width() - 10.0);
            guesses.into_iter().take(MAX_REPORTED).for_each(|guess| describe(ui, cx, guess));
        });
    });
}

fn arrow(ui: &mut Ui, openness: f32, response: &egui::Response) {
    let rect = Rect::from_center_size(response.rect.center(), egui::Vec2::splat(11.0));
    if openness > 0.5 { Icon::Down } else { Icon::Right }.paint(ui.painter(), rect, theme::palette(ui).weak);
}

pub fn describe(ui: &mut Ui, cx: &Cx, guess: &Assumption) {
    let text = format!("`{}`: {}", guess.subject, cx.playground.language().pick(&guess.english, &guess.korean));
    ui.label(problems::with_code(ui, &text, theme::palette(ui).text));
}

#[derive(Default)]
pub struct GuessOffer {
    /// The shader for which it was last answered.
    answered: Option<PathBuf>,
}

impl GuessOffer {
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx, picture: Rect) {
        let playground = cx.playground;
        let shader = &playground.place().shader;
        let is_untouched = self.answered.as_ref() != Some(shader) && playground.settings().values.is_empty();
        let guesses = playground.scene().filter(|_| is_untouched).map(|scene| scene.guesses());
        let Some(values) = guesses.filter(|values| !values.is_empty()) else { return };
        let area = Area::new(egui::Id::unique("guess")).pivot(Align2::CENTER_TOP).constrain_to(picture);
        area.fixed_pos(picture.center_top() + egui::vec2(0.0, 12.0)).show(ui.ctx(), |ui| {
            theme::card(ui).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(cx.tr("This shader's fields start at 0.", "이 셰이더의 필드는 0에서 시작합니다."));
                    let is_taken = widgets::primary_button(ui, cx.tr("Guess values", "값 추측하기")).clicked();
                    if is_taken {
                        cx.send(Command::Adopt(Settings { values, ..playground.settings().clone() }));
                    }
                    if widgets::icon_button(ui, Icon::Close, cx.tr("Leave them", "그대로 두기")).clicked() || is_taken
                    {
                        self.answered = Some(shader.clone());
                    }
                });
            });
        });
    }
}
