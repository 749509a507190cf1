//! The built-in functions, but for those of textures.
//!
//! A signature lists its parameters, with `|` between overloads and `>` before an `out`. `F`, `I`, `U` and `B` are a
//! scalar or vector of floats, ints, uints or bools, all of one size; `f`, `i` and `u` are scalars; `V` is any vector
//! of floats, and `M` a matrix like the first argument.
//!
//! A formula is a GLSL expression of the arguments `a`, `b`, `c` and `d`. In it, `=` names a value, comparisons and
//! `?:` work on each component, and the functions whose names start with `_` can be called.

use std::collections::HashMap;
use std::sync::LazyLock;

use naga::{BinaryOperator as Op, DerivativeAxis as Axis, DerivativeControl as Control, MathFunction as Math};

use self::How::{Bitcast, Cast, ComponentProduct, Each, Formula, Outer, Packing, Reduce, Slope, Transpose, Whole};
use super::calls::Parameter;
use crate::shader::glsl::types::{Scalar, Type};

pub struct BuiltIn(&'static str, &'static str, pub How);

#[derive(Clone, Copy)]
pub enum How {
    /// naga's function on each component.
    Each(Math),
    /// naga's function, whose result has the type of this name, or with `F` that of its first argument.
    /// The formula serves for constants and scalars.
    Whole(Math, &'static str, &'static str),
    /// naga's function, and the name of its result's type.
    Packing(Math, &'static str),
    Formula(&'static str),
    Reduce(Op),
    Cast(Scalar),
    Bitcast(Scalar),
    Slope(Axis, Control),
    Transpose,
    Outer,
    ComponentProduct,
}

const TWO_NUMBERS: &str = "F F|F f|I I|I i|U U|U u";
const THREE_NUMBERS: &str = "F F F|F f f|I I I|I i i|U U U|U u u";
const ORDERED: &str = "F F|I I|U U";

/// Parts that the determinant and the inverse of a `mat4` share: the minors of its two pairs of columns.
macro_rules! with_minors {
    ($rest:literal) => {
        concat!(
            "p = a[0], q = a[1], r = a[2], s = a[3], S = cross(p.xyz, q.xyz), T = cross(r.xyz, s.xyz),
            U = p.xyz * q.w - q.xyz * p.w, V = r.xyz * s.w - s.xyz * r.w, D = dot(S, V) + dot(T, U),",
            $rest
        )
    };
}

static ALL: &[BuiltIn] = &[
    BuiltIn("radians", "F", Each(Math::Radians)),
    BuiltIn("degrees", "F", Each(Math::Degrees)),
    BuiltIn("sin", "F", Each(Math::Sin)),
    BuiltIn("cos", "F", Each(Math::Cos)),
    BuiltIn("tan", "F", Each(Math::Tan)),
    BuiltIn("asin", "F", Each(Math::Asin)),
    BuiltIn("acos", "F", Each(Math::Acos)),
    BuiltIn("atan", "F", Each(Math::Atan)),
    BuiltIn("atan", "F F", Each(Math::Atan2)),
    BuiltIn("sinh", "F", Each(Math::Sinh)),
    BuiltIn("cosh", "F", Each(Math::Cosh)),
    BuiltIn("tanh", "F", Each(Math::Tanh)),
    BuiltIn("asinh", "F", Each(Math::Asinh)),
    BuiltIn("acosh", "F", Each(Math::Acosh)),
    BuiltIn("atanh", "F", Each(Math::Atanh)),
    BuiltIn("pow", "F F", Each(Math::Pow)),
    BuiltIn("exp", "F", Each(Math::Exp)),
    BuiltIn("log", "F", Each(Math::Log)),
    BuiltIn("exp2", "F", Each(Math::Exp2)),
    BuiltIn("log2", "F", Each(Math::Log2)),
    BuiltIn("sqrt", "F", Each(Math::Sqrt)),
    BuiltIn("inversesqrt", "F", Each(Math::InverseSqrt)),
    BuiltIn("abs", "F|I", Each(Math::Abs)),
    BuiltIn("sign", "F|I", Each(Math::Sign)),
    BuiltIn("floor", "F", Each(Math::Floor)),
    BuiltIn("ceil", "F", Each(Math::Ceil)),
    BuiltIn("trunc", "F", Each(Math::Trunc)),
    BuiltIn("round", "F", Each(Math::Round)),
    BuiltIn("roundEven", "F", Each(Math::Round)),
    BuiltIn("fract", "F", Each(Math::Fract)),
    BuiltIn("mod", "F F|F f", Formula("a - b * floor(a / b)")),
    BuiltIn("modf", "F >F", Formula("b = trunc(a), a - b")),
    BuiltIn("min", TWO_NUMBERS, Each(Math::Min)),
    BuiltIn("max", TWO_NUMBERS, Each(Math::Max)),
    // Not naga's, whose result is open when the bounds are the wrong way round.
    BuiltIn("clamp", THREE_NUMBERS, Formula("min(max(a, b), c)")),
    BuiltIn("mix", "F F F|F F f", Each(Math::Mix)),
    BuiltIn("mix", "F F B|I I B|U U B|B B B", Formula("c ? b : a")),
    BuiltIn("step", "F F|f F", Each(Math::Step)),
    BuiltIn("smoothstep", "F F F|f f F", Each(Math::SmoothStep)),
    BuiltIn("fma", "F F F", Each(Math::Fma)),
    BuiltIn("isnan", "F", Formula("(floatBitsToUint(a) & 0x7fffffffu) > 0x7f800000u")),
    BuiltIn("isinf", "F", Formula("(floatBitsToUint(a) & 0x7fffffffu) == 0x7f800000u")),
    BuiltIn("ldexp", "F I", Each(Math::Ldexp)),
    BuiltIn(
        "frexp",
        "F >I",
        Formula(
            "bits = floatBitsToInt(a), b = a == 0.0 ? 0 : (bits >> 23 & 255) - 126,
            a == 0.0 ? a : intBitsToFloat(bits & 0x807fffff | 0x3f000000)",
        ),
    ),
    BuiltIn("floatBitsToInt", "F", Bitcast(Scalar::Int)),
    BuiltIn("floatBitsToUint", "F", Bitcast(Scalar::Uint)),
    BuiltIn("intBitsToFloat", "I", Bitcast(Scalar::Float)),
    BuiltIn("uintBitsToFloat", "U", Bitcast(Scalar::Float)),
    BuiltIn("packSnorm2x16", "vec2", Packing(Math::Pack2x16snorm, "uint")),
    BuiltIn("packUnorm2x16", "vec2", Packing(Math::Pack2x16unorm, "uint")),
    BuiltIn("packHalf2x16", "vec2", Packing(Math::Pack2x16float, "uint")),
    BuiltIn("packSnorm4x8", "vec4", Packing(Math::Pack4x8snorm, "uint")),
    BuiltIn("packUnorm4x8", "vec4", Packing(Math::Pack4x8unorm, "uint")),
    BuiltIn("unpackSnorm2x16", "u", Packing(Math::Unpack2x16snorm, "vec2")),
    BuiltIn("unpackUnorm2x16", "u", Packing(Math::Unpack2x16unorm, "vec2")),
    BuiltIn("unpackHalf2x16", "u", Packing(Math::Unpack2x16float, "vec2")),
    BuiltIn("unpackSnorm4x8", "u", Packing(Math::Unpack4x8snorm, "vec4")),
    BuiltIn("unpackUnorm4x8", "u", Packing(Math::Unpack4x8unorm, "vec4")),
    BuiltIn("length", "F", Whole(Math::Length, "float", "_length(a)")),
    BuiltIn("_length", "f", Each(Math::Abs)),
    BuiltIn("_length", "V", Formula("sqrt(dot(a, a))")),
    BuiltIn("distance", "F F", Formula("length(a - b)")),
    BuiltIn("dot", "F F", Whole(Math::Dot, "float", "_sum(a * b)")),
    BuiltIn("cross", "vec3 vec3", Whole(Math::Cross, "F", "a.yzx * b.zxy - a.zxy * b.yzx")),
    BuiltIn("normalize", "f", Each(Math::Sign)),
    BuiltIn("normalize", "V", Whole(Math::Normalize, "F", "a / length(a)")),
    BuiltIn("faceforward", "F F F", Formula("dot(c, b) < 0.0 ? a : -a")),
    BuiltIn("reflect", "F F", Whole(Math::Reflect, "F", "a - 2.0 * dot(b, a) * b")),
    BuiltIn(
        "refract",
        "F F f",
        Whole(
            Math::Refract,
            "F",
            "d = dot(b, a), k = 1.0 - c * c * (1.0 - d * d), k < 0.0 ? 0.0 : c * a - (c * d + sqrt(k)) * b",
        ),
    ),
    BuiltIn("matrixCompMult", "M M", ComponentProduct),
    BuiltIn("outerProduct", "V V", Outer),
    BuiltIn("transpose", "M", Transpose),
    BuiltIn("determinant", "mat2", Formula("a[0].x * a[1].y - a[1].x * a[0].y")),
    BuiltIn("determinant", "mat3", Formula("dot(a[0], cross(a[1], a[2]))")),
    BuiltIn("determinant", "mat4", Formula(with_minors!("D"))),
    BuiltIn("inverse", "mat2", Formula("mat2(a[1].y, -a[0].y, -a[1].x, a[0].x) / determinant(a)")),
    BuiltIn(
        "inverse",
        "mat3",
        Formula("transpose(mat3(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]))) / determinant(a)"),
    ),
    BuiltIn(
        "inverse",
        "mat4",
        Formula(with_minors!(
            "transpose(mat4(
                cross(q.xyz, V) + T * q.w, -dot(q.xyz, T), cross(V, p.xyz) - T * p.w, dot(p.xyz, T),
                cross(s.xyz, U) + S * s.w, -dot(s.xyz, S), cross(U, r.xyz) - S * r.w, dot(r.xyz, S))) / D"
        )),
    ),
    BuiltIn("lessThan", ORDERED, Formula("a < b")),
    BuiltIn("lessThanEqual", ORDERED, Formula("a <= b")),
    BuiltIn("greaterThan", ORDERED, Formula("a > b")),
    BuiltIn("greaterThanEqual", ORDERED, Formula("a >= b")),
    BuiltIn("equal", "F F|I I|U U|B B", Formula("a == b")),
    BuiltIn("notEqual", "F F|I I|U U|B B", Formula("a != b")),
    BuiltIn("any", "B", Reduce(Op::LogicalOr)),
    BuiltIn("all", "B", Reduce(Op::LogicalAnd)),
    BuiltIn("not", "B", Formula("!a")),
    BuiltIn("uaddCarry", "U U >U", Formula("sum = a + b, c = _uint(sum < a), sum")),
    BuiltIn("usubBorrow", "U U >U", Formula("c = _uint(a < b), a - b")),
    BuiltIn("umulExtended", "U U >U >U", Formula("c = _high(a, b), d = a * b")),
    BuiltIn(
        "imulExtended",
        "I I >I >I",
        Formula("c = _int(_high(_uint(a), _uint(b))) - (a >> 31 & b) - (b >> 31 & a), d = a * b"),
    ),
    BuiltIn(
        "_high",
        "U U",
        Formula(
            "p = a & 0xffffu, q = b & 0xffffu, r = (a >> 16) * q + (p * q >> 16), s = p * (b >> 16) + (r & 0xffffu),
            (a >> 16) * (b >> 16) + (r >> 16) + (s >> 16)",
        ),
    ),
    BuiltIn("bitfieldExtract", "I i i|U i i", Formula("c == 0 ? a ^ a : a << 32 - b - c >> 32 - c")),
    BuiltIn(
        "bitfieldInsert",
        "I I i i|U U i i",
        Formula("ones = ~(a ^ a), mask = d == 32 ? ones : ~(ones << d) << c, a & ~mask | b << c & mask"),
    ),
    BuiltIn("bitfieldReverse", "I|U", Each(Math::ReverseBits)),
    BuiltIn("bitCount", "I|U", Formula("_int(_ones(a))")),
    BuiltIn("findLSB", "I|U", Formula("_int(_lowest(a))")),
    BuiltIn("findMSB", "I|U", Formula("_int(_highest(a))")),
    BuiltIn("_ones", "I|U", Each(Math::CountOneBits)),
    BuiltIn("_lowest", "I|U", Each(Math::FirstTrailingBit)),
    BuiltIn("_highest", "I|U", Each(Math::FirstLeadingBit)),
    BuiltIn("_sum", "F", Reduce(Op::Add)),
    BuiltIn("_int", "I|U", Cast(Scalar::Int)),
    BuiltIn("_uint", "I|B", Cast(Scalar::Uint)),
    BuiltIn("dFdx", "F", Slope(Axis::X, Control::None)),
    BuiltIn("dFdxFine", "F", Slope(Axis::X, Control::Fine)),
    BuiltIn("dFdxCoarse", "F", Slope(Axis::X, Control::Coarse)),
    BuiltIn("dFdy", "F", Slope(Axis::Y, Control::None)),
    BuiltIn("dFdyFine", "F", Slope(Axis::Y, Control::Fine)),
    BuiltIn("dFdyCoarse", "F", Slope(Axis::Y, Control::Coarse)),
    BuiltIn("fwidth", "F", Slope(Axis::Width, Control::None)),
    BuiltIn("fwidthFine", "F", Slope(Axis::Width, Control::Fine)),
    BuiltIn("fwidthCoarse", "F", Slope(Axis::Width, Control::Coarse)),
    BuiltIn("interpolateAtCentroid", "F", Formula("a")),
    BuiltIn("interpolateAtSample", "F i", Formula("a")),
    BuiltIn("interpolateAtOffset", "F vec2", Formula("a + dFdx(a) * b.x + dFdy(a) * b.y")),
    // GLSL 4.40 defines these as zero, which is what most drivers always gave.
    BuiltIn("noise1", "F", Formula("0.0")),
    BuiltIn("noise2", "F", Formula("vec2(0)")),
    BuiltIn("noise3", "F", Formula("vec3(0)")),
    BuiltIn("noise4", "F", Formula("vec4(0)")),
];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    functions_with_signatures().map(|(name, _)| name)
}

/// A name may come more than once.
pub fn functions_with_signatures<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    ALL.iter().map(|built_in| (built_in.0, built_in.1)).filter(|(name, _)| !name.starts_with('_'))
}

pub fn named(name: &str, in_formula: bool) -> &'static [BuiltIn] {
    static BY_NAME: LazyLock<HashMap<&str, &[BuiltIn]>> =
        LazyLock::new(|| ALL.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same)).collect());
    BY_NAME.get(name).copied().filter(|_| in_formula || !name.starts_with('_')).unwrap_or_default()
}

impl BuiltIn {
    /// Its overloads, at the size of these arguments.
    pub fn signatures(&self, arguments: &[Type]) -> impl Iterator<Item = Vec<Parameter>> {
        let shape = |index: usize| arguments.get(index).and_then(Type::shape);
        let rows = move |index| shape(index).map_or(1, |shape| shape.rows);
        self.1.split('|').map(move |signature| {
            let size = rows(signature.split(' ').position(|word| word.starts_with(char::is_uppercase)).unwrap_or(0));
            let parameter = |(index, word): (usize, &str)| {
                let ty = match word.trim_start_matches('>') {
                    "F" => Scalar::Float.times(size),
                    "I" => Scalar::Int.times(size),
                    "U" => Scalar::Uint.times(size),
                    "B" => Scalar::Bool.times(size),
                    "f" => Scalar::Float.times(1),
                    "i" => Scalar::Int.times(1),
                    "u" => Scalar::Uint.times(1),
                    "V" => Scalar::Float.times(rows(index).max(2)),
                    "M" => Type::matrix(shape(0).map_or(2, |shape| shape.columns.max(2)), size.max(2)),
                    name => Type::named(name).unwrap_or(Type::Void),
                };
                Parameter { ty, is_in: !word.starts_with('>'), is_out: word.starts_with('>') }
            };
            signature.split(' ').enumerate().map(parameter).collect()
        })
    }
}
