//! No guess is silent, or beats what the user wrote.

use egui_kittest::kittest::Queryable;
use sward::course::SceneRef;
use sward::params::{Camera, Feed, Inputs, Values};
use sward::preset::Preset;
use sward::scene::Scene;
use sward::sources::SourceFile;

use crate::headless_ui::{headless_ui, settle};
use crate::support::{Sandbox, flat};

const CANVAS: &str = "@group(0) @binding(0) var picture: texture_storage_2d<rgba8unorm, write>;";

fn load(files: &[(&str, &str)]) -> Scene {
    SceneRef::of_file(&Sandbox::with(files).path(files[0].0)).load().unwrap_or_else(|problem| panic!("{problem}"))
}

fn wgsl(text: &str) -> Scene {
    load(&[("a.wgsl", text)])
}

#[track_caller]
fn said(scene: &Scene, subject: &str) -> String {
    let guess = scene.assumptions.iter().find(|guess| guess.subject == subject);
    guess.unwrap_or_else(|| panic!("nothing on {subject} in {:?}", scene.assumptions)).english.clone()
}

#[test]
fn hints_whole_words_and_the_struct_around_a_field_decide_its_feed() {
    use Feed::*;
    for (variable, ty, members, wanted) in [
        ("u", "U", "window_dim: vec2f", Some(Resolution)),
        ("u", "U", "win_size: vec2f", Some(Resolution)),
        ("system", "System", "screen: vec2f", Some(Resolution)),
        ("u", "U", "viewportDims: vec2u", Some(Resolution)),
        ("u", "Window", "size: vec2f", Some(Resolution)),
        ("u", "U", "screen: vec3f", None),
        ("u", "U", "viewport: vec4f", None),
        ("u", "U", "iVP: mat4x4f", None),
        ("u", "U", "iview: mat4x4f", None),
        ("u", "U", "uVP: mat4x4f", Some(ViewProjection)),
        ("u", "U", "invVP: mat4x4f", Some(InverseViewProjection)),
        ("u", "U", "utime: f32", Some(Time)),
        ("u", "U", "idt: f32", None),
        ("u", "U", "lifetime: f32", None),
        ("light", "L", "view_proj: mat4x4f", None),
        ("u", "ShadowCaster", "projection: mat4x4f", None),
        ("prev_camera", "Camera", "eye: vec3f", None),
        ("cam", "Camera", "position: vec3f", Some(CameraEye)),
        ("light", "L", "camera_position: vec3f", Some(CameraEye)),
        ("light", "L", "time: f32", Some(Time)),
        ("frame", "Frame", "time: f32", Some(Time)),
        ("atlas", "A", "resolution: vec2f", None),
        ("blur", "Blur", "resolution: vec2f", Some(Resolution)),
        ("leaf", "Leaf", "aspect: f32", None),
        ("u", "Leaf", "aspect: f32", None),
        ("ocean", "Ocean", "aspect: f32, time: f32", Some(Aspect)),
        ("rect", "Rect", "width: f32, height: f32", None),
        ("params", "Params", "width: f32, height: f32", Some(ScreenWidth)),
        ("u", "U", "/** @range(0.1, 4) */ aspect: f32", None),
        ("u", "U", "/** @default(3) */ time: f32", None),
        ("u", "U", "/** @color */ eye: vec3f", None),
        ("u", "U", "/** Seconds. */ time: f32", Some(Time)),
        ("u", "U", "/** @range(0, 9) @auto(time) */ aspect: f32", Some(Time)),
    ] {
        let declarations = format!("struct {ty} {{ {members} }}\n@group(0) @binding(0) var<uniform> {variable}: {ty};");
        assert_eq!(
            wgsl(&(declarations + &flat([0; 3]))).fields.all[0].feed,
            wanted,
            "{variable}: {ty} {{ {members} }}"
        );
    }
    let manual =
        "struct U { time: f32, width: f32, height: f32 }\n/// @manual\n@group(0) @binding(0) var<uniform> u: U;";
    assert!(wgsl(&format!("{manual}{}", flat([0; 3]))).fields.all.iter().all(|field| field.feed.is_none()));

    let glsl =
        "uniform float aspect = 0.25; uniform float time = 0.0; void main() { gl_FragColor = vec4(aspect * time); }";
    let fields = load(&[("a.frag", glsl)]).fields;
    let feed = |name| fields.all[fields.find(name).unwrap().fields.start].feed;
    assert_eq!([feed("aspect"), feed("time")], [None, Some(Time)]);
}

#[test]
fn only_a_constant_of_the_whole_shader_sizes_its_texture() {
    for (outside, group, inside, wanted) in [
        ("", "8", "let size = 64.0;", [32, 16]),
        ("", "8", "const width = 64; const height = 64;", [32, 16]),
        ("const SIZE = 64;", "SIZE", "", [32, 16]),
        ("const texh = 64; const texw = 64; const CELL_SIZE = 64;", "8", "", [32, 16]),
        ("const texSize = 128;", "8", "", [128, 128]),
        ("override WIDTH = 256u; const IMAGE_HEIGHT: u32 = 64;", "8", "", [100, 64]),
    ] {
        let scene = wgsl(&format!(
            "{CANVAS} {outside} @compute @workgroup_size({group}) fn paint(@builtin(global_invocation_id) id: vec3u) {{
                {inside} textureStore(picture, id.xy, vec4f(1));
            }}"
        ));
        let values = Values::from([("WIDTH".into(), vec![100.0])]);
        let sizes =
            scene.sizes(&Inputs::still(&values, Camera::default(), 0.0, [32, 16]), &Default::default()).unwrap();
        assert_eq!(sizes[0][..2], wanted, "{outside} {inside}");
        assert_eq!(said(&scene, "picture").contains("takes its size from `"), wanted != [32, 16]);
    }
}

#[test]
fn what_scene_ron_says_stands_beside_inferred_passes() {
    let shader = format!(
        "{CANVAS} @group(0) @binding(1) var other: texture_storage_2d<rgba8unorm, write>;
        @compute @workgroup_size(8, 8) fn paint(@builtin(global_invocation_id) id: vec3u) {{
            textureStore(picture, id.xy, vec4f(1, 0, 0, 1));
            textureStore(other, id.xy, vec4f(0, 1, 0, 1));
        }}"
    );
    let sandbox = Sandbox::with(&[("main.wgsl", &shader), ("scene.ron", r#"(output: "other")"#)]);
    assert_eq!(sandbox.render(&["main.wgsl", "--size=2x2"])[(0, 0)].0, [0, 255, 0]);
}

const MANY_GUESSES: &str = "
    struct Light { view_proj: mat4x4f }
    @group(0) @binding(0) var<uniform> light: Light;
    @group(0) @binding(1) var<uniform> window_dim: vec2f;
    @group(0) @binding(2) var photo: texture_2d<f32>;
    @group(0) @binding(3) var nearestNoRepeat: sampler;
    @group(0) @binding(4) var<storage> cells: array<f32>;
    @vertex fn place(
        @location(0) instance_pos: vec2f, @location(1) a_position: vec2f, @location(2) instance_offset: vec2f,
        @location(3) texCoord0: vec2f, @location(4) uv_scale: vec2f, @location(5) column: vec3f,
    ) -> @builtin(position) vec4f { return vec4f(a_position, 0, 1); }
    @fragment fn paint() -> @location(0) vec4f { return textureSample(photo, nearestNoRepeat, window_dim) * cells[0]; }";

#[test]
fn every_guess_is_listed() {
    let (scene, sandbox) = (wgsl(MANY_GUESSES), Sandbox::with(&[("a.wgsl", MANY_GUESSES)]));
    let printed = sandbox.succeed(&["params", "a.wgsl"]);
    for (subject, words) in [
        ("light.view_proj", "not fed, since it belongs to `light`"),
        ("window_dim", "fed `resolution`"),
        ("photo", "test image"),
        ("nearestNoRepeat", "filter: Nearest, address: Clamp"),
        ("cells", "for each pixel"),
        ("place", "a quad"),
        ("a_position", "`position`"),
        ("texCoord0", "`uv`"),
        ("instance_pos", "0, since"),
        ("instance_offset", "0, since"),
        ("uv_scale", "0, since"),
        ("column", "0, since"),
    ] {
        assert!(said(&scene, subject).contains(words), "{subject}: {}", said(&scene, subject));
        assert!(printed.lines().any(|line| line.starts_with(subject) && line.contains(words)), "{printed}");
    }
    let fields: serde_json::Value = serde_json::from_str(&sandbox.succeed(&["params", "a.wgsl", "--json"])).unwrap();
    assert_eq!(fields[1]["guess"], said(&scene, "window_dim"));

    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    settle(&mut harness);
    harness.get_by_label("Guessed from the shader (12)").click();
    settle(&mut harness);
    harness.get_by_label_contains("window_dim: fed resolution");
}

#[test]
fn a_varying_is_a_normal_only_by_a_whole_word() {
    let inputs = "@location(0) worldNormal: vec3f, @location(1) normalized_pos: vec3f, @location(2) enormous: vec3f";
    let scene = wgsl(&format!("@fragment fn paint({inputs}) -> @location(0) vec4f {{ return vec4f(1); }}"));
    let is_normal =
        ["worldNormal", "normalized_pos", "enormous"].map(|name| said(&scene, name).contains("as a normal"));
    assert_eq!(is_normal, [true, false, false]);
}

#[test]
fn what_glsl_s_inputs_get_is_listed_too() {
    let glsl = "varying vec3 v_normal; varying vec2 v_column; uniform sampler2D photo; uniform vec2 photoResolution;
        void main() { gl_FragColor = texture2D(photo, v_column / photoResolution) * v_normal.z; }";
    let scene = load(&[("a.frag", glsl)]);
    for (subject, words) in
        [("v_normal", "as a normal"), ("v_column", "0..1"), ("photoResolution", "size"), ("photo", "test image")]
    {
        assert!(said(&scene, subject).contains(words), "{subject}: {}", said(&scene, subject));
    }
    assert_eq!(scene.assumptions.len(), 4, "{:?}", scene.assumptions);
}

#[test]
fn starting_values_go_by_whole_words() {
    let scene = wgsl(
        "struct U { exposure: f32, model_scale: f32, columns: vec3f, baseColor: vec3f, position: vec2f }
        @group(0) @binding(0) var<uniform> u: U;
        @fragment fn paint() -> @location(0) vec4f { let all = u; return vec4f(all.exposure); }",
    );
    let guesses = scene.guesses();
    let first = ["exposure", "model_scale", "columns", "baseColor", "position"]
        .map(|name| guesses.get(&format!("u.{name}")).map(|numbers| numbers[0] as f32));
    assert_eq!(first, [Some(1.0), Some(1.0), Some(1.0), Some(0.95), None]);
}

#[test]
fn a_vertex_stage_is_followed_through_loops_and_past_unknown_conditions() {
    let (big, strip) = ("vec2f(vec2u(i << 1, i) & vec2u(2)) * 2 - 1", "vec2f(vec2u(i & 1, i >> 1)) * 2 - 1");
    let table = "array(vec2f(0), vec2f(1), vec2f(1, 0), vec2f(0), vec2f(0), vec2f(0), vec2f(0), vec2f(0), vec2f(0))[i]";
    for (body, wanted) in [
        // It would be a triangle or a strip, by a uniform.
        (format!("if u > 0.5 {{ p = {big}; }} else {{ p = {strip}; }}"), "6 vertices"),
        (format!("p = {big}; if u > 0.5 {{ return vec4f({strip}, 0, 1); }}"), "6 vertices"),
        (format!("p = {big}; switch i32(u) {{ case 1: {{ p *= 0.1; }} default: {{ }} }}"), "6 vertices"),
        (format!("p = {big}; for (var n = 0.0; n < u; n += 1) {{ p *= 0.5; }}"), "6 vertices"),
        (format!("p = {big}; p[i32(u)] = 0;"), "6 vertices"),
        (format!("for (var n = 0; n < 4; n++) {{ if n == 1 {{ continue; }} p += ({strip}) / 3; }}"), "a strip of 4"),
        (
            format!("p = {strip}; var shade = 0.0; while shade < u {{ shade += 0.1; }} if u > 0 {{ shade = 1; }}"),
            "a strip of 4",
        ),
        (format!("p = {strip}; switch i {{ case 9: {{ break; }} default: {{ break; }} }}"), "a strip of 4"),
        (format!("var lift = 0.0; for (var n = 0; n < 9999; n++) {{ lift += u; }} p = {table} + lift;"), "9 vertices"),
        (format!("if u > 0.5 {{ p = {table}; }}"), "9 vertices"),
    ] {
        let scene = wgsl(&format!(
            "@group(0) @binding(0) var<uniform> u: f32; {}
            @vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
                var p: vec2f; {body} return vec4f(p, 0, 1);
            }}",
            flat([0; 3])
        ));
        assert!(said(&scene, "place").contains(wanted), "{body}: {}", said(&scene, "place"));
    }
}

#[test]
fn what_a_preset_s_camera_leaves_out_is_the_scene_s() {
    let ron = r#"(camera: (pitch: 0.1, target: (1, 2, 3)), passes: [Screen(fragment: "paint")])"#;
    let scene = load(&[("main.wgsl", &flat([0; 3])), ("scene.ron", ron)]);
    let resolve = |text: &str| Preset::parse(SourceFile::new("p.ron", text)).unwrap().resolve_strictly(&scene).unwrap();
    let settings = resolve("(camera: (yaw: 2, distance: 9), values: {})");
    assert_eq!(
        settings.camera,
        Some(Camera { yaw: 2.0, pitch: 0.1, distance: 9.0, target: [1.0, 2.0, 3.0], ..Camera::default() })
    );
    assert_eq!(resolve(&sward::preset::to_ron(&settings, &scene, None)), settings);
}
