// right: a mix of two radii, and one condition
fn radius_at(height: f32) -> f32 {
    return mix(cones.cone_radius, cones.cone_radius * (1.0 - cones.taper), height);
}
fn in_grass(at: vec3f) -> bool {
    let gap = nearest_axis(cones.frequency * (wind_shift(at) + at.xz)) - radius_at(at.y);
    return at.y >= 0.0 && at.y <= 1.0 && gap < 0.0;
}

// wrong: the taper on show, typed in
fn radius_at(height: f32) -> f32 {
    return cones.cone_radius * (1.0 - height);
}
fn in_grass(at: vec3f) -> bool {
    return at.y >= 0.0 && at.y <= 1.0 && nearest_axis((at.xz + wind_shift(at)) * cones.frequency) < radius_at(at.y);
}
