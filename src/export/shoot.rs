//! Draws a scene's pictures beside whatever else is running, and reads them back.

use std::sync::Arc;
use std::time::Duration;

use image::{DynamicImage, Rgb32FImage};
use wgpu::TextureFormat;

use super::{Export, Progress};
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Gpu, Instance, Pace, Program, Readback, View};
use crate::params::Inputs;
use crate::preset::Settings;
use crate::scene::manifest::Blend;
use crate::scene::plan::Pass;

const POLL_INTERVAL: Duration = Duration::from_micros(500);

pub struct Shoot<'a> {
    gpu: &'a Gpu,
    export: &'a Export,
    settings: &'a Settings,
    progress: &'a Progress,
    program: Arc<Program>,
    instance: Instance,
    view: View,
}

impl<'a> Shoot<'a> {
    pub fn new(
        gpu: &'a Gpu,
        export: &'a Export,
        settings: &'a Settings,
        as_floats: bool,
        progress: &'a Progress,
    ) -> Result<Self, Diagnostic> {
        let scene = &export.scene;
        let overrides = scene.fields.overrides(&settings.values);
        let mut options = BuildOptions { samples: settings.samples, overrides, ..export.build.clone() };
        let mut rasters = scene.plan.passes.iter().filter_map(Pass::raster);
        let blends = rasters.any(|raster| raster.draws_to_screen() && raster.blend != Blend::Replace);
        options.format = match as_floats {
            false => TextureFormat::Rgba8Unorm,
            // Core WebGPU can neither blend nor multisample 32-bit floats.
            true if blends || options.samples_for(scene) > 1 => TextureFormat::Rgba16Float,
            true => TextureFormat::Rgba32Float,
        };
        let program = Program::build(gpu, scene.clone(), options)?;
        Ok(Self { gpu, export, settings, progress, program, instance: Instance::default(), view: View::default() })
    }

    /// Submits the picture at a time, and its copy.
    pub fn start(&mut self, time: f64, delta_time: f64) -> Result<Readback, Diagnostic> {
        let Self { gpu, export, settings, .. } = *self;
        let inputs = Inputs {
            values: &settings.values,
            camera: settings.camera.unwrap_or(export.scene.plan.camera),
            time,
            delta_time,
            size: settings.scaled(export.size),
            pointer: export.pointer,
        };
        let pace = Pace::Unless(&self.progress.cancelled);
        let arrived = self.instance.render(gpu, &self.program, &inputs, &mut self.view, pace, None)?;
        let picture = self.view.picture().filter(|_| arrived).ok_or_else(nothing_drawn)?;
        gpu.catch(|| Readback::texture(gpu, picture.texture())).map_err(Diagnostic::error)
    }

    /// The picture, stretched from its render scale to the export's size.
    pub fn finish(&self, copy: Readback) -> Result<DynamicImage, Diagnostic> {
        // Waiting outright could not be cancelled.
        let texels = loop {
            self.progress.check()?;
            match copy.poll() {
                Some(texels) => break texels?,
                None if self.gpu.is_lost() => return Err(nothing_drawn()),
                None => crate::jobs::sleep(POLL_INTERVAL),
            }
        };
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

fn nothing_drawn() -> Diagnostic {
    Diagnostic::error("the GPU stopped before the picture was drawn")
}
