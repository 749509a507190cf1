// right: by way of uv
fn seen_from_above(spot: vec2f) -> vec4f {
    let uv = spot / params.map_area + 0.5;
    return vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
}

// wrong: mirrored
fn seen_from_above(spot: vec2f) -> vec4f {
    return vec4f(2.0 * spot / params.map_area, 0.0, 1.0);
}
