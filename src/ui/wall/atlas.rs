//! Thumbnails side by side in a few large textures, so that a wall of hundreds is a few draw calls.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureId, TextureOptions, Vec2};

const PAGE: [usize; 2] = [1920, 1080];
/// Then it starts afresh. That frees the places of those who have left, and the uploads that a hidden window piles up.
const MAX_UPLOADS: usize = 3000;

#[derive(Default)]
pub struct Atlas {
    /// The pages go with it when it is lost.
    device: Option<wgpu::Device>,
    pages: Vec<TextureHandle>,
    places: HashMap<u64, Place>,
    /// Where the last page is free, and the bottom of that row.
    next: [usize; 2],
    row_end: usize,
    uploads: usize,
}

struct Place {
    image: Arc<ColorImage>,
    page: usize,
    corner: [usize; 2],
}

impl Atlas {
    /// Once a frame, before any [`Self::place`].
    pub fn prepare(&mut self, device: &wgpu::Device) {
        if self.uploads > MAX_UPLOADS || self.device.as_ref() != Some(device) {
            *self = Self { device: Some(device.clone()), ..Self::default() };
        }
    }

    /// The texture that holds this tile's image, and where in it.
    pub fn place(&mut self, ctx: &egui::Context, tile: u64, image: &Arc<ColorImage>) -> (TextureId, Rect) {
        let size = image.resolution();
        let known = self.places.get(&tile).filter(|place| place.image.resolution() == size);
        let is_current = known.is_some_and(|place| Arc::ptr_eq(&place.image, image));
        let (page, corner) = known.map(|place| (place.page, place.corner)).unwrap_or_else(|| self.make_room(ctx, size));
        if !is_current {
            self.pages[page].set_partial(corner, image.clone(), TextureOptions::LINEAR);
            self.places.insert(tile, Place { image: image.clone(), page, corner });
            self.uploads += 1;
        }
        let [corner, size, whole] = [corner, size, PAGE].map(|texels| Vec2::from(texels.map(|count| count as f32)));
        // Half a texel in, or the neighbours would bleed.
        let uv = Rect::from_min_size((corner / whole).to_pos2(), size / whole).shrink2(Vec2::splat(0.5) / whole);
        (self.pages[page].id(), uv)
    }

    fn make_room(&mut self, ctx: &egui::Context, [width, height]: [usize; 2]) -> (usize, [usize; 2]) {
        if self.next[0] + width > PAGE[0] {
            self.next = [0, self.row_end];
        }
        if self.pages.is_empty() || self.next[1] + height > PAGE[1] {
            let empty = ColorImage::filled(PAGE, Color32::BLACK);
            self.pages.push(ctx.load_texture("thumbnails", empty, TextureOptions::LINEAR));
            (self.next, self.row_end) = ([0, 0], 0);
        }
        let corner = self.next;
        (self.next[0], self.row_end) = (corner[0] + width, self.row_end.max(corner[1] + height));
        (self.pages.len() - 1, corner)
    }
}
