// Fills the lists of blades: one workgroup for each tile that is seen.

#include "overview.wgsl"
#include "sort.wgsl"

@group(0) @binding(19) var<storage> blades: array<Blade>;
@group(0) @binding(20) var<storage, read_write> blades_out: array<Blade>;

const PLANTERS = 32u;

@compute @workgroup_size(PLANTERS)
fn plant_blades(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) planter: u32,
) {
    let tile = tiles[seen[group.x]];
    let wanted = tile.wanted[tile.level];
    let list = draws[tile.level].first_vertex / vertices_in_lists()[tile.level];

    // Far blades cover too few pixels for sorting to pay.
    let sorted = select(wanted, 0u, tile.level == FAR);
    for (var row = 0u; row < TILE_BLADES; row += PLANTERS) {
        let rank = row + planter;
        if rank >= sorted {
            break;
        }
        take_seat(seat_of(tile.index, rank));
    }
    workgroupBarrier();

    for (var row = 0u; row < TILE_BLADES; row += PLANTERS) {
        let rank = row + planter;
        if rank >= wanted {
            break;
        }
        var place = rank;
        if rank < sorted {
            place = taken_before(seat_of(tile.index, rank));
        }
        let slot = list + tile.first[tile.level] + place;
        if slot < arrayLength(&blades_out) {
            blades_out[slot] = thinned(grow_blade(tile.index, rank), rank, tile.level);
        }
    }
}

// Nothing here jumps as the camera moves, so nothing pops.
fn thinned(grown: Blade, rank: u32, level: u32) -> Blade {
    var blade = grown;
    let reach = distance(blade.root, camera.eye);

    // Thinning drops the last ranks first, and a blade narrows to
    // nothing before it goes. The others widen to cover for it.
    let kept = share_kept(reach);
    let fading = min(0.4 * kept, 1.0 - kept) + 1e-6;
    let presence = saturate((kept - (f32(rank) + 0.5) / f32(TILE_BLADES)) / fading);
    let widening = select(1.0, 1.0 / (kept - 0.5 * fading), field.widen != 0u);
    blade.width *= presence * widening;

    // Before its tile changes level, it has taken the next one's shape.
    if level != FAR {
        let end = survey.thinning_starts * field.detail_ends[level];
        blade.morph = smoothstep(0.8, 1.0, reach / end);
    }
    if field.display == SHOW_DETAIL {
        blade.colour = level_colour(level);
    }
    return blade;
}
