//! A published site in Chromium, on both of its back ends. `scripts/test` builds the app that these need.

use serde_json::json;
use sward::site::{Link, Work};

use crate::class::chromium::{Browser, SOFTWARE_GPU, serve_folder};
use crate::support::{Sandbox, flat};

pub const SIZE: [u32; 2] = [1000, 600];
/// Only a secure page gets WebGPU.
pub const WEBGPU: &str = "127.0.0.1";
pub const WEBGL: &str = "classroom.test";
/// With the editor open, as shares of the page.
const IN_EDITOR: [f64; 2] = [0.2, 0.7];
const IN_PICTURE: (u32, u32) = (620, 300);
const IN_BANNER: (u32, u32) = (400, 95);
const SHARE_MENU: [f64; 2] = [0.8, 0.033];
const RED: [u8; 3] = [200, 0, 0];
const GREEN: [u8; 3] = [0, 200, 0];
const BLUE: [u8; 3] = [0, 0, 200];

/// Publishes, and serves the site from a folder of a host. Returns its page.
pub fn publish(sandbox: &Sandbox, scene: &str, host: &str) -> String {
    sandbox.succeed(&["publish", scene, "--out", "www/a/folder"]);
    format!("http://{host}:{}/a/folder/index.html", serve_folder(&sandbox.path("www")))
}

pub fn visit(browser: &mut Browser, link: &str) {
    browser.call("Page.navigate", json!({"url": "about:blank"}));
    browser.call("Page.navigate", json!({"url": link}));
    browser.until("$('main').hidden");
}

fn shows(browser: &mut Browser, colour: [u8; 3]) {
    browser.wait(&format!("{colour:?}"), |browser| browser.screenshot()[IN_PICTURE].0 == colour);
}

pub fn click(browser: &mut Browser, place: [f64; 2]) {
    browser.let_frames_pass();
    browser.drag("canvas", place, place);
    browser.let_frames_pass();
}

pub fn type_shader(browser: &mut Browser, text: &str) {
    click(browser, IN_EDITOR);
    browser.press("a", true);
    browser.call("Input.insertText", json!({"text": text}));
}

/// The item that is so many rows down.
pub fn share(browser: &mut Browser, row: f64) {
    click(browser, SHARE_MENU);
    click(browser, [SHARE_MENU[0], 0.095 + 0.045 * row]);
}

fn edits_last_and_links_leave_them(host: &str, context: &str) {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat(RED))]);
    let (page, browser) = (publish(&sandbox, "a.wgsl", host), &mut Browser::with_flags(SIZE, "en", SOFTWARE_GPU));
    browser.call(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({"source": "
        const request = globalThis.GPUAdapter?.prototype.requestDevice;
        if (request) GPUAdapter.prototype.requestDevice = async function (options) {
            return globalThis.device = await request.call(this, options);
        };
        addEventListener('copy', ({target}) => globalThis.copied = target.value, true);
        if (navigator.clipboard) navigator.clipboard.writeText = async (text) => globalThis.copied = text;"}),
    );
    visit(browser, &page);
    shows(browser, RED);
    assert_eq!(browser.evaluate(&format!("Boolean($('canvas').getContext('{context}'))")), true);
    browser.press("e", false);
    type_shader(browser, &flat(GREEN));
    shows(browser, GREEN);

    browser.evaluate(
        "$('canvas').id = 'lost';
         globalThis.device ? device.destroy() : $('canvas').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()",
    );
    browser.until("!$('#lost')");
    shows(browser, GREEN);

    share(browser, 0.0);
    browser.until("globalThis.copied");
    let copied = Link::parse(browser.evaluate("copied").as_str().unwrap().strip_prefix(&page).unwrap());
    let mut work = Work::unpack(copied.work.as_ref().unwrap()).unwrap();
    assert_eq!(work.files.insert("a.wgsl".into(), Some(flat(BLUE))), Some(Some(flat(GREEN).trim_end().into())));
    visit(browser, &format!("{page}{}", Link { work: work.pack().ok(), ..copied }));
    shows(browser, BLUE);
    // The text was never saved, and comes back with the editor open.
    visit(browser, &page);
    shows(browser, GREEN);

    browser.call("Page.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": sandbox.path("got")}));
    share(browser, 2.0);
    browser.wait("the download", |_| sandbox.path("got/a.zip").exists());
    let zip = std::fs::File::open(sandbox.path("got/a.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(sandbox.path("got")).unwrap();
    assert_eq!(sandbox.render(&["got/a", "--size", "1x1"])[(0, 0)].0, GREEN);

    let first = browser.new_tab(SIZE, "en");
    visit(browser, &page);
    shows(browser, RED);
    let second = browser.turn_to(first);
    click(browser, IN_EDITOR);
    browser.press("s", true);
    let first = browser.turn_to(second);
    shows(browser, GREEN);

    // A save in one tab leaves the other's unsaved text, and asks there.
    browser.press("e", false);
    type_shader(browser, &flat(BLUE));
    shows(browser, BLUE);
    let (unasked, second) = (browser.screenshot()[IN_BANNER], browser.turn_to(first));
    type_shader(browser, &flat(RED));
    browser.press("s", true);
    browser.turn_to(second);
    browser.wait("the question", |browser| browser.screenshot()[IN_BANNER] != unasked);
    shows(browser, BLUE);
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn on_webgpu_edits_last_and_links_leave_them() {
    edits_last_and_links_leave_them(WEBGPU, "webgpu");
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn on_webgl_edits_last_and_links_leave_them() {
    edits_last_and_links_leave_them(WEBGL, "webgl2");
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn a_link_to_a_bare_picture_shows_what_render_draws() {
    let sandbox = Sandbox::with(&[]);
    let native = sandbox.render(&["trample-direct", "--time", "1", "--size", "320x180"]);
    let browser = &mut Browser::with_flags([320, 180], "en", SOFTWARE_GPU);
    let page = publish(&sandbox, "trample-direct", WEBGPU);
    for host in [WEBGPU, WEBGL] {
        visit(browser, &format!("{}#scene=trample-direct&time=1&bare", page.replace(WEBGPU, host)));
        browser.wait(host, |browser| {
            let shot = browser.screenshot();
            let difference: u32 = shot.iter().zip(native.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
            f64::from(difference) / (native.len() as f64) < 3.0
        });
    }
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn on_webgpu_the_fragment_that_won_a_pixel_is_recorded() {
    let shader = "struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) layer: u32 }
    @vertex fn place(@builtin(vertex_index) index: u32, @builtin(instance_index) layer: u32) -> Corner {
        return Corner(vec4f(select(vec2f(-1.0), vec2f(3.0), vec2u(index) == vec2u(1, 2)), array(0.5, 0.2, 0.7)[layer], 1.0), layer);
    }
    @fragment fn paint(corner: Corner) -> @location(0) vec4f {
        var mark = 777000u;
        while mark < 777000 + 100 * corner.layer { mark += u32(dpdx(corner.at.x)); }
        let marked = mark + 111000;
        return vec4f(200.0 / 255.0, 0.0, 0.0, 1.0);
    }";
    let scene = r#"(passes: [Draw(vertex: "place", fragment: "paint", vertices: 3, instances: 3)])"#;
    let sandbox = Sandbox::with(&[("a/main.wgsl", shader), ("a/scene.ron", scene)]);
    let (page, browser) = (publish(&sandbox, "a", WEBGPU), &mut Browser::with_flags(SIZE, "en", SOFTWARE_GPU));
    // The panels are only pixels here, so this looks at what the app reads back.
    browser.call(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({"source": "
        const read = globalThis.GPUBuffer?.prototype.getMappedRange;
        if (read) GPUBuffer.prototype.getMappedRange = function (...range) {
            const bytes = read.apply(this, range);
            globalThis.recorded ||= new Uint32Array(bytes, 0, bytes.byteLength >> 2).includes(888100);
            return bytes;
        };"}),
    );
    visit(browser, &page);
    shows(browser, RED);
    browser.press("d", false);
    click(browser, [0.6, 0.3]);
    browser.until("globalThis.recorded");
    browser.let_frames_pass();
    assert_eq!(browser.complaints, [""; 0]);
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn the_app_is_at_most_four_megabytes() {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat(RED))]);
    sandbox.succeed(&["publish", "a.wgsl", "--out", "site"]);
    let bytes = sandbox.path("site/app/sward.wasm").metadata().unwrap().len();
    assert!(bytes <= 4_000_000, "{bytes}");
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn a_lesson_shows_its_images_and_formulas() {
    let diagram = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 60"><style>rect { fill: #00c800 }</style>
<rect width="90" height="60"/></svg>"##;
    let lesson = "## One\n![](a.svg)\n\n$$\\color{#0000c8}\\rule{4em}{3em}$$";
    let sandbox = Sandbox::with(&[("a.wgsl", &flat(RED)), ("a.en.md", lesson), ("a.svg", diagram)]);
    let page = publish(&sandbox, "a.wgsl", WEBGL);
    let browser = &mut Browser::with_flags(SIZE, "en", SOFTWARE_GPU);
    visit(browser, &format!("{page}#step=1"));
    browser.wait("both are drawn", |browser| {
        let screen = browser.screenshot();
        [GREEN, BLUE].iter().all(|colour| screen.pixels().filter(|pixel| pixel.0 == *colour).count() > 2000)
    });
}

#[test]
#[cfg_attr(not(has_web_app), ignore = "needs the browser app")]
fn the_shader_gets_the_keys_of_a_korean_keyboard_by_their_place() {
    let shader = "@group(0) @binding(0) var keys: texture_2d<f32>;
        @fragment fn f() -> @location(0) vec4f {
            let held = textureLoad(keys, vec2(87, 0), 0).r;
            return vec4f(1 - held, held, 0, 0) * 200 / 255;
        }";
    let sandbox = Sandbox::with(&[("a.wgsl", shader)]);
    let (page, browser) = (publish(&sandbox, "a.wgsl", WEBGL), &mut Browser::with_flags(SIZE, "en", SOFTWARE_GPU));
    visit(browser, &page);
    shows(browser, RED);
    click(browser, [0.4, 0.5]);
    browser.call(
        "Input.dispatchKeyEvent",
        json!({"type": "keyDown", "key": "ㅈ", "code": "KeyW", "windowsVirtualKeyCode": 87}),
    );
    shows(browser, GREEN);
    browser.evaluate("$('canvas').blur()");
    shows(browser, RED);
}
