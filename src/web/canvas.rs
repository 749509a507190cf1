//! The canvas, its device and its input, which eframe looks after. A lost device gets all three anew.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::output;
use super::session::{self, SESSION, Session};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::gpu::Gpu;
use crate::host::web::{document, listen, take_file};
use crate::jobs::{self, Priority};
use crate::playground::{Command, SoundSource};
use crate::ui::{Textures, theme};

/// A driver that is being reset has no device to give for a while.
const RETRY_DELAY: Duration = Duration::from_secs(1);

thread_local! {
    static RUNNING: RefCell<Option<(eframe::WebRunner, HtmlCanvasElement)>> = const { RefCell::new(None) };
}

pub struct Screen {
    pub gpu: Gpu,
    pub ctx: egui::Context,
    textures: Textures,
}

pub async fn open(session: impl FnOnce(&Screen) -> Session + 'static) -> Result<(), JsValue> {
    start(|screen| SESSION.set(Some(session(screen)))).await
}

/// Tries until there is a device again.
pub fn replace() {
    wasm_bindgen_futures::spawn_local(async {
        if let Err(cause) = start(|screen| with_session(|session| session.move_to(screen))).await {
            log::warn!("the graphics device cannot be started again yet: {cause:?}");
            jobs::after(RETRY_DELAY, Priority::Normal, replace);
        }
    });
}

async fn start(attach: impl FnOnce(&Screen) + 'static) -> Result<(), JsValue> {
    if let Some((runner, canvas)) = RUNNING.take() {
        runner.destroy();
        canvas.remove();
    }
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    document().body().ok_or("the page has no body")?.append_child(&canvas)?;
    let runner = eframe::WebRunner::new();
    RUNNING.set(Some((runner.clone(), canvas.clone())));
    let own = canvas.clone();
    listen(&canvas, "webglcontextlost", move |_| {
        if own.is_connected() {
            with_session(Session::lose_device);
        }
    });

    // Dithering would change the picture's colours.
    let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
    let device_descriptor = Arc::new(Gpu::descriptor);
    options.wgpu_options.wgpu_setup =
        WgpuSetup::CreateNew(WgpuSetupCreateNew { device_descriptor, ..WgpuSetupCreateNew::without_display_handle() });
    let app: eframe::AppCreator = Box::new(|creation| {
        let state = creation.wgpu_render_state.clone().ok_or("there is no graphics device")?;
        let gpu = Gpu::adopt(state.instance, state.adapter, state.device, state.queue);
        let textures = Textures::with_renderer(&gpu, state.target_format, state.renderer);
        let screen = Screen { gpu, ctx: creation.egui_ctx.clone(), textures };
        theme::install(&screen.ctx);
        attach(&screen);
        Ok(Box::new(screen))
    });
    runner.start(canvas.clone(), options, app).await?;
    // An embedded picture leaves the keys to the page around it.
    if document().has_focus()? { canvas.focus() } else { Ok(()) }
}

pub fn with_session(work: impl FnOnce(&mut Session)) {
    SESSION.with_borrow_mut(|session| session.as_mut().map(work));
}

impl eframe::App for Screen {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        session::frame(ui, &mut self.textures);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        if super::class::is_video_placed() {
            [0.0; 4]
        } else {
            theme::palette_of(self.ctx.theme()).stage.to_normalized_gamma_f32()
        }
    }

    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.viewports.entry(egui::ViewportId::ROOT).or_default().fullscreen =
            Some(document().fullscreen_element().is_some());
        input.hovered_files.clear();
        std::mem::take(&mut input.dropped_files).into_iter().for_each(|file| {
            wasm_bindgen_futures::spawn_local(async move {
                if let Some(sound) = file.web_file().filter(|_| FileKind::Sound.matches(file.path()))
                    && let Some(path) = take_file(sound).await
                {
                    let source = SoundSource::File(path);
                    return with_session(|session| _ = session.runtime.apply(Command::UseSound(source)));
                }
                let problem = Diagnostic::error("the browser app opens no other files");
                with_session(|session| session.notify(problem.hint("paste a shader's text into the editor")));
            })
        });
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        output::carry_out(output).into_iter().for_each(|problem| with_session(|session| session.notify(problem)));
    }
}
