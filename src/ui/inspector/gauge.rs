//! The controls for how numbers become colours, shared by textures and shown variables.

use egui::{Button, Color32, DragValue, RichText, Sense, Ui, Vec2};

use super::controls::{self, brief, grouped};
use crate::gpu::{Channels, Look, Preview, Survey};
use crate::jobs::Latest;
use crate::ui::{Cx, widgets};

/// As the preview's shader marks them.
const NAN_COLOUR: Color32 = Color32::from_rgb(255, 0, 255);
const INFINITY_COLOUR: Color32 = Color32::from_rgb(0, 255, 255);

/// What decides the range.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ranging {
    /// 0..1, widened to round numbers where the usual values need it. It never narrows, so the picture holds steady.
    #[default]
    Widening,
    /// The lowest and highest value of each frame.
    Fitting,
    Fixed,
}

#[derive(Default)]
pub struct Gauge {
    pub look: Look,
    pub ranging: Ranging,
    /// A texture's channels may hold unrelated things, and widen apart. A vector's components do not.
    pub has_unrelated_channels: bool,
    preview: Option<Preview>,
    /// Of a texture, a slice and a level, and the playground's frame.
    survey: Latest<(wgpu::TextureView, [u32; 2], u64), Option<Survey>>,
}

impl Gauge {
    pub fn preview(&mut self, cx: &Cx) -> &mut Preview {
        self.preview.get_or_insert_with(|| Preview::new(cx.runtime.gpu()))
    }

    /// Keeps up with what a texture holds in its first so many channels.
    pub fn follow(&mut self, ui: &Ui, cx: &Cx, source: &wgpu::TextureView, channels: usize) {
        let Look { slice, level, .. } = self.look;
        self.survey.ask((source.clone(), [slice, level], cx.runtime.frames()), || {
            let preview = self.preview.get_or_insert_with(|| Preview::new(cx.runtime.gpu()));
            controls::read_back(preview.survey(source, slice, level), |read| Survey::read(&read.bytes))
        });
        controls::poll_again(ui, self.survey.is_busy());
        let Some(survey) = self.found() else { return };
        match (self.ranging, self.found_range(channels)) {
            (Ranging::Widening, _) => self.look.widen(&survey, channels as u8, self.has_unrelated_channels),
            (Ranging::Fitting, Some(shown)) => self.look.ranges = [shown; 4],
            _ => {}
        }
    }

    /// The range of the first channel that is shown, out of so many.
    pub fn range_shown(&self, channels: usize) -> [f32; 2] {
        self.look.ranges[self.look.channels.mask(channels as u8).iter().position(|&is_shown| is_shown).unwrap_or(0)]
    }

    /// For other values than before. A range that is fitting goes on doing so.
    pub fn restart(&mut self) {
        let ranging = if self.ranging == Ranging::Fitting { Ranging::Fitting } else { Ranging::Widening };
        *self = Self { ranging, preview: self.preview.take(), ..Self::default() };
    }

    /// `names` has one for each channel.
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, names: &[&str]) {
        let before = (self.look, self.ranging);
        if names.len() > 1 {
            ui.horizontal_wrapped(|ui| self.channels(ui, names));
        }
        ui.horizontal_wrapped(|ui| self.range(ui, cx, names));
        if let Some([low, high]) = self.found_range(names.len()) {
            let lead = cx.tr("Values", "값의 범위");
            controls::note(ui, &format!("{lead}  {} … {}", brief(low.into()), brief(high.into())));
        }
        if let Some(survey) = self.found().filter(|survey| survey.nans > 0 || survey.infinities > 0) {
            ui.horizontal_wrapped(|ui| {
                mark(ui, NAN_COLOUR, "NaN", survey.nans);
                mark(ui, INFINITY_COLOUR, cx.tr("Infinite", "무한대"), survey.infinities);
            });
        }
        if before != (self.look, self.ranging) {
            ui.ctx().request_repaint();
        }
    }

    fn channels(&mut self, ui: &mut Ui, names: &[&str]) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let together = (Channels::Colour, names[..names.len().min(3)].concat());
        let alone = (0..).zip(names).map(|(index, name)| (Channels::Only(index), (*name).to_owned()));
        for (channels, name) in std::iter::once(together).chain(alone) {
            if widgets::tab(ui, self.look.channels == channels, &name.to_uppercase()).clicked() {
                self.look.channels = channels;
            }
        }
    }

    fn range(&mut self, ui: &mut Ui, cx: &Cx, names: &[&str]) {
        let (first, mask) = (self.range_shown(names.len()), self.look.channels.mask(names.len() as u8));
        let shown: Vec<_> = (0..names.len()).filter(|&channel| mask[channel]).collect();
        let ranges = self.look.ranges;
        if shown.iter().all(|&channel| ranges[channel] == first) {
            if let Some(range) = edit_range(ui, cx, first) {
                shown.into_iter().for_each(|channel| self.look.ranges[channel] = range);
                self.ranging = Ranging::Fixed;
            }
        } else {
            let hint = cx.tr("Pick one channel to set its range", "채널 하나를 고르면 범위를 정할 수 있습니다");
            for alike in shown.chunk_by(|&a, &b| ranges[a] == ranges[b]) {
                let name: String = alike.iter().map(|&channel| names[channel].to_uppercase()).collect();
                ui.label(format!("{name} {} ", controls::span(ranges[alike[0]]))).on_hover_text(hint);
            }
        }
        let hint = cx.tr("Follow the lowest and highest value", "가장 작은 값과 큰 값에 범위를 맞춥니다");
        let fits = self.ranging == Ranging::Fitting;
        if ui.add(Button::new(cx.tr("Fit", "맞춤")).selected(fits)).on_hover_text(hint).clicked() {
            self.ranging = if fits { Ranging::Widening } else { Ranging::Fitting };
            self.look.ranges = Look::default().ranges;
        }
    }

    fn found(&self) -> Option<Survey> {
        self.survey.get()?.1
    }

    fn found_range(&self, channels: usize) -> Option<[f32; 2]> {
        self.found()?.range(self.look.channels.mask(channels as u8))
    }
}

/// Returns the new range, if it was changed.
fn edit_range(ui: &mut Ui, cx: &Cx, before: [f32; 2]) -> Option<[f32; 2]> {
    let (mut range, [low, high]) = (before, before.map(f64::from));
    let speed = if low == high { 0.01 } else { (high - low).abs() / 200.0 };
    let ends = [(Color32::BLACK, cx.tr("Black at", "검은색 값")), (Color32::WHITE, cx.tr("White at", "흰색 값"))];
    for (end, (colour, name)) in range.iter_mut().zip(ends) {
        swatch(ui, colour);
        let field = DragValue::new(end).speed(speed).custom_formatter(|number, _| brief(number));
        ui.add(field).accessible_name(name).on_hover_text(name);
    }
    Some(range).filter(|range| *range != before && range.iter().all(|end| end.is_finite()))
}

fn mark(ui: &mut Ui, colour: Color32, name: &str, count: u32) {
    if count > 0 {
        swatch(ui, colour);
        ui.label(RichText::new(format!("{name}: {}", grouped(count))).strong());
    }
}

fn swatch(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
    ui.painter().rect(rect, 3.0, colour, (1.0, ui.visuals().weak_text_color()), egui::StrokeKind::Inside);
}
