//! Times the real window from a save to the new picture, beside other live-coding programs:
//! `cargo bench --bench save_to_pixel -- [--peer TEMPLATE COMMAND]…`. Needs Xvfb.

#[path = "../black_box/mod.rs"]
#[allow(dead_code)]
mod black_box;
mod shader;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Parser;

use self::black_box::{Area, Pixel, Running, Spread, Subject, pause};
use self::shader::{COLOURS, Edit, Shader};

const WINDOW: [u32; 2] = [600, 600];
const WATCHED: Area = Area(300, 300, 1, 1);
const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// Stands for the shader's path in a command.
const PATH: &str = "{}";

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Another program. TEMPLATE is a file that holds {SHADER} and an entry point that calls
    /// `colour_at(pixel: vec2f) -> vec4f`. COMMAND is split at spaces, and {} in it is the shader's path
    #[arg(long, num_args = 2, value_names = ["TEMPLATE", "COMMAND"])]
    peer: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "march,flat")]
    shaders: Vec<Shader>,
    #[arg(long, value_delimiter = ',', default_value = "numbers,code")]
    edits: Vec<Edit>,
}

struct Program {
    template: String,
    words: Vec<OsString>,
}

struct Figures {
    saves: Spread,
    first_picture: Duration,
    /// Between saves, in percent of a core.
    idle: Option<f64>,
}

fn main() -> Result<()> {
    let Args { subject, peer, shaders, edits } = Args::parse();
    let words = vec![subject.sward.into(), "--bare".into(), PATH.into()];
    let mut programs = vec![Program { template: include_str!("sward.wgsl").into(), words }];
    for [template, command] in peer.as_chunks().0 {
        let template = std::fs::read_to_string(template).with_context(|| format!("cannot read {template}"))?;
        programs.push(Program { template, words: command.split(' ').map(OsString::from).collect() });
    }

    println!("From a save to its pixel in ms: the median (and worst) of {}\n", subject.repeats);
    println!("{:16}{:20}{:>14}{:>10}{:>16}{:>10}", "", "Program", "Save", "÷ Sward", "First picture", "Idle CPU");
    for (&shader, &edit) in shaders.iter().flat_map(|shader| edits.iter().map(move |edit| (shader, edit))) {
        let mut own = None;
        for program in &programs {
            let name = Path::new(&program.words[0]).file_name().unwrap_or_default().to_string_lossy();
            let Figures { saves, first_picture, idle } =
                program.measure(shader, edit, subject.repeats).with_context(|| name.to_string())?;
            let ratio = saves.median / *own.get_or_insert(saves.median);
            let idle = idle.map_or("-".into(), |percent| format!("{percent:.0}%"));
            let case = format!("{shader:?}, {edit:?}").to_lowercase();
            println!("{case:16}{name:20}{saves:>14}{ratio:>10.2}{:>16}{idle:>10}", first_picture.as_millis());
        }
    }
    Ok(())
}

impl Program {
    fn measure(&self, shader: Shader, edit: Edit, saves: u32) -> Result<Figures> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("shader.wgsl");
        let save = |colour| {
            let text = self.template.replace("{SHADER}", &shader.text(edit, colour));
            let started = Instant::now();
            std::fs::write(&path, text).map(|()| started)
        };
        save(COLOURS[0])?;
        let arguments = self.words[1..].iter().map(|word| if word == PATH { path.as_os_str() } else { word });
        let mut running = Running::start(Command::new(&self.words[0]).args(arguments))?;
        let first_picture = running.wait_for("the first picture", WATCHED, shows(COLOURS[0]))? - running.launched;
        running.arrange(WINDOW)?;
        pause(BETWEEN_SAVES);
        let idle = processor_share(running.program.0.id());

        let time_one = |&colour: &[bool; 3]| {
            pause(BETWEEN_SAVES);
            let saved = save(colour)?;
            Ok(running.wait_for("a save", WATCHED, shows(colour))? - saved)
        };
        let times = COLOURS.iter().cycle().skip(1).take(saves as usize).map(time_one).collect::<Result<_>>()?;
        Ok(Figures { saves: Spread::of(times), first_picture, idle })
    }
}

/// A channel is on or off, so that linear and sRGB output read alike.
fn shows(colour: [bool; 3]) -> impl Fn(&[Pixel]) -> bool {
    move |pixels| pixels[0].map(|level| level > 127) == colour
}

/// Over the next two seconds. Linux only, where a clock tick is a hundredth of a second.
fn processor_share(process: u32) -> Option<f64> {
    let ticks = || {
        let status = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        let user_and_system = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        user_and_system.map(|ticks| ticks.parse::<f64>().ok()).sum::<Option<f64>>()
    };
    let (before, span) = (ticks()?, Duration::from_secs(2));
    std::thread::sleep(span);
    Some((ticks()? - before) / span.as_secs_f64())
}
