//! The page that the app runs in.

use std::io;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_sys::{Blob, Document, Event, EventTarget, HtmlAnchorElement, Url, Window};

/// For the reader to choose where a download goes.
const DOWNLOAD_TIME: Duration = Duration::from_secs(300);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    pub fn get_random_values(bytes: &mut [u8]);
}

pub fn window() -> Window {
    web_sys::window().expect("the app runs in a page")
}

pub fn document() -> Document {
    window().document().expect("a page has a document")
}

/// For as long as the target lives.
pub fn listen(target: &EventTarget, event: &str, handle: impl FnMut(Event) + 'static) {
    let handle = Closure::<dyn FnMut(Event)>::new(handle).into_js_value();
    _ = target.add_event_listener_with_callback(event, handle.unchecked_ref());
}

/// Marks the history's entry too, by which a reload is told from a first visit. An empty address changes nothing else.
pub fn set_address(address: &str) {
    let address = Some(address).filter(|address| !address.is_empty());
    _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::TRUE, "", address));
}

pub fn download(name: &str, bytes: &[u8]) -> io::Result<()> {
    let start = || {
        let blob = Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes)))?;
        let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        let address = Url::create_object_url_with_blob(&blob)?;
        anchor.set_href(&address);
        anchor.set_download(name);
        anchor.click();
        super::timers::after(DOWNLOAD_TIME, move || _ = Url::revoke_object_url(&address));
        Ok(())
    };
    start().map_err(|_: JsValue| io::Error::other("the browser refused the download"))
}
