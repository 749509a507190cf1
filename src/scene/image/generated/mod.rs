//! Images that Sward makes itself, which `scene.ron` names in place of a file: `"<noise 256>"`.

mod font;
mod noise;

use std::sync::{Arc, Weak};

use image::{Rgba, RgbaImage};
use parking_lot::Mutex;

use super::Image;
use crate::scene::plan::Asset;

const MAX_SIDE: u32 = 1024;
const MAX_VOLUME_SIDE: u32 = 128;
const KINDS: &str = "noise, grey noise, blue noise, noise volume, grey noise volume, bayer, pattern, panorama, checker, emblem, font, black";

/// Those that some scene still has, so that a shader edit makes none anew.
static MADE: Mutex<Vec<(String, bool, Weak<Image>)>> = Mutex::new(Vec::new());

impl Image {
    /// None if the name is a file's.
    pub fn generated(name: &str, is_srgb: bool) -> Option<Result<Asset<Self>, String>> {
        let name = name.strip_prefix('<')?.strip_suffix('>')?;
        let known =
            MADE.lock().iter().filter(|made| made.0 == name && made.1 == is_srgb).find_map(|made| made.2.upgrade());
        Some(known.map_or_else(|| Self::generate(name, is_srgb), Ok).map(Asset))
    }

    fn generate(name: &str, is_srgb: bool) -> Result<Arc<Self>, String> {
        let (kind, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
        let (size, colour) = rest.split_once(' ').unwrap_or((rest, "808080"));
        let limit = if kind.contains("volume") { MAX_VOLUME_SIDE } else { MAX_SIDE };
        let side = |side: &str| side.parse().ok().filter(|side| (1..=limit).contains(side));
        let (width, height) = size.split_once('x').unwrap_or((size, size));
        let (width, height) =
            side(width).zip(side(height)).ok_or(format!("it needs a size of 1 to {limit}, as in `<noise 64>`"))?;
        let colour =
            u32::from_str_radix(colour, 16).map_err(|_| format!("`{colour}` is not a colour such as 8a6f55"))?;
        let [_, red, green, blue] = colour.to_be_bytes();
        let flat = |picture: RgbaImage| Self::with_mipmaps(picture.into(), is_srgb);
        let tiled = |tile: &RgbaImage| {
            flat(RgbaImage::from_fn(width, height, |x, y| tile[(x % tile.width(), y % tile.height())]))
        };
        let volume = |texel: fn(u32) -> [u8; 4]| {
            Self::volume([width, height, width], (0..width * height * width).flat_map(texel).collect())
        };
        let made = Arc::new(match kind.trim() {
            "noise" => flat(noise::coloured(width, height)),
            "grey noise" => flat(RgbaImage::from_fn(width, height, |x, y| noise::grey(y * width + x).into())),
            "blue noise" => tiled(&noise::blue()),
            "noise volume" => volume(|index| noise::hash(index).to_le_bytes()),
            "grey noise volume" => volume(noise::grey),
            "bayer" => tiled(&RgbaImage::from_fn(8, 8, bayer)),
            "pattern" => flat(noise::pattern(width, height, [red, green, blue])),
            "panorama" => flat(panorama(width, height)),
            "checker" => {
                flat(RgbaImage::from_fn(width, height, |x, y| super::checker([x * 256 / width, y * 256 / height, 0])))
            }
            "emblem" => flat(RgbaImage::from_fn(width, height, |x, y| emblem([x, y], [width, height]))),
            "font" => flat(font::sheet(width.div_ceil(16))),
            "black" => flat(RgbaImage::from_pixel(width, height, Rgba([0, 0, 0, 255]))),
            other => return Err(format!("Sward makes no `{other}`; it makes: {KINDS}")),
        });
        let mut all = MADE.lock();
        all.retain(|made| made.2.strong_count() > 0);
        all.push((name.into(), is_srgb, Arc::downgrade(&made)));
        Ok(made)
    }
}

/// The threshold of ordered dithering, in red.
fn bayer(x: u32, y: u32) -> Rgba<u8> {
    let rank = (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1));
    Rgba([(rank * 255 / 63) as u8, 0, 0, 255])
}

/// Broken white rings on transparent black, which serve as a logo does whichever channel is read.
fn emblem([x, y]: [u32; 2], [width, height]: [u32; 2]) -> Rgba<u8> {
    let at = (2.0 * glam::UVec2::new(x, y).as_vec2() + 1.0) / glam::UVec2::new(width, height).as_vec2() - 1.0;
    let (rings, turns) = (5.5 * at.length(), at.to_angle() / std::f32::consts::TAU + 0.5);
    let ring = rings.floor();
    let is_inked = ring < 5.0 && rings.fract() < 0.7 && (ring == 0.0 || (ring * (turns + 0.1 * ring)).fract() < 0.8);
    Rgba([u8::MAX * u8::from(is_inked); 4])
}

/// A cloudy sky over hills, which gives reflections something to show.
fn panorama(width: u32, height: u32) -> RgbaImage {
    use glam::Vec3;
    let clouds = noise::clouds(width, height);
    RgbaImage::from_fn(width, height, |x, y| {
        let (up, cloud) = (1.0 - (2 * y + 1) as f32 / height as f32, clouds[(y * width + x) as usize]);
        let hills = 0.06 + 0.04 * clouds[x as usize];
        let sky = Vec3::new(0.85, 0.86, 0.88).lerp(Vec3::new(0.3, 0.48, 0.8), up.max(0.0).sqrt());
        // Detail fades towards the poles, where a row comes to one point.
        let cloud = cloud * (1.0 - up * up);
        let colour = match up > hills {
            true => sky.lerp(Vec3::ONE, (0.6 * cloud).clamp(0.0, 1.0)),
            false => Vec3::new(0.3, 0.31, 0.22) * (1.0 + 0.25 * cloud + 0.3 * up),
        };
        Rgba(colour.extend(1.0).to_array().map(|channel| (channel * 255.0) as u8))
    })
}
