//! The front end in a browser. A published site calls [`start`], and the class page [`class::join`].

mod canvas;
mod class;
mod copy;
mod output;
mod session;
mod share_panel;

use wasm_bindgen::prelude::*;

use self::copy::CourseCopy;
use self::session::Session;
use self::share_panel::SharePanel;
use crate::diagnostic::Diagnostic;
use crate::host::web::{self, listen, window};
use crate::host::{Folder, host};
use crate::playground::Tweaks;
use crate::site::{Bundle, Link};
use crate::state::Store;
use crate::ui::Workbench;

fn install() {
    _ = eframe::WebLogger::init(log::LevelFilter::Warn);
    web::install();
}

#[wasm_bindgen]
pub async fn start(bundle: &[u8]) -> Result<(), JsValue> {
    install();
    let bundle = Bundle::unpack(bundle).map_err(|error| format!("the course is damaged: {error}"))?;
    let link = Link::parse(&window().location().hash()?);
    // Another link, opened in this tab.
    listen(&window(), "hashchange", |_| _ = window().location().reload());
    let (copy, problem) = CourseCopy::mount(bundle, link.work.as_deref());
    canvas::open(move |screen| open_link(screen, copy, link, problem)).await
}

fn open_link(screen: &canvas::Screen, copy: CourseCopy, link: Link, problem: Option<Diagnostic>) -> Session {
    let mut problems = Vec::from_iter(problem);
    let scene = link.scene.as_ref().and_then(|name| copy.scene(name).map_err(|why| problems.push(why)).ok());
    let scene = scene.unwrap_or_else(|| copy.first_scene());

    // A link that is followed shows what it names. A page that is reloaded shows what the reader has made of that.
    let is_reloaded = window().history().and_then(|history| history.state()).is_ok_and(|state| state.is_truthy());
    let stored = is_reloaded.then(|| Store::<Tweaks>::new(host().folder(Folder::State).as_deref()).load(&scene));
    let tweaks = stored.filter(|stored| *stored != Tweaks::default()).or_else(|| copy.sent_tweaks.clone());

    let mut workbench = Workbench::new(SharePanel::new(copy, link.clone()));
    workbench.is_bare = link.is_bare;
    let mut session = Session::open(screen, scene, workbench);
    problems.extend(link.follow(&mut session.runtime, tweaks));
    problems.into_iter().for_each(|problem| session.notify(problem));
    session
}
