//! Reflection, hints and packing.

use std::fmt::Write;

use fastrand::Rng;
use sward::course::SceneRef;
use sward::params::{Feed, Scalar};
use sward::scene::Scene;
use sward::shader::hints::Widget;

use crate::support::{Rig, Sandbox, flat, gpu};

fn scene(declarations: &str) -> Scene {
    let sandbox = Sandbox::with(&[("a.wgsl", &format!("{declarations}\n{}", flat([0; 3])))]);
    SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap_or_else(|problem| panic!("{problem}"))
}

/// Makes random uniform types, and WGSL that reaches each number in them.
struct Layouts {
    rng: Rng,
    scalars: Vec<&'static str>,
    structs: Vec<String>,
}

impl Layouts {
    /// A type's name, and the accessors of its numbers in order.
    fn ty(&mut self, depth: u32) -> (String, Vec<String>) {
        let scalar = self.scalars[self.rng.usize(..self.scalars.len())];
        let (rows, columns) = (self.rng.usize(2..=4), self.rng.usize(2..=4));
        let each = |count: usize, inner: &[String]| {
            (0..count).flat_map(|i| inner.iter().map(move |rest| format!("[{i}]{rest}"))).collect::<Vec<_>>()
        };
        let number = [String::new()];
        match self.rng.u32(..if depth == 0 { 3 } else { 6 }) {
            0 => (scalar.into(), number.into()),
            1 => (format!("vec{rows}<{scalar}>"), each(rows, &number)),
            2 => (format!("mat{columns}x{rows}f"), each(columns, &each(rows, &number))),
            3 => (format!("array<vec{rows}<{scalar}>, {columns}>"), each(columns, &each(rows, &number))),
            4 => self.structure(depth - 1),
            _ => {
                let (element, inner) = self.structure(depth - 1);
                (format!("array<{element}, {columns}>"), each(columns, &inner))
            }
        }
    }

    fn structure(&mut self, depth: u32) -> (String, Vec<String>) {
        let (mut members, mut accessors) = (String::new(), Vec::new());
        for index in 0..self.rng.usize(1..=4) {
            let (ty, inner) = self.ty(depth);
            let attribute = match self.rng.u32(..6) {
                0 => "@align(32)",
                1 if !ty.starts_with(['S', 'a']) => "@size(80)",
                _ => "",
            };
            write!(members, "{attribute} m{index}: {ty}, ").unwrap();
            accessors.extend(inner.iter().map(|rest| format!(".m{index}{rest}")));
        }
        self.structs.push(format!("struct S{} {{ {members} }}\n", self.structs.len()));
        (format!("S{}", self.structs.len() - 1), accessors)
    }
}

#[test]
fn the_gpu_reads_back_every_number_of_random_layouts() {
    let has_f16 = gpu().device.features().contains(wgpu::Features::SHADER_F16);
    for seed in 0..24 {
        let scalars = ["f32", "i32", "u32", "f16"][..3 + usize::from(has_f16)].to_vec();
        let mut layouts = Layouts { rng: Rng::with_seed(seed), scalars, structs: Vec::new() };
        let (mut variables, mut accessors) = (String::new(), Vec::new());
        for group in 0..3 {
            let (ty, inner) = layouts.ty(2);
            writeln!(variables, "@group({}) @binding(1) var<uniform> u{group}: {ty};", 3 * group).unwrap();
            accessors.extend(inner.iter().map(|rest| format!("u{group}{rest}")));
        }
        let copies: String =
            accessors.iter().enumerate().map(|(i, number)| format!("seen[{i}] = f32({number});\n")).collect();
        let wgsl = format!(
            "{}{}{variables}@group(0) @binding(0) var<storage, read_write> seen: array<f32, {}>;
            @compute @workgroup_size(1) fn copy() {{ {copies} }}\n{}",
            if has_f16 { "enable f16;\n" } else { "" },
            layouts.structs.concat(),
            accessors.len(),
            flat([0; 3]),
        );
        let passes = r#"(passes: [Compute(entry: "copy", threads: 1), Screen(fragment: "paint")])"#;
        let sandbox = Sandbox::with(&[("main.wgsl", &wgsl), ("scene.ron", passes)]);
        let mut rig = Rig::new(&sandbox.path("main.wgsl"));
        let mut expected = Vec::new();
        for field in rig.program.scene.fields.all.clone() {
            let mut number =
                || f64::from(layouts.rng.i32(if field.shape.scalar == Scalar::U32 { 1 } else { -999 }..999));
            let numbers: Vec<_> = (0..field.shape.count()).map(|_| number()).collect();
            rig.set(&field.path, &numbers);
            expected.extend(numbers.iter().map(|&number| number as f32));
        }
        rig.draw(0.0);
        assert_eq!(rig.buffer::<f32>("seen"), expected, "seed {seed}:\n{wgsl}");
    }
}

#[test]
fn hints_belong_to_the_field_below_or_the_one_on_their_line() {
    let scene = scene(
        "struct Params {
            first: f32, /// Trailing. @range(0, 3, 0.5) @default(1)
            /// Above,
            // and a plain comment between.
            /// on two lines. @ko 두 줄 (괄호).
            /// @color @default(0.5)
            @align(16) second: vec3f,
            third: u32,
            /// @default(1, 2, 3, 4) @default(5, 6, 7, 8)
            list: array<vec4f, 3>,
        }
        @group(0) @binding(0) var<uniform> params: Params;
        /// @choice(a, b) @default(1)
        @group(0) @binding(1) var<uniform> bare: i32;
        /// @range(1, 9)
        override steps = 4;
        override twice = steps * 2;",
    );
    assert_eq!(scene.warnings, []);
    let field = |path| scene.fields.get(path).unwrap();
    assert_eq!(
        (field("params.first").hints.doc.as_str(), &field("params.first").default[..]),
        ("Trailing.", &[1.0][..])
    );
    assert_eq!(field("params.first").bounds(0).unwrap().step, Some(0.5));
    let second = field("params.second");
    assert_eq!((second.hints.doc.as_str(), second.hints.doc_ko.as_str()), ("Above, on two lines.", "두 줄 (괄호)."));
    assert_eq!((second.hints.widget, &second.default[..]), (Widget::Color, &[0.5; 3][..]));
    assert_eq!(*field("params.third").hints, Default::default());
    assert_eq!([1, 2].map(|i| scene.fields.get(&format!("params.list[{i}]")).unwrap().default[0]), [5.0, 0.0]);
    assert_eq!((field("bare").hints.widget, field("bare").default[0]), (Widget::Choice, 1.0));
    assert_eq!((field("steps").default[0], field("steps").bounds(0).unwrap().max), (4.0, 9.0));
    assert!(scene.fields.get("twice").is_none(), "it follows `steps`");
}

#[test]
fn a_mistyped_hint_is_a_located_warning() {
    for (hint, cause) in [
        ("@rnage(0, 1)", "did you mean `range`"),
        ("@range(1, 0)", "MIN below MAX"),
        ("@range(0, 1", "no closing bracket"),
        ("@default(1, 2)", "expected 1 numbers"),
        ("@default(nan)", "not a finite number"),
        ("@color", "vec3 or vec4"),
        ("@auto(tiem)", "did you mean `time`"),
    ] {
        let scene = scene(&format!("\n/// 바람 {hint}\n@group(0) @binding(0) var<uniform> wind: f32;"));
        let [warning] = &scene.warnings[..] else { panic!("{hint}: {:?}", scene.warnings) };
        assert!(
            warning.to_string().contains("a.wgsl:2:8: warning") && warning.to_string().contains(cause),
            "{warning}"
        );
    }
}

#[test]
fn fields_are_fed_by_name_and_shape() {
    let scene = scene(
        "struct Camera { eye: vec3f, up: vec3f }
        struct Params {
            camera: Camera, iTime: f32, time_scale: f32, resolution: f32, up: vec3f,
            frame: u32, /// @manual
            clock: f32, /// @auto(time)
        }
        @group(0) @binding(0) var<uniform> params: Params;",
    );
    let feeds: Vec<_> = scene.fields.all.iter().map(|field| field.feed).collect();
    assert_eq!(
        feeds,
        [Some(Feed::CameraEye), Some(Feed::CameraUp), Some(Feed::Time), None, None, None, None, Some(Feed::Time)]
    );
    assert!(!scene.is_animated(&Default::default()), "nothing reads the time");
}

#[test]
fn a_tail_names_a_field_unless_it_is_ambiguous() {
    let scene = scene(
        "struct Actor { place: vec3f, radius: f32 }
        struct Params { actors: array<Actor, 2>, wind: f32 }
        @group(0) @binding(0) var<uniform> params: Params;",
    );
    assert_eq!(scene.fields.find("actors[1].radius").unwrap().path, "params.actors[1].radius");
    assert!(scene.fields.find("radius").unwrap_err().message.contains("ambiguous"));
    assert_eq!(scene.fields.assign("actors[0]", &[1.0, 2.0, 3.0, 4.0]).unwrap()["params.actors[0].radius"], [4.0]);
}
