//! Tweaks, drafts and preferences outlast a move, a second window, the command line and an upgrade.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;
use sward::course::lesson::Language;
use sward::course::{Course, SceneRef};
use sward::editing::Workspace;
use sward::playground::Tweaks;
use sward::state::{Store, stable_name};

use crate::class::served::{Served, course};
use crate::headless_ui::{HeadlessUi, headless_ui, settle};
use crate::support::{Sandbox, flat, wait_until};

const SHADER: &str = "// one\n\n// two\n@fragment fn paint() -> @location(0) vec4f { return vec4f(); }\n";

fn store(sandbox: &Sandbox) -> Store<Tweaks> {
    Store::new(Some(&sandbox.path(".state")))
}

fn scene(sandbox: &Sandbox, shader: &str) -> SceneRef {
    SceneRef::of_file(&sandbox.path(shader))
}

fn values(values: &[(&str, f64)]) -> Tweaks {
    let values = values.iter().map(|&(path, number)| (path.to_owned(), Some(vec![number])));
    Tweaks { values: values.collect(), ..Tweaks::default() }
}

fn tweak(sandbox: &Sandbox, shader: &str, rings: f64) {
    store(sandbox).save(&scene(sandbox, shader), &values(&[("rings", rings)]));
}

fn rings(sandbox: &Sandbox, shader: &str) -> Option<f64> {
    Some(store(sandbox).load(&scene(sandbox, shader)).values.remove("rings")??[0])
}

fn rename(sandbox: &Sandbox, from: &str, to: &str) {
    fs::create_dir_all(sandbox.path(to).parent().unwrap()).unwrap();
    fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
}

/// As a file manager or an archive does it.
fn copy_with_time(sandbox: &Sandbox, from: &str, to: &str) {
    sandbox.write(to, sandbox.read(from));
    let written = sandbox.path(from).metadata().unwrap().modified().unwrap();
    fs::File::options().write(true).open(sandbox.path(to)).unwrap().set_modified(written).unwrap();
}

/// An editor that has opened the shader, makes a change to its text, and stays open.
fn edit(sandbox: &Sandbox, shader: &str, change: impl FnOnce(&str) -> String) -> Workspace {
    let (playground, mut workspace) = (sandbox.playground(shader), Workspace::default());
    workspace.sync(&playground, None, || Arc::new(|| ()));
    let buffer = &mut workspace.document(&sandbox.path(shader)).buffer;
    buffer.set_text(&change(buffer.text()));
    workspace.sync(&playground, None, || Arc::new(|| ()));
    workspace
}

fn text(sandbox: &Sandbox, shader: &str) -> String {
    edit(sandbox, shader, str::to_owned).document(&sandbox.path(shader)).buffer.text().to_owned()
}

fn window(sandbox: &Sandbox, shader: &str) -> Harness<'static, HeadlessUi> {
    let mut window = headless_ui(sandbox.playground(shader));
    let (ctx, HeadlessUi { workbench, playground, .. }) = (window.ctx.clone(), window.state_mut());
    workbench.remember_in(&sandbox.path(".state"), &ctx, playground);
    settle(&mut window);
    window
}

#[test]
fn tweaks_and_drafts_follow_a_folder_that_is_renamed_or_moved() {
    let sandbox = Sandbox::with(&[("old/a.wgsl", SHADER), ("old/b.wgsl", &flat([0; 3]))]);
    tweak(&sandbox, "old/a.wgsl", 7.0);
    edit(&sandbox, "old/a.wgsl", |text| text.replace("one", "mine"));
    for (from, to) in [("old", "새 폴더"), ("새 폴더", "far/away/there")] {
        rename(&sandbox, from, to);
        let (a, b) = (format!("{to}/a.wgsl"), format!("{to}/b.wgsl"));
        assert_eq!((rings(&sandbox, &b), text(&sandbox, &b)), (None, flat([0; 3])));
        assert_eq!((rings(&sandbox, &a), text(&sandbox, &a)), (Some(7.0), SHADER.replace("one", "mine")));
    }
    sandbox.write("far/away/there/a.wgsl", flat([1; 3]));
    rename(&sandbox, "far", "edited");
    assert_eq!(rings(&sandbox, "edited/away/there/a.wgsl"), Some(7.0));
    rename(&sandbox, "edited/away/there/a.wgsl", "edited/away/there/c.wgsl");
    assert_eq!(rings(&sandbox, "edited/away/there/c.wgsl"), Some(7.0));
}

#[test]
fn tweaks_follow_a_move_to_another_drive_but_not_to_a_twin() {
    let sandbox = Sandbox::with(&[("old/shaders/one/main.wgsl", SHADER)]);
    for twin in ["old/shaders/two", "drive/new/shaders/one", "drive/new/shaders/two"] {
        copy_with_time(&sandbox, "old/shaders/one/main.wgsl", &format!("{twin}/main.wgsl"));
    }
    tweak(&sandbox, "old/shaders/one/main.wgsl", 7.0);
    assert_eq!(rings(&sandbox, "drive/new/shaders/one/main.wgsl"), None, "a copy takes nothing from its original");
    fs::remove_dir_all(sandbox.path("old")).unwrap();
    assert_eq!(rings(&sandbox, "drive/new/shaders/two/main.wgsl"), None);
    assert_eq!(rings(&sandbox, "drive/new/shaders/one/main.wgsl"), Some(7.0));
}

#[test]
fn tweaks_never_land_on_another_scene() {
    let main = |course: &str| format!("{course}/shaders/s/main.wgsl");
    let sandbox = Sandbox::with(&[(&main("a"), SHADER), (&main("b"), SHADER)]);
    tweak(&sandbox, &main("a"), 1.0);
    tweak(&sandbox, &main("b"), 2.0);
    for (from, to) in [("a", "spare"), ("b", "a"), ("spare", "b")] {
        rename(&sandbox, from, to);
    }
    assert_eq!([rings(&sandbox, &main("a")), rings(&sandbox, &main("b"))], [Some(2.0), Some(1.0)]);

    rename(&sandbox, "a", "last year");
    sandbox.write(&main("a"), SHADER);
    assert_eq!(rings(&sandbox, &main("a")), None, "a new course under an old name starts afresh");
    tweak(&sandbox, &main("a"), 3.0);
    assert_eq!([rings(&sandbox, &main("a")), rings(&sandbox, &main("last year"))], [Some(3.0), Some(2.0)]);

    fs::remove_dir_all(sandbox.path("b")).unwrap();
    sandbox.write(&main("c"), SHADER);
    assert_eq!(rings(&sandbox, &main("c")), None, "the same text does not make it the same scene");
    sandbox.write(&main("b"), SHADER);
    assert_eq!(rings(&sandbox, &main("b")), Some(1.0), "a folder that is checked out again keeps its tweaks");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_differ_in_case_are_two_scenes() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER), ("A.wgsl", SHADER)]);
    tweak(&sandbox, "a.wgsl", 1.0);
    assert_eq!(rings(&sandbox, "A.wgsl"), None);
}

#[test]
fn two_windows_keep_each_others_tweaks() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    let a = scene(&sandbox, "a.wgsl");
    store(&sandbox).save(&a, &values(&[("kept", 1.0), ("changed", 1.0), ("dropped", 1.0)]));
    let (mut first, mut second) = (store(&sandbox), store(&sandbox));
    let mut tweaks = second.load(&a);
    let mine = values(&[("kept", 1.0), ("changed", 2.0), ("first", 1.0)]);
    first.save(&a, &Tweaks { samples: Some(4), ..mine.clone() });
    drop(first);
    tweaks.values.insert("reset".into(), None);
    second.save(&a, &Tweaks { render_scale: Some(0.3), ..tweaks });
    drop(second);

    let mut both = Tweaks { samples: Some(4), render_scale: Some(0.3), ..mine };
    both.values.insert("reset".into(), None);
    assert_eq!(store(&sandbox).load(&a), both);
}

#[test]
fn windows_that_write_at_once_lose_nothing() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    let (a, names) = (scene(&sandbox, "a.wgsl"), ["a", "b", "c", "d"]);
    let windows = names.map(|name| {
        let mut window = store(&sandbox);
        window.save(&a, &values(&[(name, 1.0)]));
        window
    });
    std::thread::scope(|threads| windows.into_iter().for_each(|window| drop(threads.spawn(|| drop(window)))));
    assert_eq!(store(&sandbox).load(&a), values(&names.map(|name| (name, 1.0))));
}

#[test]
fn two_windows_drafts_of_different_lines_return_together() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    drop(["one", "two"].map(|word| edit(&sandbox, "a.wgsl", |text| text.replace(word, "mine"))));
    for _ in 0..2 {
        assert_eq!(text(&sandbox, "a.wgsl"), SHADER.replace("one", "mine").replace("two", "mine"));
    }
}

#[test]
fn two_windows_keep_each_others_preferences_and_recent_files() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER), ("b.wgsl", SHADER), ("c.wgsl", SHADER)]);
    let mut windows = [window(&sandbox, "a.wgsl"), window(&sandbox, "b.wgsl")];
    windows[0].state_mut().playground.apply(sward::playground::Command::Open(scene(&sandbox, "c.wgsl"))).unwrap();
    crate::headless_ui::until(&mut windows[0], "it opens", |window| window.state().playground.scene().is_some());
    for (window, label) in windows.iter_mut().zip(["Light or dark", "Korean or English"]) {
        window.get_by_label(label).click();
        settle(window);
    }
    drop(windows);
    let stored = sandbox.read(".state/preferences.ron");
    assert!(["a.wgsl", "b.wgsl", "c.wgsl"].iter().all(|file| stored.contains(file)), "{stored}");
    let window = window(&sandbox, "a.wgsl");
    assert_eq!((window.state().playground.language(), window.ctx.theme()), (Language::Korean, egui::Theme::Light));
}

#[test]
fn what_a_run_starts_with_is_stored_only_after_a_change() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    let (a, stored) = (scene(&sandbox, "a.wgsl"), Tweaks { samples: Some(1), ..values(&[("rings", 7.0)]) });
    store(&sandbox).save(&a, &stored);
    let (mut run, start) = (store(&sandbox), Tweaks { samples: Some(4), ..Tweaks::of_preset(Some("calm".into())) });
    run.assume(&a, &start);
    run.save(&a, &start);
    drop(run);
    assert_eq!(store(&sandbox).load(&a), stored);

    let mut run = store(&sandbox);
    run.assume(&a, &start);
    run.save(&a, &Tweaks { values: values(&[("tint", 1.0)]).values, ..start.clone() });
    drop(run);
    assert_eq!(store(&sandbox).load(&a), Tweaks { values: values(&[("rings", 7.0), ("tint", 1.0)]).values, ..start });
}

#[test]
fn the_command_line_erases_no_tweak() {
    let mut served = Served::start(&[]);
    served.sandbox.write("file.ron", r#"(values: {"red": 0.6})"#);
    let place = scene(&served.sandbox, crate::class::served::MAIN);
    let change = |served: &Served, field: &str, number: f64| {
        served.put("values", json!({ field: number }));
        wait_until("it is stored", || {
            let stored = store(&served.sandbox).load(&place).values;
            stored.iter().any(|(path, numbers)| path.ends_with(field) && *numbers == Some(vec![number]))
        });
    };
    change(&served, "green", 1.0);
    let runs: [(&[&str], _); 4] = [
        (&["--preset", "dark"], [51, 0, 0]),
        (&["--preset", "file.ron"], [153, 0, 0]),
        (&["--guess", "--samples", "4", "--camera=1,0,3,0,0,0"], [153, 255, 0]),
        (&["--set", "red=0"], [0, 255, 0]),
    ];
    for (turns, (args, shown)) in (1..).zip(runs) {
        served.run(args);
        assert_eq!(served.colour(), shown, "{args:?}");
        change(&served, "turns", f64::from(turns));
    }
    served.run(&["--set", "red=0.4"]);
    served.run(&["--preset", "file.ron"]);
    served.run(&[]);
    assert_eq!(served.colour(), [102, 255, 0], "`--set` is a change like any other, and `--preset` is none");
}

/// A file that version 0.1 left in its state folder.
fn released(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released-state").join(name)).unwrap()
}

#[test]
fn released_tweaks_drafts_and_preferences_open() {
    const NAME: &str = "f124d483ec850fa1";
    assert_eq!(stable_name(Path::new("/tmp/class/풀.wgsl")), NAME);
    let saved = "@group(0) @binding(0) var<uniform> green: f32;\r\n\
        @fragment fn paint() -> @location(0) vec4f { return vec4f(0, green, 0, 1); }\r\n";
    let sandbox = Sandbox::with(&[("old/풀.wgsl", &format!("\u{FEFF}{saved}"))]);
    let blades = Course::embedded().scene("blades");
    let (own, built_in) = (stable_name(&sandbox.path("old/풀.wgsl")), stable_name(&blades.shader));
    assert!(cfg!(windows) || built_in == "1c4811c58443ed63");
    sandbox.write(&format!(".state/tweaks/{built_in}.ron"), released("tweaks/1c4811c58443ed63.ron"));
    sandbox.write(&format!(".state/tweaks/{own}.ron"), released(&format!("tweaks/{NAME}.ron")));
    sandbox.write(&format!(".state/drafts/{own}-1.ron"), released(&format!("drafts/{NAME}-1.ron")));
    sandbox.write(".state/preferences.ron", released("preferences.ron"));

    assert_eq!(store(&sandbox).load(&blades), Tweaks::of_preset(Some("calm".into())));
    let tweaks = Tweaks {
        camera: Some(crate::support::camera("1,0.25,3,0,0,0")),
        samples: Some(4),
        ..values(&[("green", 1.0)])
    };
    // Once they have been opened, they follow their folder too.
    for (folder, next) in [("old", "new"), ("new", "last")] {
        let shader = format!("{folder}/풀.wgsl");
        assert_eq!(store(&sandbox).load(&scene(&sandbox, &shader)), tweaks);
        assert_eq!(text(&sandbox, &shader), format!("{saved}// unsaved"));
        rename(&sandbox, folder, next);
    }
    let window = window(&sandbox, "last/풀.wgsl");
    assert_eq!((window.state().playground.language(), window.ctx.theme()), (Language::Korean, egui::Theme::Light));
    assert_eq!(window.ctx.zoom_factor(), 1.1);
    assert!(sandbox.read(".state/preferences.ron").contains("/tmp/class/풀.wgsl"));
}

#[test]
fn released_class_links_still_lead_to_the_class() {
    let (sandbox, codes) = (course(), released("class-codes.json"));
    sandbox.write(".state/class-codes.json", &codes);
    let served = Served::of(sandbox, &[]);
    assert_eq!(json!({"student": served.student_code(), "teacher": served.token}).to_string(), codes);
}
