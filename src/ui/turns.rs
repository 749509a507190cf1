//! Choosing one turn of a `Repeat`, for the debugger and the inspector.

use egui::{Slider, Ui};

use super::Cx;
use crate::scene::count::Scope;
use crate::scene::schedule::Turn;

/// The runs of one of the scene's passes, with the fields as they are now.
pub fn turns_of(cx: &Cx, pass: usize) -> Vec<Turn> {
    let schedule = || {
        let (scene, inputs) = (cx.playground.scene()?, &cx.playground.inputs());
        let sizes = &scene.sizes(inputs, &cx.runtime.gpu().device.limits()).ok()?;
        scene.plan.schedule(scene.plan.passes.get(pass)?.when, &Scope::new(&scene.fields, inputs, sizes)).ok()
    };
    schedule().into_iter().flatten().filter(|turn| turn.pass == pass).collect()
}

pub struct Turns {
    last: u32,
    label: &'static str,
}

impl Turns {
    pub fn of(cx: &Cx, pass: Option<usize>) -> Self {
        let last = pass.and_then(|pass| turns_of(cx, pass).pop()).map_or(0, |turn| turn.number);
        Self { last, label: cx.tr("Turn", "회차") }
    }

    pub fn are_several(&self) -> bool {
        self.last > 0
    }

    /// Shows nothing for a pass that runs once. The last turn is none, so that it stays the last when there are more.
    pub fn choose(&self, ui: &mut Ui, turn: &mut Option<u32>) {
        let mut chosen = turn.unwrap_or(self.last).min(self.last);
        if self.are_several() && ui.add(Slider::new(&mut chosen, 0..=self.last).text(self.label)).changed() {
            *turn = Some(chosen).filter(|&chosen| chosen < self.last);
            ui.ctx().request_repaint();
        }
    }
}
