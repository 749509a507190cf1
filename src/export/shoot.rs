//! Draws a scene's pictures beside whatever else is running, and reads them back.

use image::{DynamicImage, Rgb32FImage};

use super::{Export, Progress, Subject};
use crate::animation::Animator;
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
    options: BuildOptions,
    animator: Animator,
}

impl<'a> Shoot<'a> {
    pub fn new(gpu: &Gpu, export: &'a Export, settings: &'a Settings, as_floats: bool, progress: &'a Progress) -> Self {
        let scene = &export.scene;
        let options = BuildOptions { samples: settings.samples, show: export.show.clone(), ..BuildOptions::default() };
        let options = if as_floats { options.in_floats(scene) } else { options };
        let player = Player::new(gpu.clone(), Pace::Exact);
        Self { export, settings, progress, player, options, animator: settings.animator(scene) }
    }

    /// Starts the picture at a time, with a new program if an override has changed.
    pub fn start(&mut self, time: f64, delta_time: f64) -> Result<(), Diagnostic> {
        let Self { export, settings, .. } = *self;
        let request = FrameRequest {
            values: settings.values.clone(),
            sound: export.sound.clone(),
            camera: settings.camera.unwrap_or(export.scene.plan.camera),
            time,
            delta_time,
            size: settings.scaled(export.size),
            controls: export.controls,
            frame: None,
            // Each picture of a sheet is its preset's.
            replays_values: !matches!(export.subject, Subject::Sheet(_)),
            animator: self.animator.clone(),
        };
        let request = export.timeline.seen(request);
        let overrides = export.scene.fields.overrides(&request.values);
        if self.player.program().is_none_or(|program| program.options.overrides != overrides) {
            let options = BuildOptions { overrides, ..self.options.clone() };
            self.player.use_only(Program::build(self.player.gpu(), export.scene.for_screen(request.size)?, options)?);
        }
        self.player.start(request, &export.timeline);
        Ok(())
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
