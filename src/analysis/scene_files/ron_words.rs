//! What the keys of `scene.ron` and of presets mean. Which of them may stand where is for their parsers to say.

use super::Named;
use crate::course::lesson::Language;
use crate::file_kind::FileKind;
use crate::scene::texture_format_names;

/// The parser takes these in a `Screen` pass too, where they are then refused or do nothing.
pub const DRAW_KEYS: [&str; 7] = ["vertex", "vertices", "instances", "mesh", "indirect", "topology", "cull"];

/// What a string in a key's value names.
pub fn value_of(key: &str) -> Option<Named> {
    Some(match key {
        "entry" => Named::Entry("@compute"),
        "vertex" => Named::Entry("@vertex"),
        "fragment" => Named::Entry("@fragment"),
        "history" | "enabled" | "threads" | "workgroups" | "vertices" | "instances" | "count" | "size" => {
            Named::Formula
        }
        "times" | "layers" | "levels" | "overrides" => Named::Formula,
        "output" | "indirect" => Named::Resource,
        "targets" | "depth_target" | "bind" => Named::Reference,
        "mesh" => Named::File(FileKind::Mesh),
        "file" | "files" => Named::File(FileKind::Image),
        "format" => Named::OneOf(texture_format_names().collect()),
        _ => return None,
    })
}

/// What the keys of a map name.
pub fn key_in_map(map: &str) -> Option<Named> {
    match map {
        "resources" => Some(Named::NewResource),
        "values" | "keyframes" | "overrides" => Some(Named::Field),
        "bind" => Some(Named::Variable),
        _ => None,
    }
}

pub fn explain(word: &str, language: Language) -> Option<&'static str> {
    WORDS.iter().find(|(known, ..)| *known == word).map(|&(_, english, korean)| language.pick(english, korean))
}

#[rustfmt::skip]
const WORDS: &[(&str, &str, &str)] = &[
    ("passes", "The passes, in the order in which they run.", "실행할 패스를 순서대로 적습니다."),
    ("resources", "Buffers, textures, images and samplers. Each binds to the variables of its name.", "버퍼, 텍스처, 이미지, 샘플러입니다. 같은 이름의 변수에 연결됩니다."),
    ("camera", "Where the orbit camera starts.", "궤도 카메라의 시작 위치입니다."),
    ("yaw", "The camera's turn around its target, in radians.", "카메라가 대상 둘레를 도는 각도(라디안)입니다."),
    ("pitch", "How steeply the camera looks down, in radians.", "카메라가 내려다보는 각도(라디안)입니다."),
    ("distance", "From the camera to its target.", "카메라에서 대상까지의 거리입니다."),
    ("target", "The point that the camera looks at: `(x, y, z)`.", "카메라가 바라보는 점 `(x, y, z)`입니다."),
    ("fov", "The camera's vertical field of view, in radians.", "카메라의 세로 시야각(라디안)입니다."),
    ("background", "The colour that the screen is cleared to: `(r, g, b)`.", "화면을 지울 색 `(r, g, b)`입니다."),
    ("sound", "A sound file that plays with the clock, and that the shader hears.", "시간에 맞춰 재생되고 셰이더가 듣는 소리 파일입니다."),
    ("test_sound", "Without any sound, the shader hears a test beat instead of silence.", "소리가 없을 때 셰이더가 무음 대신 테스트 비트를 듣습니다."),
    ("counts_frames", "Where frames build on one another, `frame` counts them from an empty start, and `render` draws those that lead to its time.", "프레임이 앞 프레임 위에 쌓일 때 `frame`이 빈 상태부터 프레임을 세고, `render`는 그 시각까지의 프레임을 모두 그립니다."),
    ("paints_every_pixel", "Promises that the background never shows, which spares some adapters the clearing.", "배경이 전혀 보이지 않는다고 알립니다. 일부 어댑터는 화면 지우기를 건너뜁니다."),
    ("history", "How many seconds of ticks decide the simulation. A jump in time replays no more.", "시뮬레이션 상태를 결정하는 시간(초)입니다. 시간을 건너뛸 때 이만큼만 다시 실행합니다."),
    ("output", "A 2D texture to show as the picture, after the passes.", "패스가 끝난 뒤 화면에 보여 줄 2D 텍스처입니다."),
    ("Compute", "Runs a compute stage. It takes `entry`, and one of `threads`, `workgroups` or `indirect`.", "컴퓨트 단계를 실행합니다. `entry`와 함께 `threads`, `workgroups`, `indirect` 중 하나를 적습니다."),
    ("Screen", "Runs `fragment` once for each pixel of its target.", "대상의 픽셀마다 `fragment`를 한 번 실행합니다."),
    ("Draw", "Draws with `vertex` and `fragment`. It takes `vertices`, `mesh` or `indirect`.", "`vertex`와 `fragment`로 그립니다. `vertices`, `mesh`, `indirect` 중 하나가 필요합니다."),
    ("Repeat", "Runs its `passes` so many `times`. Inside it, `NAME_previous` is the last turn's result, and `turn` counts from 0.", "`passes`를 `times`번 실행합니다. 그 안에서 `NAME_previous`는 직전 회의 결과이고, `turn`은 0부터 셉니다."),
    ("times", "How many turns it takes: a count, which follows its fields.", "반복 횟수입니다. 필드가 바뀌면 따라 바뀝니다."),
    ("bind", "By variable: another resource for this pass, or a part of one, as in `\"bloom.level(turn)\"` or `\"sky.layer(2)\"`.", "이 패스에서 변수에 연결할 리소스입니다. `\"bloom.level(turn)\"`, `\"sky.layer(2)\"`처럼 일부만 고를 수도 있습니다."),
    ("overrides", "By name: the value that an `override` has in this pass.", "이 패스에서 `override`가 가질 값을 이름별로 적습니다."),
    ("entry", "The entry point that runs.", "실행할 진입점입니다."),
    ("vertex", "A `@vertex` function.", "`@vertex` 함수입니다."),
    ("fragment", "A `@fragment` function.", "`@fragment` 함수입니다."),
    ("when", "How often the pass runs. The default is `Frame`.", "패스를 실행하는 시점입니다. 기본값은 `Frame`입니다."),
    ("Once", "At time 0, and again when its code or what it reads changes.", "시간 0에 실행하고, 코드나 읽는 값이 바뀌면 다시 실행합니다."),
    ("Tick", "60 times a second, whatever the frame rate.", "프레임 속도와 상관없이 1초에 60번 실행합니다."),
    ("Frame", "For each picture. Only such a pass draws to the screen.", "화면마다 실행합니다. 이 패스만 화면에 그릴 수 있습니다."),
    ("enabled", "A count. The pass is skipped while it is 0.", "이 값이 0인 동안 패스를 건너뜁니다."),
    ("threads", "A size, which is rounded up to whole workgroups.", "스레드 수입니다. 워크그룹 단위로 올림합니다."),
    ("workgroups", "How many workgroups run, as a size.", "실행할 워크그룹 수입니다."),
    ("indirect", "The buffer that holds the counts, alone or with an offset in bytes.", "개수가 들어 있는 버퍼입니다. 바이트 오프셋을 함께 적을 수 있습니다."),
    ("vertices", "How many vertices each instance has.", "인스턴스 하나의 정점 수입니다."),
    ("instances", "How many instances are drawn. The default is 1.", "그릴 인스턴스 수입니다. 기본값은 1입니다."),
    ("mesh", "A `.glb`, `.gltf` or `.obj` file beside the scene.", "장면 옆에 있는 `.glb`, `.gltf`, `.obj` 파일입니다."),
    ("targets", "A texture for each `@location` that the fragment stage returns, in place of the screen.", "화면 대신 그릴 텍스처입니다. 프래그먼트 단계가 반환하는 `@location`마다 하나씩 적습니다."),
    ("depth_target", "A depth texture, for a pass that does not draw to the screen.", "화면에 그리지 않는 패스가 쓸 깊이 텍스처입니다."),
    ("depth", "Whether the depth is tested (`Test`), or tested and written (`Write`).", "깊이를 검사만 할지(`Test`), 검사하고 기록도 할지(`Write`) 정합니다."),
    ("depth_bias", "Moves each triangle's depth away, so that a surface does not shadow itself.", "표면이 제 그림자에 가리지 않도록 삼각형의 깊이를 뒤로 밉니다."),
    ("constant", "In the least steps of the depth's format.", "깊이 포맷의 최소 단위로 적습니다."),
    ("slope", "Times how much the depth changes from one pixel to the next.", "이웃 픽셀과의 깊이 차이에 곱하는 값입니다."),
    ("clamp", "The most that the bias comes to, unless it is 0.", "바이어스의 최댓값입니다. 0이면 제한하지 않습니다."),
    ("blend", "How a fragment's colour meets what is there. The default is `Replace`.", "프래그먼트의 색을 기존 색과 섞는 방법입니다. 기본값은 `Replace`입니다."),
    ("topology", "What the vertices make. The default is `Triangles`.", "정점으로 만들 도형입니다. 기본값은 `Triangles`입니다."),
    ("cull", "Which faces are left out. One that is counter-clockwise on screen is a front face.", "그리지 않을 면입니다. 화면에서 반시계 방향인 면이 앞면입니다."),
    ("Buffer", "A storage buffer, which starts zeroed.", "스토리지 버퍼입니다. 0으로 채워져 시작합니다."),
    ("Texture", "A texture that passes write and read, which starts zeroed.", "패스가 쓰고 읽는 텍스처입니다. 0으로 채워져 시작합니다."),
    ("Image", "A texture from a file, with mipmaps.", "파일에서 읽는 텍스처입니다. 밉맵도 만듭니다."),
    ("Input", "A texture that Sward fills, with the keys or with sound.", "Sward가 키 입력이나 소리로 채우는 텍스처입니다."),
    ("Sound", "512 by 2, as Shadertoy's: the spectrum, then the waveform, from 0 to 1.", "Shadertoy와 같은 512×2입니다. 첫 행은 스펙트럼, 둘째 행은 파형이고 값은 0부터 1까지입니다."),
    ("Spectrum", "1024 by 1: the sound's magnitudes from 0 to 22,050 Hz.", "1024×1입니다. 0부터 22,050 Hz까지 소리의 세기입니다."),
    ("SmoothedSpectrum", "The spectrum, smoothed over time.", "시간에 따라 부드럽게 한 스펙트럼입니다."),
    ("IntegratedSpectrum", "The spectrum's sum so far, which wraps at 1024.", "지금까지 스펙트럼을 더한 값입니다. 1024에 이르면 0으로 돌아갑니다."),
    ("Waveform", "1024 by 1: the sound's samples, from -1 to 1.", "1024×1입니다. -1부터 1까지의 소리 샘플입니다."),
    ("Keys", "256 by 3: a column for each key code, and rows for held, just pressed and toggled.", "256×3입니다. 열은 키 코드이고, 행은 차례로 누르고 있음, 방금 누름, 토글입니다."),
    ("Sampler", "How a texture is read between and beyond its texels.", "텍셀 사이와 텍스처 바깥을 읽는 방법입니다."),
    ("Material", "Fills the uniform of this name with the factors of the glTF material that is being drawn.", "이 이름의 유니폼을 지금 그리는 glTF 재질의 값으로 채웁니다."),
    ("count", "The length of the buffer's runtime-sized array.", "버퍼에 있는 가변 길이 배열의 길이입니다."),
    ("clear", "Clears it in each tick or frame that writes it: `true` for a buffer, `(r, g, b, a)` for a texture.", "기록하는 틱이나 프레임마다 먼저 지웁니다. 버퍼는 `true`, 텍스처는 `(r, g, b, a)`를 적습니다."),
    ("size", "In texels. One number is a square or a cube. The default is that of the screen.", "텍셀 단위의 크기입니다. 수 하나는 정사각형이나 정육면체이고, 기본값은 화면 크기입니다."),
    ("format", "The default is that of its storage variable, or else `rgba16float`.", "기본값은 스토리지 변수의 포맷이고, 없으면 `rgba16float`입니다."),
    ("layers", "Makes it an array of so many.", "이만큼의 레이어를 가진 배열로 만듭니다."),
    ("cube", "Makes it a cube, with the faces +x, -x, +y, -y, +z and -z as layers. One image is taken as a panorama.", "큐브로 만듭니다. 레이어는 +x, -x, +y, -y, +z, -z 면이고, 이미지가 하나면 파노라마로 봅니다."),
    ("levels", "How many mip levels it has, each half the size of the one before.", "밉 레벨의 수입니다. 레벨마다 크기가 절반이 됩니다."),
    ("mipmaps", "Makes the smaller levels anew whenever the first is written.", "첫 레벨에 기록할 때마다 작은 레벨들을 다시 만듭니다."),
    ("filterable", "Lets a linear sampler read 32-bit floats. They are 16-bit on an adapter that cannot filter them.", "32비트 실수도 선형 샘플러로 읽게 합니다. 이를 지원하지 않는 어댑터에서는 16비트가 됩니다."),
    ("files", "In place of `file`: the layers of an array, or the six faces of a cube.", "`file` 대신 배열의 레이어나 큐브의 여섯 면을 적습니다."),
    ("file", "A PNG, JPEG, HDR or EXR beside the scene.", "장면 옆에 있는 PNG, JPEG, HDR, EXR 파일입니다."),
    ("srgb", "Decodes the image to linear light when it is sampled.", "샘플링할 때 이미지를 선형 색 공간으로 바꿉니다."),
    ("filter", "Whether texels are blended. The default is `Linear`.", "텍셀을 보간할지 정합니다. 기본값은 `Linear`입니다."),
    ("address", "What lies beyond the edge. The default is `Clamp`.", "가장자리 바깥을 읽는 방법입니다. 기본값은 `Clamp`입니다."),
    ("compare", "The test of a `sampler_comparison`. The default is `LessEqual`.", "`sampler_comparison`이 깊이를 비교하는 방법입니다. 기본값은 `LessEqual`입니다."),
    ("anisotropy", "From 1 to 16: keeps a texture sharp where it is seen at a slant.", "1부터 16까지입니다. 비스듬히 보이는 텍스처를 선명하게 합니다."),
    ("max_level", "The last mip level that is read. 0 leaves the mipmaps out.", "읽을 마지막 밉 레벨입니다. 0이면 밉맵을 쓰지 않습니다."),
    ("version", "Of the format: 1.", "파일 형식의 버전으로, 1입니다."),
    ("note", "Shown beside the preset's name, in English.", "프리셋 이름 옆에 보이는 영어 설명입니다."),
    ("note_ko", "Shown beside the preset's name, in Korean.", "프리셋 이름 옆에 보이는 한국어 설명입니다."),
    ("in_class", "How a download from a class opens.", "수업에서 내려받은 장면을 여는 방법입니다."),
    ("paused_at", "The time at which the scene opens, in seconds.", "장면을 열 때 멈춰 있을 시간(초)입니다."),
    ("render_scale", "From 0.1 to 2: the picture is drawn at this share of its size.", "화면을 그리는 배율로, 0.1부터 2까지입니다."),
    ("samples", "1, or 4 for smooth edges.", "1 또는 4입니다. 4는 가장자리를 부드럽게 합니다."),
    ("keyframes", "For each field, a list of `(time, value)` in the order of their times.", "필드마다 `(time, value)`의 목록을 시간 순서대로 적습니다."),
    ("camera_keyframes", "A list of `(time, camera)`. What one leaves out is as in the one before.", "`(time, camera)`의 목록입니다. 생략한 값은 앞 키프레임과 같습니다."),
    ("loop_after", "The seconds after which the keyframes start again.", "키프레임이 처음부터 되풀이되는 시간(초)입니다."),
    ("time", "On the clock, in seconds.", "시계의 시각(초)입니다."),
    ("value", "What the field is at that time.", "그 시각의 필드 값입니다."),
    ("ease", "The way to the next keyframe: `Smooth`, which is the default, `Linear` or `Step`.", "다음 키프레임까지 가는 방법입니다. 기본값인 `Smooth`, `Linear`, `Step` 중 하나입니다."),
    ("values", "By a field's path, or any tail of it that names only one.", "필드의 경로로 값을 적습니다. 필드 하나만 가리킨다면 경로의 뒷부분만 적어도 됩니다."),
];
