//! A fragment shader's variable in place of the picture.
//!
//! A second program draws it as floats, on the same instance, so the simulation carries on. A preview then maps the
//! floats to the picture, so the range can change without drawing again.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Crop, Gpu, Look, Preview, Program, View};
use crate::host::Wake;
use crate::jobs::{Latest, Priority, Task};
use crate::playground::Shown;
use crate::scene::plan::Asset;

type Built = Result<Arc<Program>, Diagnostic>;

pub(super) struct Showing {
    build: Latest<(Asset<Program>, Shown), Built>,
    pub render_error: Option<Diagnostic>,
    /// What the view holds.
    pub drawn: Option<Shown>,
    pub view: View,
    pub look: Look,
    preview: Preview,
}

impl Showing {
    pub fn new(gpu: &Gpu) -> Self {
        let (build, render_error, drawn, view, look) = Default::default();
        Self { build, render_error, drawn, view, look, preview: Preview::new(gpu) }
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

    /// What draws the variable, and which that is. None if the ordinary picture has to be drawn instead.
    pub fn program(&self) -> Option<(&Arc<Program>, &Shown)> {
        let ((_, shown), built) = self.build.get()?;
        Some((built.as_ref().ok().filter(|_| self.render_error.is_none())?, shown))
    }

    /// Returns whether there was anything to paint.
    pub fn repaint(&mut self) -> bool {
        let Some(values) = self.view().and_then(View::picture).cloned() else { return false };
        let texture = values.texture();
        self.preview.draw(&values, self.look, Crop::whole(texture), [texture.width(), texture.height()]);
        true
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
    let show = if let Shown::Variable(name) = shown { Some(name.clone()) } else { None };
    BuildOptions { show, samples: Some(1), ..program.options.clone() }.in_floats(&program.scene)
}
