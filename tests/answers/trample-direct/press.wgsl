// right: one component at a time
fn press(blade: Blade, t: f32, tread: Tread) -> vec3f {
    let amount = t * tread.influence;
    var moved: vec3f;
    moved.x = amount * trampling.push * tread.away.x;
    moved.z = amount * trampling.push * tread.away.y;
    moved.y -= amount * trampling.flatten * blade.height;
    return moved;
}

// wrong: the ground's y is taken for the world's
fn press(blade: Blade, t: f32, tread: Tread) -> vec3f {
    return vec3f(tread.away * trampling.push, -blade.height * trampling.flatten) * tread.influence * t;
}
