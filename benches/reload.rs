//! Times reloads without a window: `cargo bench --bench reload -- SCENE[:FILE] [SAVES [WxH] [PATH=VALUE…]]`.
//!
//! SCENE is a scene of the course, or a number of lines for a generated shader. FILE is the include to edit, in place of
//! the main file. Frames are drawn all the while, as for a moving picture, so that a stall shows as a gap between two.
//! The saves go to a copy of the course.

use std::error::Error;
use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sward::course::{Course, SceneRef};
use sward::gpu::{Gpu, GpuOptions};
use sward::lsp::link::{Editors, Windows};
use sward::playground::Command;
use sward::runtime::{Runtime, Typed};
use sward::shader::tokens::{Kind, tokens};

/// Small, so that the times are those of the reload and not of the scene.
const SIZE: [u32; 2] = [64, 36];
const FRAME: Duration = Duration::from_millis(16);
const BEFORE_SAVE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Comment,
    Number,
    Code,
    /// The same, which an editor sends over the link [`BEFORE_SAVE`].
    LinkedCode,
}

struct Window {
    runtime: Runtime,
    editors: Editors,
    size: [u32; 2],
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let name = args.first().map_or("trample-map", String::as_str);
    let (name, include) = name.split_once(':').unwrap_or((name, ""));
    let saves = args.get(1).map_or(Ok(5), |saves| saves.parse())?;
    let folder = tempfile::tempdir()?;
    let scene = if let Ok(lines) = name.parse() {
        let path = folder.path().join("long.wgsl");
        std::fs::write(&path, long_shader(lines))?;
        SceneRef::of_file(&path)
    } else {
        Course::current().copy_to(folder.path())?.scene(name)
    };
    let files = scene.load()?.shader.source.files.clone();
    let index = files.iter().position(|file| file.path.ends_with(include)).ok_or("the scene has no such file")?;
    let file = &files[index];
    let gpu = Gpu::headless(&GpuOptions::default())?;
    let size = args.iter().skip(2).find_map(|arg| {
        let (width, height) = arg.split_once('x')?;
        Some([width.parse().ok()?, height.parse().ok()?])
    });
    let mut playground = Window {
        runtime: Runtime::new(gpu.clone(), scene, &Default::default(), Arc::new(|| ())),
        editors: Editors::open(Some(folder.path()), Arc::new(|| ())),
        size: size.unwrap_or(SIZE),
    };
    let editor = Windows::open(Some(folder.path()));
    draw_until(&mut playground, Runtime::is_prepared)?;
    for (path, value) in args.iter().skip(2).filter_map(|assignment| assignment.split_once('=')) {
        playground.runtime.apply(Command::Set(path.into(), vec![value.parse()?]))?;
    }
    let started = Instant::now();
    let (_, steady) = draw_until(&mut playground, |_| started.elapsed() > 20 * FRAME)?;
    println!("{name} on {}; longest gap without a save {steady:.0?}", gpu.describe());

    for edit in [Edit::Comment, Edit::Number, Edit::Code, Edit::LinkedCode] {
        let (mut times, mut longest_gap, mut memory) = (Vec::new(), Duration::ZERO, Vec::new());
        for save in 1..=saves {
            let text: Arc<str> = edited(&file.text, edit).ok_or("the shader has no number to edit")?.into();
            if edit == Edit::LinkedCode {
                editor.set_typed(vec![Typed { path: file.path.to_path_buf(), text: text.clone(), is_shown: false }]);
                let typed = Instant::now();
                longest_gap = longest_gap.max(draw_until(&mut playground, |_| typed.elapsed() >= BEFORE_SAVE)?.1);
            }
            let saved = Instant::now();
            std::fs::write(&file.path, &*text)?;
            editor.set_typed(Vec::new());
            let shows = |playground: &Runtime| {
                playground.scene().is_some_and(|scene| scene.shader.source.files[index].text == text)
            };
            let (_, gap) = draw_until(&mut playground, shows)?;
            times.push(saved.elapsed());
            let (_, idle_gap) = draw_until(&mut playground, Runtime::is_prepared)?;
            longest_gap = longest_gap.max(gap).max(idle_gap);
            memory.extend(resident_memory().filter(|_| save * 4 % saves < 4));
        }
        times.sort();
        println!(
            "{edit:?}: median {:.1?}, longest gap {longest_gap:.0?}, memory {}",
            times[saves / 2],
            memory.join(", ")
        );
    }
    folder.close()?;
    // The idle jobs may still be inside the driver.
    sward::interrupt::exit(0)
}

/// Returns the time until a frame was finished in which `done` holds, and the longest gap between frames.
fn draw_until(
    Window { runtime: playground, editors, size }: &mut Window,
    done: impl Fn(&Runtime) -> bool,
) -> Result<(Duration, Duration), Box<dyn Error>> {
    let (started, mut last_frame, mut longest_gap) = (Instant::now(), Instant::now(), Duration::ZERO);
    loop {
        while !playground.update() && last_frame.elapsed() < FRAME {
            std::thread::sleep(Duration::from_millis(1));
        }
        editors.exchange(playground);
        if let Some(problem) = playground.diagnostics().iter().find(|problem| problem.is_error()) {
            return Err(problem.to_string().into());
        }
        // Seeking asks for a frame even of a still scene.
        playground.apply(Command::Seek(0.0))?;
        playground.render(*size);
        while playground.is_busy() {
            playground.gpu().wait_at_most(sward::player::POLL_INTERVAL);
            playground.render(*size);
        }
        longest_gap = longest_gap.max(std::mem::replace(&mut last_frame, Instant::now()).elapsed());
        if done(playground) {
            return Ok((started.elapsed(), longest_gap));
        }
    }
}

/// Edits at the last decimal number, in a way that no shader cache has seen.
fn edited(text: &str, edit: Edit) -> Option<String> {
    let number = tokens(text).filter(|token| token.kind == Kind::Number && token.text.contains('.')).last()?;
    let value = number.text.parse::<f32>().ok()? - 0.05 * fastrand::f32();
    let calls: Vec<_> = (0..16).map(|_| ["abs(", "fract(", "saturate("][fastrand::usize(..3)]).collect();
    let replacement = match edit {
        Edit::Comment => format!("{} /* {value} */", number.text),
        Edit::Number => format!("({value:?})"),
        Edit::Code | Edit::LinkedCode => format!("({value:?} + {}edited{})", calls.concat(), ")".repeat(calls.len())),
    };
    Some(format!("{}{replacement}{}\nvar<private> edited: f32;", &text[..number.start], &text[number.range().end..]))
}

/// A chain of ten-line functions, every line of which counts in the picture.
fn long_shader(lines: usize) -> String {
    let (mut functions, mut calls) = (String::new(), String::new());
    for index in 0..lines / 10 {
        let [a, b, c] = [(); 3].map(|()| 0.5 + fastrand::f32());
        _ = writeln!(
            functions,
            "fn layer{index}(p: vec2f) -> vec2f {{
                let q = p * {a:?} + p.yx;
                let d = length(q);
                var r = fract(q);
                if d > {b:?} {{
                    r = abs(r - d);
                }}
                return mix(p, r, {c:?} * 0.5);
            }}"
        );
        _ = writeln!(calls, "p = layer{index}(p);");
    }
    format!(
        "{functions}@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {{
            var p = uv;\n{calls}return vec4f(p * 0.75, p.yx);
        }}"
    )
}

/// Linux only.
fn resident_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(format!("{} MiB", kibibytes >> 10))
}
