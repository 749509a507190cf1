//! The app on the class page, in Chromium, over plain http as in a classroom.

use serde_json::json;

use super::chromium::{Browser, SOFTWARE_GPU};
use super::served::{MAIN, SHADER, Served, course, is_near};
use crate::browser::{SIZE, WEBGL, WEBGPU, click, type_shader};
use crate::support::{flat, wait_until};

/// In the upper half of the picture, with the editor open or not.
const IN_PICTURE: (u32, u32) = (620, 280);
const BAR_BUTTON: [f64; 2] = [0.95, 0.09];
const NAMED: &[&str] = &["--host-name", WEBGL];
const ON_ITS_OWN: &str = "location.hash.startsWith('#own=')";

fn open(link: &str) -> Browser {
    let mut browser = Browser::with_flags(SIZE, "en", SOFTWARE_GPU);
    browser.call("Page.navigate", json!({"url": link.replace(WEBGPU, WEBGL)}));
    browser.until("$('body.app')");
    browser
}

/// The tests pause the clock, since a busy machine would give up drawing for the video.
fn shows(browser: &mut Browser, colour: [u8; 3]) {
    browser.wait(&format!("{colour:?}"), |browser| browser.screenshot()[IN_PICTURE].0 == colour);
}

fn reload(browser: &mut Browser) {
    browser.evaluate("document.body.className = ''; location.reload()");
    browser.until("$('body.app')");
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn a_students_edit_outlasts_a_reload_a_restart_and_the_teacher_moving_on() {
    let mut served = Served::start(NAMED);
    served.put("clock", json!({"playing": false}));
    let browser = &mut open(&served.student);
    shows(browser, [255, 0, 0]);
    served.put("step", json!({"index": 1}));
    shows(browser, [51, 0, 0]);
    served.sandbox.write(MAIN, SHADER.replace("BLUE,", "1.0,"));
    shows(browser, [51, 0, 255]);

    browser.press("e", false);
    type_shader(browser, &flat([9, 99, 199]));
    shows(browser, [9, 99, 199]);
    browser.until(ON_ITS_OWN);
    served.put("scene", json!({"name": "풀"}));
    served.run(NAMED);
    reload(browser);
    shows(browser, [9, 99, 199]);
    assert_eq!(served.colour(), [0, 200, 0]);

    click(browser, BAR_BUTTON);
    shows(browser, [0, 200, 0]);
    browser.until(&format!("!{ON_ITS_OWN}"));
    served.put("scene", json!({"name": "paint"}));
    served.put("preset", json!({"name": null}));
    shows(browser, [255, 0, 255]);
    reload(browser);
    shows(browser, [255, 0, 255]);
    click(browser, BAR_BUTTON);
    shows(browser, [9, 99, 199]);

    // It came once, and from the cache since.
    let sent = "performance.getEntriesByType('resource').find(({name}) => name.endsWith('.wasm')).transferSize";
    assert_eq!((browser.evaluate(sent), &browser.complaints[..]), (json!(0), &[][..]));
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn opening_the_link_again_leaves_the_first_tab_its_edit() {
    let served = Served::start(NAMED);
    let browser = &mut open(&served.student);
    shows(browser, [255, 0, 0]);
    browser.press("e", false);
    type_shader(browser, &flat([9, 99, 199]));
    shows(browser, [9, 99, 199]);
    let is_kept = "Object.keys(localStorage).some(key => key.includes('.sward-work') && atob(localStorage[key]).includes('@fragment'))";
    browser.until(is_kept);

    let first = browser.new_tab(SIZE, "en");
    browser.call("Page.navigate", json!({"url": served.student.replace(WEBGPU, WEBGL)}));
    browser.until("$('body.app')");
    shows(browser, [255, 0, 0]);
    browser.turn_to(first);
    browser.let_frames_pass();
    shows(browser, [9, 99, 199]);
    reload(browser);
    shows(browser, [9, 99, 199]);
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn the_teachers_link_drives_the_server() {
    let sandbox = course();
    let with_camera = SHADER.replace("time: f32,", "time: f32, view_proj: mat4x4f,");
    sandbox.write(MAIN, with_camera.replace("params.green,", "params.green * params.view_proj[0].x,"));
    sandbox.write("course/shaders/paint/lesson.en.md", "## Red\n@time(1)\n## Dark\n@preset(dark) @time(2)\n");
    let served = Served::of(sandbox, NAMED);
    served.put("clock", json!({"playing": false}));
    let browser = &mut open(&served.teacher);
    for index in 0..2 {
        browser.press("PageDown", false);
        wait_until("the clicker has walked", || served.state()["step"]["index"] == index);
    }
    shows(browser, [51, 0, 0]);
    let yaw = served.state()["camera"]["yaw"].clone();
    browser.drag("canvas", [0.5, 0.45], [0.6, 0.45]);
    wait_until("the camera has turned", || served.state()["camera"]["yaw"] != yaw);

    browser.press("e", false);
    type_shader(browser, &flat([9, 99, 199]));
    shows(browser, [9, 99, 199]);
    browser.press("s", true);
    wait_until("it is saved", || served.sandbox.read(MAIN).trim() == flat([9, 99, 199]).trim());
    wait_until("the class sees it", || served.colour() == [9, 99, 199]);
    served.sandbox.write(MAIN, flat([7, 7, 77]));
    shows(browser, [7, 7, 77]);
    assert_eq!(browser.complaints, [""; 0]);
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn what_needs_webgpu_shows_as_video_and_is_drawn_here_over_https() {
    let sandbox = course();
    let reads_storage = "@group(0) @binding(0) var<storage, read_write> count: array<f32, 4>;
        @fragment fn paint() -> @location(0) vec4f { return vec4f(count[0], 0.0, 1.0, 1.0); }";
    sandbox.write("course/shaders/풀/main.wgsl", reads_storage);
    let served = Served::of(sandbox, NAMED);
    served.put("clock", json!({"playing": false}));
    let browser = &mut open(&served.student);
    shows(browser, [255, 0, 0]);
    served.put("scene", json!({"name": "풀"}));
    browser.until("!$('#stage').hidden");
    browser.wait("the video", |browser| is_near(browser.screenshot()[IN_PICTURE].0, [0, 0, 255]));

    let student = "Object.entries(localStorage).find(([key]) => key.endsWith('/student.ron'))[1]";
    let before = browser.evaluate(student);
    browser.call("Security.setIgnoreCertificateErrors", json!({"ignore": true}));
    click(browser, [BAR_BUTTON[0], 0.15]);
    browser.until("location.protocol === 'https:' && $('body.app') && $('#stage').hidden");
    shows(browser, [0, 0, 255]);
    assert!(before.is_string() && browser.evaluate(student) == before, "it is the same student");

    // One who arrives during a mistake gets the teacher's last good picture, through a WebGPU canvas too.
    served.sandbox.write("course/shaders/풀/main.wgsl", "fn half_typed(");
    wait_until("it has failed", || served.state()["diagnostics"][0]["severity"] == "error");
    reload(browser);
    browser.until("!$('#stage').hidden");
    browser.wait("the video", |browser| is_near(browser.screenshot()[IN_PICTURE].0, [0, 0, 255]));
}
