//! Pictures, animations and contact sheets as files. Nothing replaces an earlier file until all of it is written.

mod format;
mod gif;
pub mod handout;
mod label;
mod palette;
mod progress;
mod sequence;
mod sheet;
mod shoot;
mod soundtrack;
mod video;

use std::path::PathBuf;
use std::sync::Arc;

use image::DynamicImage;

pub use self::format::{Format, encode_jpeg, save_picture};
use self::gif::Gif;
pub use self::progress::{GRACE, Progress};
use self::sequence::Sequence;
pub use self::sequence::frame_path;
use self::sheet::Sheet;
pub use self::sheet::presets_of;
use self::shoot::Shoot;
use self::soundtrack::Soundtrack;
use self::video::Video;
use crate::diagnostic::Diagnostic;
use crate::gpu::Gpu;
use crate::params::{Controls, TICKS_PER_SECOND};
use crate::preset::Settings;
use crate::scene::Scene;
use crate::sound::Sound;
use crate::sources::Replacement;
use crate::timeline::Timeline;

pub const MAX_SIDE: u32 = 16_384;
/// Half an hour at 60 frames a second.
const MAX_FRAMES: u32 = 108_000;
pub const DEFAULT_DURATION: f64 = 4.0;

pub struct Export {
    pub scene: Arc<Scene>,
    /// A variable to draw as the picture: see [`crate::gpu::BuildOptions::show`].
    pub show: Option<String>,
    pub subject: Subject,
    /// On the clock, for the first frame.
    pub time: f64,
    /// These two are what the user did: up to the timeline's end, and from then on.
    pub timeline: Timeline,
    pub controls: Controls,
    /// What the shader hears, and whether an MP4 carries it too.
    pub sound: Sound,
    pub is_audible: bool,
    /// Of the picture, or of each picture on a sheet.
    pub size: [u32; 2],
    pub out: PathBuf,
}

pub enum Subject {
    Still(Settings),
    /// Numbered files, if the format holds one picture only.
    Animation(Settings, Timing),
    /// Pictures with their labels.
    Sheet(Vec<(String, Settings)>),
}

pub fn default_size(format: Format, is_sheet: bool) -> [u32; 2] {
    match format {
        _ if is_sheet => [480, 270],
        Format::Gif => [640, 360],
        _ => [1280, 720],
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub duration: f64,
    pub fps: f64,
}

impl Timing {
    /// The frame at the end of the duration is left out, so that a loop of that length has no stutter.
    pub fn frames(self) -> u32 {
        ((self.duration * self.fps).round() as u32).max(1)
    }
}

/// Takes an animation's frames. Dropping it leaves nothing behind.
trait Sink {
    fn add(&mut self, frame: DynamicImage) -> Result<(), Diagnostic>;
    fn finish(self: Box<Self>) -> Result<(), Diagnostic>;
}

impl Export {
    /// How many pictures it draws.
    pub fn pictures(&self) -> u32 {
        match &self.subject {
            Subject::Still(_) => 1,
            Subject::Animation(_, timing) => timing.frames(),
            Subject::Sheet(cells) => cells.len() as u32,
        }
    }

    /// Refuses what can be told without drawing: a wrong extension, a passed limit, a place that cannot be written.
    pub fn check(&self) -> Result<Format, Diagnostic> {
        let format = Format::of(&self.out)?;
        let refuse = |cause: String| Err(Diagnostic::error(cause).in_file(&self.out));
        let size = match &self.subject {
            Subject::Sheet(cells) => Sheet::size(cells.len(), self.size),
            _ => self.size,
        };
        if let Err(cause) = crate::gpu::check_picture_size(size, MAX_SIDE) {
            return refuse(format!("cannot export {cause}"));
        }
        match self.subject {
            Subject::Animation(_, Timing { fps, .. }) if !(1.0..=format.max_fps()).contains(&fps) => {
                return refuse(format!("this format takes 1 to {} frames a second", format.max_fps()));
            }
            Subject::Animation(_, timing) if timing.duration <= 0.0 || timing.frames() > MAX_FRAMES => {
                return refuse(format!("an animation lasts more than 0 seconds, and at most {MAX_FRAMES} frames"));
            }
            Subject::Still(_) | Subject::Sheet(_) if format.is_animated() => {
                return refuse("a single picture or a contact sheet is a .png, .jpg or .exr file".into());
            }
            _ => {}
        }
        Replacement::begin(&self.out).map(|_| format)
    }

    /// Draws and writes everything. Returns the file, or the first of a sequence.
    pub fn run(&self, gpu: &Gpu, progress: &Progress) -> Result<PathBuf, Diagnostic> {
        let format = self.check()?;
        let shoot = |settings| Shoot::new(gpu, self, settings, format == Format::Exr, progress);
        let still = |settings| {
            let mut shoot = shoot(settings);
            shoot.start(self.time, 1.0 / TICKS_PER_SECOND)?;
            shoot.finish()
        };
        let written = match &self.subject {
            Subject::Still(settings) => still(settings).and_then(|picture| {
                self.explain_if_blank(&picture, settings);
                save_picture(&picture, &self.out)
            }),
            Subject::Sheet(cells) => {
                let mut sheet = Sheet::new(cells.len(), self.size, format == Format::Exr);
                (cells.iter().try_for_each(|(name, settings)| sheet.add(name, &still(settings)?)))
                    .and_then(|()| save_picture(&sheet.picture, &self.out))
            }
            Subject::Animation(settings, timing) => {
                self.sink(format, *timing).and_then(|sink| self.animate(shoot(settings), *timing, sink, progress))
            }
        };
        // Ctrl+C stops ffmpeg too, and its complaint would hide the reason.
        written.or_else(|problem| progress.check().and(Err(problem)))?;
        Ok(match self.subject {
            Subject::Animation(..) if !format.is_animated() => frame_path(&self.out, 0, self.pictures()),
            _ => self.out.clone(),
        })
    }

    fn explain_if_blank(&self, picture: &DynamicImage, settings: &Settings) {
        let zeros: Vec<_> = self.scene.guesses().into_keys().take(4).map(|path| format!("`{path}`")).collect();
        let (bytes, pixel) = (picture.as_bytes(), usize::from(picture.color().bytes_per_pixel()));
        if settings.values.is_empty() && !zeros.is_empty() && bytes[pixel..] == bytes[..bytes.len() - pixel] {
            let message = format!("the picture is all one colour, and fields such as {} are 0", zeros.join(", "));
            let problem = self.scene.shader.source.error(None, message).into_warning();
            log::warn!("{}", problem.hint("try `--guess`, or give them values with `--set` or `@default`"));
        }
    }

    fn sink(&self, format: Format, timing: Timing) -> Result<Box<dyn Sink>, Diagnostic> {
        Ok(match format {
            Format::Gif => Box::new(Gif::new(&self.out, self.size, timing.fps)?),
            Format::Mp4 => {
                let duration = f64::from(timing.frames()) / timing.fps;
                let samples = self.sound.samples().filter(|_| self.is_audible);
                let soundtrack = samples.map(|samples| Soundtrack::write(&self.out, samples, self.time, duration));
                Box::new(Video::new(&self.out, self.size, timing.fps, soundtrack.transpose()?)?)
            }
            Format::Png | Format::Jpeg | Format::Exr => Box::new(Sequence::new(&self.out, format, timing.frames())?),
        })
    }

    fn animate(
        &self,
        mut shoot: Shoot,
        timing: Timing,
        mut sink: Box<dyn Sink>,
        progress: &Progress,
    ) -> Result<(), Diagnostic> {
        let start = |shoot: &mut Shoot, frame| shoot.start(self.time + f64::from(frame) / timing.fps, 1.0 / timing.fps);
        start(&mut shoot, 0)?;
        for next in 1..timing.frames() {
            let frame = shoot.finish()?;
            // The GPU draws the next frame while this one is encoded.
            start(&mut shoot, next)?;
            sink.add(frame)?;
        }
        sink.add(shoot.finish()?)?;
        progress.check()?;
        sink.finish()
    }
}
