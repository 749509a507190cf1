// right: by the point nearest to the centre
fn enter_ball(ray: vec3f, centre: vec3f, radius: f32) -> f32 {
    let along = dot(ray, centre);
    let aside = distance(along * ray, centre);
    if aside > radius {
        return -1.0;
    }
    return along - sqrt(radius * radius - aside * aside);
}

// wrong: the far root
fn enter_ball(ray: vec3f, centre: vec3f, radius: f32) -> f32 {
    let b = dot(centre, ray);
    let discriminant = b * b - dot(centre, centre) + radius * radius;
    return select(-1.0, b + sqrt(abs(discriminant)), discriminant >= 0.0);
}
