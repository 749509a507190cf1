//! WGSL that was written for another host opens with no set-up.

use egui_kittest::kittest::Queryable;
use image::RgbImage;
use sward::course::SceneRef;
use sward::params::{Feed, Pointer};
use sward::playground::Command;

use crate::headless_ui::{headless_ui, settle, until};
use crate::support::{Rig, Sandbox, colour, drive};

const SHOW_UV: &str = "
    struct Out { @builtin(position) position: vec4f, @location(0) uv: vec2f }
    fn corner(p: vec2f) -> Out { return Out(vec4f(p, 0.0, 1.0), p * vec2f(0.5, -0.5) + 0.5); }
    @fragment fn paint(in: Out) -> @location(0) vec4f { return vec4f(in.uv, 1.0, 1.0); }";

/// At 16x16, two seconds in.
pub fn draw(name: &str, text: &str) -> RgbImage {
    Rig::new(&Sandbox::with(&[(name, text)]).path(name)).draw(2.0)
}

fn wgsl(text: &str) -> RgbImage {
    draw("a.wgsl", text)
}

fn with_vertex(body: &str) -> RgbImage {
    wgsl(&format!("{SHOW_UV} @vertex fn place(@builtin(vertex_index) i: u32) -> Out {{ {body} }}"))
}

#[track_caller]
fn assert_is_uv(picture: &RgbImage, what: &str) {
    for (x, y, pixel) in picture.enumerate_pixels() {
        let wanted = [16 * x + 8, 16 * y + 8, 255];
        assert!((0..3).all(|at| u32::from(pixel[at]).abs_diff(wanted[at]) <= 1), "{what}: {pixel:?} at {x}, {y}");
    }
}

#[test]
fn a_fragment_stage_alone_gets_uv_or_clip_space_by_name() {
    assert_is_uv(&wgsl(SHOW_UV), "uv");
    for (input, name) in [("coord: vec2f", "coord"), ("fragPosition: vec4f", "fragPosition")] {
        let colour = format!("vec4f({name}.xy * vec2f(0.5, -0.5) + 0.5, 1.0, 1.0)");
        let shader = format!("@fragment fn f(@location(3) {input}) -> @location(0) vec4f {{ return {colour}; }}");
        assert_is_uv(&wgsl(&shader), name);
    }
}

#[test]
fn every_usual_full_screen_vertex_stage_covers_the_screen() {
    let corners = "let a = vec2f(-1, -1); let b = vec2f(1, -1); let c = vec2f(-1, 1); let d = vec2f(1, 1);";
    for body in [
        "return corner(array(a, vec2f(3, -1), vec2f(-1, 3))[i]);",
        "return corner(vec2f(vec2u((i << 1) & 2, i & 2)) * 2.0 - 1.0);",
        "var table = array(a, b, c, c, b, d); return corner(table[i]);",
        "return corner(array(a, b, c, c, b, d)[i % 6]);",
        "return corner(array(a, b, c, d)[array(0, 1, 2, 2, 1, 3)[i]]);",
        "return corner(array(a, b, c, d)[i]);",
        "return corner(array(a, b, d, c)[i]);",
        "return corner(vec2f(f32(i & 1), f32(i >> 1)) * 2.0 - 1.0);",
        "return corner(vec2f(f32((0x32u >> i) & 1), f32((0x2cu >> i) & 1)) * 2.0 - 1.0);",
        "var p: vec2f; switch i { case 0: { p = a; } case 1, 4: { p = b; } case 2, 3: { p = c; } default: { p = d; } }
         return corner(p);",
    ] {
        assert_is_uv(&with_vertex(&format!("{corners} {body}")), body);
    }
    let quad =
        "@vertex fn place(@location(1) uv: vec2f, @location(0) xy: vec2f) -> Out { return Out(vec4f(xy, 0, 1), uv); }";
    assert_is_uv(&wgsl(&format!("{SHOW_UV} {quad}")), "attributes");
}

#[test]
fn a_function_can_take_a_pointer_to_part_of_a_variable() {
    let picture = wgsl(
        "fn double(part: ptr<function, f32>) { *part *= 2.0; }
        @fragment fn f() -> @location(0) vec4f { var a = array(0.2, 0.2); double(&a[1]); return vec4f(a[0], a[1], 0, 1); }",
    );
    assert_eq!(picture[(0, 0)].0, [51, 102, 0]);
}

#[test]
fn a_small_triangle_stays_one_triangle() {
    let picture = with_vertex("return corner(vec2f(f32(1 - i32(i)), f32(i32(i & 1) * 2 - 1)) * 0.5);");
    assert_eq!(picture.pixels().filter(|pixel| pixel[2] == 255).count(), 32);
}

#[test]
fn a_mesh_shader_gets_a_cube_and_the_camera() {
    let picture = wgsl(
        "@group(2) @binding(7) var<uniform> modelViewProjectionMatrix: mat4x4f;
        struct Out { @builtin(position) at: vec4f, @location(0) normal: vec3f }
        @vertex fn v(@location(0) a_position: vec4f, @location(1) a_normal: vec3f, @location(2) joint: vec4u) -> Out {
            return Out(modelViewProjectionMatrix * a_position, a_normal + vec3f(joint.xyz));
        }
        @fragment fn f(in: Out) -> @location(0) vec4f { return vec4f(in.normal, 1.0); }",
    );
    let colours: std::collections::BTreeSet<_> = picture.pixels().map(|pixel| pixel.0).collect();
    assert_eq!(Vec::from_iter(colours), [[0, 0, 0], [0, 0, 255], [0, 255, 0], [255, 0, 0]]);
}

#[test]
fn a_compute_shader_paints_its_texture() {
    let painter = |declarations: &str, body: &str| {
        wgsl(&format!(
            "{declarations} @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {{ {body} }}"
        ))
    };
    let canvas = "@group(0) @binding(0) var tex_out: texture_storage_2d<rgba8unorm, write>;";
    let store = |size| format!("textureStore(tex_out, id.xy, vec4f((vec2f(id.xy) + 0.5) / vec2f({size}), 1.0, 1.0));");
    assert_is_uv(&painter(canvas, &store("textureDimensions(tex_out)")), "asks for the size");
    assert_is_uv(&painter(&format!("{canvas} const TEX_SIZE = 512;"), &store("TEX_SIZE")), "knows the size");

    let input = format!("{canvas} @group(0) @binding(1) var tex_in: texture_2d<f32>;");
    let copy = painter(&input, "textureStore(tex_out, id.xy, textureLoad(tex_in, id.xy, 0));");
    assert_ne!(copy[(0, 0)], copy[(15, 15)]);

    let toy = painter(
        "fn now() -> float { return time.elapsed; }",
        "textureStore(screen, id.xy, float4(pow((now() / 5.0 + 0.055) / 1.055, 2.4), 0.0, 1.0, 1.0));",
    );
    assert_eq!(toy[(15, 15)].0, [102, 0, 255]);
}

#[test]
fn a_compute_stage_runs_before_the_fragment_stage_that_reads_its_buffer() {
    let picture = wgsl(
        "@group(0) @binding(0) var<storage, read_write> cells: array<vec2f>;
        @compute @workgroup_size(4, 4) fn fill(@builtin(global_invocation_id) id: vec3u) {
            cells[id.y * 16 + id.x] = (vec2f(id.xy) + 0.5) / 16.0;
        }
        @fragment fn show(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return vec4f(cells[u32(at.y) * 16 + u32(at.x)], 1.0, 1.0);
        }",
    );
    assert_is_uv(&picture, "buffer");
}

#[test]
fn each_fragment_stage_is_a_choice_and_finds_its_own_vertex_stage() {
    let stage = |name: &str, blue: f32| {
        format!(
            "@vertex fn vs_{name}(@builtin(vertex_index) i: u32) -> Out {{
                return Out(vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4.0 - 1.0, 0.0, 1.0), {blue:?});
            }}"
        )
    };
    let text = format!(
        "struct Out {{ @builtin(position) at: vec4f, @location(0) blue: f32 }} {} {}
        @fragment fn fs_sky(in: Out) -> @location(0) vec4f {{ return vec4f(1.0, 0.0, in.blue, 1.0); }}
        @fragment fn fs_sea(in: Out) -> @location(0) vec4f {{ return vec4f(0.0, 1.0, in.blue, 1.0); }}",
        stage("sky", 0.2),
        stage("sea", 0.8)
    );
    let sandbox = Sandbox::with(&[("a.wgsl", &text)]);
    assert_eq!(SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap().entry_choices, ["fs_sky", "fs_sea"]);
    assert_eq!(sandbox.render(&["a.wgsl", "--size=2x2"])[(0, 0)].0, [255, 0, 51]);
    assert_eq!(sandbox.render(&["a.wgsl", "--size=2x2", "--entry=fs_sea"])[(0, 0)].0, [0, 255, 204]);
}

#[test]
fn the_usual_spellings_are_fed_and_their_neighbours_are_not() {
    for (members, wanted) in [
        ("iTime: f32", Some(Feed::Time)),
        ("u_elapsed: u32", Some(Feed::Time)),
        ("TIME_DELTA: f32", Some(Feed::DeltaTime)),
        ("windowSize: vec2i", Some(Feed::Resolution)),
        ("mouse: Mouse", Some(Feed::Mouse)),
        ("width: u32, height: u32", Some(Feed::ScreenWidth)),
        ("invViewProjMatrix: mat4x4f", Some(Feed::InverseViewProjection)),
        ("width: f32", None),
        ("time_scale: f32", None),
        ("resolution: f32", None),
    ] {
        let text = format!(
            "struct Mouse {{ pos: vec2u }} struct U {{ {members} }} @group(3) @binding(9) var<uniform> u: U; {SHOW_UV}"
        );
        let scene = SceneRef::of_file(&Sandbox::with(&[("a.wgsl", &text)]).path("a.wgsl")).load().unwrap();
        assert_eq!(scene.fields.all[0].feed, wanted, "{members}");
    }
}

#[test]
fn the_mouse_comes_in_the_units_of_the_shaders_own_host() {
    let wgsl = |input: &str, colour: &str| {
        format!(
            "@group(0) @binding(0) var<uniform> mouse: vec2f;
            @fragment fn f(@location(0) {input}: vec2f) -> @location(0) vec4f {{ return vec4f({colour}, 0.0, 1.0); }}"
        )
    };
    for (name, text, wanted) in [
        ("a.wgsl", wgsl("uv", "mouse / 255.0"), [12, 4, 0]),
        ("a.wgsl", wgsl("coord", "mouse * 0.4"), [51, 51, 0]),
        ("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = iMouse / 255.0; }".into(), [12, 12, 12]),
        ("a.frag", "uniform vec2 u_mouse; void main() { gl_FragColor.rg = u_mouse / 255.0; }".into(), [12, 12, 0]),
        ("a.frag", "uniform vec2 mouse; void main() { gl_FragColor.rg = mouse; }".into(), [191, 191, 0]),
    ] {
        let sandbox = Sandbox::with(&[(name, &text)]);
        let mut playground = sandbox.playground(name);
        playground.apply(Command::Pointer(Pointer { position: [0.75, 0.25], over: true, down: true })).unwrap();
        drive(&mut playground, "it is drawn", |playground| !playground.needs_frame());
        assert_eq!(colour(&playground), Some(wanted), "{text}");
    }
}

#[test]
fn a_texture_of_any_shape_gets_the_test_image() {
    for (ty, read) in [
        ("texture_2d<f32>", "textureSample(t, s, uv)"),
        ("texture_1d<f32>", "textureSample(t, s, uv.x)"),
        ("texture_3d<f32>", "textureSample(t, s, uv.xyx)"),
        ("texture_cube<f32>", "textureSample(t, s, uv.xyx - 0.5)"),
        ("texture_2d_array<f32>", "textureSample(t, s, uv, 1)"),
        ("texture_2d<u32>", "vec4f(textureLoad(t, vec2u(uv * 256.0), 0)) / 255.0"),
        ("texture_external", "textureSampleBaseClampToEdge(t, s, uv)"),
    ] {
        let picture = wgsl(&format!(
            "@group(0) @binding(0) var t: {ty}; @group(0) @binding(1) var s: sampler;
            @fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f {{ return {read}; }}"
        ));
        assert_ne!(picture[(1, 1)], picture[(14, 12)], "{ty}");
    }
}

#[test]
fn what_cannot_draw_says_what_is_missing() {
    for (text, wanted) in [
        ("@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }", "a.wgsl:1:12: error: nothing here draws"),
        ("@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }", "there is no `@fragment` function"),
        (
            "@group(0) @binding(0) var<storage, read_write> sum: u32; @compute @workgroup_size(1) fn add() { sum++; }",
            "`add` writes `sum`, and no `texture_storage_2d`",
        ),
        ("#import pbr::view", "naga_oil"),
        ("fn helper() {}", "there is no entry point"),
    ] {
        let errors = Sandbox::with(&[("a.wgsl", text)]).fail(&["render", "a.wgsl", "--out", "a.png"]);
        assert!(errors.contains(wanted), "{errors}");
    }
}

const UNLIT: &str = "
    struct Light { colour: vec3f, strength: f32 }
    @group(0) @binding(0) var<uniform> light: Light;
    @fragment fn f() -> @location(0) vec4f { return vec4f(light.colour * light.strength, 1.0); }";

#[test]
fn fields_that_are_all_zero_can_be_guessed() {
    let sandbox = Sandbox::with(&[("a.wgsl", UNLIT)]);
    let output = sandbox.run(&["render", "a.wgsl", "--size=2x2", "--out=a.png"]);
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("--guess"));
    assert_eq!(sandbox.render(&["a.wgsl", "--size=2x2", "--guess", "--set=strength=0.4"])[(0, 0)].0, [97, 61, 26]);

    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    settle(&mut harness);
    harness.get_by_label("Guess values").click();
    until(&mut harness, "it is lit", |harness| colour(&harness.state().playground) == Some([242, 153, 64]));
    settle(&mut harness);
    assert!(harness.query_by_label("Guess values").is_none());
}
