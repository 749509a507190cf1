//! Shaders for compute.toys open with their directives, settings and prelude.

use serde_json::json;
use sward::course::SceneRef;
use sward::diagnostic::Diagnostic;
use sward::scene::Scene;

use crate::analysis::{ask, labels};
use crate::support::{Rig, Sandbox, colour, draw, drive, wait_until};

const GREEN: [u8; 3] = [0, 255, 0];

/// Paints green where a condition holds.
fn green_if(declarations: &str, condition: &str) -> String {
    format!(
        "{declarations}
        @compute @workgroup_size(8, 8) fn main_image(@builtin(global_invocation_id) id: vec3u) {{
            textureStore(screen, id.xy, select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), {condition}));
        }}"
    )
}

#[track_caller]
fn assert_holds_at(time: f64, declarations: &str, condition: &str) {
    let sandbox = Sandbox::with(&[("a.wgsl", &green_if(declarations, condition))]);
    assert!(Rig::new(&sandbox.path("a.wgsl")).draw(time).pixels().all(|pixel| pixel.0 == GREEN), "{condition}");
}

#[track_caller]
fn assert_holds(declarations: &str, condition: &str) {
    assert_holds_at(0.0, declarations, condition);
}

/// The first file.
fn load(files: &[(&str, &str)]) -> Result<Scene, Diagnostic> {
    SceneRef::of_file(&Sandbox::with(files).path(files[0].0)).load()
}

fn line(problem: &Diagnostic) -> usize {
    problem.span.as_ref().unwrap_or_else(|| panic!("{problem}")).line
}

#[test]
fn the_example_in_the_docs_leaves_a_trail() {
    let code = crate::docs::blocks(include_str!("../../docs/compute-toys.md"), "wgsl")[0];
    let sandbox = Sandbox::with(&[("a.wgsl", code)]);
    let lit =
        |time| sandbox.render(&["a.wgsl", "--size", "64x64", "--time", time]).pixels().filter(|p| p[0] > 0).count();
    assert!((1..lit("1") / 3).contains(&lit("0")));
}

#[test]
fn macros_conditionals_and_arithmetic_are_worked_out() {
    let directives = "#define N 7 // seven
        #define SUM N + 1 /* runs
            on */
        #calcdefine HALF N / 2
        #calcdefine EXACT N / 2.
        #calcdefine N (N + 1) ** 2 - 2^3 + max(1 << 2, 0x3u)
        /*
        #define HALF 0
        */
        #ifdef SUM
            #if HALF - 3
                #define CHOSEN 1
                not even WGSL
            #else
                #define CHOSEN 2
            #endif
        #else
            #define CHOSEN 3
        #endif
        #data primes u32 2,3
        #data primes u32 0x5";
    let code = "2 * SUM == 15 && HALF == 3 && EXACT == 3.5 && N. == 60.0 && CHOSEN == 2 && data.primes[id.z + 2] == 5";
    assert_holds(directives, code);
    assert_holds(&directives.replace('\n', "\r\n"), code);
}

#[test]
fn errors_are_at_the_authors_lines() {
    let long = "#define LONG 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + missing\n";
    let doubling: String = (0..40).map(|n| format!("#define A{} A{n} A{n}\n", n + 1)).collect();
    for (code, at, says) in [
        (format!("{long}const a = LONG;\n\n\n\n"), 2, "missing"),
        ("#include <float>\n#include <string>\nconst a = missing;".into(), 3, "missing"),
        ("\n#include \"iq/noise_simplex_2d\"".into(), 2, "noise_simplex_2d_hash"),
        ("\n#storage a array<nothing>".into(), 2, "nothing"),
        ("\n#include \"nobody/nothing\"".into(), 2, "put `nobody/nothing.wgsl` beside the shader"),
        ("\n#storge a u32".into(), 2, "did you mean `storage`"),
        ("#define A 1\n#define A 2".into(), 2, "already defined"),
        ("#define F(x) x".into(), 1, "no arguments"),
        ("#calcdefine A 1 / 0".into(), 1, "no finite result"),
        ("#calcdefine A (1 +".into(), 1, "ends too soon"),
        ("#workgroup_count main_image 1 1".into(), 1, "ENTRY X Y Z"),
        ("\n#if 1".into(), 2, "no `#endif`"),
        ("#if -0.0\nnot WGSL\n#else\n#else".into(), 4, "has had its `#else`"),
        (format!("#if {}", "(".repeat(9999)), 1, "64 deep"),
        ("#endif".into(), 1, "no `#if`"),
        ("#include <string>\nconst a = \"more than twenty characters\";".into(), 2, "limited to 20"),
        (doubling, 20, "4 MiB"),
    ] {
        let problem = load(&[("a.wgsl", &green_if(&code, "true"))]).unwrap_err();
        assert!(problem.to_string().contains(says) && line(&problem) == at, "{problem}");
    }
}

#[test]
fn no_part_of_a_shader_crashes_the_preprocessor() {
    let whole = "#storage 값 u32\n#include <string>\n#if (1+2)\n#calcdefine A -2**2 /* 주\n석 */\nenable f16;\n#else\n#endif\n\
        const s = \"한\\\"글\";\n#data d u32 1\n#dispatch_count f A\n#";
    for (cut, _) in whole.char_indices().skip(9) {
        assert!(load(&[("a.wgsl", &whole[..cut])]).is_err_and(|problem| !problem.message.contains("panic")));
    }
}

#[test]
fn entry_points_run_in_order_and_as_often_as_they_say() {
    let passes = "#storage log array<u32>
        #workgroup_count start 1 1 1
        #dispatch_once start
        @compute @workgroup_size(1) fn start() { log[0] = 100; }
        #workgroup_count turns 1 1 1
        #dispatch_count turns 3
        @compute @workgroup_size(1) fn turns() { log[0] += dispatch.id; log[1] += time.frame; }
        #workgroup_count late 1 1 1
        #dispatch_once late
        @compute @workgroup_size(1) fn late() { log[2] += log[0]; }
        #workgroup_count groups 2 3 4
        @compute @workgroup_size(1) fn groups(@builtin(num_workgroups) n: vec3u) { log[3] = 100 * n.x + 10 * n.y + n.z; }";
    let sums = "log[0] == 100 + 5 * 3 && log[1] == 3 * 10 && log[2] == 103 && log[3] == 234";
    assert_holds_at(4.0 / 60.0, passes, &format!("{sums} && arrayLength(&log) == 32 << 20"));
}

#[test]
fn pass_in_is_what_pass_out_held_as_the_dispatch_began() {
    let passes = "@compute @workgroup_size(8, 8) fn first(@builtin(global_invocation_id) id: vec3u) {
            if time.frame == 0 { passStore(3, vec2i(id.xy), vec4f(f32(id.x))); }
        }
        #dispatch_count second 2
        @compute @workgroup_size(8, 8) fn second(@builtin(global_invocation_id) id: vec3u) {
            textureStore(pass_out, id.xy, 0, passLoad(0, vec2i(0), 0) + passLoad(3, vec2i(1), 0));
        }";
    let wraps = "passSampleLevelBilinearRepeat(3, vec2f(1.0, 0.5), 0.0).x == 7.5";
    assert_holds_at(2.0 / 60.0, passes, &format!("passLoad(0, vec2i(id.xy), 0).x == 6.0 && {wraps}"));
}

#[test]
fn the_mouse_and_the_keys_start_as_on_the_site() {
    let rests = "mouse.zoom == 1.0 && mouse.click == 0 && all(mouse.delta == mouse.start)";
    assert_holds("", &format!("{rests} && all(mouse.pos == vec2i(8)) && !keyDown(32) && _keyboard[0][1] == 0"));
    assert_holds("", "all(mouse.pos == textureDimensions(screen) / 2)");
}

#[test]
fn the_screens_size_is_a_constant_of_each_picture() {
    let sized =
        "#storage cells array<array<u32, SCREEN_HEIGHT>, SCREEN_WIDTH>\nconst AREA = SCREEN_WIDTH * SCREEN_HEIGHT;";
    let sandbox = Sandbox::with(&[("a.wgsl", &green_if(sized, "AREA == 24 * 10 && cells[23][9] == 0"))]);
    assert_eq!(sandbox.render(&["a.wgsl", "--size", "24x10"])[(23, 9)].0, GREEN);

    let mut playground = sandbox.playground("a.wgsl");
    assert_eq!(colour(&playground), Some([255, 0, 0]));
    wait_until("it is built for the new size", || {
        playground.update();
        draw(&mut playground, [24, 10]);
        colour(&playground) == Some(GREEN)
    });
}

#[test]
fn the_standard_includes_give_what_the_sites_do() {
    let floats = "isnan(bitcast<f32>(0x7fc00000 + id.z)) && isinf(bitcast<f32>(0xff800000 + id.z)) && !isnormal(0.0)";
    assert_holds("#include <float>", &format!("{floats} && isfinite(FLT_MAX) && 1f + FLT_EPSILON > 1f"));
    let same = "#include <string>\nfn same(a: String, b: String) -> bool {
        return a.len == b.len && a.chars[0] == b.chars[0] && a.chars[a.len - 1] == b.chars[a.len - 1]; }";
    assert_holds(same, r##"same(itoa(-120), "-120") && same(itoa(0), "0") && same(strrev("//\"#"), "#\"//")"##);
    let scan = "#define SCAN_TYPE u32\n#define SCAN_WORKGROUP_SIZE 64\n#include \"davidar/scan\"
        fn sums(thread: u32) -> bool { return scan_pass(thread, thread) == thread * (thread + 1) / 2; }";
    assert_holds(scan, "sums(id.x % 8 + id.y % 8 * 8)");
    let noise =
        "#include \"Dave_Hoskins/hash\"\n#define noise_simplex_2d_hash hash22\n#define noise_simplex_3d_hash hash33
        #include \"iq/noise_simplex_2d\"\n#include \"nikat/noise_simplex_3d\"";
    let found = "vec4f(hash12(vec2f(3, 5)), hash43(vec3f(1, 2, 3)).w, noise_simplex_2d(vec2f(1.3, 2.6)), noise_simplex_3d(vec3f(1.3, 2.6, 0.7)))";
    assert_holds(noise, &format!("distance({found}, vec4f(0.0498, 0.1644, -0.4042, -0.7579)) < 0.02"));
}

#[test]
fn a_file_beside_the_shader_wins_over_a_standard_include() {
    let main = green_if("#include \"Dave_Hoskins/hash\"", "OWN");
    assert!(load(&[("a.wgsl", &main), ("Dave_Hoskins/hash.wgsl", "#define OWN true")]).is_ok());
}

#[test]
fn settings_are_found_in_each_of_their_forms() {
    let code = green_if("", "custom.speed == 3.0");
    let body =
        json!({"uniforms": [{"name": "speed", "value": 3, "minRange": -1, "maxRange": 2}, {"name": "a: f32 }"}]});
    let mut with_code = body.clone();
    with_code["code"] = json!(json!(code).to_string());
    let [bare, site, row] =
        [&body, &json!({"body": body}), &json!({"body": with_code.to_string()})].map(|all| all.to_string());
    for files in [
        &[("a.wgsl", &*code), ("a.json", &*site)][..],
        &[("a.wgsl", &code), ("A.WGSL.json", &format!("\u{feff}{bare}"))],
        &[("a.json", &site), ("a.wgsl", &code)],
        &[("a.json", &row)],
    ] {
        let sandbox = Sandbox::with(files);
        let mut rig = Rig::new(&sandbox.path(files[0].0));
        assert_eq!(rig.draw(0.0)[(0, 0)].0, GREEN);
        let scene = &rig.program.scene;
        let range = scene.fields.get("custom.speed").unwrap().hints.ranges[0];
        assert_eq!((range.min, range.max, &scene.warnings[..]), (-1.0, 3.0, &[][..]));
    }
    assert!(load(&[("a.json", &site)]).unwrap_err().message.contains("`a.wgsl` is not beside"));
    assert_eq!(line(&load(&[("a.wgsl", &code), ("a.json", "{\n\"body\": ]")]).unwrap_err()), 2);
}

#[test]
fn saving_the_settings_reloads_the_shader() {
    let sandbox = Sandbox::with(&[("a.wgsl", &green_if("", "custom.speed == 1.0"))]);
    let mut playground = sandbox.playground("a.wgsl");
    assert!(playground.diagnostics()[0].message.contains("`speed`, so each starts at 0.5"));
    sandbox.write("a.json", json!({"uniforms": [{"name": "speed", "value": 1}]}).to_string());
    drive(&mut playground, "the value comes", |playground| colour(playground) == Some(GREEN));
}

#[test]
fn a_channel_reads_a_file_beside_the_shader_or_says_what_it_has_instead() {
    let code = green_if("", "abs(textureLoad(channel0, vec2i(0), 0).r - 0.216) < 0.01");
    let settings = |address: &str| json!({"textures": [{"img": address}]}).to_string();
    let sandbox = Sandbox::with(&[("a.wgsl", &code), ("a.json", &settings("https://example.org/../grey.png?v=2"))]);
    let warning = || SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap().warnings.remove(0).message;
    assert!(warning().contains("the test image, since `grey.png` is not beside"));
    image::RgbImage::from_pixel(1, 1, [128; 3].into()).save(sandbox.path("grey.png")).unwrap();
    assert_eq!(Rig::new(&sandbox.path("a.wgsl")).draw(0.0)[(0, 0)].0, GREEN);
    for own in ["noise1.png", "noise4.png", "bayer0.png", "font0.png", "tex3.jpg", "sunrise_2k.hdr"] {
        sandbox.write("a.json", settings(&format!("/textures/{own}")));
        assert!(warning().starts_with("`channel0` gets `<"), "{own}");
    }
}

#[test]
fn the_screen_is_shown_with_the_srgb_curve() {
    let code = "@compute @workgroup_size(1) fn f() { textureStore(screen, vec2u(), vec4f(0.002, 0.216, -1.0, 0.0)); }";
    assert_eq!(crate::foreign::draw("a.wgsl", code)[(0, 0)].0, [7, 128, 0]);
}

#[test]
fn the_wgsl_of_2022_is_read_with_a_warning() {
    let code =
        green_if("type Pair = float2;\nlet ONE = Pair(1.);", "ONE.x == 1.").replace("@compute", "@stage(compute)");
    assert!(load(&[("a.wgsl", &code)]).unwrap().warnings[0].message.contains("2022"));
}

#[test]
fn the_editor_knows_the_prelude_the_macros_and_the_buffers() {
    let help = |condition| ask(&[("a.wgsl", &green_if("#define SIDE 4\n#storage cells vec2f", condition))], labels);
    let names = help("›");
    assert!(["SIDE", "cells", "passLoad"].iter().all(|name| names.contains(&name.to_string())), "{names:?}");
    assert!(help("mouse.›").contains(&"zoom".into()));
    assert!(help("custom.speed > custom.›").contains(&"speed".into()));
}

#[test]
fn a_trace_has_the_authors_lines() {
    let code = "#define TWICE 2 *\n#include <float>\n#storage out u32\n@compute @workgroup_size(1) fn f() {\n\
        let wide = TWICE SCREEN_WIDTH;\nout = u32(wide); textureStore(screen, vec2u(), vec4f()); }";
    let trace = Sandbox::with(&[("a.wgsl", code)])
        .succeed(&["trace", "a.wgsl", "--thread", "0,0,0", "--size", "8x8", "--json"]);
    let step = &serde_json::from_str::<serde_json::Value>(&trace).unwrap()["steps"][0];
    assert_eq!((&step["name"], &step["line"], &step["value"]), (&json!("wide"), &json!(5), &json!(16)));
}

#[test]
fn a_dialect_that_is_not_read_is_named() {
    for (file, code, dialect) in [
        ("a.fs", "/*{\n\"INPUTS\": []\n}*/\nvoid main() { gl_FragColor = vec4(TIME); }", "ISF"),
        ("a.wgsl", "import package::colours::red;\nfn f() {}", "WESL"),
        ("a.wesl", "@if(debug) const a = 1;", "WESL"),
        ("a.wgsl", "#import bevy_pbr::forward_io::VertexOutput\nfn f() {}", "naga_oil"),
        ("a.slang", "[shader(\"compute\")] void main() {}", "Slang"),
        ("a.json", r#"{"body": {"uniforms": [], "language": "slang"}}"#, "Slang"),
    ] {
        let message = load(&[(file, code)]).unwrap_err().message;
        assert!(message.contains(dialect) && message.contains("does not read"), "{file}: {message}");
    }
    assert!(!load(&[("a.wgsl", "// import a::b;\nfn f( {}")]).unwrap_err().message.contains("does not read"));
}

#[test]
fn a_render_says_when_it_reads_the_test_image() {
    let code = "@group(0) @binding(0) var photo: texture_2d<f32>;
        @fragment fn paint() -> @location(0) vec4f { return textureLoad(photo, vec2u(), 0); }";
    let said = Sandbox::with(&[("a.wgsl", code)]).run(&["render", "a.wgsl", "--size", "4x4", "--out", "a.png"]).stderr;
    assert!(String::from_utf8(said).unwrap().contains("`photo`: shows a test image"));
}
