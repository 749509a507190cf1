// right: the cubic written out
fn influence_at(actor: Actor, spot: vec2f) -> f32 {
    let k = max(1.0 - length(actor.position - spot) / actor.radius, 0.0);
    return k * k * (3.0 - 2.0 * k);
}

// wrong: a straight line
fn influence_at(actor: Actor, spot: vec2f) -> f32 {
    return 1.0 - saturate(distance(spot, actor.position) / actor.radius);
}
