// right: weights in place of mix
fn sky(point: vec2f) -> vec3f {
    return 0.5 * (params.high_sky * (1.0 + point.y) + params.low_sky * (1.0 - point.y));
}

// wrong: y is not brought into 0..1
fn sky(point: vec2f) -> vec3f {
    return mix(params.low_sky, params.high_sky, point.y);
}
