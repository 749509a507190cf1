// From a blade to its triangles and their colour.

#include "plant.wgsl"

const NEAR_SEGMENTS = 9u;
const MIDDLE_SEGMENTS = 3u;
// One half of a blade is this much lighter, and the other darker.
const FOLD = 0.07;

// Light is worked out for each vertex. Small triangles are slowed by
// every number that they hand to the fragment stage, so here are three.
struct PlainPoint {
    @builtin(position) clip: vec4f,
    // With MSAA, centroid keeps a thin blade's values inside its edges.
    @location(0) @interpolate(perspective, centroid) colour: vec3f,
}

// Only a near blade is wide enough to show a fold down its middle.
struct BladePoint {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) colour: vec3f,
    // -1 to 1, from edge to edge.
    @location(1) @interpolate(perspective, centroid) side: f32,
}

fn blade_point(blade: Blade, vertex: u32, segments: u32) -> BladePoint {
    // Morphing slides the joints along the curve until only every
    // third is left, and that is the next level of detail exactly.
    let joint = vertex / 2u;
    let coarser = (joint + 1u) / 3u * 3u;
    let along = mix(f32(joint), f32(coarser), blade.morph) / f32(segments);
    // A lone triangle is spent on the top of the curve, which shows.
    let lone = f32(segments == 1u) + f32(segments == MIDDLE_SEGMENTS) * blade.morph;
    let t = mix(0.3 * lone, 1.0, along);
    let side = (f32(vertex % 2u) * 2.0 - 1.0) * (1.0 - t * t);

    let knee = vec3f(0.0, blade.knee, 0.0);
    let spine = blade.root + 2.0 * t * (1.0 - t) * knee + t * t * blade.tip;
    let tangent = mix(knee, blade.tip - knee, t);
    let ray = normalize(spine - survey.eye);

    // It also has less area than the curved outline, so it is widened.
    let across = on_ground(unpack2x16snorm(blade.across), 0.0);
    let world = spine + across * side * blade.width * (1.0 + 0.4 * lone);

    let weather = unpack4x8unorm(blade.weather);
    let crowded = weather.y;

    // The blade is flat, but normals that fan out make it look round.
    let face = normalize(cross(tangent, across) + 1e-9);
    let own = face * -sign(dot(face, ray)) + 0.45 * side * across;
    let normal = normalize(mix(own, crowd_normal(ray, weather.x), crowded));
    // A lone triangle cuts under the arch, where there is less light.
    // A trail is open to the sky, right down to the roots.
    let standing = t * blade.stature * (1.0 - 0.1 * lone);
    let own_height = mix(standing, 0.45 + 0.5 * t, weather.z);
    let height = mix(own_height, crowd_height(ray), 0.8 * crowded);

    let ripening = mix(vec3f(0.7, 0.9, 0.8), vec3f(1.2, 1.05, 1.1), height);
    var light = leaf_light(blade.colour * ripening, normal, ray, blade.sunshine);
    if field.display != SHOW_COLOUR {
        light = 2.0 * to_linear(blade.colour);
    }
    let colour = develop(light * canopy_shade(height), spine);

    // The fold softens into a slope of colour before the level changes.
    let sharp = f32(segments == NEAR_SEGMENTS) * (1.0 - blade.morph);
    let slope = 1.0 + 1.5 * FOLD * (1.0 - sharp) * side * (1.0 - crowded);
    return BladePoint(to_clip(world), colour.rgb * slope, side * sharp);
}

fn without_fold(point: BladePoint) -> PlainPoint {
    return PlainPoint(point.clip, point.colour);
}

// A strip's vertices: two at each joint, the tip, and a repeat at either
// end, which joins it to its neighbours by triangles with no area.
fn strip_length(segments: u32) -> u32 {
    return 2u * segments + 3u;
}

fn strip_point(index: u32, segments: u32) -> BladePoint {
    let each = strip_length(segments);
    let vertex = clamp(index % each, 1u, each - 2u) - 1u;
    return blade_point(blades[index / each], vertex, segments);
}

@vertex
fn near_vertex(@builtin(vertex_index) index: u32) -> BladePoint {
    return strip_point(index, NEAR_SEGMENTS);
}

@vertex
fn middle_vertex(@builtin(vertex_index) index: u32) -> PlainPoint {
    return without_fold(strip_point(index, MIDDLE_SEGMENTS));
}

@vertex
fn far_vertex(@builtin(vertex_index) index: u32) -> PlainPoint {
    return without_fold(blade_point(blades[index / 3u], index % 3u, 1u));
}

// With `culling` off: every blade of the field, as in the first scene.
@vertex
fn every_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) number: u32,
) -> BladePoint {
    let tile_count = survey.tiles_across * survey.tiles_across;
    var blade = grow_blade(number % tile_count, number / tile_count);
    if field.display == SHOW_DETAIL {
        blade.colour = level_colour(NEAR);
    }
    return blade_point(blade, vertex, NEAR_SEGMENTS);
}

@fragment
fn blade_fragment(in: BladePoint) -> @location(0) vec4f {
    return vec4f(in.colour * (1.0 + FOLD * clamp(8.0 * in.side, -1.0, 1.0)), 1.0);
}

@fragment
fn plain_fragment(in: PlainPoint) -> @location(0) vec4f {
    return vec4f(in.colour, 1.0);
}
