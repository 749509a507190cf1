//! Times language help: `cargo bench --bench language -- [LINES]`, by default in a shader of 5,000 lines.
//!
//! The shader is the course's `meadow`, over and over under other names. Each question is asked of newly changed text,
//! in which a function is half typed, as it would be after a key. A preset has the field that is asked about.

use std::collections::HashSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sward::analysis::{Analysis, Includers};
use sward::course::Course;
use sward::shader::Composed;
use sward::shader::outline::declarations;
use sward::shader::tokens::tokens;
use sward::sources::{Overlay, Reader, relative_to};

const TURNS: usize = 50;
const PRESET: &str = "(values: {\"air.strength\": 1})";
const TYPED: &str = "struct Wind { strength: f32 }\n@group(3) @binding(0) var<uniform> air: Wind;\nfn typed(wind: Wind) -> f32 {\n    if true { mix(wind.strength, s";

type Question = fn(&mut Analysis, &Path, usize) -> bool;

fn main() -> Result<(), Box<dyn Error>> {
    let lines = std::env::args().skip(1).find(|arg| arg != "--bench").map_or(Ok(5000), |lines| lines.parse())?;
    let (folder, shader) = (tempfile::tempdir()?, long_shader(lines)?);
    let path = folder.path().join("shaders/scene/main.wgsl");
    std::fs::create_dir_all(folder.path().join("presets/scene"))?;
    std::fs::write(preset_of(&path), PRESET)?;
    println!("{} lines, {} KiB", shader.lines().count(), shader.len() >> 10);
    let (end, member) = (TYPED.len(), TYPED.len() - ", s".len());
    let questions: [(&str, usize, Question); 10] = [
        ("complete a name", end, |analysis, path, at| analysis.complete(path, at).is_some()),
        ("complete a member", member, |analysis, path, at| analysis.complete(path, at).is_some()),
        ("signature", end, |analysis, path, at| analysis.call(path, at).is_some()),
        ("hover", member, |analysis, path, at| analysis.hover(path, at).is_some()),
        ("definition", member, |analysis, path, at| analysis.definition(path, at).is_some()),
        ("references", member, |analysis, path, at| analysis.references(path, at).len() == 3),
        ("rename", member, |analysis, path, at| analysis.rename(path, at, "unheard_of").is_ok()),
        ("… to a name in use", member, |analysis, path, at| analysis.rename(path, at, "height").is_ok()),
        ("hover in a preset", 0, |analysis, path, _| analysis.hover(&preset_of(path), in_preset()).is_some()),
        ("complete in one", 0, |analysis, path, _| analysis.complete(&preset_of(path), in_preset()).is_some()),
    ];
    for (name, offset, question) in questions {
        let mut times = Vec::new();
        for turn in 0..TURNS {
            let before = format!("// {turn}\n{shader}");
            let overlay = Overlay::from([(path.clone(), format!("{before}{TYPED}").into())]);
            let (reader, includers, started) =
                (&mut Reader::with_overlay(overlay), &Includers::default(), Instant::now());
            let analysis = &mut Analysis { reader, includers, language: Default::default(), main: None };
            if !question(analysis, &path, before.len() + offset) {
                return Err(format!("{name}: no answer").into());
            }
            times.push(started.elapsed());
        }
        times.sort();
        let ms = |time: Duration| time.as_secs_f64() * 1000.0;
        println!("{name:18} median {:5.1} ms, worst {:5.1} ms", ms(times[TURNS / 2]), ms(times[TURNS - 1]));
    }
    Ok(())
}

fn preset_of(shader: &Path) -> PathBuf {
    relative_to(shader, "../../presets/scene/calm.ron")
}

fn in_preset() -> usize {
    PRESET.find("ength").unwrap_or_default()
}

fn long_shader(lines: usize) -> Result<String, Box<dyn Error>> {
    let meadow = Composed::read(&mut Reader::default(), &Course::embedded().scene("meadow").shader)?.text;
    let declared: HashSet<_> = declarations(&meadow).into_iter().map(|(name, _)| name).collect();
    let mut shader = String::new();
    for copy in 0..lines.div_ceil(meadow.lines().count()) {
        let mut copied = 0;
        for token in tokens(&meadow).filter(|token| declared.contains(token.text)) {
            shader += &format!("{}_{copy}", &meadow[copied..token.range().end]);
            copied = token.range().end;
        }
        shader += &meadow[copied..];
    }
    Ok(shader)
}
