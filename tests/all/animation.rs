//! Keyframes and blends.

mod curves;
mod files;
mod lanes;
mod lessons;
mod playing;

use sward::course::SceneRef;
use sward::diagnostic::Diagnostic;
use sward::preset::{Preset, Settings};
use sward::scene::Scene;
use sward::sources::SourceFile;

use crate::support::Sandbox;

/// Red is `level`, green is the override, and blue tells the camera's height.
const SHADER: &str = "struct Params {
    /// @range(0, 1)
    level: f32,
    /// @toggle
    lit: u32,
    /// @choice(a, b, c)
    view: u32,
    count: i32,
    /// @angle @range(-3.1416, 3.1416)
    heading: f32,
    /// @angle @range(-2, 2)
    tilt: f32,
    /// @log @range(1, 100) @default(1)
    size: f32,
    /// @color
    tint: vec3f,
    /// @direction @default(0, 1, 0, 0)
    light: vec4f,
    camera_eye: vec3f,
}
@group(0) @binding(0) var<uniform> p: Params;
override green: f32 = 0.0;
@fragment fn paint() -> @location(0) vec4f { return vec4f(p.level, green, f32(p.camera_eye.y > 9.0), 1.0); }";

const RAMP: &str = r#"(values: {}, keyframes: {"level": [(time: 0, value: 0, ease: Linear), (time: 10, value: 1)]})"#;

fn scene() -> Scene {
    SceneRef::of_file(&Sandbox::with(&[("a.wgsl", SHADER)]).path("a.wgsl")).load().unwrap()
}

fn preset(text: &str) -> Result<Preset, Diagnostic> {
    Preset::parse(SourceFile::new("p.ron", text))
}

fn settings(scene: &Scene, keys: &str) -> Settings {
    preset(&format!("(values: {{}}, {keys})")).unwrap().resolve_strictly(scene).unwrap()
}
