// right: the cosine as a shifted sine
fn sun_centre(time: f32) -> vec2f {
    let x = 0.6 * sin(time * params.sun_speed + radians(90.0));
    let y = 0.6 * sin(time * params.sun_speed);
    return vec2f(x, y);
}

// wrong: the speed on show, typed in
fn sun_centre(time: f32) -> vec2f {
    return 0.6 * vec2f(cos(0.5 * time), sin(0.5 * time));
}
