// Which cones to ask: the four around each leg of the ray, nearest first.
//
// The wind bends space. Seen from the cones, which stand straight, it
// is the ray that curves, so it is cut into legs that hardly do.

#include "../lib/camera.wgsl"
#include "solve.wgsl"

const MOST_LEGS = 128;
// In cells. Any longer, and there would be gaps between the legs' blocks.
const LONGEST_LEG = 2.0;

struct Walk {
    // The nearest hit, or the end of the slab; NEVER if it gave up.
    nearest: f32,
    cones_asked: f32,
}

// Where a point of the ray is among the cones, in cells.
fn spot_at(ray: vec3f, reach: f32) -> vec2f {
    let at = camera.eye + ray * reach;
    return (at.xz + wind_shift(at)) * cones.frequency;
}

// Cells crossed in a metre. A diagonal counts for more, since it cuts
// the corners of the blocks.
fn grid_speed(ray: vec3f) -> f32 {
    let level = max(abs(ray.x), abs(ray.z)) + 0.5 * min(abs(ray.x), abs(ray.z));
    let drift = 2.0 * SWAY * abs(cones.wind * ray.y);
    return max((level + drift) * cones.frequency, 1.0);
}

// The longest line that strays no further than this from the bent ray.
fn straight_length(ray: vec3f, tolerance: f32) -> f32 {
    // The wind is height² times a sine. This bounds its second derivative.
    let fall = abs(ray.y);
    let wave = 0.6 * length(ray.xz);
    let sway = SWAY * abs(cones.wind) * cones.frequency;
    let curve = sway * (2.0 * fall * fall + wave * (4.0 * fall + wave));
    // A line strays by curve * length² / 30 on average.
    return sqrt(30.0 * tolerance / (curve + 1e-9));
}

fn walk_ray(ray: vec3f, start: f32, end: f32, tolerance: f32) -> Walk {
    let speed = grid_speed(ray);
    let stride = min(LONGEST_LEG / speed, straight_length(ray, tolerance));
    // A block may reach just half a cell from its middle. A cone that
    // one leg misses so, its neighbour finds by looking past its own end.
    let overlap = saturate(0.5 - 0.5 / (speed * stride));

    var reach = start - overlap * stride;
    var first = overlap;
    var near = spot_at(ray, reach);
    var leg: Leg;
    leg.travel = near - spot_at(ray, reach - stride);
    leg.radius = radius_at(camera.eye.y + ray.y * reach);
    leg.growth = radius_at(ray.y * stride) - radius_at(0.0);

    for (var legs = 1; legs <= MOST_LEGS; legs++) {
        let far = spot_at(ray, reach + stride);
        // The ray bows out between its ends, so the line moves out too.
        let turn = far - near - leg.travel;
        leg.spot = near - turn / 12.0;
        leg.travel = far - near;

        let s = enter_cones(leg, cones_around(leg), first);
        if s < 1.0 + overlap || reach + stride > end {
            return Walk(clamp(reach + s * stride, start, end), 4.0 * f32(legs));
        }
        near = far;
        reach += stride;
        leg.radius += leg.growth;
        first = -overlap;
    }
    return Walk(NEVER, 4.0 * MOST_LEGS);
}
