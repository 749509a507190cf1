// Simplex noise in about -1..1. The shader defines `noise_simplex_2d_hash`, from a vec2f to a vec2f in 0..1.

// What one corner of the skewed grid adds at a place.
fn toy_simplex_corner_2d(place: vec2f, corner: vec2f) -> f32 {
    let away = place - corner + (corner.x + corner.y) * 0.211324865;
    let closeness = max(0.5 - dot(away, away), 0.0);
    let slope = 2.0 * noise_simplex_2d_hash(corner + 1.0) - 1.0;
    return closeness * closeness * closeness * closeness * dot(away, slope);
}

fn noise_simplex_2d(place: vec2f) -> f32 {
    let skewed = place + (place.x + place.y) * 0.366025404;
    let cell = floor(skewed);
    let within = skewed - cell;
    let side = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), within.x >= within.y);
    let ends = toy_simplex_corner_2d(place, cell) + toy_simplex_corner_2d(place, cell + 1.0);
    return 70.0 * (ends + toy_simplex_corner_2d(place, cell + side));
}
