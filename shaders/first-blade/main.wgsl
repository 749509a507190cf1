// One flat blade of grass: a strip of triangles that narrows to a
// tip and leans in the wind.

struct Params {
    time: f32,
    aspect: f32,
    /// How many pieces the blade has, from root to tip.
    /// @ko 뿌리에서 끝까지 풀잎을 나누는 마디의 수.
    /// @range(1, 16) @default(5)
    segments: u32,
    /// Half the blade's width at the root.
    /// @ko 뿌리에서 잰 풀잎 폭의 절반.
    /// @range(0.05, 0.5) @default(0.16)
    width: f32,
    /// The blade's height. The picture is 2 high.
    /// @ko 풀잎의 높이. 화면의 높이가 2입니다.
    /// @range(0.5, 1.9) @default(1.7)
    height: f32,
    /// How far the tip swings to each side.
    /// @ko 잎끝이 양옆으로 흔들리는 거리.
    /// @range(0, 1) @default(0.5)
    wind: f32,
    /// Lightens every second triangle.
    /// @ko 삼각형을 하나 걸러 하나씩 밝게 칠합니다.
    /// @toggle
    show_triangles: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

const ROOT = vec2f(0.0, -0.9);
const ROOT_GREEN = vec3f(0.05, 0.25, 0.05);
const TIP_GREEN = vec3f(0.45, 0.75, 0.15);

struct Place {
    // -1 on the left edge, 1 on the right.
    side: f32,
    // 0 at the root, 1 at the tip.
    t: f32,
}

// The strip zigzags up the blade: left, right, left, right.
fn place_of(vertex: u32) -> Place {
    let side = f32(vertex % 2u) * 2.0 - 1.0;
    let t = f32(vertex / 2u) / f32(params.segments);
    return Place(side, t);
}

// Measured from the root.
fn outline(side: f32, t: f32) -> vec2f {
    let half_width = params.width * (1.0 - t);
    return vec2f(side * half_width, t * params.height);
}

// t * t holds the root still and bends the blade into a curve.
fn lean(t: f32) -> f32 {
    return params.wind * sin(params.time) * t * t;
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) side: f32,
    @location(1) t: f32,
}

@vertex
fn blade_vertex(@builtin(vertex_index) vertex: u32) -> Point {
    let at = place_of(vertex);
    let point = ROOT + outline(at.side, at.t) + vec2f(lean(at.t), 0.0);
    let clip = vec4f(point.x / params.aspect, point.y, 0.0, 1.0);
    return Point(clip, at.side, at.t);
}

// Whether a pixel is above its segment's diagonal.
fn in_upper_triangle(in: Point) -> bool {
    return fract(in.t * f32(params.segments)) + 0.5 * in.side > 0.5;
}

@fragment
fn blade_fragment(in: Point) -> @location(0) vec4f {
    var colour = mix(ROOT_GREEN, TIP_GREEN, in.t);
    if params.show_triangles != 0u && in_upper_triangle(in) {
        colour += 0.25;
    }
    return vec4f(colour, 1.0);
}
