// right: the point moved twice, less where it began
fn bend_offset(rest: vec3f, mask: f32, wind: vec3f) -> vec3f {
    var at = rest + sheltered(wind, rest);
    at += mask * total_push(at);
    return at - rest;
}

// wrong: no mask
fn bend_offset(rest: vec3f, mask: f32, wind: vec3f) -> vec3f {
    let breeze = sheltered(wind, rest);
    return breeze + total_push(rest + breeze);
}
