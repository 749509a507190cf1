// The trample map, as in the scene of that name. A texel holds the way
// the grass falls (r, g), how far (b), and the sheep's shadows (a).

#include "../lib/actor.wgsl"
#include "../lib/stage.wgsl"

struct Flock {
    /// @group_label(Trampling) @group_label_ko(밟힘)
    /// How much of a trail fades in one second.
    /// @ko 1초 동안 회복되는 밟힘 세기.
    /// @range(0.05, 5) @log @default(0.12)
    recovery: f32,
    /// The side of the square that the map covers, in metres.
    /// @ko 밟힘맵이 덮는 정사각형의 한 변(미터).
    /// @range(16, 128) @default(44)
    map_area: f32,
    /// How many of the actors walk.
    /// @ko 움직이는 캐릭터의 수.
    /// @range(0, 8) @default(4)
    actor_count: u32,
    /// Each starts at (x, z) and circles the origin.
    /// @ko 각 캐릭터는 (x, z)에서 출발해 원점 둘레를 돕니다.
    /// @labels(x, z, radius, speed)
    /// @labels_ko(x, z, 반경, 속도)
    /// @range(-20, 20) @range(-20, 20) @range(0, 4) @range(-1, 1)
    /// @default(1, -3, 1.3, 0.3) @default(-6, 3, 1.4, -0.15)
    /// @default(-6.2, 5, 0.6, -0.15) @default(-11, -8, 1.4, 0.09)
    /// @default(4, 9, 1.3, 0.12) @default(-16, 3, 1.5, -0.07)
    /// @default(10, -6, 1.2, -0.1) @default(0, -18, 1.4, 0.06)
    actors: array<vec4f, MOST_ACTORS>,
}

@group(0) @binding(7) var<uniform> flock: Flock;
@group(0) @binding(8) var trample_map: texture_2d<f32>;
@group(0) @binding(9) var trample_map_previous: texture_2d<f32>;
@group(0) @binding(10)
var trample_map_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(11) var linear_clamp: sampler;

const MOST_ACTORS = 8u;
// Any slower, and a 16-bit float would not notice a tick's fade.
const SLOWEST_RECOVERY: f32 = 0.02;

@compute @workgroup_size(8, 8)
fn stamp(@builtin(global_invocation_id) id: vec3u) {
    let uv = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(trample_map_out));
    let spot = (uv - 0.5) * flock.map_area;
    let before = textureLoad(trample_map_previous, id.xy, 0);
    let fade = max(flock.recovery, SLOWEST_RECOVERY) * clock.delta_time;
    var tread = vec3f(before.rg, max(before.b - fade, 0.0));
    var shadow = 0.0;

    let sun = to_sun();
    for (var k = 0u; k < MOST_ACTORS; k++) {
        if k >= flock.actor_count {
            break;
        }
        let actor = place_actor(k, flock.actors[k]);
        let offset = (spot - actor.position) / actor.radius;
        let influence = 1.0 - smoothstep(0.2, 0.95, length(offset));
        if influence > tread.z {
            // Outward, and also the way that the actor walks.
            let walk = vec2f(-actor.position.y, actor.position.x) * actor.speed;
            tread = vec3f(normalize(offset + 0.5 * walk + 0.0001), influence);
        }

        // How near the line from here to the sun passes to the sheep.
        let body = vec3f(-offset.x, 0.3, -offset.y);
        let miss = length(body - sun * clamp(dot(body, sun), 0.0, 3.0));
        shadow = max(shadow, 1.0 - smoothstep(0.2, 0.45, miss));
    }
    textureStore(trample_map_out, id.xy, vec4f(tread, shadow * f32(stage.props)));
}

fn tread_at(spot: vec2f) -> vec4f {
    let uv = spot / flock.map_area + 0.5;
    // Without this, the map's rim would smear out to the horizon.
    let inside = saturate(20.0 * (0.5 - max(abs(uv.x - 0.5), abs(uv.y - 0.5))));
    let texel = textureSampleLevel(trample_map, linear_clamp, uv, 0.0) * inside;
    // Grass lies flat for a while before it starts to rise.
    return vec4f(texel.rg, smoothstep(0.0, 0.8, texel.b), texel.a);
}
