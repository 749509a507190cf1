//! `sward render` to every kind of file. The MP4 test needs ffmpeg.

use std::fs::File;
use std::io::BufReader;
use std::process::Command;
use std::sync::Arc;

use egui_kittest::kittest::Queryable;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbImage};
use sward::course::SceneRef;
use sward::export::{Export, Progress, Subject, Timing};
use sward::playground::Command as Ask;

use crate::headless_ui::{headless_ui, settle, until};
use crate::support::{Sandbox, gpu, wait_until};

/// Red counts hundredths of a second.
const CLOCK: &str = "
    @group(0) @binding(0) var<uniform> time: f32;
    @group(0) @binding(1) var<uniform> green: f32;
    @fragment fn paint() -> @location(0) vec4f { return vec4f(time * 100.0 / 255.0, green, 0.0, 1.0); }";

fn clock() -> Sandbox {
    Sandbox::with(&[("a.wgsl", CLOCK)])
}

fn render(sandbox: &Sandbox, options: &str) {
    sandbox.succeed(&arguments(options));
}

fn arguments(options: &str) -> Vec<&str> {
    ["render", "a.wgsl"].into_iter().chain(options.split(' ')).collect()
}

fn open(sandbox: &Sandbox, name: &str) -> RgbImage {
    image::open(sandbox.path(name)).unwrap().into_rgb8()
}

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sward::sources::Reader::default().list(&sandbox.path(folder))
}

fn gif_frames(sandbox: &Sandbox, name: &str) -> Vec<image::Frame> {
    let decoder = GifDecoder::new(BufReader::new(File::open(sandbox.path(name)).unwrap())).unwrap();
    decoder.into_frames().collect_frames().unwrap()
}

#[test]
fn the_extension_chooses_the_format() {
    let sandbox = clock();
    for (name, format) in [("풀 a.PNG", "Png"), ("b.jpeg", "Jpeg"), ("c.JPG", "Jpeg"), ("d.exr", "OpenExr")] {
        sandbox.succeed(&["render", "a.wgsl", "--size=9x5", "--time=2", "--out", name]);
        let bytes = std::fs::read(sandbox.path(name)).unwrap();
        assert_eq!(format!("{:?}", image::guess_format(&bytes).unwrap()), format);
        let picture = image::load_from_memory(&bytes).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (9, 5));
        assert!(picture[(4, 2)][0].abs_diff(200) <= 1, "{name}");
    }
}

#[test]
fn an_exr_holds_the_shaders_own_floats_at_any_render_scale() {
    let sandbox = Sandbox::with(&[
        ("a.wgsl", "@fragment fn paint() -> @location(0) vec4f { return vec4f(123456.7, -0.25, 1e-9, 1.0); }"),
        ("presets/a/small.ron", "(render_scale: 0.5, values: {})"),
    ]);
    for options in ["--out a.exr --size 8x8", "--out a.exr --size 8x8 --preset small"] {
        render(&sandbox, options);
        let floats = image::open(sandbox.path("a.exr")).unwrap().into_rgb32f();
        assert_eq!((floats.dimensions(), floats[(7, 7)].0), ((8, 8), [123456.7, -0.25, 1e-9]));
    }
}

#[test]
fn a_gif_has_each_frames_colours_and_the_right_length() {
    let sandbox = clock();
    render(&sandbox, "--out a.gif --size 7x5 --time 1 --duration 0.2 --fps 30");
    let frames = gif_frames(&sandbox, "a.gif");
    let reds: Vec<_> = frames.iter().map(|frame| frame.buffer()[(3, 3)][0]).collect();
    assert_eq!(reds, [100, 103, 107, 110, 113, 117]);
    assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum::<u32>(), 200);
}

#[test]
fn a_gif_keeps_still_what_does_not_move_and_stays_near_the_picture() {
    let shader = "
        @group(0) @binding(0) var<uniform> time: f32;
        @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
            return vec4f(uv.x, select(uv.y, fract(2.0 * uv.y + time), uv.y > 0.5), 0.5, 1.0);
        }";
    let sandbox = Sandbox::with(&[("a.wgsl", shader)]);
    render(&sandbox, "--out a.gif --size 64x64 --duration 0.2 --fps 10");
    let frames = gif_frames(&sandbox, "a.gif");
    let top = |frame: usize| &frames[frame].buffer().as_raw()[..64 * 32 * 4];
    assert_eq!(top(0), top(1));
    let truth = sandbox.render(&["a.wgsl", "--size=64x64", "--time=0.1"]);
    let pairs = truth.pixels().zip(frames[1].buffer().pixels());
    let error: u32 = pairs.map(|(a, b)| u32::from(a[0].abs_diff(b[0])) + u32::from(a[1].abs_diff(b[1]))).sum();
    // 255 colours over two channels lie 16 apart.
    assert!(error < 64 * 64 * 2 * 8, "{error}");
}

#[test]
fn a_duration_makes_numbered_pictures() {
    let sandbox = clock();
    render(&sandbox, "--out frames/f.png --size 4x4 --duration 0.3 --fps 10");
    assert_eq!(names(&sandbox, "frames"), ["f-0000.png", "f-0001.png", "f-0002.png"]);
    assert_eq!(open(&sandbox, "frames/f-0002.png")[(0, 0)].0, [20, 0, 0]);
}

#[test]
fn an_mp4_takes_an_odd_size_and_any_name() {
    let sandbox = clock();
    render(&sandbox, "--out=-y%d풀.mp4 --size 33x17 --duration 1 --fps 5 --set green=0.6");
    std::fs::rename(sandbox.path("-y%d풀.mp4"), sandbox.path("a.mp4")).unwrap();
    let decode = "-i a.mp4 -f rawvideo -pix_fmt rgb24 -".split(' ');
    let decoded = Command::new("ffmpeg").args(decode).current_dir(sandbox.path("")).output().unwrap().stdout;
    assert_eq!(decoded.len(), 34 * 18 * 3 * 5);
    let corner = decoded.last_chunk::<3>().unwrap();
    assert!(corner.iter().zip([80, 153, 0]).all(|(got, wanted)| got.abs_diff(wanted) <= 4), "{corner:?}");
}

#[test]
fn an_mp4_is_h264_and_says_what_its_colours_are() {
    let sandbox = clock();
    render(&sandbox, "--out a.mp4 --size 32x32 --duration 0.2");
    let ask =
        "-v error -of csv=p=0 -show_entries stream=codec_name,color_range,color_space,color_transfer,color_primaries";
    let told = Command::new("ffprobe").args(ask.split(' ')).arg(sandbox.path("a.mp4")).output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&told).trim(), "h264,tv,bt709,iec61966-2-1,bt709");
}

#[test]
fn an_mp4_without_ffmpeg_says_so() {
    let sandbox = clock();
    let output = sandbox.command(&arguments("--out a.mp4")).env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs ffmpeg"));
    assert_eq!(names(&sandbox, ""), ["a.wgsl"]);
}

#[test]
fn a_contact_sheet_shows_each_preset_over_its_name() {
    let sandbox = clock();
    sandbox.write("presets/a/dark.ron", r#"(values: { "green": 0.2 })"#);
    sandbox.write("presets/a/light.ron", r#"(values: { "green": 0.8 })"#);
    render(&sandbox, "--out a.png --size 100x40 --contact-sheet --time 1");
    let sheet = open(&sandbox, "a.png");
    for green in [51, 204] {
        assert_eq!(sheet.pixels().filter(|pixel| pixel.0 == [100, green, 0]).count(), 100 * 40);
    }
    let half = sheet.width() / 2;
    let ink = |side| sheet.enumerate_pixels().filter(|(x, _, pixel)| x / half == side && pixel[2] > 128).count();
    assert!(ink(0) > 20 && ink(1) > 20 && ink(0) != ink(1));
}

#[test]
fn what_cannot_work_is_refused_before_a_gpu_is_opened() {
    let sandbox = clock();
    for (options, cause) in [
        ("--out a.bmp", "must end in .png"),
        ("--out a.wgsl/a.png", "cannot write this"),
        ("--out a.gif --fps 60", "1 to 50 frames"),
        ("--out a.gif --duration 0", "more than 0 seconds"),
        ("--out a.mp4 --duration 9000", "at most 108000 frames"),
        ("--out a.png --size 20000x2", "each side must be 1 to 16384"),
        ("--out a.png --contact-sheet", "1 to 400 presets"),
    ] {
        let errors = sandbox.fail(&arguments(&format!("{options} --adapter none-such")));
        assert!(errors.contains(cause), "{options}: {errors}");
    }
    assert_eq!(names(&sandbox, ""), ["a.wgsl"]);
}

#[test]
fn a_cancelled_export_leaves_the_earlier_file_and_nothing_else() {
    for (out, earlier) in [("a.gif", "a.gif"), ("a.mp4", "a.mp4"), ("a.png", "a-0000.png")] {
        let sandbox = clock();
        sandbox.write(earlier, "earlier");
        let export = Export {
            sound: Default::default(),
            is_audible: false,
            scene: Arc::new(SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap()),
            show: None,
            timeline: Default::default(),
            subject: Subject::Animation(Default::default(), Timing { duration: 199.0, fps: 50.0 }),
            time: 0.0,
            controls: Default::default(),
            size: [16, 16],
            out: sandbox.path(out),
        };
        let progress = Progress::default();
        let outcome = std::thread::scope(|threads| {
            let running = threads.spawn(|| export.run(gpu(), &progress));
            wait_until("some frames are drawn", || progress.drawn() > 2);
            progress.cancel();
            running.join().unwrap()
        });
        assert!(outcome.unwrap_err().message.contains("cancelled"));
        assert_eq!(sandbox.read(earlier), "earlier");
        assert_eq!(names(&sandbox, ""), [earlier, "a.wgsl"]);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_or_termination_leaves_the_earlier_file_and_nothing_else() {
    for signal in ["-INT", "-TERM"] {
        let sandbox = clock();
        sandbox.write("a.gif", "earlier");
        let mut child = sandbox.command(&arguments("--out a.gif --size 32x32 --duration 4000")).spawn().unwrap();
        let is_filling = |name: &String| sandbox.path(name).metadata().is_ok_and(|file| file.len() > 4096);
        wait_until("frames are being written", || names(&sandbox, "").iter().any(is_filling));
        assert!(Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap().success());
        assert!(!child.wait().unwrap().success());
        assert_eq!(sandbox.read("a.gif"), "earlier");
        assert_eq!(names(&sandbox, ""), ["a.gif", "a.wgsl"], "after {signal}");
    }
}

#[test]
fn the_window_exports_what_it_shows_and_can_cancel() {
    let sandbox = clock();
    let mut playground = sandbox.playground("a.wgsl");
    for command in [Ask::Play(false), Ask::Seek(1.0), Ask::Set("green".into(), vec![0.2])] {
        playground.apply(command).unwrap();
    }
    let mut harness = headless_ui(playground);
    harness.state_mut().workbench.screenshots.folder = Some(sandbox.path("out"));
    let click = |harness: &mut egui_kittest::Harness<_>, labels: &[&str]| {
        for label in labels {
            harness.get_all_by_label(label).last().unwrap().click();
            settle(harness);
        }
    };
    click(&mut harness, &["Export", "Save"]);
    until(&mut harness, "it is exported", |harness| harness.query_by_label_contains("Exported").is_some());
    let picture = open(&sandbox, "out/a-001.png");
    assert_eq!((picture.dimensions(), picture[(0, 0)].0), ((1280, 720), [100, 51, 0]));

    click(&mut harness, &["Export", "Animation", "Save", "Cancel"]);
    until(&mut harness, "the form is back", |harness| harness.query_by_label("Animation").is_some());
    assert_eq!(names(&sandbox, "out"), ["a-001.png"]);
}
