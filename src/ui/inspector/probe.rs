//! The exact value under the pointer.

use egui::{Area, Frame, Order, Pos2, RichText, Ui, Vec2, vec2};

use super::controls;
use super::unrounded::Unrounded;
use crate::gpu::{Preview, texel_scalar, texel_value};
use crate::jobs::Latest;
use crate::params::Scalar;
use crate::runtime::Runtime;
use crate::ui::Cx;

/// From here on, a 32-bit float cannot hold every whole number.
const EXACT_INTEGERS: f64 = 16_777_216.0;

/// What a texel's numbers stand for.
pub struct Reading {
    /// One for each number that is worth showing.
    pub names: &'static [&'static str],
    /// The type that they had before they were stored; none for the format's own.
    pub scalar: Option<Scalar>,
}

impl Reading {
    pub const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

    pub fn texel() -> Self {
        Self { names: &Self::CHANNELS, scalar: None }
    }

    /// The picture is opaque, so its alpha says nothing.
    pub fn colour() -> Self {
        Self { names: &Self::CHANNELS[..3], scalar: None }
    }
}

/// A texture, a texel of it, its level, and the playground's frame.
type Question = (wgpu::TextureView, [u32; 3], u32, u64);

#[derive(Default)]
pub struct Probe {
    /// The mip level that it reads.
    pub level: u32,
    preview: Option<Preview>,
    value: Latest<Question, Option<Vec<f64>>>,
    unrounded: Unrounded,
}

impl Probe {
    /// Puts the value beside the pointer, once it has been read.
    pub fn show(&mut self, ui: &Ui, cx: &Cx, source: &wgpu::TextureView, texel: [u32; 3], reading: &Reading) {
        if let Some((texel, value)) = self.read(ui, cx.runtime, source, texel) {
            show_value(ui, texel, &value, source.texture().format(), reading);
        }
    }

    /// The same for a place in the picture, given as 0..1 from the top left.
    pub fn show_pixel(&mut self, ui: &Ui, runtime: &Runtime, place: Vec2) {
        let Some(picture) = runtime.picture() else { return };
        let (wanted, reading) = (texel_at(picture, place, 0), Reading::colour());
        let Some((pixel, value)) = self.read(ui, runtime, picture, wanted) else { return };
        let shown = reading.names.len();
        let is_clamped = value[..shown].iter().any(|&channel| channel == 0.0 || channel == 1.0);
        let unrounded = is_clamped.then(|| self.unrounded.read(ui, runtime, wanted)).flatten();
        match unrounded.filter(|(_, value)| !value[..shown].iter().all(|channel| channel.is_finite())) {
            Some((pixel, value)) => show_value(ui, pixel, &value, wgpu::TextureFormat::Rgba32Float, &reading),
            None => show_value(ui, pixel, &value, picture.texture().format(), &reading),
        }
    }

    /// The last texel that was read, and its value.
    fn read(
        &mut self,
        ui: &Ui,
        runtime: &Runtime,
        source: &wgpu::TextureView,
        texel: [u32; 3],
    ) -> Option<([u32; 3], Vec<f64>)> {
        let format = source.texture().format();
        self.value.ask((source.clone(), texel, self.level, runtime.frames()), || {
            let preview = self.preview.get_or_insert_with(|| Preview::new(runtime.gpu()));
            controls::read_back(preview.probe(source, texel, self.level), move |read| texel_value(&read.bytes, format))
        });
        controls::poll_again(ui, self.value.is_busy());
        let ((_, texel, ..), value) = self.value.get().filter(|((read, ..), _)| read == source)?;
        Some((*texel, value.clone()?))
    }

    /// Forgets the last value, which would otherwise show for a moment when the pointer returns.
    pub fn rest(&mut self) {
        self.value = Latest::default();
        self.unrounded.rest();
    }
}

fn show_value(ui: &Ui, [x, y, _]: [u32; 3], value: &[f64], format: wgpu::TextureFormat, reading: &Reading) {
    let Some(pointer) = ui.ctx().pointer_hover_pos() else { return };
    let scalar = reading.scalar.unwrap_or(texel_scalar(format));
    let line = |(name, &number): (&&str, &f64)| match format {
        wgpu::TextureFormat::Rgba8Unorm => format!("{name} {number:.4}  {:>3}/255", (number * 255.0).round()),
        _ if reading.scalar.is_some() && number.abs() >= EXACT_INTEGERS => format!("{name} ≈ {number}"),
        _ => format!("{name} {}", scalar.format(number)),
    };
    beside(ui, pointer, |ui| {
        ui.label(RichText::new(format!("({x}, {y})")).monospace().weak());
        for text in reading.names.iter().zip(value).map(line) {
            ui.label(RichText::new(text.trim_start()).monospace().size(15.0).strong());
        }
    });
}

/// The texel at a place given as 0..1 from the top left.
pub fn texel_at(source: &wgpu::TextureView, place: Vec2, slice: u32) -> [u32; 3] {
    let along = |share: f32, texels: u32| ((share * texels as f32) as u32).min(texels - 1);
    [along(place.x, source.texture().width()), along(place.y, source.texture().height()), slice]
}

/// Like a tooltip, but at once, and while the pointer moves.
pub fn beside(ui: &Ui, pointer: Pos2, contents: impl FnOnce(&mut Ui)) {
    let is_low = pointer.y > ui.ctx().content_rect().bottom() - 130.0;
    let (pivot, offset) = if is_low { (egui::Align2::LEFT_BOTTOM, -12.0) } else { (egui::Align2::LEFT_TOP, 16.0) };
    let area = Area::new(egui::Id::unique("value under the pointer")).order(Order::Tooltip).interactable(false);
    area.fade_in(false).pivot(pivot).fixed_pos(pointer + vec2(16.0, offset)).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 1.0;
        Frame::popup(ui.style()).show(ui, contents);
    });
}
