//! How the picture is drawn: its render scale, its shape and its samples.

use egui::{Button, DragValue, Popup, PopupCloseBehavior, RichText, Ui, vec2};

use super::theme::palette;
use super::{Cx, widgets};
use crate::params::{Camera, Feed};
use crate::playground::{Command, Framing};

const SCALES: [f32; 6] = [0.25, 0.5, 0.7, 1.0, 1.5, 2.0];
const ASPECTS: [[u32; 2]; 3] = [[16, 9], [4, 3], [1, 1]];

pub fn button(ui: &mut Ui, cx: &mut Cx, frame_rate: Option<f64>) {
    let playground = cx.playground;
    let label = match percent(playground.render_scale()) {
        scale if playground.is_sharp() => RichText::new(scale),
        scale => RichText::new(format!("{} {scale}", cx.tr("Auto", "자동"))).color(palette(ui).warning),
    };
    let button = widgets::drop_down(ui, label, cx.tr("Quality", "화질"));
    let popup = Popup::from_toggle_button_response(&button).align(egui::RectAlign::TOP_END).gap(10.0);
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 8.0);
        widgets::caption(ui, cx.tr("Render scale", "렌더 배율"));
        ui.horizontal(|ui| scales(ui, cx));
        widgets::caption(ui, cx.tr("Shape", "화면 모양"));
        framings(ui, cx);
        if super::picture::is_fed(cx, Feed::follows_lens) {
            field_of_view(ui, cx);
        }
        let default = playground.scene().map_or(1, |scene| scene.default_samples());
        let is_smooth = playground.settings().samples.unwrap_or(default) > 1;
        ui.horizontal(|ui| {
            if widgets::switch(ui, is_smooth, "4× MSAA").clicked() {
                cx.send(Command::Samples(if is_smooth { 1 } else { 4 }));
            }
            ui.label(cx.tr("Smooth edges (4× MSAA)", "가장자리 다듬기 (4× MSAA)"));
        });
        if is_smooth && playground.scene().is_some_and(|scene| !scene.can_be_smoothed()) {
            let note = cx.tr(
                "Nothing here to smooth. If triangles go to a texture, give it samples: 4.",
                "다듬을 가장자리가 없습니다. 삼각형을 텍스처에 그린다면 samples: 4를 적으세요.",
            );
            ui.add(egui::Label::new(RichText::new(note).small().weak()).wrap());
        }
        ui.separator();
        let [width, height] = playground.inputs().size;
        let mut facts = vec![format!("{width} × {height}")];
        facts.extend(frame_rate.map(|rate| format!("{rate:.*} fps", usize::from(rate < 10.0))));
        facts.extend(playground.build_time().map(|time| format!("{} {time:.0?}", cx.tr("built in", "빌드"))));
        ui.weak(facts.join("  ·  "));
        ui.label(RichText::new(cx.runtime.gpu().describe()).small().weak());
    });
}

fn field_of_view(ui: &mut Ui, cx: &mut Cx) {
    let (camera, name) = (cx.playground.camera(), cx.tr("Field of view", "시야각"));
    widgets::caption(ui, name);
    let mut degrees = camera.fov.to_degrees().round();
    let slider =
        egui::Slider::new(&mut degrees, 5.0..=150.0).clamping(egui::SliderClamping::Edits).integer().suffix("°");
    if ui.add(slider).accessible_name(name).changed() {
        cx.send(Command::Camera(Some(Camera { fov: degrees.to_radians(), ..camera })));
    }
}

fn percent(scale: f32) -> String {
    format!("{:.0}%", scale * 100.0)
}

fn scales(ui: &mut Ui, cx: &mut Cx) {
    let set = cx.playground.settings().render_scale;
    let auto = Button::new(cx.tr("Auto", "자동")).selected(set.is_none());
    let auto = ui
        .add_enabled(cx.playground.preset_settings().render_scale.is_none(), auto)
        .on_hover_text(cx.tr(
            "Lower while the picture moves too slowly, and 100% at rest",
            "움직임이 느려지면 배율을 낮추고, 멈추면 100%로 그립니다",
        ))
        .on_disabled_hover_text(cx.tr("The preset sets a scale.", "프리셋이 배율을 정해 두었습니다."));
    if auto.clicked() {
        cx.send(Command::RenderScale(None));
    }
    for scale in SCALES {
        if ui.add(Button::new(percent(scale)).selected(set == Some(scale))).clicked() {
            cx.send(Command::RenderScale(Some(scale)));
        }
    }
}

fn framings(ui: &mut Ui, cx: &mut Cx) {
    let before = cx.playground.chosen_framing();
    let mut chosen = before;
    ui.horizontal(|ui| {
        let size = Framing::Size(cx.playground.unscaled_size().map(|side| side.clamp(1, Framing::MAX_SIDE)));
        let fill = (Framing::Fill, cx.tr("Fill", "채우기").to_owned());
        let aspects = ASPECTS.map(|[width, height]| (Framing::Aspect([width, height]), format!("{width}:{height}")));
        let locked =
            (if let Framing::Size(_) = before { before } else { size }, cx.tr("Lock size", "크기 고정").into());
        for (framing, name) in [fill].into_iter().chain(aspects).chain([locked]) {
            if ui.add(Button::new(name).selected(framing == before)).clicked() {
                chosen = framing;
            }
        }
    });
    if let Framing::Size([width, height]) = &mut chosen {
        ui.horizontal(|ui| {
            let side = |pixels| DragValue::new(pixels).range(1..=Framing::MAX_SIDE).update_while_editing(false);
            ui.add(side(width)).accessible_name(cx.tr("Width", "너비"));
            ui.weak("×");
            ui.add(side(height)).accessible_name(cx.tr("Height", "높이"));
        });
    } else if cx.playground.framing() != before {
        let note = cx.tr(
            "The size is held to keep what the scene has built up. Restart refits it.",
            "장면에 쌓인 상태를 지키려고 크기를 고정했습니다. 처음부터 재생하면 다시 맞춥니다.",
        );
        ui.add(egui::Label::new(RichText::new(note).small().weak()).wrap());
    }
    if chosen != before {
        cx.send(Command::Frame(chosen));
    }
}
