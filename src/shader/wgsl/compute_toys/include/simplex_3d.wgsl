// Simplex noise in about -1..1. The shader defines `noise_simplex_3d_hash`, from a vec3f to a vec3f in 0..1.

// What one corner of the skewed grid adds at a place.
fn toy_simplex_corner_3d(place: vec3f, corner: vec3f) -> f32 {
    let away = place - corner + (corner.x + corner.y + corner.z) / 6.0;
    let closeness = max(0.6 - dot(away, away), 0.0);
    let slope = noise_simplex_3d_hash(corner + 1.0) - 0.5;
    return closeness * closeness * closeness * closeness * dot(away, slope);
}

fn noise_simplex_3d(place: vec3f) -> f32 {
    let skewed = place + (place.x + place.y + place.z) / 3.0;
    let cell = floor(skewed);
    let within = skewed - cell;
    // The way through the cell takes the axis of the largest part first. Each counts how many others it beats.
    let xy = f32(within.x >= within.y);
    let xz = f32(within.x >= within.z);
    let yz = f32(within.y >= within.z);
    let rank = vec3f(xy + xz, 1.0 - xy + yz, 2.0 - xz - yz);
    let ends = toy_simplex_corner_3d(place, cell) + toy_simplex_corner_3d(place, cell + 1.0);
    let second = toy_simplex_corner_3d(place, cell + step(vec3f(2.0), rank));
    return 52.0 * (ends + second + toy_simplex_corner_3d(place, cell + step(vec3f(1.0), rank)));
}
