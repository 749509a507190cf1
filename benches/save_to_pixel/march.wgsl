// A snowman, marched with normals and soft shadows. It stands in one corner
// of the picture, so that a software adapter spends its time on compiling.

const CORNER = 128.0;
const EYE = vec3f(0.0, 1.0, -3.5);
const SUN = vec3f(-0.48, 0.8, -0.36);

fn melt(a: f32, b: f32, width: f32) -> f32 {
    let share = saturate(0.5 + 0.5 * (b - a) / width);
    return mix(b, a, share) - width * share * (1.0 - share);
}

fn distance_at(at: vec3f) -> f32 {
    let body = distance(at, vec3f(0.0, 0.5, 0.0)) - 0.6 - 0.05 * {FRESH};
    let head = distance(at, vec3f(0.0, 1.35, 0.0)) - 0.35;
    let scarf = length(vec2f(length(at.xz) - 0.3, at.y - 1.1)) - 0.08;
    let hat = length(max(abs(at - vec3f(0.0, 1.8, 0.0)) - 0.17, vec3f(0.0))) - 0.03;
    return min(melt(melt(body, head, 0.1), at.y, 0.3), min(scarf, hat));
}

fn normal_at(at: vec3f) -> vec3f {
    let here = distance_at(at);
    return normalize(vec3f(
        distance_at(at + vec3f(0.001, 0.0, 0.0)) - here,
        distance_at(at + vec3f(0.0, 0.001, 0.0)) - here,
        distance_at(at + vec3f(0.0, 0.0, 0.001)) - here,
    ));
}

fn sunshine_at(at: vec3f) -> f32 {
    var sunshine = 1.0;
    var reach = 0.1;
    while reach < 2.5 && sunshine > 0.02 {
        let clearance = distance_at(at + SUN * reach);
        sunshine = min(sunshine, 6.0 * clearance / reach);
        reach += max(clearance, 0.25);
    }
    return saturate(sunshine);
}

fn march(ray: vec3f) -> f32 {
    var reach = 0.0;
    for (var step = 0; step < 24; step++) {
        let clearance = distance_at(EYE + ray * reach);
        if clearance < 0.004 || reach > 9.0 {
            break;
        }
        reach += clearance;
    }
    return reach;
}

fn shade_at(pixel: vec2f) -> f32 {
    if any(pixel > vec2f(CORNER)) {
        return 0.0;
    }
    let ray = normalize(vec3f(vec2f(1.0, -1.0) * (pixel / CORNER - 0.5), 1.0));
    let reach = march(ray);
    let at = EYE + ray * reach;
    let normal = normal_at(at);
    let matte = saturate(dot(normal, SUN)) * sunshine_at(at);
    let glint = pow(max(dot(normal, normalize(SUN - ray)), 0.001), 24.0);
    return saturate((0.15 + matte + glint) * exp(-0.1 * reach));
}
