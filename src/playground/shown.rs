//! A fragment shader's variable in place of the picture.
//!
//! A second program draws it as floats, on the same instance, so the simulation carries on. A preview then maps the
//! floats to the picture, so the range can change without drawing again.

use std::sync::Arc;

use super::Wake;
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Crop, Gpu, Look, Preview, Program, View};
use crate::jobs::{Latest, Priority, Task};
use crate::scene::manifest::Blend;
use crate::scene::plan::{Asset, Pass};

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    /// What the shader returns, before it is clamped and rounded.
    Colour,
    /// `NAME` or `FUNCTION.NAME`.
    Variable(String),
}

type Built = Result<Arc<Program>, Diagnostic>;

pub(super) struct Showing {
    build: Latest<(Asset<Program>, Shown), Built>,
    render_error: Option<Diagnostic>,
    /// What the view holds.
    pub drawn: Option<Shown>,
    view: View,
    preview: Preview,
}

impl Showing {
    pub fn new(gpu: &Gpu) -> Self {
        let preview = Preview::new(gpu);
        Self { build: Latest::default(), render_error: None, drawn: None, view: View::default(), preview }
    }

    /// Builds again after a reload, and goes on with the last build meanwhile. Returns whether one has just ended.
    pub fn follow(&mut self, gpu: &Gpu, program: &Arc<Program>, shown: &Shown, wake: &Wake) -> bool {
        let has_ended = self.build.ask((Asset(program.clone()), shown.clone()), || {
            let (gpu, scene, options, wake) =
                (gpu.clone(), program.scene.clone(), options(program, shown), wake.clone());
            Task::spawn(Priority::Normal, move || Program::build(&gpu, scene, options), move || wake())
        });
        self.render_error.take_if(|_| has_ended);
        has_ended
    }

    /// None if the ordinary picture has to be drawn instead.
    pub fn draw(
        &mut self,
        look: Look,
        render: impl FnOnce(&Arc<Program>, &mut View) -> Result<bool, Diagnostic>,
    ) -> Option<bool> {
        let ((_, shown), built) = self.build.get()?;
        let program = built.as_ref().ok().filter(|_| self.render_error.is_none())?;
        let has_arrived = render(program, &mut self.view).map_err(|error| self.render_error = Some(error)).ok()?;
        self.drawn = Some(shown.clone());
        self.repaint(look);
        Some(has_arrived)
    }

    /// Returns whether there was anything to paint.
    pub fn repaint(&mut self, look: Look) -> bool {
        let Some(values) = self.view().and_then(View::picture).cloned() else { return false };
        let texture = values.texture();
        self.preview.draw(&values, look, Crop::whole(texture), [texture.width(), texture.height()]);
        true
    }

    /// Whether what it draws is an earlier build.
    pub fn is_behind(&self) -> bool {
        self.build.is_busy() && self.view().is_some()
    }

    pub fn problem(&self) -> Option<&Diagnostic> {
        self.build.get()?.1.as_ref().err().or(self.render_error.as_ref())
    }

    pub fn view(&self) -> Option<&View> {
        Some(&self.view).filter(|view| view.picture().is_some() && self.problem().is_none())
    }

    pub fn picture(&self) -> Option<&wgpu::TextureView> {
        self.view().and(self.preview.picture())
    }
}

fn options(program: &Program, shown: &Shown) -> BuildOptions {
    let mut rasters = program.scene.plan.passes.iter().filter_map(Pass::raster);
    // Core WebGPU cannot blend 32-bit floats. A variable is never blended.
    let blends = rasters.any(|raster| raster.draws_to_screen() && raster.blend != Blend::Replace);
    let show = if let Shown::Variable(name) = shown { Some(name.clone()) } else { None };
    let format =
        if blends && show.is_none() { wgpu::TextureFormat::Rgba16Float } else { wgpu::TextureFormat::Rgba32Float };
    BuildOptions { format, show, samples: Some(1), ..program.options.clone() }
}
