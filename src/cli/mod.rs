//! The command line: one file for each subcommand.

mod args;
mod bench;
mod blend;
mod check;
mod check_tasks;
mod grade;
mod join;
mod lsp;
mod new;
mod params;
mod publish;
mod render;
mod serve;
mod trace;
mod translate;
mod window;

use std::io::Write;

use clap::{CommandFactory, Parser, Subcommand};

use crate::diagnostic::Diagnostic;
use crate::interrupt::exit;

/// A live-coding WGSL playground and class server. Without a command, it opens the window.
#[derive(Parser)]
#[command(name = "sward", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Draw a scene to a file, without a window
    Render(render::Args),
    /// Validate shaders, scenes, presets, lessons and tasks
    Check(check::Args),
    /// List a scene's fields
    Params(params::Args),
    /// Print what one pixel, vertex or thread computes, step by step
    Trace(trace::Args),
    /// Write a scene's code in another language, with what it takes to run it
    Translate(translate::Args),
    /// Time a scene's frames and passes, without a window
    Bench(bench::Args),
    /// Make a copy of the course to edit, with a starter scene
    New(new::Args),
    /// Write a static site on which a course, or one scene, runs in the browser
    Publish(publish::Args),
    /// Run the class server, without a window
    Serve(serve::Args),
    /// Follow a class, drawing on this computer's GPU
    Join(join::Args),
    /// Check a folder of hand-ins against a course's tasks, and write the marks
    Grade(grade::Args),
    /// Run a language server for another editor, on standard input and output
    Lsp(lsp::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ! {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("SWARD_LOG", "sward=info"))
        .format(|out, record| writeln!(out, "{}", record.args()))
        .init();
    let cli = Cli::parse();
    let outcome = match cli.command {
        Some(Command::Render(args)) => render::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Params(args)) => params::run(args),
        Some(Command::Trace(args)) => trace::run(args),
        Some(Command::Translate(args)) => translate::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::New(args)) => new::run(args),
        Some(Command::Publish(args)) => publish::run(args),
        Some(Command::Serve(args)) => serve::run(args),
        Some(Command::Join(args)) => join::run(args),
        Some(Command::Grade(args)) => grade::run(args),
        Some(Command::Lsp(args)) => lsp::run(args),
        Some(Command::Completions { shell }) => completions(shell),
        None => window::run(cli.window),
    };
    exit(outcome.inspect_err(|problem| log::error!("{problem}")).is_err().into())
}

fn completions(shell: clap_complete::Shell) -> Result<(), Diagnostic> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sward", &mut script);
    print(&String::from_utf8_lossy(&script))
}

/// Writes a line of results. A reader that stops early, as `head` does, is no error.
fn print(text: &str) -> Result<(), Diagnostic> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<(), Diagnostic> {
    print(&serde_json::to_string(value).map_err(|error| Diagnostic::error(error.to_string()))?)
}
