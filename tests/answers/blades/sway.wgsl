// right: both sines in one vector
fn sway(blade: Blade, t: f32) -> vec3f {
    let sines = sin(grass.wind_speeds * clock.time + blade.phase * vec2f(1.0, 1.7));
    let amount = t * t * grass.wind * dot(sines, vec2f(0.5, 0.5 * grass.flutter));
    return amount * vec3f(grass.wind_direction.x, 0.0, grass.wind_direction.y);
}

// wrong: t is not squared
fn sway(blade: Blade, t: f32) -> vec3f {
    let angle = clock.time * grass.wind_speeds;
    let wave = (sin(angle.x + blade.phase) + grass.flutter * sin(angle.y + 1.7 * blade.phase)) / 2.0;
    let level = grass.wind_direction * wave * grass.wind * t;
    return vec3f(level.x, 0.0, level.y);
}
