//! The course's shaders, with the compiler as the judge; and the same shaders, broken at random.

use std::path::Path;

use naga::common::wgsl::TypeContext;
use sward::analysis::{Kind, shader};
use sward::course::Course;
use sward::course::lesson::Language;
use sward::jobs::on_compiler_stack;
use sward::shader::{Composed, Shader};
use sward::sources::{Overlay, Reader};

use super::{analyse, applied};

fn load(overlay: Overlay, main: &Path) -> Shader {
    on_compiler_stack(|| Shader::load(&mut Reader::with_overlay(overlay), main))
        .unwrap_or_else(|problem| panic!("{problem}"))
}

/// Each scene as one text.
fn scenes() -> Vec<Overlay> {
    let reader = &mut Reader::default();
    let texts =
        Course::embedded().scenes(reader).into_iter().map(|scene| Composed::read(reader, &scene.shader).unwrap().text);
    texts.map(|text| Overlay::from([("main.wgsl".into(), text.into())])).collect()
}

#[test]
fn every_let_has_the_type_that_the_compiler_gives_it() {
    let (main, mut compared) = (Path::new("main.wgsl"), 0);
    let short = |name: String| {
        ["f32", "i32", "u32"].iter().fold(name, |name, long| name.replace(&format!("<{long}>"), &long[..1]))
    };
    for scene in scenes() {
        let Shader { module, info, .. } = load(scene.clone(), main);
        let symbols = analyse(scene, Language::English, |analysis| shader::symbols(analysis, main));
        let entries =
            module.entry_points.iter().enumerate().map(|(at, entry)| (&entry.function, info.get_entry_point(at)));
        for (function, info) in module.functions.iter().map(|(handle, own)| (own, &info[handle])).chain(entries) {
            for (value, name) in &function.named_expressions {
                let ty = short(module.to_ctx().type_resolution_to_string(&info[*value].ty));
                let is_it = |own: &&sward::analysis::Symbol| own.name == *name && own.owner == function.name;
                let said: Vec<_> = symbols.iter().filter(is_it).map(|own| short(own.code.clone())).collect();
                let wanted = if ty.starts_with("ptr") { "ptr<".into() } else { format!("{name}: {ty}") };
                assert!(said.iter().any(|code| code.contains(&wanted)) || ty.contains("array"), "{said:?} is {ty}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn renamed_symbols_compile_to_the_same_code() {
    let (main, mut random) = (Path::new("main.wgsl"), fastrand::Rng::with_seed(14));
    let code = |shader: Shader| {
        sward::shader::all_functions(&shader.module).map(|own| format!("{:?}", own.expressions)).collect::<String>()
    };
    for mut scene in scenes() {
        let before = code(load(scene.clone(), main));
        for turn in 0..12 {
            let edits = analyse(scene.clone(), Language::English, |analysis| {
                let mut symbols = shader::symbols(analysis, main);
                symbols.retain(|own| (own.kind == Kind::Member) == (turn % 2 == 0));
                analysis.rename(main, random.choice(symbols).unwrap().at.bytes.start, &format!("renamed_{turn}"))
            });
            scene = applied(&edits.unwrap_or_else(|refusal| panic!("{refusal}")));
        }
        assert!(code(load(scene, main)) == before);
    }
}

#[test]
fn no_damage_makes_any_question_fail() {
    let pieces =
        ["{", "}", "(", ")", "[", "]", "<", ">", ";", ".", ",", "@", "#", "/*", "//", "///", "풀", "\n", "\\\n", "\""];
    let words = [
        "fn ", "struct ", "var<", "let ", "const ", "for(", "#define ", "uniform ", "layout(", "array<", "alias ", "->",
    ];
    let (mut random, scenes) = (fastrand::Rng::with_seed(14), scenes());
    let glsl = "#define A(x) x.y\nuniform U { vec2 a[2]; } u;\nstruct { int b; } s;\nfloat f(in vec2 p) { for (int i;;) p.x++; }";
    for turn in 0..1500 {
        let whole = if turn % 3 == 0 { glsl } else { random.choice(&scenes).unwrap().values().next().unwrap() };
        let start = whole.floor_char_boundary(random.usize(..whole.len()));
        let mut text = whole[start..whole.floor_char_boundary(start + random.usize(..400))].to_owned();
        for _ in 0..random.usize(..8) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            let piece = if random.bool() { random.choice(pieces) } else { random.choice(words) };
            text.replace_range(at..text.floor_char_boundary(at + random.usize(..6)), piece.unwrap());
        }
        let path = Path::new(if turn % 3 == 0 || turn % 7 == 0 { "main.frag" } else { "main.wgsl" });
        let offsets = [0, text.len(), random.usize(..=text.len()), random.usize(..=text.len())];
        let asked = std::panic::catch_unwind(|| {
            analyse(Overlay::from([(path.to_owned(), text.as_str().into())]), Language::Korean, |analysis| {
                shader::symbols(analysis, path);
                for at in offsets {
                    assert!(analysis.complete(path, at).is_none_or(|found| text.get(found.bytes).is_some()));
                    assert!(analysis.hover(path, at).is_none_or(|found| text.get(found.bytes).is_some()));
                    assert!(analysis.call(path, at).is_none_or(|call| call.active < call.signatures.len()));
                    applied(&analysis.rename(path, at, "other").unwrap_or_default());
                }
                let problems = analysis.diagnostics(path);
                assert!(problems.iter().all(|problem| !problem.message.contains("failed on this input")));
            })
        });
        assert!(asked.is_ok(), "{path:?} at {offsets:?}: {text:?}");
    }
}

#[test]
fn code_of_any_depth_is_read_on_a_small_stack() {
    let chain: String = (0..20_000).map(|at| format!("const c{at} = c{};", at + 1)).collect();
    let deep = ["(", "{", "-", "a[", "array<", "struct{", "f(", "a.", "a?", "for("]
        .map(|piece| format!("fn f() {{ {}", piece.repeat(20_000)));
    let read = move || {
        for (text, name) in deep.iter().chain([&chain]).flat_map(|text| [(text, "main.wgsl"), (text, "main.frag")]) {
            let overlay = Overlay::from([(name.into(), format!("{text} ; smooths").into())]);
            let found = analyse(overlay, Language::English, |analysis| analysis.hover(name.as_ref(), usize::MAX));
            assert_eq!(found, None);
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(read).unwrap().join().unwrap();
}
