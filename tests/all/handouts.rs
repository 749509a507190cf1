//! Lessons as plain pages.

use serde_json::json;
use sward::course::Course;
use sward::diagnostic::Diagnostic;
use sward::export::handout::{self, Written};
use sward::sources::Reader;

use crate::class::chromium::Browser;
use crate::support::{Sandbox, flat, gpu};

const SHADER: &str = "struct Params { red: f32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<uniform> time: f32;
@fragment fn paint() -> @location(0) vec4f {
    let depth = select(0.0, 40.0, time < 100.0); // <b>far</b>, and a comment that is long enough to need more than a phone's width
    return vec4f(params.red, time / 10.0, 0.0, 1.0);
}
";

const ENGLISH: &str = "# Red <i>& `green`
## One
@preset(red) @time(5) @code(paint.depth)
Seen <!-- secret one --> too. <script>alert(1)</script> ![far](https://example.org/a.png)
```
let a = 1 < 2;
```
@exercise
Try this.
@solution
The answer.
<!--
## secret two
-->
## Two \"quoted\"
@preset(red) @time(5) @compare(dark)
## Three
@show(depth)
## Four
";

fn course() -> Sandbox {
    Sandbox::with(&[
        ("shaders/풀 #1/main.wgsl", SHADER),
        ("shaders/풀 #1/lesson.en.md", ENGLISH),
        ("shaders/풀 #1/lesson.ko.md", "# 빨강\n## 하나\n@preset(red) @time(5)\n보인다 <!-- secret three\n"),
        ("presets/풀 #1/red.ron", r#"(values: { "params.red": 1.0 })"#),
        ("presets/풀 #1/dark.ron", r#"(values: { "params.red": 0.2 })"#),
        ("shaders/silent/main.wgsl", &flat([1, 2, 3])),
    ])
}

fn publish(sandbox: &Sandbox) -> Result<Written, Diagnostic> {
    let scenes = Course::at(&sandbox.path("")).unwrap().scenes(&mut Reader::default());
    handout::write(gpu(), &scenes, &sandbox.path("site"))
}

fn pictures(page: &str) -> Vec<&str> {
    page.split("<img src=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn files(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let mut names = Reader::default().list(&sandbox.path(folder));
    names.sort();
    names
}

#[test]
fn each_step_has_its_own_picture_and_no_notes() {
    let sandbox = course();
    assert_eq!(publish(&sandbox).unwrap().lessons, 1);
    assert_eq!(files(&sandbox, "site/lessons"), ["index.html", "pictures", "풀 #1.en.html", "풀 #1.ko.html"]);
    let [english, korean] = ["en", "ko"].map(|code| sandbox.read(&format!("site/lessons/풀 #1.{code}.html")));
    assert!(korean.contains("보인다") && !english.contains("secret") && !korean.contains("secret"));

    let shown = pictures(&english);
    let wanted = [[255, 128, 0], [255, 128, 0], [51, 128, 0], [204; 3], [0, 77, 0]];
    assert_eq!(shown.len(), wanted.len());
    for (file, wanted) in shown.iter().zip(wanted) {
        let colour = image::open(sandbox.path(&format!("site/lessons/{file}"))).unwrap().into_rgb8()[(9, 9)].0;
        assert!(colour.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) < 4), "{colour:?}, not {wanted:?}");
    }
    assert_eq!((pictures(&korean), files(&sandbox, "site/lessons/pictures").len()), (vec![shown[0]], 4));
}

#[test]
fn a_page_reads_on_a_phone_and_keeps_an_author_s_text_as_text() {
    let sandbox = course();
    publish(&sandbox).unwrap();
    let mut browser = Browser::new([360, 640], "en");
    let site = url::Url::from_directory_path(sandbox.path("site")).unwrap();
    browser.call("Page.navigate", json!({"url": site.join("lessons/index.html").unwrap().as_str()}));
    browser.drag(".lessons a", [0.5; 2], [0.5; 2]);
    browser.until("$('#step-4') && document.readyState == 'complete'");
    for (script, wanted) in [
        ("$('h1').textContent", json!("Red <i>& green")),
        ("document.querySelectorAll('script, i, b').length", json!(0)),
        ("[...document.images].every((image) => image.naturalWidth && image.src.startsWith('file:'))", json!(true)),
        ("document.documentElement.scrollWidth", json!(360)),
        ("$('#step-2 header a').href", json!(format!("{site}index.html#scene=%ED%92%80%20%231&step=2"))),
        ("$('[data-line=\"5\"] .builtin').textContent + $('.text pre .keyword').textContent", json!("selectlet")),
        ("[$('aside').innerText.includes('Try this'), $('aside').innerText.includes('answer')]", json!([true, false])),
        ("$('details').textContent.includes('The answer')", json!(true)),
    ] {
        assert_eq!(browser.evaluate(script), wanted, "{script}");
    }
}

#[test]
fn only_its_own_files_are_replaced_and_a_broken_scene_keeps_its_text() {
    let sandbox = course();
    sandbox.write("site/lessons/index.html", "mine");
    assert!(publish(&sandbox).unwrap_err().message.contains("not Sward's"));
    std::fs::rename(sandbox.path("site/lessons/index.html"), sandbox.path("site/lessons/mine.html")).unwrap();
    sandbox.write("site/lessons/pictures/mine.jpg", "mine");
    publish(&sandbox).unwrap();

    std::fs::remove_dir_all(sandbox.path("shaders/풀 #1")).unwrap();
    sandbox.write("shaders/silent/main.wgsl", "\nfn broken(");
    sandbox.write("shaders/silent/lesson.ko.md", "## 하나\n글");
    let warnings = publish(&sandbox).unwrap().warnings;
    assert!(warnings.len() == 1 && warnings[0].span.as_ref().unwrap().line == 2, "{warnings:?}");
    let wanted = ["index.html", "mine.html", "pictures", "silent.en.html", "silent.ko.html"];
    assert_eq!(files(&sandbox, "site/lessons"), wanted);
    assert_eq!(files(&sandbox, "site/lessons/pictures"), ["mine.jpg"]);
    assert!(sandbox.read("site/lessons/silent.en.html").contains("<p>글</p>"));
}
