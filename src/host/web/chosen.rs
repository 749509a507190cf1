//! Files of the reader's own, which a browser hands over only as bytes. They last as long as the page.

use std::path::{Path, PathBuf};

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;

use super::{document, files, listen};
use crate::sources::MAX_SOUND_BYTES;

const FOLDER: &str = "/Chosen";

/// Where the file can now be read. It takes the place of the last one.
pub async fn take_file(file: &web_sys::File) -> Option<PathBuf> {
    // One byte too many is enough for it to be refused.
    let start = file.slice_with_f64_and_f64(0.0, (MAX_SOUND_BYTES + 1) as f64).ok()?;
    let bytes = Uint8Array::new(&JsFuture::from(start.array_buffer()).await.ok()?).to_vec();
    Some(files::hold_only(Path::new(FOLDER), &file.name(), bytes.into()))
}

pub fn choose(extensions: &[&str], done: Box<dyn FnOnce(Option<PathBuf>) + Send>) {
    let Ok(input) = document().create_element("input") else { return done(None) };
    let input: HtmlInputElement = input.unchecked_into();
    input.set_type("file");
    input.set_accept(&format!(".{}", extensions.join(",.")));
    let (own, mut done) = (input.clone(), Some(done));
    listen(&input, "change", move |_| {
        if let Some((file, done)) = own.files().and_then(|files| files.get(0)).zip(done.take()) {
            spawn_local(async move { done(take_file(&file).await) });
        }
    });
    input.click();
}
