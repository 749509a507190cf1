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
    /// Metres between the wind's waves. 0 leaves each blade its own phase.
    /// @ko 바람 물결의 간격(미터). 0이면 풀잎마다 제 위상을 씁니다.
    /// @range(0, 12)
    wavelength: f32,
}

@group(0) @binding(0) var<uniform> params: Params;

const SHOW_T = 1u;
const SHOW_SEGMENTS = 2u;
const SHOW_PHASE = 3u;

// Grass further along x lags behind, so the waves travel that way.
fn wave_phase(root: vec2f) -> f32 {
    return -TAU * root.x / params.wavelength;
}

@vertex
fn grass_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> BladePoint {
    var blade = grow_blade(instance);
    if params.wavelength > 0.0 {
        blade.phase = wave_phase(blade.root);
    }
    let t = along_blade(vertex);
    let world = rest_position(blade, vertex) + sway(blade, t);
    let colour = blade_colour(blade, t);
    let turn = fract(blade.phase / TAU);
    return BladePoint(project(world), world, colour, t, turn);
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
