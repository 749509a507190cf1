// Where two pictures differ, from red to yellow, over a faint copy of the second.

@group(0) @binding(0) var first: texture_2d<f32>;
@group(0) @binding(1) var second: texture_2d<f32>;

@fragment
fn paint(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let wanted = textureLoad(second, vec2u(place.xy), 0).rgb;
    let gaps = abs(textureLoad(first, vec2u(place.xy), 0).rgb - wanted);
    let gap = max(gaps.r, max(gaps.g, gaps.b));
    // What a task's verdict takes for the same.
    if gap < 2.5 / 255.0 {
        return vec4f(vec3f(0.05 + 0.06 * (wanted.r + wanted.g + wanted.b)), 1.0);
    }
    return vec4f(mix(vec3f(0.7, 0.1, 0.15), vec3f(1.0, 0.9, 0.3), sqrt(gap)), 1.0);
}
