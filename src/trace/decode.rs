//! From the words of a recording to steps.

use std::fmt::Write;
use std::sync::Arc;

use super::{Kind, Number, Site, Step, Value};
use crate::shader::rewrite::record::script::{Part, RUN_BITS, Script};

/// A call that has yet to return.
struct Frame {
    body: usize,
    caller: Option<usize>,
    /// The open loops, outermost first: the site, the present turn's step, and how many turns have begun.
    loops: Vec<(usize, Option<usize>, u32)>,
}

/// A word of 0 in place of a run's number ends the recording. Returns too how many words it took.
pub fn decode(script: &Script, words: &[u32]) -> (Vec<Step>, u32) {
    let (all, mut length) = (words.len(), 0);
    let (mut steps, mut frames, mut words) = (Vec::<Step>::new(), Vec::<Frame>::new(), words.iter().copied());
    while let Some(first) = words.next() {
        let number = (first & ((1 << RUN_BITS) - 1)) as usize;
        let Some(run) = script.runs.get(number.wrapping_sub(1)) else { break };
        for (bit, &site) in (RUN_BITS..).zip(run) {
            let (site, word) = (&script.sites[site], &mut || words.next().unwrap_or_default());
            let (name, path) = read_path(site, word);
            let mut value = Value::read(&site.form, word);

            // No function is its own callee, so a step's function says how many calls have returned.
            let open = frames.iter().position(|frame| frame.body == site.body);
            let is_called = |step: &Step| step.site.kind == Kind::Call && step.name == site.function;
            let caller = steps.last().filter(|step| is_called(step)).map(|_| steps.len() - 1);
            frames.truncate(open.map_or(caller.map_or(0, |_| frames.len()), |open| open + 1));
            if open.is_none() {
                frames.push(Frame { body: site.body, caller, loops: Vec::new() });
            }
            let depth = frames.len() - 1;
            let Frame { caller, loops, .. } = &mut frames[depth];

            loops.truncate(loops.iter().position(|&(known, ..)| Some(known) == site.within).map_or(0, |at| at + 1));
            let turn = loops.iter().rev().skip(usize::from(site.kind == Kind::Turn)).find_map(|&(_, turn, _)| turn);
            match (site.kind, loops.last_mut()) {
                (Kind::Loop, _) => loops.push((site.index, None, 0)),
                (Kind::Turn, Some((_, turn, begun))) => {
                    (value, *turn) = (Some(Value::Number(Number::U32(*begun))), Some(steps.len()));
                    *begun += 1;
                }
                _ => {}
            }
            // What a function is given, its caller made.
            let has_finite_operands = match site.kind {
                Kind::Parameter => caller.is_some_and(|call| steps[call].has_finite_operands),
                _ => first >> bit & 1 == 0,
            };
            let (site, caller) = (site.clone(), *caller);
            steps.push(Step { site, name, path, value, depth, caller, turn, has_finite_operands });
        }
        length = all - words.len();
    }
    (steps, length as u32)
}

fn read_path(site: &Site, word: &mut impl FnMut() -> u32) -> (Arc<str>, Vec<u32>) {
    if site.path.is_empty() {
        return (site.name.clone(), Vec::new());
    }
    let (mut name, mut path) = (site.name.to_string(), Vec::new());
    for part in &site.path {
        match part {
            Part::Fixed(index, spelling) => {
                name.push_str(spelling);
                path.push(*index);
            }
            Part::Computed => {
                let index = word();
                _ = write!(name, "[{}]", index as i32);
                path.push(index);
            }
            Part::Swizzle(_, spelling) => name.push_str(spelling),
            Part::Texel(axes) => _ = write!(name, "{:?}", (0..*axes).map(|_| word() as i32).collect::<Vec<_>>()),
        }
    }
    (name.into(), path)
}
