//! What a step says, the questions that a trace answers, and `sward trace`.

use serde_json::json;
use sward::course::{Course, SceneRef};
use sward::gpu::{BuildOptions, Readback};
use sward::sources::Reader;
use sward::trace::{Invocation, Kind, Subject};

use super::{Traced, last, load, statements};
use crate::support::{Sandbox, gpu};

const VARIED: &str = "const HALF = 0.5;
struct Ray { start: vec2f, reach: f32 }
var<private> calls = 0u;
@group(0) @binding(0) var image: texture_2d<f32>;
fn double(value: ptr<function, vec2f>) { *value *= 2.0; calls++; }
@fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {
    let x = floor(p.x);
    let twin = x;
    let grey = HALF * 3.0; let again = grey;
    var<function> ray: Ray;
    ray.start = vec2f(x, 1.0);
    double(&ray.start);
    let part = &ray.reach;
    *part = dpdx(p.x * p.x);
    var colour = vec3f(0.25);
    colour.gb += ray.start;
    let turn = mat2x2f(1.0, 2.0, 3.0, x);
    let flags = vec2(x > 2.0, false);
    let 그림 = image;
    let kept = ray;
    _ = twin;
    for (let once = -1; calls < 2; calls++) { }
    return vec4f(colour, 1.0);
}";

#[test]
fn each_kind_of_declaration_and_assignment_has_its_step() {
    let expected = [
        "7 x = 3.0",
        "8 twin = 3.0",
        "9 grey = 1.5",
        "9 again = 1.5",
        "10 ray = {start: (0.0, 0.0), reach: 0.0}",
        "11 ray.start = (3.0, 1.0)",
        "5 value = (6.0, 2.0)",
        "5 calls = 1",
        "13 part = 0.0",
        "14 ray.reach = 6.0",
        "15 colour = (0.25, 0.25, 0.25)",
        "16 colour.gb = (6.25, 2.25)",
        "17 turn = [(1.0, 2.0), (3.0, 3.0)]",
        "18 flags = (true, false)",
        "19 그림 = none",
        "20 kept = {start: (6.0, 2.0), reach: 6.0}",
        "22 once = -1",
        "22 calls = 2",
    ];
    // As Windows saves it, too.
    for text in [VARIED.to_owned(), format!("\u{feff}{}", VARIED.replace('\n', "\r\n"))] {
        let trace = Traced::new(&[("a.wgsl", &text)]).pixel(3, 5);
        assert_eq!(statements(&trace), expected);
        assert_eq!(last(&trace, "p")[..2], [3.5, 5.5]);
        let at = trace.steps.iter().position(|step| *step.name == *"part").unwrap();
        let variables = trace.variables(at);
        let (_, ray) = variables.iter().find(|(step, _)| *trace.steps[*step].name == *"ray").unwrap();
        assert_eq!(ray.to_string(), "{start: (6.0, 2.0), reach: 0.0}", "what the call did to it");
    }
}

#[test]
fn glsl_shows_its_own_lines_and_nothing_of_its_host() {
    let shader = "#define TWICE(x) (2.0 * (x))
float gain = 1.0 + iTime;
void swap(inout float a, out float b) { b = a; a = 7.0; }
void mainImage(out vec4 colour, in vec2 at) {
    const float third = 3.0;
    float x = TWICE(floor(at.x)), y;
    swap(x, y);
    int n = 0;
    do { n++; } while (n < 2);
    colour.rg = x > y ? vec2(x, gain) : vec2(0);
}";
    let trace = Traced::new(&[("a.frag", shader)]).pixel(1, 0);
    let expected = [
        "2 gain = 1.0",
        "5 third = 3.0",
        "6 x = 2.0",
        "6 y = 0.0",
        "3 b = 2.0",
        "3 a = 7.0",
        "7 x = 7.0",
        "7 y = 2.0",
        "8 n = 0",
        "9 n = 1",
        "9 n = 2",
        "10 colour.rg = (7.0, 1.0)",
    ];
    assert_eq!(statements(&trace), expected);
    assert_eq!(last(&trace, "at"), [1.5, 7.5]);
    let depth = |name: &str| trace.steps.iter().find(|step| *step.name == *name).map(|step| step.depth);
    assert_eq!([depth("third"), depth("b")], [Some(0), Some(1)]);
}

#[test]
fn a_value_that_is_passed_on_stays_right() {
    let shader = "override gain = 3.0;
struct Pair { first: vec2f, rest: array<f32, 2> }
@group(0) @binding(0) var<storage, read_write> kept: array<vec2f, 4>;
fn square(x: f32) -> f32 { let product = x * x; return product; }
fn both(pair: Pair, scale: f32) -> vec2f { let sum = vec2f(square(pair.rest[1]), square(pair.first.y)); return sum * scale; }
fn bump(slot: ptr<storage, vec2f, read_write>, by: f32) { (*slot).y += by; }
@compute @workgroup_size(2) fn work(@builtin(global_invocation_id) id: vec3u) {
    var start = floor(gain * 1.5);
    let own = f32(id.x) + start;
    let pair = Pair(vec2f(own, 2.0).yx, array(1.0, own + 1.0));
    let result = both(pair, 2.0);
    let long = array<f32, 300>();
    bump(&kept[id.x], result.x);
}
@fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    let scene = r#"(passes: [Compute(entry: "work", threads: 2), Screen(fragment: "paint")])"#;
    let trace = Traced::new(&[("main.wgsl", shader), ("scene.ron", scene)]).trace(Invocation::Thread([1, 0, 0]), None);
    let expected = [
        "8 start = 4.0",
        "9 own = 5.0",
        "10 pair = {first: (2.0, 5.0), rest: [1.0, 6.0]}",
        "4 product = 36.0",
        "4 product = 25.0",
        "5 sum = (36.0, 25.0)",
        "11 result = (72.0, 50.0)",
        &format!("12 long = [{}…]", "0.0, ".repeat(256)),
        "6 kept[1].y = 72.0",
    ];
    assert_eq!(statements(&trace), expected);
    assert_eq!(["x", "scale", "by"].map(|name| last(&trace, name)[0]), [5.0, 2.0, 72.0]);
}

const MARCH: &str = "fn distance_to(t: f32) -> f32 {
    let d = (8.0 - t) / 2.0;
    return d;
}
@fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {
    var t = 0.0;
    for (var i = 0; i < 50; i++) {
        let d = distance_to(t);
        if d < floor(p.x) {
            break;
        }
        t += d;
    }
    if t > 100.0 {
        t = 0.0;
    }
    return vec4f(t);
}";

#[test]
fn a_trace_can_be_walked_by_calls_turns_and_lines() {
    let trace = Traced::new(&[("a.wgsl", MARCH)]).pixel(2, 0);
    let (file, name) = (&trace.steps[0].site.file, |step: Option<usize>| &*trace.steps[step.unwrap()].name);
    let of_kind = |kind| (0..trace.steps.len()).filter(|&step| trace.steps[step].site.kind == kind).collect::<Vec<_>>();
    let (turns, calls) = (of_kind(Kind::Turn), of_kind(Kind::Call));
    assert_eq!((turns.len(), trace.turns(turns[1])), (3, turns.clone()));

    let inside = trace.step_into(calls[1]).unwrap();
    assert_eq!((name(Some(inside)), trace.stack(inside), trace.loops(inside)), ("t", vec![calls[1]], vec![turns[1]]));
    let after = trace.step_over(calls[1]);
    assert_eq!((name(after), trace.step_out(inside), trace.step_back(after.unwrap())), ("d", after, Some(calls[1])));

    let runs = trace.runs_by_line(file);
    assert_eq!([2, 8, 10, 12, 14, 15].map(|line| runs[&line]), [3, 3, 1, 2, 1, 0]);
    let shown = |at, line| {
        trace
            .by_line(file, at)
            .get(&line)
            .map(|steps| trace.steps[steps[steps.len() - 1]].value.clone().unwrap().to_string())
    };
    assert_eq!([shown(usize::MAX, 8), shown(usize::MAX, 12)], [Some("1.0".into()), Some("6.0".into())]);
    assert_eq!(
        [shown(after.unwrap(), 8), shown(after.unwrap(), 12)],
        [Some("2.0".into()), None],
        "the last turn's is gone"
    );
    let names =
        |at| trace.variables(at).iter().map(|(step, _)| trace.steps[*step].name.to_string()).collect::<Vec<_>>();
    assert_eq!([names(after.unwrap()), names(usize::MAX)], [vec!["p", "t", "i", "d"], vec!["p", "t"]]);
}

#[test]
fn the_first_nan_is_blamed_on_the_line_that_made_it() {
    let shader = "@group(0) @binding(0) var<storage, read_write> kept: array<f32, 4>;
fn halve(x: f32) -> f32 { return x / 2.0; }
@compute @workgroup_size(1) fn spoil() { var bits = 0x7fc00000u; kept[0] = bitcast<f32>(bits); }
@fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {
    let read = kept[u32(p.y)];
    let worse = read * 2.0; let harmless = 1.0 / (p.y - 2.5);
    let root = sqrt(2.0 - p.x);
    let half = halve(log(p.x - 0.5));
    return vec4f(worse + root + half);
}";
    let scene = r#"(passes: [Compute(entry: "spoil", threads: 1), Screen(fragment: "paint")])"#;
    let mut traced = Traced::new(&[("main.wgsl", shader), ("scene.ron", scene)]);
    let mut origin = |x, y| {
        let trace = traced.pixel(x, y);
        trace.first_non_finite().map(|step| (trace.steps[step].site.line, trace.steps[step].has_finite_operands))
    };
    assert_eq!(origin(1, 1), None);
    assert_eq!(origin(3, 1), Some((7, true)));
    assert_eq!(origin(0, 1), Some((8, true)), "made as an argument");
    assert_eq!(origin(1, 0), Some((5, false)), "it came from the buffer");
    assert_eq!(origin(3, 0), Some((7, true)), "made, though another came in before");
    assert_eq!(
        [origin(1, 2), origin(3, 2)],
        [Some((6, true)), Some((7, true))],
        "an infinity counts only without a NaN"
    );
}

#[test]
fn the_command_prints_json_and_text() {
    let shader = "#include \"lib/b.wgsl\"
@fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {
    let pair = vec2f(floor(p.x), 0.1);
    let huge = inverse(pair.x);
    return vec4f(1.0);
}";
    let sandbox = Sandbox::with(&[
        ("a.wgsl", shader),
        ("lib/b.wgsl", "\nfn inverse(x: f32) -> f32 {\n  var y = -1.0 / x;\n  return y; }"),
    ]);
    let trace = |more: &[&str]| sandbox.succeed(&[&["trace", "a.wgsl", "--size", "4x4"], more].concat());
    let report: serde_json::Value = serde_json::from_str(&trace(&["--pixel", "0,3", "--json"])).unwrap();
    let (main, library) = (sandbox.path("a.wgsl"), sandbox.path("lib/b.wgsl"));
    let expected = json!([
        {"file": main, "line": 3, "function": "paint", "name": "pair", "value": [0.0, 0.1]},
        {"file": library, "line": 3, "function": "inverse", "name": "y", "value": "-Infinity"},
        {"file": main, "line": 4, "function": "paint", "name": "huge", "value": "-Infinity"},
    ]);
    assert_eq!(
        (&report["steps"], &report["first_non_finite"], &report["overflowed"]),
        (&expected, &expected[1], &json!(false))
    );
    let text = trace(&["--pixel", "2,3", "--pass", "paint"]);
    assert!(text.starts_with("Pixel 2,3 of 4x4, drawn by `paint`") && text.contains("  y = -0.5\n"), "{text}");

    for (arguments, words) in [
        (&["--pixel", "1280,0"][..], "no pixel 1280,0 in 1280x720"),
        (&["--thread", "0,0,0"], "no pass that runs has a `@compute`"),
        (&["--vertex", "0"], "no pass that runs has a `@vertex`"),
        (&["--pixel", "0,0", "--pass", "pain"], "did you mean `paint`"),
        (&["--pixel", "0,0", "--webgl2"], "which WebGL2 lacks"),
    ] {
        let errors = sandbox.fail(&[&["trace", "a.wgsl"], arguments].concat());
        assert!(errors.contains(words), "{errors}");
    }
    for arguments in [&[][..], &["--pixel", "1"], &["--pixel", "1,1", "--vertex", "1"], &["--thread", "1,2,3,4"]] {
        assert_eq!(sandbox.run(&[&["trace", "a.wgsl"], arguments].concat()).status.code(), Some(2), "{arguments:?}");
    }
}

#[test]
fn every_scene_of_the_course_traces_the_colour_that_it_draws() {
    for place in Course::embedded().scenes(&mut Reader::default()) {
        let scene = std::sync::Arc::new(SceneRef::load(&place).unwrap());
        let options = BuildOptions { samples: Some(1), ..Default::default() };
        let mut traced = Traced { size: [32, 18], time: 0.1, ..Traced::on(gpu(), scene, options) };
        for [x, y] in [[16, 10], [3, 1], [25, 16]] {
            let Ok(trace) = traced.attempt(Invocation::pixel([x, y], traced.size), None).inspect_err(|problem| {
                assert!(problem.message.contains("no fragment") && x != 16, "{}: {problem}", place.name);
            }) else {
                continue;
            };
            let picture = Readback::texture(gpu(), traced.player.picture().unwrap().texture()).wait().unwrap().bytes;
            let returned = trace.steps.last().and_then(|step| step.value.as_ref()).unwrap().numbers();
            for (drawn, traced) in picture[4 * (32 * y + x) as usize..][..3].iter().zip(returned) {
                let traced = 255.0 * traced.to_f64().clamp(0.0, 1.0);
                assert!((f64::from(*drawn) - traced).abs() <= 1.0, "{} at {x},{y}: {drawn} and {traced}", place.name);
            }
            if let Subject::Fragment(fragment) = &trace.subject
                && let (Some(&vertex), 16) = (fragment.vertices.first(), x)
            {
                let vertex =
                    traced.trace(Invocation::Vertex { vertex, instance: fragment.instance }, Some(&trace.pass));
                assert_eq!(
                    vertex.steps.last().map(|step| (step.site.kind, step.depth)),
                    Some((Kind::Return, 0)),
                    "{}",
                    place.name
                );
            }
        }
    }
}

#[test]
fn without_a_pass_a_vertex_is_the_subjects() {
    let scene = std::sync::Arc::new(SceneRef::find("trample-direct".as_ref()).unwrap().load().unwrap());
    let trace = Traced::on(gpu(), scene, Default::default()).trace(Invocation::Vertex { vertex: 0, instance: 0 }, None);
    assert!(trace.pass.contains("grass"), "{}", trace.pass);
}

#[test]
fn other_back_ends_record_the_same() {
    let scene = load(&[("a.wgsl", VARIED)]);
    let usual = statements(&Traced::on(gpu(), scene.clone(), Default::default()).pixel(3, 5));
    for gpu in super::gpus().skip(1) {
        assert_eq!(
            statements(&Traced::on(&gpu, scene.clone(), Default::default()).pixel(3, 5)),
            usual,
            "{}",
            gpu.describe()
        );
    }
}
