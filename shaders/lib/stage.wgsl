// The props that the techniques do not need: sky, hills, ground,
// sunlight and haze. With `props` off, none of it is drawn.

#include "camera.wgsl"
#include "clock.wgsl"
#include "noise.wgsl"

struct Stage {
    /// @group_label(Props) @group_label_ko(소품)
    /// Sky, ground, sunlight and sheep. Off leaves the bare technique.
    /// @ko 하늘, 땅, 햇빛, 양. 끄면 기법 자체만 남습니다.
    /// @toggle @default(1)
    props: u32,
    /// Where the sun stands around the horizon.
    /// @ko 해의 방위각.
    /// @angle @range(-3.1416, 3.1416) @default(-1.4)
    sun_heading: f32,
    /// How high the sun stands.
    /// @ko 해의 고도.
    /// @angle @range(0.05, 1.57) @default(0.6)
    sun_height: f32,
    /// How fast the haze thickens, per metre.
    /// @ko 1미터마다 대기가 흐려지는 정도.
    /// @range(0, 0.05) @default(0.006)
    haze: f32,
}

@group(1) @binding(9) var<uniform> stage: Stage;

const SUNLIGHT = vec3f(1.0, 0.86, 0.58);
const SKYLIGHT = vec3f(0.80, 0.88, 0.95);
const HORIZON = vec3f(0.80, 0.88, 0.92);
const ZENITH = vec3f(0.24, 0.49, 0.86);
const CLOUD = vec3f(1.0, 0.99, 0.96);
const FAR_HILL = vec3f(0.62, 0.73, 0.82);
const NEAR_HILL = vec3f(0.42, 0.59, 0.47);
const SOIL = vec3f(0.20, 0.20, 0.10);
const LUSH_TURF = vec3f(0.17, 0.36, 0.11);
const DRY_TURF = vec3f(0.36, 0.48, 0.16);
// A little under the roots, so that a flattened blade stays in sight.
const GROUND_LEVEL = -0.02;

fn to_sun() -> vec3f {
    let level = vec2f(sin(stage.sun_heading), cos(stage.sun_heading));
    let flat = level * cos(stage.sun_height);
    return vec3f(flat.x, sin(stage.sun_height), flat.y);
}

// 1 in the open, less under a drifting cloud.
fn sunshine(world: vec3f) -> f32 {
    let drift = clock.time * vec2f(0.07, 0.04);
    let cloud = value_noise(world.xz * 0.13 - drift);
    return mix(1.0, 0.45, smoothstep(0.35, 0.85, cloud));
}

fn hazy(colour: vec3f, world: vec3f) -> vec3f {
    let clear = exp(-distance(world, camera.eye) * stage.haze);
    return mix(HORIZON, colour, mix(0.45, 1.0, clear));
}

// Green warms towards yellow in the sun.
fn sunlit(colour: vec3f, sun: f32) -> vec3f {
    let warmth = max(colour.g - colour.r, 0.0) * vec3f(0.42, 0.0, 0.10);
    return colour * 0.88 * SKYLIGHT + (0.8 * colour + warmth) * SUNLIGHT * sun;
}

// Lights a thin leaf, which the sun also shines through.
fn daylight(colour: vec3f, world: vec3f) -> vec3f {
    if stage.props == 0u {
        return colour;
    }
    let face = cross(dpdx(world), dpdy(world));
    let normal = face / max(length(face), 1e-20);
    let sun = sunshine(world) * mix(0.3, 0.95, abs(dot(normal, to_sun())));
    let sheen = pow(abs(normal.y), 4.0) * vec3f(0.10, 0.10, 0.06);
    return hazy(sunlit(colour, sun) + sheen, world);
}

// The sun gets further into grass that has been pressed open, which
// is why a trail through a meadow looks pale.
fn opened(colour: vec3f, pressed: f32) -> vec3f {
    let gain = vec3f(1.7, 0.8, 1.6) * smoothstep(0.0, 0.65, pressed);
    return select(colour, colour * (1.0 + gain), stage.props != 0u);
}

// Soil close by, between the blades, and turf farther off.
fn ground(world: vec3f) -> vec3f {
    let reach = distance(world, camera.eye);
    let grain = 0.8 * (layered_noise(world.xz * 9.0) - 0.5);
    let patches = layered_noise(world.xz * 0.22);
    let turf = mix(LUSH_TURF, DRY_TURF, patches);
    let green = smoothstep(7.0, 22.0, reach);
    let colour = mix(SOIL, turf, green) * (1.0 + grain * exp(-0.06 * reach));
    return hazy(sunlit(colour, 0.7 * sunshine(world)), world);
}

fn sky(ray: vec3f) -> vec3f {
    let up = max(ray.y, 0.0);
    var colour = mix(HORIZON, ZENITH, 1.0 - exp(-4.5 * up));
    let sunward = max(dot(ray, to_sun()), 0.0);
    colour += SUNLIGHT * (0.16 * pow(sunward, 6.0) + pow(sunward, 900.0));

    let overhead = ray.xz / (up + 0.12) - clock.time * vec2f(0.02, 0.01);
    let cloud = layered_noise(overhead * 1.1);
    let cover = smoothstep(0.5, 0.72, cloud) * smoothstep(0.0, 0.12, up);
    let white = mix(CLOUD, HORIZON, smoothstep(0.66, 0.9, cloud));
    colour = mix(colour, white, 0.92 * cover);

    // Three ridges, the farthest first.
    let compass = ray.xz / max(length(ray.xz), 1e-6);
    for (var ridge = 0.0; ridge < 3.0; ridge += 1.0) {
        let shape = layered_noise(compass * (2.6 + ridge) + 9.0 * ridge);
        let top = (0.115 - 0.036 * ridge) * (shape - 0.15);
        let tint = mix(FAR_HILL, NEAR_HILL, ridge / 2.0);
        colour = mix(tint, colour, smoothstep(top - 0.001, top + 0.001, up));
    }
    return colour;
}

struct Backdrop {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn backdrop(@location(0) ndc: vec2f) -> Backdrop {
    let ray = view_ray(ndc);
    let drop = camera.eye.y - GROUND_LEVEL;
    // A ray at or above the horizon never meets the ground: solving
    // for it anyway gives a point behind the camera.
    if ray.y >= -0.0001 || drop <= 0.0 {
        return Backdrop(vec4f(sky(ray), 1.0), 1.0);
    }
    let reach = drop / -ray.y;
    let world = camera.eye + ray * reach;
    return Backdrop(vec4f(ground(world), 1.0), depth_at(world));
}
