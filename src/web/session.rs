//! The runtime and the workbench in a page. They outlast a canvas and its device.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use egui::{Color32, Rect, Shape, Ui};
use wasm_bindgen::JsValue;

use super::canvas;
use super::copy::CourseCopy;
use super::share_panel::SharePanel;
use crate::diagnostic::Diagnostic;
use crate::host::web::window;
use crate::host::{Folder, Wake, host};
use crate::playground::{Command, Playground, Tweaks};
use crate::runtime::{Options, Runtime};
use crate::site::Link;
use crate::state::Store;
use crate::ui::{Textures, Workbench};

/// How often the GPU is looked at while it has a slice of the picture, and otherwise, for its loss.
const POLL: Duration = Duration::from_millis(1);
const IDLE_POLL: Duration = Duration::from_millis(500);

thread_local! {
    pub static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

pub struct Session {
    workbench: Workbench,
    runtime: Runtime,
    /// None while the device is lost.
    ctx: Option<egui::Context>,
    wake: Wake,
    /// As the address bar has it, and the place that it stands for.
    link: Link,
    place: Link,
    /// The count of pictures when the canvas was last painted.
    painted: u64,
    size: egui::Vec2,
}

impl Session {
    pub fn open(screen: &canvas::Screen, copy: CourseCopy, link: Link, problem: Option<Diagnostic>) -> Self {
        let mut problems = Vec::from_iter(problem);
        let scene = link.scene.as_ref().and_then(|name| copy.scene(name).map_err(|why| problems.push(why)).ok());
        let scene = scene.unwrap_or_else(|| copy.first_scene());
        let folder = host().folder(Folder::State);

        // A link that is followed shows what it names. A page that is reloaded shows what the reader has made of that.
        let is_reloaded = window().history().and_then(|history| history.state()).is_ok_and(|state| state.is_truthy());
        let stored = is_reloaded.then(|| Store::<Tweaks>::new(folder.as_deref()).load(&scene));
        let tweaks = stored.filter(|stored| *stored != Tweaks::default()).or_else(|| copy.sent_tweaks.clone());
        set_address(&link);

        let wake = host().repeat(Box::new(|_| {
            Some(SESSION.with_borrow_mut(|session| session.as_mut().map_or(IDLE_POLL, Self::between_frames)))
        }));
        let options = Options { state_folder: folder.clone(), scales: true, ..Options::default() };
        let mut runtime = Runtime::new(screen.gpu.clone(), scene, &options, Arc::clone(&wake));
        let mut workbench = Workbench::new(SharePanel { copy, has_lost_storage: false });
        workbench.is_bare = link.is_bare;
        folder.iter().for_each(|folder| workbench.remember_in(folder, &screen.ctx, &mut runtime));
        problems.extend(link.follow(&mut runtime, tweaks));
        problems.into_iter().for_each(|problem| workbench.notify(Err(problem)));
        let (place, ctx) = (link_to(&runtime), Some(screen.ctx.clone()));
        Self { workbench, runtime, ctx, wake, link, place, painted: 0, size: egui::Vec2::ZERO }
    }

    /// Values, camera, clock and text never lived on the old device, so they stay.
    pub fn move_to(&mut self, screen: &canvas::Screen) {
        self.workbench.replace_gpu(&mut self.runtime, screen.gpu.clone());
        self.ctx = Some(screen.ctx.clone());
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
        let has_news = self.workbench.update(&mut self.runtime);
        if self.runtime.is_busy() {
            self.workbench.render(&mut self.runtime, Duration::ZERO);
        }
        let is_busy = self.runtime.is_busy();
        if has_news || self.pictures() != self.painted || (self.runtime.needs_frame() && !is_busy) {
            ctx.request_repaint();
        }
        if is_busy { POLL } else { IDLE_POLL }
    }

    fn pictures(&self) -> u64 {
        self.runtime.frames() + self.runtime.other_side().map_or(0, Runtime::frames)
    }

    pub fn frame(&mut self, ui: &mut Ui, textures: &mut Textures) {
        if self.ctx.is_none() {
            return;
        }
        let size = ui.ctx().content_rect().size() * ui.pixels_per_point();
        if std::mem::replace(&mut self.size, size) != size {
            self.workbench.apply(&mut self.runtime, Command::Refit);
        }
        self.workbench.update(&mut self.runtime);
        let under_panels = ui.painter().add(Shape::Noop);
        self.workbench.show(ui, &mut self.runtime, textures);
        if !ui.ctx().will_discard() {
            self.workbench.render(&mut self.runtime, Duration::ZERO);
        }
        if let Some(picture) = self.runtime.picture() {
            let area = self.workbench.area() / ui.pixels_per_point();
            let (texture, whole) =
                (textures.id(picture, wgpu::FilterMode::Linear), Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0));
            // On black, the picture's alpha changes nothing.
            let layers =
                [Shape::rect_filled(area, 0, Color32::BLACK), Shape::image(texture, area, whole, Color32::WHITE)];
            ui.painter().set(under_panels, Shape::Vec(layers.into()));
        }
        self.painted = self.pictures();
        self.keep_address();
        (self.wake)();
    }

    /// So that a reload, or a bookmark, comes back to this scene and step.
    fn keep_address(&mut self) {
        let place = link_to(&self.runtime);
        if place != self.place {
            self.link = Link { work: self.link.work.take(), is_bare: self.link.is_bare, ..place.clone() };
            self.place = place;
            set_address(&self.link);
        }
    }
}

/// The open scene and step.
pub fn link_to(playground: &Playground) -> Link {
    let step = playground.step().map(|(index, _)| (index + 1).to_string());
    Link { scene: Some(playground.place().name.clone()), step, ..Link::default() }
}

/// Marks the history's entry too, by which a reload is told from a first visit.
fn set_address(link: &Link) {
    let address = (*link != Link::default()).then(|| link.to_string());
    _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::TRUE, "", address.as_deref()));
}
