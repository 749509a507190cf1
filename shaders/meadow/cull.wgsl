// Culling: which tiles can be seen, and how many blades each needs.
// The totals size the later passes without ever visiting the CPU.

#include "land.wgsl"

// Four lists are drawn. A vec4u holds one number for each of them.
const NEAR = 0u;
const MIDDLE = 1u;
const FAR = 2u;
const FLOWERS = 3u;

struct Tile {
    // Its place in the field, row by row.
    index: u32,
    level: u32,
    // How many slots it takes in each list, and the first of them.
    wanted: vec4u,
    first: vec4u,
}

// The arguments of an indirect draw, in the order that the GPU reads.
struct DrawArguments {
    vertices: u32,
    instances: u32,
    first_vertex: u32,
    first_instance: u32,
}

// Every tile around the camera, nearest first, seen or not.
@group(0) @binding(12) var<storage> tiles: array<Tile>;
@group(0) @binding(13) var<storage, read_write> tiles_out: array<Tile>;
// What each run of BATCH tiles wants in all.
@group(0) @binding(14) var<storage> batches: array<vec4u>;
@group(0) @binding(25)
var<storage, read_write> batches_out: array<array<atomic<u32>, 4>>;
// Which of the tiles are seen. Their count is a dispatch's arguments.
@group(0) @binding(15) var<storage> seen: array<u32>;
@group(0) @binding(16) var<storage, read_write> seen_out: array<u32>;
@group(0) @binding(17) var<storage, read_write> seen_count: array<atomic<u32>, 3>;
@group(0) @binding(18) var<storage, read_write> draws: array<DrawArguments, 4>;

const BATCH = 128u;
const HILL_PROBES = 8;

// Whether a ball touches the four sides of the camera's frustum, or
// lies inside them.
fn in_frustum(centre: vec3f, radius: f32) -> bool {
    let offset = centre - camera.eye;
    let aside = abs(vec2f(dot(offset, camera.right), dot(offset, camera.up)));
    let slope = camera.lens * vec2f(camera.aspect, 1.0);
    let outside = aside - slope * dot(offset, camera.forward);
    return all(outside < radius * sqrt(1.0 + slope * slope));
}

// Whether the line of sight to a point goes into the land on its way.
fn behind_hill(point: vec3f) -> bool {
    var was_above = false;
    for (var probe = 0; probe < HILL_PROBES; probe++) {
        let at = mix(camera.eye, point, f32(probe) / f32(HILL_PROBES));
        let is_above = at.y > land_height(at.xz);
        if was_above && !is_above {
            return true;
        }
        was_above = is_above;
    }
    return false;
}

// The cells of a grid, counted in square rings from the middle outward.
fn ring_cell(order: u32) -> vec2i {
    if order == 0u {
        return vec2i(0);
    }
    let ring = i32(0.5 * sqrt(f32(order) + 0.5) + 0.5);
    let step = i32(order) - (2 * ring - 1) * (2 * ring - 1);
    // The four sides take turns, each from its middle to its corners.
    let side = step % 4;
    let turn = step / 4;
    let along = select(-turn / 2, turn / 2 + 1, turn % 2 == 1);
    let half = select(vec2i(along, -ring), vec2i(ring, along), side % 2 == 1);
    return select(half, -half, side >= 2);
}

fn judge_tile(cell: vec2i) -> Tile {
    var tile: Tile;
    if any(cell < vec2i(0)) || any(vec2u(cell) >= vec2u(survey.tiles_across)) {
        return tile;
    }
    tile.index = u32(cell.y) * survey.tiles_across + u32(cell.x);

    // A ball around its roots. The blades reach a length further.
    let spot = tile_corner(tile.index) + 0.5 * survey.tile_size;
    let centre = on_ground(spot, land_height(spot));
    let radius = survey.tile_size * (0.71 + 0.05 * abs(field.hills));
    let longest = TALLEST * field.blade_height;
    let reach = max(distance(centre, camera.eye) - radius, 0.001);
    let top = centre + vec3f(0.0, longest + 0.3 * radius, 0.0);
    let is_in_view = reach < survey.blades_end && in_frustum(centre, radius + longest);
    if !is_in_view || behind_hill(top) {
        return tile;
    }

    let ends = survey.thinning_starts * field.detail_ends;
    tile.level = select(select(FAR, MIDDLE, reach < ends.y), NEAR, reach < ends.x);
    let kept = f32(TILE_BLADES) * share_kept(reach);
    let wanted = min(u32(kept + 0.5), blades_in(tile.index)) * u32(field.culling != 0u);
    tile.wanted = wanted * vec4u(vec4u(0u, 1u, 2u, 3u) == vec4u(tile.level));
    tile.wanted[FLOWERS] = u32(ceil(flowers_in(spot) * saturate(flowers_kept(reach))));
    return tile;
}

// One thread for each tile around the camera. The rest of the field,
// however large, is never looked at.
@compute @workgroup_size(64)
fn cull_tiles(@builtin(global_invocation_id) id: vec3u) {
    let order = id.x;
    if order >= arrayLength(&tiles_out) {
        return;
    }
    let under_eye = (camera.eye.xz + 0.5 * field.field_size) / survey.tile_size;
    let tile = judge_tile(vec2i(floor(under_eye)) + ring_cell(order));
    tiles_out[order] = tile;
    if any(tile.wanted > vec4u(0u)) {
        seen_out[atomicAdd(&seen_count[0], 1u)] = order;
        for (var list = 0u; list < 4u; list++) {
            atomicAdd(&batches_out[order / BATCH][list], tile.wanted[list]);
        }
    }
}

fn wanted_by_batches(count: u32) -> vec4u {
    var sum = vec4u(0u);
    for (var batch = 0u; batch < count; batch++) {
        sum += batches[batch];
    }
    return sum;
}

fn vertices_in_lists() -> vec4u {
    let strips = vec2u(strip_length(NEAR_SEGMENTS), strip_length(MIDDLE_SEGMENTS));
    return vec4u(strips, 3u, FLOWER_VERTICES);
}

// Each list is one long draw. Instances of three vertices would leave
// most of a GPU's lanes idle.
@compute @workgroup_size(1)
fn write_draws() {
    let totals = wanted_by_batches(arrayLength(&batches));
    let room = vec4u(vec3u(arrayLength(&blades)), arrayLength(&flowers));
    // The three lists of blades lie end to end in one buffer.
    let start = min(vec4u(0u, totals[NEAR], totals[NEAR] + totals[MIDDLE], 0u), room);
    let count = min(totals, room - start);
    let each = vertices_in_lists();
    for (var list = 0u; list < 4u; list++) {
        draws[list] = DrawArguments((count * each)[list], 1u, (start * each)[list], 0u);
    }
    atomicStore(&seen_count[1], 1u);
    atomicStore(&seen_count[2], 1u);
}

// A prefix sum: a tile's slots follow those of every nearer tile. An
// atomic counter would be shorter, but would shuffle them each frame.
// In order, near blades are drawn first and hide those behind them.
@compute @workgroup_size(64)
fn queue_tiles(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= atomicLoad(&seen_count[0]) {
        return;
    }
    let order = seen[id.x];
    var first = wanted_by_batches(order / BATCH);
    for (var nearer = order / BATCH * BATCH; nearer < order; nearer++) {
        first += tiles_out[nearer].wanted;
    }
    tiles_out[order].first = first;
}
