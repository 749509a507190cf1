//! Shadertoy's and glslViewer's GLSL.

#[cfg(target_os = "linux")]
mod compared;
mod meaning;
#[cfg(target_os = "linux")]
mod mesa;
#[cfg(target_os = "linux")]
mod programs;

use sward::course::SceneRef;
use sward::diagnostic::Diagnostic;
use sward::shader::hints::Widget;

use crate::foreign::draw;
use crate::support::{Sandbox, colour, drive};

fn refusal(text: &str) -> Diagnostic {
    SceneRef::of_file(&Sandbox::with(&[("a.frag", text)]).path("a.frag")).load().unwrap_err()
}

fn toy(declarations: &str, body: &str) -> String {
    format!("{declarations}\nvoid mainImage(out vec4 colour, in vec2 at) {{\n{body}\n}}\n")
}

#[test]
fn every_dialect_is_the_right_way_up() {
    let viewer =
        "\u{feff}#ifdef GL_ES\r\nprecision mediump float;\r\n#endif\r\n// 풀\r\nuniform highp float u_time;\r\n";
    for (name, text) in [
        ("a.glsl", toy("", "colour = vec4(at / iResolution.xy, iTime / 5.0, 0.0);")),
        (
            "A.FRAG",
            format!(
                "{viewer} uniform vec2 u_resolution;
            void main() {{ gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, u_time / 5.0, 1.0); }}"
            ),
        ),
        (
            "a.frag",
            format!(
                "{viewer} varying vec2 v_texcoord;
            void main(void) {{ gl_FragData[0] = vec4(v_texcoord, 6.4 * dFdy(v_texcoord.y), 1.0); }}"
            ),
        ),
        (
            "a.frag",
            "#version 330 core\nin vec2 uv; layout(location = 0) out vec4 o; void main() { o = vec4(uv, 0.4, 1); }"
                .into(),
        ),
    ] {
        let picture = draw(name, &text);
        assert_eq!([picture[(0, 15)].0, picture[(15, 0)].0], [[8, 8, 102], [247, 247, 102]], "{text}");
    }
}

#[test]
fn a_texture_is_the_right_way_up_and_repeats() {
    let upright = draw(
        "a.wgsl",
        "@group(0) @binding(0) var t: texture_2d<f32>;
        @fragment fn f(@location(0) uv: vec2f) -> @location(0) vec4f { return textureLoad(t, vec2u(uv * 256.0), 0); }",
    );
    for text in [
        toy("", "colour = textureLod(iChannel2, at / iResolution.xy + 3.0, 0.0);"),
        toy("", "colour = texelFetch(iChannel0, ivec2(at / iResolution.xy * iChannelResolution[0].xy), 0);"),
        "uniform sampler2D u_tex0; uniform vec2 u_other, u_tex0Resolution;
        vec4 look(sampler2D texture, vec2 p) { return texture2D(texture, p, -8.0); }
        void main() { gl_FragColor = look(u_tex0, gl_FragCoord.xy * 16.0 / u_tex0Resolution); }"
            .into(),
    ] {
        let picture = draw("a.frag", &text);
        assert!(picture.iter().zip(upright.iter()).all(|(got, wanted)| got.abs_diff(*wanted) <= 2), "{text}");
    }
}

/// Each leaves 42 in `r`.
#[test]
fn declarations_and_macros_as_people_write_them() {
    for (declarations, body) in [
        ("float t = iTime * 21.0;", "r = t;"),
        ("const vec2 d = normalize(vec2(3, 4)); const float k[] = float[](1., 70. * d.x);", "r = k[1];"),
        ("const float W = 1.5; const int N = int(W * 2.0); float a[N] = {1., 2., 42.};", "r = a[2];"),
        ("", "r = (mat2(vec4(1, 2, 40, 4)) * vec2(2, 1)).x * mat2(1.0)[1].y;"),
        ("", "float a[2], b[2], c = 2.; float[] d = float[](40.); b[1] = c; r = b[1] + d[0];"),
        ("", "for (int i; i < 6; i++) for (float j, k; j++ < 7.0;) r++;"),
        ("", "struct Pair { float a, b; }; Pair p; p.b = 6.0; r = dot(p.b, 7.0);"),
        ("float f(const in float x) { if (x > 0.) return x; else if (x < 0.) return -x; }", "r = f(-42.);"),
        ("float f(); float g() { return 21.; } float f() { return 2. * g(); }", "r = f();"),
        ("float f(); float h() { return f(); } float g() { return 42.; } float f() { return g(); }", "r = h();"),
        (
            "bool add(inout float r, float n) { r += n; return true; }",
            "if (r > 0. && add(r, 1.) || add(r, 40.) || add(r, 100.)) r > 0. && add(r, 2.);",
        ),
        ("", "const int N = 2, M = N + 1; float a[M] = float[M](1., 2., 42.); r = a[N];"),
        (
            "void f(inout float a) { a += 21.; }",
            "vec2 v[2]; for (int i = 0; i < 2; i++) f(v[1][iFrame & 1]); r = v[1].x;",
        ),
        ("", "for (float i = 0.; i < 6.28; i += .3925) r++; r = r > 15. ? 42. : r;"),
        ("", "modf(21.5 * normalize(iTime), r); r = matrixCompMult(mat2(r), mat2(2.))[1].y;"),
        ("float round(float x) { return x + 2.; }", "float sample = 40.; r = round(sample);"),
        ("/* /* */ #define N 42.\n//*/", "r = N;"),
        (
            "#define ADD(a, b) (a + \\\n b)\n#define JOIN(a, b) a##b\n#define r r",
            "JOIN(flo, at) x = 2.; r = ADD(ADD(x, 10.), 30.);",
        ),
        (
            "#define A 3\n#if A > 2 && !defined(B)\n#if 0\n#error no\n#elif A % 2\n#define N 42.\n#endif\n#else\n$\n#endif",
            "r = N;",
        ),
    ] {
        let text = toy(declarations, &format!("float r = 0.; {body} colour = vec4(r / 255.);"));
        assert_eq!(draw("a.glsl", &text)[(0, 0)].0, [42; 3], "{text}");
    }
}

#[test]
fn uniforms_are_fields_with_hints() {
    let many: String = (0..40).map(|number| format!("uniform float extra{number};")).collect();
    let text = format!(
        "/// How red.\n/// @range(0, 2)\nuniform float u_red = 0.2;
        uniform vec3 u_tint; /// @color @default(0, 0.4, 0)
        uniform bool u_on; const int N = 2; uniform float u_weights[N]; {many}
        void main() {{ gl_FragColor = vec4(u_red, u_tint.g + extra39, u_on ? u_weights[1] : 0.0, 1.0); }}"
    );
    let sandbox = Sandbox::with(&[("a.frag", &text)]);
    let scene = SceneRef::of_file(&sandbox.path("a.frag")).load().unwrap();
    let hints = |name| scene.fields.find(name).unwrap().hints.clone();
    assert_eq!((hints("u_red").doc.as_str(), hints("u_red").ranges[0].max), ("How red.", 2.0));
    assert_eq!([hints("u_tint").widget, hints("u_on").widget], [Widget::Color, Widget::Toggle]);
    let picture = sandbox.render(&["a.frag", "--size=2x2", "--set=u_on=true", "--set=u_weights=0,0.6"]);
    assert_eq!(picture[(0, 0)].0, [51, 102, 153]);
}

#[test]
fn errors_are_at_the_users_own_lines() {
    for (text, line, column, wanted) in [
        (toy("// 풀\n", "/* 풀 */ colour = vec4(iTme);"), 4, 23, "did you mean `iTime`"),
        (toy("", "float a = 1.0\ncolour = vec4(a);"), 4, 1, "`;`"),
        (toy("", "colour = texture(iChannel0, 1.0);"), 3, 10, "`texture`"),
        (toy("", "vec3 a = vec2(iTime);"), 3, 10, "is vec2, and cannot be assigned to vec3"),
        (toy("", "colour = vec4(at, 0, 1) + at;"), 3, 10, "cannot combine vec4 and vec2"),
        (toy("", "colour = vec4(sin(1.0);"), 3, 14, "never closed"),
        (toy("float start = nothing;", ""), 1, 15, "`nothing` is not declared"),
        (toy("#define BAD oops", "colour.x = BAD;"), 1, 13, "`oops` is not declared"),
        (toy("", "float a[2000000000][2];"), 3, 9, "float[2000000000][2] is larger than 256 KiB"),
        (toy("", "colour.xx = at;"), 3, 1, "twice"),
        (toy("", "iTime += 1.0;"), 3, 1, "uniform"),
        (toy("", "colour.x = at.x % 2.0;"), 3, 12, "mod(a, b)"),
        (toy("", "if (iFrame) discard;"), 3, 5, "a condition is a bool, and this is int"),
        (toy("", "colour = vec4(at, 1);"), 3, 10, "vec4 needs 4 values, and gets 3"),
        (toy("", "colour.x = smoothstp(0., 1., at.x);"), 3, 12, "did you mean `smoothstep`"),
        (toy("", "colour.x = 1.0；"), 3, 15, "U+FF1B"),
        (toy("uniform sampler2DShadow unused, used;", "texture(used, at.xyx);"), 1, 9, "no `sampler2DShadow`"),
        (toy("", "dvec2 far;"), 3, 1, "64-bit"),
        (toy("float f();", "colour.x = f();"), 3, 12, "never defined"),
        (toy("#if 1", ""), 1, 2, "no `#endif`"),
        (toy("#include \"gone.glsl\"", ""), 1, 10, "cannot include"),
        (toy("float f(float x) { return f(x); }", "colour.x = f(1.0);"), 1, 27, "`f`"),
    ] {
        let problem = refusal(&text);
        assert_eq!(problem.span.as_ref().map(|span| (span.line, span.column)), Some((line, column)), "{problem}");
        assert!(format!("{} {:?}", problem.message, problem.hints).contains(wanted), "{problem}");
    }
}

#[test]
fn what_would_overflow_or_never_end_is_refused() {
    let doubling = |first: &str| {
        (1..60).fold(format!("#define M0 {first}\n"), |text, n| format!("{text}#define M{n} M{0} M{0}\n", n - 1))
    };
    for (text, wanted) in [
        (toy(&doubling("x"), "M59"), "tokens"),
        (toy(&doubling(""), "M59"), "tokens"),
        (toy(&format!("{}#if M59\n#endif", doubling("")), ""), "tokens"),
        (toy("#define D(a) a a", &format!("{}x{}", "D(".repeat(60), ")".repeat(60))), "tokens"),
        (toy("#define J(a) a##a\n#define D(a) J(a)", &format!("{}x{}", "D(".repeat(60), ")".repeat(60))), "tokens"),
        (toy("#define S(a) a", &format!("{}x{}", "S(".repeat(300), ")".repeat(300))), "nest more than"),
        (toy(&format!("#if {}1\n#endif", "(".repeat(50_000)), ""), "condition has more than"),
        (toy("", &format!("colour.x = iTime{};", " + iTime".repeat(100_000))), "operators"),
        (toy("", &format!("{}{}", "{".repeat(10_000), "}".repeat(10_000))), "nest more than"),
        (toy("", &"if (iTime > 0.) colour.x = 1.; else ".repeat(10_000)), "branches"),
        (toy(&"void f() { f(); }".repeat(50_000), ""), "functions"),
        (toy("", &"{a b}".repeat(100_000)), "`a`"),
        (toy("float a[60000], b[60000];", &"a == b;".repeat(100)), "operations"),
        (toy("uniform sampler2D maps[60000];", "texture(maps[iFrame], at);"), "textures"),
        (toy("", &"colour++;".repeat(40_000)), "longer than"),
        (toy("", &"do ".repeat(100_000)), "branches"),
    ] {
        let problem = refusal(&text);
        let is_wanted = |problem: Diagnostic| problem.message.contains(wanted) && problem.span.is_some();
        assert!(problem.clone().into_all().into_iter().any(is_wanted), "{problem}");
    }
}

#[test]
fn no_mangled_shader_panics() {
    let text = toy(
        "#define F(a, b) (a ## b + \\\n 1.)\n#if defined(F) && 2 > 1\nuniform bool on = true; /// @toggle\n#endif
        const float k[] = float[](1., 2.); struct S { float x; }; float g(in S s); float g(S s) { return s.x; }
        struct T { sampler2D t; bool b; }; uniform T u[2]; vec4 h(T t, out int n) { return t.b ? texture(t.t, vec2(n)) : vec4(0); }",
        "for (int i, j; i++ < 2 && g(S(k[0])) > 0.;) colour += texture(iChannel0, at * mat2(F(1, 2)));
        int n; do switch (n) { case 0: colour.zx = h(u[n], n).xy; default: continue; } while (n++ < 1);",
    );
    let pieces: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    let (sandbox, mut random) = (Sandbox::with(&[]), fastrand::Rng::with_seed(7));
    let load = |text: &str| {
        sandbox.write("a.frag", text);
        SceneRef::of_file(&sandbox.path("a.frag")).load().map(drop)
    };
    assert_eq!(load(&text), Ok(()));
    for _ in 0..1500 {
        let mut mangled = pieces.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..mangled.len());
            mangled[at] = if random.bool() { "" } else { pieces[random.usize(..pieces.len())] };
        }
        let message = load(&mangled.concat()).err().map(|problem| problem.message).unwrap_or_default();
        assert!(!message.contains("decoder failed"), "{message}\n{}", mangled.concat());
    }
}

#[test]
fn saving_an_include_reloads() {
    let main = toy("#include \"lib/shade.glsl\"", "colour = SHADE;");
    let sandbox = Sandbox::with(&[("a.glsl", &main), ("lib/shade.glsl", "#define SHADE vec4(0.2)")]);
    let mut playground = sandbox.playground("a.glsl");
    drive(&mut playground, "it is drawn", |playground| colour(playground) == Some([51; 3]));
    sandbox.write("lib/shade.glsl", "#define SHADE vec4(0.4)");
    drive(&mut playground, "it follows", |playground| colour(playground) == Some([102; 3]));
}
