//! Multisampled targets, depth bias and samplers.

use crate::support::{Rig, Sandbox};

/// A white triangle below the diagonal of a target, at depth 0.5, and passes that show the target or its depth.
const WGSL: &str = "
    @group(0) @binding(0) var hdr: texture_2d<f32>;
    @group(0) @binding(1) var depth: texture_depth_2d;
    @group(0) @binding(2) var comparing: sampler_comparison;
    @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(array(vec2f(-1, -1), vec2f(1, -1), vec2f(-1, 0.8))[index], 0.5, 1);
    }
    @fragment fn white() -> @location(0) vec4f { return vec4f(1); }
    @fragment fn black() -> @location(0) vec4f { return vec4f(0); }
    @fragment fn show(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(hdr, vec2u(at.xy), 0); }
    @fragment fn compare(@location(0) uv: vec2f) -> @location(0) vec4f {
        return vec4f(textureSampleCompare(depth, comparing, uv, 0.501), textureSample(hdr, plain, uv).gba);
    }
    @group(0) @binding(3) var plain: sampler;";
const DRAW: &str = r#"Draw(vertex: "corner", fragment: "white", vertices: 3, targets: ["hdr"])"#;
const SHOW: &str = r#"Screen(fragment: "show")"#;

fn scene(resources: &str, passes: &[&str]) -> Sandbox {
    let ron = format!("(resources: {{{resources}}}, passes: [{}])", passes.join(",\n"));
    Sandbox::with(&[("main.wgsl", WGSL), ("scene.ron", &ron)])
}

/// Whether some pixel is partly covered, by default, with `--samples 1` and with `--samples 4`.
fn smoothing(sandbox: &Sandbox) -> [bool; 3] {
    [&[][..], &["--samples", "1"], &["--samples", "4"]].map(|samples| {
        let picture = sandbox.render(&[&["main.wgsl", "--size", "16x16"], samples].concat());
        assert_eq!((picture[(1, 14)].0[1], picture[(14, 1)].0[1]), (255, 0));
        picture.pixels().any(|pixel| (1..255).contains(&pixel.0[1]))
    })
}

#[test]
fn the_setting_reaches_a_target_that_holds_the_picture() {
    assert_eq!(smoothing(&scene(r#""hdr": Texture()"#, &[DRAW, SHOW])), [false, false, true]);
    assert_eq!(smoothing(&scene(r#""hdr": Texture(samples: 4)"#, &[DRAW, SHOW])), [true, false, true]);
}

#[test]
fn the_setting_leaves_data_alone_and_says_so() {
    let ticked = DRAW.replace("vertices", "when: Tick, vertices");
    for (texture, draw) in
        [("samples: 1", DRAW), ("size: 16", DRAW), (r#"format: "rgba32float""#, DRAW), ("", ticked.as_str())]
    {
        let sandbox = scene(&format!(r#""hdr": Texture({texture})"#), &[draw, SHOW]);
        let output = sandbox.run(&["render", "main.wgsl", "--size", "16x16", "--samples", "4", "--out", "out.png"]);
        assert!(String::from_utf8_lossy(&output.stderr).contains("changes nothing"), "{texture} {draw}");
        let picture = image::open(sandbox.path("out.png")).unwrap().into_rgb8();
        assert!(picture.pixels().all(|pixel| [0, 255].contains(&pixel.0[0])), "{texture} {draw}");
    }
}

#[test]
fn a_scene_with_edges_on_the_screen_keeps_its_targets_as_they_are() {
    let edges = r#"Draw(vertex: "corner", fragment: "black", vertices: 0)"#;
    let mut rig = Rig::new(&scene(r#""hdr": Texture()"#, &[DRAW, SHOW, edges]).path("main.wgsl"));
    assert_eq!(rig.program.samples(), 4);
    assert!(rig.draw(0.0).pixels().all(|pixel| [0, 255].contains(&pixel.0[0])));
}

#[test]
fn passes_share_samples_and_their_depth_can_be_read_and_biased() {
    let backdrop = r#"Screen(fragment: "black", targets: ["hdr"])"#;
    // What lies at 0.5 hides 0.501, unless the bias moves it 2^-6 farther.
    for (sampler, bias, lit) in [("", "", 0), ("compare: Greater", "", 255), ("", "constant: 262144", 255)] {
        let draw = DRAW.replace("vertices", &format!(r#"depth_target: "depth", depth_bias: ({bias}), vertices"#));
        let resources = format!(r#""hdr": Texture(samples: 4), "depth": Texture(), "comparing": Sampler({sampler})"#);
        let sandbox = scene(&resources, &[backdrop, &draw, r#"Screen(fragment: "compare")"#]);
        let mut rig = Rig::new(&sandbox.path("main.wgsl"));
        for size in [[16, 16], [20, 16]] {
            rig.size = size;
            let picture = rig.draw(0.0);
            assert_eq!(picture[(1, 14)].0, [lit, 255, 255], "{sampler} {bias}");
            assert!(picture.pixels().any(|pixel| (10..245).contains(&pixel.0[1])));
        }
    }
}

#[test]
fn each_layer_gets_its_own_samples() {
    let draw = DRAW.replace("vertices: 3", r#"vertices: "3 * turn""#).replace(r#""hdr""#, r#""all.layer(turn)""#);
    let (each, show) =
        (format!("Repeat(times: 2, passes: [{draw}])"), r#"Screen(fragment: "show", bind: {"hdr": "all.layer(1)"})"#);
    let sandbox = scene(r#""all": Texture(layers: 2, samples: 4)"#, &[&each, show]);
    assert_eq!(smoothing(&sandbox), [true, false, true]);
}

#[test]
fn a_pixel_of_a_multisampled_target_is_traced() {
    let sandbox = scene(r#""hdr": Texture(samples: 4)"#, &[DRAW, SHOW]);
    let steps = sandbox.succeed(&["trace", "main.wgsl", "--size", "16x16", "--pixel", "1,14", "--pass", "white"]);
    assert!(steps.contains("(1.0, 1.0, 1.0, 1.0)"), "{steps}");
}

#[test]
fn anisotropy_keeps_a_slanted_texture_sharp() {
    // The stripes run along v, which shrinks eight times as much as u does.
    let wgsl = "@group(0) @binding(0) var stripes: texture_2d<f32>;
        @group(0) @binding(1) var filtering: sampler;
        @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
            return textureSample(stripes, filtering, uv * vec2f(1, 8));
        }";
    let sandbox = Sandbox::with(&[("main.wgsl", wgsl)]);
    image::GrayImage::from_fn(16, 16, |x, _| [255 * (x / 2 % 2) as u8].into()).save(sandbox.path("s.png")).unwrap();
    let contrast = |keys: &str| {
        let resources = format!(r#""stripes": Image(file: "s.png"), "filtering": Sampler(address: Repeat, {keys})"#);
        sandbox.write("scene.ron", format!(r#"(resources: {{{resources}}}, passes: [Screen(fragment: "paint")])"#));
        let picture = Rig::new(&sandbox.path("main.wgsl")).draw(0.0);
        picture[(6, 8)].0[0].abs_diff(picture[(4, 8)].0[0])
    };
    assert!(contrast("") < 5 && contrast("anisotropy: 16") > 100 && contrast("max_level: 0") == 255);
}

#[test]
fn mistakes_in_samples_bias_and_samplers_are_located() {
    let lines = DRAW.replace("vertices", r#"topology: Lines, depth_target: "depth", depth_bias: (slope: 1), vertices"#);
    let flat = DRAW.replace("vertices", "depth_bias: (slope: 1), vertices");
    let deep = DRAW.replace("vertices", r#"depth_target: "depth", vertices"#);
    for (resources, draw, cause) in [
        (r#""hdr": Texture(samples: 2)"#, DRAW, "1 or 4 samples"),
        (r#""hdr": Texture(samples: 4, format: "rgba32float")"#, DRAW, "rgba32float, which cannot have"),
        (r#""hdr": Texture(samples: 4), "depth": Texture(samples: 1)"#, &deep, "`depth` needs `samples: 4` too"),
        (r#""hdr": Texture(), "depth": Texture()"#, &lines, "only for triangles"),
        (r#""hdr": Texture()"#, &flat, "tests the depth"),
        (r#""hdr": Texture(), "plain": Sampler(anisotropy: 17)"#, DRAW, "from 1 to 16"),
        (r#""hdr": Texture(), "plain": Sampler(anisotropy: 2, filter: Nearest)"#, DRAW, "needs the `Linear`"),
        (r#""hdr": Texture(), "plain": Sampler(compare: Less)"#, DRAW, "`sampler_comparison`"),
    ] {
        let errors = scene(resources, &[draw, SHOW]).fail(&["check", "main.wgsl"]);
        assert!(errors.contains("scene.ron:1:") && errors.contains(cause), "{resources}: {errors}");
    }
}
