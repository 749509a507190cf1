//! The layout for a phone: the picture, and under it one pane at a time.

use egui::{Align, Frame, Layout, Panel, Ui};

use super::arrangement::Pane;
use super::icons::Icon;
use super::layout::{bar, filled};
use super::shortcuts::Action;
use super::{Cx, Workbench, fields, theme, widgets};
use crate::trace::Target;

/// At these widths in points no pane fits beside the picture, and the tabs fit under it.
pub const NARROW: std::ops::Range<f32> = 240.0..520.0;
/// Of the height between the bars.
const PANE_SHARE: f32 = 0.6;
/// With less than this, as over a keyboard, the pane takes nearly all.
const SHORT: f32 = 380.0;

#[derive(Default)]
pub struct Narrow {
    /// None until the reader chooses; then none again within it, for the picture alone.
    chosen: Option<Option<Action>>,
    traced: Option<Target>,
}

impl Workbench {
    pub(super) fn narrow_panes(&mut self, ui: &mut Ui, cx: &mut Cx) {
        // An error's place, or a lesson's code, has been asked for.
        if cx.panes.editor {
            self.narrow.chosen = Some(Some(Action::Editor));
        }
        // A thread has been picked in the inspector.
        let before = std::mem::replace(&mut self.narrow.traced, cx.playground.traced().cloned());
        if self.narrow.traced.is_some()
            && self.narrow.traced != before
            && self.narrow.chosen == Some(Some(Action::Inspector))
        {
            self.narrow.chosen = Some(Some(Action::Debugger));
        }
        let is_debugging = cx.playground.debugging().is_some();
        self.narrow.chosen.take_if(|tab| *tab == Some(Action::Debugger) && !is_debugging);
        let has_lesson = cx.playground.lesson().is_some();
        let tabs = [Action::Lesson, Action::Fields, Action::Editor, Action::Debugger, Action::Inspector];
        let tabs = &tabs[usize::from(!has_lesson)..];
        let mut shown =
            self.narrow.chosen.unwrap_or(Some(tabs[0])).map(|tab| if tabs.contains(&tab) { tab } else { tabs[0] });

        Panel::top("top bar").frame(bar(ui)).show(ui, |ui| self.narrow_top_bar(ui, cx));
        self.class.bar(ui, cx);
        Panel::bottom("tabs").frame(bar(ui)).show(ui, |ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 0.0);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            ui.style_mut().override_text_style = Some(egui::TextStyle::Small).filter(|_| tabs.len() > 4);
            ui.columns(tabs.len(), |columns| {
                for (ui, &tab) in columns.iter_mut().zip(tabs) {
                    if ui
                        .vertical_centered_justified(|ui| widgets::tab(ui, shown == Some(tab), tab.name(cx)))
                        .inner
                        .clicked()
                    {
                        shown = Some(tab).filter(|_| shown != Some(tab));
                        self.narrow.chosen = Some(shown);
                        if shown == Some(Action::Debugger) && !is_debugging {
                            cx.actions.push(Action::Debugger);
                        }
                    }
                }
            })
        });
        cx.panes.editor = shown == Some(Action::Editor);
        cx.panes.inspector |= shown == Some(Action::Inspector);

        let height = ui.available_height();
        let is_short = height < SHORT && shown.is_some();
        if let Some(tab) = shown {
            let panel = Panel::bottom("one pane").frame(Frame::new().fill(theme::palette(ui).pane));
            let panel = panel.exact_size(height * if is_short { 0.75 } else { PANE_SHARE });
            panel.show(ui, |ui| filled(ui, |ui| self.one_pane(ui, cx, tab)));
        }
        if !is_short {
            Panel::bottom("transport")
                .frame(bar(ui))
                .show(ui, |ui| self.transport.show(ui, cx, self.keyboard.is_flying()));
            self.keyframes.show(ui, cx);
        }
        if shown.is_none() {
            fields::strip::show(ui, cx);
        }
    }

    fn one_pane(&mut self, ui: &mut Ui, cx: &mut Cx, tab: Action) {
        let pane = match tab {
            Action::Lesson => Pane::Lesson,
            Action::Fields => Pane::Fields,
            Action::Editor => Pane::Editor,
            Action::Debugger => Pane::Debugger,
            _ => Pane::Inspector,
        };
        if pane == Pane::Editor && cx.playground.traced().is_some() {
            Panel::bottom("steps").frame(bar(ui)).show(ui, |ui| self.debugger.show_steps(ui, cx));
        }
        self.pane(ui, cx, pane);
        // Its own button has closed it.
        if tab == Action::Inspector && !cx.panes.inspector {
            self.narrow.chosen = None;
        }
    }

    fn narrow_top_bar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                widgets::menu(&widgets::icon_button(ui, Icon::More, cx.tr("More", "더 보기"))).show(|ui| {
                    Action::Pen.menu_item(ui, cx);
                    let actions = [Action::Language, Action::Theme, Action::Screenshot, Action::Export, Action::Help];
                    actions.into_iter().for_each(|action| action.menu_item(ui, cx));
                });
                self.class.button(ui, cx, self.stored.as_ref().map(|(folder, _)| folder.as_path()));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.what_is_open(ui, cx, false));
            });
        });
    }
}
