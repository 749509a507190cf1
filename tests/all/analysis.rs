//! Language help in shaders, asked as an editor asks. `›` marks the caret.

mod errors;
mod hlsl;
mod whole_course;

use std::path::{Path, PathBuf};

use sward::analysis::{Analysis, Completion, Edit, Hover, Includers, Location};
use sward::course::lesson::Language;
use sward::diagnostic::{Diagnostic, Span};
use sward::sources::{Overlay, Reader};

use crate::support::Sandbox;

const DECLARED: &str = "struct Actor { place: vec2f, radius: f32 }
struct Params {
    /// How hard it blows.
    /// @ko 바람의 세기.
    /// @range(0, 3)
    wind: f32,
    tint: vec3f, /// Of the tips. @color
    actors: array<Actor, 4>,
}
@group(0) @binding(0) var<uniform> params: Params;
// Twice as much.
fn twice(x: f32, by: vec2f) -> f32 { return 2.0 * x; }
";

fn analyse<T>(overlay: Overlay, language: Language, ask: impl FnOnce(&mut Analysis) -> T) -> T {
    ask(&mut Analysis {
        reader: &mut Reader::with_overlay(overlay),
        includers: &Includers::default(),
        language,
        main: None,
    })
}

/// One of the files has the caret.
pub fn ask<T>(files: &[(&str, &str)], ask: impl FnOnce(&mut Analysis, &Path, usize) -> T) -> T {
    let (sandbox, mut caret) = (Sandbox::with(&[]), (PathBuf::new(), 0));
    for (name, text) in files {
        sandbox.write(name, text.replace('›', ""));
        caret = text.find('›').map_or(caret, |at| (sandbox.path(name), at));
    }
    analyse(Overlay::new(), Language::English, |analysis| ask(analysis, &caret.0, caret.1))
}

fn after_declarations<T>(code: &str, question: impl FnOnce(&mut Analysis, &Path, usize) -> T) -> T {
    ask(&[("main.wgsl", &format!("{DECLARED}{code}"))], question)
}

fn items(analysis: &mut Analysis, path: &Path, at: usize) -> Vec<Completion> {
    analysis.complete(path, at).map(|found| found.items).unwrap_or_default()
}

pub fn labels(analysis: &mut Analysis, path: &Path, at: usize) -> Vec<String> {
    items(analysis, path, at).into_iter().map(|item| item.label).collect()
}

fn hover(code: &str) -> Hover {
    after_declarations(code, |analysis, path, at| analysis.hover(path, at)).unwrap_or_else(|| panic!("{code}"))
}

fn place(at: &Location) -> String {
    let (span, path) = (Span::new(&at.file.text, at.bytes.clone()), &at.file.path);
    format!("{}:{}:{}", path.file_name().unwrap().display(), span.line, span.column)
}

fn applied(edits: &[Edit]) -> Overlay {
    let mut texts = std::collections::BTreeMap::new();
    for Edit { at, text } in edits.iter().rev() {
        let whole = texts.entry(at.file.path.to_path_buf()).or_insert_with(|| at.file.text.to_string());
        whole.replace_range(at.bytes.clone(), text);
    }
    texts.into_iter().map(|(path, text)| (path, text.into())).collect()
}

fn renamed(files: &[(&str, &str)], name: &str) -> Result<Vec<String>, Diagnostic> {
    let edits = ask(files, |analysis, path, at| analysis.rename(path, at, name))?;
    Ok(applied(&edits).into_values().map(|text| text.to_string()).collect())
}

#[test]
fn completion_offers_what_may_stand_there_however_broken_the_code_is() {
    for (code, first) in [
        ("fn f() { let a = params.› }", &["wind", "tint", "actors"][..]),
        ("fn f() { let a = params.›\n let b = 1;\n}", &["wind", "tint", "actors"]),
        ("fn f() { let a = params.›\n b = 1;\n}", &["wind", "tint", "actors"]),
        ("fn f() { if true { sin(params.actors[1].r›", &["radius"]),
        ("fn f(p: ptr<function, Actor>) { (*p).›; }", &["place", "radius"]),
        ("fn f() { let a = params.actors[0]; a.place.› }", &["x", "y", "xy", "r", "g", "rg"]),
        ("fn f() { let a = normalize(params.tint * 2.0).zy› }", &["zy", "zyx", "zyy", "zyz"]),
        ("fn f() { modf(1.5).› }", &["fract", "whole"]),
        ("fn f() { later().› }\nfn later() -> Late {}\nalias Late = Actor;", &["place", "radius"]),
        ("fn f(wide: f32) { let wiry = 1; { let wisp = 2; } let with = wi›; let wit = 1; }", &["wiry", "wide"]),
        ("fn f() { for (var idx = 0; id› < 3; idx++) {} }", &["idx"]),
        ("fn f() {\n    let idle = 1;\n    if true {\n}\nfn g() { let idea = 1; id› }", &["idea"]),
        ("fn f() {\n    let idle = 1;\n    }\n    id›\n}", &["idle"]),
        ("fn f() { let 바람 = 1; let a = 바› }", &["바람"]),
        ("fn f() { smst› }", &["smoothstep"]),
        ("fn f(a: Ac›) {}", &["Actor"]),
        ("st›", &["struct"]),
        ("@fr›", &["fragment"]),
        ("fn f(@builtin(glo›", &["global_invocation_id"]),
        ("var<storage, r›", &["read_write", "read"]),
        ("/// Soft. @ra›\noverride a = 1;", &["range"]),
        ("/// @auto(mouse_u›", &["mouse_uv"]),
    ] {
        let found = after_declarations(code, labels);
        assert_eq!(found[..first.len().min(found.len())], *first, "{code}");
        assert!(!found.iter().any(|label| ["wisp", "wit", "with"].contains(&label.as_str())), "{code}");
    }
    for code in
        ["// si›", "/* si› */", "fn f() { let si› }", "fn f(si›", "struct S { si› }", "fn f() { 1.› }", "/// a@r›"]
    {
        assert_eq!(after_declarations(code, labels), [""; 0], "{code}");
    }
    assert!(!after_declarations("fn f() { for (var idx = 0;;) {} id› }", labels).contains(&"idx".into()));
}

#[test]
fn a_completed_function_brings_its_brackets_signature_and_words() {
    let mix = after_declarations("fn f() { mix› }", items).remove(0);
    assert_eq!((&*mix.insert, mix.caret, &*mix.detail), ("mix()", 4, "mix(a: F, b: F, t: F) -> F"));
    let twice = after_declarations("fn f() { twi›(1) }", items).remove(0);
    assert_eq!(
        [twice.insert, twice.detail, twice.doc],
        ["twice", "fn twice(x: f32, by: vec2f) -> f32", "Twice as much."]
    );
}

#[test]
fn an_include_is_completed_from_its_folder_and_leads_to_its_file() {
    let with = |main| [("a/main.wgsl", main), ("a/near.wgsl", ""), ("a/a.png", ""), ("lib/풀.wgsl", "")];
    assert_eq!(ask(&with("#include \"›\""), labels), ["near.wgsl", "../"]);
    assert_eq!(ask(&with("#include \"../l›"), labels), ["lib/"]);
    assert_eq!(ask(&with("#include \"../lib/›\"\r\n"), labels), ["풀.wgsl"]);
    let found = ask(&with("#include \"ne›ar.wgsl\""), |analysis, path, at| analysis.definition(path, at));
    assert_eq!(place(&found.unwrap()), "near.wgsl:1:1");
}

#[test]
fn a_call_names_its_parameter_and_its_overload() {
    for (code, label, parameter) in [
        ("twice(›", "twice(x: f32, by: vec2f) -> f32", "x: f32"),
        ("twice(sin(1), ›);", "twice(x: f32, by: vec2f) -> f32", "by: vec2f"),
        ("twice(array<f32, 2>(1, 2)[0]›, 1);", "twice(x: f32, by: vec2f) -> f32", "x: f32"),
        ("twice(1, (2 + ›\n let a = 1;", "twice(x: f32, by: vec2f) -> f32", "by: vec2f"),
        ("twice(step(1, ›), 2);", "step(edge: F, x: F) -> F", "x: F"),
        ("vec4f(params.tint, ›", "vec4f(xyz: vec3f, w: f32)", "w: f32"),
        ("Actor(vec2f(), ›)", "Actor(place: vec2f, radius: f32)", "radius: f32"),
    ] {
        let call =
            after_declarations(&format!("fn f() {{ {code} }}"), |analysis, path, at| analysis.call(path, at)).unwrap();
        let signature = &call.signatures[call.active];
        assert_eq!(
            (&*signature.label, &signature.label[signature.parameters[call.argument].clone()]),
            (label, parameter)
        );
    }
    assert_eq!(after_declarations("fn f() { sin(1)›; }", |analysis, path, at| analysis.call(path, at)), None);
}

#[test]
fn hover_gives_the_type_the_comment_and_the_field() {
    let wind = hover("fn f() { let a = params.wi›nd + ; }");
    assert_eq!([wind.code, wind.doc], ["/// @range(0, 3)\nwind: f32", "How hard it blows."]);
    assert_eq!(wind.field.as_deref(), Some("params.wind"));
    assert_eq!(hover("fn f() { params.ti›nt.x }").doc, "Of the tips.");
    assert_eq!(hover("fn f() { let ›a = params.tint.xy * 2; }").code, "let a: vec2f");
    for (code, field) in [
        ("params.actors[2].rad›ius", Some("params.actors[2].radius")),
        ("params.actors[i].rad›ius", Some("params.actors")),
        ("params.tint.›x", Some("params.tint")),
        ("let a = params.actors[1]; a.rad›ius", None),
    ] {
        assert_eq!(hover(&format!("fn f() {{ {code} }}")).field.as_deref(), field, "{code}");
    }
    let korean = ask(&[("a.wgsl", &DECLARED.replace("wind:", "wi›nd:"))], |analysis, path, at| {
        analysis.language = Language::Korean;
        analysis.hover(path, at).unwrap()
    });
    assert_eq!((&*korean.doc, korean.field.as_deref()), ("바람의 세기.", Some("params.wind")));
    assert!(hover("/// @ra›nge(0, 1)").doc.contains("slider"));
    assert!(hover("fn f(@builtin(posi›tion) p: vec4f) {}").doc.contains("clip space"));
}

#[test]
fn every_built_in_and_hint_is_explained_in_both_languages() {
    let is_format = |name: &str| name.starts_with(['r', 'b']) && name.contains(char::is_numeric);
    // Those of naga's own extensions are no WGSL.
    let is_wgsl = |name: &&&str| !is_format(name) && !["i64", "u64", "f64", "push_constant"].contains(name);
    let placed = |name: &&str| match *name {
        "read" | "write" | "read_write" => format!("var<storage, ›{name}> a: f32;"),
        "function" | "private" | "workgroup" | "uniform" | "storage" => format!("var<›{name}> a: f32;"),
        _ => format!("fn f() {{ ›{name} }}"),
    };
    let hints = sward::shader::hints::NAMES.map(|name| format!("/// @›{name}"));
    for code in naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().filter(is_wgsl).map(placed).chain(hints) {
        for language in Language::ALL {
            let (path, at) = (Path::new("main.wgsl"), code.find('›').unwrap());
            let overlay = Overlay::from([(path.to_owned(), code.replace('›', "").into())]);
            let doc = analyse(overlay, language, |analysis| analysis.hover(path, at)).unwrap_or_default().doc;
            let is_korean = doc.contains(|c| ('가'..='힣').contains(&c));
            assert!(!doc.is_empty() && is_korean == (language == Language::Korean), "{code}: {doc}");
        }
    }
}

#[test]
fn a_shared_file_is_read_in_the_scenes_that_include_it() {
    let with = |shared| {
        [
            ("lib/shared.wgsl", shared),
            ("one/main.wgsl", "const SIZE = 1;\r\n#include \"../lib/shared.wgsl\"\r\nfn f() { /* 풀 */ half(); }"),
            ("two/main.wgsl", "#include \"../lib/shared.wgsl\"\nconst SIZE = 2;\nfn f() { let half = 1; half; }"),
            ("apart/main.wgsl", "const SIZE = 3; fn half() {}"),
        ]
    };
    let uses = |shared| {
        ask(&with(shared), |analysis, path, at| analysis.references(path, at).iter().map(place).collect::<Vec<_>>())
    };
    assert_eq!(uses("fn ha›lf() { SIZE; }"), ["shared.wgsl:1:4", "main.wgsl:3:18"]);
    assert_eq!(uses("fn half() { SI›ZE; }"), ["shared.wgsl:1:13", "main.wgsl:1:7", "main.wgsl:2:7"]);
    assert_eq!(ask(&with("fn half() { SI› }"), labels)[0], "SIZE");
}

#[test]
fn a_rename_takes_only_what_means_the_same() {
    let code = "struct A { size: f32 } struct B { size: f32 }
        fn f(a: A, b: B) -> f32 { let size = a.size; { let size = size * b.size; } return size; } // size";
    let rename = |from: &str, to: &str| renamed(&[("a.wgsl", &code.replacen(from, to, 1))], "폭").unwrap().remove(0);
    assert_eq!(rename("a.size", "a.›size"), code.replacen("size", "폭", 1).replace("a.size", "a.폭"));
    let local = code.replace("size = a", "폭 = a").replace("= size", "= 폭").replace("return size", "return 폭");
    assert_eq!(rename("return size", "return size›"), local);
}

#[test]
fn a_rename_that_would_change_a_meaning_is_refused() {
    let code = "const K = 1; struct S { m: f32, n: f32 } fn f(p: f32) { let a = 1; { let b = 2; sin(a + b + K); } }";
    for (old, new, cause) in [
        ("a =", "b", "mixed up"),
        ("a =", "p", "mixed up"),
        ("a =", "K", "mixed up"),
        ("a =", "sin", "mixed up"),
        ("K =", "f", "mixed up"),
        ("m:", "n", "mixed up"),
        ("a =", "target", "keeps"),
        ("a =", "2a", "not a name"),
        ("a =", "a b", "not a name"),
        ("a =", "", "not a name"),
        ("sin", "wave", "nothing here"),
    ] {
        let refusal = renamed(&[("a.wgsl", &code.replace(old, &format!("›{old}")))], new).unwrap_err();
        assert!(refusal.message.contains(cause), "{old} {new}: {refusal}");
    }
    let unclear = renamed(&[("a.wgsl", "struct S { ›m: f32 } fn f() { missing().m; }")], "n").unwrap_err();
    assert!(unclear.message.contains("not clear"), "{unclear}");
}

#[test]
fn glsl_has_the_same_help() {
    let code = "#define SCALE(v) (v * gain)
uniform float gain; /// How loud. @range(0, 2)
struct Hit { float t; vec3 normal; };
Hit march(vec3 from);
Hit march(vec3 from) { return Hit(SCALE(1.0), from); }
void mainImage(out vec4 colour, in vec2 pixel) {
    vec2 uv = pixel / iResolution.xy, other;
    for (int index = 0; index < 3; index++) uv += gain;
    HERE
}";
    let at = |here: &str| code.replace("HERE", here);
    for (here, first) in [("march(vec3(0)).›", "t"), ("iRes›", "iResolution"), ("oth›", "other"), ("iMouse.›", "x")]
    {
        assert_eq!(ask(&[("a.frag", &at(here))], labels)[0], first, "{here}");
    }
    assert_eq!(ask(&[("a.frag", "#version 300 es›")], labels), [""; 0]);
    assert!(!ask(&[("a.frag", &at("inde›"))], labels).contains(&"index".into()));
    let hover = |here| ask(&[("a.frag", &at(here))], |analysis, path, at| analysis.hover(path, at)).unwrap();
    assert_eq!((&*hover("ga›in").doc, hover("ga›in").field.as_deref()), ("How loud.", Some("gain")));
    assert!(hover("mi›x(").code.contains("mix(a: F, b: F, t: float) -> F") && hover("dFd›x").doc.contains("pixel"));
    assert_eq!(renamed(&[("a.frag", &at("ga›in;"))], "level").unwrap(), [at("gain;").replace("gain", "level")]);
    assert_eq!(renamed(&[("a.frag", &at("mar›ch();"))], "walk").unwrap(), [at("march();").replace("march", "walk")]);
}

#[test]
fn a_shadertoy_tab_knows_the_names_in_common() {
    let files = [
        ("bufferA.glsl", "float a() { return ›gain; }"),
        ("common.glsl", "float gain;"),
        ("image.glsl", "float b() { return gain; }"),
    ];
    let wanted = files.map(|(_, text)| text.replace('›', "").replace("gain", "boost"));
    assert_eq!(renamed(&files, "boost").unwrap(), wanted);
}
