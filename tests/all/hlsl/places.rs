//! The author's own lines and names, in errors and in the debugger.

use serde_json::Value;

use super::{load, pixel_stage};
use crate::support::{Sandbox, colour, drive};

#[test]
fn an_error_is_at_its_token() {
    for (declarations, body, expected) in [
        ("", "float wind = 1;\nreturn 2 * wnid;", "4:12 `wnid` is not declared"),
        ("", "float a = sin(1)\nfloat3 b = 2;\nreturn a;", "3:16 expected `;` after this"),
        ("", "float a = 1;\na = 2\nreturn a;", "4:5 expected `;` after this"),
        ("", "return sin(1;", "3:11 this `(` is never closed"),
        ("", "return cross(at.xyz);", "3:8 no function `cross` takes these arguments"),
        ("", "float3 v = at.xy;\nreturn 1;", "3:8 `=`: cannot convert from `float2` to `float3`"),
        ("float f(float x) { return f(x); }", "return f(1);", "1:7 `f` calls itself, which no shader may"),
        ("float4 lost(float2 uv) : SV_Target { return 1; }", "return 1;", "1:20 `uv` needs a semantic"),
        (
            "",
            "switch (int(at.x)) { default: at.x = 1;\ncase 2: break; }\nreturn 1;",
            "3:31 this case falls through to the next; end it with `break`",
        ),
        ("float 바람;", "return 1;", "1:7 outside comments, HLSL is written in ASCII"),
        ("#define HASH #", "HASH include \"a.hlsl\"", "1:14 `#` cannot stand here"),
        (
            "RWTexture2D<uint> t;",
            "InterlockedAdd(t[uint2(0, 0)], 1);\nreturn 1;",
            "3:1 WebGPU has nothing for this HLSL",
        ),
    ] {
        let problem = load(&pixel_stage(declarations, body)).unwrap_err();
        let place = problem.span.as_ref().map(|span| format!("{}:{}", span.line, span.column)).unwrap_or_default();
        assert_eq!(format!("{place} {}", problem.message), expected);
    }
}

#[test]
fn a_saved_include_reloads_and_is_blamed_at_its_own_line() {
    let main = pixel_stage("#include \"lib/tint.hlsli\"", "return tint();");
    let sandbox = Sandbox::with(&[("a.hlsl", &main), ("lib/tint.hlsli", "float4 tint() { return 1; }")]);
    let mut playground = sandbox.playground("a.hlsl");
    sandbox.write("lib/tint.hlsli", "float4 tint() { return float4(0, 1, 0, 1); }");
    drive(&mut playground, "it is green", |playground| colour(playground) == Some([0, 255, 0]));
    sandbox.write("lib/tint.hlsli", "// 풀\nfloat4 tint() { return green; }");
    assert!(sandbox.fail(&["check", "a.hlsl"]).contains("tint.hlsli:2:24: error: `green` is not declared"));
}

const COUNTING: &str = "float twice(float x) {
    float doubled = x * 2;
    return doubled;
}
float4 paint(float4 at : SV_Position) : SV_Target {
    float sum;
    sum = 0;
    for (int i = 0; i < 2; ++i) {
        float part = twice(i + 1);
        sum += part;
    }
    float2 shade =
        float2(sum, 0) / 255;
    shade.y = 1;
    return 0;
}";

#[test]
fn a_trace_has_the_authors_variables_and_no_others() {
    let sandbox = Sandbox::with(&[("a.hlsl", COUNTING)]);
    let trace = sandbox.succeed(&["trace", "a.hlsl", "--pixel", "0,0", "--size", "4x4", "--json"]);
    let trace: Value = serde_json::from_str(&trace).unwrap();
    let describe = |step: &Value| format!("{} {}", step["line"], step["name"].as_str().unwrap());
    let steps: Vec<_> = trace["steps"].as_array().unwrap().iter().map(describe).collect();
    let turn = "2 doubled, 9 part, 10 sum, 8 i";
    assert_eq!(steps.join(", "), format!("5 at, 6 sum, 7 sum, 8 i, {turn}, {turn}, 12 shade, 14 shade.y"));
    assert_eq!(sandbox.render(&["a.hlsl", "--size", "4x4", "--show", "shade"])[(0, 0)].0, [6, 255, 0]);
}

#[test]
fn an_endless_loop_is_named_by_its_line() {
    let body =
        "float x = at.x;\nfor (int i = 0; i < 3; i++) x++;\n[loop] while (x > 0) { x = abs(sin(x)) + 1; }\nreturn x;";
    let sandbox = Sandbox::with(&[("a.hlsl", &pixel_stage("", body))]);
    let said = sandbox.fail(&["render", "a.hlsl", "--size", "4x4", "--out", "a.png"]);
    assert!(said.contains("a.hlsl:5:8: error"), "{said}");
}
