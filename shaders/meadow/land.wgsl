// The land, and what the grass on one spot of it has in common.

#include "light.wgsl"
#include "trample.wgsl"

fn wave(spot: vec2f, angle: f32, length: f32, phase: f32) -> f32 {
    return sin(dot(spot, heading(angle)) * TAU / length + phase);
}

// Level in the middle, where the sheep walk, and wilder further out.
fn land_height(spot: vec2f) -> f32 {
    let out = length(spot);
    let rolls = wave(spot, 0.3, 97.0, 2.2) + wave(spot, 1.9, 131.0, 5.3)
        + 0.35 * wave(spot, 1.0, 43.0, 1.0);
    let downs = wave(spot, 2.6, 610.0, 0.5) + wave(spot, 0.9, 430.0, 4.4);
    let peaks = wave(spot, 2.2, 2900.0, 1.0) + 0.6 * wave(spot, 0.1, 1300.0, 0.0)
        + 0.25 * wave(spot, 2.9, 530.0, 2.0);
    return field.hills * (
        2.0 * rolls * smoothstep(4.0, 70.0, out)
        + 11.0 * (downs + 0.6) * smoothstep(90.0, 600.0, out)
        + 85.0 * (peaks + 1.6) * smoothstep(900.0, 3000.0, out)
    );
}

// The cosine of the angle between the land's normal and the sun.
fn land_facing(world: vec3f) -> f32 {
    let east = land_height(world.xz + vec2f(0.5, 0.0));
    let north = land_height(world.xz + vec2f(0.0, 0.5));
    return dot(normalize(vec3f(world.y - east, 0.5, world.y - north)), survey.sun);
}

// 0 in a lull and 1 in a gust. The noise slides along with the wind,
// and is stretched across it into fronts.
fn gust_at(spot: vec2f) -> f32 {
    let downwind = heading(field.wind_heading);
    let along = dot(spot, downwind) - clock.time * field.gust_speed;
    let across = dot(spot, vec2f(downwind.y, -downwind.x));
    let at = vec2f(along, 0.5 * across) / max(field.gust_size, 0.1);
    return smoothstep(-0.6, 0.9, noise(at).x);
}

// A dead blade, or the pale underside of a trodden one.
fn straw_colour() -> vec3f {
    return to_linear(field.dry_colour) * vec3f(1.35, 1.2, 2.4);
}

struct Turf {
    // Its height, against the field's average.
    growth: f32,
    colour: vec3f,
    // The share of the sunlight that reaches it.
    sunshine: f32,
    gust: f32,
}

fn turf_at(world: vec3f, facing: f32) -> Turf {
    // Detail smaller than a pixel would only sparkle.
    let pixel = 2.0 * camera.lens * distance(world, survey.eye) / resolution.y;
    let detail = 1.0 - smoothstep(0.05, 0.35, pixel);
    let patches = noise(world.xz / 37.0);
    // One noise shifts the other, or it would be seen to repeat.
    let at = world.xz / 2.6 + patches.zw;
    let tussocks = noise(at) * detail;

    let mottle = 0.2 * tussocks.z - 0.25 * tussocks.y;
    let dryness = saturate(0.35 + 0.5 * patches.y + mottle);
    let colour = to_linear(mix(field.lush_colour, field.dry_colour, dryness));

    // Taller grass on the sunny side casts a shadow, as does a hill.
    let sunward = noise(at + 0.2 * survey.sun.xz).y * detail;
    let low_sun = 1.0 / (survey.sun.y + 0.15);
    let open = saturate(0.85 + 0.5 * (tussocks.y - sunward) * low_sun);
    let slope = clamp((facing + 0.15) * low_sun, 0.0, 1.3);
    let sunshine = open * slope * cloud_shadow(world);

    let gust = mix(gust_at(world.xz), 0.4, smoothstep(0.2, 1.0, pixel));
    return Turf(1.0 + 0.35 * tussocks.y, colour, sunshine, gust);
}
