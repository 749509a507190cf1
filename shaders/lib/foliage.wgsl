// The global-vector method: a few actors in one uniform, which
// every vertex of every plant reads.

#include "bend.wgsl"
#include "sheep.wgsl"

struct Foliage {
    /// @group_label(Bend) @group_label_ko(벤딩)
    /// How far a tip is pushed, in metres.
    /// @ko 잎끝이 밀리는 거리(미터).
    /// @range(0, 3) @default(1)
    strength: f32,
    /// 0 adds the push, which stretches. 1 keeps the length.
    /// @ko 0이면 밀림을 그대로 더해 늘어나고, 1이면 길이를 지킵니다.
    /// @range(0, 1) @default(1)
    keep_length: f32,
    /// The downward part of the push's direction.
    /// @ko 미는 방향에 섞는 아래쪽 성분.
    /// @range(0, 1) @default(0.2)
    dip: f32,
    /// Off: the roots are pushed as far as the tips.
    /// @ko 끄면 뿌리도 잎끝만큼 밀립니다.
    /// @toggle @default(1)
    use_mask: u32,
    /// How much of the wind dies down under an actor.
    /// @ko 캐릭터 아래에서 바람이 잦아드는 비율.
    /// @range(0, 1) @default(1)
    shelter: f32,
    /// How the push fades with distance.
    /// @ko 거리에 따라 밀림이 줄어드는 방식.
    /// @choice(smooth and level, linear in 3D)
    /// @choice_ko(수평 거리로 부드럽게, 3D 거리에 선형으로)
    falloff: u32,

    /// @group_label(Actors) @group_label_ko(캐릭터)
    /// How many of the actors walk.
    /// @ko 움직이는 캐릭터의 수.
    /// @range(0, 8) @default(2)
    actor_count: u32,
    /// Each starts at (x, z) and circles the origin.
    /// @ko 각 캐릭터는 (x, z)에서 출발해 원점 둘레를 돕니다.
    /// @labels(x, z, radius, speed)
    /// @labels_ko(x, z, 반경, 속도)
    /// @range(-12, 12) @range(-12, 12) @range(0, 8) @range(-2, 2)
    /// @default(2, 0.6, 2, 0.5) @default(-4, 0, 1.8, -0.3)
    /// @default(-2, -0.6, 1.5, 0.5) @default(4, 0, 1.8, -0.3)
    /// @default(0, 4, 1.5, -0.3) @default(0, -4, 1.8, -0.3)
    /// @default(-4, 4, 2, 0.25) @default(4, -4, 1.5, 0.25)
    actors: array<vec4f, MOST_ACTORS>,
}

@group(1) @binding(3) var<uniform> foliage: Foliage;

const MOST_ACTORS = 8u;
const LINEAR_IN_3D = 1u;

// The plainest formula. The actor stands at y = 0, so it pushes the
// tips up as well as out, and hardly reaches the tall ones.
fn linear_push(actor: Actor, at: vec3f) -> vec3f {
    let away = at - vec3f(actor.position.x, 0.0, actor.position.y);
    let reach = max(length(away), 1e-6);
    return away / reach * (1.0 - saturate(reach / actor.radius));
}

// One actor's push, by the formula that `falloff` picks.
fn actor_push(k: u32, at: vec3f) -> vec3f {
    let actor = place_actor(k, foliage.actors[k]);
    if foliage.falloff == LINEAR_IN_3D {
        return linear_push(actor, at);
    }
    return push_from(actor, at.xz, foliage.dip);
}

// Every actor's push, added up.
fn total_push(at: vec3f) -> vec3f {
    var total = vec3f(0.0);
    for (var k = 0u; k < min(foliage.actor_count, MOST_ACTORS); k++) {
        total += actor_push(k, at);
    }
    return total * foliage.strength;
}

// The strongest attenuation at this spot.
fn nearness(spot: vec2f) -> f32 {
    var most = 0.0;
    for (var k = 0u; k < min(foliage.actor_count, MOST_ACTORS); k++) {
        let actor = place_actor(k, foliage.actors[k]);
        most = max(most, attenuation(actor, spot));
    }
    return most;
}

// Grass that is held down should not flutter.
fn sheltered(wind: vec3f, rest: vec3f) -> vec3f {
    return wind * (1.0 - foliage.shelter * nearness(rest.xz));
}

// The wind moves a vertex, and the actors push it on from there.
fn bend_offset(rest: vec3f, mask: f32, wind: vec3f) -> vec3f {
    let breeze = sheltered(wind, rest);
    let push = total_push(rest + breeze);
    return breeze + push * mask;
}

// Where a vertex ends up. Its mask is 0 at the root, 1 at the tip.
fn bend(rest: vec3f, mask: f32, wind: vec3f) -> vec3f {
    let weight = select(1.0, mask, foliage.use_mask != 0u);
    let offset = bend_offset(rest, weight, wind);
    return mix(rest + offset, swing(rest, offset.xz), foliage.keep_length);
}

@vertex
fn sheep_vertex(
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) k: u32,
) -> SheepPoint {
    return sheep_point(place_actor(k, foliage.actors[k]), vertex);
}
