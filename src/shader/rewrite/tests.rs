use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, ResourceBinding, back};

use super::budget::{self, Abilities, Cause};
use super::*;

const BINDING: ResourceBinding = ResourceBinding { group: 0, binding: 9 };
const ABILITIES: Abilities =
    Abilities { stores: true, proves_uniformity: false, vertex_stores: true, early_depth_test: true, cuts_loops: true };

/// Every kind of declaration, store, exit and constant that the rewrites treat apart.
const VARIED: &str = "
    const TINTS = array(vec3f(0.1, 0.2, 0.3), vec3f(0.4));
    const GAIN: f32 = 1.5;
    var<private> seed = vec2u(7u, 11u);
    @group(0) @binding(0) var image: texture_2d<f32>;
    @group(0) @binding(1) var smooth_sampler: sampler;
    struct Out { @builtin(frag_depth) depth: f32, @location(0) colour: vec2f, @location(1) id: u32 }
    fn double(value: ptr<function, vec2f>) { *value *= 2.0; }
    fn unused() { let hidden = 1.0; }
    fn march(limit: f32) -> f32 {
        var t = 0.25;
        while t < limit { let d = sin(t) * GAIN; if d < 0.0 { return t; } t += d; }
        if t > 90.0 { discard; }
        return pow(t, 2.0);
    }
    @vertex fn vs(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        var x = 0.0;
        for (var i = 0u; i < index; i++) { x += 0.5; }
        return vec4f(x);
    }
    @fragment fn fs(@builtin(position) p: vec4f) -> Out {
        var uv = vec2f(0.5, 0.75);
        uv.x += p.x;
        double(&uv);
        let k = 3;
        let inside = uv > vec2f(1.0);
        let d = march(p.y);
        { let d = TINTS[seed.x % 2u]; uv += d.xy; }
        _ = p.z;
        switch k { case 3: { return Out(d, uv, 1u); } default: {} }
        let texel = textureSample(image, smooth_sampler, uv, vec2i(1, -1));
        return Out(0.5, texel.xy, 2u);
    }";

fn parse(source: &str) -> Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

fn assert_translates(module: &Module) {
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap();
    // naga has its SPIR-V back end wherever wgpu has Vulkan.
    #[cfg(not(target_vendor = "apple"))]
    back::spv::write_vec(module, &info, &Default::default(), None).unwrap();
    let (options, pipeline) = Default::default();
    back::hlsl::Writer::new(&mut String::new(), &options, &pipeline).write(module, &info, None).unwrap();
    let options = back::msl::Options { lang_version: (2, 1), ..Default::default() };
    back::msl::write_string(module, &info, &options, &Default::default()).unwrap();
}

/// The generic module's bytes, and the numbers.
fn lifted(source: &str) -> (Vec<u8>, Vec<u32>) {
    let mut module = parse(source);
    strip(&mut module);
    budget::guard(&mut module, ResourceBinding { group: 0, binding: 8 }, ABILITIES);
    let values = literals::lift(&mut module, BINDING, &|_| true);
    assert_translates(&module);
    (postcard::to_stdvec(&module).unwrap(), values)
}

/// How many of the loops in a compute shader's body get a guard.
fn guarded(body: &str) -> usize {
    let mut module = parse(&format!(
        "const N = 8; var<workgroup> tile: f32;
        fn bump(i: ptr<function, i32>) {{ *i -= 1; }}
        fn long() {{ for (var i = 0; i < 4000; i++) {{ }} }}
        @compute @workgroup_size(4) fn main(@builtin(num_workgroups) n: vec3u) {{ {body} }}"
    ));
    strip(&mut module);
    let loops = budget::guard(&mut module, BINDING, ABILITIES);
    assert_translates(&module);
    loops.len()
}

fn declared(source: &str) -> Module {
    declarations::parse(source, |text| naga::front::wgsl::parse_str(&text)).unwrap()
}

fn fragment(source: &str) -> usize {
    parse(source).entry_points.iter().position(|entry| entry.name == "fs").unwrap()
}

#[test]
fn variables_are_listed_in_order_with_shadowed_names_numbered() {
    let listed = variables(&declared(VARIED), fragment(VARIED));
    let paths: Vec<_> = listed.iter().map(|variable| (variable.path(), variable.components)).collect();
    let expected = [
        ("fs.uv", 2),
        ("fs.k", 1),
        ("fs.inside", 2),
        ("fs.d", 1),
        ("fs.d#2", 3),
        ("fs.texel", 4),
        ("march.t", 1),
        ("march.d", 1),
    ];
    assert_eq!(paths, expected.map(|(path, components)| (path.to_owned(), components)));
    assert_eq!(find(&listed, "t").unwrap().function, "march");
    assert!(find(&listed, "d").unwrap_err().to_string().ends_with("`fs.d`, `march.d`"));
    assert!(find(&listed, "texle").unwrap_err().to_string().contains("nearest are `fs.texel`"));
}

#[test]
fn every_variable_can_be_shown() {
    let stages = 0..declared(VARIED).entry_points.len();
    for variable in stages.flat_map(|entry| variables(&declared(VARIED), entry)) {
        let mut module = declared(VARIED);
        show(&mut module, &variable);
        assert_translates(&module);
    }
}

#[test]
fn a_second_name_does_not_hide_the_first() {
    let source = "@fragment fn fs(@builtin(position) p: vec4f) { let a = p.x; let b = a; let outlet = b; }";
    let names: Vec<_> = variables(&declared(source), 0).into_iter().map(|variable| variable.name).collect();
    assert_eq!(names, ["a", "b", "outlet"]);
}

#[test]
fn edits_to_numbers_lift_to_the_same_module() {
    let (generic, values) = lifted(VARIED);
    for (from, to) in
        [("0.2,", "-0.9,"), ("1.5", "2.0"), ("11u", "7u"), ("0.25", "2.5"), ("0.75", "0.5"), ("k = 3", "k = -4")]
    {
        let (edited, edited_values) = lifted(&VARIED.replace(from, to));
        assert!(edited == generic, "{from} changed the module");
        assert_eq!(values.iter().zip(&edited_values).filter(|(a, b)| a != b).count(), 1, "{from}");
    }
}

#[test]
fn structural_edits_lift_to_another_module() {
    let (generic, _) = lifted(VARIED);
    // The last two reach the exponent and the base of a `pow`.
    for (from, to) in
        [("vec2i(1,", "vec2i(2,"), ("case 3", "case 4"), ("sin(", "cos("), ("t, 2.0", "t, 3.0"), ("1.5", "1.0")]
    {
        assert!(lifted(&VARIED.replace(from, to)).0 != generic, "{from} left the module as it was");
    }
}

#[test]
fn names_comments_and_unused_code_do_not_count() {
    let edited = VARIED.replace("limit", "far").replace("fn unused", "const SPARE: f32 = 2.0; /* new */ fn spare");
    assert!(lifted(&edited) == lifted(VARIED));
}

#[test]
fn numbers_beyond_the_buffer_stay_in_the_code() {
    let lines = "x = x * 1.5 + 2.5;".repeat(literals::CAPACITY / 2 + 5);
    let (_, values) = lifted(&format!("@fragment fn fs() -> @location(0) f32 {{ var x = 1.0; {lines} return x; }}"));
    assert_eq!(values.len(), literals::CAPACITY);
}

#[test]
fn short_loops_are_left_alone() {
    for body in [
        "for (var i = 0; i < N; i++) { for (var j = -1; j <= 1; j++) { if j == i { continue; } } }",
        "for (var i = 0u; n.x > 1u && i < 24u && n.y > 1u; i += 2u) { }",
        "for (var t = 1.0; t > 0.0; t -= 0.1) { }",
        "for (var i = 0u; i < min(n.x, 16u); i++) { }",
        "for (var stride = 64u; stride > 0u; stride >>= 1u) { workgroupBarrier(); }",
        "var i = 0; while i < N { for (var j = 0; j < 2; j++) { continue; } i++; if i == 3 { continue; } }",
        "for (var t = 0.0; t < 2.0;) { t += max(f32(n.x), 0.1); }",
        "var t = 0.0; while t < 2.0 { t += clamp(f32(n.x), 0.02, 0.1); }",
        "long();",
    ] {
        assert_eq!(guarded(body), 0, "{body}");
    }
}

#[test]
fn loops_that_may_run_away_are_guarded() {
    for body in [
        "loop { }",
        "var i = 0; while i < N { if i == 3 { continue; } i++; }",
        "var i = 0; while i < N { if n.x > 0u { i++; } }",
        "for (var t = 0.0; t < 2.0;) { t += max(f32(n.x), 0.0); }",
        "for (var t = 0.0; t < 2.0;) { t -= max(f32(n.x), 0.1); }",
        "for (var t = 0.0; t < 2.0;) { t += clamp(1.0, 0.1, f32(n.x)); }",
        "for (var i = 0u; i < 8u;) { i += max(n.x, 1u); }",
        "for (var i = 0; i < N; i--) { }",
        "for (var i = 8u; i >= 0u; i--) { }",
        "for (var i = 0; i != 7; i += 2) { }",
        "for (var i = 0u; i < n.x; i++) { }",
        "for (var i = 0; i < N; i++) { i -= 1; }",
        "for (var i = 0; i < N; i++) { bump(&i); }",
        "for (var i = 0; i < N; i++) { let p = &i; *p = 0; }",
        "for (var i = 0; i < N || n.x > 0u; i++) { }",
        "var i = 0; let first = i; for (; first < N; i++) { }",
        "var i = 0; let first = i; for (; i < N; i = first + 1) { }",
        "for (var t = 1e9; t < 2e9; t += 1.0) { }",
        "for (var i = 0; i < 4000; i++) { long(); }",
        "long(); long(); long(); long(); long(); long(); long();",
        "while workgroupUniformLoad(&tile) < 1.0 { workgroupBarrier(); }",
    ] {
        assert_eq!(guarded(body), 1, "{body}");
    }
}

#[test]
fn the_clock_tells_cause_and_loop() {
    assert_eq!(budget::read_clock(budget::start_clock(0)), None);
    assert_eq!(budget::read_clock(budget::start_clock(u64::MAX)), None);
    assert_eq!(budget::read_clock(3), Some((Cause::Endless, 3)));
    assert_eq!(budget::read_clock(256 + 5), Some((Cause::TooSlow, 5)));
}
