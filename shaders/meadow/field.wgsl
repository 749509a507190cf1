// What grows, and how much of it is drawn.

struct Field {
    /// @group_label(Field) @group_label_ko(풀밭)
    /// How many blades grow, drawn or not.
    /// @ko 풀밭에 자라는 풀잎의 수. 그리지 않는 잎도 셉니다.
    /// @range(1000, 64000000) @log @default(4000000)
    blade_count: u32,
    /// The side of the square field, in metres.
    /// @ko 정사각형 풀밭의 한 변(미터).
    /// @range(4, 960) @log @default(240)
    field_size: f32,
    /// Off: every blade, up to 8 million, is drawn in full detail.
    /// On a laptop, shrink the field first.
    /// @ko 끄면 모든 풀잎(최대 800만 개)을 최고 디테일로 그립니다. 노트북에서는 먼저 풀밭을 줄이세요.
    /// @toggle @default(1)
    culling: u32,
    /// About the most blades that a frame draws. Lower is faster.
    /// @ko 한 프레임에 그리는 풀잎 수의 대략적인 상한. 낮출수록 빠릅니다.
    /// @range(2000, 1000000) @log @default(160000)
    budget: u32,
    /// Thinning starts where a blade is this many pixels wide.
    /// @ko 풀잎의 폭이 이 픽셀 수가 되는 거리부터 솎아 냅니다.
    /// @range(0.1, 8) @log @default(1)
    thin_below: f32,
    /// Where blades drop to three segments, and to one, as shares of
    /// the distance at which thinning starts.
    /// @ko 풀잎이 3마디, 1마디로 줄어드는 거리. 솎기 시작하는 거리에 대한 비율입니다.
    /// @labels(three, one) @labels_ko(3마디, 1마디)
    /// @range(0.05, 1) @range(0.05, 1.5)
    /// @default(0.35, 1)
    detail_ends: vec2f,
    /// Off: the blades that are left do not widen, and the field balds.
    /// @ko 끄면 남은 풀잎이 넓어지지 않아 먼 곳이 듬성듬성해집니다.
    /// @toggle @default(1)
    widen: u32,
    /// What a blade shows.
    /// @ko 풀잎에 표시할 값.
    /// @choice(colour, detail level, tiles, gusts)
    /// @choice_ko(색, 디테일 단계, 타일, 돌풍)
    display: u32,
    /// Watches from the air while the camera still does the culling.
    /// @ko 컬링은 원래 카메라로 하고, 그 결과를 공중에서 내려다봅니다.
    /// @toggle
    from_above: u32,

    /// @group_label(Blades) @group_label_ko(풀잎)
    /// The average length, in metres.
    /// @ko 풀잎의 평균 길이(미터).
    /// @range(0.1, 1.5) @default(0.75)
    blade_height: f32,
    /// Half a blade's width at the root, in metres.
    /// @ko 뿌리에서 잰 풀잎 폭의 절반(미터).
    /// @range(0.004, 0.06) @default(0.017)
    blade_width: f32,
    /// How far the blades arch under their own weight.
    /// @ko 풀잎이 제 무게로 휘는 정도.
    /// @range(0, 2) @default(0.8)
    droop: f32,
    /// How much the blades of a clump share their height and lean.
    /// @ko 한 포기의 풀잎들이 키와 기울기를 공유하는 정도.
    /// @range(0, 1) @default(0.7)
    clumping: f32,
    /// The distance between clumps, in metres.
    /// @ko 포기 사이의 간격(미터).
    /// @range(0.2, 3) @log @default(0.7)
    clump_size: f32,
    /// The colour of lush grass.
    /// @ko 싱싱한 풀의 색.
    /// @color @default(0.29, 0.5, 0.13)
    lush_colour: vec3f,
    /// The colour of dry grass.
    /// @ko 마른 풀의 색.
    /// @color @default(0.56, 0.6, 0.22)
    dry_colour: vec3f,
    /// How thickly the flowers grow.
    /// @ko 꽃이 피는 밀도.
    /// @range(0, 1) @default(0.5)
    blossom: f32,

    /// @group_label(Wind) @group_label_ko(바람)
    /// How hard the wind blows.
    /// @ko 바람의 세기.
    /// @range(0, 3) @default(1)
    wind: f32,
    /// The way it blows.
    /// @ko 바람이 불어 가는 방향.
    /// @angle @range(-3.1416, 3.1416) @default(2.4)
    wind_heading: f32,
    /// How fast the gusts travel, in metres a second.
    /// @ko 돌풍이 이동하는 속도(초당 미터).
    /// @range(0, 12) @default(3.5)
    gust_speed: f32,
    /// The distance from one gust to the next, in metres.
    /// @ko 돌풍 사이의 간격(미터).
    /// @range(2, 40) @log @default(9)
    gust_size: f32,

    /// @group_label(Land) @group_label_ko(지형)
    /// How high the hills are. 0 is a plain.
    /// @ko 언덕의 높이. 0이면 평지입니다.
    /// @range(0, 2) @default(1)
    hills: f32,
    /// Rings of triangles in the ground's mesh.
    /// @ko 지면 메시를 이루는 삼각형 고리의 수.
    /// @range(24, 200) @default(112)
    ground_rings: u32,

    /// @group_label(Light) @group_label_ko(빛)
    /// How much sunlight passes through a blade.
    /// @ko 햇빛이 풀잎을 통과하는 정도.
    /// @range(0, 2) @default(1)
    translucency: f32,
    /// How brightly a blade mirrors the sun.
    /// @ko 풀잎이 햇빛을 반사하는 정도.
    /// @range(0, 2) @default(1)
    gloss: f32,
    /// How much of the sky is cloud.
    /// @ko 구름이 하늘을 덮는 정도.
    /// @range(0, 1) @default(0.45)
    clouds: f32,
    /// The brightness of the whole picture.
    /// @ko 화면 전체의 밝기.
    /// @range(0.25, 4) @log @default(1)
    exposure: f32,
}

@group(0) @binding(0) var<uniform> field: Field;

// Drawing any more than this could stall a GPU until it is reset.
const MOST_UNCULLED = 8000000u;
// No blade is longer than this many times the average.
const TALLEST = 1.6;

const SHOW_COLOUR = 0u;
const SHOW_DETAIL = 1u;
const SHOW_TILES = 2u;
const SHOW_GUSTS = 3u;

// The way along the ground that an angle points.
fn heading(angle: f32) -> vec2f {
    return vec2f(sin(angle), cos(angle));
}

fn on_ground(spot: vec2f, height: f32) -> vec3f {
    return vec3f(spot.x, height, spot.y);
}

// Colours are picked as the screen shows them, and lit as light.
fn to_linear(colour: vec3f) -> vec3f {
    return colour * colour;
}
