//! Several errors at once, and none that only follows from another.

use sward::diagnostic::Diagnostic;
use sward::shader::mistakes;
use sward::ui::korean;

use super::ask;
use crate::support::Sandbox;

const SOUND: &str = "struct P { a: f32 }
@group(0) @binding(0) var<uniform> p: P;
fn one(x: f32) -> f32 { return x + p.a; }
fn two(x: f32) -> vec2f { return vec2f(one(x)); }
const K = 2.0;
fn three(x: f32) -> f32 { if x > K { return 1.0; } return two(x).x; }
fn four(v: vec3f) -> f32 { return v.x; }
@fragment fn paint() -> @location(0) vec4f { return vec4f(three(1.0)); }
";

fn problems(changes: &[(&str, &str)]) -> Vec<Diagnostic> {
    let text = changes.iter().fold(format!("›{SOUND}"), |text, (right, wrong)| text.replacen(right, wrong, 1));
    ask(&[("a.wgsl", &text)], |analysis, path, _| analysis.diagnostics(path))
}

#[test]
fn each_broken_function_reports_its_own_error() {
    let (syntax, name) = (("x + p.a", "x + "), ("return v.x", "return w.x"));
    let (condition, result) = (("if x > K", "if x"), ("vec2f(one(x))", "one(x)"));
    for (changes, lines) in [
        (&[][..], &[][..]),
        (&[syntax], &[3]),
        (&[syntax, name], &[3, 7]),
        (&[condition, result], &[4, 6]),
        (&[name, condition, result, syntax, ("vec4f(three(1.0))", "three(1.0)")], &[3, 4, 6, 7, 8]),
        (&[("p.a; }", "p.a;"), name], &[4, 7]),
        (&[("two(x: f32)", "two(x)"), name], &[4, 7]),
        (&[("a: f32 }", "a: f32; }"), name, condition], &[1, 6, 7]),
        (&[("2.0;", "2.0"), name], &[6, 7]),
        (&[("fn one", "fun one")], &[3]),
        (&[("-> @location(0)", "->"), condition], &[6, 8]),
    ] {
        let found = problems(changes);
        let found_lines: Vec<_> = found.iter().map(|problem| problem.span.as_ref().unwrap().line).collect();
        assert_eq!(found_lines, lines, "{changes:?}: {found:#?}");
    }
}

#[test]
fn the_command_line_reports_them_too() {
    let sandbox = Sandbox::with(&[("a.wgsl", &SOUND.replace("x + p.a", "x +").replace("if x > K", "if x"))]);
    let said = sandbox.fail(&["check", "a.wgsl"]);
    assert!(["a.wgsl:3:", "a.wgsl:6:", "2 errors"].iter().all(|part| said.contains(part)), "{said}");
}

#[test]
fn usual_errors_are_explained_in_both_languages() {
    for (wrong, explanation) in [
        ("v = v;", "never change"),
        ("for (let i = 0; i < 3; i++) {}", "in a `var`"),
        ("if v.x = 1.0 {}", "compare with `==`"),
        ("if (v.x = 1.0) {}", "compare with `==`"),
        ("let a = atan(v.y, v.x);", "`atan2(y, x)`"),
        ("if v.x > 0 return 1.0;", "stands in braces"),
        ("if v > v {}", "`all(…)`"),
        ("let a = v.w;", "a `vec4` also `w`"),
        ("let target = 1;", "choose another name"),
        ("var a = 0; a = v.x;", "`0.0` an f32"),
        ("let a = max(v, 0.0);", "`max(v, vec3f(0))`"),
        ("let a = vec4f(v.xy, 1.0);", "exactly its components"),
        ("let a = v.x ^ 2.0;", "`pow(x, y)`"),
        ("const a = v;", "write `let`"),
        ("p.a = 1.0;", "a uniform cannot be written"),
        ("{ let inner = 1; } let a = inner;", "to the end of the braces"),
        ("let a = four(v);", "cannot call itself"),
    ] {
        let found = problems(&[("return v.x;", &format!("{wrong} return v.x;"))]);
        let hint = found.iter().flat_map(|problem| &problem.hints).find(|hint| hint.contains(explanation));
        assert!(hint.is_some_and(|hint| korean::translate(hint).is_some()), "{wrong}: {found:#?}");
    }
    let unbound = problems(&[("paint()", "paint(own: P)")]);
    assert!(unbound[0].hints.iter().any(|hint| hint.contains("each member needs")), "{unbound:#?}");
    for mistake in mistakes::all() {
        assert_eq!(korean::translate(mistake.english).as_deref(), Some(mistake.korean));
    }
}

#[test]
fn what_a_stage_may_not_do_is_reported_where_it_is_written() {
    let header = "@group(0) @binding(1) var t: texture_2d<f32>; @group(0) @binding(2) var s: sampler; struct P";
    let vertex = "@vertex fn place() -> @builtin(position) vec4f { return vec4f(three(1.0)); } @fragment";
    for (wrong, said) in [
        ("let a = textureSample(t, s, vec2f(x));", "fragment stage, and `place`"),
        ("let a = textureSampleBias(t, s, vec2f(x), 1.0);", "fragment stage, and `place`"),
        ("let a = fwidth(x);", "fragment stage, and `place`"),
        ("if x > 1.0 { discard; }", "fragment stage, and `place`"),
        ("workgroupBarrier();", "compute stage, and `place`"),
    ] {
        let found =
            problems(&[("struct P", header), ("@fragment", vertex), ("return x +", &format!("{wrong} return x +"))]);
        assert!(found[0].message.contains(said) && korean::translate(&found[0].message).is_some(), "{found:#?}");
        assert!(found.iter().all(|problem| problem.span.as_ref().unwrap().line == 3), "{found:#?}");
    }
}

#[test]
fn an_include_whose_quotes_were_just_closed_asks_for_a_file() {
    let found = problems(&[("const K", "#include \"\"\nconst K")]);
    assert_eq!(found[0].message, "expected `#include \"FILE\"`");
}
