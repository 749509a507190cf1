// right: branches
fn corner(vertex: u32) -> vec2f {
    let s = params.size;
    if vertex == 0u {
        return vec2f(-s, -s);
    }
    if vertex == 1u {
        return vec2f(s, -s);
    }
    return vec2f(0.0, s);
}

// wrong: two corners swapped, and their colours with them
fn corner(vertex: u32) -> vec2f {
    return array(vec2f(-1, -1), vec2f(0, 1), vec2f(1, -1))[vertex] * params.size;
}
