// right: by what the fog lets through
fn develop(colour: vec3f, ray: vec3f, reach: f32) -> vec3f {
    let clear = mix(1.0, exp(-cones.fog * reach), cones.fog_limit);
    return pow(colour * clear + sky_colour(ray) * (1.0 - clear), vec3f(cones.gamma));
}

// wrong: the gamma inverted
fn develop(colour: vec3f, ray: vec3f, reach: f32) -> vec3f {
    let fog = cones.fog_limit * (1.0 - exp(-cones.fog * reach));
    return pow(mix(colour, sky_colour(ray), fog), vec3f(1.0 / cones.gamma));
}
