//! What a pixel of the picture was before eight bits made 0 of a NaN and 1 of an infinity.

use std::sync::Arc;

use egui::Ui;

use super::controls;
use crate::gpu::{BuildOptions, Preview, Program, View, texel_value};
use crate::jobs::{Latest, Pending, Priority, Task};
use crate::params::Inputs;
use crate::runtime::Runtime;
use crate::scene::plan::Asset;
use crate::ui::widgets;

/// A program, a pixel, and the player's frame.
type Question = (Asset<Program>, [u32; 3], u64);

#[derive(Default)]
pub struct Unrounded {
    floats: Latest<Asset<Program>, Option<Arc<Program>>>,
    view: View,
    preview: Option<Preview>,
    value: Latest<Question, Option<Vec<f64>>>,
}

impl Unrounded {
    /// The last pixel that was read, which may not yet be this one, and its value.
    pub fn read(&mut self, ui: &Ui, runtime: &Runtime, pixel: [u32; 3]) -> Option<([u32; 3], Vec<f64>)> {
        let (gpu, player) = (runtime.gpu(), runtime.player());
        let (program, picture) = (Asset(player.program()?.clone()), player.picture()?.texture());
        self.floats.ask(program.clone(), || {
            let (gpu, scene) = (gpu.clone(), program.0.scene.clone());
            let options = BuildOptions { samples: Some(1), ..program.0.options.clone() }.in_floats(&scene);
            Task::spawn(Priority::Normal, move || Program::build(&gpu, scene, options).ok(), widgets::waker(ui))
        });
        let floats = self.floats.get().filter(|(built, _)| *built == program)?.1.as_ref()?;
        self.value.ask((program.clone(), pixel, player.frames()), || -> Pending<_> {
            let inputs = Inputs { size: [picture.width(), picture.height()], ..runtime.inputs() };
            let Some(drawn) = player.instance().redraw_pixel(gpu, floats, inputs, &mut self.view, [pixel[0], pixel[1]])
            else {
                return Box::new(|| Some(None));
            };
            let (preview, format) = (self.preview.get_or_insert_with(|| Preview::new(gpu)), drawn.texture().format());
            controls::read_back(preview.probe(&drawn, pixel, 0), move |read| texel_value(&read.bytes, format))
        });
        controls::poll_again(ui, self.value.is_busy());
        let ((_, pixel, _), value) = self.value.get().filter(|((drawn_by, ..), _)| *drawn_by == program)?;
        Some((*pixel, value.clone()?))
    }

    pub fn rest(&mut self) {
        self.value = Latest::default();
    }
}
