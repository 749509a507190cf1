// What a turn of a `Repeat` costs the host, in each of the ways that it can run:
//
//     sward bench benches/repeat --size 64x64 --set swapped=200

struct Turns {
    swapped: u32,
    numbered: u32,
    copied: u32,
    drawn: u32,
    turn: u32,
    time: f32,
}

@group(0) @binding(0) var<uniform> turns: Turns;
@group(0) @binding(1) var heat: texture_2d<f32>;
@group(0) @binding(2) var heat_previous: texture_2d<f32>;
@group(0) @binding(3) var heat_out: texture_storage_2d<r32float, write>;

fn spread(at: vec2u) -> vec4f {
    return 0.5 * (textureLoad(heat_previous, at, 0) + textureLoad(heat_previous, at ^ vec2u(1), 0)) + sin(turns.time);
}

@compute @workgroup_size(8, 8)
fn swap(@builtin(global_invocation_id) id: vec3u) {
    textureStore(heat_out, id.xy, spread(id.xy));
}

@compute @workgroup_size(8, 8)
fn number(@builtin(global_invocation_id) id: vec3u) {
    textureStore(heat_out, id.xy, spread(id.xy) / f32(turns.turn + 1));
}

@compute @workgroup_size(8, 8)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    if id.x % 2 == turns.turn % 2 {
        textureStore(heat_out, id.xy, spread(id.xy));
    }
}

@fragment
fn draw(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return spread(vec2u(at.xy));
}

@fragment
fn show(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureLoad(heat, vec2u(at.xy), 0);
}
