//! `sward translate`, with glslang as the judge of its HLSL and GLSL.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use sward::course::{Course, SceneRef};
use sward::shader::translate::{Target, translate};
use sward::sources::Reader;

use crate::support::{Rig, Sandbox};

fn translated(sandbox: &Sandbox, arguments: &[&str], language: &str) -> Value {
    sandbox.succeed(&[&["translate", "--to", language, "--out", language], arguments].concat());
    serde_json::from_str(&sandbox.read(&format!("{language}/scene.json"))).unwrap()
}

/// The path of each file of code, with its entry point.
fn stages(sandbox: &Sandbox, description: &Value) -> std::collections::BTreeSet<(PathBuf, String)> {
    let folder = sandbox.path(description["language"].as_str().unwrap());
    let stages = description["passes"].as_array().unwrap().iter().flat_map(|pass| pass["stages"].as_object().unwrap());
    stages.map(|(_, own)| (folder.join(own["file"].as_str().unwrap()), own["entry"].as_str().unwrap().into())).collect()
}

#[test]
fn glslang_accepts_every_scene_of_the_course() {
    for scene in Course::embedded().scenes(&mut Reader::default()) {
        let sandbox = Sandbox::with(&[]);
        for language in ["hlsl", "glsl"] {
            let stages = stages(&sandbox, &translated(&sandbox, &[&scene.name], language));
            assert!(stages.len() >= 2, "{}", scene.name);
            for (file, entry) in stages {
                let mut glslang = Command::new("glslangValidator");
                if language == "hlsl" {
                    glslang.args(["-D", "-V", "-Od", "-e", &entry, "-o"]).arg(sandbox.path("out.spv"));
                }
                let output = glslang.arg(&file).output().expect("glslang must be installed");
                let said = String::from_utf8_lossy(&output.stdout);
                assert!(output.status.success() && !said.contains("not found"), "{}: {said}", scene.name);
            }
        }
    }
}

const NAMED: &str = "struct Params { gain: f32, uv0: vec2f }
struct Stop { place: f32, colour: vec3f }
const STOPS = array(Stop(0.25, vec3f(1, 0.5, 0)), Stop(0.75, vec3f(0, 0.5, 1)));
const UNUSED = array<f32, 2>(1, 2);
var<private> seen: array<u32, 2>;
fn tint(index: u32) -> vec3f {
    var weights: array<array<f32, 2>, 2>;
    weights[index][1] = STOPS[index].place;
    seen[index] = 1;
    return STOPS[index].colour * (weights[index][0] + weights[index][1] + f32(seen[0]));
}
@group(1) @binding(2) var<uniform> params: Params;
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var repeating: sampler;
fn hash2(at: vec2f) -> f32 { let height = fract(at.x * params.gain); return height; }
@fragment fn paint(@location(0) at: vec2f) -> @location(0) vec4f {
    var height = hash2(at + params.uv0);
    let lerp = textureSampleLevel(picture, repeating, at, 0);
    { let height = height * 0.5; if height > 0.25 { return vec4f(height); } }
    return lerp * height + vec4f(tint(u32(at.x * 2)), 0);
}";

#[test]
fn the_code_has_the_authors_names() {
    let sandbox = Sandbox::with(&[("a.wgsl", NAMED)]);
    let shader = SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap().shader;
    for target in Target::ALL {
        let text = translate(&shader, 0, target, |_| None).unwrap();
        for part in ["hash2(", "STOPS", "params.gain", "params.uv0", "return height;", "picture"] {
            assert!(text.contains(part), "{part}: {text}");
        }
        assert!(!["at_1", "_group_", "Heap", "UNUSED"].iter().any(|part| text.contains(part)), "{text}");
        assert_eq!(text.contains("lerp_"), target == Target::Hlsl, "{text}");
    }
}

#[test]
fn a_translation_draws_what_its_shader_does() {
    let sandbox = Sandbox::with(&[("a.wgsl", NAMED)]);
    let draw = |shader: &str| {
        let mut rig = Rig::new(&sandbox.path(shader));
        rig.set("gain", &[3.0]);
        rig.draw(0.0)
    };
    for language in ["wgsl", "hlsl"] {
        translated(&sandbox, &["a.wgsl"], language);
        assert!(draw(&format!("{language}/paint.frag.{language}")) == draw("a.wgsl"), "{language}");
    }
}

#[test]
fn it_lists_the_order_the_bindings_and_the_values() {
    let shader = "struct Params { time: f32, turns: u32, tint: vec3f }
        @group(0) @binding(3) var<uniform> params: Params;
        @group(0) @binding(0) var<storage, read_write> heat: array<f32>;
        @group(0) @binding(1) var<storage> heat_previous: array<f32>;
        @compute @workgroup_size(8) fn warm(@builtin(global_invocation_id) id: vec3u) { heat[id.x] += heat_previous[0]; }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(params.tint, params.time); }";
    let manifest = r#"(resources: { "heat": Buffer(count: 20) }, passes: [
        Screen(fragment: "paint"), Repeat(times: "turns", when: Tick, passes: [Compute(entry: "warm", threads: 20)]),
    ])"#;
    let sandbox = Sandbox::with(&[("s/main.wgsl", shader), ("s/scene.ron", manifest)]);
    let scene = translated(&sandbox, &["s", "--set", "turns=2", "--set", "tint=1,2,3", "--time", "4"], "hlsl");
    let passes = scene["passes"].as_array().unwrap();
    let order: Vec<_> =
        passes.iter().map(|pass| json!([pass["name"], pass["when"], pass["turn"], pass["workgroups"]])).collect();
    assert_eq!(
        json!(order),
        json!([["warm", "tick", 0, [3, 1, 1]], ["warm", "tick", 1, [3, 1, 1]], ["paint", "frame", null, null]])
    );
    assert_eq!(passes[1]["copy_first"], json!([{"from": "heat", "to": "heat_last_turn0"}]));
    assert_eq!(passes[1]["bindings"][1]["resource"]["name"], "heat_last_turn0");
    assert_eq!([&passes[2]["bindings"][0]["class"], &passes[2]["bindings"][0]["index"]], [&json!("b"), &json!(3)]);
    assert_eq!(
        scene["uniforms"][0]["fields"][2],
        json!({"path": "params.tint", "type": "vec3<f32>", "offset": 16, "value": [1.0, 2.0, 3.0]})
    );
    let bytes = std::fs::read(sandbox.path("hlsl/params.uniform.bin")).unwrap();
    assert_eq!(bytemuck::pod_collect_to_vec::<u8, f32>(&bytes)[..7], [4.0, f32::from_bits(2), 0.0, 0.0, 1.0, 2.0, 3.0]);
    assert_eq!(scene["resources"][0]["bytes"], 80);
}

#[test]
fn it_never_replaces_the_scene_itself() {
    let sandbox = Sandbox::with(&[("paint.frag.wgsl", NAMED)]);
    assert!(sandbox.fail(&["translate", "paint.frag.wgsl", "--to", "wgsl", "--out", "."]).contains("would replace"));
    assert_eq!(sandbox.read("paint.frag.wgsl"), NAMED);
}
