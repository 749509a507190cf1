//! Loops that would never end. What these assert holds on any adapter.

use sward::playground::Command;
use sward::runtime::Runtime;

use crate::support::{Sandbox, colour, drive, flat};

/// The body starts on line 5.
fn fragment(body: &str) -> String {
    format!(
        "struct Params {{ /** @default(0.25) */ stride: f32, time: f32 }}
        @group(0) @binding(0) var<uniform> params: Params;
        @fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{
            var sum = 0.0;
            {body}
            return vec4f(sum);
        }}"
    )
}

const STRIDE_LOOP: &str = "for (var t = 0.0; t < 1.0; t += params.stride) { sum += 0.1; }";

fn refusal(sandbox: &Sandbox, scene: &str) -> String {
    let errors = sandbox.fail(&["render", scene, "--size", "256x256", "--out", "out.png"]);
    assert!(!sandbox.path("out.png").exists());
    errors
}

fn error_line(playground: &Runtime) -> Option<usize> {
    Some(playground.diagnostics().iter().find(|problem| problem.is_error())?.span.as_ref()?.line)
}

#[test]
fn render_stops_a_runaway_loop_and_points_at_it() {
    for (body, line) in [
        ("for (var i = 0; i < 8; i--) { sum += 0.1; }", 5),
        ("loop { }", 5),
        ("for (var t = 0.0; t < 1.0; t += params.time) { sum += 0.1; }", 5),
        ("for (var i = 0; i < 2000000000; i++) { sum += sin(f32(i)); }", 5),
        ("if all(floor(p.xy) == vec2f(201, 77)) {\nwhile sum < 1.0 { sum *= 2.0; } }", 6),
        ("while sum < 1.0 { sum *= 2.0; }\nif p.x > 0.0 { discard; }", 5),
        ("while sum < 1.0 {\nfor (var t = 0.0; t < 500.0; t += params.stride) { sum *= 0.5; } }", 5),
        ("for (var t = 0.0; t < 9.0; t += params.stride) {\nwhile t > 2.0 { sum += 0.5; } }", 6),
        ("for (var i = 0; i < 2000; i++) {\nfor (var j = 0; j < 2000; j++) { sum = sin(sum + p.x); } }", 5),
    ] {
        let errors = refusal(&Sandbox::with(&[("a.wgsl", &fragment(body))]), "a.wgsl");
        assert!(errors.contains(&format!("a.wgsl:{line}:")) && errors.contains("this loop"), "{body}: {errors}");
    }
}

#[test]
fn vertex_and_compute_loops_are_stopped_too() {
    let shader = "@group(0) @binding(0) var<storage, read_write> total: u32;
        @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { var x = f32(i); while x >= 0.0 { x += 1.0; } return vec4f(x); }
        @compute @workgroup_size(8) fn count() { for (var i = 1u; i > 0u; i += 2u) { total = i; } }
        @compute @workgroup_size(8) fn meet() { for (var i = 1u; i > 0u; i += 2u) { workgroupBarrier(); total = i; } }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    for (pass, line) in [
        (r#"Draw(vertex: "corner", fragment: "paint", vertices: 300000)"#, 2),
        (r#"Compute(entry: "count", threads: 100000, when: Once)"#, 3),
        (r#"Compute(entry: "meet", threads: 100000, when: Tick)"#, 4),
    ] {
        let scene = format!(r#"(passes: [{pass}, Screen(fragment: "paint")])"#);
        let errors = refusal(&Sandbox::with(&[("s/main.wgsl", shader), ("s/scene.ron", &scene)]), "s");
        assert!(errors.contains(&format!("main.wgsl:{line}:")), "{pass}: {errors}");
    }
}

#[test]
fn a_loop_that_is_absurd_only_in_sum_is_stopped_unless_there_is_patience() {
    let sandbox = Sandbox::with(&[("a.wgsl", &fragment("for (var i = 0; i < 20000; i++) { sum = sin(sum + p.x); }"))]);
    let render = |size, patience| {
        sandbox
            .command(&["render", "a.wgsl", "--size", size, "--out", "out.png"])
            .env("SWARD_PATIENCE", patience)
            .output()
            .unwrap()
    };
    // The first has more pixels than any GPU runs at once; in the second, one pixel takes too long.
    for (size, patience) in [("2048x2048", "0.0001"), ("16x16", "0.000000001")] {
        let errors = String::from_utf8(render(size, patience).stderr).unwrap();
        assert!(errors.contains("a.wgsl:5:") && errors.contains("takes too long"), "{errors}");
    }
    assert!(render("16x16", "1").status.success());
}

#[test]
fn a_long_loop_gives_the_right_answer_or_an_error() {
    // Lavapipe's own limit lies among these. In the last, no one pixel comes near it but neighbours do in sum.
    let counting = |turns: u32| {
        format!("var n = 0u; while n < {turns}u + u32(params.time) {{ n++; sum += 1.0; }} sum = f32(sum == {turns}.0);")
    };
    let by_turns = format!("if p.x < 1.0 {{ {0} }} else {{ {0} }}", counting(40_000));
    for (body, must_end) in
        [(counting(60_000), true), (counting(65_535), false), (counting(70_000), false), (by_turns, false)]
    {
        let sandbox = Sandbox::with(&[("a.wgsl", &fragment(&body))]);
        let output = sandbox.run(&["render", "a.wgsl", "--size", "4x4", "--out", "out.png"]);
        if output.status.success() {
            assert!(
                image::open(sandbox.path("out.png")).unwrap().into_rgb8().iter().all(|&byte| byte == 255),
                "{body}"
            );
        } else {
            assert!(!must_end && String::from_utf8_lossy(&output.stderr).contains("this loop"), "{body}");
        }
    }
}

#[test]
fn derivatives_after_a_guarded_loop_hold_at_a_triangle_s_edge() {
    let body = "for (var t = 0.0; t < 1.0; t += params.stride) { sum += 0.05 * p.x; }\nsum = dpdx(sum);";
    let picture = Sandbox::with(&[("a.wgsl", &fragment(body))]).render(&["a.wgsl", "--size", "7x5"]);
    assert!(picture.iter().all(|&byte| byte == 51), "{picture:?}");
}

#[test]
fn the_last_good_scene_goes_on_after_a_runaway_save() {
    let sandbox = Sandbox::with(&[("a.wgsl", &fragment(STRIDE_LOOP))]);
    let mut playground = sandbox.playground("a.wgsl");
    drive(&mut playground, "the stand-in is there", Runtime::is_prepared);
    // The first changes code, and the second only a number.
    for (index, runaway) in
        [STRIDE_LOOP.replace("+= params", "-= params"), STRIDE_LOOP.replace("< 1.0", "< 1e30")].iter().enumerate()
    {
        sandbox.write("a.wgsl", fragment(&format!("{}{runaway}", "\n".repeat(index))));
        drive(&mut playground, "it is refused", |playground| {
            assert_eq!(colour(playground), Some([102; 3]));
            error_line(playground) == Some(5 + index)
        });
    }
    sandbox.write("a.wgsl", flat([1, 2, 3]));
    drive(&mut playground, "it recovers", |playground| colour(playground) == Some([1, 2, 3]));
    assert_eq!(error_line(&playground), None);
}

#[test]
fn the_last_good_values_go_on_after_a_runaway_slider() {
    let sandbox = Sandbox::with(&[("a.wgsl", &fragment(&format!("{STRIDE_LOOP} sum += params.time / 255.0;")))]);
    let mut playground = sandbox.playground("a.wgsl");
    let mut after = |command| {
        _ = playground.apply(command);
        crate::support::draw(&mut playground, [16, 16]);
        (colour(&playground).unwrap()[0], error_line(&playground))
    };
    after(Command::Play(false));
    assert_eq!(after(Command::Seek(0.0)), (102, None));
    assert_eq!(after(Command::Set("stride".into(), vec![0.0])), (102, Some(5)));
    assert_eq!(after(Command::Seek(10.0)), (112, Some(5)));
    assert_eq!(after(Command::Set("stride".into(), vec![0.5])), (61, None));
}

#[test]
fn a_loop_that_begins_to_run_away_never_shows() {
    let body = "sum = 0.2; while params.time > 0.05 && sum < 9.0 { sum = 1.0; }";
    let sandbox = Sandbox::with(&[("a.wgsl", &fragment(body))]);
    let mut playground = sandbox.playground("a.wgsl");
    drive(&mut playground, "it is stopped", |playground| {
        assert!(matches!(colour(playground), None | Some([51, 51, 51])));
        error_line(playground) == Some(5)
    });
}

#[test]
fn a_loop_that_runs_away_only_for_a_while_recovers_by_itself() {
    let body = "for (var t = 0.0; t < 1.0; t += floor(params.time * 4.0)) { sum = 1.0; }";
    let sandbox = Sandbox::with(&[("a.wgsl", &fragment(body))]);
    let mut playground = sandbox.playground("a.wgsl");
    drive(&mut playground, "time has passed", |playground| {
        assert!(matches!(colour(playground), None | Some([255, 255, 255])));
        colour(playground).is_some() && error_line(playground).is_none()
    });
}
