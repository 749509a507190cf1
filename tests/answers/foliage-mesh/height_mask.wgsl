// right: by index
fn height_mask(in: MeshVertex) -> f32 {
    let painted = in.colour;
    return painted[0];
}

// wrong: the wrong channel
fn height_mask(in: MeshVertex) -> f32 {
    return in.colour.g;
}
