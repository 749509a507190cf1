//! Sward draws what Mesa's GLES does, on both of its own back ends. `SWARD_SEEDS=100` tries more programs.

use fastrand::Rng;
use naga::back::wgsl;
use sward::course::SceneRef;
use sward::shader::translate::{Target, translate};

use super::{mesa, programs};
use crate::support::Sandbox;

const SIDE: u32 = 16;

#[track_caller]
fn assert_draws_as_mesa(code: &str, tolerance: u8, describe: impl Fn(u32, u32) -> String) {
    let text = |zero| {
        format!(
            "#version 310 es\n#define ZERO(T) {zero}\nprecision highp float; precision highp int; out vec4 colour;\n{code}"
        )
    };
    // Mesa, unlike WebGL, does not clear a new variable.
    let wanted = mesa::draw(&text("= T(0)"), SIDE);
    let sandbox = Sandbox::with(&[("a.frag", &text(""))]);
    assert_has_every_translation(&sandbox);
    for backend in ["vulkan", "gl"] {
        let picture = sandbox.render(&["a.frag", &format!("--size={SIDE}x{SIDE}"), "--backend", backend]);
        let differing = picture.enumerate_pixels().filter_map(|(x, y, got)| {
            let wanted = wanted[(x, y)];
            let differs = (0..3).any(|channel| got[channel].abs_diff(wanted[channel]) > tolerance);
            differs.then(|| format!("{}: {got:?}, not {wanted:?}\n", describe(x, SIDE - 1 - y)))
        });
        let differing: String = differing.collect();
        assert!(differing.is_empty(), "{}\non {backend}:\n{differing}", text(""));
    }
}

/// For Direct3D, Metal and browsers.
fn assert_has_every_translation(sandbox: &Sandbox) {
    let shader = SceneRef::of_file(&sandbox.path("a.frag")).load().unwrap().shader;
    let text = wgsl::write_string(&shader.module, &shader.info, wgsl::WriterFlags::empty()).unwrap();
    sandbox.write("a.wgsl", text);
    sandbox.succeed(&["check", "a.wgsl"]);
    for target in Target::ALL {
        translate(&shader, 0, target, |_| None).unwrap();
    }
}

#[test]
fn random_programs() {
    for seed in 0..std::env::var("SWARD_SEEDS").map_or(2, |count| count.parse().unwrap()) {
        let code = programs::program(4, &mut Rng::with_seed(seed));
        assert_draws_as_mesa(&code, 0, |x, y| format!("seed {seed}, check{y}({x})"));
    }
}

/// `#` is a random number from -1 to 1, and `@` a vec3 of them. Mesa 22 gets the last two wrong on constants.
const CALLS: &str = "radians(@ * 90.); degrees(@) / 60.; sin(@); cos(@); tan(@); asin(@); acos(@) / 2.; atan(@);
    atan(@, @) / 2.; sinh(@); cosh(@); tanh(@); asinh(@); acosh(@ + 2.); atanh(@ * .9); pow(@ + 1.1, @); exp(@) / 2.;
    log(@ + 2.); exp2(@); log2(@ + 2.); sqrt(@ + 1.); inversesqrt(@ + 2.); abs(@); sign(@); floor(@); ceil(@);
    trunc(@ * 2.); round(@); roundEven(floor(@ * 3.) / 2.); fract(@); mod(@, .3); mod(@, -abs(@) - .1); min(@, #);
    max(@, @); clamp(@, -.2, .3); mix(@, @, #); mix(@, @, lessThan(@, @)); step(#, @); smoothstep(-.5, .7, @);
    modf(@ * 2., whole) + whole / 2.; frexp(@, power) + vec3(power) / 8.; ldexp(@, ivec3(1, 0, -2));
    length(#), length(@), distance(@, @); dot(#, #), dot(@, @), normalize(#); cross(@, @); normalize(@);
    faceforward(@, @, @); reflect(@, normalize(@)); refract(normalize(@), normalize(@), .8);
    reflect(#, 1.), refract(#, 1., .5), faceforward(#, #, #); mat3(@, @, @) * @; @ * mat3(@, @, @);
    (mat2x3(@, @) * mat3x2(@, @))[2]; matrixCompMult(mat3(@, @, @), mat3(@, @, @))[1]; outerProduct(@, @.xy)[1];
    transpose(mat3x2(@, @))[1]; determinant(mat2(@, #)), determinant(mat3(@, @, @)), determinant(mat4(@, @, @, @, @, #));
    inverse(mat2(@, #) + mat2(3)) * @.xy, 0; inverse(mat3(@, @, @) + mat3(3)) * @ * 3.;
    (inverse(mat4(@, @, @, @, @, #) + mat4(3)) * vec4(@, #)).wxy * 3.; (mat3(@, @, @) / (mat3(@, @, @) + 2.))[0];
    unpackSnorm2x16(packSnorm2x16(@.xy)), 0; unpackUnorm2x16(packUnorm2x16(@.xy)), 0; unpackHalf2x16(packHalf2x16(@.xy)), 0;
    unpackSnorm4x8(packSnorm4x8(@.xyzx)); unpackUnorm4x8(packUnorm4x8(@.xyzx));
    uintBitsToFloat(floatBitsToUint(@) ^ 0x80000000u); intBitsToFloat(floatBitsToInt(@) - 0x800000);
    isinf(# * 1e30 * 1e30), isinf(#), isnan(#); greaterThanEqual(@, @); notEqual(sign(@), sign(@));
    vec3(abs(ivec3(@ * 9.)) - sign(ivec3(@ * 9.))) / 8.; vec3(bitCount(ivec3(@ * 99.))) / 16.;
    vec3(findLSB(ivec3(@ * 9.))) / 4.; vec3(findMSB(ivec3(@ * 9.))) / 4.; vec3(findMSB(uvec3(abs(@) * 9.))) / 4.;
    vec3(bitfieldReverse(floatBitsToUint(@)) & 7u) / 4.; vec3(bitfieldExtract(ivec3(@ * 99.), 2, 4)) / 8.;
    vec3(bitfieldInsert(uvec3(9), uvec3(abs(@) * 99.), 1, 2)) / 8.; uaddCarry(~0u - 3u, uint(abs(#) * 8.), high) & 1u, high, 0;
    usubBorrow(3u, uint(abs(#) * 8.), high) & 1u, high, 0;
    (umulExtended(floatBitsToUint(# * one), 4000000007u, high, low), vec3(high >> 27, low >> 27, 0) / 16.);
    (imulExtended(ivec3(@ * 99. * one), ivec3(2000000011), power, rest), vec3(power + (rest >> 28)) / 32.)";

/// Each is called with constants, which Sward works out itself, and with what only the GPU knows.
#[test]
fn built_in_functions() {
    let mut random = Rng::with_seed(1);
    let mut calls = Vec::new();
    for call in CALLS.split(';') {
        let call = call.trim().replace('@', "vec3(#, #, #)");
        for factor in ["", " * one"] {
            let mut number =
                || format!("({:.2}{factor})", (random.f32() * 0.9 + 0.05) * [1.0, -1.0][random.usize(..2)]);
            calls.push(call.split('#').map(str::to_owned).reduce(|head, tail| head + &number() + &tail).unwrap());
        }
    }
    let lines = calls.iter().enumerate().map(|(at, call)| format!("sum += vec3({call}) * float(at == {at});\n"));
    let code = format!(
        "void main() {{ int at = int(gl_FragCoord.y) * {SIDE} + int(gl_FragCoord.x); float one = min(gl_FragCoord.x + 1., 1.);
        vec3 sum = vec3(0), whole; ivec3 power, rest; uint high, low;\n{} colour = vec4(sum / 4. + .5, 1); }}",
        lines.collect::<String>()
    );
    assert!(calls.len() <= (SIDE * SIDE) as usize);
    assert_draws_as_mesa(&code, 1, |x, y| calls.get((y * SIDE + x) as usize).cloned().unwrap_or_default());
}
