//! `sward publish`

use std::path::{Path, PathBuf};

use super::args::GpuArgs;
use crate::course::{Course, SceneRef};
use crate::diagnostic::Diagnostic;
use crate::export::handout::{self, GENERATOR};
use crate::file_kind::FileKind;
use crate::gpu::Gpu;
use crate::site::Bundle;
use crate::site::app::{APP, WITHOUT_APP};
use crate::sources::{self, Reader, write_atomically};
use crate::state::stable_hash;

#[derive(clap::Args)]
pub struct Args {
    /// A course's folder, or one scene; without it, the current course
    #[arg(value_name = "COURSE|SCENE")]
    what: Option<PathBuf>,
    /// The site's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(Args { what, out, gpu }: Args) -> Result<(), Diagnostic> {
    let course = what.as_deref().map_or_else(|| Some(Course::current()), Course::at);
    let scenes = match (course, what) {
        (None, Some(scene)) => vec![SceneRef::find(&scene)?],
        (course, _) => course.iter().flat_map(|course| course.scenes(&mut Reader::default())).collect(),
    };
    for scene in scenes.iter().filter(|scene| FileKind::Hlsl.matches(&scene.shader)) {
        log::warn!(
            "warning: `{}` is HLSL, which a browser cannot compile; only its lesson's page will draw",
            scene.name
        );
    }
    let bundle = Bundle::gather(&scenes)?;
    let page = out.join("index.html");
    handout::check_replaceable(&page)?;
    let handouts = match Gpu::headless(&gpu.options()) {
        Err(problem) if APP.is_some() => {
            let warning = problem.hint("so the lessons' plain pages are not written").into_warning();
            handout::Written { lessons: 0, warnings: vec![warning] }
        }
        gpu => handout::write(&gpu?, &scenes, &out)?,
    };
    handouts.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    let text = match (APP, handouts.lessons > 0) {
        (Some(app), true) => write_app(&out, app, &bundle)?,
        (Some(app), false) => write_app(&out, app, &bundle)?.replace(r#"id="lessons""#, "hidden"),
        (None, true) => {
            log::warn!("warning: the site has only the lessons, since {WITHOUT_APP}");
            format!("<!doctype html>\n{GENERATOR}\n<meta http-equiv=\"refresh\" content=\"0; lessons/index.html\" />\n")
        }
        (None, false) => return Err(Diagnostic::error(WITHOUT_APP)),
    };
    write_atomically(&page, text.as_bytes())?;
    super::print(&format!("Published to {}. Put that folder on any web host.", out.display()))
}

/// Returns the page that loads it.
fn write_app(out: &Path, [script, wasm]: [&[u8]; 2], bundle: &Bundle) -> Result<String, Diagnostic> {
    let files: [(_, &[u8]); 5] = [
        ("icon.svg", include_bytes!("../class/web/icon.svg")),
        ("loader.js", include_bytes!("../class/web/loader.js")),
        ("sward.js", script),
        ("sward.wasm", wasm),
        ("course.bin", &bundle.pack().map_err(|error| sources::cannot_write(out, error))?),
    ];
    let mut page = include_str!("../class/web/site.html").to_owned();
    for (name, bytes) in files {
        write_atomically(&out.join("app").join(name), bytes)?;
        // A browser keeps each file until it changes, and never mixes two versions.
        page = page.replace(&format!("app/{name}"), &format!("app/{name}?{}", stable_hash(bytes)));
    }
    Ok(page)
}
