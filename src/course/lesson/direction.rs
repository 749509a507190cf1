//! What a step can ask of the app, and reading that from an `@name(…)`.

use super::{MAX_DIRECTIONS, Part};
use crate::animation::{BLEND_SECONDS, check_blend};
use crate::diagnostic::Diagnostic;
use crate::shader::directives::Directive;
use crate::shader::hints::parse_number;
use crate::shader::translate::Target;
use crate::trace::Invocation;

pub const DIRECTIONS: [&str; 18] = [
    "preset",
    "blend",
    "fields",
    "code",
    "time",
    "inspect",
    "show",
    "timing",
    "layout",
    "translate",
    "compare",
    "trace",
    "short",
    "task",
    "exercise",
    "hint",
    "solution",
    "teacher",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Direction {
    Preset(String),
    Blend { preset: String, seconds: f64 },
    Field(String),
    Code(String),
    Time(f64),
    Inspect(String),
    Show(String),
    Timing,
    Layout,
    Translate(Target),
    Compare { scene: Option<String>, preset: String },
    Trace { of: Invocation, plotted: Option<String> },
}

fn read_trace(arguments: &[&str]) -> Option<Direction> {
    let (kind, rest) = arguments.split_first()?;
    let (numbers, plotted) = match rest.split_last() {
        Some((name, numbers)) if name.starts_with(|c: char| c.is_alphabetic() || c == '_') => (numbers, Some(*name)),
        _ => (rest, None),
    };
    let part = |text: &str| text.parse().ok().filter(|part| (0.0..=1.0).contains(part));
    let of = match (*kind, numbers) {
        ("pixel", [u, v]) => Invocation::Pixel([part(u)?, part(v)?]),
        ("vertex", [index]) => Invocation::Vertex { vertex: index.parse().ok()?, instance: 0 },
        ("vertex", [index, instance]) => {
            Invocation::Vertex { vertex: index.parse().ok()?, instance: instance.parse().ok()? }
        }
        ("thread", [x, y, z]) => Invocation::Thread([x.parse().ok()?, y.parse().ok()?, z.parse().ok()?]),
        _ => return None,
    };
    Some(Direction::Trace { of, plotted: plotted.map(str::to_owned) })
}

pub(in crate::course) fn starts_part(direction: &str) -> bool {
    Part::started_by(direction).is_some()
}

pub(in crate::course) fn is_well_formed(directive: &Directive) -> bool {
    read_directions(directive).is_ok()
}

pub(super) fn read_directions(directive: &Directive) -> Result<Vec<Direction>, Diagnostic> {
    let (name, text) = (directive.name, directive.text().to_owned());
    let each = |make: fn(String) -> Direction| {
        Ok(directive.arguments().into_iter().take(MAX_DIRECTIONS).map(str::to_owned).map(make).collect())
    };
    let is_mark = name == "short" || Part::started_by(name).is_some();
    Ok(vec![match name {
        _ if !DIRECTIONS.contains(&name) => {
            return Err(Diagnostic::error(format!("unknown direction `@{name}`")).suggest(name, DIRECTIONS));
        }
        _ if directive.inside.is_none() => return Err(Diagnostic::error(format!("`@{name}(` is never closed"))),
        _ if (is_mark || matches!(name, "timing" | "layout")) && !text.is_empty() => {
            return Err(Diagnostic::error(format!("`@{name}` takes nothing in brackets")));
        }
        _ if is_mark => return Ok(Vec::new()),
        "timing" => Direction::Timing,
        "layout" => Direction::Layout,
        _ if directive.arguments().is_empty() => return Err(Diagnostic::error(format!("expected `@{name}(…)`"))),
        "task" => return Ok(Vec::new()),
        "trace" => read_trace(&directive.arguments()).ok_or_else(|| {
            Diagnostic::error(
                "expected `@trace(pixel, U, V)`, `@trace(vertex, V, INSTANCE)` or `@trace(thread, X, Y, Z)`",
            )
            .hint("U and V go from 0 to 1, and a variable's name may come last")
        })?,
        "fields" => return each(Direction::Field),
        "code" => return each(Direction::Code),
        "preset" => Direction::Preset(text),
        "blend" => match directive.arguments()[..] {
            [preset] => Direction::Blend { preset: preset.into(), seconds: BLEND_SECONDS },
            [preset, seconds] => {
                let seconds = parse_number(seconds).and_then(|seconds| check_blend(seconds).map(|()| seconds));
                Direction::Blend { preset: preset.into(), seconds: seconds.map_err(Diagnostic::error)? }
            }
            _ => return Err(Diagnostic::error("expected `@blend(PRESET, SECONDS)`")),
        },
        "time" => Direction::Time(parse_number(&text).map_err(Diagnostic::error)?),
        "inspect" => Direction::Inspect(text),
        "show" => Direction::Show(text),
        "translate" => Direction::Translate(Target::named(&text).ok_or_else(|| {
            Diagnostic::error(format!("there is no translation `{text}`")).hint("write `hlsl`, `glsl`, `msl` or `wgsl`")
        })?),
        _ => match text.split_once('/') {
            Some((scene, preset)) => Direction::Compare { scene: Some(scene.to_owned()), preset: preset.to_owned() },
            None => Direction::Compare { scene: None, preset: text },
        },
    }])
}
