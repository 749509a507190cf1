//! `sward trace`

use std::fmt::Write;
use std::path::Path;

use serde::Serialize;

use super::args::{self, GpuArgs, SceneArgs};
use crate::diagnostic::Diagnostic;
use crate::gpu::{Aim, Gpu, Pace, Program};
use crate::host::{Folder, host};
use crate::player::Player;
use crate::timeline::Timeline;
use crate::trace::{Fate, Fragment, Invocation, Kind, Step, Subject, Target, Trace, Value};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("invocation").required(true))]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The fragment that this pixel ends up with, from the top left
    #[arg(long, group = "invocation", value_name = "X,Y", value_parser = numbers::<2, 2>)]
    pixel: Option<[u32; 2]>,
    /// A vertex, by its index and its instance's
    #[arg(long, group = "invocation", value_name = "V[,INSTANCE]", value_parser = numbers::<1, 2>)]
    vertex: Option<[u32; 2]>,
    /// A thread, by its global_invocation_id
    #[arg(long, group = "invocation", value_name = "X[,Y,Z]", value_parser = numbers::<1, 3>)]
    thread: Option<[u32; 3]>,
    /// In this pass, or the one with this entry point. If it fills a texture, the pixel is a texel of that
    #[arg(long, value_name = "ENTRY")]
    pass: Option<String>,
    /// In this turn of the pass's Repeat, from 0, and not in the last
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = args::size, default_value = "1280x720")]
    size: [u32; 2],
    /// Print each `let`, `var` and assignment as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gpu: GpuArgs,
}

/// Those that are left out are 0.
fn numbers<const LEAST: usize, const MOST: usize>(text: &str) -> Result<[u32; MOST], String> {
    let numbers = text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<u32>, _>>().ok();
    let numbers = numbers.filter(|numbers| (LEAST..=MOST).contains(&numbers.len()));
    let count = if LEAST == MOST { MOST.to_string() } else { format!("up to {MOST}") };
    let numbers = numbers.ok_or(format!("expected {count} whole numbers, with commas between them"))?;
    Ok(std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0)))
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    let loaded = args.scene.load()?;
    let gpu = Gpu::headless(&args.gpu.options())?;
    let request = loaded.still(loaded.settings.scaled(args.size));
    let program = Program::build(&gpu, loaded.scene.for_screen(request.size)?, loaded.build_options())?;
    let invocation = match (args.vertex, args.thread) {
        (Some([vertex, instance]), _) => Invocation::Vertex { vertex, instance },
        (_, Some(id)) => Invocation::Thread(id),
        _ => Invocation::Pixel([0.5; 2]),
    };
    let mut target = Target { invocation, pass: args.pass, turn: args.turn };
    let aim = Aim::new(&gpu, &program, &target, &request.inputs())?;
    if let Some(pixel @ [x, y]) = args.pixel {
        let size @ [width, height] = aim.texture_size.filter(|_| target.pass.is_some()).unwrap_or(args.size);
        if x >= width || y >= height {
            return Err(Diagnostic::error(format!("there is no pixel {x},{y} in {width}x{height}")));
        }
        target.invocation = Invocation::pixel(pixel, size);
    }

    let mut player = Player::new(gpu, Pace::Exact);
    player.use_only(program);
    player.trace_while(true, Some(&target));
    player.draw(request)?;
    let trace = player.finish_trace(&Timeline::default())?;
    if let Some(turn) = args.turn.filter(|_| trace.turn != args.turn) {
        return Err(Diagnostic::error(format!("`{}` has no turn {turn}", trace.pass)));
    }
    if trace.has_overflowed {
        log::warn!("warning: the trace outgrew its buffer, so these are only its first steps");
    }
    if args.json { super::print_json(&Report::new(&trace)) } else { super::print(text(&trace).trim_end()) }
}

#[derive(Serialize)]
struct Report<'a> {
    pass: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<u32>,
    #[serde(flatten)]
    subject: serde_json::Value,
    /// What the entry point was given, and what it returned.
    inputs: Vec<Line<'a>>,
    result: Option<&'a Value>,
    overflowed: bool,
    first_non_finite: Option<Line<'a>>,
    steps: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    file: std::borrow::Cow<'a, str>,
    line: usize,
    function: &'a str,
    name: &'a str,
    value: &'a Option<Value>,
}

impl<'a> Report<'a> {
    fn new(trace: &'a Trace) -> Self {
        let line = |Step { site, name, value, .. }: &'a Step| Line {
            file: site.file.to_string_lossy(),
            line: site.line,
            function: &site.function,
            name,
            value,
        };
        let outermost = |kind| trace.steps.iter().filter(move |step| step.depth == 0 && step.site.kind == kind);
        Self {
            pass: &trace.pass,
            turn: trace.turn,
            subject: match &trace.subject {
                Subject::Fragment(Fragment { pixel, fate, overdraw, vertices, instance, .. }) => serde_json::json!({
                    "pixel": pixel,
                    "fate": format!("{fate:?}").to_lowercase(),
                    "overdraw": overdraw,
                    "vertices": vertices,
                    "instance": instance,
                }),
                Subject::Vertex { vertex, instance } => serde_json::json!({ "vertex": vertex, "instance": instance }),
                Subject::Thread(id) => serde_json::json!({ "thread": id }),
            },
            inputs: outermost(Kind::Parameter).map(line).collect(),
            result: outermost(Kind::Return).find_map(|step| step.value.as_ref()),
            overflowed: trace.has_overflowed,
            first_non_finite: trace.first_non_finite().map(|index| line(&trace.steps[index])),
            steps: trace.steps.iter().filter(|step| step.is_statement()).map(line).collect(),
        }
    }
}

fn text(trace: &Trace) -> String {
    let here = host().folder(Folder::Working).unwrap_or_default();
    let root = trace.scene.shader.source.files[0].path.parent().and_then(Path::parent).unwrap_or(&here);
    let place = |Step { site, .. }: &Step| {
        let file = site.file.strip_prefix(&here).or(site.file.strip_prefix(root)).unwrap_or(&site.file);
        format!("{}:{}", file.display(), site.line)
    };
    let shown = trace.steps.iter().enumerate().filter_map(|(index, step)| Some((index, step, describe(step)?)));
    let rows: Vec<_> = shown
        .map(|(index, step, what)| {
            (place(step), step.depth + trace.loops(index).len() - usize::from(step.site.kind == Kind::Turn), what)
        })
        .collect();
    let width = rows.iter().map(|(place, ..)| place.chars().count()).max().unwrap_or(0);
    let mut text = heading(trace) + "\n";
    for (place, depth, what) in rows {
        _ = writeln!(text, "{place:width$}  {}{what}", "  ".repeat(depth));
    }
    if let Some(step) = trace.first_non_finite().map(|index| &trace.steps[index]) {
        let how = if step.has_finite_operands { "arises" } else { "comes in" };
        _ = writeln!(
            text,
            "A NaN or an infinity first {how} at {}: {}",
            place(step),
            describe(step).unwrap_or_default()
        );
    }
    if trace.has_overflowed {
        text.push_str("It went on, but the trace outgrew its buffer here.");
    }
    text
}

fn heading(Trace { pass, turn, subject, .. }: &Trace) -> String {
    let heading = match subject {
        Subject::Thread([x, y, z]) => format!("Thread {x},{y},{z} of `{pass}`"),
        Subject::Vertex { vertex, instance } => format!("Vertex {vertex} of instance {instance} of `{pass}`"),
        Subject::Fragment(Fragment { pixel: [x, y], size: [width, height], fate, overdraw, vertices, instance }) => {
            let mut heading = format!("Pixel {x},{y} of {width}x{height}, ");
            _ = match fate {
                Fate::Drawn => write!(heading, "drawn by `{pass}`"),
                Fate::Discarded => write!(heading, "discarded by `{pass}`"),
                Fate::Unseen => write!(heading, "hidden or transparent in `{pass}`"),
            };
            if !vertices.is_empty() {
                let vertices: Vec<_> = vertices.iter().map(u32::to_string).collect();
                _ = write!(heading, " from vertices {} of instance {instance}", vertices.join(", "));
            }
            if *overdraw > 1 {
                _ = write!(heading, " ({overdraw} fragments ran there)");
            }
            heading
        }
    };
    heading + &turn.map(|turn| format!(", in turn {turn}")).unwrap_or_default()
}

fn describe(Step { site, name, value, .. }: &Step) -> Option<String> {
    Some(match (site.kind, value) {
        (Kind::Loop, _) => return None,
        (Kind::Call, _) => format!("{name}()"),
        (Kind::Turn, Some(Value::Number(turn))) => format!("{name}: turn {}", turn.to_f64() + 1.0),
        (Kind::Return | Kind::Branch, Some(value)) => format!("{name} {value}"),
        (_, Some(value)) => format!("{name} = {value}"),
        (_, None) => name.to_string(),
    })
}
