use ::image::{Rgb, RgbImage};

use super::*;

const NOISE: &str = "/media/a/f735bee5b64ef98879dc618b016ecf7939a5756040c2cde21ccb15e69a6e1cfb.png";

/// Black above and grey below.
fn save_halves(sandbox: &Sandbox, name: &str) {
    RgbImage::from_fn(2, 2, |_, y| Rgb([128 * y as u8; 3])).save(sandbox.path(name)).unwrap();
}

#[test]
fn each_channel_has_its_own_sampler_even_through_a_function() {
    let look =
        pass("common", 0, "float look(sampler2D s, float y) { return textureLod(s, vec2(0.5, y), 9.0).x; }", &[]);
    for (sampler, y, wanted) in [
        ("vflip", 0.25, 128),
        ("", 0.25, 0),
        ("vflip", 0.5, 64),
        ("vflip nearest", 0.45, 128),
        ("vflip nearest", 0.5, 0),
        ("vflip nearest repeat", 0.0, 128),
        ("vflip repeat", 1.25, 128),
        ("vflip", 1.25, 0),
        ("vflip mipmap", 0.25, 64),
        ("vflip srgb", 0.25, 55),
    ] {
        let inputs = [input(0, "texture", 1, "/media/a/p.png", sampler), input(1, "texture", 1, "/media/a/p.png", "")];
        let body =
            format!("o = vec4(look(iChannel0, {y:?}), look(iChannel1, 2.0), iChannelResolution[1].x / 255.0, 1);");
        let sandbox = export(&[image(&body, &inputs), look.clone()]);
        save_halves(&sandbox, "p.png");
        assert_eq!(pixel(&sandbox, "x.json", 0), [wanted, 128, 2], "{sampler} at {y}");
        assert_eq!(warnings(&sandbox, "x.json"), "");
    }
}

#[test]
fn a_buffer_has_mipmaps_where_a_channel_asks() {
    let reads = [input(0, "buffer", 257, "", "mipmap")];
    let sandbox =
        export(&[image("o = textureLod(iChannel0, vec2(0), 9.0);", &reads), buffer(0, "o = vec4(p.x < 4.0);", &[])]);
    assert_eq!(pixel(&sandbox, "x.json", 0), [64; 3]);
}

#[test]
fn substituted_noise_has_the_size_and_layout_of_the_original() {
    let body = "vec2 at = (floor(p) + 0.5) / 256.0;
        vec4 here = texture(iChannel0, at), moved = texture(iChannel0, at + vec2(37, 17) / 256.0);
        o = vec4(here.xz == moved.yw, iChannelResolution[0] == vec3(256, 256, 1), here.x, 1);";
    let sandbox = export(&[image(body, &[input(0, "texture", 30, NOISE, "nearest repeat")])]);
    let picture = Rig::new(&sandbox.path("x.json")).draw(0.0);
    assert!(picture.pixels().all(|pixel| pixel.0[..2] == [255; 2]));
    let light = picture.pixels().filter(|pixel| pixel.0[2] > 127).count();
    assert!((100..156).contains(&light), "{light}");
}

#[test]
fn whatever_is_replaced_or_not_played_is_named() {
    let inputs = [
        input(0, "texture", 30, NOISE, ""),
        input(1, "video", 11, "/media/a/film.ogv", ""),
        input(2, "music", 13, "/media/a/song.mp3", ""),
        input(3, "volume", 39, "/media/a/27012b4e.bin", ""),
    ];
    let body = "o = texture(iChannel0, p) + texture(iChannel1, p) + texture(iChannel2, p) + texture(iChannel3, p.xyx);";
    let sandbox = export(&[image(body, &inputs), pass("sound", 38, "vec2 mainSound(int n, float t) {}", &[])]);
    let said = warnings(&sandbox, "x.json");
    for named in ["RGBA Noise Medium", "film.png", "song.mp3", "Grey Noise3D", "Sound tab", "x.Image.glsl:2:"] {
        assert!(said.contains(named), "{named}: {said}");
    }
    assert_ne!(pixel(&sandbox, "x.json", 0), [0; 3]);
}

#[test]
fn a_cube_and_a_volume_are_read_from_files_beside_the_export() {
    let inputs = [input(0, "cubemap", 22, "/media/a/sky.png", ""), input(1, "volume", 39, "/media/a/v.bin", "nearest")];
    let body = "o = vec4(texture(iChannel0, vec3(0, -1, 0)).x, texelFetch(iChannel1, ivec3(0, 1, 1), 0).x,
        iChannelResolution[1].z / 255.0 + texture(iChannel1, vec3(0.9, 0.1, 0.1)).x, 1);";
    let sandbox = export(&[image(body, &inputs)]);
    for (face, name) in (0..).zip(["sky", "sky_1", "sky_2", "sky_3", "sky_4", "sky_5"]) {
        RgbImage::from_pixel(2, 2, Rgb([10 * face; 3])).save(sandbox.path(&format!("{name}.png"))).unwrap();
    }
    let header = b"BIN\n\x02\0\0\0\x02\0\0\0\x02\0\0\0\x01\0\0\0";
    sandbox.write("media/a/v.bin", [&header[..], &[0, 10, 20, 30, 40, 50, 60, 70]].concat());
    assert_eq!(pixel(&sandbox, "x.json", 0), [30, 60, 12]);
    sandbox.write("media/a/v.bin", header);
    assert!(sandbox.fail(&["check", "x.json"]).contains("cut short"));
}

#[test]
fn a_path_in_an_export_leads_out_of_no_folder() {
    let shader = json!({"renderpass": [image(SHOW, &[input(0, "texture", 1, "../private.png", "")])]});
    let sandbox = Sandbox::with(&[("inner/x.json", &shader.to_string())]);
    save_halves(&sandbox, "private.png");
    assert!(warnings(&sandbox, "inner/x.json").contains("`private.png` is not here"));
}

#[test]
fn any_scene_can_name_a_generated_image() {
    let shader = "@group(0) @binding(0) var made: texture_2d<f32>;
        @fragment fn f(@builtin(position) p: vec4f) -> @location(0) vec4f { return textureLoad(made, vec2u(p.xy), 0); }";
    let sandbox = Sandbox::with(&[("main.wgsl", shader)]);
    let name = |name: &str| sandbox.write("scene.ron", format!("(resources: {{\"made\": Image(file: \"<{name}>\")}})"));
    let reds = |made: &str, side: u32| {
        name(made);
        let mut rig = Rig::new(&sandbox.path("main.wgsl"));
        rig.size = [side; 2];
        rig.draw(0.0).pixels().map(|pixel| f64::from(pixel.0[0])).collect::<Vec<_>>()
    };
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let roughness =
        |values: Vec<f64>| mean(&values.windows(2).map(|pair| (pair[0] - pair[1]).abs()).collect::<Vec<_>>());
    assert_eq!(reds("bayer 8", 2), [0.0, 129.0, 194.0, 64.0]);
    assert!((mean(&reds("pattern 64 506070", 64)) - 80.0).abs() < 2.0);
    assert!(roughness(reds("blue noise 64", 64)) > 1.1 * roughness(reds("grey noise 64", 64)));
    let font = reds("font 256", 256);
    let ink =
        |code: usize| (0..256).map(|at| font[(code / 16 * 16 + at / 16) * 256 + code % 16 * 16 + at % 16]).sum::<f64>();
    assert!(ink(32) == 0.0 && ink(46) > 0.0 && ink(77) > 4.0 * ink(46));
    for (wrong, cause) in [("noise 0", "1 to 1024"), ("noise volume 999", "1 to 128"), ("fog 8", "no `fog`")] {
        name(wrong);
        assert!(SceneRef::of_file(&sandbox.path("main.wgsl")).load().unwrap_err().message.contains(cause));
    }
}
