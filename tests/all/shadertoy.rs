//! GLSL in several passes: Shadertoy's exports and tabs, and the feedback of other hosts.

mod exports;
mod folders;
mod media;
mod other_hosts;

use serde_json::{Value, json};
use sward::course::SceneRef;
use sward::scene::Scene;

use crate::support::{Rig, Sandbox};

/// Counts the frames in red, from what its set-up leaves.
const COUNTER: &str = "o = iFrame == 0 ? vec4(10, 0, 0, 0) : texelFetch(iChannel0, ivec2(p), 0) + vec4(1, 0, 0, 0);";
const SHOW: &str = "o = texelFetch(iChannel0, ivec2(p), 0) / 255.0;";

fn tab(body: &str) -> String {
    format!("void mainImage(out vec4 o, vec2 p) {{\n{body}\n}}\n")
}

/// As the API writes it.
fn input(channel: u32, ty: &str, id: u32, src: &str, sampler: &str) -> Value {
    let has = |word| sampler.contains(word).to_string();
    let filter = ["nearest", "mipmap"].into_iter().find(|filter| sampler.contains(filter)).unwrap_or("linear");
    let wrap = if sampler.contains("repeat") { "repeat" } else { "clamp" };
    let sampler = json!({"filter": filter, "wrap": wrap, "vflip": has("vflip"), "srgb": has("srgb")});
    json!({"channel": channel, "ctype": ty, "id": id, "src": src, "sampler": sampler})
}

fn buffer_input(channel: u32, buffer: u32) -> Value {
    input(channel, "buffer", 257 + buffer, "", "vflip")
}

fn pass(ty: &str, output: u32, code: &str, inputs: &[Value]) -> Value {
    json!({"type": ty, "name": "", "code": code, "inputs": inputs, "outputs": [{"id": output, "channel": 0}]})
}

fn image(body: &str, inputs: &[Value]) -> Value {
    pass("image", 37, &tab(body), inputs)
}

fn buffer(index: u32, body: &str, inputs: &[Value]) -> Value {
    pass("buffer", 257 + index, &tab(body), inputs)
}

fn export(passes: &[Value]) -> Sandbox {
    Sandbox::with(&[("x.json", &json!({"Shader": {"renderpass": passes}}).to_string())])
}

fn counter() -> [Value; 2] {
    [image(SHOW, &[buffer_input(0, 0)]), buffer(0, COUNTER, &[buffer_input(0, 0)])]
}

fn load(sandbox: &Sandbox, name: &str) -> Scene {
    SceneRef::find(&sandbox.path(name)).and_then(|place| place.load()).unwrap_or_else(|problem| panic!("{problem}"))
}

fn warnings(sandbox: &Sandbox, name: &str) -> String {
    load(sandbox, name).warnings.iter().map(ToString::to_string).collect()
}

/// The top left pixel, after so many frames before it.
fn pixel(sandbox: &Sandbox, name: &str, frame: u32) -> [u8; 3] {
    let mut rig = Rig::new(&SceneRef::find(&sandbox.path(name)).unwrap().shader);
    rig.draw(f64::from(frame) / 60.0)[(0, 0)].0
}
