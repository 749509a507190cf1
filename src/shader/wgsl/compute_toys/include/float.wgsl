// The limits of an f32 under C's names, and tests that go by its bits, which no compiler folds away.

#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_HAS_SUBNORM 1
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_TRUE_MIN 0x1p-149
#define FLT_MIN 0x1p-126
#define FLT_MAX 0x1.fffffep127
#define FLT_EPSILON 0x1p-23

fn toy_exponent(number: f32) -> u32 { return (bitcast<u32>(number) >> 23) & 255; }
fn isfinite(number: f32) -> bool { return toy_exponent(number) != 255; }
fn isnormal(number: f32) -> bool { return isfinite(number) && toy_exponent(number) != 0; }
fn isnan(number: f32) -> bool { return !isfinite(number) && (bitcast<u32>(number) << 9) != 0; }
fn isinf(number: f32) -> bool { return !isfinite(number) && !isnan(number); }
