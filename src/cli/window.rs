//! `sward` without a command: the window.

use super::args::{self, GpuArgs, SceneArgs};
use crate::app::class_panel::Teaching;
use crate::app::{self, Launch};
use crate::diagnostic::Diagnostic;
use crate::ui::Workbench;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Show only the picture, with any error along the bottom edge
    #[arg(long)]
    bare: bool,
    /// Open the microphone, for the shader to hear
    #[arg(long, conflicts_with = "audio")]
    microphone: bool,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", value_parser = window_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    let mut workbench = Workbench::new(Teaching::default());
    workbench.is_bare = args.bare;
    let mut commands = args.scene.start_commands()?;
    if args.microphone {
        commands.push(workbench.listen());
    }
    app::run(Launch { scene: args.scene.place()?, commands, gpu: args.gpu.options(), size: args.size, workbench })
}

fn window_size(text: &str) -> Result<[u32; 2], String> {
    const LONGEST_SIDE: u32 = 8192;
    let fits = |size: &[u32; 2]| size.iter().all(|&side| side <= LONGEST_SIDE);
    Some(args::size(text)?).filter(fits).ok_or(format!("a window is at most {LONGEST_SIDE} pixels a side"))
}
