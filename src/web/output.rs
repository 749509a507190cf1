//! What the interface asks of the page, and eframe leaves undone.

use egui::{FullOutput, OutputCommand, ViewportCommand};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::diagnostic::Diagnostic;
use crate::host::web::{document, window};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> Result<bool, JsValue>;
}

/// Takes those commands out, and returns what the browser refused.
pub fn carry_out(output: &mut FullOutput) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for viewport in output.viewport_output.values_mut() {
        viewport.commands.retain(|command| {
            match command {
                ViewportCommand::Title(title) => document().set_title(title),
                ViewportCommand::Fullscreen(false) => document().exit_fullscreen(),
                ViewportCommand::Fullscreen(true) => {
                    let page = document().document_element().filter(|_| document().fullscreen_enabled());
                    if page.is_none_or(|page| page.request_fullscreen().is_err()) {
                        problems.push(Diagnostic::error("the browser allows no full screen here"));
                    }
                }
                _ => return true,
            }
            false
        });
    }
    // Over plain http, as in a classroom, there is no clipboard of the kind that eframe uses.
    output.platform_output.commands.retain(|command| match command {
        OutputCommand::CopyText(text) if !window().is_secure_context() => {
            if copy_by_selecting(text) != Ok(true) {
                problems.push(Diagnostic::error("the browser refused to copy"));
            }
            false
        }
        _ => true,
    });
    problems
}

fn copy_by_selecting(text: &str) -> Result<bool, JsValue> {
    let focused = document().active_element();
    let field: HtmlElement = document().create_element("textarea")?.unchecked_into();
    field.set_text_content(Some(text));
    document().body().ok_or("the page has no body")?.append_child(&field)?;
    let is_copied = field.focus().and_then(|()| Ok(exec_command("selectAll")? && exec_command("copy")?));
    field.remove();
    focused.map_or(Ok(()), |focused| focused.unchecked_into::<HtmlElement>().focus()).and(is_copied)
}
