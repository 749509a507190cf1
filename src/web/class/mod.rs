//! The app on the class page. The page's script owns the socket and the video, which it needs before the app has loaded.

mod https;
mod panel;
mod stored;
mod video;

use std::cell::RefCell;
use std::path::Path;
use std::time::Duration;

use wasm_bindgen::prelude::*;

use self::panel::ClassPagePanel;
use self::stored::StoredFiles;
pub use self::video::{is_video_placed, place_video};
use super::canvas;
use super::session::Session;
use crate::diagnostic::Diagnostic;
use crate::follow::{Follower, Mirror, WORKS};
use crate::host::host;
use crate::host::web::{self, window};
use crate::protocol::Role;
use crate::ui::Workbench;

const TICK: Duration = Duration::from_millis(200);
/// The address ends in this and a number while the student is on their own, so that a reload leaves them there.
const OWN_WORK: &str = "#own=";
const STUDENT_ROOT: &str = "/class";

#[wasm_bindgen]
extern "C" {
    /// As `main.js` makes it.
    #[derive(Clone)]
    pub type Page;
    #[wasm_bindgen(method)]
    fn send(page: &Page, message: &str);
    /// Ends the connection, and starts another.
    #[wasm_bindgen(method)]
    fn reconnect(page: &Page);
    /// With a cause, the app could not start.
    #[wasm_bindgen(method)]
    fn started(page: &Page, failure: JsValue);
    /// Left, top, width and height in CSS pixels. None stops the video.
    #[wasm_bindgen(method, js_name = placeVideo)]
    fn place_video(page: &Page, place: Option<Box<[f32]>>);
}

struct Connection {
    page: Page,
    mirror: Mirror,
    /// Until there is a scene to open.
    waiting: Option<Follower>,
}

thread_local! {
    static CONNECTION: RefCell<Option<Connection>> = const { RefCell::new(None) };
}

/// From then on the page calls [`hear`] and [`lose`].
#[wasm_bindgen]
pub fn join(page: Page, is_teacher: bool) {
    super::install();
    https::take_what_was_carried();
    let (role, root) = if is_teacher { (Role::Teacher, "/remote") } else { (Role::Student, STUDENT_ROOT) };
    // Another tab that follows must not put the teacher's text over an edit in this one.
    web::keep_apart(|path| path.strip_prefix(STUDENT_ROOT).is_ok_and(|name| !name.starts_with(WORKS)));
    let own_work = window().location().hash().ok().and_then(|hash| hash.strip_prefix(OWN_WORK)?.parse().ok());
    let (mut follower, mirror) = Follower::new(StoredFiles::open(Path::new(root), own_work.is_some()), role);
    if let Some(Err(problem)) = own_work.map(|number| follower.resume(number)) {
        log::warn!("{problem}");
    }
    let wake = host().repeat(Box::new(|_| {
        with_connection(Connection::advance);
        Some(TICK)
    }));
    mirror.wake_with(wake);
    CONNECTION.set(Some(Connection { page, mirror, waiting: Some(follower) }));
}

/// A text or a binary message from the server.
#[wasm_bindgen]
pub fn hear(message: JsValue) {
    with_connection(|connection| {
        match message.as_string() {
            Some(text) => connection.mirror.hear_text(&text)?,
            None => connection.mirror.hear_bytes(&js_sys::Uint8Array::new(&message).to_vec())?,
        }
        connection.advance()
    });
}

#[wasm_bindgen]
pub fn lose(is_expired: bool) {
    let problem = match is_expired {
        true => Diagnostic::error("the link's code is wrong, or the teacher has made new links"),
        false => Diagnostic::error("trying again; your work stays here"),
    };
    CONNECTION.with_borrow_mut(|connection| connection.as_mut().map(|connection| connection.mirror.lose(problem)));
}

fn with_connection(work: impl FnOnce(&mut Connection) -> Result<(), Diagnostic>) {
    CONNECTION.with_borrow_mut(|connection| {
        let Some(connection) = connection else { return };
        if let Err(problem) = work(connection) {
            log::warn!("{problem}");
            if connection.waiting.is_some() {
                return connection.page.started(problem.message.into());
            }
            connection.mirror.lose(problem);
            connection.page.reconnect();
        }
    });
}

impl Connection {
    fn advance(&mut self) -> Result<(), Diagnostic> {
        self.mirror.advance()?.iter().for_each(|message| self.page.send(message));
        let scene = self.waiting.as_ref().and_then(Follower::first_scene);
        if let Some((scene, follower)) = scene.and_then(|scene| Some((scene, self.waiting.take()?))) {
            let (page, is_remote) = (self.page.clone(), follower.role() == Role::Teacher);
            let mut workbench = Workbench::new(ClassPagePanel::new(follower));
            workbench.is_remote = is_remote;
            wasm_bindgen_futures::spawn_local(async move {
                let opened = canvas::open(move |screen| Session::open(screen, scene, workbench));
                opened.await.unwrap_or_else(|failure| page.started(failure));
            });
        }
        Ok(())
    }
}

fn with_page(work: impl FnOnce(&Page)) {
    CONNECTION.with_borrow(|connection| Some(connection.as_ref()?.page.clone())).as_ref().map(work);
}

/// Keeps the address in step with where the student is.
fn set_own_work(number: Option<u32>) {
    let page = window().location().pathname().unwrap_or_default();
    web::set_address(&number.map_or(page, |number| format!("{OWN_WORK}{number}")));
}
