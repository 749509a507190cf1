// right: from a point above the actor
fn push_from(actor: Actor, spot: vec2f, dip: f32) -> vec3f {
    let away = vec3f(spot.x, 0.0, spot.y) - vec3f(actor.position.x, dip, actor.position.y);
    return attenuation(actor, spot) / length(away) * away;
}

// wrong: not normalised
fn push_from(actor: Actor, spot: vec2f, dip: f32) -> vec3f {
    let away = spot - actor.position;
    return vec3f(away.x, -dip, away.y) * attenuation(actor, spot);
}
