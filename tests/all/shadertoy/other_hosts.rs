use sward::shader::hints::Widget;

use super::*;

#[test]
fn sandboxs_backbuffer_is_the_last_picture_in_8_bits() {
    let code = "uniform sampler2D backbuffer; uniform vec2 resolution, mouse;
        void main() {
            vec4 last = texture2D(backbuffer, gl_FragCoord.xy / resolution);
            gl_FragColor = vec4(last.r + 2.0 / 255.0, last.g + 0.001, gl_FragCoord.y > 15.0, 1.0 + mouse.x);
        }";
    let sandbox = Sandbox::with(&[("a.frag", code)]);
    assert_eq!([0, 9].map(|frame| pixel(&sandbox, "a.frag", frame)), [[2, 0, 255], [20, 0, 255]]);
    let fields = load(&sandbox, "a.frag").fields;
    assert_eq!(fields.all[fields.find("mouse").unwrap().fields.start].feed, Some(sward::params::Feed::MouseGlUv));
}

#[test]
fn glslviewers_buffers_are_the_same_file_with_a_macro() {
    let code = "uniform sampler2D u_buffer0; // 0.5
        uniform sampler2D u_doubleBuffer0; // 3x5
        uniform vec2 u_resolution;
        varying vec2 v_texcoord;
        void main() {
        #ifdef BUFFER_0
            gl_FragColor = vec4(u_resolution.x * v_texcoord.y);
        #elif defined(DOUBLE_BUFFER_0)
            gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) + u_resolution.y;
        #else
            float first = texture2D(u_buffer0, v_texcoord).r, second = texture2D(u_doubleBuffer0, v_texcoord).r;
            gl_FragColor = vec4(2.0 * first, second, u_resolution.x, 255) / 255.0;
        #endif
        }";
    assert_eq!(pixel(&Sandbox::with(&[("a.frag", code)]), "a.frag", 2), [15, 15, 16]);
}

#[test]
fn vs_codes_channels_lead_to_shaders_pictures_and_the_last_frame() {
    let lines = "#iChannel0 'file://passes/count.glsl'\n#iChannel5 \"file://풀.png\"\n#iChannel5::WrapMode \"Clamp\"\n#iChannel1 \"self\"\n";
    let body = format!("{SHOW} o.g = texture(iChannel5, vec2(1.25)).g; o.b = texelFetch(iChannel1, ivec2(p), 0).r;");
    let count = format!("#iChannel0 \"self\"\n{}", tab(COUNTER));
    let sandbox = Sandbox::with(&[("a.glsl", &(lines.to_owned() + &tab(&body))), ("passes/count.glsl", &count)]);
    assert!(warnings(&sandbox, "a.glsl").contains("`풀.png` is not here"));
    ::image::RgbImage::from_fn(2, 2, |x, y| ::image::Rgb([(50 * x + 100 * y) as u8; 3]))
        .save(sandbox.path("풀.png"))
        .unwrap();
    assert_eq!(pixel(&sandbox, "a.glsl", 3), [13, 50, 12]);

    sandbox.write("passes/count.glsl", format!("\n#iChannel0 \"gone.glsl\"\n{}", tab(SHOW)));
    let problem = SceneRef::of_file(&sandbox.path("a.glsl")).load().unwrap_err().to_string();
    assert!(problem.contains("count.glsl:2:") && problem.contains("gone.glsl"), "{problem}");
    sandbox.write(
        "passes/count.glsl",
        format!("#iChannel0 \"../a.glsl\"\n{}", tab("o = texelFetch(iChannel0, ivec2(p), 0).gggg * 255.0;")),
    );
    assert_eq!(pixel(&sandbox, "a.glsl", 1)[0], 50);
}

#[test]
fn vs_codes_uniforms_get_widgets_and_its_keys_have_names() {
    let lines = "#iUniform float gain = 0.2 in { -1.0, 5.0 } step 0.1 // why\n#iUniform color3 tint = color3(1.0, 0.0, 0.4)\n#iKeyboard\n";
    let body =
        "o = vec4(tint * gain * 5.0, 1) + float(isKeyDown(Key_LeftArrow)) + iMouseButton; o.g = float(Key_F1) / 255.0;";
    let sandbox = Sandbox::with(&[("a.glsl", &(lines.to_owned() + &tab(body)))]);
    assert_eq!((pixel(&sandbox, "a.glsl", 0), warnings(&sandbox, "a.glsl")), ([255, 112, 102], String::new()));
    let fields = load(&sandbox, "a.glsl").fields;
    let range = fields.find("gain").unwrap().hints.ranges[0];
    assert_eq!((range.min, range.max, range.step), (-1.0, 5.0, Some(0.1)));
    assert_eq!(fields.find("tint").unwrap().hints.widget, Widget::Color);
}

#[test]
fn vs_codes_camera_starts_at_the_origin() {
    let body = "mat4 off = iViewMatrix - mat4(1); o = vec4(length(abs(off[0]) + abs(off[2]) + abs(off[3])) < 1e-5);";
    let sandbox = Sandbox::with(&[("a.glsl", &format!("#iFirstPersonControls\n{}", tab(body)))]);
    assert_eq!(pixel(&sandbox, "a.glsl", 0), [255; 3]);
}
