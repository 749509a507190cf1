// The foliage bend on a modelled plant. The mesh carries its own
// height mask in the red of its vertex colour, and the wind is a
// noise texture that slides over the field.

#include "../lib/foliage.wgsl"
#include "../lib/heat.wgsl"

struct Params {
    /// @group_label(Plants) @group_label_ko(식물)
    /// How many plants are drawn, all in one call.
    /// @ko 드로우 콜 한 번으로 그리는 포기의 수.
    /// @range(1, 30000) @log @default(3600)
    plant_count: u32,
    /// The side of the square field, in metres.
    /// @ko 정사각형 풀밭의 한 변(미터).
    /// @range(0, 64) @default(22)
    field_size: f32,
    /// The share of the plants that are in flower.
    /// @ko 꽃이 핀 포기의 비율.
    /// @range(0, 1) @default(0.4)
    flowering: f32,
    /// The colour of the leaves at the root.
    /// @ko 잎의 뿌리 쪽 색.
    /// @color @default(0.04, 0.11, 0.04)
    root_colour: vec3f,
    /// The colour of the leaves at the tip.
    /// @ko 잎끝의 색.
    /// @color @default(0.36, 0.60, 0.19)
    tip_colour: vec3f,
    /// What a plant shows.
    /// @ko 풀에 표시할 값.
    /// @choice(colour, mask, gust)
    /// @choice_ko(색, 마스크, 돌풍)
    display: u32,

    /// @group_label(Wind) @group_label_ko(바람)
    /// How hard the wind blows.
    /// @ko 바람의 세기.
    /// @range(0, 3) @default(1)
    wind: f32,
    /// The metres that one tile of the noise covers.
    /// @ko 노이즈 한 장이 덮는 거리(미터).
    /// @range(2, 64) @log @default(20)
    gust_size: f32,
    /// How the noise slides, in metres a second.
    /// @ko 노이즈가 흘러가는 속도(초당 미터).
    /// @labels(x, z) @range(-8, 8) @default(2.6, -1.4)
    gust_velocity: vec2f,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var wind_noise: texture_2d<f32>;
@group(0) @binding(2) var repeating: sampler;

const SHOW_MASK = 1u;
const SHOW_GUST = 2u;
const PETALS = array(
    vec3f(0.80, 0.80, 0.78),
    vec3f(0.80, 0.80, 0.78),
    vec3f(0.74, 0.36, 0.58),
    vec3f(0.42, 0.44, 0.86),
);
const POLLEN = vec3f(0.85, 0.60, 0.06);

// The noise's red is the gust along the wind, its green across it.
fn gust_at(spot: vec2f) -> vec2f {
    let moved = spot - params.gust_velocity * clock.time;
    let uv = moved / params.gust_size;
    return textureSampleLevel(wind_noise, repeating, uv, 0.0).rg;
}

fn wind_offset(gust: vec2f, mask: f32) -> vec3f {
    let along = normalize(params.gust_velocity + vec2f(0.0001, 0.0));
    let across = vec2f(-along.y, along.x);
    let level = along * (gust.r - 0.25) + across * (gust.g - 0.5) * 0.5;
    return vec3f(level.x, 0.0, level.y) * 0.6 * params.wind * mask * mask;
}

struct MeshVertex {
    @location(0) position: vec3f,
    // r: the height mask. g: petal or pollen. b: part of a flower.
    @location(1) colour: vec4f,
}

fn height_mask(in: MeshVertex) -> f32 {
    return in.colour.r;
}

struct PlantPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(perspective, centroid) colour: vec3f,
    @location(2) @interpolate(perspective, centroid) mask: f32,
    @location(3) @interpolate(perspective, centroid) gust: f32,
}

// Scatters, turns and scales the mesh.
fn plant_at_rest(position: vec3f, seed: u32) -> vec3f {
    let spot = vec2f(random(seed), random(seed + 1u));
    let angle = TAU * random(seed + 2u);
    let own = position * mix(0.7, 1.15, random(seed + 3u));
    let level = (spot - 0.5) * params.field_size
        + own.xz * cos(angle) + vec2f(-own.z, own.x) * sin(angle);
    return vec3f(level.x, own.y, level.y);
}

fn plant_colour(painted: vec4f, seed: u32, pressed: f32) -> vec3f {
    let own = random(seed + 4u);
    let green = mix(params.root_colour, params.tip_colour, painted.r);
    let leaf = opened(green * mix(0.75, 1.1, own), 0.18 * pressed);
    let petal = PETALS[u32(own * 4.0)];
    let head = mix(POLLEN, petal, step(0.75, painted.g));
    return mix(leaf, head, step(0.25, painted.g));
}

@vertex
fn plant_vertex(
    in: MeshVertex,
    @builtin(instance_index) instance: u32,
) -> PlantPoint {
    let seed = 6u * instance;
    // Where there is no flower, its triangles shrink to a point.
    let bare = random(seed + 5u) >= params.flowering;
    let position = select(in.position, vec3f(0.0), bare && in.colour.b > 0.5);

    let mask = height_mask(in);
    let rest = plant_at_rest(position, seed);
    let gust = gust_at(rest.xz);
    let world = bend(rest, mask, wind_offset(gust, mask));
    let colour = plant_colour(in.colour, seed, nearness(rest.xz));
    return PlantPoint(project(world), world, colour, mask, gust.r);
}

@fragment
fn plant_fragment(in: PlantPoint) -> @location(0) vec4f {
    let mask = in.mask;
    var colour = daylight(in.colour, in.world);
    switch params.display {
        case SHOW_MASK: { colour = vec3f(mask); }
        case SHOW_GUST: { colour = heat(in.gust) * mix(0.5, 1.0, mask); }
        default: {}
    }
    return vec4f(colour, 1.0);
}
