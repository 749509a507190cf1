//! What WebGL or a `#version` promises beyond what Mesa's GLES can be asked.

use sward::course::SceneRef;
use sward::shader::hints::Widget;
use sward::shader::rewrite::variables;

use super::{refusal, toy};
use crate::support::Sandbox;

/// Each check is some declarations and statements that set `ok`. They share one shader, and get a pixel each.
#[track_caller]
fn assert_all_hold(head: &str, checks: &[(&str, &str)], options: &[&str]) {
    let functions = checks.iter().enumerate().map(|(index, (declarations, body))| {
        format!("{declarations}\nbool check{index}(float one) {{ bool ok = false;\n{body}\nreturn ok; }}\n")
    });
    let calls: String = (0..checks.len())
        .map(|index| format!("if (int(at.x) == {index}) colour.g = float(check{index}(one));"))
        .collect();
    let text =
        toy(&format!("{head}\n{}", functions.collect::<String>()), &format!("float one = min(at.y + 1., 1.); {calls}"));
    let (sandbox, size) = (Sandbox::with(&[("a.frag", &text)]), format!("--size={}x2", checks.len()));
    for backend in if cfg!(target_os = "linux") { &["--backend=vulkan", "--backend=gl"][..] } else { &["--time=0"] } {
        let picture = sandbox.render(&[&["a.frag", &size, backend], options].concat());
        let failed: Vec<_> =
            (0..).zip(checks).filter(|&(x, _)| picture[(x, 0)][1] != 255).map(|(_, check)| check).collect();
        assert!(failed.is_empty(), "{backend}: {failed:#?}");
    }
}

#[test]
fn webgl_defines_what_opengl_leaves_open() {
    let checks = [
        ("", "for (int i = 0; i < 3; i++) switch (0) { case 0: float z; z += one; ok = z == 1.; }"),
        ("struct Pile { mat2 m; int n[2]; };", "for (int i = 0; i < 2; i++) { Pile p; ok = p.n[1]++ == 0; }"),
        ("void nothing(out float x) {}", "float x = 5.; nothing(x); ok = x == 0.;"),
        ("vec2 partly(float x) { if (x < 0.) return vec2(1); }", "ok = partly(one) == vec2(0);"),
        ("", "int a[3] = int[](4, 5, 6); ok = a[int(one) - 9] == 4 && a[int(one) + 9] == 6;"),
        ("", "ok = texelFetch(iChannel0, ivec2(-one, 0), 0) == vec4(0);"),
        (
            "const float FAR = 1. / 0.; float nearest[2] = float[](FAR, -FAR);",
            "ok = FAR > 1e30 * one && nearest[1] < -1e30;",
        ),
        ("", "ok = isnan(sqrt(-1.)) && isinf(log(0.)) && isnan(normalize(vec3(0)).x) && 1e39 > one;"),
        ("", "int n = int(one) / 0 + 1 % 0 + (int(one) << 40); ok = clamp(0., 1., .5) == .5;"),
        ("", "ok = -1u == 4294967295u && 0xffffffff == -1 && 2147483647 + 1 == -2147483648 && 017 == 15;"),
        ("float counter; float next() { return ++counter; }", "ok = vec3(counter, next(), counter) == vec3(0, 1, 1);"),
        ("", "float x = one; ok = x + (x = 5.) * x++ == 26. && x == 6.;"),
        ("float shared; void alias(inout float a) { a = 2.; shared += 5.; }", "alias(shared); ok = shared == 2.;"),
        (
            "uniform bool glow; const int N = 4;",
            "{ const int N = 2; } float glow = .5, a[N]; ok = glow * 8. == float(a.length());",
        ),
        ("float fract(float x) { return 9.; }", "ok = fract(one) == 9. && fract(vec2(1.5)).x == .5;"),
        ("float floor(float x) { return 9.; }", "ok = mod(5. * one, 4.) == 1.;"),
        (
            "float smooth(float flat) { return flat; } int unnamed(float, int n) { return n; }",
            "ok = unnamed(smooth(one), 2) == 2;",
        ),
        (
            "struct light { float light; };",
            "light light = light(one); float length = length(light.light); ok = length == 1.;",
        ),
        ("const ivec2 SIZE = ivec2(2, 3) * 2;", "float a[SIZE.y + int(sqrt(4.))]; ok = a.length() == 8;"),
        ("", "int n = 0; while (bool goes = n < 3) n += int(goes); ok = n == 3;"),
        (
            "#define TWO(a, b) a + b\n#define GLUE(a, b) 1 - a##b",
            "flo\\\nat x = TWO(one, 1.); ok = x == 2. && GLUE(, 1) == 0;",
        ),
        (
            "#line 70\nconst int LINE = __LINE__;\n#if defined GL_ES && __VERSION__ == 300 || 1 / 0\n#define ES\n#endif",
            "#ifdef ES\nok = LINE == 70;\n#endif",
        ),
        (
            "",
            "int n = 0; do { n++; if (one > 0.) continue; n = 9; } while (false); do { break; } while (true); ok = n == 1;",
        ),
        ("float first(float x) { while (true) { if (x > 3.) return x; x++; } }", "ok = first(one) == 4.;"),
        (
            "",
            "int n = 0; switch (n) {} for (int i = 0; i < 2; i++) { switch (i) { default: continue; } n++; } ok = n == 0;",
        ),
        ("", "switch (int(one)) { case 0: break; float late; case 1: late = 2.; ok = late == 2.; }"),
        (
            "float[2] both(float x) { return float[](x, -x); } void fill(out float a[2]) { a = both(3.); }",
            "float a[2], b[2]; fill(a); b = one > 0. ? a : both(one); ok = b[1] == -3. && both(one)[int(one)] == -1.;",
        ),
        (
            "",
            "mat2 m = mat2(one, 2, 3, 4); vec2 v = vec2(1, 0); m *= m; v *= m; ok = v == vec2(7, 15) && (1. / m)[0].y == .1;",
        ),
        ("", "ok = gl_FragCoord.zw == vec2(.5, 1) && gl_FrontFacing;"),
    ];
    assert_all_hold("", &checks, &[]);
}

#[test]
fn desktop_glsl_converts_and_has_more() {
    let checks = [
        ("#if __VERSION__ == 430 && !defined(GL_ES) && GL_core_profile\n#define OK true\n#endif", "ok = OK;"),
        (
            "",
            "float x = 7 / 2; vec2 v = ivec2(1, 2); uint u = 3; ok = x == 3 && v * 2 == vec2(2, 4) && u - 4 > 0 && pow(2, 2) > 3.9;",
        ),
        ("int which(float x) { return 1; } int which(uint x) { return 2; }", "ok = which(1.f) + 2 * which(1u) == 5;"),
        ("void whole(out int n) { n = 3; }", "float x; whole(x); ok = x == 3. && (one > 0 ? 1 : 2.5) == 1.;"),
        (
            "struct Row { vec2 v; int n[2]; };",
            "Row rows[] = {{{1, 2}, {3, 4}}, {vec2(one), {5, 6},}}; ok = rows[1].n[1] == 6;",
        ),
        ("const float GRID[][2] = {{1, 2}, {3, 4}, {5, 6}};", "ok = GRID[int(one)][1] == 4 && GRID.length() == 3;"),
        ("layout(r32ui) uniform coherent uimage2D[3] unused;", "ok = true;"),
        ("", "ok = one.xxx == 1.0.rrr && vec3(0).length() + mat4x2(0).length() == 7;"),
        (
            "in Varyings { vec2 uv; vec4 color; } from; invariant gl_FragCoord;",
            "ok = from.color == vec4(1) && from.uv.y == .75;",
        ),
    ];
    assert_all_hold("#version 430", &checks, &[]);
}

#[test]
fn uniforms_and_samplers_of_every_shape() {
    let same = "bool same(vec4 a, vec4 b) { return distance(a, b) < .02 && a != vec4(0); }
        uniform sampler2D image; vec2 texel = 1. / vec2(textureSize(image, 0)); const ivec2 P = ivec2(31, 64);
        vec2 centre = (vec2(P) + .5) * texel; vec4 fetch(int x, int y) { return texelFetch(image, P + ivec2(x, y), 0); }";
    let checks = [
        (
            "uniform mat2 spin = mat2(1, 2, 3, 4); uniform float after = 2. * 3.;",
            "ok = spin[1] == vec2(3, 4) && after == 6.;",
        ),
        (
            "uniform bvec2 flags; uniform bool list[2] = bool[](false, true);",
            "ok = flags == bvec2(0, 1) && list[int(one)];",
        ),
        (
            "struct Lamp { bool on; float power[2]; }; uniform Lamp lamps[2]; float sum(Lamp l) { return l.on ? l.power[1] : 0.; }",
            "ok = sum(lamps[int(one)]) == 3.;",
        ),
        ("layout(std140) uniform Block { vec3 tint; float gain; } block;", "ok = block.gain == 4.;"),
        (
            "struct Paint { sampler2D map; float gloss; }; uniform Paint paint; uniform sampler2D maps[2];",
            "ok = same(textureLod(paint.map, centre, paint.gloss), textureLod(maps[1], centre, 0.));",
        ),
        ("", "ok = true; for (int i = 0; i < 2; i++) ok = ok && same(textureLod(maps[i], centre, 0.), fetch(0, 0));"),
        (
            "uniform Paint coats[2]; vec4 look(Paint p, sampler2D more[2]) {
                return textureLod(p.map, centre, p.gloss) - textureLod(more[1], centre, 0.) + fetch(0, 0); }",
            "ok = same(look(paint, maps), look(coats[int(one)], maps));",
        ),
        ("", "ok = distance(textureQueryLod(image, gl_FragCoord.xy * texel * 4.), vec2(2)) < .01;"),
        (
            "uniform texture2D plain; uniform sampler how;",
            "ok = same(textureLod(sampler2D(plain, how), centre, 0.), fetch(0, 0));",
        ),
        ("", "ok = same(textureLodOffset(image, centre, 0., ivec2(2, -3)), fetch(2, -3));"),
        (
            "",
            "ok = same(texelFetchOffset(image, P, 0, ivec2(2, -3)), textureProjLod(image, vec3(centre + vec2(2, -3) * texel, 1) * 2., 0.));",
        ),
        ("", "ok = same(textureGrad(image, centre, vec2(0), vec2(0)), fetch(0, 0));"),
        (
            "",
            "ok = same(textureGather(image, centre + vec2(.5, -.5) * texel, 1), vec4(fetch(0, 0).g, fetch(1, 0).g, fetch(1, -1).g, fetch(0, -1).g));",
        ),
    ];
    let values = ["--set=flags=0,1", "--set=lamps[1].on=1", "--set=lamps[1].power=2,3", "--set=block.gain=4"];
    assert_all_hold(same, &checks, &values);
}

#[test]
fn variables_and_members_keep_their_names_and_hints() {
    let text = toy(
        "struct Lamp {\n/// @range(0, 9)\nfloat power; bool on; }; uniform Lamp lamp;
        float wave(float phase) { const float peak = .4; float height = peak * phase; return height; }",
        "vec2 uv = at; colour.r = wave(.5);",
    );
    let sandbox = Sandbox::with(&[("a.frag", &text)]);
    let scene = SceneRef::of_file(&sandbox.path("a.frag")).load().unwrap();
    let hints = |name| scene.fields.find(name).unwrap().hints.clone();
    assert_eq!((hints("lamp.power").ranges[0].max, hints("lamp.on").widget), (9.0, Widget::Toggle));
    let found = variables(&scene.shader.module, 0);
    let written: Vec<_> =
        found.iter().map(|variable| &scene.shader.source.text[variable.span.to_range().unwrap()]).collect();
    assert_eq!(written, ["at", "uv", "phase", "peak", "height"]);
    assert_eq!(sandbox.render(&["a.frag", "--size=2x2", "--show=height"])[(0, 0)].0, [51; 3]);
}

#[test]
fn each_mistake_is_reported_once() {
    let lines = |body| {
        let all = refusal(&toy("", body)).into_all();
        all.map(|problem| problem.span.unwrap().line).collect::<Vec<_>>()
    };
    assert_eq!(lines("float a = oops;\ncolour.r = a;\nif (a > 0.) {\ncolour = at; }\nat.z++;"), [3, 6, 7]);
    assert_eq!(lines("float a = ;\ncolour.r = a;\nif (a >) { a++; } else a--;\nvec3 1;"), [3, 5, 6]);
}

#[test]
fn a_varying_goes_by_whole_words_and_is_listed() {
    let text = "varying vec4 vColor, v_column; void main() { gl_FragColor = vColor * v_column; }";
    let sandbox = Sandbox::with(&[("a.frag", text)]);
    assert_eq!(sandbox.render(&["a.frag", "--size=2x2"])[(0, 0)].0, [64, 191, 0]);
    let listed = sandbox.succeed(&["params", "a.frag"]);
    assert!(listed.contains("gets white") && listed.contains("gets 0..1 from the bottom left"), "{listed}");
}
