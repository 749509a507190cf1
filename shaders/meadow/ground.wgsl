// The ground: dark under the blades, and lit like their tips where it
// has to stand in for them.

#include "land.wgsl"
#include "../lib/heat.wgsl"

const GROUND_RADIUS = 4000.0;

struct GroundPoint {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) world: vec3f,
    @location(1) @interpolate(perspective, centroid) facing: f32,
}

// Rings around the camera, each wider than the last by the same factor,
// so that triangles are about as large on screen near and far.
@vertex
fn ground_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) ring: u32,
) -> GroundPoint {
    let spokes = 2u * field.ground_rings;
    let angle = TAU * f32(vertex / 2u % spokes) / f32(spokes);
    let outward = f32(ring + vertex % 2u) / f32(field.ground_rings);
    let radius = 8.0 * (pow(GROUND_RADIUS / 8.0, outward) - 1.0);
    let spot = camera.eye.xz + heading(angle) * radius;
    let world = on_ground(spot, land_height(spot));
    return GroundPoint(to_clip(world), world, land_facing(world));
}

@fragment
fn ground_fragment(in: GroundPoint) -> @location(0) vec4f {
    let ray = normalize(in.world - survey.eye);
    let turf = turf_at(in.world, in.facing);
    let tread = tread_at(in.world.xz);

    let thatch = 0.1 + 0.42 * tread.z + 0.12 * noise(in.world.xz * 7.0).x;
    let stands_in = max(0.8 * crowding(in.world), sqrt(handed_over(in.world)));
    let height = mix(thatch, crowd_height(ray), stands_in * f32(field.widen != 0u));

    let colour = mix(turf.colour, straw_colour(), 0.8 * tread.z);
    let sunshine = turf.sunshine * (1.0 - 0.9 * tread.w);
    var light = leaf_light(colour, crowd_normal(ray, turf.gust), ray, sunshine);
    if field.display == SHOW_GUSTS {
        light = 2.0 * to_linear(heat(turf.gust));
    }
    return develop(light * canopy_shade(height), in.world);
}
