//! `sward join`

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use super::args::GpuArgs;
use crate::app::{self, Launch};
use crate::class;
use crate::diagnostic::Diagnostic;
use crate::follow::{Follower, Standing, Status};
use crate::ui::{Following, Workbench};

#[derive(clap::Args)]
pub struct Args {
    /// The students' link
    #[arg(value_name = "URL")]
    link: String,
    /// Where the teacher's files go
    #[arg(value_name = "DIR", default_value = "sward-class")]
    folder: PathBuf,
    /// Only keep the files in step, without a window
    #[arg(long)]
    files_only: bool,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    let (follower, scene) = class::join(&args.link, &args.folder)?;
    if args.files_only {
        return mirror_files(follower);
    }
    let workbench = Workbench::new(Following::new(follower));
    app::run(Launch { scene, commands: Vec::new(), gpu: args.gpu.options(), size: None, workbench })
        .map_err(|problem| problem.hint("`sward join --files-only` follows without a window"))
}

fn mirror_files(mut follower: Follower) -> Result<(), Diagnostic> {
    // Each event says whether it is a press of Enter.
    let (sender, events) = mpsc::channel();
    let waker = sender.clone();
    follower.wake_with(Arc::new(move || _ = waker.send(false)));
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).for_each(|_| _ = sender.send(true)));
    let mut told = Status::default();
    for is_enter in std::iter::once(false).chain(events) {
        if is_enter && told.standing == Standing::Away {
            follower.follow_again(None);
        }
        let status = follower.status();
        if let Some(edits) = status.edits.as_ref().filter(|_| status.edits != told.edits) {
            super::print(&format!("Your edits are kept in {}", edits.display()))?;
        }
        match (&status.problem, status.standing) {
            _ if (&status.problem, status.standing) == (&told.problem, told.standing) => {}
            (Some(problem), _) => log::warn!("{}", problem.clone().hint("trying again").into_warning()),
            (None, Standing::Following) => super::print(&format!("Following in {}", follower.folder().display()))?,
            (None, Standing::Away) => super::print("You have edited a file, and so broken away. Enter follows again.")?,
            (None, _) => {}
        }
        told = status;
    }
    Ok(())
}
