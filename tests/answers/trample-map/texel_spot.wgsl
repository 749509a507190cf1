// right: from the map's corner, by a texel's width
fn texel_spot(texel: vec2u, size: vec2u) -> vec2f {
    let width = params.map_area / vec2f(size);
    return -0.5 * params.map_area + width * vec2f(texel) + 0.5 * width;
}

// wrong: the texel's corner
fn texel_spot(texel: vec2u, size: vec2u) -> vec2f {
    return (vec2f(texel) / vec2f(size) - 0.5) * params.map_area;
}
