// Draws any texture as a picture, and measures it.
//
// `source`, and `fetch`, which reads one texel of it, are
// declared to suit the texture and put before this file.

struct Request {
    // 1 for each channel that is shown.
    mask: vec4f,
    // The values that become black and white.
    low: vec4f,
    high: vec4f,
    // The texel at the picture's top left, and texels to a pixel.
    origin: vec2f,
    scale: vec2f,
    size: vec2u,
    probe: vec2u,
    slice: u32,
}

@group(0) @binding(2) var<uniform> request: Request;

const EXPONENT = vec4u(0x7f800000u);
const SIGN = vec4u(0x80000000u);
const MOST_TAPS = 4.0;
const SAMPLES = 32u;
const SHARES = 64u;

// Compilers may assume that `x != x` is false, so look at the bits.
fn is_nan(value: vec4f) -> vec4<bool> {
    return (bitcast<vec4u>(value) & ~SIGN) > EXPONENT;
}

fn is_infinite(value: vec4f) -> vec4<bool> {
    return (bitcast<vec4u>(value) & ~SIGN) == EXPONENT;
}

// Whole numbers in the same order as the floats.
fn sortable(value: vec4f) -> vec4u {
    let bits = bitcast<vec4u>(value);
    // WebGL2 cannot `select` whole numbers lane by lane.
    return bits ^ (SIGN | (vec4u(0u) - (bits >> vec4u(31u))));
}

// A pixel that covers several texels averages them, and is marked if any is.
@fragment
fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let shown = request.mask > vec4f(0.0);
    let taps = clamp(ceil(request.scale), vec2f(1.0), vec2f(MOST_TAPS));
    var sum = vec4f(0.0);
    var has_nan = false;
    var has_infinity = false;
    for (var y = 0.5; y < taps.y; y += 1.0) {
        for (var x = 0.5; x < taps.x; x += 1.0) {
            let at = request.origin + (floor(pixel.xy) + vec2f(x, y) / taps) * request.scale;
            let value = vec4f(fetch(vec3u(min(vec2u(at), request.size - 1u), request.slice)));
            has_nan = has_nan || any(is_nan(value) & shown);
            has_infinity = has_infinity || any(is_infinite(value) & shown);
            let level = saturate((value - request.low) / (request.high - request.low));
            sum += select(vec4f(0.0), level, shown);
        }
    }
    // Stripes, because a value can be magenta too.
    let stripe = f32((u32(pixel.x) + u32(pixel.y)) % 12u < 9u);
    if has_nan {
        return vec4f(stripe, 0.0, stripe, 1.0);
    }
    if has_infinity {
        return vec4f(0.0, stripe, stripe, 1.0);
    }
    let mean = sum / (taps.x * taps.y);
    let is_grey = dot(request.mask, vec4f(1.0)) == 1.0;
    return vec4f(select(mean.rgb, vec3f(dot(mean, request.mask)), is_grey), 1.0);
}

// Three squares, in each of which a pixel takes a share of the texels: their lowest values, their highest, and how many
// are not finite. All zeros means that nothing was seen, so the lowest is kept as the highest of its complements.
// Below those lies an even grid of texels, by which a few extreme values are told from the rest.
@fragment
fn survey(@builtin(position) pixel: vec4f) -> @location(0) vec4u {
    let share = vec2u(pixel.xy) % SHARES;
    let square = u32(pixel.y) / SHARES;
    if square == 3u {
        let index = share.y * SHARES + share.x;
        let at = (2u * vec2u(index % SAMPLES, index / SAMPLES) + 1u) * request.size / (2u * SAMPLES);
        return bitcast<vec4u>(vec4f(fetch(vec3u(at, request.slice))));
    }
    var highest = vec4u(0u);
    var counts = vec4u(0u);
    for (var y = share.y; y < request.size.y; y += SHARES) {
        for (var x = share.x; x < request.size.x; x += SHARES) {
            let value = vec4f(fetch(vec3u(x, y, request.slice)));
            let is_finite = vec4u((bitcast<vec4u>(value) & ~SIGN) < EXPONENT);
            highest = max(highest, is_finite * select(sortable(value), ~sortable(value), square == 0u));
            counts += vec4u(u32(any(is_nan(value))), u32(any(is_infinite(value))), 0u, 0u);
        }
    }
    return select(highest, counts, square == 2u);
}

@fragment
fn probe() -> @location(0) vec4u {
    return bitcast<vec4u>(fetch(vec3u(request.probe, request.slice)));
}
