// right: bits and a branch
fn place_of(vertex: u32) -> Place {
    var place = Place(-1.0, f32(vertex >> 1u) * (1.0 / f32(params.segments)));
    if (vertex & 1u) == 1u {
        place.side = 1.0;
    }
    return place;
}

// wrong: halved after the conversion, so the right edge is higher
fn place_of(vertex: u32) -> Place {
    return Place(f32(vertex % 2u) * 2.0 - 1.0, f32(vertex) / 2.0 / f32(params.segments));
}
