//! Draws a scene's pictures beside whatever else is running, and reads them back.

use image::{DynamicImage, Rgb32FImage};

use super::{Export, Progress, Subject};
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Gpu, Pace, Program, Readback};
use crate::player::Player;
use crate::preset::Settings;
use crate::timeline::FrameRequest;

pub struct Shoot<'a> {
    export: &'a Export,
    settings: &'a Settings,
    progress: &'a Progress,
    player: Player,
}

impl<'a> Shoot<'a> {
    pub fn new(
        gpu: &Gpu,
        export: &'a Export,
        settings: &'a Settings,
        as_floats: bool,
        progress: &'a Progress,
    ) -> Result<Self, Diagnostic> {
        let scene = &export.scene;
        let (samples, overrides) = (settings.samples, scene.fields.overrides(&settings.values));
        let options = BuildOptions { samples, overrides, show: export.show.clone(), ..BuildOptions::default() };
        let options = if as_floats { options.in_floats(scene) } else { options };
        let mut player = Player::new(gpu.clone(), Pace::Exact);
        player.use_only(Program::build(gpu, scene.clone(), options)?);
        Ok(Self { export, settings, progress, player })
    }

    /// Starts the picture at a time.
    pub fn start(&mut self, time: f64, delta_time: f64) {
        let Self { export, settings, .. } = *self;
        let request = FrameRequest {
            values: settings.values.clone(),
            camera: settings.camera.unwrap_or(export.scene.plan.camera),
            time,
            delta_time,
            size: settings.scaled(export.size),
            controls: export.controls,
            // Each picture of a sheet is its preset's.
            replays_values: !matches!(export.subject, Subject::Sheet(_)),
        };
        self.player.start(export.timeline.seen(request), &export.timeline);
    }

    /// The picture, stretched from its render scale to the export's size.
    pub fn finish(&mut self) -> Result<DynamicImage, Diagnostic> {
        self.player.finish(&self.export.timeline, || self.progress.check())?;
        let (gpu, picture) = (self.player.gpu(), self.player.picture().ok_or_else(nothing_drawn)?);
        let texels = gpu.catch(|| Readback::texture(gpu, picture.texture())).map_err(Diagnostic::error)?.wait()?;
        self.progress.advance();
        let [width, height] = self.export.size;
        Ok(match texels.into_image().ok_or_else(nothing_drawn)? {
            picture if [picture.width(), picture.height()] == [width, height] => picture,
            // A filter would clamp the values, and make up new ones.
            DynamicImage::ImageRgb32F(floats) => {
                let nearest = |at, from, to| (2 * at + 1) * from / (2 * to);
                let texel = |x, y| floats[(nearest(x, floats.width(), width), nearest(y, floats.height(), height))];
                Rgb32FImage::from_fn(width, height, texel).into()
            }
            picture => picture.resize_exact(width, height, image::imageops::Triangle),
        })
    }
}

pub fn nothing_drawn() -> Diagnostic {
    Diagnostic::error("the GPU stopped before the picture was drawn")
}
