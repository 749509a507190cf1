//! Image files, decoded and given their mipmaps.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use half::f16;
use image::{DynamicImage, ImageDecoder, ImageReader, imageops};
use parking_lot::Mutex;
use wgpu::{Features, TextureFormat, TextureViewDimension};

/// Core WebGPU's limit on a texture's side.
const MAX_SIDE: u32 = 8192;

#[derive(Debug)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Or depth. Only the test image has more than one, or is anything but 2D.
    pub layers: u32,
    pub view: TextureViewDimension,
    format: TextureFormat,
    pub levels: u32,
    /// Every mip level, largest first.
    pub texels: Vec<u8>,
}

impl Image {
    pub fn decode(bytes: &[u8]) -> image::ImageResult<Self> {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
        reader.limits(limits);
        let mut decoder = reader.into_decoder()?;
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(Self::with_mipmaps(image))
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
                TextureViewDimension::D2 => Self { format, ..Self::with_mipmaps(layer(0).into()) },
                _ => {
                    let texels = (0..layers).flat_map(|z| layer(z).into_raw()).collect();
                    Self { width, height, layers, view, format, levels: 1, texels }
                }
            })
        };
        MADE.lock().entry((view, format)).or_insert_with(make).clone()
    }

    fn with_mipmaps(image: DynamicImage) -> Self {
        let (width, height) = (image.width(), image.height());
        let levels = width.max(height).max(1).ilog2() + 1;
        let size = |level: u32| ((width >> level).max(1), (height >> level).max(1));
        let (sizes, mut texels) = ((1..=levels).map(size), Vec::new());
        let format = match image.color().bytes_per_pixel() / image.color().channel_count() {
            1 => {
                let mut level = image.into_rgba8();
                for (width, height) in sizes {
                    texels.extend_from_slice(&level);
                    level = imageops::thumbnail(&level, width, height);
                }
                TextureFormat::Rgba8Unorm
            }
            2 => {
                let mut level = image.into_rgba16();
                for (width, height) in sizes {
                    texels.extend_from_slice(bytemuck::cast_slice::<u16, _>(&level));
                    level = imageops::thumbnail(&level, width, height);
                }
                TextureFormat::Rgba16Unorm
            }
            _ => {
                // `resize` clamps floats to 0..1, so bright images are scaled into that range and back.
                let mut level = image.into_rgba32f();
                let peak = level.iter().copied().fold(1.0, f32::max).min(f16::MAX.into());
                level.iter_mut().for_each(|value| *value /= peak);
                for (width, height) in sizes {
                    texels.extend(level.iter().flat_map(|value| f16::from_f32(value.min(1.0) * peak).to_le_bytes()));
                    level = imageops::resize(&level, width, height, imageops::Triangle);
                }
                TextureFormat::Rgba16Float
            }
        };
        Self { width, height, layers: 1, view: TextureViewDimension::D2, format, levels, texels }
    }

    /// What a shader binds it as.
    pub fn format(&self, srgb: bool) -> TextureFormat {
        if srgb { self.format.add_srgb_suffix() } else { self.format }
    }

    pub fn bytes(&self, srgb: bool) -> u64 {
        let is_widened = self.format_on(Features::all(), srgb) == TextureFormat::Rgba32Float;
        self.texels.len() as u64 * if is_widened { 2 } else { 1 }
    }

    /// No 16-bit format is both exact and on every device, and none decodes sRGB. A shader binds all of these alike.
    fn format_on(&self, device: Features, srgb: bool) -> TextureFormat {
        let has = |feature| device.contains(feature);
        let (has_whole, has_float) = (has(Features::TEXTURE_FORMAT_16BIT_NORM), has(Features::FLOAT32_FILTERABLE));
        match self.format {
            // Decoding brings dark steps closer together than 16 bits can tell apart.
            TextureFormat::Rgba16Unorm if has_float && (srgb || !has_whole) => TextureFormat::Rgba32Float,
            TextureFormat::Rgba16Unorm if !has_whole => TextureFormat::Rgba16Float,
            _ => self.format(srgb),
        }
    }

    /// Every mip level, in the most exact format that a device can filter.
    pub fn texels_for(&self, device: Features, srgb: bool) -> (TextureFormat, Cow<'_, [u8]>) {
        let format = self.format_on(device, srgb);
        if self.format != TextureFormat::Rgba16Unorm || (format == self.format && !srgb) {
            return (format, Cow::Borrowed(&self.texels));
        }
        let texels = match format {
            TextureFormat::Rgba32Float => self.converted(srgb, f32::to_le_bytes),
            TextureFormat::Rgba16Float => self.converted(srgb, |value| f16::from_f32(value).to_le_bytes()),
            _ => self.converted(srgb, |value| ((value * f32::from(u16::MAX)).round() as u16).to_le_bytes()),
        };
        (format, texels.into())
    }

    fn converted<const N: usize>(&self, srgb: bool, encode: fn(f32) -> [u8; N]) -> Vec<u8> {
        let table = |srgb: bool| -> Vec<_> {
            let values = (0..=u16::MAX).map(|step| f32::from(step) / f32::from(u16::MAX));
            values.map(|value| encode(if srgb { linear_light(value) } else { value })).collect()
        };
        let (colour, alpha) = (table(srgb), table(false));
        let channels = self.texels.as_chunks().0.iter().enumerate();
        let convert = |(index, step): (usize, &[u8; 2])| {
            (if index % 4 == 3 { &alpha } else { &colour })[usize::from(u16::from_ne_bytes(*step))]
        };
        channels.map(convert).collect::<Vec<_>>().into_flattened()
    }
}

fn linear_light(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// Each axis runs from 0 to 255.
fn checker([x, y, z]: [u32; 3]) -> image::Rgba<u8> {
    let light = if (x / 32 + y / 32 + z / 32) % 2 == 0 { 100 } else { 20 };
    let [red, green, blue] = [x, y, (255 - x).abs_diff(z)].map(|tint| (tint * 3 / 5 + light) as u8);
    image::Rgba([red, green, blue, 255])
}
