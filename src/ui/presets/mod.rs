//! Presets: a row of chips in the right pane, and a menu in the top bar.

mod dialog;

use egui::text::LayoutJob;
use egui::{Align, Button, Event, FontId, Label, Layout, Response, RichText, ScrollArea, Ui};

use self::dialog::Dialog;
use super::icons::Icon;
use super::shortcuts::Action;
use super::theme::palette;
use super::{Cx, widgets};
use crate::animation::BLEND_SECONDS;
use crate::playground::Command;
use crate::preset::Preset;

/// In points, beside the buttons of a preset that has been changed.
const ROOM_FOR_CAPTION: f32 = 250.0;

pub struct Presets {
    blend_seconds: f64,
    dialog: Option<Dialog>,
    /// Whether the copy of the built-in course that `dialog` waits for has been offered.
    has_offered_copy: bool,
}

impl Default for Presets {
    fn default() -> Self {
        Self { blend_seconds: BLEND_SECONDS, dialog: None, has_offered_copy: false }
    }
}

impl Presets {
    /// Without a current preset, asks for a name.
    pub fn save(&mut self, cx: &mut Cx) {
        self.dialog = Some(cx.playground.preset_name().map_or(Dialog::SaveAs(String::new()), |_| Dialog::Save));
    }

    pub fn save_as(&mut self) {
        self.dialog = Some(Dialog::SaveAs(String::new()));
    }

    /// `height` is the most that the chips may take; with none they are left to the top bar's menu.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, height: Option<f32>) {
        ui.horizontal(|ui| {
            if !cx.playground.is_modified() || ui.available_width() > ROOM_FOR_CAPTION {
                widgets::caption(ui, cx.tr("Presets", "프리셋"));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let more = widgets::icon_button(ui, Icon::More, cx.tr("More for presets", "프리셋 메뉴"));
                widgets::menu(&more).show(|ui| self.actions(ui, cx, cx.playground.preset_name()));
                Action::SavePresetAs.button(ui, cx, Icon::Plus);
                if cx.playground.is_modified() {
                    if widgets::tab(ui, false, cx.tr("Revert", "되돌리기")).clicked() {
                        revert(cx);
                    }
                    Action::SavePreset.attach(widgets::primary_button(ui, cx.tr("Save", "저장")), cx);
                }
            });
        });
        let Some(height) = height else { return };
        // Above the chips, so that they stay under the pointer from one preset to the next.
        if let Some(note) = note(cx) {
            let mut job = LayoutJob::simple_singleline(note.into(), FontId::proportional(13.0), palette(ui).weak);
            job.wrap.max_rows = 3;
            ui.add(Label::new(job).wrap());
        }
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing = [4.0; 2].into();
                ui.spacing_mut().interact_size.y = 22.0;
                ui.horizontal_wrapped(|ui| {
                    for name in names(cx) {
                        let is_current = cx.playground.preset_name() == name;
                        let chip = Button::new(label(ui, cx, name).size(13.0)).selected(is_current).corner_radius(11);
                        self.choice(ui.add(chip), cx, name);
                    }
                });
            },
        );
    }

    /// The top bar's.
    pub fn menu(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let mark = if cx.playground.is_modified() { " •" } else { "" };
        let current = cx.playground.preset_name().unwrap_or(cx.tr("defaults", "기본값"));
        let button = widgets::drop_down(ui, format!("{current}{mark}"), cx.tr("Preset", "프리셋"));
        widgets::menu(&button).show(|ui| {
            ui.set_min_width(240.0);
            widgets::menu_list(ui, |ui| {
                for name in names(cx) {
                    let item = Button::selectable(cx.playground.preset_name() == name, label(ui, cx, name));
                    self.choice(ui.add(item), cx, name);
                }
            });
            ui.separator();
            self.actions(ui, cx, cx.playground.preset_name());
        });
    }

    fn choice(&mut self, response: Response, cx: &mut Cx, name: Option<&str>) {
        let note = match name.and_then(|name| cx.playground.catalog().presets.get(name)) {
            Some(Ok(preset)) => note_of(preset, cx).map(Into::into),
            Some(Err(problem)) => Some(cx.say(&problem.message)),
            None => None,
        };
        let response = if let Some(note) = note { response.on_hover_text(note) } else { response };
        let (preset, seconds) = (name.map(str::to_owned), self.blend_seconds);
        // Under a slow picture, Shift may be up again by the time that the click is seen.
        let is_shifted = |event: &Event| matches!(event, Event::PointerButton { modifiers, .. } if modifiers.shift);
        let mut blends = response.clicked() && response.ctx.input(|input| input.events.iter().any(is_shifted));
        egui::Popup::context_menu(&response).style(widgets::menu_style).show(|ui| {
            let item = Button::new(cx.tr("Blend into this", "서서히 넘어가기"))
                .shortcut_text(cx.tr("Shift+click", "Shift+클릭"));
            blends |= ui.add(item).clicked();
            name.into_iter().for_each(|name| self.file_actions(ui, cx, name));
        });
        if blends {
            cx.send(Command::Blend { preset, seconds });
        } else if response.clicked() {
            cx.send(Command::UsePreset(preset));
        }
    }

    fn blend_length(&mut self, ui: &mut Ui, cx: &Cx) {
        ui.menu_button(cx.tr("Length of a blend", "넘어가는 시간"), |ui| {
            for seconds in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0] {
                ui.selectable_value(&mut self.blend_seconds, seconds, format!("{seconds}{}", cx.tr(" s", "초")));
            }
        });
    }

    fn actions(&mut self, ui: &mut Ui, cx: &mut Cx, name: Option<&str>) {
        ui.add_enabled_ui(cx.playground.is_modified(), |ui| {
            Action::SavePreset.menu_item(ui, cx);
            if ui.button(cx.tr("Revert my changes", "변경 사항 되돌리기")).clicked() {
                revert(cx);
            }
        });
        Action::SavePresetAs.menu_item(ui, cx);
        if let Some(name) = name {
            self.file_actions(ui, cx, name);
        }
        self.blend_length(ui, cx);
    }

    fn file_actions(&mut self, ui: &mut Ui, cx: &mut Cx, name: &str) {
        if ui.button(cx.tr("Rename…", "이름 바꾸기…")).clicked() {
            self.dialog = Some(Dialog::Rename { from: name.to_owned(), to: name.to_owned() });
        }
        if ui.button(cx.tr("Delete", "삭제")).clicked() {
            self.dialog = Some(Dialog::Delete(name.to_owned()));
        }
    }

    /// Carries out what was asked for, once there is a folder to do it in.
    pub fn dialog(&mut self, ui: &Ui, cx: &mut Cx) {
        let Some(dialog) = &mut self.dialog else { return };
        let is_over = if cx.playground.place().is_embedded() {
            let was_refused = self.has_offered_copy && !cx.panes.offer_copy;
            (cx.panes.offer_copy, self.has_offered_copy) = (!was_refused, true);
            was_refused
        } else {
            !cx.playground.is_opening() && dialog.show(ui, cx)
        };
        if is_over {
            (self.dialog, self.has_offered_copy) = (None, false);
        }
    }
}

/// The current preset's note, if it has one.
fn note<'a>(cx: &Cx<'a>) -> Option<&'a str> {
    note_of(cx.playground.catalog().presets.get(cx.playground.preset_name()?)?.as_ref().ok()?, cx)
}

fn note_of<'a>(preset: &'a Preset, cx: &Cx) -> Option<&'a str> {
    cx.playground.language().prefer(preset.note(), preset.korean_note())
}

/// Goes round the list, leaving out broken ones.
pub fn step(cx: &mut Cx, forward: bool) {
    let presets = &cx.playground.catalog().presets;
    let usable: Vec<_> = names(cx).filter(|name| name.is_none_or(|name| presets[name].is_ok())).collect();
    let at = usable.iter().position(|name| *name == cx.playground.preset_name()).unwrap_or(0);
    let next = usable[(at + if forward { 1 } else { usable.len() - 1 }) % usable.len()];
    cx.send(Command::UsePreset(next.map(str::to_owned)));
}

fn revert(cx: &mut Cx) {
    let kept = cx.playground.preset_name().filter(|name| cx.playground.catalog().presets.contains_key(*name));
    cx.send(Command::UsePreset(kept.map(str::to_owned)));
}

/// None, for the defaults, comes first.
fn names<'a>(cx: &Cx<'a>) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
    std::iter::once(None).chain(cx.playground.catalog().presets.keys().map(|name| Some(name.as_str())))
}

fn label(ui: &Ui, cx: &Cx, name: Option<&str>) -> RichText {
    let text = RichText::new(name.unwrap_or(cx.tr("defaults", "기본값")));
    let is_broken = name.is_some_and(|name| cx.playground.catalog().presets[name].is_err());
    if is_broken { text.color(palette(ui).error) } else { text }
}
