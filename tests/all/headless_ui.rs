//! The whole interface over a real playground, without a window.

use std::time::Duration;

use egui_kittest::Harness;
use sward::app::class_panel::Teaching;
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::ui::{Textures, Workbench, theme};

use crate::support::{gpu, wait_until};

pub struct HeadlessUi {
    pub playground: Runtime,
    pub workbench: Workbench,
    textures: Textures,
}

/// In English, at 1280x720 points. Find controls with `egui_kittest::kittest::Queryable`, and reach the rest
/// through `state()`.
pub fn headless_ui(mut playground: Runtime) -> Harness<'static, HeadlessUi> {
    playground.apply(Command::Language(Default::default())).unwrap();
    let textures = Textures::new(gpu(), wgpu::TextureFormat::Rgba8Unorm);
    let frame = |ui: &mut egui::Ui, headless_ui: &mut HeadlessUi| {
        headless_ui.workbench.update(&mut headless_ui.playground);
        headless_ui.workbench.show(ui, &mut headless_ui.playground, &mut headless_ui.textures);
        headless_ui.workbench.render(&mut headless_ui.playground, Duration::ZERO);
        // Each of these frames has its picture, however slow the machine is.
        while headless_ui.playground.is_busy() {
            headless_ui.playground.gpu().wait_at_most(Duration::from_millis(1));
            headless_ui.workbench.render(&mut headless_ui.playground, Duration::ZERO);
        }
    };
    let builder = Harness::builder().with_size([1280.0, 720.0]).allow_missing_glyphs().with_step_dt(1.0 / 60.0);
    // Half a pixel to the point keeps the picture small.
    let builder = builder.with_pixels_per_point(0.5).with_context_setup(theme::install);
    builder.build_ui_state(frame, HeadlessUi { playground, workbench: Workbench::new(Teaching::default()), textures })
}

/// Runs enough frames for a click or a key to take effect and show.
pub fn settle(harness: &mut Harness<HeadlessUi>) {
    harness.run_steps(4);
}

/// Runs frames until something holds.
pub fn until(harness: &mut Harness<HeadlessUi>, what: &str, mut done: impl FnMut(&Harness<HeadlessUi>) -> bool) {
    wait_until(what, || {
        harness.step();
        done(harness)
    });
}
