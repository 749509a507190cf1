//! Times an edit in a published site against a page that does nothing but compile and draw, in one Chromium:
//! `SWARD_WEB_APP=$(scripts/build-web) cargo bench --bench browser`. Flags after `--` replace those for SwiftShader.

#[path = "../../tests/all/class/chromium.rs"]
#[allow(dead_code)]
mod chromium;
#[path = "../save_to_pixel/shader.rs"]
#[allow(dead_code)]
mod shader;

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::json;

use self::chromium::{Browser, SOFTWARE_GPU, serve_folder};
use self::shader::{COLOURS, Edit, Shader};

const SIZE: [u32; 2] = [1280, 720];
const IN_EDITOR: [f64; 2] = [0.2, 0.7];
const IN_PICTURE: [u32; 2] = [760, 300];
const EDITS: usize = 7;
/// Between two edits, as when someone looks at what the first did.
const PAUSE: Duration = Duration::from_millis(1500);
const ENTRY: &str =
    "\n@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f { return colour_at(at.xy); }\n";
const STOPWATCH: &str = include_str!("stopwatch.js");

fn main() -> anyhow::Result<()> {
    let flags: Vec<_> = std::env::args().skip(1).filter(|flag| flag != "--bench").collect();
    let flags = if flags.is_empty() { SOFTWARE_GPU.to_owned() } else { flags.join(" ") };
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("a.wgsl"), Shader::Flat.text(Edit::Numbers, COLOURS[3]) + ENTRY)?;
    let mut publish = std::process::Command::new(env!("CARGO_BIN_EXE_sward"));
    ensure!(publish.args(["publish", "a.wgsl", "--out", "."]).current_dir(&folder).output()?.status.success());
    std::fs::write(folder.path().join("floor.html"), include_str!("floor.html"))?;
    let site = format!("http://127.0.0.1:{}", serve_folder(folder.path()));

    let browser = &mut Browser::with_flags(SIZE, "en", &flags);
    browser.call("Page.navigate", json!({"url": format!("{site}/index.html")}));
    browser.until("$('main').hidden");
    browser.press("e", false);
    let [left, top, width, height] = picture(browser).context("there is no picture")?;
    let mut other_tab = browser.new_tab(SIZE, "en");
    browser.call("Page.navigate", json!({"url": format!("{site}/floor.html#{left},{top},{width},{height}")}));
    browser.until("$('#ready')");

    println!("From an edit to its picture of {width}x{height}, in ms: the median of {EDITS}, and the slowest");
    for shader in [Shader::March, Shader::Flat] {
        for edit in [Edit::Numbers, Edit::Code] {
            let [sward, floor] = [(); 2].map(|()| {
                other_tab = browser.turn_to(other_tab.take());
                time_edits(browser, shader, edit)
            });
            let [ours, theirs] = [&sward, &floor].map(|times| times[EDITS / 2]);
            let (slowest, ratio) = ([&sward, &floor].map(|times| times[EDITS - 1].round()), theirs / ours);
            println!("{shader:?}, {edit:?}: Sward {ours:.0}, the floor {theirs:.0}: {ratio:.2}x as fast; {slowest:?}");
        }
    }
    Ok(())
}

/// Where the first, red one lies. A headless Chromium on a real GPU may take no screenshots.
fn picture(browser: &mut Browser) -> serde_json::Result<[u32; 4]> {
    std::thread::sleep(PAUSE);
    browser.evaluate(&format!("{STOPWATCH}; globalThis.picture = findPicture({IN_PICTURE:?}, {SIZE:?}); 0"));
    browser.drag("html", IN_EDITOR, IN_EDITOR);
    serde_json::from_value(browser.evaluate("picture"))
}

/// In order. The first edit, which changes the shader, is left out.
fn time_edits(browser: &mut Browser, shader: Shader, edit: Edit) -> Vec<f64> {
    browser.evaluate(STOPWATCH);
    browser.drag("html", IN_EDITOR, IN_EDITOR);
    let time = |colour: &[bool; 3]| {
        browser.press("a", true);
        std::thread::sleep(PAUSE);
        let text = json!(shader.text(edit, *colour) + ENTRY);
        browser.evaluate(&format!("time({text}, {IN_PICTURE:?}, {colour:?})")).as_f64().unwrap_or(f64::NAN)
    };
    let mut times = COLOURS.iter().cycle().take(EDITS + 1).map(time).collect::<Vec<_>>().split_off(1);
    times.sort_by(f64::total_cmp);
    times
}
