//! Constant buffers as fields.

use sward::params::Feed;
use sward::shader::hints::Widget;

use super::{compute, draw, load, pixel_stage};

#[test]
fn every_field_has_a_widget_at_direct3ds_offset() {
    let declarations = "\u{feff}cbuffer Look : register(b3) {\r
        /// 바람.\r
        /// @range(0, 3) @default(1)\r
        float wind; float3 tint; /// @color\r
        bool shaded; float2 shift, unused;
        float weights[2];
        float3x3 turn;
    };
    cbuffer Spare { float late : packoffset(c1.y); float early : packoffset(c0); }
    struct Lamp { float power; /// @default(4)
    };
    ConstantBuffer<Lamp> lamp;
    float3 _Sun = float3(1, -2, 0.5f);";
    let scene = load(&pixel_stage(declarations, "return wind;")).unwrap();
    let places: Vec<_> =
        scene.fields.all.iter().map(|field| format!("{} {}", field.path, field.offset.unwrap())).collect();
    assert_eq!(
        places.join(", "),
        "Look.wind 0, Look.tint 4, Look.shaded 16, Look.shift 20, Look.unused 32, Look.weights[0] 48, \
         Look.weights[1] 64, Look.turn 80, Spare.early 0, Spare.late 20, lamp.power 0, uniforms._Sun 0"
    );
    let field = |path| scene.fields.get(path).unwrap();
    let wind = field("Look.wind");
    assert_eq!((&*wind.hints.doc, wind.hints.ranges[0].max, wind.default[0]), ("바람.", 3.0, 1.0));
    assert_eq!([field("Look.tint").hints.widget, field("Look.shaded").hints.widget], [Widget::Color, Widget::Toggle]);
    assert_eq!([&field("lamp.power").default[..], &field("uniforms._Sun").default], [&[4.0][..], &[1.0, -2.0, 0.5]]);
    assert_eq!(scene.warnings, []);
}

#[test]
fn values_arrive_where_the_shader_reads_them() {
    let declarations = "struct Pair { float a; float2 b; };
        cbuffer Mixed { int index; float3 packed; bool on; float list[3]; Pair pairs[2]; };
        cbuffer Moved { float second : packoffset(c1); float first : packoffset(c0); };
        float sum(float all[3]) { return all[0] + all[1] + all[2]; }
        float last(Pair pair) { return pair.b.y; }";
    let values: [(&str, &[f64]); 7] = [
        ("index", &[1.0]),
        ("packed", &[2.0, 3.0, 4.0]),
        ("on", &[1.0]),
        ("list", &[5.0, 6.0, 7.0]),
        ("pairs[1]", &[8.0, 9.0, 10.0]),
        ("first", &[11.0]),
        ("second", &[12.0]),
    ];
    for (result, expected) in [
        ("packed", [2, 3, 4]),
        ("on ? list[index] : 0, sum(list), last(pairs[index])", [6, 18, 10]),
        ("first, second, pairs[1].a", [11, 12, 8]),
    ] {
        assert_eq!(compute(declarations, "", result, &values), expected, "{result}");
    }
}

#[test]
fn a_matrix_is_given_in_the_order_of_its_memory() {
    let counting: Vec<_> = (1..=12).map(f64::from).collect();
    let buffer = |fields: &str| format!("cbuffer Matrices {{ int zero; {fields}; }};");
    let by_rows = format!("#pragma pack_matrix(row_major)\n{}", buffer("float3x3 m"));
    for (declarations, count, result, expected) in [
        (buffer("float3x3 m"), 9, "mul(m, float3(1, 0, 0))", [1, 2, 3]),
        (buffer("float3x3 m"), 9, "mul(float3(1, 0, 0), m)", [1, 4, 7]),
        (buffer("float3x3 m"), 9, "m[zero + 1]", [2, 5, 8]),
        (buffer("row_major float3x3 m"), 9, "mul(float3(1, 0, 0), m)", [1, 2, 3]),
        (buffer("row_major float3x3 m"), 9, "m._12, m[1][0], m._m22", [2, 4, 9]),
        (by_rows, 9, "m[0]", [1, 2, 3]),
        (buffer("float2x2 m"), 4, "m[0], m._21", [1, 3, 2]),
        (buffer("float3x4 m"), 12, "mul(m, float4(0, 0, 0, 1))", [10, 11, 12]),
        (buffer("float2x3 m[2]"), 12, "m[zero + 1][1]", [8, 10, 12]),
    ] {
        assert_eq!(
            compute(&declarations, "", result, &[("m", &counting[..count])]),
            expected,
            "{declarations} {result}"
        );
    }
}

#[test]
fn the_camera_suits_each_majorness_and_order_of_mul() {
    let pictures = ["row_major", "column_major"].map(|major| {
        ["mul(corner, gViewProj)", "mul(gViewProj, corner)"].map(|product| {
            let text = format!(
                "cbuffer Frame {{ {major} float4x4 gViewProj; }};
                float4 place(uint id : SV_VertexID) : SV_Position {{
                    float4 corner = float4(id == 1, id == 2, 0, 1);
                    return {product};
                }}
                float4 paint() : SV_Target {{ return 1; }}"
            );
            draw(&text, &[])
        })
    });
    let wgsl = "@group(0) @binding(0) var<uniform> view_proj: mat4x4f;
        @vertex fn place(@builtin(vertex_index) id: u32) -> @builtin(position) vec4f {
            return view_proj * vec4f(f32(id == 1), f32(id == 2), 0, 1);
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }";
    let expected =
        crate::support::Rig::new(&crate::support::Sandbox::with(&[("a.wgsl", wgsl)]).path("a.wgsl")).draw(0.0);
    assert!(expected.pixels().any(|pixel| pixel[0] > 0));
    assert!(pictures.as_flattened().iter().all(|picture| *picture == expected));
}

#[test]
fn terse_names_are_fed_and_owned_up_to() {
    let declarations =
        "cbuffer March { float3 uRo; float uAsp; float3 uF, uR, uU; float uT; int uSteps; float uGust; };
        cbuffer Other { float t; float3 right;
        /// @range(0, 1)
        float gT; };";
    let scene = load(&pixel_stage(declarations, "return uT;")).unwrap();
    let feeds: Vec<_> = scene.fields.all.iter().map(|field| field.feed).collect();
    use Feed::*;
    assert_eq!(feeds[..6], [CameraEye, Aspect, CameraForward, CameraRight, CameraUp, Time].map(Some));
    assert_eq!(feeds[6..], [None; 5]);
    assert_eq!(scene.assumptions.iter().filter(|guess| guess.subject.starts_with("March.")).count(), 7);
    assert_eq!(compute(declarations, "", "uT, uSteps, uGust", &[]), [2, 64, 0]);
}
