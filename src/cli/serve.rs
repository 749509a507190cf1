//! `sward serve`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::args::{self, GpuArgs, SceneArgs};
use crate::class::network::{Interface, qr_code};
use crate::class::{
    CertificateFiles, Class, Headless, Options, Position, PositionWriter, Start, default_hand_in_folder,
};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::export::GRACE;
use crate::gpu::Gpu;
use crate::host::{Folder, host};
use crate::interrupt::on_interrupt;
use crate::lsp::link::Editors;
use crate::runtime::{self, Runtime};
use crate::site::app::{APP, WITHOUT_APP};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = Options::default().port)]
    port: u16,
    /// Let other devices on the network in
    #[arg(long)]
    lan: bool,
    /// Like --lan, on the network interface with this name or address
    #[arg(long, value_name = "NAME|ADDRESS")]
    interface: Option<String>,
    /// Also answer to this host name; may be repeated
    #[arg(long, value_name = "NAME")]
    host_name: Vec<String>,
    /// For https, in place of a self-made one: a certificate with its chain, in PEM
    #[arg(long, value_name = "FILE", requires = "key")]
    certificate: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "certificate")]
    key: Option<PathBuf>,
    /// What the whole class may take, in Mbit/s
    #[arg(long, value_name = "MBIT", default_value_t = Options::default().bandwidth, value_parser = megabits)]
    bandwidth: f64,
    /// Where hand-ins are kept [default: a folder for the course in Sward's state folder]
    #[arg(long, value_name = "DIR")]
    hand_ins: Option<PathBuf>,
    /// Make new links; the earlier ones stop working
    #[arg(long)]
    new_links: bool,
    /// The picture's size in pixels [default: 1280x720, or 640x360 without a GPU]
    #[arg(long, value_name = "WxH", value_parser = args::size)]
    size: Option<[u32; 2]>,
    /// Print the links as one line of JSON when ready
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    let (start, state_folder) = (start_of(&args.scene)?, host().folder(Folder::State));
    let resumed = state_folder.as_deref().and_then(|folder| Position::find(folder, &start));
    let (place, commands) = match &resumed {
        Some((place, _)) => (place.clone(), Vec::from_iter(args.scene.sound_command()?)),
        None => (start.place.clone(), args.scene.start_commands()?),
    };
    let interface =
        (args.lan || args.interface.is_some()).then(|| Interface::find(args.interface.as_deref())).transpose()?;
    let options = Options {
        address: interface.as_ref().map_or(Options::default().address, |interface| interface.address.into()),
        port: args.port,
        host_names: args.host_name,
        certificate: args.certificate.zip(args.key).map(|(certificate, key)| CertificateFiles { certificate, key }),
        bandwidth: args.bandwidth,
        state_folder: state_folder.clone(),
        new_codes: args.new_links,
        hand_ins: hand_in_folder(args.hand_ins, state_folder.as_deref(), &place)?,
        sends_solutions: resumed.as_ref().is_some_and(|(_, position)| position.sends_solutions),
    };
    let gpu = Gpu::headless(&args.gpu.options())?;
    let size = args.size.unwrap_or(if gpu.is_software() { [640, 360] } else { [1280, 720] });
    let mut runtime = Runtime::new(
        gpu,
        place,
        &runtime::Options { state_folder: state_folder.clone(), ..Default::default() },
        Headless::waker(),
    );
    commands.into_iter().try_for_each(|command| runtime.apply(command).map(drop))?;
    let mut class = Class::start(&options, Headless::waker())?;
    if let Some((place, position)) = &resumed {
        position.commands().into_iter().for_each(|command| _ = runtime.apply(command));
        let step = runtime.step().map(|(index, _)| format!(", step {}", index + 1)).unwrap_or_default();
        log::info!("resuming the class at {}{step}", place.name);
    }
    state_folder.iter().for_each(|folder| class.keep_position(PositionWriter::new(folder, &start)));
    if APP.is_none() {
        log::warn!("warning: browsers get only the video and the step, since {WITHOUT_APP}");
    }
    let mut server = Headless::new(runtime, class, size);

    let (is_over, wake) = (Arc::new(AtomicBool::new(false)), Headless::waker());
    let flag = is_over.clone();
    on_interrupt(GRACE, move || {
        flag.store(true, Ordering::Relaxed);
        wake();
    })?;
    let (mut is_announced, mut followers) = (false, 0);
    let editors = Editors::open(server.runtime.state_folder(), Headless::waker());
    while !is_over.load(Ordering::Relaxed) {
        server.turn()?;
        editors.exchange(&mut server.runtime);
        if !is_announced && !server.runtime.is_opening() {
            is_announced = true;
            match args.json {
                true => super::print_json(server.class.links())?,
                false => super::print(&welcome(&server.class, &options, interface.as_ref()))?,
            }
        }
        if std::mem::replace(&mut followers, server.class.attendance().followers) != followers {
            log::info!("{followers} following");
        }
        server.rest();
    }
    Ok(())
}

fn start_of(args: &SceneArgs) -> Result<Start, Diagnostic> {
    let place = args.place()?;
    let is_course = |path: &PathBuf| place.course.as_ref().is_some_and(|course| course.root == host().real_path(path));
    let names_scene = args.scene.as_ref().is_some_and(|path| !is_course(path));
    Ok(Start { place, names_scene, has_settings: args.has_settings(), fingerprint: format!("{args:?}") })
}

/// One that was asked for is made now, so that a mistake shows before any student hands in.
fn hand_in_folder(
    asked: Option<PathBuf>,
    state: Option<&Path>,
    place: &SceneRef,
) -> Result<Option<PathBuf>, Diagnostic> {
    let Some(folder) = asked else { return Ok(state.map(|state| default_hand_in_folder(state, place))) };
    match std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder)) {
        Ok(_) => Ok(Some(host().real_path(&folder))),
        Err(error) => Err(Diagnostic::error(format!("cannot keep hand-ins here: {error}")).in_file(&folder)),
    }
}

fn welcome(class: &Class, options: &Options, interface: Option<&Interface>) -> String {
    let links = class.links();
    let mut lines = if std::io::stdout().is_terminal() { qr_lines(&links.student) } else { Vec::new() };
    lines.push(format!("Students:       {}", links.student));
    lines.push(format!("Remote control: {}  (keep this one to yourself)", links.teacher));
    lines.extend(options.hand_ins.iter().map(|folder| format!("Hand-ins:       {}", folder.display())));
    let others: Vec<_> =
        Interface::all().iter().filter(|&other| Some(other) != interface).map(Interface::to_string).collect();
    lines.push(match interface {
        None => "Only this computer can open the links. Add --lan to let the classroom in.".into(),
        Some(interface) if others.is_empty() => format!("Listening on {interface}."),
        Some(interface) => format!("Listening on {interface}. --interface chooses another: {}.", others.join(", ")),
    });
    lines.join("\n")
}

/// Two rows to a line, black on white whatever the terminal's colours.
fn qr_lines(link: &str) -> Vec<String> {
    let line = |rows: &[Vec<bool>]| {
        let cell = |x: usize| {
            [' ', '▀', '▄', '█'][usize::from(rows[0][x]) + 2 * usize::from(rows.get(1).is_some_and(|row| row[x]))]
        };
        format!("\x1b[30;107m{}\x1b[0m", (0..rows[0].len()).map(cell).collect::<String>())
    };
    qr_code(link).chunks(2).map(line).collect()
}

fn megabits(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|rate| (1.0..=10_000.0).contains(rate)).ok_or("expected 1 to 10000".into())
}
