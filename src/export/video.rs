//! MP4, by piping raw frames to ffmpeg.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use image::DynamicImage;

use super::{Sink, Soundtrack};
use crate::diagnostic::Diagnostic;
use crate::host::{Ended, Process, host};
use crate::sources::{Replacement, cannot_write};

/// For an encoder that, unlike libx264, cannot aim at a quality.
const BITS_PER_PIXEL: f64 = 0.4;

pub struct Video {
    /// Dropped first, so that it has let go of the file before that is removed.
    ffmpeg: Box<dyn Process>,
    replacement: Replacement,
    _soundtrack: Option<Soundtrack>,
    path: PathBuf,
}

impl Video {
    pub fn new(
        path: &Path,
        [width, height]: [u32; 2],
        fps: f64,
        soundtrack: Option<Soundtrack>,
    ) -> Result<Self, Diagnostic> {
        let replacement = Replacement::begin(path)?;
        // Players want 4:2:0, whose sides are even, so an odd side repeats its last pixel.
        let (right, bottom) = (width % 2, height % 2);
        let filters = format!(
            "format=gbrp,pad=iw+{right}:ih+{bottom},fillborders=right={right}:bottom={bottom}:mode=smear,\
             scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p,\
             setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
        );
        let bit_rate =
            (f64::from(width) * f64::from(height) * fps * BITS_PER_PIXEL).clamp(1e6, 1e8).round().to_string();
        let (size, fps) = (format!("{width}x{height}"), fps.to_string());
        let input =
            ["-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", &size, "-framerate", &fps, "-i", "pipe:"];
        let mut arguments: Vec<_> = ["-v", "error"].iter().chain(&input).map(OsString::from).collect();
        arguments.extend(soundtrack.iter().flat_map(Soundtrack::arguments));
        // Any H.264 encoder, or ffmpeg would choose another codec where it lacks libx264.
        arguments.extend(["-vf", &filters, "-c:v", "h264", "-crf", "18", "-b:v", &bit_rate].map(OsString::from));
        arguments.extend(["-movflags", "+faststart", "-f", "mp4", "-y"].map(OsString::from));
        arguments.push(file_argument(&replacement));
        let ffmpeg = host().start("ffmpeg", &arguments).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Diagnostic::error("an MP4 needs ffmpeg, and it is not on the PATH")
                .hint("install ffmpeg, or export a GIF or numbered pictures"),
            _ => Diagnostic::error(format!("cannot start ffmpeg: {error}")),
        })?;
        Ok(Self { ffmpeg, replacement, _soundtrack: soundtrack, path: path.to_owned() })
    }

    /// Closes ffmpeg's input, and waits for its verdict.
    fn wait(&mut self) -> Result<(), Diagnostic> {
        let Ended { failure, printed } = self.ffmpeg.finish().map_err(|error| cannot_write(&self.path, error))?;
        // At this level it prints only errors, and some versions report a full disk but exit with 0.
        if failure.is_none() && printed.is_empty() {
            return Ok(());
        }
        let hints = printed.lines().take(3).chain(failure.as_deref());
        Err(hints.fold(cannot_write(&self.path, "ffmpeg failed"), Diagnostic::hint))
    }
}

/// With the protocol given, ffmpeg reads nothing else into the name.
pub fn file_argument(file: &Replacement) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(file.temporary_path());
    argument
}

impl Sink for Video {
    fn add(&mut self, frame: DynamicImage) -> Result<(), Diagnostic> {
        let sent = self.ffmpeg.write_all(frame.as_bytes());
        sent.or_else(|error| self.wait().and(Err(cannot_write(&self.path, error))))
    }

    fn finish(mut self: Box<Self>) -> Result<(), Diagnostic> {
        self.wait()?;
        self.replacement.commit()
    }
}
