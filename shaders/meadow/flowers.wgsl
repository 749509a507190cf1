// Flowers: a fourth list, filled from the same tiles as the blades.

#include "cull.wgsl"
#include "draw.wgsl"

struct Flower {
    root: vec3f,
    radius: f32,
    // From the root.
    head: vec3f,
    sunshine: f32,
    colour: vec3f,
    turn: f32,
}

@group(0) @binding(21) var<storage> flowers: array<Flower>;
@group(0) @binding(22) var<storage, read_write> flowers_out: array<Flower>;

const TILE_FLOWERS = 32u;
const PETALS = 6u;
// Two triangles for each petal, and two for the stem.
const FLOWER_VERTICES = 6u * (PETALS + 1u);
// Both have this shape: x runs along it, and y across.
const KITE = array(vec2f(0.0), vec2f(0.72, -0.3), vec2f(0.72, 0.3), vec2f(1.0, 0.0));

const WHITE = vec3f(0.85, 0.85, 0.8);
const YELLOW = vec3f(0.9, 0.6, 0.02);
const RED = vec3f(0.75, 0.04, 0.015);

// They grow in drifts.
fn flowers_in(tile_middle: vec2f) -> f32 {
    let most = min(9.0 * survey.tile_size * survey.tile_size, f32(TILE_FLOWERS));
    let drift = smoothstep(-0.4, 0.9, noise(tile_middle / 7.0 + 2.0).x);
    return most * drift * saturate(field.blossom);
}

// The share of them that is drawn at a distance; over 1 close by.
fn flowers_kept(reach: f32) -> f32 {
    return 2.0 - reach / survey.thinning_starts;
}

@compute @workgroup_size(TILE_FLOWERS)
fn sow_flowers(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) rank: u32,
) {
    let tile = tiles[seen[group.x]];
    let slot = tile.first[FLOWERS] + rank;
    if rank >= tile.wanted[FLOWERS] || slot >= arrayLength(&flowers_out) {
        return;
    }
    let seed = 8u * blade_number(tile.index, rank) + 0x80000000u;
    let corner = tile_corner(tile.index);
    let spot = corner + survey.tile_size * vec2f(random(seed), random(seed + 1u));
    let root = on_ground(spot, land_height(spot));

    // Like a blade, a flower shrinks to nothing before it is dropped.
    let place = f32(rank) / flowers_in(corner + 0.5 * survey.tile_size);
    let presence = saturate(3.0 * (flowers_kept(distance(root, camera.eye)) - place));
    let size = presence * (1.0 - handed_over(root));

    let turf = turf_at(root, land_facing(root));
    let tread = tread_at(spot);
    let turn = TAU * random(seed + 3u);
    let lean = 0.15 * heading(turn) + 0.5 * wind_lean(turf.gust, turn)
        + 3.0 * tread.xy * tread.z;
    let height = field.blade_height * turf.growth * (0.65 + 0.35 * random(seed + 4u));
    let kind = noise(spot / 5.0).z + random(seed + 5u) - 0.5;
    flowers_out[slot] = Flower(
        root, size * (0.028 + 0.02 * random(seed + 6u)),
        normalize(on_ground(lean, 1.0)) * height, turf.sunshine * (1.0 - 0.9 * tread.w),
        select(select(WHITE, YELLOW, kind > 0.15), RED, kind < -0.55), turn,
    );
}

@vertex
fn flower_vertex(@builtin(vertex_index) index: u32) -> PlainPoint {
    let flower = flowers[index / FLOWER_VERTICES];
    let part = index % FLOWER_VERTICES / 6u;
    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index % 6u];
    let kite = KITE[corner];

    let head = flower.root + flower.head;
    let ray = normalize(head - survey.eye);
    if part == PETALS {
        let aside = survey.right * kite.y * 0.3 * flower.radius;
        let world = flower.root + flower.head * kite.x + aside;
        let green = to_linear(field.lush_colour) * canopy_shade(kite.x);
        let light = leaf_light(green, -ray, ray, flower.sunshine);
        return PlainPoint(to_clip(world), develop(light, world).rgb);
    }

    let nod = on_ground(0.6 * heading(3.0 * flower.turn), 0.0);
    let up = normalize(normalize(flower.head) + nod);
    let way = on_ground(heading(flower.turn + TAU * f32(part) / f32(PETALS)), 0.0);
    let across = normalize(cross(up, way));
    let along = cross(across, up) + 0.35 * up;
    let world = head + (along * kite.x + across * kite.y) * flower.radius;

    let colour = select(flower.colour, 0.6 * YELLOW, corner == 0u);
    let sun = 0.3 + 0.3 * abs(dot(up - 0.35 * way, survey.sun));
    let light = colour * (skylight() + survey.sunlight * flower.sunshine * sun);
    return PlainPoint(to_clip(world), develop(light, world).rgb);
}
