// right: the whole point divided
fn depth_at(world: vec3f) -> f32 {
    let clip = camera.view_projection * vec4f(world, 1.0);
    return (clip.xyz / clip.w).z;
}

// wrong: the ray's length
fn depth_at(world: vec3f) -> f32 {
    return distance(world, camera.eye) / 200.0;
}
