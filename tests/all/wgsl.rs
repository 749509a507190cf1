//! WGSL that browsers accept, and that naga by itself refuses or gets wrong.

use std::path::PathBuf;

use sward::jobs::on_compiler_stack;
use sward::shader::Shader;
use sward::shader::tokens::{is_word_character, tokens};
use sward::sources::{Overlay, Reader};

use crate::support::{Rig, Sandbox, flat};

const PAINT: &str = "@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return select(vec4f(1, 0, 0, 1), vec4f(0, 1, 0, 1), holds(min(at.x + 1.0, 1.0)));
}";

/// Each case has a function `holds`, which is given a 1 that is no constant.
fn wrong_cases(options: &[&str]) -> Vec<String> {
    let wrong = include_str!("wgsl/cases.txt").split("\n== ").filter_map(|case| {
        let (name, code) = case.split_once('\n').unwrap();
        let sandbox = Sandbox::with(&[("a.wgsl", &format!("{code}{PAINT}"))]);
        let run = sandbox.run(&[&["render", "a.wgsl", "--size", "4x4", "--out", "a.png"], options].concat());
        let is_green = image::open(sandbox.path("a.png")).is_ok_and(|drawn| drawn.into_rgb8()[(1, 1)].0 == [0, 255, 0]);
        (!is_green).then(|| format!("{name}: {}", String::from_utf8_lossy(&run.stderr)))
    });
    wrong.collect()
}

#[test]
fn valid_shaders_draw_rightly() {
    assert_eq!(wrong_cases(&[]), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn valid_shaders_draw_rightly_through_opengl() {
    assert_eq!(wrong_cases(&["--backend", "gl"]), [""; 0]);
}

/// Runs a compute entry point `run` on four threads, and gives what it left in `seen`.
fn seen(wgsl: &str) -> Vec<f32> {
    let passes = r#"(passes: [Compute(entry: "run", threads: 4), Screen(fragment: "paint")])"#;
    let sandbox = Sandbox::with(&[("main.wgsl", &format!("{wgsl}\n{}", flat([0; 3]))), ("scene.ron", passes)]);
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    rig.draw(0.0);
    rig.buffer("seen")
}

#[test]
fn functions_write_through_pointers_to_storage_and_workgroup_memory() {
    let wgsl = "@group(0) @binding(0) var<storage, read_write> seen: array<vec2f, 4>;
        override threads = 2.0;
        var<workgroup> total: atomic<u32>;
        var<workgroup> slots: array<f32, u32(mix(0.0, 8.0, threads / 4))>;
        fn count(sum: ptr<workgroup, atomic<u32>>, slot: ptr<workgroup, f32>, n: u32) { atomicAdd(sum, n); *slot = f32(n); }
        fn put(pair: ptr<storage, vec2f, read_write>, a: f32, b: f32) { pair.yx = vec2(b, a); }
        @compute @workgroup_size(u32(mix(3.0, 5.0, 0.5))) fn run(@builtin(local_invocation_index) n: u32) {
            count(&total, &slots[n], n);
            workgroupBarrier();
            put(&seen[n], slots[3 - n], f32(atomicLoad(&total)));
        }";
    assert_eq!(seen(wgsl), [3.0, 6.0, 2.0, 6.0, 1.0, 6.0, 0.0, 6.0]);
}

#[test]
fn a_function_writes_to_the_texture_that_it_is_passed() {
    let wgsl = "@group(0) @binding(0) var canvas: texture_storage_2d<rgba8unorm, write>;
        fn paint(onto: texture_storage_2d<rgba8unorm, write>, at: vec2u) { textureStore(onto, at, vec4(0, 1, 0, 1)); }
        @compute @workgroup_size(1) fn run(@builtin(global_invocation_id) id: vec3u) { paint(canvas, id.xy); }";
    assert_eq!(Sandbox::with(&[("a.wgsl", wgsl)]).render(&["a.wgsl", "--size", "4x4"])[(1, 1)].0, [0, 255, 0]);
}

#[test]
fn subgroups_are_enabled_and_called_as_in_a_browser() {
    let wgsl = "enable subgroups;
        fn lanes(x: f32, lane: i32) -> f32 { return subgroupBroadcast(x, 0) + subgroupShuffle(x, lane) + f32(subgroupElect()); }
        @compute @workgroup_size(8, 8)
        fn run(@builtin(subgroup_invocation_id) lane: u32, @builtin(local_invocation_id) id: vec3u) { _ = lane + id.y; }";
    Sandbox::with(&[("a.wgsl", &format!("{wgsl}\n{}", flat([0; 3])))]).succeed(&["check", "a.wgsl"]);
}

#[test]
fn workgroup_memory_is_refused_outside_a_compute_stage() {
    let wgsl = "var<workgroup> n: f32; @fragment fn paint() -> @location(0) vec4f { return vec4f(n); }";
    assert!(Sandbox::with(&[("a.wgsl", wgsl)]).fail(&["check", "a.wgsl"]).contains("only a compute stage"));
}

#[test]
fn each_functions_first_mistake_is_reported() {
    let wgsl = "fn a() { let x = 1 }\nfn b() { let 풀 = gone; }\nfn fine() { a(); }\nfn c() { if true { lost(); } }";
    let said = Sandbox::with(&[("a.wgsl", wgsl)]).fail(&["check", "a.wgsl"]);
    assert!(["a.wgsl:1:20", "a.wgsl:2:18", "a.wgsl:4:20", "3 errors"].iter().all(|part| said.contains(part)), "{said}");
}

/// Each argument is between `«` and `»`. The GPU gets them through variables, so that nothing is evaluated for it.
const CALLS: &str = "mix(«vec2(1.0, -2)», «vec2(3.0, 5)», «0.3») | smoothstep(«vec2(0.0, 4)», «vec2(2.0, 1)», «vec2(0.5, 2)»)
    reflect(«vec2(1.0, -2)», «vec2(0.6, 0.8)») | refract(«vec2(0.6, -0.8)», «vec2(0.0, 1)», «0.7»)
    refract(«vec2(0.8, -0.6)», «vec2(0.0, 1)», «1.5») | faceForward(«vec2(1.0, 2)», «vec2(1.0, 0)», «vec2(-1.0, 3)»)
    transpose(«mat2x3(1, 2, 3, 4, 5, 6)»)[1] | determinant(«mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)»)
    determinant(«mat4x4(2, 0, 1, 1, 3, 2, 1, 1, 4, 0, 7, 1, 2, 2, 5, 9)») | ldexp(«vec2(1.5, -3)», «vec2(3, -2)»)
    modf(«vec2(-2.75, 3.5)»).fract | modf(«-2.75»).whole | frexp(«vec2(-10.0, 0.1)»).fract | frexp(«vec2(-10.0, 0.1)»).exp
    quantizeToF16(«1.5001») | extractBits(«vec2(0x70, -99)», «3u», «4u») | extractBits(«0xf0u», «4u», «0u»)
    insertBits(«vec2(-1, 5)», «vec2(2, 7)», «2u», «2u») | bitcast<f32>(«0x40490fdbu») | bitcast<vec2i>(«vec2(1u, 0xfffffffe)»)
    unpack4x8snorm(«0x80017f81u»).wx | unpack4x8unorm(«0x10ff8001u»).yw | unpack2x16snorm(«0x8000c000u»)
    unpack2x16unorm(«0x8000ffffu») | unpack2x16float(«0xc1003e00u»).x | unpack4xI8(«0x80017f81u»).xz | unpack4xU8(«0x80017f81u»).xz
    unpack4xI8(pack4x8snorm(«vec4(2.0, 0.3, 1, -0.4)»)).xw | unpack4xU8(pack4x8unorm(«vec4(-2.0, 0.31, 2, 0.4)»)).yz
    pack2x16snorm(«vec2(0.31, 0)») | pack2x16unorm(«vec2(0.31, 0)») | pack2x16float(«vec2(-1.5, 0)»)
    pack4xI8(«vec4(-3, 300, 0, 0)») | pack4xU8(«vec4(3u, 300, 0, 0)») | pack4xI8Clamp(«vec4(-300, 300, 0, 0)»)
    pack4xU8Clamp(«vec4(3u, 300, 0, 0)») | dot4I8Packed(«0x80017f81u», «0x02ff0304u») | dot4U8Packed(«0x80017f81u», «0x02ff0304u»)
    firstLeadingBit(«vec2(-9, 0)») | firstTrailingBit(«vec2(24, 0)») | countLeadingZeros(«5u») | countTrailingZeros(«0»)
    countOneBits(«-2») | reverseBits(«0x50000000») | cross(«vec3(1.0, 2, 3)», «vec3(-1.0, 5, 2)»).xz | normalize(«vec2(3.0, 4)»)
    distance(«vec2(3.0, 4)», «vec2(1.0, 1)») | round(«vec2(2.5, -3.5)») | fract(«-0.25») | sign(«vec2(-2.0, 0)»)
    step(«vec2(1.0)», «vec2(1.0, 0.5)») | atan2(«1.0», «-2.0») | pow(«2.0», «1.5») | inverseSqrt(«3.0») | clamp(«7», «1», «4»)
    «mat2x3(1, 2, 3, 4, 5, 6)» * «mat3x2(1, 0, 2, 1, 0, 3)» * «vec3(1.0, 2, 3)» * «mat2x3(1, 2, 3, 4, 5, 6)»
    «vec2(-7, 7)» % «3» | «-7.5» % «2.0» | «-7» >> «1u» | «2147483647» + «1i» + «2147483647» | ~«5» & «0xf»
    select(«vec2(1, 2)», «vec2(3, 4)», «vec2(true, false)») | i32(«-2.7») | «0x1.8p1» - «2.0» - «1.0»";

#[test]
fn constants_equal_what_the_gpu_computes() {
    let calls: Vec<_> = CALLS.lines().flat_map(|line| line.split(" | ")).collect();
    let mut wgsl = format!("@group(0) @binding(0) var<storage, read_write> seen: array<vec4f, {}>;\n", calls.len());
    let mut body = String::new();
    for (index, call) in calls.iter().enumerate() {
        wgsl += &format!("const C{index} = {};\n", call.replace('«', "(").replace('»', ")"));
        let mut computed = String::new();
        for (at, piece) in call.split(['«', '»']).enumerate() {
            if at % 2 == 1 {
                body += &format!("var a{index}_{at} = {piece};\n");
            }
            computed += &if at % 2 == 1 { format!("a{index}_{at}") } else { piece.into() };
        }
        body += &format!("seen[{index}] = vec4f(vec2f(vec2(C{index})), vec2f(vec2({computed})));\n");
    }
    let seen = seen(&format!("{wgsl}@compute @workgroup_size(4) fn run() {{ {body} }}"));
    let differs = |pairs: &[f32], at: usize| (pairs[at] - pairs[at + 2]).abs() > 1e-5 * pairs[at].abs().max(1.0);
    let wrong = calls.iter().zip(seen.chunks(4)).filter(|(_, pairs)| differs(pairs, 0) || differs(pairs, 1));
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn mistakes_in_a_mended_shader_are_placed_in_its_own_text() {
    let head =
        "const A = mix(1.0, 2.0, 0.5); @group(0) @binding(0) var<uniform> u: vec2f; fn take(p: ptr<uniform, f32>) {}";
    for (body, place, explanation) in [
        ("let a = mix(1.0, 2.0, 0.5) + nothing;", "nothing", "no definition"),
        (
            "var v = vec2(A); v.yx = vec2(A * 2); let n = 1; let b = A * 3; let c = v.x + n;",
            "v.x + n",
            "cannot combine",
        ),
        ("var v = vec3(A); v.xy = vec3(1.0);", "v.xy", "a vector of 2"),
        ("var v = vec2(A); v.xx = vec2(1.0);", "v.xx", "assignment"),
        ("let v = vec2(A); v.yx = vec2(1.0);", "v.yx", "assignment"),
        ("var v = vec2(A); v.xz = vec2(1.0);", ".xz", "accessor"),
        ("const_assert mix(0, 2, 0.5) == 2;", "mix(0", "const_assert"),
        ("take(&u);", "take(&u)", "argument 1 must be"),
    ] {
        let line = format!("fn f() {{ {body} }}");
        let said =
            Sandbox::with(&[("a.wgsl", &format!("{head}\n{line}\n{}", flat([0; 3])))]).fail(&["check", "a.wgsl"]);
        let location = format!("a.wgsl:2:{}:", line.find(place).unwrap() + 1);
        assert!(said.contains(&location) && said.contains(explanation), "{location}\n{said}");
    }
    let ends = "fn f() -> i32 { loop { if true { break; } return 1; } }";
    assert!(Sandbox::with(&[("a.wgsl", ends)]).fail(&["check", "a.wgsl"]).contains("must return i32"));
}

#[test]
fn scrambled_shaders_never_make_the_mends_panic() {
    let mut rng = fastrand::Rng::with_seed(7);
    for case in include_str!("wgsl/cases.txt").split("\n== ") {
        let code = tokens(case.split_once('\n').unwrap().1).filter(|token| !token.is_comment());
        let words: Vec<_> = code.map(|token| token.text).collect();
        for _ in 0..60 {
            let mut words = words.clone();
            let (at, other) = (rng.usize(..words.len()), words[rng.usize(..words.len())]);
            match rng.u8(..4) {
                0 => words.truncate(at),
                1 => drop(words.remove(at)),
                2 => words.insert(at, other),
                _ => words[at] = other,
            }
            let is_word = |word: &str| word.starts_with(is_word_character);
            let spaced = words
                .windows(2)
                .flat_map(|pair| [pair[0], if is_word(pair[0]) && is_word(pair[1]) { " " } else { "" }]);
            let text: String = spaced.chain(words.last().copied()).collect();
            let path = PathBuf::from("a.wgsl");
            let mut reader = Reader::with_overlay(Overlay::from([(path.clone(), text.as_str().into())]));
            let problem = on_compiler_stack(|| Shader::load(&mut reader, &path)).err();
            assert!(problem.as_ref().is_none_or(|problem| problem.file.is_some()), "{problem:?}\n{text}");
        }
    }
}

#[test]
fn characters_that_pass_for_ascii_are_named() {
    for (right, wrong, name) in [
        ("return ", "return\u{a0}", "a no-break space"),
        ("return", "\u{3000}return", "an ideographic space"),
        ("vec4f(", "\u{200b}vec4f(", "a zero-width space"),
        (";", "；", "a full-width character"),
        ("/ 255", "/ −255", "a minus sign"),
        ("@fragment", "#include “b.wgsl”\n@fragment", "a curly quote"),
    ] {
        let said = Sandbox::with(&[("a.wgsl", &flat([0; 3]).replace(right, wrong))]).fail(&["check", "a.wgsl"]);
        assert!(said.contains(name), "{said}");
    }
    for (hint, warning) in [
        ("＠default(1)", Some("U+FF20")),
        ("@default（1）", Some("U+FF08")),
        ("@default(−1)", Some("U+2212")),
        ("@choice(a，b)", Some("U+FF0C")),
        ("“Rings” — how many @default(1) @ko 고리（개수）", None),
    ] {
        let wgsl = format!("/// {hint}\n@group(0) @binding(0) var<uniform> rings: i32;\n{}", flat([0; 3]));
        let said = Sandbox::with(&[("a.wgsl", &wgsl)]).succeed(&["check", "--json", "a.wgsl"]);
        assert!(said.contains(warning.unwrap_or("[]")), "{hint}: {said}");
    }
}
