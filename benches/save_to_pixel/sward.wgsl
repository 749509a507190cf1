{SHADER}

@fragment
fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return colour_at(at.xy);
}
