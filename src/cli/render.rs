//! `sward render`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{self, GpuArgs, Loaded, SceneArgs};
use super::blend::BlendArgs;
use crate::diagnostic::Diagnostic;
use crate::export::{self, DEFAULT_DURATION, Export, Format, GRACE, Progress, Subject, Timing};
use crate::gpu::Gpu;
use crate::interrupt::on_interrupt;
use crate::params::{Controls, key_code};
use crate::shader::hints::parse_number;

const BAR_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The file to write: .png, .jpg, .exr, .gif or .mp4
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The picture's size in pixels [default: 1280x720; 640x360 in a GIF; 480x270 on a contact sheet]
    #[arg(long, value_name = "WxH", value_parser = args::size)]
    size: Option<[u32; 2]>,
    /// How long an animation lasts, from --time on; with .png, .jpg or .exr, writes numbered files [default: as long as the keyframes, or 4]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    duration: Option<f64>,
    /// An animation's frames a second [default: 30; 25 in a GIF]
    #[arg(long, value_name = "N", value_parser = parse_number)]
    fps: Option<f64>,
    #[command(flatten)]
    blend: BlendArgs,
    /// Draw each of the scene's presets, in a grid with their names
    #[arg(long, alias = "sheet", conflicts_with_all = ["preset", "duration", "fps"])]
    contact_sheet: bool,
    /// Draw this `let` or `var` of a fragment shader as the picture: 0..1 as it is, a scalar as grey
    #[arg(long, value_name = "[FUNCTION.]NAME")]
    show: Option<String>,
    /// Hold these keys all the way through, as in W,Space
    #[arg(long, value_name = "KEY,…", value_delimiter = ',', value_parser = key)]
    keys: Vec<u8>,
    #[command(flatten)]
    gpu: GpuArgs,
}

fn key(name: &str) -> Result<u8, String> {
    key_code(name.trim()).ok_or("expected a letter, a digit, or a name such as Space, Left or F2".into())
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    let format = Format::of(&args.out)?;
    let loaded = args.scene.load()?;
    let subject = args.subject(&loaded, format)?;
    let export = Export {
        show: args.show,
        scene: loaded.scene,
        size: args.size.unwrap_or(export::default_size(format, args.contact_sheet)),
        subject,
        time: loaded.time,
        sound: loaded.sound,
        is_audible: loaded.is_audible,
        timeline: Default::default(),
        controls: Controls::default().with_keys(args.keys.into()),
        out: args.out,
    };
    export.check()?;
    let gpu = Gpu::headless(&args.gpu.options())?;

    let progress = Arc::new(Progress::default());
    let interrupted = progress.clone();
    on_interrupt(GRACE, move || interrupted.cancel())?;
    with_progress_bar(export.pictures(), &progress, || export.run(&gpu, &progress)).map(drop)
}

impl Args {
    fn subject(&self, loaded: &Loaded, format: Format) -> Result<Subject, Diagnostic> {
        let Loaded { place, scene, .. } = loaded;
        Ok(if self.contact_sheet {
            let presets = export::presets_of(place, scene)?.into_iter();
            let cells = presets.map(|(name, preset)| Ok((name, self.scene.over(preset, scene)?)));
            Subject::Sheet(cells.collect::<Result<_, Diagnostic>>()?)
        } else if format.is_animated() || self.duration.or(self.fps).is_some() {
            let duration = self.duration.or(loaded.settings.animation.keyframes.remaining(loaded.time));
            let (duration, fps) = (duration.unwrap_or(DEFAULT_DURATION), self.fps.unwrap_or(format.default_fps()));
            let timing = Timing { duration, fps };
            Subject::Animation(self.blend.settings(&self.scene, loaded, Some(timing))?, timing)
        } else {
            Subject::Still(self.blend.settings(&self.scene, loaded, None)?)
        })
    }
}

/// The bar shows only on a terminal, and only once the work has taken a moment.
fn with_progress_bar<T>(pictures: u32, progress: &Progress, work: impl FnOnce() -> T) -> T {
    let (done, waiting) = mpsc::channel::<()>();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} pictures, {eta} left");
            let bar = ProgressBar::new(pictures.into()).with_style(style.unwrap_or(ProgressStyle::default_bar()));
            while pictures > 1 && waiting.recv_timeout(BAR_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position(progress.drawn().into());
            }
            bar.finish_and_clear();
        });
        let result = work();
        drop(done);
        result
    })
}
