//! Diagnostics and labels in the Korean interface.

mod coverage;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sward::course::SceneRef;
use sward::course::lesson::Language;
use sward::playground::Command;
use sward::ui::korean::{self, LIBRARIES, OWN, translate};

use crate::headless_ui::{HeadlessUi, headless_ui, settle};
use crate::support::{Sandbox, flat};

fn in_korean(shader: &str) -> (Sandbox, Harness<'static, HeadlessUi>) {
    let sandbox = Sandbox::with(&[("a.wgsl", shader)]);
    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    harness.state_mut().playground.apply(Command::Language(Language::Korean)).unwrap();
    settle(&mut harness);
    (sandbox, harness)
}

#[test]
fn the_window_speaks_korean_and_the_terminal_english() {
    let (sandbox, mut harness) = in_korean(&format!("const wind = 1.0; const a = wnid;\n{}", flat([0; 3])));
    harness.get_by_label("선언되지 않은 이름입니다: wnid");
    harness.get_by_label_contains("혹시 wind");
    let HeadlessUi { playground, workbench, .. } = harness.state_mut();
    workbench.apply(playground, Command::UsePreset(Some("calm".into())));
    settle(&mut harness);
    harness.get_by_label_contains("프리셋이 없습니다");
    assert!(sandbox.fail(&["check", "a.wgsl"]).contains("did you mean `wind`"));
}

#[test]
fn choices_and_components_have_korean_names() {
    let fields = "/// @choice(colour, height) @choice_ko(색, 높이) @default(1)
        @group(0) @binding(0) var<uniform> view: u32;
        /// @labels(sway, flutter) @labels_ko(흔들림, 잔떨림)
        @group(0) @binding(1) var<uniform> speeds: vec2f;
        /// @choice(on, off) @choice_ko(켬)
        @group(0) @binding(2) var<uniform> short: u32;";
    let (_sandbox, harness) = in_korean(&(flat([0; 3]) + fields));
    let shown = |name| harness.get_by_role_and_label(egui::Role::ComboBox, name).value().unwrap();
    assert_eq!([shown("view"), shown("short")], ["높이", "on"]);
    harness.get_by_label("speeds 잔떨림");
    assert!(harness.state().playground.diagnostics()[0].message.contains("as many names"));
}

#[test]
fn causes_are_translated_and_what_the_user_wrote_is_not() {
    for (english, korean) in [
        (
            "cannot include `a.wgsl`: there is no such file",
            Some("`a.wgsl` 파일을 포함할 수 없습니다: 그런 파일이 없습니다"),
        ),
        ("cannot write this: some new cause", Some("쓸 수 없습니다: some new cause")),
        ("there is no preset `there is no such file`", Some("`there is no such file` 프리셋이 없습니다")),
        ("there is no preset `{1} {}`", Some("`{1} {}` 프리셋이 없습니다")),
        ("did you mean `a` or `b or c`?", Some("혹시 `a` 또는 `b or c` 아닌가요?")),
        ("an unknown sentence or two", None),
    ] {
        assert_eq!(translate(english).as_deref(), korean);
    }
}

#[test]
fn every_entry_is_korean_and_is_the_one_that_its_message_gets() {
    for entry in [OWN, LIBRARIES].into_iter().flat_map(korean::entries) {
        let number =
            |(index, part): (usize, &&str)| if index == 0 { part.to_string() } else { format!("7{index}7{part}") };
        let english: String = entry.english.iter().enumerate().map(number).collect();
        assert!(!english.starts_with("  ") && !korean::is_prose(entry.korean), "{english} is out of step");
        let said = translate(&english).unwrap_or_else(|| panic!("{english} matches nothing"));
        let longest = entry.korean.split(['{', '}']).max_by_key(|part| part.len()).unwrap();
        assert!(said.contains(longest) && !said.contains("{}"), "{english} becomes {said}");
    }
}

#[test]
fn usual_mistakes_are_explained_in_korean() {
    let bodies = [
        "let a = 1.0",
        "let a = ;",
        "float a = 1.0;",
        "let a = b;",
        "let a = vec3f(1.0).q;",
        "let a = vec2f(n).z;",
        "let a = 1.0; a = 2.0;",
        "let a = 1; let a = 2;",
        "let a: f32 = 1u;",
        "let a = n * 2u;",
        "let a = n * u32(n);",
        "let a = vec2f(n) + vec3f(n);",
        "let a = vec4f(n, n);",
        "let a = vec2f(n, n, n);",
        "let a = mix(n, n);",
        "let a = sin(n, n);",
        "let a = sin(1u);",
        "let a = max(n, vec2f(n));",
        "let a = dot(n, n);",
        "let a = select(n, vec2f(n), true);",
        "let a = twice(1u);",
        "let a = twice();",
        "let a = n > 0.0 ? 1.0 : 0.0;",
        "let a = 1 / 0;",
        "let a = array(1, 2)[2];",
        "let a = 1.0.0;",
        "let a = f32(1e99);",
        "let target = 1;",
        "let a = lerp(n, n, n);",
        "var a = n; a++;",
        "var a = n; a = vec2f(n);",
        "if n { }",
        "if n > 0.0 return vec4f();",
        "for (int i = 0; i < 2; i++) { }",
        "switch 1 { case 1 { } }",
        "break;",
        "return n;",
        "n = 1.0;",
        "sin(n);",
        "paint();",
        "let a =\u{a0}1.0；",
        "/* never closed",
        "{",
    ];
    let head = "@group(0) @binding(0) var<uniform> n: f32; fn twice(x: f32) -> f32 { return 2.0 * x; }";
    let wgsl = |body| format!("{head}\n@fragment fn paint() -> @location(0) vec4f {{\n{body}\nreturn vec4f(); }}");
    let whole = [
        "fn paint() -> @location(0) vec4f { return vec4f(); }",
        "@fragment fn paint() -> vec4f { return vec4f(); }",
        "@fragment fn paint(uv: vec2f) -> @location(0) vec4f { return vec4f(); }",
        "@fragmnet fn paint() {}",
        "@compute fn step() {}",
        "var<uniform> a: f32;",
        "@group(0) @binding(0) var<uniform> a: bool;",
        "struct A { a: f32; }",
        "fn f() { f(); }",
        "void main() {}",
        "#include \"nowhere.wgsl\"",
        "",
    ];
    let glsl = ["c = vec4(x);", "c = vec3(1.0);", "c = vec4(1.0)", "c = nothing(p);", "c = p.xyzw;", "c = sin(p, p);"];
    let glsl = glsl.map(|body| ("a.frag", format!("void mainImage(out vec4 c, in vec2 p) {{ {body} }}")));
    let wgsl = bodies.map(wgsl).into_iter().chain(whole.map(String::from)).map(|text| ("a.wgsl", text));
    let mut lacking = Vec::new();
    for (name, text) in wgsl.chain(glsl) {
        let sandbox = Sandbox::with(&[(name, &text)]);
        let Err(problem) = SceneRef::of_file(&sandbox.path(name)).load() else { panic!("{text} is no mistake") };
        let lines = problem.into_all().flat_map(|problem| [problem.message].into_iter().chain(problem.hints));
        lacking.extend(lines.filter(|line| translate(line).is_none_or(|said| korean::is_prose(&said))));
    }
    assert!(lacking.is_empty(), "{lacking:#?}");
}
