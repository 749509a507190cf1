// The cones of `raymarch`, solved instead of sampled. A pixel's ray
// visits only the cells along its way (walk.wgsl), and an equation
// says exactly where it enters each cone (solve.wgsl).

#include "../lib/ball.wgsl"
#include "../lib/heat.wgsl"
#include "walk.wgsl"

struct Params {
    /// @group_label(Solver) @group_label_ko(풀이)
    /// How far a leg may stray from the ray that the wind bends, in cells.
    /// @ko 바람에 휜 광선에서 구간이 벗어나도 되는 거리(셀 단위).
    /// @range(0.0003, 0.3) @log @default(0.003)
    tolerance: f32,
    /// Past this many metres, a grazing ray takes the tips' average.
    /// @ko 이 거리(미터)를 넘어서 스치는 광선은 잎끝의 평균값을 씁니다.
    /// @range(2, 1000) @log @default(40)
    average_beyond: f32,
    /// What a pixel shows.
    /// @ko 픽셀에 표시할 값.
    /// @choice(colour, height, cones asked)
    /// @choice_ko(색, 높이, 검사한 원뿔 수)
    display: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

const SHOW_COLOUR = 0u;
const SHOW_HEIGHT = 1u;
// The heat map's yellow. The march asks as many in 9 of its 90 steps.
const MANY_CONES = 81.0;

// How far a falling ray sinks into the grass, on average. Each cell that
// it crosses stops it with a chance of one cone's width.
fn average_sinking(ray: vec3f) -> f32 {
    let slope = abs(ray.y) / (length(ray.xz) * cones.frequency + 1e-6);
    let from_tips = 0.886 * sqrt(slope / (cones.cone_radius * cones.taper + 1e-6));
    return min(from_tips, slope / (2.0 * radius_at(1.0) + 1e-6));
}

struct Hit {
    colour: vec3f,
    reach: f32,
    // False for the sky.
    solid: bool,
    cones_asked: f32,
}

fn trace(ray: vec3f) -> Hit {
    // The ray is in the slab between y = 0 and y = 1, whichever is first.
    let rise = select(ray.y, 1e-6, abs(ray.y) < 1e-6);
    let to_top = (1.0 - camera.eye.y) / rise;
    let to_ground = -camera.eye.y / rise;
    let start = max(min(to_top, to_ground), 0.0);
    let end = max(to_top, to_ground);
    if end <= start {
        return Hit(sky_colour(ray), SKY_REACH, false, 0);
    }

    // Towards the horizon a ray skims hundreds of tips, and all it could
    // find is a colour very near their average. So blend into that.
    var blend = saturate(3.0 * start / params.average_beyond - 2.0) * f32(rise < 0.0);
    if blend > 0.0 {
        blend *= saturate(3.0 - 20.0 * average_sinking(ray));
    }

    var walk = Walk(NEVER, 0);
    if blend < 1.0 {
        walk = walk_ray(ray, start, end, params.tolerance);
    }
    if rise > 0.0 && walk.nearest >= end {
        return Hit(sky_colour(ray), SKY_REACH, false, walk.cones_asked);
    }
    if walk.nearest == end {
        return Hit(cones.ground_colour, end, true, walk.cones_asked);
    }
    var reach = walk.nearest;
    if blend > 0.0 || reach == NEVER {
        let average = max(start, to_top) + average_sinking(ray) / abs(rise);
        reach = select(mix(reach, average, blend), min(average, end), reach == NEVER);
    }
    return Hit(cone_colour(camera.eye.y + rise * reach), reach, true, walk.cones_asked);
}

// How far along a ray from the origin a ball begins. Below 0 is a miss.
fn enter_ball(ray: vec3f, centre: vec3f, radius: f32) -> f32 {
    let b = dot(centre, ray);
    let c = dot(centre, centre) - radius * radius;
    let discriminant = b * b - c;
    return select(b - sqrt(abs(discriminant)), -1.0, discriminant < 0.0);
}

// The ball is a quadratic too, so it needs no triangles or depth buffer.
fn with_ball(grass: Hit, ray: vec3f) -> Hit {
    let pose = ball_pose();
    let centre = pose.centre - camera.eye;
    let reach = enter_ball(ray, centre, ball.ball_radius);
    if reach < 0.0 || (grass.solid && grass.reach < reach) {
        return grass;
    }
    let normal = normalize(ray * reach - centre);
    let level = turned(normal.xz, -pose.around);
    let skin = vec3f(level.x, turned(vec2f(normal.y, level.y), -pose.roll));
    let point = BallPoint(vec4f(), camera.eye + ray * reach, normal, skin);
    return Hit(ball_colour(point), reach, true, grass.cones_asked);
}

fn paint(ndc: vec2f) -> vec4f {
    let ray = view_ray(ndc);
    var hit = trace(ray);
    if ball.props != 0u {
        hit = with_ball(hit, ray);
    }

    if params.display == SHOW_COLOUR {
        return vec4f(develop(hit.colour, ray, hit.reach), 1.0);
    }
    let height = select(0.0, camera.eye.y + ray.y * hit.reach, hit.solid);
    let cost = hit.cones_asked / MANY_CONES;
    return vec4f(select(heat(cost), vec3f(height), params.display == SHOW_HEIGHT), 1.0);
}

// One pipeline for each hash, so that neither tests for it in its loops.
// scene.ron runs the one that `integer_hash` picks.
@fragment
fn paint_by_integers(@location(0) ndc: vec2f) -> @location(0) vec4f {
    by_integers = true;
    return paint(ndc);
}

@fragment
fn paint_by_sines(@location(0) ndc: vec2f) -> @location(0) vec4f {
    by_integers = false;
    return paint(ndc);
}
