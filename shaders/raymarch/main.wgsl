// Grass with no mesh: each pixel walks a ray through a volume of
// cones and stops at the first one it is inside.

#include "../lib/camera.wgsl"
#include "../lib/cones.wgsl"
#include "../lib/ball.wgsl"
#include "../lib/heat.wgsl"

struct Params {
    /// @group_label(March) @group_label_ko(행진)
    /// The most samples that one ray takes.
    /// @ko 광선 하나가 밟는 최대 스텝 수.
    /// @range(8, 200) @default(90)
    steps: i32,
    /// The shortest step, in metres.
    /// @ko 가장 짧은 스텝의 길이(미터).
    /// @range(0.001, 0.1) @log @default(0.008)
    min_step: f32,
    /// The longest step, in metres.
    /// @ko 가장 긴 스텝의 길이(미터).
    /// @range(0.02, 2) @log @default(0.35)
    max_step: f32,
    /// Spends the steps only between the grass's top and the ground.
    /// @ko 잔디 층의 윗면과 바닥 사이에서만 스텝을 씁니다.
    /// @toggle @default(1)
    skip_to_slab: u32,
    /// Writes the hit's depth, so that grass can hide the ball.
    /// @ko 맞은 지점의 깊이를 기록해 잔디가 공을 가리게 합니다.
    /// @toggle @default(1)
    write_depth: u32,
    /// What a pixel shows.
    /// @ko 픽셀에 표시할 값.
    /// @choice(colour, height, steps taken, depth, ray)
    /// @choice_ko(색, 높이, 스텝 수, 깊이, 광선)
    display: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

const MOST_STEPS = 200;

const SHOW_HEIGHT = 1u;
const SHOW_STEPS = 2u;
const SHOW_DEPTH = 3u;
const SHOW_RAY = 4u;

// How far the nearest cone's axis is, in cells. A cone can reach
// over the edge of its cell, so the eight cells around are asked too.
fn nearest_axis(here: vec2f) -> f32 {
    var nearest = 9.0;
    for (var z = -1; z <= 1; z++) {
        for (var x = -1; x <= 1; x++) {
            let cell = floor(here) + vec2f(f32(x), f32(z));
            let axis = cell + cell_point(cell);
            nearest = min(nearest, distance(here, axis));
        }
    }
    return nearest;
}

// Whether a point is inside a cone.
fn in_grass(at: vec3f) -> bool {
    if at.y < 0.0 || at.y > 1.0 {
        return false;
    }
    let here = (at.xz + wind_shift(at)) * cones.frequency;
    let to_axis = nearest_axis(here);
    return to_axis < radius_at(at.y);
}

// A piece of a ray, in metres from the eye.
struct Span {
    start: f32,
    end: f32,
}

// A falling ray is in the slab from y = 1 down to y = 0.
fn cross_slab(eye: vec3f, ray: vec3f) -> Span {
    let to_top = (1.0 - eye.y) / ray.y;
    let to_ground = -eye.y / ray.y;
    return Span(max(to_top, 0.0), to_ground);
}

// Where a march ended, whether in a cone, and after how many samples.
struct Stop {
    reach: f32,
    in_cone: bool,
    taken: i32,
}

fn march(eye: vec3f, ray: vec3f, start: f32, stride: f32) -> Stop {
    var reach = start;
    var taken = 0;
    while taken < min(params.steps, MOST_STEPS) {
        let at = eye + ray * reach;
        taken++;
        if in_grass(at) {
            return Stop(reach, true, taken);
        }
        if at.y <= 0.0 {
            break;
        }
        reach += stride;
    }
    return Stop(reach, false, taken);
}

struct Hit {
    colour: vec3f,
    // How far along the ray it is.
    reach: f32,
    // False for the sky, and for a ray that ran out of steps.
    solid: bool,
    steps_taken: i32,
}

fn trace(eye: vec3f, ray: vec3f) -> Hit {
    let sky = sky_colour(ray);
    if ray.y >= -0.0001 {
        return Hit(sky, SKY_REACH, false, 0);
    }

    let slab = cross_slab(eye, ray);
    let skip = params.skip_to_slab != 0u;
    let start = select(0.0, slab.start, skip);
    let end = select(SKY_REACH, slab.end, skip);
    let even = (end - start) / f32(params.steps);
    let stride = min(max(even, params.min_step), params.max_step);

    let stop = march(eye, ray, start, stride);
    let height = eye.y + ray.y * stop.reach;
    if stop.in_cone {
        return Hit(cone_colour(height), stop.reach, true, stop.taken);
    }
    if height <= 0.03 {
        return Hit(cones.ground_colour, slab.end, true, stop.taken);
    }
    return Hit(sky, stop.reach, false, stop.taken);
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) ndc: vec2f,
}

// One triangle, so large that the screen fits inside it.
@vertex
fn cover_screen(@builtin(vertex_index) vertex: u32) -> Corner {
    let ndc = vec2f(
        select(-1.0, 3.0, vertex == 1u),
        select(-1.0, 3.0, vertex == 2u),
    );
    return Corner(vec4f(ndc, 0.0, 1.0), ndc);
}

struct Pixel {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn paint(in: Corner) -> Pixel {
    let ray = view_ray(in.ndc);
    let hit = trace(camera.eye, ray);
    let world = camera.eye + ray * hit.reach;

    let height = select(0.0, world.y, hit.solid);
    let cost = f32(hit.steps_taken) / f32(params.steps);
    let nearness = select(0.0, exp(-0.2 * hit.reach), hit.solid);
    let direction = 0.5 + 0.5 * ray;
    var colour = develop(hit.colour, ray, hit.reach);
    switch params.display {
        case SHOW_HEIGHT: { colour = vec3f(height); }
        case SHOW_STEPS: { colour = heat(cost); }
        case SHOW_DEPTH: { colour = vec3f(nearness); }
        case SHOW_RAY: { colour = direction; }
        default: {}
    }

    // A depth of 1 is the far plane: it hides nothing.
    let hides = hit.solid && params.write_depth != 0u;
    let depth = select(1.0, depth_at(world), hides);
    return Pixel(vec4f(colour, 1.0), depth);
}
