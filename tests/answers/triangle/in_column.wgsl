// right: from the left edge, by a column's width
fn in_column(point: vec2f, instance: u32) -> vec2f {
    let width = 2.0 / f32(params.copies);
    return vec2f(-1.0 + width * (f32(instance) + 0.5 + 0.5 * point.x), point.y);
}

// wrong: a division of whole numbers
fn in_column(point: vec2f, instance: u32) -> vec2f {
    let middle = f32((2u * instance + 1u) / params.copies) - 1.0;
    return vec2f(middle + point.x / f32(params.copies), point.y);
}
