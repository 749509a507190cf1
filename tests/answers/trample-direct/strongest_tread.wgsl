// right: the winner's number first
fn strongest_tread(spot: vec2f, held: Tread) -> Tread {
    var winner = -1;
    var most = held.influence;
    for (var k = 0; k < i32(trampling.actor_count); k++) {
        let influence = influence_at(place_actor(u32(k), trampling.actors[k]), spot);
        winner = select(winner, k, influence > most);
        most = max(most, influence);
    }
    if winner < 0 {
        return held;
    }
    return Tread(away_from(place_actor(u32(winner), trampling.actors[winner]), spot), most);
}

// wrong: the last actor in reach wins
fn strongest_tread(spot: vec2f, held: Tread) -> Tread {
    var best = held;
    for (var k = 0u; k < trampling.actor_count; k++) {
        let actor = place_actor(k, trampling.actors[k]);
        if influence_at(actor, spot) > 0.0 {
            best = Tread(away_from(actor, spot), influence_at(actor, spot));
        }
    }
    return best;
}
