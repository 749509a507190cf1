//! Image files, decoded and given their mipmaps.

mod generated;
mod layers;
mod volume;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use half::f16;
use image::{DynamicImage, ImageDecoder, ImageReader};
use parking_lot::Mutex;
use wgpu::{Features, TextureFormat, TextureViewDimension};

/// Core WebGPU's limit on a texture's side.
const MAX_SIDE: u32 = 8192;

#[derive(Debug)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Or depth.
    pub layers: u32,
    pub view: TextureViewDimension,
    /// What a shader binds it as.
    pub format: TextureFormat,
    is_srgb: bool,
    pub levels: u32,
    /// Layer by layer, every mip level, largest first.
    pub texels: Vec<u8>,
}

/// It has read no more than the header.
pub fn decoder(bytes: &[u8]) -> image::ImageResult<impl ImageDecoder> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    reader.limits(limits);
    reader.into_decoder()
}

pub fn upright(bytes: &[u8]) -> image::ImageResult<DynamicImage> {
    let mut decoder = decoder(bytes)?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

impl Image {
    pub fn decode(bytes: &[u8], is_srgb: bool) -> image::ImageResult<Self> {
        Ok(Self::with_mipmaps(upright(bytes)?, is_srgb))
    }

    /// The same object each time, so that a reload keeps its texture.
    pub fn of_one_texel(texel: [u8; 4]) -> Arc<Self> {
        static MADE: Mutex<Vec<Arc<Image>>> = Mutex::new(Vec::new());
        let mut made = MADE.lock();
        made.iter().find(|image| image.texels == texel).cloned().unwrap_or_else(|| {
            let image = Arc::new(Self::with_mipmaps(image::RgbaImage::from_pixel(1, 1, texel.into()).into(), false));
            made.push(image.clone());
            image
        })
    }

    /// A coloured checkerboard, for a texture that nothing is bound to.
    pub fn test_pattern(view: TextureViewDimension, format: TextureFormat) -> Arc<Self> {
        type Made = HashMap<(TextureViewDimension, TextureFormat), Arc<Image>>;
        static MADE: LazyLock<Mutex<Made>> = LazyLock::new(Mutex::default);
        let make = || {
            let [width, height, layers] = match view {
                TextureViewDimension::D1 => [256, 1, 1],
                TextureViewDimension::D2 => [256, 256, 1],
                TextureViewDimension::D3 => [32, 32, 32],
                _ => [128, 128, 6],
            };
            let layer = |z| {
                let texel = |x, y| checker([x * 256 / width, y * 256 / height, z * 256 / layers]);
                image::RgbaImage::from_fn(width, height, texel)
            };
            Arc::new(match view {
                TextureViewDimension::D2 => Self { format, ..Self::with_mipmaps(layer(0).into(), false) },
                _ => {
                    let texels = (0..layers).flat_map(|z| layer(z).into_raw()).collect();
                    Self { width, height, layers, view, format, is_srgb: false, levels: 1, texels }
                }
            })
        };
        MADE.lock().entry((view, format)).or_insert_with(make).clone()
    }

    fn with_mipmaps(image: DynamicImage, is_srgb: bool) -> Self {
        let (width, height) = (image.width(), image.height());
        let size = [width as usize, height as usize];
        let (format, texels) = match image.color().bytes_per_pixel() / image.color().channel_count() {
            1 => {
                let first = image.into_rgba8().into_raw();
                let texels =
                    mipmaps(first, size, is_srgb, |step| f32::from(step) / 255.0, |x| (x * 255.0).round() as u8);
                (TextureFormat::Rgba8Unorm, texels)
            }
            2 => {
                let first = image.into_rgba16().into_raw();
                (TextureFormat::Rgba16Unorm, mipmaps(first, size, is_srgb, from_16_bits, to_16_bits))
            }
            _ => {
                let encode = |value: f32| f16::from_f32(value.min(f16::MAX.into()).max(f16::MIN.into())).to_bits();
                let first = image.into_rgba32f().iter().copied().map(encode).collect();
                (TextureFormat::Rgba16Float, mipmaps(first, size, false, |bits| f16::from_bits(bits).into(), encode))
            }
        };
        let format = if is_srgb { format.add_srgb_suffix() } else { format };
        let levels = width.max(height).max(1).ilog2() + 1;
        Self { width, height, layers: 1, view: TextureViewDimension::D2, format, is_srgb, levels, texels }
    }

    pub fn bytes(&self) -> u64 {
        self.texels.len() as u64 * if self.format_on(Features::all()) == TextureFormat::Rgba32Float { 2 } else { 1 }
    }

    /// No 16-bit format is both exact and on every device, and none decodes sRGB. A shader binds all of these alike.
    fn format_on(&self, device: Features) -> TextureFormat {
        let has = |feature| device.contains(feature);
        let (has_whole, has_float) = (has(Features::TEXTURE_FORMAT_16BIT_NORM), has(Features::FLOAT32_FILTERABLE));
        match self.format {
            // Decoding brings dark steps closer together than 16 bits can tell apart.
            TextureFormat::Rgba16Unorm if has_float && (self.is_srgb || !has_whole) => TextureFormat::Rgba32Float,
            TextureFormat::Rgba16Unorm if !has_whole => TextureFormat::Rgba16Float,
            format => format,
        }
    }

    /// Every mip level, in the most exact format that a device can filter.
    pub fn texels_for(&self, device: Features) -> (TextureFormat, Cow<'_, [u8]>) {
        let format = self.format_on(device);
        if self.format != TextureFormat::Rgba16Unorm || (format == self.format && !self.is_srgb) {
            return (format, Cow::Borrowed(&self.texels));
        }
        let texels = match format {
            TextureFormat::Rgba32Float => self.converted(f32::to_le_bytes),
            TextureFormat::Rgba16Float => self.converted(|value| f16::from_f32(value).to_le_bytes()),
            _ => self.converted(|value| to_16_bits(value).to_le_bytes()),
        };
        (format, texels.into())
    }

    fn converted<const N: usize>(&self, encode: fn(f32) -> [u8; N]) -> Vec<u8> {
        let light = light_tables::<u16>(self.is_srgb, from_16_bits);
        let channels = self.texels.as_chunks().0.iter().zip(light.iter().cycle());
        channels.flat_map(|(step, light)| encode(light[usize::from(u16::from_ne_bytes(*step))])).collect()
    }
}

/// Adds the smaller levels to the first. A texel averages the light of those under it, not their stored steps.
fn mipmaps<T: bytemuck::Pod + Into<usize>>(
    mut texels: Vec<T>,
    [mut width, mut height]: [usize; 2],
    is_srgb: bool,
    decode: fn(u16) -> f32,
    encode: impl Fn(f32) -> T,
) -> Vec<u8> {
    let (light, mut start) = (light_tables::<T>(is_srgb, decode), 0);
    let under = |at: usize, side: usize, half: usize| (at * side).div_ceil(half)..((at + 1) * side).div_ceil(half);
    texels.reserve(texels.len() / 3);
    while width * height > 1 {
        let (half_width, half_height, end) = ((width / 2).max(1), (height / 2).max(1), texels.len());
        for (x, y) in (0..half_height).flat_map(|y| (0..half_width).map(move |x| (x, y))) {
            let (columns, rows) = (under(x, width, half_width), under(y, height, half_height));
            for (channel, light) in light.iter().enumerate() {
                let mut sum = 0.0;
                for row in rows.clone() {
                    for column in columns.clone() {
                        sum += light[texels[start + (row * width + column) * 4 + channel].into()];
                    }
                }
                let mean = sum / (rows.len() * columns.len()) as f32;
                texels.push(encode(if is_srgb && channel < 3 { to_srgb(mean) } else { mean }));
            }
        }
        (width, height, start) = (half_width, half_height, end);
    }
    bytemuck::try_cast_vec(texels).unwrap_or_else(|(_, wide)| bytemuck::cast_slice(&wide).to_vec())
}

/// For each channel, what each stored step stands for.
fn light_tables<T>(is_srgb: bool, decode: fn(u16) -> f32) -> [Vec<f32>; 4] {
    let values = || (0..=u16::MAX).take(1 << (8 * size_of::<T>())).map(decode);
    [is_srgb, is_srgb, is_srgb, false].map(|is_srgb| values().map(|x| if is_srgb { from_srgb(x) } else { x }).collect())
}

fn from_16_bits(step: u16) -> f32 {
    f32::from(step) / 65535.0
}

fn to_16_bits(value: f32) -> u16 {
    (value * 65535.0).round() as u16
}

fn from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Each axis runs from 0 to 255.
fn checker([x, y, z]: [u32; 3]) -> image::Rgba<u8> {
    let light = if (x / 32 + y / 32 + z / 32) % 2 == 0 { 100 } else { 20 };
    let [red, green, blue] = [x, y, (255 - x).abs_diff(z)].map(|tint| (tint * 3 / 5 + light) as u8);
    image::Rgba([red, green, blue, 255])
}
