// right: by the angle of the lean
fn swing(rest: vec3f, offset: vec2f) -> vec3f {
    let level = held_to(offset, rest.y);
    let sine = saturate(length(offset) / max(rest.y, 1e-6));
    return vec3f(rest.x + level.x, rest.y * sqrt(1.0 - sine * sine), rest.z + level.y);
}

// wrong: the tutorial's: the root is subtracted
fn swing(rest: vec3f, offset: vec2f) -> vec3f {
    let level = held_to(offset, rest.y);
    let root = sqrt(max(rest.y * rest.y - dot(level, level), 0.0));
    return vec3f(rest.x + level.x, rest.y - root, rest.z + level.y);
}
