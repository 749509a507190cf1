//! Showing a variable as the picture, against known values.

use std::sync::Arc;

use sward::course::SceneRef;
use sward::gpu::{BuildOptions, Program};

use crate::support::{Sandbox, gpu};

/// Drawn four pixels wide, so `x` is 0, 1, 2 and 3.
const SHADER: &str = "
const HALF: f32 = 0.5;
struct Out { @builtin(frag_depth) depth: f32, @location(0) colour: vec4f }

fn double(value: ptr<function, vec2f>) { *value *= 2.0; }

fn count(limit: i32) -> i32 {
    var total = 0;
    for (var i = 0; i < limit; i++) {
        let square = i * i;
        total += square + 1;
        if total > 2 { return total; }
    }
    return total;
}

@fragment
fn paint(@builtin(position) p: vec4f) -> Out {
    let x = floor(p.x);
    let twin = x;
    let grey = 0.2;
    let total = count(i32(x));
    var pair = vec2f(1.0, -3.0);
    pair.x += x;
    double(&pair);
    let flags = vec3(x > 0.5, x > 1.5, true);
    let all_four = vec4f(x, 100.0, -0.25, 7.0);
    if x < 1.0 {
        let first = 0.25 * 3.0;
        return Out(0.0, vec4f(first));
    } else if x < 2.0 {
        let second = HALF;
        var untouched = 9u;
        pair.y = second;
    } else {
        let grey = vec3f(0.1, 0.2, 0.3);
    }
    let late = 4.0;
    return Out(0.5, vec4f(late));
}";

fn exact(sandbox: &Sandbox, shader: &str, name: &str) -> Vec<[f32; 4]> {
    let scene = Arc::new(SceneRef::of_file(&sandbox.path(shader)).load().unwrap());
    let options =
        BuildOptions { show: Some(name.into()), format: wgpu::TextureFormat::Rgba32Float, ..Default::default() };
    let program = Program::build(gpu(), scene, options).unwrap_or_else(|problem| panic!("{problem}"));
    let bytes = crate::support::row_of_four(gpu(), &program).unwrap();
    bytes.chunks(16).map(bytemuck::pod_read_unaligned).collect()
}

/// None where the variable is never reached.
fn greys(values: [Option<f32>; 4]) -> Vec<[f32; 4]> {
    values.map(|value| value.map_or([0.0; 4], |v| [v, v, v, 1.0])).to_vec()
}

#[test]
fn each_variable_shows_its_last_value_and_zero_where_it_is_never_reached() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    let shown = |name| exact(&sandbox, "a.wgsl", name);
    for (name, expected) in [
        ("x", [0.0, 1.0, 2.0, 3.0].map(Some)),
        ("twin", [0.0, 1.0, 2.0, 3.0].map(Some)),
        ("grey", [Some(0.2); 4]),
        ("paint.total", [0.0, 1.0, 3.0, 3.0].map(Some)),
        ("count.total", [0.0, 1.0, 3.0, 3.0].map(Some)),
        ("i", [0.0, 1.0, 1.0, 1.0].map(Some)),
        ("square", [None, Some(0.0), Some(1.0), Some(1.0)]),
        ("first", [Some(0.75), None, None, None]),
        ("second", [None, Some(0.5), None, None]),
        ("untouched", [None, Some(9.0), None, None]),
        ("late", [None, Some(4.0), Some(4.0), Some(4.0)]),
    ] {
        assert_eq!(shown(name), greys(expected), "{name}");
    }
    assert_eq!(shown("pair")[..3], [[2.0, -6.0, 0.0, 1.0], [4.0, 0.5, 0.0, 1.0], [6.0, -6.0, 0.0, 1.0]]);
    assert_eq!(shown("flags")[1], [1.0, 0.0, 1.0, 1.0]);
    assert_eq!(shown("all_four")[3], [3.0, 100.0, -0.25, 7.0]);
    assert_eq!(shown("grey#2")[1..3], [[0.0; 4], [0.1, 0.2, 0.3, 1.0]]);
}

#[test]
fn render_shows_a_variable_or_lists_the_near_ones() {
    let sandbox = Sandbox::with(&[("a.wgsl", SHADER)]);
    assert_eq!(sandbox.render(&["a.wgsl", "--size", "4x1", "--show", "grey"])[(0, 0)].0, [51; 3]);
    let refusal = |name| sandbox.fail(&["render", "a.wgsl", "--out", "x.png", "--show", name]);
    assert!(refusal("sqare").contains("nearest are `count.square`"));
    assert!(refusal("total").contains("`paint.total`, `count.total`"));
}

#[test]
fn other_passes_neither_cover_the_variable_nor_lose_their_input() {
    let shader = "
        @group(0) @binding(0) var layer: texture_2d<f32>;
        @fragment fn fill(@builtin(position) p: vec4f) -> @location(0) vec4f { let inner = p.x * 10.0; return vec4f(0.5); }
        @fragment fn copy() -> @location(0) vec4f { let read = textureLoad(layer, vec2(0), 0).x; return vec4f(1.0); }
        @fragment fn cover() -> @location(0) vec4f { return vec4f(0.9); }";
    let scene = r#"(
        background: (1, 0, 0),
        resources: { "layer": Texture(size: (2, 1)) },
        passes: [Screen(fragment: "fill", targets: ["layer"]), Screen(fragment: "copy", blend: Add), Screen(fragment: "cover", blend: Alpha)],
    )"#;
    let sandbox = Sandbox::with(&[("s/main.wgsl", shader), ("s/scene.ron", scene)]);
    assert_eq!(exact(&sandbox, "s/main.wgsl", "read"), greys([Some(0.5); 4]));
    assert_eq!(exact(&sandbox, "s/main.wgsl", "inner")[..2], greys([5.0, 15.0, 0.0, 0.0].map(Some))[..2]);
}
