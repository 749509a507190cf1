// A field of grass in one draw call: each instance is a blade, and
// the vertex stage bends it in the wind.

#include "../lib/blade.wgsl"
#include "../lib/heat.wgsl"
#include "../lib/stage.wgsl"

struct Params {
    /// What a blade shows.
    /// @ko 풀잎에 표시할 값.
    /// @choice(colour, t, segments, phase)
    /// @choice_ko(색, t, 마디, 위상)
    display: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

const SHOW_T = 1u;
const SHOW_SEGMENTS = 2u;
const SHOW_PHASE = 3u;

@vertex
fn grass_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> BladePoint {
    let blade = grow_blade(instance);
    let t = along_blade(vertex);
    let world = rest_position(blade, vertex) + sway(blade, t);
    let colour = blade_colour(blade, t);
    return BladePoint(project(world), world, colour, t, blade.phase / TAU);
}

@fragment
fn grass_fragment(in: BladePoint) -> @location(0) vec4f {
    let t = in.t;
    let segment = floor(t * f32(SEGMENTS));
    var colour = daylight(with_tip_glow(in), in.world);
    switch params.display {
        case SHOW_T: { colour = heat(t); }
        case SHOW_SEGMENTS: { colour = heat(segment / f32(SEGMENTS)); }
        case SHOW_PHASE: { colour = heat(in.shown); }
        default: {}
    }
    return vec4f(colour, 1.0);
}
