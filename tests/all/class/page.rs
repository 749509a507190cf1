//! The page in a real browser. These need Chromium, and fail without it.

use serde_json::json;

use super::chromium::Browser;
use super::served::{Client, MAIN, SHADER, Served, course, is_near};
use crate::support::wait_until;

const LAPTOP: [u32; 2] = [1100, 640];
const PHONE: [u32; 2] = [320, 640];
const RED_BOX: &str = "[name='params.red'] [type=number]";
const RED_SLIDER: &str = "[name='params.red'] [type=range]";
const PLAYS_VIDEO: &str = "$('#still').hidden && $('#video').getVideoPlaybackQuality().totalVideoFrames > 5";

fn shows(browser: &mut Browser, colour: [u8; 3]) {
    browser.wait(&format!("{colour:?}"), |browser| is_near(browser.colour(), colour));
}

#[test]
fn a_student_follows_picture_values_source_errors_and_steps() {
    let served = Served::start(&["--set", "speed=1"]);
    let mut browser = Browser::new(LAPTOP, "en");
    browser.open(&served.student);
    browser.until(PLAYS_VIDEO);
    shows(&mut browser, [255, 0, 0]);
    served.put("values", json!({"red": 0.25, "green": 0.75}));
    browser.until(&format!("$({RED_BOX:?}).value === '0.25' && $({RED_BOX:?}).matches(':disabled')"));
    shows(&mut browser, [64, 191, 0]);

    served.sandbox.write("course/shaders/lib/blue.wgsl", "// More.\nconst BLUE = nothing;\n");
    browser.until("$('.line.changed.error .keyword').textContent === 'const'");
    browser.until("$('.problem.error').textContent.includes('blue.wgsl:2:14')");
    served.sandbox.write("course/shaders/lib/blue.wgsl", "const BLUE = 1.0;\n");
    browser.until("!$('.problem.error')");

    served.put("step", json!({"index": 1}));
    browser.until("$('#step strong').textContent === 'Second.' && !$('#still').hidden");
    shows(&mut browser, [51, 0, 255]);
    served.put("values", json!({"speed": 1, "red": 1}));
    served.put("clock", json!({"playing": true}));
    browser.until(PLAYS_VIDEO);
    shows(&mut browser, [255, 0, 255]);
    assert_eq!(browser.complaints, [""; 0]);
}

#[test]
fn a_phone_in_korean_tries_it_hands_it_in_and_goes_back() {
    let served = Served::start(&[]);
    served.put("step", json!({"index": 0}));
    let mut browser = Browser::new(PHONE, "ko");
    browser.open(&served.student);
    browser.until("$('#step h2').textContent === '빨강' && $('#try').textContent === '직접 해 보기'");
    browser.click("#try");
    browser.until(&format!("$({RED_SLIDER:?}).matches(':enabled')"));
    browser.drag(RED_SLIDER, [0.9, 0.5], [0.0, 0.5]);
    shows(&mut browser, [0, 0, 0]);
    browser.drag("#stage", [0.3, 0.5], [0.6, 0.5]);
    assert_eq!(served.colour(), [255, 0, 0]);

    for tab in ["lesson", "code", "values"] {
        browser.click(&format!("nav [data-tab={tab}]"));
        let overflows = "[document.documentElement, $('header'), $('#actions'), $('#lesson'), $('#values')]
            .filter((part) => part.scrollWidth > 320).map((part) => part.id || part.tagName)";
        assert_eq!(browser.evaluate(overflows), json!([]), "{tab}");
    }
    browser.click("#name");
    browser.call("Input.insertText", json!({"text": "김하늘"}));
    browser.click("#hand-in button");
    browser.until("$('#toast').textContent.includes('제출했습니다')");
    browser.click("#back");
    shows(&mut browser, [255, 0, 0]);
    // A look at the teacher's picture loses nothing.
    browser.click("#try");
    shows(&mut browser, [0, 0, 0]);

    browser.open(&served.teacher);
    browser.click("nav [data-tab=inbox]");
    browser.click(".hand-in .show");
    wait_until("it is shown", || served.colour() == [0, 0, 0]);
    assert!(served.state()["camera"]["yaw"].as_f64().unwrap() > 1.0);
    browser.click("#next");
    browser.until("$('#steps').value === '1' && $('#presets').value === 'dark'");
    browser.click("nav [data-tab=values]");
    browser.drag(RED_SLIDER, [0.5, 0.5], [0.99, 0.5]);
    wait_until("the remote's slider has moved the field", || served.colour() == [255, 0, 0]);
    assert_eq!(browser.complaints, [""; 0]);
}

#[test]
fn a_student_catches_up_after_a_restart_and_keeps_their_own_view() {
    let mut served = Served::start(&["--set", "speed=1"]);
    let mut browser = Browser::new(LAPTOP, "en");
    browser.open(&served.student);
    browser.until(PLAYS_VIDEO);
    served.stop();
    browser.until("$('#status.reconnecting')");
    served.sandbox.write(MAIN, SHADER.replace("BLUE,", "1.0, /* meanwhile */"));
    served.run(&["--set", "speed=1"]);
    browser.until("$('#status.live') && $('#listing').textContent.includes('meanwhile')");
    shows(&mut browser, [255, 0, 255]);
    browser.until(PLAYS_VIDEO);

    browser.click("#try");
    browser.until(&format!("$({RED_SLIDER:?}).matches(':enabled')"));
    browser.drag(RED_SLIDER, [0.9, 0.5], [0.0, 0.5]);
    shows(&mut browser, [0, 0, 255]);
    served.sandbox.write(MAIN, SHADER.replace("params.green, BLUE,", "1.0, 1.0,"));
    served.run(&[]);
    wait_until("the own view is back", || served.state()["desk"]["own_views"] == 1);
    shows(&mut browser, [0, 255, 255]);

    served.run(&["--new-links"]);
    browser.until("$('#status.expired')");
}

#[test]
fn streams_that_each_start_at_zero_play_one_after_another() {
    let mut served = Served::start(&["--set", "speed=1"]);
    let (kind, key) = Client::join(&served.student).watch().packet();
    let mut browser = Browser::new(PHONE, "en");
    browser.open(&served.student);
    served.stop();
    browser.until("$('#status.reconnecting')");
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
    let hinted = format!("/// {MARKUP}\n/// @group_label({MARKUP}) @choice({MARKUP}, b)\n    turns");
    sandbox.write(MAIN, format!("// {MARKUP}\n{}", SHADER.replace("/// @default(8)\n    turns", &hinted)));
    let lesson = format!("# {MARKUP}\n## {MARKUP}\n@preset({MARKUP})\n{MARKUP}\n\n[link](javascript:window.ran=1)\n");
    sandbox.write("course/shaders/paint/lesson.en.md", &lesson);
    sandbox.write("course/shaders/paint/lesson.ko.md", &lesson);
    sandbox.write("course/presets/paint/&lt;u&gt;.ron", "(values: {})");
    let served = Served::of(sandbox, &[]);
    served.put("step", json!({"index": 0}));
    let mut browser = Browser::new(LAPTOP, "en");
    browser.open(&served.teacher);
    for part in [
        "#listing",
        "#step h2",
        "#step div:not(.progress)",
        "#steps",
        "#fields h3",
        "#fields small",
        "#fields option",
        "#problems",
    ] {
        browser.until(&format!("$({part:?}).textContent.includes({MARKUP:?})"));
    }
    browser.until("$('#presets').textContent.includes('&lt;u&gt;')");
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
        browser.until("$('#stage').dataset.showing === 'jpeg'");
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
