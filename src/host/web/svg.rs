//! Has the browser draw SVG. As an image, it can neither run a script nor fetch anything.

use egui::ColorImage;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement, Url};

use super::document;

pub async fn draw(svg: &str, [width, height]: [u32; 2]) -> Result<ColorImage, JsValue> {
    let kind = BlobPropertyBag::new();
    kind.set_type("image/svg+xml");
    let blob = Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&JsValue::from_str(svg)), &kind)?;
    let (image, address) = (HtmlImageElement::new()?, Url::create_object_url_with_blob(&blob)?);
    image.set_src(&address);
    let decoded = JsFuture::from(image.decode()).await;
    Url::revoke_object_url(&address)?;
    decoded?;

    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width.into(), height.into())?;
    let pixels = context.get_image_data(0.0, 0.0, width.into(), height.into())?.data();
    Ok(ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &pixels))
}
