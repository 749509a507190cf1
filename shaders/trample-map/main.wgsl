// Trampling through a map. Each tick, a compute pass fades the map
// and stamps the actors into it. A vertex then needs one lookup,
// however many actors there are, and the map remembers their trails.
//
// A texel holds the way the grass falls (r, g) and how far (b).

#include "../lib/trample.wgsl"

struct Params {
    /// @group_label(Map) @group_label_ko(맵)
    /// Texels along one side of the map.
    /// @ko 밟힘맵 한 변의 텍셀 수.
    /// @range(16, 2048) @log @default(256)
    map_size: u32,
    /// The side of the square that the map covers, in metres.
    /// @ko 밟힘맵이 덮는 정사각형의 한 변(미터).
    /// @range(8, 128) @default(64)
    map_area: f32,
    /// How much influence fades in one second.
    /// @ko 1초 동안 회복되는 밟힘 세기.
    /// @range(0.05, 5) @log @default(1.2)
    recovery: f32,
}

@group(0) @binding(0) var<uniform> params: Params;

// Core WebGPU cannot read and write one rgba16float texture in a
// pass. So read last tick's copy, and write this tick's.
@group(0) @binding(1) var trample_map_previous: texture_2d<f32>;
@group(0) @binding(2)
var trample_map_out: texture_storage_2d<rgba16float, write>;

@group(0) @binding(3) var trample_map: texture_2d<f32>;
@group(0) @binding(4) var linear_clamp: sampler;

// Below about 0.015 a second, a tick's fade is too small for a
// 16-bit float to notice, and a trail would stay for ever.
const SLOWEST_RECOVERY = 0.02;

// Where on the ground a texel's centre lies.
fn texel_spot(texel: vec2u, size: vec2u) -> vec2f {
    let uv = (vec2f(texel) + 0.5) / vec2f(size);
    return (uv - 0.5) * params.map_area;
}

// A tread, one tick later.
fn faded(before: Tread) -> Tread {
    let fade = max(params.recovery, SLOWEST_RECOVERY) * clock.delta_time;
    return Tread(before.away, max(before.influence - fade, 0.0));
}

// Writes this tick's texel from last tick's and the actors.
fn stamp_texel(texel: vec2u, spot: vec2f) {
    let before = textureLoad(trample_map_previous, texel, 0);
    let held = faded(Tread(before.rg, before.b));
    let tread = strongest_tread(spot, held);
    let after = vec4f(tread.away, tread.influence, 1.0);
    textureStore(trample_map_out, texel, after);
}

@compute @workgroup_size(8, 8)
fn stamp(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(trample_map_out);
    if any(id.xy >= size) {
        return;
    }
    stamp_texel(id.xy, texel_spot(id.xy, size));
}

// What the map holds for a spot on the ground.
fn tread_at(spot: vec2f) -> Tread {
    let uv = spot / params.map_area + 0.5;
    // A vertex has no neighbours to choose a mip level from.
    let texel = textureSampleLevel(trample_map, linear_clamp, uv, 0.0);
    return Tread(texel.rg, texel.b);
}

@vertex
fn grass_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> BladePoint {
    let blade = grow_blade(instance);
    return trodden_point(blade, vertex, tread_at(blade.root));
}
