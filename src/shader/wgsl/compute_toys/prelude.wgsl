// What compute.toys declares for its shaders. Each gets the parts that it names and does not declare itself.

/// The picture, in linear light, from the top left.
/// @ko 그림. 선형 색이고 왼쪽 위에서 시작합니다.
@group(0) @binding(900) var screen: texture_storage_2d<rgba16float, write>;
@group(0) @binding(901) var<uniform> time: ToyTime;
/// In pixels from the top left. `pos` moves only in a drag.
/// @ko 왼쪽 위에서 잰 픽셀. `pos`는 드래그할 때만 움직입니다.
@group(0) @binding(902) var<uniform> mouse: ToyMouse;
/// `id` counts the dispatches of `#dispatch_count`, from 0.
/// @ko `id`는 `#dispatch_count`의 디스패치를 0부터 셉니다.
@group(0) @binding(903) var<uniform> dispatch: ToyDispatch;
/// Four layers, as `pass_out` held them when this dispatch began.
/// @ko 이번 디스패치가 시작될 때 `pass_out`에 있던 레이어 네 장.
@group(0) @binding(904) var pass_in: texture_2d_array<f32>;
/// Four layers of the screen's size, which last from frame to frame.
/// @ko 화면 크기의 레이어 네 장. 다음 프레임까지 남습니다.
@group(0) @binding(905) var pass_out: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(906) var channel0: texture_2d<f32>;
@group(0) @binding(907) var channel1: texture_2d<f32>;
@group(0) @binding(908) var nearest: sampler;
@group(0) @binding(909) var bilinear: sampler;
@group(0) @binding(910) var trilinear: sampler;
@group(0) @binding(911) var nearest_repeat: sampler;
@group(0) @binding(912) var bilinear_repeat: sampler;
@group(0) @binding(913) var trilinear_repeat: sampler;
@group(0) @binding(914) var toy_keys: texture_2d<f32>;
/// The one buffer that there was before `#storage`.
/// @ko `#storage`가 생기기 전에 하나뿐이던 버퍼.
@group(0) @binding(915) var<storage, read_write> atomic_storage: array<atomic<i32>>;

alias Time = ToyTime;
alias Mouse = ToyMouse;
alias DispatchInfo = ToyDispatch;

struct ToyTime {
    elapsed: f32, /// @auto(time)
    delta: f32,   /// @auto(delta_time)
    frame: u32,   /// @auto(frame)
}

struct ToyMouse {
    pos: vec2i,   /// @auto(drag_position)
    zoom: f32,    /// @auto(mouse_zoom)
    click: i32,   /// @auto(mouse_down)
    start: vec2i, /// @auto(click_position)
    delta: vec2i, /// @auto(drag_delta)
}

struct ToyDispatch {
    id: u32, /// @auto(turn)
}

/// Whether a key is held, by its JavaScript code: 32 is the space bar, and 65 is A.
/// @ko 키가 눌려 있는지. JavaScript 키 코드로 32는 스페이스, 65는 A입니다.
fn keyDown(keycode: u32) -> bool {
    return textureLoad(toy_keys, vec2u(keycode, 0), 0).r > 0.5;
}

fn toy_key_bits() -> array<vec4u, 2> {
    var bits: array<vec4u, 2>;
    for (var code = 0u; code < 256; code++) {
        bits[code >> 7][(code >> 5) & 3] |= u32(keyDown(code)) << (code & 31);
    }
    return bits;
}

/// Does nothing, as on compute.toys.
/// @ko compute.toys에서처럼 아무 일도 하지 않습니다.
fn assert(index: i32, holds: bool) {}

fn passStore(layer: i32, texel: vec2i, value: vec4f) {
    textureStore(pass_out, texel, layer, value);
}

fn passLoad(layer: i32, texel: vec2i, level: i32) -> vec4f {
    return textureLoad(pass_in, texel, layer, 0);
}

fn passSampleLevelBilinearRepeat(layer: i32, uv: vec2f, level: f32) -> vec4f {
    // By hand, since no sampler filters 32-bit floats.
    let size = vec2i(textureDimensions(pass_in));
    let place = fract(uv) * vec2f(size) - 0.5;
    let low = (vec2i(floor(place)) + size) % size;
    let high = (low + 1) % size;
    let share = fract(place);
    let above = mix(textureLoad(pass_in, low, layer, 0), textureLoad(pass_in, vec2i(high.x, low.y), layer, 0), share.x);
    let below = mix(textureLoad(pass_in, vec2i(low.x, high.y), layer, 0), textureLoad(pass_in, high, layer, 0), share.x);
    return mix(above, below, share.y);
}
