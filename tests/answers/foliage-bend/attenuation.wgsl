// right: trampling's influence
fn attenuation(actor: Actor, spot: vec2f) -> f32 {
    return 1.0 - smoothstep(0.0, actor.radius, length(spot - actor.position));
}

// wrong: not rounded off
fn attenuation(actor: Actor, spot: vec2f) -> f32 {
    return 1.0 - saturate(distance(spot, actor.position) / actor.radius);
}
