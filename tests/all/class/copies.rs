//! What a student's copy of the scene holds, from the download and from `sward join`.

use std::io::{Cursor, Write};
use std::sync::Arc;

use serde_json::json;
use sward::class::join;
use sward::class::{Class, Options};
use sward::course::{Course, SceneRef};
use sward::follow::Standing;
use sward::playground::Command;
use sward::sources::Reader;

use super::served::{MAIN, SHADER, Served, course};
use crate::support::{Sandbox, colour, drive, flat, wait_until};

const COPY: &str = "mine/shaders/paint/main.wgsl";

/// Unpacks it in a new folder.
fn download(link: &str) -> Sandbox {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let zip = agent.get(format!("{link}/scene.zip")).call().unwrap().body_mut().read_to_vec().unwrap();
    let home = Sandbox::with(&[]);
    zip::ZipArchive::new(Cursor::new(zip)).unwrap().extract(home.path("")).unwrap();
    home
}

fn shares(served: &Served, name: &str) {
    wait_until(name, || served.state()["files"]["hashes"].get(name).is_some());
}

#[test]
fn a_download_opens_at_the_teachers_values_and_camera() {
    let sandbox = course();
    sandbox
        .write(MAIN, SHADER.replace("    time: f32,", "    time: f32, eye: vec3f,").replace("BLUE,", "params.eye.y,"));
    let served = Served::of(sandbox, &["--preset", "dark"]);
    let camera = json!({"yaw": 0, "pitch": 0, "distance": 1, "target": [0, 0.6, 0]});
    served.put("camera", camera);
    for (green, shown) in [(0.4, [51, 102, 153]), (0.2, [51, 51, 153])] {
        served.put("values", json!({"green": green, "turns": 3}));
        assert_eq!(served.colour(), shown);
        assert_eq!(download(&served.student).render(&["paint", "--size", "8x8"])[(0, 0)].0, shown);
    }

    // A value outlives its field.
    served.sandbox.write(MAIN, served.sandbox.read(MAIN).replace("turns", "laps"));
    wait_until("it has built", || served.state()["values"].get("params.laps").is_some());
    let home = download(&served.student);
    assert_eq!(home.succeed(&["check", "paint"]), "no errors, 0 warnings\n");
    let renamed = download(&served.student);
    let main = "paint/shaders/paint/main.wgsl";
    renamed.write(main, renamed.read(main).replace("green", "lime"));
    assert_eq!(renamed.render(&["paint", "--size", "8x8"])[(0, 0)].0, [51, 0, 153]);
    let mut playground = home.playground(main);
    drive(&mut playground, "the window shows it too", |playground| colour(playground) == Some([51, 51, 153]));
    playground.apply(Command::Set("green".into(), vec![0.0])).unwrap();
    drop(playground);
    let mut playground = home.playground(main);
    drive(&mut playground, "the student's change is kept", |playground| colour(playground) == Some([51, 0, 153]));
}

#[test]
fn a_download_opens_at_the_teachers_entry_point_and_paused_time() {
    let second = "@group(0) @binding(0) var<uniform> time: f32;
        @fragment fn second() -> @location(0) vec4f { return vec4f(0, time / 10, 1, 1); }";
    let sandbox = course();
    sandbox.write(MAIN, flat([9; 3]) + second);
    let served = Served::of(sandbox, &["--entry", "second"]);
    served.put("clock", json!({"playing": false, "time": 2}));
    assert_eq!(served.colour(), [0, 51, 255]);
    let home = download(&served.student);
    assert_eq!(home.render(&["paint", "--size=1x1"])[(0, 0)].0, [0, 51, 255]);
    assert_eq!(home.render(&["paint", "--size=1x1", "--time=4"])[(0, 0)].0, [0, 102, 255]);
    for _ in 0..2 {
        let mut playground = home.playground("paint/shaders/paint/main.wgsl");
        drive(&mut playground, "the window shows it too", |playground| colour(playground) == Some([0, 51, 255]));
        assert!(!playground.clock().playing);
    }

    served.put("clock", json!({"playing": true}));
    assert_eq!(download(&served.student).render(&["paint", "--size=1x1"])[(0, 0)].0, [0, 0, 255]);
}

#[test]
fn the_download_of_every_course_scene_checks_and_has_the_teachers_values() {
    let sandbox = Sandbox::with(&[]);
    sandbox.succeed(&["new", "course"]);
    let served = Served::of(sandbox, &["--size", "16x16"]);
    for scene in Course::embedded().scenes(&mut Reader::default()) {
        let (preset, _) = scene.presets.list(&mut Reader::default()).remove(0);
        served.put("scene", json!({"name": scene.name}));
        served.put("preset", json!({"name": preset}));
        wait_until("its files are shared", || served.state()["files"]["main"] == served.state()["scene"]["main"]);
        let loaded = &mut Reader::default();
        sward::scene::Scene::load(loaded, &scene.shader, &Default::default(), None).unwrap();
        for (path, _) in loaded.seen().filter(|(_, content)| matches!(content, sward::sources::Content::File(_))) {
            let name = path.strip_prefix(sward::sources::EMBEDDED_ROOT).unwrap();
            shares(&served, &name.to_str().unwrap().replace('\\', "/"));
        }
        let home = download(&served.student);
        assert_eq!(home.succeed(&["check", "--no-gpu", &scene.name]), "no errors, 0 warnings\n", "{}", scene.name);
        assert_eq!(SceneRef::find(&home.path(&scene.name)).unwrap().name, scene.name);
        let teachers = served.sandbox.succeed(&["params", &scene.name, "--preset", &preset, "--json"]);
        assert_eq!(home.succeed(&["params", &scene.name, "--json"]), teachers, "{}", scene.name);
    }
}

#[test]
fn a_gltf_mesh_travels_with_its_buffers() {
    let sandbox = course();
    let gltf = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-9, -9, 0], "max": [9, 9, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "data/a%20b.bin"}],
    });
    sandbox.write("course/shaders/paint/a.gltf", gltf.to_string());
    let corners = [-9_f32, -9.0, 0.0, 9.0, -9.0, 0.0, 0.0, 9.0, 0.0];
    sandbox.write("course/shaders/paint/data/a b.bin", corners.map(f32::to_le_bytes).concat());
    let manifest = r#"(passes: [Draw(vertex: "place", fragment: "paint", mesh: "a.gltf")])"#;
    sandbox.write("course/shaders/paint/scene.ron", manifest);
    let vertex = "@vertex fn place(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position.xy, 0.5, 1.0); }";
    sandbox.write(MAIN, flat([0, 200, 0]) + vertex);
    let served = Served::of(sandbox, &[]);
    shares(&served, "shaders/paint/data/a b.bin");
    let home = download(&served.student);
    join(&served.student, &home.path("mine")).unwrap();
    for copy in ["paint", "mine"] {
        assert_eq!(home.render(&[copy, "--size", "8x8"])[(4, 4)].0, [0, 200, 0]);
    }
}

#[test]
fn a_lone_fs_shader_travels_with_its_include_and_a_dropped_image() {
    let shader = "#version 300 es\n#include \"tint.h\"\nvoid mainImage(out vec4 c, vec2 at) { c = TINT * texture(iChannel0, at); }";
    let sandbox = Sandbox::with(&[("work/a.fs", shader), ("work/tint.h", "#define TINT vec4(0, 1, 1, 1)\n")]);
    let mut playground = sandbox.playground("work/a.fs");
    let mut class = Class::start(&Options { port: 0, ..Options::default() }, Arc::new(|| ())).unwrap();
    class.exchange(&mut playground);
    let link = class.links().student.clone();
    let (_follower, _) = join(&link, &sandbox.path("mine")).unwrap();
    for (file, blue) in [("first.png", 50), ("second.GIF", 150)] {
        image::RgbImage::from_pixel(2, 2, image::Rgb([9, 100, blue])).save(sandbox.path(file)).unwrap();
        playground.apply(Command::UseImage(sandbox.path(file))).unwrap();
        drive(&mut playground, "the image shows", |playground| colour(playground) == Some([0, 100, blue]));
        class.exchange(&mut playground);
        let has = |extension| sandbox.path(&format!("mine/a.test-image.{extension}")).exists();
        wait_until("it takes the other's place", || (has("png"), has("gif")) == (blue == 50, blue != 50));
        assert_eq!(sandbox.render(&["mine/a.fs", "--size", "2x2"])[(0, 0)].0, [0, 100, blue]);
        assert_eq!(download(&link).render(&["a", "--size", "2x2"])[(0, 0)].0, [0, 100, blue]);
    }
}

/// Whether this text is in the student's file, or among the edits that were set aside.
fn is_kept(home: &Sandbox, text: &str) -> bool {
    let edits = (1..).map(|number| home.path(&format!("mine/my-edits/{number}"))).take_while(|edits| edits.exists());
    let mut files = [home.path(COPY)].into_iter().chain(edits.map(|edits| edits.join("shaders/paint/main.wgsl")));
    files.any(|file| std::fs::read_to_string(file).is_ok_and(|found| found == text))
}

#[test]
fn a_save_that_races_the_teachers_is_kept() {
    let (served, home) = (Served::start(&[]), Sandbox::with(&[]));
    let (mut follower, _) = join(&served.student, &home.path("mine")).unwrap();
    let mut random = fastrand::Rng::with_seed(8);
    for round in 0..40 {
        let (teachers, mine) = (format!("// Teacher {round}.\n{SHADER}"), format!("// Mine {round}."));
        home.write("saving", &mine);
        served.sandbox.write(MAIN, &teachers);
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..12_000)));
        match round % 2 {
            0 => home.write(COPY, &mine),
            _ => std::fs::rename(home.path("saving"), home.path(COPY)).unwrap(),
        }
        wait_until("it follows again", || {
            if follower.status().standing == Standing::Away {
                follower.follow_again(None);
            }
            std::fs::read_to_string(home.path(COPY)).is_ok_and(|text| text == teachers)
        });
        wait_until("the save is kept", || is_kept(&home, &mine));
    }
}

#[test]
fn a_save_into_a_file_that_was_opened_before_the_teachers_came_is_kept() {
    let (served, home) = (Served::start(&[]), Sandbox::with(&[]));
    let (follower, _) = join(&served.student, &home.path("mine")).unwrap();
    let mut editor = std::fs::File::options().write(true).open(home.path(COPY)).unwrap();
    served.sandbox.write(MAIN, format!("// Second.\n{SHADER}"));
    wait_until("it has come", || std::fs::read(home.path(COPY)).is_ok_and(|text| text.starts_with(b"// Second.")));
    editor.set_len(0).and_then(|()| editor.write_all(b"// Mine.")).unwrap();
    wait_until("the save is kept", || is_kept(&home, "// Mine.") && follower.status().edits.is_some());
}
