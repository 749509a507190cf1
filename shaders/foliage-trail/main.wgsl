// The render-texture method. A camera straight overhead draws each
// actor as a soft disc into a target that is carried over. The
// target remembers each push and its age, and the grass springs back.
//
//   trail: the push (r, g), and the ticks since it was made (b)
//   lean:  where the spring is now (r, g), and what is left of it (b)

#include "../lib/bend.wgsl"
#include "../lib/blade.wgsl"
#include "../lib/heat.wgsl"
#include "../lib/sheep.wgsl"

struct Params {
    /// @group_label(Spring) @group_label_ko(스프링)
    /// Gamma: how fast the swing dies away, per second.
    /// @ko 감쇠 계수 γ. 흔들림이 잦아드는 빠르기(초당).
    /// @range(0.25, 6) @log @default(0.5)
    damping: f32,
    /// Omega: how fast the grass swings, in radians a second.
    /// @ko 각진동수 ω. 풀이 흔들리는 빠르기(초당 라디안).
    /// @range(0, 20) @default(1)
    springiness: f32,
    /// How far a tip is pushed, in metres.
    /// @ko 잎끝이 밀리는 거리(미터).
    /// @range(0, 3) @default(1.4)
    strength: f32,
    /// What a blade shows.
    /// @ko 풀잎에 표시할 값.
    /// @choice(colour, lean)
    /// @choice_ko(색, 기울기)
    display: u32,

    /// @group_label(Herd) @group_label_ko(양 떼)
    /// How many actors walk.
    /// @ko 움직이는 캐릭터의 수.
    /// @range(0, 256) @default(12)
    actor_count: u32,
    /// How far around an actor the grass is pushed, in metres.
    /// @ko 캐릭터 둘레로 풀이 밀리는 반경(미터).
    /// @range(0.3, 4) @default(1.5)
    actor_radius: f32,
    /// How fast the herd circles, in radians a second.
    /// @ko 무리가 원을 도는 속도(초당 라디안).
    /// @range(-1.5, 1.5) @default(0.45)
    herd_speed: f32,

    /// @group_label(Target) @group_label_ko(렌더 타깃)
    /// Texels along one side of the target.
    /// @ko 렌더 타깃 한 변의 텍셀 수.
    /// @range(16, 2048) @log @default(192)
    map_size: u32,
    /// The side of the square that the overhead camera sees, in metres.
    /// @ko 탑다운 카메라가 담는 정사각형의 한 변(미터).
    /// @range(8, 128) @default(28)
    map_area: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var trail_previous: texture_2d<f32>;
@group(0) @binding(2) var trail: texture_2d<f32>;
@group(0) @binding(3) var lean: texture_2d<f32>;
@group(0) @binding(4) var linear_clamp: sampler;

// A 16-bit float counts exactly up to 2048, which is 34 seconds of
// ticks. Even the slowest spring has settled by then.
const OLDEST = 2048.0;
const SLOWEST_DAMPING = 0.25;
const TICKS_A_SECOND = 60.0;
const GOLDEN_ANGLE = 2.399963;
const SHOW_LEAN = 1u;

// Set out like a sunflower's seeds, a herd of any size keeps apart.
fn herd_actor(k: u32) -> Actor {
    let share = (f32(k) + 0.5) / f32(params.actor_count);
    let lane = sqrt(mix(6.0, 96.0, share));
    let angle = GOLDEN_ANGLE * f32(k);
    let start = lane * vec2f(cos(angle), sin(angle));
    let orbit = vec4f(start, params.actor_radius, params.herd_speed);
    return place_actor(k, orbit);
}

// The share of a push that is left after this many seconds.
fn envelope(age: f32) -> f32 {
    return exp(-max(params.damping, SLOWEST_DAMPING) * age);
}

// Below 0 the grass has swung past upright.
fn spring(age: f32) -> f32 {
    return envelope(age) * cos(params.springiness * age);
}

struct Mark {
    @location(0) texel: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Stronger is nearer, so the depth test keeps the strongest mark.
fn mark(push: vec2f, ticks: f32) -> Mark {
    let left = length(push) * envelope(ticks / TICKS_A_SECOND);
    return Mark(vec4f(push, ticks, 1.0), saturate(1.0 - left));
}

@fragment
fn grow_older(@builtin(position) pixel: vec4f) -> Mark {
    let before = textureLoad(trail_previous, vec2u(pixel.xy), 0);
    return mark(before.rg, min(before.b + 1.0, OLDEST));
}

struct Brush {
    @builtin(position) clip: vec4f,
    // From the actor to this point, along the ground.
    @location(0) offset: vec2f,
}

// The overhead camera has no perspective, so it is only a scale.
// y is negated because a texture's v runs down.
fn seen_from_above(spot: vec2f) -> vec4f {
    let scaled = spot / params.map_area * 2.0;
    return vec4f(scaled.x, -scaled.y, 0.0, 1.0);
}

// A square around the actor.
@vertex
fn brush_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) k: u32,
) -> Brush {
    let actor = herd_actor(k);
    let corner = vec2f(vec2u(vertex % 2u, vertex / 2u)) * 2.0 - 1.0;
    let offset = corner * actor.radius;
    return Brush(seen_from_above(actor.position + offset), offset);
}

@fragment
fn brush_fragment(in: Brush) -> Mark {
    let actor = Actor(vec2f(0.0), max(params.actor_radius, 0.001), 0.0);
    return mark(push_from(actor, in.offset, 0.0).xz, 0.0);
}

// Ages cannot be filtered: halfway between a new mark and an old
// one is not a middle-aged one. So turn them into leans first.
@fragment
fn release(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = textureLoad(trail, vec2u(pixel.xy), 0);
    let age = texel.b / TICKS_A_SECOND;
    let left = length(texel.rg) * envelope(age);
    return vec4f(texel.rg * spring(age), left, 1.0);
}

@vertex
fn grass_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
) -> BladePoint {
    let blade = grow_blade(instance);
    let uv = blade.root / params.map_area + 0.5;
    let texel = textureSampleLevel(lean, linear_clamp, uv, 0.0);

    let t = along_blade(vertex);
    let breeze = sway(blade, t).xz * (1.0 - texel.b);
    let offset = breeze + texel.rg * params.strength * t;
    // Not quite flat, or the blades would all fight for y = 0.
    let rest = rest_position(blade, vertex);
    let world = swing(rest, held_to(offset, 0.97 * rest.y));
    let colour = blade_colour(blade, t);
    return BladePoint(project(world), world, colour, t, length(texel.rg));
}

@fragment
fn grass_fragment(in: BladePoint) -> @location(0) vec4f {
    if params.display == SHOW_LEAN {
        return vec4f(heat(in.shown) * mix(0.6, 1.0, in.t), 1.0);
    }
    let colour = opened(with_tip_glow(in), in.shown);
    return vec4f(daylight(colour, in.world), 1.0);
}

@vertex
fn sheep_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) k: u32,
) -> SheepPoint {
    return sheep_point(herd_actor(k), vertex);
}
