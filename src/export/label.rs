//! A line of text on a picture, in the window's fonts and the system's.

use egui::epaint::text::{Fonts, LayoutJob, TextOptions, TextWrapping};
use egui::{Color32, FontDefinitions, FontId};
use image::RgbImage;

use crate::host::host;

/// Of the label's height.
const FONT_SIZE: f32 = 0.6;

pub struct Labeller(Fonts);

impl Labeller {
    pub fn new() -> Self {
        let fonts = Fonts::new(TextOptions::default(), FontDefinitions::default());
        Self(fonts.with_font_providers(host().fonts()))
    }

    /// Centres white text on a strip, cutting it short if it does not fit.
    pub fn write(&mut self, text: &str, strip: &mut RgbImage) {
        let room = egui::vec2(strip.width() as f32, strip.height() as f32);
        let font = FontId::proportional(room.y * FONT_SIZE);
        let job = LayoutJob::simple_singleline(text.to_owned(), font, Color32::WHITE);
        // Makes room in the atlas, if it is filling up.
        self.0.begin_pass(TextOptions::default(), Default::default());
        let job = LayoutJob { wrap: TextWrapping::truncate_at_width(room.x), ..job };
        let galley = self.0.layout_uncached(1.0, job.into());
        let atlas = self.0.texture_atlas().image();
        let margin = (room - galley.size()) / 2.0;
        for (row, glyph) in galley.rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph))) {
            let corner = (row.pos + margin + glyph.pos.to_vec2() + glyph.uv_rect.offset).round();
            let ([left, top], [right, bottom]) = (glyph.uv_rect.min, glyph.uv_rect.max);
            for (u, v) in (top..bottom).flat_map(|v| (left..right).map(move |u| (u, v))) {
                let (x, y) = (corner.x as i32 + i32::from(u - left), corner.y as i32 + i32::from(v - top));
                if let Some(pixel) = strip.get_pixel_mut_checked(x as u32, y as u32) {
                    let paper = Color32::from_rgb(pixel[0], pixel[1], pixel[2]);
                    let inked = paper.blend(atlas[(u.into(), v.into())]);
                    pixel.0 = [inked.r(), inked.g(), inked.b()];
                }
            }
        }
    }
}
