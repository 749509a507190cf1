// A triangle in two stages: the vertex stage places its corners, and
// the fragment stage colours the pixels between them.

struct Params {
    /// How far the corners are from the middle, in x and in y.
    /// @ko 가운데에서 꼭짓점까지의 x, y 방향 거리.
    /// @range(0.2, 1) @default(0.8)
    size: f32,
    /// How many shades of red, green and blue there are.
    /// @ko 빨강, 초록, 파랑을 각각 나누는 단계의 수.
    /// @range(2, 256) @log @default(256)
    shades: u32,
    /// How many instances are drawn, all in one call.
    /// @ko 드로우 콜 한 번으로 그리는 인스턴스의 수.
    /// @range(1, 40) @default(1)
    copies: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

const RED = vec3f(1.0, 0.0, 0.0);
const GREEN = vec3f(0.0, 1.0, 0.0);
const BLUE = vec3f(0.0, 0.0, 1.0);

// Bottom left, bottom right, top.
fn corner(vertex: u32) -> vec2f {
    let corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(0, 1));
    return corners[vertex] * params.size;
}

// Squeezes the whole picture into this instance's own column.
fn in_column(point: vec2f, instance: u32) -> vec2f {
    let count = f32(params.copies);
    let middle = (2.0 * f32(instance) + 1.0) / count - 1.0;
    return vec2f(middle + point.x / count, point.y);
}

// Rounds each channel down to one of a few shades.
fn banded(colour: vec3f) -> vec3f {
    let shades = f32(params.shades);
    return floor(colour * shades) / shades;
}

// What the vertex stage hands to the fragment stage.
struct Point {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec3f,
}

@vertex
fn place(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> Point {
    let point = in_column(corner(vertex), instance);
    let colour = array(RED, GREEN, BLUE)[vertex];
    return Point(vec4f(point, 0.0, 1.0), colour);
}

@fragment
fn paint(in: Point) -> @location(0) vec4f {
    return vec4f(banded(in.colour), 1.0);
}
