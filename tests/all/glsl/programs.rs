//! Random programs whose every result GLSL defines: floats stay small and whole, and no expression both changes a
//! variable and reads it elsewhere.

use fastrand::Rng;

/// Each row of the picture is the hash of one check's variables, and each column gives it other inputs.
const HEAD: &str = "
struct S { int n; vec3 v; mat2 m; uint u[2]; };
const int TABLE[4] = int[](3, -1, 4, 1 << 30);
const S FIXED = S(7, vec3(1, -2, 3), mat2(1, 2, 3, 4), uint[](5u, -6u));
uint hash = 1u;
int g = TABLE[2];
void note(uint x) { hash = (hash ^ x) * 747796405u + (hash >> 13); }
void note(int x) { note(uint(x)); }
void note(bool x) { note(x ? 3 : 5); }
void note(vec4 v) { note(int(dot(v, vec4(1, 7, 31, 61)))); }
void note(S s) { note(s.n); note(s.v.xyzx); note(vec4(s.m)); note(s.u[0] - 3u * s.u[1]); }
bool tick(int x) { note(x); return (x & 1) == 0; }
int swap(inout int a, inout int b);
void split(const in vec2 whole, out float x, out float y) { x = whole.y; y = whole.x; }
void turn(inout vec2 v) { v = vec2(-v.y, v.x); }
int early(int x, int list[3]) { list[1] = x; if (x > 2) return list[1] + list[2]; else { return -x; } return 9; }
int swap(inout int a, inout int b) { int old = a; a = b + g; b = old; return g++; }
";
const START: &str = "int i = x - 5, j = x * x, k = x, list[3] = int[](x, 2, -x); uint u = uint(x) * 2654435761u;
    float f = float(x - 8); bool b = x > 6; vec4 v = vec4(x & 3, 1, -2, x / 4); ivec3 w = ivec3(x, -3, 70000);
    mat2 m = mat2(v); mat3x2 r = mat3x2(v, 2, f); S s = FIXED; S pair[2] = S[](s, S(x, v.wzy, m, uint[2](u, 1u)));";
const END: &str = "note(i); note(j); note(k); note(list[0] + 3 * list[1] + 7 * list[2]); note(u); note(b); note(v);
    note(w.x + 3 * w.y + 7 * w.z); note(vec4(m)); note(vec4(r)); note(vec4(r[2], f, 0)); note(s); note(pair[0]);
    note(pair[1]); note(g);";

/// `$` and a letter is a random piece of that kind. The first forms of a kind hold no larger pieces.
const GRAMMAR: [(char, usize, &[&str]); 15] = [
    (
        'i',
        12,
        &[
            "i",
            "j",
            "g",
            "x",
            "3",
            "-7",
            "0x7fffffff",
            "010",
            "s.n",
            "w.y",
            "list.length()",
            "FIXED.n",
            "($i + $i)",
            "($i - $i * $i)",
            "($i & $i | $i ^ $i)",
            "(- $i)",
            "(~$i)",
            "($i >> ($u & 31u))",
            "($i << ($i & 7))",
            "(($i & 255) / (($i & 7) + 1))",
            "(($i & 255) % 7)",
            "int($f)",
            "int($u)",
            "int($b)",
            "($b ? $i : $i)",
            "list[$i & 1]",
            "TABLE[$i & 3]",
            "$w[$u % 3u]",
            "min($i, $i)",
            "clamp($i, -3, 9)",
            "sign($i)",
            "early($i, list)",
            "int[]($i, $i)[$i & 1]",
            "$S.n",
        ],
    ),
    (
        'u',
        5,
        &[
            "u",
            "5u",
            "-1u",
            "4000000000u",
            "s.u[1]",
            "($u * $u + $u)",
            "(- $u)",
            "($u >> 3)",
            "($u / ($u | 1u))",
            "($u % 10u)",
            "uint($i)",
            "max($u, $u)",
            "(uvec2($u, $i) << 3).y",
            "pair[$i & 1].u[$i & 1]",
        ],
    ),
    (
        'f',
        6,
        &[
            "f",
            "2.",
            "-3e0",
            "v.z",
            "m[1].x",
            "r[2][1]",
            "($f + $f)",
            "($f - $f)",
            "clamp($f * $f, -9., 9.)",
            "float($i & 15)",
            "float($b)",
            "abs($f)",
            "floor($f / 2.)",
            "mod($f, 4.)",
            "step($f, $f)",
            "$v[$i & 3]",
            "dot($2, vec2(1, -1))",
            "($b ? $f : $f)",
            "float($v)",
            "$m[$i & 1][$i & 1]",
        ],
    ),
    (
        'b',
        3,
        &[
            "b",
            "true",
            "false",
            "($i < $i)",
            "($u >= $u)",
            "($f <= $f)",
            "($i == $i)",
            "($b && $b || $b)",
            "($b ^^ $b)",
            "(!$b)",
            "($2 != $2)",
            "($m == $m)",
            "($S == $S)",
            "(list != int[]($i, 2, $i))",
            "bool($f)",
            "any(lessThan($w, $w))",
            "all(not(equal($2, $2)))",
            "bvec2($i, $f).y",
        ],
    ),
    (
        '2',
        3,
        &[
            "v.wy",
            "s.v.zz",
            "vec2(1, -2)",
            "vec2($f, $i & 3)",
            "vec2($b)",
            "$v.ts",
            "($2 + $f)",
            "($f - $2)",
            "(m * sign($2))",
            "(sign($2) * m)",
            "(r * sign($v.rgb))",
            "$m[1]",
            "mix($2, $2, bvec2($b, $b))",
            "max($2, $f)",
        ],
    ),
    (
        'v',
        2,
        &[
            "v",
            "vec4(2)",
            "vec4($2, $2)",
            "vec4($f, $w & 7)",
            "vec4($m)",
            "(- $v)",
            "$v.wzxx",
            "vec4(sign($2) * r, $2)",
            "mat4($m)[$i & 3]",
        ],
    ),
    ('w', 2, &["w", "ivec3(1, 2, 3)", "ivec3($v)", "($w * $i)", "($i - $w)", "($w >> ($w & 15))", "ivec3($u, $2)"]),
    (
        'm',
        3,
        &[
            "m",
            "s.m",
            "FIXED.m",
            "mat2($f)",
            "mat2($v)",
            "mat2($f, $2, 1)",
            "mat2(r)",
            "(- $m)",
            "($m + $f)",
            "($m - $m)",
            "transpose($m)",
            "(mat2(sign($v)) * m)",
            "(r * mat2x3(1, 0, -1, 0, 1, 1))",
            "outerProduct(sign($2), $2)",
            "($b ? $m : $m)",
        ],
    ),
    (
        'S',
        3,
        &["s", "FIXED", "pair[1]", "pair[$i & 1]", "($b ? $S : $S)", "S($i, $F * vec3(1, 0, -1), m, uint[]($u, $u))"],
    ),
    // Small enough to add up in a loop.
    ('F', 1, &["clamp($f, -9., 9.)"]),
    // What can be assigned an int, a float, and a vec2. Only these use `k`.
    ('I', 8, &["i", "j", "s.n", "w.z", "list[k++ & 1]", "w[++k & 1]", "w.zx[k-- & 1]", "pair[k++ & 1].n"]),
    ('P', 7, &["f", "v.y", "v.wzx.y", "m[k++ & 1].y", "r[2][k++ & 1]", "s.v.zy[++k & 1]", "pair[k++ & 1].m[0][1]"]),
    ('Q', 5, &["v.zx", "v.wzy.zx", "m[k++ & 1]", "r[1].yx", "pair[k++ & 1].v.zy"]),
    // A statement, and one that is directly in a loop.
    (
        's',
        27,
        &[
            "$I = $i;",
            "$I += $i;",
            "$I *= $i;",
            "$I ^= $i;",
            "$I >>= 2;",
            "note($I++);",
            "note(--$I);",
            "$P = $F;",
            "$P -= $F;",
            "$Q = clamp($2, -9., 9.);",
            "$Q += $F;",
            "note(($Q++).xyxy);",
            "turn($Q);",
            "split(clamp($2, -9., 9.), f, s.v[k++ & 1]);",
            "note(swap($I, g));",
            "note(swap(i, list[k++ & 1]));",
            "u = $u, b = $b;",
            "w -= $w;",
            "m = mat2(clamp($v, -9., 9.)); r--;",
            "s = $S;",
            "i = j = $i;",
            "b = $b && tick($i) || tick($i);",
            "$b ? i++ : j--;",
            "note($v);",
            "note($b);",
            "{ int fresh ZERO(int); vec4 blank ZERO(vec4); fresh += $i; blank.y++; note(fresh); note(blank); }",
            "{ const int n = TABLE[1] + int(length(vec2(3, 4))); float sized[n]; note(sized.length()); }",
            "if ($b) $s",
            "if ($b) { $s } else { $s $s }",
            "{ int i = i + $i; $s note(i); }",
            "if ($b && x == 3) { return; $s }",
            "switch ($i & 3) { case 0: $s case 2: $s break; default: $s case 5: case 1: { $s } }",
            "switch ($u % 3u) { case 2u: $s break; $s case 0u: if ($b) break; $s break; }",
        ],
    ),
    (
        'l',
        3,
        &[
            "if ($b) continue;",
            "if ($b) break;",
            "$s",
            "if ($b) { $s continue; }",
            "switch ($i & 3) { case 1: continue; case 2: $s default: if ($b) continue; $s }",
        ],
    ),
];
const LOOPS: [&str; 5] = [
    "for (int n = 0; n < 3; n++) { $l $s $l note(n); }",
    "{ int n = 0; do { $l $s $l } while (++n < 4 && tick(n * 2)); note(n); }",
    "{ int n = x & 3; while (n-- > 0) { $s $l $s } }",
    "for (int n = 0, back = 4; tick(0), n < back; n++, back -= $b ? 1 : 0) { $l int a = 0; do { $l } while (a++ < 1); $l }",
    "{ int n = 0; for (;;) { if (n++ > 2) break; $l $s } }",
];

fn expand(form: &str, depth: usize, random: &mut Rng) -> String {
    let mut pieces = form.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (_, simple, forms) = GRAMMAR.iter().find(|(kind, ..)| piece.starts_with(*kind)).unwrap();
        let form = forms[random.usize(..if depth == 0 { *simple } else { forms.len() })];
        text += &(expand(form, depth.saturating_sub(1), random) + &piece[1..]);
    }
    text
}

/// What follows the `#version` and a definition of `ZERO(TYPE)`, which stands where a variable is left to start at 0.
pub fn program(checks: usize, random: &mut Rng) -> String {
    let mut text = HEAD.to_owned();
    for check in 0..checks {
        let body = expand(&format!("$s\n$s\n$s\n{}\n$s\n$s", LOOPS[random.usize(..LOOPS.len())]), 3, random);
        text += &format!("void check{check}(int x) {{\n{START}\n{body}\n{END}\n}}\n");
    }
    let cases: String = (0..checks).map(|check| format!("case {check}: check{check}(at.x); break;\n")).collect();
    format!(
        "{text} void main() {{ ivec2 at = ivec2(gl_FragCoord); switch (at.y) {{ {cases} }}
        colour = vec4(uvec4(hash) >> uvec4(0, 8, 16, 24) & 255u) / 255.; }}"
    )
}
