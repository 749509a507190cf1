// right: a branch, and no floor under the recovery
fn faded(before: Tread) -> Tread {
    var after = before;
    after.influence -= clock.delta_time * params.recovery;
    if after.influence < 0.0 {
        after.influence = 0.0;
    }
    return after;
}

// wrong: the tutorial's 0.02 a frame
fn faded(before: Tread) -> Tread {
    return Tread(before.away, max(before.influence - 0.02, 0.0));
}
