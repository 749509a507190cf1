// right: by how far it has to fall
fn cross_slab(eye: vec3f, ray: vec3f) -> Span {
    let falling = abs(ray.y);
    if eye.y <= 1.0 {
        return Span(0.0, eye.y / falling);
    }
    return Span((eye.y - 1.0) / falling, eye.y / falling);
}

// wrong: starts behind an eye that is in the slab
fn cross_slab(eye: vec3f, ray: vec3f) -> Span {
    return Span((1.0 - eye.y) / ray.y, -eye.y / ray.y);
}

// wrong: the signs, for a ray that falls
fn cross_slab(eye: vec3f, ray: vec3f) -> Span {
    return Span(max((eye.y - 1.0) / ray.y, 0.0), eye.y / ray.y);
}
