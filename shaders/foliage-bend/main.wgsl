// The foliage bend on the course's blade: each vertex is pushed
// away from the actors, by as much as its height mask allows.

#include "../lib/foliage.wgsl"
#include "../lib/blade.wgsl"
#include "../lib/heat.wgsl"

struct Params {
    /// What a blade shows.
    /// @ko 풀잎에 표시할 값.
    /// @choice(colour, attenuation, stretch, wind)
    /// @choice_ko(색, 감쇠, 늘어난 정도, 바람)
    display: u32,
    /// The tutorial's length formula, which is wrong.
    /// @ko 튜토리얼의 잘못된 길이 보정 공식을 씁니다.
    /// @toggle
    subtract_root: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

const SHOW_ATTENUATION = 1u;
const SHOW_STRETCH = 2u;
const SHOW_WIND = 3u;
const RED = vec3f(0.8, 0.12, 0.05);

// How much longer than at rest: 0 is unchanged, 1 is twice as long.
fn stretch(rest: vec3f, bent: vec3f) -> f32 {
    let stem = distance(bent, vec3f(rest.x, 0.0, rest.z));
    return abs(stem - rest.y) / max(rest.y, 0.01);
}

// What the tutorial takes off a height. It should be the height.
fn mistaken_drop(stem: f32, level: vec2f, mask: f32) -> f32 {
    return sqrt(max(stem * stem - dot(level, level), 0.0)) * mask;
}

fn blade_point(blade: Blade, vertex: u32) -> BladePoint {
    let t = along_blade(vertex);
    let rest = rest_position(blade, vertex);
    // A blade needs no painted mask: t is one already.
    var world = bend(rest, t, sway(blade, t));
    if params.subtract_root != 0u {
        world.y = rest.y - mistaken_drop(blade.height, world.xz - rest.xz, t);
    }

    var shown = nearness(rest.xz);
    switch params.display {
        case SHOW_STRETCH: { shown = stretch(rest, world); }
        case SHOW_WIND: { shown = length(sheltered(sway(blade, t), rest)); }
        default: {}
    }
    let colour = blade_colour(blade, t);
    return BladePoint(project(world), world, colour, t, shown);
}

@vertex
fn grass_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> BladePoint {
    return blade_point(grow_blade(instance), vertex);
}

@fragment
fn grass_fragment(in: BladePoint) -> @location(0) vec4f {
    var colour = with_tip_glow(in);
    switch params.display {
        case SHOW_ATTENUATION, SHOW_WIND: {
            return vec4f(heat(in.shown) * mix(0.6, 1.0, in.t), 1.0);
        }
        case SHOW_STRETCH: {
            colour = mix(colour, RED, saturate(2.0 * in.shown));
        }
        default: { colour = opened(colour, 0.5 * in.shown); }
    }
    return vec4f(daylight(colour, in.world), 1.0);
}
