//! What each kind of edit compiles, and that the short cuts give the right picture.

use sward::course::SceneRef;
use sward::gpu::{Gpu, Readback};
use sward::runtime::Runtime;
use sward::shader::rewrite::{self, budget, literals};

use crate::support::{Sandbox, colour, drive, flat, gpu, wait_until};

/// Numbers in every kind of place that one can stand.
const SHADER: &str = "
const TINTS = array(vec3f(0.1, 0.2, 0.3), vec3f(0.7, 0.5, 0.2));
const RINGS: i32 = 3;
var<private> gain = 0.5;
override level: f32 = 0.125;

fn rings(p: vec2f) -> f32 {
    var sum = 0.25;
    for (var i = 0; i < RINGS; i++) { sum += 0.1 * sin(length(p) * f32(i)); }
    while sum > 0.3 { sum -= 0.0625; }
    return sum + pow(p.x / 16.0 - 0.75, 2.0);
}

@fragment
fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {
    let cells = array<f32, 4>(0.0, 0.05, 0.15, 0.0);
    return vec4f(TINTS[u32(p.x) % 2u] * gain + rings(p.xy) + cells[u32(p.y) % 4u] * level, 1.0);
}";

/// A playground on a device of its own, whose compiles no other test adds to.
struct Session {
    sandbox: Sandbox,
    file: &'static str,
    gpu: Gpu,
    playground: Runtime,
}

impl Session {
    fn new(files: &[(&'static str, &str)]) -> Self {
        let (sandbox, file, gpu) = (Sandbox::with(files), files[0].0, gpu().reopen().unwrap());
        let scene = SceneRef::of_file(&sandbox.path(file));
        let playground = Runtime::new(gpu.clone(), scene, &Default::default(), std::sync::Arc::new(|| ()));
        let mut session = Self { sandbox, file, gpu, playground };
        session.settle();
        session
    }

    fn settle(&mut self) {
        drive(&mut self.playground, "the idle work is done", Runtime::is_prepared);
    }

    /// Saves and draws. Returns how many passes were compiled, or `None` if a stand-in draws.
    fn save(&mut self, text: &str) -> Option<u64> {
        let before = self.gpu.compiles();
        self.sandbox.write(self.file, text);
        let mut first = None;
        wait_until("the save shows", || {
            self.playground.update();
            let program = self.playground.player().program().unwrap();
            first = (*program.scene.shader.source.files[0].text == *text).then(|| program.has_stand_ins());
            first.is_some()
        });
        let compiled = self.gpu.compiles() - before;
        crate::support::draw(&mut self.playground, [16, 16]);
        assert_eq!(self.playground.diagnostics(), []);
        (first == Some(false)).then_some(compiled)
    }

    fn pixels(&self) -> Vec<u8> {
        let texels = Readback::texture(&self.gpu, self.playground.picture().unwrap().texture()).wait().unwrap();
        texels.into_image().unwrap().into_rgb8().into_raw()
    }

    fn fresh_pixels(&self) -> Vec<u8> {
        self.sandbox.render(&[self.file, "--size", "16x16"]).into_raw()
    }
}

#[test]
fn an_edit_of_numbers_shows_through_a_stand_in_and_matches_a_fresh_start() {
    let mut session = Session::new(&[("a.wgsl", SHADER)]);
    let mut text = SHADER.to_owned();
    let edits = [
        ("0.7,", "0.1,"),
        ("gain = 0.5", "gain = 0.9"),
        ("gain = 0.9", "gain = 0.3"),
        ("i32 = 3", "i32 = 6"),
        ("0.25;", "-0.2;"),
        ("0.125", "1.5"),
    ];
    for (from, to) in edits {
        let before = session.pixels();
        text = text.replace(from, to);
        assert_eq!(session.save(&text), None, "{to}");
        let (at_once, fresh) = (session.pixels(), session.fresh_pixels());
        assert_ne!(fresh, before, "{to}");
        assert!(at_once.iter().zip(&fresh).all(|(a, b)| a.abs_diff(*b) <= 1), "{to}");
        session.settle();
        assert_eq!(session.pixels(), fresh, "{to}");
    }
}

#[test]
fn a_structural_number_compiles() {
    let mut session = Session::new(&[("a.wgsl", SHADER)]);
    assert!(session.save(&SHADER.replace("f32, 4>(", "f32, 5>(0.5, ")).is_some_and(|compiled| compiled > 0));
    assert_eq!(session.pixels(), session.fresh_pixels());
}

#[test]
fn comments_hints_names_and_an_undo_compile_nothing() {
    let shader = |hint: &str, body: &str| {
        format!(
            "struct P {{\n/// {hint}\nlevel: f32 }}\n@group(0) @binding(0) var<uniform> p: P;
        @fragment fn paint() -> @location(0) vec4f {{ {body} }}"
        )
    };
    let first = "let v = p.level; return vec4f(v);";
    let mut session = Session::new(&[("a.wgsl", &shader("@default(0.2)", first))]);
    assert_eq!(session.save(&shader("@default(0.4) @range(0, 2)", first)), Some(0));
    assert_eq!(colour(&session.playground), Some([102; 3]));
    assert_eq!(session.save(&shader("@default(0.2)", "/* new */ let grey = p.level;\n\nreturn vec4f(grey);")), Some(0));
    assert_ne!(session.save(&shader("@default(0.2)", "return vec4f(sqrt(p.level));")), Some(0));
    session.settle();
    assert_eq!(session.save(&shader("@default(0.2)", first)), Some(0));
    assert_eq!(colour(&session.playground), Some([51; 3]));
}

#[test]
fn only_the_pass_whose_code_changed_compiles() {
    let shader = "
        const SEED: f32 = 0.2;
        @group(0) @binding(0) var<storage, read_write> level_out: f32;
        @group(0) @binding(1) var<storage> level: f32;
        @compute @workgroup_size(1) fn fill() { level_out = SEED; }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(level); }";
    let scene = r#"(passes: [Compute(entry: "fill", threads: 1, when: Once), Screen(fragment: "paint")])"#;
    let mut session = Session::new(&[("s/main.wgsl", shader), ("s/scene.ron", scene)]);
    let before = session.gpu.compiles();
    session.save(&shader.replace("= SEED", "+= SEED"));
    session.settle();
    assert_eq!(session.gpu.compiles() - before, 2, "one pass and its stand-in");

    // A once-pass runs again for new numbers, though its pipeline may stay the same.
    for (seed, grey) in [("0.4", 102), ("0.8", 204)] {
        session.save(&shader.replace("= SEED", "+= SEED").replace("0.2", seed));
        assert_eq!(colour(&session.playground), Some([grey; 3]));
    }
}

#[test]
fn a_burst_of_saves_ends_on_the_last() {
    let mut session = Session::new(&[("a.wgsl", &flat([0; 3]))]);
    let version = |depth: usize| {
        let value = format!("{}p.x{}", "sin(".repeat(depth), ")".repeat(depth));
        format!("@fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{ return vec4f({value}); }}")
    };
    (1..30).for_each(|depth| session.sandbox.write("a.wgsl", version(depth)));
    session.save(&version(30));
    session.settle();
    assert_eq!(session.pixels(), session.fresh_pixels());
}

#[test]
fn a_branch_may_read_any_uniform_buffer_and_so_may_a_stand_in() {
    for count in [3, 4, 5, 7, 9] {
        let declare = |index| format!("@group(0) @binding({index}) var<uniform> u{index}: P;");
        let read = |index| {
            format!(
                "c = c * u{index}.scale + u{index}.shift; if u{index}.edge < p.x {{ c = {}; }}",
                "cos(c.yzwx) * sin(c) + 0.5"
            )
        };
        let shader = format!(
            "struct P {{ scale: vec4f, shift: vec4f, edge: f32 }} {}
            @fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{
                var c = p; {} if 0.25 < p.y {{ c = sin(c * c.wzyx) + cos(c); }} return c;
            }}",
            (0..count).map(declare).collect::<String>(),
            (0..count).map(read).collect::<String>(),
        );
        let mut session = Session::new(&[("a.wgsl", &shader)]);
        assert_eq!(session.save(&shader.replace("0.25", "8.0")), None);
        assert!(session.pixels().iter().zip(session.fresh_pixels()).all(|(a, b)| a.abs_diff(b) <= 1), "{count}");
    }
}

#[test]
fn every_shader_of_the_course_stays_valid_when_rewritten() {
    let binding = |binding| naga::ResourceBinding { group: 7, binding };
    let abilities = budget::Abilities {
        stores: true,
        proves_uniformity: false,
        vertex_stores: false,
        early_depth_test: true,
        cuts_loops: true,
    };
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
    let shaders = folders.map(|folder| folder.unwrap().path().join("main.wgsl")).filter(|path| path.exists());
    let mut checked = 0;
    for path in shaders {
        let scene = SceneRef::of_file(&path).load().unwrap();
        for pass in scene.plan.passes.iter().filter(|pass| scene.fragment_of(pass).is_some()) {
            let (fragment, mut module) = (&pass.name, scene.shader.with_declarations().unwrap());
            module.entry_points = pass.entry_points.iter().map(|&entry| module.entry_points[entry].clone()).collect();
            if let Some(last) = rewrite::variables(&module, 0).pop() {
                rewrite::show(&mut module, &last);
            }
            budget::guard(&mut module, binding(0), abilities);
            literals::lift(&mut module, binding(1), &|_| true);
            scene
                .shader
                .validate(&module, naga::valid::Capabilities::all())
                .unwrap_or_else(|problem| panic!("{fragment}: {problem}"));
            checked += 1;
        }
    }
    assert!(checked > 10);
}
