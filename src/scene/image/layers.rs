//! Arrays and cubes, out of several images or out of a panorama.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, Weak};

use glam::{Vec3, Vec4};
use half::f16;
use image::{DynamicImage, Rgba32FImage};
use parking_lot::Mutex;
use wgpu::{TextureFormat, TextureViewDimension};

use super::Image;
use crate::jobs::parallel_map;
use crate::scene::plan::Asset;

/// For each face: where it lies, where its rows run, and where its columns run.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// Those that some scene still has, with what each was made from, so that a shader edit makes none anew.
static MADE: Mutex<Vec<(Sources, Weak<Image>)>> = Mutex::new(Vec::new());

type Sources = Vec<Weak<Image>>;

impl Image {
    /// An error comes with the index of the image that is at fault.
    pub fn layered(images: &[Asset<Self>], view: TextureViewDimension) -> Result<Asset<Self>, (usize, String)> {
        let sources: Vec<_> = images.iter().map(|image| Arc::downgrade(&image.0)).collect();
        let is_same = |others: &[Weak<Self>]| others.iter().map(Weak::as_ptr).eq(sources.iter().map(Weak::as_ptr));
        let known = (MADE.lock().iter().filter(|(others, _)| is_same(others)))
            .find_map(|(_, made)| made.upgrade().filter(|made| made.view == view));
        if let Some(known) = known {
            return Ok(Asset(known));
        }
        let made = Arc::new(match images {
            [only] if view != TextureViewDimension::D2Array && only.0.layers == 1 => {
                let faces = parallel_map(0..6, |face| Ok(only.0.face(face))).map_err(|problem| (0, problem.message))?;
                Self::stacked(&faces.iter().collect::<Vec<_>>(), view)?
            }
            _ => Self::stacked(&images.iter().map(|image| &*image.0).collect::<Vec<_>>(), view)?,
        });
        let mut all = MADE.lock();
        all.retain(|(_, made)| made.strong_count() > 0);
        all.push((sources, Arc::downgrade(&made)));
        Ok(Asset(made))
    }

    /// Whether it has the shape of a panorama, or of six faces in a line.
    pub fn suits_a_cube(&self) -> bool {
        self.width.abs_diff(2 * self.height) <= 1 + self.width / 100 || self.strip_step().is_some()
    }

    /// For six faces in a row or a column: how far each lies from the one before.
    fn strip_step(&self) -> Option<[u32; 2]> {
        let Self { width, height, .. } = *self;
        (width == 6 * height).then_some([height, 0]).or((height == 6 * width).then_some([0, width]))
    }

    fn stacked(layers: &[&Self], view: TextureViewDimension) -> Result<Self, (usize, String)> {
        let (first, count) = (layers[0], layers.iter().map(|layer| layer.layers).sum::<u32>());
        let shape = |image: &Self| (image.width, image.height, image.format, image.levels);
        let describe =
            |image: &Self| format!("{}x{} {}", image.width, image.height, crate::scene::format_name(image.format));
        if let Some(index) = layers.iter().position(|layer| shape(layer) != shape(first)) {
            return Err((index, format!("this is {}, and the first is {}", describe(layers[index]), describe(first))));
        }
        let is_whole = if view == TextureViewDimension::Cube { count == 6 } else { count.is_multiple_of(6) };
        if view != TextureViewDimension::D2Array && (!is_whole || first.width != first.height) {
            return Err((0, format!("a cube takes six square faces, not {count} of {}x{}", first.width, first.height)));
        }
        let texels = layers.iter().map(|layer| &layer.texels[..]).collect::<Vec<_>>().concat();
        Ok(Self { layers: count, view, texels, ..*first })
    }

    fn face(&self, face: u32) -> Self {
        let face = match self.strip_step() {
            Some([right, down]) => Rgba32FImage::from_fn(right + down, right + down, |x, y| {
                self.texel(x + face * right, y + face * down).to_array().into()
            }),
            None => {
                let ([middle, right, down], side) = (FACES[face as usize], (self.width / 4).max(1));
                Rgba32FImage::from_fn(side, side, |x, y| {
                    let [x, y] = [x, y].map(|at| (2 * at + 1) as f32 / side as f32 - 1.0);
                    self.towards((middle + x * right + y * down).normalize()).to_array().into()
                })
            }
        };
        let face = DynamicImage::from(face);
        let face = match self.format {
            TextureFormat::Rgba16Float => face,
            TextureFormat::Rgba16Unorm => face.into_rgba16().into(),
            _ => face.into_rgba8().into(),
        };
        Self::with_mipmaps(face, self.is_srgb)
    }

    /// Of a panorama, whose middle is +z, with +x to the right of it.
    fn towards(&self, direction: Vec3) -> Vec4 {
        let x = (0.5 + direction.x.atan2(direction.z) / TAU) * self.width as f32 - 0.5;
        let y = (direction.y.acos() / PI * self.height as f32 - 0.5).max(0.0);
        let left = (x.floor() + self.width as f32) as u32;
        let row = |y: u32| {
            let [left, right] = [left, left + 1].map(|x| self.texel(x % self.width, y.min(self.height - 1)));
            left.lerp(right, x - x.floor())
        };
        row(y as u32).lerp(row(y as u32 + 1), y.fract())
    }

    /// Of the first level, as it is stored.
    fn texel(&self, x: u32, y: u32) -> Vec4 {
        let at = 4 * (y as usize * self.width as usize + x as usize);
        let wide = |channel: usize| u16::from_ne_bytes(self.texels.as_chunks().0[at + channel]);
        Vec4::from_array(std::array::from_fn(|channel| match self.format {
            TextureFormat::Rgba16Float => f16::from_bits(wide(channel)).into(),
            TextureFormat::Rgba16Unorm => super::from_16_bits(wide(channel)),
            _ => f32::from(self.texels[at + channel]) / 255.0,
        }))
    }
}
