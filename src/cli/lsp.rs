//! `sward lsp`

use crate::diagnostic::Diagnostic;

#[derive(clap::Args)]
pub struct Args {
    /// Have a running window show text as it is typed, before it is saved; never while it has a class
    #[arg(long)]
    show_unsaved: bool,
    /// Some editors pass this.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    crate::lsp::serve(args.show_unsaved)
}
