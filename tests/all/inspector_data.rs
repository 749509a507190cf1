//! What the inspector shows, against known values and without the interface.

use sward::course::SceneRef;
use sward::gpu::{Channels, Crop, Look, Preview, Readback, Survey, texel_value};
use sward::params::layout::Layout;
use sward::playground::{Command, Comparison, Inspection, Shown};
use sward::runtime::Runtime;
use sward::shader::translate::{Target, translate};

use crate::support::{Sandbox, colour, drive, flat, gpu};

fn inspect(playground: &mut Runtime, inspection: Inspection) {
    playground.apply(Command::Inspect(Box::new(inspection))).unwrap();
}

fn texel(source: &wgpu::TextureView, at: [u32; 3]) -> Vec<f64> {
    texel_value(&Preview::new(gpu()).probe(source, at, 0).wait().unwrap().bytes, source.texture().format())
}

fn painted(source: &wgpu::TextureView, look: Look, size: [u32; 2]) -> image::RgbImage {
    let picture = Preview::new(gpu()).draw(source, look, Crop::whole(source.texture()), size).clone();
    Readback::texture(gpu(), picture.texture()).wait().unwrap().into_image().unwrap().into_rgb8()
}

/// Each leaf's name, with its offset in WGSL and in HLSL.
fn offsets(declarations: &str) -> Vec<(String, u32, u32)> {
    let shader = format!("{declarations}\n@group(0) @binding(0) var<uniform> u: Block;\n{}", flat([0; 3]));
    let sandbox = Sandbox::with(&[("a.wgsl", &shader)]);
    let scene = SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap();
    let (fields, layout) = (&scene.fields, Layout::of(&scene.fields, &scene.fields.blocks[0]));
    let leaves = layout.leaves(fields);
    leaves.map(|leaf| (fields.nodes[leaf.node].path[2..].to_owned(), leaf.wgsl.start, leaf.hlsl.start)).collect()
}

#[test]
fn hlsl_packs_a_float3_after_a_scalar() {
    let found = offsets("struct Block { matrix: mat4x4f, aspect: f32, _pad: vec3f, next: vec2f }");
    assert_eq!(found[1..], [("aspect".into(), 64, 64), ("_pad".into(), 80, 68), ("next".into(), 96, 80)]);
}

#[test]
fn hlsl_never_lets_a_vector_cross_a_register_and_pads_no_ends() {
    let found = offsets(
        "struct Inner { x: f32, y: vec3f }
         struct Block { a: f32, b: vec2f, c: vec2f, m: mat3x3f, d: f32, list: array<vec3f, 2>, e: f32,
                        inner: array<Inner, 2>, f: f32, small: mat2x2f, g: f32 }",
    );
    let expected = [
        ("a", 0, 0),
        ("b", 8, 4),
        ("c", 16, 16),
        ("m", 32, 32),
        ("d", 80, 76),
        ("list[0]", 96, 80),
        ("list[1]", 112, 96),
        ("e", 128, 108),
        ("inner[0].x", 144, 112),
        ("inner[0].y", 160, 116),
        ("inner[1].x", 176, 128),
        ("inner[1].y", 192, 132),
        ("f", 208, 144),
        ("small", 216, 160),
        ("g", 232, 184),
    ];
    assert_eq!(found, expected.map(|(name, wgsl, hlsl)| (name.to_owned(), wgsl, hlsl)));
}

#[test]
fn a_translation_holds_one_entry_point_with_its_overrides_and_real_bindings() {
    let sandbox = Sandbox::with(&[(
        "a.wgsl",
        "override gain: f32;
         @group(2) @binding(7) var<uniform> tint: vec4f;
         fn unused_helper() {}
         @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f { return fract(at * gain) * tint; }",
    )]);
    let scene = SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap();
    for (target, parts) in [
        (Target::Hlsl, ["SV_Target0", "frac(", "register(b7, space2)"]),
        (Target::Glsl, ["#version 450", "gl_FragCoord", "binding = 0"]),
        (Target::Msl, ["[[position]]", "metal::fract(", "[[buffer(0)]]"]),
    ] {
        let text = translate(&scene.shader, 0, target, |_| Some(12.5)).unwrap();
        assert!(parts.iter().chain(&["12.5"]).all(|part| text.contains(part)), "{text}");
        assert!(!text.contains("unused_helper"), "{text}");
    }
    let error = translate(&scene.shader, 0, Target::Hlsl, |_| None).unwrap_err();
    assert!(error.message.contains("`paint` has no HLSL form") && error.message.contains("gain"), "{error}");
}

/// A texture of each kind, filled with known numbers, and a triangle at depth 0.25 on the left of the picture.
fn textures() -> (Sandbox, Runtime) {
    let shader = "
        @group(0) @binding(0) var floats: texture_storage_2d<rgba32float, write>;
        @group(0) @binding(1) var whole: texture_storage_2d<r32uint, write>;
        @group(0) @binding(2) var volume: texture_storage_3d<rgba16sint, write>;
        @group(0) @binding(3) var line: texture_storage_1d<rgba16float, write>;
        @compute @workgroup_size(1) fn fill(@builtin(global_invocation_id) id: vec3u) {
            var value = vec4f(f32(id.x) - 1.0, f32(id.y) * 0.1, 0.5, 8.0);
            if id.y == 3u && id.x > 1u { value.g = bitcast<f32>(0x7f800000u + (id.x - 2u) * 0x400000u); }
            textureStore(floats, id.xy, value);
            textureStore(whole, id.xy, vec4u(4000000001u + id.x));
            textureStore(volume, id, vec4i(-vec3i(id), 7));
            textureStore(line, id.x, vec4f(f32(id.x) / 4.0));
        }
        @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4f(select(0.0, -9.0, i == 2u), select(-9.0, 9.0, i == 1u), 0.25, 1.0);
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    let scene = r#"(
        resources: {"floats": Texture(size: 4), "whole": Texture(size: 4), "volume": Texture(size: 4),
                    "line": Texture(size: 4), "shadow": Texture(size: 8, format: "depth32float")},
        passes: [Compute(entry: "fill", threads: "volume"), Draw(vertex: "corner", vertices: 3, depth_target: "shadow"),
                 Draw(vertex: "corner", fragment: "paint", vertices: 3)],
    )"#;
    let sandbox = Sandbox::with(&[("a/main.wgsl", shader), ("a/scene.ron", scene)]);
    let playground = sandbox.playground("a/main.wgsl");
    assert_eq!(playground.diagnostics(), []);
    (sandbox, playground)
}

#[test]
fn every_kind_of_texture_reads_exactly() {
    let (_sandbox, mut playground) = textures();
    let read = |name, at| texel(playground.player().instance().resource(name).unwrap().texture().unwrap(), at);
    assert_eq!(read("floats", [0, 1, 0]), [-1.0, 0.1f32.into(), 0.5, 8.0]);
    assert_eq!(read("whole", [2, 0, 0]), [4_000_000_003.0]);
    assert_eq!(read("volume", [1, 2, 3]), [-1.0, -2.0, -3.0, 7.0]);
    assert_eq!(read("line", [3, 0, 0]), [0.75; 4]);
    assert_eq!([read("shadow", [2, 4, 0]), read("shadow", [6, 4, 0])], [[0.25], [1.0]]);

    assert!(playground.player().depth().is_none());
    inspect(&mut playground, Inspection { keeps_depth: true, ..Inspection::default() });
    drive(&mut playground, "the depth is kept", |playground| playground.player().depth().is_some());
    let depth = playground.player().depth().unwrap();
    assert_eq!(depth.texture().sample_count(), 4);
    let in_24_bits = |at| (texel(depth, at)[0] * f64::from(0xff_ffff)).round();
    assert_eq!([[4, 8, 0], [12, 8, 0]].map(in_24_bits), [0x40_0000, 0xff_ffff].map(f64::from));
}

#[test]
fn a_preview_maps_the_range_and_marks_what_is_not_finite() {
    let (_sandbox, playground) = textures();
    let source = |name| playground.player().instance().resource(name).unwrap().texture().unwrap();
    let survey = Survey::read(&Preview::new(gpu()).survey(source("floats"), 0, 0).wait().unwrap().bytes);
    assert_eq!((survey.nans, survey.infinities), (1, 1));
    assert_eq!(survey.range(Channels::Colour.mask(4)), Some([-1.0, 2.0]));
    assert_eq!(survey.range(Channels::Only(1).mask(4)), Some([0.0, 3.0 * 0.1]));

    let red = painted(
        source("floats"),
        Look { channels: Channels::Only(0), ranges: [[-1.0, 2.0]; 4], ..Look::default() },
        [4, 4],
    );
    assert_eq!([0, 1, 2, 3].map(|x| red[(x, 3)].0), [[0; 3], [85; 3], [170; 3], [255; 3]]);
    let all = painted(source("floats"), Look::default(), [4, 4]);
    assert_eq!([all[(2, 3)].0, all[(3, 3)].0], [[0, 255, 255], [255, 0, 255]]);
    assert_eq!(painted(source("floats"), Look::default(), [1, 1])[(0, 0)].0, [255, 0, 255], "shrinking hides no NaN");
    let slice = Look {
        channels: Channels::Only(2),
        ranges: [[0.0, 1.0], [0.0, 1.0], [-3.0, 0.0], [0.0, 1.0]],
        slice: 2,
        level: 0,
    };
    assert_eq!(painted(source("volume"), slice, [4, 4])[(0, 0)].0, [85; 3]);
}

#[test]
fn a_buffer_is_cut_into_tables_by_its_type() {
    let shader = "
        struct Item { mass: f32, place: vec3f, turn: mat2x2f, tags: array<i32, 2> }
        struct Store { count: atomic<u32>, spare: array<f32, 3>, items: array<Item> }
        @group(0) @binding(0) var<storage, read_write> store: Store;
        @compute @workgroup_size(1) fn fill(@builtin(global_invocation_id) id: vec3u) {
            let x = f32(id.x);
            atomicMax(&store.count, id.x + 1u);
            store.spare[1] = 1.5;
            store.items[id.x] = Item(x, vec3f(x, -x, 0.5), mat2x2f(1.0, 2.0, 3.0, x), array(-1, -i32(id.x)));
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    let scene = r#"(
        resources: {"store": Buffer(count: 1000)},
        passes: [Compute(entry: "fill", threads: 1000), Screen(fragment: "paint")],
    )"#;
    let sandbox = Sandbox::with(&[("a/main.wgsl", shader), ("a/scene.ron", scene)]);
    let playground = sandbox.playground("a/main.wgsl");
    assert_eq!(playground.diagnostics(), []);
    let buffer = playground.player().instance().resource("store").unwrap().buffer().unwrap();
    let tables = playground.scene().unwrap().tables(0);
    let shapes: Vec<_> = tables.iter().map(|table| (&*table.path, table.rows(buffer.size()))).collect();
    assert_eq!(shapes, [("", 1), (".spare", 3), (".items", 1000)]);
    let row = |table: usize, index: u64| {
        let (table, rows) = (&tables[table], index..index + 1);
        let bytes = Readback::buffer(gpu(), buffer, table.bytes(&rows)).wait().unwrap().bytes;
        assert!(bytes.len() <= 64, "one row is all that is read");
        table.columns.iter().flat_map(|column| table.cell(&rows, &bytes, index, column).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!([row(0, 0), row(1, 1)], [[1000.0], [1.5]]);
    assert_eq!(row(2, 999), [999.0, 999.0, -999.0, 0.5, 1.0, 2.0, 3.0, 999.0, -1.0, -999.0]);
}

/// Counts ticks, and paints green.
fn counter(factor: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> ticks: u32;
         @group(0) @binding(1) var<storage> ticks_in: u32;
         @compute @workgroup_size(1) fn count() {{ ticks += 1u; }}
         @fragment fn paint() -> @location(0) vec4f {{
             let scaled = f32(ticks_in) * {factor};
             return vec4f(0.0, 1.0, 0.0, 1.0);
         }}"
    )
}

#[test]
fn a_shown_variable_keeps_the_simulation_and_follows_reloads() {
    let scene = r#"(passes: [Compute(entry: "count", threads: 1, when: Tick), Screen(fragment: "paint")])"#;
    let sandbox = Sandbox::with(&[("a/main.wgsl", &counter("-2.5")), ("a/scene.ron", scene)]);
    let mut playground = sandbox.playground("a/main.wgsl");
    playground.apply(Command::Play(false)).unwrap();
    playground.apply(Command::Seek(1.0)).unwrap();
    drive(&mut playground, "it arrives", |playground| !playground.needs_frame());
    let buffer = |playground: &Runtime| playground.player().instance().resource("ticks").unwrap().buffer().cloned();
    let value = |playground: &Runtime| playground.player().shown_values().map(|values| texel(values, [0; 3])[0]);
    let before = buffer(&playground);

    let shown = Inspection { shown: Some(Shown::Variable("scaled".into())), ..Inspection::default() };
    inspect(&mut playground, shown.clone());
    drive(&mut playground, "it shows", |playground| playground.player().shown_values().is_some());
    assert_eq!((value(&playground), colour(&playground)), (Some(-152.5), Some([0; 3])));
    inspect(&mut playground, Inspection { look: Look { ranges: [[-305.0, 457.5]; 4], ..Look::default() }, ..shown });
    assert_eq!(colour(&playground), Some([51; 3]), "the range needs no new frame");

    sandbox.write("a/main.wgsl", counter("4.0"));
    drive(&mut playground, "it follows", |playground| value(playground) == Some(244.0));
    assert_eq!(buffer(&playground), before);

    sandbox.write("a/main.wgsl", counter("4.0").replace("scaled", "renamed"));
    drive(&mut playground, "it is missed", |playground| playground.player().shown_problem().is_some());
    assert!(playground.player().shown_problem().unwrap().message.contains("paint.renamed"));
    assert_eq!((colour(&playground), playground.diagnostics()), (Some([0, 255, 0]), &[][..]));
}

#[test]
fn a_comparison_shares_camera_and_clock_and_reloads() {
    let shader = "
        struct Params { time: f32, eye: vec3f, gain: f32 }
        @group(0) @binding(0) var<uniform> params: Params;
        @fragment fn paint() -> @location(0) vec4f {
            return vec4f(vec3f(params.time, length(params.eye), params.gain) / 255.0, 1.0);
        }";
    let preset =
        |gain| format!("(values: {{\"gain\": {gain}}}, camera: (yaw: 0, pitch: 0, distance: 99, target: (0, 0, 0)))");
    let sandbox = Sandbox::with(&[
        ("shaders/a/main.wgsl", shader),
        ("shaders/b/main.wgsl", &flat([1, 2, 3])),
        ("presets/a/loud.ron", &preset(200)),
    ]);
    let mut playground = sandbox.playground("shaders/a/main.wgsl");
    let camera = sward::params::Camera { yaw: 0.0, pitch: 0.0, distance: 7.0, target: [0.0; 3], ..Default::default() };
    for command in [Command::Play(false), Command::Seek(30.0), Command::Camera(Some(camera))] {
        playground.apply(command).unwrap();
    }
    let until_right = |playground: &mut Runtime, wanted| {
        drive(playground, &format!("the other side is {wanted:?}"), |playground| {
            playground.other_side().and_then(colour) == Some(wanted)
        })
    };
    let compare = |playground: &mut Runtime, name, preset: Option<&str>| {
        let scene = playground.place().course.as_ref().unwrap().scene(name);
        inspect(
            playground,
            Inspection {
                comparison: Some(Comparison { scene, preset: preset.map(Into::into) }),
                ..Inspection::default()
            },
        );
    };
    compare(&mut playground, "a", Some("loud"));
    until_right(&mut playground, [30, 7, 200]);
    assert_eq!(colour(&playground), Some([30, 7, 0]));
    playground.apply(Command::Seek(40.0)).unwrap();
    until_right(&mut playground, [40, 7, 200]);
    sandbox.write("presets/a/loud.ron", preset(100));
    until_right(&mut playground, [40, 7, 100]);
    compare(&mut playground, "a", Some("lod"));
    assert_eq!(playground.comparison_problem().unwrap().message, "there is no preset `lod`");
    sandbox.write("presets/a/lod.ron", preset(50));
    until_right(&mut playground, [40, 7, 50]);
    assert_eq!(playground.comparison_problem(), None);

    compare(&mut playground, "b", None);
    until_right(&mut playground, [1, 2, 3]);
    sandbox.write("shaders/b/main.wgsl", flat([4, 5, 6]));
    until_right(&mut playground, [4, 5, 6]);
    sandbox.write("shaders/b/main.wgsl", "fn broken(");
    drive(&mut playground, "its error shows", |playground| playground.comparison_problem().is_some());
    assert_eq!((playground.other_side().and_then(colour), playground.diagnostics()), (Some([4, 5, 6]), &[][..]));
}

#[test]
fn an_endless_loop_saved_while_a_variable_is_shown_leaves_the_last_good_picture() {
    let shader = |body: &str| {
        format!(
            "@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {{
                 var level = 0.2; {body} return vec4f(level);
             }}"
        )
    };
    let sandbox = Sandbox::with(&[("a.wgsl", &shader(""))]);
    let mut playground = sandbox.playground("a.wgsl");
    inspect(&mut playground, Inspection { shown: Some(Shown::Variable("level".into())), ..Inspection::default() });
    drive(&mut playground, "it shows", |playground| playground.player().shown_values().is_some());
    sandbox.write("a.wgsl", shader("while at.x > 0.0 { level = fract(level + 0.3); }"));
    drive(&mut playground, "it is refused", |playground| !playground.diagnostics().is_empty());
    drive(&mut playground, "it shows again", |playground| {
        playground.player().shown_values().is_some() && !playground.needs_frame()
    });
    assert_eq!(colour(&playground), Some([51; 3]));
}
