//! Values that a picture cannot hold, in the inspector.

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::Sandbox;

fn inspecting(sandbox: &Sandbox, shader: &str) -> Harness<'static, HeadlessUi> {
    let mut harness = headless_ui(sandbox.playground(shader));
    assert_eq!(harness.state().playground.diagnostics(), []);
    harness.state_mut().workbench.panes.inspector = true;
    harness
}

/// The value that becomes white, in a texture that holds this expression of `uv`.
fn white_at(colour: &str) -> String {
    let shader = format!(
        "@group(0) @binding(0) var sky: texture_storage_2d<rgba32float, write>;
        @compute @workgroup_size(1) fn fill(@builtin(global_invocation_id) id: vec3u) {{
            let uv = vec2f(id.xy) / 128.0;
            textureStore(sky, id.xy, vec4f({colour}, 1.0));
        }}
        @fragment fn paint() -> @location(0) vec4f {{ return vec4f(); }}"
    );
    let scene = r#"(resources: {"sky": Texture(size: 128)},
        passes: [Compute(entry: "fill", threads: "sky"), Screen(fragment: "paint")])"#;
    let sandbox = Sandbox::with(&[("a/main.wgsl", &shader), ("a/scene.ron", scene)]);
    let mut harness = inspecting(&sandbox, "a/main.wgsl");
    until(&mut harness, "it is surveyed", |harness| harness.query_by_label_contains("Values  ").is_some());
    harness.get_by_label("White at").value().unwrap()
}

#[test]
fn a_sun_does_not_set_the_range_of_its_sky() {
    let sky = "vec3f(0.4, 0.8, 1.8) * (0.5 + 0.5 * uv.y)";
    let sun = |radius| format!("50000.0 * step(distance(uv, vec2f(0.5)), {radius})");
    assert_eq!(white_at(&format!("{sky} + {}", sun(0.004))), "2.000");
    assert_eq!(white_at(&format!("{sky} + {}", sun(0.2))), "2.000");
    assert_eq!(white_at(&format!("{sky} + 50000.0 * exp(-100.0 * distance(uv, vec2f(0.5)))")), "2.000");
    assert_eq!(white_at(&format!("1000.0 * ({sky} + {})", sun(0.05))), "2000.000");
}

#[test]
fn the_few_values_of_a_nearly_empty_texture_do_set_it() {
    for radius in [0.004, 0.1] {
        assert_eq!(white_at(&format!("vec3f(34.0 * step(distance(uv, vec2f(0.5)), {radius}))")), "50.000");
    }
}

#[test]
fn a_pixel_that_is_not_finite_reads_as_such() {
    let shader = "@group(0) @binding(0) var<uniform> zero: f32;
        @group(0) @binding(1) var<storage, read_write> runs: array<u32, 1>;
        @group(0) @binding(2) var<storage, read> runs_in: array<u32, 1>;
        @compute @workgroup_size(1) fn count() { runs[0] += 1u; }
        @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
            let has_run = f32(min(runs_in[0], 1u));
            return select(vec4f(0.0, 0.2, 0.0, 1.0), vec4f(sqrt(zero - has_run), 0.5, 1.0 / zero, 1.0), uv.x > 0.5);
        }";
    let scene = r#"(passes: [Compute(entry: "count", threads: 1), Screen(fragment: "paint")])"#;
    let sandbox = Sandbox::with(&[("a/main.wgsl", shader), ("a/scene.ron", scene)]);
    let mut harness = inspecting(&sandbox, "a/main.wgsl");
    settle(&mut harness);
    for (x, lines) in [(0.8, ["r NaN", "g 0.5", "b inf"]), (0.2, ["r 0.0000", "g 0.2000", "b 0.0000"])] {
        harness.hover_at(harness.get_by_label("Picture").rect().lerp_inside([x, 0.3]));
        until(&mut harness, lines[0], |harness| {
            lines.iter().all(|line| harness.query_by_label_contains(line).is_some())
        });
    }
}
