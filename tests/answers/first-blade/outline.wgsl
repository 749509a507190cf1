// right: a mix from the root's corner to the tip
fn outline(side: f32, t: f32) -> vec2f {
    return mix(vec2f(side * params.width, 0.0), vec2f(0.0, params.height), t);
}

// wrong: narrow at the root
fn outline(side: f32, t: f32) -> vec2f {
    return vec2f(side * params.width * t, t * params.height);
}
