//! Hot reload, however files are saved.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use sward::playground::Command;
use sward::runtime::Runtime;
use sward::sources::Reader;
use sward::watch::{Job, Watched};

use crate::support::{Sandbox, colour, drive, flat};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn shows(playground: &mut Runtime, wanted: [u8; 3]) {
    drive(playground, &format!("{wanted:?} shows"), |playground| {
        colour(playground) == Some(wanted) && playground.diagnostics().is_empty()
    });
}

fn error(playground: &mut Runtime) -> String {
    drive(playground, "an error shows", |playground| !playground.diagnostics().is_empty());
    playground.diagnostics()[0].to_string()
}

#[test]
fn every_style_of_save_shows() {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat(RED))]);
    let (file, spare) = (sandbox.path("a.wgsl"), sandbox.path("a.wgsl~"));
    let mut playground = sandbox.playground("a.wgsl");
    shows(&mut playground, RED);

    fs::write(&spare, flat(GREEN)).unwrap();
    fs::rename(&spare, &file).unwrap();
    shows(&mut playground, GREEN);

    fs::rename(&file, &spare).unwrap();
    fs::write(&file, flat(BLUE)).unwrap();
    fs::remove_file(&spare).unwrap();
    shows(&mut playground, BLUE);

    (0..=200).for_each(|blue| fs::write(&file, flat([0, 0, blue])).unwrap());
    shows(&mut playground, [0, 0, 200]);
}

/// Delivers a file's text, and how long after reading it. Only text that starts with `ok` is any good.
struct ReadText(Sender<(String, Duration)>);

impl Job for ReadText {
    type Request = PathBuf;
    type Output = (String, PathBuf, Instant);

    fn run(&mut self, file: &PathBuf, reader: &mut Reader) -> Self::Output {
        (reader.text(file).map(|read| read.text.to_string()).unwrap_or_default(), file.clone(), Instant::now())
    }

    /// This is asked after the watcher has seen that the file has not changed since, which is the worst moment for the
    /// rest of a save to come.
    fn failed((text, file, _): &Self::Output) -> bool {
        if text.ends_with("half") {
            fs::write(file, "ok, half and the rest").unwrap();
        }
        !text.starts_with("ok")
    }

    fn deliver(&mut self, (text, _, read_at): Self::Output, _: &Reader) {
        _ = self.0.send((text, read_at.elapsed()));
    }
}

#[test]
fn a_half_written_save_is_believed_only_after_a_rest() {
    let sandbox = Sandbox::with(&[("a", "ok, half and more")]);
    let (sender, delivered) = mpsc::channel();
    let watched = Watched::spawn(ReadText(sender));
    watched.request(sandbox.path("a"));
    let next = || delivered.recv_timeout(Duration::from_secs(120)).unwrap();
    let save = |text: &str| {
        sward::sources::write_atomically(&sandbox.path("a"), text.as_bytes()).unwrap();
        next()
    };
    next();
    assert_eq!(save("ok, half").0, "ok, half and the rest");
    assert_eq!(save("broken half").0, "ok, half and the rest");
    for stays in ["ok", "broken"] {
        let (text, rest) = save(stays);
        assert!(text == stays && rest >= Duration::from_millis(100), "{text} after {rest:?}");
    }
}

#[test]
fn a_broken_include_is_located_and_the_last_picture_stays() {
    let main = "#include \"lib/색.wgsl\"\n@fragment fn paint() -> @location(0) vec4f { return TINT; }";
    let sandbox =
        Sandbox::with(&[("my shaders/a.wgsl", main), ("my shaders/lib/색.wgsl", "const TINT = vec4f(1, 0, 0, 1);")]);
    let mut playground = sandbox.playground("my shaders/a.wgsl");
    sandbox.write("my shaders/lib/색.wgsl", "\n/* 초록 */ const TINT = vec4f(0, oops, 0, 1);");
    assert!(error(&mut playground).contains("색.wgsl:2:32: error"), "{:?}", playground.diagnostics());
    assert_eq!(colour(&playground), Some(RED));
    sandbox.write("my shaders/lib/색.wgsl", "const TINT = vec4f(0, 1, 0, 1);");
    shows(&mut playground, GREEN);
}

#[test]
fn a_file_may_appear_later_and_its_folder_may_be_replaced() {
    let sandbox = Sandbox::with(&[]);
    let mut playground = sandbox.playground("not/yet/a.wgsl");
    assert!(error(&mut playground).contains("no such file"));
    sandbox.write("not/yet/a.wgsl", flat(RED));
    shows(&mut playground, RED);

    fs::remove_dir_all(sandbox.path("not")).unwrap();
    sandbox.write("not/yet/a.wgsl", flat(GREEN));
    shows(&mut playground, GREEN);
    sandbox.write("not/yet/a.wgsl", flat(BLUE));
    shows(&mut playground, BLUE);
}

#[cfg(unix)]
#[test]
fn a_save_of_a_links_target_shows() {
    let sandbox = Sandbox::with(&[("elsewhere/real.wgsl", &flat(RED))]);
    std::os::unix::fs::symlink(sandbox.path("elsewhere/real.wgsl"), sandbox.path("a.wgsl")).unwrap();
    let mut playground = sandbox.playground("a.wgsl");
    sandbox.write("elsewhere/real.wgsl", flat(GREEN));
    shows(&mut playground, GREEN);
}

#[test]
fn an_error_that_only_wgpu_finds_keeps_the_last_picture() {
    let painter = |threads: u32| {
        format!(
            "@group(0) @binding(0) var canvas: texture_storage_2d<rgba8unorm, write>;
            @compute @workgroup_size({threads}, {threads}) fn paint(@builtin(global_invocation_id) id: vec3u) {{
                textureStore(canvas, id.xy, vec4f(1, 0, 0, 1));
            }}"
        )
    };
    let sandbox = Sandbox::with(&[("a.wgsl", &painter(8))]);
    let mut playground = sandbox.playground("a.wgsl");
    sandbox.write("a.wgsl", painter(512));
    assert!(error(&mut playground).contains("a.wgsl:2:"), "{:?}", playground.diagnostics());
    assert_eq!(colour(&playground), Some(RED));
}

#[test]
fn values_camera_and_clock_survive_any_change_of_the_fields() {
    let shader = |members: &str, colour: &str| {
        format!(
            "struct Params {{\n{members}\n}}\n@group(0) @binding(0) var<uniform> params: Params;
            @fragment fn paint() -> @location(0) vec4f {{ return vec4f({colour}, 1.0); }}"
        )
    };
    let sandbox = Sandbox::with(&[("a.wgsl", &shader("a: f32, b: f32,", "params.a, params.b, 0"))]);
    let mut playground = sandbox.playground("a.wgsl");
    let camera = crate::support::camera("1,0.2,3,0,0,0");
    for command in
        [Command::Set("a".into(), vec![1.0]), Command::Camera(Some(camera)), Command::Play(false), Command::Seek(7.0)]
    {
        playground.apply(command).unwrap();
    }
    sandbox
        .write("a.wgsl", shader("extra: vec3f,\nb: f32, /// @default(1)\na: vec2u,", "f32(params.a.x), params.b, 0"));
    shows(&mut playground, [255, 255, 0]);
    sandbox.write("a.wgsl", shader("b: f32,", "0, params.b, 1"));
    shows(&mut playground, BLUE);
    sandbox.write("a.wgsl", shader("a: f32,", "params.a, 0, 0"));
    shows(&mut playground, RED);
    assert_eq!((playground.camera(), playground.clock().time), (camera, 7.0));
}

#[test]
fn an_image_and_scene_ron_reload_like_shaders() {
    let wgsl = "@group(0) @binding(0) var photo: texture_2d<f32>;
        @fragment fn paint() -> @location(0) vec4f { return textureLoad(photo, vec2(0), 0); }";
    let manifest =
        |file| format!(r#"(resources: {{ "photo": Image(file: "{file}") }}, passes: [Screen(fragment: "paint")])"#);
    let sandbox = Sandbox::with(&[("main.wgsl", wgsl), ("scene.ron", &manifest("a.png"))]);
    let paint = |file, colour| image::RgbImage::from_pixel(2, 2, image::Rgb(colour)).save(sandbox.path(file)).unwrap();
    paint("a.png", RED);
    let mut playground = sandbox.playground("main.wgsl");
    paint("a.png", GREEN);
    shows(&mut playground, GREEN);
    paint("b.png", BLUE);
    sandbox.write("scene.ron", manifest("b.png"));
    shows(&mut playground, BLUE);
}

#[test]
fn an_override_is_a_field() {
    let wgsl = "override green = false;\n@id(3) override blue: f32;
        @fragment fn paint() -> @location(0) vec4f { return vec4f(0, f32(green), blue, 1); }";
    let sandbox = Sandbox::with(&[("a.wgsl", wgsl)]);
    let mut playground = sandbox.playground("a.wgsl");
    playground.apply(Command::Set("green".into(), vec![1.0])).unwrap();
    shows(&mut playground, GREEN);
    assert_eq!(sandbox.render(&["a.wgsl", "--size", "1x1", "--set", "blue=1"])[(0, 0)].0, BLUE);
}

#[test]
fn nothing_is_drawn_while_nothing_changes() {
    let wgsl = "@group(0) @binding(0) var<uniform> time: f32;
        @fragment fn paint() -> @location(0) vec4f { return vec4f(time); }";
    let sandbox = Sandbox::with(&[("moving.wgsl", wgsl), ("still.wgsl", &flat(RED))]);
    assert!(!sandbox.playground("still.wgsl").needs_frame());
    let mut playground = sandbox.playground("moving.wgsl");
    assert!(playground.needs_frame());
    playground.apply(Command::Play(false)).unwrap();
    assert!(!playground.needs_frame());
}

#[test]
fn a_new_device_carries_on_with_the_same_values() {
    let wgsl = "@group(0) @binding(0) var<uniform> green: f32;
        @fragment fn paint() -> @location(0) vec4f { return vec4f(0, green, 0, 1); }";
    let sandbox = Sandbox::with(&[("a.wgsl", wgsl)]);
    let mut playground = sandbox.playground("a.wgsl");
    playground.apply(Command::Set("green".into(), vec![1.0])).unwrap();
    playground.replace_gpu(playground.gpu().reopen().unwrap());
    shows(&mut playground, GREEN);
}
