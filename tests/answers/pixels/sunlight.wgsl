// right: the cubic written out
fn sunlight(point: vec2f, centre: vec2f) -> f32 {
    let k = clamp(2.0 - length(centre - point) / params.sun_radius, 0.0, 1.0);
    return k * k * (3.0 - 2.0 * k);
}

// wrong: the curve rises
fn sunlight(point: vec2f, centre: vec2f) -> f32 {
    return smoothstep(params.sun_radius, 2.0 * params.sun_radius, distance(point, centre));
}
