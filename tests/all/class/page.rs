//! The page without the app, in a real browser. These need Chromium, and fail without it.

use serde_json::json;

use super::chromium::Browser;
use super::served::{Client, MAIN, SHADER, Served, course, is_near};

const LAPTOP: [u32; 2] = [1100, 640];
const PHONE: [u32; 2] = [320, 640];
const PLAYS_VIDEO: &str = "$('#still').hidden && $('#video').getVideoPlaybackQuality().totalVideoFrames > 5";

fn shows(browser: &mut Browser, colour: [u8; 3]) {
    browser.wait(&format!("{colour:?}"), |browser| is_near(browser.colour(), colour));
}

#[test]
fn a_student_follows_the_picture_and_the_steps_in_their_language() {
    let served = Served::start(&["--set", "speed=1"]);
    let mut browser = Browser::new(PHONE, "ko");
    browser.open(&served.student);
    browser.until(PLAYS_VIDEO);
    shows(&mut browser, [255, 0, 0]);
    served.put("step", json!({"index": 1}));
    browser.until("$('h2').textContent === '어둠' && $('#step strong').textContent === '둘째.' && !$('#still').hidden");
    shows(&mut browser, [51, 0, 0]);
    served.put("values", json!({"speed": 1, "green": 1}));
    served.put("clock", json!({"playing": true}));
    browser.until(PLAYS_VIDEO);
    shows(&mut browser, [51, 255, 0]);
    assert_eq!(browser.evaluate("$('main').scrollWidth"), PHONE[0]);

    served.sandbox.write("course/shaders/풀/main.wgsl", "nonsense");
    served.put("scene", json!({"name": "풀"}));
    browser.until("$('h1').textContent === '풀'");
    shows(&mut browser, [12, 15, 14]);
    assert_eq!(browser.complaints, [""; 0]);
}

#[test]
fn a_student_catches_up_after_a_restart_and_is_told_of_new_links() {
    let mut served = Served::start(&["--set", "speed=1"]);
    let mut browser = Browser::new(LAPTOP, "en");
    browser.open(&served.student);
    browser.until(PLAYS_VIDEO);
    served.stop();
    browser.until("$('#lost').checkVisibility()");
    served.sandbox.write(MAIN, SHADER.replace("BLUE,", "1.0,"));
    served.run(&["--set", "speed=1"]);
    shows(&mut browser, [255, 0, 255]);
    browser.until(PLAYS_VIDEO);
    served.run(&["--new-links"]);
    browser.until("$('#expired').checkVisibility()");
}

#[test]
fn streams_that_each_start_at_zero_play_one_after_another() {
    let mut served = Served::start(&["--set", "speed=1"]);
    let (kind, key) = Client::join(&served.student).watch().packet();
    let mut browser = Browser::new(PHONE, "en");
    browser.open(&served.student);
    served.stop();
    browser.until("$('#lost').checkVisibility()");
    browser.evaluate(&format!(
        "import('/web/player.js').then(({{ Player }}) => {{
            const player = new Player(() => {{}});
            for (let count = 0; count < 12; count++) player.take(new Uint8Array({:?}).buffer);
        }})",
        kind.pack(0.0, &key)
    ));
    // Twelve frames of 42 ms.
    browser.until("Math.abs($('#video').buffered.end(0) - 0.504) < 0.001");
}

#[test]
fn markup_stays_text() {
    const MARKUP: &str = "</script><img src=x onerror=window.ran=1><u>";
    let sandbox = course();
    let lesson = format!("# {MARKUP}\n## {MARKUP}\n@preset({MARKUP})\n{MARKUP}\n\n[link](javascript:window.ran=1)\n");
    sandbox.write("course/shaders/paint/lesson.en.md", &lesson);
    sandbox.write("course/shaders/paint/lesson.ko.md", &lesson);
    let served = Served::of(sandbox, &[]);
    served.put("step", json!({"index": 0}));
    let mut browser = Browser::new(LAPTOP, "en");
    browser.open(&served.teacher);
    for part in ["h2", "#step"] {
        browser.until(&format!("$({part:?}).textContent.includes({MARKUP:?})"));
    }
    assert_eq!(browser.evaluate("[window.ran, $('u, main img[src=x], #step a')?.outerHTML]"), json!([null, null]));
    assert_eq!(browser.complaints, [""; 0]);

    // Should any get through one day, the policy stops it.
    browser.evaluate(&format!("$('#step').innerHTML = {MARKUP:?}"));
    browser.wait("the policy's report", |browser| {
        browser.evaluate("window.ran").is_null() && !browser.complaints.is_empty()
    });
}

#[test]
fn a_browser_without_video_still_gets_the_moving_picture() {
    let served = Served::start(&["--set", "speed=1"]);
    let no_media_source = "delete window.MediaSource; delete window.ManagedMediaSource";
    let no_autoplay = "HTMLMediaElement.prototype.play = () => Promise.reject(new DOMException('', 'NotAllowedError'))";
    let mut browser = Browser::new(PHONE, "en");
    for (lack, red) in [(no_autoplay, 0.0), (no_media_source, 1.0)] {
        browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": lack}));
        browser.open(&served.student);
        served.put("values", json!({"red": red, "green": 1}));
        browser.until("document.body.dataset.showing === 'jpeg'");
        shows(&mut browser, [red as u8 * 255, 255, 0]);
    }
}

#[test]
fn the_playback_rate_is_left_alone_while_the_lag_wavers() {
    // Every other frame finds the video far enough behind to hurry, as on an uneven network.
    let spy = "window.fed = 0; window.rates = []; window.started = performance.now();
        const append = SourceBuffer.prototype.appendBuffer, media = HTMLMediaElement.prototype;
        SourceBuffer.prototype.appendBuffer = function (bytes) { window.fed += 1; append.call(this, bytes); };
        Object.defineProperty(media, 'currentTime', { get() {
            const { buffered } = this;
            return buffered.length ? buffered.end(buffered.length - 1) - (window.fed % 2) * 0.2 : 0;
        } });
        Object.defineProperty(media, 'playbackRate', { get: () => rates.at(-1) ?? 1, set: (rate) => rates.push(rate) });";
    let served = Served::start(&["--set", "speed=1"]);
    let mut browser = Browser::new(PHONE, "en");
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": format!("{{ {spy} }}")}));
    browser.open(&served.student);
    browser.until("window.fed > 40 && rates.includes(1.25)");
    let counts = browser.evaluate("[rates.length, 2 * Math.ceil((performance.now() - started) / 3000)]");
    assert!(counts[0].as_u64().unwrap() <= counts[1].as_u64().unwrap(), "{counts}");
}
