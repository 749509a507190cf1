//! Rewritten shaders do what the written ones say.

use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use sward::course::SceneRef;
use sward::diagnostic::Diagnostic;
use sward::gpu::{BuildOptions, Gpu, GpuOptions, Program};
use sward::scene::Scene;
use sward::shader::rewrite::{self, budget};

use crate::support::{Sandbox, gpu, row_of_four};

fn load(files: &[(&str, &str)]) -> Arc<Scene> {
    Arc::new(
        SceneRef::of_file(&Sandbox::with(files).path(files[0].0)).load().unwrap_or_else(|problem| panic!("{problem}")),
    )
}

/// The red of each pixel of a row of four.
fn draw(gpu: &Gpu, program: &Arc<Program>) -> Result<Vec<u8>, Diagnostic> {
    Ok(row_of_four(gpu, program)?.into_iter().step_by(4).collect())
}

/// `column` counts the pixels.
fn fragment(declarations: &str, body: &str) -> Arc<Scene> {
    let text = format!(
        "{declarations} @fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{
            let column = i32(p.x); var y = 0.0; {body} return vec4f(y);
        }}"
    );
    load(&[("a.wgsl", &text)])
}

#[test]
fn a_constant_shows_in_its_own_branch_only() {
    for (body, wanted) in [
        ("if column == 0 {} else if column == 1 {} else { let x = 1.0; }", [0, 0, 1, 1]),
        ("if column == 0 {} else if column == 1 { let x = 1.0; } else {}", [0, 1, 0, 0]),
        ("if column == 0 { let x = 1.0; } else { y = 1.0; }", [1, 0, 0, 0]),
        ("if column == 0 { y = 1.0; } /* { */ else { var x = 1.0; }", [0, 1, 1, 1]),
        ("if column < 2 { if column == 0 {} else {} let x = 1.0; } else { y = 1.0; }", [1, 1, 0, 0]),
        ("if column > 0 && column < 3 { { let x = 1.0; } }", [0, 1, 1, 0]),
        ("switch column { case 0 { if y > 0 {} } case 1, 3 { let x = 1.0; } default { y = 1.0; } }", [0, 1, 0, 1]),
        ("switch column { case 0, 1: { y = 1.0; } default: { let x = 1.0; } }", [0, 0, 1, 1]),
        ("for (var i = 0; i < column; i++) { let x = 1.0; }", [0, 1, 1, 1]),
        ("var i = 1; while i < column { let x = 1.0; i++; }", [0, 0, 1, 1]),
        ("loop { if column == 0 { break; } continuing { let x = 1.0; break if true; } }", [0, 1, 1, 1]),
        ("loop { if column == 0 { break; } let x = 1.0; continuing { y += 1.0; break if true; } }", [0, 1, 1, 1]),
    ] {
        let options = BuildOptions { show: Some("x".into()), ..Default::default() };
        let program = Program::build(gpu(), fragment("", body), options).unwrap();
        assert_eq!(draw(gpu(), &program).unwrap(), wanted.map(|is_set| is_set * 255), "{body}");
    }
}

#[test]
fn a_glsl_variable_shows_in_its_own_branch_only() {
    for (body, wanted) in [
        ("if (column == 0) {} else if (column == 1) {} else { float x = 1.0; }", [0, 0, 1, 1]),
        ("if (column == 0) y = 1.0; else { const float one = 1.0; float x = one; }", [0, 1, 1, 1]),
        ("switch (column) { case 0: y = 1.0; break; case 2: float x = 1.0; default: y = 0.5; }", [0, 0, 1, 0]),
        ("for (int i = 1; i < column; i++) { float x = 1.0; }", [0, 0, 1, 1]),
    ] {
        let text = format!(
            "void mainImage(out vec4 c, vec2 p) {{ int column = int(p.x); float y = 0.0; {body} c = vec4(y); }}"
        );
        let options = BuildOptions { show: Some("x".into()), ..Default::default() };
        let program = Program::build(gpu(), load(&[("a.frag", &text)]), options).unwrap();
        assert_eq!(draw(gpu(), &program).unwrap(), wanted.map(|is_set| is_set * 255), "{body}");
    }
}

#[test]
fn an_edit_of_numbers_draws_as_a_fresh_build_does_where_a_nan_is_multiplied_away() {
    let blend = "fn blend(a: f32, b: f32, t: f32) -> f32 { return a * (1.0 - t) + b * t; }";
    for (declarations, body, [from, to], is_quick) in [
        ("", "y = mix(0.5, bad, K);", ["0.1", "0.0"], false),
        ("", "y = mix(bad, 0.5, K);", ["0.9", "1.0"], false),
        ("", "y = mix(K, bad, 0.0);", ["0.25", "0.5"], true),
        ("", "y = 0.5 + dot(vec2f(bad, 0.1), vec2f(K, 1.0));", ["0.1", "0.0"], false),
        ("const GAIN: f32 = K;", "y = 0.5 + bad * GAIN;", ["0.1", "0.0"], false),
        ("var<private> gain = K;", "var copy = gain; y = 0.5 + bad * copy;", ["0.1", "0.0"], false),
        (blend, "y = blend(bad, 0.5, K);", ["0.9", "1.0"], false),
        (
            "fn power(x: f32, n: f32) -> f32 { return pow(x, n); }",
            "y = power(p.x / 4.0 - 1.0, K);",
            ["2.5", "2.0"],
            false,
        ),
        ("", "y = p.x / 4.0 * K;", ["0.5", "1.0"], true),
        ("", "y = (p.x + K) * 0.2;", ["1.0", "0.0"], true),
    ] {
        let gpu = &gpu().reopen().unwrap();
        let version = |number| {
            fragment(
                &declarations.replace('K', number),
                &format!("let bad = sqrt(2.0 - p.x); {}", body.replace('K', number)),
            )
        };
        let first = Program::build(gpu, version(from), BuildOptions::default()).unwrap();
        first.prepare_for_edits(gpu, &|| true).unwrap();
        let edited = Program::rebuild(gpu, version(to), BuildOptions::default()).unwrap();
        let fresh = Program::build(gpu, version(to), BuildOptions::default()).unwrap();
        let (at_once, fresh) = (draw(gpu, &edited).unwrap(), draw(gpu, &fresh).unwrap());
        assert!(at_once.iter().zip(&fresh).all(|(a, b)| a.abs_diff(*b) <= 1), "{body}: {at_once:?}, not {fresh:?}");
        assert_eq!(edited.has_stand_ins(), is_quick, "{body}");
    }
}

#[test]
fn built_ins_in_a_struct_get_direct3d_s_corrections() {
    let source = "
        struct Corner { @builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32 }
        struct Thread { @builtin(num_workgroups) groups: vec3u }
        var<workgroup> total: u32;
        fn steps(n: u32) -> u32 { var i = 0u; while i < n { i++; } return i; }
        fn both(in: Corner) -> u32 { return in.vertex + in.instance; }
        @vertex fn place(in: Corner) -> @builtin(position) vec4f { return vec4f(f32(steps(both(in)))); }
        @compute @workgroup_size(1) fn count(in: Thread) { total = steps(in.groups.x); }";
    let guard = |module: &mut naga::Module| {
        let abilities = budget::Abilities {
            stores: true,
            proves_uniformity: false,
            vertex_stores: true,
            early_depth_test: false,
            cuts_loops: false,
        };
        budget::guard(module, naga::ResourceBinding { group: 0, binding: 0 }, abilities);
    };
    for rewrite in [guard, rewrite::expose_built_ins] {
        let mut module = naga::front::wgsl::parse_str(source).unwrap();
        rewrite(&mut module);
        rewrite::strip(&mut module);
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
        let options =
            naga::back::hlsl::Options { special_constants_binding: Some(Default::default()), ..Default::default() };
        let mut hlsl = String::new();
        naga::back::hlsl::Writer::new(&mut hlsl, &options, &Default::default()).write(&module, &info, None).unwrap();
        for correction in ["first_vertex + ", "first_instance + ", "uint3(_NagaConstants.first_vertex, "] {
            assert_eq!(hlsl.matches(correction).count(), 1, "{correction}\n{hlsl}");
        }
    }
}

/// As in a browser, where a vertex stage can write no storage.
fn without_vertex_stores(gpu: &Gpu) -> Gpu {
    let mut masked = gpu.reopen().unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits: gpu.device.limits(), ..Default::default() };
    (masked.device, masked.queue) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
    masked
}

fn assert_a_vertex_loop_ends_or_is_an_error(gpu: &Gpu) {
    let gpu = &without_vertex_stores(gpu);
    let run = |(vertex, turns): (u32, u32), pass: &str| {
        let shader = format!(
            "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
                var n = 0u; while n < i {{ n++; }}
                var x = 0.0; while x < select(9.0, {turns}.0, i == {vertex}) {{ x += 1.0; }}
                return vec4f(array(vec2f(-1), vec2f(3, -1), vec2f(-1, 3), vec2f(9))[min(n, 3)], 0.5, min(x, 1.0));
            }}
            @fragment fn paint() -> @location(0) vec4f {{ return vec4f(0.2); }}"
        );
        let scene = format!(r#"(resources: {{ "shade": Texture(format: "depth32float") }}, passes: [{pass}])"#);
        let scene = if pass.contains("shade") { scene } else { format!("(passes: [{pass}])") };
        let program = Program::build(gpu, load(&[("main.wgsl", &shader), ("scene.ron", &scene)]), Default::default());
        draw(gpu, &program.unwrap())
    };
    for pass in [
        r#"Draw(vertex: "place", fragment: "paint", vertices: 9, cull: Back)"#,
        r#"Draw(vertex: "place", vertices: 9, depth_target: "shade"), Screen(fragment: "paint")"#,
    ] {
        assert_eq!(run((1, 20_000), pass).unwrap(), [51; 4], "{pass}");
        // The last vertices make no pixel.
        for vertex in [0, 7] {
            let problem = run((vertex, 2_000_000_000), pass).unwrap_err();
            assert!(problem.message.contains("this loop") && problem.span.as_ref().unwrap().line == 3, "{problem}");
        }
        // Past lavapipe's own limit, and within the fuel.
        let long = run((1, 70_000), pass);
        assert!(long.as_ref().map_or_else(|problem| problem.message.contains("this loop"), |reds| *reds == [51; 4]));
    }
}

#[test]
fn a_vertex_loop_that_cannot_write_the_clock_is_still_an_error() {
    assert_a_vertex_loop_ends_or_is_an_error(gpu());
}

#[test]
#[cfg(target_os = "linux")]
fn a_vertex_loop_that_cannot_write_the_clock_is_an_error_through_gl_too() {
    let options = GpuOptions { backends: Some(wgpu::Backends::GL), ..Default::default() };
    assert_a_vertex_loop_ends_or_is_an_error(&Gpu::headless(&options).unwrap());
}
