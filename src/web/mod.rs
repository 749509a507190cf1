//! The front end in a browser. The page's loader calls [`start`].

mod canvas;
mod copy;
mod output;
mod session;
mod share_panel;

use wasm_bindgen::prelude::*;

use self::copy::CourseCopy;
use crate::host::web::{self, listen, window};
use crate::site::{Bundle, Link};

#[wasm_bindgen]
pub async fn start(bundle: &[u8]) -> Result<(), JsValue> {
    _ = eframe::WebLogger::init(log::LevelFilter::Warn);
    web::install();
    let bundle = Bundle::unpack(bundle).map_err(|error| format!("the course is damaged: {error}"))?;
    let link = Link::parse(&window().location().hash()?);
    // Another link, opened in this tab.
    listen(&window(), "hashchange", |_| _ = window().location().reload());
    let (copy, problem) = CourseCopy::mount(bundle, link.work.as_deref());
    canvas::open(move |screen| session::Session::open(screen, copy, link, problem)).await
}
