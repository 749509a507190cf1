// right: a share of the tip's swing
fn lean(t: f32) -> f32 {
    let tip = sin(params.time) * params.wind;
    return mix(0.0, tip, t * t);
}

// wrong: a stick
fn lean(t: f32) -> f32 {
    return params.wind * sin(params.time) * t;
}
