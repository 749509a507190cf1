//! A published scene's sound in Chromium. `scripts/test` builds the app that this needs.

use serde_json::json;

use super::{BANDS, band_of, tones, wav};
use crate::browser::{SIZE, WEBGL, publish, visit};
use crate::class::chromium::{Browser, SOFTWARE_GPU};
use crate::support::Sandbox;

#[test]
fn the_browser_decodes_a_scenes_file_and_plays_it_without_asking_for_a_device() {
    let sandbox = Sandbox::with(&[("a.wgsl", BANDS)]);
    sandbox.write("a.sound.wav", wav(8000, &tones(8000, &[100.0; 120])));
    let flags = format!("{SOFTWARE_GPU} --autoplay-policy=no-user-gesture-required");
    let (page, browser) = (publish(&sandbox, "a.wgsl", WEBGL), &mut Browser::with_flags(SIZE, "en", &flags));
    let spy = "const start = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (when) {
            globalThis.loudest = Math.max(globalThis.loudest ?? 0, ...this.buffer.getChannelData(0));
            start.call(this, when);
        };
        navigator.mediaDevices = { getUserMedia() { throw globalThis.asked = true; } };
        navigator.requestMIDIAccess = navigator.mediaDevices.getUserMedia;";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": spy }));
    visit(browser, &format!("{page}#time=0.1"));
    browser.wait("the low band", |browser| band_of(browser.screenshot()[(300, 300)].0) == Some(0));
    assert_eq!(browser.evaluate("globalThis.loudest"), json!(null));
    browser.press(" ", false);
    browser.until("Math.abs(globalThis.loudest - 0.25) < 0.02");
    assert_eq!(browser.evaluate("globalThis.asked"), json!(null));
}
