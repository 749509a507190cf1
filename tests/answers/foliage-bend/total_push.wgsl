// right: counted down
fn total_push(at: vec3f) -> vec3f {
    var sum: vec3f;
    var left = foliage.actor_count;
    while left > 0u {
        left--;
        sum += foliage.strength * actor_push(left, at);
    }
    return sum;
}

// wrong: assigned, not added
fn total_push(at: vec3f) -> vec3f {
    var total = vec3f(0.0);
    for (var k = 0u; k < foliage.actor_count; k++) {
        total = actor_push(k, at);
    }
    return total * foliage.strength;
}
