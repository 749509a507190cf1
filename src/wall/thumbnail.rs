//! A student's picture as a small JPEG: made without waiting for the GPU, and read as what anyone could have sent.

use std::io::Cursor;

use base64::prelude::*;
use egui::ColorImage;
use image::{DynamicImage, ImageFormat, ImageReader, Limits};

use crate::export::encode_jpeg;
use crate::gpu::{Readback, Shrinker, size_of};
use crate::runtime::Runtime;

/// The heights that are asked for.
pub const SMALL: u32 = 90;
pub const LARGE: u32 = 180;

/// The largest picture of so many lines.
fn bounds(lines: u32) -> [u32; 2] {
    [lines * 16 / 9, lines]
}

/// Of its Base64.
pub fn max_bytes(lines: u32) -> usize {
    if lines > SMALL { 24 << 10 } else { 8 << 10 }
}

/// None for anything but a JPEG within the limits.
pub fn decode(text: &str, lines: u32) -> Option<ColorImage> {
    let bytes = BASE64_STANDARD.decode(Some(text).filter(|text| text.len() <= max_bytes(lines))?).ok()?;
    let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), ImageFormat::Jpeg), Limits::default());
    [limits.max_image_width, limits.max_image_height] = bounds(lines).map(Some);
    reader.limits(limits);
    colours(reader.decode().ok()?)
}

/// None for an empty one.
pub(super) fn colours(image: DynamicImage) -> Option<ColorImage> {
    let image = image.into_rgb8();
    (!image.is_empty()).then(|| ColorImage::from_rgb([image.width() as usize, image.height() as usize], &image))
}

/// At the best quality that fits, or else smaller.
pub fn encode(image: &DynamicImage, lines: u32) -> Option<String> {
    let texts = [70, 45, 20].into_iter().filter_map(|quality| encode_jpeg(image, quality).ok());
    let fitting = texts.map(|jpeg| BASE64_STANDARD.encode(jpeg)).find(|text| text.len() <= max_bytes(lines));
    let halved = || {
        (image.width() > 8).then(|| image::imageops::thumbnail(image, image.width() / 2, image.height().div_ceil(2)))
    };
    fitting.or_else(|| encode(&DynamicImage::from(halved()?).into_rgb8().into(), lines))
}

#[derive(Default)]
pub(super) struct Maker {
    shrinker: Shrinker,
    /// The runtime's count of frames, and the lines, of the last one.
    last: Option<(u64, u32)>,
    reading: Option<(Readback, u32)>,
}

impl Maker {
    pub fn start(&mut self, runtime: &Runtime, lines: u32, has_last: bool) {
        let lines = lines.clamp(SMALL, LARGE);
        let is_known = has_last && self.last == Some((runtime.frames(), lines));
        let Some(picture) = runtime.picture().filter(|_| !is_known && !self.is_busy()) else { return };
        let (size, most) = (size_of(picture).map(|side| side as f32), bounds(lines).map(|side| side as f32));
        let scale = (most[0] / size[0]).min(most[1] / size[1]).min(1.0);
        let size = size.map(|side| (side * scale).round().max(1.0) as u32);
        self.last = Some((runtime.frames(), lines));
        self.reading = self.shrinker.read(runtime.gpu(), picture, size).ok().map(|readback| (readback, lines));
    }

    pub fn is_busy(&self) -> bool {
        self.reading.is_some()
    }

    pub fn poll(&mut self) -> Option<String> {
        let texels = self.reading.as_ref()?.0.poll()?;
        let (_, lines) = self.reading.take()?;
        encode(&texels.ok()?.into_image()?, lines)
    }
}
