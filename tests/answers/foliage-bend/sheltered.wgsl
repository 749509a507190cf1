// right: a mix towards no wind
fn sheltered(wind: vec3f, rest: vec3f) -> vec3f {
    return mix(wind, vec3f(0.0), nearness(vec2f(rest.x, rest.z)) * foliage.shelter);
}

// wrong: windy only under the actors
fn sheltered(wind: vec3f, rest: vec3f) -> vec3f {
    return wind * foliage.shelter * nearness(rest.xz);
}
