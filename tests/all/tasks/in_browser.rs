//! A task on a published site, on both of Chromium's back ends.

use serde_json::json;

use super::course::{RIGHT_DISC, WRONG_DISC, course};
use crate::browser::{SIZE, WEBGL, WEBGPU, click, publish, share, visit};
use crate::class::chromium::{Browser, SOFTWARE_GPU};

/// As shares of the page.
const IN_ANSWER: [f64; 2] = [0.2, 0.85];

/// Waits until what is stored of the attempts holds this.
fn stored(browser: &mut Browser, text: &str) {
    let files =
        "Object.keys(localStorage).filter((key) => key.includes('answers')).map((key) => atob(localStorage[key]))";
    browser.until(&format!("{files}.some((file) => file.includes({}))", json!(text)));
}

fn write(browser: &mut Browser, text: &str) {
    click(browser, IN_ANSWER);
    browser.press("a", true);
    browser.call("Input.insertText", json!({"text": text}));
    stored(browser, text);
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn an_answer_is_judged_outlasts_the_page_and_downloads_as_homework() {
    let sandbox = course();
    let (page, browser) = (publish(&sandbox, "course", WEBGPU), &mut Browser::with_flags(SIZE, "en", SOFTWARE_GPU));
    for host in [WEBGPU, WEBGL] {
        let page = page.replace(WEBGPU, host);
        visit(browser, &format!("{page}#scene=flat&step=2"));
        write(browser, WRONG_DISC);
        write(browser, RIGHT_DISC);
        stored(browser, &format!("passed: Some({RIGHT_DISC:?})"));

        visit(browser, &page);
        browser.call("Page.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": sandbox.path(host)}));
        share(browser, 3.0);
        browser.until("document.activeElement.tagName === 'INPUT'");
        browser.call("Input.insertText", json!({"text": "풀잎"}));
        browser.let_frames_pass();
        for kind in ["keyDown", "keyUp"] {
            browser.call("Input.dispatchKeyEvent", json!({"type": kind, "key": "Enter", "windowsVirtualKeyCode": 13}));
        }
        browser.wait("the download", |_| sandbox.path(host).join("homework-풀잎.json").exists());
        sandbox.succeed(&["grade", "course", host, "--out", "marks.csv"]);
        let marks = sandbox.read("marks.csv");
        assert!(marks.contains("\n\"풀잎\"") && marks.ends_with("\",1,1,,,,\"\"\r\n"), "{marks}");
    }
}
