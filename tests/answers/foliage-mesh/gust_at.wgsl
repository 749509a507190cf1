// right: scrolled in the texture's own units
fn gust_at(spot: vec2f) -> vec2f {
    let scroll = clock.time * (params.gust_velocity / params.gust_size);
    return textureSampleLevel(wind_noise, repeating, spot / params.gust_size - scroll, 0.0).xy;
}

// wrong: against the wind
fn gust_at(spot: vec2f) -> vec2f {
    let uv = (spot + params.gust_velocity * clock.time) / params.gust_size;
    return textureSampleLevel(wind_noise, repeating, uv, 0.0).rg;
}
