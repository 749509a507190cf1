// Where a straight piece of a ray enters a cone, from a quadratic equation.

#include "../lib/cones.wgsl"

// Further than anything: a miss.
const NEVER = 1e30;

// A straight line among the cones, from s = 0 to s = 1. All is in cells.
struct Leg {
    spot: vec2f,
    travel: vec2f,
    // The radius of every cone at its start, and how much that changes.
    radius: f32,
    growth: f32,
}

// Four places, one in each component. Four sums that do not wait for
// each other, with no branch between them, keep a GPU busy.
struct Four {
    x: vec4f,
    z: vec4f,
}

// The cells of a 2 x 2 block.
const BLOCK_X = vec4u(0u, 1u, 0u, 1u);
const BLOCK_Z = vec4u(0u, 0u, 1u, 1u);

// Which hash to use. The entry point sets it, so the compiler knows it.
var<private> by_integers: bool;

// Where each cone of a block stands in its cell, as cell_point() has it.
fn block_points(corner: vec2f) -> Four {
    let seeds = cell_seed(corner) + BLOCK_X + cell_seed(vec2f(0.0, 1.0)) * BLOCK_Z;
    var points: mat4x2f;
    for (var k = 0; k < 4; k++) {
        if by_integers {
            // random(), to within a millionth of a cell.
            let words = vec2u(scramble(2u * seeds[k]), scramble(2u * seeds[k] + 1u));
            points[k] = vec2f(words) / 4294967296.0;
        } else {
            points[k] = sine_hash(corner + vec2f(vec2u(BLOCK_X[k], BLOCK_Z[k])));
        }
    }
    let inside = transpose(points);
    return Four(inside[0], inside[1]);
}

// The axes of the four cones around a leg's middle, from its start.
fn cones_around(leg: Leg) -> Four {
    let corner = floor(leg.spot + 0.5 * leg.travel - 0.5);
    let cell = corner - leg.spot;
    let inside = block_points(corner);
    return Four(cell.x + vec4f(BLOCK_X) + inside.x, cell.y + vec4f(BLOCK_Z) + inside.z);
}

// a s² - 2 b s + c = 0, for four cones at once.
struct Quadratic {
    a: f32,
    b: vec4f,
    c: vec4f,
}

// Along the leg, the spot and the radius are both linear in s. So
// |spot - axis|² = radius² is a quadratic.
fn cone_equation(leg: Leg, axis: Four) -> Quadratic {
    let a = dot(leg.travel, leg.travel) - leg.growth * leg.growth;
    let b = leg.radius * leg.growth + axis.x * leg.travel.x + axis.z * leg.travel.y;
    let c = axis.x * axis.x - leg.radius * leg.radius + axis.z * axis.z;
    return Quadratic(a, b, c);
}

// The least s at which the line enters one of four cones. Those that it
// has left again before `first` do not count.
fn enter_cones(leg: Leg, axis: Four, first: f32) -> f32 {
    let q = cone_equation(leg, axis);

    // Most cones end here, with no root.
    let discriminant = q.b * q.b - q.a * q.c;
    let met = discriminant > vec4f(0.0);
    if !any(met) {
        return NEVER;
    }

    let spread = sqrt(abs(discriminant));
    // a is 0 for a ray that is exactly as steep as the cone's side.
    let root = (q.b - spread) / select(q.a, 1e-12, q.a == 0.0);
    let is_ahead = spread > q.a * first - q.b;
    let s = select(vec4f(NEVER), root, met & is_ahead);
    return min(min(s.x, s.y), min(s.z, s.w));
}
