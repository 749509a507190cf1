//! Presets on disk, and tweaks on top of them.

use sward::playground::Command;
use sward::runtime::Runtime;

use crate::support::{Sandbox, colour, drive};

const SHADER: &str = "struct Params {
    red: f32, /// @default(0.2)
    green: f32,
    count: u32,
}
@group(0) @binding(0) var<uniform> params: Params;
@fragment fn paint() -> @location(0) vec4f { return vec4f(params.red, params.green, 0.0, 1.0); }";

fn open(presets: &[(&str, &str)]) -> (Sandbox, Runtime) {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    presets.iter().for_each(|(name, text)| sandbox.write(&format!("presets/a/{name}.ron"), text));
    let playground = sandbox.playground("a.wgsl");
    (sandbox, playground)
}

fn set(playground: &mut Runtime, path: &str, number: f64) {
    playground.apply(Command::Set(path.into(), vec![number])).unwrap();
}

fn use_preset(playground: &mut Runtime, name: &str) {
    playground.apply(Command::UsePreset(Some(name.into()))).unwrap();
}

fn value(playground: &Runtime, path: &str) -> f64 {
    playground.scene().unwrap().fields.get(path).unwrap().value(&playground.settings().values)[0]
}

#[test]
fn a_saved_preset_is_ordered_and_has_one_value_a_line() {
    let (sandbox, mut playground) = open(&[]);
    set(&mut playground, "count", 4_000_000_000.0);
    set(&mut playground, "red", 0.1);
    assert_eq!(playground.apply(Command::SavePreset("거센 바람".into())), Ok(None));
    assert_eq!(
        sandbox.read("presets/a/거센 바람.ron"),
        "(\n    version: 1,\n    values: {\n        \"params.red\": 0.1,\n        \"params.count\": 4000000000,\n    },\n)\n"
    );
    assert!(!playground.is_modified());
    set(&mut playground, "green", 1.0);
    assert_eq!(playground.apply(Command::SavePreset("거센 바람".into())), Ok(None), "its own file needs no backup");
}

#[test]
fn every_f32_round_trips_exactly() {
    let scene = open(&[]).1.scene().cloned().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let awkward = [f32::MAX, f32::MIN, f32::MIN_POSITIVE, 1e-45, -0.0, 7.038531e-26, 16_777_216.0];
    for number in awkward.into_iter().chain((0..2000).map(|_| f32::from_bits(rng.u32(..))).filter(|n| n.is_finite())) {
        let values = scene.fields.assign("red", &[number.into()]).unwrap();
        let text = sward::preset::to_ron(&sward::preset::Settings { values, ..Default::default() }, &scene, None);
        let preset = sward::preset::Preset::parse(sward::sources::SourceFile::new("p.ron", text.as_str())).unwrap();
        let read = preset.resolve_strictly(&scene).unwrap().values["params.red"][0];
        assert_eq!((read as f32).to_bits(), number.to_bits(), "{text}");
    }
}

#[test]
fn saving_keeps_unknown_values_and_backs_up_comments() {
    let written = "// mine\n(note: \"calm\", note_ko: \"고요\", values: { \"red\": 1, \"gone\": (1, 2) })";
    let (sandbox, mut playground) = open(&[("p", written)]);
    use_preset(&mut playground, "p");
    set(&mut playground, "green", 0.5);
    let backup = playground.apply(Command::SavePreset("p".into())).unwrap().unwrap();
    assert_eq!(std::fs::read_to_string(backup).unwrap(), written);
    let saved = sandbox.read("presets/a/p.ron");
    for kept in ["note: \"calm\"", "note_ko: \"고요\"", "\"red\": 1.0", "\"params.green\": 0.5", "\"gone\": (1, 2)"] {
        assert!(saved.contains(kept), "{kept} in {saved}");
    }
}

#[test]
fn a_renamed_field_is_saved_under_its_new_name_alone() {
    let (sandbox, mut playground) = open(&[]);
    set(&mut playground, "green", 0.5);
    sandbox.write("a.wgsl", SHADER.replace("green", "lush"));
    drive(&mut playground, "it builds", |playground| playground.scene().unwrap().fields.get("params.lush").is_some());
    playground.apply(Command::SavePreset("p".into())).unwrap();
    let saved = sandbox.read("presets/a/p.ron");
    assert!(saved.contains("\"params.lush\": 0.5") && !saved.contains("green"), "{saved}");
}

#[test]
fn names_cannot_escape_or_overwrite() {
    let (sandbox, mut playground) = open(&[("taken", "(values: {})"), ("other", "(values: {})")]);
    for name in
        ["../up", "a/b", "a\\b", "C:x", "", ".", "..", "nul", "COM1.x", "a\nb", "taken", "TAKEN", &"가".repeat(99)]
    {
        assert!(playground.apply(Command::SavePreset(name.into())).is_err(), "{name}");
        assert!(playground.apply(Command::RenamePreset { from: "other".into(), to: name.into() }).is_err(), "{name}");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("presets/a")).unwrap().count(), 2);
}

#[test]
fn rename_and_delete_keep_the_picture() {
    let (sandbox, mut playground) = open(&[("p", "(values: { \"red\": 1 })")]);
    use_preset(&mut playground, "p");
    playground.apply(Command::RenamePreset { from: "p".into(), to: "P".into() }).unwrap();
    assert_eq!((playground.preset_name(), value(&playground, "params.red")), (Some("P"), 1.0));
    let backup = playground.apply(Command::DeletePreset("P".into())).unwrap().unwrap();
    assert!(backup.exists() && !sandbox.path("presets/a/P.ron").exists());
    assert_eq!((playground.preset_name(), value(&playground, "params.red")), (None, 1.0));
}

#[test]
fn a_preset_starts_from_the_defaults_and_switching_can_be_undone() {
    let (_sandbox, mut playground) = open(&[("p", "(values: { \"green\": 1 })")]);
    set(&mut playground, "red", 1.0);
    use_preset(&mut playground, "p");
    drive(&mut playground, "the preset shows", |playground| colour(playground) == Some([51, 255, 0]));
    playground.apply(Command::Undo).unwrap();
    drive(&mut playground, "the tweak is back", |playground| colour(playground) == Some([255, 0, 0]));
    playground.apply(Command::Redo).unwrap();
    assert_eq!(playground.preset_name(), Some("p"));
}

#[test]
fn a_save_of_the_preset_shows_under_the_tweaks_and_a_broken_one_changes_nothing() {
    let (sandbox, mut playground) = open(&[("p", "(values: { \"red\": 0, \"green\": 0 })")]);
    use_preset(&mut playground, "p");
    set(&mut playground, "red", 1.0);
    sandbox.write("presets/a/p.ron", "(values: { \"red\": 0.5, \"green\": 1 })");
    drive(&mut playground, "the save shows", |playground| colour(playground) == Some([255, 255, 0]));
    sandbox.write("presets/a/p.ron", "(values: oops");
    drive(&mut playground, "the mistake shows", |playground| !playground.diagnostics().is_empty());
    assert_eq!(colour(&playground), Some([255, 255, 0]));
}

#[test]
fn two_windows_saving_one_preset_both_keep_their_change() {
    let (sandbox, mut first) = open(&[("p", "(values: {})")]);
    let mut second = sandbox.playground("a.wgsl");
    for (playground, path) in [(&mut first, "red"), (&mut second, "green")] {
        use_preset(playground, "p");
        set(playground, path, 1.0);
    }
    first.apply(Command::SavePreset("p".into())).unwrap();
    second.apply(Command::SavePreset("p".into())).unwrap();
    assert_eq!(sandbox.render(&["a.wgsl", "--preset", "p", "--size", "1x1"])[(0, 0)].0, [255, 255, 0]);
}

#[test]
fn a_failed_save_names_the_cause_and_keeps_the_tweaks() {
    let (sandbox, mut playground) = open(&[]);
    sandbox.write("presets", "a file where the folder should be");
    set(&mut playground, "red", 1.0);
    assert!(playground.apply(Command::SavePreset("p".into())).unwrap_err().message.contains("cannot write"));
    assert!(playground.is_modified());
}

#[test]
fn tweaks_survive_switching_scene_and_quitting() {
    let (sandbox, mut playground) = open(&[]);
    sandbox.write("b.wgsl", SHADER);
    set(&mut playground, "green", 1.0);
    for (file, expected) in [("b.wgsl", [51, 0, 0]), ("a.wgsl", [51, 255, 0])] {
        playground.apply(Command::Open(sward::course::SceneRef::of_file(&sandbox.path(file)))).unwrap();
        drive(&mut playground, "it opens", |playground| !playground.is_opening());
        assert_eq!(colour(&playground), Some(expected));
    }
    drop(playground);
    assert_eq!(colour(&sandbox.playground("a.wgsl")), Some([51, 255, 0]));
}

#[test]
fn each_bad_entry_is_reported_at_its_line() {
    let entries = [
        ("\"gren\": 1", "did you mean `green`"),
        ("\"red\": NaN", "not a finite number"),
        ("\"params.red\": 1", "set twice"),
        ("\"green\": (1, 2)", "takes 1 number, not 2"),
        ("\"count\": -1", "does not fit in u32"),
        ("\"params\": \"text\"", "expected a number"),
    ];
    let (sandbox, _) = open(&[("p", &format!("(values: {{\n{}\n}})", entries.map(|(entry, _)| entry).join(",\n")))]);
    let problems: Vec<sward::diagnostic::Diagnostic> =
        serde_json::from_slice(&sandbox.run(&["check", "a.wgsl", "--json"]).stdout).unwrap();
    assert_eq!(problems.len(), entries.len());
    for (line, (problem, (_, cause))) in (2..).zip(problems.iter().zip(entries)) {
        assert!(problem.to_string().contains(cause) && problem.span.as_ref().unwrap().line == line, "{problem}");
    }
}

#[test]
fn a_newer_format_is_named_as_such() {
    let (sandbox, _) = open(&[("p", "(version: 2, future: true, values: {})")]);
    assert!(sandbox.fail(&["check", "presets/a/p.ron"]).contains("format version 2"));
}
