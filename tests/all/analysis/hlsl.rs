//! Help in HLSL.

use super::{ask, labels, place};

const DECLARED: &str = "cbuffer Look : register(b0) {
    /// How hard it blows.
    float wind; row_major float4x4 turn : packoffset(c1);
}
struct Pixel { float4 at : SV_Position; float2 uv : TEXCOORD0; };
RWStructuredBuffer<Pixel> pixels : register(u0);
[numthreads(1, 1, 1)] void idle() {}
float4 paint(Pixel pixel, uint sample_index : SV_SampleIndex) : SV_Target {
";

fn after_declarations(code: &str) -> String {
    format!("{DECLARED}{code}\n}}")
}

#[test]
fn it_offers_the_words_of_hlsl_and_no_others() {
    let offered = |code| ask(&[("a.hlsl", &after_declarations(code))], labels);
    assert_eq!(offered("return pixel.›"), ["at", "uv"]);
    assert_eq!(offered("return pixels[0].u›"), ["uv"]);
    for (code, first) in [("return wi›", "wind"), ("return ler›", "lerp"), ("return sample_›", "sample_index")] {
        assert_eq!(offered(code)[0], first);
    }
    assert!(!offered("return i›").contains(&"iTime".into()) && !offered("return mi›").contains(&"mix".into()));
}

#[test]
fn scene_ron_is_offered_its_stages_and_resources() {
    let offered = |manifest| ask(&[("main.hlsl", &after_declarations("")), ("scene.ron", manifest)], labels);
    assert_eq!(offered("(passes: [Screen(fragment: \"pa›\")])"), ["paint"]);
    assert_eq!(offered("(resources: { \"›\""), ["pixels"]);
}

#[test]
fn a_field_of_a_cbuffer_is_explained_and_found() {
    let code = after_declarations("[loop] for (int i = 0; i < 2; i++) return wi›nd;");
    let (hover, declared) = ask(&[("a.hlsl", &code)], |analysis, path, at| {
        (analysis.hover(path, at).unwrap(), analysis.definition(path, at).unwrap())
    });
    assert_eq!((&*hover.code, &*hover.doc, hover.field.as_deref()), ("float wind", "How hard it blows.", Some("wind")));
    assert_eq!(place(&declared), "a.hlsl:3:11");
    let product = after_declarations("return mul(pixel.at, turn).x›y;");
    assert_eq!(ask(&[("a.hlsl", &product)], |analysis, path, at| analysis.hover(path, at)).unwrap().code, "xy: float2");
}
