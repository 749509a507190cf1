// right: the fresh tread apart from the old one
fn stamp_texel(texel: vec2u, spot: vec2f) {
    let last = textureLoad(trample_map_previous, texel, 0);
    let old = faded(Tread(last.xy, last.z));
    let fresh = strongest_tread(spot, Tread(vec2f(0.0), 0.0));
    let both = array(vec3f(old.away, old.influence), vec3f(fresh.away, fresh.influence));
    textureStore(trample_map_out, texel, vec4f(both[u32(fresh.influence > old.influence)], 1.0));
}

// wrong: remembered, and never faded
fn stamp_texel(texel: vec2u, spot: vec2f) {
    let before = textureLoad(trample_map_previous, texel, 0);
    let tread = strongest_tread(spot, Tread(before.rg, before.b));
    textureStore(trample_map_out, texel, vec4f(tread.away, tread.influence, 1.0));
}
