//! Chooses what goes on the other side of the wipe.

use egui::{Button, RichText, ScrollArea, Ui};

use super::controls;
use super::wipe::defaults_name;
use crate::playground::Comparison;
use crate::runtime::Runtime;
use crate::ui::Cx;

pub fn show(ui: &mut Ui, cx: &Cx, comparison: &mut Option<Comparison>) {
    let before = comparison.clone();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let scene = before.as_ref().map_or(cx.playground.place(), |comparison| &comparison.scene);
        ui.horizontal(|ui| {
            ui.label(cx.tr("On the right:", "오른쪽에 놓을 장면:"));
            let scenes = &cx.playground.catalog().scenes;
            let names: Vec<_> = scenes.iter().map(|scene| &scene.name).collect();
            match scenes.iter().position(|other| other == scene) {
                Some(current) => {
                    if let Some(index) = controls::choose(ui, cx.tr("Scene to compare", "비교할 장면"), &names, current) {
                        *comparison = Some(Comparison { scene: scenes[index].clone(), preset: None });
                    }
                }
                None => _ = ui.strong(&scene.name),
            }
        });
        let owner = cx.runtime.shown_sides().find(|side| side.place() == scene);
        let presets = owner.into_iter().flat_map(|owner| owner.catalog().presets.keys());
        ui.horizontal_wrapped(|ui| {
            for preset in std::iter::once(None).chain(presets.map(Some)) {
                let name = preset.map_or(defaults_name(cx), String::as_str);
                let is_on = before.as_ref().is_some_and(|comparison| comparison.preset.as_ref() == preset);
                let button = ui.add(Button::new(name).selected(is_on));
                if button.accessible_name(format!("{} {name}", cx.tr("Compare with", "비교:"))).clicked() {
                    *comparison = (!is_on).then(|| Comparison { scene: scene.clone(), preset: preset.cloned() });
                }
            }
        });
        ui.add_space(4.0);
        match (cx.runtime.comparison_problem(), cx.runtime.other_side().and_then(|other| ratio(cx.runtime, other))) {
            (Some(problem), _) => controls::problem(ui, cx, problem),
            (None, Some(ratio)) => {
                let lead = cx.tr("GPU time, right ÷ left:", "GPU 시간, 오른쪽 ÷ 왼쪽:");
                ui.label(RichText::new(format!("{lead} {ratio:.2}")).size(18.0).strong());
            }
            (None, None) => {}
        }
        controls::note(
            ui,
            cx.tr(
                "Pick a preset to put under a wipe. Both sides share the camera and the clock; the fields change the left.",
                "프리셋을 고르면 화면을 나누어 비교합니다. 카메라와 시계는 양쪽이 함께 쓰고, 필드는 왼쪽만 바꿉니다.",
            ),
        );
    });
    if *comparison != before {
        ui.ctx().request_repaint();
    }
}

fn ratio(left: &Runtime, right: &Runtime) -> Option<f64> {
    let total = |side: &Runtime| side.player().timings()?.typical(|_| true).filter(|ms| *ms > 0.0);
    Some(total(right)? / total(left)?)
}
