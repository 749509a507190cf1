//! A real editor: Neovim, without a screen.

use std::process::Command;

use crate::support::Sandbox;

const SHADER: &str = "\u{feff}#include \"air.wgsl\"\r
@group(0) @binding(0) var<uniform> air: Air;\r
@fragment fn paint() -> @location(0) vec4f {\r
    /* 풀🌱 */ return vec4f(air.wind);\r
}\r
";

#[test]
fn neovim_gets_errors_and_help_and_renames_a_field() {
    let sandbox = Sandbox::with(&[
        ("풀 밭/a.wgsl", SHADER),
        ("풀 밭/air.wgsl", "struct Air {\n    /// How hard it blows.\n    /* 바람 */ wind: f32,\n}\n"),
        ("풀 밭/presets/a/gale.ron", "// 강풍\n(note: \"강풍\", values: { \"wind\": 2.0 })\n"),
        ("session.lua", include_str!("neovim.lua")),
    ]);
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--headless", "--clean", "-n", "풀 밭/a.wgsl", "-c", "luafile session.lua"])
        .current_dir(sandbox.path(""));
    for folder in ["XDG_CACHE_HOME", "XDG_STATE_HOME", "SWARD_STATE_DIR"] {
        neovim.env(folder, sandbox.path(".state"));
    }
    let output =
        neovim.env("SWARD", env!("CARGO_BIN_EXE_sward")).output().expect("`scripts/setup test` installs Neovim");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(sandbox.read("풀 밭/a.wgsl"), SHADER.replace("wind", "gust"));
    assert!(sandbox.read("풀 밭/air.wgsl").contains("/* 바람 */ gust: f32"));
    assert_eq!(sandbox.read("풀 밭/presets/a/gale.ron"), "// 강풍\n(note: \"강풍\", values: { \"gust\": 2.0 })\n");
}
