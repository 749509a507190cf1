//! Times the real window from a save to the new picture, cold and typed through `sward lsp`, beside other programs:
//! `cargo bench --bench save_to_pixel -- [--peer TEMPLATE COMMAND]…`. Needs Xvfb.

#[path = "../black_box/mod.rs"]
#[allow(dead_code)]
mod black_box;
mod editor;
mod shader;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use self::black_box::{Area, Pixel, Running, Spread, Subject, pause};
use self::editor::Editor;
use self::shader::{COLOURS, Edit, Shader};

const WINDOW: [u32; 2] = [600, 600];
const WATCHED: Area = Area(300, 300, 1, 1);
const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// Each typed edit is so many keys, each of which leaves a shader that compiles and that no cache has seen.
const KEYS: usize = 4;
const BETWEEN_KEYS: Duration = Duration::from_millis(150);
const BEFORE_SAVE: Duration = Duration::from_millis(500);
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
    /// Whether it is Sward, and hears of each key before the save.
    is_linked: bool,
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
    let sward = |is_linked| Program { is_linked, template: include_str!("sward.wgsl").into(), words: words.clone() };
    let mut programs = vec![sward(false), sward(true)];
    for [template, command] in peer.as_chunks().0 {
        let template = std::fs::read_to_string(template).with_context(|| format!("cannot read {template}"))?;
        programs.push(Program { is_linked: false, template, words: command.split(' ').map(OsString::from).collect() });
    }

    println!("From a save to its pixel in ms: the median (and worst) of {}\n", subject.repeats);
    let (cold, linked) = ("÷ cold", "÷ linked");
    println!("{:16}{:20}{:>14}{cold:>10}{linked:>10}{:>16}{:>10}", "", "Program", "Save", "First picture", "Idle CPU");
    for (&shader, &edit) in shaders.iter().flat_map(|shader| edits.iter().map(move |edit| (shader, edit))) {
        let measure =
            |program: &Program| program.measure(shader, edit, subject.repeats).with_context(|| program.name());
        let all = programs.iter().map(measure).collect::<Result<Vec<_>>>()?;
        for (program, Figures { saves, first_picture, idle }) in programs.iter().zip(&all) {
            let [cold, linked] = [0, 1].map(|own| saves.median / all[own].saves.median);
            let idle = idle.map_or("-".into(), |percent| format!("{percent:.0}%"));
            let case = format!("{shader:?}, {edit:?}").to_lowercase();
            let (name, first_picture) = (program.name(), first_picture.as_millis());
            println!("{case:16}{name:20}{saves:>14}{cold:>10.2}{linked:>10.2}{first_picture:>16}{idle:>10}");
        }
    }
    Ok(())
}

impl Program {
    fn name(&self) -> String {
        let name = Path::new(&self.words[0]).file_name().unwrap_or_default().display();
        format!("{name}{}", if self.is_linked { ", linked" } else { "" })
    }

    fn measure(&self, shader: Shader, edit: Edit, saves: u32) -> Result<Figures> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("shader.wgsl");
        let fresh_text = |colour| self.template.replace("{SHADER}", &shader.text(edit, colour));
        std::fs::write(&path, fresh_text(COLOURS[0]))?;
        let arguments = self.words[1..].iter().map(|word| if word == PATH { path.as_os_str() } else { word });
        let mut running = Running::start(Command::new(&self.words[0]).args(arguments))?;
        let first_picture = running.wait_for("the first picture", WATCHED, shows(COLOURS[0]))? - running.launched;
        running.arrange(WINDOW)?;
        let link = || Editor::open(self.words[0].as_ref(), running.state_folder(), &path);
        let mut editor = self.is_linked.then(link).transpose()?;
        pause(BETWEEN_SAVES);
        let idle = processor_share(running.program.0.id());

        let time_one = |&colour: &[bool; 3]| {
            pause(BETWEEN_SAVES);
            let text = fresh_text(colour);
            if let Some(editor) = &mut editor {
                for _ in 1..KEYS {
                    editor.replace_text(&fresh_text(colour))?;
                    std::thread::sleep(BETWEEN_KEYS);
                }
                editor.replace_text(&text)?;
                std::thread::sleep(BEFORE_SAVE);
                ensure!(!shows(colour)(&running.pixels(WATCHED)?), "the edit showed before its save");
            }
            let saved = Instant::now();
            std::fs::write(&path, text)?;
            editor.iter_mut().try_for_each(Editor::has_saved)?;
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
