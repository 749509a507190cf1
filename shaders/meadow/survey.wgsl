// What is the same for every blade in a frame, worked out once.

#include "../lib/camera.wgsl"
#include "../lib/stage.wgsl"
#include "field.wgsl"

struct Survey {
    // The field is a grid of square tiles, which share out its blades.
    tiles_across: u32,
    tile_size: f32,
    // Every blade is drawn up to one distance, and none past the other.
    thinning_starts: f32,
    blades_end: f32,
    // Where the picture is taken from: the camera, or the air above it.
    eye: vec3f,
    right: vec3f,
    up: vec3f,
    forward: vec3f,
    // The way to the sun, its light, and the sky's.
    sun: vec3f,
    sunlight: vec3f,
    zenith: vec3f,
    horizon: vec3f,
}

@group(0) @binding(4) var<storage> survey: Survey;
@group(0) @binding(5) var<storage, read_write> survey_out: Survey;
@group(0) @binding(6) var<uniform> resolution: vec2f;

const TILE_BLADES = 256u;
// Blades on a square metre. Any more would only hide each other.
const MOST_DENSITY = 500.0;
// Blades end this many times further out than thinning starts.
const THINNING_SPAN = 6.25;

fn tile_corner(tile: u32) -> vec2f {
    let cell = vec2u(tile % survey.tiles_across, tile / survey.tiles_across);
    return vec2f(cell) * survey.tile_size - 0.5 * field.field_size;
}

fn blade_number(tile: u32, rank: u32) -> u32 {
    return rank * survey.tiles_across * survey.tiles_across + tile;
}

// The blades are dealt to the tiles like cards.
fn blades_in(tile: u32) -> u32 {
    let tile_count = survey.tiles_across * survey.tiles_across;
    return field.blade_count / tile_count + u32(tile < field.blade_count % tile_count);
}

// The share of the blades that is drawn at a distance.
fn share_kept(reach: f32) -> f32 {
    let nearness = min(survey.thinning_starts / reach, 1.0);
    return nearness * sqrt(nearness);
}

// 0 among the blades; 1 where the ground alone stands in for them.
fn handed_over(world: vec3f) -> f32 {
    let inside = 0.5 * field.field_size - max(abs(world.x), abs(world.z));
    let edge = 1.0 - saturate(inside / (0.04 * field.field_size));
    let reach = distance(world, camera.eye) / survey.blades_end;
    return max(edge, smoothstep(0.6, 1.0, reach) * f32(field.culling != 0u));
}

// Like project(), but with no far plane, so that the hills fit in.
fn to_clip(world: vec3f) -> vec4f {
    let offset = world - survey.eye;
    let depth = dot(offset, survey.forward);
    let x = dot(offset, survey.right) / (camera.lens * camera.aspect);
    return vec4f(x, dot(offset, survey.up) / camera.lens, depth - 0.05, depth);
}

@compute @workgroup_size(1)
fn take_survey() {
    var out: Survey;
    let side = max(field.field_size, 0.01);
    let count = clamp(f32(field.blade_count), 1.0, MOST_DENSITY * side * side);
    // A hair is taken off, or rounding might add a row of tiles.
    let across = ceil(sqrt(count / f32(TILE_BLADES)) * 0.999999);
    out.tiles_across = u32(across);
    out.tile_size = side / across;

    // Summing share_kept over the wedge that the camera sees gives
    // blades = density * wedge * spread * thinning_starts².
    let density = f32(TILE_BLADES) / (out.tile_size * out.tile_size);
    let wedge = max(2.0 * atan(camera.lens * camera.aspect), 1.5);
    let spread = 2.0 * sqrt(THINNING_SPAN) - 1.5;
    let affordable = sqrt(f32(field.budget) / (density * wedge * spread));
    // By the usual lens, so that zooming in does not multiply the blades.
    let visible = field.blade_width * resolution.y / (LENS * field.thin_below);
    out.thinning_starts = max(min(affordable, visible), 0.01);
    out.blades_end = THINNING_SPAN * out.thinning_starts;

    out.eye = camera.eye;
    out.right = camera.right;
    out.forward = camera.forward;
    if field.from_above != 0u {
        let ahead = cross(camera.right, vec3f(0.0, 1.0, 0.0));
        let span = max(out.blades_end, 6.0 * out.tile_size);
        out.eye += (vec3f(0.0, 0.8, 0.0) + 0.05 * ahead) * span;
        out.forward = normalize(0.4 * ahead - vec3f(0.0, 1.0, 0.0));
    }
    out.up = cross(out.forward, out.right);

    // A low sun shines through more air, which scatters its blue away.
    out.sun = to_sun();
    let air = 1.0 / (max(out.sun.y, 0.0) + 0.06);
    let dusk = 1.0 - smoothstep(0.05, 0.5, out.sun.y);
    out.sunlight = mix(3.6, 5.0, dusk) * exp(-air * vec3f(0.015, 0.11, 0.3));
    out.zenith = mix(vec3f(0.06, 0.23, 0.72), vec3f(0.04, 0.16, 0.32), dusk);
    out.horizon = mix(vec3f(0.52, 0.72, 0.95), vec3f(0.85, 0.45, 0.17), dusk);
    survey_out = out;
}
