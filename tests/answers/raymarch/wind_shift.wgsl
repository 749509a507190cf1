// right: the size first
fn wind_shift(at: vec3f) -> vec2f {
    let size = at.y * at.y * (cones.wind * SWAY);
    return vec2f(size * sin(1.2 * clock.time + 0.6 * at.z), size * cos(clock.time + 0.6 * at.x));
}

// wrong: the height is not squared
fn wind_shift(at: vec3f) -> vec2f {
    return vec2f(sin(clock.time * 1.2 + at.z * 0.6), cos(clock.time + at.x * 0.6)) * SWAY * cones.wind * at.y;
}
