//! A lesson's images and formulas on the screen, each drawn elsewhere at exactly the pixels that it covers.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::{Color32, ColorImage, Id, Pos2, Rect, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2};
use parking_lot::Mutex;

use super::theme::palette;
use super::widgets;
use crate::course::media::{Formula, Formulas, Image};
use crate::host::host;
use crate::jobs::{Latest, Task};

/// In pixels. A larger one is stretched.
const MAX_SIDE: usize = 4096;
/// Points outside the view within which they are drawn already, for scrolling.
const AHEAD: f32 = 600.0;
/// Ems by which a letter may lean out of its formula's box.
const OVERHANG: f32 = 0.3;

type Done = Box<dyn FnOnce(Option<ColorImage>) + Send>;
/// A hash of what it shows, its pixels and its ink.
type Wanted = (u64, [u32; 2], Color32);

#[derive(Default)]
pub struct Drawings(Mutex<HashMap<Id, Drawing>>);

#[derive(Default)]
struct Drawing {
    /// None if it cannot be drawn.
    texture: Latest<Wanted, Option<TextureHandle>>,
    is_used: bool,
}

impl Drawings {
    /// `id` is of the place where it stands. Returns whether it could be drawn, once that is known.
    pub fn image(&self, ui: &Ui, id: Id, image: &Image, rect: Rect) -> Option<bool> {
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        self.paint(ui, id, image.hash, rect, |pixels, ink, done| image.draw(pixels, ink, done))
    }

    /// With its baseline starting at `origin`, and `em` points to the em.
    pub fn formula(&self, ui: &Ui, id: Id, (all, formula): (&Formulas, &Formula), origin: Pos2, em: f32) {
        // On whole pixels, so that it is drawn the same wherever it scrolls to.
        let scale = ui.pixels_per_point();
        let reach = |ems: Vec2| ((ems + Vec2::splat(OVERHANG)) * em * scale).ceil() / scale;
        let (before, after) = (reach(vec2(0.0, formula.ascent)), reach(vec2(formula.width, formula.depth)));
        let rect = Rect::from_min_size(origin.round_to_pixels(scale) - before, before + after);
        self.paint(ui, id, egui::util::hash(&formula.marks), rect, |pixels, ink, done| {
            let scale = pixels[0] as f32 / rect.width();
            host().draw_svg(all.svg(formula, pixels, (before * scale).into(), em * scale, ink), pixels, done)
        });
    }

    fn paint(
        &self,
        ui: &Ui,
        id: Id,
        subject: u64,
        rect: Rect,
        draw: impl FnOnce([u32; 2], &str, Done),
    ) -> Option<bool> {
        if !rect.is_positive() || !ui.clip_rect().expand(AHEAD).intersects(rect) {
            return None;
        }
        let most = ui.input(|input| input.max_texture_side).min(MAX_SIDE) as f32;
        let size = rect.size() * ui.pixels_per_point().min(most / rect.size().max_elem());
        let (pixels, ink) = ([size.x, size.y].map(|side| side.round().max(1.0) as u32), palette(ui).text);
        let mut drawings = self.0.lock();
        let drawing = drawings.entry(id).or_default();
        drawing.is_used = true;
        drawing.texture.ask((subject, pixels, ink), || {
            let ctx = ui.ctx().clone();
            let load = move |image| ctx.load_texture("drawing", image, TextureOptions::LINEAR);
            let ink = format!("#{:02x}{:02x}{:02x}", ink.r(), ink.g(), ink.b());
            let start = |done: Box<dyn FnOnce(Option<TextureHandle>) + Send>| {
                draw(pixels, &ink, Box::new(move |image| done(image.map(load))))
            };
            Task::from_callback(start, widgets::waker(ui))
        });
        // At another size, the last one is stretched until the next is there.
        let (_, texture) = drawing.texture.get().filter(|((drawn, ..), _)| *drawn == subject)?;
        if let Some(texture) = texture {
            ui.painter().image(texture.id(), rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
        Some(texture.is_some())
    }

    /// Lets go of those that were not painted since the last call.
    pub fn forget_unused(&mut self) {
        self.0.get_mut().retain(|_, drawing| std::mem::take(&mut drawing.is_used));
    }
}
