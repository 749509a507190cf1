//! What `scene.ron` can express, and when passes run.

use crate::support::{Rig, Sandbox};

const PAINT: &str = "@fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";

fn rig(wgsl: &str, ron: &str) -> (Sandbox, Rig) {
    let sandbox = Sandbox::with(&[("main.wgsl", wgsl), ("scene.ron", ron)]);
    let rig = Rig::new(&sandbox.path("main.wgsl"));
    (sandbox, rig)
}

/// Counts ticks, sums their numbers, and counts runs of a once-pass.
fn counter(history: &str) -> (Sandbox, Rig) {
    let wgsl = format!(
        "struct Params {{ frame: u32, seed: u32, other: u32 }}
        @group(0) @binding(0) var<uniform> params: Params;
        @group(0) @binding(1) var<storage, read_write> ticks: array<u32, 2>;
        @group(0) @binding(2) var<storage, read_write> start: u32;
        @compute @workgroup_size(1) fn begin() {{ start += params.seed + 1; }}
        @compute @workgroup_size(1) fn tick() {{ ticks[0] += 1; ticks[1] += params.frame; }}
        {PAINT}"
    );
    let ron = format!(
        r#"({history} passes: [Compute(entry: "begin", when: Once, threads: 1),
            Compute(entry: "tick", when: Tick, threads: 1), Screen(fragment: "paint")])"#
    );
    rig(&wgsl, &ron)
}

#[test]
fn ticks_do_not_depend_on_the_frame_rate() {
    for frames_per_second in [1, 30, 240] {
        let (_sandbox, mut rig) = counter("");
        (0..=frames_per_second).for_each(|frame| drop(rig.draw(f64::from(frame) / f64::from(frames_per_second))));
        assert_eq!(rig.buffer::<u32>("ticks"), [61, (0..=60).sum()]);
    }
}

#[test]
fn a_jump_replays_only_the_history() {
    let (_sandbox, mut rig) = counter("history: 0.5,");
    for seconds in [2400, 60] {
        rig.draw(seconds.into());
        assert_eq!(rig.buffer::<u32>("ticks"), [31, (seconds * 60 - 30..=seconds * 60).sum()]);
    }
}

#[test]
fn going_back_without_history_replays_from_the_start() {
    let (_sandbox, mut rig) = counter("");
    rig.draw(1.0);
    rig.draw(0.5);
    assert_eq!(rig.buffer::<u32>("ticks")[0], 31);
}

#[test]
fn a_replay_of_hours_is_refused() {
    let (sandbox, _) = counter("");
    assert!(sandbox.fail(&["render", "main.wgsl", "--time", "1000000", "--out", "out.png"]).contains("`history`"));
}

#[test]
fn a_once_pass_reruns_on_empty_outputs_when_its_inputs_or_code_change() {
    let (sandbox, mut rig) = counter("");
    rig.draw(0.0);
    rig.set("other", &[5.0]);
    rig.draw(0.1);
    assert_eq!(rig.buffer::<u32>("start"), [1]);
    rig.set("seed", &[7.0]);
    rig.draw(0.1);
    assert_eq!(rig.buffer::<u32>("start"), [8]);

    sandbox.write("main.wgsl", sandbox.read("main.wgsl").replace("seed + 1", "seed + 2").replace("+= 1;", "+= 100;"));
    rig.reload();
    rig.draw(0.1);
    assert_eq!(rig.buffer::<u32>("start"), [9]);
    assert_eq!(rig.buffer::<u32>("ticks")[0], 7, "the reload keeps what the ticks wrote");
}

#[test]
fn sizes_follow_fields_constants_and_the_screen() {
    let (_sandbox, mut rig) = rig(
        &format!(
            "const EXTRA = 3;
            /// @default(4)
            @group(0) @binding(0) var<uniform> side: u32;
            @group(5) @binding(1) var<storage, read_write> items: array<u32>;
            @group(0) @binding(2) var volume: texture_storage_3d<r32uint, write>;
            @compute @workgroup_size(64) fn count(@builtin(global_invocation_id) id: vec3u) {{
                if id.x < arrayLength(&items) {{ items[id.x] = id.x; }}
            }}
            @compute @workgroup_size(2, 2, 2) fn fill(@builtin(global_invocation_id) id: vec3u) {{
                textureStore(volume, id, vec4u(side));
            }}
            {PAINT}"
        ),
        r#"(resources: { "items": Buffer(count: "side * screen.x + EXTRA"), "volume": Texture(size: "side") },
            passes: [Compute(entry: "count", threads: "items"), Compute(entry: "fill", threads: "volume"),
                Screen(fragment: "paint")])"#,
    );
    for side in [4, 9] {
        rig.set("side", &[side.into()]);
        rig.draw(0.0);
        assert_eq!(rig.buffer::<u32>("items"), (0..side * 16 + 3).collect::<Vec<_>>());
        assert_eq!(rig.texture("volume").bytes, side.to_le_bytes().repeat((side * side) as usize));
    }
}

#[test]
fn compute_decides_how_much_is_dispatched_and_drawn() {
    let (_sandbox, mut rig) = rig(
        "@group(0) @binding(0) var<storage, read_write> arguments: array<u32, 8>;
        @group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
        @compute @workgroup_size(1) fn decide() { arguments = array(5, 1, 1, 0, 3, 4, 0, 0); }
        @compute @workgroup_size(2) fn add() { atomicAdd(&total, 1); }
        @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(10.0 / 255); }",
        r#"(resources: { "total": Buffer(clear: true) },
            passes: [Compute(entry: "decide", threads: 1), Compute(entry: "add", indirect: "arguments"),
                Draw(vertex: "cover", fragment: "paint", indirect: ("arguments", 16), blend: Add)])"#,
    );
    rig.draw(0.0);
    assert_eq!(rig.draw(0.0)[(3, 3)].0, [40; 3]);
    assert_eq!(rig.buffer::<u32>("total"), [10]);
}

#[test]
fn targets_persist_unless_cleared_and_previous_is_last_tick() {
    let (_sandbox, mut rig) = rig(
        "@group(0) @binding(0) var kept: texture_2d<f32>;
        @group(0) @binding(1) var wiped: texture_2d<f32>;
        @group(0) @binding(2) var kept_previous: texture_2d<f32>;
        struct Both { @location(0) kept: vec4f, @location(1) wiped: vec4f }
        @fragment fn add() -> Both { return Both(vec4f(1.0), vec4f(1.0)); }
        fn at(map: texture_2d<f32>) -> f32 { return textureLoad(map, vec2(0), 0).r / 255; }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(at(kept), at(wiped), at(kept_previous), 1.0); }",
        r#"(resources: { "kept": Texture(size: 4), "wiped": Texture(size: 4, clear: (20, 0, 0, 0)) },
            passes: [Screen(fragment: "add", when: Tick, targets: ["kept", "wiped"], blend: Add), Screen(fragment: "paint")])"#,
    );
    assert_eq!(rig.draw(0.1)[(0, 0)].0, [7, 21, 6]);
}

#[test]
fn fragment_depth_sorts_passes() {
    let (_sandbox, mut rig) = rig(
        "struct Out { @location(0) colour: vec4f, @builtin(frag_depth) depth: f32 }
        @fragment fn red() -> Out { return Out(vec4f(1, 0, 0, 1), 0.5); }
        @fragment fn green(@location(0) uv: vec2f) -> Out { return Out(vec4f(0, 1, 0, 1), uv.x); }",
        r#"(passes: [Screen(fragment: "red"), Screen(fragment: "green")])"#,
    );
    let picture = rig.draw(0.0);
    assert_eq!([picture[(1, 1)].0, picture[(14, 1)].0], [[0, 255, 0], [255, 0, 0]]);
}

#[test]
fn a_mesh_binds_by_name_and_an_image_has_mipmaps() {
    let sandbox = Sandbox::with(&[
        ("quad.obj", "v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 1 1 0 1 0 0\nv -1 1 0 1 0 0\nf 1 2 3 4\n"),
        (
            "main.wgsl",
            "@group(0) @binding(0) var stripes: texture_2d<f32>;
            struct Out { @builtin(position) clip: vec4f, @location(0) colour: vec3f }
            @vertex fn place(@location(3) colour: vec3f, @location(1) position: vec4f) -> Out { return Out(position, colour); }
            @fragment fn paint(in: Out) -> @location(0) vec4f { return vec4f(in.colour.rg, textureLoad(stripes, vec2(0), 1).b, 1); }",
        ),
        (
            "scene.ron",
            r#"(resources: { "stripes": Image(file: "stripes.png") },
                passes: [Draw(vertex: "place", fragment: "paint", mesh: "quad.obj", cull: Back)])"#,
        ),
    ]);
    image::GrayImage::from_fn(2, 2, |x, _| [200 * x as u8].into()).save(sandbox.path("stripes.png")).unwrap();
    assert_eq!(Rig::new(&sandbox.path("main.wgsl")).draw(0.0)[(8, 4)].0, [255, 0, 100]);
}

#[test]
fn mistakes_in_a_scene_are_located() {
    let wgsl = format!(
        "@group(0) @binding(0) var map: texture_2d<f32>;
        @group(0) @binding(1) var map_out: texture_storage_2d<rgba16float, write>;
        @compute @workgroup_size(1) fn blur() {{ textureStore(map_out, vec2(0), textureLoad(map, vec2(1), 0)); }}
        @compute @workgroup_size(1) fn fill() {{ textureStore(map_out, vec2(0), vec4f()); }}
        @vertex fn place(@location(0) tangent: vec4f) -> @builtin(position) vec4f {{ return tangent; }}
        struct Two {{ @location(0) a: vec4f, @location(1) b: vec4f }}
        @fragment fn two() -> Two {{ return Two(); }}
        {PAINT}"
    );
    let sandbox = Sandbox::with(&[("main.wgsl", &wgsl), ("point.obj", "v 0 0 0\nf 1 1 1\n")]);
    for (resources, pass, place, cause) in [
        ("", r#"Screen(fragment: "pant")"#, "scene.ron:2:18", "did you mean `paint`"),
        ("", r#"Screen(fragmnt: "paint")"#, "scene.ron:2:8", "did you mean `fragment`"),
        ("", r#"Compute(entry: "blur", threads: 1)"#, "scene.ron:2:16", "both reads and writes `map`"),
        ("", r#"Compute(entry: "fill", threads: "mapp")"#, "scene.ron:2:33", "did you mean `map`"),
        ("", r#"Screen(fragment: "paint", targets: ["gone"])"#, "scene.ron:2:37", "no resource `gone`"),
        ("", r#"Draw(vertex: "place", fragment: "paint", mesh: "point.obj")"#, "main.wgsl:5:20", "`tangent` is not in"),
        ("", r#"Draw(vertex: "place", fragment: "paint", mesh: "gone.glb")"#, "scene.ron:2:48", "no such file"),
        (r#""mop": Texture()"#, r#"Screen(fragment: "paint")"#, "scene.ron:1:14", "no variable for `mop`"),
        (
            r#""map": Texture(format: "r32float")"#,
            r#"Compute(entry: "fill", threads: 1)"#,
            "main.wgsl:2:",
            "is r32float",
        ),
        (r#""map": Texture(size: 1000000)"#, r#"Screen(fragment: "paint")"#, "scene.ron:1:14", "the limit is"),
        (
            r#""a": Texture(size: 4), "b": Texture(size: 8)"#,
            r#"Screen(fragment: "two", targets: ["a", "b"])"#,
            "scene.ron:2:18",
            "different sizes",
        ),
    ] {
        sandbox.write(
            "scene.ron",
            format!("(resources: {{{resources}}}, passes: [\n{pass},\nScreen(fragment: \"paint\")])"),
        );
        let errors = sandbox.fail(&["check", "main.wgsl"]);
        assert!(errors.contains(place) && errors.contains(cause), "{pass}: {errors}");
    }
}
