//! An image in a lesson: finding it inside the course, and drawing it at any size.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::ColorImage;
use image::ImageDecoder;
use image::metadata::Orientation;
use percent_encoding::percent_decode_str;

use super::svg::Svg;
use crate::course::SceneRef;
use crate::course::markdown::is_web;
use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::jobs::{self, Priority};
use crate::scene::image::{decoder, upright};
use crate::sources::{self, Reader, SourceFile};

const MAX_BYTES: u64 = 8 << 20;
/// What every browser shows.
pub const RASTERS: [&str; 4] = ["png", "jpg", "jpeg", "gif"];

pub struct Image {
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
    /// Of those bytes.
    pub hash: u64,
    /// Its own, in pixels.
    pub size: [f32; 2],
    pub artwork: Artwork,
}

pub enum Artwork {
    Svg(Svg),
    Raster,
}

impl Image {
    /// The problem has no place, since it belongs where the lesson names the image.
    pub(super) fn read(reader: &mut Reader, place: &SceneRef, address: &str) -> Result<Self, Diagnostic> {
        if is_web(address) {
            let problem = Diagnostic::error("an image is never fetched, so this one shows as its description");
            return Err(problem.hint("put its file beside the lesson").into_warning());
        }
        Self::at(reader, &find(place, address)?).map_err(|problem| {
            let mut shown = Diagnostic::error(format!("this image cannot be shown: {}", problem.message));
            shown.hints.extend(problem.span.as_ref().and(problem.location()));
            shown.hints.extend(problem.hints);
            shown
        })
    }

    fn at(reader: &mut Reader, path: &Path) -> Result<Self, Diagnostic> {
        let extension = sources::extension(path);
        if extension != "svg" && !RASTERS.contains(&&*extension) {
            return Err(Diagnostic::error("it is not an SVG, PNG, JPEG or GIF file"));
        }
        let (bytes, path) = (reader.file(path, MAX_BYTES)?, sources::locate(path));
        let (size, artwork) = match extension == "svg" {
            true => Svg::parse(&SourceFile::decode(&path, &bytes)?).map(|svg| (svg.size, Artwork::Svg(svg)))?,
            false => (raster_size(&bytes).map_err(|error| Diagnostic::error(error.to_string()))?, Artwork::Raster),
        };
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        Ok(Self { path, hash: hasher.finish(), bytes, size, artwork })
    }

    /// Whether it is drawn in the text's colour. Any other is meant for white paper.
    pub fn follows_theme(&self) -> bool {
        matches!(&self.artwork, Artwork::Svg(svg) if svg.follows_theme)
    }

    /// At this size, though a raster image is not enlarged.
    pub fn draw(&self, pixels: [u32; 2], ink: &str, done: Box<dyn FnOnce(Option<ColorImage>) + Send>) {
        let bytes = self.bytes.clone();
        match &self.artwork {
            Artwork::Svg(svg) => host().draw_svg(svg.text(pixels, ink), pixels, done),
            Artwork::Raster => jobs::after(Duration::ZERO, Priority::Normal, move || {
                done(jobs::catch_panic(|| shrunk(&bytes, pixels)).ok().flatten())
            }),
        }
    }
}

/// A link that leads out of the course counts as outside, or publishing would send whatever it points at.
fn find(place: &SceneRef, address: &str) -> Result<PathBuf, Diagnostic> {
    let root = place.root();
    let shader = place.shader.strip_prefix(&root).unwrap_or(&place.shader);
    let inside = sources::relative_to(shader, &percent_decode_str(address).decode_utf8_lossy());
    let path = root.join(&inside);
    let stays = || {
        let found = sources::locate(&path);
        place.is_embedded() || !sources::exists(&found) || host().real_path(&found).starts_with(host().real_path(&root))
    };
    if inside.components().all(|part| matches!(part, Component::Normal(_))) && stays() {
        return Ok(path);
    }
    Err(Diagnostic::error("this image lies outside the course").hint("put its file beside the lesson"))
}

fn raster_size(bytes: &[u8]) -> image::ImageResult<[f32; 2]> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let mut decoder = decoder(bytes)?;
    let (width, height) = decoder.dimensions();
    let is_turned = matches!(decoder.orientation()?, Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH);
    Ok(if is_turned { [height, width] } else { [width, height] }.map(|side| side.max(1) as f32))
}

fn shrunk(bytes: &[u8], [width, height]: [u32; 2]) -> Option<ColorImage> {
    let mut image = upright(bytes).ok()?.into_rgba8();
    // Or the colours of transparent pixels would bleed into the edges.
    for image::Rgba([r, g, b, a]) in image.pixels_mut() {
        [*r, *g, *b, *a] = egui::Color32::from_rgba_unmultiplied(*r, *g, *b, *a).to_array();
    }
    if width < image.width() {
        image = image::imageops::resize(&image, width, height, image::imageops::Triangle);
    }
    Some(ColorImage::from_rgba_premultiplied([image.width(), image.height()].map(|side| side as usize), &image))
}
