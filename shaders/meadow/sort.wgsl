// Puts a tile's blades roughly in order of distance. When the nearest
// come first, the depth test spares a pixel from being painted again.
//
// The tile is cut into slices, and each has a seat for every rank. A
// blade's place is the number of taken seats that come before its own.

#include "grow.wgsl"

const SLICES = 8u;
const SEAT_WORDS = SLICES * TILE_BLADES / 32u;

// One bit for each seat.
var<workgroup> seats: array<atomic<u32>, SEAT_WORDS>;

fn seat_of(tile: u32, rank: u32) -> u32 {
    let middle = tile_corner(tile) + 0.5 * survey.tile_size;
    let away = normalize(middle - camera.eye.xz + 0.0001);
    let depth = 0.5 + dot(blade_spot(tile, rank) - middle, away) / survey.tile_size;
    let slice = min(u32(saturate(depth) * f32(SLICES)), SLICES - 1u);
    return slice * TILE_BLADES + rank;
}

fn take_seat(seat: u32) {
    atomicOr(&seats[seat / 32u], 1u << (seat % 32u));
}

fn taken_before(seat: u32) -> u32 {
    let lower_bits = (1u << (seat % 32u)) - 1u;
    var taken = countOneBits(atomicLoad(&seats[seat / 32u]) & lower_bits);
    for (var word = 0u; word < SEAT_WORDS; word++) {
        if word >= seat / 32u {
            break;
        }
        taken += countOneBits(atomicLoad(&seats[word]));
    }
    return taken;
}
