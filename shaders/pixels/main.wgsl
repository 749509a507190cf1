// A first shader: one function that runs for every pixel, and says
// what colour that pixel is.

struct Params {
    time: f32,
    aspect: f32,
    /// The sun's radius. The picture is 2 high.
    /// @ko 해의 반지름. 화면의 높이가 2입니다.
    /// @range(0.05, 0.5) @default(0.2)
    sun_radius: f32,
    /// How fast the sun goes round, in radians a second.
    /// @ko 해가 도는 속도(초당 라디안).
    /// @range(0, 3) @default(0.5)
    sun_speed: f32,
    /// The sky at the bottom of the picture.
    /// @ko 화면 맨 아래의 하늘색.
    /// @color @default(0.95, 0.9, 0.8)
    low_sky: vec3f,
    /// The sky at the top.
    /// @ko 화면 맨 위의 하늘색.
    /// @color @default(0.2, 0.45, 0.85)
    high_sky: vec3f,
}

@group(0) @binding(0) var<uniform> params: Params;

const SUN_YELLOW = vec3f(1.0, 0.85, 0.3);

fn grass_green() -> vec3f {
    return vec3f(0.3, 0.6, 0.2);
}

// y runs from -1 to 1, and mix() wants 0 to 1.
fn sky(point: vec2f) -> vec3f {
    let up = (point.y + 1.0) / 2.0;
    return mix(params.low_sky, params.high_sky, up);
}

fn sun_centre(time: f32) -> vec2f {
    let angle = params.sun_speed * time;
    return 0.6 * vec2f(cos(angle), sin(angle));
}

// 1 on the sun's disc, fading to 0 at twice its radius.
fn sunlight(point: vec2f, centre: vec2f) -> f32 {
    let radius = params.sun_radius;
    let reach = distance(point, centre);
    return 1.0 - smoothstep(radius, 2.0 * radius, reach);
}

fn landscape(point: vec2f) -> vec3f {
    let hill = -0.55 + 0.1 * sin(2.0 * point.x);
    if point.y < hill {
        return grass_green();
    }
    let sun = sunlight(point, sun_centre(params.time));
    return mix(sky(point), SUN_YELLOW, sun);
}

@fragment
fn paint(@location(0) ndc: vec2f) -> @location(0) vec4f {
    let point = vec2f(ndc.x * params.aspect, ndc.y);
    return vec4f(landscape(point), 1.0);
}
