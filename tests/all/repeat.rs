//! `Repeat`, and a pass's `bind` and `overrides`.

use sward::course::SceneRef;
use sward::gpu::{Readback, Timer};
use sward::playground::{AfterPass, Command, Inspection};
use sward::runtime::Runtime;

use crate::support::{Rig, Sandbox, drive, gpu};

const PAINT: &str = "@fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";

pub fn scene(wgsl: &str, resources: &str, passes: &str) -> Sandbox {
    let scene = format!("(resources: {{{resources}}}, passes: [{passes}, Screen(fragment: \"paint\")])");
    Sandbox::with(&[("main.wgsl", &format!("{wgsl}\n{PAINT}")), ("scene.ron", &scene)])
}

pub fn rig(wgsl: &str, resources: &str, passes: &str) -> (Sandbox, Rig) {
    let sandbox = scene(wgsl, resources, passes);
    let rig = Rig::new(&sandbox.path("main.wgsl"));
    assert_eq!(rig.program.scene.warnings, []);
    (sandbox, rig)
}

/// Of loading it, or of its first frame.
pub fn error(wgsl: &str, resources: &str, passes: &str) -> String {
    scene(wgsl, resources, passes).fail(&["check", "main.wgsl"])
}

/// `step` has this body, for each of eight cells.
fn cells(body: &str) -> String {
    format!(
        "struct Fields {{ turn: u32, times: u32, limit: u32 }}
        @group(0) @binding(0) var<uniform> u: Fields;
        @group(0) @binding(1) var<storage, read_write> cells: array<u32, 8>;
        @group(0) @binding(2) var<storage> cells_previous: array<u32, 8>;
        fn put(at: u32, value: u32) {{ cells[at] = value; }}
        @compute @workgroup_size(8) fn seed(@builtin(global_invocation_id) id: vec3u) {{ cells[id.x] = id.x; }}
        @compute @workgroup_size(8) fn step(@builtin(global_invocation_id) id: vec3u) {{
            let at = id.x;
            let old = cells_previous[at];
            {body}
        }}"
    )
}

const STEP: &str = r#"Compute(entry: "step", threads: 8)"#;
const SEED: &str = r#"Compute(entry: "seed", threads: 8)"#;

#[test]
fn each_turn_reads_the_last_whether_it_is_swapped_or_copied() {
    type Rule = fn(u32, u32, u32) -> u32;
    let rules: [(&str, bool, Rule); 8] = [
        ("cells[at] = 3 * old + u.turn;", true, |_, old, turn| 3 * old + turn),
        ("if at < 2 || at > 5 + u.limit { return; } cells[at] = old + 1;", true, |at, old, _| {
            old + u32::from((2..=5).contains(&at))
        }),
        ("if old < 6 { cells[at] = old + 1; }", false, |_, old, _| old + u32::from(old < 6)),
        ("if old > 5 { return; } cells[at] = old + 1;", false, |_, old, _| old + u32::from(old < 6)),
        ("if at % 2 == u.turn % 2 { cells[at] = old + 1; }", false, |at, old, turn| {
            old + u32::from(at % 2 == turn % 2)
        }),
        ("var go = true; if old > 5 { go = false; } if go { cells[at] = old + 1; }", false, |_, old, _| {
            old + u32::from(old < 6)
        }),
        ("if old < 6 { put(at, old + 1); }", false, |_, old, _| old + u32::from(old < 6)),
        ("cells[at] += old;", false, |_, old, _| 2 * old),
    ];
    for (body, is_swapped, rule) in rules {
        let (_sandbox, mut rig) =
            rig(&cells(body), "", &format!(r#"{SEED}, Repeat(times: "times", passes: [{STEP}])"#));
        assert_eq!(rig.program.scene.plan.repeats[0].swapped.len(), usize::from(is_swapped), "{body}");
        for times in [0, 1, 2, 7, 4] {
            rig.set("times", &[times.into()]);
            rig.draw(0.0);
            let expected: Vec<_> = (0..8).map(|at| (0..times).fold(at, |old, turn| rule(at, old, turn))).collect();
            assert_eq!(rig.buffer::<u32>("cells"), expected, "{body}, {times} times");
        }
    }
}

#[test]
fn texels_that_a_turn_leaves_alone_keep_their_value() {
    let wgsl = "@group(0) @binding(0) var<uniform> turn: u32;
        @group(0) @binding(1) var cells: texture_storage_2d<r32float, write>;
        @group(0) @binding(2) var cells_previous: texture_2d<f32>;
        fn next(x: u32) -> vec4f { return textureLoad(cells_previous, vec2u(1 - x, 0), 0) + 1; }
        @compute @workgroup_size(2) fn stored(@builtin(global_invocation_id) id: vec3u) {
            if id.x == turn % 2 { textureStore(cells, id.xy, next(id.x)); }
        }
        @fragment fn drawn(@builtin(position) at: vec4f) -> @location(0) vec4f {
            if u32(at.x) != turn % 2 { discard; }
            return next(u32(at.x));
        }
        @fragment fn whole(@builtin(position) at: vec4f) -> @location(0) vec4f { return next(u32(at.x)); }";
    for (pass, expected) in [
        (r#"Compute(entry: "stored", threads: 2)"#, [5.0, 4.0]),
        (r#"Screen(fragment: "drawn", targets: ["cells"])"#, [5.0, 4.0]),
        (r#"Screen(fragment: "whole", targets: ["cells"])"#, [5.0, 5.0]),
    ] {
        let passes = format!("Repeat(times: 5, when: Once, passes: [{pass}])");
        let (_sandbox, mut rig) = rig(wgsl, r#""cells": Texture(size: (2, 1))"#, &passes);
        rig.draw(0.0);
        assert_eq!(rig.texture("cells").bytes, expected.map(f32::to_le_bytes).as_flattened(), "{pass}");
    }
}

#[test]
fn ticks_go_on_from_the_last_turn_and_replay_alike() {
    let passes = format!("Repeat(times: 3, when: Tick, passes: [{STEP}])");
    let (_sandbox, mut rig) = rig(&cells("cells[at] = old + u.turn;"), "", &passes);
    for tick in [0, 1, 40, 5, 6] {
        rig.draw(f64::from(tick) / 60.0);
        assert_eq!(rig.buffer::<u32>("cells"), [3 * (tick + 1); 8]);
    }
}

#[test]
fn frames_build_on_one_another_unless_a_pass_starts_them_anew() {
    let wgsl = cells("cells[at] = old + 1;");
    let is_feedback = |passes: &str| rig(&wgsl, "", passes).1.program.scene.has_feedback();
    assert!(is_feedback(&format!("Repeat(times: 3, passes: [{STEP}])")));
    assert!(!is_feedback(&format!("{SEED}, Repeat(times: 3, passes: [{STEP}])")));
}

#[test]
fn outside_its_repeat_previous_is_still_last_ticks() {
    let wgsl = cells("cells[at] = old + 1;")
        + "@group(0) @binding(3) var<storage, read_write> seen: u32;
        @compute @workgroup_size(1) fn look() { seen = cells_previous[0]; }";
    let passes =
        format!(r#"Repeat(times: 5, when: Tick, passes: [{STEP}]), Compute(entry: "look", threads: 1, when: Tick)"#);
    let (_sandbox, mut rig) = rig(&wgsl, "", &passes);
    rig.draw(2.0 / 60.0);
    assert_eq!((rig.buffer::<u32>("seen")[0], rig.buffer::<u32>("cells")[0]), (10, 15));
}

#[test]
fn repeats_nest_and_counts_follow_the_turn() {
    let wgsl = cells("cells[at] = 10 * old + u.turn + 1;");
    let passes = format!(r#"{SEED}, Repeat(times: 4, passes: [Repeat(times: "turn", passes: [{STEP}])])"#);
    let (_sandbox, mut nested) = rig(&wgsl, "", &passes);
    nested.draw(0.0);
    assert_eq!(nested.buffer::<u32>("cells")[7], 7_112_123);

    let odd = r#"Compute(entry: "step", threads: 8, enabled: "turn % 2")"#;
    let (_sandbox, mut odd) = rig(&wgsl, "", &format!("{SEED}, Repeat(times: 5, passes: [{odd}])"));
    odd.draw(0.0);
    assert_eq!(odd.buffer::<u32>("cells")[7], 724);
}

#[test]
fn a_once_repeat_reruns_when_its_count_changes() {
    let passes = format!(r#"Repeat(times: "times", when: Once, passes: [{STEP}])"#);
    let (_sandbox, mut rig) = rig(&cells("cells[at] = old + 2;"), "", &passes);
    for times in [3, 3, 8, 1] {
        rig.set("times", &[times.into()]);
        rig.draw(1.0);
        assert_eq!(rig.buffer::<u32>("cells"), [2 * times; 8]);
    }
}

#[test]
fn once_passes_rerun_when_they_trade_targets() {
    let wgsl = "override level = 0.0; @fragment fn fill() -> @location(0) vec4f { return vec4f(level); }";
    let resources = r#""a": Texture(size: 1, format: "r8unorm"), "b": Texture(size: 1, format: "r8unorm")"#;
    let passes = |[first, second]: [&str; 2]| {
        let pass = |target, level| {
            format!(r#"Screen(fragment: "fill", when: Once, targets: ["{target}"], overrides: {{"level": {level}}})"#)
        };
        [pass(first, 0), pass(second, 1)].join(",")
    };
    let (sandbox, mut rig) = rig(wgsl, resources, &passes(["a", "b"]));
    rig.draw(0.0);
    sandbox.write("scene.ron", scene(wgsl, resources, &passes(["b", "a"])).read("scene.ron"));
    rig.reload();
    rig.draw(0.0);
    assert_eq!([rig.texture("a").bytes, rig.texture("b").bytes], [[255], [0]]);
}

#[test]
fn turns_that_are_cut_into_slices_run_once_and_are_timed_as_one_pass() {
    let wgsl = "@group(0) @binding(0) var<uniform> rounds: u32;
        @group(0) @binding(1) var<storage, read_write> cells: array<u32>;
        @group(0) @binding(2) var<storage> cells_previous: array<u32>;
        @compute @workgroup_size(64) fn step(@builtin(global_invocation_id) id: vec3u) {
            var sum = 0.0;
            for (var i = 0u; i < 2000000u; i++) { if i >= rounds { break; } sum = sin(sum + 1.0); }
            cells[id.x] = cells_previous[id.x] + id.x + u32(sum);
        }";
    let passes = r#"Repeat(times: 1100, when: Once, passes: [Compute(entry: "step", threads: 64)]),
        Repeat(times: 3, passes: [Compute(entry: "step", threads: "cells")])"#;
    let (_sandbox, mut rig) = rig(wgsl, r#""cells": Buffer(count: 16384)"#, passes);
    rig.player.time_with(Some(Timer::new(gpu())));
    rig.draw(0.0);
    assert!(rig.player.take_effort().unwrap().slices > 3);
    let expected = (0..16384).map(|at| at * if at < 64 { 1103 } else { 3 });
    assert!(rig.buffer::<u32>("cells").into_iter().eq(expected));
    let timed: Vec<_> = rig.player.wait_for_timings().iter().map(|pass| (pass.name.clone(), pass.turns)).collect();
    assert_eq!(timed, [("step 2".into(), 3), ("paint".into(), 1)]);
}

#[test]
fn a_loop_that_runs_away_in_one_turn_is_stopped() {
    let wgsl = cells("var n = 0u; while u.turn == 3 && n != 7 + 2 * u.limit { n += 2; } cells[at] = old + n;");
    let sandbox = scene(&wgsl, "", &format!("Repeat(times: 6, passes: [{STEP}])"));
    assert!(sandbox.fail(&["render", "main.wgsl", "--size", "1x1", "--out", "a.png"]).contains("this loop ran away"));
}

#[test]
fn any_turn_can_be_traced_and_looked_into() {
    let passes = format!("{SEED}, Repeat(times: 4, passes: [{STEP}])");
    let sandbox = scene(&cells("cells[at] = 10 * old + u.turn;"), "", &passes);
    let mut runtime = sandbox.playground("main.wgsl");
    for (turn, old, new) in [(Some(0), 7, 70), (Some(1), 70, 701), (Some(2), 701, 7012), (None, 7012, 70123)] {
        let number = turn.map(|turn: u32| format!("--turn={turn}"));
        let arguments = ["trace", "main.wgsl", "--thread=7", "--pass=step", "--size=1x1", "--json"];
        let trace = sandbox.succeed(&arguments.into_iter().chain(number.as_deref()).collect::<Vec<_>>());
        let trace: serde_json::Value = serde_json::from_str(&trace).unwrap();
        assert_eq!(
            [&trace["steps"][1]["value"], &trace["steps"][2]["value"], &trace["turn"]],
            [old, new, turn.unwrap_or(3)]
        );

        let after_pass = Some(AfterPass { resource: "cells".into(), pass: "step".into(), turn });
        runtime.apply(Command::Inspect(Box::new(Inspection { after_pass, ..Default::default() }))).unwrap();
        let cell = |runtime: &Runtime| {
            Some(
                Readback::buffer(gpu(), runtime.player().resource_after_pass()?.buffer()?, 28..32)
                    .wait()
                    .unwrap()
                    .bytes,
            )
        };
        drive(&mut runtime, "it holds what that turn left", |runtime| cell(runtime) == Some(new.to_le_bytes().into()));
    }
    assert!(sandbox.fail(&["trace", "main.wgsl", "--thread=7", "--pass=step", "--turn=4"]).contains("has no turn 4"));
}

#[test]
fn one_entry_point_serves_passes_with_their_own_resources_and_overrides() {
    let wgsl = "override factor = 1u;
        override negate = false;
        @group(0) @binding(0) var<storage> source: array<i32>;
        @group(0) @binding(1) var<storage, read_write> result: array<i32>;
        @compute @workgroup_size(1) fn scale(@builtin(global_invocation_id) id: vec3u) {
            result[id.x] = (source[id.x] + 1) * i32(factor) * select(1, -1, negate);
        }";
    let passes = r#"Compute(entry: "scale", threads: 2, bind: {"source": "a", "result": "b"}),
        Compute(entry: "scale", threads: "factor", bind: {"source": "b", "result": "c"}, overrides: {"factor": 1, "negate": true})"#;
    let resources = r#""a": Buffer(count: 2), "b": Buffer(count: 2), "c": Buffer(count: 2)"#;
    let (_sandbox, mut rig) = rig(wgsl, resources, passes);
    rig.draw(0.0);
    assert_eq!([rig.buffer::<i32>("b"), rig.buffer("c")], [[1, 1], [-2, 0]]);
    assert_eq!(rig.program.scene.plan.resources.len(), 3);

    let widgets = |passes: &str| {
        let (_sandbox, rig) = self::rig(wgsl, resources, passes);
        let fields = &rig.program.scene.fields;
        fields.roots.iter().map(|&root| fields.nodes[root].name.clone()).collect::<Vec<_>>()
    };
    assert_eq!(widgets(passes), ["factor", "negate"]);
    assert_eq!(widgets(&passes.replace("threads: 2,", r#"threads: 2, overrides: {"negate": false},"#)), ["factor"]);
}

#[test]
fn a_field_called_turn_is_fed_only_in_a_scene_with_a_repeat() {
    let (_sandbox, rig) = rig(&cells("cells[at] = old + u.turn;"), "", STEP);
    assert_eq!(rig.program.scene.fields.get("u.turn").unwrap().feed, None);
}

#[test]
fn pasted_passes_that_overwrite_one_another_point_to_repeat() {
    let warnings = |body: &str, count| {
        let sandbox = scene(&cells(body), "", &vec![STEP; count].join(","));
        SceneRef::of_file(&sandbox.path("main.wgsl")).load().unwrap().warnings
    };
    let [warning] = &warnings("cells[at] = old + 1;", 20)[..] else { panic!("one warning") };
    let text = warning.to_string();
    assert!(
        text.contains("20 passes in a row") && text.contains("Repeat(times: 20") && text.contains("scene.ron"),
        "{text}"
    );
    assert_eq!(warnings("cells[at] = old + 1;", 1), []);
    assert_eq!(warnings("cells[at] += old;", 20), [], "each adds to what the last left");
}

#[test]
fn mistakes_are_named_at_their_place() {
    let with = |keys: &str| format!(r#"Compute(entry: "step", threads: 8, {keys})"#);
    for (passes, expected) in [
        ("Repeat(times: 3, passes: [])".into(), "has no passes"),
        (format!("Repeat(times: 1e9, passes: [{STEP}])"), "the limit is 65536"),
        (format!("Repeat(times: 60000, passes: [Repeat(times: 60000, passes: [{STEP}])])"), "limited to 65536 runs"),
        (format!("Repeat(times: 2, passes: [{STEP}, {}])", with("when: Tick")), "write `when` once"),
        (with(r#"bind: {"cell": "cells"}"#), "no texture, sampler or storage buffer `cell`"),
        (with(r#"bind: {"cells": "cell"}"#), "there is no resource `cell`"),
        (with(r#"bind: {"cells_previous": "cells"}"#), "both reads and writes `cells`"),
        (with(r#"bind: {"cells": "cells.level(1)"}"#), "has no levels"),
        (with(r#"overrides: {"limit": 1}"#), "no `override limit`"),
        (with(r#"overrides: {"size": "times"}"#), "only numbers and `const`s"),
        (with(r#"overrides: {"size": -1}"#), "`size`: "),
    ] {
        let found = error(&(cells("cells[at] = old + size;") + "override size = 1u;"), "", &passes);
        assert!(found.contains(expected) && found.contains("scene.ron:1:"), "{passes}: {found}");
    }
}
