// Trampling: how hard an actor treads on a spot, and what that
// does to the blade that grows there.

#include "blade.wgsl"
#include "heat.wgsl"
#include "sheep.wgsl"

struct Trampling {
    /// @group_label(Trampling) @group_label_ko(밟힘)
    /// How far a trodden tip moves outward, in metres.
    /// @ko 밟힌 잎끝이 바깥으로 밀리는 거리(미터).
    /// @range(0, 3) @default(1)
    push: f32,
    /// How much of its height a trodden blade loses.
    /// @ko 밟힌 풀잎이 낮아지는 비율.
    /// @range(0, 1) @default(0.8)
    flatten: f32,
    /// How much a trodden blade changes colour.
    /// @ko 밟힌 풀잎의 색이 바래는 정도.
    /// @range(0, 1) @default(0.6)
    bruise: f32,
    /// What a fully bruised blade's colour is multiplied by.
    /// @ko 완전히 바랜 풀잎의 색에 곱하는 값.
    /// @labels(r, g, b) @range(0, 4) @default(1.15, 0.98, 0.7)
    bruise_tint: vec3f,
    /// What a blade shows.
    /// @ko 풀잎에 표시할 값.
    /// @choice(colour, influence)
    /// @choice_ko(색, 영향력)
    display: u32,

    /// @group_label(Actors) @group_label_ko(캐릭터)
    /// How many of the actors walk.
    /// @ko 움직이는 캐릭터의 수.
    /// @range(0, 16) @default(3)
    actor_count: u32,
    /// Each starts at (x, z) and circles the origin.
    /// @ko 각 캐릭터는 (x, z)에서 출발해 원점 둘레를 돕니다.
    /// @labels(x, z, radius, speed)
    /// @labels_ko(x, z, 반경, 속도)
    /// @range(-12, 12) @range(-12, 12) @range(0, 8) @range(-2, 2)
    /// @default(7, 0, 2.5, 0.8) @default(0, 3, 1.8, -0.9)
    /// @default(-4, -3, 2, 0.5) @default(-6.5, 6, 1.8, -0.35)
    /// @default(2, -10, 1.8, 0.3) @default(3, -4, 1.6, 0.5)
    /// @default(-7, 0, 1.8, 0.8) @default(6.5, 6, 1.6, -0.35)
    /// @default(0, -3, 1.5, -0.9) @default(-10, -2, 1.7, 0.3)
    /// @default(4, 3, 1.6, 0.5) @default(-6.5, -6, 1.8, -0.35)
    /// @default(-2, 10, 1.6, 0.3) @default(-3, 4, 1.5, 0.5)
    /// @default(6.5, -6, 1.7, -0.35) @default(10, 2, 1.8, 0.3)
    actors: array<vec4f, MOST_ACTORS>,
}

@group(1) @binding(2) var<uniform> trampling: Trampling;

const MOST_ACTORS = 16u;
const SHOW_INFLUENCE = 1u;

struct Tread {
    // The way the grass falls, along the ground.
    away: vec2f,
    // 1 under the actor, 0 at its radius and beyond.
    influence: f32,
}

fn influence_at(actor: Actor, spot: vec2f) -> f32 {
    let reach = distance(spot, actor.position);
    // Not smoothstep(radius, 0, d): reversed edges are undefined.
    return 1.0 - smoothstep(0.0, actor.radius, reach);
}

fn away_from(actor: Actor, spot: vec2f) -> vec2f {
    let offset = spot - actor.position;
    // The nudge keeps a spot right under the actor from 0 / 0.
    return normalize(offset + vec2f(0.0001, 0.0));
}

// The strongest of `held` and every actor's tread on this spot.
fn strongest_tread(spot: vec2f, held: Tread) -> Tread {
    var best = held;
    for (var k = 0u; k < min(trampling.actor_count, MOST_ACTORS); k++) {
        let actor = place_actor(k, trampling.actors[k]);
        let influence = influence_at(actor, spot);
        if influence > best.influence {
            best = Tread(away_from(actor, spot), influence);
        }
    }
    return best;
}

// Both moves grow with t, so the root stays where it is.
fn press(blade: Blade, t: f32, tread: Tread) -> vec3f {
    let outward = tread.away * trampling.push;
    let downward = blade.height * trampling.flatten;
    return vec3f(outward.x, -downward, outward.y) * tread.influence * t;
}

fn trodden_point(blade: Blade, vertex: u32, tread: Tread) -> BladePoint {
    let t = along_blade(vertex);
    let pressed = press(blade, t, tread);
    let world = rest_position(blade, vertex) + sway(blade, t) + pressed;

    let bruised = tread.influence * trampling.bruise;
    let tint = mix(vec3f(1.0), trampling.bruise_tint, bruised);
    let colour = blade_colour(blade, t) * tint;
    return BladePoint(project(world), world, colour, t, tread.influence);
}

@fragment
fn grass_fragment(in: BladePoint) -> @location(0) vec4f {
    let influence = in.shown;
    if trampling.display == SHOW_INFLUENCE {
        return vec4f(heat(influence) * mix(0.6, 1.0, in.t), 1.0);
    }
    let colour = opened(with_tip_glow(in), influence);
    return vec4f(daylight(colour, in.world), 1.0);
}

@vertex
fn sheep_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) k: u32,
) -> SheepPoint {
    return sheep_point(place_actor(k, trampling.actors[k]), vertex);
}
