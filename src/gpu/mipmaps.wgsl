// Makes a mip level from the one above it, or copies one.
//
// `source`, which is one level, and `fetch`, which reads one texel
// of it, are declared to suit the texture and put before this file.

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) layer: u32,
}

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> Corner {
    let clip = select(vec2f(-1.0), vec2f(3.0), vec2u(vertex % 3u) == vec2u(1u, 2u));
    return Corner(vec4f(clip, 0.0, 1.0), vertex / 3u);
}

// Along an odd side a texel covers parts of three, so that none is left out.
@fragment
fn average(corner: Corner) -> @location(0) vec4f {
    let size = textureDimensions(source);
    let span = vec2f(size) / vec2f(max(size / 2u, vec2u(1u)));
    let start = floor(corner.position.xy) * span;
    let first = 2u * vec2u(corner.position.xy);
    let taps = min(size, 2u + size % 2u);
    var sum = vec4f(0.0);
    for (var y = 0u; y < taps.y; y++) {
        for (var x = 0u; x < taps.x; x++) {
            let at = first + vec2u(x, y);
            let share = (min(vec2f(at + 1u), start + span) - max(vec2f(at), start)) / span;
            sum += share.x * share.y * fetch(vec3u(at, corner.layer));
        }
    }
    return sum;
}

@fragment
fn same(corner: Corner) -> @location(0) vec4f {
    return fetch(vec3u(vec2u(corner.position.xy), corner.layer));
}

@fragment
fn same_depth(corner: Corner) -> @builtin(frag_depth) f32 {
    return fetch(vec3u(vec2u(corner.position.xy), corner.layer)).x;
}
