// right: one loop, and squared distances
fn nearest_axis(here: vec2f) -> f32 {
    var least = 100.0;
    for (var k = 0; k < 9; k++) {
        let cell = floor(here) + vec2f(vec2i(k % 3, k / 3) - 1);
        let offset = cell + cell_point(cell) - here;
        least = min(least, dot(offset, offset));
    }
    return sqrt(least);
}

// wrong: the loops stop one short
fn nearest_axis(here: vec2f) -> f32 {
    var nearest = 9.0;
    for (var z = -1; z < 1; z++) {
        for (var x = -1; x < 1; x++) {
            let cell = floor(here) + vec2f(f32(x), f32(z));
            nearest = min(nearest, distance(here, cell + cell_point(cell)));
        }
    }
    return nearest;
}
