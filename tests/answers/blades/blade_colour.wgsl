// right: the mixes written out
fn blade_colour(blade: Blade, t: f32) -> vec3f {
    var colour = grass.root_colour + t * (grass.tip_colour - grass.root_colour);
    colour *= t + (1.0 - t) * grass.root_light;
    return colour * mix(grass.brightness.x, grass.brightness.y, blade.variation);
}

// wrong: no shade at the root
fn blade_colour(blade: Blade, t: f32) -> vec3f {
    return mix(grass.root_colour, grass.tip_colour, t) * mix(grass.brightness.x, grass.brightness.y, blade.variation);
}
