// A blade of grass, made from nothing but its instance and vertex
// numbers: where it grows, its shape, its wind and its colour.

#include "clock.wgsl"
#include "random.wgsl"

struct Grass {
    /// @group_label(Grass) @group_label_ko(잔디)
    /// How many blades are drawn, all in one call.
    /// @ko 드로우 콜 한 번으로 그리는 풀잎의 수.
    /// @range(1, 500000) @log @default(40000)
    blade_count: u32,
    /// The side of the square field, in metres.
    /// @ko 정사각형 풀밭의 한 변(미터).
    /// @range(0, 64) @default(24)
    field_size: f32,
    /// Half a blade's width at the root, in metres.
    /// @ko 뿌리에서 잰 풀잎 폭의 절반(미터).
    /// @range(0.005, 0.2) @default(0.06)
    blade_width: f32,
    /// The average height, in metres.
    /// @ko 풀잎의 평균 높이(미터).
    /// @range(0.1, 2) @default(1)
    blade_height: f32,

    /// @group_label(Wind) @group_label_ko(바람)
    /// How hard the wind blows.
    /// @ko 바람의 세기.
    /// @range(0, 3) @default(1)
    wind: f32,
    /// The line that the tips swing along.
    /// @ko 잎끝이 흔들리는 방향.
    /// @labels(x, z) @range(-1, 1) @default(0.9, 0.5)
    wind_direction: vec2f,
    /// The speeds of the two waves, in radians a second.
    /// @ko 두 사인파의 속도(초당 라디안).
    /// @labels(sway, flutter) @labels_ko(흔들림, 잔떨림)
    /// @range(0, 12) @default(1.6, 3.1)
    wind_speeds: vec2f,
    /// How much of the fast wave is added.
    /// @ko 빠른 사인파를 더하는 비율.
    /// @range(0, 1) @default(0.4)
    flutter: f32,

    /// @group_label(Colour) @group_label_ko(색)
    /// The colour at the root.
    /// @ko 뿌리의 색.
    /// @color @default(0.09, 0.22, 0.08)
    root_colour: vec3f,
    /// The colour at the tip.
    /// @ko 잎끝의 색.
    /// @color @default(0.35, 0.62, 0.20)
    tip_colour: vec3f,
    /// Light added to the very tip.
    /// @ko 잎의 맨 끝에 더하는 빛.
    /// @color @default(0.04, 0.07, 0.02)
    tip_glow: vec3f,
    /// The darkest and the lightest blade.
    /// @ko 가장 어두운 잎과 가장 밝은 잎의 밝기.
    /// @labels(darkest, lightest) @labels_ko(어두운 잎, 밝은 잎)
    /// @range(0, 2) @default(0.8, 1.15)
    brightness: vec2f,
    /// How much light reaches the root.
    /// @ko 뿌리까지 닿는 빛의 비율.
    /// @range(0, 1) @default(0.4)
    root_light: f32,
}

@group(1) @binding(4) var<uniform> grass: Grass;

const SEGMENTS = 5u;
const BLADE_VERTICES = 2u * (SEGMENTS + 1u);

struct Blade {
    root: vec2f,
    angle: f32,
    height: f32,
    phase: f32,
    variation: f32,
}

// Six random numbers stand in for an instance buffer.
fn grow_blade(instance: u32) -> Blade {
    let seed = 6u * instance;
    let spot = vec2f(random(seed), random(seed + 1u));
    return Blade(
        (spot - 0.5) * grass.field_size,
        TAU * random(seed + 2u),
        (0.7 + 0.6 * random(seed + 3u)) * grass.blade_height,
        TAU * random(seed + 4u),
        random(seed + 5u),
    );
}

// t, how far up the blade a vertex is: 0 at the root, 1 at the tip.
fn along_blade(vertex: u32) -> f32 {
    return f32(vertex / 2u) / f32(SEGMENTS);
}

// The strip zigzags up the blade: left, right, left, right.
fn rest_position(blade: Blade, vertex: u32) -> vec3f {
    let t = along_blade(vertex);
    let side = f32(vertex % 2u) * 2.0 - 1.0;
    let width = (1.0 - t) * grass.blade_width;
    let across = vec2f(cos(blade.angle), sin(blade.angle));
    let level = blade.root + across * side * width;
    return vec3f(level.x, t * blade.height, level.y);
}

// t * t holds the root still and bends the blade into a curve.
fn sway(blade: Blade, t: f32) -> vec3f {
    let angle = clock.time * grass.wind_speeds;
    let slow = sin(angle.x + blade.phase);
    let fast = sin(angle.y + blade.phase * 1.7);
    let wave = (slow + grass.flutter * fast) * 0.5;
    let level = grass.wind_direction * wave * grass.wind * t * t;
    return vec3f(level.x, 0.0, level.y);
}

fn blade_colour(blade: Blade, t: f32) -> vec3f {
    let green = mix(grass.root_colour, grass.tip_colour, t);
    let own = mix(grass.brightness.x, grass.brightness.y, blade.variation);
    return green * own * mix(grass.root_light, 1.0, t);
}

// What the vertex stage hands to the fragment stage. With MSAA,
// centroid keeps a thin blade's values from running past its edge.
struct BladePoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(perspective, centroid) colour: vec3f,
    @location(2) @interpolate(perspective, centroid) t: f32,
    // Whichever number the scene's display mode shows.
    @location(3) @interpolate(perspective, centroid) shown: f32,
}

fn with_tip_glow(in: BladePoint) -> vec3f {
    return in.colour + grass.tip_glow * in.t * in.t * in.t;
}
