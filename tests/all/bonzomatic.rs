//! Shaders for Bonzomatic and its forks.

use crate::support::{Rig, Sandbox};

/// What the host puts at the head of a new shader.
const DECLARATIONS: &str = "#version 420 core
    uniform float fGlobalTime;
    uniform vec2 v2Resolution;
    uniform float fFrameTime;
    uniform sampler1D texFFT;
    uniform sampler1D texFFTSmoothed;
    uniform sampler1D texFFTIntegrated;
    uniform sampler2D texPreviousFrame;
    uniform sampler2D texChecker;
    uniform sampler2D texNoise, texParty;
    uniform float fMidiKnob;
    layout(r32ui) uniform coherent uimage2D[3] computeTex;
    layout(r32ui) uniform coherent restrict uimage2D[3] computeTexBack;
    in vec2 out_texcoord;
    layout(location = 0) out vec4 out_color;
";

fn entry(body: &str) -> Sandbox {
    let main = format!("void main() {{ ivec2 at = ivec2(gl_FragCoord.xy); vec2 uv = out_texcoord; {body} }}");
    let helper = "uint add(uimage2D image, ivec2 at, int amount) { return imageAtomicAdd(image, at, amount); }";
    Sandbox::with(&[("a.glsl", &format!("{DECLARATIONS}{helper}\n{main}"))])
}

/// Four by two pixels, after so many frames.
fn frame(sandbox: &Sandbox, number: u32) -> image::RgbImage {
    sandbox.render(&["a.glsl", "--size", "4x2", "--time", &(f64::from(number) / 60.0).to_string()])
}

fn is_green(body: &str, number: u32) -> bool {
    let sandbox = entry(&format!("bool ok; {body} out_color = vec4(!ok, ok, 0, 1);"));
    frame(&sandbox, number).pixels().all(|pixel| pixel.0 == [0, 255, 0])
}

#[test]
fn its_uniforms_are_fed_and_what_is_only_declared_costs_nothing() {
    assert!(is_green("ok = fGlobalTime == 0.5 && v2Resolution == vec2(4, 2) && abs(fFrameTime * 60 - 1) < 0.01;", 30));
    let rig = Rig::new(&entry("out_color = vec4(fMidiKnob);").path("a.glsl"));
    let scene = &rig.program.scene;
    assert!(scene.warnings.is_empty() && scene.plan.resources.is_empty() && scene.plan.passes.len() == 1);
    assert_eq!(scene.fields.get("uniforms.fMidiKnob").unwrap().hints.ranges.len(), 1);
}

#[test]
fn the_spectra_hear_a_beat_and_say_so() {
    let sum = |texture: &str| {
        format!("float {texture}s = 0; for (int i = 0; i < 64; i++) {texture}s += texelFetch({texture}, i, 0).r;")
    };
    let sums = ["texFFT", "texFFTSmoothed", "texFFTIntegrated"].map(sum).concat();
    let repeats = "abs(texture(texFFTIntegrated, 1.01).r / texture(texFFTIntegrated, 0.01).r - 1) < 0.1";
    let checks =
        "textureSize(texFFT, 0) == 1024 && texFFTs > 0 && texFFTSmootheds > 0 && texFFTIntegrateds > texFFTSmootheds";
    assert!(is_green(&format!("{sums} ok = {checks} && {repeats};"), 243));
    let said = entry("out_color = texture(texFFT, 0.1);").run(&["render", "a.glsl", "--size", "1x1", "--out", "a.png"]);
    assert!(String::from_utf8_lossy(&said.stderr).contains("beat"));
}

#[test]
fn the_last_frame_is_upright_repeats_and_has_eight_bits() {
    let sandbox = entry(
        "vec4 last = texture(texPreviousFrame, uv + 1);
        out_color = vec4(last.r + at.y * 10 / 255., last.g + 0.001, last.a, 2);",
    );
    assert_eq!([(0, 0), (0, 1)].map(|at| frame(&sandbox, 3)[at].0), [[40, 0, 255], [0, 0, 255]]);
}

#[test]
fn a_texture_comes_from_a_file_top_row_first_and_decoded_or_is_owned_up_to() {
    for (file, config) in [
        ("texParty.png", ""),
        ("Textures/party.PNG", ""),
        ("art/풀.png", "{ \"textures\": {\n// \"texParty\": \"old.png\",\n \"texParty\" : \"art\\\\풀.png\", } }"),
    ] {
        let sandbox = entry("out_color = texture(at.x < 0 ? texPreviousFrame : texParty, uv);");
        let mut png = std::io::Cursor::new(Vec::new());
        image::GrayImage::from_vec(1, 2, vec![188, 0]).unwrap().write_to(&mut png, image::ImageFormat::Png).unwrap();
        sandbox.write(file, png.into_inner());
        sandbox.write("config.json", config);
        assert_eq!([(0, 0), (0, 1)].map(|at| frame(&sandbox, 0)[at].0[0]), [0, 128], "{file}");
    }
    let mut rig = Rig::new(&entry("out_color = texture(texNoise, uv) + texture(texParty, uv);").path("a.glsl"));
    let said: Vec<_> = rig.program.scene.warnings.iter().map(|warning| &warning.message[..11]).collect();
    assert_eq!(said, ["`texNoise` ", "`texParty` "]);
    let picture = rig.draw(0.0);
    assert!(picture[(0, 0)].0[0] < 128 && picture.pixels().any(|pixel| pixel.0 == [255; 3]));
}

#[test]
fn images_start_each_frame_empty_and_are_read_back_in_the_next() {
    let gather = "for (int i = 0; i < 3; i++) add(computeTex[i], ivec2(1, 0), i + 1);
        add(computeTex[0], ivec2(4, 0), 100);
        add(computeTex[0], ivec2(-1, 1), 100);
        uvec3 back;
        for (int i = 0; i < 3; i++) back[i] = imageLoad(computeTexBack[i], at).x;";
    assert!(is_green(&format!("{gather} ok = back == uvec3(0);"), 0));
    assert!(is_green(&format!("{gather} ok = back == (at == ivec2(1, 0) ? uvec3(8, 16, 24) : uvec3(0));"), 3));
}

#[test]
fn each_image_function_does_as_in_opengl() {
    let steps = [
        "imageAtomicAdd(computeTex[1], at, 2) == 10",
        "imageAtomicMin(computeTex[1], at, 7) == 12",
        "imageAtomicMax(computeTex[1], at, 9) == 7",
        "imageAtomicOr(computeTex[1], at, 3) == 9",
        "imageAtomicAnd(computeTex[1], at, 6) == 11",
        "imageAtomicXor(computeTex[1], at, 7) == 2",
        "imageAtomicExchange(computeTex[1], at, 20) == 5",
        "imageAtomicCompSwap(computeTex[1], at, 1, 2) == 20",
        "imageAtomicCompSwap(computeTex[1], at, 20, 30) == 20",
        "imageLoad(computeTex[1], at) == uvec4(30, 0, 0, 1)",
        "imageLoad(computeTex[1], at + 4) == uvec4(0)",
        "imageSize(computeTex[1]) == ivec2(4, 2)",
    ];
    let body = format!("imageStore(computeTex[1], at, ivec4(10)); memoryBarrier(); ok = {};", steps.join(" && "));
    assert!(is_green(&body, 2));
    let errors = entry("imageStore(computeTexBack[0], at, uvec4(1)); out_color = vec4(1);").fail(&["check", "a.glsl"]);
    assert!(errors.contains("a.glsl:17:") && errors.contains("can only be read"), "{errors}");
}

#[test]
fn an_image_or_a_sampler_in_a_value_s_place_is_an_error() {
    for (code, cause) in [
        ("uniform uimage2D a; void main() { gl_FragColor = vec4(a == a); }", "cannot combine"),
        ("uniform uimage2D a; void main() { uimage2D b = a; gl_FragColor = vec4(1); }", "only be in a uniform"),
        ("uniform out uimage2D a; void main() {}", "cannot be assigned to vec4"),
        ("uniform out sampler2D a; void main() {}", "cannot be assigned to vec4"),
    ] {
        let errors = Sandbox::with(&[("a.frag", code)]).fail(&["check", "a.frag"]);
        assert!(errors.contains("a.frag:1:") && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_pixel_that_stores_is_traced() {
    let sandbox =
        entry("uint before = add(computeTex[0], at, 5) + add(computeTex[0], at, 5); out_color = vec4(before);");
    let steps = sandbox.succeed(&["trace", "a.glsl", "--size", "4x2", "--pixel", "1,1"]);
    assert!(steps.lines().any(|line| line.contains("before") && line.trim_end().ends_with('5')), "{steps}");
}

#[test]
fn a_comment_may_be_in_a_local_encoding() {
    let sandbox = entry("out_color = vec4(0, 1, 0, 1);");
    sandbox.write("a.glsl", [sandbox.read("a.glsl").as_bytes(), b" // c\xe1mara \xc7\xae\r\n"].concat());
    assert_eq!(frame(&sandbox, 0)[(0, 0)].0, [0, 255, 0]);
}
