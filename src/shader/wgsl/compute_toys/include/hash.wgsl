// The formulas of David Hoskins' hashes without sine. `hashMN` takes N numbers and gives M, each in 0..1.

const toy_scales = vec4f(0.1031, 0.1030, 0.0973, 0.1099);

fn toy_stir3(seed: vec3f) -> vec3f { return seed + dot(seed, seed.yzx + 33.33); }
fn toy_stir3_swapped(seed: vec3f) -> vec3f { return seed + dot(seed, seed.yxz + 33.33); }
fn toy_seed3(place: vec3f) -> vec3f { return fract(place * toy_scales.xyz); }
fn toy_fold1(stirred: vec3f) -> f32 { return fract((stirred.x + stirred.y) * stirred.z); }
fn toy_fold3(stirred: vec3f) -> vec3f { return fract((stirred.xxy + stirred.yzz) * stirred.zyx); }

fn hash11(place: f32) -> f32 {
    let seed = fract(place * toy_scales.x);
    let stirred = seed * (seed + 33.33);
    return fract(stirred * (stirred + stirred));
}

fn hash12(place: vec2f) -> f32 { return toy_fold1(toy_stir3(fract(place.xyx * toy_scales.x))); }

fn hash13(place: vec3f) -> f32 {
    let seed = fract(place * toy_scales.x);
    return toy_fold1(seed + dot(seed, seed.zyx + 31.32));
}

fn hash21(place: f32) -> vec2f { return hash23(vec3f(place)); }
fn hash22(place: vec2f) -> vec2f { return hash23(place.xyx); }
fn hash23(place: vec3f) -> vec2f { return toy_fold3(toy_stir3(toy_seed3(place))).xy; }
fn hash31(place: f32) -> vec3f { return toy_fold3(toy_stir3(toy_seed3(vec3f(place)))); }
fn hash32(place: vec2f) -> vec3f { return toy_fold3(toy_stir3_swapped(toy_seed3(place.xyx))); }

fn hash33(place: vec3f) -> vec3f {
    let stirred = toy_stir3_swapped(toy_seed3(place));
    return fract((stirred.xxy + stirred.yxx) * stirred.zyx);
}

fn hash41(place: f32) -> vec4f { return hash44(vec4f(place)); }
fn hash42(place: vec2f) -> vec4f { return hash44(place.xyxy); }
fn hash43(place: vec3f) -> vec4f { return hash44(place.xyzx); }

fn hash44(place: vec4f) -> vec4f {
    let seed = fract(place * toy_scales);
    let stirred = seed + dot(seed, seed.wzxy + 33.33);
    return fract((stirred.xxyz + stirred.yzzw) * stirred.zywx);
}
