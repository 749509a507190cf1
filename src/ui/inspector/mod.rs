//! The inspector: a look inside the running scene. `docs/inspector.md` describes each view.

mod buffer;
mod byte_map;
mod compare;
pub(super) mod controls;
mod gauge;
mod layout;
mod plot;
mod probe;
mod resources;
pub(super) mod row;
mod texture;
mod timing;
mod translation;
mod unrounded;
mod variables;
mod wipe;
mod writer;

use egui::{Align, Layout, Rect, Response, Ui};

use self::layout::LayoutView;
use self::probe::Probe;
use self::resources::ResourceView;
use self::translation::TranslationView;
use self::variables::VariableView;
use self::wipe::Wipe;
use super::icons::Icon;
use super::{Cx, widgets};
use crate::course::SceneRef;
use crate::player::Timings;
use crate::playground::{Command, Comparison, Inspection, InspectorTab as Tab, StepView};
use crate::protocol::View;

/// With less room than this, the tabs become a list.
const TABS_WIDTH: f32 = 460.0;

#[derive(Default)]
pub struct Inspector {
    tab: Tab,
    views: Views,
    /// The scene that the views are of.
    place: Option<SceneRef>,
    steps_seen: u64,
    /// As it was last asked for. A class changes it too.
    view: View,
    was_open: bool,
    /// Then the next step closes it.
    opened_by_step: bool,
    /// While anything shown follows the picture.
    watcher: Option<egui::Context>,
}

/// Dropping these frees all that the inspector holds on the GPU.
#[derive(Default)]
struct Views {
    resources: ResourceView,
    variables: VariableView,
    layout: LayoutView,
    translation: TranslationView,
    comparison: Option<Comparison>,
    wipe: Wipe,
    probe: Probe,
}

impl Inspector {
    /// Once a frame, open or not: follows the lesson, and tells the playground what the views need.
    pub fn prepare(&mut self, ui: &Ui, cx: &mut Cx, is_bare: bool) {
        let playground = cx.playground;
        if self.was_open && !cx.panes.inspector {
            (self.views, self.opened_by_step) = Default::default();
        }
        if self.place.as_ref() != Some(playground.place()) {
            self.place = Some(playground.place().clone());
            self.end_step(cx);
        }
        if std::mem::replace(&mut self.steps_seen, playground.steps_started()) != playground.steps_started() {
            self.end_step(cx);
            self.start_step(cx);
        }
        self.was_open = cx.panes.inspector;
        let is_open = cx.panes.inspector && !is_bare;

        let Views { resources, variables, comparison, .. } = &mut self.views;
        if self.view != View::of(playground.inspection()) {
            let inspection = playground.inspection().clone();
            (variables.shown, *comparison) = (inspection.shown, inspection.comparison);
        }
        variables.follow(ui, cx);
        let wanted = Inspection {
            after_pass: resources.after_pass(playground).filter(|_| is_open && self.tab == Tab::Resources),
            shown: variables.shown.clone(),
            look: variables.shown.as_ref().map(|_| variables.gauge.look).unwrap_or_default(),
            is_timed: comparison.is_some() || (is_open && self.tab == Tab::Timing),
            keeps_depth: is_open && self.tab == Tab::Resources && resources.shows_depth(playground),
            comparison: comparison.clone(),
        };
        self.watcher = (is_open || wanted != Inspection::default()).then(|| ui.ctx().clone());
        self.view = View::of(&wanted);
        if wanted != *playground.inspection() {
            cx.send(Command::Inspect(Box::new(wanted)));
        }
        let mut timings = cx.runtime.shown_sides().filter_map(|side| side.player().timings());
        controls::poll_again(ui, timings.any(Timings::is_waiting));
    }

    /// The picture is drawn after the panels, so they have to be shown once more to be of the same moment.
    pub fn picture_was_drawn(&self) {
        self.watcher.iter().for_each(egui::Context::request_repaint);
    }

    /// Lets go of all that was made on a device that is lost.
    pub fn forget_gpu(&mut self) {
        self.views = Views { comparison: self.views.comparison.take(), ..Views::default() };
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::icon_button(ui, Icon::Close, cx.tr("Close the inspector", "인스펙터 닫기")).clicked()
                {
                    cx.panes.inspector = false;
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.tabs(ui, cx));
            });
        });
        ui.add_space(2.0);
        let Some(scene) = cx.playground.scene() else {
            return controls::note(ui, cx.tr("The scene has not built yet.", "장면이 아직 빌드되지 않았습니다."));
        };
        let views = &mut self.views;
        controls::within(ui, ui.available_rect_before_wrap(), |ui| match self.tab {
            Tab::Resources => views.resources.show(ui, cx, scene),
            Tab::Variables => views.variables.show(ui, cx, scene),
            Tab::Timing => timing::show(ui, cx),
            Tab::Layout => views.layout.show(ui, cx, scene),
            Tab::Translation => views.translation.show(ui, cx, scene),
            Tab::Compare => compare::show(ui, cx, &mut views.comparison),
        });
    }

    /// The wipe, and the name of a shown variable.
    pub fn over_bare_picture(&mut self, ui: &mut Ui, cx: &mut Cx, picture: Rect) {
        let Views { variables, comparison, wipe, .. } = &mut self.views;
        comparison.take_if(|_| !wipe.show(ui, cx, picture));
        variables.badge(ui, cx, picture);
    }

    /// Those, and the value under the pointer.
    pub fn over_picture(&mut self, ui: &mut Ui, cx: &mut Cx, picture: &Response) {
        self.over_bare_picture(ui, cx, picture.rect);
        let Views { variables, wipe, probe, .. } = &mut self.views;
        let Some(pointer) = picture.hover_pos().filter(|_| cx.panes.inspector && !picture.dragged()) else {
            return probe.rest();
        };
        let place = (pointer - picture.rect.min) / picture.rect.size();
        let side = cx.runtime.other_side().filter(|_| place.x > wipe.position).unwrap_or(cx.runtime);
        match side.player().shown_values() {
            Some(values) => probe.show(ui, cx, values, probe::texel_at(values, place, 0), &variables.reading()),
            None => probe.show_pixel(ui, side, place),
        }
    }

    fn tabs(&mut self, ui: &mut Ui, cx: &Cx) {
        let tabs = [
            (Tab::Resources, cx.tr("Resources", "리소스")),
            (Tab::Variables, cx.tr("Variables", "변수")),
            (Tab::Timing, cx.tr("Timing", "GPU 시간")),
            (Tab::Layout, cx.tr("Layout", "메모리 배치")),
            (Tab::Translation, cx.tr("Translate", "셰이더 변환")),
            (Tab::Compare, cx.tr("Compare", "비교")),
        ];
        if ui.available_width() < TABS_WIDTH {
            let (title, names) = (cx.tr("Inspector view", "인스펙터 보기"), tabs.map(|(_, name)| name));
            self.tab = controls::choose(ui, title, &names, self.tab as usize).map_or(self.tab, |index| tabs[index].0);
            return;
        }
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tab, name) in tabs {
            if widgets::tab(ui, self.tab == tab, name).clicked() {
                self.tab = tab;
            }
        }
    }

    /// A step starts clean, though a pane that the user opened stays open.
    fn end_step(&mut self, cx: &mut Cx) {
        cx.panes.inspector &= !std::mem::take(&mut self.opened_by_step);
        self.views = Views { translation: std::mem::take(&mut self.views.translation), ..Views::default() };
    }

    fn start_step(&mut self, cx: &mut Cx) {
        let (StepView { tab, resource, translation, pointed_at }, views) = (cx.playground.step_view(), &mut self.views);
        let Inspection { shown, comparison, .. } = cx.playground.inspection().clone();
        (views.variables.shown, views.comparison) = (shown, comparison);
        resource.iter().for_each(|name| views.resources.choose(name));
        views.layout.wanted.clone_from(pointed_at);
        if let Some(target) = translation {
            views.translation = TranslationView::new(*target, pointed_at.clone());
        }
        if let Some(tab) = tab {
            self.tab = *tab;
            self.opened_by_step |= !std::mem::replace(&mut cx.panes.inspector, true);
        }
    }
}
