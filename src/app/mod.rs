//! The window: winit's event loop, the surface, and when to draw.

mod attributes;
mod blit;
pub mod class_panel;
mod console;
mod fonts;
mod pacing;
mod screen;
mod session;
mod xim;

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use self::fonts::SystemFonts;
use self::session::Session;
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::export::GRACE;
use crate::gpu::{Gpu, GpuOptions};
use crate::interrupt::on_interrupt;
use crate::playground::Command;
use crate::ui::Workbench;

/// What the window opens with.
pub struct Launch {
    pub scene: SceneRef,
    pub commands: Vec<Command>,
    pub gpu: GpuOptions,
    /// Of the window's inside, in pixels.
    pub size: Option<[u32; 2]>,
    pub workbench: Workbench,
}

/// Why the event loop was woken.
enum Wakeup {
    Runtime,
    /// egui wants a frame at this time, and asked during this pass.
    Repaint(Instant, u64),
    /// Ctrl+C in the terminal, or SIGTERM.
    Interrupt,
}

/// What is under way before there is a window.
struct Start {
    launch: Launch,
    gpu: JoinHandle<Result<Gpu, Diagnostic>>,
    fonts: Arc<SystemFonts>,
    proxy: EventLoopProxy<Wakeup>,
}

struct App {
    start: Option<Start>,
    session: Option<Session>,
    outcome: Result<(), Diagnostic>,
}

/// Returns when the window has closed.
pub fn run(launch: Launch) -> Result<(), Diagnostic> {
    console::without_own_console(|| {
        let event_loop = EventLoop::with_user_event().build().map_err(no_window)?;
        let proxy = event_loop.create_proxy();
        on_interrupt(GRACE, move || _ = proxy.send_event(Wakeup::Interrupt))?;
        // The device and the fonts each take longer than the window, so all three start together.
        let (options, display) = (launch.gpu.clone(), Box::new(event_loop.owned_display_handle()));
        let gpu = std::thread::spawn(move || {
            Gpu::new(options.instance(wgpu::InstanceDescriptor::new_with_display_handle(display)), &options, None)
        });
        let fonts = Arc::new(if launch.workbench.is_bare { SystemFonts::on_demand() } else { SystemFonts::started() });
        let start = Start { launch, gpu, fonts, proxy: event_loop.create_proxy() };
        let mut app = App { start: Some(start), session: None, outcome: Ok(()) };
        event_loop.run_app(&mut app).map_err(no_window)?;
        app.outcome
    })
}

fn no_window(error: impl std::fmt::Display) -> Diagnostic {
    // winit puts the place in its own source first.
    let error = error.to_string();
    let cause = error.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*error, |(_, rest)| rest);
    Diagnostic::error(format!("cannot open a window: {cause}"))
        .hint("without a display, `sward serve` shows a scene in a browser")
        .hint("and `sward render SCENE --out picture.png` draws one to a file")
}

impl App {
    /// The loop ends when `step` fails, or leaves the session closed.
    fn advance(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut Session) -> Result<(), Diagnostic>) {
        let Some(session) = &mut self.session else { return };
        self.outcome = session.unless_lost(step);
        if self.outcome.is_err() || session.is_closed() {
            self.session = None;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Wakeup> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.start.take().map(|start| Session::open(event_loop, start)) {
            Some(Ok(session)) => self.session = Some(session),
            Some(Err(problem)) => {
                self.outcome = Err(problem);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wakeup: Wakeup) {
        if matches!(wakeup, Wakeup::Interrupt) {
            event_loop.exit();
        } else {
            self.advance(event_loop, |session| session.wake(wakeup));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.advance(event_loop, |session| session.handle(&event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(session), DeviceEvent::Key(key)) = (&mut self.session, event) {
            session.xim.device_key(&key);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.advance(event_loop, Session::do_what_is_due);
        let due = self.session.as_ref().and_then(Session::next_due);
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// On macOS, quitting never returns from the loop, and unsaved tweaks are written as the session drops.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.session = None;
    }
}
