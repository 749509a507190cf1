// right: measured from the map's corner
fn tread_at(spot: vec2f) -> Tread {
    let from_corner = spot + params.map_area / 2.0;
    let held = textureSampleLevel(trample_map, linear_clamp, from_corner / params.map_area, 0.0);
    return Tread(held.xy, held.z);
}

// wrong: the origin is taken for the map's corner
fn tread_at(spot: vec2f) -> Tread {
    let texel = textureSampleLevel(trample_map, linear_clamp, spot / params.map_area, 0.0);
    return Tread(texel.rg, texel.b);
}
