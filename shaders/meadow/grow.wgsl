// A blade is stored nowhere. It grows again each frame from two
// numbers: its tile, and its rank among that tile's blades.

#include "../lib/heat.wgsl"
#include "land.wgsl"

// All that the vertex stage needs: 64 bytes.
struct Blade {
    root: vec3f,
    width: f32,
    // Its spine is a Bézier curve: from the root, towards a knee
    // straight above it, to the tip. Both are measured from the root.
    tip: vec3f,
    knee: f32,
    colour: vec3f,
    sunshine: f32,
    // The way its width lies along the ground: x and z, 16 bits each.
    across: u32,
    // How high its tip is among its neighbours; 1 is the top.
    stature: f32,
    // The gust, crowding(), and how far it is trodden: 8 bits each.
    weather: u32,
    // 0 is its level of detail's own shape, and 1 the next level's.
    morph: f32,
}

// Steps of these two irrational sizes never bunch up. However few of a
// tile's first ranks are drawn, they cover it evenly.
const EVEN_STEP = vec2f(0.7548777, 0.5698403);

fn blade_spot(tile: u32, rank: u32) -> vec2f {
    let seed = 8u * blade_number(tile, rank);
    let first = vec2f(random(~tile), random(~tile - 0x1000000u));
    let jitter = 0.1 * vec2f(random(seed), random(seed + 1u));
    let inside = fract(first + f32(rank) * EVEN_STEP + jitter);
    return tile_corner(tile) + inside * survey.tile_size;
}

struct Clump {
    // From its centre, in clump sizes.
    offset: vec2f,
    seed: u32,
}

// The nearest of four scattered centres: Voronoi cells.
fn clump_at(spot: vec2f) -> Clump {
    let at = spot / max(field.clump_size, 0.01);
    var nearest = Clump(vec2f(9.0), 0u);
    for (var k = 0u; k < 4u; k++) {
        let cell = floor(at - 0.5) + vec2f(vec2u(k % 2u, k / 2u));
        let seed = 4u * cell_seed(cell);
        let offset = at - cell - 0.15 - 0.7 * vec2f(random(seed), random(seed + 1u));
        if dot(offset, offset) < dot(nearest.offset, nearest.offset) {
            nearest = Clump(offset, seed);
        }
    }
    return nearest;
}

// How far the wind leans something that stands in this gust.
fn wind_lean(gust: f32, phase: f32) -> vec2f {
    let downwind = heading(field.wind_heading);
    let flutter = sin(vec2f(2.3, 3.7) * clock.time + vec2f(1.0, 2.0) * phase);
    let lean = downwind * (0.08 + 0.6 * gust) + flutter * (0.03 + 0.07 * gust);
    return lean * field.wind;
}

fn grow_blade(tile: u32, rank: u32) -> Blade {
    let spot = blade_spot(tile, rank);
    let root = on_ground(spot, land_height(spot));
    let seed = 8u * blade_number(tile, rank);
    let turf = turf_at(root, land_facing(root));
    let clump = clump_at(spot);
    let tread = tread_at(spot);

    // A clump is a fountain: tall in the middle, leaning out at the rim.
    let own = random(seed + 2u);
    let of_clump = 0.7 + 0.65 * random(clump.seed + 2u) - 0.35 * length(clump.offset);
    let size = (0.55 + 0.65 * own) * mix(1.0, 1.15 * of_clump, field.clumping);
    let full_span = field.blade_height * min(turf.growth * size, TALLEST);
    let span = full_span * (1.0 - handed_over(root));

    let arch = heading(TAU * random(seed + 3u)) * (0.15 + 0.7 * random(seed + 4u));
    let rest = field.droop * (arch + 1.3 * field.clumping * clump.offset);
    let standing = rest + wind_lean(turf.gust, TAU * random(seed + 5u));
    let lean = mix(standing, 1.7 * tread.xy + 0.4 * rest, tread.z);

    // A curve is about two parts its chord to one part its control
    // polygon. Scaling by that keeps the length however far it leans.
    let tip = normalize(on_ground(lean, max(1.0 - 0.35 * dot(lean, lean), 0.12)));
    let knee = 0.68 - 0.42 * tread.z;
    let polygon = knee + distance(tip, vec3f(0.0, knee, 0.0));
    let scale = span * 3.0 / (2.0 + polygon);

    let crowded = crowding(root);
    let dead = smoothstep(0.93, 1.0, random(seed + 7u)) * (1.0 - crowded);
    let tint = 0.3 * random(seed + 6u) + 0.25 * random(clump.seed + 3u) - 0.275;
    var colour = mix(turf.colour, straw_colour(), max(dead, 0.8 * tread.z));
    colour *= 1.0 + tint * (1.0 - crowded);
    switch field.display {
        case SHOW_TILES: { colour = heat(0.15 + 0.85 * random(tile)); }
        case SHOW_GUSTS: { colour = heat(turf.gust); }
        default: {}
    }

    // Its width lies square to the way it arches.
    let way = normalize(rest + 2.0 * tread.xy * tread.z + 0.0001);
    return Blade(
        root, field.blade_width * (0.7 + 0.5 * own),
        tip * scale, knee * scale,
        colour, turf.sunshine * (1.0 - 0.9 * tread.w),
        pack2x16snorm(vec2f(-way.y, way.x)),
        min(0.35 + 0.65 * size, 1.1),
        pack4x8unorm(vec4f(turf.gust, crowded, tread.z, 0.0)), 0.0,
    );
}
