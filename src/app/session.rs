//! An open window: its events and its frames.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{ViewportCommand, ViewportEvent, ViewportId, ViewportInfo};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::attributes::attributes;
use super::fonts::SystemFonts;
use super::pacing::Pacing;
use super::screen::{self, Layers, Screen};
use super::xim::Xim;
use super::{Launch, Start, Wakeup, no_window};
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Gpu, GpuOptions};
use crate::host::{Folder, host};
use crate::lsp::link::Editors;
use crate::playground::Command;
use crate::runtime::{Options, Runtime};
use crate::ui::{Workbench, theme};

/// How long to leave a surface that has refused two frames running, or a driver that has no device.
const RETRY_DELAY: Duration = Duration::from_millis(100);
const RECOVERY_TIME: Duration = Duration::from_secs(15);
/// How often the GPU is looked at while it has a slice of the picture.
const POLL: Duration = Duration::from_millis(1);
/// How long a frame waits for a picture that is expected within one slice. Lavapipe compiles at the first draw.
const PICTURE_PATIENCE: Duration = Duration::from_millis(100);
/// Wayland never says that a window is hidden. It only withholds redraws, and after this long that is taken to say so.
const WITHHELD: Duration = Duration::from_millis(200);

pub struct Session {
    workbench: Workbench,
    runtime: Runtime,
    editors: Editors,
    screen: Screen,
    input: egui_winit::State,
    pub(super) xim: Xim,
    viewport: ViewportInfo,
    fonts: Arc<SystemFonts>,
    window: Arc<Window>,
    gpu_options: GpuOptions,
    pacing: Pacing,
    lost_at: Option<Instant>,
    /// The count of pictures when the window was last painted.
    painted: u64,
    /// Since when a redraw has been asked for, and has not come.
    redraw_asked: Option<Instant>,
    was_withheld: bool,
    was_refused: bool,
    is_occluded: bool,
    is_empty: bool,
    is_closed: bool,
}

impl Session {
    pub(super) fn open(event_loop: &ActiveEventLoop, start: Start) -> Result<Self, Diagnostic> {
        let Start { launch, gpu, fonts, proxy } = start;
        let window = Arc::new(event_loop.create_window(attributes(event_loop, &launch)).map_err(no_window)?);
        let Launch { scene, commands, gpu: gpu_options, mut workbench, .. } = launch;

        let ctx = egui::Context::default();
        theme::install(&ctx);
        ctx.add_font_provider(fonts.clone());
        let scale = Some(window.scale_factor() as f32);
        let mut input = egui_winit::State::new(ctx.clone(), ViewportId::ROOT, &window, scale, window.theme(), None);
        let mut viewport = ViewportInfo::default();
        egui_winit::update_viewport_info(&mut viewport, &ctx, &window, true);

        let mut gpu = gpu.join().map_err(|_| Diagnostic::error("the graphics driver failed to start"))??;
        let surface = screen::surface(&gpu.instance, &window)?;
        if !gpu.adapter.is_surface_supported(&surface) {
            gpu = Gpu::new(gpu.instance, &gpu_options, Some(&surface))?;
        }
        let screen = Screen::new(&gpu, window.clone(), surface)?;
        input.set_max_texture_side(gpu.device.limits().max_texture_dimension_2d as usize);

        // In the surface's own format, a bare picture needs only copying.
        let is_copied = workbench.is_bare && screen.format() == wgpu::TextureFormat::Bgra8Unorm;
        let format = if is_copied { screen.format() } else { BuildOptions::default().format };
        let waker = proxy.clone();
        let wake = Arc::new(move || _ = waker.send_event(Wakeup::Runtime));
        let folder = host().folder(Folder::State);
        let editors = Editors::open(folder.as_deref(), wake.clone());
        let mut runtime =
            Runtime::new(gpu, scene, &Options { state_folder: folder.clone(), format, scales: true }, wake);
        if let Some(folder) = &folder {
            workbench.remember_in(folder, &ctx, &mut runtime);
        }
        for command in commands {
            runtime.apply(command)?;
        }
        ctx.set_request_repaint_callback(move |request| {
            if let Some(when) = Instant::now().checked_add(request.delay) {
                _ = proxy.send_event(Wakeup::Repaint(when, request.current_cumulative_pass_nr));
            }
        });

        let mut pacing = Pacing::new();
        pacing.follow(window.current_monitor());
        window.request_redraw();
        let (was_refused, is_occluded, is_empty, is_closed) = Default::default();
        Ok(Self {
            workbench,
            runtime,
            editors,
            screen,
            input,
            xim: Xim::new(&window),
            viewport,
            fonts,
            window,
            gpu_options,
            pacing,
            lost_at: None,
            painted: 0,
            redraw_asked: None,
            was_withheld: false,
            was_refused,
            is_occluded,
            is_empty,
            is_closed,
        })
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn next_due(&self) -> Option<Instant> {
        let poll = self.runtime.is_busy().then(|| Instant::now() + POLL);
        let withheld = self.redraw_asked.map(|asked| asked + WITHHELD).filter(|_| !self.is_withheld());
        [self.pacing.due(), poll, withheld].into_iter().flatten().min()
    }

    /// Takes a step. If the device is lost in it, the next frame starts another.
    pub(super) fn unless_lost(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let outcome = self.runtime.gpu().clone().unless_lost(|| step(self));
        if self.runtime.gpu().is_lost() && self.pacing.due().is_none() && self.redraw_asked.is_none() {
            self.pacing.ask_with_panels(Instant::now());
        }
        outcome.unwrap_or(Ok(()))
    }

    pub(super) fn wake(&mut self, wakeup: Wakeup) -> Result<(), Diagnostic> {
        match wakeup {
            // A request that a later pass has already served is dropped.
            Wakeup::Repaint(when, pass) if pass + 1 >= self.input.egui_ctx().cumulative_pass_nr() => {
                self.pacing.ask_with_panels(when)
            }
            _ => {}
        }
        self.update();
        Ok(())
    }

    /// Takes in what has arrived, and asks for the frame that shows it.
    fn update(&mut self) {
        let has_news = self.workbench.update(&mut self.runtime);
        if has_news {
            self.pacing.ask_with_panels(Instant::now());
        }
        if has_news || (self.pictures() != self.painted && !self.is_hidden()) {
            self.request_redraw();
        } else {
            self.ask_for_next_picture();
        }
    }

    fn pictures(&self) -> u64 {
        self.runtime.shown_sides().map(Runtime::frames).sum()
    }

    fn ask_for_next_picture(&mut self) {
        let is_seen = || !self.is_hidden() || self.workbench.class.has_audience();
        if self.runtime.needs_frame() && !self.runtime.is_busy() && is_seen() {
            self.pacing.ask(Instant::now());
        }
    }

    fn request_redraw(&mut self) {
        self.redraw_asked.get_or_insert_with(Instant::now);
        self.window.request_redraw();
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<(), Diagnostic> {
        self.xim.window_event(event);
        self.redraw_asked.take_if(|_| *event == WindowEvent::RedrawRequested);
        match event {
            WindowEvent::RedrawRequested if let Some(until) = self.xim.delays_frame() => {
                self.pacing.ask(until);
                return Ok(());
            }
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::CloseRequested => {
                // Panels get a frame in which to object.
                self.viewport.events.push(ViewportEvent::Close);
                return self.frame();
            }
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Resized(size) => {
                self.is_empty = size.width.min(size.height) == 0;
                if !self.is_empty {
                    self.workbench.apply(&mut self.runtime, Command::Refit);
                }
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.pacing.follow(self.window.current_monitor())
            }
            _ => {}
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.pacing.ask_with_panels(Instant::now());
            // A mouse reports far more often than the display can show.
            if !matches!(event, WindowEvent::CursorMoved { .. }) {
                self.request_redraw();
            }
        }
        Ok(())
    }

    pub fn do_what_is_due(&mut self) -> Result<(), Diagnostic> {
        self.editors.exchange(&mut self.runtime);
        if self.runtime.is_busy() {
            self.update();
        }
        let has_been_withheld = self.is_withheld() && !std::mem::replace(&mut self.was_withheld, true);
        self.was_withheld &= self.is_withheld();
        match self.pacing.take_due() || has_been_withheld {
            // The system sends no redraws to a hidden window.
            true if self.is_hidden() => return self.frame(),
            true => self.request_redraw(),
            false => {}
        }
        // The interface goes first. The next slice follows its frame.
        if self.runtime.is_busy() && (self.redraw_asked.is_none() || self.is_hidden()) {
            self.workbench.render(&mut self.runtime, Duration::ZERO);
        }
        Ok(())
    }

    fn is_withheld(&self) -> bool {
        self.redraw_asked.is_some_and(|asked| asked.elapsed() >= WITHHELD)
    }

    fn is_hidden(&self) -> bool {
        // Asking whether it is minimised is a round trip on X11, which a window that has the focus can skip.
        let is_minimised = || !self.window.has_focus() && self.window.is_minimized() == Some(true);
        self.is_occluded || self.is_empty || self.is_withheld() || is_minimised()
    }

    /// While the window is hidden the panels still run when they ask to, and nothing is drawn but for a class.
    fn frame(&mut self) -> Result<(), Diagnostic> {
        if self.runtime.gpu().is_lost() && !self.recover()? {
            self.pacing.ask(Instant::now() + RETRY_DELAY);
            return Ok(());
        }
        let is_hidden = self.is_hidden();
        let target = if is_hidden { None } else { self.screen.acquire()? };
        self.pacing.frame_started();
        // After the wait for the display, so that a build that arrived meanwhile is in this very frame.
        let has_news = self.workbench.update(&mut self.runtime) || !self.viewport.events.is_empty();
        let started = Instant::now();
        let has_fresh_panels = self.pacing.take_panels(has_news || is_hidden || !self.runtime.needs_frame());
        if has_fresh_panels {
            self.run_interface();
        }
        let (panels, revision) = (started.elapsed(), self.runtime.revision());

        let is_refused = target.is_none() && !is_hidden;
        if is_refused {
            self.pacing.ask(Instant::now() + if self.was_refused { RETRY_DELAY } else { Duration::ZERO });
        }
        self.was_refused = is_refused;
        if let Some(target) = target {
            // A light picture goes into this very frame. A heavy one must not hold it up.
            let is_light = self.runtime.is_light();
            if is_light {
                self.workbench.render(&mut self.runtime, PICTURE_PATIENCE);
            }
            self.paint(target);
            log::trace!("frame: {} µs, of which the panels {} µs", started.elapsed().as_micros(), panels.as_micros());
            if !is_light {
                self.workbench.render(&mut self.runtime, Duration::ZERO);
            }
        } else if is_hidden && self.workbench.class.has_audience() {
            self.workbench.render(&mut self.runtime, Duration::ZERO);
        }
        if self.runtime.revision() != revision {
            self.pacing.ask_with_panels(Instant::now());
        } else if !is_hidden && (self.pictures() != self.painted || (!has_fresh_panels && !self.runtime.needs_frame()))
        {
            self.pacing.ask(Instant::now() + if is_refused { RETRY_DELAY } else { Duration::ZERO });
        }
        self.ask_for_next_picture();
        Ok(())
    }

    fn paint(&mut self, target: wgpu::SurfaceTexture) {
        let background = theme::palette_of(self.input.egui_ctx().theme()).stage;
        let layers = Layers { background, picture: self.runtime.picture(), area: self.workbench.area() };
        self.screen.paint(&target.texture, &layers);
        self.painted = self.pictures();
        self.window.pre_present_notify();
        self.runtime.gpu().queue.present(target);
    }

    fn run_interface(&mut self) {
        let ctx = self.input.egui_ctx().clone();
        self.viewport.native_pixels_per_point = Some(self.window.scale_factor() as f32);
        self.viewport.fullscreen = Some(self.window.fullscreen().is_some());
        let mut input = self.input.take_egui_input(&self.window);
        self.is_closed = self.viewport.close_requested();
        input.viewports.insert(ViewportId::ROOT, self.viewport.take());

        let mut output = ctx.run_ui(input, |ui| self.workbench.show(ui, &mut self.runtime, &mut self.screen.textures));
        let primitives = ctx.tessellate(output.shapes, output.pixels_per_point);
        self.screen.set_interface(primitives, output.pixels_per_point, output.textures_delta);
        self.xim.hold_back(&ctx, &mut output.platform_output.ime);
        self.input.handle_platform_output(&self.window, output.platform_output);
        let commands = output.viewport_output.remove(&ViewportId::ROOT).map(|root| root.commands).unwrap_or_default();
        self.is_closed &= !commands.contains(&ViewportCommand::CancelClose);
        egui_winit::process_viewport_commands(&ctx, &mut self.viewport, commands, &self.window, &mut Vec::new());
    }

    /// Returns whether there is a device again. A driver that is being reset has none to give for a while.
    fn recover(&mut self) -> Result<bool, Diagnostic> {
        let lost_at = *self.lost_at.get_or_insert_with(|| {
            log::warn!("the graphics device was lost; starting it again");
            Instant::now()
        });
        match self.replace_gpu() {
            Ok(()) => self.lost_at = None,
            Err(problem) if lost_at.elapsed() > RECOVERY_TIME => return Err(problem),
            Err(_) => {}
        }
        Ok(self.lost_at.is_none())
    }

    /// Values, camera and clock never lived on the old device, so they stay.
    fn replace_gpu(&mut self) -> Result<(), Diagnostic> {
        self.screen.release();
        let instance = self.runtime.gpu().instance.clone();
        let surface = screen::surface(&instance, &self.window)?;
        let gpu = Gpu::new(instance, &self.gpu_options, Some(&surface))?;
        self.screen = Screen::new(&gpu, self.window.clone(), surface)?;
        // This makes egui send its glyphs afresh.
        self.input.egui_ctx().set_font_providers(vec![self.fonts.clone()]);
        self.workbench.replace_gpu(&mut self.runtime, gpu);
        Ok(())
    }
}
