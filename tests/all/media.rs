//! Images and formulas in lessons: read, checked, drawn and passed on.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;

use egui::{Color32, ColorImage};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;
use sward::course::lesson::Lesson;
use sward::course::markdown::{self, Content};
use sward::course::media::{Formulas, Media};
use sward::course::{Course, SceneRef, tex};
use sward::export::handout;
use sward::host::host;
use sward::playground::Command;
use sward::site::{self, Bundle};
use sward::sources::{Reader, SourceFile};

use crate::class::chromium::Browser;
use crate::class::served::{Client, Served};
use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, flat, gpu, wait_until};

const MAIN: &str = "course/shaders/paint/main.wgsl";
const LESSON: &str = "course/shaders/paint/lesson.en.md";
const DIAGRAM: &str = "course/shaders/paint/풀 잎.svg";

/// Each kind of thing once for the class, and once for the teacher.
const ILLUSTRATED: &str = r"# Paint
## Height $h$
![A blade](풀%20잎.svg)

It leans by $\frac{x}{2}$.

$$
y = \sqrt{h^2
- x^2}
$$
![A photograph](../lib/photo.PNG)
@teacher
![secret](secret.svg) $\text{secret}\Omega$
";

fn svg(inside: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 50">{inside}</svg>"#)
}

fn course(lesson: &str) -> Sandbox {
    let diagram = svg(r#"<rect width="50" height="50" fill="currentColor"/>"#);
    let sandbox = Sandbox::with(&[(MAIN, &flat([0; 3])), (LESSON, lesson), (DIAGRAM, &diagram)]);
    sandbox.write("course/shaders/paint/secret.svg", svg("<text>secret</text>"));
    sandbox.write("outside.svg", &diagram);
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(40, 20, [200, 0, 0].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    sandbox.write("course/shaders/lib/photo.png", png.into_inner());
    sandbox
}

fn read(sandbox: &Sandbox, lesson: &str) -> (Media, Vec<String>) {
    let lesson = Lesson::parse(SourceFile::new(sandbox.path(LESSON), lesson));
    let media = Media::read(&mut Reader::default(), &SceneRef::of_file(&sandbox.path(MAIN)), &lesson);
    let problems = media.problems(&lesson.file).iter().map(ToString::to_string).collect();
    (media, problems)
}

fn drawn(start: impl FnOnce(Box<dyn FnOnce(Option<ColorImage>) + Send>)) -> ColorImage {
    let (sender, result) = std::sync::mpsc::channel();
    start(Box::new(move |image| sender.send(image).unwrap()));
    result.recv().unwrap().unwrap()
}

fn inked(image: &ColorImage) -> usize {
    image.pixels().iter().filter(|pixel| pixel.a() > 127).count()
}

fn formulas(text: &str) -> Vec<String> {
    tex::formulas(text).iter().map(|(_, tex)| tex.written().to_owned()).collect()
}

#[test]
fn prices_and_code_are_no_formulas() {
    let prices =
        ["$5 and $6", "$5-$6", "$5~$6", "US$5/US$6", "5$와 6$", "$5와 $6", "$HOME/$USER", "$ 5 $", "$5,$6", "$$"];
    for text in prices.into_iter().chain([r"\$x\$", "`$x$`", "```\n$$\nx\n$$\n```", "    $x$"]) {
        assert_eq!(formulas(text), [""; 0], "{text}");
    }
    assert_eq!(formulas("$5-$6, or **$x$**"), ["$x$"]);
    let blocks = markdown::blocks("$5/**big**/$6 or $x$");
    let Content::Paragraph(spans) = &blocks[0].content else { panic!("{blocks:?}") };
    let shape: Vec<_> =
        spans.iter().map(|span| (&*span.text, span.formula.is_some())).filter(|s| !s.0.is_empty()).collect();
    assert_eq!(shape.last(), Some(&("x", true)));
    assert!(shape.iter().map(|span| span.0).collect::<String>().starts_with("$5/"), "{shape:?}");
    assert!(spans.iter().any(|span| span.is_strong && span.text == "big"), "{spans:?}");
}

#[test]
fn a_formula_is_kept_from_markdown() {
    assert_eq!(formulas(r"**$(a)*b_1$**는 $c*d_2\{\}$이다"), ["$(a)*b_1$", r"$c*d_2\{\}$"]);
    assert_eq!(formulas("$$\r\na\r\n=\r\nb\r\n- c\r\n$$\r\n"), ["$$  a  =  b  - c  $$"]);
    let blocks = markdown::blocks("**$t$**는\n$$x$$\nand ![a `b`](c.svg)\n\n|$$y$$ ![d](e.svg)|\n|-|");
    let contents: Vec<_> = blocks.iter().map(|block| &block.content).collect();
    let [Content::Paragraph(first), Content::Formula(_), Content::Paragraph(and), image, Content::Table(rows)] =
        contents[..]
    else {
        panic!("{contents:?}")
    };
    assert!(first.iter().any(|span| span.is_strong && span.formula.is_some()) && and[0].text == "and ", "{contents:?}");
    assert_eq!(*image, Content::Image { address: "c.svg".into(), description: "a b".into() });
    assert_eq!(rows[0][0].iter().map(|span| &*span.text).collect::<String>(), "y d");
}

#[test]
fn no_mix_of_marks_breaks_reading() {
    let (sandbox, mut random) = (course(""), fastrand::Rng::with_seed(11));
    let pieces = [
        "$", "$$", "x", "\\frac", "{", "}", "^", "풀", "\n", "\n\n", "![", "](a.svg)", "`", "*", "> ", "|", " ",
        "\u{FFFC}",
    ];
    for _ in 0..3000 {
        let text: String = (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let shows_number = format!("{:?}", markdown::blocks(&text)).contains('\u{FFFC}');
        assert!(!shows_number || text.contains('\u{FFFC}'), "{text:?}");
        read(&sandbox, &text);
    }
}

#[test]
fn check_places_a_missing_image_and_a_bad_formula() {
    let sandbox =
        course("## A\r\n<!-- $\\nope$ -->`![](gone.png)`\r\n풀 $a + \\nope$\r\n\r\n@hint\r\n  ![](gone.png)\r\n");
    let errors = sandbox.fail(&["check", "course"]);
    assert!(
        errors.contains("lesson.en.md:3:8: error: this formula cannot be set") && errors.contains(r"\nope"),
        "{errors}"
    );
    assert!(errors.contains("lesson.en.md:6:3: error: this image cannot be shown: there is no such file"), "{errors}");
    sandbox.write(LESSON, format!("{ILLUSTRATED}\n$5 and $6 ![far](https://example.org/a.png)"));
    assert!(sandbox.succeed(&["check", "course"]).contains("no errors, 1 warning"));
}

#[test]
fn formulas_past_the_limits_are_refused() {
    let sandbox = course("");
    let many: String = (0..2001).map(|number| format!("${number}$ ")).collect();
    for (text, cause) in [
        (format!("${}$", "x+".repeat(1001)), "2000 characters"),
        (format!("${}x{}$", "{".repeat(200), "}".repeat(200)), "cannot be set"),
        (r"$\def\a{\a\a}\a$".into(), "cannot be set"),
        (r"$\rule{9999em}{1em}$".into(), "too large"),
        (many, "2000 formulas"),
    ] {
        let problems = read(&sandbox, &text).1;
        assert!(problems.len() == 1 && problems[0].contains(cause), "{problems:?}");
    }
}

#[test]
fn an_image_comes_only_from_inside_the_course() {
    let sandbox = course("");
    let mut addresses = vec!["../../../outside.svg".to_owned(), "%2e%2e/..\\\\../outside.svg".into()];
    addresses.extend([sandbox.path("outside.svg"), sandbox.path(DIAGRAM)].map(|path| path.display().to_string()));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(sandbox.path("outside.svg"), sandbox.path("course/shaders/paint/link.svg")).unwrap();
        addresses.extend(["link.svg".into(), "LINK.svg".into()]);
    }
    for address in addresses {
        let problems = read(&sandbox, &format!("![](<{address}>)")).1;
        assert!(problems.len() == 1 && problems[0].contains("outside the course"), "{address}: {problems:?}");
    }
    assert!(read(&sandbox, "![](main.wgsl)").1[0].contains("not an SVG"));
}

#[test]
fn an_svg_that_would_run_fetch_or_multiply_is_refused() {
    let sandbox = course("");
    let doubling = (1..30).map(|n| format!(r##"<g id="a{n}"><use href="#a{0}"/><use href="#a{0}"/></g>"##, n - 1));
    for (inside, cause) in [
        ("<script>1</script>".to_owned(), "script"),
        (r#"<g onload="1"/>"#.into(), "script"),
        (r#"<a href="javascript:1"/>"#.into(), "refer"),
        (r#"<image href="../lib/photo.png"/>"#.into(), "refer"),
        (r#"<use xmlns:x="http://www.w3.org/1999/xlink" x:href="secret.svg#a"/>"#.into(), "refer"),
        (r#"<g style="fill: url('secret.svg#a')"/>"#.into(), "refer"),
        ("<style>@import 'a.css';</style>".into(), "refer"),
        ("<foreignObject/>".into(), "foreignObject"),
        (r##"<g id="a"><use href="#a"/></g>"##.into(), "limit"),
        (doubling.collect(), "limit"),
        ("<g>".repeat(20_000) + &"</g>".repeat(20_000), "limit"),
        ("\n풀<g>".into(), "풀 잎.svg:2:5"),
    ] {
        sandbox.write(DIAGRAM, svg(&inside));
        let (media, problems) = read(&sandbox, "![](<풀 잎.svg>)");
        assert!(media.lacks_image() && problems[0].contains(cause), "{inside:.60}: {problems:?}");
    }
    // Nor does the renderer read a file that gets past the check.
    let photo = sandbox.path("course/shaders/lib/photo.png");
    let reading = svg(&format!(r#"<image width="100" height="50" href="{}"/>"#, photo.display()));
    assert_eq!(inked(&drawn(|done| host().draw_svg(reading, [100, 50], done))), 0);
}

#[test]
fn an_svg_is_drawn_at_any_size_in_the_colour_of_the_text() {
    let sandbox = course("");
    let draw = |pixels, ink| {
        let (media, problems) = read(&sandbox, "![](<풀 잎.SVG>)");
        let image = media.images.values().flatten().next().unwrap_or_else(|| panic!("{problems:?}"));
        (image.size, drawn(|done| image.draw(pixels, ink, done)))
    };
    let (size, large) = draw([1000, 500], "#ffffff");
    assert_eq!((size, large[(499, 9)], large[(500, 9)]), ([100.0, 50.0], Color32::WHITE, Color32::TRANSPARENT));

    // As other programs save it: UTF-16, a size in other units, and HTML with plain text to fall back on.
    let saved = r#"<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]>
<svg xmlns="&ns;" height='36pt' width="1in"><switch><foreignObject/><rect width="48" height="48"/></switch></svg>"#;
    sandbox.write(DIAGRAM, format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let (size, plain) = draw([192, 96], "#ffffff");
    assert_eq!((size, plain[(95, 95)], plain[(96, 0)]), ([96.0, 48.0], Color32::BLACK, Color32::TRANSPARENT));

    // A font that lacks Hangul would draw the same box for both.
    let [one, other] = ["풀", "잎"].map(|label| {
        sandbox.write(DIAGRAM, svg(&format!(r#"<text y="40" font-size="40">a{label}</text>"#)));
        draw([100, 50], "#000000").1
    });
    assert!(inked(&one) > 200 && one.pixels() != other.pixels());
}

#[test]
fn a_formula_is_drawn_within_its_box() {
    let sandbox = course("");
    for text in [r"$x$", r"$$\sqrt{\frac{a}{b}}$$", r"$$\begin{pmatrix}1\\2\\3\\4\end{pmatrix}$$", r"$\text{높이}$"] {
        let (media, tex) = (read(&sandbox, text).0, tex::formulas(text).remove(0).1);
        let formula = media.formulas.get(&tex).unwrap().as_ref().unwrap();
        let svg = media.formulas.svg(formula, [400, 400], [100.0, 200.0], 40.0, "#000000");
        let image = drawn(|done| host().draw_svg(svg, [400, 400], done));
        let ink = (0..400 * 400).filter(|&at| image.pixels()[at].a() > 127);
        let ink = egui::Rect::from_points(
            &ink.map(|at| egui::pos2((at % 400) as f32, (at / 400) as f32)).collect::<Vec<_>>(),
        );
        let own = egui::Rect::from_x_y_ranges(
            100.0..=100.0 + 40.0 * formula.width,
            200.0 - 40.0 * formula.ascent..=200.0 + 40.0 * formula.depth,
        );
        assert!(own.expand(8.0).contains_rect(ink) && ink.area() > 0.5 * own.area(), "{text}: {ink} in {own}");
    }
}

/// The sizes of the images and formulas that are painted.
fn painted(harness: &Harness<HeadlessUi>) -> Vec<[usize; 2]> {
    let (textures, shapes) = (harness.ctx.tex_manager(), harness.output().shapes.iter());
    let drawing = |id| textures.read().meta(id).filter(|meta| meta.name == "drawing").map(|meta| meta.resolution);
    shapes.filter_map(|clipped| drawing(clipped.shape.texture_id())).collect()
}

#[test]
fn the_pane_shows_them_and_follows_a_save() {
    let sandbox = course(ILLUSTRATED);
    let harness = &mut headless_ui(sandbox.playground(MAIN));
    harness.state_mut().playground.apply(Command::LessonStep(0)).unwrap();
    until(harness, "all five are drawn", |harness| painted(harness).len() == 5);
    // A little enlarged, at half a pixel to the point.
    let has = |harness: &Harness<HeadlessUi>, [width, height]: [usize; 2]| {
        painted(harness).iter().any(|size| size[0].abs_diff(width) <= 1 && size[1].abs_diff(height) <= 1)
    };
    assert!(has(harness, [58, 29]), "{:?}", painted(harness));
    harness.get_by_label(r"It leans by \frac{x}{2}.");

    sandbox.write(DIAGRAM, svg(r#"<g fill="currentColor"/>"#).replace("100 50", "80 80"));
    until(harness, "the saved one is drawn", |harness| has(harness, [46, 46]));
    harness.get_by_label("A blade").click();
    until(harness, "it is enlarged", |harness| has(harness, [328, 328]));
    harness.key_press(egui::Key::Escape);
    settle(harness);
    assert_eq!(painted(harness).len(), 5);

    std::fs::remove_file(sandbox.path(DIAGRAM)).unwrap();
    until(harness, "it is missed", |harness| harness.state().playground.diagnostics().len() == 1);
}

fn has_no_secret(bytes: &[u8]) -> bool {
    // The second is the outline of the note's omega.
    ["secret", "Main-Regular-937"].iter().all(|secret| !String::from_utf8_lossy(bytes).contains(secret))
}

#[test]
fn a_site_has_what_its_lessons_show_and_nothing_of_a_note() {
    let sandbox = course(ILLUSTRATED);
    assert!(!has_no_secret(read(&sandbox, ILLUSTRATED).0.formulas.outlines().as_bytes()));
    let bundle = Bundle::gather(&[SceneRef::of_file(&sandbox.path(MAIN))]).unwrap();
    let beside =
        ["lesson.en.formulas", "lesson.en.md", "main.wgsl", "풀 잎.svg"].map(|name| format!("shaders/paint/{name}"));
    let wanted = ["shaders/course.ron", "shaders/lib/photo.png"].into_iter().chain(beside.iter().map(String::as_str));
    assert!(bundle.files.keys().eq(wanted), "{:?}", bundle.files.keys());
    assert!(bundle.files.values().all(|bytes| has_no_secret(bytes)));

    // A browser finds there just what the desktop sets.
    bundle.files.iter().for_each(|(name, bytes)| sandbox.write(&format!("copy/{name}"), bytes));
    let text = sandbox.read("copy/shaders/paint/lesson.en.md");
    let wanted: BTreeSet<_> = tex::formulas(&text).into_iter().map(|(_, tex)| tex).collect();
    let sent = Formulas::sent_with(&mut Reader::default(), &sandbox.path("copy/shaders/paint/lesson.en.md"), &wanted);
    assert!(wanted.len() == 3 && sent == read(&sandbox, &text).0.formulas);

    let download = zip::ZipArchive::new(Cursor::new(site::zip("a", &bundle.files).unwrap())).unwrap();
    assert_eq!(download.len(), bundle.files.len() - 1);
}

#[test]
fn a_class_gets_the_images_of_its_lesson_as_they_are_saved() {
    let served = Served::of(course(ILLUSTRATED), &[]);
    let has = |wanted: &str| {
        let zip = served.with_code(served.student_code(), "GET", "/api/scene.zip", "").1;
        let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(zip)) else { return false };
        assert!(zip.index_for_path(Path::new("paint/shaders/paint/secret.svg")).is_none());
        zip.index_for_path(Path::new("paint/shaders/lib/photo.png")).is_some()
            && std::io::read_to_string(zip.by_name("paint/shaders/paint/풀 잎.svg").unwrap()).unwrap().contains(wanted)
    };
    wait_until("the images are shared", || has("rect"));
    served.sandbox.write(DIAGRAM, svg("<circle/>"));
    wait_until("the saved one is", || has("circle"));
    let files = served.state()["files"].to_string();
    assert!(files.contains("lesson.en.formulas") && !files.contains("secret"), "{files}");
    assert!(Client::join(&served.teacher).next("/state/remote_files").to_string().contains("secret.svg"));
}

#[test]
fn a_handout_shows_them_on_a_phone() {
    let wide = format!("$${}x$$", "x+".repeat(40));
    let task = "@task(paint)\n@exercise\n```\nfn paint() {}\n```\n@hint\nLook $up$.\n";
    let sandbox = course(&format!("{ILLUSTRATED}## Wide\n{wide}\n{task}"));
    let scenes = Course::at(&sandbox.path("course")).unwrap().scenes(&mut Reader::default());
    handout::write(gpu(), &scenes, &sandbox.path("site")).unwrap();
    assert!(has_no_secret(sandbox.read("site/lessons/paint.en.html").as_bytes()));
    assert_eq!(Reader::default().list(&sandbox.path("site/lessons/pictures")).len(), 2);

    let mut browser = Browser::new([360, 640], "en");
    let page = url::Url::from_file_path(sandbox.path("site/lessons/paint.en.html")).unwrap();
    browser.call("Page.navigate", json!({"url": page.as_str()}));
    browser.until("$('#step-2') && document.readyState == 'complete'");
    for (script, wanted) in [
        ("[...document.querySelectorAll('.diagram')].map((image) => image.naturalWidth)", json!([100, 40])),
        (
            "[...document.querySelectorAll('#step-1 .formula')].map((one) => one.getBBox().width > 300)",
            json!([true, true, true]),
        ),
        ("document.documentElement.scrollWidth", json!(360)),
        ("[$('#step-2 figcaption').textContent, $('#step-2 h3').textContent]", json!(["Target", "Task"])),
        ("[$('aside pre').textContent, $('summary').textContent]", json!(["fn paint() {}", "Hint 1"])),
    ] {
        assert_eq!(browser.evaluate(script), wanted, "{script}");
    }
}
