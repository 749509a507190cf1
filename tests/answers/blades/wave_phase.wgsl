// right: a wave number
fn wave_phase(root: vec2f) -> f32 {
    return dot(root, vec2f(-radians(360.0) / params.wavelength, 0.0));
}

// wrong: the wave runs the other way
fn wave_phase(root: vec2f) -> f32 {
    return TAU * root.x / params.wavelength;
}
