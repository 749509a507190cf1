//! An animated GIF that loops.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use image::DynamicImage;

use super::Sink;
use super::palette::{Palette, UNUSED};
use crate::diagnostic::Diagnostic;
use crate::sources::{Replacement, cannot_write};

pub struct Gif {
    encoder: gif::Encoder<BufWriter<Replacement>>,
    path: PathBuf,
    fps: f64,
    added: u32,
    /// Kept while it suits the frames: a new one for each would flicker.
    palette: Option<Palette>,
    /// What the frames so far leave showing, in that palette.
    showing: Vec<u8>,
}

impl Gif {
    pub fn new(path: &Path, [width, height]: [u32; 2], fps: f64) -> Result<Self, Diagnostic> {
        let file = BufWriter::new(Replacement::begin(path)?);
        let start = || {
            let mut encoder = gif::Encoder::new(file, width as u16, height as u16, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite).map(|()| encoder)
        };
        let encoder = start().map_err(|error| cannot_write(path, error))?;
        Ok(Self { encoder, path: path.to_owned(), fps, added: 0, palette: None, showing: Vec::new() })
    }
}

impl Sink for Gif {
    fn add(&mut self, frame: DynamicImage) -> Result<(), Diagnostic> {
        let frame = frame.into_rgb8();
        if self.palette.take_if(|palette| !palette.suits(&frame)).is_some() {
            self.showing.clear();
        }
        let palette = self.palette.get_or_insert_with(|| Palette::of(&frame));
        let indices = palette.dither(&frame);
        // A pixel that has not changed is left transparent, which packs to almost nothing.
        let mut changes = indices.clone();
        changes.iter_mut().zip(&self.showing).filter(|(new, old)| **new == **old).for_each(|(new, _)| *new = UNUSED);
        // Rounding the times instead of the delays keeps the length right at any rate.
        let hundredths = |frame: u32| (f64::from(frame) * 100.0 / self.fps).round();
        let written = self.encoder.write_frame(&gif::Frame {
            delay: (hundredths(self.added + 1) - hundredths(self.added)) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: (!self.showing.is_empty()).then_some(UNUSED),
            width: frame.width() as u16,
            height: frame.height() as u16,
            palette: Some(palette.table()),
            buffer: changes.into(),
            ..Default::default()
        });
        (self.showing, self.added) = (indices, self.added + 1);
        written.map_err(|error| cannot_write(&self.path, error))
    }

    fn finish(self: Box<Self>) -> Result<(), Diagnostic> {
        let buffered = self.encoder.into_inner().map_err(|error| cannot_write(&self.path, error))?;
        buffered.into_inner().map_err(|error| cannot_write(&self.path, error))?.commit()
    }
}
