//! What a name or a path on the command line leads to, and what `sward check` makes of it.

use crate::support::{Sandbox, flat};

#[test]
fn a_folder_with_shaders_comes_before_the_scene_of_its_name() {
    let own = format!("@group(0) @binding(0) var<uniform> mine: f32;\n{}", flat([0, 200, 0]));
    for shader in ["blades/main.wgsl", "blades/shaders/blades/main.wgsl", "blades/Blades.wgsl"] {
        let sandbox = Sandbox::with(&[(shader, &own), ("shaders/blades/main.wgsl", &flat([9; 3]))]);
        assert_eq!(sandbox.render(&["blades", "--size", "1x1"])[(0, 0)].0, [0, 200, 0], "{shader}");
        assert!(sandbox.succeed(&["params", "blades"]).contains("mine"), "{shader}");
    }
    let sandbox = Sandbox::with(&[("blades/other.wgsl", "broken")]);
    assert!(sandbox.fail(&["check", "blades"]).contains("other.wgsl:1:1"));
    assert!(sandbox.fail(&["params", "blades"]).contains("neither `main.wgsl`"));

    let sandbox = Sandbox::with(&[("blades/blades-0000.png", "")]);
    assert!(sandbox.succeed(&["params", "blades"]).contains("wind"));
}

#[test]
fn no_scene_is_suggested_twice() {
    for files in [&[][..], &[("shaders/Blades/main.wgsl", ""), ("shaders/meadow/main.wgsl", "")]] {
        for wrong in ["nosuch", "zzz", "blade"] {
            let errors = Sandbox::with(files).fail(&["params", wrong]).to_lowercase();
            let names: Vec<_> = errors.split('`').skip(1).step_by(2).collect();
            assert!(
                names.len() > 1 && names.iter().all(|name| errors.matches(&format!("`{name}`")).count() == 1),
                "{errors}"
            );
        }
    }
}

#[test]
fn an_include_is_checked_within_the_shaders_that_include_it() {
    let part = "fn part() -> f32 { return GIVEN; }\n";
    let main = |path: &str| format!("const GIVEN = 1.0;\n#include \"{path}\"\n{}", flat([0; 3]));
    let glsl = "#define GIVEN 1.0\n#include \"part.glsl\"\nvoid mainImage(out vec4 c, vec2 at) { c = vec4(part()); }";
    for (include, files) in [
        ("d/part.wgsl", vec![("d/a.wgsl", main("part.wgsl"))]),
        (
            "d/lib/part.wgsl",
            vec![("d/a.wgsl", main("lib/all.wgsl")), ("d/lib/all.wgsl", "#include \"part.wgsl\"".into())],
        ),
        ("d/common/part.wgsl", vec![("d/demo/a.wgsl", main("../common/Part.wgsl"))]),
        ("d/shaders/a/part.wgsl", vec![("d/shaders/a/main.wgsl", main("part.wgsl"))]),
        ("d/part.glsl", vec![("d/a.frag", glsl.into())]),
    ] {
        let text = if include.ends_with("glsl") { "float part() { return GIVEN; }\n" } else { part };
        let sandbox = Sandbox::with(&[(include, text)]);
        sandbox.fail(&["check", include]);
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox.succeed(&["check", include]);
        sandbox.succeed(&["check", "d"]);
        sandbox.write(include, text.replace("GIVEN", "GIVEN + MISSING"));
        assert!(
            sandbox.fail(&["check", include]).lines().any(|line| line.contains("part.") && line.contains("MISSING"))
        );
    }
}

#[test]
fn a_direction_that_a_lookalike_hides_is_named() {
    let shader = format!("@group(0) @binding(0) var<uniform> wind: f32;\n{}", flat([0; 3]));
    for (line, says) in [
        ("＠fields(wind)", Some("a.ko.md:2:1: warning: `＠`")),
        ("@time(1) ＠timing", Some("a.ko.md:2:10: warning: `＠`")),
        ("@fields（wind）", Some("U+FF08")),
        ("\u{3000}@timing", Some("U+3000")),
        ("\u{200b}@timing", Some("U+200B")),
        ("@timing 바람（wind）은 “세기”입니다", None),
        ("주소의 ＠example 같은 글", None),
        ("```\n＠fields(wind)\n```", None),
    ] {
        let sandbox = Sandbox::with(&[("a.wgsl", &shader), ("a.ko.md", &format!("## 하나\n{line}\n"))]);
        let printed = String::from_utf8(sandbox.run(&["check", "a.wgsl"]).stderr).unwrap();
        assert!(says.map_or(printed.is_empty(), |says| printed.contains(says)), "{line}: {printed}");
    }
}

#[test]
fn a_pasted_character_in_a_preset_or_scene_file_is_named() {
    for (file, text, said) in [
        ("p.ron", "(values: {“a”: 1})", "p.ron:1:11: error: `“` is not ASCII"),
        ("p.ron", "(values: {\"a\"： 1})", "p.ron:1:14: error: `：` is not ASCII"),
        ("p.ron", "(note: \"“a”\"， values: {})", "p.ron:1:13: error: `，` is not ASCII"),
        ("scene.ron", "(\n\u{a0} passes: [])", "scene.ron:2:1: error: this is a no-break space"),
    ] {
        let errors = Sandbox::with(&[("main.wgsl", &flat([0; 3])), (file, text)]).fail(&["check", file]);
        assert!(errors.contains(said), "{errors}");
    }
}
