//! Input past a limit is refused with a place and a cause; input just under one works; none of it panics.

use std::path::Path;

use fastrand::Rng;
use sward::course::SceneRef;
use sward::preset::{Preset, PresetFolder};
use sward::scene::{LoadOptions, Scene};
use sward::sources::{Overlay, Reader, SourceFile};

use crate::support::{Sandbox, flat};

fn fragment(body: &str) -> String {
    format!(
        "@fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{\nvar x = p.x;\n{body}\nreturn vec4f(x);\n}}"
    )
}

fn sum(terms: usize) -> String {
    fragment(&format!("x = x{};", " + x".repeat(terms)))
}

fn else_ifs(count: usize) -> String {
    fragment(&format!("if x < 0 {{}}{}", " else if x < 1 { x += 1; }".repeat(count)))
}

#[test]
fn absurd_shaders_are_refused_at_a_place() {
    let doubling: String =
        (1..40).map(|n| format!("fn g{n}(x: f32) -> f32 {{ return g{0}(g{0}(x)); }}\n", n - 1)).collect();
    let sandbox = Sandbox::with(&[("b.wgsl", "#include \"a.wgsl\"")]);
    for (wgsl, cause) in [
        (sum(100_000), "operators"),
        (fragment(&format!("x = {}x;", "-".repeat(100_000))), "operators"),
        (fragment(&"x += 1;\n".repeat(100_000)), "longer than"),
        (else_ifs(10_000), "nest more than"),
        (fragment(&format!("{}{}", "{".repeat(10_000), "}".repeat(10_000))), "nest more than"),
        (fragment(&format!("x = {}x{};", "(".repeat(10_000), ")".repeat(10_000))), "nest more than"),
        (fragment("var big: array<f32, 100000000>;"), "larger than"),
        (format!("const BIG = array<f32, 100000000>();\n{}", fragment("x = BIG[i32(x)];")), "larger than"),
        (
            format!("@group(0) @binding(0) var<storage> b: array<f32, 9000000>;\n{}", fragment("let c = b; x = c[0];")),
            "larger than",
        ),
        (format!("fn g0(x: f32) -> f32 {{ return sin(x); }}\n{doubling}{}", fragment("x = g39(x);")), "inlined"),
        (format!("@group(0) @binding(0) var<uniform> u: array<vec4f, 4097>;\n{}", fragment("")), "the limit is 65536"),
        ("#include \"b.wgsl\"".into(), "include cycle"),
        ("\0\u{1}\u{2}".into(), "not UTF-8"),
    ] {
        sandbox.write("a.wgsl", wgsl);
        let problem = SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap_err();
        assert!(problem.message.contains(cause) && problem.span.is_some(), "{cause}: {problem}");
    }
    std::fs::File::create(sandbox.path("a.wgsl")).unwrap().set_len(100 << 20).unwrap();
    assert!(sandbox.fail(&["check", "a.wgsl"]).contains("limit of 4 MiB"));
}

#[test]
fn shaders_near_the_limits_draw() {
    for wgsl in [sum(1_900), else_ifs(200)] {
        assert_eq!(Sandbox::with(&[("a.wgsl", &wgsl)]).render(&["a.wgsl", "--size", "1x1"])[(0, 0)].0, [255; 3]);
    }
}

#[test]
fn absurd_counts_are_refused_before_anything_is_allocated() {
    let sandbox = Sandbox::with(&[]);
    for (args, cause) in [
        (["trample-map", "--set", "map_size=1000000"], "the limit is"),
        (["blades", "--set", "blade_count=4000000000"], "the limit on this adapter"),
        (["blades", "--size", "100000x100000"], "each side must be"),
    ] {
        let errors = sandbox.fail(&[&["render", "--out", "out.png"], &args[..]].concat());
        assert!(errors.contains(cause), "{errors}");
    }
}

/// Deletes, repeats and inserts a few pieces.
fn mutate(rng: &mut Rng, text: &str) -> String {
    const PIECES: [&str; 16] =
        ["@", "(", ")", "\"", "///", "/*", "\n", "\r", "풀", "#include \"", ",", "-1e999", "0", "[", ":", "@default("];
    let mut text: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=text.len());
        let range = start..(start + rng.usize(..12)).min(text.len());
        let new: Vec<_> = match rng.u8(..3) {
            0 => Vec::new(),
            1 => text[range.clone()].repeat(2),
            _ => PIECES[rng.usize(..PIECES.len())].chars().collect(),
        };
        text.splice(range, new);
    }
    text.into_iter().collect()
}

/// A panic in the loader comes back as this.
fn assert_no_panic(result: Result<Scene, sward::diagnostic::Diagnostic>, input: &str) {
    if let Err(problem) = result {
        assert!(problem.file.is_some() && !problem.message.contains("decoder failed"), "{problem}\n{input}");
    }
}

#[test]
fn mutated_shaders_scenes_and_presets_never_panic() {
    let wgsl = "#include \"lib.wgsl\"
        struct P {
            /// 크기 @range(1, 9, 1) @default(4) @ko 크기
            side: u32,
            list: array<vec4f, 2>, /// @labels(a, b) @default(1, 2, 3, 4) @auto(mouse)
        }
        @group(0) @binding(0) var<uniform> p: P;
        @group(0) @binding(1) var<storage, read_write> items: array<u32>;
        @compute @workgroup_size(8) fn fill() { items[0] = p.side; }";
    let ron = r#"(history: "1 / side", camera: (yaw: 1), resources: { "items": Buffer(count: "max(side, list[1].x) * (screen.x - 2)") },
        passes: [Compute(entry: "fill", when: Tick, threads: ("items", 2)), Screen(fragment: "paint", blend: Add)])"#;
    let preset = r#"(version: 1, note: "메모", camera: (pitch: 0.1), values: { "side": 3, "list": [(1, 2, 3, 4), (5, 6, 7, 8.5)] })"#;
    let sandbox = Sandbox::with(&[("main.wgsl", wgsl), ("scene.ron", ron), ("lib.wgsl", &flat([0; 3]))]);
    let load = |overlay| {
        Scene::load(&mut Reader::with_overlay(overlay), &sandbox.path("main.wgsl"), &LoadOptions::default(), None)
    };
    let scene = load(Overlay::new()).unwrap();
    let rng = &mut Rng::with_seed(7);
    for _ in 0..600 {
        for (file, text) in [("main.wgsl", wgsl), ("scene.ron", ron)] {
            let text = mutate(rng, text);
            assert_no_panic(load(Overlay::from([(sandbox.path(file), text.as_str().into())])), &text);
        }
        if let Ok(parsed) = Preset::parse(SourceFile::new("p.ron", mutate(rng, preset))) {
            let settings = parsed.resolve(&scene).0;
            let saved = sward::preset::to_ron(&settings, &scene, Some(&parsed));
            assert_eq!(
                Preset::parse(SourceFile::new("p.ron", saved.as_str())).unwrap().resolve(&scene).0,
                settings,
                "{saved}"
            );
        }
        if let Ok(path) = PresetFolder("presets".into()).path_of(&mutate(rng, "../a\\b/c:d")) {
            assert_eq!(path.parent(), Some(Path::new("presets")));
        }
    }
}

#[test]
fn damaged_images_and_meshes_are_refused_at_their_entry() {
    let course = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders/foliage-mesh");
    let wgsl = "@group(0) @binding(0) var photo: texture_2d<f32>;
        @vertex fn place(@location(0) position: vec4f) -> @builtin(position) vec4f { return position; }";
    let ron = r#"(resources: { "photo": Image(file: "noise.png") }, passes: [Draw(vertex: "place", fragment: "paint", mesh: "plant.glb")])"#;
    let sandbox = Sandbox::with(&[("main.wgsl", &format!("{wgsl}{}", flat([0; 3]))), ("scene.ron", ron)]);
    let load = || SceneRef::of_file(&sandbox.path("main.wgsl")).load();
    let files = ["noise.png", "plant.glb"].map(|name| (name, std::fs::read(course.join(name)).unwrap()));
    files.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
    let rng = &mut Rng::with_seed(3);
    for (name, bytes) in &files {
        for cut in [0, 5, 30, bytes.len() / 2, bytes.len() - 40] {
            sandbox.write(name, &bytes[..cut]);
            let problem = load().unwrap_err();
            assert!(problem.message.contains(name) && problem.span.is_some(), "{problem}");
        }
        for _ in 0..200 {
            let mut changed = bytes.clone();
            changed[rng.usize(..bytes.len().min(900))] = rng.u8(b'0'..=b'9');
            sandbox.write(name, changed);
            assert_no_panic(load(), name);
        }
        sandbox.write(name, bytes);
    }
}
