//! Which fragment a pixel's trace is of.

use sward::gpu::BuildOptions;
use sward::trace::{Fate, Invocation, Subject};

use super::{Traced, fragment, last, load};
use crate::support::{gpu, row_of_four};

/// Each instance is a triangle over the whole picture, at its own depth. Each leaves out one column.
const LAYERS: &str = "
struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) layer: u32 }
@vertex fn layers(@builtin(vertex_index) index: u32, @builtin(instance_index) layer: u32) -> Corner {
    let depth = array(0.5, 0.2, 0.7)[layer];
    let clip = select(vec2f(-1.0), vec2f(3.0), vec2u(index) == vec2u(4, 5));
    return Corner(vec4f(clip, depth, 1.0), layer);
}
@fragment fn shade(corner: Corner) -> @location(0) vec4f {
    let layer = corner.layer;
    if u32(corner.at.x) == layer || (corner.at.x > 6.0 && layer < 2) || corner.at.x > 7.0 { discard; }
    return vec4f(f32(layer) / 4.0);
}
@fragment fn overlay(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let alpha = select(0.0, 0.5, at.y > 7.0);
    return vec4f(1.0, 1.0, 1.0, alpha);
}";

fn layers(depth: &str, overlay: &str) -> Traced {
    let scene = format!(
        r#"(passes: [Draw(vertex: "layers", fragment: "shade", vertices: 6, instances: 3, depth: {depth}), {overlay}])"#
    );
    Traced::new(&[("main.wgsl", LAYERS), ("scene.ron", &scene)])
}

#[test]
fn depth_discard_and_order_decide_the_winner() {
    let mut traced = layers("Write", "");
    for (x, layer) in [(4, 1), (1, 0), (6, 2), (0, 1)] {
        let trace = traced.pixel(x, 5);
        let won = fragment(&trace);
        assert_eq!(
            (won.instance, &won.vertices[..], won.overdraw, won.fate),
            (layer, &[3, 4, 5][..], 3, Fate::Drawn),
            "at {x}"
        );
        assert_eq!(last(&trace, "layer"), [f64::from(layer)]);
    }
    assert_eq!(fragment(&traced.pixel(7, 3)).fate, Fate::Discarded);
    assert_eq!(last(&traced.trace(Invocation::Vertex { vertex: 5, instance: 2 }, None), "clip"), [-1.0, 3.0]);
    let refusal = traced.attempt(Invocation::Vertex { vertex: 5, instance: 3 }, None).err().unwrap();
    assert!(refusal.message.contains("no instance 3: it draws 3"), "{refusal}");

    let mut traced = layers("Off", "");
    assert_eq!([4, 2].map(|x| fragment(&traced.pixel(x, 3)).instance), [2, 1]);
}

#[test]
fn a_later_pass_wins_only_where_it_leaves_a_mark() {
    let mut traced = layers("Write", r#"Screen(fragment: "overlay", blend: Alpha)"#);
    assert_eq!(last(&traced.pixel(4, 7), "alpha"), [0.5]);
    assert_eq!(last(&traced.pixel(4, 3), "layer"), [1.0]);
    assert_eq!(last(&traced.trace(Invocation::pixel([4, 7], [8, 8]), Some("shade")), "layer"), [1.0]);
    assert_eq!(fragment(&traced.trace(Invocation::pixel([4, 3], [8, 8]), Some("overlay"))).fate, Fate::Unseen);
}

#[test]
fn of_several_samples_the_most_decide() {
    // The second instance covers the picture to the left of an edge, which lies in pixel 3 of row 0 to 3 and 4 to 7.
    let shader = "
    @vertex fn halves(@builtin(vertex_index) index: u32, @builtin(instance_index) part: u32) -> @builtin(position) vec4f {
        let edge = array(9.0, 3.25, 3.75)[part] / 4.0 - 1.0;
        let y = array(vec2f(-1.0, 1.0), vec2f(0.0, 1.0), vec2f(-1.0, 0.0))[part];
        return vec4f(select(-1.0, edge, index % 2 == 1), y[index / 2], 0.5, 1.0);
    }
    @fragment fn fill() -> @location(0) vec4f { return vec4f(1.0); }";
    let scene =
        r#"(passes: [Draw(vertex: "halves", fragment: "fill", vertices: 4, instances: 3, topology: TriangleStrip)])"#;
    let options = BuildOptions { samples: Some(4), ..Default::default() };
    for gpu in super::gpus() {
        let mut traced = Traced::on(&gpu, load(&[("main.wgsl", shader), ("scene.ron", scene)]), options.clone());
        assert_eq!(
            [[3, 1], [3, 6], [2, 1]].map(|[x, y]| fragment(&traced.pixel(x, y)).instance),
            [0, 2, 1],
            "{}",
            gpu.describe()
        );
        assert_eq!(
            [[0, 7], [3, 4]].map(|[x, y]| fragment(&traced.pixel(x, y)).vertices.clone()),
            [[0, 1, 2], [1, 2, 3]]
        );
    }
}

#[test]
fn a_meshs_triangles_are_told_apart_though_they_share_their_first_vertex() {
    let mesh = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\nf 1//1 3//1 4//1\n";
    let shader = "
    struct Corner { @builtin(position) at: vec4f, @location(0) number: f32 }
    @vertex fn place(@location(0) position: vec3f, @builtin(vertex_index) index: u32) -> Corner {
        let own = position.xy;
        return Corner(vec4f(own, 0.5, 1.0), f32(index));
    }
    @fragment fn fill(corner: Corner) -> @location(0) vec4f { let number = corner.number; return vec4f(number / 4.0); }";
    let scene = r#"(passes: [Draw(vertex: "place", fragment: "fill", mesh: "quad.obj")])"#;
    let mut traced = Traced::new(&[("main.wgsl", shader), ("scene.ron", scene), ("quad.obj", mesh)]);
    for ([x, y], corner) in [([7, 7], [1.0, -1.0]), ([0, 0], [-1.0, 1.0])] {
        let trace = traced.pixel(x, y);
        let mut place =
            |&vertex| (vertex, last(&traced.trace(Invocation::Vertex { vertex, instance: 0 }, None), "own"));
        let places: Vec<_> = fragment(&trace).vertices.iter().map(&mut place).collect();
        let (nearest, _) = places.iter().find(|(_, place)| *place == corner).unwrap();
        assert!((last(&trace, "number")[0] - f64::from(*nearest)).abs() < 0.5, "its index is the mesh's own");
    }
}

#[test]
fn a_texture_is_traced_in_the_pass_that_fills_it() {
    let shader = "
    @group(0) @binding(0) var layer: texture_2d<f32>;
    @fragment fn fill(@builtin(position) p: vec4f) -> @location(0) vec4f { let inner = p.xy; return vec4f(inner, 0.0, 1.0); }
    @fragment fn copy() -> @location(0) vec4f { let read = textureLoad(layer, vec2(1, 2), 0).xy; return vec4f(1.0); }";
    let scene = r#"(resources: { "layer": Texture(size: (2, 4)) }, passes: [Screen(fragment: "fill", targets: ["layer"]), Screen(fragment: "copy")])"#;
    let mut traced = Traced::new(&[("main.wgsl", shader), ("scene.ron", scene)]);
    assert_eq!(last(&traced.pixel(0, 0), "read"), [1.5, 2.5]);
    assert_eq!(last(&traced.trace(Invocation::Pixel([0.9, 0.3]), Some("fill")), "inner"), [1.5, 1.5]);

    let painter = "@group(0) @binding(0) var screen: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(4, 2) fn paint(@builtin(global_invocation_id) id: vec3u) { textureStore(screen, id.xy, vec4f(0.5)); }";
    let trace = Traced::new(&[("a.wgsl", painter)]).pixel(5, 6);
    assert_eq!((&trace.subject, last(&trace, "screen[5, 6]")), (&Subject::Thread([5, 6, 0]), vec![0.5; 4]));
}

#[test]
fn a_vertex_variable_is_shown_across_its_triangle() {
    let shader = "
    @vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        let clip = select(vec2f(-1.0), vec2f(3.0), vec2u(index) == vec2u(1, 2));
        let across = 2.0 * clip.x + 2.0;
        let same = 1.0;
        return vec4f(clip, 0.0, 1.0);
    }
    @fragment fn fill() -> @location(0) vec4f { let same = 7.0; return vec4f(1.0); }";
    let scene = load(&[
        ("main.wgsl", shader),
        ("scene.ron", r#"(passes: [Draw(vertex: "cover", fragment: "fill", vertices: 3)])"#),
    ]);
    let shown = |name: &str| {
        let options =
            BuildOptions { show: Some(name.into()), format: wgpu::TextureFormat::Rgba32Float, ..Default::default() };
        let bytes = row_of_four(gpu(), &sward::gpu::Program::build(gpu(), scene.clone(), options).unwrap()).unwrap();
        bytes
            .chunks(16)
            .map(|pixel| (100.0 * bytemuck::pod_read_unaligned::<f32>(&pixel[..4])).round())
            .collect::<Vec<_>>()
    };
    assert_eq!(shown("across"), [50.0, 150.0, 250.0, 350.0]);
    assert_eq!([shown("same")[0], shown("cover.same")[0]], [700.0, 100.0]);
}

#[test]
fn a_fragment_is_tested_against_the_depth_that_an_earlier_pass_left() {
    let shader = "
    @group(0) @binding(0) var<storage, read_write> runs: atomic<u32>;
    fn cover(index: u32, depth: f32) -> vec4f { return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2u(index) == vec2u(1, 2)), depth, 1.0); }
    @vertex fn wall(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f { return cover(index, 0.5); }
    @vertex fn sheets(@builtin(vertex_index) index: u32, @builtin(instance_index) sheet: u32) -> @builtin(position) vec4f {
        return cover(index, array(0.1, 0.4, 0.6)[sheet]);
    }
    @fragment fn fill() -> @location(0) vec4f { let before = atomicAdd(&runs, 1u); return vec4f(1.0); }";
    let scene = r#"(
        resources: { "layer": Texture(size: 1), "depth": Texture(size: 1, format: "depth32float"), "runs": Buffer(clear: true) },
        passes: [
            Draw(vertex: "wall", vertices: 3, depth_target: "depth"),
            Draw(vertex: "sheets", fragment: "fill", vertices: 3, instances: 3, targets: ["layer"], depth_target: "depth", depth: Test),
        ],
        output: "layer",
    )"#;
    let trace = Traced::new(&[("main.wgsl", shader), ("scene.ron", scene)]).pixel(2, 2);
    assert_eq!(fragment(&trace).instance, 1);
    assert!(last(&trace, "before")[0] < 3.0, "it sees nothing of the picture's run, or of the search");
}
