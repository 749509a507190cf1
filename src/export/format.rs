//! The kinds of file, and the encoders for single pictures.

use std::io::{BufWriter, Cursor, Seek, Write};
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, ImageResult};

use crate::diagnostic::Diagnostic;
use crate::sources::{self, Replacement};

/// High enough that thin blades of grass do not ring.
const JPEG_QUALITY: u8 = 92;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
    Exr,
    Gif,
    Mp4,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Png, Self::Jpeg, Self::Exr, Self::Gif, Self::Mp4];

    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        let extension = sources::extension(path).replace("jpeg", "jpg");
        Self::ALL.into_iter().find(|format| format.extension() == extension).ok_or_else(|| {
            Diagnostic::error("the file's name must end in .png, .jpg, .exr, .gif or .mp4").in_file(path)
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Exr => "exr",
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
        }
    }

    /// Whether one file holds many frames.
    pub fn is_animated(self) -> bool {
        matches!(self, Self::Gif | Self::Mp4)
    }

    /// A GIF counts in hundredths of a second.
    pub fn default_fps(self) -> f64 {
        if self == Self::Gif { 25.0 } else { 30.0 }
    }

    /// Browsers slow down a GIF whose frames are shorter than two hundredths of a second.
    pub fn max_fps(self) -> f64 {
        if self == Self::Gif { 50.0 } else { 240.0 }
    }

    pub(super) fn write(self, picture: &DynamicImage, file: impl Write + Seek) -> ImageResult<()> {
        let mut file = BufWriter::new(file);
        match self {
            Self::Jpeg => file.write_all(&encode_jpeg(picture, JPEG_QUALITY)?)?,
            Self::Exr => {
                // The encoder would report a full disk as a fault of the format.
                let mut bytes = Cursor::new(Vec::new());
                DynamicImage::from(picture.to_rgb32f()).write_to(&mut bytes, ImageFormat::OpenExr)?;
                file.write_all(bytes.get_ref())?;
            }
            Self::Png => picture.write_to(&mut file, ImageFormat::Png)?,
            Self::Gif | Self::Mp4 => {
                return Err(std::io::Error::other("a single picture is a .png, .jpg or .exr file").into());
            }
        }
        Ok(file.flush()?)
    }
}

/// `quality` runs from 1 to 100.
pub fn encode_jpeg(picture: &DynamicImage, quality: u8) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality)).map(|()| bytes)
}

/// Writes a PNG, JPEG or EXR file, by the path's extension.
pub fn save_picture(picture: &DynamicImage, path: &Path) -> Result<(), Diagnostic> {
    let format = Format::of(path)?;
    let mut replacement = Replacement::begin(path)?;
    format.write(picture, &mut replacement).map_err(|error| sources::cannot_write(path, error))?;
    replacement.commit()
}
