//! The commands, through the real binary.

use crate::support::{Sandbox, flat};

const TINTED: &str = "struct Params {
    time: f32,
    /// @range(0, 1) @default(0.2)
    green: f32,
    /// @toggle
    blue: u32,
}
@group(0) @binding(0) var<uniform> params: Params;
@fragment fn paint() -> @location(0) vec4f { return vec4f(params.time, params.green, f32(params.blue), 0.0); }
";

#[test]
fn render_applies_the_preset_then_set() {
    let sandbox =
        Sandbox::with(&[("a.wgsl", TINTED), ("presets/a/p.ron", r#"(values: { "green": 1, "blue": true })"#)]);
    let pixel = |args: &[&str]| sandbox.render(&[&["a.wgsl", "--size", "3x2"], args].concat())[(2, 1)].0;
    assert_eq!(pixel(&["--time", "0.4"]), [102, 51, 0]);
    assert_eq!(pixel(&["--preset", "p", "--set", "blue=false"]), [0, 255, 0]);
    assert_eq!(pixel(&["--preset", "presets/a/p.ron", "--set", "time=1"]), [255; 3]);
}

#[test]
fn unknown_names_list_the_near_ones() {
    let sandbox = Sandbox::with(&[("a.wgsl", TINTED), ("presets/a/storm.ron", "(values: {})")]);
    for (args, near) in [
        (&["raymrach"][..], "`raymarch`"),
        (&["a.wgsl", "--preset", "strom"], "`storm`"),
        (&["a.wgsl", "--set", "gren=1"], "`green`"),
    ] {
        let errors = sandbox.fail(&[&["render", "--out", "out.png"], args].concat());
        assert!(errors.contains(&format!("did you mean {near}")), "{errors}");
    }
    assert!(!sandbox.path("out.png").exists());
}

#[test]
fn params_lists_each_field() {
    let sandbox = Sandbox::with(&[("a.wgsl", TINTED)]);
    let fields: serde_json::Value = serde_json::from_str(&sandbox.succeed(&["params", "a.wgsl", "--json"])).unwrap();
    let green = ["path", "type", "offset", "range", "value"].map(|key| fields[1][key].to_string());
    assert_eq!(green, ["\"params.green\"", "\"f32\"", "4", "[0.0,1.0]", "0.2"]);
    assert!(sandbox.succeed(&["params", "a.wgsl"]).contains("params.green  f32"));
}

#[test]
fn new_makes_a_course_that_checks_and_never_overwrites() {
    let sandbox = Sandbox::with(&[]);
    sandbox.succeed(&["new", "내 수업"]);
    assert_eq!(sandbox.succeed(&["check", "--no-gpu", "내 수업"]), "no errors, 0 warnings\n");
    assert!(sandbox.render(&["내 수업/shaders/starter", "--size", "8x8"]).pixels().any(|pixel| pixel.0[1] > 50));
    assert!(sandbox.fail(&["new", "내 수업"]).contains("not empty"));
}

#[test]
fn check_walks_a_plain_folder() {
    let sandbox =
        Sandbox::with(&[("d/good.wgsl", &flat([0; 3])), ("d/shared.wgsl", "fn one() -> f32 { return 1.0; }")]);
    sandbox.succeed(&["check", "d"]);
    sandbox.write("d/deeper/bad.wgsl", "fn one() -> f32 {\n    return 1u;\n}");
    assert!(sandbox.fail(&["check", "d"]).contains("bad.wgsl:2:12: error"));
}

#[test]
fn files_as_people_save_them_give_the_same_picture() {
    let main = "#include \"Lib\\Tint.wgsl\" // 색\n";
    let (manifest, preset) = ("(passes: [\nScreen(fragment: \"paint\")])\n", "(values: {\n\"blue\": 1 })\n");
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let sandbox = Sandbox::with(&[]);
        // The preset's name is decomposed, as macOS writes Hangul.
        let preset_file = "Presets/풀 밭/\u{1107}\u{1161}\u{1105}\u{1161}\u{11b7}.RON";
        for (name, text) in [
            ("shaders/풀 밭/MAIN.WGSL", main),
            ("shaders/풀 밭/lib/tint.wgsl", TINTED),
            ("shaders/풀 밭/Scene.Ron", manifest),
            (preset_file, preset),
        ] {
            sandbox.write(name, encode(text));
        }
        assert_eq!(sandbox.render(&["풀 밭", "--preset", "바람", "--size", "1x1"])[(0, 0)].0, [0, 51, 255]);
    }
}

#[test]
fn a_legacy_encoding_is_named_as_the_cause() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.wgsl", encoding_rs::EUC_KR.encode(&format!("{}// 잔디밭", flat([0; 3]))).0);
    assert!(sandbox.fail(&["check", "a.wgsl"]).contains("a.wgsl:2:4: error: this is not UTF-8 text"));
}

#[test]
fn a_failed_copy_of_a_course_can_be_tried_again() {
    let sandbox = Sandbox::with(&[("old/shaders/a/main.wgsl", ""), ("old/shaders/b/huge.png", "")]);
    let huge = std::fs::File::create(sandbox.path("old/shaders/b/huge.png")).unwrap();
    huge.set_len(sward::sources::MAX_ASSET_BYTES + 1).unwrap();
    let course = sward::course::Course::at(&sandbox.path("old")).unwrap();
    assert!(course.copy_to(&sandbox.path("new")).is_err());
    assert!(!sandbox.path("new/shaders").exists());
    huge.set_len(1).unwrap();
    course.copy_to(&sandbox.path("new")).unwrap();
    assert!(sandbox.path("new/shaders/b/huge.png").exists());
}

#[cfg(unix)]
#[test]
fn a_write_that_finds_no_room_names_only_the_users_file() {
    let sandbox = Sandbox::with(&[]);
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" new copy"#, env!("CARGO_BIN_EXE_sward")]);
    let errors = String::from_utf8(command.current_dir(sandbox.path("")).output().unwrap().stderr).unwrap();
    assert!(errors.contains("main.wgsl: error: cannot write this") && !errors.contains(".tmp"), "{errors}");
    assert!(!sandbox.path("copy/shaders").exists());
}

#[test]
fn a_lesson_is_checked_against_its_lone_shader_in_any_language() {
    let shader = "void main() { gl_FragColor = vec4(1.0); }";
    let sandbox = Sandbox::with(&[("Glow.frag", shader), ("Glow.en.md", "# Glow\n## One\nText.\n")]);
    assert!(sandbox.succeed(&["check", "Glow.en.md"]).contains("no errors"));
}
