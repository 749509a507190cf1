//! HLSL, through the installed glslang.

mod buffers;
mod places;
mod stages;

use image::RgbImage;
use sward::course::SceneRef;
use sward::diagnostic::Diagnostic;
use sward::scene::Scene;

use crate::support::{Rig, Sandbox};

fn load(text: &str) -> Result<Scene, Diagnostic> {
    SceneRef::of_file(&Sandbox::with(&[("a.hlsl", text)]).path("a.hlsl")).load()
}

fn pixel_stage(declarations: &str, body: &str) -> String {
    format!("{declarations}\nfloat4 paint(float4 at : SV_Position) : SV_Target {{\n{body}\n}}\n")
}

fn draw(text: &str, values: &[(&str, &[f64])]) -> RgbImage {
    let mut rig = Rig::new(&Sandbox::with(&[("a.hlsl", text)]).path("a.hlsl"));
    values.iter().for_each(|(path, numbers)| rig.set(path, numbers));
    rig.draw(2.0)
}

/// Three whole numbers from 0 to 255.
fn compute(declarations: &str, statements: &str, result: &str, values: &[(&str, &[f64])]) -> [u8; 3] {
    let body = format!("{statements}\nreturn float4(float3({result}) / 255, 1);");
    draw(&pixel_stage(declarations, &body), values)[(0, 0)].0
}

#[test]
fn arithmetic_is_direct3ds() {
    let zero = "cbuffer Numbers { float zero; };";
    for (statements, result, expected) in [
        ("int n = zero - 7;", "10 + fmod(zero - 7, 4), 10 + n % 4, 10 + n / 2", [7, 7, 7]),
        ("", "0.5.xxx * 4 + 1.xxx + 2.0f.xxx", [5, 5, 5]),
        ("float whole; float part = modf(zero + 3.25, whole);", "whole, part * 100, ldexp(zero + 3, 2)", [3, 25, 12]),
        ("float power; float part = frexp(zero + 12, power);", "power, part * 100, at.w", [4, 75, 1]),
        ("float2x3 m = { 1, 2, 3, 4, 5, 6 + zero };", "mul(float2(1, 10), m)", [41, 52, 63]),
        (
            "float3 v = 0; switch (int(zero)) { default: v.x = 9; break; case 0: case 1: v.y = 1; break; }",
            "v",
            [0, 1, 0],
        ),
        (
            "float3 v = 0; switch (int(zero)) { case 0: default: v.x = 9; break; case 1: v.y = 1; break; }",
            "v",
            [9, 0, 0],
        ),
        ("float3 v = 0; do { v.x++; if (v.x > 2) continue; v.y++; } while (v.x < 5);", "v", [5, 2, 0]),
    ] {
        assert_eq!(compute(zero, statements, result, &[]), expected, "{statements} {result}");
    }
}

#[test]
fn statics_macros_and_out_parameters_work() {
    let declarations = "cbuffer Numbers { float base; };
        #define TWICE(x) (2 * (x))
        #ifdef GL_ES
        #error this is not GLSL
        #endif
        float twice(float x) { return TWICE(x); }
        static float doubled = twice(base);
        static const float TABLE[3] = { 5, 6, 7 };
        void split(float x, out float low, inout float high) { x += 1; low = x; high += x; }";
    let statements = "float low, high = 10; split(doubled, low, high);";
    assert_eq!(compute(declarations, statements, "low, high, TABLE[base]", &[("base", &[2.0])]), [5, 15, 7]);
}

#[test]
fn the_docs_example_draws() {
    let example = include_str!("../../docs/hlsl.md").split("```").nth(1).unwrap().trim_start_matches("hlsl");
    let sandbox = Sandbox::with(&[("rings.hlsl", example)]);
    // The centre, where the wave is at half its height.
    assert_eq!(sandbox.render(&["rings.hlsl", "--size", "1x1"])[(0, 0)].0, [89, 158, 51]);
}

#[test]
fn without_glslang_it_says_what_to_install() {
    let sandbox = Sandbox::with(&[("a.hlsl", &pixel_stage("", "return 1;"))]);
    let output = sandbox.command(&["check", "a.hlsl"]).env("PATH", "").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains("apt install glslang-tools"), "{said}");
}
