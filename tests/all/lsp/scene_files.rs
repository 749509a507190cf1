//! Help in `scene.ron`, presets and lessons, and renames that follow into them.

use std::path::{Path, PathBuf};

use sward::analysis::{Analysis, Completion, Edit, Includers};
use sward::course::Course;
use sward::course::lesson::{DIRECTIONS, Language};
use sward::sources::{Overlay, Reader};

use crate::support::Sandbox;

const MAIN: &str = "shaders/field/main.wgsl";
const SCENE: &str = "shaders/field/scene.ron";
const LESSON: &str = "shaders/field/lesson.en.md";
const PRESET: &str = "presets/field/gale.ron";
const FILES: [(&str, &str); 8] = [
    ("shaders/lib/air.wgsl", "struct Air {\n    /// How hard it blows.\n    wind: f32,\n    speed: f32,\n}\n"),
    (
        MAIN,
        "#include \"../lib/air.wgsl\"
const SIDE = 4;
struct Actor { reach: f32, at: vec2f }
struct Params { air: Air, count: u32, size: vec2f, actors: array<Actor, 2> }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var map_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(2) var map: texture_2d<f32>;
fn sway(by: f32) -> f32 { let lean = by * params.air.wind; let twice = lean * 2.0; return twice; }
@compute @workgroup_size(1) fn stamp() { textureStore(map_out, vec2u(), vec4f(sway(params.actors[0].reach))); }
@fragment fn paint() -> @location(0) vec4f { let texel = textureLoad(map, vec2u(), 0); return texel; }
",
    ),
    (
        SCENE,
        "( // \"wind\" and stamp stay here
    history: \"1 + wind * params.air.wind\",
    resources: { \"map\": Texture(size: (\"SIDE + size.x\", r#\"count + 1\"#)) },
    passes: [
        Compute(entry: \"stamp\", threads: \"map\"),
        Screen( fragment : \"paint\" ),
    ],
)
",
    ),
    (
        PRESET,
        "\u{feff}(\r\n  note: \"wind\r\n\\\"wind\\\"\", // \"wind\"\r\n  values: { \"wind\":2, \"count\": 1, \"actors[1].reach\": 3 },\r\n)",
    ),
    (
        LESSON,
        "# The wind
<!-- @fields(wind) -->
## 바람
@preset(gale) @fields(air.wind,  count) @code(sway.lean..twice, stamp) @show(texel) @inspect(map) @task(sway)
The wind is `wind`, as @fields(wind) is text.
@exercise
```wgsl
fn sway(by: f32) -> f32 { let wind = params.air.wind; return wind; } // wind
```
",
    ),
    (
        "shaders/other/main.wgsl",
        "#include \"../lib/air.wgsl\"\n@group(0) @binding(0) var<uniform> air: Air;
@fragment fn paint() -> @location(0) vec4f { return vec4f(air.wind); }",
    ),
    ("presets/other/calm.ron", "(values: {\"air.wind\": 0})"),
    ("shaders/field/plant.obj", ""),
];

fn ask<T>(overlay: Overlay, question: impl FnOnce(&mut Analysis) -> T) -> T {
    let (reader, includers) = (&mut Reader::with_overlay(overlay), &Includers::default());
    question(&mut Analysis { reader, includers, language: Language::English, main: None })
}

/// About the `|` in a file's unsaved text.
fn ask_at<T>(sandbox: &Sandbox, name: &str, text: &str, question: impl FnOnce(&mut Analysis, &Path, usize) -> T) -> T {
    let path = sandbox.path(name);
    ask([(path.clone(), text.replace('|', "").into())].into(), |analysis| {
        question(analysis, &path, text.find('|').unwrap())
    })
}

fn complete(sandbox: &Sandbox, name: &str, text: &str) -> Vec<Completion> {
    ask_at(sandbox, name, text, |analysis, path, at| analysis.complete(path, at)).unwrap_or_default().items
}

#[test]
fn keys_choices_and_names_complete_in_text_that_is_half_typed() {
    let sandbox = Sandbox::with(&FILES);
    let cases = [
        (SCENE, "(pa|", "passes paints_every_pixel"),
        (SCENE, "Scene(passes: [Screen(), |", "Compute Screen Draw Repeat"),
        (
            SCENE,
            "(passes: [Compute(entry: \"stamp\" /* ( */\n |, threads: 1",
            "when enabled workgroups indirect bind overrides",
        ),
        (SCENE, "(passes: [Screen(ve|", ""),
        (SCENE, "(passes: [Draw(when: |\n depth: Test)])", "Frame Tick Once"),
        (SCENE, "(passes: [Draw(depth: Some(|", "Off Test Write"),
        (SCENE, "(paints_every_pixel: |", "true false"),
        (SCENE, "(camera: (yaw: 1, target: (0, 1, 0), |", "pitch distance fov"),
        (SCENE, "(resources: {\"a\": Buffer(), \"b\": Sampler(|", "filter address compare anisotropy max_level"),
        (SCENE, "(resources: {\"a\": Texture(format: \"depth|", "depth16unorm depth32float"),
        (SCENE, "(resources: {\"|", "map"),
        (SCENE, "(passes: [Compute(entry: \"|\n), Screen(fragment: \"paint\")])", "stamp"),
        (SCENE, "(passes: [Draw(targets: [\"a\", \"|\"]", "map"),
        (SCENE, "(passes: [Repeat(times: \"co|", "count"),
        (SCENE, "(passes: [Repeat(passes: [Repeat(times: 1, |", "passes when enabled"),
        (SCENE, "(passes: [Repeat(passes: [Screen(bind: {\"|", "map_out map"),
        (SCENE, "(passes: [Screen(bind: {\"map\": \"|", "map"),
        (SCENE, "(passes: [Screen(bind: {\"map\": \"map.|", "level layer"),
        (SCENE, "(passes: [Screen(targets: [\"map.level(tu|", "turn"),
        (SCENE, "(passes: [Draw(mesh: \"|\"", "plant.obj"),
        (SCENE, "(passes: [Draw(vertices: \"2 * s|", "speed size screen sqrt SIDE"),
        (SCENE, "(history: \"params.actors[1].|", "reach at"),
        (SCENE, "( // |", ""),
        (PRESET, "(values: {\"count\": 1, \"air.|", "wind speed"),
        (PRESET, "(note: \"\n|\")", ""),
        (PRESET, "(no|", "note note_ko"),
        (LESSON, "@ti|", "time timing"),
        (LESSON, "@time(1) @preset(|", "gale"),
        (LESSON, "@compare(other/|)", "calm"),
        (LESSON, "@fields(count, w|)", "wind"),
        (LESSON, "@code(sway.lean..|)", "lean twice return"),
        (LESSON, "@show(te|", "texel twice"),
        (LESSON, "@translate(|)", "hlsl glsl msl wgsl"),
        (LESSON, "@trace(pixel, 0.5, 0.5, le|", "lean"),
        (LESSON, "Text @|", ""),
        (LESSON, "```\n@|\n```", ""),
    ];
    let labels =
        |name, text| complete(&sandbox, name, text).into_iter().map(|item| item.label).collect::<Vec<_>>().join(" ");
    let wrong = cases.map(|(name, text, wanted)| (text, labels(name, text), wanted));
    assert_eq!(wrong.iter().filter(|(_, found, wanted)| found != wanted).collect::<Vec<_>>(), [] as [&(_, _, _); 0]);
    sandbox.write(FILES[0].0, FILES[0].1.replace("speed", "haste"));
    assert_eq!(labels(PRESET, "(values: {\"air.|"), "wind haste");
    assert_eq!(complete(&sandbox, SCENE, "(hist|")[0].insert, "history: ");
    assert_eq!(complete(&sandbox, SCENE, "(hist|: 1")[0].insert, "history");
}

#[test]
fn every_key_kind_and_direction_is_explained() {
    let sandbox = Sandbox::with(&FILES);
    let mut openings = vec![(SCENE, "(".to_owned()), (SCENE, "(camera: (".into()), (PRESET, "(".into())];
    for list in ["(passes: [", "(resources: {\"a\": "] {
        let kinds = complete(&sandbox, SCENE, &format!("{list}|"));
        let with_keys = kinds.iter().filter(|kind| kind.label != "Material");
        openings.extend(with_keys.map(|kind| (SCENE, format!("{list}{}(", kind.label))));
        openings.push((SCENE, list.into()));
    }
    for (name, opening) in openings.into_iter().chain([(LESSON, "@".into())]) {
        let items = complete(&sandbox, name, &format!("{opening}|"));
        assert!(!items.is_empty() && items.iter().all(|item| !item.doc.is_empty()), "{opening}: {items:#?}");
    }
    assert_eq!(complete(&sandbox, LESSON, "@|").len(), DIRECTIONS.len());
}

#[test]
fn a_name_leads_to_its_declaration() {
    let sandbox = Sandbox::with(&FILES);
    let cases = [
        (SCENE, "(history: \"1 + wi|nd\"", "air.wgsl", "wind: f32"),
        (SCENE, "(history: \"params.a|ir.wind\"", "main.wgsl", "air: Air"),
        (SCENE, "(history: \"|SIDE\"", "main.wgsl", "SIDE = 4"),
        (SCENE, "(passes: [Compute(entry: \"stamp|\"", "main.wgsl", "stamp()"),
        (SCENE, "(output: \"map|\"", "main.wgsl", "map: texture_2d"),
        (SCENE, "(output: \"own|\", resources: {\"own\": Texture()})", "scene.ron", "own\": Texture"),
        (PRESET, "(values: {\"actors[1].re|ach\": 1})", "main.wgsl", "reach: f32"),
        (LESSON, "@code(sway.lean..tw|ice)", "main.wgsl", "twice = "),
        (LESSON, "@compare(other/c|alm)", "calm.ron", "(values"),
    ];
    for (name, text, file, code) in cases {
        let at = ask_at(&sandbox, name, text, |analysis, path, at| analysis.definition(path, at)).expect(text);
        assert!(at.file.path.ends_with(file) && at.file.text[at.bytes.start..].starts_with(code), "{text}: {at:?}");
    }
    let hover = |name, text| ask_at(&sandbox, name, text, |analysis, path, at| analysis.hover(path, at)).unwrap();
    let wind = hover(LESSON, "@fields(w|ind)");
    assert!(wind.doc.starts_with("How hard it blows.") && wind.field.as_deref() == Some("params.air.wind"), "{wind:?}");
    assert_eq!(hover(PRESET, "(values: {\"act|ors[1].reach\"").field.as_deref(), Some("params.actors[1]"));
    assert_eq!(hover(LESSON, "@ti|me(2)").code, "@time(SECONDS)");
    assert!(hover(SCENE, "(passes: [Draw(when: Ti|ck").doc.contains("60"));
}

#[test]
fn several_mistakes_show_at_once_and_a_broken_shader_hides_none() {
    let sandbox = Sandbox::with(&FILES);
    let scene = "(\n backgrond: (0, 0, 0),\n history: \"wnid\",\n passes: [Screen(fragment: \"pain\",\n when: Often,\n targets: [\"mop\"])])";
    let cases = [
        (SCENE, scene, vec!["backgrond", "wnid", "pain", "Often", "mop"]),
        (LESSON, "@feilds(wind)\n@fields(wnid)\n@preset(calm)", vec!["@feilds", "wnid", "calm"]),
        (PRESET, "(values: {\"wnid\": 1,\n \"cuont\": 2})", vec!["wnid", "cuont"]),
    ];
    for shader in [FILES[1].1.to_owned(), format!("{} fn (", FILES[1].1)] {
        for (name, text, wrong) in &cases {
            let overlay = [(sandbox.path(name), (*text).into()), (sandbox.path(MAIN), shader.as_str().into())];
            let mut problems = ask(overlay.into(), |analysis| analysis.diagnostics(&sandbox.path(name)));
            problems.retain(|problem| problem.file == Some(sandbox.path(name)));
            let named: Vec<_> = problems.iter().map(|problem| problem.message.split('`').nth(1).unwrap()).collect();
            assert_eq!(named, *wrong);
        }
    }
    for name in [SCENE, LESSON, PRESET] {
        assert_eq!(ask(Overlay::new(), |analysis| analysis.diagnostics(&sandbox.path(name))), []);
    }
}

/// As an editor would: a byte order mark stays.
fn apply(mut edits: Vec<Edit>) {
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.at.bytes.start));
    for Edit { at, text } in edits {
        let mut saved = std::fs::read_to_string(&at.file.path).unwrap();
        let mark = if saved.starts_with('\u{feff}') { 3 } else { 0 };
        saved.replace_range(at.bytes.start + mark..at.bytes.end + mark, &text);
        std::fs::write(&at.file.path, saved).unwrap();
    }
}

/// Returns each line outside the shaders that changed. The course must still be without fault.
fn renamed(name: &str, at: &str, new: &str) -> Vec<String> {
    let sandbox = Sandbox::with(&FILES);
    let offset = sandbox.read(name).trim_start_matches('\u{feff}').find(at).unwrap();
    apply(ask(Overlay::new(), |analysis| analysis.rename(&sandbox.path(name), offset, new)).unwrap());
    assert_eq!(sandbox.succeed(&["check", "--no-gpu", "--json"]).trim(), "[]");
    let changed = |(name, before): (&str, &str)| {
        let after = sandbox.read(name);
        assert_eq!(after.matches("\r\n").count(), before.matches("\r\n").count());
        after
            .lines()
            .zip(before.lines())
            .filter(|(a, b)| a != b)
            .map(|(line, _)| line.trim().to_owned())
            .collect::<Vec<_>>()
    };
    FILES.into_iter().filter(|(name, _)| !name.ends_with(".wgsl")).flat_map(changed).collect()
}

#[test]
fn a_renamed_field_is_followed_in_every_scene_and_all_else_is_kept() {
    let wanted = [
        r#"history: "1 + 바람 * params.air.바람","#,
        r#"values: { "바람":2, "count": 1, "actors[1].reach": 3 },"#,
        "@preset(gale) @fields(air.바람,  count) @code(sway.lean..twice, stamp) @show(texel) @inspect(map) @task(sway)",
        "The wind is `바람`, as @fields(wind) is text.",
        "fn sway(by: f32) -> f32 { let wind = params.air.바람; return wind; } // wind",
        r#"(values: {"air.바람": 0})"#,
    ];
    assert_eq!(renamed(MAIN, "wind", "바람"), wanted);
    assert_eq!(renamed(PRESET, "wind\":2", "바람"), wanted);
    assert_eq!(renamed(MAIN, "actors", "sheep"), [r#"values: { "wind":2, "count": 1, "sheep[1].reach": 3 },"#]);
}

#[test]
fn a_renamed_field_takes_its_keyframes_along() {
    let preset = r#"(values: {}, keyframes: {"air.wind": [(time: 0, value: 1, ease: Step)], "count": []})"#;
    let sandbox = Sandbox::with(&FILES);
    sandbox.write(PRESET, preset);
    let offset = sandbox.read(MAIN).find("wind").unwrap();
    apply(ask(Overlay::new(), |analysis| analysis.rename(&sandbox.path(MAIN), offset, "바람")).unwrap());
    assert_eq!(sandbox.read(PRESET), preset.replace("wind", "바람"));
}

#[test]
fn a_tail_that_would_mean_something_else_gets_its_owner() {
    let lines = renamed(MAIN, "count", "wind");
    assert_eq!(lines[0], r#"history: "1 + params.air.wind * params.air.wind","#);
    assert_eq!(lines[2], r#"values: { "params.air.wind":2, "params.wind": 1, "actors[1].reach": 3 },"#);
    assert!(renamed(MAIN, "count", "screen")[0].contains("params.screen + 1"));
    assert!(renamed(MAIN, "SIDE", "count")[0].contains(r##"("count + size.x", r#"params.count + 1"#)"##));
}

#[test]
fn functions_locals_and_resources_are_followed_too() {
    assert_eq!(renamed(MAIN, "stamp", "press")[0], r#"Compute(entry: "press", threads: "map"),"#);
    let lines = renamed(MAIN, "sway", "bend");
    assert!(
        lines[0].contains("@code(bend.lean..twice")
            && lines[0].ends_with("@task(bend)")
            && lines[1].starts_with("fn bend(")
    );
    assert!(renamed(MAIN, "twice", "double")[0].contains("sway.lean..double"));
    for (name, at, new) in [(MAIN, "map:", "trail"), (MAIN, "map_out", "trail_out"), (SCENE, "map", "trail")] {
        let lines = renamed(name, at, new);
        assert!(
            lines.len() == 3 && lines.iter().all(|line| line.contains("trail") && !line.contains("map")),
            "{lines:?}"
        );
    }
    let sandbox = Sandbox::with(&FILES);
    let at = FILES[1].1.find("map_out").unwrap();
    assert!(ask(Overlay::new(), |analysis| analysis.rename(&sandbox.path(MAIN), at, "trail")).is_err());
}

#[test]
fn no_cut_of_the_courses_files_makes_help_fail() {
    let (mut random, place) = (fastrand::Rng::with_seed(14), Course::embedded().scene("trample-map"));
    let preset = place.presets.list(&mut Reader::default()).remove(0).1;
    let paths: [PathBuf; 3] = [place.shader.with_file_name("scene.ron"), place.lesson_path("ko"), preset];
    for path in paths {
        assert_eq!(ask(Overlay::new(), |analysis| analysis.diagnostics(&path)), []);
        let whole = Reader::default().text(&path).unwrap().text;
        for _ in 0..60 {
            let at = whole.floor_char_boundary(random.usize(..whole.len()));
            let rest = &whole[whole.ceil_char_boundary(at + random.usize(..20))..];
            let typed =
                random.choice(["", "\"", "(", "}", "r#\"", "@", "[", ".", "\\", "`", "풀", "/*", "<!--"]).unwrap();
            ask([(path.clone(), [&whole[..at], typed, rest].concat().into())].into(), |analysis| {
                let at = at + typed.len();
                analysis
                    .complete(&path, at)
                    .inspect(|found| assert!((found.bytes.start..=found.bytes.end).contains(&at)));
                analysis.hover(&path, at);
            });
        }
    }
}

#[test]
fn a_field_that_each_scene_declares_for_a_shared_file_is_followed_in_each() {
    let main = "#include \"../lib/paint.wgsl\"\nstruct Params { wind: f32 }\n@group(0) @binding(0) var<uniform> params: Params;";
    let sandbox = Sandbox::with(&[
        ("shaders/lib/paint.wgsl", "@fragment fn paint() -> @location(0) vec4f { return vec4f(params.wind); }\n"),
        ("shaders/a/main.wgsl", main),
        ("shaders/b/main.wgsl", main),
        ("presets/b/p.ron", "(values: {\"wind\": 1})"),
        ("lone.frag", "uniform float wind;\nvoid main() { gl_FragColor = vec4(wind); }\n"),
        ("presets/lone/p.ron", "(values: {\"wind\": 1})"),
    ]);
    for (shader, preset) in [("shaders/a/main.wgsl", "presets/b/p.ron"), ("lone.frag", "presets/lone/p.ron")] {
        let at = sandbox.read(shader).find("wind").unwrap();
        apply(ask(Overlay::new(), |analysis| analysis.rename(&sandbox.path(shader), at, "gust")).unwrap());
        assert_eq!(sandbox.read(preset), "(values: {\"gust\": 1})");
    }
}

#[test]
fn a_rename_reaches_a_preset_however_broken_the_functions_are() {
    for broken in ["fn f() { let x = ; }", "fn f() {\n    if 1. {\n    var y = 1;", "fn f() { } } return 한;", "fn ("]
    {
        let shader = format!(
            "enable f16;\n{broken}\nstruct Air {{ wind: f32 }}\nconst N = 2;\nstruct P {{ wind: f32, airs: array<Air, N> }}
@group(0) @binding(0) var<uniform> p: P;\n"
        );
        let preset = "(values: {\"p.wind\": 1, \"airs[1].wind\": 2})";
        let sandbox = Sandbox::with(&[(MAIN, &shader), (PRESET, preset)]);
        let at = shader.find("wind").unwrap();
        apply(ask(Overlay::new(), |analysis| analysis.rename(&sandbox.path(MAIN), at, "gust")).unwrap());
        assert_eq!(sandbox.read(PRESET), preset.replace("].wind", "].gust"), "{broken}");
    }
}
