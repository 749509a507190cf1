//! The runtime and the workbench in a page. They outlast a canvas and its device.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use egui::layers::ShapeIdx;
use egui::{Color32, Rect, Shape, Ui};

use super::{canvas, class};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::host::web::run_woken_jobs;
use crate::host::{Folder, Wake, host};
use crate::playground::Command;
use crate::runtime::{Options, Runtime};
use crate::ui::{Textures, Workbench, theme};

/// How often the GPU is looked at while it has a slice of the picture, and otherwise, for its loss.
const POLL: Duration = Duration::from_millis(1);
const IDLE_POLL: Duration = Duration::from_millis(500);
/// A longer build would hold up the letters that are typed.
const QUICK_BUILD: Duration = Duration::from_millis(30);

thread_local! {
    pub static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

pub fn frame(ui: &mut Ui, textures: &mut Textures) {
    let shown = SESSION.with_borrow_mut(|session| {
        let session = session.as_mut().filter(|session| session.ctx.is_some())?;
        Some((session.show_panes(ui, textures), session.runtime.build_time()))
    });
    let Some((under_panels, build_time)) = shown else { return };
    // So an edit and its picture show in the same frame. One of the jobs borrows the session.
    if build_time.is_some_and(|took| took < QUICK_BUILD) {
        run_woken_jobs();
    }
    canvas::with_session(|session| session.show_picture(ui, textures, under_panels));
}

pub struct Session {
    workbench: Workbench,
    pub runtime: Runtime,
    /// None while the device is lost.
    ctx: Option<egui::Context>,
    wake: Wake,
    /// The count of pictures when the canvas was last painted.
    painted: u64,
    size: egui::Vec2,
    is_transparent: bool,
}

impl Session {
    pub fn open(screen: &canvas::Screen, scene: SceneRef, mut workbench: Workbench) -> Self {
        let folder = host().folder(Folder::State);
        let wake = host().repeat(Box::new(|_| {
            Some(SESSION.with_borrow_mut(|session| session.as_mut().map_or(IDLE_POLL, Self::between_frames)))
        }));
        let options = Options { state_folder: folder.clone(), scales: true, ..Options::default() };
        let mut runtime = Runtime::new(screen.gpu.clone(), scene, &options, Arc::clone(&wake));
        folder.iter().for_each(|folder| workbench.remember_in(folder, &screen.ctx, &mut runtime));
        Self {
            workbench,
            runtime,
            ctx: Some(screen.ctx.clone()),
            wake,
            painted: 0,
            size: egui::Vec2::ZERO,
            is_transparent: false,
        }
    }

    /// Values, camera, clock and text never lived on the old device, so they stay.
    pub fn move_to(&mut self, screen: &canvas::Screen) {
        self.workbench.replace_gpu(&mut self.runtime, screen.gpu.clone());
        (self.ctx, self.is_transparent) = (Some(screen.ctx.clone()), false);
    }

    pub fn lose_device(&mut self) {
        if self.ctx.take().is_some() {
            canvas::replace();
        }
    }

    pub fn notify(&mut self, problem: Diagnostic) {
        self.workbench.notify(Err(problem));
        self.ctx.iter().for_each(egui::Context::request_repaint);
    }

    /// Takes in what has arrived, and gives the GPU its next slice. Returns how long it may be left alone.
    fn between_frames(&mut self) -> Duration {
        if self.runtime.gpu().is_lost() {
            self.lose_device();
        }
        let Some(ctx) = &self.ctx else { return IDLE_POLL };
        let showed_video = self.workbench.class.shows_video();
        let has_news = self.workbench.update(&mut self.runtime) || self.workbench.class.shows_video() != showed_video;
        if self.runtime.is_busy() {
            self.workbench.render(&mut self.runtime, Duration::ZERO);
        }
        let is_busy = self.runtime.is_busy();
        if has_news || self.pictures() != self.painted || (self.runtime.needs_frame() && !is_busy && !showed_video) {
            ctx.request_repaint();
        }
        if is_busy { POLL } else { IDLE_POLL }
    }

    fn pictures(&self) -> u64 {
        self.runtime.frames() + self.runtime.other_side().map_or(0, Runtime::frames)
    }

    /// Returns the place for [`Self::show_picture`], under the panes.
    fn show_panes(&mut self, ui: &mut Ui, textures: &mut Textures) -> ShapeIdx {
        let size = ui.ctx().content_rect().size() * ui.pixels_per_point();
        if std::mem::replace(&mut self.size, size) != size {
            self.workbench.apply(&mut self.runtime, Command::Refit);
        }
        self.workbench.update(&mut self.runtime);
        let under_panels = ui.painter().add(Shape::Noop);
        self.workbench.show(ui, &mut self.runtime, textures);
        under_panels
    }

    fn show_picture(&mut self, ui: &mut Ui, textures: &mut Textures, under_panels: ShapeIdx) {
        if self.workbench.update(&mut self.runtime) {
            ui.ctx().request_repaint();
        }
        let area = self.workbench.area() / ui.pixels_per_point();
        let shows_video = self.workbench.class.shows_video();
        class::place_video(shows_video.then(|| area * ui.ctx().zoom_factor()));
        // eframe lets a WebGPU canvas be transparent once a view has lain below it. The video is not made that
        // view, which would take the pointer from the picture.
        if shows_video && !ui.ctx().will_discard() && !std::mem::replace(&mut self.is_transparent, true) {
            let corner = Rect::from_min_size(area.min, egui::Vec2::ONE);
            egui::EmbeddedView::new(egui::Id::unique("video")).below().clear(false).show_in(ui, corner);
            ui.ctx().request_repaint();
        }
        if shows_video {
            let whole = ui.ctx().content_rect();
            let sides = [whole.with_max_x(area.left()), whole.with_min_x(area.right())];
            let around = sides.into_iter().chain([whole.with_max_y(area.top()), whole.with_min_y(area.bottom())]);
            let fill = |rect| Shape::rect_filled(rect, 0, theme::palette(ui).stage);
            ui.painter().set(under_panels, Shape::Vec(around.map(fill).collect()));
        }
        if !ui.ctx().will_discard() && !shows_video {
            self.workbench.render(&mut self.runtime, Duration::ZERO);
        }
        if let Some(picture) = self.runtime.picture().filter(|_| !shows_video) {
            let (texture, whole) =
                (textures.id(picture, wgpu::FilterMode::Linear), Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0));
            // On black, the picture's alpha changes nothing.
            let layers =
                [Shape::rect_filled(area, 0, Color32::BLACK), Shape::image(texture, area, whole, Color32::WHITE)];
            ui.painter().set(under_panels, Shape::Vec(layers.into()));
        }
        self.painted = self.pictures();
        (self.wake)();
    }
}
