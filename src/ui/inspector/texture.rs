//! A texture as a picture that can be magnified.

use egui::emath::{GuiRounding, RectTransform};
use egui::{Color32, Pos2, Rect, Response, ScrollArea, Sense, Slider, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use super::controls;
use super::gauge::{Gauge, Ranging};
use super::probe::{Probe, Reading};
use super::writer::Writer;
use crate::gpu::{Crop, Look, texel_scalar};
use crate::scene::format_name;
use crate::scene::plan::ResourceKind;
use crate::ui::{Cx, debugger, widgets};

const CONTROLS_WIDTH: f32 = 236.0;
/// A texture that is a line or a strip is stretched to this.
const THINNEST: f32 = 32.0;
const FEWEST_TEXELS: f32 = 4.0;
const SCROLL_PER_ZOOM: f32 = 200.0;
const FACES: [&str; 6] = ["+x", "−x", "+y", "−y", "+z", "−z"];
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

pub struct TextureView {
    gauge: Gauge,
    probe: Probe,
    /// The part in sight, as 0..1.
    window: Rect,
    /// All that decided the preview's picture.
    drawn: Option<(wgpu::TextureView, u64, Look, Crop, [u32; 2])>,
}

impl TextureView {
    pub fn new(source: &wgpu::TextureView) -> Self {
        let (format, mut gauge) = (source.texture().format(), Gauge::default());
        gauge.has_unrelated_channels = true;
        // Depth crowds just under 1, and whole numbers may lie anywhere.
        if format.has_depth_aspect() || !texel_scalar(format).is_float() {
            gauge.ranging = Ranging::Fitting;
        }
        Self { gauge, probe: Probe::default(), window: WHOLE, drawn: None }
    }

    pub fn look(&self) -> Look {
        self.gauge.look
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        (source, kind): (&wgpu::TextureView, Option<&ResourceKind>),
        writer: Option<Writer>,
        chooser: impl FnOnce(&mut Ui),
    ) {
        let texture = source.texture();
        let (channels, look) = (texture.format().components().into(), &mut self.gauge.look);
        look.level = look.level.min(texture.mip_level_count() - 1);
        let shown = texture.size().mip_level_size(look.level, texture.dimension());
        look.slice = look.slice.min(shown.depth_or_array_layers - 1);
        self.probe.level = look.level;
        self.gauge.follow(ui, cx, source, channels);

        let texels = Vec2::from(Crop::whole(texture).size);
        let room = (ui.available_size() - vec2(CONTROLS_WIDTH, 0.0)).max(Vec2::splat(3.0 * THINNEST));
        let size = (texels * (room / texels).min_elem()).max(Vec2::splat(THINNEST));
        let (left, right) = controls::split(ui, size.x);
        self.picture(
            ui,
            cx,
            source,
            writer,
            Rect::from_min_size(left.min, size).round_to_pixels(ui.pixels_per_point()),
        );

        let controls = |ui: &mut Ui| {
            ui.horizontal_wrapped(chooser);
            let wgpu::Extent3d { width, height, depth_or_array_layers: slices } = shown;
            let depth = if slices > 1 { format!(" × {slices}") } else { String::new() };
            controls::note(ui, &format!("{width} × {height}{depth} · {}", format_name(texture.format())));
            let Look { slice, level, .. } = &mut self.gauge.look;
            choose_slice(ui, cx, kind, slice, slices);
            if texture.mip_level_count() > 1 {
                ui.add(Slider::new(level, 0..=texture.mip_level_count() - 1).text(cx.tr("Level", "밉 레벨")));
            }
            self.gauge.show(ui, cx, &Reading::CHANNELS[..channels]);
            if self.window == WHOLE {
                controls::note(
                    ui,
                    cx.tr("Point to read a texel, scroll to zoom.", "가리키면 텍셀 값, 스크롤하면 확대."),
                );
            } else if ui.button(cx.tr("Show it whole", "전체 보기")).clicked() {
                self.window = WHOLE;
            }
            if let Some(pass) = writer.map(Writer::name) {
                let [english, korean] =
                    [format!("Click one to trace it in {pass}."), format!("누르면 {pass}에서 추적합니다.")];
                controls::note(ui, &cx.playground.language().pick(english, korean));
            }
        };
        controls::within(ui, right, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, controls));
    }

    fn picture(&mut self, ui: &mut Ui, cx: &mut Cx, source: &wgpu::TextureView, writer: Option<Writer>, rect: Rect) {
        let response = ui.interact(rect, ui.make_persistent_id("texture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, cx.tr("Texture", "텍스처")));
        let (texture, look) = (source.texture(), self.gauge.look);
        let wgpu::Extent3d { width, height, .. } = texture.size().mip_level_size(look.level, texture.dimension());
        let (size, texels) = ([width, height], vec2(width as f32, height as f32));
        self.steer(ui, &response, texels);

        let crop =
            Crop { origin: (self.window.min.to_vec2() * texels).into(), size: (self.window.size() * texels).into() };
        let pixels = <[f32; 2]>::from(rect.size() * ui.pixels_per_point()).map(|side| side.round() as u32);
        let wanted = Some((source.clone(), cx.runtime.frames(), look, crop, pixels));
        let preview = self.gauge.preview(cx);
        if wanted != self.drawn {
            preview.draw(source, look, crop, pixels);
            self.drawn = wanted;
        }
        if let Some(picture) = preview.picture() {
            ui.painter().image(cx.sharp_texture(picture), rect, WHOLE, Color32::WHITE);
        }
        ui.painter().rect_stroke(rect, 0.0, ui.visuals().window_stroke, StrokeKind::Outside);

        let to_texture = RectTransform::from_to(rect, self.window);
        let texel_at = |pointer: Pos2| {
            let at = ((to_texture * pointer).to_vec2() * texels).min(texels - Vec2::splat(1.0));
            [at.x as u32, at.y as u32, look.slice]
        };
        if let Some(place) = writer.and_then(|writer| writer.traced_place(cx, size, look.slice)) {
            debugger::paint_mark(
                &ui.painter_at(rect),
                to_texture.inverse() * Pos2::from(place.map(|share| share as f32)),
            );
        }
        if let Some((writer, pointer)) = writer.zip(response.interact_pointer_pos()).filter(|_| response.clicked()) {
            debugger::pick(cx, writer.of_texel(texel_at(pointer), size));
        }
        match response.hover_pos().filter(|_| !response.dragged()) {
            Some(pointer) => self.probe.show(ui, cx, source, texel_at(pointer), &Reading::texel()),
            None => self.probe.rest(),
        }
    }

    /// Scrolling zooms about the pointer, and dragging pans.
    fn steer(&mut self, ui: &Ui, response: &Response, texels: Vec2) {
        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_ZOOM).exp());
        let side = (self.window.width() / zoom).clamp((FEWEST_TEXELS / texels.max_elem()).min(1.0), 1.0);
        let share = |point: Pos2| (point - response.rect.min) / response.rect.size();
        let held = self.window.lerp_inside(share(pointer - response.drag_delta()));
        if zoom != 1.0 || response.drag_delta() != Vec2::ZERO {
            let corner = (held - share(pointer) * side).clamp(Pos2::ZERO, Pos2::new(1.0 - side, 1.0 - side));
            self.window = Rect::from_min_size(corner, Vec2::splat(side));
        }
    }
}

/// A face of a cube, a layer of an array, or a slice of a 3D texture.
fn choose_slice(ui: &mut Ui, cx: &Cx, kind: Option<&ResourceKind>, slice: &mut u32, slices: u32) {
    if slices == 6 && kind.is_some_and(ResourceKind::is_cube) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (face, name) in (0..).zip(FACES) {
                if widgets::tab(ui, *slice == face, name)
                    .on_hover_text(cx.tr("A face of the cube", "큐브의 면"))
                    .clicked()
                {
                    *slice = face;
                    ui.ctx().request_repaint();
                }
            }
        });
    } else if slices > 1 {
        let is_layered = kind.is_some_and(ResourceKind::is_layered);
        let name = if is_layered { cx.tr("Layer", "레이어") } else { cx.tr("Slice", "단면") };
        ui.add(Slider::new(slice, 0..=slices - 1).text(name));
    }
}
