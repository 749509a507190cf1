// right: the remainder taken off
fn banded(colour: vec3f) -> vec3f {
    let n = f32(params.shades);
    return colour - fract(n * colour) / n;
}

// wrong: rounded to the nearest
fn banded(colour: vec3f) -> vec3f {
    return round(colour * f32(params.shades)) / f32(params.shades);
}
