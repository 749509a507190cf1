use sward::editing::Document;
use sward::playground::Command;

use super::*;
use crate::support::{colour, draw, drive};

#[test]
fn a_read_sees_this_frame_of_an_earlier_buffer_and_the_last_of_any_other() {
    let all = [0, 1, 2].map(|index| buffer_input(index, index));
    let read = |channel: u32, part: &str| format!("texelFetch(iChannel{channel}, ivec2(p), 0).{part}");
    let frame = "o = vec4(iFrame + 1);";
    let sandbox = export(&[
        image(&format!("o = {} / 255.0;", read(1, "xyzw")), &all),
        buffer(0, frame, &[]),
        buffer(1, &format!("o = vec4({}, {}, {}, iFrame + 1);", read(0, "x"), read(1, "w"), read(2, "x")), &all),
        buffer(2, frame, &[]),
    ]);
    assert_eq!([0, 4].map(|frame| pixel(&sandbox, "x.json", frame)), [[1, 0, 0], [5, 4, 4]]);
}

#[test]
fn buffers_hold_floats_the_right_way_up_and_tabs_share_only_common() {
    let own = |value: &str, body: &str| format!("float own() {{ return {value}; }}\n{}", tab(body));
    let shown = "vec4 a = texture(iChannel0, p / iResolution.xy);
        o = vec4(a.y == p.y, a.x == -16777215.0 && own() == twice(gain), iChannelResolution[0] == iResolution, 1);";
    let sandbox = export(&[
        pass("image", 37, &own("4.0", shown), &[buffer_input(0, 0)]),
        pass("common", 0, "uniform float gain = 2.0;\nfloat twice(float x) { return 2.0 * x; }", &[]),
        pass("buffer", 257, &own("-16777215.0", "o = vec4(own(), p.y * gain / 2.0, 0, 0);"), &[]),
    ]);
    assert!(Rig::new(&sandbox.path("x.json")).draw(0.0).pixels().all(|pixel| pixel.0 == [255; 3]));
    assert_eq!(load(&sandbox, "x.json").fields.find("gain").unwrap().hints.defaults.len(), 1);
}

#[test]
fn frames_count_from_0_after_a_resize_and_an_edit_of_a_buffer() {
    let sandbox = export(&counter());
    let mut playground = sandbox.playground("x.json");
    playground.apply(Command::Play(true)).unwrap();
    let next = |playground: &mut sward::runtime::Runtime, side| {
        draw(playground, [side; 2]);
        colour(playground).unwrap()[0]
    };
    let first = next(&mut playground, 16);
    assert_eq!([16, 16, 20, 20].map(|side| next(&mut playground, side)), [first + 1, first + 2, 10, 11]);
    playground.apply(Command::Play(false)).unwrap();
    drive(&mut playground, "the panel shows the same count", |playground| {
        playground.inputs().frame == colour(playground).map(|[red, ..]| u64::from(red) - 10)
    });
    sandbox.write("x.Buffer A.glsl", tab(&COUNTER.replace("vec4(10, 0,", "vec4(10, 99,")));
    drive(&mut playground, "the new set-up runs", |playground| {
        colour(playground).is_some_and(|[_, green, _]| green == 99)
    });
}

#[test]
fn render_draws_the_frames_that_lead_to_its_time() {
    let picture = export(&counter()).render(&["x.json", "--size", "4x4", "--time", "0.5"]);
    assert_eq!(picture[(0, 0)].0, [40, 0, 0]);
}

#[test]
fn every_shape_of_export_opens_and_a_list_offers_its_shaders() {
    let sampler = json!({"filter": "nearest", "wrap": "clamp", "vflip": true});
    let reads = json!([{"channel": 0, "type": "buffer", "id": "4dXGR8", "filepath": "", "sampler": sampler}]);
    let site = json!({"info": {"id": "abc", "name": "세기"}, "renderpass": [
        {"type": "image", "code": tab(SHOW), "inputs": reads, "outputs": []},
        {"type": "buffer", "name": "Buf A", "code": tab(COUNTER), "inputs": reads, "outputs": [{"id": "4dXGR8"}]},
    ]});
    let other = json!({"info": {"name": "white"}, "renderpass": [image("o = vec4(1);", &[])]});
    for shape in [site.clone(), json!([site]), json!({"Shader": site}), json!({"shaders": [site, other]})] {
        let sandbox = Sandbox::with(&[("X.JSON", &format!("\u{feff}{shape:#}").replace('\n', "\r\n"))]);
        assert_eq!([pixel(&sandbox, "X.JSON", 2), pixel(&sandbox, "", 2)], [[12, 0, 0]; 2], "{shape}");
    }
    let sandbox = Sandbox::with(&[("x.json", &json!([site, other]).to_string())]);
    assert_eq!(load(&sandbox, "x.json").entry_choices, ["세기", "white"]);
    assert_eq!(sandbox.render(&["x.json", "--size", "4x4", "--entry", "white"])[(0, 0)].0, [255; 3]);
}

#[test]
fn a_mistake_is_shown_at_its_tab_and_line_and_is_mended_there() {
    let sandbox =
        export(&[image(SHOW, &[buffer_input(0, 1)]), pass("common", 0, "\n\n\n", &[]), buffer(1, "o = wrong;", &[])]);
    let problem = SceneRef::of_file(&sandbox.path("x.json")).load().unwrap_err();
    let (path, before) = (sandbox.path("x.Buffer B.glsl"), sandbox.read("x.json"));
    assert_eq!((problem.file.as_ref(), problem.span.unwrap().line), (Some(&path), 2));

    let mut document = Document::open(&path);
    let mended = document.text().replace("wrong", "vec4(7)");
    document.buffer.set_text(&mended);
    document.save().unwrap();
    assert_eq!([pixel(&sandbox, "x.json", 0), pixel(&sandbox, "x.Buffer B.glsl", 0)], [[7; 3]; 2]);
    assert_eq!(sandbox.read("x.json"), before);
}

#[test]
fn a_trace_stays_in_the_tab_of_its_pass() {
    let sandbox = export(&counter());
    for (pass, tab, last) in [("image", "x.Image.glsl", "0.0509"), ("buffer_a", "x.Buffer A.glsl", "(13.0")] {
        let said =
            sandbox.succeed(&["trace", "x.json", "--size", "4x4", "--time", "0.05", "--pixel", "1,1", "--pass", pass]);
        assert!(said.lines().skip(1).all(|line| line.contains(tab)) && said.contains(last), "{said}");
    }
}

#[test]
fn json_that_is_no_shader_is_refused_with_its_cause() {
    for (text, cause) in [
        ("{\n\"renderpass\": [풀", "x.json:2:"),
        ("{\"Error\": \"Shader not found\"}", "Shader not found"),
        ("[1, {}]", "holds no shader"),
        ("{\"renderpass\": []}", "no Image tab"),
        ("{\"renderpass\": [3, {\"inputs\": 4}]}", "no `mainImage`"),
    ] {
        let problem = SceneRef::of_file(&Sandbox::with(&[("x.json", text)]).path("x.json")).load().unwrap_err();
        assert!(problem.to_string().contains(cause), "{problem}");
    }
}

#[test]
fn the_cube_tab_is_read_back_along_its_directions() {
    let cube = [input(0, "cubemap", 41, "/media/previz/cubemap00.png", "")];
    let code = "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 along) { o = vec4(along, iResolution.x); }";
    let shown = "vec3 along = normalize(sin(p.xyx * vec3(1.7, 2.3, 3.1) + p.y));
        vec4 found = look(iChannel0, along);
        o = vec4(distance(found.xyz, along) < 0.01, found.w == 1024.0, textureSize(iChannel0, 0).x == 1024, 1);";
    let look = "vec4 look(samplerCube sky, vec3 along) { return texture(sky, along); }";
    let sandbox = export(&[image(shown, &cube), pass("common", 0, look, &[]), pass("cubemap", 41, code, &[])]);
    assert!(Rig::new(&sandbox.path("x.json")).draw(0.0).pixels().all(|pixel| pixel.0 == [255; 3]));
}

#[test]
fn the_keyboard_has_its_rows_from_the_bottom() {
    let rows =
        "o = vec4(texelFetch(iChannel1, ivec2(65, 0), 0).x, 0, texture(iChannel1, vec2(65.5 / 256.0, 0.8)).x, 1);";
    let sandbox = export(&[image(rows, &[input(1, "keyboard", 33, "", "vflip")])]);
    let mut playground = sandbox.playground("x.json");
    for (keys, wanted) in [(vec![65], [255, 0, 255]), (vec![], [0, 0, 255])] {
        playground.apply(Command::Keys(keys.into())).unwrap();
        drive(&mut playground, "the key shows", |playground| colour(playground) == Some(wanted));
    }
}
