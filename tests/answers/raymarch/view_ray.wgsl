// right: the basis as a matrix
fn view_ray(ndc: vec2f) -> vec3f {
    let basis = mat3x3f(camera.right, camera.up, camera.forward);
    return basis * normalize(vec3f(ndc.x * camera.aspect, ndc.y, 1.0 / LENS));
}

// wrong: no aspect
fn view_ray(ndc: vec2f) -> vec3f {
    return normalize(camera.forward + (ndc.x * camera.right + ndc.y * camera.up) * LENS);
}
