// right: a half-life, and a quotient
fn envelope(age: f32) -> f32 {
    return exp2(-age * params.damping / log(2.0));
}
fn spring(age: f32) -> f32 {
    return cos(age * params.springiness) / exp(age * params.damping);
}

// wrong: a sine, which starts upright
fn envelope(age: f32) -> f32 {
    return exp(-params.damping * age);
}
fn spring(age: f32) -> f32 {
    return envelope(age) * sin(params.springiness * age);
}
