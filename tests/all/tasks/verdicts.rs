//! What passes, and what does not.

use sward::task::{Varied, Verdict};

use super::course::{Judge, RIGHT_DISC, WRONG_DISC, course};

fn varied(verdict: Verdict) -> Varied {
    match verdict {
        Verdict::Differs(trial) => trial.varied,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_right_answer_written_another_way_passes() {
    let sandbox = course();
    let disc = Judge::of(&sandbox, "flat/disc");
    assert_eq!(disc.verdict(&disc.1), Verdict::Passed);
    assert_eq!(disc.verdict(RIGHT_DISC), Verdict::Passed);
    let with_helpers = "const ONE = 1.0;\r\nstruct Ring { outer: f32 }\r\n\
        fn inside(p: vec2f, ring: Ring) -> bool { return distance(p, vec2f()) <= ring.outer * 1.00001; }\r\n\
        fn disc(p: vec2f, r: f32) -> f32 { if inside(p, Ring(r)) { return ONE; } return 0.0; } // 끝";
    assert_eq!(disc.verdict(with_helpers), Verdict::Passed);
    assert_eq!(varied(disc.verdict(WRONG_DISC)), Varied::Nothing);
    assert_eq!(varied(disc.verdict(&RIGHT_DISC.replace("r * r", "r * r * 1.03"))), Varied::Nothing);

    // Its sides go through the centres of pixels.
    let diamond = Judge::of(&sandbox, "flat/diamond");
    assert_eq!(diamond.verdict(&diamond.1.replace("< 0.125", "<= 0.125001")), Verdict::Passed);
    assert_eq!(diamond.verdict(&diamond.1.replace("< 0.125", "< 0.124999")), Verdict::Passed);
    assert_eq!(varied(diamond.verdict(&diamond.1.replace("0.125", "0.14"))), Varied::Nothing);
}

#[test]
fn an_answer_fitted_to_the_picture_fails_and_so_does_a_small_mistake() {
    let sandbox = course();
    let sky = Judge::of(&sandbox, "flat/sky");
    assert_eq!(varied(sky.verdict(&sky.1.replace("params.time", "1.0"))), Varied::View);
    assert_eq!(varied(sky.verdict(&sky.1.replace("params.warmth", "0.5"))), Varied::Values);
    // The star is under a thousandth of the picture, all of which the function paints.
    assert_eq!(varied(sky.verdict(&sky.1.replace("+ star", ""))), Varied::Nothing);
    let disc = Judge::of(&sandbox, "flat/disc");
    assert_eq!(varied(disc.verdict(&disc.1.replace("< radius", "< min(radius, 0.3)"))), Varied::Values);
}

#[test]
fn a_simulation_is_judged_by_the_state_that_it_builds_up() {
    let sandbox = course();
    let warm = Judge::of(&sandbox, "heat/warm");
    assert_eq!(warm.verdict(&warm.1.replace("params.delta_time", "(1.0 / 60.0)")), Verdict::Passed);
    assert_eq!(varied(warm.verdict(&warm.1.replace("max(cooled,", "max(0.0 * cooled,"))), Varied::Nothing);
    assert_eq!(varied(warm.verdict(&warm.1.replace("params.cooling", "0.5"))), Varied::Values);
}

#[test]
fn an_answer_reaches_nothing_but_its_functions_and_hears_of_it_at_its_own_line() {
    let sandbox = course();
    let disc = Judge::of(&sandbox, "flat/disc");
    let refused = |answer: &str, line: usize, message: &str| {
        let Verdict::Error(problem) = disc.verdict(answer) else { panic!("{answer} is not refused") };
        assert!(problem.file.as_ref().unwrap().ends_with("disc.task.wgsl"), "{problem}");
        assert!(problem.to_string().contains(message), "{problem}");
        assert_eq!(problem.span.as_ref().unwrap().line, line, "{problem}");
    };
    for (second_line, message) in [
        ("#include \"../lib/shapes.wgsl\"", "only plain functions"),
        ("@group(0) @binding(7) var<uniform> more: f32;", "only plain functions"),
        ("override more = 1.0;", "only plain functions"),
        ("@fragment fn other() -> @location(0) vec4f { return vec4f(); }", "only plain functions"),
        ("// \u{2028} override more = 1.0;", "line break"),
        ("fn pulse(time: f32) -> f32 { return 1.0; }", "already uses the name `pulse`"),
        ("fn sin(x: f32) -> f32 { return 1.0; }", "already uses the name `sin`"),
        ("alias vec3f = vec3<f32>;", "already uses the name `vec3f`"),
        ("fn open() {", "never closed"),
        ("const x = nothing;", "`nothing`"),
    ] {
        refused(&format!("{RIGHT_DISC}\n{second_line}"), 2, message);
    }
    refused("", 1, "asks for a function `disc`");
    refused("\nfn disc(p: vec2f, r: f32) -> f32 { return disc(p, r); }", 2, "recursive");
    refused("\n\nfn disc(p: vec2f) -> f32 { return 1.0; }", 3, "fn disc(at: vec2f, radius: f32) -> f32");
    refused(&" ".repeat(100_000), 1, "limited to 64 KiB");
    refused("fn disc(p: vec2f, r: f32) -> f32 {\nvar x = r; while x > 0.0 { x += 1.0; } return x; }", 2, "loop");
}

#[test]
fn check_tries_every_task() {
    let sandbox = course();
    assert_eq!(sandbox.succeed(&["check", "course"]), "no errors, 0 warnings\n");
    assert_eq!(sandbox.succeed(&["check", "--webgl2", "course"]), "no errors, 0 warnings\n");
    let lesson = |task: &str, starter: &str| format!("## One\n@task({task})\n@exercise\n{starter}\n");
    for (task, starter, message) in [
        ("dics", "```\nfn dics() {}\n```", "did you mean `disc`"),
        ("params", "```\n```", "`params` is not a function"),
        ("disc", "Write it.", "no code to start from"),
        ("disc", "```\nfn disc( {}\n```", "the starter does not build"),
        ("disc", &format!("```\n{RIGHT_DISC}\n```"), "already draws what its solution does"),
    ] {
        sandbox.write("course/shaders/flat/lesson.en.md", lesson(task, starter));
        let said = sandbox.fail(&["check", "course/shaders/flat"]);
        assert!(said.contains("lesson.en.md:2:1") && said.contains(message), "{said}");
    }
    sandbox.succeed(&["check", "--no-gpu", "course"]);
}

#[test]
fn frames_that_build_on_each_other_are_judged_by_more_than_the_first() {
    let sandbox = course();
    let scene = sandbox.read("course/shaders/heat/scene.ron");
    sandbox.write("course/shaders/heat/scene.ron", scene.replace(", when: Tick", "").replace("history: 1,", ""));
    let warm = Judge::of(&sandbox, "heat/warm");
    assert_eq!(warm.verdict(&warm.1), Verdict::Passed);
    assert_eq!(varied(warm.verdict(&warm.1.replace("max(cooled,", "max(0.0 * cooled,"))), Varied::Nothing);
}
