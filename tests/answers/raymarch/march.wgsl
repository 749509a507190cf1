// right: a counted loop that multiplies
fn march(eye: vec3f, ray: vec3f, start: f32, stride: f32) -> Stop {
    for (var i = 0; i < params.steps; i++) {
        let reach = start + f32(i) * stride;
        let at = eye + reach * ray;
        let is_hit = in_grass(at);
        if is_hit || at.y <= 0.0 {
            return Stop(reach, is_hit, i + 1);
        }
    }
    return Stop(start + f32(params.steps) * stride, false, params.steps);
}

// wrong: the last hit, not the first
fn march(eye: vec3f, ray: vec3f, start: f32, stride: f32) -> Stop {
    var stop = Stop(start + f32(params.steps) * stride, false, params.steps);
    for (var i = 0; i < params.steps; i++) {
        let reach = start + f32(i) * stride;
        if in_grass(eye + ray * reach) {
            stop = Stop(reach, true, i + 1);
        }
    }
    return stop;
}
