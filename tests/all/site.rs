//! What is published, and the links that open it. `browser.rs` runs it.

use sward::course::{Course, SceneRef};
use sward::playground::{Command, Tweaks};
use sward::site::{Bundle, Link, Work};
use sward::sources::Reader;

use crate::support::{Sandbox, drive, flat};

fn names(bundle: &Bundle) -> Vec<&str> {
    bundle.files.keys().map(String::as_str).collect()
}

#[test]
fn a_bundle_holds_what_its_scenes_read_and_no_notes() {
    let sandbox = Sandbox::with(&[
        ("c/shaders/a/main.wgsl", &format!("#include \"../lib/x.wgsl\"\n{}", flat([0; 3]))),
        ("c/shaders/a/lesson.en.md", "# A\n\n## One\n\nSaid <!-- secret --> aloud.\n\n@compare(b/p)\n"),
        ("c/shaders/a/lesson.KO.MD", "\u{feff}# 가\r\n\r\n## 하나\r\n<!-- secret"),
        ("c/shaders/a/answers.md", "secret"),
        ("c/shaders/lib/x.wgsl", ""),
        ("c/shaders/b/main.wgsl", &flat([1; 3])),
        ("c/shaders/exam/main.wgsl", "// secret"),
        ("c/presets/b/p.ron", "(values: {})"),
        ("c/presets/b/p.ron.bak", "secret"),
    ]);
    let bundle = Bundle::gather(&[SceneRef::find(&sandbox.path("c/shaders/a")).unwrap()]).unwrap();
    let in_a = ["shaders/a/lesson.KO.MD", "shaders/a/lesson.en.md", "shaders/a/main.wgsl"];
    let others = ["shaders/b/main.wgsl", "shaders/course.ron", "shaders/lib/x.wgsl"];
    assert_eq!(names(&bundle), [&["presets/b/p.ron"][..], &in_a, &others].concat());
    assert!(bundle.files.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("secret")));
    assert_eq!(Bundle::unpack(&bundle.pack().unwrap()).unwrap(), bundle);
}

#[test]
fn an_include_from_outside_comes_along() {
    let main = format!("#include \"../lib/x.wgsl\"\n{}", flat([0; 3]));
    let sandbox = Sandbox::with(&[("w/mine/a.wgsl", &main), ("w/lib/x.wgsl", "")]);
    let bundle = Bundle::gather(&[SceneRef::of_file(&sandbox.path("w/mine/a.wgsl"))]).unwrap();
    assert_eq!((&*bundle.main, names(&bundle)), ("mine/a.wgsl", vec!["lib/x.wgsl", "mine/a.wgsl"]));
}

#[test]
fn the_bundle_of_the_course_is_a_whole_course() {
    let (sandbox, scenes) = (Sandbox::with(&[]), Course::embedded().scenes(&mut Reader::default()));
    Bundle::gather(&scenes).unwrap().files.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
    let copied = Course::at(&sandbox.path("")).unwrap().scenes(&mut Reader::default());
    assert!(copied.iter().map(|scene| &scene.name).eq(scenes.iter().map(|scene| &scene.name)));
    sandbox.succeed(&["check", "--no-gpu"]);
}

#[test]
fn a_link_reads_as_it_was_written() {
    let work = Work { files: [("풀 밭/a.wgsl".into(), Some("// 한글".into()))].into(), ..Work::default() };
    let (scene, step, packed) = (Some("풀 & 밭=#%".into()), Some("3".into()), work.pack().ok());
    let link = Link { scene, step, is_bare: true, work: packed, ..Link::default() };
    assert_eq!(Link::parse(&link.to_string()), link);
    let packed = link.work.unwrap();
    assert_eq!(Work::unpack(&packed).unwrap(), work);
    assert!(Work::unpack(&packed[..packed.len() / 2]).is_err());
    for name in ["../a.wgsl", "/a.wgsl", "a/../../b.wgsl", r"..\a.wgsl", "C:a.wgsl", "run.sh"] {
        let work = Work { files: [(name.into(), Some(String::new()))].into(), ..Work::default() };
        assert!(Work::unpack(&work.pack().unwrap()).is_err(), "{name}");
    }
}

#[test]
fn following_a_link_leaves_the_stored_tweaks() {
    let sandbox = Sandbox::with(&[
        ("a.wgsl", &(flat([0; 3]) + "@group(0) @binding(0) var<uniform> wind: f32;")),
        ("a.en.md", "# A\n\n## One\n\n## Two\n\n@preset(calm)\n"),
        ("presets/a/calm.ron", "(values: {})"),
    ]);
    let mut runtime = sandbox.playground("a.wgsl");
    drive(&mut runtime, "the build", |runtime| runtime.is_running());
    runtime.apply(Command::Set("wind".into(), vec![2.0])).unwrap();
    let own = runtime.tweaks().clone();
    assert_eq!(Link::parse("#step=0&preset=gale&time=NaN").follow(&mut runtime, None).len(), 3);
    drop(runtime);

    let mut runtime = sandbox.playground("a.wgsl");
    assert_eq!(Link::parse("#step=2&time=1.5").follow(&mut runtime, None), []);
    assert_eq!((runtime.step().unwrap().0, runtime.tweaks()), (1, &Tweaks::of_preset(Some("calm".into()))));
    assert_eq!((runtime.clock().playing, runtime.clock().time), (false, 1.5));
    drop(runtime);
    assert_eq!(*sandbox.playground("a.wgsl").tweaks(), own);
}

#[test]
fn publishing_replaces_no_page_but_its_own() {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat([0; 3])), ("site/index.html", "mine")]);
    assert!(sandbox.fail(&["publish", "a.wgsl", "--out", "site"]).contains("not Sward's"));
    assert_eq!(sandbox.read("site/index.html"), "mine");
}
