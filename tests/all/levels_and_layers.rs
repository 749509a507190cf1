//! Mip chains, arrays and cubes.

use image::{Rgb, RgbImage};
use sward::gpu::{Gpu, Preview, texel_value};
use sward::player::Player;
use sward::scene::Scene;
use sward::sources::Reader;

use crate::repeat::{error, rig, scene};
use crate::support::{Rig, Sandbox, gpu};
use crate::webgl::limited_gpus;

const FILL: &str = "@group(0) @binding(0) var<uniform> turn: f32;
    @fragment fn fill(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(at.xy - 0.5, turn, 1.0); }";

fn texel(player: &Player, name: &str, at: [u32; 3], level: u32) -> Vec<f64> {
    let source = player.instance().resource(name).unwrap().texture().unwrap();
    texel_value(&Preview::new(player.gpu()).probe(source, at, level).wait().unwrap().bytes, source.texture().format())
}

/// Drawn once with every limit and back end that there is to try.
fn everywhere(sandbox: &Sandbox) -> impl Iterator<Item = Rig> {
    std::iter::once(gpu().clone()).chain(limited_gpus()).map(|gpu: Gpu| {
        let mut rig = Rig::on(&gpu, &sandbox.path("main.wgsl"));
        rig.draw(0.0);
        rig
    })
}

#[test]
fn mipmaps_average_every_texel_of_each_layer() {
    let resources = r#""flat": Texture(size: (5, 4), mipmaps: true, format: "rgba32float", filterable: true),
        "stack": Texture(size: 4, layers: 6, mipmaps: true), "cube": Texture(size: 4, cube: true, mipmaps: true)"#;
    let passes = r#"Screen(fragment: "fill", targets: ["flat"]), Repeat(times: 6, passes: [
        Screen(fragment: "fill", targets: ["stack.layer(turn)", "cube.layer(turn)"])])"#;
    let wgsl = FILL.replace("fill", "one")
        + "struct Two { @location(0) a: vec4f, @location(1) b: vec4f }
        @fragment fn fill(@builtin(position) at: vec4f) -> Two { let v = vec4f(at.xy - 0.5, turn, 1.0); return Two(v, v); }";
    for Rig { player, .. } in everywhere(&scene(&wgsl, resources, &passes.replacen("fill", "one", 1))) {
        let near = |found: Vec<f64>, expected: [f64; 4]| {
            let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.01);
            assert!(is_near, "{found:?} for {expected:?} on {}", player.gpu().describe());
        };
        near(texel(&player, "flat", [0; 3], 1), [0.8, 0.5, 0.0, 1.0]);
        near(texel(&player, "flat", [0; 3], 2), [2.0, 1.5, 0.0, 1.0]);
        for (name, layer) in ["stack", "cube"].into_iter().flat_map(|name| (0..6).map(move |layer| (name, layer))) {
            near(texel(&player, name, [1, 0, layer], 1), [2.5, 0.5, layer.into(), 1.0]);
            near(texel(&player, name, [0, 0, layer], 2), [1.5, 1.5, layer.into(), 1.0]);
        }
    }
}

#[test]
fn each_level_is_drawn_or_stored_from_the_one_above() {
    let wgsl = format!(
        "{FILL} @group(0) @binding(1) var source: texture_2d<f32>;
        @group(0) @binding(2) var below: texture_storage_2d<rgba16float, write>;
        fn next(at: vec2u) -> vec4f {{ return textureLoad(source, 2 * at + 1, 0) + vec4f(0, 0, 1, 0); }}
        @fragment fn down(@builtin(position) at: vec4f) -> @location(0) vec4f {{ return next(vec2u(at.xy)); }}
        @compute @workgroup_size(1) fn store(@builtin(global_invocation_id) id: vec3u) {{
            textureStore(below, id.xy, vec4f(next(id.xy).xyz, f32(textureDimensions(below).x)));
        }}"
    );
    let drawn =
        r#"Screen(fragment: "down", bind: {"source": "chain.level(turn)"}, targets: ["chain.level(turn + 1)"])"#;
    let stored = r#"Compute(entry: "store", threads: "chain.level(turn + 1)",
        bind: {"source": "chain.level(turn)", "below": "chain.level(turn + 1)"})"#;
    for (pass, alpha) in [(drawn, 1.0), (stored, 2.0)] {
        // The picture is 16 by 16, so the last turns have no level to write.
        let passes = format!(r#"Screen(fragment: "fill", targets: ["chain"]), Repeat(times: 7, passes: [{pass}])"#);
        for Rig { player, .. } in everywhere(&scene(&wgsl, r#""chain": Texture(levels: 8)"#, &passes)) {
            assert_eq!(texel(&player, "chain", [1, 0, 0], 3), [15.0, 7.0, 3.0, alpha], "{}", player.gpu().describe());
        }
    }
}

#[test]
fn previous_has_every_level_and_layer() {
    let wgsl = "@group(0) @binding(0) var stack: texture_storage_2d_array<rgba16float, write>;
        @group(0) @binding(1) var stack_previous: texture_2d_array<f32>;
        @compute @workgroup_size(1) fn step(@builtin(global_invocation_id) id: vec3u) {
            textureStore(stack, id.xy, id.z, textureLoad(stack_previous, vec2u(), id.z, 1) + f32(id.x + id.z));
        }";
    let passes = r#"Compute(entry: "step", threads: "stack", when: Tick)"#;
    let (_sandbox, mut rig) = rig(wgsl, r#""stack": Texture(size: 2, layers: 3, mipmaps: true)"#, passes);
    rig.draw(3.0 / 60.0);
    assert_eq!([0, 1, 2].map(|layer| texel(&rig.player, "stack", [0, 0, layer], 1)[0]), [2.0, 6.0, 10.0]);
}

#[test]
fn a_cube_can_build_on_its_last_frame() {
    let wgsl = "@group(0) @binding(0) var cube_previous: texture_cube<f32>;
        @group(0) @binding(1) var near: sampler;
        override face = 0.0;
        @fragment fn step() -> @location(0) vec4f { return textureSample(cube_previous, near, vec3f(0, 0, -1)) + face; }";
    let face = |face| {
        format!(
            r#"Screen(fragment: "step", when: Tick, targets: ["cube.layer({face})"], overrides: {{"face": {face}}})"#
        )
    };
    for mut rig in everywhere(&scene(wgsl, r#""cube": Texture(size: 2)"#, &[1, 2, 5].map(face).join(","))) {
        rig.draw(2.0 / 60.0);
        assert_eq!(texel(&rig.player, "cube", [0, 0, 2], 0)[0], 12.0, "{}", rig.player.gpu().describe());
    }
}

#[test]
fn depths_have_a_previous_too() {
    let wgsl = "@group(0) @binding(0) var depth_previous: texture_2d<f32>;
        @fragment fn step() -> @builtin(frag_depth) f32 { return textureLoad(depth_previous, vec2u(), 0).x + 0.125; }";
    let passes = r#"Screen(fragment: "step", when: Tick, depth_target: "depth")"#;
    for mut rig in everywhere(&scene(wgsl, r#""depth": Texture(size: 2)"#, passes)) {
        rig.draw(2.0 / 60.0);
        assert_eq!(texel(&rig.player, "depth", [0; 3], 0), [0.375], "{}", rig.player.gpu().describe());
    }
}

#[test]
fn a_ring_of_past_frames_is_state() {
    let is_feedback = |layer: &str| {
        let passes = format!(r#"Screen(fragment: "fill", targets: ["ring.layer({layer})"])"#);
        rig(&FILL.replace(" turn", " frame"), r#""ring": Texture(layers: 4)"#, &passes).1.program.scene.has_feedback()
    };
    assert!(is_feedback("frame % 4") && !is_feedback("3"));
}

#[test]
fn one_depth_texture_is_cleared_for_each_face() {
    let wgsl = "@group(0) @binding(0) var<uniform> turn: f32;
        struct Out { @location(0) colour: vec4f, @builtin(frag_depth) depth: f32 }
        @fragment fn fill() -> Out { return Out(vec4f(turn), turn / 8.0); }";
    let resources = r#""cube": Texture(size: 2, cube: true, clear: (9, 9, 9, 9)), "depth": Texture(size: 2)"#;
    let passes = r#"Repeat(times: 6, passes: [Screen(fragment: "fill", targets: ["cube.layer(floor(turn / 2))"], depth_target: "depth")])"#;
    let (_sandbox, mut rig) = rig(wgsl, resources, passes);
    rig.draw(0.0);
    assert_eq!([0, 1, 2].map(|layer| texel(&rig.player, "cube", [0, 0, layer], 0)[0]), [0.0, 2.0, 4.0]);
}

/// Six pixels, which look along +x, -x, +y, -y, +z and -z, each a little aside.
const LOOK_AROUND: &str = "@group(0) @binding(0) var sky: texture_cube<f32>;
    @group(0) @binding(1) var near: sampler;
    @fragment fn look(@builtin(position) at: vec4f) -> @location(0) vec4f {
        var towards = vec3f(0.2, 0.3, 0.4);
        towards[u32(at.x) / 2] = 1.0 - 2.0 * f32(u32(at.x) % 2);
        return textureSampleLevel(sky, near, towards, 0.0);
    }";

fn look_around(sandbox: &Sandbox, image: &str) -> Vec<[u8; 3]> {
    sandbox.write("main.wgsl", LOOK_AROUND);
    sandbox
        .write("scene.ron", format!(r#"(resources: {{"sky": Image({image})}}, passes: [Screen(fragment: "look")])"#));
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    assert_eq!(rig.program.scene.warnings, []);
    let first = &rig.program.scene;
    let again = Scene::load(&mut Reader::default(), &sandbox.path("main.wgsl"), &first.options, Some(first)).unwrap();
    assert!(first.plan.resources[0].kind == again.plan.resources[0].kind, "a reload makes it anew");
    rig.size = [6, 1];
    rig.draw(0.0).pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn a_panorama_has_plus_z_in_its_middle_and_plus_x_to_the_right() {
    use std::f32::consts::PI;
    let colour = |direction: glam::Vec3| (direction.normalize() * 0.5 + 0.5).to_array();
    let panorama = image::Rgb32FImage::from_fn(256, 128, |x, y| {
        let (around, down) = ((x as f32 + 0.5) / 128.0 * PI - PI, (y as f32 + 0.5) / 128.0 * PI);
        Rgb(colour(glam::vec3(down.sin() * around.sin(), down.cos(), down.sin() * around.cos())))
    });
    let (sandbox, panorama) = (Sandbox::with(&[]), image::DynamicImage::from(panorama));
    panorama.save(sandbox.path("sky.exr")).unwrap();
    panorama.to_rgb8().save(sandbox.path("sky.png")).unwrap();
    for file in ["sky.exr", "sky.png"] {
        for (pixel, found) in look_around(&sandbox, &format!("file: {file:?}")).into_iter().enumerate() {
            let mut towards = glam::vec3(0.2, 0.3, 0.4);
            towards[pixel / 2] = [1.0, -1.0][pixel % 2];
            let expected = colour(towards).map(|channel| (channel * 255.0).round() as u8);
            assert!((0..3).all(|at| found[at].abs_diff(expected[at]) <= 2), "{file}: {found:?} for {expected:?}");
        }
    }
}

#[test]
fn six_faces_come_from_six_files_or_from_a_strip() {
    let (sandbox, colour) = (Sandbox::with(&[]), |face: u32| [40 * face as u8, 7, 9]);
    let files = [0, 1, 2, 3, 4, 5].map(|face| {
        RgbImage::from_pixel(4, 4, Rgb(colour(face))).save(sandbox.path(&format!("{face}.png"))).unwrap();
        format!("{face}.png")
    });
    RgbImage::from_fn(24, 4, |x, _| Rgb(colour(x / 4))).save(sandbox.path("strip.png")).unwrap();
    for image in [format!("files: {files:?}"), r#"file: "strip.png""#.into()] {
        assert!(look_around(&sandbox, &image).into_iter().eq((0..6).map(colour)), "{image}");
    }
    sandbox.write(
        "scene.ron",
        r#"(resources: {"sky": Image(files: ["0.png", "strip.png"])}, passes: [Screen(fragment: "look")])"#,
    );
    assert!(sandbox.fail(&["check", "main.wgsl"]).contains("this is 24x4 rgba8unorm, and the first is 4x4"));
}

#[test]
fn mistakes_are_named_at_their_place() {
    let wgsl = "@group(0) @binding(1) var source: texture_2d<f32>;
        @fragment fn down() -> @location(0) vec4f { return textureLoad(source, vec2u(), 0); }";
    for (texture, [source, target], expected) in [
        ("levels: 3", ["a.level(turn)", "a.level(turn + 1)"], "has levels 0 to 2, and this asks for 3 in turn 2"),
        ("levels: 3", ["a.level(turn - 1)", "a.level(turn)"], "asks for -1 in turn 0"),
        ("levels: 3", ["a.level(1)", "a.level(turn)"], "both reads and writes level 1"),
        ("levels: 3", ["a", "a.level(1)"], "a level of its own"),
        ("levels: 3", ["a.level(1", "a"], "unexpected `.level(1`"),
        ("levels: 3", ["a[1]", "a"], "write `a.level(COUNT)`"),
        ("levels: 3", ["a.layer(1)", "a"], "has no layers"),
        ("levels: \"screen.x\"", ["a_previous", "a"], "a number or a `const`"),
        ("mipmaps: true", ["a.level(0)", "a.level(1)"], "made from the first"),
        ("layers: 2", ["a.layer(0)", "a"], "only one layer"),
        ("layers: 2", ["a_previous", "a.layer(0)"], "it has layers"),
        ("layers: 2", ["a_previous.layer(0)", "a.layer(turn)"], "has layers 0 to 1"),
        ("layers: 1e6", ["a.layer(0)", "a.layer(1)"], "1000000 layers"),
        ("layers: 200, size: 1024, levels: 11", ["a_previous.layer(0)", "a.layer(1)"], "2048 MiB in all"),
        ("cube: true, size: (4, 8)", ["a.layer(0)", "a.layer(1)"], "not be square"),
    ] {
        let passes = format!(
            r#"Repeat(times: 3, passes: [Screen(fragment: "down", bind: {{"source": "{source}"}}, targets: ["{target}"])])"#
        );
        let found = error(wgsl, &format!(r#""a": Texture({texture})"#), &passes);
        assert!(found.contains(expected) && found.contains("scene.ron:1:"), "{texture}, {source}, {target}: {found}");
    }
}
