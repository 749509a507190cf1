// right: the channels one by one
fn grass_green() -> vec3f {
    var colour = vec3f(0.0);
    colour.r = 30.0 / 100.0;
    colour.g = 2.0 * colour.r;
    colour.b = 0.2;
    return colour;
}

// wrong: percentages as they are
fn grass_green() -> vec3f {
    return vec3f(30.0, 60.0, 20.0);
}
