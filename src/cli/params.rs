//! `sward params`

use std::collections::HashMap;

use serde_json::json;

use super::args::SceneArgs;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::params::Field;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The size that fed fields see
    #[arg(long, value_name = "WxH", value_parser = super::args::size, default_value = "1280x720")]
    size: [u32; 2],
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    let loaded = args.scene.load()?;
    let fields = &loaded.scene.fields;
    let request = loaded.still(args.size);
    let inputs = request.inputs();
    let leaves = fields.nodes.iter().filter(|node| node.children.is_empty());
    let rows = leaves.map(|node| (&fields.all[node.fields.start], &*node.type_name));
    let assumptions = &loaded.scene.assumptions;
    if args.json {
        let guesses: HashMap<_, _> = fields.assumptions.iter().map(|guess| (&*guess.subject, &guess.english)).collect();
        // The array has only fields.
        let others = assumptions.iter().filter(|guess| guesses.get(&*guess.subject) != Some(&&guess.english));
        others.for_each(|guess| log::info!("guessed: `{}`: {}", guess.subject, guess.english));
        let describe = |(field, ty): (&Field, &str)| {
            let ranges: Vec<_> = ranges(field).collect();
            json!({
                "path": field.path,
                "type": ty,
                "offset": field.offset,
                "range": if ranges.len() > 1 { json!(ranges) } else { json!(ranges.first()) },
                "value": field.to_json(&field.live_value(&inputs)),
                "default": field.to_json(&field.default),
                "fed": field.feed.map(crate::params::Feed::name),
                "guess": guesses.get(field.path.as_str()),
                "doc": field.hints.doc,
            })
        };
        return super::print_json(&rows.map(describe).collect::<Vec<_>>());
    }
    let describe = |(field, ty): (&Field, &str)| {
        let value: Vec<_> =
            field.live_value(&inputs).into_iter().map(|number| field.shape.scalar.format(number)).collect();
        let ranges: Vec<_> = ranges(field).map(|[min, max]| format!("{min}..{max}")).collect();
        let range = if field.feed.is_some() { "fed".into() } else { ranges.join(", ") };
        [
            field.path.clone(),
            ty.into(),
            field.offset.map_or("override".into(), |offset| offset.to_string()),
            range,
            value.join(", "),
        ]
    };
    let table: Vec<_> = [["PATH", "TYPE", "OFFSET", "RANGE", "VALUE"].map(String::from)]
        .into_iter()
        .chain(rows.map(describe))
        .collect();
    let [a, b, c, d] =
        std::array::from_fn(|column| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |[path, ty, offset, range, value]: &[String; 5]| {
        format!("{path:a$}  {ty:b$}  {offset:>c$}  {range:d$}  {value}")
    };
    super::print(&table.iter().map(line).chain(guess_lines(assumptions)).collect::<Vec<_>>().join("\n"))
}

/// A second table, if anything was guessed.
fn guess_lines(assumptions: &[Assumption]) -> impl Iterator<Item = String> {
    let width = assumptions.iter().map(|guess| guess.subject.chars().count()).max().unwrap_or(0);
    let heading = (!assumptions.is_empty()).then(|| "\nGUESSED".to_owned());
    heading
        .into_iter()
        .chain(assumptions.iter().map(move |guess| format!("{:width$}  {}", guess.subject, guess.english)))
}

/// One for the whole field, or one for each component.
fn ranges(field: &Field) -> impl Iterator<Item = [f64; 2]> {
    (0..field.hints.ranges.len().max(1))
        .filter_map(|component| field.bounds(component))
        .map(|bounds| [bounds.min, bounds.max])
}
